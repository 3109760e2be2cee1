"""Where to cut a column of numbers or dates. A cut belongs to the interval above it."""

import heapq
import math

import numpy as np

from ontostore.model.sets import Array
from ontostore.prepare.rounding import roundest

# How far a cut may move to become round, as a share of one interval's rows or width.
_LEEWAY = 0.15
# How much of its information about the label a cut must keep when it moves.
_KEPT_GAIN = 0.97
_MOST_CANDIDATES = 1024


def quantile_cuts(ordered: Array, bins: int, dates: bool) -> list[float]:
    """Round cuts that leave about as many of the sorted values in each interval."""
    starts = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    cuts, done = [], 0
    # Each cut shares out the rows that are left, so a heap of equal values costs only one interval.
    for left in range(bins, 1, -1):
        starts = starts[np.searchsorted(starts, done, "right") :]
        if not len(starts):
            break
        share = (len(ordered) - done) / left
        distances = np.abs(starts - (done + share))
        nearest = starts[np.argmin(distances)]
        close = starts[distances <= max(distances.min(), _LEEWAY * share)]
        cuts.append(roundest(ordered[close[0] - 1], ordered[close[-1]], _middle(ordered, nearest), dates))
        done = int(np.searchsorted(ordered, cuts[-1]))
    return cuts


def width_cuts(ordered: Array, bins: int, dates: bool) -> list[float]:
    """Round cuts that make intervals of about equal width."""
    least = float(ordered[0])
    width = float(ordered[-1]) / bins - least / bins
    even = [least + width * step for step in range(1, bins)]
    return sorted({roundest(cut - width * _LEEWAY / 3, cut + width * _LEEWAY / 3, cut, dates) for cut in even})


def label_cuts(ordered: Array, labels: Array, bins: int, dates: bool) -> list[float]:
    """Round cuts that tell the labels apart, best first, for as long as each pays for itself.

    The test is that of Fayyad and Irani, "Multi-interval discretization of continuous-valued attributes for
    classification learning" (1993). The best cut of all is kept without it: a column may matter only with others.
    """
    starts = np.flatnonzero(ordered[1:] != ordered[:-1]) + 1
    if len(starts) > _MOST_CANDIDATES:
        evenly = np.searchsorted(starts, np.linspace(starts[0], starts[-1], _MOST_CANDIDATES))
        starts = starts[np.unique(evenly)]
    edges = np.concatenate(([0], starts, [len(ordered)]))
    classes = int(labels.max()) + 1
    stretches = np.repeat(np.arange(1, len(edges)), np.diff(edges))
    below = np.bincount(stretches * classes + labels, minlength=len(edges) * classes).reshape(-1, classes).cumsum(0)

    cuts: list[float] = []
    waiting: list[tuple[float, int, int, float]] = []

    def propose(first: int, last: int) -> None:
        if last - first < 2:
            return
        whole, left = below[last] - below[first], below[first + 1 : last] - below[first]
        gains = _information(whole) - _information(left) - _information(whole - left)
        best = int(np.argmax(gains))
        if gains[best] <= 1e-9 or (cuts and gains[best] <= _price(whole, left[best])):
            return
        poor = np.flatnonzero(gains < _KEPT_GAIN * gains[best])
        low, high = poor[poor < best].max(initial=-1) + 1, poor[poor > best].min(initial=len(gains)) - 1
        low_row, best_row, high_row = edges[first + 1 + np.array([low, best, high])]
        cut = roundest(ordered[low_row - 1], ordered[high_row], _middle(ordered, best_row), dates)
        heapq.heappush(waiting, (-gains[best], first, last, cut))

    propose(0, len(edges) - 1)
    while waiting and len(cuts) < bins - 1:
        _, first, last, cut = heapq.heappop(waiting)
        cuts.append(cut)
        edge = int(np.searchsorted(edges, np.searchsorted(ordered, cut)))
        propose(first, edge)
        propose(edge, last)
    return sorted(set(cuts))


def _middle(ordered: Array, start: int) -> float:
    return float(ordered[start - 1] / 2 + ordered[start] / 2)


def _information(counts: Array) -> Array:
    """The bits that it takes to give the labels of rows with these counts."""
    total = counts.sum(-1)
    return total * np.log2(np.maximum(total, 1)) - (counts * np.log2(np.maximum(counts, 1))).sum(-1)


def _price(whole: Array, left: Array) -> float:
    """The bits that it takes to describe a cut."""
    kinds = int(np.count_nonzero(whole))
    parent, *children = (
        np.count_nonzero(part) * _information(part) / part.sum() for part in (whole, left, whole - left)
    )
    return float(math.log2(whole.sum() - 1) + math.log2(3**kinds - 2) - parent + sum(children))
