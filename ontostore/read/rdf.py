"""A crisp ontology from OWL, RDFS or SKOS: named classes or concepts, each with its members and its children's.

Only the file's own bytes are read. Imports are not followed, and remote contexts and external entities are refused.
"""

import json
import logging
import os
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import unquote
from xml.parsers import expat

from rdflib import DC, DCTERMS, FOAF, OWL, RDF, RDFS, SDO, SKOS, Graph, Literal, URIRef
from rdflib.term import Node

from ontostore.errors import InputError, TooLargeError
from ontostore.model import rdf_terms
from ontostore.model.concept_words import Words
from ontostore.model.sets import Sets
from ontostore.model.space import Given
from ontostore.read.encodings import decode
from ontostore.read.space import parse_json
from ontostore.read.text import name_of, read_bytes
from ontostore.text.formatting import counted
from ontostore.text.names import clean_name, distinct_names

_FILE_BYTES = 2**26  # rdflib needs about thirty times as much memory
_MAX_MEMBERSHIPS = 30_000_000
BASE = "http://ontostore.invalid/"  # or relative IRIs would depend on the working folder
_XML_START = re.compile(rb"(\xef\xbb\xbf)?\s*<([?!]|[\w:.-]+\s)|\xff\xfe<|\xfe\xff\0<")
_KINDS = (OWL.Class, RDFS.Class, SKOS.Concept, SKOS.Collection)
_UP = (RDFS.subClassOf, SKOS.broader, SKOS.broaderTransitive, OWL.equivalentClass)
_DOWN = (SKOS.narrower, SKOS.narrowerTransitive, OWL.equivalentClass)
_MEMBER_OF = (RDF.type, DCTERMS.subject, DC.subject, SDO.about, FOAF.topic, URIRef(f"{SKOS}subject"))
_HAS_MEMBER = (SKOS.member, RDFS.member, SKOS.example)
BUILT_IN = tuple(map(str, (RDF, RDFS, OWL, SKOS)))


def read_rdf(path: str | os.PathLike[str], suffix: str | None = None) -> Given:
    """The syntax is the one that `suffix` names, or else the file's own."""
    graph, where = parsed(path, suffix or Path(path).suffix.lower()), name_of(path)
    links = [*_pairs(graph, _UP), *((child, parent) for parent, child in _pairs(graph, _DOWN))]
    declared = {node for kind in _KINDS for node in graph.subjects(RDF.type, kind)}.union(*links)
    auxiliary = set(graph.subjects(URIRef(rdf_terms.AUXILIARY)))
    classes = {node for node in declared - auxiliary if isinstance(node, URIRef) and not str(node).startswith(BUILT_IN)}
    above = defaultdict(list)
    for child, parent in links:
        above[child].append(parent)

    stated = [*_pairs(graph, _MEMBER_OF), *((member, kind) for kind, member in _pairs(graph, _HAS_MEMBER))]
    for kind, members in graph.subject_objects(OWL.oneOf):
        stated += [(member, kind) for member in _items(graph, members)]
    direct: dict[Node, set[Node]] = defaultdict(set)
    for member, kind in stated:
        if kind in classes or kind in above or kind in (OWL.Thing, OWL.NamedIndividual):
            direct[kind].add(member)
    # SKOS collections hold concepts, which are not objects.
    nodes = sorted({member for members in direct.values() for member in members} - declared, key=str)
    nodes.sort(key=lambda node: label_of(graph, node))
    numbers = {node: number for number, node in enumerate(nodes)}

    extents: dict[Node, set[int]] = defaultdict(set)
    memberships = 0
    for kind, held in direct.items():
        own = {numbers[member] for member in held if member in numbers}
        for ancestor in _ancestors(kind, above, auxiliary) & classes if own else ():
            memberships += len(own)
            extents[ancestor] |= own
        if memberships > _MAX_MEMBERSHIPS:
            raise TooLargeError(f"{where} has more than {_MAX_MEMBERSHIPS:,} memberships. Give a part of it.")
    if not extents:
        raise InputError(
            f"{where} has no class or SKOS concept with members, and only sets of objects can be approximated. "
            "State members with rdf:type or dcterms:subject. Imports are not followed."
        )
    kept = sorted(extents, key=lambda node: (label_of(graph, node), str(node)))
    return Given(
        distinct_names(label_of(graph, node) for node in nodes),
        names=distinct_names(label_of(graph, node) for node in kept),
        words=[_words(graph, node) for node in kept],
        object_labels=[labels_of(graph, node) for node in nodes],
        sets=Sets.of(extents[node] for node in kept),
        aliases=[(local_name(node), clean_name(str(node))) for node in nodes],
        notes=_notes_on_literals(graph),
    )


