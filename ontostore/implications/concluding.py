"""A few short rules that conclude each value of one column, by sequential covering.

Each next rule is the one that explains most of the objects that the earlier ones left, found by a beam search.
"""

import math
import time
from collections.abc import Iterator, Mapping

import numpy as np

from ontostore.errors import TooLargeError, option
from ontostore.implications.limits import Limits
from ontostore.model.answers import Implication
from ontostore.model.sets import Array

_LONGEST = 3  # attributes in a premise
_LEAST_NEW = 0.05  # the share of a value's objects that a further rule must be the first to explain
_BEAM_OBJECTS = 500_000  # the premises that are extended, times the objects: there is time for fewer in a large table

Premise = tuple[int, ...]


def concluding(
    attributes: Mapping[str, int],
    values: Mapping[str, int],
    known: int,
    min_confidence: float,
    min_support: int,
    limits: Limits,
) -> Iterator[Implication]:
    """Sets of objects are the bits of integers: those with each attribute, with each value, and with any value."""
    width = min(max(_BEAM_OBJECTS // max(known.bit_length(), 1), 10), 100)
    names, length = sorted(attributes), (known.bit_length() + 63) // 64

    def words(objects: int) -> Array:
        return np.frombuffer((objects & known).to_bytes(8 * length, "little"), np.uint64)

    extents = np.array([words(attributes[name]) for name in names], np.uint64).reshape(len(names), length)
    deadline = time.process_time() + limits.seconds
    for value, holders in values.items():
        least_new = max(math.ceil(_LEAST_NEW * holders.bit_count()), 2)
        search = _Search(extents, words(holders), min_confidence, min_support, min(least_new, min_support or least_new))
        while found := search.best(words(known), width):
            premise, members = found
            support = int(_count(members & search.holders))
            yield Implication([names[each] for each in premise], [value], support, support / int(_count(members)))
            search.left = search.left & ~members
            if time.process_time() > deadline:
                raise TooLargeError(
                    f"The search for these rules took over {limits.seconds:g} seconds. "
                    f"Try a higher {option('min_support')}, or raise {option('time_limit')}."
                )


def _count(objects: Array) -> Array:
    return np.bitwise_count(objects).sum(axis=-1, dtype=np.int32)


class _Search:
    """Sets of objects are rows of words here, so that a premise meets all attributes at once."""

    def __init__(self, extents: Array, holders: Array, min_confidence: float, min_support: int, least_new: int) -> None:
        self.extents, self.holders, self.left = extents, holders, holders
        self.min_confidence, self.min_support, self.least_new = min_confidence, min_support, least_new

    def best(self, known: Array, width: int) -> tuple[Premise, Array] | None:
        """The premise that explains most of what is left, with its objects. Of equals, the shortest and the surest."""
        usual = _count(self.holders) / max(int(_count(known)), 1)
        useful = np.arange(len(self.extents))
        beam: dict[Premise, Array] = {(): known}
        best, least = None, self.least_new
        for _ in range(_LONGEST):
            useful = useful[_count(self.extents[useful] & self.left) >= least]
            if not (beam and len(useful)):
                break
            starts, extents = list(beam.items()), self.extents[useful]
            steps = np.concatenate([self._steps(number, each[1], extents, least) for number, each in enumerate(starts)])
            new, support, size = steps[:, 2:].T
            confidence = support / size
            # A premise under which the value is no commoner than anywhere tells nothing.
            holds = (confidence >= self.min_confidence) & (confidence > usual)
            ranked = np.lexsort((-confidence, -new * np.where(holds, 1, np.log(confidence / usual)), ~holds))
            if holds.any():
                best = self._taken(starts[steps[ranked[0], 0]], useful[steps[ranked[0], 1]])
                least = int(new[ranked[0]]) + 1  # A longer premise must explain more.
            beam = {}
            for start, attribute in steps[ranked[new[ranked] >= least], :2]:
                premise, members = self._taken(starts[start], useful[attribute])
                beam[premise] = members
                if len(beam) == width:
                    break
        return best

    def _steps(self, start: int, objects: Array, extents: Array, least: int) -> Array:
        """A row for each extent that narrows the objects usefully: `start`, its number, and the three counts."""
        new = _count(extents & (objects & self.left))
        chosen = np.flatnonzero(new >= least)
        members = extents[chosen] & objects
        support, size = _count(members & self.holders), _count(members)
        rows = np.column_stack((np.full(len(chosen), start), chosen, new[chosen], support, size))
        return rows[(support >= self.min_support) & (size < _count(objects))]

    def _taken(self, start: tuple[Premise, Array], attribute: int) -> tuple[Premise, Array]:
        return tuple(sorted((*start[0], int(attribute)))), start[1] & self.extents[attribute]
