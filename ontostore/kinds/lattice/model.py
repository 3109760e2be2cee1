"""A concept lattice, whole or pruned."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from ontostore.hierarchy.base import derived
from ontostore.hierarchy.capabilities import Closed
from ontostore.kinds.lattice.stability import columns_of, stability_of
from ontostore.model.calibration import Calibration
from ontostore.model.context import Context
from ontostore.model.labels import labels_in
from ontostore.model.objects import Objects
from ontostore.model.order import Order
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array, Sets, hashes_of, offsets_of
from ontostore.model.table import Table
from ontostore.model.version import Pruning
from ontostore.text.formatting import counted
from ontostore.text.names import id_of

# Per-concept text is made a block at a time, so that its Python lists stay small.
_BLOCK = 4096


@dataclass(frozen=True, eq=False)
class Lattice(Closed):
    kind, noun, unit = "lattice", "a lattice", "attribute"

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
    value_names: tuple[str, ...] = ()  # what concepts call each label; format 1 has none, and uses the labels as such
    calibration: Calibration | None = None  # of its predictions, if it has a label; not in format 1

    def __post_init__(self) -> None:
        order = self.order
        vars(self).update(parents=order.parents, sizes=order.sizes, intents=order.intents, homes=self.object_concepts)
        vars(self).update(attributes=self.context.attributes, introducers=self.attribute_concepts)
        vars(self).update(crosses=self.context, object_attributes=self.context.rows, pruned=self.pruning)

    @property
    def objects(self) -> Objects:
        return self.context.objects

    @property
    def data(self) -> Table | Context:
        return self.table or self.context

    @derived
    def meanings(self) -> Scaling:
        return self.scaling or self.context.scaling

    def with_objects(self, objects: Objects) -> Self:
        table = self.table and replace(self.table, objects=objects)
        return replace(self, table=table, context=replace(self.context, objects=objects))

    def members(self, concept: int) -> Array:
        return self.context.extent(self.order.intents[concept].tolist())

    def examples(self, concept: int, count: int) -> list[int]:
        return self.context.first_of_extent(self.order.intents[concept].tolist(), count)

    def member_bits(self, objects: Array) -> Callable[[int], list[int]]:
        part = Context(Objects.counted(len(objects)), self.attributes, self.context.rows.take(objects))
        return lambda concept: [part.extent_bits(self.order.intents[concept].tolist())]

    def may_have_moved(self, later: Self, matches: Array, corrected: Array) -> Array:
        old, new = (each.context.rows.sums(hashes_of(each.attributes)) for each in (self, later))
        return np.flatnonzero((matches >= 0) & (old != new[matches]))

    def including(self, chosen: Array) -> Array:
        shared = np.isin(np.arange(len(self.attributes)), self.context.intent(np.flatnonzero(chosen)))
        return np.asarray(self.order.intents.count_in(shared) == self.order.intents.sizes)

    def concept_of_attribute(self, attribute: int) -> int:
        return int(self.attribute_concepts[attribute])

    @cached_property
    def _column_bits(self) -> Array:
        return columns_of(self.context)

    def stability(self, concepts: Array) -> Array:
        return stability_of(self.context, self.order.intents.take(concepts), self._column_bits).round(12)

    def meaning(self, concept: int) -> tuple[str, ...] | None:
        shown = self.generators[concept].tolist()
        return None if concept == self.empty_bottom else tuple(self.attributes[each] for each in shown)

    @cached_property
    def _attribute_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.attributes)}

    @cached_property
    def _by_meaning(self) -> dict[tuple[str, ...], int | None]:
        return {(): 0}

    def concept_meaning(self, attributes: tuple[str, ...]) -> int | None:
        if attributes not in self._by_meaning:
            context, known = self.context, self._attribute_numbers
            members = context.extent_bits(map(known.__getitem__, attributes)) if known.keys() >= {*attributes} else 0
            # Whatever they all have, the last of them has.
            candidates = context.rows[members.bit_length() - 1].tolist() if members else []
            intent = [each for each in candidates if context.extent_bits([each]) & members == members]
            self._by_meaning[attributes] = self.number_of_intent(intent, members.bit_count()) if members else None
        return self._by_meaning[attributes]

    def number_of_intent(self, intent: list[int], size: int) -> int | None:
        """The concept with exactly these attributes and so many objects, unless it is pruned."""
        alike = np.flatnonzero((self.sizes == size) & (self.order.intents.sizes == len(intent)))
        wanted = np.isin(np.arange(len(self.attributes)), intent)
        return next(iter(alike[self.order.intents.take(alike).count_in(wanted) == len(intent)].tolist()), None)

    def definition(self, concept: int, label: str, intent: list[str], english: bool) -> str:
        if not english:
            return " ∧ ".join(intent) or "⊤"
        if len(intent) > 1:
            return f"Anything with the attributes {', '.join(intent[:-1])} and {intent[-1]}."
        return f"Anything with the attribute {intent[0]}." if intent else "Anything at all."

    @property
    def summary(self) -> str:
        about, support = f"{super().summary} and {counted(len(self.attributes), 'attribute')}", self.pruning.min_support
        if self.pruning.aoc:
            return f"{about}, pruned to the concepts that introduce one"
        return f"{about}, pruned to a support of {support:,}" if support else about

    @cached_property
    def tree_parents(self) -> Array:
        """Each concept's parent in the spanning tree; the top is its own.

        It is the smallest parent. The fewest objects reach that one, so a walk tests the fewest edges in vain.
        """
        return np.concatenate(([0], self.parents.members[self.parents.offsets[2:] - 1])).astype(np.int32)

    @derived
    def depth(self) -> int:
        ancestor = self.tree_parents
        distance = (np.arange(len(ancestor)) > 0).astype(np.int64)
        while ancestor.any():
            distance, ancestor = distance + distance[ancestor], ancestor[ancestor]
        return int(distance.max())

    @derived
    def ids(self) -> list[str]:
        return self.ids_at(np.arange(len(self.parents)))

    @derived
    def labels(self) -> list[str]:
        return self.labels_at(np.arange(len(self.parents)))

    def names_at(self, concepts: Array | Sequence[int]) -> tuple[list[str], list[str]]:
        return self.ids_at(np.asarray(concepts)), self.labels_at(np.asarray(concepts))

    @cached_property
    def _sorted_attributes(self) -> tuple[list[str], Array]:
        """The names in code point order, and each attribute's place in it."""
        by_name = sorted(range(len(self.attributes)), key=self.attributes.__getitem__)
        return [self.attributes[index] for index in by_name], np.argsort(by_name)

    def ids_at(self, concepts: Array) -> list[str]:
        names, places = self._sorted_attributes
        return list(map(id_of, _joined(self.order.intents, concepts, names, "\n", places)))

    def labels_at(self, concepts: Array) -> list[str]:
        labels = [text or "everything" for text in _joined(self.generators, concepts, self.attributes, ", ")]
        sizes = self.sizes[concepts].tolist()
        if self.majority is not None and self.table and self.table.label:
            levels = self.value_names or labels_in(self.table.label).names
            for index, ((level, count), size) in enumerate(zip(self.majority[concepts].tolist(), sizes, strict=True)):
                if count == size > 0:
                    labels[index] = f"{levels[level]}: {labels[index]}"
                elif size and count >= 0.75 * size:
                    labels[index] = f"mostly {levels[level]}: {labels[index]}"
        for index in np.flatnonzero(concepts == self.empty_bottom).tolist():
            labels[index] = "nothing"
        return labels


def _joined(
    sets: Sets, chosen: Array, names: Sequence[str], separator: str, new_numbers: Array | None = None
) -> Iterator[str]:
    """Each chosen set's names, joined. They are cut from one text per block, far quicker than a list per set."""
    pieces = np.array([name + separator for name in names], object)
    lengths = np.fromiter(map(len, pieces), np.int64)
    for first in range(0, len(chosen), _BLOCK):
        block = sets.take(chosen[first : first + _BLOCK])
        members = block.members
        if new_numbers is not None:
            # Narrow keys sort in a fraction of the time.
            bases = np.repeat(np.arange(len(block)) * len(names), block.sizes)
            members = np.sort((bases + new_numbers[members]).astype(np.min_scalar_type(-_BLOCK * len(names)))) - bases
        text = "".join(pieces[members].tolist())
        bounds = offsets_of(lengths[members])[block.offsets]
        stops = np.maximum(bounds[1:] - len(separator), bounds[:-1])
        yield from [text[start:stop] for start, stop in zip(bounds[:-1].tolist(), stops.tolist(), strict=True)]
