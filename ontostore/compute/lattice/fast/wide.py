"""The search while many attributes still matter, so that a row is a list of their ranks.

After Uno, Kiyomi and Arimura, "LCM ver. 2" (FIMI 2004). A row is its weight, BEGIN, its ranks ascending, and END.
A *place* packs where a row starts with where one of its ranks is: all before that is prefix, all after it suffix.
"""

from typing import NamedTuple

from ontostore.compute.kernels import lean_kernel
from ontostore.compute.kernels.sorting import sort_items
from ontostore.compute.kernels.words import Pointer, advanced, bit_length, hashed

BEGIN, END = -1, 1 << 40
ROW_OVERHEAD = 3
LOW = (1 << 32) - 1


class Places(NamedTuple):
    rows: Pointer
    places: Pointer
    length: int


@lean_kernel
def shares_prefix(found: Places, cursors: Pointer) -> bool:
    """Whether all the rows have some rank in their prefix. The candidate falls until all have it, or none is left."""
    rows, candidate, index, started = found.rows, END, 0, 0
    while index < found.length:
        at = cursors[index] if index < started else (found.places[index] & LOW) - 1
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
def weigh(found: Places, direction: int, keys: Pointer, seen: Pointer) -> int:
    """Add each row's weight to the keys of its suffix (direction 1) or prefix (-1), and list the ranks met."""
    rows, count = found.rows, 0
    stop = END if direction > 0 else BEGIN
    for index in range(found.length):
        weight, at = rows[found.places[index] >> 32], (found.places[index] & LOW) + direction
        while rows[at] != stop:
            rank = seen[count] = rows[at]
            count += keys[rank] == 0
            keys[rank] += weight
            at += direction
    return count


@lean_kernel
def keep_frequent(seen: Pointer, count: int, keys: Pointer, support: int, size_bits: int) -> int:
    """Reduce the list to the ranks of enough support, ascending, and clear the keys of the others."""
    kept = 0
    for index in range(count):
        rank = seen[kept] = seen[index]
        enough = keys[rank] & size_bits >= support
        keys[rank] *= enough
        kept += enough
    sort_items(seen, kept)
    return kept


@lean_kernel
def keep_distinct(seen: Pointer, count: int, keys: Pointer, support: int, size_bits: int, slots: Pointer) -> int:
    """The same for a prefix, which only refutes closures: so order is no matter, and of equal ranks one is enough."""
    kept, bits = 0, bit_length(count) + 1
    for index in range(count):
        rank = seen[kept] = seen[index]
        slot = hashed(keys[rank], bits)
        twin = min(max(slots[slot], 0), kept)
        repeated = (twin < kept) & (keys[seen[twin]] == keys[rank])
        wanted = (keys[rank] & size_bits >= support) > repeated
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
        start, source = found.places[index] >> 32, found.places[index] & LOW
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
        twin, same = slots[slot] & LOW, 1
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
        mask, gap = 0, found.places[index] & LOW
        at = gap + 1
        while rows[at] != END:
            mask, at = mask | bits[rows[at]], at + 1
        at = gap - 1
        while rows[at] != BEGIN:
            mask, at = mask | bits[rows[at]], at - 1
        pairs[2 * index], pairs[2 * index + 1] = mask, rows[found.places[index] >> 32]


@lean_kernel
def deliver(found: Places, keys: Pointer, cursors: Pointer) -> None:
    """Close the gaps of projected rows, drop prefix ranks without a key, and write each suffix rank's places."""
    rows = found.rows
    for index in range(found.length):
        start, kept = found.places[index] >> 32, found.places[index] & LOW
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
