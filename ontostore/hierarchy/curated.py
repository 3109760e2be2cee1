"""A hierarchy under its curators' words: what answers, drawings and exports are made from."""

from bisect import bisect_left
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Generic, TypeVar, cast

import numpy as np
from msgspec.structs import replace

from ontostore.errors import InputError, NotFoundError, not_found
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed, Editable, Stating, with_stability
from ontostore.model.answers import EXAMPLES, Bounds, Concept, NearMiss, Overlap
from ontostore.model.concept_words import LISTED, Field, Words, all_texts, overlaid, shown, tags_for
from ontostore.model.curation import Curation, Gone
from ontostore.model.publication import base_of
from ontostore.model.sets import Array
from ontostore.model.version import split_reference
from ontostore.text.names import clean_name, label_key, places_of
from ontostore.text.tokens import STEP, path_of

Model = TypeVar("Model", bound=Hierarchy, covariant=True)

_BLOCK = 1024
_SHORTEST_ID = 8
_SUGGESTED_FROM = 2_000  # labels


@dataclass(frozen=True)
class Curated(Generic[Model]):
    model: Model
    curation: Curation = field(default_factory=Curation)
    reference: str = ""  # NAME@N, once it is stored

    def __eq__(self, other: object) -> bool:
        """A curation alone does not show that an imported word was taken away."""
        fields = attrgetter("model", "curation", "reference", "reworded")
        return isinstance(other, Curated) and fields(self) == fields(other)

    def __hash__(self) -> int:
        return hash(self.model)

    @property
    def labels(self) -> list[str]:
        return self.names_at(np.arange(len(self.model.parents)))[1] if self.reworded else self.model.labels

    @cached_property
    def words(self) -> Mapping[str, Words]:
        """By concept id: the curators', over those of an imported source."""
        given, curation = self.model.given_words, self.curation
        return ChainMap(self.reworded, cast(dict[str, Words], given)) if given else curation.words

    @property
    def all_words(self) -> Mapping[str, Words]:
        """The same, for going through them all."""
        return {**self.model.given_words, **self.reworded}

    @cached_property
    def reworded(self) -> dict[str, Words]:
        """Those of `words` that curators have had a hand in."""
        given, own, erased = self.model.given_words, self.curation.words, self.curation.erased
        imported = (id for id in (own | erased if given else ()) if id in given)
        return own | {id: overlaid(given[id], own.get(id, {}), erased.get(id, ())) for id in imported}

    @cached_property
    def gone(self) -> Mapping[str, Gone]:
        """What is known of the concepts that are deprecated. Some of these may have come back."""
        if not isinstance(model := self.model, Stating):
            return self.curation.gone
        named = {id: self._label(id) for id in self.reworded if id in model.gone}
        return {**self.curation.gone, **model.gone} | {
            id: replace(model.gone[id], label=label) for id, label in named.items() if label
        }

    @cached_property
    def retired(self) -> dict[str, Gone]:
        """Those that can be brought back."""
        model = self.model
        rules, made = set(model.retired_rules if isinstance(model, Editable) else ()), getattr(model, "gone", ())
        return {id: each for id, each in self.gone.items() if id in made or (each.rule in rules and not self.has(id))}

    def has(self, id: str) -> bool:
        return id in self.model.numbers

    def successor(self, id: str) -> str | None:
        return Curation(gone=self.gone).successor(id, self.model.numbers)

    def usual_tag(self, id: str, field: Field) -> str:
        """The language of a text that a curator gives without one: in a vocabulary, that of the text that is shown."""
        stored = self.curation.scheme.get("lang", "").lower()
        language, words = stored or self.language, self.words.get(id, {}) if stored or self.model.given_words else {}
        present = words.get(field, {}), words.get("label", {})
        found = (tag for tags in present for tag in tags_for(language) if tag in tags)
        return next(found, self.model.language and language)

    @property
    def language(self) -> str:
        """The one that answers are in, if it is known."""
        return self.model.language or self.curation.scheme.get("lang", "").lower()

    def readable(self, field: Field, texts: Iterable[str]) -> list[str]:
        """With labels for the ids of related concepts."""
        return list(map(self.label_of, texts) if field == "related" else texts)

    def label_of(self, id: str) -> str:
        """The concept may be deprecated. Any other text stands for itself."""
        if self.has(id):
            return self.names_at(np.array([self.model.numbers[id]]))[1][0]
        return self.gone[id].label if id in self.gone else id

    def iri(self, id: str) -> str:
        """As an export gives it by default."""
        return self.own_iri(id) or self.base_iri + id

    def own_iri(self, id: str) -> str:
        """One that does not follow from the base. A concept keeps it when a later file of its source lacks it."""
        gone = self.curation.gone.get(id)
        return (gone.iri if gone and not self.has(id) else "") or self.model.own_iri(id)

    @cached_property
    def base_iri(self) -> str:
        return base_of(split_reference(self.reference)[0] or "ontology", self.curation.scheme.get("base_iri"))

    def _label(self, id: str) -> str | None:
        words = self.reworded.get(id)
        return shown(words, "label", self.language, or_any=id in self.model.given_words) if words else None

    def names_at(self, numbers: Array) -> tuple[list[str], list[str]]:
        """The ids and the labels of some concepts."""
        (ids, labels), reworded = self.model.names_at(numbers), self.reworded
        return ids, [(id in reworded and self._label(id)) or own for id, own in zip(ids, labels, strict=True)]

    def _worded(self, numbers: list[int]) -> Iterator[tuple[int, Concept]]:
        language = self.language
        for number, concept in zip(numbers, self.model.concepts_at(np.array(numbers, np.int64)), strict=True):
            if not (words := self.words.get(concept.id)):
                yield number, concept
                continue
            yield (
                number,
                replace(
                    concept,
                    label=self._label(concept.id) or concept.label,
                    names={tag: texts[0] for tag, texts in words.get("label", {}).items()} or None,
                    definition=shown(words, "definition", language, or_any=bool(self.model.language))
                    or concept.definition,
                    note=shown(words, "note", language),
                    words=words if words.keys() - {"label"} else None,
                    **{field: all_texts(words, field) or None for field in LISTED},
                ),
            )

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
            numbers = list(range(start, min(start + _BLOCK, count)))
            concepts = with_stability(model, [concept for _, concept in self._worded(numbers)], numbers)
            for number, concept in zip(numbers, concepts, strict=True):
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

    def _called(self, name: str) -> list[int]:
        model, named = self.model, self.curation.by_name.get(label_key(name), ())
        return sorted({*(model.numbers[id] for id in named if self.has(id)), *model.called(name)})

    def labelled(self, label: str) -> list[int]:
        """The concepts with that label, in any case and language, or that had it before a curator gave another."""
        key, model = label_key(label), self.model

        def labels(number: int) -> list[str]:
            (id,), own = model.names_at([number])
            return own + [
                text for each in (self.words, model.given_words) for text in all_texts(each.get(id, {}), "label")
            ]

        return [number for number in self._called(label) if key in map(label_key, labels(number))]

    def coded(self, notation: str) -> list[int]:
        words, ids = self.words, self.model.ids
        return [each for each in self._called(notation) if notation in all_texts(words.get(ids[each], {}), "notations")]

    def named(self, text: str) -> list[int]:
        """The concepts that a clean text stands for best: as an IRI, a label, a notation or a path."""
        if text.startswith(self.base_iri) and self.has(id := text.removeprefix(self.base_iri)):
            return [self.model.numbers[id]]
        found = dict(self._worded(self._called(text)))
        # What is shown comes before a generated label that a curator has replaced, and the same case before another.
        return (
            [number for number, concept in found.items() if text in (concept.label, concept.iri)]
            or [number for number, concept in found.items() if text in (concept.names or {}).values()]
            or self.coded(text)
            or self.labelled(text)
            or self._at_path(path_of(text).split(STEP))
        )

    def _at_path(self, labels: list[str]) -> list[int]:
        """Each label's concept lies below the one before. A path from the top prevails over one that starts lower."""
        model, first = self.model, self.labelled(labels[0]) if len(labels) > 1 else []
        for reached in ([each for each in first if 0 in model.parents[each]], first):
            for label in labels[1:]:
                below = self.labelled(label) if reached else []
                direct = [each for each in below if np.isin(model.parents[each], reached).any()]
                reached = direct or [each for each in below if model.above([each]).intersection(reached)]
            if reached:
                return reached
        return []

    def path_to(self, number: int) -> str:
        """By its first parent at each step."""
        way = [number]
        while parent := int(self.model.parents[way[0]][:1].sum()):
            way.insert(0, parent)
        return STEP.join(self.names_at(np.array(way))[1])

    def gone_named(self, text: str, among: Mapping[str, Gone]) -> list[Gone]:
        """The deprecated concepts with that id, IRI, label or notation."""
        key, words = label_key(text), self.words

        def names(id: str) -> list[str]:
            own = [text for field in ("label", "notations") for text in all_texts(words.get(id, {}), field)]
            return [id, id[:8], among[id].label, among[id].iri or self.base_iri + id, *own]

        return [each for id, each in among.items() if not self.has(id) and key in map(label_key, names(id))]

    def retired_named(self, text: str) -> Gone:
        found = self.gone_named(text := clean_name(text), self.retired)
        if len(found) > 1:
            ids = ", ".join(each.iri or each.concept[:8] for each in found[:8])
            raise InputError(f"{text!r} could be several retired concepts: {ids}. Give one of those.")
        if not found and self.named(text):
            raise InputError(f"{text!r} is not retired.")
        if not found:
            raise not_found("retired concept", text, [each.label for each in self.retired.values()])
        return found[0]

    def number_of(self, text: str) -> int:
        """The concept that is `named` so, or that has the only id that starts so."""
        text, model = clean_name(text), self.model
        if text.lower() in model.handed_out:
            return model.handed_out[text.lower()]
        # A vocabulary has short codes of its own, and a mistyped one must not be taken for the start of an id.
        is_id = not model.given_words or len(text) >= _SHORTEST_ID
        if not (numbers := self.named(text) or (self.starting_with(text.lower()) if is_id else [])):
            for gone in self.gone_named(text, self.gone):
                raise NotFoundError(f"The concept {gone.label!r} is no longer in {self.reference}.")
            raise self.unknown(text)
        if len(numbers) > 1:
            raise self.ambiguous(text, numbers)
        return numbers[0]

    def id_of(self, text: str) -> str:
        """As `number_of`, but the concept may be deprecated."""
        try:
            return self.model.id_at(self.number_of(text))
        except NotFoundError:
            for gone in self.gone_named(clean_name(text), self.gone):
                return gone.concept
            raise

    def unknown(self, text: str) -> NotFoundError:
        start = text[:2].casefold()
        labels = self.labels if len(self.model.parents) <= _SUGGESTED_FROM or self.model.lasting else []
        if len(labels) > _SUGGESTED_FROM:
            labels = [label for label in labels if label[:2].casefold() == start][:_SUGGESTED_FROM]
        return not_found("concept", text, labels)

    def ambiguous(self, text: str, numbers: list[int]) -> InputError:
        by_path = isinstance(self.model, Stating)
        listed = ", ".join(
            f"{each.id[:8]} ({self.path_to(number) if by_path else each.label})"
            for number, each in self.concepts_at(numbers[:8]).items()
        )
        advice = "Give the path or the id of one." if by_path else "Give the id of one, or more of it."
        return InputError(f"{text!r} could be several concepts: {listed}. {advice}")
