"""Columns of numbers and dates, and which way to read the likes of 1.234 and 01/02/2024.

A column is read one way throughout. The first of these to speak decides: the column's recipe, its own cells, the
recipe as a whole, the file's other columns, the stored column, and for numbers the file's delimiter.
"""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np

from ontostore.caching import kept
from ontostore.errors import option, recipe_key
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array
from ontostore.model.table import Column, Spelling
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.types import clock
from ontostore.read.types.dates import DATE_ORDERS, date_readings
from ontostore.read.types.numbers import CURRENCIES, DECIMAL_MARKS, read_bounds, read_numbers, unit_of
from ontostore.read.types.words import NO_QUANTITY
from ontostore.text.formatting import date_text, number_text

Quantity = Literal["number", "date"]


@dataclass(frozen=True, eq=False)
class Parsed:
    """A column's different cells as numbers or dates, read both ways."""

    values: Array  # cells × 2, NaN where a cell cannot be read that way
    strays: Array  # the cells that are neither a value nor missing
    unit: str | None
    bounds: Array  # the cells such as <5
    timed: bool = False  # it has cells such as 1:30:00

    @property
    def read(self) -> Array:
        """Which cells hold a value."""
        return ~np.isnan(self.values[:, 0]) | ~np.isnan(self.values[:, 1])

    def needing(self, way: int) -> Array:
        """The cells that can be read this way only."""
        return np.flatnonzero(~np.isnan(self.values[:, way]) & np.isnan(self.values[:, 1 - way]))

    @kept
    def ways(self) -> set[int]:
        return {way for way in (0, 1) if len(self.needing(way))}

    @kept
    def doubtful(self) -> Array:
        return np.flatnonzero((self.values[:, 0] < self.values[:, 1]) | (self.values[:, 0] > self.values[:, 1]))


def _parse(cells: Cells, kind: Quantity, missing: frozenset[str], stored: Spelling | None) -> Parsed:
    unit = unit_of(cells.sample.text_set - missing) if kind == "number" else None
    read = partial(read_numbers, unit=unit) if kind == "number" else _read_dates
    if kind == "number" and cells.numbers is not None:
        typed = np.column_stack([cells.numbers] * 2)
        values = typed if cells.only_numbers else np.where(np.isnan(typed), read(cells.texts), typed)
    elif kind == "number" and cells.packed:
        values = read_numbers(cells.packed, unit)
        untidy = np.flatnonzero(np.isnan(np.fmax(*values.T)))
        values[untidy] = read(cells.texts_at(untidy))
    else:
        values = read(cells.texts)
    unread = np.flatnonzero(~np.isfinite(np.fmax(*values.T)))
    texts = cells.texts_at(unread)
    strays = unread[[text not in missing and text.casefold() not in NO_QUANTITY for text in texts]]
    values[unread] = np.nan
    for gap in np.fmin(*read(list(missing)).T):  # such as -999
        if not np.isnan(gap):
            values[np.fmin(*values.T) == gap] = np.nan
    if kind == "date" or not len(strays):
        return Parsed(values, strays, unit, strays[:0])
    texts = cells.texts_at(strays)
    timed = stored.unit in clock.SECONDS_IN if stored else clock.are_times(texts) and not np.nansum(np.abs(values))
    if timed:
        seconds = clock.read_seconds(texts)
        unit = stored.unit if stored and stored.unit else clock.fitting_unit(seconds)
        values[strays] = (seconds / clock.SECONDS_IN[unit])[:, None]
    else:
        values[strays] = read_bounds(texts, unit)
    left = np.isnan(np.fmax(*values[strays].T))
    return Parsed(values, strays[left], unit, strays[:0] if timed else strays[~left], timed)


def _read_dates(texts: Sequence[str]) -> Array:
    return np.array([date_readings(text) or (np.nan, np.nan) for text in texts], np.float64).reshape(-1, 2)


@dataclass(frozen=True)
class _Notation:
    key: str  # in a recipe and in a Spelling
    ways: tuple[Any, Any]
    text: Callable[[float], str]


_NOTATIONS = {
    "number": _Notation("decimal", DECIMAL_MARKS, number_text),
    "date": _Notation("dates", DATE_ORDERS, date_text),
}


