"""pandas and polars frames, and Arrow tables."""

from typing import Any

import pyarrow as pa

from ontostore.errors import InputError
from ontostore.read import limits
from ontostore.read.arrow import typed_cells
from ontostore.read.naming import given_names
from ontostore.read.sheet import Cells, Sheet, checked

_WHERE = "The frame"


def read_frame(frame: Any) -> Sheet:
    if not hasattr(frame, "__len__"):
        raise InputError(f"Cannot read a {type(frame).__name__}. Collect it into a DataFrame first.")
    limits.check_shape(len(frame), len(frame.columns), _WHERE)
    if hasattr(frame, "iloc"):
        # An index of bare numbers is what filtering leaves behind. Any other names the rows.
        levels = map(frame.index.get_level_values, range(frame.index.nlevels))
        index = [(level.name, level) for level in levels if level.name is not None or level.dtype.kind not in "iu"]
        index = [(name, level) for name, level in index if name not in frame.columns]
        columns = [(_heading(name), _pandas_cells(values)) for name, values in (*index, *frame.items())]
        return frame_sheet(_WHERE, columns, len(frame), indexed=len(index) == 1)
    return arrow_sheet(frame.to_arrow() if hasattr(frame, "to_arrow") else pa.table(frame), _WHERE)


def _heading(name: object) -> str:
    return " ".join(map(str, name)) if isinstance(name, tuple) else "" if name is None else str(name)


def _pandas_cells(values: Any) -> Cells:
    try:
        return typed_cells(pa.chunked_array(pa.array(values, from_pandas=True)), _WHERE)
    except (pa.ArrowException, TypeError, OverflowError, UnicodeError):  # Its values are of several types.
        return checked(values, _WHERE)


def arrow_sheet(table: pa.Table, where: str, *, indexed: bool = False) -> Sheet:
    columns = zip(table.column_names, (typed_cells(column, where) for column in table.columns), strict=True)
    return frame_sheet(where, list(columns), table.num_rows, indexed=indexed)


def frame_sheet(where: str, columns: list[tuple[str, Cells]], rows: int, *, indexed: bool) -> Sheet:
    """If `indexed`, the first column names the rows as one without a header would."""
    names = given_names([name for name, _ in columns], "column")
    unnamed = {new for new, (old, _) in zip(names, columns, strict=True) if not old.strip()}.union(names[:indexed])
    by_name = {name: cells for name, (_, cells) in zip(names, columns, strict=True)}
    return Sheet(where, by_name, rows, unnamed=frozenset(unnamed))
