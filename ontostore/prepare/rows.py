"""Joining tables and taking rows from them."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import chain

import numpy as np
from msgspec import structs

from ontostore.conditions.evaluation import known_levels, levels_meeting
from ontostore.errors import InputError
from ontostore.model.objects import Objects
from ontostore.model.rdf_source import RdfSource
from ontostore.model.sets import Array
from ontostore.model.table import FILED, Column, ColumnKind, Schema, Spelling, Table
from ontostore.text.formatting import in_reading_order
from ontostore.threads import side_by_side


def take_rows(table: Table, indices: Array | slice) -> Table:
    """Those rows, under the names that they have. Levels stay, so codes can still be compared, but for a text's."""
    rows = indices if isinstance(indices, slice) else np.asarray(indices, np.int64)

    def taken(column: Column) -> Column:
        # The words of other rows' texts would else be found again for each part of a table.
        return with_own_levels(column, rows) if column.kind == "text" else replace(column, values=column.values[rows])

    objects = table.objects.take(rows)
    columns = tuple(side_by_side(taken, table.columns, len(objects)))
    label, filed = (each and taken(each) for each in (table.label, table.filed))
    return replace(table, objects=objects, columns=columns, label=label, filed=filed)


def with_own_levels(column: Column, rows: Array | slice) -> Column:
    """The column for these rows, with only the levels that they use."""
    values = column.values[rows]
    if not column.levels:
        return replace(column, values=values)
    used = np.unique(values[values >= 0])
    codes = np.full(len(column.levels) + 1, -1, np.int32)
    codes[used] = np.arange(len(used))
    part = Column(column.name, column.kind, codes[values], tuple(map(column.levels.__getitem__, used.tolist())))
    for condition, levels in known_levels(column).items():
        known_levels(part)[condition] = (kept := codes[levels])[kept >= 0]
    return part


def ordered_levels(kind: ColumnKind, levels: Iterable[str]) -> list[str]:
    """Each once. Texts are in code point order, which is far quicker to find."""
    return (sorted if kind == "text" else in_reading_order)(dict.fromkeys(levels))


def labelled_by_content(table: Table, label: Column, most: int | None = None) -> Array:
    """The labelled rows, or a fair sample. Within a label their values shuffle them, so any regular pick is fair."""
    noise, chance = np.zeros(len(table.objects), np.uint64), np.random.PCG64(0)
    for column in table.columns:
        distinct, places = np.unique(column.values, return_inverse=True)
        noise += chance.random_raw(len(distinct))[places]
    rows = np.lexsort((noise, label.values))
    rows = rows[label.values[rows] >= 0]
    return rows if most is None or len(rows) <= most else rows[np.arange(most) * len(rows) // most]


def concat_tables(first: Table, second: Table, newcomers: Objects | None = None) -> Table:
    """The rows of both, under the first one's schema. The second's objects become the `newcomers`.

    Where a table lacks a column, its values are missing.
    """
    _check_units(first.schema, second.schema)
    types = {column.name: column for column in (*second.schema.columns, *first.schema.columns)}
    order = dict.fromkeys(column.name for column in (*first.schema.columns, *second.schema.columns))
    counts = len(first.objects), len(second.objects)
    ours, theirs = ({column.name: column for column in table.columns} for table in (first, second))
    columns = tuple(
        side_by_side(
            lambda name: _joined(name, types[name].kind, (ours.get(name), theirs.get(name)), counts), order, sum(counts)
        )
    )
    label_name = first.schema.label or second.schema.label
    # A table whose rows have one label each may be joined to one whose rows have several.
    label_kind = (second if first.schema.label_kind == "category" else first).schema.label_kind
    own, other = (each and replace(each, kind=label_kind) for each in (first.label, second.label))
    label = _joined(label_name, label_kind, (own, other), counts) if label_name else None
    filed = _joined(FILED, "tags", (first.filed, second.filed), counts) if first.filed or second.filed else None
    filing = (second if second.schema.filed_in else first).schema

    spellings = second.schema.spellings | first.schema.spellings
    for column in filter(None, (*columns, label)):
        if column.words:
            spellings[column.name] = structs.replace(spellings.get(column.name, Spelling()), words=column.words)
    # The second's id column may be called otherwise, and its files should stay readable.
    unused = dict.fromkeys(filter(None, (*first.schema.ignored, *second.schema.ignored, second.schema.id)))
    leading = (second if first.schema.is_open else first).schema
    ignored = tuple(name for name in unused if name not in order and name not in (label_name, leading.id))
    reasons = {name: why for name, why in (second.schema.reasons | first.schema.reasons).items() if name in ignored}
    newcomers = first.objects.newcomers(second.objects) if newcomers is None else newcomers
    renamed = zip(second.objects, newcomers, strict=True) if second.schema.rdf else ()
    schema = structs.replace(
        leading,
        filed_in=filing.filed_in,
        filed_kind=filing.filed_kind,
        columns=tuple(map(types.__getitem__, order)),
        label=label_name,
        label_kind=label_kind,
        ignored=ignored,
        reasons=reasons,
        spellings=spellings,
        rdf=_joined_sources(first.schema.rdf, second.schema.rdf, first.objects, renamed),
    )
    return Table(first.objects.followed_by(newcomers), columns, schema, label, second.notes, filed)


def _check_units(first: Schema, second: Schema) -> None:
    for name in first.spellings.keys() & second.spellings.keys():
        ours, theirs = first.spellings[name].unit, second.spellings[name].unit
        if ours and theirs and ours != theirs:
            raise InputError(f"Column {name!r} is in {ours} in one table and in {theirs} in the other. Use one unit.")


def _joined(name: str, kind: ColumnKind, parts: tuple[Column | None, Column | None], counts: tuple[int, int]) -> Column:
    levels = ordered_levels(kind, chain.from_iterable(part.levels for part in parts if part))
    position = {level: code for code, level in enumerate(levels)}
    values, moved = [], list[tuple[Column, Array]]()
    for part, count in zip(parts, counts, strict=True):
        if part is None:
            values.append(np.full(count, np.nan) if kind in ("number", "date") else np.full(count, -1, np.int32))
        elif part.kind != kind:
            raise InputError(
                f"Column {name!r} has the type {kind!r} in one table and {part.kind!r} in the other. "
                "Build both with one recipe that gives its type."
            )
        elif list(part.levels) != levels:
            moved.append((part, codes := np.array([*map(position.__getitem__, part.levels), -1], np.int32)))
            values.append(codes[part.values])
        else:
            moved.append((part, np.arange(len(levels))))
            values.append(part.values)
    joined = Column(name, kind, np.concatenate(values) if counts[0] else values[1], tuple(levels))
    for condition in known_levels(parts[0]) if parts[0] else ():
        found = [codes[levels_meeting(part, condition)] for part, codes in moved]
        known_levels(joined)[condition] = np.unique(np.concatenate(found))
    return joined


def _joined_sources(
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
        name: structs.replace(own, values=own.values | other.values)
        if (other := theirs.columns.get(name)) and (other.iri, other.datatype) == (own.iri, own.datatype)
        else own
        for name, own in ours.columns.items()
    }
    return RdfSource(ours.class_iri if ours.class_iri == theirs.class_iri else "", objects, columns)
