"""The statements of an RDF file as plain text, in the file's own order."""

import os
import warnings
from typing import Any

import rdflib
from rdflib import Graph, Literal, URIRef
from rdflib.plugins.stores.memory import Memory

from ontostore.model.triples import Statement, literal
from ontostore.read.rdf import BASE, parsed


class _Terms(dict[Any, str]):
    """Blank nodes are numbered as they come, so that one file always gives the same terms."""

    blanks = 0

    def __missing__(self, node: Any) -> str:
        self.blanks += not isinstance(node, URIRef)
        term = self[node] = _whole(f"<{node!s}") if isinstance(node, URIRef) else f"_{self.blanks}"
        return term


def _whole(text: str) -> str:
    """rdflib leaves the two halves of an escaped emoji apart."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class _Gatherer(Memory):
    """A store that builds no index, and so takes a fraction of the time and the memory."""

    def __init__(self) -> None:
        super().__init__()
        self.statements: dict[str, dict[Statement, None]] = {}
        self._terms = _Terms()

    def add(self, triple: Any, context: Any, quoted: bool = False) -> None:
        (subject, predicate, value), terms = triple, self._terms
        if type(value) is Literal:
            value = _whole(literal(str(value), value.language or "", str(value.datatype or "")))
        else:
            value = terms[value]
        self.statements.setdefault(terms[subject], {})[terms[predicate], value] = None


def read_statements(
    path: str | os.PathLike[str], suffix: str, base: str | None = None
) -> tuple[dict[str, list[Statement]], dict[str, str]]:
    """By subject, and the file's prefixes."""
    gatherer, was_normalising = _Gatherer(), rdflib.NORMALIZE_LITERALS
    rdflib.NORMALIZE_LITERALS = False  # or "01" would come back as "1"
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed(path, suffix, Graph(gatherer, bind_namespaces="none"), base or BASE)
    finally:
        rdflib.NORMALIZE_LITERALS = was_normalising
    prefixes = {prefix: str(namespace) for prefix, namespace in gatherer.namespaces()}
    return {subject: list(own) for subject, own in gatherer.statements.items()}, prefixes
