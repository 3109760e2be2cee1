"""Between the search and the covers: putting the concepts in order, and finding where every step leads."""

from typing import Any, NamedTuple

from ontostore.enumeration.fast.tree import (
    ELSEWHERE,
    HEADER_CELLS,
    INTENT_LENGTH,
    STEP_CELLS,
    STEP_COUNT,
    Tree,
)
from ontostore.kernels import lean_kernel
from ontostore.kernels.words import advanced, bit_length, hashed, pointer
from ontostore.model.sets import Array


class Numbering(NamedTuple):
    positions: Any  # int32: for each concept of the tree, its final number
    sizes: Any  # int32, by final number
    offsets: Any  # int64: where each intent starts, by final number
    index: Any  # int32: a hash table of the tree's concepts by key, with 0 for none. Its size is a power of two


class StepIndex(NamedTuple):
    """An index of the steps for the 64 commonest attributes, which most steps add.

    Steps are ordered by rank. So counting the bits of a concept's STEPPED mask from an attribute upward tells how
    far from the end of the record that attribute's step is, without a search."""

    bits: Any  # int64: for each attribute a bit, higher for a commoner one, or 0
    summaries: Any  # int64, SUMMARY_CELLS for each concept of the tree


# A concept's summary: a mask of the attributes that have a step, a mask of its intent, and where its record ends.
STEPPED, HELD, STEPS_END = range(3)
SUMMARY_CELLS = 3


@lean_kernel
def number_concepts(
    counters: Array, task: int, tree: Tree, size_mask: int, result: Numbering, buckets: Array, work: Array
) -> bool:
    """Two independent tasks, for two threads. False means that two concepts have the same key.

    Task 0 gives the final numbers: by falling size, and then in the order in which a single thread would have met
    the concepts. These are two counting sorts, and `buckets` holds their buckets, as two rows of zeros.
    Task 1 fills the index from keys to concepts."""
    keys, branches, used = pointer(tree.keys), pointer(tree.branches), len(tree.keys)
    if task:
        index, last = pointer(result.index), len(result.index) - 1
        for concept in range(1, used):
            if keys[concept]:
                slot = hashed(keys[concept], bit_length(last))
                while index[slot]:
                    if keys[index[slot]] == keys[concept]:
                        return False
                    slot = slot + 1 & last
                index[slot] = concept
        return True
    by_branch, by_size, met = pointer(buckets[0]), pointer(buckets[1]), pointer(work)
    largest = keys[0] & size_mask
    for concept in range(used):
        if keys[concept]:
            by_branch[branches[concept] + 1] += 1
            by_size[largest - (keys[concept] & size_mask) + 1] += 1
    for bucket in range(1, buckets.shape[1]):
        by_branch[bucket] += by_branch[bucket - 1]
        by_size[bucket] += by_size[bucket - 1]
    for concept in range(used):
        if keys[concept]:
            met[by_branch[branches[concept]]] = concept
            by_branch[branches[concept]] += 1
    positions, sizes, offsets = pointer(result.positions), pointer(result.sizes), pointer(result.offsets)
    for turn in range(len(work)):
        concept = met[turn]
        size = keys[concept] & size_mask
        position = positions[concept] = by_size[largest - size]
        by_size[largest - size] += 1
        sizes[position], offsets[position + 1] = size, pointer(tree.lengths)[concept]
    for position in range(len(result.sizes)):
        offsets[position + 1] += offsets[position]
    return True


@lean_kernel
def resolve_steps(counters: Array, tree: Tree, table: Array, step_index: StepIndex, first: int, stop: int) -> None:
    """Look up the steps of these concepts that lead to another concept's child, and fill in their summaries."""
    bits = pointer(step_index.bits)
    keys, index, last = pointer(tree.keys), pointer(table), len(table) - 1
    for concept in range(first, stop):
        if keys[concept]:
            record = advanced(pointer(tree.records), tree.starts[concept])
            step = advanced(record, HEADER_CELLS + record[INTENT_LENGTH])
            stepped = held = 0
            for at in range(HEADER_CELLS, HEADER_CELLS + record[INTENT_LENGTH]):
                held |= bits[record[at]]
            for _ in range(record[STEP_COUNT]):
                if step[0] < 0:
                    key = step[2] << 32 | step[1] & 0xFFFFFFFF
                    slot = hashed(key, bit_length(last))
                    while keys[index[slot]] != key:
                        slot = slot + 1 & last
                    step[0], step[1], step[2] = ~step[0], index[slot], ELSEWHERE
                stepped |= bits[step[0]]
                step = advanced(step, STEP_CELLS)
            summary = advanced(pointer(step_index.summaries), SUMMARY_CELLS * concept)
            summary[STEPPED], summary[HELD] = stepped, held
            summary[STEPS_END] = (
                tree.starts[concept] + HEADER_CELLS + record[INTENT_LENGTH] + STEP_CELLS * record[STEP_COUNT]
            )
