"""How the things of a site are named, ordered and linked in one language."""

import re
from functools import cache, cached_property
from typing import NamedTuple

from ontostore.export.site.content import Content
from ontostore.export.site.places import href_of
from ontostore.hierarchy.kept import Reader
from ontostore.model.concept_words import Field
from ontostore.model.rdf_words import local_name
from ontostore.text.formatting import code_beside, listing_key


class Text(NamedTuple):
    """`href` is relative to the site, and `elsewhere` is a whole address."""

    text: str
    lang: str = ""
    href: str = ""
    code: str = ""
    elsewhere: str = ""


class Naming:
    def __init__(self, content: Content, language: str) -> None:
        self.content, self.language = content, language
        self.file = file_of(content, language)
        self.reader = Reader(content.about, content.descriptions.prefixes, language)
        self.link = cache(self._link)

    def best(self, term: str, field: Field) -> list[Text]:
        """The texts in this language or, if it has none, in the nearest."""
        texts = self.content.words(term).get(field, {})
        tag = next((each for each in (self.language, *self.content.languages, *texts) if each in texts), "")
        return [Text(text, tag) for text in texts.get(tag, ())]

    def counts_as_own(self, tag: str) -> bool:
        """A language that has no pages is shown on all."""
        return tag == self.language or tag not in self.content.languages

    def _link(self, term: str) -> Text:
        content = self.content
        number, codes = content.numbers.get(term), content.words(term).get("notations", {}).get("", ())
        fallback = Text(local_name(term[1:]) if number is None else content.outline.label(number))
        label, lang, *_ = next(iter(self.best(term, "label")), fallback)
        if term in content.retired:  # Its page says so in words.
            label = re.sub(r"^(obsolete|†) ", "", label)
        return Text(label, lang, href_of(content.folders[term]) + self.file, code_beside(label, codes))

    @cached_property
    def concepts(self) -> list[Text]:
        return list(map(self.link, self.content.terms))

    @cached_property
    def _keys(self) -> list[tuple[str, str]]:
        return [(listing_key(each.code, each.text), each.href) for each in self.concepts]

    def in_order(self, concepts: list[int]) -> list[int]:
        """A learnt outline has an order of its own."""
        model = self.content.model
        return concepts if model.is_outline and not model.vocabulary else sorted(concepts, key=self._keys.__getitem__)

    @cached_property
    def children(self) -> list[list[int]]:
        return list(map(self.in_order, self.content.children))

    @cached_property
    def tops(self) -> list[int]:
        return self.children[0] if self.content.first else [0]

    def way_to(self, concept: int) -> list[int]:
        """From a top concept, by the first parent at each step."""
        way, content = [concept], self.content
        while (above := content.parents[way[-1]]) and above[0] >= content.first:
            way.append(above[0])
        return way[::-1]


def file_of(content: Content, language: str) -> str:
    return "index.html" if language == content.languages[0] else f"index.{language}.html"
