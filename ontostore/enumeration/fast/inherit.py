"""Handing a concept's targets down to its children, for the walk that `covers` describes.

A concept P has a list of its *targets* P + a. Its child P + i needs (P + a) + i for each attribute a before i.
`gather` builds the children's lists one at a time, which suits dense data, and `scatter` builds them all at once.

An entry of a list holds a target in its low 32 bits, and above them how many attributes lead to it. Both functions
return where the free memory now starts, or `room` if it did not suffice.
"""

from typing import NamedTuple

from ontostore.enumeration.fast.numbering import HELD, STEPPED, STEPS_END, SUMMARY_CELLS, StepIndex
from ontostore.enumeration.fast.tree import (
    CHILD,
    HEADER_CELLS,
    INTENT_LENGTH,
    STEP_CELLS,
    STEP_COUNT,
    Tree,
)
from ontostore.kernels import lean_kernel
from ontostore.kernels.words import Pointer, advanced, bit_count, pointer, prefetch

# A concept that waits on the stack: its number, where its list starts and ends, and where its siblings' lists end.
CONCEPT, FIRST, LAST, FREE = range(4)
STACK_ENTRY_CELLS = 4
ONE_ATTRIBUTE = 1 << 32
TARGET_MASK = ONE_ATTRIBUTE - 1
# With no more than this much to gain, the children's lists are not measured before they are written.
_MOST_UNMEASURED_CELLS = 1 << 14


class Handover(NamedTuple):
    record: Pointer  # P's
    listed: Pointer  # P's own entries: those for its prefix, and then one for each step
    inherited: int  # how many are for its prefix
    top: Pointer  # the children go on the stack below this, the first one uppermost
    targets: Pointer  # their lists go to targets[free:room], each with room behind it for the child's own steps
    free: int
    room: int


@lean_kernel
def merge_entries(listed: Pointer, count: int, marks: Pointer, lengths: Pointer) -> int:
    """Make one entry of all that have the same target, and return how many remain.

    `marks` equals `lengths` before and after. Meanwhile a negative one tells where a target's entry is."""
    kept = 0
    for index in range(count):
        entry = listed[index]
        target = entry & TARGET_MASK
        listed[kept] = target
        place = ~marks[target] if marks[target] < 0 else kept
        listed[place] += entry - target
        marks[target] = ~place
        kept += place == kept
    for index in range(kept):
        marks[listed[index] & TARGET_MASK] = lengths[listed[index] & TARGET_MASK]
    return kept


@lean_kernel
def gather(records: Pointer, step_index: StepIndex, handover: Handover) -> int:
    """Ask each target for the child's attribute, which must be in the step index."""
    record, listed, inherited, top, targets, free, room = handover
    steps, summaries = advanced(record, HEADER_CELLS + record[INTENT_LENGTH]), pointer(step_index.summaries)
    for index in range(record[STEP_COUNT]):
        if steps[STEP_CELLS * index + 2] == CHILD:
            if free + inherited + record[STEP_COUNT] >= room:
                return room
            top, bit = advanced(top, -STACK_ENTRY_CELLS), pointer(step_index.bits)[steps[STEP_CELLS * index]]
            top[CONCEPT], top[FIRST] = steps[STEP_CELLS * index + 1], free
            for earlier in range(inherited + index):
                target = listed[earlier] & TARGET_MASK
                summary = advanced(summaries, SUMMARY_CELLS * target)
                stepped, held = summary[STEPPED] & bit != 0, summary[HELD] & bit != 0
                # Without branches: follow the target's step if it has one, keep the target if it has the attribute
                # already, and otherwise drop the entry, since it leads below the support.
                further = records[(summary[STEPS_END] - STEP_CELLS * bit_count(summary[STEPPED] & -bit) + 1) * stepped]
                targets[free] = listed[earlier] + (further - target) * stepped
                free += stepped | held
            top[LAST] = free
            free += record[STEP_COUNT] - index - 1
    return free


@lean_kernel
def scatter(tree: Tree, cursors: Pointer, handover: Handover) -> int:
    """Hand out each target's steps to the children that they concern, which suits sparse data.

    Only a child's attribute has a cursor. What is written for any other lands in `targets[0]`."""
    record, listed, inherited, top, targets, free, room = handover
    steps, step_count = advanced(record, HEADER_CELLS + record[INTENT_LENGTH]), record[STEP_COUNT]
    measured = step_count * (inherited + step_count) > _MOST_UNMEASURED_CELLS
    # `write` masks the cursors. A first pass with 0 sends every write to targets[0], and so only measures the lists.
    # The pass with -1 writes them.
    for write in range(measured - 1, -2, -1):
        entry = top
        for index in range(step_count):
            if steps[STEP_CELLS * index + 2] == CHILD:
                entry, start = advanced(entry, -STACK_ENTRY_CELLS), 1
                if write:
                    start = free
                    free += (entry[LAST] - 1 if measured else inherited + index) + step_count - index - 1
                entry[CONCEPT], entry[FIRST], cursors[steps[STEP_CELLS * index]] = (
                    steps[STEP_CELLS * index + 1],
                    start,
                    start,
                )
        if free >= room:
            return room
        last_entry, entry = entry, top
        for index in range(inherited + step_count):
            step = advanced(steps, STEP_CELLS * (index - inherited))
            if index >= inherited and step[2] == CHILD:
                entry = advanced(entry, -STACK_ENTRY_CELLS)
                entry[LAST], cursors[step[0]] = cursors[step[0]], 0
                if entry[CONCEPT] == last_entry[CONCEPT]:
                    break
            target, ways = listed[index] & TARGET_MASK, listed[index] & ~TARGET_MASK
            prefetch(tree.records, tree.starts[listed[min(index + 3, inherited + step_count - 1)] & TARGET_MASK])
            theirs = advanced(tree.records, tree.starts[target])
            step = advanced(theirs, HEADER_CELLS + theirs[INTENT_LENGTH])
            for _ in range(theirs[STEP_COUNT]):
                cursor = cursors[step[0]]
                targets[cursor & write], cursors[step[0]] = ways | step[1], cursor + (cursor != 0)
                step = advanced(step, STEP_CELLS)
            # A child's attribute in the target's own intent leads nowhere further.
            if theirs[INTENT_LENGTH] > record[INTENT_LENGTH] + 1:
                for at in range(HEADER_CELLS, HEADER_CELLS + theirs[INTENT_LENGTH]):
                    cursor = cursors[theirs[at]]
                    if cursor:
                        targets[cursor & write], cursors[theirs[at]] = listed[index], cursor + 1
    return free
