"""The depth-first search for concepts. Threads take the top's branches in turn, the rarest attribute first."""

from typing import Any, NamedTuple

from ontostore.enumeration.fast import narrow, wide
from ontostore.enumeration.fast.narrow import WIDTH, Narrow
from ontostore.enumeration.fast.root import Root
from ontostore.enumeration.fast.tree import (
    BRANCH,
    HEADER_CELLS,
    INTENT_LENGTH,
    NUMBER,
    NUMBER_END,
    OUT_OF_SCRATCH,
    RECORD,
    STEP_CELLS,
    STEP_COUNT,
    Tree,
    Writer,
    add_concept,
    write_step,
)
from ontostore.enumeration.fast.wide import END, LOW_HALF, ROW_OVERHEAD, Places
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import NEXT, STOP
from ontostore.kernels.words import advanced, fetch_add, peek, pointer
from ontostore.model.sets import Array

# Kernels do not recurse, so each concept on the current path has a frame in the scratch memory: where its parent's
# frame is, where its record is, which step comes next, and then the bounds of each step's places.
_PARENT, _RECORD, _NEXT_STEP, _ENDS = range(4)
FIXED_MEMORY = 3 * 64 + 64 * narrow.FRAME_CELLS + 2 * (1 << narrow.TABLE_BITS)
LISTS = 5


class Job(NamedTuple):
    """What one thread is given."""

    output: Tree
    support: int
    size_mask: int
    lists: Any  # LISTS rows of zeros, each longer than there are ranks
    fixed: Any  # FIXED_MEMORY cells
    slots: Any  # four for each object or rank
    scratch: Any


@lean_kernel
def _working_memory(counters: Array, job: Job) -> tuple[Writer, Narrow]:
    """Divide the arrays of a job into the named parts that the search uses."""
    keys, starts, lengths, branches, records = job.output
    tree = Tree(pointer(keys), pointer(starts), pointer(lengths), pointer(branches), pointer(records))
    cursors, added = pointer(job.fixed), advanced(pointer(job.lists), (LISTS - 1) * job.lists.shape[1])
    for cursor in range(BRANCH):
        cursors[cursor] = 0
    frames = advanced(cursors, 3 * 64)
    table = advanced(frames, 64 * narrow.FRAME_CELLS)
    meets = advanced(table, 1 << narrow.TABLE_BITS)
    return (
        Writer(tree, len(keys), len(records), pointer(counters), cursors, added, job.support, job.size_mask),
        Narrow(advanced(cursors, 64), advanced(cursors, 2 * 64), frames, table, meets, pointer(job.slots)),
    )


@lean_kernel
def _give_back_numbers(writer: Writer) -> None:
    """Mark the rest of this thread's last chunk of numbers as unused."""
    for unused in range(writer.cursors[NUMBER], writer.cursors[NUMBER_END]):
        writer.tree.keys[unused] = 0


