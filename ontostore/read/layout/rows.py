"""From the rows below a header to a sheet."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from ontostore.model.sets import Array
from ontostore.read.layout.header import Header
from ontostore.read.names import cleaned, given_names
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.types import words
from ontostore.text.formatting import counted


@dataclass(frozen=True, eq=False)
class Page(Sheet):
    """A sheet that was laid out for people, so that a row need not be an object."""

    settled: Mapping[str, Any] = field(default_factory=dict)  # keys of a recipe, as the cells showed them to be


AnySheet = TypeVar("AnySheet", bound=Sheet)


def assemble(
    where: str,
    header: Header,
    columns: list[Cells],
    place: Callable[[int], str],
    delimiter: str | None = None,
) -> Page:
    """The sheet, less its empty rows, any repeated header and the empty columns that have no name."""
    names, notes = cleaned(list(header.names), from_cells=True), header.notes
    names += [""] * (len(columns) - len(names))
    kept = [(name, cells) for name, cells in zip(names, columns, strict=True) if name or not cells.is_blank()]
    names, columns = [name for name, _ in kept], [cells for _, cells in kept]

    empty = _rows_holding(columns, [""] * len(columns))
    if empty.any() and only_crosses_and_gaps(columns):
        notes.append(f"Read {counted(int(empty.sum()), 'empty row')} as objects without attributes.")
        empty[:] = False
    headers = _rows_holding(columns, names) & (len(columns) > 1 and any(names))
    if headers.any():
        notes.append(f"Skipped the header where it stands again, first at {place(int(np.argmax(headers)))}.")
    named = dict(zip(given_names(names, "column"), columns, strict=True))
    unnamed = frozenset(new for new, old in zip(named, names, strict=True) if header.names and not old)
    page = Page(where, named, len(empty), place, unnamed, delimiter, tuple(notes), declared=header.declared)
    return with_only(page, np.flatnonzero(~empty & ~headers))


def with_only(sheet: AnySheet, rows: Array) -> AnySheet:
    if len(rows) == sheet.row_count:
        return sheet
    columns, place = {name: cells.take(rows) for name, cells in sheet.columns.items()}, sheet.place
    return replace(sheet, columns=columns, row_count=len(rows), place=lambda row: place(int(rows[row])))


def noted(sheet: AnySheet, note: str) -> AnySheet:
    return replace(sheet, notes=(*sheet.notes, note))


def _rows_holding(columns: list[Cells], texts: list[str]) -> Array:
    pairs = sorted(zip(columns, texts, strict=True), key=lambda pair: pair[0].size)  # The quickest to search go first.
    rows = pairs[0][0].holding(pairs[0][1]) if pairs else np.zeros(0, bool)
    for cells, text in pairs[1:]:
        if len(left := np.flatnonzero(rows)):
            rows[left] = cells.take(left).holding(text)
    return rows


def only_crosses_and_gaps(columns: list[Cells]) -> bool:
    """Where nothing is written for no, an object that has no attribute leaves all these columns empty."""
    return all(text.casefold() in words.YES for cells in columns for text in cells.sample.texts if text)
