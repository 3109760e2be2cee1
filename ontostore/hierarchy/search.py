"""Finding a concept by a name: its own, an attribute's or an object's."""

import heapq
import re
from collections.abc import Callable, Collection, Container, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
from msgspec import Struct

from ontostore.caching import once_for_each
from ontostore.errors import NotFoundError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed, Defined
from ontostore.hierarchy.curated import Curated
from ontostore.hierarchy.values import concept_of_just, objects_with, values_of
from ontostore.model.answers import Concept
from ontostore.model.concept_words import MATCHES, Field, Words, all_texts
from ontostore.model.vocabulary import Vocabulary
from ontostore.text.formatting import without_accents
from ontostore.text.names import clean_name

HitKind = Literal["attribute", "object", "concept"]
Rank = tuple[bool, int]

_ID = re.compile(r"[0-9a-f]{6,32}")
_RANGE = re.compile(r"^(\S+) ≤ (.+) (?=[<≤])")  # as in 2 ≤ legs < 4
_NAMING: tuple[Field, ...] = ("label", "synonyms", "hidden_labels", "notations")
_DESCRIBING: tuple[Field, ...] = ("definition", "note", *MATCHES)


class Hit(Struct, frozen=True):
    """A name that matches, and the concept that it leads to.

    An attribute, which may be any value of a column, has a `size`. It has a concept only if one holds just its objects.
    `by` is the other word of a concept that matched, and `under` is the label of its first parent.
    """

    kind: HitKind
    name: str
    concept: Concept | None
    size: int | None = None
    by: str | None = None
    under: str | None = None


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
    """Up to `limit` of each kind that hold every word of the text, and how many more there are.

    Case and accents do not count. An exact match comes first.
    """
    model, words = curated.model, _words(text)
    # Each has its kind, the text that matched, its concept, and an attribute's size.
    found: list[tuple[HitKind, str, int, int | None]] = []
    left_out = 0
    indexes: dict[HitKind, Callable[[Hierarchy], _Index]] = {"attribute": _attribute_index, "object": _object_index}
    for kind in (each for each in indexes if each in kinds):
        places = (index := indexes[kind](model)).holding(words)
        for place in index.ranked(places, words, limit):
            if kind == "object":
                found.append((kind, model.objects[place], _concept_of(model, kind, place), None))
            else:
                objects = objects_with(model, name := index.texts[place])
                found.append((kind, name, concept_of_just(model, name, objects), len(objects)))
        left_out += max(0, len(places) - limit)
    if "concept" in kinds and words:
        matched = dict.fromkeys(curated.starting_with(words[0]) if _ID.fullmatch(" ".join(words)) else (), "")
        for number, by in _concepts_holding(words, curated):
            matched.setdefault(number, by)
        found += [("concept", by, number, None) for number, by in list(matched.items())[:limit]]
        left_out += max(0, len(matched) - limit)
    concepts = curated.concepts_at(number for _, _, number, _ in found if number >= 0)
    hits: dict[tuple[str, int], Hit] = {}  # An attribute's concept mostly bears its name, and is listed once.
    for kind, name, number, size in found:
        hit = Hit(kind, name, concepts.get(number), size)
        if kind == "concept":
            label, above = concepts[number].label, model.parents[number][:1]
            under = curated.names_at(above)[1][0] if model.is_outline and above.any() else None
            hit = Hit(kind, label, hit.concept, None, name if name not in ("", label) else None, under)
        hits.setdefault((hit.name, number), hit)

    def rank(hit: Hit) -> tuple[bool, bool]:
        return sorted(_words(hit.by or hit.name)) != sorted(words), model.is_outline and hit.kind != "concept"

    return sorted(hits.values(), key=rank), left_out


def _folded(text: str) -> str:
    return without_accents(text.casefold().replace("<=", "≤").replace(">=", "≥"))


def _words(text: str) -> list[str]:
    """A condition may be typed as a rule has it, or as a page shows it: `covering: feathers or fur`, `flies: yes`."""
    text = _RANGE.sub(r"\2 ≥ \1 \2 ", _folded(clean_name(text)))
    text = re.sub(r" or |: yes$", " ", text) if ": " in text else text
    return re.findall(r"[≤≥<>]|[^\s,=:|&≤≥<>]+", text)


