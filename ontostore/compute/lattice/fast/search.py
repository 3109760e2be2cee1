"""The depth-first search for concepts. Threads take the top's branches in turn, the rarest attribute first."""

from typing import Any, NamedTuple

from ontostore.compute.kernels import lean_kernel
from ontostore.compute.kernels.crew import NEXT, STOP
from ontostore.compute.kernels.words import advanced, fetch_add, hashed, peek, pointer
from ontostore.compute.lattice.fast import narrow, wide
from ontostore.compute.lattice.fast.narrow import WIDTH, Narrow
from ontostore.compute.lattice.fast.tree import (
    BRANCH,
    HEAD,
    LENGTH,
    NO_SCRATCH,
    RECORD,
    STEP,
    STEPS,
    Tree,
    Writer,
    add_concept,
    write_step,
)
from ontostore.compute.lattice.fast.wide import BEGIN, END, LOW, ROW_OVERHEAD, Places
from ontostore.model.sets import Array

# A frame in the scratch memory: these fields, then for each step where its places end.
_PARENT, _RECORD, _NEXT_STEP, _ENDS = range(4)
FIXED_MEMORY = 3 * 64 + 64 * narrow.FRAME + 2 * (1 << narrow.TABLE_BITS)
LISTS = 5


class Root(NamedTuple):
    """The context, with only the attributes that matter."""

    attributes: Any  # int32: the attribute of each rank
    rows: Any  # int64, laid out as `wide` says
    places: Any  # int64: each rank's places, one rank after another
    ends: Any  # int64: 0, then where each rank's places end


@lean_kernel
def lay_out(counters: Array, offsets: Array, members: Array, ranks: Array, root: Root, seed: int, bits: int) -> None:
    """Fill the root's rows and places. Each weight is random above its low `bits`, which hold 1."""
    rows, places, ends = pointer(root.rows), pointer(root.places), pointer(root.ends)
    end = 0
    for row in range(len(offsets) - 1):
        start, end = end, end + 2
        for index in range(offsets[row], offsets[row + 1]):
            rank = ranks[members[index]]
            if rank >= 0:
                places[ends[rank + 1]] = start
                ends[rank + 1] += 1
                end += 1
        rows[start], rows[start + 1], rows[end] = start + 2, BEGIN, END
        end += 1
    for rank in range(len(root.attributes)):
        for index in range(ends[rank], ends[rank + 1]):
            start = places[index]
            at = rows[start]
            rows[at], rows[start], places[index] = rank, at + 1, start << 32 | at
        if counters[STOP]:
            return
    start = 0
    while start < end:
        noise = start + seed
        for _ in range(3):
            noise = hashed(noise ^ noise >> 29, 63)
        rows[start], start = (noise ^ noise >> 31) << bits | 1, rows[start] + 1


