"""The shortest rule that picks out a given group of rows."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from ontostore.kinds.taxonomy.facets import Facet, Option
from ontostore.kinds.taxonomy.split import Definition, length_of, members_of
from ontostore.model.sets import Array

_BEAM = 4
_MOST_CONDITIONS = 3
# Two values of a column make one condition only where it has so few that a reader sees the pair as a side.
_FEW_VALUES = 5
_SECOND_VALUE = 0.4
_LEAST_F1 = 0.7
# The F1 that a further condition must add.
_CONDITION_COST = 0.04


class Definer:
    """A beam search among the conditions that part some rows, for the conjunction with the best F1 for its length."""

    def __init__(self, facets: Sequence[Facet], rows: Array, longest: int) -> None:
        self._longest = min(longest, _MOST_CONDITIONS)
        self._options: list[Option] = []
        for facet in facets:
            self._options += (values := facet.values(rows))
            if facet.is_interval:
                self._options += [option for pair in facet.halves(rows) for option in pair]
            elif facet.column.kind == "category" and 2 < len(values) <= _FEW_VALUES:
                for one, other in combinations(values, 2):
                    either = facet.one_of([*one.condition.values, *other.condition.values])
                    self._options.append(Option(either, one.members | other.members, _SECOND_VALUE))
        self._members = np.array([option.members for option in self._options], np.float32)
        self._lengths = np.array([1 + option.clumsiness for option in self._options])
        self._known: dict[bytes, Definition] = {}

    def define(self, wanted: Array) -> Definition:
        """Nothing, if no short rule comes near."""
        key = wanted.tobytes()
        if key not in self._known:
            self._known[key] = self._search(wanted)
        return self._known[key]

    def _search(self, wanted: Array) -> Definition:
        best: Definition = ()
        beam, best_score = [best], _LEAST_F1 - _CONDITION_COST
        for _ in range(self._longest if self._options else 0):
            inside = np.array([members_of(each) if each else np.ones_like(wanted) for each in beam])
            masks = np.vstack([inside, inside & wanted]).T.astype(np.float32)
            sizes, hits = np.hsplit(self._members @ masks, 2)
            lengths = self._lengths[:, None] + list(map(length_of, beam))
            scores = 2 * hits / (sizes + wanted.sum()) - _CONDITION_COST * lengths
            longer: dict[frozenset[str], Definition] = {}
            for at in np.argsort(-scores, axis=None, kind="stable")[:200].tolist():
                definition = (*beam[at % len(beam)], self._options[at // len(beam)])
                if scores.flat[at] > best_score:
                    best, best_score = definition, scores.flat[at]
                # Cuts of one column would fill the beam with near copies.
                longer.setdefault(frozenset(option.condition.column for option in definition), definition)
                if len(longer) == _BEAM:
                    break
            beam = list(longer.values())
            if best_score > 1 - _CONDITION_COST * (len(beam[0]) + 1):
                break
        return best
