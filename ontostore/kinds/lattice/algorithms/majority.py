"""The commonest label among each concept's objects."""

import numpy as np

from ontostore.model.context import Context
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.progress import report

_BLOCK_WORDS = 1 << 17


def majority_of(context: Context, generators: Sets, labels: Sets) -> Array:
    """For each concept, the label (the first of equals, or -1 if no object has one) and how many have it."""
    result = np.tile(np.array([-1, 0], np.int32), (len(generators), 1))
    if not len(labels.members):
        return result
    # Each label's objects get words of their own, so that a bit count per word adds up to a count per label.
    order = np.argsort(labels.members, kind="stable")
    labelled = labels.owners[order]
    levels, firsts, counts = np.unique(labels.members[order], return_index=True, return_counts=True)
    word_starts = offsets_of((counts + 63) // 64)
    words = int(word_starts[-1])
    holders = np.full(64 * words, len(labels))
    holders[np.arange(len(labelled)) + np.repeat(64 * word_starts[:-1] - firsts, counts)] = labelled

    def packed(objects: Array) -> Array:
        has = np.zeros(len(labels) + 1, bool)
        has[objects] = True
        return np.packbits(has[holders]).view(np.uint64)

    used = np.flatnonzero(np.bincount(generators.members))
    columns = np.array([*(packed(context.columns[attribute]) for attribute in used.tolist()), packed(labelled)])
    column_of = np.append(np.searchsorted(used, generators.members), len(used))
    step = max(1, _BLOCK_WORDS // words)
    for first in range(0, len(generators), step):
        report("Counting labels", first, len(generators))
        offsets = generators.offsets[first : first + step + 1]
        starts, stops = offsets[:-1], offsets[1:]
        extents = columns[column_of[np.where(starts < stops, starts, -1)]]
        for extra in range(1, int((stops - starts).max())):
            extents &= columns[column_of[np.where(starts + extra < stops, starts + extra, -1)]]
        tallies = np.add.reduceat(np.bitwise_count(extents), word_starts[:-1], axis=1, dtype=np.int32)
        most = tallies.max(axis=1)
        result[first : first + step] = np.column_stack((np.where(most, levels[tallies.argmax(axis=1)], -1), most))
    return result