@lean_kernel
def search(
    counters: Array,
    root: Root,
    output: Tree,
    support: int,
    size_bits: int,
    lists: Array,
    fixed: Array,
    hash_slots: Array,
    memory: Array,
) -> None:
    """One thread's part of the search. `lists` is LISTS rows of zeros, each longer than there are ranks."""
    keys, seen, prefix, marks = pointer(lists[0]), pointer(lists[1]), pointer(lists[2]), pointer(lists[3])
    shared, scratch, slots, cursors = pointer(counters), pointer(memory), pointer(hash_slots), pointer(fixed)
    records, attributes, room = pointer(output.records), pointer(root.attributes), len(memory)
    tree = Tree(
        pointer(output.keys), pointer(output.starts), pointer(output.lengths), pointer(output.branches), records
    )
    writer = Writer(tree, len(output.keys), len(output.records), shared, cursors, pointer(lists[4]), support, size_bits)
    table = advanced(cursors, 3 * 64 + 64 * narrow.FRAME)
    narrow_memory = Narrow(
        advanced(cursors, 64),
        advanced(cursors, 2 * 64),
        advanced(cursors, 3 * 64),
        table,
        advanced(table, 1 << narrow.TABLE_BITS),
        slots,
    )
    for cursor in range(BRANCH):
        cursors[cursor] = 0
    frame = -1
    while not peek(shared, STOP):
        # Take the next step: the newest frame's, or else the top's.
        if frame < 0:
            index = cursors[BRANCH] = fetch_add(shared, NEXT, 1)
            if index >= len(root.attributes):
                return
            parent, free, first = 0, 0, root.ends[index]
            found = Places(pointer(root.rows), advanced(pointer(root.places), first), root.ends[index + 1] - first)
        else:
            parent, index = scratch[frame + _RECORD], scratch[frame + _NEXT_STEP]
            if index == records[parent + STEPS]:
                frame = scratch[frame + _PARENT]
                continue
            scratch[frame + _NEXT_STEP] += 1
            first, free = scratch[frame + _ENDS + index], scratch[frame + _ENDS + records[parent + STEPS]]
            found = Places(scratch, advanced(scratch, first), scratch[frame + _ENDS + index + 1] - first)
        step = parent + HEAD + records[parent + LENGTH] + STEP * index
        key = 0
        for index in range(found.length):
            key += found.rows[found.places[index] >> 32]
        if wide.shares_prefix(found, seen):
            write_step(records, step, ~records[step], key)
            continue

        # It leads to a child. Close it, and see what can be added to it.
        count, added = wide.weigh(found, 1, keys, seen), 1
        writer.added[0] = ~records[step]
        for index in range(count):
            if keys[seen[index]] == key:
                writer.added[added] = attributes[seen[index]]
                keys[seen[index]], added = 0, added + 1
        count = wide.keep_frequent(seen, count, keys, support, size_bits)
        record = add_concept(writer, parent, step, key, added, count)
        if record < 0:
            return
        if count == 0:
            continue

        # Give it rows of its own. Making masks or places of them takes as much room again, at most.
        needed = 0
        for index in range(found.length):
            at = found.places[index] & LOW
            while found.rows[at] != END:
                at += 1
            needed += at - (found.places[index] >> 32) + 1
        if free + 2 * needed + ROW_OVERHEAD * found.length + count + _ENDS + 1 > room:
            shared[STOP] = NO_SCRATCH
            return
        merged = advanced(scratch, free)
        found = Places(scratch, merged, wide.project(found, keys, scratch, free + found.length, merged, slots))
        free = merged[found.length - 1] & LOW
        free += count + 2
        relevant = wide.keep_frequent(prefix, wide.weigh(found, -1, keys, prefix), keys, support, size_bits)
        if relevant + count <= WIDTH:
            for position in range(relevant + count):
                rank = prefix[position] if position < relevant else seen[position - relevant]
                marks[rank], narrow_memory.attributes[position] = 1 << position, attributes[rank]
            pairs = advanced(scratch, free)
            wide.to_masks(found, marks, pairs)
            suffix = (1 << count) - 1 << relevant
            if not narrow.search_narrow(writer, narrow_memory, record, suffix, pairs, found.length, room - free):
                return
        else:
            for index in range(found.length):
                at = (merged[index] & LOW) + 1
                while scratch[at] != END:
                    marks[scratch[at]] += 1
                    at += 1
            scratch[free + _PARENT], scratch[free + _RECORD], scratch[free + _NEXT_STEP] = frame, record, 0
            frame = free
            free = scratch[frame + _ENDS] = frame + _ENDS + count + 1
            for index in range(count):
                write_step(records, cursors[RECORD] + STEP * index, attributes[seen[index]], 0)
                marks[seen[index]], free = free, free + marks[seen[index]]
                scratch[frame + _ENDS + index + 1] = free
            records[record + STEPS] = count
            cursors[RECORD] += STEP * count
            wide.deliver(found, keys, marks)
        for index in range(relevant + count):
            rank = prefix[index] if index < relevant else seen[index - relevant]
            keys[rank] = marks[rank] = 0
