"""Blanks that mean "as above", as in a list of products under their groups."""

from dataclasses import replace

import numpy as np

from ontostore.errors import InputError, option
from ontostore.read.layout.looks import value_looks
from ontostore.read.layout.rows import noted
from ontostore.read.names import heading_words
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.types.codes import is_class_heading

_GROUP_WORDS = {"level", "section", "department", "aisle", "family", "region", "country", "chapter", "topic", "team"}


def filled_down(sheet: Sheet) -> Sheet:
    """A blank among crosses stays. So does one in the leading columns of groups, where a group to its left begins."""
    columns, rows = dict(sheet.columns), np.arange(sheet.row_count)
    begins, leading = np.zeros(sheet.row_count, bool), True
    for name, cells in sheet.columns.items():
        written = ~cells.holding("")
        leading = leading and not written.all()
        if not _are_bare_crosses(cells):
            begins = written | (begins & leading)
            columns[name] = cells.take(np.maximum.accumulate(np.where(begins, rows, 0)))
    return replace(sheet, columns=columns)


def _are_bare_crosses(cells: Cells) -> bool:
    marks = {text.casefold() for text in cells.sample.text_set} - {""}
    return len(marks) == 1 and value_looks(list(marks)) == {"mark"}


def checked_for_dittos(sheet: Sheet) -> Sheet:
    """A first column, or one after the names, gives each group once and leaves the group's other rows blank.

    After the names, nicknames and remarks look just the same, so only the heading of a group leads to a question.
    """
    leading = list(sheet.columns.items())[: min(2, len(sheet.columns) - 1)]
    gappy = [(name, cells) for name, cells in leading if "" in cells.sample.text_set]
    for name, cells in () if sheet.declared.kinds else gappy[:1]:
        blank, groups = cells.holding(""), cells.text_set - {""}
        once = not blank[0] and 1 < len(groups) == np.count_nonzero(~blank)
        share = 0.3 if name == leading[0][0] else 0.5
        if once and blank.sum() >= max(2, share * len(blank)) and not value_looks(list(cells.sample.text_set)):
            if not (name == leading[0][0] or is_class_heading(name) or _GROUP_WORDS & set(heading_words(name))):
                way_out = f"If they repeat the cell above, give {option('fill_down', True)}."
                return noted(sheet, f"Blanks in {name!r} were read as missing. {way_out}")
            raise InputError(
                f"{sheet.where}, {sheet.place(int(blank.argmax()))}: the blank in {name!r} may repeat the cell above. "
                f"If blanks do, give {option('fill_down', True)}. "
                f"If they are missing, give {option('fill_down', False)}. "
                f"If the row continues the object above, give {option('merge_by', name)}."
            )
    return sheet
