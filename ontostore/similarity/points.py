"""The distinct rows of a table, in an order that depends on their content alone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontostore.model.sets import Array, Sets, mixed, offsets_of
from ontostore.model.space import Feature, Similarity
from ontostore.model.table import Table
from ontostore.similarity.features import encoded, known_columns
from ontostore.similarity.words import Words


@dataclass(frozen=True, eq=False)
class Encoded:
    """Some rows as they are compared."""

    values: Array  # float32 [feature, row], NaN where missing
    words: tuple[Words, ...]  # for each feature that is of words

    def take(self, rows: Array) -> "Encoded":
        return Encoded(self.values[:, rows], tuple(each.take(rows) for each in self.words))

    @property
    def hashes(self) -> Array:
        hashes = _hashes(self.values)
        for each in self.words:
            mixed(hashes, each.sets.sums(each.lexicon.marks))
        return hashes


@dataclass(frozen=True, eq=False)
class Points:
    """Ordered by a hash, so that ties never depend on the order of the rows, and any first few are a fair sample."""

    table: Table
    features: tuple[Feature, ...]
    values: Array  # float32 [feature, point], NaN where missing
    point_of: Array  # for each row; -1 if it lacks too many columns to be anybody's neighbour
    rows: Sets  # of each point
    hashes: Array  # of each point, ascending
    words: tuple[Words, ...] = ()  # for each feature that is of words

    @staticmethod
    def of(table: Table, similarity: Similarity) -> "Points":
        features = similarity.features
        usable = np.flatnonzero(
            known_columns(table, {feature.column for feature in features}) >= similarity.least_known
        )
        columns = {column.name: column for column in table.columns}
        words = (Words.stored(columns[each.column], each, usable) for each in features if each.of_words)
        rows = Encoded(encoded(table, features)[0][:, usable], tuple(words))
        return Points._distinct(table, features, rows, usable, len(table.objects))

    @staticmethod
    def _distinct(table: Table, features: tuple[Feature, ...], rows: Encoded, usable: Array, count: int) -> "Points":
        hashes, first, group = np.unique(rows.hashes, return_index=True, return_inverse=True)
        point_of = np.full(count, -1)
        point_of[usable] = group
        distinct, members = rows.take(first), Sets.from_pairs(group, usable, len(first))
        return Points(table, features, np.ascontiguousarray(distinct.values), point_of, members, hashes, distinct.words)

    def without_words(self) -> "Points":
        """The groups of points that differ only in their words. Their `rows` are these points."""
        return Points._distinct(self.table, self.features, Encoded(self.values, ()), np.arange(len(self)), len(self))

    @property
    def mostly_words(self) -> bool:
        return 2 * sum(each.weight for each in self.words) >= self.weight

    @property
    def weight(self) -> float:
        return sum(feature.weight for feature in self.features)

    @property
    def encoded(self) -> Encoded:
        return Encoded(self.values, self.words)

    def encode(self, rows: Table) -> tuple[Encoded, Array]:
        """New rows, and how far each lies beyond the stored ranges."""
        columns, (values, beyond) = {column.name: column for column in rows.columns}, encoded(rows, self.features)
        words = (each.read(columns.get(each.lexicon.feature.column), len(beyond)) for each in self.words)
        return Encoded(values, tuple(words)), beyond

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def counts(self) -> Array:
        return self.rows.sizes

    def terms(self, rows: Array, chosen: Array) -> Array:
        """`[feature, row, choice]`: the terms of the distance from each row to a few points chosen for it."""
        return terms_between(rows, self.values[:, chosen], self.features)

    @cached_property
    def _lined_up(self) -> dict[int, list[int]]:
        return {}

    def in_line(self, point: int) -> list[int]:
        """Equal rows in the order in which they serve as neighbours: of the commonest label first, then by name."""
        rows: list[int] = self.rows[point].tolist() if point not in self._lined_up else self._lined_up[point]
        if len(rows) > 1 and point not in self._lined_up:
            rows.sort(key=self.table.objects.__getitem__)
            if label := self.table.label:
                names = (*label.levels, "")
                votes = np.bincount(label.values[rows] % len(names), minlength=len(names))
                votes[-1] = 0
                rows.sort(key=lambda row: (-votes[label.values[row]], names[label.values[row]]))
            self._lined_up[point] = rows
        return rows

    def lined_up(self, wanted: Array) -> list[int]:
        """The rows in a mask, less the unusable ones, in an order that depends on their content alone."""
        rows = np.array([row for point in range(len(self)) for row in self.in_line(point)])
        return list(rows[wanted[rows]].tolist())

    def one_of_each(self, wanted: Array, most: int) -> Array:
        """For each of the first points that have a row in the mask, any one: the first has the commonest label."""
        points = np.flatnonzero(self.rows.count_in(wanted))[:most].tolist()
        lines = ([row for row in self.in_line(point) if wanted[row]] for point in points)
        return np.array([line[point % len(line)] for point, line in zip(points, lines, strict=True)], int)

    def first_rows(self, near: Array, count: int, own: Array | None = None) -> tuple[Sets, Array]:
        """The first `count` rows of each line of points, and the place of each one's point in its line.

        For stored rows, `own` names the row that each line leaves out.
        """
        near = near[:, : count + 1]
        used, places = np.unique(near.ravel(), return_inverse=True)
        offsets = offsets_of(self.counts[used].clip(max=count + 1))
        heads = np.repeat(self.rows.members[self.rows.offsets[used]], np.diff(offsets))
        for place in np.flatnonzero(self.counts[used] > 1).tolist():
            heads[offsets[place] : offsets[place + 1]] = self.in_line(int(used[place]))[: count + 1]
        rows = Sets(offsets, heads).take(places)
        lines, spots = Sets(rows.offsets[:: near.shape[1]], rows.members), rows.owners % near.shape[1]
        if own is not None:
            others = lines.members != own[lines.owners]
            lines, spots = lines.keeping(others), spots[others]
        kept = np.arange(len(spots)) - lines.offsets[lines.owners] < count
        return lines.keeping(kept), spots[kept]


def terms_between(rows: Array, others: Array, features: Sequence[Feature]) -> Array:
    """The terms of the distance from `[feature, row]` to `[feature, row, choice]`."""
    # For each feature: the most that a difference counts, its factor, and what a gap counts as.
    rules = [
        (*((1, each.weight) if each.nominal else (np.inf, 1)), each.weight * each.mean_distance) for each in features
    ]
    most, factor, gap = np.array(rules, np.float32).T[:, :, None, None]
    terms = np.minimum(np.abs(others - rows[:, :, None]), most) * factor
    return np.where(np.isnan(terms), gap * ~np.isnan(rows[:, :, None]), terms)


def _hashes(values: Array) -> Array:
    hashes = np.zeros(values.shape[1], np.uint64)
    for feature in values:
        # NaN and zero each have several bit patterns.
        hashes ^= (np.nan_to_num(feature, nan=-2) + np.float32(0)).view(np.uint32)
        hashes += np.uint64(0x9E3779B97F4A7C15)
        for multiplier in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
            hashes *= np.uint64(multiplier)
            hashes ^= hashes >> np.uint64(31)
    return hashes
