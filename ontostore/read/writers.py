"""Data on its way out again, in forms that other tools take and that the readers here read back the same."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from ontostore.model.context import Context
from ontostore.model.sets import Array
from ontostore.model.table import Column, Spelling, Table
from ontostore.read import limits
from ontostore.text.formatting import safe_cell

_CELLS_AT_ONCE = 1_000_000


def context_as_cxt(context: Context) -> Iterator[str]:
    blocks = _blocks(context)
    yield f"B\n\n{len(context.objects)}\n{len(context.attributes)}\n\n"
    yield "".join(f"{name}\n" for name in chain(context.objects, context.attributes))
    for block in blocks:
        marks = np.full((len(block), block.shape[1] + 1), ord("\n"), np.uint8)
        marks[:, :-1] = np.where(block, ord("X"), ord("."))
        yield marks.tobytes().decode()


def context_as_csv(context: Context) -> Iterator[str]:
    """A cross table: names in the first column, and 1 or 0 in the others."""
    marks = chain.from_iterable(np.where(block, "1", "0").tolist() for block in _blocks(context))
    rows = ([safe_cell(name), *row] for name, row in zip(context.objects, marks, strict=True))
    return _csv(["", *context.attributes], rows)


def _blocks(context: Context) -> Iterator[Array]:
    count, width = len(context.objects), len(context.attributes)
    limits.check(count * width, limits.CELLS, "The cross table", "cells", "Leave out attributes or objects.")
    step = max(1, _CELLS_AT_ONCE // max(width, 1))
    return (context.rows.block(start, start + step).to_dense(width) for start in range(0, count, step))


def table_as_csv(table: Table) -> Iterator[str]:
    """The values as they were read, in plain spellings, without the ignored columns."""
    columns = table.with_label
    header = [column.name for column in columns]
    cells = [_cells(column, table.schema.spellings.get(column.name, Spelling())) for column in columns]
    if not table.objects.are_numbered:
        name = table.schema.id or ""
        header.insert(0, "" if name == "column 1" else name)
        cells.insert(0, map(safe_cell, table.objects))
    return _csv(header, zip(*cells, strict=True))


def _cells(column: Column, spelling: Spelling) -> Iterator[str]:
    """A missing value is NA, since an empty row is no row. Among capitals, where NA may be a code, it is N/A."""
    if column.kind in ("number", "date"):
        return ("NA" if value != value else column.text(value) for value in column.values.tolist())
    texts = [
        safe_cell(column.text(code, spelling.separator or ";"))
        for code in range(2 if column.kind == "cross" else len(column.levels))
    ]
    gap = "" if "NA" in texts else "N/A" if "".join(column.levels).isupper() else "NA"
    return map([*texts, gap].__getitem__, column.values.tolist())


def _csv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterator[str]:
    yield "\ufeff"  # Without it Excel misreads every accent.
    lines = chain([list(map(safe_cell, header))], rows)
    while block := list(islice(lines, max(1, _CELLS_AT_ONCE // len(header)))):
        text = io.StringIO()
        csv.writer(text).writerows(block)
        yield text.getvalue()
