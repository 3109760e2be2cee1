"""Workbooks of Excel and LibreOffice: .xlsx, .xls and .ods."""

import io
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from ontostore.errors import InputError, not_found, option
from ontostore.model.recipe import loosely
from ontostore.read import limits
from ontostore.read.formats.workbook_scan import Extent, damaged, scan
from ontostore.read.layout.header import Header, find_header
from ontostore.read.layout.looks import HEAD_ROWS
from ontostore.read.layout.rows import assemble
from ontostore.read.sheet import Cell, Cells, Sheet, cell_of, text_of
from ontostore.read.text import XLS_START, ZIP_START, File
from ontostore.text.formatting import counted, listed


def read_workbook(file: File) -> Sheet:
    data, where = file.data, file.where
    extents, notes = {} if data.startswith(XLS_START) else scan(data, where), list[str]()
    is_ods = b"opendocument" in data[:200] or file.extension == "ods"
    if is_ods:  # All its sheets are loaded at once.
        _check_size(
            Extent(
                sum(each.rows * each.columns for each in extents.values()),
                1,
                0,
                sum(each.characters for each in extents.values()),
            ),
            where,
        )
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            extents = extents or {name: _extent_of(book, name) for name in book.sheet_names}
            name = _chosen(book, extents, file, notes)
            where, extent = f"{where}, sheet {name!r}" if len(extents) > 1 else where, extents[name]
            _check_size(extent, where)
            page = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
            rows = [list(map(_cell, row)) for row in page.to_python(skip_empty_area=False, preserve_errors=True)]
            merged = extent.merged if is_ods else page.merged_cell_ranges
    except PasswordError:
        raise InputError(f"{where} has a password. Save it without one, or as CSV.") from None
    except BaseException as error:
        if isinstance(error, CalamineError | OverflowError) or type(error).__name__ == "PanicException":
            raise damaged(where, error) from None
        raise

    if extent.uncalculated:
        raise InputError(
            f"{where}, cell {extent.uncalculated}: a formula has no stored result, since it was never calculated. "
            "Open the workbook in a spreadsheet program and save it again."
        )
    header = find_header([list(map(text_of, row)) for row in rows[:HEAD_ROWS]], replace(file, where=where))
    header.notes[:0] = notes + _hidden_notes(extent, header)
    if data.startswith(XLS_START):  # Its reader cannot tell which they are.
        header.notes.append("If the sheet has hidden rows or columns, they were read like the others.")
    start = header.start
    columns = [list(column[start:]) for column in zip(*rows, strict=True)]
    # A cell merged down a column holds for each of its rows, but only the first stores it.
    spans = [(left, top - start, bottom - start + 1) for (top, left), (bottom, _) in merged if start <= top < bottom]
    limits.check(sum(stop - top for _, top, stop in spans), limits.WORKBOOK_CELLS, where, "merged cells", "Unmerge.")
    for left, top, stop in spans:
        if left < len(columns) and (held := columns[left][top:stop]):
            columns[left][top:stop] = held[:1] * len(held)
    # Rows that were stored without their zeros must keep their names.
    if extent.widths and (not file.stored or file.stored.padded):
        header = replace(header, declared=replace(header.declared, padded=True))
        for at in extent.widths.keys() & range(len(columns)):
            width = extent.widths[at]
            columns[at] = [
                cell.zfill(width) if isinstance(cell, str) and cell.isdigit() else cell for cell in columns[at]
            ]
    return assemble(where, header, list(map(Cells.of, columns)), lambda row: f"row {start + row + 1}")


def _extent_of(book: CalamineWorkbook, name: str) -> Extent:
    """An .xls sheet has at most 65,536 rows, so it can be measured after it is loaded."""
    rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python()
    return Extent(len(rows), max(map(len, rows), default=0), sum(len(row) - row.count("") for row in rows))


