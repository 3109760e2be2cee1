"""An ontology as OWL, SKOS or a spreadsheet. rdflib loads only when RDF is asked for."""

from collections.abc import Iterable
from types import ModuleType
from typing import TYPE_CHECKING

from ontostore.export.formats import checked_form, checked_syntax
from ontostore.export.outline import Outline
from ontostore.export.spreadsheet import spreadsheet

if TYPE_CHECKING:
    from rdflib import Graph

    from ontostore.export.rdf import Descriptions


def _rdf() -> ModuleType:
    from ontostore.export import rdf

    return rdf


def to_graph(outline: Outline, form: str) -> "Graph":
    """The OWL or SKOS form, in memory."""
    return _rdf().graph(outline, checked_form(form, tuple(_rdf().FORMS)))


def document(outline: Outline, form: str, syntax: str) -> Iterable[bytes]:
    """A concept at a time. `syntax` is an extension, such as `ttl`, or a name, such as `turtle`."""
    syntax = checked_syntax(form, syntax)
    pieces = spreadsheet(outline) if syntax == "csv" else _rdf().document(outline, checked_form(form), syntax)
    return map(str.encode, pieces)


def descriptions(outline: Outline) -> "Descriptions":
    return _rdf().Descriptions(outline)
