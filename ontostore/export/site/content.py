"""What a site holds, whatever the language: the things that get a page, and all that the export says of each.

Things go by their RDF terms. Pages are made from the same statements as the RDF beside them, so the two cannot differ.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from ontostore.export.formats import source_form
from ontostore.export.outline import Outline
from ontostore.export.rdf import Descriptions
from ontostore.export.site.places import Places
from ontostore.hierarchy.capabilities import Stating
from ontostore.model.concept_words import UNTAGGED, Words
from ontostore.model.publication import well_formed_start
from ontostore.model.rdf_source import XSD
from ontostore.model.rdf_words import DEPRECATED, PREDICATES, words_of
from ontostore.model.triples import literal

_LEAST_SHARE = 0.01  # of the concepts, that a language must name to get pages of its own


class Former(NamedTuple):
    """A concept of an earlier release."""

    iri: str
    label: str


class Content:
    def __init__(self, outline: Outline, former: Mapping[str, Former], reserved: Iterable[str]) -> None:
        self.outline, self.model, curated = outline, outline.model, outline.curated
        self.descriptions = descriptions = Descriptions(outline)
        self.about, self.whole, iris = descriptions.statements.about, descriptions.whole, descriptions.iris
        self.form = source_form(self.model) or "skos"
        self.words = cache(self._words)

        self.terms = [f"<{iris.concept(id)}" for id in outline.ids[: outline.count]]
        self.numbers = {term: number for number, term in enumerate(self.terms)}
        covers = self.model.parents.block(0, outline.count)
        self.parents, self.children = covers.lists(), covers.transposed(outline.count).lists()
        # A page also lists the links that people have stated and others imply, which a tree is better without.
        links = covers | self.model.stated_parents if isinstance(self.model, Stating) else covers
        self.broader, self.narrower = links.lists(), links.transposed(outline.count).lists()
        # The top of an outline is the scheme itself.
        self.first = int(self.model.is_outline and outline.count > 1)

        gone = {f"<{iris.concept(id)}": id for id in sorted(curated.gone) if not curated.has(id)}
        # A lattice's concepts come and go with the rows, and a published IRI should not lead nowhere.
        for id, (iri, label) in former.items():
            if id not in curated.gone and f"<{iri}" not in self.numbers:
                gone[term := f"<{iri}"] = id
                if not self.about(term):
                    descriptions.statements.add(term, PREDICATES["label"][0], literal(label, outline.language))
                    descriptions.statements.add(term, DEPRECATED, literal("true", datatype=f"{XSD}boolean"))
        self.retired = {term: id for term, id in gone.items() if term not in self.numbers}

        self.base = iris.home
        ids = dict(zip(self.terms, outline.ids, strict=False)) | self.retired
        self.places = Places([self.base, iris.base], set(ids.values()))
        for folder in reserved:
            self.places.reserve(folder)
        self.folders = self._folders(ids)

    def _folders(self, ids: dict[str, str]) -> dict[str, str]:
        """Concepts choose first. Whatever else is described under the base, such as a property, gets a page too."""
        claim, others = self.places.claim, self.descriptions.statements.by_subject.keys() - ids.keys()
        folders = {term: claim(term[1:], id) or f"{id}/" for term, id in sorted(ids.items(), key=self._precedence)}
        folders |= {term: folder for term in sorted(others) if term[0] == "<" and (folder := claim(term[1:]))}
        return {self.whole: ""} | folders

    def _precedence(self, concept: tuple[str, str]) -> tuple[bool, int, str]:
        return concept[0] in self.retired, concept[0].count("/"), concept[0]

    def _words(self, term: str) -> Words:
        """Each under a language, unless its field has none."""
        words: Words = {}
        for field, by_tag in words_of(term, self.about).items():
            for tag, texts in by_tag.items():
                language = "" if field in UNTAGGED else (well_formed_start(tag) or self.outline.language).lower()
                own = words.setdefault(field, {})
                own[language] = own.get(language, ()) + texts
        return words

    def successor(self, term: str) -> str | None:
        id = self.outline.curated.successor(self.retired[term])
        return None if id is None else self.terms[self.model.numbers[id]]

    @cached_property
    def languages(self) -> list[str]:
        """Those that get pages. The first is that of each `index.html`."""
        uses = Counter(tag for term in self.terms[self.first :] for tag in self.words(term).get("label", ()))
        common = sorted(tag for tag, count in uses.items() if count >= _LEAST_SHARE * len(self.terms))
        return list(dict.fromkeys([self.outline.asked_language.lower(), *common]))

    @cached_property
    def objects(self) -> list[list[str]]:
        """For each concept, the names of those that it is the most specific one of."""
        if not self.outline.publication.individuals:
            return [[]] * len(self.terms)
        return self.model.homes.transposed(len(self.model.parents)).lists(list(self.model.objects))
