"""The lattice of a wide context, from that of its transpose, which is the same lattice upside down.

The search does work for every attribute at every concept, so it is fastest along the shorter side.
"""

import numpy as np

from ontostore.enumeration.bitsets import packed, unpacked, words_for
from ontostore.enumeration.fast import fast_order
from ontostore.enumeration.fast.concepts import most_cells
from ontostore.enumeration.fast.narrow import WIDTH
from ontostore.enumeration.ranking import canonical_order, supports_of
from ontostore.kernels.thread_pool import KernelPool
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.order import Order
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.progress import report

_MOST_WORDS = 1 << 24
_BLOCK_WORDS = 1 << 19


def is_wide(context: Context, support: int) -> bool:
    """The transpose cannot be pruned by support, so it only pays when most of the lattice is wanted anyway."""
    objects, attributes = len(context.objects), len(context.attributes)
    enough = max(WIDTH + 1, 2.5 * objects)
    if attributes < enough or objects * words_for(attributes) > _MOST_WORDS:
        return False
    supports = supports_of(context)
    shared = supports[supports >= max(support, 2)]  # an attribute of one object costs the search little
    if len(shared) < enough:
        return False
    return support <= 1 or support <= shared.mean() / (2 if len(shared) > 16 * objects else 3)


def dual_order(context: Context, support: int, limit: int, pool: KernelPool) -> Order | None:
    """As `fast_order`, but None already if the whole lattice is past the limit."""
    dual = fast_order(
        Context(Objects.counted(len(context.attributes)), context.objects, context.columns), 0, limit + 1, pool
    )
    if dual is None:
        return None
    sizes = dual.intents.sizes
    wanted = sizes >= min(support, len(context.objects))
    kept = np.flatnonzero(wanted)
    if len(kept) > limit or dual.sizes[kept].sum(dtype=np.int64) > most_cells(limit):
        return None
    intents = Sets(offsets_of(dual.sizes[kept]), np.concatenate(_intents(context, dual.intents.take(kept))))
    numbers, covers = np.cumsum(wanted) - 1, wanted[dual.parents.members]
    children, parents = numbers[dual.parents.members[covers]], numbers[dual.parents.owners[covers]]
    return canonical_order(context, intents, sizes[kept], children, parents)


def _intents(context: Context, extents: Sets) -> list[Array]:
    """The attributes that each extent's objects share, in consecutive parts. Only the first extent may be empty."""
    rows = packed(context.rows, len(context.attributes))
    empty = int(extents.offsets[1] == 0)
    parts = [np.arange(len(context.attributes) * empty, dtype=np.int32)]
    step = max(1, _BLOCK_WORDS // rows.shape[1] // int(extents.sizes.mean() + 1))
    for first in range(empty, len(extents), step):
        report("Finding intents", first, len(extents))
        block = extents.block(first, first + step)
        parts.append(unpacked(np.bitwise_and.reduceat(rows[block.members], block.offsets[:-1])).members)
    return parts
