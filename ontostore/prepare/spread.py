"""How a column's values are spread: all that choosing cuts needs, the same in whatever order the rows come."""

from dataclasses import dataclass

import numpy as np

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

    @property
    def sizes(self) -> Array:
        return self.counts.sum(axis=1)

    def between(self, run: int) -> float:
        """The middle of the gap below a run."""
        return float(self.highs[run - 1] / 2 + self.lows[run] / 2)


def spread_of(values: Array, labels: Array | None = None, *, exact: bool = False) -> Spread:
    """Of the rows that have a value."""
    if not (present := ~np.isnan(values)).all():
        values, labels = values[present], None if labels is None else labels[present]
    if len(values) > _LONG and not exact and (spread := _in_buckets(values, labels)):
        return spread
    if labels is None:
        distinct, counts = np.unique(values, return_counts=True)
        return Spread(distinct, distinct, counts[:, None])
    distinct, runs = np.unique(values, return_inverse=True)
    return Spread(distinct, distinct, _counted(runs, len(distinct), labels))


def _counted(runs: Array, count: int, labels: Array | None) -> Array:
    if labels is None:
        return np.bincount(runs, minlength=count)[:, None]
    classes = int(labels.max(initial=0)) + 2
    return np.bincount(runs * classes + (labels + 1), minlength=count * classes).reshape(count, classes)


def _in_buckets(values: Array, labels: Array | None) -> Spread | None:
    """Counting into narrow buckets is several times as fast as sorting. None if they prove too coarse."""
    least = float(values.min())
    width = float(values.max()) - least
    if not 1e-200 < width < 1e200:
        return None
    scaled = values - least
    scaled *= (_BUCKETS - 1) / width
    buckets = scaled.astype(np.intp)
    lows, highs = np.full(_BUCKETS, np.inf), np.full(_BUCKETS, -np.inf)
    np.minimum.at(lows, buckets, values)
    np.maximum.at(highs, buckets, values)
    used = np.flatnonzero(lows <= highs)
    spread = Spread(lows[used], highs[used], _counted(buckets, _BUCKETS, labels)[used])
    mixed = spread.sizes[spread.lows < spread.highs]
    return None if len(mixed) and (len(used) < 100 or mixed.max() > _FULLEST * len(values)) else spread
