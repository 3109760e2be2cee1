"""A table's columns in OWL: data properties, their values, and the restrictions that attributes stand for.

Numbers are `xsd:decimal` and dates `xsd:dateTime`. OWL 2 has no `xsd:date`, and its doubles are disjoint from its
integers, so a value written as `4` would fall in no interval of doubles.
"""

import math
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import lru_cache, partial

from rdflib import OWL, RDFS, XSD, Literal, URIRef

from ontostore.export.nodes import TYPE, Collection, Node, Properties
from ontostore.model.condition import Condition
from ontostore.model.sets import Array
from ontostore.model.table import Column, Table
from ontostore.text.formatting import number_text

DATATYPES = {"category": XSD.string, "number": XSD.decimal, "date": XSD.dateTime}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LAST_MILLISECOND = 253_402_300_799_999  # Databases write the end of 9999 for "never", and a float rounds it up.


def is_valued(column: Column, table: Table | None) -> bool:
    """Whether it is a data property. Crosses, tags and paths are classes instead, unless they are the label."""
    return column.kind in (*DATATYPES, "text") or bool(table and column is table.label)


def data_property(iri: URIRef, column: Column, language: str) -> Node:
    return Node(
        iri,
        [
            (TYPE, [OWL.DatatypeProperty, *([] if column.kind in ("tags", "path") else [OWL.FunctionalProperty])]),
            (RDFS.label, [Literal(column.name, lang=language)]),
            (RDFS.range, [DATATYPES.get(column.kind, XSD.string)]),
        ],
    )


def cells(column: Column, rows: Array) -> list[list[Literal]]:
    """For each row its values, or nothing where it has a gap."""
    values = column.values[rows].tolist()
    if column.kind in ("number", "date"):
        literals = {value: [quantity(column.kind, value)] for value in set(values) if math.isfinite(value)}
    else:
        literals = {value: list(map(Literal, column.level_items[value])) for value in set(values) if value >= 0}
    return [literals.get(value, []) for value in values]


def restriction(iri: URIRef, condition: Condition) -> Node:
    """The class of all that meet the condition."""
    kind = condition.kind
    test: Properties
    if condition.is_range:
        test = [(OWL.someValuesFrom, [interval(DATATYPES[kind], partial(quantity, kind), condition)])]
    elif condition.exactly is not None:
        test = [(OWL.hasValue, [quantity(kind, condition.exactly)])]
    elif len(condition.values) == 1:
        test = [(OWL.hasValue, [Literal(condition.values[0])])]
    else:
        words = Collection([Literal(word) for word in sorted(condition.values)])
        test = [(OWL.someValuesFrom, [Node(None, [(TYPE, [RDFS.Datatype]), (OWL.oneOf, [words])])])]
    return Node(None, [(TYPE, [OWL.Restriction]), (OWL.onProperty, [iri]), *test])


def interval(datatype: URIRef, literal: Callable[[float], Literal], condition: Condition) -> Node | URIRef:
    ends = ((XSD.minInclusive, condition.min), (XSD.maxExclusive, condition.below))
    facets = [Node(None, [(facet, [literal(end)])]) for facet, end in ends if end is not None]
    if not facets:
        return datatype
    return Node(
        None,
        [(TYPE, [RDFS.Datatype]), (OWL.onDatatype, [datatype]), (OWL.withRestrictions, [Collection(facets)])],
    )


@lru_cache(1 << 16)  # rdflib is slow to make a literal, and the same values occur in many blocks and columns.
def quantity(kind: str, value: float) -> Literal:
    # The shortest decimals that name two floats are ordered as the floats are, so a value stays on its side of a cut.
    exact = Decimal(number_text(value))
    if kind == "number":
        return Literal(f"{exact:f}", datatype=DATATYPES[kind])
    # HermiT refuses more than milliseconds, even the zeros that rdflib would add. Rounding down keeps a moment that is
    # just before a cut before it.
    moment = _EPOCH + timedelta(milliseconds=min(math.floor(exact * 1000), _LAST_MILLISECOND))
    text = moment.isoformat(timespec="milliseconds" if moment.microsecond else "seconds")
    return Literal(text, datatype=DATATYPES[kind], normalize=False)
