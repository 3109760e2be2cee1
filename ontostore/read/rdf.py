"""Parsing an RDF file, and naming its nodes.

Only the file's own bytes are read. Imports are not followed, and remote contexts and external entities are refused.
"""

import json
import logging
import os
import re
from collections import defaultdict
from xml.parsers import expat

from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontostore.errors import InputError
from ontostore.model import rdf_words
from ontostore.read.encodings import decode
from ontostore.read.space import parse_json
from ontostore.read.text import name_of, read_bytes
from ontostore.text.names import clean_name

_FILE_BYTES = 2**26  # rdflib's graph needs about thirty times as much memory
BASE = "http://ontostore.invalid/"  # or relative IRIs would depend on the working folder
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<([?!]|[\w:.-]+\s)|\xff\xfe<|\xfe\xff\0<")
BUILT_IN = tuple(map(str, (RDF, RDFS, OWL, SKOS)))


def local_name(node: Node) -> str:
    if isinstance(node, URIRef):
        return rdf_words.local_name(str(node))
    return (isinstance(node, Literal) and clean_name(str(node))) or "unnamed"


def _texts(graph: Graph, node: Node, predicate: URIRef) -> dict[str, tuple[str, ...]]:
    by_language: dict[str, set[str]] = defaultdict(set)
    for value in graph.objects(node, predicate):
        if isinstance(value, Literal) and (text := clean_name(str(value))):
            by_language[(value.language or "").lower()].add(text)
    return {tag: tuple(sorted(texts)) for tag, texts in sorted(by_language.items())}


def labels_of(graph: Graph, node: Node) -> dict[str, str]:
    """One for each language."""
    found = _texts(graph, node, RDFS.label) | _texts(graph, node, SKOS.prefLabel)
    return {tag: texts[0] for tag, texts in found.items()}


def label_of(graph: Graph, node: Node) -> str:
    """An untagged label, else an English one, else any, else the end of the IRI."""
    labels = [
        (bool(label.language), not (label.language or "").startswith("en"), text)
        for predicate in (SKOS.prefLabel, RDFS.label)
        for label in graph.objects(node, predicate)
        if isinstance(label, Literal) and (text := clean_name(str(label)))
    ]
    return min(labels)[2] if labels else local_name(node)


def parsed(path: str | os.PathLike[str], suffix: str, into: Graph | None = None, base: str = BASE) -> Graph:
    """What is parsed `into` a graph that takes less memory may be larger."""
    where, raw = name_of(path), read_bytes(path, _FILE_BYTES if into is None else 4 * _FILE_BYTES)
    data: str | bytes
    if suffix == ".jsonld":
        document = parse_json(raw, where)
        _refuse_remote_contexts(document, where)
        syntax, data = "json-ld", json.dumps(document)
    elif suffix != ".nt" and _XML_START.match(raw):
        syntax, data = "xml", raw
    else:
        syntax, data = "nt" if suffix == ".nt" else "turtle", decode(raw, where).text
    logger = logging.getLogger("rdflib")
    level = logger.level
    logger.setLevel(logging.CRITICAL)  # it logs a traceback for each odd literal, and we read none of them
    try:
        if syntax == "xml":
            _check_xml(raw, where)
        graph = (Graph() if into is None else into).parse(data=data, format=syntax, publicID=base)
        for named in list(graph.store.contexts()):  # a JSON-LD file may keep its statements in named graphs
            if named != graph:
                graph += named
        return graph
    except InputError:
        raise
    except Exception as error:  # rdflib's parsers share no error type
        cause = "it ends within a statement" if isinstance(error, IndexError) else clean_name(str(error))[:200]
        raise InputError(f"{where} is not valid RDF ({syntax}): {cause}. Save it as Turtle or RDF/XML.") from None
    finally:
        logger.setLevel(level)


def _refuse_remote_contexts(document: object, where: str) -> None:
    waiting = [(document, False)]
    while waiting:
        value, names_context = waiting.pop()
        if isinstance(value, dict):
            waiting += [(item, key in ("@context", "@import")) for key, item in value.items()]
        elif isinstance(value, list):
            waiting += [(item, names_context) for item in value]
        elif names_context and isinstance(value, str):
            raise InputError(
                f"{where} refers to the JSON-LD context {value[:200]!r}, and nothing is ever fetched. "
                "Write the context into the file, or save it as Turtle."
            )


def _check_xml(data: bytes, where: str) -> None:
    """Editors abbreviate namespaces by entities, so those stay. Others name files, or expand without end."""

    def declared(name: str, _parameter: bool, value: str | None, *_: object) -> None:
        if value is None or len(value) > 500 or re.search(r"&(?!#|amp;)", value):
            raise InputError(
                f"{where} declares the XML entity {name!r}, which is external, nested or long. "
                "Write its text in place, or save the file as Turtle."
            )

    def opened(element: str, attributes: dict[str, str]) -> None:
        parser.StartElementHandler = None
        if element == f"{OWL} Ontology" and not any(name.startswith(str(RDF)) for name in attributes):
            raise InputError(f"{where} is OWL/XML, which is not RDF. Save it as Turtle or RDF/XML, as Protégé can.")

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.EntityDeclHandler, parser.StartElementHandler = declared, opened
    parser.Parse(data, True)
