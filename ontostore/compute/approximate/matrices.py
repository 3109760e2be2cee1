"""Families of sets as sparse 0/1 matrices, a set to a row, and the limits on their size."""

from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array, vstack

from ontostore.errors import TooLargeError
from ontostore.model.sets import Array, Sets

Family: TypeAlias = csr_array

MAX_CONCEPTS = 10_000
MAX_MEMBERSHIPS = 30_000_000
_MAX_STEPS = 1.5e9  # of one product: some seconds
_DENSE_SPEEDUP = 200  # multiplications that BLAS does in the time of one sparse step
_MAX_DENSE_CELLS = 120_000_000
_BLOCK_CELLS = 8_000_000


def too_large(what: str) -> TooLargeError:
    return TooLargeError(
        f"This would take {what}. Use the `clusters` method on a table, or give fewer objects, fewer sets "
        "or a tighter similarity."
    )


def check_size(sets: int, memberships: int = 0) -> None:
    if sets > MAX_CONCEPTS:
        raise too_large(f"more than {MAX_CONCEPTS:,} concepts")
    if memberships > MAX_MEMBERSHIPS:
        raise too_large(f"more than {MAX_MEMBERSHIPS:,} memberships of objects in concepts")


def family_of(sets: Sets, universe: int) -> Family:
    return csr_array((np.ones(len(sets.members), np.int32), sets.members, sets.offsets), (len(sets), universe))


def sets_of(family: Family) -> Sets:
    family = family if family.has_sorted_indices else family.tocsc().tocsr()  # twice over is quicker than sorting
    return Sets(family.indptr.astype(np.int64), family.indices.astype(np.int32))


def sizes(family: Family) -> Array:
    return np.diff(family.indptr)


def stacked(*families: Family) -> Family:
    return csr_array(vstack(families, format="csr"))


def without(family: Family, removed: Family) -> Family:
    return csr_array(family - family.multiply(removed))


def fingerprints(family: Family, ranks: Array | None = None, seed: int = 0) -> Array:
    """For each set, the sum of 64 random bits for each member or its rank. A negative rank counts for nothing."""
    ranks = np.arange(family.shape[1]) if ranks is None else ranks
    return family @ np.append(np.random.PCG64(seed).random_raw(ranks.max() + 1), np.uint64(0))[ranks].view(np.int64)


def distinct_rows(*families: Family) -> tuple[Array, Array]:
    """Where each distinct row of the families, read side by side, first occurs; and which of those each row is."""
    # 128 bits tell sets apart as surely as a concept's id does.
    keys = np.column_stack([fingerprints(family, seed=seed) for family in families for seed in range(2)])
    return np.unique(keys, axis=0, return_index=True, return_inverse=True)[1:]


def distinct(family: Family) -> Family:
    return family[distinct_rows(family)[0]]


def from_dense(matrix: Array) -> Family:
    return family_of(Sets.from_dense(matrix), matrix.shape[1])


def _products(left: Family, right: Family, needed: Array | None) -> Iterator[Family | Array]:
    """Where `left @ right` is positive, or at least `needed[row]`: in blocks of rows, each sparse or dense."""
    steps = np.concatenate(([0], np.cumsum(left @ sizes(right).astype(np.int64))))
    (rows, inner), columns = left.shape, right.shape[1]
    dense_steps = rows * columns * (1 + inner / _DENSE_SPEEDUP) if inner * columns <= _MAX_DENSE_CELLS else np.inf
    if min(steps[-1], dense_steps) > _MAX_STEPS:
        raise too_large("too long, because very many large sets overlap")
    dense = right.toarray().astype(np.float32) if dense_steps < steps[-1] else None
    needed = np.ones(rows, np.int32) if needed is None else needed.clip(1)
    block, start = max(1, _BLOCK_CELLS // max(inner, columns, 1)), 0
    while start < rows or start == 0:
        if dense is None:
            stop = max(start + block, int(np.searchsorted(steps, steps[start] + _BLOCK_CELLS)))
            counts = left[start:stop] @ right
            counts.data = (counts.data >= np.repeat(needed[start:stop], sizes(counts))).astype(np.int32)
            counts.eliminate_zeros()
            yield counts
        else:
            stop = start + block
            yield left[start:stop].toarray().astype(np.float32) @ dense >= needed[start:stop, None].astype(np.float32)
        start = stop


def product(left: Family, right: Family, needed: Array | None = None, limit: float = np.inf) -> Family:
    """Where `left @ right` is positive or, with `needed`, at least `needed[row]`. Past the limit it is refused."""
    blocks, memberships = [], 0
    for block in _products(left, right, needed):
        blocks.append(from_dense(block) if isinstance(block, np.ndarray) else block)
        if (memberships := memberships + blocks[-1].nnz) > limit:
            check_size(0, memberships)
    return stacked(*blocks)


def transposed(family: Family) -> Family:
    return csr_array(family.T)


def meets(family: Family, others: Family, needed: Array | None = None) -> Array:
    """`[i, j]`: set `i` of the family shares a member, or `needed[i]` of them, with set `j` of the others."""
    blocks = _products(family, transposed(others), needed)
    return np.vstack([block if isinstance(block, np.ndarray) else block.toarray() > 0 for block in blocks])


def subsets(family: Family) -> Array:
    """`[i, j]`: set `i` lies within set `j`."""
    return meets(family, family, sizes(family)) | (sizes(family) == 0)[:, None]
