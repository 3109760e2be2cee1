"""The attribute/object concept hierarchy (AOC poset), without the lattice.

Its concepts are the top, each object's and each attribute's. Every intent is filed under its rarest attribute, so
the intents within a given one are found among those filed under its own attributes.
"""

import numpy as np

from ontostore.enumeration.ranking import as_bytes, canonical_order, ranks_of
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import DONE, STOP, KernelPool, flat
from ontostore.kernels.words import peek, pointer
from ontostore.model.context import Context
from ontostore.model.order import Order
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.progress import report

_STEP = "Ordering concepts"
_INTERPRETED_WORK = 2_000_000


def aoc_order(context: Context, pool: KernelPool) -> Order:
    weights = dict.fromkeys(_top_and_attribute_intents(context), 0)
    for row in as_bytes(context.rows):
        weights[row] = weights.get(row, 0) + 1
    keys = sorted(weights, key=len)
    members = np.frombuffer(b"".join(keys), ">u4").astype(np.int32)
    intents = Sets(offsets_of([len(key) // 4 for key in keys]), members)
    ranked = intents.renumbered(ranks_of(context))
    # Only the top, which is first, can be empty, and it is above all others anyway.
    others = np.arange(1, len(keys))
    filed = Sets.from_pairs(ranked.members[ranked.offsets[others]], others, len(context.attributes))

    objects = np.array([weights[key] for key in keys], np.int64)
    interpret = filed.sizes[ranked.members].sum() + len(members) < _INTERPRETED_WORK
    room = 16 * len(members) + 1
    while True:
        sizes, offsets, parents = objects.copy(), np.zeros(len(keys) + 1, np.int64), np.empty(room, np.int32)
        memory = np.zeros((3, max(len(keys), len(context.attributes))), np.int64)
        call = (*flat(ranked), *flat(filed), objects, sizes, offsets, parents, memory)
        if pool.run(_STEP, _find_parents, [call], len(keys), interpret=interpret)[0]:
            covers = Sets(offsets, parents[: offsets[-1]])
            return canonical_order(context, intents, sizes, covers.owners, covers.members)
        room *= 8


def _top_and_attribute_intents(context: Context) -> list[bytes]:
    intents = [context.intent(np.arange(len(context.objects)))]
    for attribute, objects in enumerate(context.columns):
        report("Closing attributes", attribute, len(context.attributes))
        intents.append(context.intent(objects))
    return [intent.astype(">u4").tobytes() for intent in intents]


@lean_kernel
def _find_parents(
    counters: Array,
    offsets: Array,
    members: Array,
    filed_offsets: Array,
    filed: Array,
    objects: Array,
    sizes: Array,
    parent_offsets: Array,
    parents: Array,
    memory: Array,
) -> bool:
    """Intents come shortest first. Each adds its own objects to the sizes above it. False means no room."""
    held, indirect, above = pointer(memory[0]), pointer(memory[1]), pointer(memory[2])
    written = 0
    for concept in range(1, len(objects)):
        if peek(pointer(counters), STOP):
            break
        counters[DONE] = concept
        start, stop = offsets[concept], offsets[concept + 1]
        for at in range(start, stop):
            held[members[at]] = concept
        above[0], count = 0, 1
        for at in range(start, stop):
            for index in range(filed_offsets[members[at]], filed_offsets[members[at] + 1]):
                other = filed[index]
                theirs, end = offsets[other], offsets[other + 1]
                if end - theirs >= stop - start:
                    break
                while theirs < end and held[members[theirs]] == concept:
                    theirs += 1
                if theirs == end:
                    above[count], count = other, count + 1
        for index in range(count):
            sizes[above[index]] += objects[concept]
            for at in range(parent_offsets[above[index]], parent_offsets[above[index] + 1]):
                indirect[parents[at]] = concept
        if written + count > len(parents):
            return False
        for index in range(count):
            if indirect[above[index]] != concept:
                parents[written], written = above[index], written + 1
        parent_offsets[concept + 1] = written
    return True
