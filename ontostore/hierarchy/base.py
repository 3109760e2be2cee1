"""What every ontology is: concepts in an order, with their members. `capabilities` has the rest."""

import heapq
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, ClassVar, Self, TypeVar, cast

import numpy as np

from ontostore.model.answers import Concept, Counts
from ontostore.model.concept_words import Words
from ontostore.model.context import Context, bits_of, places_of_bits
from ontostore.model.labels import labels_in
from ontostore.model.objects import Objects
from ontostore.model.rdf_source import RdfSource
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, Sets
from ontostore.model.table import ColumnType, Schema, Table
from ontostore.model.vocabulary import Vocabulary
from ontostore.text.formatting import counted
from ontostore.text.names import label_key

Value = TypeVar("Value")

_MOST_CONTRASTED = 200
_MOST_OVERLAPS = 1_000


def derived(compute: Callable[[Any], Value]) -> Value:
    """A `cached_property` that the type checker lets stand for an attribute of `Hierarchy`."""
    return cast(Value, cached_property(compute))


class Hierarchy(ABC):
    """Concepts and objects go by their numbers. The top is concept 0, and parents come before their children."""

    kind: ClassVar[str]
    noun: ClassVar[str]  # as in "a lattice"
    unit: ClassVar[str] = "column"  # what `counts.attributes` counts
    lasting: ClassVar[bool] = False  # whether it is `Lasting`
    is_outline: ClassVar[bool] = False  # small enough to be read whole, as a tree under a top that says nothing

    recipe: Recipe
    table: Table | None  # the rows, if it was made from a table
    parents: Sets  # each concept's upper covers
    ids: list[str]
    labels: list[str]  # generated, clean and distinct
    sizes: Array  # how many objects each concept certainly holds
    homes: Sets  # for each object, the most specific concepts that certainly hold it
    attributes: Sequence[str]  # the names of what an object can have
    weights: Mapping[str, float] | None = None  # how much each column counts when rows are compared
    notes: tuple[str, ...] = ()  # what the user should know about how it was made; not stored
    depth: int = 0  # of the spanning tree that classification walks down
    vocabulary: Vocabulary | None = None  # as it was imported

    @property
    def language(self) -> str:
        """The tag of words that are given without one."""
        return self.vocabulary.language if self.vocabulary else ""

    @cached_property
    def given_words(self) -> Mapping[str, Words]:
        """By concept id, those of an imported source."""
        return self.vocabulary or {}

    @property
    @abstractmethod
    def objects(self) -> Objects: ...

    @property
    @abstractmethod
    def data(self) -> Table | Context | None:
        """The table that it was made from, or else the context, if any."""

    @abstractmethod
    def with_objects(self, objects: Objects) -> Self:
        """The same rows under other names."""

    @abstractmethod
    def members(self, concept: int) -> Array:
        """The objects that a concept certainly holds."""

    @abstractmethod
    def definition(self, concept: int, label: str, intent: list[str], english: bool) -> str:
        """A sentence in English. For another language it is a formula, with no word of ours."""

    @abstractmethod
    def concept_of_attribute(self, attribute: int) -> int:
        """The concept that stands for the objects with an attribute, or -1."""

    def possible_members(self, concept: int) -> Array:
        """The objects that a concept may hold, the certain ones included."""
        return self.members(concept)

    def examples(self, concept: int, count: int) -> list[int]:
        members = self.members(concept) if self.sizes[concept] else self.possible_members(concept)
        return list(members[:count].tolist())

    @abstractmethod
    def member_bits(self, objects: Array) -> Callable[[int], list[int]]:
        """A function from a concept to which of the objects it holds, as bits: certainly and, if it says, possibly."""

    def may_have_moved(self, later: Self, matches: Array, corrected: Array) -> Array:
        """The objects that a later version has too, less those that cannot have left or entered a concept.

        `corrected` is a mask of those that have other values there.
        """
        return np.flatnonzero(matches >= 0)

    def homes_of(self, objects: Array) -> Sets:
        return self.homes.take(objects)

    @property
    def recognised_by(self) -> Sets:
        """For each concept, the objects by which it is known again after learning afresh."""
        return Sets.joined([self.members(concept) for concept in range(len(self.parents))])

    def id_at(self, concept: int) -> str:
        return self.names_at([concept])[0][0]

    def names_at(self, concepts: Array | Sequence[int]) -> tuple[list[str], list[str]]:
        """The ids and the labels of some concepts. A kind with very many need not make them all."""
        return [self.ids[each] for each in concepts], [self.labels[each] for each in concepts]

    def concepts_at(self, concepts: Array) -> list[Concept]:
        """Some concepts as answers show them, but without members or a curator's words."""
        return list(map(Concept, *self.names_at(concepts), self.sizes[concepts].tolist()))

    @property
    def anonymous(self) -> Self:
        """With labels for a reader who must not learn the objects' names."""
        return self

    @property
    def schema(self) -> Schema:
        """How new rows are read. A context's attributes are columns of crosses."""
        if self.table:
            return self.table.schema
        return Schema(tuple(ColumnType(name, "cross") for name in self.attributes), ignored=self.recipe.ignore)

    @property
    def rdf(self) -> RdfSource | None:
        return self.table.schema.rdf if self.table else None

    @property
    def has_given_labels(self) -> bool:
        """Whether `labels` come from its source, in whatever language that has."""
        return False

    @property
    def counts(self) -> Counts:
        width = len(self.attributes if self.unit == "attribute" or not self.table else self.table.columns)
        return Counts(len(self.objects), width, len(self.parents), len(self.parents.members))

    @property
    def covers(self) -> list[tuple[str, str]]:
        pairs = zip(self.parents.owners.tolist(), self.parents.members.tolist(), strict=True)
        return [(self.ids[child], self.ids[parent]) for child, parent in pairs]

    @property
    def summary(self) -> str:
        return f"{self.noun.capitalize()} of {counted(len(self.objects), 'object')}"

    @property
    def empty_bottom(self) -> int | None:
        """The last concept, if it is there only to lie below all others. Exports and trees leave it out."""
        last = len(self.parents) - 1
        return last if last and not self.sizes[last] else None

    @cached_property
    def children(self) -> Sets:
        return self.parents.transposed(len(self.parents))

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {id: number for number, id in enumerate(self.ids)}

    @cached_property
    def handed_out(self) -> dict[str, int]:
        """The numbers of the concepts that answers have shown, which spares making all ids to find one again."""
        return {}

    def own_iri(self, id: str) -> str:
        """That of a concept, if it does not follow from an export's base IRI."""
        return ""

    def called(self, name: str) -> list[int]:
        """At least the concepts that have that label, notation or IRI, leaving curators' words aside."""
        return self._by_label.get(label_key(name), [])

    @cached_property
    def _by_label(self) -> dict[str, list[int]]:
        numbers: dict[str, list[int]] = {}
        for number, label in enumerate(self.labels):
            numbers.setdefault(label_key(label), []).append(number)
        return numbers

    def largest_first(self, concepts: Array) -> list[int]:
        """Each concept once. Parents still come before their children."""
        distinct = np.flatnonzero(np.bincount(concepts))
        return list(distinct[np.argsort(-self.sizes[distinct], kind="stable")].tolist())

    def parents_of(self, concepts: Sequence[int]) -> list[int]:
        """The parents of any of the concepts, largest first."""
        return self.largest_first(self.parents.take(np.array(concepts, np.int64)).members)

    def children_of(self, concepts: Sequence[int]) -> list[int]:
        """The children of any of the concepts, largest first."""
        return self.largest_first(self.links_to(concepts, self.parents)[0])

    def above(self, concepts: Sequence[int]) -> set[int]:
        reached: set[int] = set()
        while concepts := [parent for parent in self.parents_of(concepts) if parent not in reached]:
            reached.update(concepts)
        return reached

    def links_to(self, concepts: Sequence[int], links: Sets) -> tuple[Array, Array]:
        """Both ends of the links that lead to the concepts. One pass costs far less than turning all links round."""
        wanted = np.zeros(len(self.parents), bool)
        wanted[list(concepts)] = True
        places = np.flatnonzero(wanted.take(links.members))
        return np.searchsorted(links.offsets, places, "right") - 1, links.members[places]

    @property
    def contrasted(self) -> list[int]:
        """The concepts whose boundaries tell most, largest first: the label's values, or the most specific ones."""
        return []

    def overlaps(self, concepts: Sequence[int] | None = None) -> list[tuple[int, int, Array]]:
        """Each two of some concepts, by default the contrasted ones, that may hold the same objects although neither
        lies below the other, with those objects. The widest overlap comes first."""
        concepts = (self.contrasted if concepts is None else concepts)[:_MOST_CONTRASTED]
        everyone = np.arange(len(self.objects) if concepts else 0)
        bits = {each: bits_of(np.isin(everyone, self.possible_members(each), kind="table")) for each in concepts}
        above = {each: self.above([each]) for each in concepts}
        shared = (
            ((bits[one] & bits[other]).bit_count(), one, other)
            for one, other in combinations(sorted(concepts), 2)
            if one not in above[other]
        )
        widest = heapq.nlargest(_MOST_OVERLAPS, shared, key=lambda each: each[0])
        return [(one, other, places_of_bits(bits[one] & bits[other])) for size, one, other in widest if size]

    def label_counts(self, members: Array) -> dict[str, int]:
        """How many of the objects have each label, commonest first."""
        if not (label := self.table and self.table.label):
            return {}
        labels = labels_in(label)
        counts = labels.counts(members)
        return {labels.names[code]: int(counts[code]) for code in np.argsort(-counts, kind="stable") if counts[code]}

    def object_names(self, objects: Array) -> list[str]:
        return list(self.objects.take(objects))

    def bounds(self, chosen: Array) -> tuple[Array, Array, Array, Array]:
        """For a mask of objects, masks of its lower and upper approximation, the concepts that include it, and those
        that it includes. Unless a kind says otherwise, every set is its own approximation."""
        included = np.ones(len(self.parents), bool)
        reached = self.homes.take(np.flatnonzero(~chosen)).members
        while len(reached := np.unique(reached[included[reached]])):
            included[reached] = False
            reached = self.parents.take(reached).members
        return chosen, chosen, self.including(chosen), included

    def including(self, chosen: Array) -> Array:
        """For each concept, whether it certainly holds all the objects in a mask."""
        return np.array([chosen[self.members(each)].sum() == chosen.sum() for each in range(len(self.parents))])
