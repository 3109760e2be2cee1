"""What rows are compared by: their words, the stems of those, and their other values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from ontostore.model.objects import NUMBERED
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column, Table
from ontostore.text.tokens import spaced

# A trait is a word, or starts with one of these marks.
STEM, _FIRST, _NAME, VALUE = "~", "^", "@", "="
_BINS = (4, 16)


def stem_of(word: str) -> str:
    """Crude, but alike for most forms of a word in most languages that put endings on them."""
    return STEM + ((word[:-3] + "y" if word.endswith("ies") else word.rstrip("es"))[:6] if len(word) > 3 else word)


def _of_text(text: str) -> list[str]:
    words = spaced(text).lower().split()
    return [*words, *map(stem_of, words), *(_FIRST + word for word in words[:1])]


def _of_name(name: str) -> list[str]:
    """How a name starts and ends often says what kind of thing it is, as in `libxml2-dev`."""
    name = name.lower()
    return [f"{_NAME}{name[:3]}…", f"{_NAME}{name[:5]}…", f"{_NAME}…{name[-3:]}"]


def matrix_of(sets: Sets, width: int) -> csr_array:
    return csr_array((np.ones(len(sets.members), np.float32), sets.members, sets.offsets), (len(sets), width))


class Traits:
    """Numbers the traits of a stored table and some further stems. New rows keep only the traits that are known."""

    def __init__(self, table: Table, stems: Iterable[str]) -> None:
        self._left_out = table.schema.filed_in
        self._cuts = {
            column.name: [np.unique(np.nanquantile(column.values, np.arange(1, bins) / bins)) for bins in _BINS]
            for column in table.columns
            if column.kind in ("number", "date") and not column.missing.all()
        }
        self.numbers = defaultdict[str, int](count().__next__)
        for stem in stems:
            self.numbers[stem]
        sets = self._sets(table)
        self.numbers.default_factory = None
        self.stored = matrix_of(sets, len(self.numbers))

    def of(self, rows: Table) -> csr_array:
        return matrix_of(self._sets(rows), len(self.numbers))

    def _sets(self, rows: Table) -> Sets:
        numbers, keys = self.numbers, [np.zeros(0, np.int64)]
        for places, lists in self._parts(rows):
            known = lists if numbers.default_factory else (filter(numbers.__contains__, each) for each in lists)
            keys.append(Sets.of([(), *(map(numbers.__getitem__, each) for each in known)]).take(places + 1).keys)
        return Sets.from_keys(np.concatenate(keys), len(rows.objects))

    def _parts(self, rows: Table) -> Iterator[tuple[Array, Iterable[list[str]]]]:
        """Lists of traits, and each row's place among them or -1."""
        if not rows.objects.are_numbered:
            names, is_text = rows.objects.as_given, rows.schema.id in rows.schema.kinds
            places = np.where(rows.objects.naming == NUMBERED, -1, np.arange(len(names)))
            # A number says nothing of what it names.
            yield (
                places,
                (_of_name(name) + _of_text(name * (not is_text)) if not name.isdecimal() else [] for name in names),
            )
        for column in rows.columns:
            if column.name != self._left_out:
                yield from self._of_column(column)

    def _of_column(self, column: Column) -> Iterator[tuple[Array, Iterable[list[str]]]]:
        start = f"{VALUE}{column.name}="
        if column.kind == "text":
            yield column.values, map(_of_text, column.levels)
        elif column.kind == "cross":
            yield column.values, [[f"{start}no"], [f"{start}yes"]]
        elif column.levels:
            stems = ([stem_of(word) for word in spaced(level).lower().split()] for level in column.levels)
            values = ([start + value for value in column.words_of(level)] for level in column.levels)
            yield column.values, map(list.__add__, values, stems)
        for cuts in self._cuts.get(column.name, ()) if column.kind in ("number", "date") else ():
            places = np.where(column.missing, -1, np.searchsorted(cuts, column.values))
            yield places, [[f"{_NAME}{column.name} {len(cuts)} {place}"] for place in range(len(cuts) + 1)]
