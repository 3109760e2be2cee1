"""How each column of a file would be read, for a user to see and correct before anything is built."""

from pathlib import Path
from typing import Literal, Unpack

from msgspec import Struct

from ontostore.api.sources import FileOptions, recipe_with
from ontostore.errors import InputError, Option
from ontostore.model.context import Context
from ontostore.model.table import ColumnKind, Table
from ontostore.prepare.describing import describe_column
from ontostore.read import FORMATS, extension_of, read_first
from ontostore.read.filed import Filing
from ontostore.read.formats import VOCABULARY_EXTENSIONS, opener
from ontostore.read.recipe import RecipeSource
from ontostore.read.sheet import LIST_MARK, Sheet

__all__ = ["FORMATS", "VOCABULARY_EXTENSIONS", "Reading", "extension_of", "reading_of"]

_SAMPLES = 3


class ReadColumn(Struct, frozen=True):
    """`samples` are some of its cells as the file has them."""

    name: str
    role: ColumnKind | Literal["id", "label", "filed", "ignored"] | None
    description: str
    samples: list[str]


class Reading(Struct, frozen=True):
    """A context has no columns, and counts its `attributes` instead.

    `problem` says why the cells cannot be read yet. The columns then have no role, and are listed to be given one.
    """

    objects: int
    attributes: int | None
    columns: list[ReadColumn]
    notes: list[str]
    problem: str | None = None
    options: list[Option] = []  # those that the problem and the notes advise


def reading_of(path: Path, recipe: RecipeSource, filed_in: str | None, **reading: Unpack[FileOptions]) -> Reading:
    settled, format = recipe_with(recipe, reading), reading.get("format")
    sheet = opener(path, format)(settled)
    try:
        data = read_first(path, settled, format, Filing(filed_in) if filed_in else None)[0]
    except InputError as error:
        if not isinstance(sheet, Sheet):
            raise
        columns = [ReadColumn(name, None, "", _samples(name, sheet)) for name in sheet.columns]
        return Reading(sheet.row_count, None, columns, [], str(error))
    if isinstance(data, Context):
        return Reading(len(data.objects), len(data.attributes), [], list(data.notes))
    assert isinstance(sheet, Sheet)
    return Reading(len(data.objects), None, [_column(name, data, sheet) for name in sheet.columns], list(data.notes))


def _samples(name: str, sheet: Sheet) -> list[str]:
    cells = sheet.columns[name]
    texts = dict.fromkeys(filter(None, cells.texts_at(cells.codes[:100])))
    return [text.removeprefix(LIST_MARK).replace(LIST_MARK, ", ")[:80] for text in list(texts)[:_SAMPLES]]


def _column(name: str, table: Table, sheet: Sheet) -> ReadColumn:
    samples, schema = _samples(name, sheet), table.schema
    if name == schema.id:
        return ReadColumn(name, "id", "names the objects" + ", and its words count" * (name in schema.kinds), samples)
    if name == schema.filed_in:
        return ReadColumn(name, "filed", "says which concepts each row is in", samples)
    if table.label and name == schema.label:
        return ReadColumn(name, "label", describe_column(table.label, None), samples)
    if column := next((each for each in table.columns if each.name == name), None):
        private = "; it is stored unless you leave it out" * (column.kind == "text")
        return ReadColumn(name, column.kind, describe_column(column, None) + private, samples)
    return ReadColumn(name, "ignored", schema.reasons.get(name, "left out"), samples)
