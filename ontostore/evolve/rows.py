"""The rows of the next version."""

import dataclasses
from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontostore.errors import InputError
from ontostore.evolve.dropped_columns import table_without
from ontostore.evolve.row_matching import have_same_values, match_rows
from ontostore.hierarchy.base import Hierarchy
from ontostore.model.context import Context
from ontostore.model.objects import GIVEN, Objects, Used
from ontostore.model.sets import Array, reversed_matches
from ontostore.model.table import Column, ColumnType, Schema, Table
from ontostore.prepare import apply_scaling, concat_tables, fit_scaling
from ontostore.prepare.contexts import as_table, concat_contexts, take
from ontostore.prepare.named_sets import filtered
from ontostore.prepare.respelling import corrections, respelt
from ontostore.text.formatting import counted
from ontostore.text.names import places_of


class NextRows(NamedTuple):
    data: Context | Table
    came_from: Array  # each row's stored place, or -1 if it is new or has changed
    notes: list[str]
    removed: int = 0  # stored objects that are not among them
    is_respelt: bool = False  # a word has another spelling throughout, which leaves its rows in their places

    def are_those_of(self, model: Hierarchy) -> bool:
        """Whether nothing differs from the stored rows but, perhaps, their order."""
        columns = len(self.data.columns) if isinstance(self.data, Table) else 0
        return (
            not (self.removed or self.is_respelt)
            and self.came_from.min() >= 0
            and columns == len(model.table.columns if model.table else ())
            and (not isinstance(self.data, Table) or self.data.schema.filed_in == model.schema.filed_in)
        )


def with_added(model: Hierarchy, rows: Context | Table, used: Used) -> NextRows:
    if not rows.objects:
        raise InputError("There are no rows to add.")
    notes, stored, newcomers = list(rows.notes), model.objects, model.objects.newcomers(rows.objects, used)
    joined: Context | Table
    if isinstance(model.data, Table):
        joined = concat_tables(model.data, as_table(rows, _with_new_crosses(model.data, rows)), newcomers)
    else:
        assert model.data
        crosses = apply_scaling(rows, fit_scaling(rows, model.recipe)) if isinstance(rows, Table) else rows
        joined = concat_contexts(model.data, crosses, newcomers)
    pairs = () if rows.objects.are_numbered else zip(rows.objects, newcomers, strict=True)
    if renamed := [new for old, new in pairs if old != new]:
        notes.append(
            f"{counted(len(renamed), 'name')} had been used, so the new rows are stored as {renamed[0]!r} etc."
        )
    joined, gone = filtered(joined, model.recipe, checked=False)
    places = np.searchsorted(stored.numbers, joined.objects.numbers)
    return NextRows(joined, np.where(places < len(stored), places, -1), notes + gone)


def unchanged(model: Hierarchy, dropped: Collection[str] = ()) -> NextRows:
    return NextRows(_stored_rows(model, dropped), np.arange(len(model.objects)), [])


def _stored_rows(model: Hierarchy, dropped: Collection[str]) -> Context | Table:
    assert model.data
    return table_without(model.data, dropped) if dropped and isinstance(model.data, Table) else model.data


def without(model: Hierarchy, names: Iterable[str]) -> NextRows:
    if model.data is None:
        raise InputError("This ontology has no rows of its own. Edit the file that it came from, and make it again.")
    kept = np.delete(np.arange(len(model.objects)), places_of("object", names, model.objects))
    if not (0 < len(kept) < len(model.objects) or (model.given_words and len(kept) < len(model.objects))):
        raise InputError("Name some of the objects, but not all. To remove the whole ontology, use `drop`.")
    return NextRows(take(model.data, kept), kept, [], len(model.objects) - len(kept))


