"""Columns of yes and no."""

import re
from collections.abc import Collection

import numpy as np

from ontostore.errors import recipe_key
from ontostore.model.table import Column, Spelling
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.types.numbers import is_number, read_numbers
from ontostore.read.types.words import NO, NO_QUANTITY, YES

_LETTERS = frozenset("xyjntf")
_TICKS = frozenset({"✓", "✔", "✔️", "☑", "✅"})
_EXES = frozenset({"x", "×", "☒"})


def marks_in(cells: Cells, missing: Collection[str] = ()) -> set[str]:
    """A column's words in lower case, if they are few enough to be crosses."""
    if len(cells.sample.text_set) >= 100 or len(cells.text_set) >= 100:
        return set()
    return {text.casefold() for text in cells.text_set if text not in missing}


def are_crosses(words: set[str]) -> bool:
    marks = words & (YES | NO)
    if not marks or not words - marks <= NO_QUANTITY:
        return False
    # x and y may be axes, and n and f neuter and feminine. A letter needs its own opposite.
    letters = marks & _LETTERS
    return (
        letters <= {"x"}
        or letters in ({"y", "n"}, {"j", "n"}, {"t", "f"})
        or (letters <= {"y", "n"} and marks != {"n"})
    )


def is_checkbox(heading: str, words: set[str]) -> bool:
    """A survey ticks the column `Owns: bike` by writing Bike."""
    ticks = words - NO - {""}
    return len(ticks) == 1 < len(words) and _repeats_heading(ticks.pop(), heading)


def _repeats_heading(word: str, heading: str) -> bool:
    return not is_number(word) and bool(re.search(rf"(?<![^\W_]){re.escape(word)}(?![^\W_])", heading.casefold()))


def are_crosses_with_slips(words: set[str]) -> bool:
    """The likes of `(x)` and `yes?` among crosses are no categories, but answers that somebody must settle."""
    slips = {word for word in words - YES - NO if (bare := word.strip("()[]?!*. ")).isalpha() and bare in YES | NO}
    return bool(slips) and are_crosses(words - slips)


def is_lone_letter(words: set[str]) -> bool:
    """A column of nothing but N, T or F is one of crosses only in the company of others."""
    return len(words) == 1 and words <= _LETTERS


def sets_x_against_tick(cells: Cells) -> bool:
    """Where every cell is a tick or an x, the x is the no."""
    marks = marks_in(cells.sample)
    return bool(marks & _TICKS and marks & _EXES and marks <= _TICKS | _EXES)


def _blank_is_missing(marks: set[str], spelling: Spelling) -> bool:
    """Whoever writes out a no means something else by a blank. A few new rows may just happen to hold no no."""
    if spelling.marks is None:
        return False
    crossed_by_hand = marks & (_EXES | _TICKS) and marks.isdisjoint(spelling.marks)
    return spelling.x_is_no or not NO.isdisjoint(marks if crossed_by_hand else marks.union(spelling.marks))


def read_crosses(sheet: Sheet, name: str, missing: Collection[str], spelling: Spelling, notes: list[str]) -> Column:
    cells = sheet.columns[name]
    marks = np.zeros(len(cells.texts), np.int32)
    counted = []
    held = marks_in(cells, missing)
    for code, text in enumerate(cells.texts):
        word = text.casefold()
        if not text:
            marks[code] = -1 if sheet.of_records or _blank_is_missing(held, spelling) else 0
        elif text not in missing and (word in YES or word in NO):
            marks[code] = word in YES and not (spelling.x_is_no and word in _EXES)
        elif text in missing or word in NO_QUANTITY:
            marks[code] = -1
        elif _repeats_heading(word, name):
            marks[code] = 1
        elif (number := _number(text)) in (0, 1):
            marks[code] = number
        elif spelling.span and number > 1:  # The stored column may have been a count, whose open end is its 1.
            marks[code] = 1
            counted.append(text)
        else:
            kind = "number" if number > 0 else "category"
            retype = f" Or build again, and give the column {recipe_key('type', kind)}."
            raise sheet.error(name, code, f"is neither yes nor no. Write yes or no, X or nothing, 1 or 0.{retype}")
    if counted:
        notes.append(f"The stored column {name!r} holds only 0 and 1, so {counted[0]} counts as 1 or more.")
    if held & _EXES and (spelling.x_is_no or held & _TICKS):
        notes.append(f"In column {name!r}, an x beside ticks was read as {'no' if spelling.x_is_no else 'yes'}.")
    return Column(name, "cross", marks.take(cells.codes))


def _number(text: str) -> float:
    return float(np.fmin(*read_numbers([text])[0]))
