"""CSV and its kin."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from ontostore.errors import InputError
from ontostore.model.recipe import Recipe
from ontostore.model.writing import counted
from ontostore.read import limits
from ontostore.read.layout import HEAD_ROWS, assemble, filled, find_header
from ontostore.read.sheet import Cells, Sheet

_DELIMITERS = ("\t", ";", ",", "|")
_SEP_LINE = re.compile(r'"?sep=([^"\n])"?[,;\t]*\n', re.IGNORECASE)
_END = "\0"  # No text holds it.


def read_delimited(text: str, where: str, recipe: Recipe) -> Sheet:
    delimiter = recipe.delimiter
    if stated := _SEP_LINE.match(text):
        delimiter, text = stated[1], text[stated.end() - 1 :]  # The line stays, empty, so that numbers stay true.
    delimiter = delimiter or _find_delimiter(text, where)
    head = list(islice(_records(text, delimiter, where), HEAD_ROWS))
    rows = [row for _, row in head]
    header, start = find_header(rows, recipe.header, where)
    notes = []
    if title := sum(bool(filled(row)) for row in rows[: start - bool(header)]):
        notes.append(f"Skipped {counted(title, 'line')} above the header.")
    body = [row for row in rows[start:] if filled(row)]
    if header and body and all(len(row) == len(header) + 1 for row in body) and any(row[-1] for row in body):
        header = ["", *header]  # R writes no name for its column of row names.
    width = len(header) or max(map(len, body), default=0)
    limits.check_shape(text.count("\n"), width, where)

    def data() -> Iterator[tuple[int, list[str]]]:
        return ((line, row) for line, row in islice(_records(text, delimiter, where), start, None) if row)

    columns = _columns(data(), width, where, notes)
    return assemble(where, header, columns, lambda row: f"line {next(islice(data(), row, None))[0]}", notes, delimiter)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _records(text: str, delimiter: str, where: str) -> Iterator[tuple[int, list[str]]]:
    """Each row, with the line on which it starts."""
    reader = csv.reader(chain(_lines(text), [_END]), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if row and row[-1].endswith(_END):
                if row == [_END]:
                    return
                raise InputError(
                    f'{where}, line {line}: a quotation mark is never closed. Close it, or write it as "".'
                )
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        limits.check_cell(limits.CELL_CHARACTERS + 1, f"{where}, line {line},")


def _find_delimiter(text: str, where: str) -> str:
    """The one that splits most of the first rows into the same number of cells."""

    def score(delimiter: str) -> tuple[float, int]:
        try:
            widths = [len(row) for _, row in islice(_records(text, delimiter, where), HEAD_ROWS) if filled(row)]
        except InputError:
            return 0.01, 0
        usual = Counter(width for width in widths if width > 1).most_common(1)
        return (usual[0][1] / len(widths), usual[0][0]) if usual else (0, 0)

    scores = {delimiter: score(delimiter) for delimiter in _DELIMITERS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best][0] else ","


def _columns(records: Iterator[tuple[int, list[str]]], width: int, where: str, notes: list[str]) -> list[Cells]:
    rows, short = [], []
    for line, row in records:
        if len(row) > width and filled(row[width:]):
            raise InputError(
                f"{where}, line {line}: there are {filled(row)[-1] + 1} cells, but the header has {width}. "
                "Put quotation marks around a cell that holds the delimiter, or name the column."
            )
        if len(row) < width and filled(row):
            short.append(line)
        rows.append(row if len(row) == width else (row + [""] * width)[:width])
    if short:
        notes.append(f"Read the missing last cells of {counted(len(short), 'row')} as empty, first on line {short[0]}.")
    return [Cells(column) for column in zip(*rows, strict=True)] if rows else [Cells(()) for _ in range(width)]
