"""RDF a subject at a time, in rdflib's terms. The forms yield nodes; the graph and every syntax consume them."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from rdflib import RDF, BNode, Literal, URIRef

from ontostore.text.names import id_of

Term = URIRef | BNode | Literal


class Node(NamedTuple):
    subject: URIRef | BNode | None  # None for a blank node that is nested where it is used
    properties: "Properties"


class Collection(NamedTuple):
    """An RDF list of one or more members of one type."""

    members: Sequence["Value"]


Value = URIRef | BNode | Literal | Node | Collection
# A property has any number of values, all of one type, so that a writer need look only at the first.
Properties = list[tuple[URIRef, Sequence[Value]]]
Statements = list[tuple[URIRef, Sequence[Term]]]  # with one or more values, none nested

# Looking a term up in one of rdflib's namespaces is slow enough to matter for each concept.
TYPE, _FIRST, _REST, _NIL = RDF.type, RDF.first, RDF.rest, RDF.nil


def flattened(node: Node) -> Iterator[tuple[URIRef | BNode, Statements]]:
    """A node and the blank nodes within it. Those are numbered after their subject, so they are the same every time."""
    assert node.subject is not None
    pending: list[tuple[URIRef | BNode, Properties]] = [(node.subject, node.properties)]
    numbers = count(1)
    stem = ""
    while pending:
        subject, properties = pending.pop()
        statements: Statements = []
        for predicate, values in properties:
            if not values:
                continue
            if isinstance(values[0], str):
                statements.append((predicate, values))  # type: ignore[arg-type]
                continue
            stem = stem or id_of(node.subject)[:20]
            blanks = [BNode(f"b{stem}n{next(numbers)}") for _ in values]
            statements.append((predicate, blanks))
            pending += zip(blanks, map(_nested, values), strict=True)
        yield subject, statements


def _nested(value: Value) -> Properties:
    if isinstance(value, Collection):
        first, *rest = value.members
        return [(_FIRST, [first]), (_REST, [Collection(rest) if rest else _NIL])]
    assert isinstance(value, Node)
    return value.properties
