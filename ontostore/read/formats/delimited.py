"""CSV and its kin, down to tables with only spaces between their cells.

First the delimiters and line ends inside quotation marks are masked. After that a row is a line, and every delimiter
ends a cell, so that the first rows can be looked at and all of them split without any further thought of quotes.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import dropwhile, islice, pairwise, repeat

import numpy as np

from ontostore.errors import InputError, option
from ontostore.model.sets import Array, offsets_of
from ontostore.read import limits
from ontostore.read.formats.quoting import doubled, quoting_of
from ontostore.read.formats.splitting import Part, joined, split_block
from ontostore.read.layout.header import find_header
from ontostore.read.layout.looks import HEAD_ROWS, columns_of, filled, value_looks, values_in
from ontostore.read.layout.rows import assemble, noted
from ontostore.read.layout.titles import heads_values
from ontostore.read.names import ColumnFinder
from ontostore.read.packed import MANY, Packed
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.text import File
from ontostore.read.types.numbers import is_number
from ontostore.read.types.words import MISSING
from ontostore.text.formatting import counted
from ontostore.threads import side_by_side

_DELIMITERS = ("\t", ";", ",", "|")
_SPACINGS = {" ": r"[ \t]+", "  ": r"[ \t]{2,}|\t"}  # any gap, or else a gap wider than that between words
_NO_DELIMITER = "\x1f"  # for text of one column: the ASCII unit separator, which nobody types
_MASKED_DELIMITER, _MASKED_LINE_END = "\0", "\x1e"
_SEP_LINE = r'(?i)"?sep=([^"\n])"?[,;\t ]*(?=\n)'
_QUOTED = re.compile(r' *"((?:[^"]++|"")*+)"(.*)')
_CHARACTERS_AT_ONCE = 2**22
_MANY_ROWS = 100_000


def read_delimited(file: File) -> Sheet:
    text = file.text
    if stated := re.match(_SEP_LINE, text):  # Excel's line becomes an empty one, so that the others keep their numbers.
        text = text[stated.end() :]
    given = stated[1] if stated else file.recipe.delimiter
    unusual = None if given or file.stored else _unusual_delimiter(text)
    delimiter = given or unusual or _find_delimiter(text, file)
    text = _with_rows_unwrapped(text, delimiter)
    quotes = file.recipe.quotes or ("doubled" if file.stored else quoting_of(text, delimiter, file.where))
    page = _Page(doubled(text, delimiter) if quotes == "backslash" else text, delimiter, file.where, quotes != "none")
    head = page.head()
    limits.check_shape(1, max(map(len, head)), file.where)
    if file.recipe.header is None and not file.stored and _are_baskets(head):
        raise InputError(
            f"{file.where} has rows of many lengths, which may each list an object's attributes. If so, give "
            f"{option('format', 'dat')} and {option('delimiter', delimiter)}. "
            f"For a table, give {option('header')} with the row of the column names."
        )
    header = find_header(_with_whole_lines(head) if delimiter in _SPACINGS else _with_whole_titles(head), file)
    body = [row for row in head[header.start :] if filled(row)]
    if header.names and len(body) > 1 and _lacks_corner(len(header.names), body, delimiter):
        header.names = ["", *header.names]
    page.skip(header.start)
    columns = page.columns(len(header.names) or max(map(len, body), default=0), header.notes)
    place = page.places(len(columns[0]) if columns else 0)
    sheet = assemble(file.where, header, columns, place, None if delimiter == _NO_DELIMITER else delimiter)
    sheet = replace(sheet, settled={"delimiter": unusual} if unusual else {})
    if quotes == "doubled" or file.recipe.quotes:
        return sheet
    how = "as plain text, since each line is a whole row" if quotes == "none" else "after a backslash as plain text"
    return replace(noted(sheet, f"Read quotation marks {how}."), settled={**sheet.settled, "quotes": quotes})


def _with_rows_unwrapped(text: str, delimiter: str) -> str:
    """A spreadsheet that opened the file with another delimiter saves a whole row as one cell, if that has quotes."""
    width = text.count(delimiter, 0, text.find("\n")) + 1
    if width < 3 or '""' not in text:
        return text

    def unwrapped(line: re.Match[str]) -> str:
        row = line[1].replace('""', '"')
        return row if '"' in row and re.sub('"[^"]*"', "", row).count(delimiter) + 1 == width else line[0]

    return re.sub(r'(?m)^"((?:[^"\n]++|"")*+)"$', unwrapped, text)


class _Page:
    """Masked text."""

    def __init__(self, text: str, delimiter: str, where: str, has_quotes: bool = True) -> None:
        self._spaced, self._has_quotes = delimiter in _SPACINGS, has_quotes
        if self._spaced:
            text, delimiter = _with_single_gaps(text, delimiter)
        self._delimiter, self._where, self._start, self._text = delimiter, where, 0, text
        self._mended: list[int] = []  # where the rows start that had too many cells
        if not has_quotes:
            return
        ends = re.escape(delimiter) + r"\n"
        holding_an_end = rf'([{ends}] *+")((?:[^"{ends}]++|"")*+[{ends}](?:[^"]++|"")*+)(?=("?)( *[{ends}])?)'
        # Most quotation marks hold no end, and a search that starts with one shows that far sooner.
        if '"' not in text or not re.search(rf'"(?<![^{ends} ]")(?:[^"{ends}]++|"")*+(?:[{ends}]|\Z)', text):
            return
        stop = text.find("\n", text.rfind('"') + 1) + 1 or len(text)  # Often only the header has quotes.
        masked, count = re.subn(holding_an_end, self._masked, f"\n{text[:stop]}\n")  # Every cell is between two ends.
        self._text = masked[1:-1] + text[stop:] if count else text

    def _masked(self, match: re.Match[str]) -> str:
        opening, content, closing, end = match.groups()
        # Two stray quotation marks would otherwise make one cell of all the rows between them.
        if not closing or ("\n" in content and not end):
            place = f"{self._where}, {self._line_at(match.end(1) - 1)}"
            way_out = f"If no cell is enclosed in them, give {option('quotes', 'none')}."
            raise InputError(f'{place}: a quotation mark is not closed. Close it, or write it as "". {way_out}')
        return opening + content.replace(self._delimiter, _MASKED_DELIMITER).replace("\n", _MASKED_LINE_END)

    def _unquoted(self, cell: str) -> str:
        if not self._has_quotes:
            return cell
        if cell.count('"') == 2 and cell[0] == cell[-1] == '"':
            return cell[1:-1].replace(_MASKED_DELIMITER, self._delimiter)
        if '"' not in cell or not (quoted := _QUOTED.match(cell)):
            return cell
        return quoted[1].replace('""', '"').replace(_MASKED_DELIMITER, self._delimiter) + quoted[2]

    def _line_number(self, position: int) -> int:
        return 1 + sum(self._text.count(end, 0, position) for end in ("\n", _MASKED_LINE_END))

    def _line_at(self, position: int) -> str:
        return f"line {self._line_number(position)}"

    def _lines(self, pattern: str) -> Iterator[re.Match[str]]:
        return re.compile(pattern).finditer(self._text, self._start)

    def _cells(self, line: str) -> list[str]:
        return list(map(self._unquoted, line.split(self._delimiter, limits.COLUMNS)))

    def head(self) -> list[list[str]]:
        return [self._cells(line[0]) for line in islice(self._lines("(?m)^.*"), HEAD_ROWS)]

    def skip(self, count: int) -> None:
        for line in islice(self._lines(".*\n?"), count):
            self._start = line.end()

    def place(self, row: int) -> str:
        """Where a row stands. Empty lines are no rows."""
        return self._line_at(next(islice(self._lines(".+"), row, None)).start())

    def places(self, rows: int) -> Callable[[int], str]:
        """`place`, which need not keep the whole text alive if each line is a row."""
        if rows != self._line_count or _MASKED_LINE_END in self._text:
            return self.place
        first = self._line_number(self._start)
        return lambda row: f"line {first + row}"

    @cached_property
    def _line_count(self) -> int:
        """Below the header."""
        return self._text.count("\n", self._start) + (not self._text.endswith("\n"))

    def columns(self, width: int, notes: list[str]) -> list[Cells]:
        import pyarrow as pa

        rows = self._line_count - 1
        limits.check_shape(rows, width, self._where)
        starts = [self._start]
        while starts[-1] < len(self._text):
            starts.append(self._text.find("\n", starts[-1] + _CHARACTERS_AT_ONCE) + 1 or len(self._text))
        varied = None
        if rows > _MANY_ROWS:
            trial, _ = self._block(self._start, starts[1], width, ())
            varied = {at for at, part in enumerate(trial) if part.mostly_differs}
        blocks = side_by_side(lambda span: self._block(*span, width, varied), pairwise(starts), rows)
        if short := [position for _, positions in blocks for position in positions]:
            first = self._line_at(short[0])
            notes.append(f"Took the last cells of {counted(len(short), 'short row')} as empty, first on {first}.")
        if self._mended:
            which = f"{counted(len(set(self._mended)), 'long row')}, first on {self._line_at(min(self._mended))}"
            notes.append(f"Took a comma before a space as part of its cell in {which}.")
        waiting = dict(enumerate(zip(*(parts for parts, _ in blocks if parts), strict=True)))
        del blocks
        if not waiting:
            return [Cells.of([]) for _ in range(width)]
        columns = side_by_side(lambda at: self._column(*joined(waiting.pop(at))), range(width), rows)
        pa.default_memory_pool().release_unused()  # Arrow keeps what it has used, and Python needs the room.
        return columns

    def _block(self, start: int, stop: int, width: int, varied: Collection[int] | None) -> tuple[list[Part], list[int]]:
        """The columns of some rows, and where the short ones among those rows start."""
        delimiter = self._delimiter if self._delimiter.isascii() else _NO_DELIMITER

        def parts_of(lines: str) -> list[Part] | None:
            data = f"\n{lines}\n".replace(self._delimiter, delimiter).encode(errors="replace")
            return split_block(data, delimiter, width, varied)

        if (parts := parts_of(self._text[start:stop])) is not None:
            return parts, []
        lines, short = self._even(start, stop, width)
        parts = parts_of(lines)
        assert parts is not None
        return parts, short

    def _column(self, packed: Packed, codes: Array | None) -> Cells:
        codes = np.arange(len(packed), dtype=np.int32) if codes is None else codes
        has_quotes = packed.has(b'"')
        if len(packed) > MANY and not has_quotes and packed.most_bytes <= limits.CELL_CHARACTERS:
            return Cells(packed, codes)
        texts = list(map(self._unquoted, packed.tolist())) if has_quotes else packed.tolist()
        if (longest := max(map(len, texts))) > limits.CELL_CHARACTERS:
            row = int(np.argmax(codes == list(map(len, texts)).index(longest)))
            limits.check_cell(longest, f"{self._where}, {self.place(row)},")
        return Cells(texts, codes)

    def _with_whole_phrases(self, line: str, width: int) -> str | None:
        """A row whose surplus of cells is just its commas before a space, as in an address, with those masked."""
        cells = re.split(",(?! )", line)
        if self._delimiter != "," or len(cells) != width or any("," in cell and '"' in cell for cell in cells):
            return None
        return ",".join(f'"{cell.replace(",", _MASKED_DELIMITER)}"' if "," in cell else cell for cell in cells)

    def _even(self, start: int, stop: int, width: int) -> tuple[str, list[int]]:
        """These rows, each padded or cut to the header's width, and where those start that lacked cells."""
        lines, short = self._text[start:stop].split("\n"), []
        starts = start + offsets_of(np.fromiter(map(len, lines), np.int64, len(lines)) + 1)
        widths = np.fromiter(map(str.count, lines, repeat(self._delimiter)), np.int64, len(lines)) + 1
        for row in np.flatnonzero((widths != width) & (np.diff(starts) > 1)).tolist():
            used, position = filled(self._cells(lines[row])), int(starts[row])
            if used and used[-1] >= width and (mended := self._with_whole_phrases(lines[row], width)):
                lines[row] = mended
                self._mended.append(position)
                continue
            if used and used[-1] >= width:
                raise InputError(
                    f"{self._where}, {self._line_at(position)}: there are {used[-1] + 1} cells, but the header has "
                    f"{width}. Put quotation marks around a cell that holds the delimiter, or name the column."
                )
            if self._spaced and widths[row] < width and len(used) > 1:  # Nothing shows which cell it lacks.
                raise InputError(
                    f"{self._where}, {self._line_at(position)}: there are {len(used)} cells, but the table has "
                    f"{width} columns. Between spaces, a missing value needs a word, such as NA."
                )
            short += [position] * bool(widths[row] < width and len(used) > 1)
            cells = lines[row].split(self._delimiter, width)[:width]
            lines[row] = self._delimiter.join(cells + [""] * (width - len(cells))) or " "
        return "\n".join(lines), short


