"""Further rows for a table, read by the types of its stored schema."""

from collections.abc import Collection
from dataclasses import replace
from difflib import get_close_matches
from typing import Literal

from msgspec import structs

from ontostore.errors import InputError, NotFoundError, not_found, option
from ontostore.model.recipe import Recipe
from ontostore.model.table import Column, ColumnType, Schema, Spelling, Table
from ontostore.read.filed import filed_column
from ontostore.read.layout.roles import profile, reason_to_ignore
from ontostore.read.names import ColumnFinder, heading_words
from ontostore.read.rdf_terms import with_terms
from ontostore.read.sheet import Sheet
from ontostore.read.tables import object_names, spellings_of
from ontostore.read.types.columns import ColumnReader
from ontostore.read.types.kinds import guess_kind

# What rows are read for. To update or relearn, they are the whole table, and must have every stored column.
Purpose = Literal["classify", "add", "update", "relearn"]


def further_table(sheet: Sheet, schema: Schema, recipe: Recipe, purpose: Purpose) -> Table:
    if not sheet.row_count and not sheet.of_records:
        raise InputError(f"{sheet.where} has no rows. Give one row for each object, below the header.")
    notes: list[str] = []
    schema = _as_texts(sheet) if schema.is_open else schema
    if purpose in ("update", "relearn"):
        _check_whole(sheet, schema)
        known, given = ColumnFinder(schema.names), ColumnFinder(sheet.columns)
        unwanted = (own for name in recipe.ignore if not known.get(name) and (own := given.get(name)))
        schema = structs.replace(schema, ignored=(*schema.ignored, *unwanted))
    if to_store := purpose != "classify":
        schema, notes = _with_new_columns(sheet, schema, recipe, purpose)
    if purpose in ("update", "relearn"):
        find = ColumnFinder(schema.names)
        new = [name for name, cells in sheet.columns.items() if not find.get(name) and not cells.is_blank()]
        advice = (
            "it would give no attribute" if purpose == "relearn" else f"it is used only with {option('relearn', True)}"
        )
        notes += [f"The column {name!r} is new and was left out: {advice}." for name in new]
        sheet = replace(sheet, columns={name: cells for name, cells in sheet.columns.items() if find.get(name)})
    sheet, id_name = _with_stored_names(sheet, schema, recipe, to_store)
    reader = ColumnReader(sheet, recipe, schema, is_whole=purpose in ("update", "relearn"))

    def read(column: ColumnType) -> Column:
        spelling = schema.spellings.get(column.name, Spelling())
        if to_store and column.kind == "cross":  # A 2 may be classified as "1 or more", but must not be stored as 1.
            spelling = structs.replace(spelling, span=None)
        return reader.read(column.name, column.kind, spelling)[0]

    columns = tuple(read(column) for column in schema.columns if column.name in sheet.columns)
    label = None
    if schema.label and schema.label in sheet.columns:
        label = reader.label(schema.label, schema.spellings.get(schema.label, Spelling()))[0]
    objects, filed = object_names(sheet, id_name), None
    if to_store and schema.filed_in and schema.filed_in in sheet.columns:
        filed = filed_column(reader, schema.filed_in, schema.filed_kind, schema.spellings.get(schema.filed_in))[0]
    schema = with_terms(schema, sheet, objects, (*columns, label)) if to_store and schema.id else schema
    return Table(objects, columns, schema, label, (*notes, *reader.notes), filed)


def _as_texts(sheet: Sheet) -> Schema:
    """Where there are no rows to say what a column is, all that counts is its words."""
    first = next(iter(sheet.columns), None)
    is_name = first and not sheet.of_records and 2 * sheet.columns[first].different > sheet.row_count
    return Schema(tuple(ColumnType(name, "text") for name in sheet.columns), first if is_name else None)


def _check_whole(sheet: Sheet, schema: Schema) -> None:
    find = ColumnFinder(schema.names)
    present = {find.get(name) for name in sheet.columns}
    if lacking := [
        name for name in (schema.id, *schema.kinds, schema.label, schema.filed_in) if name and name not in present
    ]:
        alike = get_close_matches(lacking[0], [name for name in sheet.columns if not find.get(name)], 1)
        way_out = "Or build again without it."
        if lacking[0] not in (schema.id, schema.label, schema.filed_in):
            way_out = f"To drop it, give {option('relearn', True)} and {option('ignore', lacking[0])}."
        raise NotFoundError(
            f"{sheet.where or 'The input'} lacks the stored column {', '.join(map(repr, lacking[:8]))}, "
            "whose values would be lost. "
            + (f"If {alike[0]!r} is meant, rename it. {way_out}" if alike else f"Put it back. {way_out}")
        )


