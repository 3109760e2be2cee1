"""The column that says which concepts each row is filed in."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ontostore.model.table import FILED, Column, ColumnKind, Spelling, column_of, level_of
from ontostore.read.sheet import LIST_MARK
from ontostore.read.types.columns import ColumnReader
from ontostore.read.types.words import BRACKETS


class Filing(NamedTuple):
    column: str
    gives_concepts: bool = False  # so its cells must be split without knowing any


def lists_levels(reader: ColumnReader, name: str) -> bool:
    """Whether printed lists are breadcrumbs: few things start one, and those hardly ever follow another."""
    if reader.shape(name).separator != BRACKETS:
        return False
    lists = list(filter(None, reader.lists(name, "tags")[0]))
    first, later = {each[0] for each in lists}, {item for each in lists for item in each[1:] if item != each[0]}
    return 3 * len(first) < len(later) and 10 * sum(each[0] in later for each in lists) < len(lists)


def filed_column(
    reader: ColumnReader, name: str, kind: ColumnKind | None, stored: Spelling | None
) -> tuple[Column, Spelling]:
    """Without a `kind`, a cell stays whole: only the vocabulary can tell a comma in a label from one between two."""
    if kind:
        column, spelling = reader.label(name, stored, kind)
        return replace(column, name=FILED), spelling
    cells, missing = reader.sheet.columns[name], reader.missing(name)
    texts = cells.lined_texts(np.arange(cells.size))
    lists = [
        "" if text in missing else level_of(filter(None, text.replace(LIST_MARK, "\n").split("\n"))) for text in texts
    ]
    return column_of(FILED, "tags", lists, cells.codes), Spelling()
