"""Rows that are not shaped like the others: the headings of sections, remarks below the table, and totals."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontostore.errors import InputError, option
from ontostore.model.sets import Array
from ontostore.read.layout.looks import HEAD_ROWS, look_of, value_looks
from ontostore.read.layout.rows import Page, noted, only_crosses_and_gaps, with_only
from ontostore.read.sheet import Cells
from ontostore.read.types import words
from ontostore.read.types.numbers import read_numbers, unit_of
from ontostore.text.formatting import counted, listed

_TOTAL = r"(?i)(grand |sub)?(totals?|totale|totaal|sum|summe|gesamt|insgesamt|somme|suma)\b.{0,20}"
_FOOTNOTE = (
    r"(?i)(?:[*#©†]+ \w+ |(?:sources?|notes?|quelle|hinweis|fuente|stand) ?:|(?:generated|exported) (?:on|by|at) ).*"
    r"|\([0-9]+ rows?\)"
)
_MOST_FOOTER_ROWS = 10
_SENTENCE_WORDS = 5


def without_remarks(page: Page, skip: bool | None, is_first: bool) -> Page:
    """Unless `skip` says what odd rows are, the cells of a first file decide. A later file keeps them."""
    if skip is False or len(page.columns) < 2:
        return page
    if footer := _count_footer_rows(list(page.columns.values()), page.row_count):
        page = noted(page, f"Skipped the totals or footnotes from {page.place(page.row_count - footer)} on.")
        page = with_only(page, np.arange(page.row_count - footer))
    odd, are_plainly_remarks, look_like_remarks = _odd_rows(columns := list(page.columns.values()), page.row_count)
    if not len(odd):
        return page
    starts = [next(filter(None, _row(columns, row)), "") for row in odd[:5].tolist()]
    texts = listed([repr(text[:40]) for text in starts], 5, len(odd))
    which = f"{counted(len(odd), 'row')} not shaped like the others, first at {page.place(int(odd[0]))}: {texts}"
    way_out = f"If such rows are headings or remarks, give {option('skip_remarks', True)}."
    if skip or (is_first and are_plainly_remarks):
        page = replace(noted(page, f"Skipped {which}."), settled={**page.settled, "skip_remarks": True})
        return with_only(page, np.delete(np.arange(page.row_count), odd))
    if is_first and look_like_remarks:
        raise InputError(
            f"{page.where} has {which}. {way_out} If they are objects, give {option('skip_remarks', False)}."
        )
    return noted(page, f"Kept {which}. {way_out}") if len(page.columns) > 2 else page


def _odd_rows(columns: list[Cells], count: int) -> tuple[Array, bool, bool]:
    """The rows whose only cell is a new word, and the last rows if they have words where values belong.

    Also whether none of them can be an object, and whether they stand as headings or remarks do.
    """
    lone, places = _lone_cells(columns, count)
    is_odd = np.zeros(count, bool)
    others = np.setdiff1d(np.arange(min(count - 1, 2 * HEAD_ROWS)), lone)
    usual = [cells.texts_at(cells.codes[others]) for cells in columns]
    if len(others) < 3 or only_crosses_and_gaps(columns[1:]):
        return lone[:0], False, False
    # The last rows may be the remarks, so they have no say in what a column holds.
    has_values = [bool(value_looks(texts[: max(3, len(texts) - _MOST_FOOTER_ROWS)][:20])) for texts in usual]
    at = int(np.bincount(places).argmax()) if len(lone) else 0  # the column of the headings
    lone, cells, known = lone[places == at], columns[at], set(usual[at])
    texts, above = (cells.texts_at(cells.codes[rows]) for rows in (lone, lone - 1))
    is_odd[lone] = [
        look_of(text) == "word" and text != other and text not in known
        for text, other in zip(texts, above, strict=True)
    ]
    misfits, end = False, count
    while end > 3:
        if not is_odd[end - 1]:
            row = _row(columns, end - 1)
            looks = {look_of(text) for text, is_value in zip(row, has_values, strict=True) if is_value} - {"gap"}
            if looks != {"word"} or all(row) or sum(map(bool, row)) > 2 or count - end >= _MOST_FOOTER_ROWS:
                break
            is_odd[end - 1] = misfits = True
        end -= 1
    odd, longest = np.flatnonzero(is_odd), max(map(len, known))
    are_sentences = [
        row >= end and len(text.split()) >= _SENTENCE_WORDS and len(text) > 1.5 * longest
        for row, text in zip(odd, cells.texts_at(cells.codes[odd]), strict=True)
    ]
    is_full = len(columns) > 2 and sum(texts.count("") for texts in usual) < 0.4 * len(others) * len(columns)
    plainly = not misfits and (all(are_sentences) or (has_values[0] and not at and len(columns) > 2))
    head_sections = is_full and is_odd[0] and 1 < len(odd) < count / 3 and end == count
    return odd, plainly, bool(misfits or head_sections or any(are_sentences))


def _lone_cells(columns: list[Cells], count: int) -> tuple[Array, Array]:
    """The rows that have just one cell, and its column in each."""
    rows, places = np.arange(count), np.full(count, -1)
    for at, cells in sorted(enumerate(columns), key=lambda pair: pair[1].size):  # The quickest to search go first.
        if len(rows):
            is_written = ~(cells if len(rows) == count else cells.take(rows)).holding("")
            stays = ~is_written | (places < 0)
            rows, places = rows[stays], np.where(is_written, at, places)[stays]
    return rows[places >= 0], places[places >= 0]


def _row(columns: Sequence[Cells], row: int) -> list[str]:
    return [cells.take(np.array([row])).texts[0] for cells in columns]


def _count_footer_rows(columns: Sequence[Cells], rows: int) -> int:
    """How many of the last rows call themselves footnotes or totals."""
    count = 0
    while count < min(_MOST_FOOTER_ROWS, rows - 1):
        texts = _row(columns, rows - 1 - count)
        said = [text for text in texts if text]
        footnote = said == texts[:1] and re.fullmatch(_FOOTNOTE, said[0])
        total = said and re.fullmatch(_TOTAL, said[0]) and _adds_up(columns, texts, rows - 1 - count)
        if not footnote and not total:
            break
        count += 1
    return count


def _adds_up(columns: Sequence[Cells], totals: list[str], above: int) -> bool:
    """A company may be called Total. Its figures are not the sums of the others'."""
    for cells, total in zip(columns, totals, strict=True):
        unit = unit_of(cells.sample.text_set)
        if above > 1 and np.nansum(np.abs(stated := read_numbers([total], unit)[0])):
            parts = read_numbers(cells.texts, unit)
            parts[[text.casefold() in words.YES for text in cells.texts]] = 1
            summed = parts[cells.codes[:above]]
            if (np.abs(summed) > 0).any(axis=1).sum() > 1 and np.isclose(np.nansum(summed, 0), stated, 0.002).any():
                return True
    return False
