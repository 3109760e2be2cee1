"""Rows that came from RDF, in that source's own terms.

Its properties are declared and used, but given no range and not made functional: that is for the source to say.
"""

from collections.abc import Iterator

from rdflib import OWL, RDF, RDFS, XSD, Literal, URIRef

from ontostore.export import columns
from ontostore.export.iris import Iris
from ontostore.export.nodes import TYPE, Collection, Node, Properties, Value
from ontostore.export.outline import Outline
from ontostore.model.condition import Condition
from ontostore.model.rdf_source import IRI, RdfProperty, value_key
from ontostore.model.sets import Array
from ontostore.model.table import SET_KINDS, Column
from ontostore.text.formatting import number_text


class SourceColumn:
    def __init__(self, column: Column, own: RdfProperty, iris: Iris) -> None:
        self._column, self._own, self._iris = column, own, iris
        self._holds_classes = own.iri == str(RDF.type)
        self.iri = TYPE if self._holds_classes else URIRef(own.iri)

    def declarations(self) -> Iterator[Node]:
        links = self._own.datatype == IRI
        if not self._holds_classes:
            yield Node(self.iri, [(TYPE, [OWL.ObjectProperty if links else OWL.DatatypeProperty])])
        for key in sorted({*self._own.values, *self._column.words}) if links else ():
            yield Node(URIRef(self._term(key)), [(TYPE, [OWL.Class if self._holds_classes else OWL.NamedIndividual])])

    def _term(self, key: str) -> URIRef | Literal:
        """A value that the source never had, which a curator or another file brought, is written like the others."""
        value, kind = self._own.values.get(key), self._column.kind
        if self._own.datatype == IRI:
            return URIRef(value.text) if value else self._iris.value(self._column.name, key)
        if value:
            return Literal(value.text, value.lang or None, value.datatype or None, normalize=False)
        return (
            self._quantity(float(key))
            if kind in ("number", "date")
            else Literal(key == "yes" if kind == "cross" else key)
        )

    def _quantity(self, value: float) -> Literal:
        datatype = URIRef(self._own.datatype)
        if datatype in (XSD.double, XSD.float):
            return Literal(number_text(value), datatype=datatype, normalize=False)
        return columns.quantity(self._column.kind, value)

    def cells(self, rows: Array) -> list[list[URIRef | Literal]]:
        column = self._column
        values = column.values[rows].tolist()
        terms = {
            value: list(map(self._term, self._keys(value)))
            for value in set(column.values[rows][~column.missing[rows]].tolist())
        }
        return [terms.get(value, []) for value in values]

    def _keys(self, value: float) -> list[str]:
        if self._column.kind in SET_KINDS:
            return self._column.level_items[int(value)]
        return [value_key(self._column.kind, self._column.levels, value)]

    def meaning(self, condition: Condition) -> Value:
        """The class of all that meet the condition."""
        if condition.is_range:
            ends = columns.interval(URIRef(self._own.datatype), self._quantity, condition)
            return self._restriction([(OWL.someValuesFrom, [ends])])
        keys = sorted(condition.values) or ["yes" if condition.exactly is None else number_text(condition.exactly)]
        terms = list(map(self._term, keys))
        each: list[Value] = [
            term if self._holds_classes else self._restriction([(OWL.hasValue, [term])]) for term in terms
        ]
        return Node(None, [(TYPE, [OWL.Class]), (OWL.unionOf, [Collection(each)])]) if len(each) > 1 else each[0]

    def _restriction(self, test: Properties) -> Node:
        return Node(None, [(TYPE, [OWL.Restriction]), (OWL.onProperty, [self.iri]), *test])


def source_columns(outline: Outline, iris: Iris) -> dict[str, SourceColumn]:
    return {
        each.name: SourceColumn(each, own, iris) for each in outline.columns if (own := iris.properties.get(each.name))
    }


def object_labels(name: str, iris: Iris) -> tuple[URIRef, list[Literal]]:
    individual = iris.source.objects.get(name)
    labels = sorted(individual.labels.items()) if individual else ()
    return RDFS.label, [Literal(text, lang=tag or None) for tag, text in labels] or [Literal(name)]
