"""Where to cut a column of numbers or dates. A cut belongs to the interval above it."""

import heapq
import math
from dataclasses import dataclass

import numpy as np

from ontostore.model.sets import Array, offsets_of
from ontostore.text.rounding import roundest

# How far a cut may move to become round, as a share of one interval's rows or width.
_LEEWAY = 0.15
# How much of its information about the label a cut must keep when it moves.
_KEPT_GAIN = 0.97
# A cut that may be chance must not split off a mere handful of rows.
_OFF_CENTRE = 0.25
_MOST_CANDIDATES = 1024


@dataclass(frozen=True, eq=False)
class Distribution:
    """A column's different values in rising order, and how many rows hold each."""

    values: Array
    sizes: Array

    @staticmethod
    def of(column: Array) -> "Distribution":
        return Distribution(*np.unique(column[~np.isnan(column)], return_counts=True))

    def cut(self, first: int, best: int, last: int, dates: bool) -> float:
        """The roundest cut in the gaps below the values from `first` to `last`, near the gap below `best`."""
        values = self.values
        return roundest(values[first - 1], values[last], values[best - 1] / 2 + values[best] / 2, dates)


def quantile_cuts(distribution: Distribution, bins: int, dates: bool) -> list[float]:
    """Round cuts that leave about as many rows in each interval."""
    below = offsets_of(distribution.sizes)
    cuts, start = [], 0
    # Each cut shares out the rows that are left, so a heap of equal values costs only one interval.
    for left in range(bins, 1, -1):
        if start >= len(distribution.values) - 1:
            break
        share = (below[-1] - below[start]) / left
        distances = np.abs(below[start + 1 : -1] - (below[start] + share))
        close = start + 1 + np.flatnonzero(distances <= max(distances.min(), _LEEWAY * share))
        cuts.append(distribution.cut(close[0], start + 1 + int(np.argmin(distances)), close[-1], dates))
        start = int(np.searchsorted(distribution.values, cuts[-1]))
    return cuts


def width_cuts(distribution: Distribution, bins: int, dates: bool) -> list[float]:
    """Round cuts that make intervals of about equal width."""
    least = float(distribution.values[0])
    width = float(distribution.values[-1]) / bins - least / bins
    even = [least + width * step for step in range(1, bins)]
    return sorted({roundest(cut - width * _LEEWAY / 3, cut + width * _LEEWAY / 3, cut, dates) for cut in even})


def label_cuts(distribution: Distribution, column: Array, labels: Array, bins: int, dates: bool) -> list[float]:
    """Round cuts that tell the labels apart, best first, for as long as each pays for itself.

    The test is that of Fayyad and Irani, "Multi-interval discretization of continuous-valued attributes for
    classification learning" (1993). Where none passes, the best near the middle is kept: a column may matter only
    together with others.
    """
    known = ~np.isnan(column) & (labels >= 0)
    edges = np.arange(len(distribution.values) + 1)
    if len(edges) > _MOST_CANDIDATES:
        rows = offsets_of(distribution.sizes)
        edges = np.unique(np.searchsorted(rows, np.linspace(0, rows[-1], _MOST_CANDIDATES)))
    # For each edge and each label, the rows below the edge.
    starts, classes = distribution.values[edges[:-1]], range(labels.max(initial=0) + 1)
    by_label = (np.sort(column[known & (labels == label)]) for label in classes)
    below = np.column_stack([np.searchsorted(values, [*starts, np.inf]) for values in by_label])

    cuts: list[float] = []
    waiting: list[tuple[float, int, int, float]] = []

    def propose(first: int, last: int) -> None:
        if last - first < 2 or not (below[last] - below[first]).any():
            return
        whole, left = below[last] - below[first], below[first + 1 : last] - below[first]
        gains = _information(whole) - _information(left) - _information(whole - left)
        best = int(np.argmax(gains))
        if gains[best] <= 1e-9:
            return
        if gains[best] <= _price(whole, left[best]):
            gains[np.abs(left.sum(axis=1) / whole.sum() - 0.5) > _OFF_CENTRE] = 0
            best = int(np.argmax(gains))
            if cuts or gains[best] <= 1e-9:
                return
        poor = np.flatnonzero(gains < _KEPT_GAIN * gains[best])
        low, high = poor[poor < best].max(initial=-1) + 1, poor[poor > best].min(initial=len(gains)) - 1
        low, near, high = edges[first + 1 + np.array([low, best, high])]
        cut = distribution.cut(low, near, high, dates)
        heapq.heappush(waiting, (-gains[best], first, last, cut))

    propose(0, len(edges) - 1)
    while waiting and len(cuts) < bins - 1:
        _, first, last, cut = heapq.heappop(waiting)
        cuts.append(cut)
        edge = int(np.searchsorted(edges, np.searchsorted(distribution.values, cut)))
        propose(first, edge)
        propose(edge, last)
    return sorted(set(cuts))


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
