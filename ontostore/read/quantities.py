"""Columns of numbers and dates, and which way to read the likes of 1.234 and 01/02/2024.

A column is read one way throughout. The first of these to speak decides: the column's recipe, its own cells, the
recipe as a whole, the file's other columns, the stored column, and for numbers the file's delimiter.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array
from ontostore.model.table import Column, Spelling
from ontostore.model.writing import date_text, number_text
from ontostore.read.dates import DATE_ORDERS
from ontostore.read.numbers import CURRENCIES, DECIMAL_MARKS
from ontostore.read.parsed import Parsed, Quantity, parse
from ontostore.read.sheet import Cells, Sheet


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

    # Not functools.cache, whose cycle of references would keep a long file's text in memory after it is read.
    _parsings: dict[tuple[Quantity, Cells], Parsed] = field(default_factory=dict)
    _shortcuts: dict[object, tuple[Array, Spelling] | None] = field(default_factory=dict)
    _shown: dict[Quantity, set[int]] = field(default_factory=dict)

    def parsed(self, name: str, kind: Quantity, cells: Cells) -> Parsed:
        if (kind, cells) not in self._parsings:
            self._parsings[kind, cells] = parse(cells, kind, self.missing(name))
        return self._parsings[kind, cells]

    def plain(self, name: str, kind: Quantity, stored: Spelling | None) -> tuple[Array, Spelling] | None:
        if (name, kind) not in self._shortcuts:
            self._shortcuts[name, kind] = self._plain(name, kind, stored)
        return self._shortcuts[name, kind]

    def _plain(self, name: str, kind: Quantity, stored: Spelling | None) -> tuple[Array, Spelling] | None:
        """The short way through a long column of many values. Wherever it could differ from the long way, None."""
        cells, missing = self.sheet.columns[name], self.missing(name)
        if len(cells.sample) == len(cells) or len(cells.sample.texts) <= 20:
            return None
        parsed = self.parsed(name, kind, cells.sample)
        if len(parsed.strays) or len(parsed.ways) > 1 or parsed.unit:
            return None
        way = self._way(name, kind, parsed, stored)
        if not parsed.ways and len(parsed.doubtful) and (way != 0 or any("," in text for text in cells.sample.texts)):
            return None
        notation = _NOTATIONS[kind]
        chosen: Any = None if way is None else notation.ways[way]
        values = cells.plain_numbers(missing, chosen) if kind == "number" else cells.plain_dates(missing)
        return None if values is None else (values, Spelling(**{notation.key: chosen}))

    def _file_ways(self, kind: Quantity) -> set[int]:
        if kind not in self._shown:
            samples = (self.parsed(name, kind, cells.sample) for name, cells in self.sheet.columns.items())
            self._shown[kind] = {way for parsed in samples if not len(parsed.strays) for way in parsed.ways}
        return self._shown[kind]

    def read(self, name: str, kind: Quantity, stored: Spelling | None) -> tuple[Column, Spelling]:
        """A column, and how it is written. For new rows, `stored` is how the stored ones were."""
        if plain := self.plain(name, kind, stored):
            return Column(name, kind, plain[0]), plain[1]
        cells, notation = self.sheet.columns[name], _NOTATIONS[kind]
        parsed = self.parsed(name, kind, cells)
        if len(parsed.strays):
            way_out = "leave it empty" if stored else 'give the column type = "category" or missing = […] in a recipe'
            raise self.sheet.error(name, parsed.strays[0], f"is not a {kind}. Correct it, or {way_out}.")
        if stored and parsed.unit:
            self._check_unit(name, parsed.unit, stored.unit)
        way = self._way(name, kind, parsed, stored)
        if len(parsed.doubtful) and not parsed.ways:
            self._tell(name, notation, parsed, way, new=stored is not None)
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
            code = next(code for code, text in enumerate(self.sheet.columns[name].texts) if unit in text)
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

    def _tell(self, name: str, notation: _Notation, parsed: Parsed, way: int | None, *, new: bool) -> None:
        """Refuse a column that nothing settles, and say how one was read that does not settle itself."""
        code = parsed.doubtful[0]
        text = self.sheet.columns[name].texts[code]
        readings = list(map(notation.text, parsed.values[code]))
        if way is None:
            choices = " or ".join(f'{notation.key} = "{way}"' for way in notation.ways)
            way_out = "Write it as one of those." if new else f"Say which in a recipe: {choices}."
            raise self.sheet.error(name, code, f"may mean {readings[0]} or {readings[1]}. {way_out}")
        if way != 0 or "." not in text:
            self.notes.append(f"In column {name!r}, {text} was read as {readings[way]}.")


def _way_within(readings: Array, span: tuple[float, float]) -> int | None:
    """The readings are a thousandfold apart, so often only one lies among the stored values."""
    within = ((span[0] <= readings) & (readings <= span[1])).all(axis=0)
    return int(within.argmax()) if within.sum() == 1 else None
