"""From a sheet to a table and its schema, by what its cells look like."""

import numpy as np
from msgspec import structs

from ontostore.errors import InputError, option, recipe_key
from ontostore.model.objects import Objects
from ontostore.model.recipe import Recipe
from ontostore.model.table import Column, ColumnKind, ColumnType, Schema, Spelling, Table
from ontostore.read.filed import Filing, filed_column, lists_levels
from ontostore.read.layout import roles
from ontostore.read.layout.roles import Profile, profile, reason_to_ignore
from ontostore.read.names import ColumnFinder, PackedNames, given_objects
from ontostore.read.rdf_terms import with_terms
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.types import codes, prose
from ontostore.read.types.columns import ColumnReader
from ontostore.read.types.kinds import guess_kind, in_company, is_measured, stated_kind
from ontostore.threads import side_by_side


def first_table(sheet: Sheet, recipe: Recipe, filed_in: Filing | None = None) -> Table:
    """Objects for a vocabulary need no column but their names. They are `filed_in` no column if its name is empty."""
    if not sheet.row_count:
        raise InputError(f"{sheet.where} has no rows below its header. Give a table with one row for each object.")
    reader, find = ColumnReader(sheet, recipe), ColumnFinder(sheet.columns)
    id_name = find[recipe.id] if recipe.id else None
    ignored = {find[name] for name in recipe.ignore}
    label = find[recipe.label] if recipe.label else None
    if recipe.label is None and sheet.declared.label in sheet.columns.keys() - ignored - {id_name}:
        label = sheet.declared.label
        reader.notes.append(f"The file declares {label!r} as its class, so that is the label.")
    described = {find[name] for name in recipe.columns}
    filing = find[filed_in.column] if filed_in and filed_in.column else None
    for role, name in (("id", id_name), ("label", label), ("column of concepts", filing)):
        if name in ignored:
            raise InputError(f"Column {name!r} is both the {role} and ignored. Choose one.")

    others = [name for name in sheet.columns if name not in ignored and name not in (label, filing)]

    def profile_of(name: str) -> Profile:
        if name == id_name:  # Ids may be anything, and only titles are more than ids.
            is_text = (stated_kind(recipe.column(name)) or reader.shape(name).kind) == "text"
            return Profile(
                name, "text" if is_text else None, (), useless=reader.shape(name).useless if is_text else None
            )
        column = profile(reader, name, stated_kind(recipe.column(name)) or guess_kind(reader, name))
        # However short titles are, their words are the best evidence of where an object belongs.
        is_title = column.kind == "category" and 2 * column.distinct > column.filled and column.words_per_cell >= 1.5
        is_free = filed_in and not (column.coded or column.useless or recipe.column(name).type or column.is_remark)
        return profile(reader, name, "text") if is_title and is_free else column

    profiles = side_by_side(profile_of, others, sheet.row_count)
    kinds = {column.name: column.kind for column in profiles}
    if recipe.id is None and others:
        corner = _corner_column(sheet)
        is_corner = corner in kinds and corner not in described
        id_name = corner if is_corner else roles.naming_column(profiles, sheet.row_count, described)
        if filed_in and not id_name and len(others) == 1 and 2 * sheet.columns[others[0]].different > sheet.row_count:
            id_name = others[0]
    profiles = roles.with_needed_slugs(profiles, id_name)
    again = roles.translations(profiles, id_name)
    names = [sheet.columns[column.name] for column in profiles if column.kind == "category" and not column.coded]
    # Titles both name the rows and describe them, unless the table is a context.
    is_context = "cross" in kinds.values() and all(kinds[name] in ("cross", None) for name in kinds.keys() - {id_name})
    is_plain = is_context or sheet.declared.rdf or any(each.useless for each in profiles if each.name == id_name)
    is_titled = kinds.get(id_name or "") == "text" and (id_name in described or not is_plain)
    profiles = [_as_codes(reader, column, names) for column in profiles if column.name != id_name or is_titled]
    kinds = {column.name: column.kind for column in profiles}
    aside = dict.fromkeys(again, "translation") | sheet.declared.aside
    reasons = {
        column.name: reason
        for column in profiles
        if column.name not in described and column.name != id_name
        if (reason := aside.get(column.name) or reason_to_ignore(roles.with_nesting(reader, column, profiles)))
    }
    if unspaced := [name for name, reason in reasons.items() if reason == prose.UNSPACED]:
        reader.notes.append(
            f"Column {unspaced[0]!r} is text without spaces between its words, so it was left out. Put spaces between "
            f"them, or give it {recipe_key('type', 'text')} to take each run of letters for one word."
        )
    kinds = in_company(reader, {name: kind for name, kind in kinds.items() if name not in reasons})
    # A context keeps an attribute that no object has. In any other table an empty column says nothing.
    if set(kinds.values()) - {None} not in (set(), {"cross"}, {"cross", "text"}):
        reasons |= {name: "empty" for name, kind in kinds.items() if kind is None}

    read = [reader.read(name, kind or "cross") for name, kind in kinds.items() if name not in reasons]
    columns = tuple(column for column, _ in read)
    if not (columns or filed_in):
        left_out = "".join(f" {name!r} was left out ({reason})." for name, reason in list(reasons.items())[:5])
        raise InputError(
            f"{sheet.where} has no column to make attributes from.{left_out} "
            "Check that commas, semicolons, tabs or spaces separate its columns, or give a column its type in a recipe."
        )
    if label:
        read.append(reader.label(label, kind=_label_kind(reader, label)))
        if not read[-1][0].levels:
            raise InputError(f"{sheet.where}: the label {label!r} has no values. Name another with {option('label')}.")
    schema = Schema(
        tuple(ColumnType(column.name, column.kind) for column in columns),
        id_name,
        label,
        tuple(name for name in sheet.columns if name in ignored or name in reasons),
        reasons,
        spellings_of(sheet, read),
        encoding=sheet.encoding,
        padded=sheet.declared.padded,
        label_kind=read[-1][0].kind if label else "category",
    )
    label_column = read[-1][0] if label else None
    objects = object_names(sheet, id_name)
    schema, filed = with_terms(schema, sheet, objects, (*columns, label_column)), None
    if filed_in and filing:
        kind = _label_kind(reader, filing) if filed_in.gives_concepts else None
        kind = "path" if kind == "tags" and lists_levels(reader, filing) and not recipe.column(filing).type else kind
        filed, spelling = filed_column(reader, filing, kind, None)
        spellings = schema.spellings | ({filing: spelling} if kind else {})
        schema = structs.replace(schema, filed_in=filing, filed_kind=kind, spellings=spellings)
    return Table(objects, columns, schema, label_column, tuple(reader.notes), filed)


