"""The OWL 2 DL form.

A concept with an intent is defined as the intersection of that, so a reasoner derives the hierarchy and places new
individuals. Nothing that merely happens to hold in the data is asserted: attributes are neither disjoint nor equivalent
to the concepts that introduce them. A concept without one is two classes, with asserted covers and members.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from rdflib import DCTERMS, OWL, RDFS, SKOS, Literal, URIRef

from ontostore.export import columns
from ontostore.export.attributes import attributes_of, stated
from ontostore.export.iris import Iris
from ontostore.export.metadata import MATCHES, about, deprecations, in_languages, in_words, tagged
from ontostore.export.nodes import TYPE, Collection, Node, Properties, Value
from ontostore.export.outline import Exported, Outline, blocks, is_english
from ontostore.export.profile import is_reserved
from ontostore.export.source import object_labels, source_columns
from ontostore.hierarchy.capabilities import Defined, Rough, Stating, typed_rule
from ontostore.model import rdf_terms
from ontostore.model.condition import Condition
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column
from ontostore.text.tokens import with_those_above

_AUXILIARY, _UPPER = URIRef(rdf_terms.AUXILIARY), URIRef(rdf_terms.UPPER)
_CLASS, _INDIVIDUAL, _EQUIVALENT, _INTERSECTION = (
    OWL.Class,
    OWL.NamedIndividual,
    OWL.equivalentClass,
    OWL.intersectionOf,
)
_LABEL, _SUBCLASS, _ALTERNATIVE, _DEFINITION = RDFS.label, RDFS.subClassOf, SKOS.altLabel, SKOS.definition

# The classes that objects are asserted to be in: for each object its positions in a list of IRIs.
Memberships = list[tuple[Sets, Sequence[URIRef]]]


def owl(outline: Outline, iris: Iris) -> Iterator[Node]:
    model = outline.model
    annotations = [DCTERMS.creator, DCTERMS.license, DCTERMS.title, _ALTERNATIVE, _DEFINITION, _AUXILIARY]
    words = [SKOS.note, SKOS.hiddenLabel, SKOS.notation, SKOS.related, *MATCHES.values()]
    annotations += words if outline.curated.curation.terms or model.given_words else []
    annotations += [DCTERMS.isReplacedBy] if outline.curated.gone else []
    annotations += [key for key, own in about(outline, iris) if own and key in (DCTERMS.description, DCTERMS.issued)]
    annotations += [_UPPER] if isinstance(model, Rough) else []
    # A property can be of one kind only. Where the source has data in one of these, our annotation gives way.
    taken = {URIRef(own.iri) for own in iris.properties.values()}
    stand_ins = {each: URIRef(rdf_terms.NAMESPACE + re.split("[/#]", each)[-1]) for each in taken & set(annotations)}
    # Before the header, since an older OWL API leaves a link from it unparsed if its property is not declared yet.
    yield from (Node(stand_ins.get(each, each), [(TYPE, [OWL.AnnotationProperty])]) for each in annotations)
    memberships: Memberships = []
    for node in _terminology(outline, iris, memberships):
        yield (
            Node(node.subject, [(stand_ins.get(key, key), own) for key, own in node.properties]) if stand_ins else node
        )
    yield from _individuals(outline, iris, memberships, outline.objects)


def rules_and_objects(outline: Outline, iris: Iris, objects: Array) -> Iterator[Node]:
    """What an imported ontology needs beside its own statements, for a reasoner to follow its rules."""
    model, concepts = outline.model, list(map(iris.concept, outline.ids))
    assert isinstance(model, Stating)
    memberships: Memberships = [(model.homes.keeping(model.homes.members > 0), concepts)]
    if len(model.ruled) > 1 or len(objects):
        yield Node(_AUXILIARY, [(TYPE, [OWL.AnnotationProperty])])
        yield from _properties(outline, iris)
        yield from _attributes(outline, iris, memberships)
    for concept in sorted(model.ruled[1:], key=outline.ids.__getitem__):
        definition = _intersection([*_scope(iris), *map(iris.attribute, sorted(outline.entry(concept).intent))])
        if model.is_just_its_rule(concept):
            yield Node(concepts[concept], [(_EQUIVALENT, [definition])])
        else:
            yield _rule_class(outline, iris, concept, definition)
    yield from _individuals(outline, iris, memberships, objects)


def _properties(outline: Outline, iris: Iris) -> Iterator[Node]:
    for column in _own_columns(outline, iris):
        yield columns.data_property(iris.column(column.name), column, outline.language)
    yield from (Node(iri, [(TYPE, [_CLASS])]) for iri in _scope(iris))
    for sourced in source_columns(outline, iris).values():
        yield from sourced.declarations()


def _rule_class(outline: Outline, iris: Iris, concept: int, definition: Value) -> Node:
    """Where a concept has other members too, its rule is a subclass of it."""
    id = outline.ids[concept]
    return Node(
        iris.rule(id),
        [
            (TYPE, [_CLASS]),
            (_LABEL, tagged(typed_rule(outline.model, concept), outline)),
            (_AUXILIARY, [Literal("rule")]),
            (_EQUIVALENT, [definition]),
            (_SUBCLASS, [iris.concept(id)]),
        ],
    )


def _terminology(outline: Outline, iris: Iris, memberships: Memberships) -> Iterator[Node]:
    """The header, the properties and the classes. It adds to `memberships` what it leaves to be said of objects."""
    model = outline.model
    yield Node(iris.ontology, [(TYPE, [OWL.Ontology]), *about(outline, iris)])
    yield from _properties(outline, iris)

    concepts = list(map(iris.concept, outline.ids))
    memberships.append((model.homes, concepts))
    if isinstance(model, Rough):
        memberships.append((model.possible_homes, uppers := list(map(iris.upper, outline.ids))))
        classes = _asserted(outline, iris, concepts, uppers)
    else:
        classes = _defined(outline, iris, concepts)
    yield from _attributes(outline, iris, memberships)
    yield from classes
    yield from deprecations(outline, iris.concept, [_CLASS], _LABEL)


def _own_columns(outline: Outline, iris: Iris) -> list[Column]:
    ours = (column for column in outline.columns if column.name not in iris.properties)
    return [column for column in ours if columns.is_valued(column, outline.model.table)]


def _scope(iris: Iris) -> list[URIRef]:
    """The source's class, if the rows are its individuals. Other things that meet a rule are no members."""
    iri = iris.source.class_iri
    return [URIRef(iri)] if iri and not is_reserved(iri) else []


