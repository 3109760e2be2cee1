"""The chance that a prediction is right, learnt from predictions for rows that were left out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ontostore.model.calibration import Calibration
from ontostore.model.sets import Array

SURE_AT = 0.97  # the confidence from which a prediction is sure, unless the user sets another
# The most confidence in a row that is unlike any on which confidence was learnt.
WITH_UNSEEN_VALUE = 0.9
FAR_OUTSIDE = 0.5
_CAUTION = 8  # imagined further trials, no better than the usual ones: a few lucky ones prove nothing


def cautious_share(agreeing: Any, total: Any) -> Any:
    """A share that stays short of certainty by how little it rests on (Krichevsky and Trofimov's estimate)."""
    return (agreeing + 0.5) / (total + 1)


def calibration_of(scores: Sequence[float] | Array, right: Sequence[bool] | Array) -> Calibration:
    """Isotonic regression over some trials. Each of its steps becomes a point at the step's mean score."""
    from scipy.optimize import isotonic_regression  # No question needs scipy.

    if not len(scores):
        return Calibration(0, (1.0,), (0.5,))
    distinct, places, counts = np.unique(np.round(scores, 4), return_inverse=True, return_counts=True)
    hits = np.bincount(places, right)
    # The first step may span a wide range of scores, and its lowest trials alone say how good such a score is.
    at_lowest = (hits[0] + _CAUTION * distinct[0]) / (counts[0] + _CAUTION)
    starts = isotonic_regression(hits / counts, weights=counts).blocks[:-1]
    hits, sums, counts = (np.add.reduceat(each, starts) for each in (hits, distinct * counts, counts))
    centres, usual = sums / counts, cautious_share(hits.sum(), counts.sum())
    chances = (hits + _CAUTION * np.minimum(centres, usual)) / (counts + _CAUTION)
    chances = isotonic_regression(chances, weights=counts).x.clip(max=cautious_share(len(scores), len(scores)))
    if distinct[0] < centres[0].round(4):
        centres, chances = np.append(distinct[0], centres), np.append(min(at_lowest, chances[0]), chances)
    return Calibration(len(scores), tuple(centres.round(4).tolist()), tuple(chances.round(4).tolist()))


def calibration_error(confidences: Array, right: Array) -> float:
    """The expected calibration error: the mean gap between confidence and accuracy, in ten equal bands."""
    bands = (confidences * 10).astype(int).clip(max=9)
    return float(np.abs(np.bincount(bands, confidences - right)).sum() / len(right))
