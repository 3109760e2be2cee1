"""Looking through an ontology a page at a time."""

from collections import Counter
from collections.abc import Iterable, Mapping

import numpy as np
from msgspec import Struct

from ontostore.api.ontology import Ontology
from ontostore.api.tree import children_of
from ontostore.caching import once_for_each
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Defined, stated_parents_of, with_stability
from ontostore.hierarchy.curated import Curated
from ontostore.hierarchy.kept import kept_of
from ontostore.hierarchy.values import objects_with
from ontostore.model.answers import EXAMPLES, Concept
from ontostore.model.concept_words import Words
from ontostore.model.sets import Array
from ontostore.model.table import Column

_MOST_COLUMNS = 100
_LONGEST = 200  # characters of a text
_MOST_COMPARED = 40  # concepts, in looking for overlaps
_SAMPLED = 1_000  # concepts
_MOST_HOLDERS = 100  # concepts


class Shared(Struct, frozen=True):
    """A concept that lies neither above nor below the one asked for, and how many objects both may hold."""

    concept: Concept
    count: int
    examples: list[str]


class ConceptPage(Struct, frozen=True, tag="concept"):
    """A concept with its parents and its largest children. Only an approximate one has `overlaps`.

    `kept` is what an imported source says of it beyond its words and its place, as pairs of a property and a value.
    `stated` are the parents that people gave it, which a move replaces. Its `parents` also follow from rules.
    """

    concept: Concept
    parents: list[Concept]
    children: list[Concept]
    child_count: int
    overlaps: list[Shared]
    related: list[Concept] = []
    kept: list[tuple[str, str]] = []
    stated: list[Concept] = []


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


class Having(Struct, frozen=True):
    """The objects that have an attribute or a value, and the most specific concepts that hold most of them."""

    name: str
    size: int
    concepts: list[Shared]
    members: Members


def concepts_in_order(curated: Curated[Hierarchy], numbers: list[int]) -> list[Concept]:
    return list(map(curated.concepts_at(numbers).__getitem__, numbers))


def page(ontology: Ontology, number: int, limit: int) -> ConceptPage:
    curated = ontology.curated
    parents, children = curated.model.parents_of([number]), children_of(curated, number)
    concept, *others = concepts_in_order(curated, [number, *parents, *children[:limit]])
    (concept,) = with_stability(curated.model, [concept], [number])
    related = concepts_in_order(curated, [curated.model.numbers[id] for id in concept.related or () if curated.has(id)])
    kin = others[: len(parents)], others[len(parents) :], len(children)
    stated = concepts_in_order(curated, stated_parents_of(curated.model, number))
    return ConceptPage(concept, *kin, _shared(curated, number), related, kept_of(curated, concept.id), stated)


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
    return listing(model, certain, np.setdiff1d(model.possible_members(number), certain, assume_unique=True), part)


def having(ontology: Ontology, name: str, part: slice) -> Having:
    model = ontology.model
    objects = objects_with(model, name)
    homes = model.homes_of(objects)
    counts = np.bincount(homes.members)
    numbers = np.argsort(-counts, kind="stable")[: min(_MOST_HOLDERS, np.count_nonzero(counts))].tolist()
    holders = [
        Shared(
            concept, int(counts[number]), model.object_names(objects[homes.owners[homes.members == number][:EXAMPLES]])
        )
        for number, concept in zip(numbers, concepts_in_order(ontology.curated, numbers), strict=True)
    ]
    return Having(name, len(objects), holders, listing(model, objects, objects[:0], part))


def listing(model: Hierarchy, certain: Array, possible: Array, part: slice) -> Members:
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


def languages(curated: Curated[Hierarchy]) -> list[str]:
    """The one that answers are in, and then those in which at least one label in a hundred is, the commonest first."""
    counts = _given_languages(curated.model) + Counter(_label_tags(curated.curation.words))
    usual = [tag for tag, count in counts.most_common() if tag and 100 * count >= max(counts.values())]
    return list(dict.fromkeys([curated.language, *usual]))


def _label_tags(words: Mapping[str, Words]) -> Iterable[str]:
    return (tag for own in words.values() for tag in own.get("label", ()))


@once_for_each
def _given_languages(model: Hierarchy) -> Counter[str]:
    """From a sample, since unpacking the words of all imported concepts is slow."""
    given = model.given_words
    return Counter(_label_tags({id: given[id] for id in list(given)[:: 1 + len(given) // _SAMPLED]}))
