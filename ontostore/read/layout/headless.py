"""Telling whether a table's first row is already data."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import Literal

import numpy as np

from ontostore.read.layout.looks import Row, columns_of, filled, look_of, value_looks
from ontostore.read.types.clock import are_times
from ontostore.read.types.crosses import are_crosses
from ontostore.read.types.numbers import is_number, read_numbers, unit_of

USUAL_HEADINGS = frozenset({"name", "id", "object", "item", "sample", "label", "class", "title", "date", "year"})
# A column with such a heading describes objects, and does not name them.
PROPERTY_HEADINGS = frozenset(
    {"age", "sex", "gender", "colour", "color", "size", "shape", "type", "kind", "class", "status", "grade", "level"}
)
# A cell may hold these too, so they count only where no numbers, dates or crosses speak for data.
_COMMON_HEADINGS = PROPERTY_HEADINGS | {"student", "patient", "person", "product", "species", "category"}


def first_row_is(row: Row, below: Sequence[Row]) -> Literal["data", "names", "either", "only words"]:
    """A row is data if it is like the rows below it, and names if any cell is not.

    It may be "either" if there are signs of both. It is "only words" if there is no sign of one or the other.
    """
    if not below:
        return "data" if all(look_of(cell) != "word" for cell in row) else "names"
    if all(filled(other)[0] < filled(row)[0] for other in below):  # A blank corner stands above the objects' names.
        return "names"
    columns = columns_of([other for other in below if other != row or len(row) == 1] or below)  # less repeated headers
    if len(row) > 1 and [cell.strip().lower() for cell in row] == list(ascii_lowercase[: len(row)]):
        return "either" if all(cell in column for cell, column in zip(row, columns, strict=False)) else "names"
    numbers, marks, known, strange = [], 0, 0, 0
    for position, (cell, column) in enumerate(zip(map(str.strip, row), columns, strict=False)):
        look, looks, recurs = look_of(cell), value_looks(column), cell in column
        if look == "gap":
            continue
        if not recurs and ((looks and not _fits(cell, column)) or cell.casefold() in USUAL_HEADINGS):
            return "names"
        if look in looks:
            numbers += [position] * (look == "number")
            marks += look != "number"
        elif _are_measures([cell, *column]):
            marks += 1
        elif recurs:
            known += set(column) != {cell, ""}  # A checkbox repeats its heading.
        else:
            strange += len(column) >= max(12, 3 * len(set(column)))
    unrepeated = {cell.strip().casefold() for cell, column in zip(row, columns, strict=False) if cell not in column}
    if unrepeated & _COMMON_HEADINGS and not (numbers or marks):
        return "names"
    values = _numbers_at(row, numbers)
    are_labels = _are_years if _are_years(values) else _are_series
    if are_labels(values) and 3 * sum(are_labels(_numbers_at(other, numbers)) for other in below[:20]) < len(
        below[:20]
    ):
        over_crosses = all(set(columns[position]) <= {"0", "1", ""} for position in numbers)
        plainly = _are_years(values) or len(values) > 3 or over_crosses or (values[0] == 0 and len(values) == len(row))
        return "names" if plainly and not known else "either"
    if len(values) > 2 and values == sorted(set(values)) and _all_exceed(values, numbers, below):  # such as shoe sizes
        return "either"
    alike = len(numbers) + marks + known
    if known == alike < strange:
        return "names"
    if not alike:
        return "only words"
    return "data" if alike > strange and (known < alike or 2 * known > len(filled(row))) else "either"


def _fits(cell: str, column: Row) -> bool:
    if look_of(cell) == "mark":
        return are_crosses({text.casefold() for text in (cell, *column) if look_of(text) != "gap"})
    return look_of(cell) in value_looks(column)


def _are_measures(column: Row) -> bool:
    """Times of day, or numbers that all have one unit."""
    texts = [text for text in column if look_of(text) != "gap"]
    unit = unit_of(texts)
    return len(texts) > 1 and (all(is_number(text, unit) for text in texts) if unit else are_times(texts))


def _all_exceed(values: list[float], positions: list[int], below: Sequence[Row]) -> bool:
    return not any(number >= values[0] for row in below for number in _numbers_at(row, positions))


def _numbers_at(row: Row, positions: list[int]) -> list[float]:
    return np.fmin(*read_numbers([row[at].strip() for at in positions if at < len(row)]).T).tolist()


def _are_years(values: list[float]) -> bool:
    return len(set(values)) == len(values) > 0 and all(value in range(1800, 2101) for value in values)


def _are_series(values: list[float]) -> bool:
    """Like years, 1, 2, 3 and other rising numbers may name columns."""
    steps = np.diff(values)
    even = len(steps) > 0 and steps[0] > 0 and np.allclose(steps, steps[0]) and (len(steps) > 1 or steps[0] == 1)
    return bool((even and values != [0, 1]) or (len(steps) > 4 and (steps > 0).all()))
