"""What a stored version says about itself."""

import re

from msgspec import Struct

from ontostore.errors import InputError, option
from ontostore.model.answers import Counts
from ontostore.text.names import clean_name

MAX_NAME_LENGTH = 200

_NUMBERED = re.compile(r"(.*)@([0-9]{1,9})")


class Pruning(Struct, frozen=True, omit_defaults=True):
    """Which concepts were kept. The top always is."""

    min_support: int = 0
    percent: float | None = None  # the support as it was asked for, if as a share of the objects
    automatic: bool = False  # no size was asked for, and the whole lattice did not fit
    aoc: bool = False  # only the concepts that introduce an attribute or an object


class SizeOptions(Struct, frozen=True, omit_defaults=True):
    """The size that a lattice was asked to have. `add` and `merge` ask for it again."""

    min_support: int | str | None = None
    max_concepts: int | None = None
    aoc: bool = False


class StoredQuery(Struct, frozen=True, omit_defaults=True):
    """A query that gives rows. It holds no user and no password."""

    text: str
    source: str | None = None  # the server's URL, unless it is the store
    database: str | None = None  # on that server
    from_dump: bool = False  # so whoever made the dump chose the server


class Origin(Struct, frozen=True, omit_defaults=True):
    """Where an ontology came from."""

    command: str = "build"
    file: str | None = None
    sha256: str | None = None
    based_on: tuple[str, ...] = ()  # other versions, as NAME@N
    size_options: SizeOptions = SizeOptions()
    other_files: dict[str, str] = {}  # such as a recipe or a space: each name with its SHA-256
    query: StoredQuery | None = None


class Header(Struct, frozen=True, omit_defaults=True):
    kind: str
    counts: Counts
    created: str  # ISO 8601, UTC
    release: str
    origin: Origin
    message: str | None = None
    previous: int | None = None  # the latest version of its name when it was made
    pruning: Pruning | None = None
    depth: int = 0  # of a lattice's spanning tree
    prior_path: str | None = None  # what ended the IRI of the previous version then


def checked_name(name: str) -> str:
    cleaned = clean_name(name)
    if not cleaned or len(cleaned) > MAX_NAME_LENGTH:
        raise InputError(f"An ontology's name needs 1 to {MAX_NAME_LENGTH} characters. Give another {option('name')}.")
    if _NUMBERED.fullmatch(cleaned):
        raise InputError(
            f"{cleaned!r} reads as a version. Choose a {option('name')} that does not end in @ and a number."
        )
    return cleaned


def split_reference(reference: str) -> tuple[str, int | None]:
    """`zoo@2` is ("zoo", 2), and `zoo` is ("zoo", None)."""
    cleaned = clean_name(reference)
    numbered = _NUMBERED.fullmatch(cleaned)
    return (numbered[1], int(numbered[2])) if numbered else (cleaned, None)


def is_numbered(reference: str) -> bool:
    return split_reference(reference)[1] is not None
