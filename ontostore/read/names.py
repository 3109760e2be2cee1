"""Clean and distinct names for objects, attributes and columns."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ontostore.errors import not_found
from ontostore.model.objects import NUMBERED, Objects
from ontostore.model.recipe import loosely
from ontostore.read.packed import Packed
from ontostore.text.formatting import unguarded_cell
from ontostore.text.names import clean_name, distinct_names

_WORD = re.compile(r"[^\W\d_]+|#")
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


def heading_words(name: str) -> tuple[str, ...]:
    """The words of a column's name in lower case, be it `category_id`, `categoryID` or `Category ID`."""
    return tuple(word.lower() for word in _WORD.findall(_CAMEL_HUMP.sub(" ", name))) or (name,)


def cleaned(texts: list[str], *, from_cells: bool = False) -> list[str]:
    """`clean_name` of each, less a spreadsheet's apostrophe if they come `from_cells`.

    One look at them all spares a million calls when there is nothing to clean.
    """
    joined = "|".join(texts)
    if not are_clean(joined):
        texts = [clean_name(text.replace("\u200b", "")) for text in texts]  # A space without width is a stray.
    return list(map(unguarded_cell, texts)) if from_cells and "'" in joined else texts


def are_clean(joined: str) -> bool:
    """Whether `clean_name` would change none of the texts that are joined here by bars."""
    spaced = " " in joined and any(gap in f"|{joined}|" for gap in ("  ", " |", "| "))
    return not spaced and joined.isprintable() and unicodedata.is_normalized("NFC", joined)


def given_names(texts: list[str], noun: str) -> list[str]:
    """A blank name becomes the noun and its position."""
    names = cleaned(texts)
    if not all(names):
        names = [name or f"{noun} {position}" for position, name in enumerate(names, 1)]
    return distinct_names(names)


def given_objects(texts: list[str], noun: str) -> Objects:
    """A name that a position gives says no more than a number does."""
    objects = Objects.named(given_names(texts, noun))
    objects.naming[[row for row, name in enumerate(cleaned(texts)) if not name]] = NUMBERED
    return objects


class PackedNames(Sequence[str]):
    """Very many names, which become Python's strings only when one is asked for."""

    def __init__(self, packed: Packed) -> None:
        self._packed = packed

    @cached_property
    def _names(self) -> list[str]:
        return self._packed.tolist()

    def __len__(self) -> int:
        return len(self._packed)

    def __getitem__(self, index: Any) -> Any:
        return (
            self._packed.take(np.arange(*index.indices(len(self)))).tolist()
            if isinstance(index, slice)
            else self._names[index]
        )

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._names == list(other)


class ColumnFinder:
    """Finds a column by its name, in any case or spacing that leaves no doubt."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = dict.fromkeys(names)
        self._alike: dict[str, list[str]] = {}
        for name in self._names:
            self._alike.setdefault(loosely(name), []).append(name)

    def get(self, name: str) -> str | None:
        name = clean_name(name)
        alike: Sequence[str] = [name] if name in self._names else self._alike.get(loosely(name), ())
        return alike[0] if len(alike) == 1 else None

    def __getitem__(self, name: str) -> str:
        if (found := self.get(name)) is None:
            raise not_found("column", name, self._names)
        return found
