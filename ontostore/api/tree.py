"""An ontology as a tree that is unfolded a part at a time."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from itertools import pairwise
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from ontostore.api.ontology import Ontology
from ontostore.caching import once_for_each
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Rough
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Diff
from ontostore.model.concept_words import all_texts
from ontostore.model.recipe import MOST_CONCEPTS
from ontostore.text.formatting import code_beside, listing_key

_WHOLE_TREE = 300  # concepts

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


def has_whole_tree(model: Hierarchy) -> bool:
    return len(model.parents) <= (MOST_CONCEPTS if model.is_outline else _WHOLE_TREE)


def marks_in(changes: Diff) -> dict[str, Mark]:
    lists: list[tuple[Mark, list[Any]]] = [("changed", [*changes.changed, *changes.curated]), ("added", changes.added)]
    return {each.id: mark for mark, own in lists for each in own}


def twigs(ontology: Ontology, to: int, part: slice, unfolded: Iterable[int], marks: Mapping[str, Mark]) -> list[Twig]:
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
