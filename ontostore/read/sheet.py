"""A table as its source holds it: named columns of cells that have no type yet."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import date, time
from numbers import Integral, Real
from typing import Any

import numpy as np

from ontostore.errors import InputError
from ontostore.model.columnwise import kept
from ontostore.model.names import clean_name
from ontostore.model.sets import Array
from ontostore.model.table import DecimalMark
from ontostore.model.writing import number_text, unguarded_cell
from ontostore.read import limits
from ontostore.read.naming import cleaned

# A fraction from a typed source stays a float, so that nobody has to ask what the point in 1.234 means.
Cell = str | float

# Starts each item of a cell that was a list in its source.
LIST_MARK = "␞"

_SAMPLE = 400


def cell_of(value: Any) -> Cell:
    """Any Python value as a cell."""
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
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
    """One column. Each different cell is kept, and later parsed, once."""

    def __init__(self, values: Sequence[Cell]) -> None:
        self._values = values

    def _encoded(self) -> tuple[list[Any], Array]:
        position = {value: index for index, value in enumerate(dict.fromkeys(self._values))}
        return list(position), np.fromiter(map(position.__getitem__, self._values), np.int32, len(self._values))

    @kept
    def _cleaned(self) -> tuple[list[Any], Array, list[str]]:
        cells, codes = self._encoded()
        try:
            texts = cleaned(cells, from_cells=True)
        except TypeError:  # Some are floats.
            cells = [unguarded_cell(clean_name(cell)) if isinstance(cell, str) else cell for cell in cells]
            return cells, codes, list(map(text_of, cells))
        return texts, codes, texts

    @property
    def distinct(self) -> list[Cell]:
        """The different cells, cleaned, in the order of their first rows. Cleaning may have made some alike."""
        return self._cleaned[0]

    @property
    def codes(self) -> Array:
        """For each row, the position of its cell in `distinct`."""
        return self._cleaned[1]

    @property
    def texts(self) -> list[str]:
        return self._cleaned[2]

    @kept
    def text_set(self) -> set[str]:
        return set(self.texts)

    @kept
    def counts(self) -> Array:
        return np.bincount(self.codes, minlength=len(self.distinct))

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))

    def holding(self, text: str) -> Array:
        """Which rows hold just that text."""
        return np.array([cell == text for cell in self.texts], bool)[self.codes]

    def has_any(self, texts: Collection[str]) -> bool:
        return not self.text_set.isdisjoint(texts)

    def is_blank(self) -> bool:
        return bool(self.sample.holding("").all() and self.holding("").all())

    def take(self, rows: Array) -> "Cells":
        return Cells([self._values[row] for row in rows.tolist()])

    @property
    def sample(self) -> "Cells":
        """Rows from all over the column: enough for a first opinion."""
        return self if len(self) <= _SAMPLE else self._sample

    @kept
    def _sample(self) -> "Cells":
        # Steps of the golden ratio fall in with no pattern that the rows may have.
        return self.take(np.sort((np.arange(_SAMPLE) * 0.6180339887498949 % 1 * len(self)).astype(np.int64)))

    def plain_numbers(self, missing: Collection[str], decimal: DecimalMark | None) -> Array | None:
        """The values, if all are bare numbers with that decimal mark and can be had sooner than cell by cell."""
        return None

    def plain_dates(self, missing: Collection[str]) -> Array | None:
        """The same for dates in ISO 8601."""
        return None

    @kept
    def plain_names(self) -> Sequence[str] | None:
        """The cells, if they are many, clean, filled and all different, and that can be told without making them."""
        return None

    def __len__(self) -> int:
        return len(self._values)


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

    def error(self, column: str, code: int, complaint: str) -> InputError:
        """The error for a cell, at the first place where it stands."""
        cells = self.columns[column]
        text = cells.texts[code]
        shown = text if len(text) <= 60 else f"{text[:60]}…"
        place = ", ".join(filter(None, (self.where, self.place(cells.first_row(code)))))
        return InputError(f"{place}: {shown!r} in column {column!r} {complaint}")


def checked(values: Iterable[Any], where: str) -> Cells:
    """A column of Python values."""
    cells = list(map(cell_of, values))
    limits.check_cell(max((len(cell) for cell in cells if isinstance(cell, str)), default=0), where)
    return Cells(cells)
