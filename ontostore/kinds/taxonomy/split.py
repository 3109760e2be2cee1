"""A proposal to divide a concept's members among children."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontostore.kinds.taxonomy.facets import Option
from ontostore.model.sets import Array

# The conditions that a child adds to its parent's.
Definition = tuple[Option, ...]


class Split(NamedTuple):
    children: list[Definition]
    worth: float  # what it explains for its size, by which the splits of different concepts take turns
    families: Sequence[Option | None] = ()  # for each child, a condition for a concept between it and the parent


def members_of(definition: Definition) -> Array:
    return np.logical_and.reduce([option.members for option in definition])


def length_of(definition: Definition) -> float:
    return sum(1 + option.clumsiness for option in definition)


def largest(children: list[Definition], least: int, room: int) -> list[Definition]:
    """As many as there is room for, of those that hold at least `least` of the rows, but not all."""
    members = [members_of(child) if child else np.zeros(0, bool) for child in children]
    order = sorted(range(len(children)), key=lambda at: -members[at].sum())
    return [children[at] for at in order if least <= members[at].sum() < len(members[at])][:room]
