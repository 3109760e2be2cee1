"""A family of sets of small integers, in two flat arrays."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Array = NDArray[Any]


def offsets_of(sizes: ArrayLike) -> Array:
    return np.concatenate(([0], np.cumsum(sizes, dtype=np.int64)))


def within(values: Array, count: int, least: int, stop: float) -> bool:
    return values.shape == (count,) and bool(((values >= least) & (values < stop)).all())


def reversed_matches(matches: Array, count: int) -> Array:
    """From places among `count` others, or -1, to the place that leads to each of those."""
    back = np.full(count, -1, np.int64)
    back[matches[matches >= 0]] = np.flatnonzero(matches >= 0)
    return back


def distinct(count: int, *keys: Array) -> tuple[Array, Array]:
    """Of `count` rows, one for each combination of keys that occurs, and for every row the place of its own."""
    places = np.zeros(count, np.int64)
    for position, key in enumerate(keys):
        own = np.searchsorted(np.unique(key), key)
        places = distinct(count, places * count + own)[1] if position else own
    chosen = np.zeros(places.max(initial=-1) + 1, np.int64)
    chosen[places] = np.arange(count)
    return chosen, places


def hashes_of(texts: Iterable[str]) -> Array:
    """64 bits for each text, which hold only within this process."""
    return np.fromiter(map(hash, texts), np.int64).view(np.uint64)


def mixed(hashes: Array, values: Array) -> Array:
    """64-bit hashes, changed in place to depend on one more value each."""
    hashes ^= values
    hashes += np.uint64(0x9E3779B97F4A7C15)
    for factor in (0xBF58476D1CE4E5B9, 0x94D049BB133111EB):
        hashes ^= hashes >> np.uint64(31)
        hashes *= np.uint64(factor)
    return hashes


@dataclass(frozen=True, eq=False)
class Sets:
    """Set `i` is `members[offsets[i]:offsets[i + 1]]`, ascending: the compressed sparse row layout."""

    offsets: Array  # int64
    members: Array  # int32

    @staticmethod
    def of(sets: Iterable[Iterable[int]]) -> "Sets":
        lists = [sorted(set(members)) for members in sets]
        return Sets(offsets_of([len(members) for members in lists]), np.fromiter(chain(*lists), np.int32))

    @staticmethod
    def joined(parts: Sequence[Array]) -> "Sets":
        """From one or more arrays that are ascending already."""
        return Sets(offsets_of([len(part) for part in parts]), np.concatenate(parts).astype(np.int32))

    @staticmethod
    def empty(count: int) -> "Sets":
        return Sets(np.zeros(count + 1, np.int64), np.zeros(0, np.int32))

    @staticmethod
    def singles(members: Array) -> "Sets":
        return Sets(np.arange(len(members) + 1, dtype=np.int64), members.astype(np.int32))

    @staticmethod
    def chained(families: Sequence["Sets"]) -> "Sets":
        """The sets of one family after those of another."""
        families = families or [Sets.empty(0)]
        sizes, members = [each.sizes for each in families], [each.members for each in families]
        return Sets(offsets_of(np.concatenate(sizes)), np.concatenate(members))

    @staticmethod
    def from_dense(matrix: Array) -> "Sets":
        return Sets(offsets_of(np.count_nonzero(matrix, axis=1)), np.nonzero(matrix)[1].astype(np.int32))

    @staticmethod
    def from_pairs(owners: Array, members: Array, count: int) -> "Sets":
        """`count` sets from distinct (set, member) pairs in any order."""
        keys = np.sort(owners.astype(np.int64) << 32 | members)
        return Sets(offsets_of(np.bincount(owners, minlength=count)), keys.astype(np.int32))

    @staticmethod
    def from_keys(keys: Array, count: int) -> "Sets":
        """From `keys` in any order, which may repeat."""
        keys = np.sort(keys)
        keys = keys[np.diff(keys, prepend=-1) > 0]
        return Sets(offsets_of(np.bincount(keys >> 32, minlength=count)), keys.astype(np.int32))

    @property
    def keys(self) -> Array:
        """One number for each pair of a set and a member."""
        return self.owners.astype(np.int64) << 32 | self.members

    def __or__(self, other: "Sets") -> "Sets":
        return Sets.from_keys(np.append(self.keys, other.keys), len(self))

    def __and__(self, other: "Sets") -> "Sets":
        return self.keeping(np.isin(self.keys, other.keys))

    def __sub__(self, other: "Sets") -> "Sets":
        return self.keeping(~np.isin(self.keys, other.keys))

    def through(self, others: "Sets") -> "Sets":
        """For each set, the union of the other sets that its members number."""
        step = others.take(self.members)
        return Sets.from_keys(self.owners.astype(np.int64)[step.owners] << 32 | step.members, len(self))

    def reached(self, links: "Sets") -> "Sets":
        """For each set, all that one or more links lead to from its members. The links must not run in a circle."""
        steps = [self.through(links)]
        while len(steps[-1].members):
            steps.append(steps[-1].through(links))
        return Sets.from_keys(np.concatenate([each.keys for each in steps]), len(self))

    def with_reached(self, links: "Sets") -> "Sets":
        return self | self.reached(links)

    def matrix(self, width: int, dtype: type = np.float32) -> "csr_array":
        """A row for each set, with a one for each member."""
        from scipy.sparse import csr_array  # Most commands never need it, and it is slow to load.

        return csr_array((np.ones(len(self.members), dtype), self.members, self.offsets), (len(self), width))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> Array:
        return self.members[self.offsets[index] : self.offsets[index + 1]]

    def __iter__(self) -> Iterator[Array]:
        return (self.members[start:stop] for start, stop in pairwise(self.offsets.tolist()))

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Sets)
            and np.array_equal(self.offsets, other.offsets)
            and np.array_equal(self.members, other.members)
        )

    @property
    def sizes(self) -> Array:
        return np.diff(self.offsets)

    @property
    def owners(self) -> Array:
        """For each entry of `members`, the set that it is in."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def transposed(self, universe: int) -> "Sets":
        """For each of `universe` possible members, the sets that hold it."""
        return Sets.from_pairs(self.members, self.owners, universe)

    @property
    def hashes(self) -> Array:
        """64 bits for each set, which only those share that list the same members in the same order."""
        places = np.arange(len(self.members)) - np.repeat(self.offsets[:-1], self.sizes)
        return self._summed(mixed(np.zeros(len(places), np.uint64), (places << 32 | self.members).view(np.uint64)))

    def sums(self, hashes: Array) -> Array:
        """From 64 bits for each possible member, 64 for each set."""
        return self._summed(hashes[self.members])

    def differs(self, other: "Sets", goes_to: Array, came_from: Array) -> Array:
        """For each of the other sets, whether it is not the one of these that it `came_from`, or else empty.

        `goes_to` gives the number that each possible member has there, or -1.
        """
        places = np.arange(max(goes_to.max(initial=0), other.members.max(initial=0)) + 2, dtype=np.uint64)
        marks = mixed(np.zeros_like(places), places)
        return np.append(self.sums(marks[goes_to]), np.zeros(1, np.uint64))[came_from] != other.sums(marks)

    def _summed(self, entries: Array) -> Array:
        return np.diff(np.concatenate((np.zeros(1, np.uint64), np.cumsum(entries)))[self.offsets])

    def places(self, indices: Array) -> "Sets":
        """For each of those sets, where its entries are in `members`."""
        starts = self.offsets[indices]
        sizes = self.offsets[indices + 1] - starts
        offsets = offsets_of(sizes)
        return Sets(offsets, np.repeat(starts - offsets[:-1], sizes) + np.arange(offsets[-1]))

    def take(self, indices: Array) -> "Sets":
        places = self.places(indices)
        return Sets(places.offsets, self.members[places.members])

    def keeping(self, kept: Array) -> "Sets":
        """Only the entries of `members` that are in the mask."""
        return Sets(offsets_of(kept)[self.offsets], self.members[kept])

    def in_order(self, order: Array) -> "Sets":
        """As lists that are no longer ascending, but follow an order of all possible members."""
        if self.sizes.max(initial=0) < 2:
            return self
        return Sets(self.offsets, order[self.renumbered(np.argsort(order)).members].astype(np.int32))

    def block(self, start: int, stop: int) -> "Sets":
        """Sets `start` to `stop`, without copying their members."""
        offsets = self.offsets[start : stop + 1]
        return Sets(offsets - offsets[0], self.members[offsets[0] : offsets[-1]])

    def renumbered(self, new_numbers: Array) -> "Sets":
        return Sets.from_pairs(self.owners, new_numbers[self.members], len(self))

    def minus(self, others: "Sets", partners: Array) -> "Sets":
        """Each set without the members of its partner, which is set `partners[i]` of `others`."""
        width = 1 + int(max(self.members.max(initial=0), others.members.max(initial=0)))
        # A block of sets at a time is marked in one flat table that stays in the cache.
        step = max(1, 2**20 // width)
        marked = np.zeros(min(step, len(self)) * width, bool)
        kept = np.ones(len(self.members), bool)
        for start in range(0, len(self), step):
            mine, theirs = self.block(start, start + step), others.take(partners[start : start + step])
            marks = theirs.owners * width + theirs.members
            marked[marks] = True
            first = self.offsets[start]
            kept[first : first + len(mine.members)] = ~marked[mine.owners * width + mine.members]
            marked[marks] = False
        return self.keeping(kept)

    def count_in(self, mask: Array) -> Array:
        """How many of each set's members are in the mask. Given whole numbers for a mask, it sums them exactly."""
        return np.diff(offsets_of(mask[self.members])[self.offsets])

    def fits(self, count: int, universe: int) -> bool:
        """Whether these are `count` well-formed sets of numbers below `universe`. What a file holds may not be."""
        if len(self) != count or self.sizes.min(initial=0) < 0 or self.members.shape != (self.offsets[-1],):
            return False
        ascending = (np.diff(self.members) > 0) | (np.diff(self.owners) > 0)
        return within(self.members, len(self.members), 0, universe) and bool(ascending.all())

    def nested(self, smaller: Array, larger: Array) -> bool:
        """Whether each of the `smaller` sets lies within the `larger` one in the same place."""
        step = max(1, 2**21 // int(self.sizes.max(initial=1) or 1))
        return not any(
            len(self.take(smaller[start : start + step]).minus(self, larger[start : start + step]).members)
            for start in range(0, len(smaller), step)
        )

    def to_dense(self, universe: int) -> Array:
        matrix = np.zeros((len(self), universe), bool)
        matrix[self.owners, self.members] = True
        return matrix

    def lists(self, names: Sequence[str] | None = None) -> list[list[Any]]:
        """The sets as Python lists: of the members' names, if given."""
        flat = (self.members if names is None else np.array(names, object)[self.members]).tolist()
        return [flat[start:stop] for start, stop in pairwise(self.offsets.tolist())]
