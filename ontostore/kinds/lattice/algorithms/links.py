"""Where objects and attributes attach: an object to its most specific concepts, an attribute to its largest."""

from dataclasses import dataclass

import numpy as np

from ontostore.enumeration.auto import uses_machine_code
from ontostore.enumeration.ranking import as_bytes, supports_of
from ontostore.kernels import lean_kernel
from ontostore.kernels.thread_pool import DONE, STOP, KernelPool, flat, spans
from ontostore.kernels.words import advanced, bit_count, fetch_add, lowest_bit, peek, pointer
from ontostore.model.context import Context
from ontostore.model.order import Order
from ontostore.model.sets import Array, Sets, offsets_of

# A word holds 63 objects, so that it is never negative and means the same to the interpreter.
_PER_WORD = 63
_WORDS = 16
_INTERPRETED_WORK = 2_000_000


@dataclass(frozen=True)
class Links:
    sets: Sets | None  # None if there are more than were allowed
    totals: Array  # for each concept, how many links there would be if the lattice ended with it


def attribute_links(context: Context, order: Order) -> Array:
    supports = supports_of(context)
    candidates = np.flatnonzero(np.isin(order.sizes, supports, kind="table"))
    intents = order.intents.take(candidates)
    concepts = candidates[intents.owners]
    introduced = order.sizes[concepts] == supports[intents.members]
    result = np.full(len(supports), -1, np.int32)
    result[intents.members[introduced]] = concepts[introduced]
    return result


def own_concepts(context: Context, order: Order) -> Sets:
    """The links when every object's own concept is kept: its row is an intent."""
    candidates = np.flatnonzero(np.isin(order.intents.sizes, context.rows.sizes, kind="table"))
    by_intent = dict(zip(as_bytes(order.intents.take(candidates)), candidates.tolist(), strict=True))
    concepts = np.array([by_intent[row] for row in as_bytes(context.rows)], np.int32)
    return Sets(np.arange(len(concepts) + 1), concepts)


def object_links(context: Context, order: Order, generators: Sets, limit: int, pool: KernelPool) -> Links:
    """The links of a pruned lattice: a concept's objects, less those of its children."""
    objects, concepts = len(context.objects), len(order.sizes)
    members = int(order.sizes.sum(dtype=np.int64))
    words = min(_WORDS, objects // _PER_WORD + 1)
    work = (len(generators.members) + 3 * len(order.parents.members)) * (objects // _PER_WORD + 1)
    interpret = not uses_machine_code() and work + members + len(context.rows.members) < _INTERPRETED_WORK
    parts = spans(objects, 1 if interpret else min(pool.threads, 8, objects // (_PER_WORD * _WORDS) + 1))
    starts, taken = np.zeros(objects, np.int64), np.zeros((len(parts), concepts), np.int64)
    outputs = [np.empty(min(limit, members), np.int32) for _ in parts]
    shared = (*flat(context.rows), *flat(generators), *flat(order.parents), starts)
    calls = [
        (
            *(*shared, *span, taken[part], outputs[part]),
            np.zeros((len(context.attributes) + 1, words), np.int64),
            np.empty((concepts, words), np.int64),
            np.empty(concepts, bool),
        )
        for part, span in enumerate(parts)
    ]
    written = pool.run("Placing objects", _link, calls, objects, interpret=interpret)
    totals = np.cumsum(order.sizes - taken.sum(axis=0))
    if totals[-1] > limit:
        return Links(None, totals)
    found = np.concatenate([output[:count] for output, count in zip(outputs, written, strict=True)])
    starts += np.repeat(offsets_of(written)[:-1], [stop - first for first, stop in parts])
    return Links(Sets(np.append(starts, len(found)), found), totals)


@lean_kernel
def _link(
    counters: Array,
    row_offsets: Array,
    row_members: Array,
    generator_offsets: Array,
    generator_members: Array,
    parent_offsets: Array,
    parent_members: Array,
    starts: Array,
    first: int,
    stop: int,
    taken: Array,
    output: Array,
    columns: Array,
    extents: Array,
    occupied: Array,
) -> int:
    """Link these objects, a block at a time, and add up in `taken` how many links each concept takes from parents."""
    words, total = extents.shape[1], 0
    for start in range(first, stop, words * _PER_WORD):
        end = min(start + words * _PER_WORD, stop)
        for row in range(start, end):
            word, bit = (row - start) // _PER_WORD, 1 << (row - start) % _PER_WORD
            columns[-1, word] |= bit
            for index in range(row_offsets[row], row_offsets[row + 1]):
                columns[row_members[index], word] |= bit
        for concept in range(len(extents)):
            occupied[concept] = concept == 0 or occupied[parent_members[parent_offsets[concept + 1] - 1]]
            if not occupied[concept]:
                continue
            extent, anything = advanced(pointer(extents), concept * words), 0
            for word in range(words):
                extent[word] = columns[-1, word]
            for index in range(generator_offsets[concept], generator_offsets[concept + 1]):
                column, anything = advanced(pointer(columns), generator_members[index] * words), 0
                for word in range(words):
                    extent[word] &= column[word]
                    anything |= extent[word]
            if concept and not anything:
                occupied[concept] = False
                continue
            for index in range(parent_offsets[concept], parent_offsets[concept + 1]):
                theirs, count = advanced(pointer(extents), parent_members[index] * words), 0
                for word in range(words):
                    count += bit_count(theirs[word] & extent[word])
                    theirs[word] &= ~extent[word]
                taken[concept] += count
        # The first sweep counts each object's links. The second writes them, from the end of its list backward.
        for writing in range(2):
            for concept in range(len(extents) - 1, -1, -1):
                for word in range(words if occupied[concept] and total <= len(output) else 0):
                    bits = extents[concept, word]
                    while bits:
                        row = start + word * _PER_WORD + lowest_bit(bits)
                        bits &= bits - 1
                        starts[row] += 1 - 2 * writing
                        if writing:
                            output[starts[row]] = concept
            if not writing:
                for row in range(start, end):
                    total = starts[row] = total + starts[row]
        for word in range(words):
            columns[-1, word] = 0
        for row in range(start, end):
            for index in range(row_offsets[row], row_offsets[row + 1]):
                columns[row_members[index], (row - start) // _PER_WORD] = 0
        fetch_add(pointer(counters), DONE, end - start)
        if peek(pointer(counters), STOP):
            break
    return total
