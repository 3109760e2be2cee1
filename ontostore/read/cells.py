"""A spreadsheet that a curator has edited, as plain text."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from ontostore.errors import InputError
from ontostore.model.context import Context
from ontostore.model.recipe import Recipe, loosely
from ontostore.model.table import ColumnType, Schema
from ontostore.read.formats import opener
from ontostore.read.layout.objects import one_row_each


class TextRows(NamedTuple):
    rows: list[dict[str, str]]  # by headings in lower case
    place: Callable[[int], str]  # of a row in the file. It may count the lines from the start, so it is for errors
    notes: tuple[str, ...]


def read_cells(source: Any, headings: Iterable[str], recipe: Recipe, format: str | None) -> TextRows:
    """It is read like any later file, so its header is the row that has the most of those headings."""
    known = Schema(tuple(ColumnType(name, "category") for name in headings))
    sheet = opener(source, format, known)(recipe)
    if isinstance(sheet, Context) or recipe.pairs or recipe.class_:
        raise InputError(
            "That file is no table of concepts. Give a spreadsheet that `ontostore export --as csv` wrote."
        )
    sheet = one_row_each(sheet, recipe, known)[0]
    columns = {loosely(name): cells.texts_at(cells.codes) for name, cells in sheet.columns.items()}
    rows = [{name: texts[row] for name, texts in columns.items()} for row in range(sheet.row_count)]
    return TextRows(rows, sheet.place, sheet.notes)
