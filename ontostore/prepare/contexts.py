"""Contexts as tables of crosses, and contexts joined."""

from dataclasses import replace

import numpy as np

from ontostore.errors import TooLargeError, option
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column, ColumnType, Schema, Table
from ontostore.prepare import take_rows
from ontostore.text.names import places_of

MAX_CELLS = 100_000_000


def check_cells(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise TooLargeError(
            f"{rows:,} rows of {columns:,} columns are more than the {MAX_CELLS:,} cells that can be compared. "
            f"Use fewer rows, or leave columns out with {option('ignore')}."
        )


def as_table(rows: Context | Table, schema: Schema | None = None) -> Table:
    """A context's attributes as columns of crosses: those of the schema, if one is given."""
    if isinstance(rows, Table):
        return rows
    schema = schema or Schema(tuple(ColumnType(name, "cross") for name in rows.attributes))
    crosses = [column.name for column in schema.columns if column.kind == "cross"]
    check_cells(len(rows.objects), len(crosses))
    numbers = np.array(places_of("attribute", rows.attributes, crosses), np.int32)
    matrix = rows.rows.renumbered(numbers).transposed(len(crosses)).to_dense(len(rows.objects)).astype(np.int32)
    columns = tuple(Column(name, "cross", values) for name, values in zip(crosses, matrix, strict=True))
    return Table(rows.objects, columns, schema, notes=rows.notes)


def take(data: Context | Table, rows: Array | slice) -> Context | Table:
    if isinstance(data, Table):
        return take_rows(data, rows)
    return replace(data, objects=data.objects.take(rows), rows=data.rows.take(np.arange(len(data.objects))[rows]))


def concat_contexts(first: Context, second: Context, newcomers: Objects | None = None) -> Context:
    """The objects of both, all kept apart, over the attributes of both. The second's become the `newcomers`."""
    attributes = {name: number for number, name in enumerate(dict.fromkeys([*first.attributes, *second.attributes]))}
    added = second.rows.renumbered(np.array([attributes[name] for name in second.attributes], np.int32))
    rows = Sets.chained([first.rows, added])
    newcomers = first.objects.newcomers(second.objects) if newcomers is None else newcomers
    return Context(first.objects.followed_by(newcomers), list(attributes), rows)
