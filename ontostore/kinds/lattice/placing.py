"""The most specific concepts of some rows, in memory: what the store answers in Cypher."""

import numpy as np

from ontostore.classify.holding import bits_of_sets, holding, in_no_child, sets_of_bits
from ontostore.kinds.lattice.model import Lattice
from ontostore.model.sets import Sets

_WORDS = 1 << 20  # for all concepts, at a time


def most_specific(lattice: Lattice, rows: Sets, *, left_out: bool = False) -> Sets:
    """With `left_out`, the rows are stored ones, and each is placed in what the lattice would be without it."""
    parents, sizes = lattice.parents, lattice.sizes
    step, parts = 64 * max(1, _WORDS // len(parents)), []
    if left_out:
        children = parents.owners
        tight = np.flatnonzero(sizes[parents.members] == sizes[children] + 1)
    for start in range(0, len(rows), step):
        block = rows.block(start, start + step)
        holds = holding(lattice.order.intents, bits_of_sets(block, len(lattice.attributes)), len(block))
        if left_out:
            # A concept goes with the row if that is all it has beyond a child, or if its support rests on it.
            np.bitwise_and.at(kept := holds.copy(), parents.members[tight], holds[children[tight]])
            kept[sizes <= max(lattice.pruning.min_support, 1)] = 0
            holds[1:] = kept[1:]
        parts.append(sets_of_bits(in_no_child(holds, lattice.children), len(block)))
    return Sets.chained(parts)
