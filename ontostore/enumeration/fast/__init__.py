"""The compiled path of `auto`: a depth-first search for the concepts, then the covers from its tree.

Start with README.md in this folder. It explains the terms, and follows one small context through all the files.
"""

from itertools import count
from typing import Any

import numpy as np

from ontostore.enumeration.fast.concepts import BRIEF_CONCEPTS, find_concepts, size_mask
from ontostore.enumeration.fast.covers import COVER_CHUNK, Children, find_covers, list_parents
from ontostore.enumeration.fast.inherit import STACK_ENTRY_CELLS
from ontostore.enumeration.fast.numbering import (
    SUMMARY_CELLS,
    Numbering,
    StepIndex,
    number_concepts,
    resolve_steps,
)
from ontostore.enumeration.fast.tree import HEADER_CELLS, OUT_OF_RECORDS, STEP_CELLS, STEP_COUNT, Tree
from ontostore.kernels.thread_pool import STOP, KernelPool, new_counters, spans
from ontostore.model.context import Context
from ontostore.model.order import Order
from ontostore.model.sets import Array, Sets

_MOST_PARTS = 8
_FIRST_SCRATCH = 1 << 23
_COVERS_PER_ATTRIBUTE = 2


def fast_order(context: Context, support: int, limit: int, pool: KernelPool) -> Order | None:
    """The concepts and covers of a context that has objects, or None if there are more concepts than the limit."""
    attributes = len(context.attributes)
    has_bottom = support == 0 and int(context.rows.sizes.max()) < attributes
    # A second round is needed only if two concepts got the same key, which other random weights will mend.
    for seed in count():
        tree = find_concepts(context, max(support, 1), limit, pool, seed)
        if tree is None or (found := int(np.count_nonzero(tree.keys))) + has_bottom > limit:
            return None
        if numbering := _numbering(context, tree, found, attributes if has_bottom else None, pool):
            break
    assert tree is not None and numbering is not None
    intents = np.empty(numbering.offsets[-1], np.int32)
    if has_bottom:
        intents[-attributes:] = np.arange(attributes)
    children = _children(tree, numbering, found, attributes, intents, pool)
    del tree
    return Order(Sets(numbering.offsets, intents), numbering.sizes, _parents(children, len(numbering.sizes), pool))


def _numbering(
    context: Context, tree: Tree, found: int, bottom_length: int | None, pool: KernelPool
) -> Numbering | None:
    """The final numbers of the tree's concepts, or None if two of them have the same key."""
    total = found + (bottom_length is not None)
    result = Numbering(
        np.zeros(len(tree.keys), np.int32),
        np.zeros(total, np.int32),
        np.zeros(total + 1, np.int64),
        np.zeros(2 << found.bit_length(), np.int32),
    )
    result.offsets[-1] = bottom_length or 0
    buckets = np.zeros((2, max(len(context.objects), len(context.attributes)) + 2), np.int32)
    calls = [(task, tree, size_mask(context), result, buckets, np.empty(found, np.int32)) for task in (0, 1)]
    return result if all(pool.run("Sorting concepts", number_concepts, calls, brief=found < BRIEF_CONCEPTS)) else None


def _children(
    tree: Tree, numbering: Numbering, found: int, attributes: int, intents: Array, pool: KernelPool
) -> Children:
    """Each concept's lower covers. The same walk copies each intent to its final place in `intents`."""
    step_index = StepIndex(np.zeros(attributes, np.int64), np.empty(SUMMARY_CELLS * len(tree.keys), np.int64))
    # The top has a step for every attribute that matters, and the commonest come last.
    commonest = tree.records[HEADER_CELLS + tree.lengths[0] :: STEP_CELLS][: tree.records[STEP_COUNT]][-64:]
    step_index.bits[np.where(commonest < 0, ~commonest, commonest)] = np.int64(1) << np.arange(len(commonest))
    brief = found < BRIEF_CONCEPTS and len(tree.records) < 1 << 20
    calls: list[tuple[Any, ...]] = [
        (tree, numbering.index, step_index, *span) for span in spans(len(tree.keys), 1 if brief else pool.threads)
    ]
    pool.run("Finding covers", resolve_steps, calls, brief=brief)

    bottom = found if found < len(numbering.sizes) else -1
    room = _COVERS_PER_ATTRIBUTE * len(intents) + 2 * (found + COVER_CHUNK * pool.threads)
    scratch = _FIRST_SCRATCH // 64 + 1 if brief else _FIRST_SCRATCH
    while True:  # kernels cannot allocate, so one that runs out of memory is started again with more
        children, counters = Children(np.empty(found, np.int64), np.empty(room, np.int32)), new_counters()
        calls = [
            (
                *(tree, numbering, step_index, bottom, intents, children),
                np.zeros(attributes + 16, np.int32),
                np.empty(STACK_ENTRY_CELLS * min(found, scratch), np.int32),
                np.empty(len(tree.keys), np.int32),
                np.empty(scratch, np.int64),
            )
            for _ in range(1 if brief else pool.threads)
        ]
        pool.run("Finding covers", find_covers, calls, found, brief=brief, counters=counters)
        if not counters[STOP]:
            return children
        room, scratch = (4 * room, scratch) if counters[STOP] == OUT_OF_RECORDS else (room, 8 * scratch)


def _parents(children: Children, total: int, pool: KernelPool) -> Sets:
    """Turn the lists of children into lists of parents, in one pass that counts and one that writes.

    Each thread takes a span of parents and writes behind the earlier spans, so every list comes out ascending."""
    brief = total < BRIEF_CONCEPTS
    parts = spans(len(children.starts), 1 if brief else min(pool.threads, _MOST_PARTS))
    cursors = np.zeros((len(parts), total), np.int32)

    def enter(members: Array) -> None:
        calls = [(children, *span, own, members) for span, own in zip(parts, cursors, strict=True)]
        pool.run("Sorting covers", list_parents, calls, brief=brief)

    enter(np.empty(0, np.int32))
    offsets = np.zeros(total + 1, np.int64)
    np.cumsum(cursors.sum(axis=0, dtype=np.int32), out=offsets[1:])
    ends = offsets[1:].astype(np.int32)
    for own in cursors[::-1]:
        ends = np.subtract(ends, own, out=own)
    members = np.empty(offsets[-1], np.int32)
    enter(members)
    return Sets(offsets, members)
