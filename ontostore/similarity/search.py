"""Every point's nearest points: exactly for a small table, and through cells of nearby points for a large one."""

import numpy as np

from ontostore.model.sets import Array, Sets
from ontostore.progress import report
from ontostore.similarity.distance import Targets, keys_of, plain_crosses, points_of
from ontostore.similarity.points import Points

EXACT_POINTS = 12_000
_CELL = 128  # points, on average
_PROBES = 24  # the cells that each point is compared with
_TRAINING_POINTS = 24  # for each cell
_BLOCK = 1024
_REFINED_CELLS = 1 << 18
_STEP = "Finding neighbours"


def nearest_points(points: Points, count: int, exact_points: int = EXACT_POINTS) -> Array:
    """For each point, the keys of its nearest ones in ascending order."""
    crosses = plain_crosses(points.values, points.features)
    if len(points) > exact_points:
        return _refined(points, _through_cells(points, crosses, count))
    targets = Targets(points.values, points.features, crosses)
    found = []
    for start in range(0, len(points), _BLOCK):
        report(_STEP, start, len(points))
        found.append(targets.nearest(points.values[:, start : start + _BLOCK], count))
    return np.concatenate(found)


def _centres(points: Points) -> Targets:
    """A few rounds of k-means on a sample. A category's centre is its commonest value."""
    cells = max(1, len(points) // _CELL)
    sample = points.values[:, : cells * _TRAINING_POINTS]
    centres = sample[:, :cells].copy()
    no_crosses = np.zeros(len(sample), bool)
    for _ in range(4):
        cell = points_of(Targets(centres, points.features, no_crosses).nearest(sample, 1))[:, 0]
        for centre, values, feature in zip(centres, sample, points.features, strict=True):
            known = ~np.isnan(values)
            counts = np.bincount(cell[known], minlength=cells)
            if feature.nominal:
                pairs, votes = np.unique(cell[known] << 32 | values[known].astype(np.int64), return_counts=True)
                pairs = pairs[np.argsort(votes, kind="stable")]
                centre[pairs >> 32] = points_of(pairs)  # the last write, of the commonest value, stands
            else:
                np.divide(np.bincount(cell[known], values[known], cells), counts, out=centre, where=counts > 0)
    return Targets(centres, points.features, no_crosses)


def _through_cells(points: Points, crosses: Array, count: int) -> Array:
    values, centres = points.values, _centres(points)
    probed = points_of(centres.nearest(values, _PROBES))
    everyone, cells = np.arange(len(points)), centres.values.shape[1]
    residents = Sets.from_pairs(probed[:, 0], everyone, cells)
    visitors = Sets.from_pairs(probed.ravel(), np.repeat(everyone, probed.shape[1]), cells)
    # The first few points stand in until nearer ones are found.
    best = Targets(values[:, :count], points.features, crosses).nearest(values, count)
    for cell, (inside, asking) in enumerate(zip(residents, visitors, strict=True)):
        report(_STEP, cell, cells)
        if len(inside := inside[inside >= count]):
            found = Targets(values[:, inside], points.features, crosses).nearest(values[:, asking], count, inside)
            best[asking] = np.sort(np.hstack((best[asking], found)), axis=1)[:, :count]
    return best


def _refined(points: Points, best: Array) -> Array:
    """A neighbour's neighbour is often a neighbour that the cells missed."""
    near, count = points_of(best), best.shape[1]
    refined = np.empty_like(best)
    step = max(1, _REFINED_CELLS // (count**2 * len(points.features)))
    for start in range(0, len(best), step):
        report("Checking neighbours", start, len(best))
        own = near[start : start + step]
        candidates = np.sort(np.hstack((own, near[own].reshape(len(own), -1))), axis=1)
        sums = points.terms(points.values[:, start : start + step], candidates).sum(axis=0)
        sums[:, 1:][candidates[:, 1:] == candidates[:, :-1]] = np.inf
        refined[start : start + step] = np.sort(keys_of(sums, candidates), axis=1)[:, :count]
    return refined
