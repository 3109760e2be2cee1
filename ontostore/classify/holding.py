"""Which concepts hold which rows, with a bit for each row: what the stored graph answers in Cypher for one object.

`Bits` is a matrix of 64-bit words. It has a line for each attribute or concept, and a bit in that line for each row.
"""

from collections.abc import Iterable

import numpy as np

from ontostore.model.sets import Array, Sets

Bits = Array

_WORDS_AT_ONCE = 1 << 20  # which keeps the work in the processor's cache


def packed(masks: Iterable[Array], count: int) -> Bits:
    """From a boolean for each of `count` rows."""
    lines = [np.packbits(mask, bitorder="little") for mask in masks]
    bits = np.zeros((len(lines), -(-count // 64) * 8), np.uint8)
    for place, line in enumerate(lines):
        bits[place, : len(line)] = line
    return bits.view(np.uint64)


def bits_of_sets(rows: Sets, universe: int) -> Bits:
    """A line for each possible member, with the rows that have it."""
    bits, owners = np.zeros((universe, -(-len(rows) // 64)), np.uint64), rows.owners
    np.bitwise_or.at(bits, (rows.members, owners >> 6), np.uint64(1) << (owners & 63).astype(np.uint64))
    return bits


def sets_of_bits(bits: Bits, count: int) -> Sets:
    """For each row, the lines that have its bit."""
    lines, words = np.nonzero(bits)
    places = np.flatnonzero(np.unpackbits(bits[lines, words].view(np.uint8), bitorder="little").view(bool))
    return Sets.from_pairs(words[places >> 6] << 6 | places & 63, lines[places >> 6], count)


def mask_of(line: Bits, count: int) -> Array:
    return np.unpackbits(line.view(np.uint8), count=count, bitorder="little").view(bool)


def counts_of(bits: Bits) -> Array:
    return np.bitwise_count(bits).sum(axis=-1, dtype=np.int64)


def holding(intents: Sets, has: Bits, count: int) -> Bits:
    """For each concept, those of the `count` rows that have its whole intent."""
    return _folded(np.bitwise_and, intents, has, packed([np.ones(count, bool)], count)[0])


def in_no_child(holds: Bits, children: Sets) -> Bits:
    """For each concept, the rows of which it is a most specific one."""
    return holds & ~_folded(np.bitwise_or, children, holds, np.zeros(holds.shape[1], np.uint64))


def _folded(operation: np.ufunc, sets: Sets, bits: Bits, start: Bits) -> Bits:
    """For each set, the lines of its members combined with `start`."""
    folded = np.tile(start, (len(sets), 1))
    if len(sets) < bits.shape[1]:  # Long lines are quickest one by one.
        for owner, member in zip(sets.owners.tolist(), sets.members.tolist(), strict=True):
            operation(folded[owner], bits[member], out=folded[owner])
        return folded
    step = max(1, _WORDS_AT_ONCE * len(sets) // (len(sets.members) * bits.shape[1] + 1))
    for first in range(0, len(sets), step):
        block = sets.block(first, first + step)
        if len(filled := np.flatnonzero(block.sizes)):
            folded[first + filled] = operation.reduceat(bits.take(block.members, axis=0), block.offsets[filled])
    return folded
