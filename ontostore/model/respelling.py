"""Words that a later table spells otherwise throughout, such as `Paris` for `paris`. They are the same values."""

import unicodedata
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace

from ontostore.model.recipe import Recipe
from ontostore.model.table import TAG_SEPARATOR, Column, Table

# For each column, the new spelling of each old one.
Corrections = Mapping[str, Mapping[str, str]]


def likeness(word: str) -> str:
    """What the spellings of one word share."""
    return unicodedata.normalize("NFKC", word).casefold().removesuffix(".")


def new_spellings(earlier: Collection[str], later: Collection[str]) -> dict[str, str]:
    """For each word that has gone, the one like it that has come. Where several are alike, the spelling matters."""
    gone, come = set(earlier).difference(later), set(later).difference(earlier)
    if not (gone and come):
        return {}
    alike, by_likeness = Counter(map(likeness, {*earlier, *later})), {likeness(word): word for word in come}
    return {word: by_likeness[key] for word in gone if (key := likeness(word)) in by_likeness and alike[key] == 2}


def corrections(earlier: Table | None, later: Table | None, recipe: Recipe) -> Corrections:
    if not (earlier and later):
        return {}
    before = {column.name: column for column in (*earlier.columns, earlier.label) if column}
    return {
        column.name: changes
        for column in (*later.columns, later.label)
        if column and column.name in before and not recipe.column(column.name).exact
        if (changes := new_spellings(before[column.name].words, column.words))
    }


def respelt(table: Table, changes: Corrections) -> Table:
    def spelt(column: Column) -> Column:
        if not (new := changes.get(column.name)):
            return column
        cells = (sorted(new.get(word, word) for word in level.split(TAG_SEPARATOR)) for level in column.levels)
        return replace(column, levels=tuple(map(TAG_SEPARATOR.join, cells)))

    return replace(table, columns=tuple(map(spelt, table.columns)), label=table.label and spelt(table.label))