@lean_kernel
def search_narrow_root(counters: Array, root: Root, job: Job) -> None:
    """One thread's part of the search, when rows are words from the start."""
    writer, memory = _working_memory(counters, job)
    scratch, room, ranks, cells = pointer(job.scratch), len(job.scratch), len(root.attributes), len(root.rows)
    if cells > room:
        counters[STOP] = OUT_OF_SCRATCH
    elif ranks:
        for rank in range(ranks):
            memory.attributes[rank] = root.attributes[rank]
        for cell in range(cells):
            scratch[cell] = pointer(root.rows)[cell]
        top = writer.cursors[RECORD]  # 0, but numba would compile a second search for that literal
        writer.cursors[RECORD] = HEADER_CELLS + writer.tree.records[INTENT_LENGTH]
        narrow.search_narrow(writer, memory, top, (1 << ranks) - 1, scratch, cells // 2, room)
        _give_back_numbers(writer)


@lean_kernel
def search_wide_root(counters: Array, root: Root, job: Job) -> None:
    """One thread's part of the search, when rows are lists until few enough attributes matter."""
    writer, narrow_memory = _working_memory(counters, job)
    lists, scratch, room = job.lists, pointer(job.scratch), len(job.scratch)
    keys, seen, prefix, marks = pointer(lists[0]), pointer(lists[1]), pointer(lists[2]), pointer(lists[3])
    shared, cursors, support, size_mask = writer.counters, writer.cursors, writer.support, writer.size_mask
    records, attributes, slots = writer.tree.records, pointer(root.attributes), narrow_memory.slots
    frame = -1
    while not peek(shared, STOP):
        # Take the next step: the newest frame's, or else the top's.
        if frame < 0:
            index = cursors[BRANCH] = fetch_add(shared, NEXT, 1)
            if index >= len(root.attributes):
                _give_back_numbers(writer)
                return
            parent, free, first = 0, 0, root.ends[index]
            found = Places(pointer(root.rows), advanced(pointer(root.places), first), root.ends[index + 1] - first)
        else:
            parent, index = scratch[frame + _RECORD], scratch[frame + _NEXT_STEP]
            if index == records[parent + STEP_COUNT]:
                frame = scratch[frame + _PARENT]
                continue
            scratch[frame + _NEXT_STEP] += 1
            first, free = scratch[frame + _ENDS + index], scratch[frame + _ENDS + records[parent + STEP_COUNT]]
            found = Places(scratch, advanced(scratch, first), scratch[frame + _ENDS + index + 1] - first)
        step = parent + HEADER_CELLS + records[parent + INTENT_LENGTH] + STEP_CELLS * index
        key = needed = 0
        for index in range(found.length):
            start = found.places[index] >> 32
            key, needed = key + found.rows[start], needed + (found.places[index] & LOW_HALF) - start
        # If all these rows share an earlier attribute, the target belongs to that attribute's branch.
        if wide.shares_prefix(found, slots):
            write_step(records, step, ~records[step], key)
            continue

        # It leads to a child. Close it, and see what can be added to it.
        count, added = wide.add_weights(found, 1, keys, seen), 1
        writer.added[0] = ~records[step]
        for index in range(count):
            if keys[seen[index]] == key:
                writer.added[added] = attributes[seen[index]]
                keys[seen[index]], added = 0, added + 1
        count = wide.keep_frequent(seen, count, keys, support, size_mask)
        record = add_concept(writer, parent, step, key, added, count)
        if record < 0:
            return
        if count == 0:
            continue

        # Give it rows of its own. Making masks or places of them takes as much room again, at most.
        needed += min(found.length * (count + 2), len(root.rows))
        if free + 2 * needed + ROW_OVERHEAD * found.length + count + _ENDS + 1 > room:
            shared[STOP] = OUT_OF_SCRATCH
            return
        merged = advanced(scratch, free)
        found = Places(scratch, merged, wide.project(found, keys, scratch, free + found.length, merged, slots))
        free = merged[found.length - 1] & LOW_HALF
        free += count + 2
        relevant = wide.keep_distinct(
            prefix, wide.add_weights(found, -1, keys, prefix), keys, support, size_mask, slots
        )
        if relevant + count <= WIDTH:
            # The remaining attributes fit in a word, so the narrow search does all that is below this child.
            for position in range(relevant + count):
                rank = prefix[position] if position < relevant else seen[position - relevant]
                marks[rank], narrow_memory.attributes[position] = 1 << position, attributes[rank]
            pairs = advanced(scratch, free)
            wide.to_masks(found, marks, pairs)
            suffix = (1 << count) - 1 << relevant
            if not narrow.search_narrow(writer, narrow_memory, record, suffix, pairs, found.length, room - free):
                return
        else:
            # Push a frame for the child, with the places of each of its steps.
            for index in range(found.length):
                at = (merged[index] & LOW_HALF) + 1
                while scratch[at] != END:
                    marks[scratch[at]] += 1
                    at += 1
            scratch[free + _PARENT], scratch[free + _RECORD], scratch[free + _NEXT_STEP] = frame, record, 0
            frame = free
            free = scratch[frame + _ENDS] = frame + _ENDS + count + 1
            for index in range(count):
                write_step(records, cursors[RECORD] + STEP_CELLS * index, attributes[seen[index]], 0)
                marks[seen[index]], free = free, free + marks[seen[index]]
                scratch[frame + _ENDS + index + 1] = free
            records[record + STEP_COUNT] = count
            cursors[RECORD] += STEP_CELLS * count
            wide.list_places(found, keys, marks)
        for index in range(relevant + count):
            rank = prefix[index] if index < relevant else seen[index - relevant]
            keys[rank] = marks[rank] = 0
