"""The four RDF syntaxes, a node at a time.

rdflib's serialisers need the whole graph in memory, and their order changes from one process to the next. These keep
the order of the nodes, and put each value on a line of its own so that a text diff shows only what changed. They rely
on valid IRIs, and on text without control characters.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import Any
from xml.sax.saxutils import escape, quoteattr

from rdflib import BNode, Literal, URIRef

from ontostore.export.nodes import TYPE, Collection, Node, Properties, Term, Value, flattened

Prefixes = dict[str, str]

# Narrower than Turtle allows, since older parsers read no escapes in a prefixed name.
_LOCAL_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]*")


def _abbreviator(prefixes: Prefixes, otherwise: str) -> Callable[[str], str]:
    """A function from an IRI to its prefixed name, or to the IRI in the format `otherwise`."""

    @cache
    def abbreviated(iri: str) -> str:
        text = str(iri)
        for prefix, namespace in prefixes.items():
            if text.startswith(namespace) and _LOCAL_NAME.fullmatch(text, len(namespace)):
                return f"{prefix}:{text[len(namespace) :]}"
        return otherwise.format(text)

    return abbreviated


def _quoted(literal: Literal, name: Callable[[str], str]) -> str:
    text = '"' + literal.replace("\\", "\\\\").replace('"', '\\"') + '"'
    if literal.language:
        return f"{text}@{literal.language}"
    return f"{text}^^{name(literal.datatype)}" if literal.datatype else text


def turtle(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    name = _abbreviator(prefixes, "<{}>")

    def written(value: Value) -> str:
        if type(value) is URIRef:
            return name(value)
        if isinstance(value, Literal):
            return _quoted(value, name)
        if isinstance(value, Collection):
            return f"( {' '.join(map(written, value.members))} )"
        assert isinstance(value, Node)
        return f"[ {listed(value.properties, ' ; ', ', ')} ]"

    def listed(properties: Properties, semicolon: str, comma: str) -> str:
        return semicolon.join(
            f"{'a' if predicate is TYPE else name(predicate)} {comma.join(map(written, values))}"
            for predicate, values in properties
            if values
        )

    yield from (f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in prefixes.items())
    for subject, properties in nodes:
        yield f"\n{name(str(subject))}\n    " + listed(properties, " ;\n    ", ",\n        ") + " .\n"


def ntriples(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    name = _abbreviator({}, "<{}>")

    def written(term: Term) -> str:
        if type(term) is URIRef:
            return name(term)
        return _quoted(term, name) if isinstance(term, Literal) else f"_:{term}"

    for node in nodes:
        for subject, statements in flattened(node):
            start = written(subject)
            yield "".join([f"{start} {name(predicate)} {written(value)} .\n" for predicate, value in statements])


def rdfxml(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    prefixes = {prefix: namespace for prefix, namespace in prefixes.items() if prefix}
    name = _abbreviator(prefixes, "{}")

    def reference(term: Term, attribute: str) -> str:
        return f"rdf:{'nodeID' if type(term) is BNode else attribute}={quoteattr(str(term))}"

    def element(tag: str, value: Term) -> str:
        if type(value) is not Literal:
            return f"    <{tag} {reference(value, 'resource')}/>\n"
        language = f' xml:lang="{value.language}"' if value.language else ""
        datatype = f' rdf:datatype="{value.datatype}"' if value.datatype else ""
        return f"    <{tag}{language}{datatype}>{escape(str(value))}</{tag}>\n"

    namespaces = "".join(f"\n    xmlns:{prefix}={quoteattr(namespace)}" for prefix, namespace in prefixes.items())
    yield f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF{namespaces}>\n'
    for node in nodes:
        for subject, statements in flattened(node):
            elements = "".join([element(name(predicate), value) for predicate, value in statements])
            yield f"  <rdf:Description {reference(subject, 'about')}>\n{elements}  </rdf:Description>\n"
    yield "</rdf:RDF>\n"


def jsonld(nodes: Iterable[Node], prefixes: Prefixes) -> Iterator[str]:
    prefixes = {prefix: namespace for prefix, namespace in prefixes.items() if prefix}
    name = _abbreviator(prefixes, "{}")
    dumped = json.JSONEncoder(ensure_ascii=False).encode

    def converted(value: Value) -> Any:
        if type(value) is URIRef:
            return {"@id": value}
        if isinstance(value, Literal):
            if value.language:
                return {"@value": value, "@language": value.language}
            return {"@value": value, "@type": name(value.datatype)} if value.datatype else value
        if isinstance(value, Collection):
            return {"@list": [*map(converted, value.members)]}
        assert isinstance(value, Node)
        return dict(members(value.properties))

    def members(properties: Properties) -> Iterator[tuple[str, list[Any]]]:
        for predicate, values in properties:
            if values and predicate is TYPE:
                yield "@type", [name(str(value)) for value in values]
            elif values:
                yield name(predicate), [*map(converted, values)]

    yield f'{{"@context": {json.dumps(prefixes, ensure_ascii=False, indent=2)},\n"@graph": ['
    for position, (subject, properties) in enumerate(nodes):
        lines = "".join(
            f',\n   "{key}": [' + ",\n     ".join(map(dumped, values)) + "]" for key, values in members(properties)
        )
        yield f'{"," if position else ""}\n  {{"@id": {dumped(subject)}{lines}}}'
    yield "\n]}\n"
