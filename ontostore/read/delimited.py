"""CSV and its kin. The csv module says what the text means. Arrow, which is slow to import, reads long text sooner."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice

from ontostore.errors import InputError, TooLargeError
from ontostore.model.columnwise import side_by_side
from ontostore.model.recipe import Recipe
from ontostore.model.writing import counted
from ontostore.read import limits
from ontostore.read.dialect import NO_DELIMITER, find_delimiter, records
from ontostore.read.layout import HEAD_ROWS, assemble, filled, find_header, heads_values
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.text import Bytes

LONG_TEXT = 500_000

_SEP_LINE = r'(?i)"?sep=([^"\n])"?[,;\t ]*\n'


def read_delimited(text: str, where: str, recipe: Recipe) -> Sheet:
    page = _Page(text, lambda: text, where, recipe)
    limits.check_shape(text.count("\n"), page.width, where)
    if len(text) <= LONG_TEXT or not page.first_line:
        return page.sheet([Cells(column) for column in list(zip(*page.rows(), strict=True)) or [()] * page.width])
    return page.sheet(page.arrow_columns(text.encode(errors="replace")) or page.tidied_columns())


def read_regular(data: Bytes, start: str, whole: Callable[[], str], where: str, recipe: Recipe) -> Sheet | None:
    """Long, regular UTF-8 goes to Arrow as it is, since making text of it takes longer than reading it.

    `start` is the text of its first lines. For any other file the answer is None, and `read_delimited` has its turn.
    """
    try:
        page = _Page(start, cache(whole), where, recipe)
    except InputError:
        return None
    if not page.head_is_whole or not page.first_line:
        return None
    if len(data) > limits.CELLS:
        lines = sum(data[at : at + 2**20].count(b"\n") for at in range(0, len(data), 2**20))
        limits.check_shape(lines, page.width, where)
    if columns := page.arrow_columns(data):
        limits.check_shape(len(columns[0]), page.width, where)
        return page.sheet(columns)
    return None


class _Page:
    """Delimited text, with the layout that its start shows."""

    def __init__(self, start: str, whole: Callable[[], str], where: str, recipe: Recipe) -> None:
        self._whole, self._where, self._notes = whole, where, list[str]()
        self._stated = re.match(_SEP_LINE, start)
        self._delimiter = self._stated[1] if self._stated else recipe.delimiter or find_delimiter(start, where)
        head = list(islice(self._records(start), HEAD_ROWS))
        rows = self._with_whole_titles(start, head)
        self._header, self._skipped = find_header(rows, recipe.header, where, self._notes)
        body = [row for row in rows[self._skipped :] if filled(row)]
        if self._header and len(body) > 1 and _lacks_corner(len(self._header), body):
            self._header = ["", *self._header]
        self.width = len(self._header) or max(map(len, body), default=0)
        self.first_line = head[self._skipped][0] if self._skipped < len(head) else None
        self.head_is_whole = len(head) == HEAD_ROWS

    def _records(self, text: str) -> Iterator[tuple[int, list[str]]]:
        # Excel's line becomes an empty one, so that the others keep their numbers.
        return records(text[self._stated.end() - 1 :] if self._stated else text, self._delimiter, self._where)

    def _with_whole_titles(self, start: str, head: list[tuple[int, list[str]]]) -> list[list[str]]:
        """The rows, where a title that has commas of its own, each before a space, is one cell again."""
        rows, lines = [row for _, row in head], start[: 2**16].split("\n")
        for turn, (line, row) in enumerate(head[:10]):
            text = lines[line - 1] if line <= len(lines) else ""
            if len(filled(row)) > 1 and text.count(self._delimiter) > text.count(f"{self._delimiter} "):
                if turn and heads_values(row, rows[turn + 1 : turn + 21]):
                    return [[" ".join(title)] for title in rows[:turn]] + rows[turn:]
                break
        return rows

    def _data(self) -> Iterator[tuple[int, list[str]]]:
        return ((line, row) for line, row in islice(self._records(self._whole()), self._skipped, None) if row)

    def rows(self) -> Iterator[list[str]]:
        """The rows of data, each as wide as the header."""
        short, first, width = 0, 0, self.width
        for line, row in self._data():
            if len(row) > width and filled(row[width:]):
                raise InputError(
                    f"{self._where}, line {line}: there are {filled(row)[-1] + 1} cells, but the header has {width}. "
                    "Put quotation marks around a cell that holds the delimiter, or name the column."
                )
            if len(row) < width and len(filled(row)) > 1:
                short, first = short + 1, first or line
            yield row if len(row) == width else (row + [""] * width)[:width]
        if short:
            self._notes.append(f"Took the last cells of {counted(short, 'short row')} as empty, first on line {first}.")

    def arrow_columns(self, data: Bytes) -> Sequence[Cells] | None:
        """The columns, unless Arrow would read the text in another way than the csv module."""
        from ontostore.read.arrow import csv_columns

        offset = 0
        for _ in range((self.first_line or 1) - 1):
            offset = data.find(b"\n", offset) + 1
        quoted = data.find(b'"', offset) >= 0
        unclosed = data[data.rfind(b"\n") + 1 :].count(b'"') % 2
        if not self._delimiter.isascii() or self._delimiter == " " or unclosed:
            return None
        columns = csv_columns(memoryview(data)[offset:], self._delimiter, self.width, quoted, 2**20)
        if not columns or (quoted and any(cells.has('"') and cells.matches('^ +"') for cells in columns)):
            return None
        longest = max(side_by_side(lambda cells: cells.longest, columns, len(columns[0])))
        if longest > limits.CELL_CHARACTERS or (quoted and any(cells.has("\n\r") for cells in columns)):
            deque(self.rows(), 0)  # Arrow minds neither a long cell nor a stray quotation mark.
        return columns

    def tidied_columns(self) -> Sequence[Cells]:
        """Irregular text is written again for Arrow, which holds it in a tenth of the memory that Python would."""
        from ontostore.read.arrow import csv_columns

        tidy = io.BytesIO()
        text = io.TextIOWrapper(tidy, "utf-8", errors="replace", newline="", write_through=True)
        csv.writer(text).writerows(self.rows())
        if not tidy.tell():
            return [Cells(()) for _ in range(self.width)]
        if columns := csv_columns(memoryview(tidy.getvalue()), ",", self.width, True, 2 * limits.LINE_BYTES):
            return columns
        raise TooLargeError(f"{self._where} has a row of more than {limits.LINE_BYTES:,} bytes. Shorten it.")

    def sheet(self, columns: Sequence[Cells]) -> Sheet:
        def place(row: int) -> str:
            return f"line {next(islice(self._data(), row, None))[0]}"

        delimiter = None if self._delimiter == NO_DELIMITER else self._delimiter
        return assemble(self._where, self._header, list(columns), place, self._notes, delimiter)


def _lacks_corner(width: int, body: list[list[str]]) -> bool:
    """R writes no header for its column of row names. Decimal commas among commas make such rows too."""
    if any(len(row) != width + 1 for row in body) or not any(row[-1] for row in body):
        return False
    if all(row[0] == str(number) for number, row in enumerate(body, 1)):
        return True
    split = any(all(row[at].lstrip("-").isdigit() and row[at + 1].isdigit() for row in body) for at in range(width))
    return len({row[0] for row in body}) == len(body) and not split