def made_equal(model: Hierarchy, rows: Context | Table, used: Used, dropped: Collection[str] = ()) -> NextRows:
    """The given rows in the place of the stored ones. Those that stay keep their names, numbers and order."""
    stored, notes = _stored_rows(model, dropped), list(rows.notes)
    if not rows.objects:
        raise InputError("There are no rows. To remove the whole ontology, use `drop`.")
    if isinstance(stored, Table):
        rows = concat_tables(_emptied(stored), as_table(rows, _with_new_crosses(stored, rows)), rows.objects)
    elif isinstance(rows, Table):
        rows = apply_scaling(rows, fit_scaling(rows, model.recipe))
    rows, gone = filtered(rows, model.recipe, checked=False)
    if model.rdf:  # The reader has named each individual as it is stored.
        stored, rows = (_with(each, _taken_as_given(each.objects)) for each in (stored, rows))
    as_written, changes = stored, corrections(_table(stored), _table(rows), model.recipe)
    stored = respelt(stored, changes) if isinstance(stored, Table) else stored
    same = have_same_values(stored, rows, matches := match_rows(stored, rows))
    untouched = have_same_values(as_written, rows, matches) if changes else same
    added, corrected = int((matches < 0).sum()), int((~untouched & (matches >= 0)).sum())
    removed = len(stored.objects) - len(rows.objects) + added
    counts = f"{counted(added, 'row')} added, {corrected:,} corrected and {removed:,} removed."
    notes += [*gone, counts] if added or corrected or removed else gone
    order, objects = _as_stored(stored.objects, rows.objects, matches, used)
    rows = rows if (np.diff(order) > 0).all() else take(rows, order)
    return NextRows(_with(rows, objects), np.where(same, matches, -1)[order], notes, removed, bool(changes))


def continuing(earlier: Hierarchy, later: Hierarchy, used: Used) -> Hierarchy:
    """A new build whose rows are called as in an earlier version, if it has most of those."""
    stored, rows = earlier.data, later.data
    if not (stored and rows) or type(stored) is not type(rows) or later.rdf or stored.objects is rows.objects:
        return later
    if stored.objects.are_numbered != rows.objects.are_numbered:
        return later
    if 2 * np.count_nonzero((matches := match_rows(stored, rows)) >= 0) < len(stored.objects):
        return later
    order, objects = _as_stored(stored.objects, rows.objects, matches, used)
    if (np.diff(order) < 0).any():  # It has been made in the order of its own rows, so only their names can stay.
        objects = objects.take(np.argsort(order))
        objects = Objects(rows.objects.numbers, objects.naming, list(objects))
    return later.with_objects(objects)


def _as_stored(stored: Objects, given: Objects, matches: Array, used: Used) -> tuple[Array, Objects]:
    """The given rows in the stored order, with the new ones last, and what they are then called."""
    places = reversed_matches(matches, len(stored))
    kept, new = np.flatnonzero(places >= 0), np.flatnonzero(matches < 0)
    order = np.append(places[kept], new)
    objects = (stored if len(kept) == len(stored) else stored.take(kept)).followed_by(
        stored.newcomers(given.take(new), used)
    )
    if stored.are_numbered and not given.are_numbered:
        objects = dataclasses.replace(given.take(order), numbers=objects.numbers)
    return order, objects


def _with(data: Context | Table, objects: Objects) -> Context | Table:
    return dataclasses.replace(data, objects=objects)


def _taken_as_given(objects: Objects) -> Objects:
    return dataclasses.replace(objects, naming=np.full_like(objects.naming, GIVEN))


def _table(data: Context | Table) -> Table | None:
    return data if isinstance(data, Table) else None


def _emptied(table: Table) -> Table:
    """A table's columns, without a trace of its rows."""
    columns = [Column(each.name, each.kind, each.values[:0]) for each in table.columns]
    return Table(Objects.counted(0), tuple(columns), table.schema)


def _with_new_crosses(table: Table, rows: Context | Table) -> Schema:
    """A table of crosses is a context, and grows by another context's attributes."""
    known = {column.name for column in table.columns}
    new = rows.attributes if table.is_context and isinstance(rows, Context) else ()
    added = tuple(ColumnType(name, "cross") for name in new if name not in known)
    return replace(table.schema, columns=table.schema.columns + added)
