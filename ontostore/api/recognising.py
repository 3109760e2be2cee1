"""What a file is likely to be for, by its columns, so that a form can offer that first."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, Unpack

from msgspec import Struct

from ontostore.api.sources import FileOptions, recipe_with
from ontostore.api.stored import StoredOntology
from ontostore.errors import InputError
from ontostore.evolve import mappings
from ontostore.model.context import Context
from ontostore.model.recipe import loosely
from ontostore.read import extension_of
from ontostore.read.cells import sheet_of
from ontostore.read.formats import VOCABULARY_EXTENSIONS
from ontostore.read.formats.workbook import sheet_names
from ontostore.read.names import ColumnFinder
from ontostore.read.sheet import Sheet
from ontostore.read.text import read_bytes
from ontostore.text.tokens import STEP

_SAMPLE = 200  # rows
_PARENT = re.compile(r"(skos:)?(parent|broader)\w*( \w+)?")
_LEVEL = re.compile(r"(l|level|tier) ?\d")


class Recognised(Struct, frozen=True):
    """The `purpose` is the command that the file most likely is for, where `curate` stands for `curate import`.

    `form` says whether it is a table. `parent`, `levels` and `filed_in` are the columns that seem to give a hierarchy.
    `sheet` is the one that would be read. `is_release` says that it seems a later release of the stored vocabulary.
    """

    purpose: Literal["build", "import", "update", "add", "curate"]
    form: Literal["table", "rdf", "paths"] = "table"
    sheets: list[str] = []
    columns: list[str] = []
    parent: str | None = None
    levels: list[str] = []
    filed_in: str | None = None
    sheet: str | None = None
    is_release: bool = False


def recognised(path: Path, stored: StoredOntology | None, **reading: Unpack[FileOptions]) -> Recognised:
    """`stored` is the ontology that it may be meant for. What is wrong with the file is left for its purpose to say."""
    if not path.stat().st_size:
        raise InputError(f"{path.name} is empty. Check that it was saved or sent whole.")
    extension = reading.get("format") or extension_of(path)
    if extension in VOCABULARY_EXTENSIONS and not reading.get("class_"):
        own = stored.model.vocabulary.namespace if stored and stored.model.vocabulary else ""
        return Recognised("import", "rdf", is_release=bool(own) and own.encode() in read_bytes(path))
    sheets, (sheet, is_later) = sheet_names(read_bytes(path), path.name), _opened(path, stored, reading)
    if extension == "txt" and not (isinstance(sheet, Sheet) and len(sheet.columns) > 1 and not _are_paths(sheet)):
        return Recognised("import", "paths")
    if not isinstance(sheet, Sheet):
        is_like = sheet and stored and 2 * len({*sheet.attributes} & {*stored.attributes}) > len(sheet.attributes)
        return Recognised("update" if is_like else "build", sheets=sheets)
    columns = list(sheet.columns)
    parent = next((name for name in columns if _PARENT.fullmatch(loosely(name))), None)
    levels = [name for name in columns if _LEVEL.fullmatch(loosely(name))]
    is_of_concepts = parent or len(levels) > 1
    filed_in = _column_where(sheet, lambda cell: STEP in cell)
    purpose = _for_stored(sheet, stored) if stored else None
    if stored and stored.schema.is_open and not (purpose or is_of_concepts):
        curated = stored.curated
        purpose, filed_in = "add", _column_where(sheet, lambda cell: curated.named(re.split("[;|]", cell)[0]))
    otherwise: Literal["import", "build"] = "import" if is_of_concepts or filed_in or "stamp" in columns else "build"
    # Where several sheets have the stored columns, an update reads none unasked.
    is_settled = is_later or not (purpose and stored and stored.schema.columns)
    read = next((name for name in sheets if is_settled and sheet.where.endswith(f"sheet {name!r}")), None)
    return Recognised(purpose or otherwise, "table", sheets, columns, parent, levels, filed_in, read)


def _opened(path: Path, stored: StoredOntology | None, reading: FileOptions) -> tuple[Context | Sheet | None, bool]:
    """As a later file of the ontology or a table of matches if it has their columns, and else as a first file.

    With whether it was the former.
    """
    recipe = recipe_with(None, reading)
    for headings in (*filter(None, [stored.schema.names, mappings.HEADINGS] if stored else ()), ()):
        with suppress(InputError):
            sheet = sheet_of(path, headings, recipe, reading.get("format"))[0]
            if not headings or isinstance(sheet, Context) or any(map(ColumnFinder(headings).get, sheet.columns)):
                return sheet, bool(headings)
    return None, False


def _cells(sheet: Sheet, name: str) -> list[str]:
    cells = sheet.columns[name]
    return list(filter(None, cells.texts_at(cells.codes[:_SAMPLE])))


def _are_paths(sheet: Sheet) -> bool:
    """Lines that were cut at the spaces or the commas in their labels."""
    return sheet.delimiter != "\t" and any(">" in cell for cell in _cells(sheet, next(iter(sheet.columns))))


def _column_where(sheet: Sheet, holds: Callable[[str], object]) -> str | None:
    """The one with the most cells of which that holds, if those are most of its cells."""
    found = {name: [bool(holds(cell)) for cell in _cells(sheet, name)] for name in sheet.columns}
    return max(
        (name for name in found if 2 * sum(found[name]) > len(found[name])),
        key=lambda name: sum(found[name]),
        default=None,
    )


def _for_stored(sheet: Sheet, stored: StoredOntology) -> Literal["update", "add", "curate"] | None:
    headings, schema = {loosely(name): name for name in sheet.columns}, stored.schema
    if headings.keys() >= set(mappings.HEADINGS):
        return "curate"
    if "id" in headings:
        ids, curated = _cells(sheet, headings["id"]), stored.curated
        known = sum(len(id) >= 8 and bool(curated.starting_with(id)) for id in ids)
        if 2 * known > len(ids) or (not ids and "label" in headings):
            return "curate"
    find = ColumnFinder(sheet.columns)
    if schema.is_open or 2 * sum(bool(find.get(name)) for name in schema.kinds) <= len(schema.kinds):
        return None
    if schema.id and (own := find.get(schema.id)):
        return "add" if set(_cells(sheet, own)).isdisjoint(stored.model.objects) else "update"
    return "add" if 2 * sheet.row_count < stored.counts.objects else "update"
