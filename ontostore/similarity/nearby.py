"""The stored objects around each of some new ones, as arrays."""

from dataclasses import dataclass, replace

import numpy as np

from ontostore.model.sets import Array, Sets
from ontostore.similarity.words import Words


@dataclass(frozen=True, eq=False)
class Candidates:
    """For each new object, the stored ones whose labels may vote. Equal rows come as one group."""

    groups: Sets  # the rows of each group
    near: Sets  # for each new object, some groups, in no particular order
    ranks: Array  # for each of those, how many objects are nearer
    own: Array | None = None  # where the objects are stored ones, their rows, which do not vote
    own_groups: Array | None = None
    weights: Array | None = None  # for each of the near groups, what one of its rows counts, if that is not by rank

    def keeping(self, kept: Array) -> "Candidates":
        weights = None if self.weights is None else self.weights[kept]
        return replace(self, near=self.near.keeping(kept), ranks=self.ranks[kept], weights=weights)

    @staticmethod
    def of(neighbours: Sets, count: int) -> "Candidates":
        """Some of `count` stored objects, all of one rank."""
        return Candidates(Sets.singles(np.arange(count)), neighbours, np.zeros(len(neighbours.members), np.int64))


@dataclass(frozen=True, eq=False)
class Nearby:
    neighbours: Sets  # for each new object, the nearest first
    distances: Array | None  # of those, unless they were named and not measured
    candidates: Candidates
    scant: Array  # the row lacks most columns
    lacking: Array  # if it lacks more of them than stored rows usually do, their share of all weight
    repeats: Array  # it equals a stored row
    far: Array  # it lies far outside the distances seen among the stored rows
    words: tuple[Words, ...] = ()  # the new objects' own

    @staticmethod
    def named(neighbours: list[int], count: int, own: int = -1) -> "Nearby":
        """One object that is like some of `count` stored ones."""
        near, no = Sets.joined([np.array(neighbours)]), np.zeros(1, bool)
        return Nearby(near, None, Candidates.of(near.keeping(near.members != own), count), no, np.zeros(1), no, no)
