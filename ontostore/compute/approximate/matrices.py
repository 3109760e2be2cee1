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
_MAX_STEPS = 3e9  # of one product: some seconds
_DENSE_SPEEDUP = 60  # multiplications that BLAS does in the time of one sparse step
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
    family = csr_array(family).sorted_indices()
    return Sets(family.indptr.astype(np.int64), family.indices.astype(np.int32))


def sizes(family: Family) -> Array:
    return np.diff(family.indptr)


def stacked(*families: Family) -> Family:
    return csr_array(vstack(families, format="csr"))


def without(family: Family, removed: Family) -> Family:
    return csr_array(family - family.multiply(removed))


def distinct_rows(*families: Family) -> tuple[Array, Array]:
    """Where each distinct row of the families, read side by side, first occurs; and which of those each row is."""
    numbers: dict[tuple[bytes, ...], int] = {}
    rows = zip(*map(sets_of, families), strict=True)
    group = np.array([numbers.setdefault(tuple(part.tobytes() for part in row), len(numbers)) for row in rows], int)
    return np.unique(group, return_index=True)[1], group


def distinct(family: Family) -> Family:
    return family[distinct_rows(family)[0]]


def _products(left: Family, right: Family) -> Iterator[tuple[int, Family]]:
    """`left @ right` in blocks of rows, each with its first row, so that a caller can stop before memory is full."""
    steps = np.concatenate(([0], np.cumsum(left @ sizes(right).astype(np.int64))))
    (rows, inner), columns = left.shape, right.shape[1]
    dense_steps = rows * columns * (1 + inner / _DENSE_SPEEDUP) if inner * columns <= _MAX_DENSE_CELLS else np.inf
    if min(steps[-1], dense_steps) > _MAX_STEPS:
        raise too_large("too long, because very many large sets overlap")
    dense = right.astype(np.float32).toarray() if dense_steps < steps[-1] else None
    block = max(1, _BLOCK_CELLS // max(inner, columns, 1))
    start = 0
    while start < rows or start == 0:
        if dense is None:
            stop = max(start + block, int(np.searchsorted(steps, steps[start] + _BLOCK_CELLS)))
            yield start, left[start:stop] @ right
        else:
            stop = start + block
            yield start, csr_array((left[start:stop].astype(np.float32).toarray() @ dense).astype(np.int32))
        start = stop


def product(left: Family, right: Family, needed: Array | None = None, limit: float = np.inf) -> Family:
    """Where `left @ right` is positive or, with `needed`, at least `needed[row]`."""
    blocks, memberships = [], 0
    for start, counts in _products(left, right):
        least = 1 if needed is None else np.repeat(needed[start : start + counts.shape[0]], sizes(counts))
        counts.data = (counts.data >= least).astype(np.int32)
        counts.eliminate_zeros()
        blocks.append(counts)
        memberships += counts.nnz
        if memberships > limit:
            check_size(0, memberships)
    return stacked(*blocks)


def transposed(family: Family) -> Family:
    return csr_array(family.T)


def meets(family: Family, others: Family) -> Array:
    """`[i, j]`: set `i` of the family shares a member with set `j` of the others."""
    return product(family, transposed(others)).astype(bool).toarray()


def subsets(family: Family) -> Array:
    """`[i, j]`: set `i` lies within set `j`."""
    within: Array = product(family, transposed(family), sizes(family)).astype(bool).toarray()
    within[sizes(family) == 0] = True
    return within
