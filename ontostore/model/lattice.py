"""A concept lattice, whole or pruned."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Literal

from msgspec import Struct

from ontostore.model.context import Context
from ontostore.model.counts import Counts
from ontostore.model.names import id_of, joined_names
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Table

# Per-concept text is made a block at a time, so that its Python lists stay small.
_BLOCK = 16_384


class Pruning(Struct, frozen=True, omit_defaults=True):
    """Which concepts were kept. The top always is."""

    min_support: int = 0
    percent: float | None = None  # the support as it was asked for, if as a share of the objects
    automatic: bool = False  # no size was asked for, and the whole lattice did not fit
    aoc: bool = False  # only the concepts that introduce an attribute or an object


@dataclass(frozen=True, eq=False)
class Order:
    """Concepts and covers. Larger concepts come first, so the top is 0 and parents precede their children."""

    intents: Sets
    sizes: Array  # int32: the number of objects in each extent
    parents: Sets  # each concept's upper covers


@dataclass(frozen=True, eq=False)
class Lattice:
    kind: ClassVar[Literal["lattice"]] = "lattice"

    context: Context
    order: Order
    object_concepts: Sets  # each object's most specific kept concepts
    attribute_concepts: Array  # int32: where each attribute is introduced, or -1 if that concept is pruned
    generators: Sets  # for each concept, a few attributes that no concept outside it has together: its name
    pruning: Pruning = field(default_factory=Pruning)
    recipe: Recipe = field(default_factory=Recipe)
    table: Table | None = None  # the rows and their scaling, if the context came from a table
    scaling: Scaling | None = None
    majority: Array | None = None  # int32, two per concept: its commonest label (or -1), and how many have it

    @property
    def counts(self) -> Counts:
        return Counts(len(self.objects), len(self.context.attributes), len(self.parents), len(self.parents.members))

    @property
    def objects(self) -> Sequence[str]:
        return self.context.objects

    @property
    def parents(self) -> Sets:
        return self.order.parents

    def extent(self, concept: int) -> Array:
        return self.context.extent(self.order.intents[concept].tolist())

    @cached_property
    def ids(self) -> list[str]:
        intents, names = self.order.intents, self.context.attributes
        return [
            id_of(text)
            for start in range(0, len(intents), _BLOCK)
            for text in joined_names(intents.block(start, start + _BLOCK), names)
        ]

    @cached_property
    def labels(self) -> list[str]:
        labels = [
            ", ".join(names) or "everything"
            for start in range(0, len(self.generators), _BLOCK)
            for names in self.generators.block(start, start + _BLOCK).lists(self.context.attributes)
        ]
        if self.majority is not None and self.table and self.table.label:
            levels = self.table.label.levels
            for concept, ((level, count), size) in enumerate(
                zip(self.majority.tolist(), self.order.sizes.tolist(), strict=True)
            ):
                if count == size > 0:
                    labels[concept] = f"{levels[level]}: {labels[concept]}"
                elif size and count >= 0.75 * size:
                    labels[concept] = f"mostly {levels[level]}: {labels[concept]}"
        if len(labels) > 1 and self.order.sizes[-1] == 0:
            labels[-1] = "nothing"
        return labels
