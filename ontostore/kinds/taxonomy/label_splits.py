"""Splits that tell labels apart, by the fall in Gini impurity for each concept that they add."""

from collections.abc import Iterator, Sequence

import numpy as np

from ontostore.kinds.taxonomy.association import caution_for, convincing, explained, surprise
from ontostore.kinds.taxonomy.facets import Facet, Option
from ontostore.kinds.taxonomy.split import Definition, Split, largest, length_of, members_of
from ontostore.kinds.taxonomy.telling_words import telling_words
from ontostore.model.recipe import ColumnRecipe
from ontostore.model.sets import Array
from ontostore.model.table import SET_KINDS, Column

# The share of a split's gain that it gives up for a clumsiness of 1.
_CLUMSINESS = 0.03
# Setting one odd row apart from the rest gains about 1.
_LEAST_GAIN = 1.5
_MOST_LISTED = 12  # values, that may be parted into two lists. Nobody reads longer ones.
# A split by words counts as so many concepts. It is the last, so it must do as well as a few others together.
_TEXT_SIZE = 5


class Telling:
    most_rows = 20_000
    most_conditions, bulk, minor, same = 8, 1.0, 0.002, 0.9

    def __init__(self, facets: Sequence[Facet], label: Column) -> None:
        self._facets = facets
        self._label = Facet(label, ColumnRecipe())
        self._labels = self._label.coordinates
        self._known = ~label.missing
        self._caution = caution_for(self._known.sum())
        self._least = 1 if self._known.sum() < 60 else 2

    def split(self, rows: Array, room: int, longest: int) -> Split | None:
        known = self._known[rows]
        if known.sum() < 2 or not np.ptp(self._labels[rows[known]], axis=0).any():
            return None
        points = (self._labels[rows] - self._labels[rows[known]].mean(axis=0)) * known[:, None]
        best, best_worth, best_gain = None, 0.0, 0.0
        for facet in self._facets:
            for way in self._ways(facet, rows, points):
                if not (children := largest(way, self._least, room)):
                    continue
                members = np.array(list(map(members_of, children)))
                if len(children) == 1 and facet.column.kind not in SET_KINDS:
                    continue
                # The rows that fit no child get an answer of their own too.
                gain = explained(np.vstack([members, ~members.any(axis=0)]) & known, points).sum()
                plain = 1 - _CLUMSINESS * (np.mean(list(map(length_of, children))) - 1)
                size = _TEXT_SIZE if facet.column.kind == "text" else max(len(children), 2)
                if (worth := gain * plain * facet.weight / size) > best_worth + 1e-9:
                    best, best_worth, best_gain = children, worth, gain
        if not best:
            return None
        gram = points.T @ points
        dimensions = np.trace(gram) ** 2 / (gram**2).sum()
        statistic = best_gain / np.trace(gram) * (known.sum() - 1) * dimensions
        found = surprise(statistic, max(len(best) - 1, 1) * dimensions)
        if self._caution > 0.1 and found < self._caution * convincing(4 * len(self._facets)):
            return None
        # Words that part a topic again only gather its strays, and would tangle the tree.
        is_last = best[0][0].condition.kind == "text"
        return Split(best, best_worth, is_last=is_last) if best_gain >= self._caution * _LEAST_GAIN else None

    def _ways(self, facet: Facet, rows: Array, points: Array) -> Iterator[list[Definition]]:
        if facet.column.kind == "text":
            labels = [each.members for each in self._label.values(rows)]
            yield [(option,) for option in telling_words(facet, rows, labels, self._known[rows])]
            return
        values = facet.values(rows)
        yield [(option,) for option in values]
        if facet.is_interval and (halves := facet.halves(rows)):
            low, high = (np.array([pair[side].members for pair in halves], np.float32) for side in (0, 1))
            gains = sum(((side @ points) ** 2).sum(axis=1) / np.maximum(side.sum(axis=1), 1) for side in (low, high))
            for at in np.argsort(-gains, kind="stable")[:4]:
                yield [(option,) for option in halves[at]]
        elif facet.column.kind == "tags":
            for option in values:
                yield [(option,)]
        elif facet.column.kind == "category" and 2 < len(values) <= _MOST_LISTED:
            ordered = _lined_up(values, points)
            for count in range(1, len(ordered)):
                yield [(_either(facet, ordered[:count]),), (_either(facet, ordered[count:]),)]


def _lined_up(values: list[Option], points: Array) -> list[Option]:
    """Values in the order of their labels' main direction, along which the best division in two lies, or nearly."""
    members = np.array([option.members for option in values])
    sums, sizes = members @ points, members.sum(axis=1, keepdims=True)
    direction = np.linalg.svd(sums / np.sqrt(sizes), full_matrices=False)[2][0]
    return [values[at] for at in np.argsort(sums / sizes @ direction, kind="stable")]


def _either(facet: Facet, options: list[Option]) -> Option:
    words = [word for option in options for word in option.condition.values]
    return Option(facet.one_of(words), np.any([option.members for option in options], axis=0), (len(options) - 1) / 2)
