import io
from datetime import date, datetime
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pytest

from ontostore.errors import InputError, NotFoundError
from ontostore.model.recipe import Recipe
from ontostore.read import read_data
from tests.read.files import content, read, values

CSV = """name,coat,flies,weight,legs,seen
bat,fur,yes,0.1,2,2024-01-31
cat,fur,no,4.125,4,2024-02-01T12:30
emu,,no,,2,
"""
COLUMNS = {
    "name": ["bat", "cat", "emu"],
    "coat": ["fur", "fur", None],
    "flies": [True, False, False],
    "weight": [0.1, 4.125, None],
    "legs": [2, 4, 2],
    "seen": [datetime(2024, 1, 31), datetime(2024, 2, 1, 12, 30), None],
}
ROWS = [list(COLUMNS), *map(list, zip(*COLUMNS.values(), strict=True))]
PANDAS, POLARS = pd.DataFrame(COLUMNS), pl.DataFrame(COLUMNS)


def workbook(merge=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    if merge:
        sheet.merge_cells(merge)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    "frame",
    [
        PANDAS,
        PANDAS.set_index("name"),
        PANDAS.set_index("name").rename_axis(None),
        PANDAS.set_axis([7, 3, 5]),
        PANDAS.astype({"coat": "category", "weight": "float32", "legs": "Int8"}),
        PANDAS.astype(object),
        PANDAS.assign(seen=PANDAS["seen"].dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo")),
        PANDAS.assign(weight=[Decimal("0.1"), Decimal("4.125"), None]),
        POLARS,
        POLARS.with_columns(pl.col("coat").cast(pl.Categorical)),
    ],
)
def test_frames_and_parquet_read_as_csv_does(frame):
    expected = content(read(CSV))
    assert content(read_data(frame, Recipe())) == expected
    (frame.to_parquet if isinstance(frame, pd.DataFrame) else frame.write_parquet)(saved := io.BytesIO())
    assert content(read(saved.getvalue(), "a.parquet")) == expected


def test_lists_mixed_types_and_unanswered_booleans():
    frame = pd.DataFrame(
        {"diet": [["b", "a"], [], ["c, d"]], "size": ["1,5", 1.234, np.nan], "ok": pd.array([True, None, False])}
    )
    expected = {"diet": ["a\nb", None, "c, d"], "size": [1.5, 1.234, None], "ok": [1, None, 0]}
    assert values(read_data(frame, Recipe())) == expected


@pytest.mark.parametrize(
    "saved",
    [
        workbook(data=ROWS),
        workbook(data=[["Animals"], [], *([None, *row] for row in ROWS)]),
        workbook(cover=[["Animals"], ["Made by", "us"]], empty=[], data=ROWS),
        workbook(data=[*ROWS[:2], ["cat", None, "no", "4.125", "4", "2024-02-01 12:30"], ROWS[3]], merge="B2:B3"),
        workbook(data=[*ROWS[:3], ["emu", "#N/A", 0, "#DIV/0!", 2.0, None]]),
    ],
    ids=["plain", "title", "cover", "text and merged cells", "errors"],
)
def test_workbooks_read_as_csv_does(saved):
    assert content(read(saved, "any name")) == content(read(CSV))


def test_choosing_a_sheet():
    saved = workbook(first=ROWS, second=[["day", "n"], [date(1970, 1, 2), 5]])
    assert "'second'" in read(saved).notes[0]
    assert values(read(saved, sheet="Second")) == {"day": [86_400], "n": [5]}
    with pytest.raises(NotFoundError, match="Did you mean 'second'"):
        read(saved, sheet="secnd")


@pytest.mark.parametrize(
    ("saved", "name", "message"),
    [
        (workbook(data=[["a", "b"], [1, "=A2*2"]]), "a.xlsx", "B2: a formula has no stored result"),
        (workbook(data=[[], ["a"], [1.5], [2], [3], [4], ["five"]]), "a.xlsx", "row 7: 'five'"),
        (workbook(data=[]), "a.xlsx", "empty"),
        (workbook(data=ROWS)[:-200], "a.xlsx", "not a whole"),
        (PANDAS.to_parquet()[:-200], "a.parquet", "not a whole"),
    ],
    ids=["formula", "stray", "empty", "cut workbook", "cut parquet"],
)
def test_a_fault_is_named(saved, name, message):
    with pytest.raises(InputError, match=message):
        read(saved, name)


@pytest.mark.parametrize("heading", ["id", "class", "amount"])
@pytest.mark.parametrize("shown_as", ["dd/mm/yyyy", "mmm-yy", "yyyy", "[$-F800]dddd, mmmm dd, yyyy"])
def test_a_cells_format_makes_a_date_under_any_heading(heading, shown_as):
    book = openpyxl.Workbook()
    for row in ([heading, "sales to date"], [25_570, 25_570]):
        book.active.append(row)
    book.active["A2"].number_format = shown_as
    book.save(saved := io.BytesIO())
    assert values(read(saved.getvalue())) == {heading: [86_400], "sales to date": [25_570]}


def test_a_later_workbook_is_read_from_the_one_sheet_with_the_stored_columns():
    stored, other = read(CSV), [["day", "n", "a", "b", "c", "d"], *[[1, 2, 3, 4, 5, 6]] * 9]
    assert list(read(workbook(totals=other, animals=ROWS), like=stored).objects) == ["bat", "cat", "emu"]
    two_years = workbook(old=ROWS, new=[row[:-1] for row in ROWS[:3]])
    for recipe in ({}, {"sheet": "renamed since"}):
        with pytest.raises(InputError, match="several sheets: 'old', 'new'"):
            read(two_years, like=stored, **recipe)
    assert list(read(two_years, like=stored, sheet="new").objects) == ["bat", "cat"]
