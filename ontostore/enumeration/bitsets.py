"""Sets as rows of 63-bit words. Each operation is a loop in compiled code, and a numpy call in the interpreter."""

import numpy as np

from ontostore.kernels import interpreted_as, lean_kernel
from ontostore.kernels.words import bit_count, bit_length, hashed
from ontostore.model.sets import Array, Sets, offsets_of

BITS = 63


def words_for(universe: int) -> int:
    return universe // BITS + 1


def packed(sets: Sets, universe: int) -> Array:
    rows = np.zeros((len(sets), words_for(universe)), np.int64)
    np.bitwise_or.at(rows, (sets.owners, sets.members // BITS), np.int64(1) << sets.members % BITS)
    return rows


def unpacked(rows: Array) -> Sets:
    words = np.flatnonzero(rows)
    bits = np.flatnonzero(np.unpackbits(rows.ravel()[words].astype("<i8").view(np.uint8), bitorder="little").view(bool))
    members = (words % rows.shape[1] * BITS)[bits >> 6] + (bits & 63)
    return Sets(offsets_of(np.bitwise_count(rows).sum(axis=1)), members.astype(np.int32))


@lean_kernel
def has(row: Array, member: int) -> bool:
    return row[member // BITS] >> member % BITS & 1 != 0


@lean_kernel
def add(row: Array, member: int) -> None:
    row[member // BITS] |= 1 << member % BITS


@interpreted_as(lambda first, second, meet: int(np.bitwise_count(np.bitwise_and(first, second, meet)).sum()))
def intersect(first: Array, second: Array, meet: Array) -> int:
    """Write the intersection to `meet`, and return its size."""
    size = 0
    for word in range(len(meet)):
        meet[word] = first[word] & second[word]
        size += bit_count(meet[word])
    return size


def _supersets(part: Array, rows: Array, found: Array) -> int:
    matches = np.flatnonzero((rows & part == part).all(axis=1))
    found[: len(matches)] = matches
    return len(matches)


@interpreted_as(_supersets)
def supersets(part: Array, rows: Array, found: Array) -> int:
    """List in `found` the rows that contain `part`, and return how many do."""
    count = first = 0
    while first < len(part) - 1 and part[first] == 0:
        first += 1
    for row in range(len(rows)):
        word = first
        while word < len(part) and part[word] & ~rows[row, word] == 0:
            word += 1
        if word == len(part):
            found[count], count = row, count + 1
    return count


@interpreted_as(lambda row: hash(row.tobytes()))
def _digest(row: Array) -> int:
    digest = 0
    for word in range(len(row)):
        digest ^= hashed((row[word] ^ row[word] >> 31) + word, 63) >> (word & 15)
    return digest


@interpreted_as(lambda first, second: first.tobytes() == second.tobytes())
def _same(first: Array, second: Array) -> bool:
    difference = 0
    for word in range(len(first)):
        difference |= first[word] ^ second[word]
    return difference == 0


def empty_index(room: int) -> Array:
    """A hash table of row numbers. It takes the place of Nourine and Raynaud's lexicographic tree."""
    return np.full(2 << room.bit_length(), -1, np.int32)


@lean_kernel
def slot_of(row: Array, rows: Array, index: Array) -> int:
    """The slot of the index that holds this row's number, or the empty one where it belongs."""
    last = len(index) - 1
    slot = hashed(_digest(row), bit_length(last))
    while index[slot] >= 0 and not _same(rows[index[slot]], row):
        slot = slot + 1 & last
    return slot
