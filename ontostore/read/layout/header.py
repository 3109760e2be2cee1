"""Finding the names of the columns: below any title, in one row or two, above any units."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile, zip_longest

from ontostore.errors import InputError, option
from ontostore.model.table import Schema
from ontostore.read.layout.headless import USUAL_HEADINGS, first_row_is
from ontostore.read.layout.looks import Row, columns_of, filled, look_of, value_looks, values_in
from ontostore.read.layout.orange import orange_header
from ontostore.read.layout.titles import count_titles
from ontostore.read.names import ColumnFinder
from ontostore.read.sheet import Declared
from ontostore.read.text import File
from ontostore.text.formatting import counted

_MOST_HEADER_ROWS = 10
_ANSWER_HEADINGS = {"Response", "Open-Ended Response"}  # SurveyMonkey's second row
_QUALTRICS_ROW = '{"ImportId"'
_RULE = re.compile(r":?[-=_]{3,}:?")
_PLAIN_UNIT = re.compile(
    r"(?i)[(\[]..+[)\]]|[(\[][^x][)\]]|[cmk]?[gml]|(milli|centi|kilo)?(second|minute|hour|day|week|month|year|met(er|re)|gram)s?"
    r"|count|inches|pounds|miles|percent|degrees|dollars|euros|volts|watts|lit(er|re)s"
    r"|string|integer|float|double|number|numeric|int|bool|boolean|date|datetime"
)
_UNIT = re.compile(rf"{_PLAIN_UNIT.pattern}|.*[/%°].*|\S{{1,4}}")


@dataclass
class Header:
    names: Row  # none if the page starts with data
    start: int  # the first row of data
    notes: list[str] = field(default_factory=list)
    declared: Declared = field(default_factory=Declared)


def find_header(head: Sequence[Row], file: File) -> Header:
    places = [index for index, row in enumerate(head) if filled(row)]
    if not places:
        raise InputError(f"{file.where} is empty. Give a table with a header and one row for each object.")
    given, rows = file.recipe.header, [head[index] for index in places]
    if given in (None, places[0] + 1) and (orange := orange_header(head[places[0] :], file.extension)):
        return Header(orange[0], places[0] + orange[1], declared=orange[2])
    if given == 0:
        return Header((), 0)
    if given:
        if given - 1 not in places:
            raise InputError(f"{option('header', given)} must be one of the first {len(head)} rows, and not empty.")
        return _header_at(rows, places, places.index(given - 1))

    turn = count_titles(rows, places)
    if turn and places[turn] == places[turn - 1] + 1 and _is_upper_half(rows[turn - 1], rows[turn], rows[turn + 1 :]):
        turn -= 1
    turn, rivals = _likeliest(rows, turn)
    if file.stored and file.recipe.pairs and len(rows[turn]) == 2 and not values_in([row[-1] for row in rows[turn:]]):
        # Among pairs, a stored attribute's name is data.
        listed = ColumnFinder(file.stored.kinds).get(rows[turn][1]) or (
            rows[1:] and first_row_is(rows[turn], rows[turn + 1 :]) in ("data", "either")
        )
        header = Header((), places[turn]) if listed else _header_at(rows, places, turn)
    elif file.stored:
        turn, header = _by_stored_names(rows, places, turn, file.stored)
    elif rivals:
        first, second = places[turn] + 1, places[rivals[-1]] + 1
        raise InputError(
            f"{file.where}: rows {first} and {second} both look like the names of the columns. "
            f"Say which holds them, with {option('header', first)} or {option('header', second)}."
        )
    elif (header := _header_at(rows, places, turn)).start == places[turn] + 1:
        header = _unless_data(header, rows, places, turn, file.where)
    if turn:
        header.notes.insert(0, f"Skipped {counted(turn, 'row')} above the header.")
    return header


def _unless_data(header: Header, rows: list[Row], places: list[int], turn: int, where: str) -> Header:
    verdict, row = first_row_is(rows[turn], rows[turn + 1 :]), places[turn] + 1
    if verdict == "either":
        raise InputError(
            f"{where}: row {row} may hold the names of the columns, or data. "
            f"Give {option('header', row)} for names, or {option('header', 0)} for data."
        )
    if verdict == "only words":
        word = rows[turn][filled(rows[turn])[0]].strip()
        header.notes.append(
            f"Nothing shows whether row {row}, which starts with {word!r}, holds names or data. "
            f"It was taken for the names of the columns. If it is an object, give {option('header', 0)}."
        )
    if verdict != "data":
        return header
    if turn and not values_in(above := rows[turn - 1]) and len(filled(above)) > max(2, len(rows[turn]) / 2):
        raise InputError(
            f"{where}: row {places[turn - 1] + 1} looks like the names of the columns, but has fewer cells "
            f"than the rows below. Name every column, or give {option('header', places[turn - 1] + 1)}."
        )
    note = "The first row looks like data, so the columns are called 'column 1', 'column 2' and so on."
    return Header((), places[turn], [f"{note} If it holds names, give {option('header', row)}."])


def _header_at(rows: list[Row], places: list[int], turn: int, *, joining: bool = True) -> Header:
    """That row, and those below it that still belong to the header."""
    names, last, notes = rows[turn], turn, []
    if joining and turn + 2 < len(rows) and _is_upper_half(names, rows[turn + 1], rows[turn + 2 :]):
        names, last = _joined(names, rows[turn + 1]), turn + 1
        notes.append(f"Read rows {places[turn] + 1} and {places[last] + 1} as one header.")
    elif joining and _are_levels(names, rows[turn + 1 : turn + 21]):
        names, last = [" ".join(parts).strip() for parts in zip(names, rows[turn + 1], strict=False)], turn + 1
        if filled(rows[last + 1]) == [0]:
            names, last = [rows[last + 1][0], *names[1:]], last + 1
        notes.append(f"Read rows {places[turn] + 1} to {places[last] + 1} as one header.")
    if skipped := _count_subheadings(rows[last + 1 :]):
        notes.append(f"Skipped {counted(skipped, 'row')} of units or descriptions below the header.")
    return Header(names, places[last + skipped] + 1, notes)


def _likeliest(rows: list[Row], turn: int) -> tuple[int, list[int]]:
    """Among the rows of words above the data, the one that is the header, and any that may as well be."""
    wordy = len(list(takewhile(lambda row: not values_in(row), rows[turn + 1 : turn + 1 + _MOST_HEADER_ROWS])))
    if not wordy or any(row[0].startswith(_QUALTRICS_ROW) for row in rows[turn : turn + 3]):
        return turn, []

    def is_called_so(row: Row) -> bool:
        return row[0].strip().casefold() in USUAL_HEADINGS

    def may_be_header(other: int) -> bool:
        row, columns = [cell.strip() for cell in rows[other]], columns_of(rows[other + 1 : other + 40])
        pairs = list(zip_longest(row, columns, fillvalue=""))[: len(columns)]
        if row == [cell.strip() for cell in rows[turn]] or any(cell and cell in column for cell, column in pairs):
            return False
        above_values = [(cell, looks) for cell, column in pairs if (looks := value_looks(column))]
        if not above_values:
            return bool(columns) and is_called_so(row) and not is_called_so(rows[turn])
        units = all(_UNIT.fullmatch(cell) for cell in row if cell) and not is_called_so(row)
        return not units and all(
            look_of(cell) not in ("gap", *looks) and cell[0] != "(" for cell, looks in above_values
        )

    widths = {turn: len(filled(rows[turn])) + (not rows[turn][0].strip())}
    widths |= {other: len(filled(rows[other])) for other in range(turn + 1, turn + 1 + wordy) if may_be_header(other)}
    widest = [other for other, width in widths.items() if width == max(widths.values())]
    called_so = [other for other in widest if is_called_so(rows[other])]
    return (called_so[0], []) if len(called_so) == 1 else (widest[0], widest[1:])


def _is_upper_half(upper: Row, lower: Row, below: Sequence[Row]) -> bool:
    """Whether a row of questions or groups spans a row of their answers or parts, and both are needed for names."""
    parts = [lower[position].strip() for position in filled(lower)]
    if len(filled(upper)) < 2 or not below or len(set(filled(upper)) | set(filled(lower))) == len(filled(upper)):
        return False
    lacks_first = not lower[0].strip() and bool(upper[0].strip()) and all(row[0].strip() for row in below[:20])
    if lacks_first and _ANSWER_HEADINGS.intersection(parts):
        return True
    repeats = len(set(parts)) < len(parts) and any(map(values_in, below[:20]))
    return (
        not values_in(lower)
        and bool(upper[0].strip() or repeats)
        and (repeats or (lacks_first and not values_in(upper)))
    )


def _are_levels(upper: Row, below: Sequence[Row]) -> bool:
    """pandas repeats a group above each of its parts, and gives the heading of the rows' names a third row."""
    if len(below) < 3 or upper[0] or below[0][0] or values_in(below[0]) or not any(map(values_in, below)):
        return False
    return all(upper[1:]) and len(set(upper)) < len(upper) == len(set(zip(upper, below[0], strict=False)))


