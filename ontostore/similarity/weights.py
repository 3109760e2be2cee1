"""How much each column counts in the distance: by what it tells of the label, or else of the other columns.

With a label, mutual information gives a first guess. Neighbourhood components analysis (Goldberger, Roweis, Hinton and
Salakhutdinov, 2004), with one weight for each column, then corrects it for columns that repeat one another or that
tell something only together.
"""

from collections.abc import Collection, Mapping, Sequence

import numpy as np
from msgspec.structs import replace
from scipy.optimize import minimize

from ontostore.model.sets import Array, Sets
from ontostore.model.space import Feature
from ontostore.model.table import Column
from ontostore.similarity.distance import WEIGHT_STEP, Targets, keys_of, plain_crosses, points_of
from ontostore.similarity.labels import labels_of
from ontostore.similarity.points import Points, terms_between

SAMPLE = 2_000  # distinct rows
_FEWEST = 12  # from fewer, nothing is learnt
_BANDS = 8  # of a number
_MOST_VALUES = 32  # the rarer ones count as one
_MOST_PARTNERS = 32  # the other columns that a column is compared with
_TELLS_NOTHING = 0.02  # what any column is taken to tell, as a share of what the best one does
_WORDS_FIRST = 3  # without a label, what the columns of words get on top, in units of the greatest weight
_RIVALS = 48  # the nearest rows, among which those with a row's own label should come first
_MOST_TERMS = 2_000_000
_STUBBORN = 0.05  # the share of rows whose label no weights explain, and which should not drag them far


def learn_weights(points: Points, rows: Array, fixed: Collection[str] = ()) -> dict[str, float]:
    """From some rows that all differ, the weight of each column but the fixed ones. Their mean is about 1."""
    features, label = points.features, points.table.label
    columns = {name: place for place, name in enumerate(dict.fromkeys(feature.column for feature in features))}
    column_of = np.array([columns[feature.column] for feature in features])
    free = np.array([name not in fixed for name in columns])
    weights = np.ones(len(columns))
    if len(rows) >= _FEWEST and free.sum() > 1:
        sample = points.encoded.take(points.point_of[rows])
        bands = np.array([_bands(each, by.nominal) for each, by in zip(sample.values, features, strict=True)])
        places = np.flatnonzero([feature.of_words for feature in features]).tolist()
        by_words = {
            place: each.terms(each).astype(np.float32) for place, each in zip(places, sample.words, strict=True)
        }
        if label is not None and len(np.unique(labels := label.values[rows])) > 1:
            codes = _bands(labels, True)[None]
            told = [_told(each, by_words.get(place), codes)[0] for place, each in enumerate(bands)]
            guess = _damped(np.bincount(column_of, told), 0)
            weights = _refined(guess, column_of, sample.values, by_words, features, _agreement(label, rows))
        else:
            weights = _damped(_told_of_others(bands, by_words, column_of, features), 5 / len(rows))
            # What a row is about is in its words, whether or not the other columns bear that out.
            filled = np.array([np.mean(each.totals > 0) for each in sample.words])
            weights[column_of[places]] += _WORDS_FIRST * weights.max() * filled**2 / max(len(places), 1)
    if free.any():
        weights = np.maximum(np.round(weights / weights[free].mean() / WEIGHT_STEP), 1) * WEIGHT_STEP
    return {name: float(weights[place]) for name, place in columns.items() if free[place]}


def weighted(features: Sequence[Feature], weights: Mapping[str, float]) -> tuple[Feature, ...]:
    return tuple(replace(each, weight=each.weight * weights.get(each.column, 1)) for each in features)


def _bands(values: Array, nominal: bool) -> Array:
    """A few codes from 0 up, one of them for a missing value."""
    known = values[~np.isnan(values)]
    if not nominal and len(np.unique(known)) > _BANDS:
        cuts = np.quantile(known, np.arange(1, _BANDS) / _BANDS)
        values = np.where(np.isnan(values), -1, np.searchsorted(cuts, values))
    _, first, codes, counts = np.unique(values, return_index=True, return_inverse=True, return_counts=True)
    return np.argsort(np.lexsort((first, -counts))).clip(max=_MOST_VALUES - 1)[codes]


def _information(codes: Array, partners: Array) -> Array:
    """The mutual information with each partner, in nats, less what chance alone would give."""
    shape = len(partners), int(codes.max()) + 1, int(partners.max()) + 1
    cells = np.ravel_multi_index((np.arange(len(partners))[:, None], codes, partners), shape)
    joint = np.bincount(cells.ravel(), minlength=int(np.prod(shape))).reshape(shape)
    expected = joint.sum(axis=1, keepdims=True) * joint.sum(axis=2, keepdims=True) / len(codes)
    found = (joint * np.log(joint.clip(1) / expected.clip(1e-9))).sum(axis=(1, 2))
    return np.maximum(found - codes.max() * partners.max(axis=1) / 2, 0) / len(codes)