class _Index:
    """Some texts, folded once for all searches."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.texts, self._folded = texts, _folded("\0".join(texts)).split("\0") if texts else []

    def holding(self, words: list[str]) -> list[int]:
        places: Sequence[int] = range(len(self._folded) if words else 0)
        for word in sorted(words, key=len, reverse=True):
            places = [place for place in places if word in self._folded[place]]
        return list(places)

    def rank(self, place: int, words: list[str]) -> Rank:
        """Those that start with the first word, and of those the shortest, come first."""
        return not self._folded[place].startswith(words[0]), len(self._folded[place])

    def ranked(self, places: list[int], words: list[str], limit: int | None = None) -> list[int]:
        return heapq.nsmallest(limit or len(places), places, key=lambda place: self.rank(place, words))


@once_for_each
def _attribute_index(model: Hierarchy) -> _Index:
    return _Index(list(values_of(model)))


@once_for_each
def _object_index(model: Hierarchy) -> _Index:
    return _Index(model.objects)


@once_for_each
def _label_index(model: Hierarchy) -> _Index:
    return _Index(model.labels)


class _Worded:
    """The texts that some concepts have in some fields."""

    def __init__(self, words: Mapping[str, Words], fields: Sequence[Field]) -> None:
        own = [(id, text) for id, each in words.items() for field in fields for text in all_texts(each, field)]
        self._ids, self._index = [id for id, _ in own], _Index([text for _, text in own])

    def holding(self, words: list[str], without: Container[str] = ()) -> list[tuple[Rank, str, str]]:
        index, ids = self._index, self._ids
        return [
            (index.rank(at, words), ids[at], index.texts[at]) for at in index.holding(words) if ids[at] not in without
        ]


@lru_cache(maxsize=4)
def _imported(vocabulary: Vocabulary, fields: tuple[Field, ...]) -> _Worded:
    """It serves every version that has the same source."""
    return _Worded(vocabulary, fields)


def _concepts_holding(words: list[str], curated: Curated[Hierarchy]) -> Iterator[tuple[int, str]]:
    """With the text that matched: by their names, their attributes, their generated labels, and their other words."""
    model = curated.model

    def worded(fields: tuple[Field, ...]) -> Iterator[tuple[int, str]]:
        found = _Worded(curated.reworded, fields).holding(words)
        found += (
            _imported(model.vocabulary, fields).holding(words, without=curated.reworded) if model.vocabulary else []
        )
        return ((model.numbers[id], text) for _, id, text in sorted(found) if curated.has(id))

    named, length = list(worded(_NAMING)), len(" ".join(words))
    shown = curated.names_at(np.array([number for number, _ in named], np.int64))[1]
    # After a whole name, the labels that are shown come before synonyms and other languages.
    later = [len(text) > length and text != label for (_, text), label in zip(named, shown, strict=True)]
    yield from (named[at] for at in np.argsort(later, kind="stable"))
    yield from ((number, "") for number in (_most_general_with(words, model) if len(words) > 1 else ()))
    places = (index := _label_index(model)).holding(words)
    yield from ((number, "") for number in (index.ranked(places, words) if model.is_outline else places))
    yield from worded(_DESCRIBING)


def _most_general_with(words: list[str], model: Hierarchy) -> list[int]:
    """The highest concepts that have an attribute for each word. A label names only some of a concept's attributes."""
    if not isinstance(model, Defined):
        return []
    holding = model.sizes > 0
    for word in words:
        # The attributes come first among the values.
        attributes = np.isin(np.arange(len(model.attributes)), _attribute_index(model).holding([word]))
        if not attributes.any():
            return []
        holding &= model.intents.count_in(attributes) > 0
    return list(np.flatnonzero(holding & (model.parents.count_in(holding) == 0)).tolist())


def _names(model: Hierarchy) -> dict[HitKind, Sequence[str]]:
    return {"attribute": model.attributes, "object": model.objects}


def _concept_of(model: Hierarchy, kind: HitKind, place: int) -> int:
    return model.concept_of_attribute(place) if kind == "attribute" else int(model.homes[place].max(initial=0))
