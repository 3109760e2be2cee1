"""What the recipe and the options ask of the learner, checked against the table."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from ontostore.errors import InputError, not_found, option, recipe_key
from ontostore.model.recipe import ColumnRecipe, Recipe, loosely
from ontostore.model.table import Column, Table
from ontostore.text.names import clean_name
from ontostore.text.spellings import likeness

# A value may have left the table since the recipe was written, but one this near to another is a slip of the pen.
_SLIP = 0.8


def columns_named(names: Iterable[str], table: Table) -> list[Column]:
    """The columns to split by, which may be named in another case or spacing."""
    columns = {column.name: column for column in table.columns}
    found = {}
    for name in map(clean_name, names):
        alike = [name] if name in columns else [each for each in columns if loosely(each) == loosely(name)]
        if len(alike) == 1:
            found[alike[0]] = columns[alike[0]]
        elif name in (table.schema.id, table.schema.label, *table.schema.ignored):
            raise InputError(
                f"{option('by')} cannot use {name!r}, since no rule can test the id, the label or an ignored column. "
                "Choose another column, or give this one a type in a recipe."
            )
        else:
            raise not_found("column", name, columns)
    return list(found.values())


def recipe_for(column: Column, recipe: Recipe) -> ColumnRecipe:
    """What the recipe says about a column, with the values in its groups spelt as the table spells them."""
    part = recipe.column(column.name)
    if part.groups and column.kind not in ("category", "tags"):
        raise InputError(
            f"The recipe groups values of {column.name!r}, which holds neither categories nor tags. "
            f"Give numbers and dates `cuts`, or give the column {recipe_key('type', 'category')}."
        )
    if part.names and column.kind != "number":
        _spelt(list(part.names), column, "names")
    return replace(part, groups={name: _spelt(group, column, f"group {name!r}") for name, group in part.groups.items()})


def _spelt(values: Sequence[str], column: Column, where: str) -> tuple[str, ...]:
    words = ("yes", "no") if column.kind == "cross" else column.words
    by_folded = {likeness(word): word for word in words}
    spelt = [value if value in words else by_folded.get(likeness(value), value) for value in map(clean_name, values)]
    others = [word for word in words if word not in spelt]
    for value in spelt:
        if value not in words and (len(others) == len(words) or get_close_matches(value, others, 1, _SLIP)):
            raise InputError(f"The recipe's {where}: {not_found(f'{column.name} value', value, words)}")
    return tuple(spelt)
