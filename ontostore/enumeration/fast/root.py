"""The context as the search reads it: only the attributes that matter, ranked, and a random weight for each row."""

from typing import Any, NamedTuple

import numpy as np

from ontostore.enumeration.fast.narrow import WIDTH
from ontostore.enumeration.fast.wide import BEGIN, END, ROW_OVERHEAD
from ontostore.enumeration.ranking import rarest_first
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import STOP, KernelPool, flat
from ontostore.kernels.words import hashed, peek, pointer
from ontostore.model.context import Context
from ontostore.model.sets import Array, offsets_of

_BRIEF_CROSSES = 1 << 21


class Root(NamedTuple):
    attributes: Any  # int32: the attribute of each rank
    rows: Any  # int64: as `narrow` has them if there are few enough ranks, and else as `wide` has
    places: Any  # int64, for wide rows: each rank's places, one rank after another
    ends: Any  # int64: 0, then where each rank's places end


def root_of(context: Context, supports: Array, support: int, pool: KernelPool, seed: int) -> Root:
    """An attribute matters if it has enough support and some object lacks it. `seed` chooses the weights."""
    objects, ranked = len(context.objects), rarest_first(supports)
    ranked = ranked[(supports[ranked] >= support) & (supports[ranked] < objects)]
    ranks = np.full(len(supports), -1, np.int32)
    ranks[ranked] = np.arange(len(ranked))
    starts = offsets_of(supports[ranked])
    cells, places = (2 * objects, 0) if len(ranked) <= WIDTH else (starts[-1] + ROW_OVERHEAD * objects, starts[-1])
    root = Root(ranked, np.empty(cells, np.int64), np.empty(places, np.int64), np.concatenate(([0], starts[:-1])))
    call = (*flat(context.rows), ranks, root, seed << 32, objects.bit_length())
    pool.run("Indexing the rows", lay_out, [call], brief=len(context.rows.members) < _BRIEF_CROSSES)
    return root


@lean_kernel
def _weight(noise: int, bits: int) -> int:
    """A row's weight. Its low `bits` hold 1, so that a sum of weights counts its rows there. The rest is random."""
    for _ in range(3):
        noise = hashed(noise ^ noise >> 29, 63)
    return (noise ^ noise >> 31) << bits | 1


@lean_kernel
def lay_out(counters: Array, offsets: Array, crosses: Array, rank_of: Array, root: Root, seed: int, bits: int) -> None:
    """Fill the root with the context's rows. `rank_of` is -1 for an attribute that does not matter."""
    rows, places, ends = pointer(root.rows), pointer(root.places), pointer(root.ends)
    members, ranks = pointer(crosses), pointer(rank_of)
    if len(root.attributes) <= WIDTH:
        for row in range(len(offsets) - 1):
            mask = 0
            for index in range(offsets[row], offsets[row + 1]):
                # A rank of -1 sets bit 63, which is cut off below.
                mask |= 1 << (ranks[members[index]] & WIDTH)
            rows[2 * row], rows[2 * row + 1] = mask & (1 << WIDTH) - 1, _weight(seed + row, bits)
        return
    # Rows are filled rank by rank, which sorts them. Meanwhile the cell of a row's weight says how far it is filled.
    end = 0
    for row in range(len(offsets) - 1):
        start, end = end, end + 2
        for index in range(offsets[row], offsets[row + 1]):
            rank = ranks[members[index]]
            if rank >= 0:
                places[ends[rank + 1]] = start
                ends[rank + 1] += 1
                end += 1
        rows[start], rows[start + 1], rows[end] = start + 2, BEGIN, END
        end += 1
    for rank in range(len(root.attributes)):
        for index in range(ends[rank], ends[rank + 1]):
            start = places[index]
            at = rows[start]
            rows[at], rows[start], places[index] = rank, at + 1, start << 32 | at
        if peek(pointer(counters), STOP):
            return
    start = 0
    while start < end:
        rows[start], start = _weight(seed + start, bits), rows[start] + 1
