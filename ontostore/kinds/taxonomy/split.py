"""A proposal to divide a concept's members among children."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from ontostore.kinds.taxonomy.facets import Option
from ontostore.model.sets import Array

# The conditions that a child adds to its parent's.
Definition = tuple[Option, ...]


class Split(NamedTuple):
    children: list[Definition]
    worth: float  # what it explains for its size, by which the splits of different concepts take turns
    families: Sequence[Option | None] = ()  # for each child, a condition for a concept between it and the parent
    is_last: bool = False  # the children are not to be split again


class Splitter(Protocol):
    most_conditions: int  # in a rule, unless a size is asked for
    bulk: float  # a child with this share of its parent's members would only repeat it
    minor: float  # a split worth less than this share of the best one is made only if a size is asked for
    same: float  # a concept that shares this much of its members with a curator's is one and the same

    def split(self, rows: Array, room: int, longest: int) -> Split | None:
        """The best way to give these rows at most `room` concepts, which add at most `longest` conditions each."""


def members_of(definition: Definition) -> Array:
    return np.logical_and.reduce([option.members for option in definition])


def length_of(definition: Definition) -> float:
    return sum(1 + option.clumsiness for option in definition)


def largest(children: list[Definition], least: int, room: int) -> list[Definition]:
    """As many as there is room for, of those that hold at least `least` of the rows, but not all."""
    members = [members_of(child) if child else np.zeros(0, bool) for child in children]
    order = sorted(range(len(children)), key=lambda at: -members[at].sum())
    return [children[at] for at in order if least <= members[at].sum() < len(members[at])][:room]
