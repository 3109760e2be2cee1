"""A table of typed columns, and the schema by which more rows are read."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Literal

import numpy as np
from msgspec import Struct

from ontostore.model.objects import Objects
from ontostore.model.rdf_source import RdfSource
from ontostore.model.sets import Array, Sets
from ontostore.text.formatting import date_text, in_reading_order, number_text
from ontostore.text.tokens import with_those_above, words_in

ColumnKind = Literal["cross", "category", "number", "date", "tags", "text", "path"]
# A row has a set of words in a column of these kinds, so it can meet several conditions on it.
SET_KINDS = ("tags", "text", "path")

DecimalMark = Literal[".", ","]
DateOrder = Literal["day-first", "month-first"]

FILED = "\nfiled"  # the name of `Table.filed`, which no other column can have
_SEPARATOR = "\n"


class ColumnType(Struct, frozen=True, omit_defaults=True):
    name: str
    kind: ColumnKind


class Spelling(Struct, frozen=True, omit_defaults=True):
    """How a column was written, which settles what a few new rows cannot."""

    decimal: DecimalMark | None = None
    dates: DateOrder | None = None
    unit: str | None = None
    span: tuple[float, float] | None = None  # its least and greatest number
    x_is_no: bool = False  # because a tick is its yes
    marks: tuple[str, ...] | None = None  # a cross's words for yes and no; without them, a blank is always a no
    separator: str | None = None  # between the tags or the paths of one cell
    step: str | None = None  # between the levels of a path, unless that is `>`; `[]` if the levels are a list
    entities: tuple[str, ...] = ()  # those of HTML that it had, such as `&amp;`; without any, none is decoded
    words: tuple[str, ...] = ()  # its categories, tags or paths; the words of a text are not listed
    na_is_code: bool = False  # NA is a region or a country, and no gap
    word_or_gap: bool = False  # it held one word and gaps, so that even one category is an attribute


class Schema(Struct, frozen=True, omit_defaults=True):
    """How a table was read. New rows get the same types."""

    columns: tuple[ColumnType, ...]  # without the label and the ignored ones, and without the id unless that is text
    id: str | None = None
    label: str | None = None
    ignored: tuple[str, ...] = ()  # by the user or by default; new rows may have them
    reasons: dict[str, str] = {}  # why a column was ignored by default
    spellings: dict[str, Spelling] = {}
    rdf: RdfSource | None = None
    encoding: str | None = None  # the first file's, if it was guessed; later files are in that or in Unicode
    label_kind: ColumnKind = "category"  # or "tags" or "path", where a row can have several labels
    filed_in: str | None = None  # the column that says which concepts each row is filed in
    filed_kind: ColumnKind | None = None  # how its cells were split, if they gave the concepts
    is_open: bool = False  # no table has been read yet, so the first one brings its own columns
    padded: bool = False  # the first file was a workbook whose numbers were read with the leading zeros that it shows

    @property
    def kinds(self) -> dict[str, ColumnKind]:
        return {column.name: column.kind for column in self.columns}

    @property
    def names(self) -> list[str]:
        """Every column that new rows may have."""
        return list(dict.fromkeys([*self.kinds, *filter(None, (self.id, self.label, self.filed_in)), *self.ignored]))

    def step_of(self, name: str) -> str:
        """What parts the steps of a path that a user writes for this column."""
        return self.spellings.get(name, Spelling()).step or ">"


@dataclass(frozen=True, eq=False)
class Column:
    """The values of one column.

    | kind | `values` | missing |
    | --- | --- | --- |
    | cross | int32: 1 for yes, 0 for no | -1 |
    | category | int32 positions in `levels` | -1 |
    | tags, path | int32 positions in `levels`, each a list of tags or of whole paths | -1 |
    | text | int32 positions in `levels`, which are the texts themselves | -1 |
    | number | float64 | NaN |
    | date | float64 seconds since 1970, UTC | NaN |
    """

    name: str
    kind: ColumnKind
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
    def level_items(self) -> list[list[str]]:
        """What each level lists: its tags or whole paths, or its one category or text. Those of a label are labels."""
        return [level.split(_SEPARATOR) for level in self.levels]

    def words_of(self, level: str) -> list[str]:
        """What a row with this level has, and a condition can ask for. With a path it has all those above it."""
        if self.kind == "text":
            return words_in(level)
        return with_those_above(level.split(_SEPARATOR)) if self.kind == "path" else level.split(_SEPARATOR)

    @cached_property
    def _numbered(self) -> tuple[dict[str, int], Sets]:
        """The words are numbered as they come, since the strings of many texts would not fit in memory together."""
        arrival = defaultdict[str, int](count().__next__)
        numbers, ends = array("i"), [0]
        for level in self.levels:
            numbers.extend(map(arrival.__getitem__, self.words_of(level)))
            ends.append(len(numbers))
        vocabulary = {word: number for number, word in enumerate(sorted(arrival))}
        final = np.fromiter(map(vocabulary.__getitem__, arrival), np.int32)
        return vocabulary, Sets(np.array(ends, np.int64), np.array(numbers, np.int32)).renumbered(final)

    @property
    def vocabulary(self) -> dict[str, int]:
        """The words of all levels, numbered in code point order."""
        return self._numbered[0]

    @property
    def level_sets(self) -> Sets:
        """For each level, its words by their numbers in the vocabulary."""
        return self._numbered[1]

    @cached_property
    def holders(self) -> Sets:
        """For each word of the vocabulary, the levels that hold it."""
        return self.level_sets.transposed(len(self.vocabulary))

    def row_sets(self, rows: Array | slice = slice(None)) -> Sets:
        """For each of the rows, its words by their numbers in the vocabulary."""
        return Sets.chained([Sets.empty(1), self.level_sets]).take(self.values[rows] + 1)

    def levels_with(self, words: Iterable[str]) -> Array:
        """The levels that hold any of the words."""
        held = [self.holders[self.vocabulary[word]] for word in words if word in self.vocabulary]
        return held[0] if len(held) == 1 else np.unique(np.concatenate([np.zeros(0, np.int32), *held]))

    def word_counts(self, rows: Array | slice = slice(None)) -> Array:
        """For each word of the vocabulary, how many of the rows have it."""
        sizes = np.bincount(self.values[rows] + 1, minlength=len(self.levels) + 1)[1:]
        return np.bincount(self.level_sets.members, np.repeat(sizes, self.level_sets.sizes), len(self.vocabulary))

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The categories, tags or paths that some row has, in reading order. The words of a text are not listed."""
        if not self.levels or self.kind == "text":
            return ()
        seen = np.zeros(len(self.levels) + 1, bool)
        seen[self.values] = True
        held = np.flatnonzero(seen[:-1]).tolist()
        return tuple(in_reading_order({word for code in held for word in self.words_of(self.levels[code])}))

    def text(self, value: float, separator: str = ", ") -> str:
        """One of its `values` that is not missing."""
        if self.kind in ("number", "date"):
            return date_text(value) if self.kind == "date" else number_text(value)
        return (
            ("no", "yes")[int(value)]
            if self.kind == "cross"
            else self.levels[int(value)].replace(_SEPARATOR, separator)
        )

    def respelt(self, spelling: Callable[[str], str]) -> "Column":
        return replace(self, levels=tuple(level_of(map(spelling, items)) for items in self.level_items))


