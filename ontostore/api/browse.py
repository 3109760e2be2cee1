"""Looking through an ontology a page at a time."""

from itertools import pairwise

import numpy as np
from msgspec import Struct

from ontostore.api.ontology import Ontology
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Defined, with_stability
from ontostore.hierarchy.curated import Curated
from ontostore.hierarchy.kept import kept_of
from ontostore.model.answers import EXAMPLES, Concept
from ontostore.model.recipe import MOST_CONCEPTS
from ontostore.model.sets import Array
from ontostore.model.table import Column

_MOST_COLUMNS = 100
_LONGEST = 200  # characters of a text
_MOST_COMPARED = 40  # concepts, in looking for overlaps
_FIRST_CHILDREN = slice(40)
_WHOLE_TREE = 300  # concepts


class Shared(Struct, frozen=True):
    """A concept that lies neither above nor below the one asked for, and how many objects both may hold."""

    concept: Concept
    count: int
    examples: list[str]


class ConceptPage(Struct, frozen=True, tag="concept"):
    """A concept with its parents and its largest children. Only an approximate one has `overlaps`.

    `kept` is what an imported source says of it beyond its words and its place, as pairs of a property and a value.
    """

    concept: Concept
    parents: list[Concept]
    children: list[Concept]
    child_count: int
    overlaps: list[Shared]
    related: list[Concept] = []
    kept: list[tuple[str, str]] = []


class Retired(Struct, frozen=True, tag="retired"):
    """A concept that is no longer in use, and the one that has taken its place."""

    id: str
    label: str
    iri: str
    replaced_by: Concept | None
    deprecated: bool = True


class Members(Struct, frozen=True):
    """A page of a concept's members. `possible` are those that are not certain; `labels` counts all certain ones.

    `values` has each listed member's cells in `columns`, which are the first 100 of `column_count`.
    A text is cut after 200 characters.
    """

    certain: list[str]
    possible: list[str]
    labels: dict[str, int]
    possible_count: int
    columns: list[str]
    column_count: int
    values: dict[str, list[str]]


class Twig(Struct, frozen=True):
    """A concept in a tree. `children` are the ids of those of its `child_count` children that the answer holds."""

    id: str
    label: str
    size: int
    possible_size: int | None
    child_count: int
    children: list[str]


def concepts_in_order(curated: Curated[Hierarchy], numbers: list[int]) -> list[Concept]:
    return list(map(curated.concepts_at(numbers).__getitem__, numbers))


def page(ontology: Ontology, number: int, limit: int) -> ConceptPage:
    parents, children = ontology.model.parents_of([number]), ontology.model.children_of([number])
    curated = ontology.curated
    concept, *others = concepts_in_order(curated, [number, *parents, *children[:limit]])
    (concept,) = with_stability(ontology.model, [concept], [number])
    related = concepts_in_order(curated, [curated.model.numbers[id] for id in concept.related or () if curated.has(id)])
    kin = others[: len(parents)], others[len(parents) :], len(children)
    return ConceptPage(concept, *kin, _shared(curated, number), related, kept_of(curated, concept.id))


def retired(curated: Curated[Hierarchy], id: str) -> Retired:
    gone, successor = curated.gone[id], curated.successor(id)
    replaced_by = curated.concept_at(curated.model.numbers[successor]) if successor else None
    return Retired(id, gone.label, gone.iri or curated.iri(id), replaced_by)


def _shared(curated: Curated[Hierarchy], number: int) -> list[Shared]:
    model = curated.model
    others = [each for each in model.contrasted[:_MOST_COMPARED] if each != number]
    pairs = model.overlaps([number, *others]) if others else []
    shared = {other if one == number else one: both for one, other, both in pairs if number in (one, other)}
    concepts = curated.concepts_at(shared)
    return [Shared(concepts[other], len(both), model.object_names(both[:EXAMPLES])) for other, both in shared.items()]


def members(ontology: Ontology, number: int, part: slice) -> Members:
    model = ontology.model
    certain = model.members(number)
    possible = np.setdiff1d(model.possible_members(number), certain, assume_unique=True)
    listed = np.concatenate([certain[part], possible[part]])
    cells, column_count = _cells(model, listed)
    return Members(
        model.object_names(certain[part]),
        model.object_names(possible[part]),
        model.label_counts(certain),
        len(possible),
        list(cells),
        column_count,
        {name: row for name, *row in zip(model.object_names(listed), *cells.values(), strict=True)},
    )


def _cells(model: Hierarchy, objects: Array) -> tuple[dict[str, list[str]], int]:
    if model.table:
        columns = [
            *filter(None, [model.table.label]),
            *(each for each in model.table.columns if each.name != model.schema.id),
        ]
        return {column.name: _texts(column, objects) for column in columns[:_MOST_COLUMNS]}, len(columns)
    if not isinstance(model, Defined):
        return {}, 0
    return {"attributes": list(map(", ".join, model.object_attributes.take(objects).lists(model.attributes)))}, 1


def _texts(column: Column, objects: Array) -> list[str]:
    texts = (
        "" if gap else column.text(value)
        for value, gap in zip(column.values[objects].tolist(), column.missing[objects], strict=True)
    )
    return [f"{text[:_LONGEST]}…" if column.kind == "text" and len(text) > _LONGEST else text for text in texts]


def tree(ontology: Ontology, to: int, part: slice) -> list[Twig]:
    """All of a small hierarchy. Of a large one, a way from the top to a concept, and a page of children at each step.

    The top comes first, and an empty bottom is left out.
    """
    model = ontology.model
    is_whole = len(model.parents) <= (MOST_CONCEPTS if model.is_outline else _WHOLE_TREE)
    way = [to]
    while way[0]:
        way.insert(0, model.parents_of(way[:1])[0])
    children = _children(model, list(range(len(model.parents))) if is_whole else way)
    if not is_whole:
        children = {number: below[part if number == to else _FIRST_CHILDREN] for number, below in children.items()}
        for upper, lower in pairwise(way):
            children[upper] += [lower] if lower not in (*children[upper], model.empty_bottom) else []
    concepts = ontology.curated.concepts_at([0, *(child for below in children.values() for child in below)])
    lowers, uppers = model.links_to(list(concepts), model.parents)
    counts = np.bincount(uppers[lowers != model.empty_bottom], minlength=len(model.parents))
    return [
        Twig(
            each.id,
            each.label,
            each.size,
            each.possible_size,
            int(counts[number]),
            [concepts[child].id for child in children.get(number, ())],
        )
        for number, each in concepts.items()
    ]


def _children(model: Hierarchy, concepts: list[int]) -> dict[int, list[int]]:
    """An outline has an order of its own. In any other hierarchy the largest come first."""
    lowers, uppers = model.links_to(concepts, model.parents)
    order = np.arange(len(lowers)) if model.is_outline else np.argsort(-model.sizes[lowers], kind="stable")
    children: dict[int, list[int]] = {concept: [] for concept in concepts}
    bottom = model.empty_bottom
    for lower, upper in zip(lowers[order].tolist(), uppers[order].tolist(), strict=True):
        if lower != bottom:
            children[upper].append(lower)
    return children
