"""Rows around the data that are no objects: units below the header, and totals and footnotes at the end."""

import re
from collections.abc import Sequence

import numpy as np

from ontostore.model.sets import Array
from ontostore.read import words
from ontostore.read.numbers import number_readings, unit_of
from ontostore.read.sheet import Cells

_TOTAL = r"(?i)(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|insgesamt|somme|suma)\b.{0,20}"
_FOOTNOTE = (
    r"(?i)(?:[*#©†]+ \w+ |(?:sources?|notes?|quelle|hinweis|fuente|stand) ?:|(?:generated|exported) (?:on|by|at) ).*"
    r"|\([0-9]+ rows?\)"
)
_MOST_FOOTER_ROWS = 10


def _row(columns: Sequence[Cells], row: int) -> list[str]:
    return [cells.take(np.array([row])).texts[0] for cells in columns]


def is_units_row(columns: Sequence[Cells], row: int) -> bool:
    """Whether a row has only short words, each above a column of numbers."""
    texts = _row(columns, row)
    units = [(cells, text) for cells, text in zip(columns, texts, strict=True) if text.strip("-–")]
    gaps = {word.casefold() for word in words.MISSING} | words.NO_QUANTITY | words.YES | words.NO
    if not units or any(len(text) > 16 or text.casefold() in gaps or number_readings(text) for _, text in units):
        return False
    for cells, text in units:
        others = {other for other in cells.sample.text_set - {text} if other.casefold() not in words.NO_QUANTITY}
        others -= set(words.MISSING)
        if len(others) < 3 or not all(map(number_readings, others)) or cells.holding(text).sum() > 1:
            return False
    return len(columns) > 1  # In a lone column, it could as well be a slip.


def count_footer_rows(columns: Sequence[Cells], rows: Array) -> int:
    """How many of the last of these rows are footnotes or totals."""
    count = 0
    while count < min(_MOST_FOOTER_ROWS, len(rows) - 1):
        texts = _row(columns, rows[-1 - count])
        said = [text for text in texts if text]
        footnote = len(said) == 1 < len(columns) and said[0] == texts[0] and re.fullmatch(_FOOTNOTE, said[0])
        total = said and re.fullmatch(_TOTAL, said[0]) and _adds_up(columns, texts, rows[: -1 - count])
        if not footnote and not total:
            break
        count += 1
    return count


def _adds_up(columns: Sequence[Cells], totals: list[str], above: Array) -> bool:
    """A company may be called Total. Its figures are not the sums of the others'."""
    for cells, total in zip(columns, totals, strict=True):
        unit = unit_of(cells.sample.text_set)
        if (stated := number_readings(total, unit)) and any(stated) and len(above) > 1:
            parts = [
                number_readings(cell, unit) or (float(text.casefold() in words.YES),) * 2
                for cell, text in zip(cells.distinct, cells.texts, strict=True)
            ]
            summed = np.array(parts)[cells.codes[above]]
            if np.count_nonzero(summed[:, 0]) > 1 and np.isclose(np.nansum(summed, axis=0), stated, 0.002).any():
                return True
    return False