def column_of(name: str, kind: ColumnKind, texts: list[str], places: Array) -> Column:
    """From each row's place among some levels, which may repeat. An empty one, like the place -1, is a gap."""
    codes = {level: code for code, level in enumerate(sorted(set(texts) - {""}))}
    return Column(name, kind, np.array([*(codes.get(text, -1) for text in texts), -1], np.int32)[places], tuple(codes))


def level_of(words: Iterable[str]) -> str:
    """The one text that stands for a set of words."""
    return _SEPARATOR.join(sorted(set(words)))


@dataclass(frozen=True, eq=False)
class Table:
    objects: Objects
    columns: tuple[Column, ...]  # in the schema's order; new rows may lack some
    schema: Schema
    label: Column | None = None  # of the schema's `label_kind`
    notes: tuple[str, ...] = ()  # what the reader decided that the user should know; not stored
    # Tags that are the ids of the concepts that each row is filed in. Fresh from the reader, they are the file's texts.
    filed: Column | None = None

    @cached_property
    def by_name_and_kind(self) -> dict[tuple[str, str], Column]:
        return {(each.name, each.kind): each for each in self.columns}

    @property
    def with_label(self) -> tuple[Column, ...]:
        """The columns, and last the label if there is one."""
        return (*self.columns, self.label) if self.label else self.columns

    @property
    def is_context(self) -> bool:
        """A table of nothing but crosses is never pruned unasked. Text beside them changes nothing in that."""
        return {column.kind for column in self.columns} in (set(), {"cross"}, {"cross", "text"})
