"""What rows were called in the RDF that they came from, so that exports speak of the same things."""

from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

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


def joined_sources(
    first: RdfSource | None, second: RdfSource | None, kept: Iterable[str], renamed: Iterable[tuple[str, str]]
) -> RdfSource | None:
    """The source of a table with the `kept` objects of the first, and those of the second under their new names."""
    if first is None and second is None:
        return None
    ours, theirs = first or RdfSource(), second or RdfSource()
    objects = {name: ours.objects[name] for name in kept if name in ours.objects}
    taken = {each.iri for each in objects.values()} - {""}
    objects |= {new: each for old, new in renamed if (each := theirs.objects.get(old)) and each.iri not in taken}
    columns = theirs.columns | {
        name: replace(own, values=own.values | other.values)
        if (other := theirs.columns.get(name)) and (other.iri, other.datatype) == (own.iri, own.datatype)
        else own
        for name, own in ours.columns.items()
    }
    return RdfSource(ours.class_iri if ours.class_iri == theirs.class_iri else "", objects, columns)