def _with_single_gaps(text: str, spacing: str) -> tuple[str, str]:
    """Text whose cells are lined up by spaces, with one character between them instead, and that character."""
    lines = "\n".join(line.strip(" \t") for line in text.split("\n"))
    return re.sub(_SPACINGS[spacing], "\t", lines), "\t"


def _unusual_delimiter(text: str) -> str | None:
    """A sign such as ~ that is no part of words, numbers or dates, where the header has none of the usual ones."""
    header, *body = [line[0] for line in islice(re.finditer(".+", text), HEAD_ROWS)] or [""]
    signs = Counter(re.findall(r"[~^¦§¬#@!*\x01]", header))
    for sign, count in () if set(header) & set(_DELIMITERS) else signs.most_common(1):
        if count > 1 and sum(line.count(sign) == count for line in body) > 0.9 * len(body):
            return str(sign)
    return None


def _find_delimiter(text: str, file: File) -> str:
    """The one that splits most of the first rows into the same number of cells."""
    start = "".join(line[0] for line in islice(re.finditer(".*\n?", text), 2 * HEAD_ROWS))
    if file.stored:  # Below a stored name alone, every mark is part of a cell, unless that name was a title.
        find, (first, *below) = ColumnFinder(file.stored.names), start.strip().split("\n")[:10]
        headings = (sum(bool(find.get(cell.strip('" '))) for cell in re.split("[\t;,|]", line)) for line in below)
        if find.get(first.strip('" ')) and max(headings, default=0) < 2:
            return _NO_DELIMITER
    heads = {delimiter: _first_rows(start, delimiter) for delimiter in _DELIMITERS if delimiter in start}
    scores = {delimiter: _evenness(list(map(len, rows))) for delimiter, rows in heads.items()}
    tied = [delimiter for delimiter, score in scores.items() if score == max(scores.values()) > 0]
    if len(tied) > 1:  # The right one leaves more cells that are plain values.
        tied.sort(key=lambda mark: -sum(values_in(row) / len(row) for row in heads[mark][:20]))
    if not tied or (tied[0] == "," and _is_one_column_of_numbers(start)):
        return _spacing(start, file, []) or _NO_DELIMITER
    header, *body = heads[tied[0]]
    if all(len(row) == len(header) for row in body) and not any(sign.isdigit() for sign in "".join(header)):
        return tied[0]  # Its names fit every row, however regular the spaces within long cells may be.
    return _spacing(start, file, heads[tied[0]]) or tied[0] if tied[0] in "\t," else tied[0]


