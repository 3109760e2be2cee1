"""A hierarchy under its curators' words: what answers, drawings and exports are made from."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from msgspec.structs import replace

from ontostore.errors import InputError, NotFoundError, not_found
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed
from ontostore.model.answers import EXAMPLES, Bounds, Concept, NearMiss, Overlap
from ontostore.model.concept_words import LISTED, Words, all_texts, preferred
from ontostore.model.curation import Curation
from ontostore.model.sets import Array
from ontostore.text.names import clean_name, label_key, places_of

Model = TypeVar("Model", bound=Hierarchy, covariant=True)

_BLOCK = 1024
_SUGGESTED_FROM = 2_000  # labels


@dataclass(frozen=True)
class Curated(Generic[Model]):
    model: Model
    curation: Curation = field(default_factory=Curation)
    reference: str = ""  # NAME@N, once it is stored

    def __hash__(self) -> int:
        return hash(self.model)

    @property
    def labels(self) -> list[str]:
        return self.names_at(np.arange(len(self.model.parents)))[1] if self.curation.words else self.model.labels

    def names_at(self, numbers: Array) -> tuple[list[str], list[str]]:
        """The ids and the labels of some concepts."""
        (ids, labels), words = self.model.names_at(numbers), self.curation.words
        return ids, [
            (id in words and preferred(words[id], "label")) or own for id, own in zip(ids, labels, strict=True)
        ]

    def _worded(self, numbers: list[int]) -> Iterator[tuple[int, Concept]]:
        for number, concept in zip(numbers, self.model.concepts_at(np.array(numbers, np.int64)), strict=True):
            words = self.curation.words.get(concept.id)
            yield number, _with_words(concept, words) if words else concept

    def concepts_at(self, numbers: Iterable[int]) -> dict[int, Concept]:
        """The concepts at those places in the order, with a few examples each."""
        model = self.model
        concepts = {
            number: replace(concept, examples=[model.objects[each] for each in model.examples(number, EXAMPLES)])
            for number, concept in self._worded(sorted(set(map(int, numbers))))
        }
        model.handed_out.update({concept.id: number for number, concept in concepts.items()})
        return concepts

    def concept_at(self, number: int) -> Concept:
        return self.concepts_at([number])[int(number)]

    def with_members(self) -> Iterator[Concept]:
        """Every concept, from the top down."""
        model, count = self.model, len(self.model.parents)
        for start in range(0, count, _BLOCK):
            for number, concept in self._worded(list(range(start, min(start + _BLOCK, count)))):
                certain = model.object_names(model.members(number))
                if concept.possible_size is None:
                    yield replace(concept, extent=certain)
                else:
                    yield replace(concept, lower=certain, upper=model.object_names(model.possible_members(number)))

    def bounds(self, names: Iterable[str]) -> Bounds:
        """The most specific concepts that include some objects, and the most general ones within them.

        In a hierarchy that is no lattice there may be several of each.
        """
        model, parents = self.model, self.model.parents
        chosen = np.isin(np.arange(len(model.objects)), places_of("object", names, model.objects))
        lower, upper, including, included = model.bounds(chosen)
        including[parents.members[including[parents.owners]]] = False
        included &= parents.count_in(included) == 0
        msc, mgc = (list(self.concepts_at(np.flatnonzero(mask)).values()) for mask in (including, included))
        return Bounds(model.object_names(np.flatnonzero(lower)), model.object_names(np.flatnonzero(upper)), msc, mgc)

    def overlaps(self, concepts: Sequence[int] | None = None) -> list[Overlap]:
        found = self.model.overlaps(concepts)
        shown = self.concepts_at(number for one, other, _ in found for number in (one, other))
        return [Overlap((shown[one], shown[other]), self.model.object_names(both)) for one, other, both in found]

    def near_misses(self, attributes: Collection[str]) -> list[NearMiss]:
        """The named concepts whose meaning an object has, while it lacks something that their members share."""
        has, model, missed = frozenset(attributes), self.model, {}
        for meaning in self.curation.meanings_within(has):
            if isinstance(model, Closed) and (number := model.concept_meaning(meaning)) is not None:
                missed[number] = [name for each in model.intents[number] if (name := model.attributes[each]) not in has]
        concepts = self.concepts_at(number for number, lacks in missed.items() if lacks)
        return [NearMiss(concept, missed[number]) for number, concept in concepts.items()]

    def starting_with(self, prefix: str) -> list[int]:
        numbers = self.model.handed_out if prefix in self.model.handed_out else self.model.numbers
        if prefix in numbers:
            return [numbers[prefix]]
        ids = self._sorted_ids if prefix else []
        return sorted(numbers[id] for id in ids[bisect_left(ids, prefix) : bisect_left(ids, f"{prefix}~")])

    @cached_property
    def _sorted_ids(self) -> list[str]:
        return sorted(self.model.ids)

    def labelled(self, label: str) -> list[int]:
        """The concepts with that label, in any case and language: a curator's, or the generated one."""
        key, model = label_key(label), self.model
        named = self.curation.by_label.get(key, ())
        return sorted({*(model.numbers[id] for id in named if id in model.numbers), *model.by_label.get(key, ())})

    def number_of(self, text: str) -> int:
        """The concept with that id, with that label, or with the only id that starts so."""
        text, model = clean_name(text), self.model
        if text.lower() in model.handed_out:
            return model.handed_out[text.lower()]
        found = self.concepts_at(self.labelled(text))
        # What is shown comes before a generated label that a curator has replaced, and the same case before another.
        numbers = (
            [number for number, concept in found.items() if concept.label == text]
            or [number for number, concept in found.items() if text in (concept.names or {}).values()]
            or list(found)
            or self.starting_with(text.lower())
        )
        if not numbers:
            if gone := next(
                (each for id, each in self.curation.gone.items() if text in (id, id[:8], each.label)), None
            ):
                raise NotFoundError(f"The concept {gone.label!r} is no longer in {self.reference}.")
            raise not_found("concept", text, self.labels if len(model.parents) <= _SUGGESTED_FROM else ())
        if len(numbers) > 1:
            listed = ", ".join(f"{each.id[:8]} ({each.label})" for each in self.concepts_at(numbers[:8]).values())
            raise InputError(f"{text!r} could be several concepts: {listed}. Give the id of one, or more of it.")
        return numbers[0]


def _with_words(concept: Concept, words: Words) -> Concept:
    return replace(
        concept,
        label=preferred(words, "label") or concept.label,
        names={tag: texts[0] for tag, texts in words.get("label", {}).items()} or None,
        definition=preferred(words, "definition") or concept.definition,
        note=preferred(words, "note"),
        words=words if words.keys() - {"label"} else None,
        **{field: all_texts(words, field) or None for field in LISTED},
    )