def _joined(upper: Row, lower: Row) -> list[str]:
    """A column under a heading that spans several is called by its part. If others are too, by both."""
    pairs = [(above.strip(), part.strip()) for above, part in zip_longest(upper, lower, fillvalue="")]
    uses, names, group = Counter(part for _, part in pairs), [], ""
    for (above, part), (next_above, next_part) in zip(pairs, [*pairs[1:], ("", "")], strict=True):
        group = above or group
        spanned = part and (not above or (next_part and not next_above))
        names.append((f"{group}: {part}" if uses[part] > 1 and group else part) if spanned else above)
    return names


def _count_subheadings(rows: list[Row]) -> int:
    """How many rows below the header describe the columns, rather than objects."""
    for count, row in enumerate(rows[:2], 1):
        if row[0].startswith(_QUALTRICS_ROW):
            return count
    if len(rows) < 2:
        return 0
    row, columns = [cell.strip() for cell in rows[0]], columns_of(rows[1:40])
    said = [(cell, column) for cell, column in zip(row, columns, strict=False) if cell]
    if all(_RULE.fullmatch(cell) for cell, _ in said):
        return int(bool(said))
    if (
        len(columns) < 2
        or any(look_of(cell) not in ("gap", "word") for cell, _ in said)
        or any(look_of(cell) == "word" and cell in rest for cell, rest in said)
    ):
        return 0
    questions = sum(_is_question(cell) and not any(map(_is_question, column)) for cell, column in said)
    if questions > 1 or (questions and any(_is_question(cell) and value_looks(column) for cell, column in said)):
        return 1
    above = [value_looks(column) for cell, column in said if look_of(cell) == "word"]
    if not row[0] and all(columns[0]):  # It names no object, as all the others do.
        dashes = all(cell in "-–—" and value_looks(column) == {"number"} for cell, column in said)
        answers = _ANSWER_HEADINGS.intersection(row) or len({cell for cell, _ in said}) == 1 < len(said)
        if dashes or answers or sum(map(bool, above)) > 1 or above.count({"number"}):
            return int(not all(cell.strip("()?*").casefold() == "x" for cell, _ in said))
    over_values = [cell for cell, column in zip(row, columns, strict=False) if value_looks(column)]
    if len(over_values) > 1 and all(look_of(cell) == "word" and _PLAIN_UNIT.fullmatch(cell) for cell in over_values):
        return 1
    short = all(len(cell) <= 16 and (look_of(cell) == "word" or cell in "-–—") for cell, _ in said)
    return int(short and bool(above) and all(looks == {"number"} for looks in above))


def _is_question(cell: str) -> bool:
    return cell.endswith("?") and cell.count(" ") > 1


def _by_stored_names(rows: list[Row], places: list[int], likeliest: int, stored: Schema) -> tuple[int, Header]:
    """New rows have their header where the most stored names stand, and none if the stored rows had none."""
    find = ColumnFinder(stored.names)

    def matches(header: Header) -> int:
        return len({find.get(name) for name in header.names if name.strip()} - {None})

    turns = dict.fromkeys([likeliest, *range(min(len(rows), 2 * _MOST_HEADER_ROWS))])
    # Where a header of two rows was stored by its upper names alone, it is read so again.
    headers = {
        turn: max(_header_at(rows, places, turn), _header_at(rows, places, turn, joining=False), key=matches)
        for turn in turns
    }
    turn = max(turns, key=lambda turn: matches(headers[turn]) * (turn <= likeliest or matches(headers[turn]) > 1))
    if not matches(headers[turn]) and all(re.fullmatch(r"column \d+", name) for name in stored.kinds):
        return turn, Header((), places[turn])
    return turn, headers[turn]
