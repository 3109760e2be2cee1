"""Applying a scaling: which attributes each row has."""

from itertools import pairwise

import numpy as np

from ontostore.conditions.evaluation import cases
from ontostore.model.context import Context
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.model.table import Column, Table
from ontostore.threads import side_by_side

_SLOTS_AT_ONCE = 1 << 20


def apply_scaling(table: Table, scaling: Scaling) -> Context:
    """The context with all of the scaling's attributes. A column that the table lacks gives a row none."""
    position = {attribute.name: index for index, attribute in enumerate(scaling.attributes)}
    by_column = scaling.by_column()
    # The narrower the numbers, the sooner they are moved.
    dtype = np.min_scalar_type(-len(position) - 1)

    def slots_of(column: Column) -> tuple[Array, Array]:
        """Each row's case, and for each case its attributes in slots padded with -1. The last case is a gap."""
        attributes = by_column[column.name]
        codes, count, meeting = cases(column, [each.condition for each in attributes])
        numbers = np.repeat([position[each.name] for each in attributes], list(map(len, meeting)))
        has = Sets.from_pairs(np.concatenate(meeting), numbers, count)
        slots, owners = np.full((has.sizes.max(initial=0), count + 1), -1, dtype), has.owners
        slots[np.arange(len(owners)) - has.offsets[owners], owners] = has.members
        return codes, slots

    count = len(table.objects)
    coded = side_by_side(slots_of, [column for column in table.columns if column.name in by_column], count)
    width = sum(len(slots) for _, slots in coded)
    step = max(1, _SLOTS_AT_ONCE // max(width, 1))
    used = [slots[slots >= 0] for _, slots in coded if slots.size]
    in_order = all(earlier.max() < later.min() for earlier, later in pairwise(used))

    def block_at(start: int) -> Array:
        block = np.concatenate([slots.take(codes[start : start + step], axis=1) for codes, slots in coded])
        sizes[start : start + step] = (block >= 0).sum(axis=0, dtype=np.int32)
        block = block.T.copy() if in_order else np.sort(block.T)
        return block[block >= 0]

    sizes, starts = np.zeros(count, np.int32), range(0, count if width else 0, step)
    blocks = dict(zip(starts, side_by_side(block_at, starts, count), strict=True))
    offsets = offsets_of(sizes)
    members = np.empty(offsets[-1], np.int32)
    side_by_side(lambda start: np.copyto(members[offsets[start] :][: len(blocks[start])], blocks[start]), starts, count)
    return Context(table.objects, list(position), Sets(offsets, members))
