"""Covers from the search tree alone, without reading a row.

Write C + a for the concept that adding attribute a to C leads to. The tree holds C + a only for C's suffix. But if
C is the child P + i, and a is earlier than i, then C + a = (P + a) + i, and i is in the suffix or the intent of
P + a. So one walk down the tree finds C + a for every a. Nourine and Raynaud's count then picks the covers: D is
one when all the attributes that it adds to C lead to it.
"""

from typing import Any, NamedTuple

from ontostore.enumeration.fast.inherit import (
    CONCEPT,
    FIRST,
    FREE,
    LAST,
    ONE_ATTRIBUTE,
    STACK_ENTRY_CELLS,
    TARGET_MASK,
    Handover,
    gather,
    merge_entries,
    scatter,
)
from ontostore.enumeration.fast.numbering import Numbering, StepIndex
from ontostore.enumeration.fast.tree import (
    HEADER_CELLS,
    INTENT_LENGTH,
    OUT_OF_RECORDS,
    OUT_OF_SCRATCH,
    STEP_CELLS,
    STEP_COUNT,
    Tree,
)
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import DONE, NEXT, STOP, USED
from ontostore.kernels.words import advanced, fetch_add, peek, pointer, prefetch
from ontostore.model.sets import Array

COVER_CHUNK = 8192


class Children(NamedTuple):
    starts: Any  # int64: by final number, where the concept's list is
    lists: Any  # int32: a length, then that many final numbers


@lean_kernel
def find_covers(
    counters: Array,
    found: Tree,
    numbering: Numbering,
    step_index: StepIndex,
    bottom: int,
    intents: Array,
    children: Children,
    attribute_zeros: Array,
    stack: Array,
    concept_memory: Array,
    memory: Array,
) -> None:
    """One thread's part: each concept's lower covers, and its intent in its final place.

    `bottom` is the final number of a concept without objects, or -1."""
    shared, targets, cursors = pointer(counters), pointer(memory), pointer(attribute_zeros)
    records, starts, positions = pointer(found.records), pointer(found.starts), pointer(numbering.positions)
    tree = Tree(pointer(found.keys), starts, pointer(found.lengths), pointer(found.branches), records)
    lists, waiting, unexplained = pointer(children.lists), pointer(stack), pointer(concept_memory)
    for concept in range(len(concept_memory)):
        unexplained[concept] = tree.lengths[concept]
    out = out_end = done = height = branch_count = 0
    concept, first, last, free, newest = 0, 1, 1, 1, len(found.keys) - 1
    while True:
        record = advanced(records, starts[concept])
        length, step_count = record[INTENT_LENGTH], record[STEP_COUNT]
        steps = advanced(record, HEADER_CELLS + length)
        sparse = step_count > 0 and pointer(step_index.bits)[steps[0]] == 0
        if sparse:
            last = first + merge_entries(advanced(targets, first), last - first, unexplained, tree.lengths)
        # The targets of all attributes: the prefix's list has room behind it for the suffix's.
        end, child_count = last + step_count, 0
        if end > len(memory):
            shared[STOP] = OUT_OF_SCRATCH
            return
        free = max(free, end)
        for index in range(step_count):
            targets[last + index] = ONE_ATTRIBUTE | steps[STEP_CELLS * index + 1]
            child_count += steps[STEP_CELLS * index + 2]

        # Every thread starts at the top, but only the first to arrive writes its covers.
        if concept or fetch_add(shared, NEXT + 1, 1) == 0:
            if out + end - first + 2 > out_end:
                needed = end - first + COVER_CHUNK
                out = fetch_add(shared, USED, needed)
                out_end = out + needed
                if out_end > len(children.lists):
                    shared[STOP] = OUT_OF_RECORDS
                fetch_add(shared, DONE, done)
                done = 0
                if peek(shared, STOP):
                    return
            head, position = out, positions[concept]
            intent = advanced(pointer(intents), pointer(numbering.offsets)[position])
            # Final places are scattered, but concepts come in nearly the order of their numbers.
            soon, later = positions[min(concept + 2, newest)], positions[min(concept + 4, newest)]
            prefetch(pointer(intents), pointer(numbering.offsets)[soon])
            prefetch(pointer(numbering.offsets), later)
            prefetch(pointer(children.starts), later)
            # A concept without targets has only the bottom below it.
            lists[head + 1] = bottom
            out += 1 + ((end == first) & (bottom >= 0))
            # `unexplained` starts as the length of a target's intent, and falls for each attribute that leads there.
            # The target is a cover if only this concept's own attributes are left. The second loop restores it.
            for index in range(first, end):
                target = targets[index] & TARGET_MASK
                unexplained[target] -= targets[index] >> 32
                lists[out] = positions[target]
                out += unexplained[target] == length
            for index in range(first, end):
                unexplained[targets[index] & TARGET_MASK] += targets[index] >> 32
            lists[head], pointer(children.starts)[position] = out - head - 1, head
            for index in range(length):
                intent[index] = record[HEADER_CELLS + index]
            done += 1

        if child_count:
            height += STACK_ENTRY_CELLS * child_count
            top = advanced(waiting, height)
            handover = Handover(record, advanced(targets, first), last - first, top, targets, free, len(memory))
            if height > len(stack):
                free = len(memory)
            elif sparse:
                free = scatter(tree, cursors, handover)
            else:
                free = gather(records, step_index, handover)
            if free >= len(memory):
                shared[STOP] = OUT_OF_SCRATCH
                return
            for child in range(child_count):
                top[FREE - STACK_ENTRY_CELLS * (child + 1)] = free

        # Go on with this thread's newest waiting concept, or else with a child of the top that no thread has taken.
        if concept == 0:
            branch_count = child_count
        if height > STACK_ENTRY_CELLS * branch_count:
            height -= STACK_ENTRY_CELLS
            entry = advanced(waiting, height)
        else:
            branch = fetch_add(shared, NEXT, 1)
            if branch >= branch_count:
                return
            entry = advanced(waiting, height - STACK_ENTRY_CELLS * (branch + 1))
        concept, first, last, free = entry[CONCEPT], entry[FIRST], entry[LAST], entry[FREE]


@lean_kernel
def list_parents(counters: Array, children: Children, first: int, stop: int, cursors: Array, members: Array) -> None:
    """Enter these concepts as parents of their children. With no `members`, only count them in the cursors."""
    lists, starts, places, parents = (
        pointer(children.lists),
        pointer(children.starts),
        pointer(cursors),
        pointer(members),
    )
    for parent in range(first, stop):
        prefetch(lists, starts[min(parent + 8, stop - 1)])
        start = starts[parent] + 1
        for index in range(start, start + lists[start - 1]):
            child = lists[index]
            if len(members):
                parents[places[child]] = parent
            places[child] += 1
