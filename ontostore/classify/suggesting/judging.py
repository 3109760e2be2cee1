"""From the signs for a concept to the chance that it is right, as learnt from rows that were left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit

from ontostore.model.sets import Array, Sets

# What the signs count for before any trial, in the order of `Evidence.weigh`. They were fitted on catalogues of
# software and of foods with 0 to 900 filed rows. A few trials move them but little, and many settle them afresh.
_USUAL = np.concatenate(
    [
        # Each of these as it is, as a share of the row's best, and that best.
        [-1.3, 0.1, 0.3],  # the neighbours' vote
        [-0.2, -0.7, -0.4],  # that of the very nearest
        [-1.2, 2.1, 0.6],  # likeness to the members' average
        [-0.7, 1.5, 1.5],  # where its traits lead on average
        [2.5, 1.1, -1.7],  # how far it covers a name
        [-0.2, 0.7, 0.4],  # how much a whole name says
        [1.1, -0.8, -0.6],  # where its surest traits lead
        [6.2, -1.2],  # the nearest row's likeness if it votes for the concept, and in any case
        [1.0, 1.6, -4.2],  # the concept's size, its having no member, and a constant
    ]
)
_USUAL_RIVALRY = np.array([0.9, -0.3, -1.1, -0.2])
_FIRMNESS = 2.0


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

    @staticmethod
    def after(trials: Sequence[tuple[Sets, Array, Array]]) -> "Judge":
        """Each trial has the candidates of some rows, their signs, and which of them are right."""
        if not trials:
            return Judge(_USUAL, _USUAL_RIVALRY)
        candidates = Sets.chained([each[0] for each in trials])
        signs, right = np.concatenate([each[1] for each in trials]), np.concatenate([each[2] for each in trials])
        weights = _fitted(signs, right, _USUAL)
        return Judge(weights, _fitted(_rivalry(candidates, signs @ weights), right, _USUAL_RIVALRY))

    def scores(self, candidates: Sets, signs: Array) -> Array:
        return expit(_rivalry(candidates, signs @ self.weights) @ self.rivalry)


def confidence_from(scores: Array, right: Array) -> Callable[[Array], Array]:
    """From scores to chances, by Platt's method. Without enough trials to show it, nothing is nearly certain."""

    def signs(scores: Array) -> Array:
        return np.column_stack([logit(scores.clip(1e-3, 1 - 1e-3)), np.ones(len(scores))])

    weights, most = _fitted(signs(scores), right, np.array([1.0, 0.0])), 1 - 2 / (len(scores) + 20)
    return lambda scores: expit(signs(scores) @ weights).clip(max=most)
