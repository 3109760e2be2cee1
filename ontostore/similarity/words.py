"""Texts and paths in the distance. Two cells are as alike as the cosine of their words.

A word's *mass* is the square of its weight. Masses are whole numbers, so their sums are exact in any order, and Cypher
gets the same bits.
"""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ontostore.caching import once_for_each
from ontostore.model.sets import Array, Sets, mixed, offsets_of
from ontostore.model.space import Feature
from ontostore.model.table import Column
from ontostore.text.tokens import words_in

WORD_KINDS = ("text", "path")


@once_for_each
def has_value(column: Column) -> Array:
    """A text without a word is as good as missing."""
    if column.kind != "text":
        return ~column.missing
    used = np.unique(column.values[~column.missing])
    worded = np.zeros(len(column.levels) + 1, bool)
    worded[used] = [
        text[:1].isalpha() or bool(words_in(text)) for text in map(column.levels.__getitem__, used.tolist())
    ]
    return worded[column.values]


@dataclass(frozen=True, eq=False)
class Lexicon:
    """The words of a stored column."""

    feature: Feature
    numbers: dict[str, int]

    @cached_property
    def learnt(self) -> dict[str, int]:
        return dict(zip(self.feature.levels, self.feature.masses, strict=True))

    @cached_property
    def words(self) -> list[str]:
        return list(self.numbers)

    @cached_property
    def masses(self) -> Array:
        return np.array([self.learnt.get(word, self.feature.rare_mass) for word in self.numbers], np.int64)

    @cached_property
    def marks(self) -> Array:
        """64 bits for each word, whatever other words there are."""
        sums = np.array([zlib.crc32(text := word.encode()) << 32 | zlib.adler32(text) for word in self.numbers], "u8")
        return mixed(np.zeros_like(sums), sums)


@dataclass(frozen=True, eq=False)
class Words:
    """Some rows' cells in one column of text or paths."""

    lexicon: Lexicon
    sets: Sets  # each cell's words that the lexicon has
    totals: Array  # the mass of all its words; 0 if it has none

    @staticmethod
    def stored(column: Column, feature: Feature, rows: Array) -> "Words":
        lexicon, sets = Lexicon(feature, column.vocabulary), column.row_sets(rows)
        return Words(lexicon, sets, sets.count_in(lexicon.masses))

    def read(self, column: Column | None, count: int) -> "Words":
        """New cells. A word that no stored row has makes a cell the less like all of them."""
        if column is None:
            return Words(self.lexicon, Sets.empty(count), np.zeros(count, np.int64))
        numbers, learnt, rare = self.lexicon.numbers, self.lexicon.learnt, self.lexicon.feature.rare_mass
        cells = [column.words_of(column.levels[value]) if value >= 0 else [] for value in column.values.tolist()]
        sets = Sets.of([numbers[word] for word in cell if word in numbers] for cell in cells)
        return Words(self.lexicon, sets, np.array([sum(learnt.get(word, rare) for word in cell) for cell in cells]))

    def weighed_as(self, feature: Feature) -> "Words":
        lexicon = replace(self.lexicon, feature=feature)
        return Words(lexicon, self.sets, self.sets.count_in(lexicon.masses))

    def take(self, rows: Array) -> "Words":
        return Words(self.lexicon, self.sets.take(rows), self.totals[rows])

    @property
    def weight(self) -> float:
        return self.lexicon.feature.weight

    @cached_property
    def holders(self) -> Sets:
        """For each word, the cells that have it: first the lightest, in which it counts for most."""
        order = np.argsort(self.totals, kind="stable")
        ranked = self.sets.take(order).transposed(len(self.lexicon.numbers))
        return Sets(ranked.offsets, order.astype(np.int32)[ranked.members])

    def terms(self, asking: "Words", chosen: Array | None = None) -> Array:
        """`[row, cell]`: the term of the distance from each row to all these cells, or to those chosen for it."""
        shared = self._shared(asking) if chosen is None else self._shared_with(asking, chosen)
        totals = asking.totals[:, None] * (self.totals if chosen is None else self.totals[chosen]).astype(float)
        return self.weight * (asking.totals[:, None] > 0) * (1 - shared / np.sqrt(np.maximum(totals, 1)))

    def _shared(self, asking: "Words") -> Array:
        shared, masses = np.zeros((len(asking.totals), len(self.totals))), self.lexicon.masses
        for row, words in enumerate(asking.sets):
            holders = self.holders.take(words)
            shared[row] = np.bincount(holders.members, np.repeat(masses[words], holders.sizes), len(self.totals))
        return shared

    def _shared_with(self, asking: "Words", chosen: Array) -> Array:
        # Only the words that the rows ask for get a place in the table of their masses.
        asked, places = np.unique(asking.sets.members, return_inverse=True)
        place_of = np.full(len(self.lexicon.numbers), len(asked), np.int32)
        place_of[asked] = np.arange(len(asked))
        table = np.zeros((len(chosen), len(asked) + 1), np.int32)
        table[asking.sets.owners, places] = self.lexicon.masses[asking.sets.members]
        theirs = self.sets.take(chosen.ravel())
        starts = np.repeat(np.arange(len(chosen)) * table.shape[1], np.diff(theirs.offsets[:: chosen.shape[1]]))
        found = table.take(starts + place_of.take(theirs.members))
        return np.diff(offsets_of(found)[theirs.offsets]).reshape(chosen.shape)

    def cosines_among(self, chosen: Array) -> Array:
        """`[row, choice, choice]`, between two different ones of the cells that were chosen for a row."""
        count, width = chosen.shape
        shared, roots = np.zeros((count, width, width), np.float32), np.sqrt(self.lexicon.masses, dtype=np.float32)
        place_of = np.zeros(len(roots), np.int64)
        for row, cells in enumerate(chosen):
            sets = self.sets.take(cells)
            ordered = np.sort(sets.members)
            common = np.unique(ordered[1:][ordered[1:] == ordered[:-1]])
            place_of[common] = np.arange(1, len(common) + 1)
            vectors = np.zeros((width, len(common) + 1), np.float32)
            vectors[sets.owners, place_of[sets.members]] = roots[sets.members]
            shared[row], place_of[common] = vectors[:, 1:] @ vectors[:, 1:].T, 0
        lengths = np.sqrt(np.maximum(self.totals[chosen], 1))
        return shared / lengths[:, :, None] / lengths[:, None, :]

    def parts(self, asking: "Words", row: int, cells: Array, shares: Array) -> dict[str, float]:
        """What each word of a row adds to its likeness to some cells, of which each counts by its share."""
        own, theirs = asking.sets[row], self.sets.take(cells)
        factors = self.weight * shares / np.sqrt(np.maximum(asking.totals[row] * self.totals[cells], 1))
        common = np.isin(theirs.members, own)
        found = np.bincount(own.searchsorted(theirs.members[common]), factors[theirs.owners[common]], len(own))
        pairs = zip(own.tolist(), (found * self.lexicon.masses[own]).tolist(), strict=True)
        return {self.lexicon.words[word]: part for word, part in pairs if part > 0}
