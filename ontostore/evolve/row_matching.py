"""Which rows of two tables are the same. A match is a place in the other table, or -1."""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from typing import Literal, NamedTuple

import numpy as np

from ontostore.hierarchy.base import Hierarchy
from ontostore.model.context import Context
from ontostore.model.objects import NUMBERED, Objects
from ontostore.model.sets import Array, hashes_of, mixed, reversed_matches
from ontostore.model.table import FILED, SET_KINDS, Column, Table
from ontostore.threads import side_by_side

Data = Context | Table
Rows = Array | slice


class _Way(NamedTuple):
    """What two rows must share to be matched."""

    name: Literal["shown", "given"]  # `x (2)` as it is shown, or the `x` that was given; a number was not given
    values: Literal["all", "but the label"] | None


# In a file, which of several namesakes is `x (2)`, like the number of an unnamed row, depends on the order of the rows.
_IN_A_FILE = (
    _Way("given", "all"),
    _Way("shown", "all"),
    _Way("given", "but the label"),
    _Way("shown", None),
    _Way("given", None),
)
# Two versions may have been built from files of their own, so a number that they share is not enough.
_IN_A_VERSION = (
    _Way("shown", None),
    _Way("shown", "all"),
    _Way("given", "all"),
    _Way("given", "but the label"),
)


def match_objects(earlier: Hierarchy, later: Hierarchy) -> Array:
    """For each object of one version, its match in another."""
    if earlier.objects is later.objects:
        return np.arange(len(earlier.objects))
    matches = np.full(len(later.objects), -1)
    if earlier.data and later.data and type(earlier.data) is type(later.data):
        _match_rest(earlier.data, later.data, matches, _IN_A_VERSION)
    else:
        matches = _paired(hashes_of(earlier.objects), hashes_of(later.objects))
    return reversed_matches(matches, len(earlier.objects))


def match_rows(stored: Data, rows: Data) -> Array:
    """For each row of a file, its match among the stored ones."""
    count, matches = min(len(stored.objects), len(rows.objects)), np.full(len(rows.objects), -1)

    def alike(ours: slice, theirs: slice) -> Array:
        same = _have_same_values(stored, ours, rows, theirs)
        if stored.objects.are_numbered or rows.objects.are_numbered:
            return same
        return same & (hashes_of(stored.objects[ours].as_given) == hashes_of(rows.objects[theirs].as_given))

    # Most files are the stored rows with a few changes, and most rows are then found where they were.
    in_place, longer = alike(slice(count), slice(count)), len(stored.objects) - len(rows.objects)
    if longer:
        in_place = np.logical_and.accumulate(in_place)
        left, ends = count - int(in_place.sum()), (len(stored.objects), len(rows.objects))
        at_end = int(np.logical_and.accumulate(alike(*(slice(end - left, end) for end in ends))[::-1]).sum())
        matches[ends[1] - at_end :] = np.arange(ends[0] - at_end, ends[0])
    matches[:count][in_place] = np.flatnonzero(in_place)
    return _match_rest(stored, rows, matches, _IN_A_FILE)


def have_same_values(stored: Data, rows: Data, matches: Array) -> Array:
    """For each row, whether it has a match with the same values."""
    same, matched = matches >= 0, np.flatnonzero(matches >= 0)
    if type(stored) is not type(rows):
        return same
    # Rows that follow each other on both sides are compared where they lie, which spares copying them.
    breaks = np.flatnonzero((np.diff(matched) != 1) | (np.diff(matches[matched]) != 1)) + 1
    if len(breaks) > 16 or not len(matched):
        same[matched] = _have_same_values(stored, matches[matched], rows, matched)
        return same
    for run in np.split(matched, breaks):
        theirs, ours = (slice(start, start + len(run)) for start in (run[0], matches[run[0]]))
        same[theirs] = _have_same_values(stored, ours, rows, theirs)
    return same


def _shared_columns(ours: Table, theirs: Table, label: bool = True) -> Iterator[tuple[Column, Column]]:
    earlier = {(each.name, each.kind): each for each in (*ours.columns, ours.label) if each}
    for column in (*theirs.columns, theirs.label if label else None):
        if column and (column.name, column.kind) in earlier:
            yield earlier[column.name, column.kind], column
    if label and (ours.filed or theirs.filed):
        yield _filed(ours), _filed(theirs)


