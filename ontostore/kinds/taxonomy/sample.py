"""Rows in an order that depends only on what they hold, so that a file's own order changes nothing."""

import zlib
from functools import reduce

import numpy as np

from ontostore.caching import once_for_each
from ontostore.model.objects import Objects
from ontostore.model.sets import Array, mixed
from ontostore.model.table import Column, Table
from ontostore.prepare.rows import with_own_levels
from ontostore.threads import side_by_side

_BLOCK = 1 << 16  # rows, whose hashes stay in the processor's cache


@once_for_each
def _by_content(table: Table) -> Array:
    columns = (*table.columns, *filter(None, [table.label]))

    def hashes_from(start: int) -> Array:
        rows = slice(start, start + _BLOCK)
        return reduce(
            mixed, (_bits(column, rows) for column in columns), np.zeros(len(table.objects.numbers[rows]), np.uint64)
        )

    count = len(table.objects)
    return np.argsort(np.concatenate(side_by_side(hashes_from, range(0, count or 1, _BLOCK), count)))


def sample_rows(table: Table, most: int) -> Array:
    """Evenly spaced rows in the order of a hash of their values, which keeps repeated rows in proportion."""
    return evenly(_by_content(table), most)


def evenly(rows: Array, most: int) -> Array:
    return rows if len(rows) <= most else rows[(2 * np.arange(most) + 1) * len(rows) // (2 * most)]


def _bits(column: Column, rows: slice) -> Array:
    values = column.values[rows]
    if column.kind in ("number", "date"):
        return np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64)
    return _checksums(column)[values]


@once_for_each
def _checksums(column: Column) -> Array:
    levels = ("no", "yes") if column.kind == "cross" else column.levels
    return np.array([*(zlib.crc32(level.encode()) for level in levels), 0], np.uint64)


def sample_table(table: Table, rows: Array) -> Table:
    columns = tuple(with_own_levels(column, rows) for column in table.columns)
    return Table(Objects.counted(len(rows)), columns, table.schema, table.label and with_own_levels(table.label, rows))
