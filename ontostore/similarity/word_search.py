"""The nearest points where words count: exactly among few points, and else among a shortlist of a bounded size."""

from functools import cached_property

import numpy as np

from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.progress import report
from ontostore.similarity.distance import Targets, keys_of, plain_crosses, points_of
from ontostore.similarity.points import Encoded, Points
from ontostore.similarity.search import nearest_points
from ontostore.similarity.words import Words

EXACT_WITH_WORDS = 5_000  # points
_MET, _LISTED = 64, 3  # for each point that is sought: how many are met through words, and how many then measured
_BLOCK = 48  # rows, whose arrays stay in the processor's cache
_SCORE_BITS, _POINT_BITS = 24, 30  # of a key, which starts with a row's place in its block


class WordSearch:
    def __init__(self, points: Points, exact_points: int = EXACT_WITH_WORDS) -> None:
        self.points, self.is_exact = points, len(points) <= exact_points

    @cached_property
    def targets(self) -> Targets:
        return _targets_of(self.points)

    @cached_property
    def _wordless(self) -> Points:
        return self.points.without_words()

    def sums(self, rows: Encoded, chosen: Array | None = None) -> Array:
        """`[row, point]`, or `[row, choice]`. They are not yet divided by the weight of the row's columns."""
        points = self.points
        sums = self.targets.sums(rows.values) if chosen is None else points.terms(rows.values, chosen).sum(axis=0)
        for stored, asking in zip(points.words, rows.words, strict=True):
            sums = sums + stored.terms(asking, chosen)
        return sums.astype(np.float32)

    def nearest(self, rows: Encoded | None, count: int) -> Array:
        """For each row, or else for each point, the keys of its nearest points in ascending order."""
        points, count = self.points, min(count, len(self.points))
        asking = rows or points.encoded
        if is_bounded := not self.is_exact and _LISTED * count < len(points):
            wordless = self._wordless
            alike = _targets_of(wordless).nearest(rows.values, count) if rows else nearest_points(wordless, count)
            alike = points_of(alike if rows else alike[wordless.point_of])
        found = np.empty((asking.values.shape[1], count), np.int64)
        for start in range(0, len(found), _BLOCK):
            if rows is None:
                report("Finding neighbours", start, len(found))
            block = np.arange(start, min(start + _BLOCK, len(found)))
            own = asking.take(block)
            if is_bounded:
                chosen = self._shortlist(own, alike[block], count)
                sums = self.sums(own, chosen)
                sums[:, 1:][chosen[:, 1:] == chosen[:, :-1]] = np.inf
                keys = keys_of(sums, chosen)
            else:
                keys = keys_of(self.sums(own), np.arange(len(points)))
            keys.partition(count - 1, axis=1)
            found[block] = np.sort(keys[:, :count], axis=1)
        return found

    def _shortlist(self, rows: Encoded, alike: Array, count: int) -> Array:
        """For each row: its copy, the points that its words lead to, and those that are `alike` but for their words."""
        points, groups = self.points, self._wordless.rows
        copies = points.hashes.searchsorted(rows.hashes).clip(max=len(points) - 1)
        # Where there are few such groups, the nearest one gives several points.
        chosen = np.hstack((alike, np.repeat(alike[:, :1], count - alike.shape[1], axis=1)))
        turns = (np.arange(count) + 1 - alike.shape[1]).clip(0)
        places = groups.offsets[chosen] + turns % self._wordless.counts[chosen]
        by_words = _met(points.words, rows.words, count)
        return np.sort(np.column_stack((copies, groups.members[places], by_words)), axis=1)


def _targets_of(points: Points) -> Targets:
    return Targets(points.values, points.features, plain_crosses(points.values, points.features))


def _met(stored: tuple[Words, ...], asking: tuple[Words, ...], count: int) -> Array:
    """For each row, the points that share most with it, as far as some holders of its words show."""
    whole, parts = sum(each.weight for each in stored), []
    for theirs, ours in zip(stored, asking, strict=True):
        share, words = theirs.weight / whole, ours.sets
        starts, masses = theirs.holders.offsets[words.members], theirs.lexicon.masses[words.members]
        sizes = _rations(words, theirs.holders.offsets[words.members + 1] - starts, masses, share * _MET * count)
        offsets = offsets_of(sizes)
        met = theirs.holders.members[np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1])].astype(np.int64)
        scores = np.repeat(share * (2**_SCORE_BITS - 2) * masses / np.sqrt(ours.totals[words.owners]), sizes)
        rows = np.repeat(words.owners.astype(np.int64) << _POINT_BITS, sizes)
        parts.append((rows | met) << _SCORE_BITS | (scores / np.sqrt(theirs.totals[met])).astype(np.int64))
    keys, full = np.sort(np.concatenate(parts)), 2**_SCORE_BITS - 1
    firsts = np.flatnonzero(np.diff(keys >> _SCORE_BITS, prepend=-1))
    pairs, scores = keys[firsts] >> _SCORE_BITS, np.diff(offsets_of(keys & full)[np.append(firsts, len(keys))])
    rows, mask = pairs >> _POINT_BITS, 2**_POINT_BITS - 1
    ranked = np.sort((rows << _SCORE_BITS | full - scores) << _POINT_BITS | pairs & mask)
    # The first few points stand in where the words lead to too few.
    found = np.tile(np.arange(_LISTED * count), (len(asking[0].totals), 1))
    ranks = np.arange(len(rows)) - rows.searchsorted(np.arange(len(found)))[rows]
    kept = ranks < found.shape[1]
    found[rows[kept], ranks[kept]] = ranked[kept] & mask
    return found


def _rations(words: Sets, holders: Array, masses: Array, budget: float) -> Array:
    """How many holders of each word a row meets: all those of rare words, and with what is left some of the others."""
    claims, rations, owners = masses / np.sqrt(holders.clip(1)), np.zeros(len(holders)), words.owners
    for _ in range(4):
        claims = claims * (rations < holders)
        left = (budget - np.bincount(owners, rations, len(words))) / np.bincount(owners, claims, len(words)).clip(1e-9)
        rations = np.minimum(rations + claims * left[owners], holders)
    return rations.astype(np.int64)
