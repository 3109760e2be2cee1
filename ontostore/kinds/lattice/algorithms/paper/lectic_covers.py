"""Algorithm 3: covers from intents in lectic order, where every subconcept comes after its superconcepts.

The first later intent that contains B is a cover, and strikes out all that contain it in turn; and so on.
"""

import numpy as np

from ontostore.enumeration.bitsets import supersets
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import DONE, STOP
from ontostore.kernels.words import peek, pointer
from ontostore.kinds.lattice.algorithms.paper.problem import Concepts, Covers, Problem
from ontostore.model.sets import Array


def lectic_covers(problem: Problem, concepts: Concepts) -> Covers:
    memory = np.full((3, len(concepts.sizes)), -1, np.int64)
    return problem.cover("Comparing intents", _cover, concepts, memory, np.empty_like(concepts.intents))


@lean_kernel
def _cover(counters: Array, concepts: Concepts, covers: Array, memory: Array, below_intents: Array) -> int:
    intents, count = concepts.intents, 0
    below, further, struck = memory[0], memory[1], memory[2]
    for parent in range(len(intents)):
        counters[DONE] = parent
        length = supersets(intents[parent], intents[parent + 1 :], below)
        for index in range(length):
            intent = intents[parent + 1 + below[index]]
            for word in range(len(intent)):
                below_intents[index, word] = intent[word]
        for index in range(length):
            if struck[index] != parent:
                if count == len(covers) or peek(pointer(counters), STOP):
                    return -1
                covers[count, 0], covers[count, 1], count = parent + 1 + below[index], parent, count + 1
                for other in range(supersets(below_intents[index], below_intents[index:length], further)):
                    struck[index + further[other]] = parent
    return count
