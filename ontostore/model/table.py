"""A table of typed columns, and the schema by which more rows are read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import Struct

from ontostore.model.objects import Objects
from ontostore.model.rdf_source import RdfSource
from ontostore.model.sets import Array
from ontostore.text.formatting import in_reading_order

Kind = Literal["cross", "category", "number", "date", "tags"]

DecimalMark = Literal[".", ","]
DateOrder = Literal["day-first", "month-first"]

TAG_SEPARATOR = "\n"


class ColumnType(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: Kind


class Spelling(Struct, frozen=True, omit_defaults=True):
    """How a column was written, which settles what a few new rows cannot."""

    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    unit: str | None = None
    span: tuple[float, float] | None = None  # its least and greatest number
    x_is_no: bool = False  # because a tick is its yes
    marks: tuple[str, ...] | None = None  # a cross's words for yes and no; without them, a blank is always a no
    separator: str | None = None  # between tags
    words: tuple[str, ...] = ()  # its categories or tags
    na_is_code: bool = False  # NA is a region or a country, and no gap
    word_or_gap: bool = False  # it held one word and gaps, so that even one category is an attribute


class Schema(Struct, frozen=True, omit_defaults=True):
    """How a table was read. New rows are read the same way, never guessed afresh."""

    columns: tuple[ColumnType, ...]  # without the id, the label and the ignored ones
    id: str | None = None
    label: str | None = None
    ignored: tuple[str, ...] = ()  # by the user or by default; new rows may have them
    reasons: dict[str, str] = {}  # why a column was ignored by default
    spellings: dict[str, Spelling] = {}
    rdf: RdfSource | None = None
    encoding: str | None = None  # the first file's, if it was guessed; later files are in that or in Unicode

    @property
    def kinds(self) -> dict[str, Kind]:
        return {column.name: column.kind for column in self.columns}

    @property
    def names(self) -> list[str]:
        """Every column that new rows may have."""
        return [*self.kinds, *filter(None, (self.id, self.label)), *self.ignored]


@dataclass(frozen=True, eq=False)
class Column:
    """The values of one column.

    | kind | `values` | missing |
    | --- | --- | --- |
    | cross | int32: 1 for yes, 0 for no | -1 |
    | category | int32 positions in `levels` | -1 |
    | tags | int32 positions in `levels`, each a cell's sorted tags joined by `TAG_SEPARATOR` | -1 |
    | number | float64 | NaN |
    | date | float64 seconds since 1970, UTC | NaN |
    """

    name: str
    kind: Kind
    values: Array
    levels: tuple[str, ...] = ()

    @property
    def missing(self) -> Array:
        return np.isnan(self.values) if self.kind in ("number", "date") else self.values < 0

    @cached_property
    def span(self) -> tuple[float, float]:
        """Its least and greatest number or date."""
        return float(np.fmin.reduce(self.values)), float(np.fmax.reduce(self.values))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The categories or tags that some row has, in reading order."""
        if not self.levels:
            return ()
        seen = np.zeros(len(self.levels) + 1, bool)
        seen[self.values] = True
        held = np.flatnonzero(seen[:-1]).tolist()
        return tuple(in_reading_order({word for code in held for word in self.levels[code].split(TAG_SEPARATOR)}))


@dataclass(frozen=True, eq=False)
class Table:
    objects: Objects
    columns: tuple[Column, ...]  # in the schema's order; new rows may lack some
    schema: Schema
    label: Column | None = None  # always a category
    notes: tuple[str, ...] = ()  # what the reader decided that the user should know; not stored

    @property
    def is_context(self) -> bool:
        """A table of nothing but crosses is never pruned unasked."""
        return all(column.kind == "cross" for column in self.columns)
