"""The rows of a version, in segments that are known by their hashes. Versions share the segments that they agree in.

A segment holds the rows of one range of lasting numbers, so a changed row changes no other segment.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from operator import eq
from typing import Annotated, NamedTuple

import msgspec
import numpy as np
from msgspec import Meta, Struct

from ontostore.model.objects import Objects
from ontostore.model.part import digest_of
from ontostore.model.sets import Array
from ontostore.model.table import Column, ColumnKind
from ontostore.prepare.rows import ordered_levels
from ontostore.threads import side_by_side

_MOST_ROWS, _MOST_CELLS = 4_096, 1 << 17
_LAST_PARTS = 16  # The range that still grows is cut finer, so that a new row has few others written again.


class ColumnShape(Struct, omit_defaults=True):
    name: str
    kind: ColumnKind
    levels: tuple[str, ...] = ()


class _Cells(Struct, array_like=True):
    levels: list[str]  # only those that its rows have
    type: str
    values: memoryview


class _Segment(Struct, array_like=True):
    first: int
    numbers: memoryview  # less `first`
    naming: memoryview
    names: str | None  # one to a line
    columns: list[_Cells]


Digest = Annotated[str, Meta(pattern="^[0-9a-f]{64}$")]  # A dump may come from anyone, and this names a file.


def _cells(column: Column, rows: slice) -> _Cells:
    values, levels = column.values[rows], list[str]()
    if column.kind in ("number", "date"):
        return _Cells(levels, "<f8", np.ascontiguousarray(values, "<f8").data)
    if column.levels:
        used = np.flatnonzero(np.bincount(values + 1)[1:])
        places = np.full(used.max(initial=0) + 2, -1, np.int16)
        places[used] = np.arange(len(used))
        values, levels = places[values], [column.levels[code] for code in used.tolist()]
    narrow = values.astype("<i1" if len(levels) < 128 else "<i2")
    return _Cells(levels, narrow.dtype.str, narrow.data)


class Rows(NamedTuple):
    objects: Objects
    columns: Sequence[Column]

    def segment(self, rows: slice) -> bytes:
        own = self.objects.take(rows)
        numbers = (own.numbers - own.numbers[0]).astype("<u2")
        names = None if own.names is None else "\n".join(own.names)
        cells = [_cells(column, rows) for column in self.columns]
        return msgspec.msgpack.encode(_Segment(int(own.numbers[0]), numbers.data, own.naming.data, names, cells))

    @property
    def ranges(self) -> dict[int, slice]:
        """The places of each segment's rows, by its first number."""
        numbers = self.objects.numbers
        size = int(np.clip(1 << (_MOST_CELLS // (len(self.columns) + 1)).bit_length() >> 1, _LAST_PARTS, _MOST_ROWS))
        stop = int(numbers.max(initial=-1)) + 1
        whole = stop - stop % size
        starts = np.append(np.arange(0, whole, size), np.arange(whole, stop, size // _LAST_PARTS))
        bounds = sorted({*np.searchsorted(numbers, starts).tolist(), len(numbers)})
        return {int(numbers[first]): slice(first, end) for first, end in pairwise(bounds)}

    def parts(self, rows: slice) -> Iterator[object]:
        """All that a segment is made from, but for the levels."""
        own = self.objects.take(rows)
        yield own.names
        yield from (each.tobytes() for each in (own.numbers, own.naming))
        yield from (column.values[rows].tobytes() for column in self.columns)


def segments_of(rows: Rows, earlier: Rows | None = None, digests: Sequence[str] = ()) -> dict[str, Callable[[], bytes]]:
    """What makes each segment, by its hash. Seeing that one equals an `earlier` one is quicker than hashing it."""
    known: dict[int, tuple[slice, str]] = {}
    shapes = ([(each.kind, each.levels) for each in side.columns] for side in filter(None, (rows, earlier)))
    if earlier and eq(*shapes) and len(ranges := earlier.ranges) == len(digests):
        known = dict(zip(ranges, zip(ranges.values(), digests, strict=True), strict=True))

    def digest(first: int, own: slice) -> str:
        if earlier and first in known and all(map(eq, rows.parts(own), earlier.parts(known[first][0]))):
            return known[first][1]
        return digest_of(rows.segment(own))

    ranges = rows.ranges
    found = side_by_side(lambda pair: digest(*pair), ranges.items(), 0 if known else len(rows.objects))
    return {each: partial(rows.segment, own) for each, own in zip(found, ranges.values(), strict=True)}


def rows_of(
    digests: Sequence[str], read: Callable[[str], bytes], shapes: Sequence[ColumnShape], count: int
) -> tuple[Objects, list[Column]]:
    """Unless its shape gives them, a column's levels are those that some row has, in their usual order."""
    parts = side_by_side(lambda digest: msgspec.msgpack.decode(read(digest), type=_Segment), digests, count)
    numbers = [np.frombuffer(part.numbers, "<u2") + np.int64(part.first) for part in parts]
    names = None
    if any(part.names is not None for part in parts):
        names = list(chain.from_iterable((part.names or "").split("\n") for part in parts))
    objects = Objects(
        _joined(numbers, np.int64), _joined([np.frombuffer(part.naming, np.int8) for part in parts], np.int8), names
    )

    def column(position: int) -> Column:
        (name, kind, given), cells = (
            msgspec.structs.astuple(shapes[position]),
            [part.columns[position] for part in parts],
        )
        values = [np.frombuffer(each.values, each.type) for each in cells]
        if kind in ("number", "date"):
            return Column(name, kind, _joined(values, np.float64))
        if levels := given or ordered_levels(kind, chain.from_iterable(each.levels for each in cells)):
            codes = {level: code for code, level in enumerate(levels)}
            for place, each in enumerate(cells):
                values[place] = np.array([*map(codes.__getitem__, each.levels), -1], np.int32).take(values[place])
        return Column(name, kind, _joined(values, np.int32), tuple(levels))

    return objects, side_by_side(column, range(len(shapes)), count)


def _joined(parts: list[Array], dtype: type) -> Array:
    return np.concatenate(parts, dtype=dtype) if parts else np.zeros(0, dtype)
