"""What can stand for a table or a space, and reading it."""

import os
from collections.abc import Mapping
from typing import Any, Protocol, TypedDict

from msgspec.structs import asdict, replace

from ontostore.api.cypher import Cypher
from ontostore.errors import InputError
from ontostore.model.context import Context
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array
from ontostore.model.space import Given
from ontostore.model.table import Schema, Table
from ontostore.prepare.contexts import as_table
from ontostore.prepare.named_sets import filtered
from ontostore.read import Purpose, extension_of, holds_records, read_first, read_recipe, read_records, read_rows
from ontostore.read.filed import Filing
from ontostore.read.formats import RDF_EXTENSIONS
from ontostore.read.recipe import RecipeSource
from ontostore.read.space import read_space

__all__ = ["FileOptions", "RecipeSource", "TableSource", "read_for_crisp", "read_table_or_sets", "recipe_with"]


class Frame(Protocol):
    """Of pandas or polars."""

    @property
    def columns(self) -> object: ...


TableSource = str | os.PathLike[str] | Frame | Array | Table | Context | Cypher


class FileOptions(TypedDict, total=False):
    """How to read a file. Every function that reads a table takes these."""

    encoding: str | None
    format: str | None
    sheet: str | None
    header: int | None
    delimiter: str | None
    decimal: str | None
    dates: str | None
    missing: list[str] | None
    pairs: bool | None
    fill_down: bool | None
    skip_remarks: bool | None
    merge_by: str | None
    quotes: str | None
    class_: str | None


def recipe_with(recipe: RecipeSource, options: FileOptions, **roles: Any) -> Recipe:
    """The options, and the roles of some columns, prevail over the recipe. The format is no part of one."""
    for name in options.keys() - FileOptions.__optional_keys__:
        raise TypeError(f"There is no keyword argument {name!r}.")
    given: dict[str, Any] = {**roles, **options}
    given.pop("format", None)
    return read_recipe(recipe, **given)


def _read(
    source: TableSource, recipe: Recipe, format: str | None, filed_in: Filing | None = None, prefers_pairs: bool = False
) -> tuple[Context | Table, Recipe]:
    """With the recipe to store, which has what the cells have settled."""
    if isinstance(source, Table | Context):
        return source, recipe
    data, settled = read_first(source, recipe, format, filed_in, prefers_pairs)
    return data, replace(recipe, **settled)


def read_later(source: Any, schema: Schema, recipe: Recipe, purpose: Purpose, options: FileOptions) -> Context | Table:
    """Rows for a stored table. The options prevail over its recipe."""
    recipe = recipe_with(recipe, options)
    # What is said of this file also prevails over what was said of a column of the first.
    if spelling := {key: getattr(recipe, key) for key in ("decimal", "dates", "missing") if options.get(key)}:
        recipe = replace(recipe, columns={name: replace(recipe.column(name), **spelling) for name in schema.names})
    if isinstance(source, list | tuple):
        return read_records(source, schema, recipe, purpose=purpose)
    own: dict[str, Any] = {key: options.get(key) for key in ("format", "encoding", "sheet", "header", "delimiter")}
    return read_rows(source, schema, recipe, purpose=purpose, **own)


def read_for_crisp(
    source: TableSource, recipe: Recipe, format: str | None, filed_in: Filing | None = None, prefers_pairs: bool = False
) -> tuple[Context | Table, Recipe, list[str]]:
    """The rows that the recipe's filters keep, the recipe to store, and notes.

    Its other knowledge is about approximate concepts.
    """
    shaping = asdict(recipe.knowledge).items()
    if unusable := [key for key, value in shaping if value not in (None, ()) and not key.endswith(("sets", "_rows"))]:
        raise InputError(
            f"The recipe's [knowledge] has {' and '.join(f'`{key}`' for key in unusable)}, which only `approximate` "
            "can apply. Here it may hold `sets`, `keep_rows` and `drop_rows`."
        )
    data, recipe = _read(source, recipe, format, filed_in, prefers_pairs)
    kept, notes = filtered(data, recipe, checked=True)
    return kept, recipe, [*getattr(data, "notes", ()), *notes]


def read_table_or_sets(
    source: TableSource | Mapping[str, Any], recipe: Recipe, format: str | None
) -> tuple[Table | Given, Recipe]:
    """A table, a space file or an RDF file, and the recipe to store."""
    if isinstance(source, Mapping):
        return read_space(source), recipe
    if isinstance(source, str | os.PathLike):
        suffix = f".{(format or extension_of(source)).lstrip('.').lower()}"
        if suffix == ".json" and not holds_records(source):
            return read_space(source), recipe
        if suffix[1:] in RDF_EXTENSIONS and recipe.class_ is None:
            from ontostore.read.vocabulary.rdf import RdfFile

            return RdfFile(source, suffix).given(), recipe
    data, recipe = _read(source, recipe, format)
    return as_table(data), recipe
