"""Running the search, with as much memory as it turns out to need."""

import numpy as np

from ontostore.compute.kernels.crew import DONE, STOP, USED, Crew, flat, new_counters
from ontostore.compute.lattice.fast import search, wide
from ontostore.compute.lattice.fast.tree import NO_NUMBERS, NO_RECORDS, NUMBER_CHUNK, STEP, Tree
from ontostore.compute.lattice.ranking import rarest_first, supports_of
from ontostore.model.context import Context
from ontostore.model.sets import Array, offsets_of

# Memory is reserved generously: a page costs nothing until it is written.
_FIRST_NUMBERS = 1 << 21
_FIRST_RECORDS = 1 << 26
_FIRST_SCRATCH = 1 << 18
_SCRATCH_PER_CELL = 3
# The records may take 4 bytes times this for each concept allowed, within these bounds.
_RECORDS_PER_CONCEPT, _LEAST_RECORDS, _MOST_RECORDS = 256, 1 << 27, (1 << 31) - 1
BRIEF_CROSSES = 1 << 21


def size_bits(context: Context) -> int:
    return (1 << len(context.objects).bit_length()) - 1


def find_concepts(context: Context, support: int, limit: int, crew: Crew, seed: int) -> Tree | None:
    """The tree of the top and all concepts of `support` ≥ 1, or None if they are far past the limit."""
    objects, supports = len(context.objects), supports_of(context)
    ranked = rarest_first(supports)
    ranked = ranked[(supports[ranked] >= support) & (supports[ranked] < objects)]
    root = _root(context, ranked, supports[ranked], crew, seed)
    top = np.flatnonzero(supports == objects)
    steps = np.zeros((len(ranked), STEP), np.int32)
    steps[:, 0] = ~ranked
    top_record = np.concatenate(([len(top), len(ranked)], top, steps.ravel()))

    most_numbers = min(limit + NUMBER_CHUNK * (crew.threads + 1), _MOST_RECORDS)
    most_records = min(max(_RECORDS_PER_CONCEPT * limit, _LEAST_RECORDS) + len(top_record), _MOST_RECORDS)
    numbers, records = _FIRST_NUMBERS, _FIRST_RECORDS + len(top_record)
    scratch = _FIRST_SCRATCH + _SCRATCH_PER_CELL * len(root.rows)
    while True:
        numbers, records = min(numbers, most_numbers), min(records, most_records)
        tree = Tree(np.zeros(numbers, np.int64), *np.zeros((3, numbers), np.int32), np.empty(records, np.int32))
        tree.keys[0], tree.lengths[0], tree.records[: len(top_record)] = objects, len(top), top_record
        counters = new_counters()
        counters[DONE], counters[USED] = 1, len(top_record)
        calls = [
            (root, tree, support, size_bits(context), *_memory(len(ranked), objects, scratch))
            for _ in range(crew.threads)
        ]
        crew.run("Finding concepts", search.search, calls, counters=counters)
        if not counters[STOP]:
            keys, starts, lengths, branches = (array[: counters[DONE]] for array in tree[:4])
            return Tree(keys, starts, lengths, branches, tree.records)
        if counters[STOP] == NO_NUMBERS:
            if numbers == most_numbers:
                return None
            numbers *= 8
        elif counters[STOP] == NO_RECORDS:
            if records == most_records:
                return None
            records *= 8
        else:
            scratch *= 4


def _root(context: Context, ranked: Array, supports: Array, crew: Crew, seed: int) -> search.Root:
    ranks = np.full(len(context.attributes), -1, np.int32)
    ranks[ranked] = np.arange(len(ranked))
    starts, objects = offsets_of(supports), len(context.objects)
    rows = np.empty(starts[-1] + wide.ROW_OVERHEAD * objects, np.int64)
    root = search.Root(ranked, rows, np.empty(starts[-1], np.int64), np.concatenate(([0], starts[:-1])))
    call = (*flat(context.rows), ranks, root, seed << 32, objects.bit_length())
    crew.run("Indexing the rows", search.lay_out, [call], brief=len(context.rows.members) < BRIEF_CROSSES)
    return root


def _memory(ranks: int, objects: int, scratch: int) -> tuple[Array, ...]:
    return (
        np.zeros((search.LISTS, ranks + 16), np.int64),
        np.empty(search.FIXED_MEMORY, np.int64),
        np.empty(4 * objects + 4, np.int64),
        np.empty(scratch, np.int64),
    )
