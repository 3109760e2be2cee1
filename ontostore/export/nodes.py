"""RDF a subject at a time, in rdflib's terms. The forms yield nodes; the graph and every syntax consume them."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from rdflib import RDF, BNode, Literal, URIRef

from ontostore.model.names import id_of

Term = URIRef | BNode | Literal


class Node(NamedTuple):
    subject: URIRef | None  # None for a blank node, which is nested where it is used
    properties: "Properties"


class Collection(NamedTuple):
    """An RDF list, never empty."""

    members: Sequence["Value"]


Value = URIRef | Literal | Node | Collection
Properties = list[tuple[URIRef, Sequence[Value]]]  # a property may have no values
Statements = list[tuple[URIRef, Term]]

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
            for value in values:
                if isinstance(value, str):
                    statements.append((predicate, value))
                    continue
                stem = stem or id_of(node.subject)[:20]
                blank = BNode(f"b{stem}n{next(numbers)}")
                statements.append((predicate, blank))
                pending.append((blank, value.properties if isinstance(value, Node) else _first_cell(value)))
        yield subject, statements


def _first_cell(collection: Collection) -> Properties:
    first, *rest = collection.members
    return [(_FIRST, [first]), (_REST, [Collection(rest) if rest else _NIL])]
