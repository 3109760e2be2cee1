"""A table as its source holds it: named columns of cells that have no type yet."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, time
from numbers import Integral, Real
from typing import Any, cast

import numpy as np

from ontostore.caching import kept
from ontostore.errors import InputError
from ontostore.model.rdf_source import RdfSource
from ontostore.model.sets import Array
from ontostore.model.table import ColumnKind
from ontostore.read import limits
from ontostore.read.encodings import decode
from ontostore.read.names import are_clean, cleaned
from ontostore.read.packed import MANY, Packed
from ontostore.text.formatting import number_text

# A fraction from a typed source stays a float, so that nobody has to ask what the point in 1.234 means.
Cell = str | float

# Starts each item of a cell that was a list in its source.
LIST_MARK = "␞"

_SAMPLE = 400
_VARIETY = 1000


def cell_of(value: Any) -> Cell:
    """Any Python value as a cell."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, bytes):
        with suppress(InputError):
            return decode(value, "A cell").text
    if isinstance(value, np.timedelta64):
        return cell_of(value.astype("timedelta64[us]").item())
    if type(value).__name__ == "Period":
        return cell_of(value.start_time)
    if isinstance(value, Integral):
        return str(value)
    if isinstance(value, Real) or type(value).__name__ == "Decimal":
        number = float(str(value) if isinstance(value, np.floating) else value)  # A float32's 0.1 is 0.1.
        return "" if number != number else number_text(number) if number.is_integer() else number
    if isinstance(value, list | tuple | set | frozenset | np.ndarray):
        return "".join(f"{LIST_MARK}{text_of(cell_of(item))}" for item in value)
    if str(value) in ("NaT", "<NA>"):
        return ""
    if isinstance(value, date | time):
        return value.isoformat().removesuffix("T00:00:00")
    return str(value)


def text_of(cell: Cell) -> str:
    return cell if isinstance(cell, str) else number_text(cell)


class Cells:
    """One column. Each different cell is kept, and later parsed, once; or a few times, where nearly all differ."""

    def __init__(self, texts: list[str] | Packed | None, codes: Array, numbers: Array | None = None) -> None:
        """A typed source gives `numbers`, with NaN for any other cell, and no `texts` if it has nothing else."""
        self._texts = texts
        self.codes = codes  # for each row, the position of its cell among the different ones
        self.numbers = numbers

    @staticmethod
    def of(values: Sequence[Cell]) -> "Cells":
        distinct = {value: code for code, value in enumerate(dict.fromkeys(values))}
        codes = np.fromiter(map(distinct.__getitem__, values), np.int32, len(values))
        numbers = np.array([np.nan if isinstance(cell, str) else cell for cell in distinct], np.float64)
        return Cells(list(map(text_of, distinct)), codes, None if np.isnan(numbers).all() else numbers)

    @staticmethod
    def of_numbers(values: Array) -> "Cells":
        numbers, codes = np.unique(values, return_inverse=True)
        return Cells(None, codes.astype(np.int32), numbers)

    @property
    def size(self) -> int:
        """How many `texts` there are."""
        return len(cast(Array, self.numbers) if self._texts is None else self._texts)

    @property
    def packed(self) -> Packed | None:
        """The `texts` before cleaning, if they are too many to be Python's strings without need."""
        return self._texts if isinstance(self._texts, Packed) else None

    @property
    def only_numbers(self) -> bool:
        return self._texts is None

    @kept
    def texts(self) -> list[str]:
        """The different cells, cleaned. Cleaning may have made some alike."""
        if self._texts is None:
            return self.texts_at(np.arange(self.size))
        return cleaned(self._texts.tolist() if isinstance(self._texts, Packed) else self._texts, from_cells=True)

    def texts_at(self, codes: Array) -> list[str]:
        """Some of `texts`, without writing out a million numbers."""
        if self._texts is None:
            return ["" if value != value else number_text(value) for value in cast(Array, self.numbers)[codes].tolist()]
        if isinstance(self._texts, Packed):
            return cleaned(self._texts.take(codes).tolist(), from_cells=True)
        return [self.texts[code] for code in codes.tolist()]

    @kept
    def text_set(self) -> set[str]:
        return set(self.texts)

    @kept
    def tidy(self) -> Packed | None:
        """`packed`, if those are the `texts` as they stand."""
        if not self.packed:
            return None
        joined = self.packed.lines(0, self.size).replace("\n", "|")
        return self.packed if are_clean(joined) and "'" not in joined else None

    @kept
    def different(self) -> int:
        """The size of `text_set`."""
        return self.tidy.count_different() if self.tidy else len(self.text_set)

    def among(self, words: Collection[str]) -> set[str]:
        """Those of the words that some cell holds."""
        return self.tidy.among(words) if self.tidy else self.text_set.intersection(words)

    @kept
    def counts(self) -> Array:
        return np.bincount(self.codes).astype(np.int32)

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))

    def holding(self, text: str) -> Array:
        """Which rows hold just that text."""
        return np.fromiter(map(text.__eq__, self.texts), bool, len(self.texts))[self.codes]

    def is_blank(self) -> bool:
        return self.sample.text_set <= {""} and self.text_set <= {""}

    def take(self, rows: Array) -> "Cells":
        codes, is_used = self.codes[rows], np.zeros(self.size, bool)
        is_used[codes] = True
        used, positions = np.flatnonzero(is_used), np.empty(self.size, np.int32)
        positions[used] = np.arange(len(used))
        texts: list[str] | Packed | None
        if isinstance(self._texts, Packed):
            texts = self._texts.take(used) if len(used) > MANY else self._texts.take(used).tolist()
        else:
            texts = self._texts and [self._texts[code] for code in used.tolist()]
        return Cells(texts, positions[codes], None if self.numbers is None else self.numbers[used])

    @property
    def sample(self) -> "Cells":
        """Rows from all over the column: enough for a first opinion."""
        return self if len(self) <= _SAMPLE else self._sample

    @kept
    def _sample(self) -> "Cells":
        return self.take(_spread(_SAMPLE, len(self)))

    def variety(self) -> dict[str, int]:
        """Different cells from all over the column, with their line breaks, and how many rows hold each."""
        codes = np.arange(self.size) if self.size <= _VARIETY else _spread(_VARIETY, self.size)
        codes, found = np.unique(codes[codes < len(self.counts)]), Counter[str]()
        for text, rows in zip(self.lined_texts(codes), self.counts[codes].tolist(), strict=True):
            found[text] += rows
        return found

    def lined_texts(self, codes: Array) -> list[str]:
        """As `texts_at`, but cleaning keeps the line breaks."""
        if not isinstance(self._texts, list):
            return self.texts_at(codes)
        lines = (self._texts[code].strip().splitlines() for code in codes.tolist())
        return ["\n".join(cleaned(own, from_cells=True)) for own in lines]

    def __len__(self) -> int:
        return len(self.codes)


