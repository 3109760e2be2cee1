"""pandas and polars frames, and Arrow tables."""

from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ontostore.errors import InputError
from ontostore.model.table import ColumnKind, Schema
from ontostore.read import limits
from ontostore.read.names import given_names
from ontostore.read.sheet import Cells, Declared, Sheet, cells_of

PERIOD = "pandas.period"
_WHERE = "The frame"


def read_frame(frame: Any, stored: Schema | None) -> Sheet:
    if not hasattr(frame, "__len__"):
        raise InputError(f"Cannot read a {type(frame).__name__}. Collect it into a DataFrame first.")
    limits.check_shape(len(frame), len(frame.columns), _WHERE)
    if hasattr(frame, "iloc"):
        # An index of bare numbers is what filtering leaves behind. Any other names the rows.
        levels = map(frame.index.get_level_values, range(frame.index.nlevels))
        index = [(level.name, level) for level in levels if level.name is not None or level.dtype.kind not in "iu"]
        index = [(name, level) for name, level in index if name not in frame.columns]
        columns = [(_heading(name), _arrow_or_python(values)) for name, values in (*index, *frame.items())]
        return _sheet(_WHERE, columns, len(frame), len(index) == 1, stored)
    return arrow_sheet(frame.to_arrow() if hasattr(frame, "to_arrow") else pa.table(frame), _WHERE, stored)


def _heading(name: object) -> str:
    return " ".join(map(str, name)) if isinstance(name, tuple) else "" if name is None else str(name)


def _arrow_or_python(values: Any) -> pa.ChunkedArray | list[Any]:
    if str(getattr(values.dtype, "categories", values).dtype).startswith("interval"):
        return list(values)
    try:
        return pa.chunked_array(pa.array(values, from_pandas=True))
    except (pa.ArrowException, TypeError, OverflowError, UnicodeError):  # Its values are of several types.
        return list(values)


def _arrow_cells(column: pa.ChunkedArray, where: str) -> Cells:
    types = pa.types
    if types.is_dictionary(column.type):
        column = column.cast(column.type.value_type)
    kind = column.type
    if types.is_timestamp(kind):
        column = column.cast(pa.timestamp("us", kind.tz and "UTC"), safe=False).cast(pa.timestamp("us"))
        column = pc.replace_substring_regex(column.cast(pa.large_string()), r"( 00:00:00)?\.000000$", "")
    elif types.is_float16(kind) or types.is_float32(kind) or types.is_decimal(kind):
        column = column.cast(pa.large_string()).cast(pa.float64())  # A float32's 0.1 is 0.1.
    elif types.is_date(kind) or types.is_boolean(kind) or kind in (pa.string(), pa.string_view()):
        column = column.cast(pa.large_string())
    if types.is_integer(kind) or types.is_floating(column.type):
        numbers = column.cast(pa.float64(), safe=False).to_numpy()
        if types.is_floating(column.type) or not (np.abs(numbers) >= 2**53).any():  # Longer codes would lose digits.
            return Cells.of_numbers(numbers)
    if not types.is_large_string(column.type):
        return cells_of(column.to_pylist(), where)
    # A null among booleans is an answer not given, even if no row says false.
    encoded = column.fill_null("NA" if types.is_boolean(kind) else "").combine_chunks().dictionary_encode()
    limits.check_cell(pc.max(pc.utf8_length(encoded.dictionary)).as_py() or 0, where)
    return Cells(encoded.dictionary.to_pylist(), encoded.indices.to_numpy())


def arrow_sheet(table: pa.Table, where: str, stored: Schema | None, *, indexed: bool = False) -> Sheet:
    return _sheet(where, list(zip(table.column_names, table.columns, strict=True)), table.num_rows, indexed, stored)


def _sheet(where: str, given: list[tuple[str, Any]], rows: int, indexed: bool, stored: Schema | None) -> Sheet:
    """If `indexed`, the first column names the rows as one without a header would."""
    columns = [part for name, column in given for part in _flattened(name, column)]
    names = given_names([name for name, _ in columns], "column")
    unnamed = {new for new, (old, _) in zip(names, columns, strict=True) if not old.strip()}.union(names[:indexed])
    cells, kinds = {}, dict[str, ColumnKind]()
    for name, (_, column) in zip(names, columns, strict=True):
        if isinstance(column, list):
            cells[name] = cells_of(column, where)
            continue
        if getattr(column.type, "extension_name", None) == PERIOD:
            as_numbers = stored and stored.kinds.get(name) == "number"  # Some stored tables hold a period's count.
            column = (
                column.cast(pa.int64()) if as_numbers else pa.chunked_array(pa.array(column.to_pandas().dt.start_time))
            )
        if pa.types.is_dictionary(column.type) and pa.types.is_integer(column.type.value_type):
            kinds[name] = "category"
        cells[name] = _arrow_cells(column, where)
    return Sheet(where, cells, rows, unnamed=frozenset(unnamed), declared=Declared(kinds))


def _flattened(name: str, column: Any) -> list[tuple[str, Any]]:
    """A column of records gives columns such as `size.width`."""
    if isinstance(column, list) or not pa.types.is_struct(column.type):
        return [(name, column)]
    parts = zip(column.type, column.flatten(), strict=True)
    return [each for field, part in parts for each in _flattened(f"{name}.{field.name}", part)]
