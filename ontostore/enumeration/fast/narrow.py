"""The search below a concept for which at most 63 attributes still matter, so that a row is one word.

After Uno, Kiyomi and Arimura, "LCM ver. 3" (OSDM 2005). A row is a pair (mask, weight). Each branch keeps only its
own rows, and merges those that agree on its suffix: weights add up, and masks intersect. Once the suffix is short,
a table holds the key and the closure of every subset of it, and rows are no longer read.
"""

from typing import NamedTuple

from ontostore.enumeration.fast.tree import (
    BRANCH,
    OUT_OF_SCRATCH,
    RECORD,
    STEP_CELLS,
    STEP_COUNT,
    Writer,
    add_concept,
    write_step,
)
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import NEXT, STOP
from ontostore.kernels.words import (
    LANES,
    Pointer,
    advanced,
    bit_count,
    bit_length,
    fetch_add,
    hashed,
    lowest_bit,
    tally_lanes,
)

WIDTH = 63
TABLE_BITS = 16
TABLE_CELLS_PER_ROW = 4
WORTH_MERGING = 12

# Each concept on the current path has a frame. A *lane* is one attribute of its suffix. The frame starts with three
# lists by lane: the attribute's bit, the key of the concept that it leads to, and that concept's attributes as a mask.
_BITS, _KEYS, _MEETS = 0, 64, 128
# Then come the lanes whose children are still to be visited, the attributes that have enough support, the concept's
# own attributes, where its record, steps and rows start, how many rows it has, and its cell in the table or else -1.
_TODO, _FREQUENT, _CLOSED, _RECORD, _FIRST_STEP, _ROWS, _ROW_COUNT, _CELL = range(192, 200)
FRAME_CELLS = 200


class Narrow(NamedTuple):
    """One thread's working memory."""

    attributes: Pointer  # the attribute of each bit
    cell_bits: Pointer  # each bit's part in the number of a table cell
    frames: Pointer
    cell_keys: Pointer
    cell_meets: Pointer
    slots: Pointer  # a hash table, for merging rows


@lean_kernel
def _merge(rows: Pointer, count: int, suffix: int, slots: Pointer) -> int:
    """Merge rows that agree on the suffix, and return how many remain.

    The hash table `slots` is never cleared: a stale or overwritten entry only means that two rows stay apart."""
    bits = bit_length(count) + 1
    kept = 0
    for row in range(count):
        mask, weight = rows[2 * row], rows[2 * row + 1]
        slot = hashed(mask & suffix, bits)
        rows[2 * kept], rows[2 * kept + 1] = mask, 0
        twin = min(max(slots[slot], 0), kept)
        twin = kept if (rows[2 * twin] ^ mask) & suffix else twin
        rows[2 * twin] &= mask
        rows[2 * twin + 1] += weight
        slots[slot] = twin
        kept += twin == kept
    return kept


@lean_kernel
def _fill_table(memory: Narrow, rows: Pointer, count: int, suffix: int) -> None:
    """Give each subset of the suffix the total weight and the common bits of the rows that hold it."""
    keys, meets, cells = memory.cell_keys, memory.cell_meets, memory.slots
    size = 1
    for row in range(count):
        cells[row] = 0
    while suffix:
        position = lowest_bit(suffix)
        suffix &= suffix - 1
        memory.cell_bits[position] = size
        for row in range(count):
            cells[row] |= -(rows[2 * row] >> position & 1) & size
        size *= 2
    for cell in range(size):
        keys[cell], meets[cell] = 0, -1
    for row in range(count):
        keys[cells[row]] += rows[2 * row + 1]
        meets[cells[row]] &= rows[2 * row]
    # So far a cell has the rows with exactly its subset. Add those of its supersets, one attribute at a time.
    stride = 1
    while stride < size:
        for start in range(0, size, 2 * stride):
            for cell in range(start, start + stride):
                keys[cell] += keys[cell + stride]
                meets[cell] &= meets[cell + stride]
        stride *= 2