@dataclass(eq=False)
class Quantities:
    sheet: Sheet
    recipe: Recipe
    missing: Callable[[str], frozenset[str]]
    notes: list[str]
    stored: dict[str, Spelling] | None  # for new rows

    # Not functools.cache, whose cycle of references would keep a long file's text in memory after it is read.
    _parsings: dict[tuple[Quantity, Cells], Parsed] = field(default_factory=dict)
    _shown: dict[Quantity, set[int]] = field(default_factory=dict)

    def parsed(self, name: str, kind: Quantity, cells: Cells) -> Parsed:
        if (kind, cells) not in self._parsings:
            self._parsings[kind, cells] = _parse(cells, kind, self.missing(name), (self.stored or {}).get(name))
        return self._parsings[kind, cells]

    def _file_ways(self, kind: Quantity) -> set[int]:
        if kind not in self._shown:
            samples = (self.parsed(name, kind, cells.sample) for name, cells in self.sheet.columns.items())
            self._shown[kind] = {way for parsed in samples if not len(parsed.strays) for way in parsed.ways}
        return self._shown[kind]

    def read(self, name: str, kind: Quantity, stored: Spelling | None) -> tuple[Column, Spelling]:
        """A column, and how it is written. For new rows, `stored` is how the stored ones were."""
        cells, notation = self.sheet.columns[name], _NOTATIONS[kind]
        parsed = self.parsed(name, kind, cells)
        if cells is not cells.sample:  # It may be twice the size of the column, and nothing asks for it again.
            del self._parsings[kind, cells]
        if len(parsed.strays):
            # A recipe's words for no value take the place of the usual ones, so the advice has those too.
            gaps = sorted({*cells.texts_at(parsed.strays[:20]), *cells.among(self.missing(name))} - {""})
            shown = shown if len(shown := json.dumps(gaps, ensure_ascii=False)) <= 80 else "[…]"
            keys = f"{recipe_key('type', 'category', is_last=False)} or {recipe_key('missing', shown=shown)}"
            way_out = "leave it empty" if stored else f"give the column {keys}"
            raise self.sheet.error(name, parsed.strays[0], f"is not a {kind}. Correct it, or {way_out}.")
        if stored and parsed.unit:
            self._check_unit(name, parsed.unit, stored.unit)
        way = self._way(name, kind, parsed, stored)
        if parsed.timed and not stored:
            self.notes.append(f"In column {name!r}, times were read as numbers of {parsed.unit}.")
        for code in parsed.bounds[:1]:
            value = number_text(np.fmin(*parsed.values[code]) if way is None else parsed.values[code, way])
            self.notes.append(f"In column {name!r}, bounds were read as numbers: {cells.texts[code]} as {value}.")
        if len(parsed.doubtful) and not parsed.ways:
            self._tell(name, notation, parsed, way)
        if way is None:
            return Column(name, kind, parsed.values[:, 0][cells.codes]), Spelling(unit=parsed.unit)
        values = parsed.values[:, way].copy()
        if len(others := parsed.needing(1 - way)):
            # 1.5 beside 2,5 leaves no doubt, but beside 13/01 and 01/13 nobody can say what 01/02 is.
            if len(parsed.doubtful) or (getattr(self.recipe.column(name), notation.key) and not stored):
                complaint = f'does not fit {notation.key} = "{notation.ways[way]}", by which the others are read.'
                raise self.sheet.error(name, others[0], f"{complaint} Write the whole column one way.")
            values[others] = parsed.values[others, 1 - way]
        return Column(name, kind, values[cells.codes]), Spelling(unit=parsed.unit, **{notation.key: notation.ways[way]})

    def _check_unit(self, name: str, unit: str, stored: str | None) -> None:
        """4 kg must not pass for 4 in a column of grams."""
        if unit != stored and (stored or not (unit in CURRENCIES or unit in re.split(r"[\s_()\[\]]", name))):
            code = next((code for code, text in enumerate(self.sheet.columns[name].texts) if unit in text), 0)
            wanted = f"in {stored}" if stored else "as a bare number, in the unit of the stored rows"
            raise self.sheet.error(name, code, f"has a unit that the stored rows lack. Give it {wanted}.")

    def _way(self, name: str, kind: Quantity, parsed: Parsed, stored: Spelling | None) -> int | None:
        """Which reading to take. None if it makes no difference, or if nothing says."""
        notation = _NOTATIONS[kind]
        own, general, earlier = (
            notation.ways.index(stated) if (stated := getattr(part, notation.key, None)) else None
            for part in (self.recipe.column(name), self.recipe, stored)
        )
        if own is not None and not (stored and parsed.ways):  # A new file may show that it is not like the first.
            return own
        if parsed.ways:
            return max(parsed.ways, key=lambda way: len(parsed.needing(way)))
        if not len(parsed.doubtful):
            return None
        shown = min(ways) if len(ways := self._file_ways(kind)) == 1 else None
        opinions = [shown, general] if stored else [general, shown]
        if kind == "number":
            # Between commas or tabs, 1.234 is what every program writes for a fraction. Between semicolons it is not.
            readings, delimiter = parsed.values[parsed.doubtful], self.sheet.delimiter
            pointed = bool((np.abs(readings[:, 0]) < np.abs(readings[:, 1])).all())
            opinions += [0 if delimiter == "," and pointed else None, earlier if delimiter != ";" else None]
            opinions += [_way_within(readings, stored.span) if stored and stored.span else None, earlier]
            opinions += [0 if delimiter == "," or (delimiter != ";" and pointed) else None]
        return next((way for way in (*opinions, earlier) if way is not None), None)

    def _tell(self, name: str, notation: _Notation, parsed: Parsed, way: int | None) -> None:
        """Refuse a column that nothing settles, and say how one was read that does not settle itself."""
        code = parsed.doubtful[0]
        [text] = self.sheet.columns[name].texts_at(parsed.doubtful[:1])
        readings = list(map(notation.text, parsed.values[code]))
        if way is None:
            choices = " or ".join(option(notation.key, way) for way in notation.ways)
            way_out = "Write it as one of those." if self.sheet.of_records else f"Say which with {choices}."
            raise self.sheet.error(name, code, f"may mean {readings[0]} or {readings[1]}. {way_out}")
        if way != 0 or "." not in text:
            self.notes.append(f"In column {name!r}, {text} was read as {readings[way]}.")


def _way_within(readings: Array, span: tuple[float, float]) -> int | None:
    """The readings are a thousandfold apart, so often only one lies among the stored values."""
    within = ((span[0] <= readings) & (readings <= span[1])).all(axis=0)
    return int(within.argmax()) if within.sum() == 1 else None
