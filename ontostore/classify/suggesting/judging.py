"""From the signs for a concept to the chance that it is right, as learnt from rows that were left out."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ontostore.classify.confidence import calibration_of
from ontostore.model.calibration import Calibration
from ontostore.model.sets import Array, Sets

# What the signs count for before any trial, in the order of `Evidence.weigh`. They were fitted on catalogues of
# software and of foods with 0 to 900 filed rows. A few trials move them but little, and many settle them afresh.
_USUAL = np.concatenate(
    [
        [-0.6, 0.1, 0.7],  # the neighbours' vote
        [0.2, -0.6, 0.1],  # that of the very nearest
        [0.9, 1.3, -0.7],  # likeness to the members' average
        [4.1, 0.5, 0.7],  # where its traits lead on average
        [2.5, 1.1, -1.7],  # how far it covers a name
        [-0.3, 0.8, 0.4],  # how much a whole name says
        [0.3, -0.1, -0.3],  # where its surest traits lead
        [
            7.5,
            -3.3,
            0.7,
            1.8,
            -4.4,
        ],  # the nearest row's vote and its likeness; the concept's size; no member; a constant
    ]
)
_USUAL_RIVALRY = np.array([0.9, -0.1, -1.3, -0.3])
_FIRMNESS = 2.0
_ENOUGH = 100  # rows on trial, for a calibration of their own


def _fitted(signs: Array, right: Array, usual: Array) -> Array:
    """Logistic regression by Newton's method, with weights that are drawn towards the usual ones."""

    def loss(weights: Array) -> float:
        logits = signs @ weights
        return float((np.logaddexp(0, logits) - right * logits).sum() + _FIRMNESS * ((weights - usual) ** 2).sum() / 2)

    weights = usual
    for _ in range(30):
        chances = expit(signs @ weights)
        slope = signs.T @ (chances - right) + _FIRMNESS * (weights - usual)
        step = np.linalg.solve((signs.T * (chances * (1 - chances))) @ signs + _FIRMNESS * np.eye(len(usual)), slope)
        while loss(weights - step) > loss(weights) and np.abs(step).max() > 1e-4:
            step /= 2
        weights = weights - step
        if np.abs(step).max() < 1e-3:
            break
    return weights


def _rivalry(candidates: Sets, logits: Array) -> Array:
    """Where objects have one concept each, a strong candidate counts against the others."""
    odds, owners = np.exp(logits.clip(-30, 30)), candidates.owners
    others = np.maximum(np.bincount(owners, odds)[owners] - odds, 0) if len(odds) else odds
    return np.column_stack([logits, np.log1p(others), np.log(others + 0.02) / 4, np.ones(len(odds))])


@dataclass(frozen=True)
class Judge:
    weights: Array
    rivalry: Array
    calibration: Calibration | None

    @staticmethod
    def untried() -> "Judge":
        return Judge(_USUAL, _USUAL_RIVALRY, None)

    @staticmethod
    def after(candidates: Sets, signs: Array, right: Array) -> "Judge":
        weights = _fitted(signs, right, _USUAL)
        rivals = _rivalry(candidates, signs @ weights)
        rivalry = _fitted(rivals, right, _USUAL_RIVALRY)
        scores = expit(rivals @ rivalry)
        telling = scores > 0.02
        return Judge(
            weights,
            rivalry,
            calibration_of(scores[telling], right[telling]) if len(candidates) >= _ENOUGH and telling.any() else None,
        )

    def scores(self, candidates: Sets, signs: Array) -> Array:
        return expit(_rivalry(candidates, signs @ self.weights) @ self.rivalry)

    def confidence(self, scores: Array) -> Array:
        """Without enough trials to show it, nothing is nearly certain."""
        return self.calibration.confidence(scores) if self.calibration else 0.9 * scores
