"""Reading contexts, tables, new rows and recipes. One reader serves every command."""

import dataclasses
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from ontostore.errors import InputError, NotFoundError, option
from ontostore.model.context import Context
from ontostore.model.recipe import ColumnRecipe, Recipe
from ontostore.model.table import Schema, Table
from ontostore.read.filed import Filing
from ontostore.read.formats import FORMATS, opener
from ontostore.read.formats.json_records import holds_records
from ontostore.read.formats.memory import records_sheet
from ontostore.read.layout.objects import one_row_each
from ontostore.read.layout.pairs import checked_for_pairs, is_headed_as_pairs, may_be_pairs, pairs_context
from ontostore.read.names import ColumnFinder
from ontostore.read.new_rows import Purpose, further_table
from ontostore.read.recipe import read_recipe
from ontostore.read.sheet import Sheet
from ontostore.read.tables import first_table
from ontostore.read.text import extension_of

__all__ = [
    "FORMATS",
    "Purpose",
    "extension_of",
    "holds_records",
    "read_data",
    "read_first",
    "read_recipe",
    "read_records",
    "read_rows",
]


def read_data(source: Any, recipe: Recipe, *, format: str | None = None) -> Context | Table:
    """Read a path, "-" for standard input, a pandas or polars frame, or a boolean array.

    A .cxt, a .cex, transactions, pairs and an array give a context, and all else a table.
    """
    return read_first(source, recipe, format)[0]


def read_first(
    source: Any, recipe: Recipe, format: str | None, filed_in: Filing | None = None, prefers_pairs: bool = False
) -> tuple[Context | Table, dict[str, Any]]:
    """As `read_data`, with the keys of a recipe that the cells have settled, and that hold for later files."""
    opened = (
        records_sheet(source, []) if isinstance(source, list | tuple) and filed_in else opener(source, format)(recipe)
    )
    if isinstance(opened, Context) and filed_in:
        raise InputError(f"A context has only crosses and no columns. Give a table for {option('filed_in')}.")
    if recipe.class_ and (isinstance(opened, Context) or opened.declared.rdf is None):
        raise InputError(
            f"{option('class_')} is for RDF files. Leave it out, or name the syntax with {option('format')}."
        )
    if isinstance(opened, Context):
        _refuse_columns(opened, recipe, recipe.id)
        return _without_attributes(opened, recipe.ignore), {}
    pairs = {"pairs": True} if prefers_pairs and recipe.pairs is None and may_be_pairs(opened, recipe) else {}
    sheet, settled = one_row_each(opened, recipe := replace(recipe, **pairs), None)
    settled |= pairs
    return first_table(sheet, recipe, filed_in) if filed_in else _first_data(sheet, recipe), settled


def _first_data(sheet: Sheet, recipe: Recipe) -> Context | Table:
    undecided = recipe.pairs is None and recipe.id is None and not (recipe.label or recipe.columns or sheet.of_objects)
    if recipe.pairs or (undecided and is_headed_as_pairs(sheet)):
        context, find = pairs_context(sheet, recipe), ColumnFinder(sheet.columns)
        _refuse_columns(context, recipe, None)
        return _without_attributes(context, [name for name in recipe.ignore if not find.get(name)])
    return first_table(checked_for_pairs(sheet) if undecided else sheet, recipe)


def _refuse_columns(context: Context, recipe: Recipe, id: str | None) -> None:
    """An attribute may be named and weighed like a column, but there is nothing to type or to cut."""
    typed = any(replace(each, name=None, names={}, weight=None) != ColumnRecipe() for each in recipe.columns.values())
    for what, given in ((option("label"), recipe.label), (option("id"), id), ("[columns]", typed)):
        if given:
            raise InputError(f"A context has only crosses and no columns, so {what} does not apply. Leave it out.")
    find = ColumnFinder(context.attributes)
    for name in recipe.columns:
        find[name]


def read_rows(
    source: Any,
    schema: Schema,
    recipe: Recipe,
    *,
    format: str | None = None,
    encoding: str | None = None,
    purpose: Purpose = "classify",
    **layout: Any,
) -> Context | Table:
    """Read new objects by the stored types. The table holds only the columns that the source has.

    Rows to store may widen the schema: by a column that was empty, a context's new attribute, or one to relearn from.
    The `encoding` and the `layout` keys are this file's, whereas the recipe's were the first file's.
    """
    stored = None if schema.is_open else replace(schema, encoding=recipe.encoding or schema.encoding)
    open_with = opener(source, format, stored)
    recipe = replace(recipe, encoding=encoding)

    def read(layout: Recipe) -> Context | Table:
        opened = open_with(layout)
        if isinstance(opened, Sheet):
            opened = one_row_each(opened, recipe, schema)[0]
            if not _lists_pairs(opened, schema, recipe):
                return further_table(opened, schema, recipe, purpose)
            opened = pairs_context(opened, recipe)
        return _without_attributes(opened, [name for name in recipe.ignore if name in opened.attributes])

    # What the recipe says about the first file's layout need not hold for this one, whose columns are known.
    given = {key: value for key, value in layout.items() if value not in (None, "")}
    found_afresh = replace(recipe, header=None, delimiter=None)
    layouts = [replace(each, **given) for each in (found_afresh, recipe, replace(found_afresh, sheet=None))]
    errors = []
    for turn, each in enumerate(layouts):
        if each not in layouts[:turn]:
            try:
                return read(each)
            except InputError as error:
                errors.append(error)
    # A wrong layout shows as unknown columns, so any other error is nearer the truth.
    raise min(reversed(errors), key=lambda error: isinstance(error, NotFoundError))


def _lists_pairs(sheet: Sheet, schema: Schema, recipe: Recipe) -> bool:
    """New objects for a context that came as pairs may come as pairs again, or as a cross table."""
    headed_by_attributes = any(map(ColumnFinder(schema.kinds).get, sheet.columns))
    return not (headed_by_attributes or schema.filed_in or schema.is_open) and (
        is_headed_as_pairs(sheet) if recipe.pairs is None else recipe.pairs
    )


def read_records(
    records: Sequence[Mapping[str, object]], schema: Schema, recipe: Recipe, *, purpose: Purpose = "classify"
) -> Table:
    """Read rows given as mappings of text or Python values. What a record leaves out or empty is missing."""
    return further_table(records_sheet(records, schema.names), schema, recipe, purpose)


def _without_attributes(context: Context, names: Sequence[str]) -> Context:
    if not names:
        return context
    find = ColumnFinder(context.attributes)
    ignored = {find[name] for name in names}
    kept = [index for index, name in enumerate(context.attributes) if name not in ignored]
    rows = context.columns.take(np.array(kept, np.int64)).transposed(len(context.objects))
    return dataclasses.replace(context, attributes=[context.attributes[index] for index in kept], rows=rows)
