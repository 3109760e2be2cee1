"""Looking through an ontology a page at a time."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from ontostore.api.ontology import Ontology
from ontostore.caching import once_for_each
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Defined, Rough, Stating, with_stability
from ontostore.hierarchy.curated import Curated
from ontostore.hierarchy.kept import kept_of
from ontostore.hierarchy.values import objects_with
from ontostore.model.answers import EXAMPLES, Concept, Diff
from ontostore.model.concept_words import Words, all_texts
from ontostore.model.recipe import MOST_CONCEPTS
from ontostore.model.sets import Array
from ontostore.model.table import Column
from ontostore.text.formatting import code_beside, listing_key

_MOST_COLUMNS = 100
_LONGEST = 200  # characters of a text
_MOST_COMPARED = 40  # concepts, in looking for overlaps
_SAMPLED = 1_000  # concepts
_MOST_HOLDERS = 100  # concepts
_WHOLE_TREE = 300  # concepts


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


Mark = Literal["added", "changed"]


class Twig(Struct, frozen=True, omit_defaults=True):
    """A concept in a tree. `children` are the ids of those of its `child_count` children that the answer holds."""

    id: str
    label: str
    size: int
    possible_size: int | None
    child_count: int
    children: list[str]
    code: str | None = None  # a short notation
    mark: Mark | None = None  # in a comparison


def concepts_in_order(curated: Curated[Hierarchy], numbers: list[int]) -> list[Concept]:
    return list(map(curated.concepts_at(numbers).__getitem__, numbers))


def page(ontology: Ontology, number: int, limit: int) -> ConceptPage:
    parents, children = ontology.model.parents_of([number]), children_of(ontology.curated, number)
    curated = ontology.curated
    concept, *others = concepts_in_order(curated, [number, *parents, *children[:limit]])
    (concept,) = with_stability(ontology.model, [concept], [number])
    related = concepts_in_order(curated, [curated.model.numbers[id] for id in concept.related or () if curated.has(id)])
    kin = others[: len(parents)], others[len(parents) :], len(children)
    stated = ontology.model.stated_parents[number].tolist() if isinstance(ontology.model, Stating) else []
    kept, stated = kept_of(curated, concept.id), concepts_in_order(curated, [each for each in stated if each])
    return ConceptPage(concept, *kin, _shared(curated, number), related, kept, stated)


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


def has_whole_tree(model: Hierarchy) -> bool:
    return len(model.parents) <= (MOST_CONCEPTS if model.is_outline else _WHOLE_TREE)


def marks_in(changes: Diff) -> dict[str, Mark]:
    lists: list[tuple[Mark, list[Any]]] = [("changed", [*changes.changed, *changes.curated]), ("added", changes.added)]
    return {each.id: mark for mark, own in lists for each in own}


def tree(ontology: Ontology, to: int, part: slice, unfolded: Iterable[int], marks: Mapping[str, Mark]) -> list[Twig]:
    """All of a small hierarchy. Of a large one, a way from the top to a concept, and a page of children at each step
    and below each concept that is `unfolded`. The offset is that of the last step.

    The top comes first, and an empty bottom is left out.
    """
    model, curated = ontology.model, ontology.curated
    if has_whole_tree(model):
        children = _children(curated, list(range(len(model.parents))))
    else:
        way = [to]
        while way[0]:
            way.insert(0, model.parents_of(way[:1])[0])
        first, children = slice(part.stop - part.start), _children(curated, [*way, *unfolded])
        children = {number: below[part if number == to else first] for number, below in children.items()}
        for upper, lower in pairwise(way):
            children[upper] += [lower] if lower not in (*children[upper], model.empty_bottom) else []
    numbers = list(dict.fromkeys([0, *children, *(child for below in children.values() for child in below)]))
    numbers = [each for each in numbers if each != model.empty_bottom]
    ids, labels = curated.names_at(np.array(numbers))
    model.handed_out.update(zip(ids, numbers, strict=True))
    id_of = dict(zip(numbers, ids, strict=True))
    lowers, uppers = model.links_to(numbers, model.parents)
    counts = np.bincount(uppers[lowers != model.empty_bottom], minlength=len(model.parents))
    return [
        Twig(
            id,
            label,
            int(model.sizes[number]),
            int(model.possible_sizes[number]) if isinstance(model, Rough) else None,
            int(counts[number]),
            [id_of[child] for child in children.get(number, ())],
            _code(curated, id, label) or None,
            marks.get(id),
        )
        for number, id, label in zip(numbers, ids, labels, strict=True)
    ]


def _code(curated: Curated[Hierarchy], id: str, label: str) -> str:
    return code_beside(label, all_texts(curated.words.get(id, {}), "notations"))


def children_of(curated: Curated[Hierarchy], number: int) -> list[int]:
    return _children(curated, [number])[number] if curated.model.vocabulary else curated.model.children_of([number])


@once_for_each
def _listing_keys(model: Hierarchy) -> Callable[[str, str], str]:
    return cache(listing_key)


def _children(curated: Curated[Hierarchy], concepts: list[int]) -> dict[int, list[int]]:
    """A vocabulary is listed as on its site, and a learnt outline in its own order. Else the largest come first."""
    model = curated.model
    lowers, uppers = model.links_to(concepts, model.parents)
    order = np.arange(len(lowers)) if model.is_outline else np.argsort(-model.sizes[lowers], kind="stable")
    if model.vocabulary:
        key, names = _listing_keys(model), zip(*curated.names_at(lowers), strict=True)
        keys = [key(_code(curated, id, label), label) for id, label in names]
        order = np.array(sorted(order, key=keys.__getitem__), np.int64)
    children: dict[int, list[int]] = {concept: [] for concept in concepts}
    bottom = model.empty_bottom
    for lower, upper in zip(lowers[order].tolist(), uppers[order].tolist(), strict=True):
        if lower != bottom:
            children[upper].append(lower)
    return children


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
