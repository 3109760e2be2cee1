"""What some ontologies have beyond a `Hierarchy`. A kind subclasses those that it has, and `isinstance` asks."""

from abc import abstractmethod
from collections.abc import Callable, Hashable
from itertools import repeat
from typing import Self

import numpy as np

from ontostore.hierarchy.base import Hierarchy
from ontostore.model.answers import Concept
from ontostore.model.context import Context, bits_of
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array, Sets
from ontostore.model.version import Pruning


class Defined(Hierarchy):
    """Concepts are defined by attributes."""

    intents: Sets  # the attributes that make an object a member
    object_attributes: Sets  # those that each object has
    meanings: Scaling  # what each attribute asks of a row

    def concepts_at(self, concepts: Array) -> list[Concept]:
        intents = self.intents.take(concepts).lists(self.attributes)
        return list(map(Concept, *self.names_at(concepts), self.sizes[concepts].tolist(), repeat(None), intents))


class Closed(Defined):
    """As in a lattice, a concept has all the attributes that its members share, and so follows the rows."""

    crosses: Context  # which object has which attribute
    introducers: Array  # for each attribute, the concept of all that have it, or -1 if that is pruned
    pruned: Pruning

    @abstractmethod
    def meaning(self, concept: int) -> tuple[str, ...] | None:
        """The attributes that a concept is shown as, which a name for it then follows."""

    @abstractmethod
    def concept_meaning(self, attributes: tuple[str, ...]) -> int | None:
        """The concept of the objects that have those attributes, if there is one with members."""


class Uncertain(Hierarchy):
    """Concepts have possible members beside the certain ones."""

    possible_homes: Sets  # as `homes`, for the concepts that may hold an object


class Rough(Uncertain):
    """The possible members are part of what a concept is."""

    possible_sizes: Array

    def member_bits(self, objects: Array) -> Callable[[int], list[int]]:
        ways = self.members, self.possible_members
        return lambda concept: [bits_of(np.isin(objects, way(concept), kind="table")) for way in ways]

    def concepts_at(self, concepts: Array) -> list[Concept]:
        sizes = self.sizes[concepts].tolist(), self.possible_sizes[concepts].tolist()
        return list(map(Concept, *self.names_at(concepts), *sizes))

    @property
    def empty_bottom(self) -> int | None:
        return None if self.possible_sizes[-1] else super().empty_bottom

    def largest_first(self, concepts: Array) -> list[int]:
        distinct = np.unique(concepts)
        return list(distinct[np.lexsort((-self.sizes[distinct], -self.possible_sizes[distinct]))].tolist())


class Lasting(Hierarchy):
    """A concept gets its id when it is born, and keeps it whatever changes."""

    lasting = True

    @abstractmethod
    def with_ids(self, ids: list[str]) -> Self: ...

    @abstractmethod
    def essence(self, concept: int) -> Hashable:
        """What makes a concept of another version the same one beyond doubt."""

    @abstractmethod
    def could_become(self, concept: int, later: Self, other: int) -> bool:
        """Whether a later concept with nearly the same members may take this one's id."""


class Editable(Defined, Lasting):
    """Each concept has a rule, which a curator can change."""

    @property
    @abstractmethod
    def is_reshaped(self) -> bool:
        """Whether a curator has added, changed or retired a concept."""

    @abstractmethod
    def rule_text(self, concept: int) -> str: ...


def typed_rule(model: Hierarchy, concept: int) -> str:
    """As a curator would type it, or empty in an ontology without rules."""
    return model.rule_text(concept) if isinstance(model, Editable) else ""


def concept_meaning(model: Hierarchy, attributes: tuple[str, ...] | None) -> int | None:
    """Where a name that follows those attributes belongs, if anywhere."""
    return model.concept_meaning(attributes) if isinstance(model, Closed) and attributes is not None else None