def _label_kind(reader: ColumnReader, name: str) -> ColumnKind:
    if kind := stated_kind(reader.recipe.column(name)):
        return kind
    if (kind := reader.shape(name).kind) not in ("tags", "path") or guess_kind(reader, name) != kind:
        return "category"
    return kind if kind == "path" or any(len(tags) > 1 for tags in reader.lists(name, kind)[0]) else "category"


def _as_codes(reader: ColumnReader, column: Profile, names: list[Cells]) -> Profile:
    """Numbers that are codes are categories, unless they are further ids, which are left out."""
    name, part = column.name, reader.recipe.column(column.name)
    if column.kind != "number" or stated_kind(part) or is_measured(part) or name in reader.sheet.declared.kinds:
        return column
    if reason_to_ignore(column) and not codes.is_class_heading(name):
        return column
    cells, missing = reader.sheet.columns[name], reader.missing(name)
    coded = codes.are_headed_as_codes(name, cells, missing) or any(
        codes.stand_for(cells, own, missing) for own in names
    )
    return profile(reader, name, "category") if coded else column


def spellings_of(sheet: Sheet, read: list[tuple[Column, Spelling]]) -> dict[str, Spelling]:
    """What later rows need to know of these columns. Among numbers, 0 and 1 may be counts, and so have a span."""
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
    is_corner = name in sheet.unnamed and len(sheet.columns) > 1
    return name if is_corner and cells.different == len(cells) else None


def object_names(sheet: Sheet, id_name: str | None) -> Objects:
    if id_name is None:
        return Objects.counted(sheet.row_count)
    cells = sheet.columns[id_name]
    if cells.tidy and cells.different == len(cells) and not cells.among({""}) and not cells.tidy.has(b"("):
        return Objects.given(PackedNames(cells.tidy.take(cells.codes)))
    return given_objects(np.array(cells.texts, object)[cells.codes].tolist(), "row")
