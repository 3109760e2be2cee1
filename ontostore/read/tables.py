"""From a sheet to a table: by what its cells look like the first time, and by the stored schema ever after."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from msgspec import structs

from ontostore.errors import InputError, not_found
from ontostore.model.columnwise import side_by_side
from ontostore.model.names import numbered_names
from ontostore.model.recipe import Recipe
from ontostore.model.table import Column, ColumnType, Schema, Spelling, Table
from ontostore.read.columns import ColumnReader
from ontostore.read.kinds import guess_kind, in_company, stated_kind
from ontostore.read.naming import Finder, given_names
from ontostore.read.roles import Profile, naming_column, profile, reason_to_ignore
from ontostore.read.sheet import Sheet


def first_table(sheet: Sheet, recipe: Recipe) -> Table:
    if not sheet.row_count:
        raise InputError(f"{sheet.where} has no rows below its header. Give a table with one row for each object.")
    reader, find = ColumnReader(sheet, recipe), Finder(sheet.columns)
    id_name = find[recipe.id] if recipe.id else None
    label = find[recipe.label] if recipe.label else None
    ignored = {find[name] for name in recipe.ignore}
    described = {find[name] for name in recipe.columns}
    for role, name in (("id", id_name), ("label", label)):
        if name in ignored:
            raise InputError(f"Column {name!r} is both the {role} and ignored. Choose one.")

    def examine(name: str) -> Profile:
        return profile(reader, name, stated_kind(recipe.column(name)) or guess_kind(reader, name))

    others = [name for name in sheet.columns if name not in ignored and name not in (id_name, label)]
    profiles = side_by_side(examine, others, sheet.row_count)
    kinds = {column.name: column.kind for column in profiles}
    if recipe.id is None and others:
        corner = _corner_column(sheet)
        is_corner = corner in kinds and corner not in described
        id_name = corner if is_corner else naming_column(profiles, sheet.row_count, described)
    reasons = {
        column.name: reason
        for column in profiles
        if column.name != id_name and column.name not in described and (reason := reason_to_ignore(column))
    }
    kinds = in_company(reader, {name: kind for name, kind in kinds.items() if name != id_name and name not in reasons})
    # A context keeps an attribute that no object has. In any other table an empty column says nothing.
    if any(kind not in ("cross", None) for kind in kinds.values()):
        reasons |= {name: "empty" for name, kind in kinds.items() if kind is None}

    read = [reader.read(name, kind or "cross") for name, kind in kinds.items() if name not in reasons]
    columns = tuple(column for column, _ in read)
    if not columns:
        left_out = "".join(f" {name!r} was left out ({reason})." for name, reason in list(reasons.items())[:5])
        raise InputError(
            f"{sheet.where} has no column to make attributes from.{left_out} "
            "Check that commas, semicolons or tabs separate its columns, or give a column its type in a recipe."
        )
    if label:
        read.append(reader.label(label))
        if not read[-1][0].levels:
            raise InputError(f"{sheet.where}: the label column {label!r} has no values. Name another with --label.")
    schema = Schema(
        tuple(ColumnType(column.name, column.kind) for column in columns),
        id_name,
        label,
        tuple(name for name in sheet.columns if name in ignored or name in reasons),
        reasons,
        _spellings(sheet, read),
    )
    label_column = read[-1][0] if label else None
    return Table(_objects(sheet, id_name), columns, schema, label_column, id_name is None, tuple(reader.notes))


def _spellings(sheet: Sheet, read: list[tuple[Column, Spelling]]) -> dict[str, Spelling]:
    has_numbers = any(column.kind == "number" for column, _ in read)
    spellings = {}
    for column, spelling in read:
        if column.kind == "number" and not np.isnan(least := float(np.fmin.reduce(column.values))):
            spelling = structs.replace(spelling, span=(least, float(np.fmax.reduce(column.values))))
        elif column.kind == "cross" and has_numbers and not {"1", "1.0"}.isdisjoint(sheet.columns[column.name].texts):
            spelling = structs.replace(spelling, span=(0.0, 1.0))
        if spelling != Spelling():
            spellings[column.name] = spelling
    return spellings


def _corner_column(sheet: Sheet) -> str | None:
    """A first column without a heading, whose cells all differ, names the rows whatever they look like."""
    name, cells = next(iter(sheet.columns.items()))
    return name if name in sheet.unnamed and len(sheet.columns) > 1 and len(cells.text_set) == len(cells) else None


def further_table(sheet: Sheet, schema: Schema, recipe: Recipe, to_store: bool) -> Table:
    notes: list[str] = []
    if to_store:
        schema, notes = _with_new_columns(sheet, schema, recipe)
    sheet, id_name = _with_stored_names(sheet, schema, recipe)
    reader = ColumnReader(sheet, recipe)
    columns = tuple(
        reader.read(column.name, column.kind, schema.spellings.get(column.name, Spelling()))[0]
        for column in schema.columns
        if column.name in sheet.columns
    )
    label = None
    if schema.label and schema.label in sheet.columns:
        label = reader.label(schema.label, schema.spellings.get(schema.label, Spelling()))[0]
    return Table(_objects(sheet, id_name), columns, schema, label, id_name is None, (*notes, *reader.notes))


def _with_new_columns(sheet: Sheet, schema: Schema, recipe: Recipe) -> tuple[Schema, list[str]]:
    """Rows to store may fill a column that was empty, and may bring a context new attributes."""
    reader, find = ColumnReader(sheet, recipe), Finder(stored_names(schema))
    absent = {column.name for column in schema.columns} - {find.get(name) for name in sheet.columns}
    added, read = [], []
    for name in sheet.columns:
        stored = find.get(name)
        was_empty = schema.reasons.get(stored or "") == "empty"
        is_new = (
            not stored and all(column.kind == "cross" for column in schema.columns) and not _resembles(name, absent)
        )
        kind = guess_kind(reader, name) if was_empty or is_new else None
        if kind is None:
            continue
        column = profile(reader, name, kind)
        if not reason_to_ignore(column) and (was_empty or (kind == "cross" and not column.called_id)):
            added.append(ColumnType(stored or name, kind))
            read.append(reader.read(name, kind))
    spellings = {find.get(name) or name: spelling for name, spelling in _spellings(sheet, read).items()}
    ignored = tuple(name for name in schema.ignored if all(name != column.name for column in added))
    widened = structs.replace(
        schema, columns=(*schema.columns, *added), ignored=ignored, spellings=schema.spellings | spellings
    )
    return widened, [f"Column {column.name!r} has its first values, of the type {column.kind!r}." for column in added]


def _resembles(name: str, others: Iterable[str]) -> bool:
    from difflib import get_close_matches

    return bool(get_close_matches(name.casefold(), [other.casefold() for other in others], cutoff=0.75))


def stored_names(schema: Schema) -> list[str]:
    return [*(column.name for column in schema.columns), *filter(None, (schema.id, schema.label)), *schema.ignored]


def _with_stored_names(sheet: Sheet, schema: Schema, recipe: Recipe) -> tuple[Sheet, str | None]:
    """The sheet with its columns called as the stored ones are, and the column that names its rows."""
    known = stored_names(schema)
    find = Finder(known)
    given: dict[str, str] = {}
    for name in sheet.columns:
        if (stored := find.get(name)) and stored in given:
            raise InputError(f"{sheet.where} has both {given[stored]!r} and {name!r} for one column. Remove one.")
        if stored:
            given[stored] = name
    id_name = schema.id if schema.id in given else None
    matched = set(given.values())
    for name, cells in sheet.columns.items():
        if name in matched or (len(cells) > 1 and cells.is_blank()):
            continue
        if id_name or not _names_rows(sheet, name, schema, recipe, [other for other in known if other not in given]):
            raise not_found("column", name, known)
        id_name = given[name] = name
    return replace(sheet, columns={stored: sheet.columns[name] for stored, name in given.items()}), id_name


def _names_rows(sheet: Sheet, name: str, schema: Schema, recipe: Recipe, absent: list[str]) -> bool:
    """Whether a column that the stored rows lack holds names, and is no misspelling of one that they have."""
    reader = ColumnReader(sheet, recipe)
    column = profile(reader, name, guess_kind(reader, name))
    leads = name == next(iter(sheet.columns))
    if not column.heading:
        return True
    if _resembles(name, set(absent) - {schema.id or ""}):
        return False
    among_crosses = all(stored.kind == "cross" for stored in schema.columns)
    like_names = column.kind == "category" or (leads and column.counting and sheet.row_count > 1)
    return column.called_id or (among_crosses and like_names and not sheet.of_records)


def _objects(sheet: Sheet, id_name: str | None) -> Sequence[str]:
    if id_name is None:
        return numbered_names(sheet.row_count)
    cells = sheet.columns[id_name]
    if len(cells.text_set) == len(cells) and "" not in cells.text_set:
        return cells.texts
    return given_names(np.array(cells.texts, object)[cells.codes].tolist(), "row")
