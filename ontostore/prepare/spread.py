"""How a column's values are spread: all that choosing cuts needs, the same in whatever order the rows come."""

from dataclasses import dataclass

import numpy as np

from ontostore.model.columnwise import kept
from ontostore.model.sets import Array

_BUCKETS = 2**16
_LONG = 100_000
_FULLEST = 0.005


@dataclass(frozen=True, eq=False)
class Spread:
    """Runs of values, in rising order. A run is one value or, in a long column, a few that lie very close."""

    lows: Array
    highs: Array
    counts: Array  # for each run, the rows without a label and then those with each label

    @kept
    def sizes(self) -> Array:
        return self.counts.sum(axis=1)

    def between(self, run: int) -> float:
        """The middle of the gap below a run."""
        return float(self.highs[run - 1] / 2 + self.lows[run] / 2)


def spread_of(values: Array, labels: Array | None = None, *, exact: bool = False) -> Spread:
    """Of the rows that have a value."""
    present = ~np.isnan(values)
    count = np.count_nonzero(present)
    if count > _LONG and not exact and (spread := _in_buckets(values, labels)):
        return spread
    if count < len(values):
        values, labels = values[present], None if labels is None else labels[present]
    if labels is None:
        distinct, counts = np.unique(values, return_counts=True)
        return Spread(distinct, distinct, counts[:, None])
    distinct, runs = np.unique(values, return_inverse=True)
    return Spread(distinct, distinct, _counted(runs, len(distinct), labels))


def _counted(runs: Array, count: int, labels: Array | None) -> Array:
    """It overwrites `runs`."""
    if labels is None:
        return np.bincount(runs, minlength=count)[:, None]
    classes = int(labels.max(initial=0)) + 2
    runs *= classes
    runs += labels + 1
    return np.bincount(runs, minlength=count * classes).reshape(count, classes)


def _in_buckets(values: Array, labels: Array | None) -> Spread | None:
    """Counting into narrow buckets is several times as fast as sorting. None if they prove too coarse."""
    least = float(np.fmin.reduce(values))
    width = float(np.fmax.reduce(values)) - least
    if not 1e-200 < width < 1e200:
        return None
    buckets = np.empty(len(values), np.intp)
    lows, highs = np.full(_BUCKETS + 1, np.inf), np.full(_BUCKETS + 1, -np.inf)
    for start in range(0, len(values), _LONG):  # A piece at a time stays in the cache.
        piece, places = values[start : start + _LONG], buckets[start : start + _LONG]
        places[:] = np.fmin((piece - least) * ((_BUCKETS - 1) / width), _BUCKETS)  # The spare bucket takes the gaps.
        with np.errstate(invalid="ignore"):
            np.minimum.at(lows, places, piece)
            np.maximum.at(highs, places, piece)
    used = np.flatnonzero((lows <= highs)[:_BUCKETS])
    spread = Spread(lows[used], highs[used], _counted(buckets, _BUCKETS + 1, labels)[used])
    mixed = spread.sizes[spread.lows < spread.highs]
    return None if len(mixed) and (len(used) < 100 or mixed.max() > _FULLEST * spread.sizes.sum()) else spread
