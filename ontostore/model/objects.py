"""The objects of a context or a table, and what their names are worth."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ontostore.model.names import distinct_names, numbered_names
from ontostore.model.sets import Array

# Two concepts are one if this share of the objects in either are in both.
PLAINLY_THE_SAME = 0.85


class HasObjects(Protocol):
    @property
    def objects(self) -> Sequence[str]: ...
    @property
    def numbered(self) -> bool: ...
    @property
    def unnamed(self) -> frozenset[str]: ...


class Objects(NamedTuple):
    objects: Sequence[str]
    numbered: bool
    unnamed: frozenset[str]


def is_identity(rows: HasObjects, name: str) -> bool:
    """Whether an object of that name elsewhere is the same object. A number that we gave says nothing."""
    return not rows.numbered and name not in rows.unnamed


def shared_objects(ours: HasObjects, theirs: HasObjects) -> tuple[Array, Array]:
    """Where the objects that both have are, among our rows followed by theirs."""
    places = {name: place for place, name in enumerate(ours.objects) if is_identity(ours, name)}
    pairs = [
        (places[name], place)
        for place, name in enumerate(theirs.objects, len(ours.objects))
        if name in places and is_identity(theirs, name)
    ]
    kept, repeated = np.array(pairs, np.int64).reshape(-1, 2).T
    return kept, repeated


def appended(first: HasObjects, second: HasObjects) -> Objects:
    """The objects of both, all kept apart. Numbered ones continue the count."""
    # Rows may have been filtered out, so the count alone could give a number twice.
    last = first.objects[-1] if first.numbered and first.objects else ""
    count = max(len(first.objects), int(last) if last.isdecimal() else 0)
    added = distinct_names(
        numbered_names(len(second.objects), count) if second.numbered else second.objects, first.objects
    )
    if first.numbered and second.numbered:
        return Objects([*first.objects, *added], True, frozenset())
    unnamed = [name for name in first.objects if not is_identity(first, name)]
    unnamed += [name for given, name in zip(second.objects, added, strict=True) if not is_identity(second, given)]
    return Objects([*first.objects, *added], False, frozenset(unnamed))
