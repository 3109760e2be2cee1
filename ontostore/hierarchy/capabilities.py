"""What some ontologies have beyond a `Hierarchy`. A kind subclasses those that it has, and `isinstance` asks."""

from abc import abstractmethod
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from itertools import repeat
from typing import Self

import numpy as np
from msgspec.structs import replace

from ontostore.hierarchy.base import Hierarchy
from ontostore.model.answers import Concept
from ontostore.model.context import Context, bits_of
from ontostore.model.curation import Gone
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column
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
    def stability(self, concepts: Array) -> Array:
        """For each: the lower and the upper bound of its stability, and its margin."""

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

    def is_made(self, id: str) -> bool:
        """Whether people made the concept, so that learning neither changes it nor gives its id to another."""
        return False

    @abstractmethod
    def with_ids(self, ids: list[str]) -> Self: ...

    @abstractmethod
    def essence(self, concept: int) -> Hashable:
        """What makes a concept of another version the same one beyond doubt."""

    @abstractmethod
    def could_become(self, concept: int, later: Self, other: int) -> bool:
        """Whether a later concept with nearly the same members may take this one's id."""


class Editable(Defined, Lasting):
    """A curator can change its shape. A concept that people made may have no rule."""

    ruled: Sequence[int]  # the concepts that have one
    retired_rules: Sequence[str]  # as `rule_text` gives them
    own_rules: Sequence[str]  # those that a curator wrote

    @property
    @abstractmethod
    def is_reshaped(self) -> bool:
        """Whether a curator has added, changed or retired a concept."""

    @abstractmethod
    def rule_text(self, concept: int) -> str:
        """Empty for the top, and for a concept without a rule."""

    @abstractmethod
    def ignoring(self, recipe: Recipe, columns: Collection[str]) -> Self:
        """To learn again by another recipe, without any of a curator's rules that test those columns."""


class Stating(Editable):
    """People state parents and file objects. The order is what is stated together with what the rules imply."""

    stated_parents: Sets  # of each concept, with any circle. The parents of a retired one take its place
    filings: Sets  # for each object, the concepts that it is filed in
    by_hand: Mapping[str, Mapping[str, bool]]  # by an object's name: where curators have filed it, or taken it out
    extents: Sets  # for each concept, its members
    gone: Mapping[str, Gone]  # the concepts that a curator or the source has retired
    circles: list[list[int]]  # the concepts of each that is stated. `parents` lacks a link of it

    @property
    def first_filings(self) -> Column:
        """Each object's first concept as a label, by which rows can be split fairly."""
        filings = self.filings
        return Column("", "category", np.append(filings.members, -1)[np.where(filings.sizes, filings.offsets[:-1], -1)])

    @abstractmethod
    def is_just_its_rule(self, concept: int) -> bool:
        """Whether it has a rule, and nothing else can make an object a member."""

    @abstractmethod
    def as_imported(self) -> Self:
        """The same objects in its vocabulary, without any edit or rule."""


def with_stability(model: Hierarchy, concepts: Sequence[Concept], numbers: Sequence[int]) -> Sequence[Concept]:
    if not isinstance(model, Closed):
        return concepts
    return [
        replace(concept, stability=low, stability_bounds=(low, high), stability_margin=int(margin))
        for concept, (low, high, margin) in zip(concepts, model.stability(np.array(numbers)).tolist(), strict=True)
    ]


def stated_parents_of(model: Hierarchy, concept: int) -> list[int]:
    """Those that a move replaces. The top is none of them."""
    return [each for each in model.stated_parents[concept].tolist() if each] if isinstance(model, Stating) else []


def typed_rule(model: Hierarchy, concept: int) -> str:
    """As a curator would type it, or empty in an ontology without rules."""
    return model.rule_text(concept) if isinstance(model, Editable) else ""


Ruled = tuple[str, str]  # a rule as it is typed, and the definition that follows from it if it has no other members


def rules_by_id(model: Hierarchy) -> dict[str, Ruled]:
    ruled = model.ruled if isinstance(model, Editable) else ()
    return {model.ids[each]: (typed_rule(model, each), model.definition(each, "", [], True)) for each in ruled}


def concept_meaning(model: Hierarchy, attributes: tuple[str, ...] | None) -> int | None:
    """Where a name that follows those attributes belongs, if anywhere."""
    return model.concept_meaning(attributes) if isinstance(model, Closed) and attributes is not None else None


def may_clash(model: Hierarchy, one: int, other: int) -> bool:
    """Whether two concepts need different labels. Where concepts go by their paths, only siblings do."""
    by_path = model.vocabulary and model.vocabulary.goes_by_paths
    return not by_path or bool(np.isin(model.parents[one], model.parents[other]).any())
