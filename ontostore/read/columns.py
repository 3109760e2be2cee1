"""Turning the cells of a sheet into typed columns."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np

from ontostore.model.names import clean_name
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array
from ontostore.model.table import TAG_SEPARATOR, Column, Kind, Spelling
from ontostore.model.writing import in_reading_order
from ontostore.read import words
from ontostore.read.numbers import number_readings
from ontostore.read.quantities import Quantities
from ontostore.read.sheet import LIST_MARK, Sheet


class ColumnReader:
    def __init__(self, sheet: Sheet, recipe: Recipe, *, empty_is_no: bool = True) -> None:
        self.sheet = sheet
        self.recipe = recipe
        self.notes = list(sheet.notes)
        self.missing = cache(self._missing)
        self.quantities = Quantities(sheet, recipe, self.missing, self.notes)
        self._empty_is_no = empty_is_no

    def _missing(self, name: str) -> frozenset[str]:
        """The cells that stand for no value in a column."""
        part = self.recipe.column(name)
        given = next(given for given in (part.missing, self.recipe.missing, words.MISSING) if given is not None)
        return frozenset(given).difference(part.order or ()) | {""}

    def read(self, name: str, kind: Kind, stored: Spelling | None = None) -> tuple[Column, Spelling]:
        """A column, and how it is written. For new rows, `stored` is how the stored ones were."""
        if kind == "number" or kind == "date":
            return self.quantities.read(name, kind, stored)
        if kind == "cross":
            return self._crosses(name), Spelling()
        cells, part, missing = self.sheet.columns[name], self.recipe.column(name), self.missing(name)
        separator = None
        if kind == "tags":
            separator = part.separator or (stored.separator if stored else words.tag_separator(cells))
            separator = None if separator == LIST_MARK else separator
            separators = [separator] if separator else words.TAG_SEPARATORS
            lists = [words.split_tags(text, separators) if text not in missing else [] for text in cells.texts]
        else:
            lists = [[", ".join(words.split_tags(text, ()))] if text not in missing else [] for text in cells.texts]
        found = {word for listed in lists for word in listed} - missing
        respelt = _respelling(found, part.order or (stored.words if stored else ()))
        if part.order and stored is None:
            self._check_order(name, lists, {word for word in found if respelt[word] not in part.order})
        texts = [TAG_SEPARATOR.join(sorted({respelt[word] for word in listed if word in found})) for listed in lists]
        levels = in_reading_order(set(texts) - {""})
        position = {level: code for code, level in enumerate(levels)}
        values = np.array([position.get(text, -1) for text in texts], np.int32)[cells.codes]
        spelling = Spelling(separator=separator, words=tuple(in_reading_order(set(respelt.values()))))
        return Column(name, kind, values, tuple(levels)), spelling

    def _check_order(self, name: str, lists: list[list[str]], strays: set[str]) -> None:
        for code, listed in enumerate(lists):
            if strays.intersection(listed):
                raise self.sheet.error(name, code, "is not in the column's order. Add it there in the recipe.")

    def _crosses(self, name: str) -> Column:
        cells, missing = self.sheet.columns[name], self.missing(name)
        marks: Array = np.zeros(len(cells.texts), np.int32)
        for code, text in enumerate(cells.texts):
            word = text.casefold()
            if not text:
                marks[code] = 0 if self._empty_is_no else -1
            elif text not in missing and (word in words.YES or word in words.NO):
                marks[code] = word in words.YES
            elif text in missing or word in words.NO_QUANTITY:
                marks[code] = -1
            else:
                raise self.sheet.error(name, code, "is neither yes nor no. Write yes or no, X or nothing, 1 or 0.")
        return Column(name, "cross", marks[cells.codes])


def _respelling(found: set[str], known: Iterable[str]) -> dict[str, str]:
    """Each word as it is already known, if only its case or the spelling of its number differs.

    Where case tells words apart, as in the genotypes AA, Aa and aa, it is kept.
    """
    respelt = {word: word for word in found}
    known = set(map(clean_name, known))
    if not known or found <= known:
        return respelt
    keys: tuple[Callable[[str], object], ...] = (str.casefold, _number_key)
    for key in keys:
        by_key = {key(word): word for word in known}
        if len(by_key) == len(known):
            respelt |= {word: by_key[key(word)] for word in found - known if key(word) in by_key}
    return respelt


def _number_key(word: str) -> object:
    readings = number_readings(word)
    possible = {value for value in readings or () if abs(value) < 2**53}
    return possible.pop() if len(possible) == 1 else word
