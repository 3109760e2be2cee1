"""A lattice in a store: its graph, its part of the neutral copy, and what must hold of it."""

from collections.abc import Iterator, Mapping

import numpy as np
from msgspec import Struct

from ontostore.conditions.lookup import attribute_tests
from ontostore.kind import Packed, Unpacker
from ontostore.kinds.lattice.model import Lattice
from ontostore.model.calibration import Calibration
from ontostore.model.condition import Condition
from ontostore.model.context import Context
from ontostore.model.graph import Edges, Graph, Lists, Nodes, Property
from ontostore.model.labels import labels_in
from ontostore.model.lookup import Lookup
from ontostore.model.order import Order
from ontostore.model.scaling import Attribute, Scaling
from ontostore.model.sets import Array, Sets, offsets_of, within
from ontostore.model.table import ColumnKind
from ontostore.model.version import Pruning


class _EarlierAttribute(Struct):
    """As formats 1 and 2 have it."""

    column: str
    test: str
    values: tuple[str, ...] = ()
    low: float | None = None
    high: float | None = None

    def condition(self, kinds: Mapping[str, ColumnKind]) -> Condition:
        ends = (None, None, self.low) if self.test == "equals" else (self.low, self.high, None)
        return Condition(self.column, kinds[self.column], self.values, True, *ends)


class _About(Struct, omit_defaults=True):
    attributes: list[str] = []
    conditions: list[Condition] | None = None  # one for each attribute, if there is a table
    calibration: Calibration | None = None
    value_names: tuple[str, ...] = ()
    scaling: dict[str, list[_EarlierAttribute]] | None = None


def pack(lattice: Lattice) -> Packed:
    conditions = [each.condition for each in lattice.scaling.attributes] if lattice.scaling else None
    return _About(list(lattice.attributes), conditions, lattice.calibration, lattice.value_names), {
        "sizes": lattice.sizes,
        "attribute_concepts": lattice.attribute_concepts,
        "majority": lattice.majority,
        "rows": lattice.context.rows,
        "intents": lattice.order.intents,
        "parents": lattice.parents,
        "object_concepts": lattice.object_concepts,
        "generators": lattice.generators,
    }


def unpack(copy: Unpacker) -> Lattice:
    about = copy.about(_About)
    conditions = about.conditions
    if about.scaling and copy.table:
        kinds = copy.table.schema.kinds
        conditions = [each.condition(kinds) for each in about.scaling["attributes"]]
    return Lattice(
        context=Context(copy.objects, about.attributes, copy.sets("rows")),
        order=Order(copy.sets("intents"), copy.array("sizes"), copy.sets("parents")),
        object_concepts=copy.sets("object_concepts"),
        attribute_concepts=copy.array("attribute_concepts"),
        generators=copy.sets("generators"),
        pruning=copy.header.pruning or Pruning(),
        recipe=copy.recipe,
        table=copy.table,
        scaling=None if conditions is None else Scaling(tuple(map(Attribute, about.attributes, conditions))),
        majority=copy.array("majority") if copy.has("majority") else None,
        value_names=about.value_names,
        calibration=about.calibration,
    )


def shapes(lattice: Lattice) -> Iterator[tuple[str, bool]]:
    objects, attributes, concepts = len(lattice.objects), len(lattice.attributes), len(lattice.parents)
    yield "rows", lattice.context.rows.fits(objects, attributes)
    yield "intents", lattice.order.intents.fits(concepts, attributes)
    yield "generators", lattice.generators.fits(concepts, attributes)
    yield "object_concepts", lattice.object_concepts.fits(objects, concepts)
    yield "sizes", within(lattice.sizes, concepts, 0, objects + 1)
    yield "attribute_concepts", within(lattice.attribute_concepts, attributes, -1, concepts)
    if lattice.majority is not None and lattice.table and lattice.table.label:
        levels = len(labels_in(lattice.table.label).names)
        yield "value_names", len(lattice.value_names) in (0, levels)
        yield "majority", lattice.majority.shape[1:] == (2,) and within(lattice.majority[:, 0], concepts, -1, levels)


def order_flaws(lattice: Lattice) -> Iterator[str]:
    children, parents, sizes = lattice.parents.owners, lattice.parents.members, lattice.sizes
    if (sizes[children] >= sizes[parents]).any() or sizes[0] != len(lattice.objects):
        yield "its concepts do not shrink from the top down"
    if not lattice.order.intents.nested(parents, children):
        yield "a concept lacks an attribute of its parent"


def _optional(targets: Array) -> Sets:
    """One target each, or none where it is negative."""
    return Sets(offsets_of(targets >= 0), targets[targets >= 0].astype(np.int32))


def graph(lattice: Lattice) -> Graph:
    context, order = lattice.context, lattice.order
    tree = lattice.tree_parents.copy()
    tree[0] = -1

    def adds(start: int, stop: int) -> Lists:
        """The top has no edge, so edge `i` is that of concept `i + 1`."""
        return Lists(order.intents.block(start + 1, stop + 1).minus(order.intents, tree[start + 1 : stop + 1]))

    concepts: dict[str, Property] = {
        "id": lambda start, stop: lattice.ids_at(np.arange(start, stop)),
        "label": lambda start, stop: lattice.labels_at(np.arange(start, stop)),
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


def lookup(lattice: Lattice) -> Lookup:
    return Lookup({"top": lattice.order.intents[0].tolist()}, attribute_tests(lattice.meanings))