def _spacing(start: str, file: File, rival: list[list[str]]) -> str | None:
    """Spaces delimit if they give every line as many cells, and more plain values than the `rival` rows have."""
    uneven = None
    for spacing in _SPACINGS:
        lines = _first_rows(start, spacing)
        rows = [row for row in _with_whole_lines(lines) if len(row) > 1]
        if len(rows) < max(2, 0.6 * sum(row[0] not in "#%" for row in lines)):
            continue
        widths, has_values = set(map(len, rows[1:])), any(map(value_looks, columns_of(rows[1:])))
        if not rival:
            surely_cells = has_values or len(rows[0]) > 2 or file.extension not in ("csv", "tsv")
            if surely_cells and len(widths) == 1:
                return spacing
            if has_values and len(rows[0]) > 2:  # Reading will name the first line that does not fit.
                uneven = spacing
        elif len(widths) == 1 and has_values and not any(cell.endswith(",") for row in rows for cell in row):
            # Tabs that only line cells up give rows of varying length.
            ragged = len(set(map(len, rival))) > 1 and len(rows) == len(rival) and len(rows[0]) in widths
            if ragged or _share_of_values(rows) > _share_of_values(rival) + 0.2:
                return spacing
    return uneven


def _with_whole_lines(rows: list[list[str]]) -> list[list[str]]:
    """Rows between spaces, where the titles and comments above the table are one cell each again."""
    widths = [len(row) * (row[0][:1] not in "#%") for row in rows]
    width = max(dict.fromkeys(filter(None, reversed(widths))), key=widths.count, default=0)
    first = widths.index(width) if width else 0
    if first and values_in(rows[first]) and not values_in(above := rows[first - 1]):
        names = " ".join(above).lstrip("#% ").split(" ") if above[0][:1] in "#%" else above
        if len(names) > max(1, width / 2) and len(names) <= width:  # A header may be a comment, or lack its corner.
            first, rows = first - 1, [*rows[: first - 1], names, *rows[first:]]
    return [[" ".join(row)] for row in rows[:first]] + rows[first:]


