"""The search while many attributes still matter, so that a row is a list of their ranks.

After Uno, Kiyomi and Arimura, "LCM ver. 2" (FIMI 2004). A row is its weight, BEGIN, its ranks ascending, and END.
A *place* is one occurrence of an attribute in a row. Its high 32 bits say where the row starts, and its low 32 bits
where the attribute's rank is. The ranks before that one are the row's prefix, and those after it are its suffix.
"""

from typing import NamedTuple

from ontostore.kernels import lean_kernel
from ontostore.kernels.sorting import sort_items
from ontostore.kernels.words import Pointer, advanced, bit_length, hashed

BEGIN, END = -1, 1 << 40
ROW_OVERHEAD = 3
LOW_HALF = (1 << 32) - 1


class Places(NamedTuple):
    """The rows that have one attribute: `length` places, which point into `rows`."""

    rows: Pointer
    places: Pointer
    length: int


@lean_kernel
def shares_prefix(found: Places, cursors: Pointer) -> bool:
    """Whether there is one rank that all the rows have in their prefix.

    A cursor moves backward through each row. A row that lacks the candidate offers its next lower rank instead."""
    rows, candidate, index, started = found.rows, END, 0, 0
    while index < found.length:
        at = cursors[index] if index < started else (found.places[index] & LOW_HALF) - 1
        started = max(started, index + 1)
        while rows[at] > candidate:
            at -= 1
        if rows[at] == BEGIN:
            return False
        cursors[index] = at
        index = index + 1 if index == 0 or rows[at] == candidate else 0
        candidate = rows[at]
    return True


@lean_kernel
def add_weights(found: Places, direction: int, keys: Pointer, seen: Pointer) -> int:
    """Add each row's weight to the keys of its suffix (direction 1) or prefix (-1), and list the ranks met."""
    rows, count = found.rows, 0
    stop = END if direction > 0 else BEGIN
    for index in range(found.length):
        weight, at = rows[found.places[index] >> 32], (found.places[index] & LOW_HALF) + direction
        while rows[at] != stop:
            rank = seen[count] = rows[at]
            count += keys[rank] == 0
            keys[rank] += weight
            at += direction
    return count


@lean_kernel
def keep_frequent(seen: Pointer, count: int, keys: Pointer, support: int, size_mask: int) -> int:
    """Reduce the list to the ranks of enough support, ascending, and clear the keys of the others."""
    kept = 0
    for index in range(count):
        rank = seen[kept] = seen[index]
        enough = keys[rank] & size_mask >= support
        keys[rank] *= enough
        kept += enough
    sort_items(seen, kept)
    return kept


@lean_kernel
def keep_distinct(seen: Pointer, count: int, keys: Pointer, support: int, size_mask: int, slots: Pointer) -> int:
    """Like `keep_frequent`, for the ranks of a prefix.

    They only serve to show that a concept belongs to an earlier branch. So they need no order, and of several that
    occur in the same rows, and hence have the same key, one is enough."""
    kept, bits = 0, bit_length(count) + 1
    for index in range(count):
        rank = seen[kept] = seen[index]
        slot = hashed(keys[rank], bits)
        twin = min(max(slots[slot], 0), kept)
        repeated = (twin < kept) & (keys[seen[twin]] == keys[rank])
        wanted = (keys[rank] & size_mask >= support) > repeated
        slots[slot] = kept if wanted else twin
        keys[rank] *= wanted
        kept += wanted
    return kept


@lean_kernel
def project(found: Places, keys: Pointer, scratch: Pointer, at: int, merged: Pointer, slots: Pointer) -> int:
    """Copy the rows to `scratch[at:]` with only the suffix ranks that have a key, and list their places in `merged`.

    A gap takes the place of the rank that found them. Rows that then agree on the suffix become one, which keeps
    their common prefix. The result is how many remain."""
    rows, count = found.rows, 0
    bits = bit_length(found.length) + 1
    for slot in range(1 << bits):
        slots[slot] = 0
    for index in range(found.length):
        start, source = found.places[index] >> 32, found.places[index] & LOW_HALF
        gap = at + source - start
        end, digest = gap + 1, 0
        suffix = advanced(rows, source + 1)
        while suffix[0] != END:
            rank = scratch[end] = suffix[0]
            digest += keys[rank]
            end += keys[rank] != 0
            suffix = advanced(suffix, 1)
        if end == gap + 1:
            continue
        scratch[end] = END
        slot = hashed(digest, bits)
        twin, same = slots[slot] & LOW_HALF, 1
        while twin and gap + same <= end and scratch[twin + same] == scratch[gap + same]:
            same += 1
        if gap + same > end:
            scratch[slots[slot] >> 32] += rows[start]
            theirs = kept = twin - 1
            source -= 1
            while scratch[theirs] != BEGIN:
                rank = scratch[kept] = scratch[theirs]
                while rows[source] > rank:
                    source -= 1
                theirs, kept = theirs - 1, kept - (rows[source] == rank)
            scratch[kept] = BEGIN
        else:
            scratch[at], scratch[gap - 1] = rows[start], BEGIN
            while rows[source] != BEGIN:
                source -= 1
                scratch[at + source - start] = rows[source]
            slots[slot] = merged[count] = at << 32 | gap
            at, count = end + 1, count + 1
    return count


@lean_kernel
def to_masks(found: Places, bits: Pointer, pairs: Pointer) -> None:
    """Write projected rows as (mask, weight) pairs."""
    rows = found.rows
    for index in range(found.length):
        mask, gap = 0, found.places[index] & LOW_HALF
        at = gap + 1
        while rows[at] != END:
            mask, at = mask | bits[rows[at]], at + 1
        at = gap - 1
        while rows[at] != BEGIN:
            mask, at = mask | bits[rows[at]], at - 1
        pairs[2 * index], pairs[2 * index + 1] = mask, rows[found.places[index] >> 32]


@lean_kernel
def list_places(found: Places, keys: Pointer, cursors: Pointer) -> None:
    """Prepare projected rows for the steps of their concept.

    The places of each suffix rank are written where its cursor points. Each prefix moves up to close the gap that
    `project` left, and loses the ranks that have no key."""
    rows = found.rows
    for index in range(found.length):
        start, kept = found.places[index] >> 32, found.places[index] & LOW_HALF
        at = kept + 1
        while rows[at] != END:
            rows[cursors[rows[at]]] = start << 32 | at
            cursors[rows[at]] += 1
            at += 1
        at = kept - 1
        while rows[at] != BEGIN:
            rank = rows[kept] = rows[at]
            at, kept = at - 1, kept - (keys[rank] != 0)
        rows[kept] = BEGIN
