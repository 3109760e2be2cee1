"""The neighbours of new rows among the stored ones."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ontostore.model.sets import Array, Sets
from ontostore.model.space import Similarity
from ontostore.model.table import Table
from ontostore.prepare import take_rows
from ontostore.similarity.distance import Targets, distances_of, keys_of, plain_crosses, points_of
from ontostore.similarity.features import encoded, known_columns
from ontostore.similarity.nearby import Candidates, Nearby
from ontostore.similarity.points import Points
from ontostore.similarity.tolerance import alike_rows

CANDIDATES = 40  # the nearest points, among which the voters are chosen
_RANKED_BY_SQUARES = 16  # of those
_CELLS = 1 << 22  # of the largest array for one batch


class Finder:
    """Finds new rows' neighbours among the stored ones, exactly."""

    def __init__(self, points: Points, similarity: Similarity) -> None:
        self.points, self.similarity = points, similarity
        values, features = self.points.values, similarity.features
        self.targets = Targets(values, features, plain_crosses(values, features))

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
        values, beyond = encoded(rows, features)
        known = known_columns(rows, {feature.column for feature in features})
        if similarity.tolerance:
            alike = np.vstack(list(alike_rows(rows, points.table, similarity.tolerance)))
            neighbours, distances = self._by_distance(Sets.from_dense(alike & (points.point_of >= 0)), values, beyond)
            candidates, far = Candidates.of(neighbours, len(points.point_of)), np.zeros(len(known), bool)
        else:
            keys = self.targets.nearest(values, max(CANDIDATES, similarity.nearest))
            near, away = points_of(keys), distances_of(keys, values, features, beyond)
            neighbours, places = points.first_rows(near, similarity.nearest)
            distances, far = away[neighbours.owners, places], away[:, 0] > similarity.reach
            candidates = self._candidates(values, near, away, similarity.by_squares)
        # A row without any value is near nothing.
        kept, voting = known[neighbours.owners] > 0, known[candidates.near.owners] > 0
        neighbours, distances = neighbours.keeping(kept), distances[kept]
        weights = np.array([feature.weight for feature in features])
        return Nearby(
            neighbours,
            distances,
            replace(candidates, near=candidates.near.keeping(voting), ranks=candidates.ranks[voting]),
            scant=known < max(similarity.least_known, 1),
            lacking=(weights @ np.isnan(values) / weights.sum()) * (known < similarity.usual_known),
            repeats=neighbours.keeping(distances == 0).sizes > 0,
            far=far & (known > 0),
        )

    def leaving_out(self, rows: Array, neighbours: Sets, with_copies: bool) -> tuple[Candidates, Candidates]:
        """The voters around stored rows, as if each were new: ranked by the plain distance, and by squares."""
        points, own = self.points, self.points.point_of[rows]
        if self.similarity.tolerance:
            alike = neighbours.take(rows)
            others, asking = alike.members, rows[alike.owners]
            kept = others != asking if with_copies else points.point_of[others] != points.point_of[asking]
            return (Candidates.of(alike.keeping(kept), len(points.point_of)),) * 2
        values = points.values[:, own]
        keys = self.targets.nearest(values, CANDIDATES + 1)
        # A point with gaps need not be nearest to itself.
        others = np.argsort(points_of(keys) == own[:, None], axis=1, kind="stable")[:, :-1]
        keys = np.take_along_axis(keys, others, axis=1)
        near, away = points_of(keys), distances_of(keys, values, points.features)
        if with_copies:
            near, away = np.column_stack((own, near)), np.column_stack((np.zeros(len(own)), away))
        return self._candidates(values, near, away, False, rows), self._candidates(values, near, away, True, rows)

    def around_stored(self, row: int, neighbours: list[int]) -> Nearby:
        """A stored row's stored neighbours with their distances, and the other rows that vote on its label."""
        points, yes = self.points, np.ones(1, bool)
        if (point := points.point_of[row]) < 0:
            return replace(Nearby.named([], len(points.point_of)), scant=yes)
        values = points.values[:, [point]]
        distances = distances_of(keys_of(self.targets.sums(values), np.arange(len(points))), values, points.features)
        distances[0, point] = 0
        nearby = Nearby.named(
            sorted(neighbours, key=lambda other: distances[0, points.point_of[other]]), len(points.point_of), row
        )
        if not self.similarity.tolerance:
            near = np.argsort(distances, kind="stable")[:, : CANDIDATES + 1]
            voting = self._candidates(values, near, distances[0, near], self.similarity.by_squares, np.array([row]))
            nearby = replace(nearby, candidates=voting)
        away = distances[0, points.point_of[nearby.neighbours.members]]
        return replace(nearby, distances=away, repeats=points.counts[[point]] > 1)

    def _by_distance(self, alike: Sets, values: Array, beyond: Array) -> tuple[Sets, Array]:
        points = self.points
        keys = keys_of(self.targets.sums(values), np.arange(len(points)))
        pairs = alike.owners, points.point_of[alike.members]
        order = np.lexsort((keys[pairs], alike.owners))
        return Sets(alike.offsets, alike.members[order]), distances_of(keys, values, points.features, beyond)[pairs][
            order
        ]

    def _candidates(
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
