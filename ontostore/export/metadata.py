"""The words around the logic: title, creator, licence, versions and labels."""

from collections.abc import Callable, Iterator

from rdflib import DCTERMS, OWL, RDFS, SKOS, Literal, URIRef

from ontostore.export.iris import Iris
from ontostore.export.nodes import TYPE, Node, Properties
from ontostore.export.outline import Exported, Outline
from ontostore.model.concept_words import Field, all_texts
from ontostore.model.publication import Publication, is_iri
from ontostore.text.names import clean_name

MATCHES: dict[Field, URIRef] = {
    "exact_match": SKOS.exactMatch,
    "close_match": SKOS.closeMatch,
    "broad_match": SKOS.broadMatch,
}
_ALTERNATIVE, _DEFINITION = SKOS.altLabel, SKOS.definition


def about(publication: Publication, iris: Iris) -> Properties:
    """What both an OWL ontology and a SKOS scheme say of themselves."""
    title = Literal(clean_name(publication.title or "") or publication.name, lang=publication.language)
    version, prior = publication.version, publication.prior_version
    return [
        (RDFS.label, [title]),
        (DCTERMS.title, [title]),
        (DCTERMS.creator, _link_or_text(publication.creator)),
        (DCTERMS.license, _link_or_text(publication.licence)),
        (OWL.versionIRI, [iris.version(version)] if version else []),
        (OWL.versionInfo, [Literal(str(version))] if version else []),
        (OWL.priorVersion, [iris.version(prior)] if prior else []),
    ]


def in_words(concept: Exported, outline: Outline, label: URIRef) -> Properties:
    """What both forms say of a concept for people to read. They differ only in the property for its label."""
    properties: Properties = [
        (label, in_languages(concept.labels)),
        (_ALTERNATIVE, [Literal(text, lang=language) for text, language in concept.synonyms]),
        (_DEFINITION, in_languages(concept.definitions)),
    ]
    if words := concept.words:
        properties.append((SKOS.note, in_languages(outline.by_language(words, "note"))))
        properties += [(key, [*map(URIRef, filter(is_iri, all_texts(words, field)))]) for field, key in MATCHES.items()]
    return properties


def in_languages(texts: dict[str, str]) -> list[Literal]:
    return [Literal(text, lang=language) for language, text in texts.items()]


def deprecations(
    outline: Outline,
    iri: Callable[[str], URIRef],
    kinds: list[URIRef],
    label: URIRef,
    worded: Callable[[str], str] = str,
) -> Iterator[Node]:
    for id, text, successor in outline.deprecated(worded):
        yield Node(
            iri(id),
            [
                (TYPE, kinds),
                (label, tagged(text, outline.publication)),
                (OWL.deprecated, [Literal(True)]),
                (DCTERMS.isReplacedBy, [iri(successor)] if successor else []),
            ],
        )


def tagged(text: str | None, publication: Publication) -> list[Literal]:
    return [Literal(text, lang=publication.language)] if text else []


def _link_or_text(given: str | None) -> list[URIRef | Literal]:
    text = clean_name(given or "")
    if text.startswith(("http://", "https://", "urn:", "mailto:")) and is_iri(text):
        return [URIRef(text)]
    return [Literal(text)] if text else []
