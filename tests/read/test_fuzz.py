"""Damaged files are read or refused. `ONTOSTORE_FUZZ` multiplies the runs."""

import csv
import os
import random
import subprocess
import sys
import zipfile
from io import BytesIO, StringIO

import pytest

from ontostore.errors import InputError
from ontostore.model.table import Table
from ontostore.prepare import describe_columns
from ontostore.read import read_recipe
from ontostore.read.formats import delimited
from ontostore.text.names import clean_name
from tests.read.files import content, crosses, read
from tests.read.test_contexts import CXT
from tests.read.test_limits import SHEET, edited_workbook
from tests.read.test_tables import CLEAN, EUROPEAN
from tests.read.test_typed_sources import ROWS, workbook

RUNS = int(os.environ.get("ONTOSTORE_FUZZ", "1"))
PIECES = [*"\n\r\t ,;|\"'.-+Xx019eé\x00\x1a\x85\xa0\ufeff²[]={}<>/", "NA", "1e999", "-1e308", "1e-320", "9" * 20]
PIECES += ["sep=;\n", "\n\n", "0001-01-01", "9999-12-31T23:59:59.999999", "Total", "1,234", "1/2/24", " kg", "␞"]
RECIPE = 'id = "name"\nignore = []\n[columns]\nweight = { cuts = [1, 9.5], scale = "ordinal" }\nseen.bins = 2\n'


def damaged(text: str, chance: random.Random) -> str:
    for _ in range(chance.randint(1, 5)):
        at = chance.randrange(len(text) + 1)
        piece = chance.choice(PIECES) if chance.random() < 0.8 else text[chance.randrange(len(text) + 1) :][:30]
        text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 1, 3, 10]) :]
    return text


def outcome(saved, name="data.csv", **recipe):
    try:
        data = read(saved, name, **recipe)
        result = crosses(data, **recipe)
    except InputError as error:
        return str(error).partition(name)[2]
    assert len(result) == len(data.objects)
    assert all(name and name == clean_name(name) for name in set(result).union(*result.values()))
    if isinstance(data, Table):
        assert describe_columns(data)
        assert content(read(saved, name, like=data, **recipe)) == content(data)
        return content(data), data.schema, data.notes
    return result


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CLEAN),
        ("a.csv", EUROPEAN),
        ("a.csv", ",a,b\nx,X,\ny,,X\n"),
        ("a.cxt", CXT),
        ("a.dat", "1 2\n3\n2 4\n"),
    ],
    ids=["commas", "semicolons", "crosses", "cxt", "dat"],
)
def test_damaged_text(name, text):
    chance = random.Random(text)
    outcomes = [
        outcome(damaged(text, chance).encode(chance.choice(["utf-8", "utf-16"])), name) for _ in range(300 * RUNS)
    ]
    assert {isinstance(each, str) for each in outcomes} == {True, False}


def test_damaged_workbooks():
    chance, xml = random.Random(1), zipfile.ZipFile(BytesIO(workbook(data=ROWS))).read(SHEET).decode()
    outcomes = [outcome(edited_workbook({SHEET: damaged(xml, chance)}), "a.xlsx") for _ in range(100 * RUNS)]
    assert {isinstance(each, str) for each in outcomes} == {True, False}


def test_damaged_recipes(tmp_path):
    chance, refused = random.Random(2), 0
    for _ in range(300 * RUNS):
        (tmp_path / "r.toml").write_text(damaged(RECIPE, chance), "utf-8")
        try:
            read_recipe(tmp_path / "r.toml")
        except InputError:
            refused += 1
    assert 0 < refused < 300 * RUNS


def test_cells_are_split_as_the_csv_module_splits_them(monkeypatch):
    monkeypatch.setattr(delimited, "_CHARACTERS_AT_ONCE", 10)
    chance, compared = random.Random(3), 0
    for _ in range(1000 * RUNS):
        delimiter = chance.choice(",;\t§")
        text = "".join(chance.choices([*'ab ""\n\n', delimiter, delimiter, f'"a{delimiter}""\n"'], k=20))
        try:
            columns = delimited._Page(text, delimiter, "").columns(30, [])
        except InputError as error:
            assert "quotation mark" in str(error)
            continue
        rows = filter(None, csv.reader(StringIO(text), delimiter=delimiter, skipinitialspace=True))
        expected = [[clean_name(cell) for cell in row] + [""] * (30 - len(row)) for row in rows]
        assert [[cells.texts[cells.codes[row]] for cells in columns] for row in range(len(columns[0]))] == expected
        compared += 1
    assert compared > 200


def test_pandas_is_not_imported(tmp_path):
    rows, unwanted = 120_000, ["pandas"]
    lines = (f"n{row},{row * 7 % 1001 / 8 if row % 9 else 'NA'},{'ab'[row % 2]}\n" for row in range(rows))
    (tmp_path / "a.csv").write_text("name,size,kind\n" + "".join(lines))
    script = (
        "import sys; from ontostore.read import *; from ontostore.prepare import *; recipe = read_recipe();"
        "table = read_data('a.csv', recipe); context = apply_scaling(table, fit_scaling(table, recipe));"
        f"print(len(context.objects), len(context.attributes), [name for name in {unwanted} if name in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == f"{rows} 5 []\n", done.stderr
