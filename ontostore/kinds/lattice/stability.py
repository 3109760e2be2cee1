"""Stability: the share of the subsets of a concept's members that have no further attribute in common.

It is Kuznetsov's, in "On stability of a formal concept" (2007). Such a subset has, for each other attribute, a member
that lacks it. If few members lack any, each choice of them is tried. Otherwise the smallest few sets of them are
reckoned exactly, by inclusion and exclusion, which gives an upper bound. Having one of each further set only gets
likelier by having one of the others, by Harris's inequality, and that gives a lower one. The size of the smallest set
is the Δ of Buzmakov, Kuznetsov and Napoli, "Scalable estimates of concept stability" (2014). It all follows from the
context, so pruning changes nothing.
"""

from typing import Any

import numpy as np

from ontostore.classify.holding import bits_of_sets, packed
from ontostore.kernels import is_loaded, kernel
from ontostore.kernels.thread_pool import DONE, STOP, KernelPool, flat
from ontostore.kernels.words import bit_count, fetch_add, lowest_bit, peek, pointer
from ontostore.model.context import Context
from ontostore.model.sets import Array, Sets

_EXACT = 12  # sets, whose unions are 4,096
_LARGEST = 48  # members. A subset lacks all of so many too seldom to count.
_FEW = 14  # members
_HALVES = 0.5 ** np.arange(_EXACT * _LARGEST + 1)
_WORTH_COMPILING = 100_000