def _attributes(outline: Outline, iris: Iris, memberships: Memberships) -> Iterator[Node]:
    tests, sourced = attributes_of(outline), source_columns(outline, iris)
    classes = {name: iris.attribute(name) for name in tests}
    plain = {(test.column, *test.values): classes[name] for name, test in tests.items() if test.yes}

    def meaning(test: Condition) -> list[Value]:
        if not isinstance(outline.model, Defined):
            return []
        if test.column in sourced and test.yes and test.kind not in ("text", "path"):
            return [sourced[test.column].meaning(test)]
        if test.kind in columns.DATATYPES:
            return [columns.restriction(iris.column(test.column), test)]
        if not test.yes:
            return [Node(None, [(TYPE, [_CLASS]), (OWL.complementOf, [plain[test.column,]])])]
        if len(test.values) > 1:
            tags = Collection([plain[test.column, tag] for tag in test.values])
            return [Node(None, [(TYPE, [_CLASS]), (OWL.unionOf, [tags])])]
        return []

    for name, test in sorted(tests.items()):
        above = with_those_above(test.values)[-2:-1] if test.kind == "path" and len(test.values) == 1 else []
        yield Node(
            classes[name],
            [
                (TYPE, [_CLASS]),
                (_LABEL, tagged(name, outline)),
                (_AUXILIARY, [Literal("attribute")]),
                (_EQUIVALENT, meaning(test)),
                (_SUBCLASS, [plain[test.column, path] for path in above]),
            ],
        )
    memberships.append((stated(outline, list(tests.values())), list(classes.values())))


