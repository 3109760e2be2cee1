"""An ontology as nodes and edges, column by column. Both engines load this, and `check` compares against it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ontostore.model.approximate import ApproximateOntology
from ontostore.model.lattice import Lattice
from ontostore.model.ontology import Model
from ontostore.model.sets import Array, Sets, offsets_of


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
    """Each node also gets its position as `number`, and the `version`."""

    label: str
    count: int
    properties: dict[str, Property]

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
    targets: Sets  # for each source node
    properties: dict[str, Property] = field(default_factory=dict)  # in the order of `targets.members`

    @property
    def count(self) -> int:
        return len(self.targets.members)


@dataclass(frozen=True)
class Graph:
    nodes: tuple[Nodes, ...]
    edges: tuple[Edges, ...]

    @property
    def size(self) -> int:
        return sum(nodes.count for nodes in self.nodes) + sum(edges.count for edges in self.edges)

    @property
    def weight(self) -> int:
        return sum(int(nodes.weights.sum()) for nodes in self.nodes) + sum(2 * edges.count for edges in self.edges)


def graph_of(model: Model) -> Graph:
    return _lattice_graph(model) if isinstance(model, Lattice) else _approximate_graph(model)


def tree_parents(parents: Sets) -> Array:
    """Each concept's parent in the spanning tree; the top is its own.

    It is the smallest parent. The fewest objects reach that one, so a walk tests the fewest edges in vain.
    """
    return np.concatenate(([0], parents.members[parents.offsets[2:] - 1])).astype(np.int32)


def tree_depth(parents: Sets) -> int:
    ancestor = tree_parents(parents)
    distance = (np.arange(len(ancestor)) > 0).astype(np.int64)
    while ancestor.any():
        distance, ancestor = distance + distance[ancestor], ancestor[ancestor]
    return int(distance.max())


def _optional(targets: Array) -> Sets:
    """One target each, or none where it is negative."""
    return Sets(offsets_of(targets >= 0), targets[targets >= 0].astype(np.int32))


def _lattice_graph(lattice: Lattice) -> Graph:
    context, order = lattice.context, lattice.order
    tree = tree_parents(order.parents)
    tree[0] = -1

    def adds(start: int, stop: int) -> Lists:
        """The top has no edge, so edge `i` is that of concept `i + 1`."""
        return Lists(order.intents.block(start + 1, stop + 1).minus(order.intents, tree[start + 1 : stop + 1]))

    concepts: dict[str, Property] = {
        "id": lattice.ids_between,
        "label": lattice.labels_between,
        "size": order.sizes,
        "intent": Lists(order.intents, context.attributes),
    }
    objects: dict[str, Property] = {"name": context.objects, "attributes": Lists(context.rows, context.attributes)}
    return Graph(
        (
            Nodes("Concept", len(tree), concepts),
            Nodes("Object", len(context.objects), objects),
            Nodes("Attribute", len(context.attributes), {"name": context.attributes}),
        ),
        (
            Edges("SUBCONCEPT_OF", "Concept", "Concept", order.parents),
            Edges("NARROWS", "Concept", "Concept", _optional(tree), {"adds": adds}),
            Edges("INSTANCE_OF", "Object", "Concept", lattice.object_concepts),
            Edges("INTRODUCED_AT", "Attribute", "Concept", _optional(lattice.attribute_concepts)),
        ),
    )


def _approximate_graph(ontology: ApproximateOntology) -> Graph:
    above: list[Array] = []
    for concept, parents in enumerate(ontology.parents):
        above.append(np.unique(np.concatenate([np.array([concept], np.int32), *(above[each] for each in parents)])))
    concepts: dict[str, Property] = {
        "id": ontology.ids,
        "label": ontology.labels,
        "size": ontology.lower.sizes,
        "possible_size": ontology.upper.sizes,
        "above": Lists(Sets(offsets_of([len(each) for each in above]), np.concatenate(above))),
    }
    return Graph(
        (Nodes("Concept", len(above), concepts), Nodes("Object", len(ontology.objects), {"name": ontology.objects})),
        (
            Edges("SUBCONCEPT_OF", "Concept", "Concept", ontology.parents),
            Edges("CERTAINLY_IN", "Object", "Concept", ontology.certain),
            Edges("POSSIBLY_IN", "Object", "Concept", ontology.possible),
            Edges("IN_CORE_OF", "Object", "Concept", ontology.core),
            Edges("IN_SPAN_OF", "Object", "Concept", ontology.span),
            Edges("HAS_NEIGHBOUR", "Object", "Object", ontology.space.neighbours),
        ),
    )
