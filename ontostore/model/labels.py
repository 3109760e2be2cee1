"""The labels that a label column gives its rows. With tags or paths a row can have several."""

from dataclasses import dataclass

import numpy as np

from ontostore.caching import once_for_each
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column


@dataclass(frozen=True, eq=False)
class Labels:
    names: list[str]  # each category, tag or whole path; those of a category are its levels, in their order
    _by_value: Sets  # the labels of a gap, and then of each level
    _values: Array

    def of_rows(self, rows: Array | slice = slice(None)) -> Sets:
        """For each of the rows, its labels by their places among the `names`."""
        return self._by_value.take(self._values[rows] + 1)

    def counts(self, rows: Array | slice = slice(None)) -> Array:
        """For each label, how many of the rows have it."""
        sizes = np.bincount(self._values[rows] + 1, minlength=len(self._by_value))
        return np.bincount(self._by_value.members, sizes[self._by_value.owners], len(self.names)).astype(np.int64)

    @property
    def commonest(self) -> Array:
        """For each row, the one of its labels that most rows have, or -1."""
        ranked = self._by_value.in_order(np.argsort(-self.counts(), kind="stable"))
        return np.append(-1, ranked.members[ranked.offsets[1:-1]])[self._values + 1]


@once_for_each
def labels_in(column: Column) -> Labels:
    numbers: dict[str, int] = {}
    listed = [[numbers.setdefault(name, len(numbers)) for name in names] for names in column.level_items]
    return Labels(list(numbers), Sets.of([(), *listed]), column.values)