def _defined(outline: Outline, iris: Iris, concepts: list[URIRef]) -> Iterator[Node]:
    attribute, model = cache(iris.attribute), outline.model
    for entry in outline.entries():
        is_defined = not isinstance(model, Stating) or model.is_just_its_rule(entry.concept)
        # What is filed in a concept need not be of the source's class, so a mixed taxonomy's top is everything.
        scope = _scope(iris) if entry.concept or not isinstance(model, Stating) else []
        definition = _intersection([*scope, *map(attribute, entry.intent)])
        axioms: Properties = [
            (_EQUIVALENT, [definition] * is_defined),
            (_SUBCLASS, [concepts[each] for each in entry.parents]),
        ]
        yield _concept(concepts[entry.concept], entry, outline, iris, axioms)
        if entry.intent and not is_defined:
            yield _rule_class(outline, iris, entry.concept, definition)


def _asserted(outline: Outline, iris: Iris, lowers: list[URIRef], uppers: list[URIRef]) -> Iterator[Node]:
    for entry in outline.entries():
        upper = uppers[entry.concept]
        above = [lowers[parent] for parent in entry.parents] or _scope(iris)
        yield _concept(lowers[entry.concept], entry, outline, iris, [(_UPPER, [upper]), (_SUBCLASS, [*above, upper])])
        names_of_upper = [Literal(_possibly(text, language), lang=language) for language, text in entry.labels.items()]
        yield Node(
            upper,
            [
                (TYPE, [_CLASS]),
                (_LABEL, names_of_upper),
                (_DEFINITION, in_languages(entry.definitions)),
                (_AUXILIARY, [Literal("upper")]),
                (_SUBCLASS, [uppers[parent] for parent in entry.parents]),
            ],
        )
    language = outline.language
    for gone in deprecations(outline, iris.upper, [_CLASS], _LABEL, lambda text: _possibly(text, language)):
        yield Node(gone.subject, [*gone.properties, (_AUXILIARY, [Literal("upper")])])


def _possibly(label: str, language: str) -> str:
    """◇ is the sign for "possibly" that belongs to no language."""
    return f"{'possibly' if is_english(language) else '◇'} {label}"


def _concept(iri: URIRef, entry: Exported, outline: Outline, iris: Iris, axioms: Properties) -> Node:
    return Node(iri, [(TYPE, [_CLASS]), *in_words(entry, outline, iris, _LABEL), *axioms])


def _intersection(classes: list[URIRef]) -> Value:
    if len(classes) > 1:
        return Node(None, [(TYPE, [_CLASS]), (_INTERSECTION, [Collection(classes)])])
    return classes[0] if classes else OWL.Thing


def _individuals(outline: Outline, iris: Iris, memberships: Memberships, objects: Array) -> Iterator[Node]:
    valued = [(iris.column(column.name), column) for column in _own_columns(outline, iris)]
    sourced, scope = source_columns(outline, iris).values(), _scope(iris)
    in_order: list[tuple[Sets, Array, Any]] = []
    for sets, classes in memberships:
        order = np.argsort(np.array(list(map(str, classes)), object))
        in_order.append((sets, np.argsort(order), np.array(classes, object)[order]))
    for block in blocks("Writing objects", objects):
        asserted = [sets.take(block).renumbered(ranks).lists(classes) for sets, ranks, classes in in_order]
        values: list[tuple[URIRef, Sequence[Sequence[Value]]]] = [(each.iri, each.cells(block)) for each in sourced]
        values += [(iri, columns.cells(column, block)) for iri, column in valued]
        for row, member in enumerate(block.tolist()):
            name = outline.model.objects[member]
            types = [iri for rows in asserted for iri in rows[row]]
            given = [each for iri, cells in values if iri is TYPE for each in cells[row]]
            properties: Properties = [(TYPE, [_INDIVIDUAL, *scope, *given, *types]), object_labels(name, iris)]
            yield Node(
                iris.object(name), [*properties, *((iri, cells[row]) for iri, cells in values if iri is not TYPE)]
            )