def _hidden_notes(extent: Extent, header: Header) -> list[str]:
    """What the sheet's owner does not see is read all the same, so they must be told."""
    notes = []
    if rows := [
        row for span in extent.hidden_rows for row in span[: max(0, extent.rows - span.start)] if row >= header.start
    ]:
        notes.append(f"Read {counted(len(rows), 'hidden row')} like the others, the first of them row {rows[0] + 1}.")
    names = [*header.names, *[""] * extent.columns][: extent.columns]
    hidden = [
        name or f"column {at + 1}" for at, name in enumerate(names) if any(at in span for span in extent.hidden_columns)
    ]
    if hidden:
        notes.append(
            f"Read {counted(len(hidden), 'hidden column')} like the others: {', '.join(map(repr, hidden[:9]))}."
        )
    return notes


def _cell(value: Any) -> Cell:
    if isinstance(value, float):
        value = float(f"{value:.15g}")  # As Excel shows it: 0.1 + 0.2 is 0.3.
    return "#N/A" if type(value).__name__ == "CellError" else cell_of(value)


def _chosen(book: CalamineWorkbook, extents: dict[str, Extent], file: File, notes: list[str]) -> str:
    """The sheet that is asked for, or has the stored columns, or else the first that is more than a cover or notes."""
    wanted, where = file.recipe.sheet, file.where
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet and sheet.name in extents]
    used = [sheet for sheet in sheets if extents[sheet.name].filled]
    if wanted is not None:
        if named := [sheet.name for sheet in sheets if sheet.name.casefold() == wanted.casefold()]:
            return named[0]
        raise not_found("sheet", wanted, (sheet.name for sheet in sheets))
    names = [sheet.name for sheet in used if sheet.visible == SheetVisibleEnum.Visible] or [
        sheet.name for sheet in used
    ]
    if not names:
        raise InputError(f"{where} is empty. Give a table with a header and one row for each object.")
    fitting = _with_stored_columns(book, {name: extents[name] for name in names}, file) if len(names) > 1 else []
    if len(fitting) > 1:  # Any but one may be last year's, whatever their order.
        raise InputError(
            f"{where} has the stored columns in several sheets: {listed(list(map(repr, fitting)))}. "
            f"Say which to read with {option('sheet')}."
        )
    most = max(extents[name].filled for name in names)
    tables = (name for name in names if extents[name].filled > max(extents[name].rows, min(most / 4, 20)))
    name = next(chain(fitting, tables, names))
    if len(names) > 1:
        others = ", ".join(repr(other) for other in names[:9] if other != name)
        notes.append(f"Read the sheet {name!r}, not {others}. Pick another with {option('sheet')}.")
    return name


def _with_stored_columns(book: CalamineWorkbook, extents: dict[str, Extent], file: File) -> list[str]:
    """The sheets whose best row has more than half as many of the stored names as that of any."""
    known, counts = set(map(loosely, file.stored.names if file.stored else ())), {}
    for name, extent in extents.items() if known else ():
        _check_size(extent, f"{file.where}, sheet {name!r}")
        head = book.get_sheet_by_name(name, load_merged_cells=False).to_python(nrows=HEAD_ROWS)
        counts[name] = max((len(known.intersection(loosely(str(cell)) for cell in row)) for row in head), default=0)
    return [name for name, count in counts.items() if 2 * count > max(counts.values())]


def sheet_names(data: bytes, where: str) -> list[str]:
    """Of the sheets that are not empty. A file that is no workbook has none."""
    if data.startswith(XLS_START):
        with suppress(CalamineError), CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return list(book.sheet_names)
    return [name for name, extent in scan(data, where).items() if extent.filled] if data.startswith(ZIP_START) else []


def _check_size(extent: Extent, where: str) -> None:
    limits.check_shape(1, extent.columns, where)
    way_out = "Delete stray cells far from the table, or save it as CSV."
    limits.check(extent.rows * extent.columns, limits.WORKBOOK_CELLS, where, "cells up to its last one", way_out)
    limits.check_expansion(extent.characters, where)
