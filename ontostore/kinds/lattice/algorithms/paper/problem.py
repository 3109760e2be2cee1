"""What the paper's algorithms are given, and what they pass to one another."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from ontostore.enumeration.bitsets import words_for
from ontostore.kernels.thread_pool import KernelPool
from ontostore.model.sets import Array


class Concepts(NamedTuple):
    extents: Any  # bit sets, a row for each concept
    intents: Any
    sizes: Any


# Rows of (child, parent).
Covers = Array


@dataclass(frozen=True)
class Problem:
    columns: Array  # each attribute's objects, as bit sets
    everything: Array  # all objects
    support: int  # at least 1: a concept without objects is added afterward
    most_concepts: int
    most_covers: int
    pool: KernelPool
    interpret: bool

    def room_for_concepts(self) -> Concepts:
        """One row more than can be needed, for the candidate at hand."""
        rows = self.most_concepts + 1
        return Concepts(
            np.zeros((rows, len(self.everything)), np.int64),
            np.zeros((rows, words_for(len(self.columns))), np.int64),
            np.zeros(rows, np.int64),
        )

    def generate(self, kernel: Callable[..., int], *memory: Array) -> Concepts:
        concepts = self.room_for_concepts()
        arguments = (self.columns, self.everything, self.support, concepts, *memory)
        count = self._count("Finding concepts", kernel, arguments, self.most_concepts)
        return Concepts(*(array[:count] for array in concepts))

    def cover(self, step: str, kernel: Callable[..., int], concepts: Concepts, *arguments: Any) -> Covers:
        covers = np.empty((self.most_covers, 2), np.int32)
        return covers[: self._count(step, kernel, (concepts, covers, *arguments), len(concepts.sizes))]

    def _count(self, step: str, kernel: Callable[..., int], arguments: tuple[Any, ...], total: int) -> int:
        [count] = self.pool.run(step, kernel, [arguments], total, interpret=self.interpret)
        assert count >= 0, "a kernel found more than there is"
        return count
