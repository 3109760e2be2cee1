"""Which RDF term each of a table's objects and values stands for, once its cells have been typed."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec.structs import replace

from ontostore.errors import InputError, option
from ontostore.model.rdf_source import IRI, XSD, RdfProperty, RdfSource, value_key
from ontostore.model.table import Column, Schema
from ontostore.read.sheet import Cells, Sheet

_WHOLE = ("integer", "long", "int", "short", "byte", "nonNegativeInteger", "positiveInteger", "negativeInteger")
_UNSIGNED = ("nonPositiveInteger", "unsignedLong", "unsignedInt", "unsignedShort", "unsignedByte")
# For each datatype, the one in which its intervals are written.
_RANGES = {
    "number": dict.fromkeys(("decimal", *_WHOLE, *_UNSIGNED), "decimal") | {"double": "double", "float": "float"},
    "date": {"dateTime": "dateTime", "dateTimeStamp": "dateTime", "date": "date"},
}


def with_terms(schema: Schema, sheet: Sheet, objects: Sequence[str], columns: Iterable[Column | None]) -> Schema:
    source = sheet.declared.rdf
    if source is None:
        return schema
    if schema.id is None:
        raise InputError(
            f"Individuals are named by their labels or IRIs, and never numbered. Leave {option('id')} out."
        )
    properties = {
        column.name: bound
        for column in filter(None, columns)
        if column.name in source.columns
        and (bound := _bound(source.columns[column.name], column, sheet.columns[column.name]))
    }
    individuals = dict(zip(objects, source.objects.values(), strict=True))
    return replace(schema, rdf=RdfSource(source.class_iri, individuals, properties))


def _bound(given: RdfProperty, column: Column, cells: Cells) -> RdfProperty | None:
    """None if the column's values are not the property's own, as when numbers were read out of texts."""
    if column.kind in ("text", "path"):
        return None
    if column.kind == "tags":
        values = {word: given.values.get(word) for word in column.words}
    else:
        known = np.flatnonzero(~column.missing)
        distinct, first = np.unique(column.values[known], return_index=True)
        texts = cells.texts_at(cells.codes[known[first]])
        keys = (value_key(column.kind, column.levels, value) for value in distinct.tolist())
        values = {
            key: given.values.get(key if column.levels else text) or given.values.get(text)
            for key, text in zip(keys, texts, strict=True)
        }
    terms = {key: term for key, term in values.items() if term}
    if len(terms) < len(values):
        return None
    if column.kind not in _RANGES:
        return replace(given, values=terms)
    ranges = {_RANGES[column.kind].get(term.datatype.removeprefix(XSD)) for term in terms.values()}
    if len(ranges) != 1 or None in ranges or given.datatype == IRI:
        return None
    return RdfProperty(given.iri, f"{XSD}{ranges.pop()}", terms)
