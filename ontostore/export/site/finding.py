"""The ways to a concept: the tree beside a page, the list from A to Z, and the data for the scripts."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from ontostore.export.site.naming import Naming, Text
from ontostore.export.site.places import href_of
from ontostore.model.concept_words import Field
from ontostore.text.formatting import reading_key, without_accents

_SIBLINGS = 9  # that a page's own tree shows at each level, so that no page grows with the vocabulary
_LEVELS = 6
_ENTRIES = 2_000  # on a page of the list


class Branch(NamedTuple):
    link: Text
    is_open: bool
    below: list["Branch"]


class Entry(NamedTuple):
    synonym: str  # which leads to the concept, if it is not listed by its own label
    link: Text


class Finding:
    def __init__(self, naming: Naming) -> None:
        self._naming, self._content = naming, naming.content

    @cached_property
    def _places(self) -> dict[int, int]:
        """Where each concept stands among the children of its first parent."""
        parents, children = self._content.parents, enumerate(self._naming.children)
        return {each: place for parent, own in children for place, each in enumerate(own) if parents[each][0] == parent}

    def tree(self, way: list[int]) -> list[Branch]:
        """The end of a way down, with a few neighbours at each level. A script puts the whole tree in its place."""
        naming, links = self._naming, self._naming.concepts
        below = [
            Branch(links[each], False, []) for each in (naming.children[way[-1]] if way else naming.tops)[:_SIBLINGS]
        ]
        for concept in way[: -_LEVELS - 1 : -1]:
            siblings = naming.children[self._content.parents[concept][0]] if concept else [0]
            start = max(0, min(self._places.get(concept, 0) - _SIBLINGS // 2, len(siblings) - _SIBLINGS))
            near = siblings[start : start + _SIBLINGS]
            below = [Branch(links[each], each == concept, below if each == concept else []) for each in near]
        return below

    def _texts(self, term: str, *fields: Field) -> Iterator[tuple[str, str]]:
        words = self._content.words(term)
        return ((tag, text) for field in fields for tag, texts in words.get(field, {}).items() for text in texts)

    @cached_property
    def alphabet(self) -> dict[str, list[Entry]]:
        """The pages of the list, by their titles. A page has one letter, or as many as fit."""
        naming, content = self._naming, self._content
        entries = []
        for term, link in list(zip(content.terms, naming.concepts, strict=True))[content.first :]:
            synonyms = [text for tag, text in self._texts(term, "synonyms") if tag == naming.language]
            entries += [
                (reading_key(without_accents(text or link.text)), Entry(text, link)) for text in ("", *synonyms)
            ]
        letters: dict[str, list[Entry]] = {}
        for key, entry in sorted(entries):
            letters.setdefault(key[:1].upper()[:1] if key[:1].isalpha() else "#", []).append(entry)
        pages: list[list[str]] = []
        size = _ENTRIES
        for letter, own in letters.items():
            if (size := size + len(own)) > _ENTRIES:
                pages.append([])
                size = len(own)
            pages[-1].append(letter)
        return {
            "–".join(dict.fromkeys([page[0], page[-1]])): [each for letter in page for each in letters[letter]]
            for page in pages
        }

    def script(self) -> str:
        """A script, since a page that is opened from a disk may load one, and may fetch nothing."""
        naming, content = self._naming, self._content
        concepts = []
        for term, below in [
            *zip(content.terms, naming.children, strict=True),
            *((each, None) for each in content.retired),
        ]:
            link, named = naming.link(term), self._texts(term, "synonyms")
            names = [text for _, text in self._texts(term, "label", "notations") if text != link.text]
            names += [text for tag, text in named if naming.counts_as_own(tag)]
            hidden = [text for _, text in self._texts(term, "hidden_labels")]
            fragment = content.places.fragment_of(term[1:])
            concepts.append([href_of(content.folders[term]), link.text, link.code, below, names, hidden, fragment])
        data = json.dumps(
            {"tops": naming.tops, "first": content.first, "concepts": concepts},
            separators=(",", ":"),
            ensure_ascii=False,
        )
        return f"var vocabulary = JSON.parse({json.dumps(data, ensure_ascii=False)});\n"
