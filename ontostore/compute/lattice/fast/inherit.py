"""Two ways to give each child P + i of a concept its list of targets (P + a) + i, for all a before i.

An entry of a list is a concept, and above its low 32 bits the number of attributes that lead to it. Both ways return
where the free memory now starts, or `room` if it did not suffice.
"""

from typing import NamedTuple

from ontostore.compute.kernels import lean_kernel
from ontostore.compute.kernels.words import Pointer, advanced, bit_count, pointer, prefetch
from ontostore.compute.lattice.fast.numbering import HELD, STEPPED, STEPS_END, SUMMARY, Window
from ontostore.compute.lattice.fast.tree import CHILD, HEAD, LENGTH, STEP, STEPS, Tree

# A concept that waits on the stack: its number, where its list starts and ends, and where its siblings' lists end.
CONCEPT, FIRST, LAST, FREE = range(4)
WAITING = 4
ONE_WAY = 1 << 32
TARGET = ONE_WAY - 1
# With no more than this much to gain, the children's lists are not measured before they are written.
_SLACK = 1 << 14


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
        target = entry & TARGET
        listed[kept] = target
        place = ~marks[target] if marks[target] < 0 else kept
        listed[place] += entry - target
        marks[target] = ~place
        kept += place == kept
    for index in range(kept):
        marks[listed[index] & TARGET] = lengths[listed[index] & TARGET]
    return kept


@lean_kernel
def gather(records: Pointer, window: Window, handover: Handover) -> int:
    """Ask each target for the child's attribute, which must be in the window."""
    record, listed, inherited, top, targets, free, room = handover
    steps, summaries = advanced(record, HEAD + record[LENGTH]), pointer(window.summaries)
    for index in range(record[STEPS]):
        if steps[STEP * index + 2] == CHILD:
            if free + inherited + record[STEPS] >= room:
                return room
            top, bit = advanced(top, -WAITING), pointer(window.bits)[steps[STEP * index]]
            top[CONCEPT], top[FIRST] = steps[STEP * index + 1], free
            for earlier in range(inherited + index):
                target = listed[earlier] & TARGET
                summary = advanced(summaries, SUMMARY * target)
                stepped, held = summary[STEPPED] & bit != 0, summary[HELD] & bit != 0
                further = records[(summary[STEPS_END] - STEP * bit_count(summary[STEPPED] & -bit) + 1) * stepped]
                targets[free] = listed[earlier] + (further - target) * stepped
                free += stepped | held
            top[LAST] = free
            free += record[STEPS] - index - 1
    return free


@lean_kernel
def scatter(tree: Tree, cursors: Pointer, handover: Handover) -> int:
    """Hand out each target's steps to the children that they concern, which suits sparse data.

    Only a child's attribute has a cursor. What is written for any other lands in `targets[0]`."""
    record, listed, inherited, top, targets, free, room = handover
    steps, step_count = advanced(record, HEAD + record[LENGTH]), record[STEPS]
    measured = step_count * (inherited + step_count) > _SLACK
    # As a mask for cursors, 0 only measures and -1 writes.
    for write in range(measured - 1, -2, -1):
        entry = top
        for index in range(step_count):
            if steps[STEP * index + 2] == CHILD:
                entry, start = advanced(entry, -WAITING), 1
                if write:
                    start = free
                    free += (entry[LAST] - 1 if measured else inherited + index) + step_count - index - 1
                entry[CONCEPT], entry[FIRST], cursors[steps[STEP * index]] = steps[STEP * index + 1], start, start
        if free >= room:
            return room
        last_entry, entry = entry, top
        for index in range(inherited + step_count):
            step = advanced(steps, STEP * (index - inherited))
            if index >= inherited and step[2] == CHILD:
                entry = advanced(entry, -WAITING)
                entry[LAST], cursors[step[0]] = cursors[step[0]], 0
                if entry[CONCEPT] == last_entry[CONCEPT]:
                    break
            target, ways = listed[index] & TARGET, listed[index] & ~TARGET
            prefetch(tree.records, tree.starts[listed[min(index + 3, inherited + step_count - 1)] & TARGET])
            theirs = advanced(tree.records, tree.starts[target])
            step = advanced(theirs, HEAD + theirs[LENGTH])
            for _ in range(theirs[STEPS]):
                cursor = cursors[step[0]]
                targets[cursor & write], cursors[step[0]] = ways | step[1], cursor + (cursor != 0)
                step = advanced(step, STEP)
            # A child's attribute in the target's own intent leads nowhere further.
            if theirs[LENGTH] > record[LENGTH] + 1:
                for at in range(HEAD, HEAD + theirs[LENGTH]):
                    cursor = cursors[theirs[at]]
                    if cursor:
                        targets[cursor & write], cursors[theirs[at]] = listed[index], cursor + 1
    return free