def _told(codes: Array, by_words: Array | None, partners: Array) -> Array:
    """What a feature tells of each partner. Words tell as much as the row does that is nearest by them."""
    if by_words is None:
        return _information(codes, partners)
    rows = np.flatnonzero(by_words.any(axis=1))
    nearest = (by_words + np.diag(np.full(len(by_words), np.inf, np.float32))).argmin(axis=1)[rows]
    told = [_information(each[nearest], each[None, rows])[0] if len(rows) else 0 for each in partners]
    return np.array(told) * len(rows) / len(codes)


def _agreement(label: Column, rows: Array) -> Array:
    """`[row, row]`: whether they have a label in common."""
    if label.kind == "category":
        return label.values[rows, None] == label.values[rows]
    own = labels_of(label)[1].take(rows)
    used, places = np.unique(own.members, return_inverse=True)
    held = Sets(own.offsets, places).to_dense(len(used)).astype(np.float32)
    return held @ held.T > 0


def _told_of_others(
    bands: Array, by_words: Mapping[int, Array], column_of: Array, features: Sequence[Feature]
) -> Array:
    """For each column, the mean of what it tells of the three that it tells most of."""
    partners = np.arange(len(bands))[:: -(-len(bands) // _MOST_PARTNERS)]
    told = np.zeros((column_of.max() + 1, len(partners)))
    for place, (codes, column, feature) in enumerate(zip(bands, column_of, features, strict=True)):
        # Tags repeat one another, so each counts only for its part of the column.
        told[column] += (
            feature.weight * _told(codes, by_words.get(place), bands[partners]) * (column_of[partners] != column)
        )
    return np.sort(told, axis=1)[:, -3:].mean(axis=1)


def _damped(told: Array, noise: float) -> Array:
    return np.sqrt(told + _TELLS_NOTHING * told.max() + noise + 1e-9)


def _refined(
    guess: Array,
    column_of: Array,
    values: Array,
    by_words: Mapping[int, Array],
    features: Sequence[Feature],
    agree: Array,
) -> Array:
    """Weights near the guess, under which a row's nearest others most likely have its label."""
    asking = min(len(agree), _MOST_TERMS // (_RIVALS * len(features)))
    if asking < _FEWEST:
        return guess
    guess, nominal = guess / guess.mean(), np.array([feature.nominal for feature in features])
    shifts = np.zeros(1 + len(guess))  # logarithms: of a factor for all columns, and then for each
    for _ in range(2):  # Other weights bring other rivals.
        factors = (guess * np.exp(shifts[1:]))[column_of].astype(np.float32)
        scaled = values * np.where(nominal, 1, factors)[:, None]
        trial = [replace(each, weight=each.weight * float(by)) for each, by in zip(features, factors, strict=True)]
        targets = Targets(scaled, trial, plain_crosses(scaled, trial))
        if by_words:
            sums = targets.sums(scaled[:, :asking]) + sum(factors[at] * each[:asking] for at, each in by_words.items())
            near = points_of(np.sort(keys_of(sums, np.arange(len(agree))), axis=1)[:, : _RIVALS + 1])
        else:
            near = points_of(targets.nearest(scaled[:, :asking], _RIVALS + 1))
        near = np.take_along_axis(near, np.argsort(near == np.arange(asking)[:, None], 1, "stable")[:, :-1], axis=1)
        terms = terms_between(values[:, :asking], values[:, near], features)
        for place, each in by_words.items():
            terms[place] = np.take_along_axis(each[:asking], near, axis=1)
        terms = np.add.reduceat(terms, np.flatnonzero(np.diff(column_of, prepend=-1))) * guess[:, None, None]
        terms *= 2 / (terms.sum(axis=0).std(axis=1).mean() + 1e-6)
        given = terms.reshape(len(guess), -1), np.take_along_axis(agree[:asking], near, axis=1)
        limits = {"bounds": [(-4, 4)] * len(shifts), "options": {"maxiter": 15}}
        shifts = minimize(_loss, shifts, given, "L-BFGS-B", jac=True, **limits).x
    return guess * np.exp(shifts[1:])


def _loss(shifts: Array, terms: Array, agrees: Array) -> tuple[float, Array]:
    """The log loss of each row's label under a soft vote of its rivals, plus a cost for straying; and its gradient."""
    weights = np.exp(shifts[0] + shifts[1:])
    distances = (weights @ terms).reshape(agrees.shape)
    votes = np.exp(distances.min(axis=1, keepdims=True) - distances)
    votes /= votes.sum(axis=1, keepdims=True)
    right = (votes * agrees).sum(axis=1, keepdims=True)
    slopes = terms @ (votes * (agrees - right) / (right + _STUBBORN)).ravel() * weights
    return (shifts**2).sum() - np.log(right + _STUBBORN).sum(), np.append(slopes.sum(), slopes) + 2 * shifts
