"""Long columns, held by Arrow. They give what `Cells` would, only sooner.

`pa.array`, `pa.scalar` and `to_numpy` import pandas, which takes longer than most files do, so buffers are used.
"""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ontostore.model.columnwise import kept, side_by_side
from ontostore.model.sets import Array, offsets_of
from ontostore.model.table import DecimalMark
from ontostore.read import limits
from ontostore.read.late_names import LateNames
from ontostore.read.numbers import LONGEST_NUMBER
from ontostore.read.sheet import Cells, cell_of, checked

_ISO_DATE = r"^[12]\d{3}-\d\d-\d\d([T ]\d\d:\d\d(:[0-5]\d(\.\d{1,6})?)?(Z|[+-]\d\d(:?\d\d)?)?)?$"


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

    def plain_numbers(self, missing: Collection[str], decimal: DecimalMark | None) -> Array | None:
        if not pa.types.is_floating(self._array.type) and not pa.types.is_integer(self._array.type):
            return None
        values = _with_gaps(self._array).copy()  # It must not change with the frame that it came from.
        if (np.abs(values) >= 1e16).any() or any(any(map(str.isdigit, word)) for word in missing):
            return None
        return values


class ArrowText(ArrowCells):
    """A column of text, without nulls."""

    def _encoded(self) -> tuple[list[Any], Array]:
        if self._starts_like_names():  # Looking for repeats would cost more than it saves.
            return self._array.to_pylist(), np.arange(len(self), dtype=np.int32)
        encoded = self._array.dictionary_encode()
        return encoded.dictionary.to_pylist(), _to_numpy(encoded.indices, np.int32)

    def _starts_like_names(self) -> bool:
        return len(pc.unique(self._array[:2000])) == 2000

    @kept
    def plain_names(self) -> Sequence[str] | None:
        names = self._array
        if not self._starts_like_names() or not pc.all(pc.ascii_is_printable(names)).as_py():
            return None
        if not pc.min(pc.binary_length(names)).as_py() or (self.has(" '") and self.matches("^[ ']|  | $")):
            return None
        return LateNames(len(names), names.to_pylist) if len(pc.unique(names)) == len(names) else None

    def has_any(self, texts: Collection[str]) -> bool:
        return super().has_any(texts) if not self.plain_names else pc.any(_is_in(self._array, texts)).as_py()

    def has(self, characters: str) -> bool:
        """Whether any cell may hold one of them."""
        return bool(self._among(characters))

    def _among(self, characters: str) -> set[str]:
        """Searched a piece at a time, since copying all of a column's text costs more than the search."""
        data, found = self._array.buffers()[2], set[str]()
        for start in range(0, len(data), 2**18):
            piece = data[start : start + 2**18].to_pybytes()
            found.update(character for character in set(characters) - found if character.encode()[-1] in piece)
        return found

    def matches(self, pattern: str) -> bool:
        return bool(pc.any(pc.match_substring_regex(self._array, pattern)).as_py())

    @kept
    def longest(self) -> int:
        """In characters, where it matters, and otherwise in bytes, which are quicker to count."""
        longest = pc.max(pc.binary_length(self._array)).as_py() or 0
        return pc.max(pc.utf8_length(self._array)).as_py() if longest > limits.CELL_CHARACTERS else longest

    def holding(self, text: str) -> Array:
        texts = pc.utf8_trim_whitespace(self._array) if self.has(" \t\n\xa0") else self._array
        return _to_numpy(pc.equal(texts, _text_array([text]).cast(texts.type)[0]), bool)

    def _with_nulls(self, missing: Collection[str], trim: bool) -> pa.Array:
        texts = pc.ascii_trim_whitespace(self._array) if trim else self._array
        if self.has("".join(word[:1] for word in missing)):
            present = pc.invert(_is_in(texts, missing))
        else:
            present = pc.binary_length(texts).cast(pa.bool_())
        if texts.offset:
            texts = pa.concat_arrays([texts])
        return pa.Array.from_buffers(texts.type, len(texts), [present.buffers()[1], *texts.buffers()[1:]])

    def plain_numbers(self, missing: Collection[str], decimal: DecimalMark | None) -> Array | None:
        held = self._among(".,\t ")
        marks, texts = held & {".", ","}, self._with_nulls(missing, bool(held & {" ", "\t"}))
        if self.longest > LONGEST_NUMBER or (marks and not decimal) or (not marks and self._may_be_codes(texts)):
            return None
        if grouping := "".join(marks - {decimal}):
            if not _all_match(texts, rf"^-?(\d+|[1-9]\d?\d?([{grouping}]\d{{3}})+)([{decimal}]\d*)?$"):
                return None
            texts = pc.replace_substring(texts, grouping, "")
        if decimal == ",":
            validity, offsets, data = texts.buffers()
            pointed = pa.py_buffer(data.to_pybytes().translate(bytes.maketrans(b",", b".")))
            texts = pa.Array.from_buffers(texts.type, len(texts), [validity, offsets, pointed], offset=texts.offset)
        try:
            numbers = texts.cast(pa.float64())
        except pa.ArrowInvalid:
            return None
        return _with_gaps(numbers) if pc.all(pc.is_finite(numbers)).as_py() else None

    def _may_be_codes(self, texts: pa.Array) -> bool:
        with_zero = texts.filter(pc.starts_with(texts, "0"))
        return self.longest > 16 or (pc.max(pc.binary_length(with_zero)).as_py() or 0) > 2

    def plain_dates(self, missing: Collection[str]) -> Array | None:
        if self.longest <= 10:  # Days are few, and each is parsed once anyway.
            return None
        texts = self._with_nulls(missing, True)
        for zone in (None, "UTC") if _all_match(texts, _ISO_DATE) else ():
            with suppress(pa.ArrowInvalid):
                return _with_gaps(texts.cast(pa.timestamp("us", zone)).cast(pa.int64())) / 1e6
        return None


def _is_in(texts: pa.Array, words: Collection[str]) -> pa.Array:
    return pc.is_in(texts, value_set=_text_array(words).cast(texts.type))


def _all_match(texts: pa.Array, pattern: str) -> bool:
    return bool(pc.all(pc.match_substring_regex(texts, pattern)).as_py())


def _with_gaps(numbers: pa.Array) -> Array:
    numbers = numbers.cast(pa.float64(), safe=False)
    if numbers.null_count:
        nan = pa.Array.from_buffers(pa.float64(), 1, [None, pa.py_buffer(np.array([np.nan]))])[0]
        numbers = pc.coalesce(numbers, nan)
    return _to_numpy(numbers, np.float64)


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


def csv_columns(data: memoryview, delimiter: str, width: int, quoted: bool, block: int) -> list[ArrowText] | None:
    """The columns of text without a header, if it is UTF-8, and each row has that width and fits in a block."""
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=names, block_size=block),
            pyarrow.csv.ParseOptions(delimiter=delimiter, newlines_in_values=quoted),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string())),
        )
        columns, rows = dict(enumerate(table.columns)), table.num_rows
        del table  # So that each column's pieces are freed as soon as they are joined.
        return side_by_side(lambda index: ArrowText(columns.pop(index).combine_chunks()), range(width), rows)
    except pa.ArrowInvalid:
        return None
