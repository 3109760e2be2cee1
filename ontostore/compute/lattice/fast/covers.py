"""Covers from the search tree alone, without reading a row.

Write C + a for the concept that adding attribute a to C leads to. The tree holds C + a only for C's suffix. But if
C is the child P + i, and a is earlier than i, then C + a = (P + a) + i, and i is in the suffix or the intent of
P + a. So one walk down the tree finds C + a for every a. Nourine and Raynaud's count then picks the covers: D is
one when all the attributes that it adds to C lead to it.
"""

from typing import Any, NamedTuple

from ontostore.compute.kernels import lean_kernel
from ontostore.compute.kernels.crew import DONE, NEXT, STOP, USED
from ontostore.compute.kernels.words import Pointer, advanced, fetch_add, peek, pointer, prefetch
from ontostore.compute.lattice.fast.numbering import Numbering
from ontostore.compute.lattice.fast.tree import CHILD, HEAD, LENGTH, NO_RECORDS, NO_SCRATCH, STEP, STEPS, Tree
from ontostore.model.sets import Array

COVER_CHUNK = 8192
# With no more than this much to gain, the lists of a concept's children are not measured before they are written.
_SLACK = 4096
# A concept that waits on the stack: its number, where its prefix's targets start and end, and the free memory.
WAITING = 4


class Children(NamedTuple):
    starts: Any  # int64: by final number, where the concept's list is
    lists: Any  # int32: a length, then that many final numbers


@lean_kernel
def _pass_down(tree: Tree, target: int, length: int, cursors: Pointer, targets: Pointer, write: int) -> None:
    """Give `target` + i to each child P + i that has a cursor. With `write` 0, only move the cursors."""
    record = advanced(tree.records, tree.starts[target])
    step = advanced(record, HEAD + record[LENGTH])
    for _ in range(record[STEPS]):
        cursor = cursors[step[0]]
        targets[cursor & write], cursors[step[0]] = step[1], cursor + (cursor != 0)
        step = advanced(step, STEP)
    if record[LENGTH] > length + 1:
        for index in range(HEAD, HEAD + record[LENGTH]):
            cursor = cursors[record[index]]
            targets[cursor & write], cursors[record[index]] = target, cursor + (cursor != 0)


@lean_kernel
def find_covers(
    counters: Array,
    found: Tree,
    numbering: Numbering,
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
    concept, first, last, free = 0, 1, 1, 1
    while True:
        record = advanced(records, starts[concept])
        length, step_count = record[LENGTH], record[STEPS]
        steps = advanced(record, HEAD + length)
        # The targets of all attributes: the prefix's list has room behind it for the suffix's.
        end, child_count = last + step_count, 0
        if end > len(memory):
            shared[STOP] = NO_SCRATCH
            return
        free = max(free, end)
        for index in range(step_count):
            targets[last + index] = steps[STEP * index + 1]
            child_count += steps[STEP * index + 2]

        if concept or fetch_add(shared, NEXT + 1, 1) == 0:
            if out + end - first + 2 > out_end:
                needed = end - first + COVER_CHUNK
                out = fetch_add(shared, USED, needed)
                out_end = out + needed
                if out_end > len(children.lists):
                    shared[STOP] = NO_RECORDS
                done *= fetch_add(shared, DONE, done) * 0
                if peek(shared, STOP):
                    return
            head, position = out, positions[concept]
            lists[head + 1] = bottom
            out += 1 + ((end == first) & (bottom >= 0))
            for index in range(first, end):
                target = targets[index]
                unexplained[target] -= 1
                lists[out] = positions[target]
                out += unexplained[target] == length
                prefetch(records, starts[target])
            for index in range(first, end):
                unexplained[targets[index]] += 1
            lists[head], pointer(children.starts)[position] = out - head - 1, head
            intent = advanced(pointer(intents), pointer(numbering.offsets)[position])
            for index in range(length):
                intent[index] = record[HEAD + index]
            done += 1

        if child_count:
            if height + WAITING * child_count > len(stack):
                shared[STOP] = NO_SCRATCH
                return
            # The first child goes on top of the stack. The first of two rounds measures the lists.
            height += WAITING * child_count
            measured = child_count * (end - first) > _SLACK
            for write in range(measured - 1, -2, -1):
                entry = advanced(waiting, height)
                for index in range(step_count):
                    if steps[STEP * index + 2] == CHILD:
                        entry = advanced(entry, -WAITING)
                        start = 1
                        if write:
                            start = free
                            free += (entry[2] - 1 if measured else last - first + index) + step_count - index - 1
                        entry[0], entry[1], cursors[steps[STEP * index]] = steps[STEP * index + 1], start, start
                if free >= len(memory):
                    shared[STOP] = NO_SCRATCH
                    return
                entry = advanced(waiting, height)
                for index in range(first, end):
                    step = advanced(steps, STEP * (index - last))
                    if index >= last and step[2] == CHILD:
                        entry = advanced(entry, -WAITING)
                        entry[2], entry[3], cursors[step[0]] = cursors[step[0]], free, 0
                    _pass_down(tree, targets[index], length, cursors, targets, write)

        if concept == 0:
            branch_count = child_count
        if height > WAITING * branch_count:
            height -= WAITING
            entry = advanced(waiting, height)
        else:
            branch = fetch_add(shared, NEXT, 1)
            if branch >= branch_count:
                return
            entry = advanced(waiting, height - WAITING * (branch + 1))
        concept, first, last, free = entry[0], entry[1], entry[2], entry[3]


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
