"""Reading contexts, tables, new rows and recipes. One reader serves every command."""

from collections.abc import Mapping, Sequence
from typing import Any

from ontostore.errors import InputError
from ontostore.model.context import Context
from ontostore.model.recipe import Recipe
from ontostore.model.table import Schema, Table
from ontostore.read.contexts import without_attributes
from ontostore.read.frames import records_sheet
from ontostore.read.recipe import read_recipe
from ontostore.read.sources import open_source
from ontostore.read.tables import first_table, further_table, stored_names

__all__ = ["read_data", "read_recipe", "read_records", "read_rows"]


def read_data(source: Any, recipe: Recipe, *, format: str | None = None) -> Context | Table:
    """Read a path, "-" for standard input, a pandas or polars frame, or a boolean array.

    A .cxt, a .dat and an array give a context, and all else a table.
    """
    opened = open_source(source, recipe, format)
    if not isinstance(opened, Context):
        return first_table(opened, recipe)
    for option, given in (("--label", recipe.label), ("--id", recipe.id), ("a recipe's [columns]", recipe.columns)):
        if given:
            raise InputError(f"A context has only crosses and no columns, so {option} does not apply. Leave it out.")
    return without_attributes(opened, recipe.ignore)


def read_rows(source: Any, schema: Schema, recipe: Recipe, *, format: str | None = None) -> Context | Table:
    """Read new objects by the stored types. The table holds only the columns that the source has."""
    opened = open_source(source, recipe, format)
    if isinstance(opened, Context):
        return without_attributes(opened, [name for name in recipe.ignore if name in opened.attributes])
    return further_table(opened, schema, recipe)


def read_records(records: Sequence[Mapping[str, object]], schema: Schema, recipe: Recipe) -> Table:
    """Read rows given as mappings of text or Python values. What a record leaves out or empty is missing."""
    return further_table(records_sheet(records, stored_names(schema)), schema, recipe, empty_is_no=False)
