"""A text for each of very many rows, of which few differ."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ontostore.model.sets import Array, distinct


@dataclass(frozen=True, eq=False)
class Texts:
    codes: Array  # for each row, the place of its text
    texts: Sequence[str]

    @staticmethod
    def blank(count: int) -> "Texts":
        return Texts(np.zeros(count, np.int32), [""])

    @staticmethod
    def where(chosen: Array, write: Callable[[int], str], *keys: Array) -> "Texts":
        """What `write` makes of each chosen row. It is asked once for all rows that agree in the keys."""
        rows, codes = np.flatnonzero(chosen), np.zeros(len(chosen), np.int32)
        first, places = distinct(len(rows), *(key[rows] for key in keys))
        codes[rows] = places + 1
        return Texts(codes, ["", *map(write, rows[first].tolist())])

    def __getitem__(self, row: int) -> str:
        return self.texts[self.codes[row]]

    @property
    def filled(self) -> Array:
        return np.array(list(map(bool, self.texts)))[self.codes]

    def take(self, rows: Array) -> "Texts":
        return Texts(self.codes[rows], self.texts)

    def followed_by(self, other: "Texts", separator: str = " ") -> "Texts":
        if not (any(self.texts) and any(other.texts)):
            return self if any(self.texts) else other
        first, codes = distinct(len(self.codes), self.codes.astype(np.int64) << 32 | other.codes)
        return Texts(codes, [separator.join(filter(None, (self[row], other[row]))) for row in first.tolist()])
