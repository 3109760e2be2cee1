"""What an imported source says of a concept that ontostore has no use for, as text for people to read."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import islice

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model import rdf_words as terms
from ontostore.model.concept_words import Words, all_texts, shown
from ontostore.model.rdf_words import OWL, RDF, RDFS, SKOS, TYPE, About, local_name, said_of, words_of
from ontostore.model.triples import Statement, literal_parts
from ontostore.text import grammar
from ontostore.text.names import clean_name

_DEEPEST = 6  # blank nodes within each other
_MOST_ITEMS = 100  # of a list
_OBVIOUS = {(TYPE, f"{SKOS}Concept"), (TYPE, f"{OWL}Class"), (TYPE, f"{RDFS}Class"), (TYPE, f"{OWL}Restriction")}
_OF_ITS_PLACE = {terms.TOP_OF, terms.FAR_UP, terms.FAR_DOWN, terms.DEPRECATED, *terms.DOWN["skos"]}


def kept_of(curated: Curated[Hierarchy], id: str) -> list[tuple[str, str]]:
    """Pairs of a property and a value."""
    vocabulary = curated.model.vocabulary
    if not vocabulary or id not in vocabulary:
        return []
    entry, triples = vocabulary.entry(id), vocabulary.triples
    if not triples:
        return list(entry.cells.items())
    reader = Reader(triples.about, triples.prefixes, vocabulary.language)
    unused = unused_of(f"<{entry.iri}", entry.words, triples.about, vocabulary.form)
    return [(reader.name(predicate), reader.text(value)) for predicate, value in unused]


def other_subjects(curated: Curated[Hierarchy]) -> dict[str, tuple[str, list[tuple[str, str]]]]:
    """By IRI, the name and the pairs of all else that an RDF source describes, such as its scheme or a property."""
    vocabulary = curated.model.vocabulary
    if not (vocabulary and (triples := vocabulary.triples)):
        return {}
    reader = Reader(triples.about, triples.prefixes, vocabulary.language)
    known = {f"<{curated.model.own_iri(id)}" for id in curated.model.ids[1:]}
    known |= {term for term, _ in vocabulary.objects.values()}
    return {
        subject[1:]: (
            reader.text(subject),
            [(reader.name(predicate), reader.text(value)) for predicate, value in own if predicate != terms.HAS_TOP],
        )
        for subject, own in triples.by_subject()
        if subject[0] == "<" and subject not in known and f"{terms.XL}literalForm" not in dict(own)
    }


def unused_of(subject: str, words: Words, about: About, form: str) -> list[Statement]:
    """The statements that give neither a concept's `words` nor its place."""
    understood = _OBVIOUS | {
        each.statement
        for each in said_of(subject, about)
        if each.field == "related" or each.text in all_texts(words, each.field)
    }
    return [
        (predicate, value)
        for predicate, value in about(subject)
        if (predicate, value) not in understood and predicate not in _OF_ITS_PLACE
        if not (predicate in terms.UP[form] and value[0] == "<")
    ]


class Reader:
    def __init__(self, about: About, prefixes: Mapping[str, str], language: str) -> None:
        self._about, self._prefixes, self._language = about, prefixes, language
        self.label = cache(self._label)

    def _label(self, term: str) -> str | None:
        return shown(words_of(term, self._about), "label", self._language, or_any=True)

    def name(self, predicate: str) -> str:
        return self.label(predicate) or grammar.words_of(local_name(predicate[1:]))

    def _prefixed(self, term: str) -> str:
        fitting = (
            f"{prefix}:{term[1 + len(start) :]}"
            for prefix, start in self._prefixes.items()
            if term.startswith(start, 1)
        )
        return clean_name(min(fitting, key=len, default=term[1:])).removeprefix(":") or local_name(term[1:])

    def text(self, term: str) -> str:
        return "".join(text for text, _ in self.pieces(term))

    def pieces(self, term: str, depth: int = 0) -> Iterator[tuple[str, str]]:
        """The parts of `text`, each with the IRI that it stands for, if any."""
        if term[0] == '"':
            text, lang, _ = literal_parts(term)
            yield clean_name(text) + f" ({lang})" * bool(lang), ""
        elif term[0] == "<":
            yield self.label(term) or self._prefixed(term), term
        elif depth > _DEEPEST:
            yield "…", ""
        else:
            said = [each for each in self._about(term) if each not in _OBVIOUS]
            items = list(islice(self._items(dict(said)), _MOST_ITEMS))
            parts = [("", item) for item in items] or [(f"{local_name(key[1:])} ", value) for key, value in said]
            opening, separator, closing = ("(", ", ", ")") if items else ("[", "; ", "]")
            yield opening, ""
            for place, (name, value) in enumerate(parts):
                yield separator * bool(place) + name, ""
                yield from self.pieces(value, depth + 1)
            yield closing, ""

    def _items(self, cell: dict[str, str]) -> Iterator[str]:
        while f"{RDF}first" in cell:
            yield cell[f"{RDF}first"]
            cell = dict(self._about(cell.get(f"{RDF}rest", "")))
