"""A column's different cells as numbers or dates, read both ways."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from ontostore.model.sets import Array
from ontostore.read.dates import date_readings
from ontostore.read.numbers import number_readings, unit_of
from ontostore.read.sheet import Cells
from ontostore.read.words import NO_QUANTITY

Quantity = Literal["number", "date"]


@dataclass(frozen=True, eq=False)
class Parsed:
    values: Array  # cells × 2, NaN where a cell cannot be read that way
    strays: Array  # the cells that are neither a value nor missing
    unit: str | None

    @property
    def read(self) -> Array:
        """Which cells hold a value."""
        return ~np.isnan(self.values[:, 0]) | ~np.isnan(self.values[:, 1])

    def needing(self, way: int) -> Array:
        """The cells that can be read this way only."""
        return np.flatnonzero(~np.isnan(self.values[:, way]) & np.isnan(self.values[:, 1 - way]))

    @property
    def ways(self) -> set[int]:
        return {way for way in (0, 1) if len(self.needing(way))}

    @property
    def doubtful(self) -> Array:
        return np.flatnonzero(np.abs(self.values[:, 0] - self.values[:, 1]) > 0)


def parse(cells: Cells, kind: Quantity, missing: frozenset[str]) -> Parsed:
    unit = unit_of(cells.sample.text_set - missing) if kind == "number" else None
    readings = partial(number_readings, unit=unit) if kind == "number" else date_readings
    found = [
        None if text in missing else readings(cell) for cell, text in zip(cells.distinct, cells.texts, strict=True)
    ]
    strays = [
        code
        for code, text in enumerate(cells.texts)
        if found[code] is None and text not in missing and text.casefold() not in NO_QUANTITY
    ]
    values = np.array([pair or (np.nan, np.nan) for pair in found], np.float64).reshape(-1, 2)
    return Parsed(values, np.array(strays, np.int64), unit)
