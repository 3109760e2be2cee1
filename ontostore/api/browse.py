"""Looking through an ontology a page at a time. No answer takes the ids or labels of all its concepts."""

import heapq
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Literal, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import Struct

from ontostore.api.ontology import Ontology
from ontostore.api.stored import StoredOntology
from ontostore.draw.hierarchy import Hierarchy
from ontostore.errors import NotFoundError
from ontostore.model.answers import Concept
from ontostore.model.lattice import Lattice
from ontostore.model.names import clean_name
from ontostore.model.ontology import Model

HitKind = Literal["attribute", "object", "concept"]
Key = TypeVar("Key")

_HITS = 8  # of each kind
_ID = re.compile(r"[0-9a-f]{6,32}")

# The embedded engine finds an id only by a scan, so the ids that were handed out are remembered.
_known_ids: WeakKeyDictionary[Model, dict[str, int]] = WeakKeyDictionary()


class ConceptPage(Struct, frozen=True):
    """A concept with its parents and its largest children."""

    concept: Concept
    parents: list[Concept]
    children: list[Concept]
    child_count: int


class Members(Struct, frozen=True):
    """A page of a concept's members. `possible` are those that are not certain; `labels` counts all certain ones."""

    certain: list[str]
    possible: list[str]
    labels: dict[str, int]


class Hit(Struct, frozen=True):
    """A name that matches, and the concept that it leads to. That is null where a pruned lattice left it out."""

    kind: HitKind
    name: str
    concept: Concept | None


class Browser:
    def __init__(self, ontology: Ontology) -> None:
        self._ontology, self._model = ontology, ontology.model
        self._known = _known_ids.setdefault(self._model, {})
        self.hierarchy = Hierarchy(self._model, self._concepts_at)

    def _concepts_at(self, numbers: Iterable[int]) -> dict[int, Concept]:
        concepts = self._ontology.concepts_at(numbers)
        self._known.update({concept.id: number for number, concept in concepts.items()})
        return concepts

    def concepts(self, numbers: Sequence[int]) -> list[Concept]:
        found = self._concepts_at(numbers)
        return [found[number] for number in numbers]

    def number_of(self, id: str) -> int:
        return self._known[id] if id in self._known else self._ontology.number_of(id)

    def numbers_of(self, ids: Sequence[str]) -> list[int]:
        if isinstance(self._ontology, StoredOntology) and (unknown := [id for id in ids if id not in self._known]):
            rows = self._ontology.graph.ask("browse_numbers", ids=unknown)
            self._known.update({row["id"]: row["number"] for row in rows})
        return list(map(self.number_of, ids))

    def locate(self, text: str) -> int:
        """The concept that an attribute, an object or an id stands for."""
        name = clean_name(text)
        for kind, names in self._names().items():
            if name in names:
                if (number := self._concept_of(kind, names.index(name))) < 0:
                    raise NotFoundError(f"The concept of {name!r} was pruned away. Build with a lower --min-support.")
                return number
        try:
            return self.number_of(name)
        except NotFoundError:
            raise NotFoundError(
                f"{name!r} is no attribute, object or concept id of {self._ontology.name}. `ontostore show` gives ids."
            ) from None

    def page(self, number: int, limit: int) -> ConceptPage:
        parents, children = self.hierarchy.parents([number]), self.hierarchy.children([number])
        concept, *others = self.concepts([number, *parents, *children[:limit]])
        return ConceptPage(concept, others[: len(parents)], others[len(parents) :], len(children))

    def children(self, number: int, part: slice) -> list[Concept]:
        return self.concepts(self.hierarchy.children([number])[part])

    def members(self, number: int, part: slice) -> Members:
        model, names = self._model, self._ontology.object_names
        certain = self.hierarchy.members(number)
        possible = certain[:0] if isinstance(model, Lattice) else np.setdiff1d(model.upper[number], certain)
        return Members(names(certain[part]), names(possible[part]), self.hierarchy.label_counts(certain))

    def search(self, text: str, kinds: Collection[HitKind]) -> list[Hit]:
        """The names that hold every word of the text, whatever the case. An exact match comes first."""
        wanted = clean_name(text).lower()
        words = wanted.replace("<=", "≤").replace(">=", "≥").split()
        found: list[tuple[HitKind, str, int]] = []
        for kind, names in self._names().items():
            places = _holding(words, enumerate(names)) if kind in kinds else []
            ranked = ((not names[place].lower().startswith(wanted), len(names[place]), place) for place in places)
            for *_, place in heapq.nsmallest(_HITS, ranked):
                found.append((kind, names[place], self._concept_of(kind, place)))
        if "concept" in kinds and words:
            found += [("concept", "", number) for number in self._labelled(words)]
        concepts = self._concepts_at(number for _, _, number in found if number >= 0)
        hits: dict[tuple[str, int], Hit] = {}  # An attribute's concept mostly bears its name, and is listed once.
        for kind, name, number in found:
            shown = name or concepts[number].label
            hits.setdefault((shown, number), Hit(kind, shown, concepts.get(number)))
        return sorted(hits.values(), key=lambda hit: hit.name.lower() != wanted)

    def _labelled(self, words: list[str]) -> list[int]:
        assert isinstance(self._ontology, StoredOntology)
        curated = [(id, text) for id, texts in self._ontology.names.items() for text in texts.values()]
        ids = _holding(words, curated)[:_HITS]
        ask = self._ontology.graph.ask
        rows = ask("browse_numbers", ids=ids) if ids else []
        if len(words) == 1 and _ID.fullmatch(words[0]):
            rows += ask("concept_by_id", prefix=words[0])
        return [row["number"] for row in rows + ask("browse_labels", words=words, longest=max(words, key=len))]

    def _names(self) -> dict[HitKind, Sequence[str]]:
        return {"attribute": self._ontology.attributes, "object": self._model.objects}

    def _concept_of(self, kind: HitKind, place: int) -> int:
        if kind == "attribute" and isinstance(self._model, Lattice):
            return int(self._model.attribute_concepts[place])
        return int(self.hierarchy.homes[place].max(initial=0))


def _holding(words: list[str], keyed_names: Iterable[tuple[Key, str]]) -> list[Key]:
    for word in words:
        keyed_names = [(key, name) for key, name in keyed_names if word in name.lower()]
    return [key for key, _ in keyed_names] if words else []
