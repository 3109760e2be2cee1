"""CSV and its kin. The csv module says what the text means. Arrow, which is slow to import, reads long text sooner."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ontostore.errors import InputError, TooLargeError
from ontostore.model.recipe import Recipe
from ontostore.model.writing import counted
from ontostore.read import limits
from ontostore.read.dialect import NO_DELIMITER, find_delimiter, records
from ontostore.read.layout import HEAD_ROWS, assemble, filled, find_header
from ontostore.read.sheet import Cells, Sheet

LONG_TEXT = 500_000

_SEP_LINE = r'(?i)"?sep=([^"\n])"?[,;\t ]*\n'

Records = Iterator[tuple[int, list[str]]]


def read_delimited(text: str, where: str, recipe: Recipe) -> Sheet:
    stated = re.match(_SEP_LINE, text)
    if stated:
        text = text[stated.end() - 1 :]  # The line stays, empty, so that the others keep their numbers.
    delimiter = stated[1] if stated else recipe.delimiter or find_delimiter(text, where)
    head = list(islice(records(text, delimiter, where), HEAD_ROWS))
    rows, notes = [row for _, row in head], list[str]()
    header, start = find_header(rows, recipe.header, where, notes)
    body = [row for row in rows[start:] if filled(row)]
    if header and len(body) > 1 and _lacks_corner(len(header), body):
        header = ["", *header]
    width = len(header) or max(map(len, body), default=0)
    limits.check_shape(text.count("\n"), width, where)

    def data() -> Records:
        return ((line, row) for line, row in islice(records(text, delimiter, where), start, None) if row)

    def even_rows() -> Iterator[list[str]]:
        return _evened(data(), width, where, notes)

    columns: Sequence[Cells]
    if len(text) > LONG_TEXT and body:
        columns = _long_columns(_from_line(text, head[start][0]), delimiter, width, even_rows, where)
    else:
        columns = [Cells(column) for column in list(zip(*even_rows(), strict=True)) or [()] * width]

    def place(row: int) -> str:
        return f"line {next(islice(data(), row, None))[0]}"

    return assemble(where, header, list(columns), place, notes, None if delimiter == NO_DELIMITER else delimiter)


def _lacks_corner(width: int, body: list[list[str]]) -> bool:
    """R writes no header for its column of row names. Decimal commas among commas make such rows too."""
    names = {row[0] for row in body}
    numbered = all(row[0] == str(number) for number, row in enumerate(body, 1))
    if any(len(row) != width + 1 for row in body) or not any(row[-1] for row in body) or len(names) < len(body):
        return False
    split_numbers = any(
        all(row[at].lstrip("-").isdigit() and row[at + 1].isdigit() for row in body) for at in range(width)
    )
    return numbered or not split_numbers


def _evened(data: Records, width: int, where: str, notes: list[str]) -> Iterator[list[str]]:
    short, first_short = 0, 0
    for line, row in data:
        if len(row) == width:
            yield row
            continue
        if filled(row[width:]):
            raise InputError(
                f"{where}, line {line}: there are {filled(row)[-1] + 1} cells, but the header has {width}. "
                "Put quotation marks around a cell that holds the delimiter, or name the column."
            )
        if len(row) < width and len(filled(row)) > 1:
            short, first_short = short + 1, first_short or line
        yield (row + [""] * width)[:width]
    if short:
        notes.append(f"Took the last cells of {counted(short, 'short row')} to be empty, first on line {first_short}.")


def _from_line(text: str, line: int) -> str:
    start = 0
    for _ in range(line - 1):
        start = text.index("\n", start) + 1
    return text[start:] if text.endswith("\n") else f"{text[start:]}\n"


def _long_columns(
    body: str, delimiter: str, width: int, even_rows: Callable[[], Iterator[list[str]]], where: str
) -> Sequence[Cells]:
    from ontostore.read.arrow import csv_columns

    quoted = '"' in body
    spaced_quote = quoted and ' "' in body and re.search(rf'(?:^|[\n{re.escape(delimiter)}]) +"', body)
    if delimiter.isascii() and delimiter != " " and not spaced_quote:
        data = body.encode(errors="replace")
        del body
        if columns := csv_columns(data, delimiter, width):
            if any(cells.longest > limits.CELL_CHARACTERS or (quoted and cells.has("\n")) for cells in columns):
                deque(even_rows(), 0)  # Arrow minds neither a long cell nor a stray quotation mark.
            return columns
    tidy = io.TextIOWrapper(io.BytesIO(), "utf-8", errors="replace", newline="")
    csv.writer(tidy).writerows(even_rows())
    if columns := csv_columns(tidy.detach().getvalue(), ",", width):  # type: ignore[attr-defined]
        return columns
    raise TooLargeError(f"{where} has a row of more than {limits.LINE_BYTES:,} bytes, which is the limit. Shorten it.")