def _notes_on_literals(graph: Graph) -> list[str]:
    """A link to the text "tool" is none to the concept of that name, though its author surely meant one."""
    notes = []
    for predicate in dict.fromkeys((*_UP, *_DOWN, RDF.type, DCTERMS.subject)):
        if found := sorted(
            (local_name(node), str(text)) for node, text in _pairs(graph, (predicate,)) if isinstance(text, Literal)
        ):
            name, text = found[0]
            notes.append(
                f"Passed over {counted(len(found), 'statement')} with text where an IRI belongs, such as "
                f'{name} {graph.qname(predicate)} "{clean_name(text)[:60]}".'
            )
    return notes


def _pairs(graph: Graph, predicates: tuple[URIRef, ...]) -> list[tuple[Node, Node]]:
    return [pair for predicate in predicates for pair in graph.subject_objects(predicate)]


def _items(graph: Graph, head: Node) -> list[Node]:
    try:
        return list(graph.items(head))
    except ValueError:
        raise InputError("An owl:oneOf list runs in a circle. End it with rdf:nil.") from None


def _ancestors(start: Node, above: dict[Node, list[Node]], avoided: set[Node]) -> set[Node]:
    found, waiting = set(), [start]
    while waiting:
        if (node := waiting.pop()) not in found and node not in avoided:
            found.add(node)
            waiting += above.get(node, ())
    return found


def local_name(node: Node) -> str:
    if isinstance(node, URIRef):
        return clean_name(unquote(re.split(r"[#/:]", str(node).rstrip("#/"))[-1])) or "unnamed"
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


def _words(graph: Graph, node: Node) -> Words:
    """Its labels and synonyms, unless its one name says it all."""
    words: Words = {"label": {tag: (text,) for tag, text in labels_of(graph, node).items()}}
    if not any(words["label"]):
        return {}
    if synonyms := _texts(graph, node, SKOS.altLabel):
        words["synonyms"] = synonyms
    return words


def label_of(graph: Graph, node: Node) -> str:
    """An untagged label, else an English one, else any, else the end of the IRI."""
    labels = [
        (bool(label.language), not (label.language or "").startswith("en"), text)
        for predicate in (SKOS.prefLabel, RDFS.label)
        for label in graph.objects(node, predicate)
        if isinstance(label, Literal) and (text := clean_name(str(label)))
    ]
    return min(labels)[2] if labels else local_name(node)


def parsed(path: str | os.PathLike[str], suffix: str) -> Graph:
    where, raw = name_of(path), read_bytes(path, _FILE_BYTES)
    data: str | bytes
    if suffix == ".jsonld":
        document = parse_json(raw, where)
        _refuse_remote_contexts(document, where)
        syntax, data = "json-ld", json.dumps(document)
    elif suffix in (".owl", ".rdf") and _XML_START.match(raw):
        syntax, data = "xml", raw
    else:
        syntax, data = "nt" if suffix == ".nt" else "turtle", decode(raw, where).text
    logger = logging.getLogger("rdflib")
    level = logger.level
    logger.setLevel(logging.CRITICAL)  # it logs a traceback for each odd literal, and we read none of them
    try:
        if syntax == "xml":
            _check_xml(raw, where)
        graph = Graph().parse(data=data, format=syntax, publicID=BASE)
        for named in list(graph.store.contexts()):  # a JSON-LD file may keep its statements in named graphs
            if named != graph:
                graph += named
        return graph
    except InputError:
        raise
    except Exception as error:  # rdflib's parsers share no error type
        cause = clean_name(str(error))[:200]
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
