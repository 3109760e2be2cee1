"""What rows are compared by: their words, the stems of those, and their other values."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
from scipy.sparse import csr_array

from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column, Table, column_of
from ontostore.text.tokens import words_in

# A trait is a word, or starts with one of these marks.
_STEM, _START, _FIRST, _OTHER, VALUE = "~", "%", "^", "@", "="
_BINS = (4, 16)

# For each row some items, and the traits that each item stands for.
_Part = tuple[Sets, Iterable[Iterable[str]]]


def stem_of(word: str) -> str:
    """Without the endings that most plurals have in English and its neighbours."""
    stem = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("en").rstrip("es")
    return _STEM + (stem if len(stem) > 2 else word.removesuffix("s"))


def _of_word(word: str) -> tuple[str, ...]:
    """The start of a long word is alike in more of its forms, and in other words too, so it never finds a name."""
    return (word, stem_of(word), _START + word[:6]) if len(word) > 5 else (word, stem_of(word))


def _of_name(name: str) -> list[str]:
    """How a name starts and ends often says what kind of thing it is, as in `libxml2-dev`."""
    name = name.lower()
    return [f"{_OTHER}{name[:3]}…", f"{_OTHER}{name[:5]}…", f"{_OTHER}…{name[-3:]}"]


def _places(values: Array) -> Sets:
    return Sets.singles(values).keeping(values >= 0)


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
        self.stored = self.of(table)
        self.numbers.default_factory = None

    def of(self, rows: Table) -> csr_array:
        numbers, parts = self.numbers, []
        for items, traits in self._parts(rows):
            known = traits if numbers.default_factory else (filter(numbers.__contains__, each) for each in traits)
            parts.append((items, Sets.of(map(numbers.__getitem__, each) for each in known)))
        matrix = csr_array((len(rows.objects), len(numbers)), dtype=np.float32)
        for items, meanings in parts:
            matrix += items.matrix(len(meanings)) @ meanings.matrix(len(numbers))
        matrix.data[:] = 1
        return matrix

    def _parts(self, rows: Table) -> Iterator[_Part]:
        if not rows.objects.are_numbered:
            # A number says nothing of what it names.
            given = ["" if name.isdecimal() else name for name in rows.objects.as_given]
            names = column_of("", "text", given, np.arange(len(given)))
            yield _places(names.values), map(_of_name, names.levels)
            yield from () if rows.schema.id in rows.schema.kinds else self._of_column(names)
        for column in rows.columns:
            if column.name != self._left_out:
                yield from self._of_column(column)

    def _of_column(self, column: Column) -> Iterator[_Part]:
        start = f"{VALUE}{column.name}="
        if column.kind == "text":
            yield column.row_sets(), map(_of_word, column.vocabulary)
            yield (
                _places(column.values),
                ([_FIRST + word for word in words_in(text[:40])[:1]] for text in column.levels),
            )
        elif column.kind == "cross":
            yield _places(column.values), [[f"{start}no"], [f"{start}yes"]]
        elif column.levels:
            yield column.row_sets(), ([start + value, *map(stem_of, words_in(value))] for value in column.vocabulary)
        for cuts in self._cuts.get(column.name, ()) if column.kind in ("number", "date") else ():
            bins = _places(np.where(column.missing, -1, np.searchsorted(cuts, column.values)))
            yield bins, [[f"{_OTHER}{column.name} {len(cuts)} {place}"] for place in range(len(cuts) + 1)]
