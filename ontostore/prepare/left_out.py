"""The columns that a lattice takes only when a recipe asks, since they would give it a heap of attributes."""

from collections.abc import Container, Mapping
from dataclasses import replace
from typing import TypeVar

from msgspec import structs

from ontostore.errors import InputError, recipe_key
from ontostore.model.context import Context
from ontostore.model.recipe import MOST_WORDS, ColumnRecipe, Recipe, loosely
from ontostore.model.table import Column, Schema, Table

T = TypeVar("T")


def why_left_out(column: Column, recipe: Recipe) -> str | None:
    part = recipe.column(column.name)
    if column.kind == "text":
        return None if part.type == "text" else "text"
    if column.kind not in ("category", "path") or part != ColumnRecipe():
        return None
    count = len({item for items in column.level_items for item in items})
    return f"{count:,} different values" if count > MOST_WORDS else None


def is_in_a_set(column: Column, recipe: Recipe) -> bool:
    sets = (where for where in recipe.knowledge.sets.values() if isinstance(where, dict))
    return any(loosely(name) == loosely(column.name) for where in sets for name in where)


def for_lattice(data: Context | Table, recipe: Recipe, stored: Container[str] = ()) -> Context | Table:
    """What a lattice keeps of a table. A column that it has `stored` stays, and so does one that filters later rows."""
    if isinstance(data, Context):
        return data
    unasked = {
        each.name: why for each in data.columns if each.name not in stored and (why := why_left_out(each, recipe))
    }
    kinds = data.schema.kinds
    if unasked and len(unasked) == len(data.columns):
        name = next((name for name in unasked if name != data.schema.id), next(iter(unasked)))
        raise InputError(
            f"There is no column to make attributes from, since a lattice leaves out {name!r} ({unasked[name]}). "
            f"Give that column {recipe_key('type', kinds[name])}, or use `taxonomy`."
        )
    gone = [each for each in data.columns if each.name in unasked and not is_in_a_set(each, recipe)]
    notes = [
        f"A lattice uses {each.name!r} only if you give it {recipe_key('type', each.kind)}."
        for each in gone
        if each.name != data.schema.id
    ]
    table = without_columns(data, {each.name: unasked[each.name] for each in gone})
    return replace(table, notes=(*table.notes, *notes)) if notes else table


def without_columns(table: Table, reasons: Mapping[str, str | None]) -> Table:
    """As if they had been ignored in reading, so nothing of them is stored and later files may still have them."""
    if not reasons:
        return table
    columns = tuple(each for each in table.columns if each.name not in reasons)
    return replace(table, columns=columns, schema=schema_ignoring(table.schema, reasons))


def schema_ignoring(schema: Schema, reasons: Mapping[str, str | None]) -> Schema:
    """A column that the user leaves out needs no reason. One that names the objects goes on doing that."""
    ignored = {name: why for name, why in reasons.items() if name != schema.id}
    return structs.replace(
        schema,
        columns=tuple(each for each in schema.columns if each.name not in reasons),
        ignored=tuple(dict.fromkeys((*schema.ignored, *ignored))),
        reasons={name: why for name, why in (schema.reasons | ignored).items() if why},
        spellings=less(schema.spellings, reasons),
        rdf=schema.rdf and structs.replace(schema.rdf, columns=less(schema.rdf.columns, reasons)),
    )


def less(mapping: Mapping[str, T], names: Container[str]) -> dict[str, T]:
    return {name: value for name, value in mapping.items() if name not in names}
