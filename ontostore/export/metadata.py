"""The words around the logic: title, creator, licence, versions and labels."""

from collections.abc import Callable, Iterator

from rdflib import DCTERMS, OWL, RDFS, SKOS, XSD, Literal, URIRef

from ontostore.export.iris import Iris
from ontostore.export.nodes import TYPE, Node, Properties
from ontostore.export.outline import Exported, Outline
from ontostore.model import concept_words
from ontostore.model.concept_words import Field, all_texts
from ontostore.model.publication import is_iri
from ontostore.model.rdf_words import PREDICATES

MATCHES: dict[Field, URIRef] = {field: URIRef(PREDICATES[field][0][1:]) for field in concept_words.MATCHES}
_ALTERNATIVE, _DEFINITION = SKOS.altLabel, SKOS.definition


def about(outline: Outline, iris: Iris) -> Properties:
    """What both an OWL ontology and a SKOS scheme say of themselves."""
    title = [Literal(*(outline.tagged("title") or (outline.publication.name, outline.language)))]
    return [(RDFS.label, title), *(dict(described(outline)) | {DCTERMS.title: title}).items(), *dated(outline, iris)]


def described(outline: Outline) -> Properties:
    title, description = (outline.tagged(field) for field in ("title", "description"))
    return [
        (DCTERMS.title, [Literal(*title)] if title else []),
        (DCTERMS.description, [Literal(*description)] if description else []),
        (DCTERMS.creator, _link_or_text(outline.about.get("creator", ""))),
        (DCTERMS.license, _link_or_text(outline.about.get("licence", ""))),
    ]


def dated(outline: Outline, iris: Iris) -> Properties:
    if not (edition := outline.publication.edition):
        return []
    return [
        (OWL.versionIRI, [iris.version(edition.path)]),
        (OWL.versionInfo, [Literal(edition.name)]),
        (OWL.priorVersion, [iris.version(edition.prior_path)] if edition.prior_path else []),
        # OWL 2 has no xsd:date.
        (DCTERMS.issued, [Literal(edition.issued, datatype=XSD.dateTime, normalize=False)] if edition.issued else []),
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
        # SKOS relates only concepts, and a deprecated one has no type.
        curated = outline.curated
        related = [id for id in all_texts(words, "related") if id not in curated.gone or curated.has(id)]
        hidden = (
            (text, outline.language_of(tag)) for tag, own in words.get("hidden_labels", {}).items() for text in own
        )
        properties += [
            (SKOS.hiddenLabel, [Literal(text, lang=language) for text, language in hidden]),
            (SKOS.notation, [*map(Literal, all_texts(words, "notations"))]),
            (SKOS.related, [iri for text in related for iri in iris.related(text)]),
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
                (label, tagged(text, outline)),
                (OWL.deprecated, [Literal(True)]),
                (DCTERMS.isReplacedBy, [iri(successor)] if successor else []),
            ],
        )


def tagged(text: str | None, outline: Outline) -> list[Literal]:
    return [Literal(text, lang=outline.language)] if text else []


def _link_or_text(text: str) -> list[URIRef | Literal]:
    if text.startswith(("http://", "https://", "urn:", "mailto:")) and is_iri(text):
        return [URIRef(text)]
    return [Literal(text)] if text else []
