"""Reducts: the sets of columns that determine the label for as many rows as all columns do.

Those rows are the positive region of Pawlak, "Rough sets" (1982). A set keeps it if it has a column from each
difference between two rows that must stay apart: the discernibility function of Skowron and Rauszer, "The
discernibility matrices and functions in information systems" (1992). Few of the very many differences matter, so they
are found as they are needed.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

import numpy as np

from ontostore.conditions.evaluation import cases
from ontostore.errors import InputError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed
from ontostore.kinds.lattice.algorithms.options import check_positive, check_time_limit
from ontostore.model.answers import Reducts
from ontostore.model.context import bits_of, places_of_bits
from ontostore.model.sets import Array, mixed
from ontostore.model.table import Column, Table
from ontostore.prepare import fit_scaling
from ontostore.prepare.contexts import as_table
from ontostore.progress import report

_LOOKED_AT = 256  # pairs of rows that a set confuses
_LEARNT = 24  # the smallest of their differences
_FAILURES = 4  # before the search starts again with what those have taught


class _OutOfTimeError(Exception):
    pass


def reducts(model: Hierarchy, of_rows: bool, most: int, seconds: float) -> Reducts:
    check_positive("max_reducts", most)
    check_time_limit(seconds)
    if model.data is None:
        raise InputError("Reducts are sets of columns, and this ontology has none. Ask one that was made from a table.")
    deadline, table = time.monotonic() + seconds, model.table
    (codes, intervals), label = codes_of(model), None if of_rows or not table else table.label
    known = ~label.missing if label else np.ones(len(model.objects), bool)
    if not (codes and known.any()):
        raise InputError("There is nothing to compare: it takes rows, and a column that is no text.")
    names = list(codes)
    rows = _Rows(np.array([each[known] for each in codes.values()]), label.values[known] if label else None)
    losses = rows.losses()
    core = [column for column, loss in enumerate(losses) if loss]
    found, least, complete = _smallest(rows, core, most, deadline)
    found = found or [_small(rows, core)]
    listed, core_names = [[names[each] for each in own] for own in sorted(found)], [names[each] for each in core]
    counts = label.name if label else None, int(known.sum()), rows.determined
    lost = dict(zip(names, losses, strict=True))
    return Reducts(*counts, core_names, listed, len(found[0]) <= least, complete, least, intervals, lost)


def codes_of(model: Hierarchy) -> tuple[dict[str, Array], dict[str, list[str]]]:
    """Numbers and dates are alike within the intervals that a lattice would have. A gap is a value too."""
    assert model.data
    table = as_table(model.data)
    cut = tuple(each for each in table.columns if each.kind in ("number", "date"))
    scaling = (
        model.meanings
        if isinstance(model, Closed)
        else fit_scaling(Table(table.objects, cut, table.schema, table.label), model.recipe)
    )
    attributes = scaling.by_column()

    def coded(column: Column) -> Array:
        if column not in cut:
            return column.values
        conditions = [each.condition for each in attributes.get(column.name, ())]
        return cases(column, conditions)[0] if conditions else -column.missing.astype(np.int32)

    intervals = {each.name: [own.name for own in attributes.get(each.name, ())] for each in cut}
    return {each.name: coded(each).astype(np.int32) for each in table.columns if each.kind != "text"}, intervals


class _Rows:
    """The different rows, each with its count. Those that differ only in their labels form a class of their own."""

    def __init__(self, codes: Array, labels: Array | None) -> None:
        self.width, self._codes, self._marks = len(codes), codes, dict[int, Array]()
        whole = self.keys(range(self.width))
        _, first, case, self._counts = np.unique(whole, return_index=True, return_inverse=True, return_counts=True)
        self._classes = np.arange(len(first)) if labels is None else labels[first]
        if labels is not None:
            self._classes[case[labels != self._classes[case]]] = -1
        self._codes, self._whole = np.ascontiguousarray(codes[:, first]), whole[first]
        self._by_row, self._places = np.ascontiguousarray(self._codes.T), np.arange(len(first), dtype=np.uint64)
        self.determined = int(self._counts[self._classes >= 0].sum())

    def keys(self, columns: Iterable[int]) -> Array:
        """64 bits for each row, which rows share if they are equal in those columns."""
        keys = np.zeros(self._codes.shape[1], np.uint64)
        for column in columns:
            codes = self._codes[column]
            if column not in self._marks:
                values = np.arange(codes.max() + 2, dtype=np.uint64)
                self._marks[column] = mixed(np.full(len(values), column << 32, np.uint64), values)
            keys += self._marks[column].take(codes, mode="wrap")
        return keys

    def confused(self, keys: Array) -> Array:
        """For some pairs of rows that have one key and must stay apart, the columns in which they differ."""
        low = np.uint64((1 << len(keys).bit_length()) - 1)
        ordered = np.sort(keys & ~low | self._places)  # several times as fast as sorting the places by the keys
        at = np.flatnonzero((ordered[1:] ^ ordered[:-1]) <= low)
        one, other = ((each & low).view(np.int64) for each in (ordered[at], ordered[at + 1]))
        pairs = np.flatnonzero((self._classes[one] != self._classes[other]) & (keys[one] == keys[other]))
        pairs = pairs[:: len(pairs) // _LOOKED_AT + 1]
        return self._by_row[one[pairs]] != self._by_row[other[pairs]]

    def losses(self) -> list[int]:
        def loss(keys: Array) -> int:
            if not len(self.confused(keys)):
                return 0
            _, first, case = np.unique(keys, return_index=True, return_inverse=True)
            is_mixed = np.bincount(case, self._classes != self._classes[first][case]) > 0
            return int(self._counts[is_mixed[case] & (self._classes >= 0)].sum())

        return [loss(self._whole - self.keys([column])) for column in range(self.width)]


def _smallest(rows: _Rows, core: list[int], most: int, deadline: float) -> tuple[list[list[int]], int, bool]:
    """Some of the smallest reducts if time allows, a size that none is below, and whether they are all of that size."""
    of_core, differences, found, size = rows.keys(core), set[int](), list[frozenset[int]](), 0
    with suppress(_OutOfTimeError):
        while len(found) < most:
            report(f"Trying sets of {len(core) + size:,} columns")
            failures, known = 0, sorted(differences, key=lambda each: (each.bit_count(), each))
            for chosen in (each for each in _hitting(known, rows.width, size, deadline) if each not in found):
                confused = rows.confused(of_core + rows.keys(chosen))
                differences.update(map(bits_of, confused[np.argsort(confused.sum(axis=1), kind="stable")[:_LEARNT]]))
                found += [chosen] * (not len(confused))
                if (failures := failures + bool(len(confused))) >= _FAILURES + len(known) // 256 or len(found) == most:
                    break
            if found and not failures and (len(found) < most or not size):
                return [sorted([*core, *each]) for each in found], len(core) + size, True
            size += not (failures or found)
    return [sorted([*core, *each]) for each in found], len(core) + size, False


def _hitting(differences: Sequence[int], width: int, size: int, deadline: float) -> Iterator[frozenset[int]]:
    """Sets of up to `size` columns that have one of each difference; among them all from which none can be left out."""
    packed = b"".join(each.to_bytes((width + 7) // 8, "little") for each in differences)
    table = np.unpackbits(np.frombuffer(packed, np.uint8).reshape(-1, (width + 7) // 8), axis=1, bitorder="little")
    missed_by = [~bits_of(column) for column in table.T[:width]]  # for each column, the differences that lack it
    columns_of, apart_from = dict[int, list[int]](), dict[int, int]()

    def first_of(waiting: int) -> int:
        if (at := (waiting & -waiting).bit_length() - 1) not in columns_of:
            columns_of[at], apart_from[at] = places_of_bits(differences[at]).tolist(), -1
            for column in columns_of[at]:
                apart_from[at] &= missed_by[column]
        return at

    stack = [((1 << len(differences)) - 1, tuple[int, ...](), 0)]
    while stack:
        waiting, chosen, barred = stack.pop()
        if time.monotonic() > deadline:
            raise _OutOfTimeError
        if not waiting:
            yield frozenset(chosen)
            continue
        # Differences that share no column each need one of their own.
        rest, room = waiting, size - len(chosen)
        for _ in range(room):
            if not (rest := rest & apart_from[first_of(rest)]):
                break
        for column in () if rest else columns_of[first_of(waiting)]:
            if not barred >> column & 1:
                if not (left := waiting & missed_by[column]) or room > 1:
                    stack.append((left, (*chosen, column), barred))
                barred |= 1 << column


def _small(rows: _Rows, core: list[int]) -> list[int]:
    """Johnson's greedy method: the column that parts most of the confused pairs comes next. Then needless ones go."""
    chosen, keys = [], rows.keys(core)
    while len(confused := rows.confused(keys)):
        chosen.append(int(confused.sum(axis=0).argmax()))
        keys += rows.keys(chosen[-1:])
    for column in chosen[::-1]:
        if not len(rows.confused(without := keys - rows.keys([column]))):
            chosen.remove(column)
            keys = without
    return sorted([*core, *chosen])