def _share_of_values(rows: list[list[str]]) -> float:
    return sum(map(values_in, rows[:20])) / sum(len(filled(row)[:200]) for row in rows[:20])


def _first_rows(start: str, delimiter: str) -> list[list[str]]:
    """Where a quotation mark is not closed, all are passed over: reading will name it, if this is the delimiter."""
    for text in (start, f'{start}"'):
        with suppress(InputError):
            return list(filter(filled, _Page(text, delimiter, "").head()))
    return _first_rows(start.replace('"', ""), delimiter)


def _evenness(widths: list[int]) -> float:
    split = list(dropwhile(lambda width: width == 1, widths))
    if not split:
        return 0
    count = max(Counter(width for width in split if width > 1).values())
    if len(split) < len(widths) and count <= 0.6 * len(split):
        return 0  # One column, some of whose cells hold this character.
    return count / len(widths)


def _is_one_column_of_numbers(start: str) -> bool:
    """A header without a comma, above the likes of 1,5."""
    header, *lines = [line.strip() for line in start.lstrip().split("\n")]
    return "," not in header and all(line in MISSING or is_number(line) for line in lines[:-1])


def _with_whole_titles(rows: list[list[str]]) -> list[list[str]]:
    """The rows, where a title that has commas of its own, each before a space, is one cell again."""
    for turn, row in enumerate(rows[:10]):
        if len(filled(row)) > 1 and not all(cell.startswith(" ") for cell in row[1:]):
            if turn and heads_values(row, rows[turn + 1 : turn + 21]):
                return [[" ".join(title)] for title in rows[:turn]] + rows[turn:]
            break
    return rows


def _are_baskets(head: list[list[str]]) -> bool:
    """Rows of words that vary in length, under a first row whose words turn up in other columns."""
    first, *rest = [[cell.strip() for cell in row] for row in head if filled(row)] or [[]]
    words = set(first[:50]) - {""}
    moved = any(row.index(word) != first.index(word) for row in rest for word in words.intersection(row))
    return moved and len(set(map(len, rest))) > 2 and not any(map(values_in, rest[:20]))


def _lacks_corner(width: int, body: list[list[str]], delimiter: str) -> bool:
    """R writes no header for its column of row names. Decimal commas among commas make such rows too."""
    body = [[cell.strip() for cell in row] for row in body]
    if any(len(row) != width + 1 for row in body) or not any(row[-1] for row in body):
        return False
    if all(row[0] == str(number) for number, row in enumerate(body, 1)):
        return True
    split = any(all(row[at].lstrip("-").isdigit() and row[at + 1].isdigit() for row in body) for at in range(width))
    return len({row[0] for row in body}) == len(body) and not (split and delimiter == ",")
