"""What describes an ontology as a whole, what an export says about itself, and what it leaves out."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypedDict, cast
from urllib.parse import quote

from ontostore.errors import InputError
from ontostore.text.names import clean_name

# The grammars of RFC 3987 and of BCP 47. Strict parsers refuse a whole file for one IRI or tag outside them.
_LETTER = r"(?:[\w.~!$&'()*+,;=-]|(?![\s\ud800-\uf8ff\ufdd0-\ufdef\ufff0-\uffff])[\xa0-\U0001fffd]|%[0-9A-Fa-f]{2})"
_AUTHORITY = rf"//(?:(?:{_LETTER}|:)*@)?(?:\[[0-9A-Fa-f:.]+\]|{_LETTER}*)(?::[0-9]*)?(?=[/?#]|\Z)"
_REST = rf"(?:{_LETTER}|[:@/?])*"
_ABSOLUTE_IRI = (  # slow to compile, and most commands never need it
    rf"[A-Za-z][A-Za-z0-9+.-]*:(?=[^#])(?:{_AUTHORITY}|(?!//)){_REST}(?:#{_REST})?".replace(r"\w", "A-Za-z0-9_")
)
_LANGUAGE_TAG = re.compile(
    r"[a-z]{2,3}(-[a-z]{3}){0,3}(-[a-z]{4})?(-[a-z]{2}|-\d{3})?(-[a-z\d]{5,8}|-\d[a-z\d]{3})*"
    r"(-[a-wyz\d](-[a-z\d]{2,8})+)*(-x(-[a-z\d]{1,8})+)?",
    re.IGNORECASE | re.ASCII,
)


def is_iri(text: str) -> bool:
    return bool(re.fullmatch(_ABSOLUTE_IRI, text))


def iri_segment(name: str) -> str:
    # A parser would resolve a segment of dots away.
    return quote(name, safe="=") if name.strip(".") else name.replace(".", "%2E")


def base_of(name: str, given: str | None = None) -> str:
    """What an ontology's own IRIs start with."""
    base = given or f"urn:ontostore:{iri_segment(name)}:"
    return base if base.endswith(("/", "#", ":")) else f"{base}/"


def check_language(tag: str) -> None:
    if not _LANGUAGE_TAG.fullmatch(tag):
        raise InputError(f"{tag!r} is not a language tag. Give one such as en, de or pt-BR.")


def well_formed_start(tag: str) -> str:
    """A stored tag, less any end that is no proper subtag."""
    while tag and not _LANGUAGE_TAG.fullmatch(tag):
        tag = tag.rpartition("-")[0]
    return tag


SchemeField = Literal["base_iri", "title", "description", "creator", "licence", "lang"]
Scheme = dict[SchemeField, str]
SCHEME_NAMES: Scheme = {
    "base_iri": "Base IRI",
    "title": "Title",
    "description": "Description",
    "creator": "Creator",
    "licence": "Licence",
    "lang": "Language",
}

_LONGEST = 10_000


class About(TypedDict, total=False):
    """A scheme, as keywords."""

    base_iri: str | None
    title: str | None
    description: str | None
    creator: str | None  # a name or a URL
    licence: str | None  # likewise
    lang: str | None


def checked_scheme(given: About) -> Scheme:
    """Those of the keywords that are not None."""
    for key in given.keys() - About.__annotations__.keys():
        raise TypeError(f"got an unexpected keyword argument {key!r}")
    texts = cast(dict[SchemeField, str | None], given)
    scheme = {key: clean_name(text) for key, text in texts.items() if text is not None}
    for key in (key for key, text in scheme.items() if len(text) > _LONGEST):
        raise InputError(f"The {key.replace('_', ' ')} can have {_LONGEST:,} characters.")
    if (base := scheme.get("base_iri")) and not is_iri(base):
        raise InputError(
            f"The base IRI {base!r} is not an absolute IRI. Give one with a scheme, and without spaces "
            "or brackets, such as https://example.org/zoo/."
        )
    if lang := scheme.get("lang"):
        check_language(lang)
    return scheme


class Edition(NamedTuple):
    """Which state of a stored ontology an export holds. A path ends a version IRI, and stands for one state only."""

    path: str
    name: str  # a release's tag, or else the version's number
    prior_path: str | None = None  # or the whole IRI, if that is a release
    issued: str | None = None  # when it was released


@dataclass(frozen=True)
class Publication:
    name: str
    about: Scheme = field(default_factory=dict)  # what the export was told, in the place of the stored scheme
    individuals: bool = True
    text: bool = False  # the objects' texts, which may be private
    edition: Edition | None = None
