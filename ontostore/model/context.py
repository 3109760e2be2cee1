"""A formal context: which object has which attributes."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ontostore.model.condition import Condition
from ontostore.model.objects import Objects
from ontostore.model.scaling import Attribute, Scaling
from ontostore.model.sets import Array, Sets


def bits_of(chosen: Array) -> int:
    """A boolean for each object, as the bits of an integer."""
    return int.from_bytes(np.packbits(chosen, bitorder="little"), "little")


def places_of_bits(bits: int) -> Array:
    packed = bits.to_bytes((bits.bit_length() + 7) // 8, "little")
    return np.flatnonzero(np.unpackbits(np.frombuffer(packed, np.uint8), bitorder="little").view(bool))


@dataclass(frozen=True, eq=False)
class Context:
    objects: Objects
    attributes: Sequence[str]  # clean and distinct
    rows: Sets  # each object's attributes
    notes: tuple[str, ...] = ()  # what the reader decided that the user should know; not stored

    @cached_property
    def columns(self) -> Sets:
        """Each attribute's objects."""
        return self.rows.transposed(len(self.attributes))

    @cached_property
    def scaling(self) -> Scaling:
        """Each attribute as a column of crosses."""
        return Scaling(tuple(Attribute(name, Condition(name, "cross")) for name in self.attributes))

    @cached_property
    def _column_bits(self) -> dict[int, int]:
        return {}

    def extent_bits(self, attributes: Iterable[int]) -> int:
        """The objects that have all the attributes, as the bits of an integer."""
        bits = (1 << len(self.objects)) - 1
        for attribute in attributes:
            if attribute not in self._column_bits:
                column = np.zeros(len(self.objects), bool)
                column[self.columns[attribute]] = True
                self._column_bits[attribute] = bits_of(column)
            bits &= self._column_bits[attribute]
        return bits

    def extent(self, attributes: Iterable[int]) -> Array:
        """The objects that have all the attributes."""
        return places_of_bits(self.extent_bits(attributes))

    def first_of_extent(self, attributes: Iterable[int], count: int) -> list[int]:
        bits = self.extent_bits(attributes)
        first: list[int] = []
        while bits and len(first) < count:
            rest = bits & (bits - 1)
            first.append((bits ^ rest).bit_length() - 1)
            bits = rest
        return first

    def intent(self, objects: Array) -> Array:
        """The attributes that all the objects have."""
        counts = np.bincount(self.rows.take(objects).members, minlength=len(self.attributes))
        return np.flatnonzero(counts == len(objects))
