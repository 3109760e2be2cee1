"""The neighbours of new rows among the stored ones."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ontostore.model.answers import Word
from ontostore.model.sets import Array, Sets
from ontostore.model.space import Similarity
from ontostore.model.table import Table
from ontostore.prepare import take_rows
from ontostore.similarity.distance import UNLIKE, distances_of, keys_of, points_of
from ontostore.similarity.features import known_columns
from ontostore.similarity.nearby import Candidates, Nearby
from ontostore.similarity.points import Encoded, Points
from ontostore.similarity.tolerance import alike_rows
from ontostore.similarity.vote_weights import vote_weights
from ontostore.similarity.word_search import WordSearch
from ontostore.similarity.word_weights import telling
from ontostore.similarity.words import Words

CANDIDATES = 40  # the nearest points, among which the voters are chosen
_RANKED_BY_SQUARES = 16  # of those
_CELLS = 1 << 22  # of the largest array for one batch
_FOLDS = 5
_WORDS_SHOWN, _LEAST_SHARE = 8, 0.01


class Finder:
    """Finds new rows' neighbours among the stored ones: exactly, unless there are many and words count."""

    def __init__(self, points: Points, similarity: Similarity) -> None:
        self.points, self.similarity = points, similarity
        self.search = WordSearch(points)

    def _nearest(self, rows: Encoded, count: int) -> Array:
        return self.search.nearest(rows, count) if rows.words else self.search.targets.nearest(rows.values, count)

    @staticmethod
    def of(table: Table, similarity: Similarity) -> "Finder":
        return Finder(Points.of(table, similarity), similarity)

    @property
    def batch_size(self) -> int:
        """How many rows to give `around` at a time. A tolerance may make every stored row a neighbour."""
        points = self.points
        each = len(points.point_of) if self.similarity.tolerance else _RANKED_BY_SQUARES * len(points.features)
        return int(np.clip(_CELLS // each, 1, 4_096))

    def in_batches(self, rows: Table) -> Iterator[Nearby]:
        count, step = len(rows.objects), self.batch_size
        return (self.around(take_rows(rows, slice(start, start + step))) for start in range(0, count, step))

    def around(self, rows: Table) -> Nearby:
        similarity, points, features = self.similarity, self.points, self.similarity.features
        asking, beyond = points.encode(rows)
        known = known_columns(rows, {feature.column for feature in features})
        if similarity.tolerance:
            alike = np.vstack(list(alike_rows(rows, points.table, similarity.tolerance)))
            neighbours, distances = self._by_distance(Sets.from_dense(alike & (points.point_of >= 0)), asking, beyond)
            candidates, far = Candidates.of(neighbours, len(points.point_of)), np.zeros(len(known), bool)
        else:
            keys = self._nearest(asking, max(CANDIDATES, similarity.nearest))
            near, away = points_of(keys), distances_of(keys, asking.values, features, beyond)
            neighbours, places = points.first_rows(near, similarity.nearest)
            distances, far = away[neighbours.owners, places], away[:, 0] > similarity.reach
            candidates = self._voters(asking, near[:, :CANDIDATES] if asking.words else near, away)
            if asking.words:
                neighbours, distances = neighbours.keeping(distances <= UNLIKE), distances[distances <= UNLIKE]
        # A row without any value is near nothing.
        kept, voting = known[neighbours.owners] > 0, known[candidates.near.owners] > 0
        neighbours, distances = neighbours.keeping(kept), distances[kept]
        weights = np.array([feature.weight for feature in features])
        # A title alone may say more than all the columns that it comes without.
        by_words = sum((each.weight * (each.totals > 0) for each in asking.words), np.zeros(len(known)))
        says_enough = (by_words >= points.weight / 2) & (similarity.tolerance is None)
        return Nearby(
            neighbours,
            distances,
            candidates.keeping(voting),
            scant=(known < max(similarity.least_known, 1)) & ~says_enough,
            lacking=(weights @ np.isnan(asking.values) / weights.sum()) * (known < similarity.usual_known),
            repeats=neighbours.keeping(distances == 0).sizes > 0,
            far=far & (known > 0),
            words=asking.words,
        )

    def leaving_out(self, rows: Array, neighbours: Sets, with_copies: bool) -> tuple[Candidates, Candidates]:
        """The voters around stored rows, as if each were new: ranked by the plain distance, and by squares."""
        points, own = self.points, self.points.point_of[rows]
        if self.similarity.tolerance:
            alike = neighbours.take(rows)
            others, asking = alike.members, rows[alike.owners]
            kept = others != asking if with_copies else points.point_of[others] != points.point_of[asking]
            return (Candidates.of(alike.keeping(kept), len(points.point_of)),) * 2
        if not points.words:
            near, away = self._others(own, with_copies)
            plain, squared = (self._ranked(points.values[:, own], near, away, way, rows) for way in (False, True))
            return plain, squared
        # A row's own label must not have weighed its words.
        folds, order, found = int(np.clip(-(-_FOLDS * len(rows) // len(points)), 1, _FOLDS)), [], []
        for fold in range(folds):
            order.append(places := np.arange(fold, len(rows), folds))
            finder = self._unaware_of(rows[places] if with_copies else points.rows.take(own[places]).members)
            near, away = finder._others(own[places], with_copies)
            tried = finder.points.encoded.take(own[places])
            found.append((near, finder._weights(tried, near, away, rows[places])))
        near, weights = (np.concatenate(each)[np.argsort(np.concatenate(order))] for each in zip(*found, strict=True))
        return (self._weighed(near, weights, rows),) * 2

    def _unaware_of(self, rows: Array) -> "Finder":
        table, known = self.points.table, self.points.point_of >= 0
        assert table.label
        known[rows], columns = False, {column.name: column for column in table.columns}
        features = (each.lexicon.feature for each in self.points.words)
        learnt = (telling(each, columns[each.column], table.label, known) for each in features)
        words = tuple(map(Words.weighed_as, self.points.words, learnt))
        return Finder(replace(self.points, words=words), self.similarity)

    def _others(self, own: Array, with_copies: bool) -> tuple[Array, Array]:
        """The points nearest to some stored ones, and their distances."""
        asking = self.points.encoded.take(own)
        keys = self._nearest(asking, CANDIDATES + 1)
        # A point with gaps need not be nearest to itself.
        others = np.argsort(points_of(keys) == own[:, None], axis=1, kind="stable")[:, :-1]
        keys = np.take_along_axis(keys, others, axis=1)
        near, away = points_of(keys), distances_of(keys, asking.values, self.points.features)
        if with_copies:
            near, away = np.column_stack((own, near)), np.column_stack((np.zeros(len(own)), away))
        return near, away

    def around_stored(self, row: int, neighbours: list[int]) -> Nearby:
        """A stored row's stored neighbours with their distances, and the other rows that vote on its label."""
        points, yes = self.points, np.ones(1, bool)
        if (point := points.point_of[row]) < 0:
            return replace(Nearby.named([], len(points.point_of)), scant=yes)
        asking = points.encoded.take(np.array([point]))
        keys = keys_of(self.search.sums(asking), np.arange(len(points)))
        distances = distances_of(keys, asking.values, points.features)
        distances[0, point] = 0
        nearby = Nearby.named(
            sorted(neighbours, key=lambda other: distances[0, points.point_of[other]]), len(points.point_of), row
        )
        if not self.similarity.tolerance:
            near = np.argsort(distances, kind="stable")[:, : CANDIDATES + 1]
            nearby = replace(nearby, candidates=self._voters(asking, near, distances[0, near], np.array([row])))
        away = distances[0, points.point_of[nearby.neighbours.members]]
        return replace(nearby, distances=away, repeats=points.counts[[point]] > 1, words=asking.words)

    def words_that_count(self, nearby: Nearby, position: int, rows: Array, shares: Array) -> list[Word]:
        """What makes one new row like some stored ones, of which each counts by its share."""
        points = self.points.point_of[rows]
        parts = [
            (part, word, stored.lexicon.feature.column)
            for stored, asking in zip(self.points.words, nearby.words, strict=False)
            for word, part in stored.parts(asking, position, points, shares).items()
        ]
        whole = sum(part for part, _, _ in parts)
        words = (Word(word, column, round(part / whole, 4)) for part, word, column in parts)
        return sorted((each for each in words if each.share >= _LEAST_SHARE), key=lambda each: -each.share)[
            :_WORDS_SHOWN
        ]

    def _by_distance(self, alike: Sets, rows: Encoded, beyond: Array) -> tuple[Sets, Array]:
        points = self.points
        keys = keys_of(self.search.sums(rows), np.arange(len(points)))
        pairs = alike.owners, points.point_of[alike.members]
        order = np.lexsort((keys[pairs], alike.owners))
        distances = distances_of(keys, rows.values, points.features, beyond)
        return Sets(alike.offsets, alike.members[order]), distances[pairs][order]

    def _voters(self, rows: Encoded, near: Array, distances: Array, own: Array | None = None) -> Candidates:
        if not (rows.words and self.points.table.label):
            return self._ranked(rows.values, near, distances, self.similarity.by_squares, own)
        return self._weighed(near, self._weights(rows, near, distances[:, : near.shape[1]], own), own)

    def _weights(self, rows: Encoded, near: Array, distances: Array, own: Array | None) -> Array:
        points, label = self.points, self.points.table.label
        assert label
        voters = points.rows.count_in(~label.missing)[near]
        if own is not None:
            voters -= (near == points.point_of[own, None]) & ~label.missing[own, None]
        return vote_weights(points, rows, near, distances, voters)

    def _weighed(self, near: Array, weights: Array, own: Array | None) -> Candidates:
        kept, own_points = weights > 0, None if own is None else self.points.point_of[own]
        groups, ranks = Sets(Sets.from_dense(kept).offsets, near[kept]), np.zeros(kept.sum(), np.int64)
        return Candidates(self.points.rows, groups, ranks, own, own_points, weights[kept])

    def _ranked(
        self, values: Array, near: Array, distances: Array, by_squares: bool, own: Array | None = None
    ) -> Candidates:
        """From each row's nearest points, in ascending order."""
        points, away = self.points, distances.round(7)
        if by_squares:
            first = near[:, : _RANKED_BY_SQUARES + (own is not None)]
            squares = (points.terms(values, first).astype(np.float64) ** 2).sum(axis=0).round(7)
            away = np.hstack((squares, squares.max(axis=1, initial=0, keepdims=True) + 1 + away[:, first.shape[1] :]))
        own_points = None if own is None else points.point_of[own]
        counts = points.counts[near] - (0 if own_points is None else near == own_points[:, None])
        ranks = np.einsum("rjk,rk->rj", away[:, :, None] > away[:, None, :], counts)
        kept = ranks < CANDIDATES
        return Candidates(points.rows, Sets(Sets.from_dense(kept).offsets, near[kept]), ranks[kept], own, own_points)
