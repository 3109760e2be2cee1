"""A spreadsheet that a curator has edited, as plain text."""

import os
import re
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from msgspec.structs import replace

from ontostore.errors import InputError
from ontostore.model.context import Context
from ontostore.model.recipe import Recipe, loosely
from ontostore.model.table import ColumnType, Schema
from ontostore.read.encodings import decode
from ontostore.read.formats import opener
from ontostore.read.formats.delimited import read_delimited
from ontostore.read.layout.objects import one_row_each
from ontostore.read.sheet import Sheet
from ontostore.read.text import File, extension_of, name_of, read_bytes


class TextRows(NamedTuple):
    rows: list[dict[str, str]]  # by headings in lower case
    place: Callable[[int], str]  # of a row in the file. It may count the lines from the start, so it is for errors
    notes: tuple[str, ...]
    headings: dict[str, str]  # as the file has them
    preamble: str = ""  # the lines of comments above them


def sheet_of(source: Any, headings: Iterable[str], recipe: Recipe, format: str | None) -> tuple[Context | Sheet, str]:
    """With any comments above it. As in a later file, its header is the row that has most of those headings."""
    known = _schema(headings)
    preamble, rest = _parted(source, recipe)
    if preamble:
        return read_delimited(
            File(rest.encode(), name_of(source), "csv", replace(recipe, encoding=None), known)
        ), preamble
    return opener(source, format, known if known.columns else None)(recipe), ""


def _schema(headings: Iterable[str]) -> Schema:
    return Schema(tuple(ColumnType(name, "category") for name in headings))


def read_cells(source: Any, headings: Collection[str], recipe: Recipe, format: str | None) -> TextRows:
    sheet, preamble = sheet_of(source, headings, recipe, format)
    if isinstance(sheet, Context) or recipe.pairs or recipe.class_:
        raise InputError("That file is no table of concepts. Give a spreadsheet with a row for each concept.")
    sheet = one_row_each(sheet, recipe, _schema(headings))[0]
    columns = {loosely(name): cells.texts_at(cells.codes) for name, cells in sheet.columns.items()}
    rows = [{name: texts[row] for name, texts in columns.items()} for row in range(sheet.row_count)]
    return TextRows(rows, sheet.place, sheet.notes, {loosely(name): name for name in sheet.columns}, preamble)


def _parted(source: Any, recipe: Recipe) -> tuple[str, str]:
    """The comments that start an SSSOM table, and its text with empty lines in their place. Or nothing."""
    if (
        isinstance(source, str | os.PathLike)
        and extension_of(source) in ("tsv", "csv", "txt")
        and Path(source).is_file()
    ):
        text = decode(read_bytes(source, in_lines=True), name_of(source), recipe.encoding).text
        if (comments := re.match(r'(?:"?#.*\n)+', text)) and re.search("curie_map:|mapping_set_id:", comments[0]):
            return comments[0], "\n" * comments[0].count("\n") + text[comments.end() :]
    return "", ""
