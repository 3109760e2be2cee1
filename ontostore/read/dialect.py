"""The rows of delimited text, and which delimiter makes them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, islice

from ontostore.errors import InputError, TooLargeError
from ontostore.read import limits
from ontostore.read.layout import HEAD_ROWS, filled
from ontostore.read.numbers import number_readings
from ontostore.read.words import MISSING

# For text of one column: the ASCII unit separator, which nobody types.
NO_DELIMITER = "\x1f"

_DELIMITERS = ("\t", ";", ",", "|")
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_END = "\0"  # No text holds it.


def records(text: str, delimiter: str, where: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        for match in _LINE.finditer(text):
            taken.append(match[0])
            if len(taken[-1]) > limits.COLUMNS and '"' not in taken[-1]:
                limits.check_shape(1, taken[-1].count(delimiter) + 1, where)
            yield taken[-1]
        yield _END

    line = 1
    try:
        for row in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
            if not taken:
                return
            if (row and row[-1].endswith(_END)) or (len(taken) > 1 and not _well_quoted(taken, delimiter)):
                raise InputError(f'{where}, line {line}: a quotation mark is not closed. Close it, or write it as "".')
            if len(row) > limits.COLUMNS:
                limits.check_shape(1, len(row), where)
            yield line, row
            line += len(taken)
            taken.clear()
    except csv.Error:
        limits.check_cell(limits.CELL_CHARACTERS + 1, f"{where}, line {line},")


def _well_quoted(lines: list[str], delimiter: str) -> bool:
    """Two stray quotation marks would otherwise make one cell of all the rows between them."""
    tight = [re.sub(rf'" +(?={re.escape(delimiter)}|$)', '"', line) for line in lines]
    try:
        next(csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True


def find_delimiter(text: str, where: str) -> str:
    """The one that splits most of the first rows into the same number of cells."""
    scores = {delimiter: _score(text, delimiter, where) for delimiter in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] and not (best == "," and _is_one_column_of_numbers(text)) else NO_DELIMITER


def _is_one_column_of_numbers(text: str) -> bool:
    """A header without a comma, above the likes of 1,5."""
    header, *lines = [line.strip() for line in text[:2000].lstrip().split("\n")]
    return "," not in header and all(line in MISSING or number_readings(line) for line in lines[:-1])


def _score(text: str, delimiter: str, where: str) -> float:
    widths: list[int] = []
    with suppress(InputError):  # Reading will name it, if this is the delimiter.
        try:
            widths.extend(len(row) for _, row in islice(records(text, delimiter, where), HEAD_ROWS) if filled(row))
        except TooLargeError:
            widths.append(2 if delimiter in text[:10_000] else 1)
    split = list(dropwhile(lambda width: width == 1, widths))
    if not split:
        return 0
    count = max(Counter(width for width in split if width > 1).values())
    if len(split) < len(widths) and count <= 0.6 * len(split):
        return 0  # One column, some of whose cells hold this character.
    return count / len(widths)
