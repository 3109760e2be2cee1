"""How a taxonomy's concepts give each label a chance. `export/rules/sql/prediction.py` does the same in SQL."""

from typing import NamedTuple

import numpy as np

from ontostore.conditions.rules import Rule
from ontostore.model.sets import Array, Sets

TIE = 1e-9  # Labels whose chances are this close are tied, so that rounding never decides. The first then wins.

_CELLS = 2**22


class Forecast(NamedTuple):
    """A row takes the mean answer of the children that it is certainly in. Where there is none, it takes the labels of
    the stored rows that fitted no child either, and as far as those are few, the answers of its possible children.
    """

    labels: tuple[str, ...]
    rules: list[Rule]
    children: Sets
    downwards: Array  # the concepts, each after its parents
    sizes: Array  # of each concept, counting its labelled members
    usual: Array  # concepts by labels: the answer of a concept by itself
    unplaced: Array  # likewise: what the members that fit no child say
    passed_on: Array  # for each concept, the share of the answer that those leave to its possible children

    def shares(self, certain: Array, possible: Array) -> Array:
        """Rows by labels, with the chance that the row has the label, from two boolean matrices of rows by concepts."""
        step = max(1, _CELLS // self.usual.size)
        parts = (slice(start, start + step) for start in range(0, max(len(certain), 1), step))
        return np.vstack([self._answers(certain[part], possible[part]) for part in parts])

    def _answers(self, certain: Array, possible: Array) -> Array:
        shares = np.empty((len(self.rules), len(certain), len(self.labels)))
        for concept in self.downwards[::-1]:
            shares[concept] = self.usual[concept]
            if len(below := self.children[concept]):
                guess = _mean(shares[below], possible[:, below] * self.sizes[below], shares[concept])
                unplaced = self.unplaced[concept] + self.passed_on[concept] * guess
                shares[concept] = _mean(shares[below], certain[:, below] * (self.sizes[below] > 0), unplaced)
        return shares[self.downwards[0]].copy()


def winners(shares: Array) -> Array:
    return (shares >= shares.max(axis=1, keepdims=True) - TIE).argmax(axis=1)


def _mean(shares: Array, weights: Array, otherwise: Array) -> Array:
    totals = weights.sum(axis=1, keepdims=True)
    return np.where(totals > 0, np.einsum("crl,rc->rl", shares, weights) / np.maximum(totals, 1), otherwise)