def _with_new_columns(sheet: Sheet, schema: Schema, recipe: Recipe, purpose: Purpose) -> tuple[Schema, list[str]]:
    """Rows to store may fill a column that was empty, and may bring a context new attributes."""
    reader, find = ColumnReader(sheet, recipe), ColumnFinder(schema.names)
    absent = {column.name for column in schema.columns} - {find.get(name) for name in sheet.columns}
    added, read = [], []
    for name in sheet.columns:
        stored = find.get(name)
        was_empty = schema.reasons.get(stored or "") == "empty"
        is_new = (
            not (stored or schema.filed_in)
            and all(column.kind == "cross" for column in schema.columns)
            and not _resembles(name, absent)
        )
        wanted = was_empty or (purpose == "relearn" and not stored)
        # Factors are to account for every cross, so one in a new column must show as left over.
        kind = guess_kind(reader, name) if wanted or (is_new and (purpose == "add" or recipe.taxonomy.cover)) else None
        if kind is None or (kind == "text" and purpose != "relearn"):  # It may be private, so it never comes unasked.
            continue
        column = profile(reader, name, kind)
        if not reason_to_ignore(column) and (wanted or (kind == "cross" and not column.called_id)):
            added.append(ColumnType(stored or name, kind))
            read.append(reader.read(name, kind))
    spellings = {find.get(name) or name: spelling for name, spelling in spellings_of(sheet, read).items()}
    ignored = tuple(name for name in schema.ignored if all(name != column.name for column in added))
    widened = structs.replace(
        schema, columns=(*schema.columns, *added), ignored=ignored, spellings=schema.spellings | spellings
    )
    return widened, list(map(_first_values, added))


def _first_values(column: ColumnType) -> str:
    note = f"Column {column.name!r} has its first values, of the type {column.kind!r}."
    if column.kind != "text":
        return note
    return f"{note} Its text is stored. To leave it out, give {option('ignore', column.name)}."


def _resembles(name: str, others: Collection[str], cutoff: float = 0.75) -> bool:
    return bool(get_close_matches(name.casefold(), [other.casefold() for other in others], cutoff=cutoff))


def _is_near_miss(name: str, others: Collection[str]) -> bool:
    """Whether a name may be a misspelling of another, or a longer or shorter form of it."""
    own, wordings = set(heading_words(name)), (set(heading_words(other)) for other in others)
    return any(own < wording or wording < own for wording in wordings) or _resembles(name, others, 0.6)


def _with_stored_names(sheet: Sheet, schema: Schema, recipe: Recipe, to_store: bool) -> tuple[Sheet, str | None]:
    """The sheet with its columns called as the stored ones are, and the column that names its rows.

    A file to classify may have further columns. In rows to store they would be lost, and in a record they are typos.
    """
    known = schema.names
    find = ColumnFinder(known)
    given: dict[str, str] = {}
    for name in sheet.columns:
        if (stored := find.get(name)) and stored in given:
            raise InputError(f"{sheet.where} has both {given[stored]!r} and {name!r} for one column. Remove one.")
        if stored:
            given[stored] = name
    id_name = schema.id if schema.id in given else None
    matched, absent = set(given.values()), [other for other in known if other not in given]
    strict, unknown = to_store or sheet.of_records or given.keys().isdisjoint(schema.kinds), []
    for name, cells in sheet.columns.items():
        if name in matched or (len(cells) > 1 and cells.is_blank()):
            continue
        if not id_name and _names_rows(sheet, name, schema, recipe, absent):
            id_name = given[name] = name
        elif (misspelt := _is_near_miss(name, absent)) or strict:
            raise not_found("column", name, absent if misspelt else known)
        else:
            unknown.append(repr(name))
    notes = [f"Left out {', '.join(unknown)}, which the stored rows lack."] if unknown else []
    columns = {stored: sheet.columns[name] for stored, name in given.items()}
    return replace(sheet, columns=columns, notes=(*sheet.notes, *notes)), id_name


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
    like_names = column.kind in ("category", "text") or (leads and column.counting and sheet.row_count > 1)
    return column.called_id or (among_crosses and like_names and not sheet.of_records)
