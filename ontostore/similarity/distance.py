"""Gower's distance, and the exact search for the nearest points, a block at a time.

The distance from a row is a weighted mean over the columns that it has. A value that the other row lacks counts as
the column's mean distance: skipping it would make a nearly empty row the neighbour of very many.
"""

from collections.abc import Sequence

import numpy as np

from ontostore.kernels import compiled
from ontostore.kernels.thread_pool import KernelPool, spans
from ontostore.model.sets import Array
from ontostore.model.space import Feature
from ontostore.similarity.scan import BLOCK, scan

WEIGHT_STEP = 1 / 64  # multiples of it add up exactly, so that equal rows are at a distance of exactly 0
UNLIKE = 0.9999  # where words count, rows that are farther apart have nothing in common, and are no neighbours
_BLOCK_CELLS = 1 << 16  # two blocks of float32 stay in the processor's cache
_PRODUCT_ROWS = 64  # fewer rows at a time would leave BLAS waiting for memory
_WORTH_COMPILING = 5 * 10**8  # terms, which take numpy as long as it takes to load the kernel
_TERMS_PER_KEY = 8  # as how many it counts to choose among the sums
_PAIRS_AT_ONCE, _PAIRS_FOR_THREADS = 1 << 23, 1 << 18


class Targets:
    """Points to measure against. Sums are not yet divided by the weight of the row's columns."""

    terms_so_far = 0  # in this process

    def __init__(self, values: Array, features: Sequence[Feature], crosses: Array) -> None:
        self.values, self.features, self.crosses = values, features, crosses
        weights = np.array([feature.weight for feature in features], np.float32)[crosses]
        self.weights, self.crossed = weights, values[crosses] / weights[:, None]
        self.gaps = {place: np.flatnonzero(np.isnan(values[place])) for place in np.flatnonzero(~crosses).tolist()}

    def _over_crosses(self, rows: Array) -> Array:
        # |x - wy| = x + (w - 2x) y for a cross y of weight w, which makes any number of crosses one product.
        crossed = rows[self.crosses].T
        return np.nan_to_num(self.weights - 2 * crossed) @ self.crossed + np.nansum(crossed, axis=1, keepdims=True)

    def sums(self, rows: Array) -> Array:
        """`[row, point]`."""
        sums = self._over_crosses(rows)
        step = max(1, _BLOCK_CELLS // sums.shape[1])
        absent = np.isnan(rows)
        partial = set(np.flatnonzero(absent.any(axis=1)).tolist())
        for start in range(0, len(sums) if self.gaps else 0, step):
            total = sums[start : start + step]
            term = np.empty_like(total)
            for place, gaps in self.gaps.items():
                feature = self.features[place]
                np.subtract(rows[place, start : start + step, None], self.values[place], out=term)
                np.abs(term, out=term)
                if feature.nominal:
                    np.multiply(term > 0, np.float32(feature.weight), out=term)
                if len(gaps):
                    term[:, gaps] = feature.weight * feature.mean_distance
                if place in partial:
                    term[absent[place, start : start + step]] = 0
                total += term
        return sums

    def nearest(self, rows: Array, count: int, numbers: Array | None = None) -> Array:
        """For each row, the keys of its nearest points in ascending order. `numbers` names the points."""
        points = self.values.shape[1]
        numbers = np.arange(points) if numbers is None else numbers
        count = min(count, points)
        Targets.terms_so_far += rows.shape[1] * points * (len(self.gaps) + _TERMS_PER_KEY)
        if Targets.terms_so_far > _WORTH_COMPILING and compiled(scan) is not scan:
            return self._scanned(rows, count, numbers)
        step = max(_PRODUCT_ROWS if len(self.crossed) else 1, 4 * _BLOCK_CELLS // points)
        found = np.empty((rows.shape[1], count), np.int64)
        for start in range(0, len(found), step):
            keys = keys_of(self.sums(rows[:, start : start + step]), numbers)
            keys.partition(count - 1, axis=1)
            found[start : start + step] = np.sort(keys[:, :count], axis=1)
        return found

    def _scanned(self, rows: Array, count: int, numbers: Array) -> Array:
        features = [self.features[place] for place in self.gaps]
        shared = (
            np.ascontiguousarray(self.values),
            np.array(list(self.gaps), np.int64),
            np.array([each.weight * each.nominal for each in features], np.float32),
            np.array([each.weight * each.mean_distance for each in features], np.float32),
            numbers.astype(np.int64),
        )
        found = np.full((rows.shape[1], count), np.iinfo(np.int64).max)

        def call(first: int, stop: int) -> tuple[Array, ...]:
            own, sums = np.ascontiguousarray(rows[:, first:stop]), np.empty(BLOCK, np.float32)
            crossed = self._over_crosses(own) if len(self.crossed) else np.empty((0, 0), np.float32)
            return crossed, own, *shared, found[first:stop], sums, sums.view(np.int32)

        step = max(_PRODUCT_ROWS, _PAIRS_AT_ONCE // len(numbers))
        with KernelPool() as pool:
            for start in range(0, len(found), step):
                size = min(step, len(found) - start)
                parts = spans(size, 1 if size * len(numbers) < _PAIRS_FOR_THREADS else pool.threads)
                calls = [call(start + first, start + stop) for first, stop in parts]
                pool.run("Finding neighbours", scan, calls, brief=len(calls) == 1)
        return found


def plain_crosses(values: Array, features: Sequence[Feature]) -> Array:
    """Which features are 0 or their weight in every point, with a weight that adds up exactly."""
    exact = [each.weight % WEIGHT_STEP == 0 and each.weight <= 256 and not each.nominal for each in features]
    weights = np.array([feature.weight for feature in features], np.float32)
    return np.array(exact) & ((values == 0) | (values == weights[:, None])).all(axis=1)


def keys_of(sums: Array, points: Array) -> Array:
    """One integer that sorts by distance and then by point: the bits of a positive float sort as it does."""
    keys = sums.view(np.int32).astype(np.int64)
    keys <<= 32
    keys |= points
    return keys


def points_of(keys: Array) -> Array:
    return keys & 0xFFFFFFFF


def distances_of(keys: Array, rows: Array, features: Sequence[Feature], beyond: Array | None = None) -> Array:
    sums = (keys >> 32).astype(np.int32).view(np.float32).astype(np.float64)
    weights = np.zeros(len(keys))
    for values, feature in zip(rows, features, strict=True):
        weights += feature.weight * ~np.isnan(values)
    return (sums if beyond is None else sums + beyond[:, None]) / np.where(weights, weights, 1)[:, None]
