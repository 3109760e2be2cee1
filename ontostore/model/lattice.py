"""A concept lattice, whole or pruned."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np
from msgspec import Struct

from ontostore.model.context import Context
from ontostore.model.counts import Counts
from ontostore.model.names import id_of
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.model.table import Table

# Per-concept text is made a block at a time, so that its Python lists stay small.
_BLOCK = 4096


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
        return self.ids_between(0, len(self.parents))

    @cached_property
    def labels(self) -> list[str]:
        return self.labels_between(0, len(self.parents))

    @cached_property
    def _sorted_attributes(self) -> tuple[list[str], Array]:
        """The names in code point order, and each attribute's place in it."""
        names = self.context.attributes
        by_name = sorted(range(len(names)), key=names.__getitem__)
        return [names[index] for index in by_name], np.argsort(by_name)

    def ids_between(self, start: int, stop: int) -> list[str]:
        names, places = self._sorted_attributes
        return list(map(id_of, _joined(self.order.intents.block(start, stop), names, "\n", places)))

    def labels_between(self, start: int, stop: int) -> list[str]:
        names = _joined(self.generators.block(start, stop), self.context.attributes, ", ")
        labels, sizes = [text or "everything" for text in names], self.order.sizes[start:stop].tolist()
        if self.majority is not None and self.table and self.table.label:
            levels = self.table.label.levels
            for index, ((level, count), size) in enumerate(zip(self.majority[start:stop].tolist(), sizes, strict=True)):
                if count == size > 0:
                    labels[index] = f"{levels[level]}: {labels[index]}"
                elif size and count >= 0.75 * size:
                    labels[index] = f"mostly {levels[level]}: {labels[index]}"
        if start + len(labels) > 1 and sizes[-1:] == [0]:
            labels[-1] = "nothing"
        return labels


def _joined(sets: Sets, names: Sequence[str], separator: str, new_numbers: Array | None = None) -> Iterator[str]:
    """Each set's names, joined. They are cut from one text per block, which is far quicker than a list per set."""
    pieces = np.array([name + separator for name in names], object)
    lengths = np.fromiter(map(len, pieces), np.int64)
    for first in range(0, len(sets), _BLOCK):
        block = sets.block(first, first + _BLOCK)
        members = block.members
        if new_numbers is not None:
            # Narrow keys sort in a fraction of the time.
            bases = np.repeat(np.arange(len(block)) * len(names), block.sizes)
            members = np.sort((bases + new_numbers[members]).astype(np.min_scalar_type(-_BLOCK * len(names)))) - bases
        text = "".join(pieces[members].tolist())
        bounds = offsets_of(lengths[members])[block.offsets]
        stops = np.maximum(bounds[1:] - len(separator), bounds[:-1])
        yield from [text[start:stop] for start, stop in zip(bounds[:-1].tolist(), stops.tolist(), strict=True)]