def _spread(count: int, size: int) -> Array:
    """Steps of the golden ratio fall in with no pattern that the rows may have."""
    return np.sort((np.arange(count) * 0.6180339887498949 % 1 * size).astype(np.int64))


@dataclass(frozen=True)
class Declared:
    """What a file itself says about its columns."""

    kinds: dict[str, ColumnKind] = field(default_factory=dict)  # a category of yes and no is still read as crosses
    label: str | None = None
    aside: dict[str, str] = field(default_factory=dict)  # columns that are not to give attributes, and why
    missing: tuple[str, ...] | None = None  # the words for no value
    padded: bool = False  # numbers have the leading zeros that their format shows
    rdf: RdfSource | None = None  # with an individual for each row, and values by the text of their cells


@dataclass(frozen=True, eq=False)
class Sheet:
    where: str  # the source, as messages name it
    columns: dict[str, Cells]
    row_count: int
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    unnamed: frozenset[str] = frozenset()  # columns whose header was blank
    delimiter: str | None = None
    notes: tuple[str, ...] = ()
    of_records: bool = False  # an empty cell was not given, so it is missing even among crosses
    of_objects: bool = False  # each row is known to be one whole object, so its layout is in no doubt
    declared: Declared = field(default_factory=Declared)
    encoding: str | None = None  # if it was guessed

    def error(self, column: str, code: int, complaint: str) -> InputError:
        """The error for a cell, at the first place where it stands."""
        cells = self.columns[column]
        [text] = cells.texts_at(np.array([code]))
        shown = text if len(text) <= 60 else f"{text[:60]}…"
        place = ", ".join(filter(None, (self.where, self.place(cells.first_row(code)))))
        return InputError(f"{place}: {shown!r} in column {column!r} {complaint}")


def cells_of(values: Iterable[Any], where: str) -> Cells:
    """A column of Python values."""
    cells = Cells.of(list(map(cell_of, values)))
    if max(map(len, cells.texts), default=0) > limits.CELL_CHARACTERS:  # A list may be, if its items are not.
        limits.check_cell(max(len(item) for text in cells.texts for item in text.split(LIST_MARK)), where)
    return cells
