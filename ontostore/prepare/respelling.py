"""Words that a later table spells otherwise throughout, such as `Paris` for `paris`. They are the same values."""

from collections.abc import Mapping
from dataclasses import replace

from ontostore.model.recipe import Recipe
from ontostore.model.table import Column, Table
from ontostore.text.spellings import new_spellings

# For each column, the new spelling of each old one.
Corrections = Mapping[str, Mapping[str, str]]


def corrections(earlier: Table | None, later: Table | None, recipe: Recipe) -> Corrections:
    if not (earlier and later):
        return {}
    before = {column.name: column for column in earlier.with_label}
    return {
        column.name: changes
        for column in later.with_label
        if column.name in before and not recipe.column(column.name).exact
        if (changes := new_spellings(before[column.name].words, column.words))
    }


def respelt(table: Table, changes: Corrections) -> Table:
    def spelt(column: Column) -> Column:
        new = changes.get(column.name, {})
        return column.respelt(lambda word: new.get(word, word)) if new else column

    return replace(table, columns=tuple(map(spelt, table.columns)), label=table.label and spelt(table.label))
