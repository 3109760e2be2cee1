"""An ontology as nodes and edges, column by column. Both engines load this, and `check` compares against it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from ontostore.model.objects import Objects
from ontostore.model.sets import Array, Sets


@dataclass(frozen=True)
class Lists:
    """A property whose values are lists: of numbers, or of the names that they stand for."""

    sets: Sets
    names: Sequence[str] | None = None


Values = Array | Sequence[str] | Lists

# Costly values are given as a function of a range, so that they can be made while earlier ones load.
Property = Values | Callable[[int, int], Values]


def part_of(column: Property, start: int, stop: int) -> Values:
    if callable(column):
        return column(start, stop)
    return Lists(column.sets.block(start, stop), column.names) if isinstance(column, Lists) else column[start:stop]


def as_list(values: Values) -> list[Any]:
    if isinstance(values, Lists):
        return values.sets.lists(values.names)
    return values.tolist() if isinstance(values, np.ndarray) else list(values)


def values_between(column: Property, start: int, stop: int) -> list[Any]:
    return as_list(part_of(column, start, stop))


@dataclass(frozen=True)
class Nodes:
    """Each node also gets a `number`, and its graph's name as `version`."""

    label: str
    count: int
    properties: dict[str, Property]
    lasting: Objects | None = None  # whose numbers they have. Otherwise each has its place

    @cached_property
    def numbers(self) -> Array:
        return np.arange(self.count) if self.lasting is None else self.lasting.numbers

    def rows(self, start: int, stop: int) -> list[tuple[Any, ...]]:
        """The number and the properties of the nodes in some places."""
        columns = [values_between(column, start, stop) for column in self.properties.values()]
        return list(zip(self.numbers[start:stop].tolist(), *columns, strict=True))

    @property
    def weights(self) -> Array:
        """How many values each node carries."""
        lists = [column.sets.sizes for column in self.properties.values() if isinstance(column, Lists)]
        return np.full(self.count, 2 + len(self.properties)) + sum(lists)


@dataclass(frozen=True)
class Edges:
    type: str
    source: str
    target: str
    targets: Sets  # for each source node, the places of others, which are their numbers too
    properties: dict[str, Property] = field(default_factory=dict)  # in the order of `targets.members`

    @property
    def count(self) -> int:
        return len(self.targets.members)


@dataclass(frozen=True)
class Graph:
    nodes: tuple[Nodes, ...]
    edges: tuple[Edges, ...]
    name: str = ""

    def numbers(self, label: str) -> Array:
        return next(nodes.numbers for nodes in self.nodes if nodes.label == label)

    @property
    def size(self) -> int:
        return sum(nodes.count for nodes in self.nodes) + sum(edges.count for edges in self.edges)

    @property
    def weight(self) -> int:
        return sum(int(nodes.weights.sum()) for nodes in self.nodes) + sum(2 * edges.count for edges in self.edges)


def ancestry(parents: Sets) -> Lists:
    """For each concept, itself and all that are more general."""
    return Lists(Sets.singles(np.arange(len(parents))).with_reached(parents))
