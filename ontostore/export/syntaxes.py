"""The four RDF syntaxes, a node at a time.

rdflib's serialisers need the whole graph in memory, and their order changes from one process to the next. These keep
the order of the nodes, and put each value on a line of its own so that a text diff shows only what changed. An
imported file may have any IRI and any text, so those are escaped.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from rdflib import RDF, BNode, Literal, URIRef

from ontostore.errors import InputError
from ontostore.export.nodes import TYPE, Collection, Node, Properties, Term, Value, flattened

Prefixes = dict[str, str]
Writers = dict[type, Callable[[Any], str]]  # by the type of value

# Narrower than Turtle allows, since older parsers read no escapes in a prefixed name.
_LOCAL_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*")
_RETURN = {"\r": "&#13;"}  # An XML parser would make a line feed of it.
_NOT_IN_IRI = re.compile(r'[\x00-\x20<>"{}|^`\\]')
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ELEMENT = re.compile(r"(.+?)([^\W\d][\w.-]*)")


class _Remembered(dict[Any, str]):
    """Most of a file is IRIs that occur many times. Looking one up here runs no Python code."""

    def __init__(self, write: Callable[[str], str]) -> None:
        self._write = write

    def __missing__(self, iri: URIRef) -> str:
        text = self[iri] = self._write(str(iri))
        return text


def _bracketed(iri: str) -> str:
    return "<" + _NOT_IN_IRI.sub(lambda sign: f"\\u{ord(sign[0]):04X}", iri) + ">"


def _abbreviator(prefixes: Prefixes, otherwise: Callable[[str], str]) -> Callable[[Any], str]:
    """A function from an IRI to its prefixed name, or to what it is written as `otherwise`."""

    def abbreviated(iri: str) -> str:
        for prefix, namespace in prefixes.items():
            if iri.startswith(namespace) and _LOCAL_NAME.fullmatch(iri, len(namespace)):
                return f"{prefix}:{iri[len(namespace) :]}"
        return otherwise(iri)

    return _Remembered(abbreviated).__getitem__


def _quoted(literal: Literal, name: Callable[[str], str]) -> str:
    text = '"' + literal.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n").replace("\r", "\\r") + '"'
    if language := literal.language:
        return f"{text}@{language}"
    return f"{text}^^{name(literal.datatype)}" if literal.datatype else text


def turtle(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    name = _abbreviator(prefixes, _bracketed)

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
        BNode: "_:{}".format,
        Literal: lambda literal: _quoted(literal, name),
        Collection: lambda items: f"( {' '.join(map(writers[type(items.members[0])], items.members))} )",
        Node: lambda node: f"[ {listed(node.properties, ' ; ', ', ')} ]",
    }
    yield from (f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in prefixes.items())
    for subject, properties in nodes:
        yield f"\n{writers[type(subject)](subject)}\n    " + listed(properties, " ;\n    ", ",\n        ") + " .\n"


def ntriples(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    name = _abbreviator({}, _bracketed)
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
    prefixes["rdf"], quoted = str(RDF), _Remembered(quoteattr).__getitem__
    by_namespace = {namespace: prefix for prefix, namespace in prefixes.items()}

    def element(predicate: str) -> str:
        """Its name, with its namespace if that has no prefix."""
        if not (parts := _ELEMENT.fullmatch(predicate)):
            raise InputError(f"RDF/XML cannot write the property {predicate!r}. Export as .ttl.")
        prefix = by_namespace.get(parts[1])
        return f"{prefix}:{parts[2]}" if prefix else f"{parts[2]} xmlns={quoted(parts[1])}"

    name = _Remembered(element).__getitem__

    def literal_element(tag: str, literal: Any) -> str:
        language = f' xml:lang="{literal.language}"' if literal.language else ""
        datatype = f" rdf:datatype={quoted(literal.datatype)}" if literal.datatype else ""
        return f"    <{tag}{language}{datatype}>{escape(str(literal), _RETURN)}</{tag.partition(' ')[0]}>\n"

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
            if sign := _NOT_IN_XML.search(body):
                raise InputError(f"XML cannot hold the character {sign[0]!r} in a text of {subject}. Export as .ttl.")
            yield f"  <rdf:Description rdf:{about}>\n{body}  </rdf:Description>\n"
    yield "</rdf:RDF>\n"


def jsonld(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    prefixes = {prefix: namespace for prefix, namespace in prefixes.items() if prefix}
    name, string = _abbreviator(prefixes, str), json.JSONEncoder(ensure_ascii=False).encode

    def value_object(literal: Literal) -> str:
        if language := literal.language:
            return f'{{"@value": {string(literal)}, "@language": "{language}"}}'
        datatype = literal.datatype
        return f'{{"@value": {string(literal)}, "@type": {string(name(datatype))}}}' if datatype else string(literal)

    def array(values: Sequence[Value], comma: str) -> str:
        return f"[{comma.join(map(writers[type(values[0])], values))}]"

    def members(properties: Properties, comma: str) -> list[str]:
        return [
            f'"@type": [{comma.join([string(name(value)) for value in values])}]'
            if predicate is TYPE
            else f"{string(name(predicate))}: {array(values, comma)}"
            for predicate, values in properties
            if values
        ]

    writers: Writers = {
        URIRef: _Remembered(lambda iri: f'{{"@id": {string(iri)}}}').__getitem__,
        BNode: '{{"@id": "_:{}"}}'.format,
        Literal: value_object,
        Collection: lambda items: f'{{"@list": {array(items.members, ", ")}}}',
        Node: lambda node: f"{{{', '.join(members(node.properties, ', '))}}}",
    }
    yield f'{{"@context": {json.dumps(prefixes, ensure_ascii=False, indent=2)},\n"@graph": ['
    for position, (subject, properties) in enumerate(nodes):
        lines = ",\n   ".join([writers[type(subject)](subject)[1:-1], *members(properties, ",\n     ")])
        yield f"{',' if position else ''}\n  {{{lines}}}"
    yield "\n]}\n"


def _each(before: str, texts: Iterable[str], after: str) -> str:
    """One or more texts, each between the same two."""
    return before + (after + before).join(texts) + after
