"""What every form of export shares: which concepts and objects it holds, in what order, under which words.

The order depends on each thing's own identity, never on its position in the model. So a version always gives the same
bytes, and whatever two versions share stays in place in a text diff.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontostore.export.publication import Publication
from ontostore.model.lattice import Lattice
from ontostore.model.names import clean_name
from ontostore.model.ontology import Model
from ontostore.model.sets import Array, Sets
from ontostore.progress import report

# Python lists are made for this many concepts or objects at a time: few enough to die before a full collection.
_BLOCK = 512


class Entry(NamedTuple):
    """One concept. Other concepts are given by their place in `Outline.ids`."""

    concept: int
    id: str
    labels: dict[str, str]  # by language, the publication's own first
    replaced_label: str | None  # the generated label, if a curator's took its place
    definition: str
    intent: list[str]
    parents: list[int]
    children: list[int]


def blocks(step: str, indices: Array) -> Iterator[Array]:
    for start in range(0, len(indices), _BLOCK):
        report(step, start, len(indices))
        yield indices[start : start + _BLOCK]


def exported_concepts(model: Model) -> int:
    """All but a bottom without objects, which may be an unsatisfiable class, and means nothing in a thesaurus."""
    count = len(model.parents)
    in_bottom = model.order.sizes[-1] if isinstance(model, Lattice) else len(model.upper[count - 1])
    return count - 1 if count > 1 and not in_bottom else count


def is_english(language: str) -> bool:
    return language.lower().partition("-")[0] == "en"


def _mentions(label: str, name: str) -> bool:
    return name in label and bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", label))


class Outline:
    def __init__(self, model: Model, publication: Publication) -> None:
        self.model = model
        self.publication = publication
        self.ids = model.ids
        self.english = is_english(publication.language)
        if isinstance(model, Lattice):
            self.sizes = self.possible_sizes = model.order.sizes
            self.certain = model.object_concepts
        else:
            self.sizes, self.possible_sizes = model.lower.sizes, model.upper.sizes
            self.certain = model.certain
        self.count = exported_concepts(model)

    @cached_property
    def objects(self) -> Array:
        """The objects by name, shorter names first so that numbers count up; none if individuals are left out."""
        names = self.model.objects if self.publication.individuals else []
        return np.array(sorted(range(len(names)), key=lambda index: (len(names[index]), names[index])), np.int64)

    @cached_property
    def _id_order(self) -> tuple[Array, Array]:
        """The concepts by id, and each concept's place among them."""
        order = np.argsort(np.array(self.ids, "S"))
        return order, np.argsort(order)

    def by_id(self, concepts: Sets) -> list[list[int]]:
        order, places = self._id_order
        ranked = concepts.renumbered(places)
        return Sets(ranked.offsets, order[ranked.members]).lists()

    def entries(self) -> Iterator[Entry]:
        """Every exported concept, general ones first."""
        model = self.model
        depth = model.order.intents.sizes if isinstance(model, Lattice) else -(self.sizes + self.possible_sizes)
        order = np.lexsort((self._id_order[1][: self.count], depth[: self.count]))
        children = model.parents.block(0, self.count).transposed(self.count)
        for block in blocks("Writing concepts", order):
            yield from self._entries(block, self.by_id(model.parents.take(block)), self.by_id(children.take(block)))

    def entry(self, concept: int) -> Entry:
        """One concept, without putting all in order."""
        parents = self.model.parents.block(0, self.count)
        children = np.searchsorted(parents.offsets, np.flatnonzero(parents.members == concept), "right") - 1
        above, below = (
            sorted(kin.tolist(), key=self.ids.__getitem__) for kin in (self.model.parents[concept], children)
        )
        return next(self._entries(np.array([concept]), [above], [below]))

    def labels(self, concept: int) -> dict[str, str]:
        """One label for each language. A curator's name without a language counts as one in the publication's."""
        own = self.publication.language
        labels = {own: self._generated[concept]}
        if curated := self.publication.names.get(self.ids[concept]):
            spellings = {"": own, own.lower(): own}  # Language tags that differ only in case are one language.
            for language, text in sorted(curated.items()):
                labels[spellings.setdefault(language.lower(), language)] = clean_name(text)
        return labels

    def label(self, concept: int) -> str:
        return self.labels(concept)[self.publication.language]

    @cached_property
    def _generated(self) -> list[str]:
        model = self.model
        if self.publication.individuals or isinstance(model, Lattice):
            return model.labels
        if model.table and (model.table.numbered or model.method not in ("sets", "pairs")):
            return model.labels
        # A name that was not made from the columns may be that of a member, which must not get out.
        return [
            concept_id[:8] if any(_mentions(label, model.objects[member]) for member in members.tolist()) else label
            for concept_id, label, members in zip(self.ids, model.labels, model.upper, strict=True)
        ]

    def _entries(self, concepts: Array, parents: list[list[int]], children: list[list[int]]) -> Iterator[Entry]:
        model, own = self.model, self.publication.language
        if isinstance(model, Lattice):
            intents = map(sorted, model.order.intents.take(concepts).lists(model.context.attributes))
        else:
            intents = map(sorted, [()] * len(concepts))
        for concept, intent, above, below in zip(concepts.tolist(), intents, parents, children, strict=True):
            labels, generated = self.labels(concept), self._generated[concept]
            replaced = None if labels[own] == generated else generated
            definition = self._definition(concept, generated, intent)
            yield Entry(concept, self.ids[concept], labels, replaced, definition, intent, above, below)

    def _definition(self, concept: int, label: str, intent: list[str]) -> str:
        """A sentence in English. Under another language's tag it is a formula, with no word of ours."""
        if isinstance(self.model, Lattice):
            if not self.english:
                return " ∧ ".join(intent) or "⊤"
            if len(intent) > 1:
                return f"Anything with the attributes {', '.join(intent[:-1])} and {intent[-1]}."
            return f"Anything with the attribute {intent[0]}." if intent else "Anything at all."
        certain, possible = int(self.sizes[concept]), int(self.possible_sizes[concept])
        if not self.english:
            return f"{label} ({certain} ≤ n ≤ {possible})"
        doubtful = f"and {possible - certain} more may be" if possible > certain else "and no other may be"
        return f"The group “{label}”: {certain} {'object is' if certain == 1 else 'objects are'} in it, {doubtful}."
