"""The rows of the next version."""

import dataclasses
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontostore.errors import InputError
from ontostore.evolve.matching import have_same_values, match_objects, namesakes_sorted_out, reversed_matches
from ontostore.model.context import Context
from ontostore.model.hierarchy import Hierarchy
from ontostore.model.names import places_of
from ontostore.model.respelling import corrections, respelt
from ontostore.model.sets import Array
from ontostore.model.table import Column, ColumnType, Schema, Table
from ontostore.model.writing import counted
from ontostore.prepare import apply_scaling, concat_tables, fit_scaling
from ontostore.prepare.contexts import as_table, concat_contexts, take
from ontostore.prepare.named_sets import filtered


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
        )


def with_added(model: Hierarchy, rows: Context | Table) -> NextRows:
    if not rows.objects:
        raise InputError("There are no rows to add.")
    notes = list(rows.notes) if isinstance(rows, Table) else []
    joined: Context | Table
    if isinstance(model.data, Table):
        joined = concat_tables(model.data, as_table(rows, _with_new_crosses(model.data, rows)))
    else:
        assert model.data
        crosses = apply_scaling(rows, fit_scaling(rows, model.recipe)) if isinstance(rows, Table) else rows
        joined = concat_contexts(model.data, crosses)
    renamed = [new for old, new in zip(rows.objects, joined.objects[len(model.objects) :], strict=True) if old != new]
    if renamed and not rows.numbered:
        notes.append(
            f"{counted(len(renamed), 'name')} had been used, so the new rows are stored as {renamed[0]!r} etc."
        )
    joined, gone = filtered(joined, model.recipe, checked=False)
    places = {name: place for place, name in enumerate(model.objects)}
    return NextRows(joined, np.array([places.get(name, -1) for name in joined.objects]), notes + gone)


def unchanged(model: Hierarchy) -> NextRows:
    assert model.data
    return NextRows(model.data, np.arange(len(model.objects)), [])


def without(model: Hierarchy, names: Iterable[str]) -> NextRows:
    if model.data is None:
        raise InputError("This ontology has no rows of its own. Edit the file that it came from, and make it again.")
    kept = np.delete(np.arange(len(model.objects)), places_of("object", names, model.objects))
    if not 0 < len(kept) < len(model.objects):
        raise InputError("Name some of the objects, but not all. To remove the whole ontology, use `drop`.")
    return NextRows(take(model.data, kept), kept, [], len(model.objects) - len(kept))


def made_equal(model: Hierarchy, rows: Context | Table) -> NextRows:
    """The given rows in the place of the stored ones. They match by name or, without names, by what they hold."""
    stored, notes = model.data, list(rows.notes) if isinstance(rows, Table) else []
    assert stored
    if not rows.objects:
        raise InputError("There are no rows. To remove the whole ontology, use `drop`.")
    if isinstance(stored, Table):
        table = as_table(rows, _with_new_crosses(stored, rows))
        rows = concat_tables(_emptied(stored, table.numbered), table)
    elif isinstance(rows, Table):
        rows = apply_scaling(rows, fit_scaling(rows, model.recipe))
    rows, gone = filtered(rows, model.recipe, checked=False)
    as_written, changes = stored, corrections(_table(stored), _table(rows), model.recipe)
    stored = respelt(stored, changes) if isinstance(stored, Table) else stored
    matches, same = _matched(stored, rows)
    if not rows.numbered:
        renamed = namesakes_sorted_out(stored, rows, matches, same.copy())
        if renamed != list(rows.objects):
            rows = dataclasses.replace(rows, objects=renamed)
            matches, same = _matched(stored, rows)
    untouched = have_same_values(as_written, rows, matches) if changes else same
    added, corrected = int((matches < 0).sum()), int((~untouched & (matches >= 0)).sum())
    removed = len(stored.objects) - len(rows.objects) + added
    counts = f"{counted(added, 'row')} added, {corrected:,} corrected and {removed:,} removed."
    notes += [*gone, counts] if added or corrected or removed else gone
    return NextRows(rows, np.where(same, matches, -1), notes, removed, bool(changes))


def _matched(stored: Context | Table, rows: Context | Table) -> tuple[Array, Array]:
    """For each row, its stored place or -1, and whether it has the values that are stored there."""
    matches = reversed_matches(match_objects(stored, rows, _table(stored), _table(rows)), len(rows.objects))
    return matches, have_same_values(stored, rows, matches)


def _table(data: Context | Table) -> Table | None:
    return data if isinstance(data, Table) else None


def _emptied(table: Table, numbered: bool) -> Table:
    """A table's columns, without a trace of its rows."""
    columns = [Column(each.name, each.kind, each.values[:0]) for each in table.columns]
    return Table([], tuple(columns), table.schema, None, numbered)


def _with_new_crosses(table: Table, rows: Context | Table) -> Schema:
    """A table of crosses is a context, and grows by another context's attributes."""
    known = {column.name for column in table.columns}
    new = rows.attributes if table.is_context and isinstance(rows, Context) else ()
    added = tuple(ColumnType(name, "cross") for name in new if name not in known)
    return replace(table.schema, columns=table.schema.columns + added)
