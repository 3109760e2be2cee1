"""How far to trust a prediction, as it is stored."""

import numpy as np
from msgspec import Struct

from ontostore.model.sets import Array


class Calibration(Struct, frozen=True):
    """A rising curve from a prediction's score, which is its label's share of some vote, to its confidence."""

    trials: int
    scores: tuple[float, ...]
    chances: tuple[float, ...]

    def confidence(self, scores: Array) -> Array:
        return np.interp(scores, (0, *self.scores), (0, *self.chances))
