"""Which rows are objects: not the empty ones, a repeated header, totals or footnotes."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from ontostore.model.sets import Array
from ontostore.read.layout.header import Header
from ontostore.read.names import cleaned, given_names
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.types import words
from ontostore.read.types.numbers import read_numbers, unit_of
from ontostore.text.formatting import counted

_TOTAL = r"(?i)(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|insgesamt|somme|suma)\b.{0,20}"
_FOOTNOTE = (
    r"(?i)(?:[*#©†]+ \w+ |(?:sources?|notes?|quelle|hinweis|fuente|stand) ?:|(?:generated|exported) (?:on|by|at) ).*"
    r"|\([0-9]+ rows?\)"
)
_MOST_FOOTER_ROWS = 10


def assemble(
    where: str,
    header: Header,
    columns: list[Cells],
    place: Callable[[int], str],
    delimiter: str | None = None,
) -> Sheet:
    """The sheet, less the rows that are no objects and the empty columns that have no name."""
    names, notes = cleaned(list(header.names), from_cells=True), header.notes
    names += [""] * (len(columns) - len(names))
    kept = [(name, cells) for name, cells in zip(names, columns, strict=True) if name or not cells.is_blank()]
    names, columns = [name for name, _ in kept], [cells for _, cells in kept]

    empty = _rows_holding(columns, [""] * len(columns))
    if empty.any() and _only_crosses_and_gaps(columns):
        notes.append(f"Read {counted(int(empty.sum()), 'empty row')} as objects without attributes.")
        empty[:] = False
    headers = _rows_holding(columns, names) & (len(columns) > 1 and any(names))
    if headers.any():
        notes.append(f"Skipped the header where it stands again, first at {place(int(np.argmax(headers)))}.")
    rows = np.flatnonzero(~empty & ~headers)
    if footer := _count_footer_rows(columns, rows):
        notes.append(f"Skipped the totals or footnotes from {place(int(rows[-footer]))} on.")
        rows = rows[:-footer]
    if len(rows) < len(empty):
        columns = [cells.take(rows) for cells in columns]
    distinct = given_names(names, "column")
    unnamed = frozenset(new for new, old in zip(distinct, names, strict=True) if header.names and not old)
    return Sheet(
        where,
        dict(zip(distinct, columns, strict=True)),
        len(rows),
        lambda row: place(int(rows[row])),
        unnamed,
        delimiter,
        tuple(notes),
        declared=header.declared,
    )


def _rows_holding(columns: list[Cells], texts: list[str]) -> Array:
    pairs = sorted(zip(columns, texts, strict=True), key=lambda pair: pair[0].size)  # The quickest to search go first.
    rows = pairs[0][0].holding(pairs[0][1]) if pairs else np.zeros(0, bool)
    for cells, text in pairs[1:]:
        if len(left := np.flatnonzero(rows)):
            rows[left] = cells.take(left).holding(text)
    return rows


def _only_crosses_and_gaps(columns: list[Cells]) -> bool:
    """Without names, and with nothing written for no, an object that has no attribute is an empty row."""
    return all(text.casefold() in words.YES for cells in columns for text in cells.sample.texts if text)


def _row(columns: Sequence[Cells], row: int) -> list[str]:
    return [cells.take(np.array([row])).texts[0] for cells in columns]


def _count_footer_rows(columns: Sequence[Cells], rows: Array) -> int:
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
        if len(above) > 1 and np.nansum(np.abs(stated := read_numbers([total], unit)[0])):
            parts = read_numbers(cells.texts, unit)
            parts[[text.casefold() in words.YES for text in cells.texts]] = 1
            summed = parts[cells.codes[above]]
            if (np.abs(summed) > 0).any(axis=1).sum() > 1 and np.isclose(np.nansum(summed, 0), stated, 0.002).any():
                return True
    return False
