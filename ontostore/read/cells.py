"""A spreadsheet that a curator has edited, as plain text."""

from collections.abc import Callable
from typing import Any, NamedTuple

from ontostore.errors import InputError
from ontostore.model.context import Context
from ontostore.model.recipe import Recipe, loosely
from ontostore.read.formats import opener


class TextRows(NamedTuple):
    rows: list[dict[str, str]]  # by headings in lower case
    place: Callable[[int], str]  # of a row in the file. It may count the lines from the start, so it is for errors
    notes: tuple[str, ...]


def read_cells(source: Any, encoding: str | None = None) -> TextRows:
    sheet = opener(source, None)(Recipe(header=1, encoding=encoding))
    if isinstance(sheet, Context):
        raise InputError("That file is a context. Give a spreadsheet that `ontostore export --as csv` wrote.")
    columns = {loosely(name): cells.texts_at(cells.codes) for name, cells in sheet.columns.items()}
    rows = [{name: texts[row] for name, texts in columns.items()} for row in range(sheet.row_count)]
    return TextRows(rows, sheet.place, sheet.notes)
