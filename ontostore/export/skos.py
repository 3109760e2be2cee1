"""The SKOS form: one scheme, its concepts with their covers, and the objects that each concept indexes."""

from collections.abc import Callable, Iterator

from rdflib import DCTERMS, RDFS, SKOS, Literal, URIRef

from ontostore.export import columns
from ontostore.export.iris import Iris
from ontostore.export.metadata import MATCHES, about, deprecations, in_words
from ontostore.export.nodes import TYPE, Node, Properties
from ontostore.export.outline import Exported, Outline, blocks
from ontostore.export.source import object_labels
from ontostore.hierarchy.capabilities import Uncertain
from ontostore.model import rdf_terms
from ontostore.model.sets import Array

_POSSIBLY_IN = URIRef(rdf_terms.POSSIBLY_IN)
_NAMESPACE = URIRef("http://purl.org/vocab/vann/preferredNamespaceUri")
_CONCEPT, _IN_SCHEME, _TOP_OF = SKOS.Concept, SKOS.inScheme, SKOS.topConceptOf
_PREFERRED = SKOS.prefLabel
_BROADER, _NARROWER, _SUBJECT = SKOS.broader, SKOS.narrower, DCTERMS.subject


def skos(outline: Outline, iris: Iris) -> Iterator[Node]:
    iri, left_out = list(map(iris.concept, outline.ids)).__getitem__, _left_out(outline)
    yield _scheme(outline, iris)
    yield from (_concept(outline, iris, entry, iri) for entry in outline.entries() if entry.concept != left_out)
    yield from retired_concepts(outline, iris)
    yield from indexed_objects(outline, iris, outline.objects, iri)


def retired_concepts(outline: Outline, iris: Iris) -> Iterator[Node]:
    """With the type skos:Concept and no parent, thesaurus tools would make each a top concept."""
    return deprecations(outline, iris.concept, [], _PREFERRED)


def indexed_objects(outline: Outline, iris: Iris, objects: Array, iri: Callable[[int], URIRef]) -> Iterator[Node]:
    model, left_out = outline.model, _left_out(outline)
    texts = [(iris.column(column.name), column) for column in outline.columns if column.kind == "text"]
    for block in blocks("Writing objects", objects):
        cells = [(key, columns.cells(column, block)) for key, column in texts]
        certain = outline.by_id(model.homes.take(block))
        possible = (
            outline.by_id(model.possible_homes.take(block)) if isinstance(model, Uncertain) else [[]] * len(block)
        )
        for row, (member, surely, maybe) in enumerate(zip(block.tolist(), certain, possible, strict=True)):
            name, subjects = model.objects[member], [iri(each) for each in surely if each != left_out]
            places: Properties = [(_SUBJECT, subjects), (_POSSIBLY_IN, [*map(iri, maybe)])]
            yield Node(
                iris.object(name), [object_labels(name, iris), *places, *((key, own[row]) for key, own in cells)]
            )


def one_concept(outline: Outline, iris: Iris, concept: int) -> Node:
    if concept == _left_out(outline):
        return _scheme(outline, iris)
    return _concept(outline, iris, outline.entry(concept), lambda other: iris.concept(outline.ids[other]))


def _left_out(outline: Outline) -> int | None:
    """The top of an outline is the scheme itself, and the concepts under it are the scheme's top concepts."""
    return 0 if outline.model.is_outline and outline.count > 1 else None


def _scheme(outline: Outline, iris: Iris) -> Node:
    tops, words = [0], Properties()
    if _left_out(outline) is not None:
        top = outline.entry(0)
        tops, words = top.children, in_words(top, outline, iris, _PREFERRED) if top.words else []
        # SKOS makes a concept of whatever has a match, and nothing may be both a scheme and a concept.
        matches = dict.fromkeys(match for key, values in words if key in MATCHES.values() for match in values)
        words = [*(each for each in words if each[0] not in MATCHES.values()), (RDFS.seeAlso, list(matches))]
    links = SKOS.hasTopConcept, [iris.concept(outline.ids[each]) for each in tops]
    namespace = _NAMESPACE, [Literal(iris.base)] * ("base_iri" in outline.about)
    return Node(iris.ontology, [(TYPE, [SKOS.ConceptScheme]), *about(outline, iris), namespace, *words, links])


def _concept(outline: Outline, iris: Iris, entry: Exported, iri: Callable[[int], URIRef]) -> Node:
    broader = [iri(parent) for parent in entry.parents if parent or _left_out(outline) is None]
    return Node(
        iri(entry.concept),
        [
            (TYPE, [_CONCEPT]),
            *in_words(entry, outline, iris, _PREFERRED),
            (_IN_SCHEME, [iris.ontology]),
            (_TOP_OF, [] if broader else [iris.ontology]),
            (_BROADER, broader),
            (_NARROWER, [*map(iri, entry.children)]),
        ],
    )
