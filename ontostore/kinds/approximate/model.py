"""An approximate ontology: concepts that are pairs of a lower and an upper set."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from msgspec import structs

from ontostore.hierarchy.capabilities import Lasting, Rough
from ontostore.model.answers import Concept
from ontostore.model.objects import Objects
from ontostore.model.rdf_source import RdfSource
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, Sets
from ontostore.model.space import Similarity, Space
from ontostore.model.table import Table
from ontostore.text.names import id_of


@dataclass(frozen=True, eq=False)
class ApproximateOntology(Rough, Lasting):
    """The bottom is the last concept."""

    kind, noun = "approximate", "an approximate ontology"

    space: Space
    lower: Sets  # each concept's certain members
    upper: Sets  # each concept's possible members, the certain ones included
    base: Sets  # the set of objects that each concept approximates
    parents: Sets  # each concept's upper covers
    ids: list[str]
    labels: list[str]  # clean and distinct
    # For each object, the most specific concepts whose lower set, upper set, core and span hold it.
    certain: Sets
    possible: Sets
    core: Sets
    span: Sets
    method: str  # how the concepts were made
    strict: bool
    recipe: Recipe = field(default_factory=Recipe)
    table: Table | None = None  # the rows and their similarity, if the space came from a table
    similarity: Similarity | None = None
    values: dict[int, tuple[str, ...]] = field(default_factory=dict)  # of the label, for a concept that stands for some
    traits: dict[int, list[str]] = field(default_factory=dict)  # what sets the rows of those apart
    notes: tuple[str, ...] = ()  # what the user should know about how it was made; not stored
    given_names: Sequence[tuple[str, ...]] = ()  # for each concept, those of the given sets that it is; not stored
    given_rdf: RdfSource | None = None  # the labels of a crisp ontology's members

    def __post_init__(self) -> None:
        crosses = [column.name for column in self.table.columns if column.kind == "cross"] if self.table else []
        vars(self).update(sizes=self.lower.sizes, possible_sizes=self.upper.sizes, attributes=crosses)
        vars(self).update(homes=self.certain, possible_homes=self.possible)
        vars(self).update(weights=(self.similarity and self.similarity.weights) or None)

    @cached_property
    def objects(self) -> Objects:  # type: ignore[override]
        names = self.table.objects if self.table else self.space.objects
        return names if isinstance(names, Objects) else Objects.given(names)

    @property
    def data(self) -> Table | None:
        return self.table

    def with_objects(self, objects: Objects) -> Self:
        table = self.table and replace(self.table, objects=objects)
        return replace(self, table=table, space=replace(self.space, objects=objects))

    @property
    def rdf(self) -> RdfSource | None:
        return self.given_rdf or super().rdf

    @property
    def has_given_labels(self) -> bool:
        return self.method in ("sets", "pairs")

    def members(self, concept: int) -> Array:
        return self.lower[concept]

    def possible_members(self, concept: int) -> Array:
        return self.upper[concept]

    def concepts_at(self, concepts: Array) -> list[Concept]:
        pairs = zip(concepts.tolist(), super().concepts_at(concepts), strict=True)
        return [structs.replace(concept, typical=self.traits.get(number)) for number, concept in pairs]

    @property
    def contrasted(self) -> list[int]:
        single = [concept for concept, values in self.values.items() if len(values) == 1]
        upper_levels = set(self.parents.take(np.array(single, np.int64)).members.tolist())  # of paths
        return [concept for concept in single if concept not in upper_levels] or [
            concept for concept in self.parents[len(self.parents) - 1].tolist() if concept
        ]

    def concept_of_attribute(self, attribute: int) -> int:
        """Of the concepts whose certain members mostly have the cross, the one that overlaps most with all that do."""
        assert self.table
        crossed = next(each for each in self.table.columns if each.name == self.attributes[attribute]).values == 1
        common = self.lower.count_in(crossed)
        overlap = (2 * common > self.sizes) * common / np.maximum(self.sizes + crossed.sum() - common, 1)
        return int(overlap.argmax()) if overlap.any() else -1

    def bounds(self, chosen: Array) -> tuple[Array, Array, Array, Array]:
        inside = self.space.neighbours.count_in(chosen)
        lower, upper = inside == self.space.neighbours.sizes, inside > 0
        certain, possible = self.lower.count_in(lower), self.upper.count_in(upper)
        including = (certain == lower.sum()) & (possible == upper.sum())
        return lower, upper, including, (certain == self.lower.sizes) & (possible == self.upper.sizes)

    def definition(self, concept: int, label: str, intent: list[str], english: bool) -> str:
        certain, possible = len(self.lower[concept]), len(self.upper[concept])
        if not english:
            return f"{label} ({certain} ≤ n ≤ {possible})"
        doubtful = f"and {possible - certain} more may be" if possible > certain else "and no other may be"
        return f"The group “{label}”: {certain} {'object is' if certain == 1 else 'objects are'} in it, {doubtful}."

    @property
    def anonymous(self) -> Self:
        if self.table and (self.objects.are_numbered or self.method not in ("sets", "pairs")):
            return self
        # A name that was not made from the columns may be that of a member, which must not get out.
        labels = [
            id[:8] if any(_mentions(label, name) for name in self.object_names(members)) else label
            for id, label, members in zip(self.ids, self.labels, self.upper, strict=True)
        ]
        return replace(self, labels=labels)

    def essence(self, concept: int) -> Hashable:
        if concept in (0, len(self.ids) - 1):
            return concept == 0
        if concept in self.values:
            return "values", self.values[concept]
        return ("given as", self.labels[concept]) if self.method in ("sets", "pairs") else self.ids[concept]

    def could_become(self, concept: int, later: Self, other: int) -> bool:
        """A value may be spelt anew, or a cluster turn out to be one. But a value is no kind, and no group."""
        return len(self.values.get(concept, ())) in (0, len(later.values.get(other, ())))

    @property
    def recognised_by(self) -> Sets:
        return self.base

    def made_from(self, concepts: Sequence[int]) -> tuple[Sets, list[tuple[str, ...]]]:
        """What makes those concepts again: base sets or, for those that stand for values of the label, the values."""
        sets = self.base.take(np.array([each for each in concepts if each not in self.values], np.int64))
        return sets, [self.values[each] for each in concepts if each in self.values]

    def with_ids(self, ids: list[str]) -> Self:
        return replace(self, ids=ids)


def born_ids(lower: Sets, upper: Sets, objects: Sequence[str]) -> list[str]:
    """A concept's id is a hash of the members that it had when it was made."""
    pairs = zip(_joined_names(lower, objects), _joined_names(upper, objects), strict=True)
    return [id_of(f"{certain}\t{possible}") for certain, possible in pairs]


def _joined_names(sets: Sets, names: Sequence[str]) -> list[str]:
    """Each set's names in code point order, one to a line: the text that an id hashes."""
    order = sorted(range(len(names)), key=names.__getitem__)
    ranked = sets.renumbered(np.argsort(np.array(order, np.int64)))
    return list(map("\n".join, ranked.lists([names[index] for index in order])))


def _mentions(label: str, name: str) -> bool:
    return name in label and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", label))
