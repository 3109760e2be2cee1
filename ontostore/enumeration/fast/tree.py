"""The search tree, which all threads write at once.

Attributes are ranked from rare to common. Each concept is reached from one parent by adding one attribute and
closing; the attributes ranked after that one are its *suffix*, and the others its *prefix*. Its record lists a
*step* for every suffix attribute that leads to a concept of enough support.

An extent is known by its *key*: the sum of its objects' random weights, whose low bits count them. Equal keys of
different concepts are detected later, and the search is then repeated with other weights, so no result is left to
chance.
"""

from typing import Any, NamedTuple

from ontostore.kernels import lean_kernel
from ontostore.kernels.sorting import sort_items
from ontostore.kernels.thread_pool import DONE, STOP, USED
from ontostore.kernels.words import Pointer, fetch_add, peek

# A concept's record is a run of int32 cells: the length of its intent, the number of its steps, the attributes of
# the intent in ascending order, and then the steps.
INTENT_LENGTH, STEP_COUNT, HEADER_CELLS = 0, 1, 2
# A step is three cells, in one of two forms:
#   (~attribute, low half of a key, high half)  while only the key of its target is known; the first cell is negative
#   (attribute, target, CHILD or ELSEWHERE)     once the target's number is known
# ELSEWHERE means that the target has another parent in the tree, or is reached by another attribute.
STEP_CELLS = 3
CHILD, ELSEWHERE = 1, 0

# Threads take concept numbers and record space a chunk at a time. An unused number keeps the key 0.
NUMBER_CHUNK = 128
RECORD_CHUNK = 8192

# A thread's cursors: its next free concept number and record cell, where its chunk of each ends, and its branch.
NUMBER, NUMBER_END, RECORD, RECORD_END, BRANCH = range(5)

# What a kernel ran out of, as it tells its caller in the STOP counter.
OUT_OF_NUMBERS, OUT_OF_RECORDS, OUT_OF_SCRATCH = 2, 3, 4


class Tree(NamedTuple):
    keys: Any  # int64, by concept
    starts: Any  # int32: where its record is
    lengths: Any  # int32: the length of its intent
    branches: Any  # int32: the rank of the attribute by which the search left the top
    records: Any  # int32


class Writer(NamedTuple):
    """One thread's access to the tree."""

    tree: Tree
    number_room: int
    record_room: int
    counters: Pointer
    cursors: Pointer
    added: Pointer  # the attributes that the next concept adds to its parent's
    support: int
    size_mask: int  # the part of a key that counts objects


@lean_kernel
def add_concept(writer: Writer, parent: int, step: int, key: int, added_count: int, most_steps: int) -> int:
    """Record the child that a step of the record `parent` leads to. The result is its record, or -1 to stop.

    The caller then writes its steps, and moves the RECORD cursor past them."""
    tree, cursors, counters, added = writer.tree, writer.cursors, writer.counters, writer.added
    records = tree.records
    inherited = records[parent + INTENT_LENGTH]
    length = inherited + added_count
    if cursors[NUMBER] == cursors[NUMBER_END]:
        if peek(counters, STOP):
            return -1
        first = fetch_add(counters, DONE, NUMBER_CHUNK)
        if first + NUMBER_CHUNK > writer.number_room:
            counters[STOP] = OUT_OF_NUMBERS
            return -1
        cursors[NUMBER], cursors[NUMBER_END] = first, first + NUMBER_CHUNK
    needed = HEADER_CELLS + length + STEP_CELLS * most_steps
    if cursors[RECORD] + needed > cursors[RECORD_END]:
        needed += RECORD_CHUNK
        first = fetch_add(counters, USED, needed)
        if first + needed > writer.record_room:
            counters[STOP] = OUT_OF_RECORDS
            return -1
        cursors[RECORD], cursors[RECORD_END] = first, first + needed
    concept, record = cursors[NUMBER], cursors[RECORD]
    cursors[NUMBER], cursors[RECORD] = concept + 1, record + HEADER_CELLS + length
    tree.keys[concept], tree.starts[concept] = key, record
    tree.lengths[concept], tree.branches[concept] = length, cursors[BRANCH]
    records[step], records[step + 1], records[step + 2] = ~records[step], concept, CHILD
    records[record + INTENT_LENGTH], records[record + STEP_COUNT] = length, 0

    # The intent is the parent's, merged from the back with the added attributes.
    if added_count > 1:
        sort_items(added, added_count)
    source, target = parent + HEADER_CELLS + inherited - 1, record + HEADER_CELLS + length - 1
    for index in range(added_count - 1, -1, -1):
        while source >= parent + HEADER_CELLS and records[source] > added[index]:
            records[target] = records[source]
            source, target = source - 1, target - 1
        records[target] = added[index]
        target -= 1
    while source >= parent + HEADER_CELLS:
        records[target] = records[source]
        source, target = source - 1, target - 1
    return record


@lean_kernel
def write_step(records: Pointer, step: int, attribute: int, key: int) -> None:
    """Write a step whose target is known only by its key."""
    records[step], records[step + 1], records[step + 2] = ~attribute, key, key >> 32
