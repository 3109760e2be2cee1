"""What rows were called in the RDF that they came from, so that exports speak of the same things."""

from collections.abc import Sequence

from msgspec import Struct

from ontostore.text.formatting import number_text

XSD = "http://www.w3.org/2001/XMLSchema#"
IRI = "@id"  # in the place of a datatype


class RdfValue(Struct, frozen=True, array_like=True, omit_defaults=True):
    text: str
    datatype: str = ""
    lang: str = ""


class Individual(Struct, frozen=True, array_like=True, omit_defaults=True):
    iri: str = ""  # none for a blank node
    labels: dict[str, str] = {}  # by language tag, which may be ""


class RdfProperty(Struct, frozen=True, omit_defaults=True):
    iri: str
    datatype: str = ""  # IRI, or that of its numbers or dates
    values: dict[str, RdfValue] = {}  # by `value_key`, or by tag


class RdfSource(Struct, frozen=True, omit_defaults=True):
    class_iri: str = ""  # that all the objects are in
    objects: dict[str, Individual] = {}
    columns: dict[str, RdfProperty] = {}


def value_key(kind: str, levels: Sequence[str], value: float) -> str:
    """One of a column's `values`, as text."""
    if kind == "cross":
        return "yes" if value else "no"
    return levels[int(value)] if kind == "category" else number_text(value)