def stability_of(context: Context, intents: Sets, columns: Array) -> Array:
    """For each concept: the lower bound, the upper one, and Δ. `columns` are those of `columns_of`."""
    found = np.zeros((len(intents), 3))
    is_small = len(intents) * (columns.size + 300) < _WORTH_COMPILING and not is_loaded(_stabilities)
    with KernelPool() as pool:
        threads = min(pool.threads, len(intents) // 64 + 1)
        calls = [(first, threads, *flat(intents), *flat(context.rows), columns, found) for first in range(threads)]
        pool.run(
            "Finding how stable concepts are", _stabilities, calls, len(intents), brief=threads == 1, interpret=is_small
        )
    return found


def columns_of(context: Context) -> Array:
    """For each attribute, and last for none, a bit for each object that has it."""
    count = len(context.objects)
    return np.vstack([bits_of_sets(context.rows, len(context.attributes)), packed([np.ones(count, bool)], count)]).view(
        np.int64
    )


@kernel
def _stabilities(
    counters: Array,
    first: int,
    step: int,
    offsets: Array,
    intents: Array,
    starts: Array,
    rows: Array,
    columns: Array,
    found: Array,
) -> None:
    width, words = len(columns) - 1, columns.shape[1]
    extent, places, counts = np.zeros(words, np.int64), np.zeros(words, np.int64), np.zeros(width, np.int64)
    held, least, sets = np.zeros(width, np.int64), np.zeros(width + 1, np.int64), np.zeros(width + 1, np.int64)
    marks = np.zeros(1 << _FEW, np.int64)
    for concept in range(first, len(found), step):
        if peek(pointer(counters), STOP):
            return
        fetch_add(pointer(counters), DONE, 1)
        # Only the words that hold a member are kept, with their `places`.
        used = size = 0
        for word in range(words):
            bits = columns[width, word]
            for at in range(offsets[concept], offsets[concept + 1]):
                if not (bits := bits & columns[intents[at], word]):
                    break
            if bits:
                extent[used], places[used] = bits, word
                used, size = used + 1, size + bit_count(bits)
        touched = _count(extent[:used], places, size, starts, rows, columns, counts, held)
        # An attribute that no member has counts only if there is no other: any member then lacks it.
        count, margin = 0, size
        for at in range(touched):
            lacking, counts[held[at]] = size - counts[held[at]], 0
            margin = min(margin, lacking) if lacking else margin
            if 0 < lacking <= _LARGEST:
                sets[count], count = lacking << 32 | held[at], count + 1
        if not count and offsets[concept + 1] - offsets[concept] < width:
            low = high = 1 - 0.5**margin
        else:
            low, high = _bounds(extent[:used], places, columns, np.sort(sets[:count]), least, marks)
        found[concept, 0], found[concept, 1], found[concept, 2] = low, high, margin


@kernel
def _count(
    extent: Array, places: Array, size: int, starts: Array, rows: Array, columns: Array, counts: Array, held: Array
) -> int:
    """How many members have each attribute, by rows or by columns as is quicker. `held` lists those that any has."""
    touched = 0
    if size * len(rows) < len(extent) * len(counts) * (len(starts) - 1):
        for word in range(len(extent)):
            bits = extent[word]
            while bits:
                row = 64 * places[word] + lowest_bit(bits)
                bits ^= _lowest(bits)
                for at in range(starts[row], starts[row + 1]):
                    if not counts[rows[at]]:
                        held[touched], touched = rows[at], touched + 1
                    counts[rows[at]] += 1
        return touched
    for attribute in range(len(counts)):
        total = 0
        for word in range(len(extent)):
            total += bit_count(extent[word] & columns[attribute, places[word]])
        if total:
            counts[attribute], held[touched], touched = total, attribute, touched + 1
    return touched


@kernel
def _bounds(
    extent: Array, places: Array, columns: Array, sets: Array, least: Array, marks: Array
) -> tuple[float, float]:
    """Each of the `sets` is its size and the attribute that its members lack, the smallest first."""
    count, further = 0, 1.0
    for each in sets:
        attribute, is_new = each & 0xFFFFFFFF, True
        for other in least[:count]:  # Whoever has one of a smaller set has one of this.
            is_new = False
            for word in range(len(extent)):
                if extent[word] & ~columns[other, places[word]] & columns[attribute, places[word]]:
                    is_new = True
                    break
            if not is_new:
                break
        if is_new:
            further *= 1 - 0.5 ** (each >> 32) if count >= _EXACT else 1.0
            least[count], count = attribute, count + 1
    exact = _by_members(extent, places, columns, least[:count], marks) if count > _EXACT else -1.0
    if exact >= 0:
        return exact, exact
    share = _by_sets(extent, places, columns, least[: min(count, _EXACT)], marks)
    return share * further, share


@kernel
def _lowest(word: Any) -> Any:
    """Only its lowest bit, which may be the sign's."""
    return np.int64(1) << np.int64(lowest_bit(word))


@kernel
def _lacking(extent: Array, places: Array, columns: Array, attributes: Array, word: int) -> int:
    """In one word of the extent, the members that lack any of the attributes."""
    having = extent[word]
    for attribute in attributes:
        having &= columns[attribute, places[word]]
    return extent[word] ^ having


@kernel
def _by_sets(extent: Array, places: Array, columns: Array, attributes: Array, marks: Array) -> float:
    count, total = len(attributes), 0
    marks[: 1 << count] = 0
    for word in range(len(extent)):
        lacking = _lacking(extent, places, columns, attributes, word)
        while lacking:
            bit, choice = _lowest(lacking), 0
            for at in range(count):
                choice |= 0 if columns[attributes[at], places[word]] & bit else 1 << at
            marks[choice] += 1
            lacking, total = lacking ^ bit, total + 1
    _sum_over_subsets(marks, count)  # For each choice of sets, that counts the members that are in no other.
    share = 0.0
    for choice in range(1 << count):
        share += (1 - 2 * ((count - bit_count(choice)) & 1)) * _HALVES[total - marks[choice]]
    return share


@kernel
def _by_members(extent: Array, places: Array, columns: Array, attributes: Array, marks: Array) -> float:
    """It is -1 if those that lack any of the attributes are too many."""
    sets, count = np.zeros(len(attributes), np.int64), 0
    for word in range(len(extent)):
        lacking = _lacking(extent, places, columns, attributes, word)
        if count + bit_count(lacking) > _FEW:
            return -1.0
        while lacking:
            bit = _lowest(lacking)
            for at in range(len(attributes)):
                sets[at] |= 0 if columns[attributes[at], places[word]] & bit else 1 << count
            lacking, count = lacking ^ bit, count + 1
    marks[: 1 << count] = 0
    marks[sets] = 1
    _sum_over_subsets(marks, count)  # For each choice of members to leave out, that counts the sets that go wholly.
    return 1 - np.count_nonzero(marks[: 1 << count]) / (1 << count)


@kernel
def _sum_over_subsets(marks: Array, bits: int) -> None:
    for bit in range(bits):
        for start in range(0, 1 << bits, 2 << bit):
            for choice in range(start, start + (1 << bit)):
                marks[choice + (1 << bit)] += marks[choice]
