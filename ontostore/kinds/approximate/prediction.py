"""Predicting the labels of new objects by a vote of the nearest rows."""

from dataclasses import dataclass

import numpy as np

from ontostore.classify.confidence import cautious_share
from ontostore.model.calibration import Calibration
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column
from ontostore.similarity.nearby import Candidates
from ontostore.similarity.new_neighbours import CANDIDATES


@dataclass(frozen=True)
class Votes:
    """Each field has an entry for each new object."""

    winners: Array  # places in `sorted_codes`, or -1 where no near row has a label
    voters: Array  # how many
    majorities: Array  # the winner's share
    scores: Array  # the mean of that, and of its share among many more rows

    def confidence(self, calibration: Calibration, lacking: Array) -> Array:
        """What was learnt from whole rows says the less, the greater the share of the columns that a row is lacking."""
        learnt, plain = calibration.confidence(self.scores), cautious_share(self.scores * self.voters, self.voters)
        return learnt - lacking * np.maximum(learnt - plain, 0)


def sorted_codes(label: Column) -> tuple[list[str], Array]:
    """The labels in code point order and each row's place among them, so that ties do not depend on the rows' order."""
    names = sorted(label.levels)
    places = {name: place for place, name in enumerate(names)}
    return names, np.array([*(places[name] for name in label.levels), -1])[label.values]


def _weights(ranks: Array, voters: int) -> Array:
    """A row's vote falls with the number of rows that are nearer."""
    return (voters - ranks).clip(0) ** 2.0


class Ballots:
    """The candidates' labels. A ballot stands for all the rows of one group that have one label."""

    def __init__(self, candidates: Candidates, codes: Array) -> None:
        self._candidates, self._codes = candidates, codes
        near = candidates.near
        used, group = np.unique(near.members, return_inverse=True)
        rows = candidates.groups.take(used)
        rows = rows.keeping(codes[rows.members] >= 0)
        pairs, counts = np.unique(rows.owners.astype(np.int64) << 32 | codes[rows.members], return_counts=True)
        places = Sets.from_pairs(pairs >> 32, pairs & 0xFFFFFFFF, len(used)).places(group)
        entries = places.owners
        objects, labels = near.owners[entries].astype(np.int64), pairs[places.members] & 0xFFFFFFFF
        self._counts, self._ranks = counts[places.members], candidates.ranks[entries]
        if candidates.own is not None and candidates.own_groups is not None:
            is_own_group = near.members[entries] == candidates.own_groups[objects]
            self._counts -= is_own_group & (labels == codes[candidates.own][objects])
        # A choice is a label that is put forward for an object.
        choices, self._choice = np.unique(objects << 32 | labels, return_inverse=True)
        self._objects, self._labels, self._count = choices >> 32, choices & 0xFFFFFFFF, len(near)

    def _support(self, weights: Array) -> Array:
        return np.bincount(self._choice, self._counts * weights, len(self._labels))

    def _of_each(self, support: Array) -> Array:
        return np.bincount(self._objects, support, self._count)

    def votes(self, voters: int) -> Votes:
        narrow, wide = (self._support(_weights(self._ranks, most)) for most in (voters, CANDIDATES))
        order = np.lexsort((-narrow, self._objects))
        best = order[np.diff(self._objects, prepend=-1) > 0]
        best = best[narrow[best] > 0]
        winners, won = np.full(self._count, -1), np.zeros(len(narrow))
        winners[self._objects[best]], won[best] = self._labels[best], 1
        majorities, wider = (self._of_each(each * won) / self._of_each(each).clip(1) for each in (narrow, wide))
        return Votes(winners, self._of_each(self._support(self._ranks < voters)), majorities, (majorities + wider) / 2)

    def merit(self, truth: Array, voters: int) -> float:
        """How many objects come out right. A narrow win or loss counts in part, so that luck decides less."""
        support, is_true = self._support(_weights(self._ranks, voters)), self._labels == truth[self._objects]
        best_wrong = np.zeros(self._count)
        np.maximum.at(best_wrong, self._objects, support * ~is_true)
        return float(
            np.tanh(4 * (self._of_each(support * is_true) - best_wrong) / self._of_each(support).clip(1)).sum()
        )

    def voters_of(self, position: int, voters: int) -> tuple[Array, Array]:
        """The rows that vote for one object, the weightiest first, and their shares of the vote."""
        candidates, own = self._candidates, self._candidates.own
        entries = slice(*candidates.near.offsets[position : position + 2])
        order = np.argsort(candidates.ranks[entries], kind="stable")
        groups, ranks = candidates.near.members[entries][order], candidates.ranks[entries][order]
        rows = candidates.groups.take(groups[ranks < voters])
        kept = (self._codes[rows.members] >= 0) & (rows.members != (-1 if own is None else own[position]))
        weights = _weights(ranks[rows.owners[kept]], voters)
        return rows.members[kept], weights / weights.sum()
