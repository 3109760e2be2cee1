"""Taking columns out of an ontology for good."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np
from msgspec import structs

from ontostore.errors import InputError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Defined
from ontostore.model.recipe import Recipe, loosely
from ontostore.model.sets import Array
from ontostore.model.table import Schema, Table
from ontostore.prepare.left_out import less, schema_ignoring


def schema_without(schema: Schema, names: Collection[str]) -> Schema:
    """Nothing of their values stays, and later files may still have them."""
    for role, name in (
        ("names the objects", schema.id),
        ("is the label", schema.label),
        ("files them", schema.filed_in),
    ):
        if name in names:
            raise InputError(f"Column {name!r} {role}, so it cannot be dropped. Build again without it.")
    return schema_ignoring(schema, dict.fromkeys(names))


def table_without(table: Table, names: Collection[str]) -> Table:
    columns = tuple(column for column in table.columns if column.name not in names)
    return replace(table, columns=columns, schema=schema_without(table.schema, names))


def recipe_without(recipe: Recipe, names: Collection[str]) -> Recipe:
    gone = set(map(loosely, names))

    def spelt(keys: Iterable[str]) -> set[str]:
        return {key for key in keys if loosely(key) in gone}

    by, weights = recipe.taxonomy.by, recipe.similarity.weights
    return structs.replace(
        recipe,
        ignore=(*(name for name in recipe.ignore if loosely(name) not in gone), *names),
        columns=less(recipe.columns, spelt(recipe.columns)),
        taxonomy=structs.replace(recipe.taxonomy, by=tuple(name for name in by if name not in spelt(by))),
        similarity=structs.replace(recipe.similarity, weights=less(weights, spelt(weights))),
    )


def with_stored_columns(rows: Table, stored: Table, came_from: Array) -> Table:
    """The rows with the columns that they have lost, so that they can be filed in the concepts that exist."""
    lost = tuple(
        replace(each, values=np.append(each.values, each.values.dtype.type(-1 if is_coded else np.nan))[came_from])
        for each in stored.columns
        for is_coded in [each.values.dtype.kind == "i"]
        if each.name not in rows.schema.kinds
    )
    types = tuple(each for each in stored.schema.columns if each.name not in rows.schema.kinds)
    ignored = tuple(name for name in rows.schema.ignored if name not in stored.schema.kinds)
    schema = structs.replace(rows.schema, columns=rows.schema.columns + types, ignored=ignored)
    return replace(rows, columns=rows.columns + lost, schema=schema)


def defined_by(model: Hierarchy, concept: int, names: Collection[str]) -> bool:
    if not isinstance(model, Defined):
        return False
    return any(model.meanings.attributes[each].condition.column in names for each in model.intents[concept])


def refuse_returning_text(references: tuple[str, str], schemas: tuple[Schema, Schema]) -> None:
    """Remarks that one side of a merge leaves out may be private, and the result would have to store them."""
    for turn in (1, -1):
        (ignoring, storing), (ours, theirs) = references[::turn], schemas[::turn]
        ignored = {loosely(name) for name in ours.ignored if ours.reasons.get(name) != "empty"}
        for name, kind in theirs.kinds.items():
            if kind == "text" and loosely(name) in ignored and name != theirs.id:
                raise InputError(
                    f"Cannot merge: {ignoring} ignores the column {name!r}, whose text {storing} stores. Drop it there "
                    f"by `update` with {option('relearn', True)} and {option('ignore', name)}, or build both alike."
                )
