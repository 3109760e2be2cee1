"""Rows that arrive one at a time from a database, as mappings of typed values."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ontostore.errors import InputError
from ontostore.progress import report
from ontostore.read import limits
from ontostore.read.formats.json_records import flattened
from ontostore.read.names import given_names
from ontostore.read.sheet import Cell, Cells, Declared, Sheet, cell_of

_WHERE = "The query's result"
_REPORT_EVERY = 5_000


@dataclass(frozen=True)
class Unusable:
    """Stands for a value that says nothing that a concept could. Its column is ignored, for this reason."""

    reason: str


def query_sheet(rows: Iterable[dict[str, Any]]) -> Sheet:
    columns: dict[str, list[Cell]] = {}
    shared: dict[Cell, Cell] = {}  # so that equal cells take the memory of one
    aside, count = {}, 0
    for count, row in enumerate(rows, 1):
        for name, value in flattened(row).items():
            if reason := _reason_to_ignore(value):
                aside[name], value = reason, None
            cells = columns.setdefault(name, [])
            cells += [""] * (count - 1 - len(cells))
            cells.append(shared.setdefault(cell := cell_of(value), cell))
        if count % _REPORT_EVERY == 0:
            limits.check_shape(count, len(columns), _WHERE)
            report(f"Read {count:,} rows")
    if not columns:
        raise InputError("The query returned no rows, or none with a value. Check its labels and its conditions.")
    names = dict(zip(columns, given_names(list(columns), "column"), strict=True))
    return Sheet(
        _WHERE,
        {names[name]: _cells(cells + [""] * (count - len(cells))) for name, cells in columns.items()},
        count,
        declared=Declared(aside={names[name]: reason for name, reason in aside.items()}),
    )


def _reason_to_ignore(value: Any) -> str | None:
    if not isinstance(value, list):
        return value.reason if isinstance(value, Unusable) else None
    if any(isinstance(item, float) and item % 1 for item in value):
        return "vectors"
    return next(filter(None, map(_reason_to_ignore, value)), None)


def _cells(cells: list[Cell]) -> Cells:
    """A null among booleans is an answer not given, even if no row says false."""
    distinct = set(cells)
    if distinct != {""} and distinct <= {"", "true", "false"}:
        return Cells.of([cell or "NA" for cell in cells])
    return Cells.of(cells)
