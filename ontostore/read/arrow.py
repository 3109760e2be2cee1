"""Long columns, held by Arrow. They give what `Cells` would, only sooner.

`pa.array`, `pa.scalar` and `to_numpy` import pandas, which takes longer than most files do, so buffers are used.
"""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ontostore.model.sets import Array, offsets_of
from ontostore.model.table import DecimalMark
from ontostore.read import limits
from ontostore.read.numbers import LONGEST_NUMBER
from ontostore.read.sheet import Cells, cell_of, checked

_ISO_DATE = r"^[1-9]\d{3}-\d\d-\d\d([T ]\d\d:\d\d(:[0-5]\d(\.\d{1,6})?)?(Z|[+-]\d\d(:?\d\d)?)?)?$"


def _to_numpy(array: pa.Array, dtype: Any) -> Array:
    if not len(array):
        return np.empty(0, dtype)
    if dtype is bool:
        return _to_numpy(array.cast(pa.uint8()), np.uint8).view(bool)
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * np.dtype(dtype).itemsize)


def _text_array(texts: Iterable[str]) -> pa.Array:
    encoded = [text.encode(errors="replace") for text in texts]
    buffers = [None, pa.py_buffer(offsets_of(list(map(len, encoded)))), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.large_string(), len(encoded), buffers)


class ArrowCells(Cells):
    """A column of any flat type. Nulls are empty cells."""

    def __init__(self, array: pa.Array) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def _encoded(self) -> tuple[list[Any], Array]:
        encoded = self._array.dictionary_encode(null_encoding="encode")
        return list(map(cell_of, encoded.dictionary.to_pylist())), _to_numpy(encoded.indices, np.int32)

    def take(self, rows: Array) -> Cells:
        indices = pa.Array.from_buffers(pa.int64(), len(rows), [None, pa.py_buffer(rows.astype(np.int64))])
        return type(self)(self._array.take(indices))

    def plain_numbers(self, missing: Iterable[str], decimal: DecimalMark | None) -> Array | None:
        if not pa.types.is_floating(self._array.type) and not pa.types.is_integer(self._array.type):
            return None
        values = _to_numpy(self._array.cast(pa.float64(), safe=False), np.float64).copy()
        values[_to_numpy(self._array.is_null(), bool)] = np.nan
        if (np.abs(values) >= 1e16).any() or any(any(map(str.isdigit, word)) for word in missing):
            return None
        return values


class ArrowText(ArrowCells):
    """A column of text, of the type large_string and without nulls."""

    def _encoded(self) -> tuple[list[Any], Array]:
        encoded = self._array.dictionary_encode()
        return encoded.dictionary.to_pylist(), _to_numpy(encoded.indices, np.int32)

    def has(self, characters: str) -> bool:
        """Whether any cell may hold one of them."""
        data = self._array.buffers()[2].to_pybytes()
        return any(character.encode() in data for character in characters)

    @cached_property
    def longest(self) -> int:
        """In characters, where it matters, and otherwise in bytes, which are quicker to count."""
        longest = pc.max(pc.binary_length(self._array)).as_py() or 0
        return pc.max(pc.utf8_length(self._array)).as_py() if longest > limits.CELL_CHARACTERS else longest

    def holding(self, text: str) -> Array:
        return _to_numpy(pc.is_in(pc.utf8_trim_whitespace(self._array), value_set=_text_array([text])), bool)

    def _present(self, missing: Iterable[str]) -> tuple[pa.Array, Array]:
        texts = pc.ascii_trim_whitespace(self._array) if self.has(" \t") else self._array
        present = pc.invert(pc.is_in(texts, value_set=_text_array(missing)))
        return texts.filter(present) if present.false_count else texts, _to_numpy(present, bool)

    def plain_numbers(self, missing: Iterable[str], decimal: DecimalMark | None) -> Array | None:
        if self.longest > LONGEST_NUMBER:
            return None
        texts, present = self._present(missing)
        marked = {mark for mark in ".," if ArrowText(texts).has(mark)}
        if not marked and (self.longest > 16 or pc.any(_matches(texts, r"^0\d\d")).as_py()):
            return None  # They may be codes.
        if marked and not decimal:
            return None
        if grouping := "".join(marked - {decimal}):
            if not pc.all(_matches(texts, rf"^-?(\d+|[1-9]\d?\d?([{grouping}]\d{{3}})+)([{decimal}]\d*)?$")).as_py():
                return None
            texts = pc.replace_substring(texts, grouping, "")
        try:
            texts = pc.replace_substring(texts, ",", ".") if decimal == "," else texts
            numbers = _to_numpy(texts.cast(pa.float64()), np.float64)
        except pa.ArrowInvalid:
            return None
        return _spread(numbers, present) if np.isfinite(numbers).all() else None

    def plain_dates(self, missing: Iterable[str]) -> Array | None:
        texts, present = self._present(missing)
        if pc.all(_matches(texts, _ISO_DATE)).as_py():
            for zone in (None, "UTC"):
                with suppress(pa.ArrowInvalid):
                    return _spread(_to_numpy(texts.cast(pa.timestamp("us", zone)), np.int64) / 1e6, present)
        return None


def _matches(texts: pa.Array, pattern: str) -> pa.Array:
    return pc.match_substring_regex(texts, pattern)


def _spread(numbers: Array, present: Array) -> Array:
    values = np.full(len(present), np.nan)
    values[present] = numbers
    return values


def typed_cells(column: pa.ChunkedArray, where: str) -> Cells:
    """A column of a frame or a Parquet file."""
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

    if types.is_large_string(column.type):
        # A null among booleans is an answer not given, whereas an empty cell among crosses is a no.
        column = column.fill_null(_text_array(["NA" if types.is_boolean(kind) else ""])[0])
        cells = ArrowText(column.combine_chunks())
        limits.check_cell(cells.longest, where)
        return cells
    if types.is_integer(column.type) or types.is_floating(column.type):
        return ArrowCells(column.combine_chunks())
    return checked(column.to_pylist(), where)


def csv_columns(data: bytes, delimiter: str, width: int) -> list[ArrowText] | None:
    """The columns of UTF-8 text without a header, unless some row has another width."""
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, block_size=2 * limits.LINE_BYTES),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=b'"' in data),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    columns = table.columns[::-1]
    del table  # So that each column's pieces are freed as soon as they are joined.
    return [ArrowText(columns.pop().combine_chunks()) for _ in names]
