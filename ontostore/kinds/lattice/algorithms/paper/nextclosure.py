"""Algorithm 1: Ganter's NextClosure ("Two basic algorithms in concept analysis", 1984).

It lists the intents in lectic order. The one after B is the closure of (B below k) + k, for the greatest attribute
k outside B whose closure adds nothing below k.
"""

import numpy as np

from ontostore.enumeration.bitsets import add, has, intersect, supersets
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import DONE, STOP
from ontostore.kernels.words import peek, pointer
from ontostore.kinds.lattice.algorithms.paper.problem import Concepts, Problem
from ontostore.model.sets import Array


def next_closure(problem: Problem) -> Concepts:
    return problem.generate(_generate, np.zeros((3, len(problem.columns) + 2), np.int64))


@lean_kernel
def _generate(counters: Array, columns: Array, everything: Array, support: int, found: Concepts, memory: Array) -> int:
    extents, intents, sizes = found
    # The path is the attributes k that led to B, with the concept that each gave. The last one below a candidate
    # has the extent of the part of B below it, which therefore need not be derived again.
    closure, path_attributes, path_concepts = memory[0], memory[1], memory[2]
    sizes[0] = intersect(everything, everything, extents[0])
    length = supersets(extents[0], columns, closure)
    count, depth, attribute = 0, 0, -1
    while count < len(sizes) - 1 and not peek(pointer(counters), STOP):
        for index in range(length):
            add(intents[count], closure[index])
        path_attributes[depth], path_concepts[depth] = attribute, count
        current = intents[count]
        count = counters[DONE] = count + 1
        attribute = len(columns)
        while True:
            attribute -= 1
            if attribute < 0:
                return count
            if has(current, attribute):
                depth -= int(attribute == path_attributes[depth])
                continue
            sizes[count] = intersect(extents[path_concepts[depth]], columns[attribute], extents[count])
            if sizes[count] >= support:
                length, least_new = supersets(extents[count], columns, closure), 0
                while has(current, closure[least_new]):
                    least_new += 1
                if closure[least_new] == attribute:
                    depth += 1
                    break
    return -1
