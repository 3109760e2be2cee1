"""How much the vote of each near point counts, where rows are compared by their words.

Points that all share one incidental word with a row say the same thing over again. So the weights are those of kernel
ridge regression among the nearest points: they are shared between points that are like one another. Unlike a linear
model this stores nothing, and costs the same for any number of labels.
"""

import numpy as np

from ontostore.model.sets import Array
from ontostore.similarity.points import Encoded, Points

_SHARPNESS = 2  # how fast likeness falls with distance
_NOISE = 0.3  # of one row's label
_BLOCK = 64


def vote_weights(points: Points, rows: Encoded, near: Array, distances: Array, voters: Array) -> Array:
    """`[row, choice]`: the weight of each of the `voters` that a near point has. None is negative."""
    weights, diagonal = np.zeros(near.shape), np.arange(near.shape[1])
    # Where all the points are close, small differences must decide. No two of them are farther apart than this.
    widths = (2 * distances.max(axis=1, initial=0)).clip(1e-6, 1)[:, None, None]
    for start in range(0, len(near) if near.size else 0, _BLOCK):
        block = slice(start, start + _BLOCK)
        alike = _likeness(_distances_among(points, ~np.isnan(rows.values[:, block]), near[block]) / widths[block])
        alike[:, diagonal, diagonal] = 1 + _NOISE / voters[block].clip(1e-9)
        weights[block] = np.linalg.solve(alike, _likeness(distances[block, :, None] / widths[block]))[:, :, 0]
    # Rounding lets equal votes tie on every machine.
    return weights.clip(0).round(5) / voters.clip(1) * (voters > 0)


def _likeness(distances: Array) -> Array:
    """From 1 for equal rows to 0 for rows that have nothing in common."""
    return np.expm1(_SHARPNESS * (1 - distances.clip(max=1))) / np.expm1(_SHARPNESS)


def _distances_among(points: Points, given: Array, near: Array) -> Array:
    """`[row, choice, choice]`, by the features that each row has `given`."""
    sums, words = np.zeros((*near.shape, near.shape[1])), iter(points.words)
    for values, feature, is_given in zip(points.values, points.features, given, strict=True):
        if feature.of_words:
            terms = feature.weight * (1 - next(words).cosines_among(near))
        else:
            terms = np.abs(values[near][:, :, None] - values[near][:, None, :])
            terms = np.minimum(terms, 1) * feature.weight if feature.nominal else terms
            terms[np.isnan(terms)] = feature.weight * feature.mean_distance
        sums += terms * is_given[:, None, None]
    return sums / (np.array([feature.weight for feature in points.features]) @ given).clip(1e-9)[:, None, None]
