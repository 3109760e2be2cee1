"""Which concepts of two versions are the same. A match is a place in the later one, or -1."""

from collections.abc import Container

import numpy as np

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Defined
from ontostore.model.sets import Array, Sets

# Concepts without a definition match when this share of the objects in either are in both.
_LEAST_OVERLAP = 0.5


def overlapping(earlier: Sets, later: Sets, objects: Array, least: float) -> list[tuple[int, int, float]]:
    """The pairs of sets that overlap by at least a share of the objects that both versions have, the best first."""
    from scipy import sparse

    def incidence(sets: Sets, shared: Array) -> sparse.csr_array:
        width = 1 + max(sets.members.max(initial=0), shared.max(initial=0))
        return sets.matrix(width, np.int32)[:, shared]

    ours, theirs = incidence(earlier, np.flatnonzero(objects >= 0)), incidence(later, objects[objects >= 0])
    common = (ours @ theirs.T).tocoo()
    overlap = common.data / (ours.sum(axis=1)[common.row] + theirs.sum(axis=1)[common.col] - common.data)
    # A few survivors say nothing about a set whose other members have all gone.
    overlap[4 * common.data < earlier.sizes[common.row]] = 0
    # Among equal overlaps, the pair that is nearest in size has gained the fewest strangers.
    growth = np.abs(later.sizes[common.col] - earlier.sizes[common.row])
    best = np.lexsort((common.col, common.row, growth, -overlap))[: np.count_nonzero(overlap >= least)]
    return list(zip(common.row[best].tolist(), common.col[best].tolist(), overlap[best].tolist(), strict=True))


def match_concepts(earlier: Hierarchy, later: Hierarchy, objects: Array, gone: Container[str] = ()) -> Array:
    """By id. Concepts without a definition, unless they are known to be `gone`, then also by their members."""
    matches = np.array([later.numbers.get(id, -1) for id in earlier.ids], np.int64)
    if not isinstance(earlier, Defined) and (matches < 0).any():
        taken = set(matches.tolist())
        for old, new, _ in [
            (0, 0, 1),
            *overlapping(earlier.recognised_by, later.recognised_by, objects, _LEAST_OVERLAP),
        ]:
            if matches[old] < 0 and new not in taken and earlier.ids[old] not in gone:
                matches[old] = new
                taken.add(new)
    return matches
