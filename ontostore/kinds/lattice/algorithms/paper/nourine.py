"""Algorithm 2: Nourine and Raynaud's generation ("A fast algorithm for building lattices", 1999).

The family is closed under one attribute after another. They unite the complements of extents; intersecting the
extents themselves is the same work, and shows the support at once.
"""

from ontostore.enumeration.bitsets import add, empty_index, intersect, slot_of
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import DONE, STOP
from ontostore.kernels.words import peek, pointer
from ontostore.kinds.lattice.algorithms.paper.problem import Concepts, Problem
from ontostore.model.sets import Array


def nourine_generation(problem: Problem) -> Concepts:
    return problem.generate(_generate, empty_index(problem.most_concepts))


@lean_kernel
def _generate(counters: Array, columns: Array, everything: Array, support: int, found: Concepts, index: Array) -> int:
    extents, intents, sizes = found
    sizes[0], count = intersect(everything, everything, extents[0]), 1
    for attribute in range(len(columns)):
        for concept in range(count):
            if peek(pointer(counters), STOP):
                return -1
            size = sizes[count] = intersect(extents[concept], columns[attribute], extents[count])
            if size == sizes[concept]:
                add(intents[concept], attribute)
            elif size >= support:
                slot = slot_of(extents[count], extents, index)
                if index[slot] < 0:
                    if count == len(sizes) - 1:
                        return -1
                    index[slot], count = count, count + 1
                    counters[DONE] = count
                # The intent grows whether the extent is new or not.
                meet = intents[index[slot]]
                for word in range(len(meet)):
                    meet[word] |= intents[concept, word]
                add(meet, attribute)
    return count
