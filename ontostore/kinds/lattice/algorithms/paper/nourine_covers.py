"""Algorithm 4: Nourine and Raynaud's covers, for concepts in any order.

Every attribute outside a concept's intent leads to some subconcept. That one is a cover when as many attributes
lead to it as it adds.
"""

import numpy as np

from ontostore.enumeration.bitsets import empty_index, has, intersect, slot_of
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import DONE, STOP
from ontostore.kernels.words import peek, pointer
from ontostore.kinds.lattice.algorithms.paper.problem import Concepts, Covers, Problem
from ontostore.model.sets import Array


def nourine_covers(problem: Problem, concepts: Concepts) -> Covers:
    count = len(concepts.sizes)
    lengths = np.bitwise_count(concepts.intents).sum(axis=1, dtype=np.int64)
    memory = (empty_index(count), np.full((count, 2), -1, np.int64), np.empty_like(problem.everything))
    return problem.cover("Finding covers", _cover, concepts, problem.columns, problem.support, lengths, *memory)


@lean_kernel
def _cover(
    counters: Array,
    concepts: Concepts,
    covers: Array,
    columns: Array,
    support: int,
    lengths: Array,
    index: Array,
    tallies: Array,
    meet: Array,
) -> int:
    """A tally is the parent for which it was last counted, and the count: so each parent starts all counts anew."""
    extents, count = concepts.extents, 0
    for concept in range(len(extents)):
        index[slot_of(extents[concept], extents, index)] = concept
    for parent in range(len(extents)):
        if peek(pointer(counters), STOP):
            return -1
        counters[DONE] = parent
        extent, intent = extents[parent], concepts.intents[parent]
        for attribute in range(len(columns)):
            if has(intent, attribute) or intersect(extent, columns[attribute], meet) < support:
                continue
            child = index[slot_of(meet, extents, index)]
            ways = tallies[child, 1] + 1 if tallies[child, 0] == parent else 1
            tallies[child, 0], tallies[child, 1] = parent, ways
            if lengths[child] == lengths[parent] + ways:
                if count == len(covers):
                    return -1
                covers[count, 0], covers[count, 1], count = child, parent, count + 1
    return count
