"""Finding a concept by a name: its own, an attribute's or an object's."""

import heapq
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Literal

import numpy as np
from msgspec import Struct

from ontostore.errors import NotFoundError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed, Defined
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Concept
from ontostore.model.concept_words import MATCHES, all_texts
from ontostore.text.names import clean_name

HitKind = Literal["attribute", "object", "concept"]

_ID = re.compile(r"[0-9a-f]{6,32}")


class Hit(Struct, frozen=True):
    """A name that matches, and the concept that it leads to. That is null where no concept stands for it."""

    kind: HitKind
    name: str
    concept: Concept | None


def locate(curated: Curated[Hierarchy], text: str) -> int:
    """The concept that an attribute, an object, an id or a label stands for."""
    name = clean_name(text)
    for kind, names in _names(curated.model).items():
        if name in names:
            if (number := _concept_of(curated.model, kind, names.index(name))) < 0:
                cause = "was pruned away" if isinstance(curated.model, Closed) else "is not in this ontology"
                raise NotFoundError(f"The concept of {name!r} {cause}. Choose another attribute or object.")
            return number
    try:
        return curated.number_of(name)
    except NotFoundError:
        raise NotFoundError(f"{name!r} is no attribute, object, label or id. `ontostore show` lists some.") from None


def search(curated: Curated[Hierarchy], text: str, kinds: Collection[HitKind], limit: int) -> tuple[list[Hit], int]:
    """Up to `limit` of each kind that hold every word of the text, whatever the case, and how many more there are.

    An exact match comes first.
    """
    wanted, model = clean_name(text).lower(), curated.model
    words = _words(wanted.replace("<=", "≤").replace(">=", "≥"))
    found: list[tuple[HitKind, str, int]] = []
    left_out = 0
    for kind, names in _names(model).items():
        places = _holding(words, enumerate(names)) if kind in kinds else []
        ranked = ((not names[place].lower().startswith(wanted), len(names[place]), place) for place in places)
        found += [(kind, names[place], _concept_of(model, kind, place)) for *_, place in heapq.nsmallest(limit, ranked)]
        left_out += max(0, len(places) - limit)
    if "concept" in kinds and words:
        numbers = curated.starting_with(wanted) if _ID.fullmatch(wanted) else []
        numbers = list(dict.fromkeys([*numbers, *_concepts_holding(words, curated)]))
        found += [("concept", "", number) for number in numbers[:limit]]
        left_out += max(0, len(numbers) - limit)
    concepts = curated.concepts_at(number for _, _, number in found if number >= 0)
    hits: dict[tuple[str, int], Hit] = {}  # An attribute's concept mostly bears its name, and is listed once.
    for kind, name, number in found:
        shown = name or concepts[number].label
        hits.setdefault((shown, number), Hit(kind, shown, concepts.get(number)))

    def rank(hit: Hit) -> tuple[bool, bool]:
        return sorted(_words(hit.name.lower())) != sorted(words), model.is_outline and hit.kind != "concept"

    return sorted(hits.values(), key=rank), left_out


def _words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _concepts_holding(words: list[str], curated: Curated[Hierarchy]) -> list[int]:
    """By a curator's words, then by the attributes that they have, and then by their generated labels."""
    model, worded = curated.model, curated.all_words.items()
    own = [
        (model.numbers[id], text)
        for fields in (("label", "synonyms", "hidden_labels", "notations"), ("definition", "note", *MATCHES))
        for id, texts in worded
        for field in fields
        for text in all_texts(texts, field)
        if id in model.numbers
    ]
    labelled = _holding(words, enumerate(model.labels))
    if model.is_outline:
        labelled.sort(key=lambda number: len(model.labels[number]))
    return [*_holding(words, own), *(_most_general_with(words, model) if len(words) > 1 else ()), *labelled]


def _most_general_with(words: list[str], model: Hierarchy) -> list[int]:
    """The highest concepts that have an attribute for each word. A label names only some of a concept's attributes."""
    if not isinstance(model, Defined):
        return []
    holding = model.sizes > 0
    for word in words:
        if not (attributes := np.array([word in name.lower() for name in model.attributes], bool)).any():
            return []
        holding &= model.intents.count_in(attributes) > 0
    return list(np.flatnonzero(holding & (model.parents.count_in(holding) == 0)).tolist())


def _names(model: Hierarchy) -> dict[HitKind, Sequence[str]]:
    return {"attribute": model.attributes, "object": model.objects}


def _concept_of(model: Hierarchy, kind: HitKind, place: int) -> int:
    return model.concept_of_attribute(place) if kind == "attribute" else int(model.homes[place].max(initial=0))


def _holding(words: list[str], numbered_names: Iterable[tuple[int, str]]) -> list[int]:
    for word in words:
        numbered_names = [(number, name) for number, name in numbered_names if word in name.lower()]
    return [number for number, _ in numbered_names] if words else []