@lean_kernel
def search_narrow(
    writer: Writer, memory: Narrow, record: int, suffix: int, rows: Pointer, count: int, room: int
) -> bool:
    """Write the steps of the newest record, and all concepts below it. False means stop.

    Record 0 is the top, which all threads share: they take its children in turn, whose steps are written already."""
    records, frame = writer.tree.records, memory.frames
    depth, closed, start, cell = 0, 0, 0, -1
    while True:
        # Find where each attribute of the suffix leads.
        lanes = bit_count(suffix)
        if cell < 0:
            if lanes <= TABLE_BITS and lanes > 3 and 1 << lanes <= TABLE_CELLS_PER_ROW * count:
                _fill_table(memory, advanced(rows, start), count, suffix)
                cell = 0
            elif count > WORTH_MERGING and lanes > 2:
                count = _merge(advanced(rows, start), count, suffix, memory.slots)
        for lane in range(lanes):
            frame[_BITS + lane] = suffix & -suffix
            if cell >= 0:
                further = cell | memory.cell_bits[lowest_bit(suffix)]
                frame[_KEYS + lane], frame[_MEETS + lane] = memory.cell_keys[further], memory.cell_meets[further]
            suffix &= suffix - 1
        if cell < 0:
            for lane in range(0, lanes, LANES):
                bits = advanced(frame, lane)
                tally_lanes(advanced(rows, start), count, bits, advanced(bits, _KEYS), advanced(bits, _MEETS))
        step = frame[_FIRST_STEP] = writer.cursors[RECORD]
        frequent = todo = 0
        for lane in range(lanes):
            bit, key = frame[_BITS + lane], frame[_KEYS + lane]
            # A closure that gains an earlier attribute belongs to that attribute's branch.
            child = frame[_MEETS + lane] & ~closed & bit - 1 == 0
            if record or not child:
                write_step(records, step, memory.attributes[lowest_bit(bit)], key)
            enough = key & writer.size_mask >= writer.support
            step += STEP_CELLS * enough
            frequent |= bit * enough
            todo |= (enough & child) * (1 << lane)
        records[record + STEP_COUNT], writer.cursors[RECORD] = bit_count(frequent), step
        frame[_TODO], frame[_FREQUENT], frame[_CLOSED], frame[_RECORD] = todo, frequent, closed, record
        frame[_ROWS], frame[_ROW_COUNT], frame[_CELL] = start, count, cell

        # Record children until one has a suffix of its own.
        while suffix == 0:
            while frame[_TODO] == 0:
                if depth == 0:
                    return True
                depth, frame = depth - 1, advanced(frame, -FRAME_CELLS)
            lane = lowest_bit(frame[_TODO])
            if frame[_RECORD] == 0:
                lane = writer.cursors[BRANCH] = fetch_add(writer.counters, NEXT, 1)
                if lane >= bit_length(frame[_TODO]):
                    return True
                if frame[_TODO] >> lane & 1 == 0:
                    continue
            else:
                frame[_TODO] &= frame[_TODO] - 1
            bit, closed = frame[_BITS + lane], frame[_MEETS + lane]
            suffix = frame[_FREQUENT] & ~closed & -bit
            gained, added = closed & ~frame[_CLOSED], 0
            while gained:
                writer.added[added] = memory.attributes[lowest_bit(gained)]
                gained, added = gained & gained - 1, added + 1
            step = frame[_FIRST_STEP] + STEP_CELLS * bit_count(frame[_FREQUENT] & bit - 1)
            record = add_concept(writer, frame[_RECORD], step, frame[_KEYS + lane], added, bit_count(suffix))
            if record < 0:
                return False
            if frame[_CELL] >= 0:
                cell = frame[_CELL] | memory.cell_bits[lowest_bit(bit)]
            elif suffix:
                start = end = frame[_ROWS] + 2 * frame[_ROW_COUNT]
                if start + 2 * frame[_ROW_COUNT] > room:
                    writer.counters[STOP] = OUT_OF_SCRATCH
                    return False
                # Copy the child's rows. Every row is written, but `end` moves on only past those that it needs.
                present = 0
                for row in range(frame[_ROWS], start, 2):
                    mask = rows[end] = rows[row]
                    rows[end + 1] = rows[row + 1]
                    useful = mask & suffix if mask & bit else 0
                    present |= useful
                    end += 2 * (useful != 0)
                suffix, count, cell = present, (end - start) >> 1, -1
        depth, frame = depth + 1, advanced(frame, FRAME_CELLS)
