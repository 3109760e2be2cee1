"""The four RDF syntaxes, a node at a time.

rdflib's serialisers need the whole graph in memory, and their order changes from one process to the next. These keep
the order of the nodes, and put each value on a line of its own so that a text diff shows only what changed. They rely
on valid IRIs, and on text that XML can hold.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any
from xml.sax.saxutils import escape

from rdflib import BNode, Literal, URIRef

from ontostore.export.nodes import TYPE, Collection, Node, Properties, Term, Value, flattened

Prefixes = dict[str, str]
Writers = dict[type, Callable[[Any], str]]  # by the type of value

# Narrower than Turtle allows, since older parsers read no escapes in a prefixed name.
_LOCAL_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*")
_RETURN = {"\r": "&#13;"}  # An XML parser would make a line feed of it.


class _Remembered(dict[Any, str]):
    """Most of a file is IRIs that occur many times. Looking one up here runs no Python code."""

    def __init__(self, write: Callable[[str], str]) -> None:
        self._write = write

    def __missing__(self, iri: URIRef) -> str:
        text = self[iri] = self._write(str(iri))
        return text


def _abbreviator(prefixes: Prefixes, otherwise: str) -> Callable[[Any], str]:
    """A function from an IRI to its prefixed name, or to the IRI in the format `otherwise`."""

    def abbreviated(iri: str) -> str:
        for prefix, namespace in prefixes.items():
            if iri.startswith(namespace) and _LOCAL_NAME.fullmatch(iri, len(namespace)):
                return f"{prefix}:{iri[len(namespace) :]}"
        return otherwise.format(iri)

    return _Remembered(abbreviated).__getitem__


def _quoted(literal: Literal, name: Callable[[str], str]) -> str:
    text = '"' + literal.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'
    if language := literal.language:
        return f"{text}@{language}"
    return f"{text}^^{name(literal.datatype)}" if literal.datatype else text


def turtle(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    name = _abbreviator(prefixes, "<{}>")

    def listed(properties: Properties, semicolon: str, comma: str) -> str:
        return semicolon.join(
            [
                f"{'a' if predicate is TYPE else name(predicate)} {comma.join(map(writers[type(values[0])], values))}"
                for predicate, values in properties
                if values
            ]
        )

    writers: Writers = {
        URIRef: name,
        Literal: lambda literal: _quoted(literal, name),
        Collection: lambda items: f"( {' '.join(map(writers[type(items.members[0])], items.members))} )",
        Node: lambda node: f"[ {listed(node.properties, ' ; ', ', ')} ]",
    }
    yield from (f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in prefixes.items())
    for subject, properties in nodes:
        yield f"\n{name(subject)}\n    " + listed(properties, " ;\n    ", ",\n        ") + " .\n"


def ntriples(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    name = _abbreviator({}, "<{}>")
    writers: Writers = {URIRef: name, Literal: lambda literal: _quoted(literal, name), BNode: "_:{}".format}
    for node in nodes:
        lines = []
        for subject, statements in flattened(node):
            start = writers[type(subject)](subject)
            for predicate, values in statements:
                lines.append(_each(f"{start} {name(predicate)} ", map(writers[type(values[0])], values), " .\n"))
        yield "".join(lines)


def rdfxml(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    prefixes = {prefix: namespace for prefix, namespace in prefixes.items() if prefix}
    name, quoted = _abbreviator(prefixes, "{}"), _Remembered(lambda iri: f'"{escape(iri)}"').__getitem__

    def literal_element(tag: str, literal: Any) -> str:
        language = f' xml:lang="{literal.language}"' if literal.language else ""
        datatype = f' rdf:datatype="{literal.datatype}"' if literal.datatype else ""
        return f"    <{tag}{language}{datatype}>{escape(str(literal), _RETURN)}</{tag}>\n"

    def elements(tag: str, values: Sequence[Term]) -> str:
        if type(values[0]) is URIRef:
            return _each(f"    <{tag} rdf:resource=", map(quoted, values), "/>\n")
        if type(values[0]) is BNode:
            return _each(f'    <{tag} rdf:nodeID="', values, '"/>\n')
        return "".join([literal_element(tag, literal) for literal in values])

    namespaces = "".join(f'\n    xmlns:{prefix}="{escape(namespace)}"' for prefix, namespace in prefixes.items())
    yield f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF{namespaces}>\n'
    for node in nodes:
        for subject, statements in flattened(node):
            about = f'nodeID="{subject}"' if type(subject) is BNode else f"about={quoted(subject)}"
            body = "".join([elements(name(predicate), values) for predicate, values in statements])
            yield f"  <rdf:Description rdf:{about}>\n{body}  </rdf:Description>\n"
    yield "</rdf:RDF>\n"


def jsonld(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    prefixes = {prefix: namespace for prefix, namespace in prefixes.items() if prefix}
    name, string = _abbreviator(prefixes, "{}"), json.JSONEncoder(ensure_ascii=False).encode

    def value_object(literal: Literal) -> str:
        if language := literal.language:
            return f'{{"@value": {string(literal)}, "@language": "{language}"}}'
        datatype = literal.datatype
        return f'{{"@value": {string(literal)}, "@type": "{name(datatype)}"}}' if datatype else string(literal)

    def array(values: Sequence[Value], comma: str) -> str:
        return f"[{comma.join(map(writers[type(values[0])], values))}]"

    def members(properties: Properties, comma: str) -> list[str]:
        return [
            f'"@type": [{comma.join([string(name(value)) for value in values])}]'
            if predicate is TYPE
            else f'"{name(predicate)}": {array(values, comma)}'
            for predicate, values in properties
            if values
        ]

    writers: Writers = {
        URIRef: _Remembered('{{"@id": "{}"}}'.format).__getitem__,
        Literal: value_object,
        Collection: lambda items: f'{{"@list": {array(items.members, ", ")}}}',
        Node: lambda node: f"{{{', '.join(members(node.properties, ', '))}}}",
    }
    yield f'{{"@context": {json.dumps(prefixes, ensure_ascii=False, indent=2)},\n"@graph": ['
    for position, (subject, properties) in enumerate(nodes):
        lines = ",\n   ".join([f'"@id": "{subject}"', *members(properties, ",\n     ")])
        yield f"{',' if position else ''}\n  {{{lines}}}"
    yield "\n]}\n"


def _each(before: str, texts: Iterable[str], after: str) -> str:
    """One or more texts, each between the same two."""
    return before + (after + before).join(texts) + after
