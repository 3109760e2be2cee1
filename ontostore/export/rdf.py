"""Joins a form, which yields nodes, to a syntax or to an rdflib graph."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from rdflib import Graph

from ontostore.export.formats import source_form
from ontostore.export.iris import Iris
from ontostore.export.kept import KeptFile
from ontostore.export.nodes import Node, flattened
from ontostore.export.outline import Outline
from ontostore.export.owl import owl
from ontostore.export.skos import one_concept, skos
from ontostore.export.syntaxes import jsonld, ntriples, rdfxml, turtle

FORMS = {"owl": owl, "skos": skos}
_SYNTAXES = {"turtle": turtle, "ntriples": ntriples, "rdfxml": rdfxml, "jsonld": jsonld}


def _nodes(outline: Outline, form: str) -> tuple[Iterable[Node], dict[str, str]]:
    """With the prefixes. An imported file comes back in its own form as it was, but for the edits."""
    iris = Iris(outline.publication, outline.curated)
    if source_form(outline.model) == form:
        kept = KeptFile(outline, iris)
        return kept.nodes(), kept.prefixes()
    return FORMS[form](outline, iris), iris.prefixes


def graph(outline: Outline, form: str) -> Graph:
    (nodes, prefixes), filled = _nodes(outline, form), Graph(bind_namespaces="none")
    for prefix, namespace in prefixes.items():
        filled.bind(prefix, namespace)
    with _quietly():
        for node in nodes:
            for subject, statements in flattened(node):
                for predicate, values in statements:
                    for value in values:
                        filled.add((subject, predicate, value))
    return filled


def document(outline: Outline, form: str, syntax: str) -> Iterator[str]:
    with _quietly():
        yield from _SYNTAXES[syntax](*_nodes(outline, form))


def excerpt(outline: Outline, concept: int, syntax: str) -> Iterator[str]:
    iris = Iris(outline.publication, outline.curated)
    return _SYNTAXES[syntax]([one_concept(outline, iris, concept)], iris.prefixes)


@contextmanager
def _quietly() -> Iterator[None]:
    """rdflib logs a traceback for each odd literal or IRI of an imported file."""
    logger = logging.getLogger("rdflib.term")
    was_disabled, logger.disabled = logger.disabled, True
    try:
        yield
    finally:
        logger.disabled = was_disabled
