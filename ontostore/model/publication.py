"""What an export says about itself, and what it leaves out."""

import re
from dataclasses import dataclass
from urllib.parse import quote

from ontostore.errors import InputError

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


def default_base_iri(name: str) -> str:
    return f"urn:ontostore:{iri_segment(name)}:"


def check_language(tag: str) -> None:
    if not _LANGUAGE_TAG.fullmatch(tag):
        raise InputError(f"{tag!r} is not a language tag. Give one such as en, de or pt-BR.")


def well_formed_start(tag: str) -> str:
    """A stored tag, less any end that is no proper subtag."""
    while tag and not _LANGUAGE_TAG.fullmatch(tag):
        tag = tag.rpartition("-")[0]
    return tag


@dataclass(frozen=True)
class Publication:
    name: str
    base_iri: str | None = None  # by default `urn:ontostore:NAME:`
    title: str | None = None  # by default the name
    creator: str | None = None  # a name or a URL
    licence: str | None = None  # a name or a URL
    lang: str | None = None  # the language of the data's own names; by default English
    individuals: bool = True
    text: bool = False  # the objects' texts, which may be private
    version: int | None = None
    prior_version: int | None = None

    def __post_init__(self) -> None:
        if self.base_iri is not None and not is_iri(self.base_iri):
            raise InputError(
                f"The base IRI {self.base_iri!r} is not an absolute IRI. Give one with a scheme, and without spaces "
                "or brackets, such as https://example.org/zoo/."
            )
        if self.lang is not None:
            check_language(self.lang)

    @property
    def language(self) -> str:
        return self.lang or "en"
