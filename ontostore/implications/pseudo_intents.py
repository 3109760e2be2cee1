"""The search for pseudo-intents: Close-by-One over the sets that the implications found so far leave closed.

Ganter showed that those sets are the intents and the pseudo-intents, provided that subsets come first; so a node tries
its candidate attributes from the last to the first. As in LinCbO (Janostik, Konecny and Krajča), a node's descendants
inherit its failures. Here a node also narrows the implications to those that can still fire below it, so that the deep
nodes, which are most of them, look at very few.
"""

import numpy as np

from ontostore.implications.state import (
    CANDIDATES,
    DEAD,
    EXTENT_WORDS,
    FIRST_LIVE,
    NO_WITNESS,
    UNTRIED,
    Data,
    Found,
    Path,
)
from ontostore.kernels import lean_kernel
from ontostore.kernels.words import bit_count, lowest_bit
from ontostore.model.sets import Array

_ONE = np.int64(1)


@lean_kernel
def search(
    data: Data, path: Path, found: Found, min_support: int, depth: int, count: int, steps: int
) -> tuple[int, int, int]:
    """Go on for about `steps`, or until `found` is full. Returns the depth (-1 at the end), count and steps left."""
    frames, row_length = path.frames, len(data.members) // (len(data.offsets) - 1)
    while depth >= 0 and steps > 0 and count < len(found.supports):
        position = frames[depth, UNTRIED] - 1
        if position < 0:
            depth -= 1
            continue
        frames[depth, UNTRIED] = position
        attribute, witness = path.candidates[depth, position], path.witnesses[depth, position]
        intent, permitted = path.intents[depth], path.permitted[depth]
        _add(permitted, attribute)
        if witness >= 0 and not _has(intent, witness):
            continue  # It would bring the same attribute in again.

        steps -= 20 + len(intent) + frames[depth, EXTENT_WORDS] + count - frames[depth, FIRST_LIVE]
        support, witness = _narrow_extent(data, path, depth, attribute), DEAD
        closure = path.intents[depth + 1]
        if support >= min_support:
            premise = found.premises[count]
            for word in range(len(intent)):
                premise[word] = closure[word] = intent[word]
            _add(premise, attribute)
            _add(closure, attribute)
            steps -= row_length + len(intent) // 2 * (count - frames[depth, FIRST_LIVE])
            missing = _close_by_objects(data, path, depth + 1)
            missing, witness = _close_by_implications(found, frames[depth, FIRST_LIVE], count, missing, permitted)
            if missing and witness == NO_WITNESS:
                for word in range(len(intent)):
                    found.closures[count, word] = closure[word]
                found.supports[count], found.leads[count] = support, frames[0, UNTRIED]
                found.live[count], found.folds[count] = count, _folded(premise)
                count += 1
                witness = _first_outside(closure, permitted)
            if witness > attribute or 0 <= witness < path.candidates[depth, 0]:
                witness = DEAD  # No set below this node holds the witness.

        path.witnesses[depth, position] = witness
        if witness == DEAD:
            permitted[attribute >> 6] ^= _ONE << (attribute & 63)
        elif witness == NO_WITNESS and support:
            steps -= frames[depth, CANDIDATES] - position
            if _inherit_candidates(data, path, depth, support, min_support):
                steps -= len(intent) * (count - frames[depth, FIRST_LIVE])
                _inherit_implications(path, found, depth, count)
                depth += 1
                for word in range(len(closure)):
                    path.permitted[depth, word] = closure[word]
    return depth, count, steps


@lean_kernel
def _has(bits: Array, member: int) -> bool:
    return bits[member >> 6] >> (member & 63) & 1 != 0


@lean_kernel
def _add(bits: Array, member: int) -> None:
    bits[member >> 6] |= _ONE << (member & 63)


@lean_kernel
def _folded(bits: Array) -> int:
    fold = bits[0]
    for word in range(1, len(bits)):
        fold |= bits[word]
    return fold


@lean_kernel
def _first_outside(bits: Array, others: Array) -> int:
    """The first member that the others lack, or NO_WITNESS."""
    for word in range(len(bits)):
        if bits[word] & ~others[word]:
            return 64 * word + lowest_bit(bits[word] & ~others[word])
    return NO_WITNESS


@lean_kernel
def _narrow_extent(data: Data, path: Path, depth: int, attribute: int) -> int:
    """Put the node's objects that have the attribute one level down, and count them."""
    length = support = 0
    for index in range(path.frames[depth, EXTENT_WORDS]):
        place = path.places[depth, index]
        objects = path.extents[depth, index] & data.columns[attribute, place]
        path.extents[depth + 1, length], path.places[depth + 1, length] = objects, place
        length += 1 if objects else 0
        support += bit_count(objects)
    path.frames[depth + 1, EXTENT_WORDS] = length
    return support


