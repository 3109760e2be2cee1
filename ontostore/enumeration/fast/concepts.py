"""Running the search, with as much memory as it turns out to need."""

import numpy as np

from ontostore.enumeration.fast import search
from ontostore.enumeration.fast.narrow import WIDTH
from ontostore.enumeration.fast.root import root_of
from ontostore.enumeration.fast.tree import NUMBER_CHUNK, OUT_OF_NUMBERS, OUT_OF_RECORDS, STEP_CELLS, Tree
from ontostore.enumeration.ranking import supports_of
from ontostore.kernels.thread_pool import DONE, STOP, USED, KernelPool, new_counters
from ontostore.model.context import Context
from ontostore.model.sets import Array

# Memory is reserved generously: a page costs nothing until it is written.
_FIRST_NUMBERS = 1 << 21
_FIRST_RECORDS = 1 << 26
_FIRST_SCRATCH = 1 << 18
_SCRATCH_PER_CELL = 5
BRIEF_CONCEPTS, _BRIEF_RECORDS, _BRIEF_CROSSES = 1 << 13, 1 << 18, 20_000
_RECORDS_PER_CONCEPT, _LEAST_RECORDS, _MOST_RECORDS = 256, 1 << 27, (1 << 31) - 1


def size_mask(context: Context) -> int:
    """The low bits of a key, which count the objects of its extent."""
    return (1 << len(context.objects).bit_length()) - 1


def most_cells(limit: int) -> int:
    """How many 4-byte cells of intents and steps a limit on concepts allows."""
    return max(_RECORDS_PER_CONCEPT * limit, _LEAST_RECORDS)


def find_concepts(context: Context, support: int, limit: int, pool: KernelPool, seed: int) -> Tree | None:
    """The tree of the top and all concepts of `support` ≥ 1, or None if they are far past the limit."""
    objects, supports = len(context.objects), supports_of(context)
    root = root_of(context, supports, support, pool, seed)
    ranked = root.attributes
    kernel = search.search_wide_root if len(ranked) > WIDTH else search.search_narrow_root
    # The top's record is written here, because all threads read it.
    top = np.flatnonzero(supports == objects)
    steps = np.zeros((len(ranked), STEP_CELLS), np.int32)
    steps[:, 0] = ~ranked
    top_record = np.concatenate(([len(top), len(ranked)], top, steps.ravel()))

    most_numbers = min(limit + NUMBER_CHUNK * (pool.threads + 1), _MOST_RECORDS)
    most_records = min(most_cells(limit) + len(top_record), _MOST_RECORDS)
    numbers, records = _FIRST_NUMBERS, _FIRST_RECORDS + len(top_record)
    scratch = _FIRST_SCRATCH + _SCRATCH_PER_CELL * len(root.rows)
    # A small lattice is done before threads could start, so a small context is first tried without them.
    brief = len(context.rows.members) < _BRIEF_CROSSES
    while True:
        numbers, records = min(numbers, most_numbers), min(records, most_records)
        count, cells = (BRIEF_CONCEPTS, _BRIEF_RECORDS + len(top_record)) if brief else (numbers, records)
        starts, lengths, branches = np.empty((3, count), np.int32)
        tree = Tree(np.empty(count, np.int64), starts, lengths, branches, np.empty(cells, np.int32))
        tree.keys[0], tree.starts[0], tree.lengths[0], tree.branches[0] = objects, 0, len(top), 0
        tree.records[: len(top_record)] = top_record
        counters = new_counters()
        counters[DONE], counters[USED] = 1, len(top_record)
        calls = [
            (root, search.Job(tree, support, size_mask(context), *_memory(len(ranked), objects, scratch)))
            for _ in range(1 if brief else pool.threads)
        ]
        pool.run("Finding concepts", kernel, calls, brief=brief, counters=counters)
        if not counters[STOP]:
            used = counters[DONE]
            return Tree(tree.keys[:used], starts[:used], lengths[:used], branches[:used], tree.records)
        if brief:
            brief = False
        elif counters[STOP] == OUT_OF_NUMBERS:
            if numbers == most_numbers:
                return None
            numbers *= 8
        elif counters[STOP] == OUT_OF_RECORDS:
            if records == most_records:
                return None
            records *= 8
        else:
            scratch *= 4


def _memory(ranks: int, objects: int, scratch: int) -> tuple[Array, ...]:
    """The arrays of one thread's `Job`."""
    return (
        np.zeros((search.LISTS, ranks + 16), np.int64),
        np.empty(search.FIXED_MEMORY, np.int64),
        np.empty(4 * max(objects, ranks) + 4, np.int64),
        np.empty(scratch, np.int64),
    )
