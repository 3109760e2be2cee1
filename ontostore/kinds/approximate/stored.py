"""An approximate ontology in a store: its graph, its part of the neutral copy, and what must hold of it."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from msgspec import Struct

from ontostore.kind import Packed, Unpacker
from ontostore.kinds.approximate.model import ApproximateOntology, born_ids
from ontostore.model.curation import Id
from ontostore.model.graph import Edges, Graph, Nodes, Property, ancestry
from ontostore.model.rdf_source import RdfSource
from ontostore.model.sets import Sets
from ontostore.model.space import Similarity, Space

_OF_CONCEPTS = ("lower", "upper")
_OF_OBJECTS = ("certain", "possible", "core", "span")
_SETS = (*_OF_CONCEPTS, "parents", *_OF_OBJECTS)


class _About(Struct, omit_defaults=True):
    labels: list[str]
    method: str
    strict: bool = False
    similarity: Similarity | None = None
    ids: list[Id] = []  # from here on, not in format 1
    given_rdf: RdfSource | None = None
    values: dict[int, tuple[str, ...]] = {}
    traits: dict[int, list[str]] = {}


def pack(model: ApproximateOntology) -> Packed:
    about = _About(**{name: getattr(model, name) for name in _About.__struct_fields__})
    return about, {"neighbours": model.space.neighbours, "base": model.base} | {
        name: getattr(model, name) for name in _SETS
    }


def unpack(copy: Unpacker) -> ApproximateOntology:
    about = copy.about(_About)
    families: dict[str, Any] = {name: copy.sets(name) for name in _SETS}
    return ApproximateOntology(
        space=Space(copy.objects, copy.sets("neighbours")),
        ids=about.ids or born_ids(families["lower"], families["upper"], copy.objects),
        base=copy.sets("base") if copy.has("base") else _recovered_base(families),
        labels=about.labels,
        method=about.method,
        strict=about.strict,
        recipe=copy.recipe,
        table=copy.table,
        similarity=about.similarity,
        given_rdf=about.given_rdf,
        values=about.values,
        traits=about.traits,
        **families,
    )


def _recovered_base(families: dict[str, Sets]) -> Sets:
    """Format 1 kept no base sets. Each holds its concept's core, and lies within its span.

    So an object that only one line of spans holds is counted there, and any other where its core is.
    """
    core, span, parents = families["core"], families["span"], families["parents"]
    in_one = span.sizes == 1
    objects = np.concatenate([core.owners[~in_one[core.owners]], np.flatnonzero(in_one)])
    nearest = np.concatenate([core.members[~in_one[core.owners]], span.members[in_one[span.owners]]])
    holders = ancestry(parents).sets.take(nearest)
    links = np.unique(holders.members.astype(np.int64) << 32 | objects[holders.owners])
    return Sets.from_pairs(links >> 32, links.astype(np.int32), len(parents))


def shapes(model: ApproximateOntology) -> Iterator[tuple[str, bool]]:
    objects, concepts = len(model.objects), len(model.parents)
    yield "labels", len(model.labels) == concepts
    yield "ids", len(set(model.ids)) == len(model.ids) == concepts
    yield "values", all(0 < concept < concepts for concept in (*model.values, *model.traits))
    features = model.similarity.features if model.similarity else ()
    yield "words", all(len(each.masses) == len(each.levels) for each in features if each.of_words)
    yield "base", model.base.fits(concepts, objects)
    yield "neighbours", model.space.neighbours.fits(objects, objects)
    yield from ((name, getattr(model, name).fits(concepts, objects)) for name in _OF_CONCEPTS)
    yield from ((name, getattr(model, name).fits(objects, concepts)) for name in _OF_OBJECTS)


def order_flaws(model: ApproximateOntology) -> Iterator[str]:
    if not all(sets.nested(model.parents.owners, model.parents.members) for sets in (model.lower, model.upper)):
        yield "a concept has a member that its parent lacks"


def graph(model: ApproximateOntology) -> Graph:
    concepts: dict[str, Property] = {
        "id": model.ids,
        "label": model.labels,
        "size": model.lower.sizes,
        "possible_size": model.upper.sizes,
        "above": ancestry(model.parents),
    }
    return Graph(
        (Nodes("Concept", len(model.ids), concepts), Nodes("Object", len(model.objects), {"name": model.objects})),
        (
            Edges("SUBCONCEPT_OF", "Concept", "Concept", model.parents),
            Edges("CERTAINLY_IN", "Object", "Concept", model.certain),
            Edges("POSSIBLY_IN", "Object", "Concept", model.possible),
            Edges("IN_CORE_OF", "Object", "Concept", model.core),
            Edges("IN_SPAN_OF", "Object", "Concept", model.span),
            Edges("HAS_NEIGHBOUR", "Object", "Object", model.space.neighbours),
        ),
    )