@lean_kernel
def _close_by_objects(data: Data, path: Path, depth: int) -> int:
    """Add to a node's intent all that its objects have in common. Returns how many attributes that was."""
    intent, extent, places = path.intents[depth], path.extents[depth], path.places[depth]
    length, attributes = path.frames[depth, EXTENT_WORDS], len(data.columns)
    if not length:
        added = attributes
        for word in range(len(intent)):
            added -= bit_count(intent[word])
            intent[word] = -1 if word < attributes >> 6 else ~(-_ONE << (attributes & 63))
        return added
    added, row = 0, 64 * places[0] + lowest_bit(extent[0])
    for other in data.members[data.offsets[row] : data.offsets[row + 1]]:
        if other >= 0 and not _has(intent, other):
            index = 0
            while index < length and not extent[index] & ~data.columns[other, places[index]]:
                index += 1
            if index == length:
                _add(intent, other)
                added += 1
    return added


@lean_kernel
def _close_by_implications(found: Found, first: int, count: int, missing: int, permitted: Array) -> tuple[int, int]:
    """Apply the live implications to the next premise, which lacks `missing` attributes of its closure.

    Returns how many it still lacks, and the attribute that is not permitted if one turned up.
    """
    premise = found.premises[count]
    fold, before = _folded(premise), 0
    while missing and missing != before:
        before = missing
        for slot in range(first, count):
            if found.folds[slot] & ~fold:
                continue
            rule = found.live[slot]
            if not _has(premise, found.leads[rule]) or _first_outside(found.premises[rule], premise) >= 0:
                continue
            closure = found.closures[rule]
            witness = _first_outside(closure, permitted)
            if witness >= 0:
                return missing, witness
            for word in range(len(premise)):
                missing -= bit_count(closure[word] & ~premise[word])
                premise[word] |= closure[word]
                fold |= closure[word]
            if not missing:
                break
    return missing, NO_WITNESS


@lean_kernel
def _inherit_candidates(data: Data, path: Path, depth: int, support: int, min_support: int) -> int:
    """Give the node's child those later candidates that may succeed below it, and count them.

    The child's `permitted` is left as all that a set below it may hold.
    """
    below, start, stop = depth + 1, path.frames[depth, UNTRIED] + 1, path.frames[depth, CANDIDATES]
    reach = path.permitted[below]
    for word in range(len(reach)):
        reach[word] = path.intents[below, word]
    # In sparse data, one pass over the rows finds the rare candidates sooner than a pass over each one's column.
    crosses = support * (len(data.members) // (len(data.offsets) - 1) + 1)
    tallied = min_support > 0 and 4 * crosses < (stop - start) * path.frames[below, EXTENT_WORDS]
    if tallied:
        _tally(data, path, below, 1)
    kept = 0
    for index in range(start, stop):
        other, witness = path.candidates[depth, index], path.witnesses[depth, index]
        if witness == DEAD or _has(reach, other) or (tallied and data.tallies[other] < min_support):
            continue
        if witness == NO_WITNESS or _has(reach, witness):
            _add(reach, other)
            path.candidates[below, kept], path.witnesses[below, kept] = other, witness
            kept += 1
    if tallied:
        _tally(data, path, below, -1)
    path.frames[below, UNTRIED] = path.frames[below, CANDIDATES] = kept
    return kept


@lean_kernel
def _tally(data: Data, path: Path, depth: int, amount: int) -> None:
    for index in range(path.frames[depth, EXTENT_WORDS]):
        objects = path.extents[depth, index]
        while objects:
            bit = lowest_bit(objects)
            objects ^= _ONE << bit
            row = 64 * path.places[depth, index] + bit
            for attribute in data.members[data.offsets[row] : data.offsets[row + 1]]:
                data.tallies[attribute] += amount


@lean_kernel
def _inherit_implications(path: Path, found: Found, depth: int, count: int) -> None:
    """Move to the front, out of the child's range, the implications that cannot fire below it or would add nothing."""
    intent, reach, first = path.intents[depth + 1], path.permitted[depth + 1], path.frames[depth, FIRST_LIVE]
    live, folds = found.live, found.folds
    for slot in range(first, count):
        rule = live[slot]
        if (
            not _has(reach, found.leads[rule])
            or _first_outside(found.premises[rule], reach) >= 0
            or _first_outside(found.closures[rule], intent) < 0
        ):
            live[slot], live[first] = live[first], rule
            folds[slot], folds[first] = folds[first], folds[slot]
            first += 1
    path.frames[depth + 1, FIRST_LIVE] = first
