"""What a stored version says about itself."""

import re
from typing import Literal

from msgspec import Struct

from ontostore.errors import InputError
from ontostore.model.counts import Counts
from ontostore.model.lattice import Pruning
from ontostore.model.names import clean_name

MAX_NAME_LENGTH = 200

_NUMBERED = re.compile(r"(.*)@([0-9]{1,9})")


class SizeOptions(Struct, frozen=True, omit_defaults=True):
    """The size that a lattice was asked to have. `add` and `merge` ask for it again."""

    min_support: int | str | None = None
    max_concepts: int | None = None
    aoc: bool = False


class Origin(Struct, frozen=True, omit_defaults=True):
    """Where an ontology came from."""

    command: Literal["build", "approximate", "add", "merge"] = "build"
    file: str | None = None
    sha256: str | None = None
    based_on: tuple[str, ...] = ()  # other versions, as NAME@N
    size_options: SizeOptions = SizeOptions()


class Header(Struct, frozen=True, omit_defaults=True):
    kind: Literal["lattice", "approximate"]
    counts: Counts
    created: str  # ISO 8601, UTC
    release: str
    origin: Origin
    message: str | None = None
    previous: int | None = None  # the latest version of its name when it was made
    pruning: Pruning | None = None
    depth: int = 0  # of a lattice's spanning tree


def checked_name(name: str) -> str:
    cleaned = clean_name(name)
    if not cleaned or len(cleaned) > MAX_NAME_LENGTH:
        raise InputError(f"An ontology's name needs 1 to {MAX_NAME_LENGTH} characters. Give another with --name.")
    if _NUMBERED.fullmatch(cleaned):
        raise InputError(
            f"{cleaned!r} reads as a version. Give a name that does not end in @ and a number, with --name."
        )
    return cleaned


def split_reference(reference: str) -> tuple[str, int | None]:
    """`zoo@2` is ("zoo", 2), and `zoo` is ("zoo", None)."""
    cleaned = clean_name(reference)
    numbered = _NUMBERED.fullmatch(cleaned)
    return (numbered[1], int(numbered[2])) if numbered else (cleaned, None)
