"""The words around the logic: title, creator, licence, versions and labels."""

from collections.abc import Callable, Iterator

from rdflib import DCTERMS, OWL, RDFS, SKOS, Literal, URIRef

from ontostore.export.iris import Iris
from ontostore.export.nodes import TYPE, Node, Properties
from ontostore.export.outline import Exported, Outline
from ontostore.model import concept_words
from ontostore.model.concept_words import Field, all_texts
from ontostore.model.publication import Publication, is_iri
from ontostore.model.rdf_words import PREDICATES
from ontostore.text.names import clean_name

MATCHES: dict[Field, URIRef] = {field: URIRef(PREDICATES[field][0][1:]) for field in concept_words.MATCHES}
_ALTERNATIVE, _DEFINITION = SKOS.altLabel, SKOS.definition


def about(publication: Publication, iris: Iris) -> Properties:
    """What both an OWL ontology and a SKOS scheme say of themselves."""
    title = Literal(clean_name(publication.title or "") or publication.name, lang=publication.language)
    version, prior = publication.version, publication.prior_version
    return [
        (RDFS.label, [title]),
        (DCTERMS.title, [title]),
        (DCTERMS.creator, link_or_text(publication.creator)),
        (DCTERMS.license, link_or_text(publication.licence)),
        (OWL.versionIRI, [iris.version(version)] if version else []),
        (OWL.versionInfo, [Literal(str(version))] if version else []),
        (OWL.priorVersion, [iris.version(prior)] if prior else []),
    ]


def in_words(concept: Exported, outline: Outline, iris: Iris, label: URIRef) -> Properties:
    """What both forms say of a concept for people to read. They differ only in the property for its label."""
    properties: Properties = [
        (label, in_languages(concept.labels)),
        (_ALTERNATIVE, [Literal(text, lang=language) for text, language in concept.synonyms]),
        (_DEFINITION, in_languages(concept.definitions)),
    ]
    if words := concept.words:
        properties.append((SKOS.note, in_languages(outline.by_language(words, "note"))))
        properties += [(key, [*map(URIRef, filter(is_iri, all_texts(words, field)))]) for field, key in MATCHES.items()]
        hidden = (
            (text, outline.language_of(tag)) for tag, own in words.get("hidden_labels", {}).items() for text in own
        )
        properties += [
            (SKOS.hiddenLabel, [Literal(text, lang=language) for text, language in hidden]),
            (SKOS.notation, [*map(Literal, all_texts(words, "notations"))]),
            (SKOS.related, [iri for text in all_texts(words, "related") for iri in iris.related(text)]),
        ]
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


def link_or_text(given: str | None) -> list[URIRef | Literal]:
    text = clean_name(given or "")
    if text.startswith(("http://", "https://", "urn:", "mailto:")) and is_iri(text):
        return [URIRef(text)]
    return [Literal(text)] if text else []
