"""Predicting a new object's label, and learning when that prediction is sure."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from ontostore.model.approximate import ApproximateOntology
from ontostore.model.sets import Array
from ontostore.model.space import Assurance, Nearby
from ontostore.model.table import Column

_PURITIES = (0.9, 0.95, 0.98, 1.0)
_MAJORITIES = (0.7, 0.8, 0.9, 0.95, 1.0)
_ERRORS = 0.02  # the greatest expected share of wrong answers among the sure ones
_CAUTION = 20  # imagined further answers, wrong as often as any: a few lucky ones prove nothing


@dataclass(frozen=True)
class Evidence:
    label: str
    majority: float  # its share of the neighbours' vote
    purity: float  # its share of the labelled certain members of the most specific certain concept

    def doubt(self, assurance: Assurance | None) -> str:
        """Why the prediction is not sure, or nothing if it is."""
        if self.purity < (assurance.purity if assurance else _PURITIES[0]):
            return f"Only {_percent(self.purity)} of its concept's certain members are {self.label}."
        if self.majority < (assurance.majority if assurance else _MAJORITIES[0]):
            return f"{self.label} has only {_percent(self.majority)} of the vote of the nearest rows."
        if assurance is None:
            return "The stored rows are too few, or predict one another's labels too poorly, for any answer to be sure."
        if self.label in assurance.doubted:
            return f"Among the stored rows, such predictions of {self.label} are too often wrong."
        return ""


def _percent(share: float) -> str:
    return f"{int(share * 100 + 1e-9)}%"


def sorted_codes(label: Column) -> tuple[list[str], Array]:
    """The labels in code point order and each row's place among them, so that ties do not depend on the rows' order."""
    names = sorted(label.levels)
    places = {name: place for place, name in enumerate(names)}
    return names, np.array([*(places[name] for name in label.levels), -1])[label.values]


class Predictor:
    def __init__(self, model: ApproximateOntology, label: Column) -> None:
        self.lower = model.lower
        self.names, self.codes = sorted_codes(label)
        self._tallies: dict[int, Array] = {}

    def evidence(self, nearby: Nearby, certain: Sequence[int], left_out: int = -1) -> Evidence | None:
        """What the voters say, if any has a label. `left_out` is a stored row that must not speak for itself."""
        codes = self.codes[nearby.voters]
        votes = np.bincount(codes[codes >= 0], nearby.weights[codes >= 0])
        if not votes.size:
            return None
        winner = int(votes.argmax())
        purity = min(self._share(concept, winner, left_out) for concept in certain)
        return Evidence(self.names[winner], float(votes[winner] / votes.sum()), purity)

    def _share(self, concept: int, code: int, left_out: int) -> float:
        members = self.lower[concept]
        if concept not in self._tallies:
            self._tallies[concept] = np.bincount(self.codes[members] + 1, minlength=len(self.names) + 1)[1:]
        agreeing, total = int(self._tallies[concept][code]), int(self._tallies[concept].sum())
        if left_out >= 0 and left_out in members[members.searchsorted(np.int32(left_out)) :][:1]:
            agreeing, total = agreeing - int(self.codes[left_out] == code), total - 1
        return agreeing / total if total else 0.0


def learn_assurance(trials: Sequence[tuple[Evidence, str]]) -> Assurance | None:
    """The mildest demands under which the trials, each a prediction and the truth, were seldom wrong."""
    if not trials:
        return None
    purity = np.array([evidence.purity for evidence, _ in trials])
    majority = np.array([evidence.majority for evidence, _ in trials])
    names, predicted = np.unique([evidence.label for evidence, _ in trials], return_inverse=True)
    wrong = np.array([evidence.label != truth for evidence, truth in trials])
    best, most = None, 0
    for least_purity, least_majority in product(_PURITIES, _MAJORITIES):
        sure = (purity >= least_purity) & (majority >= least_majority)
        # A common label's good record must not cover for a rare one's bad record.
        answers, errors = (np.bincount(predicted[chosen], minlength=len(names)) for chosen in (sure, sure & wrong))
        doubted = errors > _ERRORS * answers + 2 * np.sqrt(_ERRORS * answers) + 1
        expected = (errors.sum() + _CAUTION * wrong.mean()) / (answers.sum() + _CAUTION)
        if expected <= _ERRORS and (count := answers[~doubted].sum()) >= max(most, 5):
            best, most = Assurance(least_purity, least_majority, tuple(names[doubted].tolist())), count
    return best
