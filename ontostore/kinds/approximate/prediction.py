"""Predicting the labels of new objects by a vote of the nearest rows."""

from dataclasses import dataclass

import numpy as np

from ontostore.classify.confidence import cautious_share
from ontostore.model.calibration import Calibration
from ontostore.model.sets import Array, Sets
from ontostore.similarity.labels import hold
from ontostore.similarity.nearby import Candidates
from ontostore.similarity.new_neighbours import CANDIDATES

_DOUBT = 0.1  # an imagined vote against, beside weights that add up to about 1 for a row that is like the stored ones


@dataclass(frozen=True)
class Votes:
    """Each field has an entry for each new object."""

    winners: Array  # places in `labels_of`, or -1 where no near row has a label
    voters: Array  # how many
    majorities: Array  # the winner's share
    scores: Array  # the mean of that, and of its share among many more rows; for weighed votes, less a little doubt

    def confidence(self, calibration: Calibration, lacking: Array) -> Array:
        """What was learnt from whole rows says the less, the greater the share of the columns that a row is lacking."""
        learnt, plain = calibration.confidence(self.scores), cautious_share(self.scores * self.voters, self.voters)
        return learnt - lacking * np.maximum(learnt - plain, 0)


class Ballots:
    """The candidates' labels. A ballot stands for all the rows of one group that have one label.

    A row gives its whole vote to each of its labels.
    """

    def __init__(self, candidates: Candidates, labels_of_rows: Sets) -> None:
        self._candidates, self._labels_of_rows = candidates, labels_of_rows
        near, is_labelled = candidates.near, labels_of_rows.sizes > 0
        used, group = np.unique(near.members, return_inverse=True)
        rows = candidates.groups.take(used)
        given = labels_of_rows.take(rows.members)
        pairs, counts = np.unique(rows.owners[given.owners].astype(np.int64) << 32 | given.members, return_counts=True)
        places = Sets.from_pairs(pairs >> 32, pairs & 0xFFFFFFFF, len(used)).places(group)
        self._entries = places.owners
        objects, labels = near.owners[self._entries].astype(np.int64), pairs[places.members] & 0xFFFFFFFF
        self._counts, self._voters = counts[places.members], rows.count_in(is_labelled)[group]
        if candidates.own is not None and candidates.own_groups is not None:
            is_own_group = near.members == candidates.own_groups[near.owners]
            self._counts -= is_own_group[self._entries] & hold(labels_of_rows.take(candidates.own), objects, labels)
            self._voters -= is_own_group & is_labelled[candidates.own][near.owners]
        # A choice is a label that is put forward for an object.
        choices, self._choice = np.unique(objects << 32 | labels, return_inverse=True)
        self._objects, self._labels, self._count = choices >> 32, choices & 0xFFFFFFFF, len(near)

    def _weights(self, voters: int, entries: slice = slice(None)) -> Array:
        """Unless it has been weighed, a row's vote falls with the number of rows that are nearer."""
        weights, ranks = self._candidates.weights, self._candidates.ranks
        return (voters - ranks[entries]).clip(0) ** 2.0 if weights is None else weights[entries]

    def _support(self, voters: int) -> tuple[Array, Array]:
        """For each choice, and all that each object's voters have to give."""
        weights = self._weights(voters)
        support = np.bincount(self._choice, self._counts * weights[self._entries], len(self._labels))
        return support, self._of_voters(weights)

    def _of_voters(self, weights: Array) -> Array:
        return np.bincount(self._candidates.near.owners, self._voters * weights, self._count)

    def votes(self, voters: int) -> Votes:
        narrow, cast = self._support(voters)
        order = np.lexsort((-narrow.round(9), self._objects))
        best = order[np.diff(self._objects, prepend=-1) > 0]
        best = best[narrow[best] > 0]
        winners, won = np.full(self._count, -1), np.zeros(len(narrow))
        winners[self._objects[best]], won[best] = self._labels[best], 1
        wide, widely_cast = self._support(CANDIDATES)
        for_winners, widely_for = (np.bincount(self._objects, each * won, self._count) for each in (narrow, wide))
        majorities = for_winners / cast.clip(1e-9)
        if self._candidates.weights is None:
            scores = (majorities + widely_for / widely_cast.clip(1)) / 2
        else:
            scores = for_winners / (cast + _DOUBT)
        return Votes(winners, self._of_voters(self._candidates.ranks < voters), majorities, scores)

    def shares(self, labels: int) -> Array:
        """Objects by labels, with the votes of all the candidates."""
        shares = np.zeros((self._count, labels))
        shares[self._objects, self._labels] = self._support(CANDIDATES)[0]
        return shares

    def merit(self, truth: Sets, voters: int) -> float:
        """How many objects come out right. A narrow win or loss counts in part, so that luck decides less."""
        (support, cast), best = self._support(voters), np.zeros((2, self._count))
        np.maximum.at(best, (hold(truth, self._objects, self._labels).astype(int), self._objects), support)
        return float(np.tanh(4 * (best[1] - best[0]) / cast.clip(1e-9)).sum())

    def voters_of(self, position: int, voters: int) -> tuple[Array, Array]:
        """The rows that vote for one object, the weightiest first, and their shares of the vote."""
        candidates, own, offsets = self._candidates, self._candidates.own, self._labels_of_rows.offsets
        entries = slice(*candidates.near.offsets[position : position + 2])
        weights = self._weights(voters, entries)
        order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
        rows = candidates.groups.take(candidates.near.members[entries][order])
        kept = offsets[rows.members + 1] > offsets[rows.members]
        kept &= rows.members != (-1 if own is None else own[position])
        weights = weights[order][rows.owners[kept]]
        return rows.members[kept], weights / weights.sum()
