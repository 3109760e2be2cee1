"""What every form of export shares: which concepts and objects it holds, in what order, under which words.

The order depends on each thing's own identity, never on its position in the model. So a version always gives the same
bytes, and whatever two versions share stays in place in a text diff.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Defined, Rough, Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.concept_words import UNTAGGED, Field, Words, all_texts, preferred
from ontostore.model.publication import Publication, SchemeField, well_formed_start
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column
from ontostore.progress import report
from ontostore.text.names import clean_name, label_key

# Python lists are made for this many concepts or objects at a time: few enough to die before a full collection.
_BLOCK = 512
_NAMES: tuple[Field, ...] = ("label", "synonyms")


# A text, and its language tag.
Tagged = tuple[str, str]


class Exported(NamedTuple):
    """One concept. Other concepts are given by their place in `Outline.ids`."""

    concept: int
    id: str
    labels: dict[str, str]  # by language, the publication's own first
    synonyms: list[Tagged]  # with the labels that others have taken the place of
    definitions: dict[str, str]
    words: Words
    intent: list[str]
    parents: list[int]
    children: list[int]


class Deprecated(NamedTuple):
    """A concept of an earlier version, which stays so that its IRI goes on meaning something."""

    id: str
    label: str
    successor: str | None


def blocks(step: str, indices: Array) -> Iterator[Array]:
    for start in range(0, len(indices), _BLOCK):
        report(step, start, len(indices))
        yield indices[start : start + _BLOCK]


def is_english(language: str) -> bool:
    return language.lower().partition("-")[0] == "en"


def _language_of_untagged(curated: Curated[Hierarchy], asked: str) -> str:
    """Unless it is known, it is the one asked for; but not if curators have translated their words into that one."""
    if known := curated.curation.scheme.get("lang") or well_formed_start(curated.model.language):
        return known
    own = ((field, tags) for words in curated.reworded.values() for field, tags in words.items())
    used = {tag for field, tags in (own if asked else ()) if field not in UNTAGGED for tag in tags}
    return asked if asked and not {"", asked.lower()} <= used else "en"


class Outline:
    def __init__(self, curated: Curated[Hierarchy], publication: Publication) -> None:
        self.curated = curated = curated if publication.individuals else replace(curated, model=curated.model.anonymous)
        self.model, self.publication = curated.model, publication
        self.about = {key: text for key, text in (curated.curation.scheme | publication.about).items() if text}
        self.language = _language_of_untagged(curated, publication.about.get("lang", ""))
        # That of a spreadsheet's cells, of a site's first pages, and of a title that the export is given.
        self.asked_language = publication.about.get("lang") or well_formed_start(curated.language) or self.language
        self.ids = self.model.ids
        # An empty bottom may be an unsatisfiable class, and means nothing in a thesaurus.
        self.count = self.model.empty_bottom or len(self.ids)

    @cached_property
    def objects(self) -> Array:
        """The objects by name, shorter names first so that numbers count up; none if individuals are left out."""
        names = self.model.objects if self.publication.individuals else []
        return np.array(sorted(range(len(names)), key=lambda index: (len(names[index]), names[index])), np.int64)

    @cached_property
    def columns(self) -> list[Column]:
        """The label and the other columns by name. A text may be private, so it is there only if it was asked for."""
        table, with_text = self.model.table, self.publication.text and self.publication.individuals
        kept = (each for each in table.with_label if with_text or each.kind != "text") if table else ()
        return sorted(kept, key=lambda column: column.name)

    @cached_property
    def _id_order(self) -> tuple[Array, Array]:
        """The concepts by id, and each concept's place among them."""
        order = np.argsort(np.array(self.ids, "S"))
        return order, np.argsort(order)

    def by_id(self, concepts: Sets) -> list[list[int]]:
        order, places = self._id_order
        ranked = concepts.renumbered(places)
        return Sets(ranked.offsets, order[ranked.members]).lists()

    def entries(self) -> Iterator[Exported]:
        """Every exported concept, general ones first."""
        model = self.model
        depth = model.intents.sizes if isinstance(model, Defined) else -model.sizes
        if isinstance(model, Stating):
            depth = np.zeros(self.count, int)  # A move then leaves all else in its place.
        if isinstance(model, Rough):
            depth = depth - model.possible_sizes
        order = np.lexsort((self._id_order[1][: self.count], depth[: self.count]))
        children = model.parents.block(0, self.count).transposed(self.count)
        for block in blocks("Writing concepts", order):
            yield from self._entries(block, self.by_id(model.parents.take(block)), self.by_id(children.take(block)))

    def entry(self, concept: int) -> Exported:
        """One concept, without putting all in order."""
        parents = self.model.parents.block(0, self.count)
        children = np.searchsorted(parents.offsets, np.flatnonzero(parents.members == concept), "right") - 1
        above, below = (
            sorted(kin.tolist(), key=self.ids.__getitem__) for kin in (self.model.parents[concept], children)
        )
        return next(self._entries(np.array([concept]), [above], [below]))

    def by_language(self, words: Words, field: Field, generated: str | None = None) -> dict[str, str]:
        """One text for each language. One without a language counts as being in `language`."""
        own = self.language
        texts = {own: preferred(words, field, own) or generated or ""}
        for tag, (text, *_) in sorted(words.get(field, {}).items()):
            texts.setdefault(self.language_of(tag), text)
        return {language: clean_name(text) for language, text in texts.items() if text}

    def language_of(self, tag: str) -> str:
        """Language tags that differ only in case are one language."""
        own, tag = self.language, well_formed_start(tag)
        return own if tag in ("", own.lower()) else tag

    def label(self, concept: int, language: str | None = None) -> str:
        words = self.curated.words.get(self.ids[concept], {})
        return preferred(words, "label", language or self.language) or self.model.labels[concept]

    def deprecated(self, worded: Callable[[str], str] = str) -> Iterator[Deprecated]:
        """An OBO convention marks the label too. One that is still not unique ends with the start of the id."""
        mark, labels = "obsolete" if is_english(self.language) else "†", {}
        for id, gone in sorted(self.curated.gone.items()):
            if id not in self.model.numbers:
                label = id[:8] if gone.names_members and not self.publication.individuals else clean_name(gone.label)
                labels[id] = f"{mark} {worded(label)}"
        uses = Counter(map(label_key, [*labels.values(), *map(self.label, range(self.count))]) if labels else ())
        for id, label in labels.items():
            unique = label if uses[label_key(label)] == 1 else f"{label} ({id[:8]})"
            yield Deprecated(id, unique, self.curated.successor(id))

    def tagged(self, field: SchemeField) -> Tagged | None:
        """A text about the whole."""
        language = self.asked_language if field in self.publication.about else self.language
        return (self.about[field], language) if field in self.about else None

    def _entries(self, concepts: Array, parents: list[list[int]], children: list[list[int]]) -> Iterator[Exported]:
        model, own = self.model, self.language
        english = is_english(own)
        intents = (
            model.intents.take(concepts).lists(model.attributes) if isinstance(model, Defined) else [[]] * len(concepts)
        )
        for concept, intent, above, below in zip(
            concepts.tolist(), map(sorted, intents), parents, children, strict=True
        ):
            id, generated = self.ids[concept], model.labels[concept]
            words, definition = self.curated.words.get(id, {}), model.definition(concept, generated, intent, english)
            labels, synonyms = {own: generated}, []
            if words:
                # A source's label is among the words, with its true language.
                if model.has_given_labels and any(text in generated for text in all_texts(words, "label")):
                    generated = ""
                if "label" in words and isinstance(model, Stating) and model.is_made(id):
                    generated = ""
                labels = self.by_language(words, "label", generated)
                names = [
                    (text, tag) for field in _NAMES for tag, texts in words.get(field, {}).items() for text in texts
                ]
                tagged = dict.fromkeys(
                    (clean_name(text), self.language_of(tag)) for text, tag in [(generated, ""), *names]
                )
                synonyms = [(text, language) for text, language in tagged if text and labels.get(language) != text]
            definitions = (
                self.by_language(words, "definition", definition) if words or not definition else {own: definition}
            )
            yield Exported(concept, id, labels, synonyms, definitions, words, intent, above, below)
