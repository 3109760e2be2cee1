"""Which statements of SKOS and OWL ontostore understands. The reader and the export go by the same lists."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from ontostore.model.concept_words import IRI_FIELDS, SINGLE, UNTAGGED, Field, Words
from ontostore.model.triples import Statement, literal_parts
from ontostore.text.names import clean_name

# As terms start.
RDF, RDFS = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#", "<http://www.w3.org/2000/01/rdf-schema#"
OWL, SKOS = "<http://www.w3.org/2002/07/owl#", "<http://www.w3.org/2004/02/skos/core#"
DCTERMS, DC = "<http://purl.org/dc/terms/", "<http://purl.org/dc/elements/1.1/"
XL, _OBO = "<http://www.w3.org/2008/05/skos-xl#", "<http://purl.obolibrary.org/obo/"
_OBO_IN_OWL = "<http://www.geneontology.org/formats/oboInOwl#"
_SCHEMA = ("<https://schema.org/", "<http://schema.org/")

TYPE, LITERAL_FORM, DEPRECATED = f"{RDF}type", f"{XL}literalForm", f"{OWL}deprecated"
REPLACED_BY = (
    f"{DCTERMS}isReplacedBy",
    f"{_OBO}IAO_0100001",
    f"{_OBO_IN_OWL}replacedBy",
    *(f"{each}supersededBy" for each in _SCHEMA),
)
# For each form, the predicates that lead to a parent, and those that lead to a child.
UP = {"skos": (f"{SKOS}broader",), "owl": (f"{RDFS}subClassOf",)}
DOWN = {"skos": (f"{SKOS}narrower",), "owl": ()}
FAR_UP, FAR_DOWN = f"{SKOS}broaderTransitive", f"{SKOS}narrowerTransitive"
TOP_OF, HAS_TOP, THING = f"{SKOS}topConceptOf", f"{SKOS}hasTopConcept", f"{OWL}Thing"
MEMBER_OF = (
    TYPE,
    f"{DCTERMS}subject",
    f"{DC}subject",
    f"{SKOS}subject",
    "<http://xmlns.com/foaf/0.1/topic",
    *(f"{each}about" for each in _SCHEMA),
)
HAS_MEMBER = (f"{SKOS}member", f"{RDFS}member", f"{SKOS}example")

# Where a field has one text for each language, an earlier predicate prevails.
PREDICATES: dict[Field, tuple[str, ...]] = {
    "label": (f"{SKOS}prefLabel", f"{XL}prefLabel", f"{RDFS}label"),
    "definition": (f"{SKOS}definition", f"{_OBO}IAO_0000115", f"{_OBO_IN_OWL}hasDefinition", f"{RDFS}comment"),
    "note": (f"{SKOS}note", f"{SKOS}scopeNote"),
    "synonyms": (f"{SKOS}altLabel", f"{XL}altLabel", f"{_OBO_IN_OWL}hasExactSynonym"),
    "hidden_labels": (f"{SKOS}hiddenLabel", f"{XL}hiddenLabel"),
    "notations": (f"{SKOS}notation",),
    "related": (f"{SKOS}related",),
    "exact_match": (f"{SKOS}exactMatch",),
    "close_match": (f"{SKOS}closeMatch",),
    "broad_match": (f"{SKOS}broadMatch",),
    "narrow_match": (f"{SKOS}narrowMatch",),
    "related_match": (f"{SKOS}relatedMatch",),
}
_FIELDS = {predicate: (rank, field) for field, own in PREDICATES.items() for rank, predicate in enumerate(own)}

About = Callable[[str], Sequence[Statement]]


class Said(NamedTuple):
    """One text of a concept, and the statement that gives it. In SKOS-XL that leads to a node with the text."""

    rank: int
    text: str
    lang: str
    field: Field
    statement: Statement


def said_of(subject: str, about: About) -> Iterator[Said]:
    for statement in about(subject):
        if (known := _FIELDS.get(statement[0])) is None:
            continue
        (rank, field), value = known, statement[1]
        if field in IRI_FIELDS:
            if value[0] == "<":
                yield Said(rank, value[1:], "", field, statement)
            continue
        for term in [value] if value[0] == '"' else (each for key, each in about(value) if key == LITERAL_FORM):
            text, lang, _ = literal_parts(term)
            if term[0] == '"' and (text := clean_name(text)):
                yield Said(rank, text, "" if field in UNTAGGED else lang.lower(), field, statement)


def words_of(subject: str, about: About) -> Words:
    words: Words = {}
    for _, text, lang, field, _ in sorted(said_of(subject, about)):
        texts = words.setdefault(field, {}).setdefault(lang, ())
        if not (text in texts or (texts and field in SINGLE)):
            words[field][lang] = (*texts, text)
    return words


def local_name(iri: str) -> str:
    return clean_name(unquote(re.split(r"[#/:]", iri.rstrip("#/"))[-1])) or "unnamed"


def namespace_of(iri: str) -> str:
    return iri[: 1 + (max(iri.rfind("#"), iri.rfind("/", 0, -1)) if "/" in iri or "#" in iri else iri.rfind(":"))]


def is_true(term: str) -> bool:
    return term[0] == '"' and literal_parts(term)[0].strip().lower() in ("true", "1")
