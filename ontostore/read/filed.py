"""The column that says which concepts each row is filed in."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ontostore.model.table import FILED, Column, ColumnKind, Spelling, column_of, level_of
from ontostore.read.sheet import LIST_MARK
from ontostore.read.types.columns import ColumnReader


class Filing(NamedTuple):
    column: str
    gives_concepts: bool = False  # so its cells must be split without knowing any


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
