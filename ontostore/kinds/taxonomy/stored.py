"""A taxonomy in a store: its graph, its part of the neutral copy, and what must hold of it."""

from collections.abc import Iterator

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from ontostore.classify.holding import counts_of
from ontostore.conditions.lookup import attribute_tests
from ontostore.conditions.rules import Rule
from ontostore.kind import Packed, Unpacker
from ontostore.kinds.taxonomy.model import Taxonomy
from ontostore.kinds.taxonomy.order import parents_of
from ontostore.kinds.taxonomy.typical import Typical
from ontostore.model.calibration import Calibration
from ontostore.model.curation import Id
from ontostore.model.graph import Edges, Graph, Lists, Nodes, Property, ancestry
from ontostore.model.lookup import Lookup
from ontostore.model.sets import within


class _About(Struct, omit_defaults=True):
    rules: list[Rule]
    ids: list[Id]
    labels: list[str]
    typical: list[Typical]
    own: tuple[Rule, ...] = ()
    retired: tuple[Rule, ...] = ()
    calibration: Calibration | None = None
    changed: int = 0


def pack(model: Taxonomy) -> Packed:
    about = _About(**{name: getattr(model, name) for name in _About.__struct_fields__})
    return about, {"sizes": model.sizes, "parents": model.parents}


def unpack(copy: Unpacker) -> Taxonomy:
    if copy.table is None:
        raise ValueError("a taxonomy without rows")
    about = asdict(copy.about(_About))
    return Taxonomy(copy.table, copy.recipe, parents=copy.sets("parents"), sizes=copy.array("sizes"), **about)


def shapes(model: Taxonomy) -> Iterator[tuple[str, bool]]:
    objects, concepts = len(model.objects), len(model.parents)
    yield "rules", len(set(model.rules)) == len(model.rules) == concepts
    yield "ids", len(set(model.ids)) == len(model.ids) == len(model.labels) == concepts
    yield "sizes", within(model.sizes, concepts, 0, objects + 1)
    examples = [example for typical in model.typical for example in typical.examples]
    yield "typical", len(model.typical) == concepts and within(np.array(examples), len(examples), 0, objects)


def order_flaws(model: Taxonomy) -> Iterator[str]:
    if model.rules[0] or parents_of(model.rules) != model.parents:
        yield "its covers do not follow from its rules"
    elif (counts_of(model.holds) != model.sizes).any():
        yield "its members are not the rows that meet its rules"


def _concepts(model: Taxonomy) -> Nodes:
    properties: dict[str, Property] = {
        "id": model.ids,
        "label": model.labels,
        "size": model.sizes,
        "intent": Lists(model.intents, model.attributes),
        "needs": Lists(model.intents),
        "above": ancestry(model.parents),
    }
    return Nodes("Concept", len(model.ids), properties)


def outline(model: Taxonomy) -> Graph:
    attributes = Nodes("Attribute", len(model.attributes), {"name": model.attributes})
    return Graph((_concepts(model), attributes), (Edges("SUBCONCEPT_OF", "Concept", "Concept", model.parents),))


def graph(model: Taxonomy) -> Graph:
    part, objects = outline(model), model.objects
    return Graph(
        (*part.nodes, Nodes("Object", len(objects), {"name": objects}, lasting=objects)),
        (
            *part.edges,
            Edges("INSTANCE_OF", "Object", "Concept", model.homes),
            Edges("POSSIBLY_IN", "Object", "Concept", model.possible_homes),
        ),
    )


def lookup(model: Taxonomy) -> Lookup:
    """With the concepts as they are in this version, since those of the graph may change under a running query."""
    concepts = _concepts(model)
    points = [dict(zip(concepts.properties, own, strict=True)) for _, *own in concepts.rows(0, concepts.count)]
    return Lookup(columns=attribute_tests(model.meanings), points=points)
