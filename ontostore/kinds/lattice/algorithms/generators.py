"""The few attributes that name each concept.

A concept that introduces attributes is named by the first of those. Any other is named by what is left of its
intent after dropping, from the commonest attribute to the rarest, each one that its extent does not depend on.
"""

from itertools import accumulate
from operator import and_

import numpy as np

from ontostore.enumeration.auto import uses_machine_code
from ontostore.enumeration.ranking import ranks_of, rarest_first, supports_of
from ontostore.kernels import lean_kernel
from ontostore.kernels.sorting import sort_items
from ontostore.kernels.thread_pool import DONE, NEXT, STOP, KernelPool, flat
from ontostore.kernels.words import advanced, fetch_add, peek, pointer, prefetch
from ontostore.model.context import Context
from ontostore.model.order import Order
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.progress import report

MOST_INTRODUCED = 3
_STEP = "Naming concepts"
_TASK = 1024


def generators_of(context: Context, order: Order, pool: KernelPool, *, all_parents: bool = True) -> Sets:
    """`all_parents` says that no concept above a kept one was pruned."""
    if all_parents and uses_machine_code():
        return generators_by_parents(context, order, pool)
    return generators_by_extents(context, order)


def generators_by_extents(context: Context, order: Order) -> Sets:
    supports, ranks = supports_of(context).tolist(), ranks_of(context).tolist()
    everything = context.extent_bits([])
    columns = {a: context.extent_bits([a]) for a in set(order.intents.members.tolist())}
    names = []
    for concept, (members, size) in enumerate(zip(order.intents, order.sizes.tolist(), strict=True)):
        if concept % _TASK == 0:
            report(_STEP, concept, len(order.sizes))
        intent = members.tolist()
        name = [attribute for attribute in intent if supports[attribute] == size][:MOST_INTRODUCED]
        if not name:
            intent.sort(key=ranks.__getitem__)
            rarer = []  # the extents of ever more of the rarest attributes, while they are too large
            for extent in accumulate(map(columns.__getitem__, intent), and_, initial=everything):
                if extent.bit_count() == size:
                    break
                rarer.append(extent)
            kept = everything
            for attribute, without in reversed(list(zip(intent, rarer, strict=False))):
                if not name or (without & kept).bit_count() > size:
                    name.append(attribute)
                    kept &= columns[attribute]
        names.append(name)
    return Sets.of(names)


def generators_by_parents(context: Context, order: Order, pool: KernelPool) -> Sets:
    """The same without extents: a part of an intent generates it when no parent has all of that part."""
    supports = supports_of(context)
    chosen, counts = np.zeros(len(order.intents.members), bool), np.zeros(len(order.sizes), np.int32)
    shared = (*flat(order.intents), *flat(order.parents), order.sizes, supports, rarest_first(supports))
    width = max(len(supports), int(order.parents.sizes.max())) + 1
    calls = [(*shared, chosen, counts, np.zeros((5, width), np.int64)) for _ in range(pool.threads)]
    pool.run(_STEP, _choose, calls, len(counts))
    return Sets(offsets_of(counts), order.intents.members[np.flatnonzero(chosen)])


@lean_kernel
def _choose(
    counters: Array,
    intent_offsets: Array,
    intent_members: Array,
    parent_offsets: Array,
    parent_members: Array,
    sizes: Array,
    supports: Array,
    ranked: Array,
    chosen: Array,
    counts: Array,
    memory: Array,
) -> None:
    shared, offsets, members = pointer(counters), pointer(intent_offsets), pointer(intent_members)
    attributes, ranks, by_rank = pointer(ranked), pointer(memory[0]), pointer(memory[1])
    held, named, demands = pointer(memory[2]), pointer(memory[3]), pointer(memory[4])
    for rank in range(len(ranked)):
        ranks[attributes[rank]] = rank
    while True:
        first = fetch_add(shared, NEXT, _TASK)
        if first >= len(sizes) or peek(shared, STOP):
            return
        shared[DONE] = first
        for concept in range(first, min(first + _TASK, len(sizes))):
            start, length, count = offsets[concept], offsets[concept + 1] - offsets[concept], 0
            parents = advanced(pointer(parent_members), parent_offsets[concept])
            parent_count = parent_offsets[concept + 1] - parent_offsets[concept]
            for index in range(parent_count):
                prefetch(members, offsets[parents[index]])
            for index in range(length):
                attribute = members[start + index]
                by_rank[index] = ranks[attribute]
                if supports[attribute] == sizes[concept] and count < MOST_INTRODUCED:
                    named[attribute], count = 1, count + 1
            if count == 0:
                # Each parent demands the rarest attribute that it lacks, unless it lacks a commoner one of the name.
                sort_items(by_rank, length)
                for index in range(parent_count):
                    parent, rarest = parents[index], 0
                    stamp = parent_offsets[concept] + index + 1
                    for at in range(offsets[parent], offsets[parent + 1]):
                        held[ranks[members[at]]] = stamp
                    while held[by_rank[rarest]] == stamp:
                        rarest += 1
                    demands[index] = by_rank[rarest] << 32 | parent
                sort_items(demands, parent_count)
                for index in range(parent_count - 1, -1, -1):
                    parent, attribute, has = demands[index] & 0xFFFFFFFF, attributes[demands[index] >> 32], 0
                    if not named[attribute]:
                        for at in range(offsets[parent], offsets[parent + 1]):
                            has += named[members[at]]
                        if has == count:
                            named[attribute], count = 1, count + 1
            counts[concept] = count
            for at in range(start, start + length):
                chosen[at], named[members[at]] = named[members[at]] != 0, 0
