"""Rows that are not shaped like the others: the headings of sections, remarks below the table, and totals."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontostore.errors import InputError, option
from ontostore.model.sets import Array
from ontostore.read.layout.looks import HEAD_ROWS, look_of, value_looks
from ontostore.read.layout.rows import Page, noted, only_crosses_and_gaps, rows_holding, with_only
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
    odd, are_plainly_remarks, look_like_remarks = _odd_rows(list(page.columns.values()), page.row_count)
    if not len(odd):
        return page
    first = next(iter(page.columns.values()))
    texts = listed([repr(text[:40]) for text in first.texts_at(first.codes[odd])], 5)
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
    """The rows that have only a first cell, with a new word, and the last rows if they have words for values.

    Also whether none of them can be an object, and whether they stand as headings or remarks do.
    """
    first, *others = columns
    is_odd = rows_holding(others, [""] * len(others))
    usual = [cells.texts_at(cells.codes[np.flatnonzero(~is_odd[:-1])[:HEAD_ROWS]]) for cells in columns[:HEAD_ROWS]]
    if len(usual[0]) < 3 or only_crosses_and_gaps(others):
        return np.zeros(0, int), False, False
    # The last rows may be the remarks, so they have no say in what a column holds.
    has_values = [bool(value_looks(texts[: max(3, len(texts) - _MOST_FOOTER_ROWS)])) for texts in usual]
    lone = np.flatnonzero(is_odd)
    texts, above = (first.texts_at(first.codes[rows]) for rows in (lone, lone - 1))
    is_odd[lone] = [look_of(text) == "word" and text != other for text, other in zip(texts, above, strict=True)]
    misfits, end = False, count
    while end > 3:
        row = _row(columns, end - 1)
        looks = {look_of(text) for text, is_value in zip(row, has_values, strict=False) if is_value} - {"gap"}
        if not is_odd[end - 1]:
            if looks != {"word"} or all(row) or sum(map(bool, row)) > 2 or count - end >= _MOST_FOOTER_ROWS:
                break
            is_odd[end - 1] = misfits = True
        end -= 1
    odd, longest = np.flatnonzero(is_odd), max(map(len, usual[0]))
    are_sentences = [
        row >= end and len(text.split()) >= _SENTENCE_WORDS and len(text) > 1.5 * longest
        for row, text in zip(odd, first.texts_at(first.codes[odd]), strict=True)
    ]
    is_sparse = np.mean([[not text for text in texts] for texts in usual[1:]]) > 0.5
    plainly = not misfits and (all(are_sentences) or (has_values[0] and len(columns) > 2))
    head_sections = is_odd[0] and 1 < len(odd) < count / 3 and end == count and len(columns) > 2 and not is_sparse
    likely = bool(misfits or head_sections or any(are_sentences))
    return odd, plainly, likely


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
