"""An ontology as OWL, SKOS or a spreadsheet. rdflib loads only when RDF is asked for."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from ontostore.export.formats import MEDIA_TYPES, Form, checked_form, checked_syntax
from ontostore.export.outline import Outline, exported_concepts
from ontostore.export.publication import Publication
from ontostore.files import replacing
from ontostore.model.ontology import Model

if TYPE_CHECKING:
    from rdflib import Graph

__all__ = [
    "MEDIA_TYPES",
    "Form",
    "Publication",
    "describe_concept",
    "exported_concepts",
    "stream_export",
    "to_graph",
    "write_export",
]


def to_graph(model: Model, form: str, publication: Publication) -> "Graph":
    """The OWL or SKOS form, in memory."""
    from ontostore.export import rdf

    return rdf.graph(Outline(model, publication), checked_form(form, ("owl", "skos")))


def write_export(
    model: Model, form: str, publication: Publication, path: str | os.PathLike[str], syntax: str | None = None
) -> None:
    """Write a file, by default in the syntax that its extension names. On failure an earlier file stays as it was."""
    syntax = checked_syntax(form, syntax or Path(path).suffix)
    with replacing(path) as stream:
        stream_export(model, form, publication, syntax, stream)


def stream_export(model: Model, form: str, publication: Publication, syntax: str, stream: BinaryIO) -> None:
    """Write a concept at a time. `syntax` is an extension, such as `ttl`, or a name, such as `turtle`."""
    syntax = checked_syntax(form, syntax)
    outline = Outline(model, publication)
    if syntax == "csv":
        from ontostore.export.spreadsheet import spreadsheet

        pieces = spreadsheet(outline)
    else:
        from ontostore.export import rdf

        pieces = rdf.document(outline, checked_form(form), syntax)
    for piece in pieces:
        stream.write(piece.encode())


def describe_concept(model: Model, concept: int, publication: Publication, syntax: str) -> bytes:
    """What the SKOS form says of one concept."""
    from ontostore.export import rdf

    return "".join(rdf.excerpt(Outline(model, publication), concept, checked_syntax("skos", syntax))).encode()
