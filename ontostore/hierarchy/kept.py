"""What an imported source says of a concept that ontostore has no use for, as text for people to read."""

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model import rdf_words as terms
from ontostore.model.concept_words import all_texts, shown
from ontostore.model.rdf_words import OWL, RDF, RDFS, SKOS, TYPE, local_name, said_of, words_of
from ontostore.model.triples import Triples, literal_parts
from ontostore.text import grammar
from ontostore.text.names import clean_name

_DEEPEST = 6  # blank nodes within each other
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
    subject, reader = f"<{entry.iri}", _Reader(triples, vocabulary.language)
    understood = _OBVIOUS | {
        each.statement
        for each in said_of(subject, triples.about)
        if each.text in all_texts(entry.words, each.field) or each.field == "related"
    }
    return [
        (reader.label(predicate) or grammar.words_of(local_name(predicate[1:])), reader.text(value))
        for predicate, value in triples.about(subject)
        if (predicate, value) not in understood and predicate not in _OF_ITS_PLACE
        if not (predicate in terms.UP[vocabulary.form] and value[0] == "<")
    ]


class _Reader:
    def __init__(self, triples: Triples, language: str) -> None:
        self._triples, self._language = triples, language

    def label(self, term: str) -> str | None:
        return shown(words_of(term, self._triples.about), "label", self._language, or_any=True)

    def _prefixed(self, term: str) -> str:
        fitting = (
            f"{prefix}:{term[1 + len(start) :]}"
            for prefix, start in self._triples.prefixes.items()
            if term.startswith(start, 1)
        )
        return clean_name(min(fitting, key=len, default=term[1:])).removeprefix(":") or local_name(term[1:])

    def text(self, term: str, depth: int = 0) -> str:
        if term[0] == '"':
            text, lang, _ = literal_parts(term)
            return clean_name(text) + f" ({lang})" * bool(lang)
        if term[0] == "<":
            return self.label(term) or self._prefixed(term)
        said = [each for each in self._triples.about(term) if each not in _OBVIOUS]
        if depth > _DEEPEST:
            return "…"
        if f"{RDF}first" not in (cell := dict(said)):
            return f"[{'; '.join(f'{local_name(key[1:])} {self.text(value, depth + 1)}' for key, value in said)}]"
        items: list[str] = []
        while f"{RDF}first" in cell and len(items) < 100:
            items.append(self.text(cell[f"{RDF}first"], depth + 1))
            cell = dict(self._triples.about(cell.get(f"{RDF}rest", "")))
        return f"({', '.join(items)})"