def _filed(table: Table) -> Column:
    return table.filed or Column(FILED, "tags", np.full(len(table.objects), -1, np.int32))


def _have_same_values(ours: Data, our_rows: Rows, theirs: Data, their_rows: Rows) -> Array:
    if not (isinstance(ours, Table) and isinstance(theirs, Table)):
        return np.equal(*_contents(ours, our_rows, theirs, their_rows, label=True))

    def same(pair: tuple[Column, Column]) -> Array:
        old, new = pair[0].values[our_rows], pair[1].values[their_rows]
        if pair[0].levels != pair[1].levels:
            codes = {level: code for code, level in enumerate(pair[1].levels)}
            old = np.array([*(codes.get(level, -2) for level in pair[0].levels), -1], np.int32)[old]
        return (old == new) | ((old != old) & (new != new))

    count = len(theirs.objects.numbers[their_rows])
    return reduce(np.logical_and, side_by_side(same, _shared_columns(ours, theirs), count), np.ones(count, bool))


def _contents(ours: Data, our_rows: Rows, theirs: Data, their_rows: Rows, label: bool) -> list[Array]:
    """On each side, a hash of what each of those rows holds in the columns that both have."""
    pairs = list(_shared_columns(ours, theirs, label)) if isinstance(ours, Table) and isinstance(theirs, Table) else []

    def of_side(side: int) -> Array:
        data, rows = ((ours, our_rows), (theirs, their_rows))[side]
        if isinstance(data, Context):
            return data.rows.sums(hashes_of(data.attributes))[rows]
        hashes = np.zeros(len(data.objects.numbers[rows]), np.uint64)
        for column in (pair[side] for pair in pairs):
            values = column.values[rows]
            if column.kind in ("category", *SET_KINDS):
                mixed(hashes, hashes_of([*column.levels, ""])[values])
            else:
                mixed(hashes, np.where(np.isnan(values), np.inf, values + 0.0).view(np.uint64))
        return hashes

    return side_by_side(of_side, (0, 1), len(theirs.objects.numbers[their_rows]))


def _names(sides: Sequence[Objects], way: _Way, are_named: bool) -> list[Array]:
    if way.name == "given":
        return [hashes_of(each.as_given) if are_named else np.zeros(len(each), np.uint64) for each in sides]
    if all(each.names is None for each in sides):
        return [each.numbers.astype(np.uint64) for each in sides]
    return list(map(hashes_of, sides))


def _match_rest(stored: Data, rows: Data, matches: Array, ways: Iterable[_Way]) -> Array:
    are_named = not (stored.objects.are_numbered or rows.objects.are_numbered)
    for way in ways:
        if np.count_nonzero(matches >= 0) == min(len(stored.objects), len(rows.objects)):
            break
        free = [reversed_matches(matches, len(stored.objects)) < 0, matches < 0]
        if way.values is None:  # A name alone is enough only if it is no mere number.
            free = [own & (data.objects.naming != NUMBERED) for own, data in zip(free, (stored, rows), strict=True)]
        ours, theirs = map(np.flatnonzero, free)
        if len(ours) and len(theirs):
            keys = _names((stored.objects.take(ours), rows.objects.take(theirs)), way, are_named)
            if way.values:
                keys = list(map(mixed, _contents(stored, ours, rows, theirs, way.values == "all"), keys))
            matches[theirs] = np.append(ours, -1)[_paired(*keys)]
    return matches


def _paired(ours: Array, theirs: Array) -> Array:
    """For each of their keys, the place of an equal one of ours. Those that repeat are paired in their order."""
    our_order, their_order = (np.argsort(keys, kind="stable") for keys in (ours, theirs))
    ours, theirs = ours[our_order], theirs[their_order]
    places = np.searchsorted(ours, theirs) + np.arange(len(theirs)) - np.searchsorted(theirs, theirs)
    found = places < np.searchsorted(ours, theirs, "right")
    paired = np.full(len(theirs), -1)
    paired[their_order[found]] = our_order[places[found]]
    return paired
