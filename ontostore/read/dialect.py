"""The rows of delimited text, and which delimiter makes them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, islice

from ontostore.errors import InputError, TooLargeError
from ontostore.read import limits
from ontostore.read.layout import HEAD_ROWS, values_in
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
    heads = {delimiter: _head(text, delimiter, where) for delimiter in _DELIMITERS if delimiter in text[: 2**20]}
    scores = {delimiter: _evenness(list(map(len, rows))) for delimiter, rows in heads.items()}
    tied = [delimiter for delimiter, score in scores.items() if score == max(scores.values()) > 0]
    if len(tied) > 1:  # The right one leaves more cells that are plain values.
        tied.sort(key=lambda mark: -sum(values_in(row) / len(row) for row in heads[mark][:20]))
    return NO_DELIMITER if not tied or (tied[0] == "," and _is_one_column_of_numbers(text)) else tied[0]


def _is_one_column_of_numbers(text: str) -> bool:
    """A header without a comma, above the likes of 1,5."""
    header, *lines = [line.strip() for line in text[:2000].lstrip().split("\n")]
    return "," not in header and all(line in MISSING or number_readings(line) for line in lines[:-1])


def _head(text: str, delimiter: str, where: str) -> list[list[str]]:
    """The first rows, up to any fault: reading will name it, if this is the delimiter."""
    rows: list[list[str]] = []
    try:
        rows.extend(row for _, row in islice(records(text, delimiter, where), HEAD_ROWS) if "".join(row).strip())
    except TooLargeError:
        rows.append(["", ""])
    except InputError:
        pass
    return rows


def _evenness(widths: list[int]) -> float:
    split = list(dropwhile(lambda width: width == 1, widths))
    if not split:
        return 0
    count = max(Counter(width for width in split if width > 1).values())
    if len(split) < len(widths) and count <= 0.6 * len(split):
        return 0  # One column, some of whose cells hold this character.
    return count / len(widths)
