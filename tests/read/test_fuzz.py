"""Damaged files are read or refused, and long files read as short ones do. `ONTOSTORE_FUZZ` multiplies the runs."""

import os
import random
import subprocess
import sys
import zipfile
from io import BytesIO

import pytest

from ontostore.errors import InputError
from ontostore.model.names import clean_name
from ontostore.model.table import Table
from ontostore.prepare import describe_columns
from ontostore.read import delimited, dialect, read_recipe, sheet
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


def generated(chance: random.Random) -> str:
    spellings = [
        lambda: f"{chance.uniform(-50, 5000):.{chance.randrange(5)}f}",
        lambda: f"{chance.uniform(1, 900):.3f}",
        lambda: f"{chance.uniform(0, 5000):.2f}".replace(".", ","),
        lambda: f"{chance.randrange(10**7):,}",
        lambda: f"{chance.randrange(10**5):,}".replace(",", "."),
        lambda: f"{chance.randrange(90, 9000):03}",
        lambda: f"{chance.random():e}",
        lambda: f"2024-{chance.randint(1, 12):02}-{chance.randint(1, 28):02} {chance.randrange(24):02}:30",
        lambda: f"2024-01-{chance.randint(1, 28):02}T10:00:{chance.randrange(60):02}.25+02:00",
        lambda: f"{chance.randint(1, 28)}/{chance.randint(1, 12)}/2024",
        lambda: chance.choice(["yes", "no"]),
        lambda: chance.choice(["red", "grün", "a b", 'a "b"', "x\ny"]),
        lambda: f"n{chance.randrange(10**6)}",
    ]
    columns, delimiter, gaps = (
        chance.sample(spellings, 4),
        chance.choice(",;\t"),
        chance.choice([[""], ["", "NA", " "]]),
    )

    def cell(spell):
        text = spell() if chance.random() > 0.03 else chance.choice(gaps)
        return '"' + text.replace('"', '""') + '"' if {delimiter, '"', "\n"} & set(text) else text

    lines = [delimiter.join("abcd"), *(delimiter.join(map(cell, columns)) for _ in range(80))]
    text = chance.choice(["\n", "\r\n"]).join(lines) + chance.choice(["", "\n"])
    return damaged(text, chance) if chance.random() < 0.5 else text


@pytest.mark.filterwarnings("error")
def test_arrow_reads_what_the_csv_module_does(monkeypatch):
    monkeypatch.setattr(sheet, "_SAMPLE", 40)
    monkeypatch.setattr(delimited, "HEAD_ROWS", 20)
    monkeypatch.setattr(dialect, "HEAD_ROWS", 20)
    chance = random.Random(3)
    for _ in range(200 * RUNS):
        text = generated(chance)
        monkeypatch.setattr(delimited, "LONG_TEXT", 10**9)
        expected = outcome(text)
        monkeypatch.setattr(delimited, "LONG_TEXT", 0)
        assert outcome(text) == expected, text


@pytest.mark.parametrize(("rows", "unwanted"), [(10, ["pyarrow", "pandas"]), (120_000, ["pandas"])])
def test_only_what_is_needed_is_imported(tmp_path, rows, unwanted):
    lines = (f"n{row},{row * 7 % 1001 / 8 if row % 9 else 'NA'},{'ab'[row % 2]}\n" for row in range(rows))
    (tmp_path / "a.csv").write_text("name,size,kind\n" + "".join(lines))
    script = (
        "import sys; from ontostore.read import *; from ontostore.prepare import *; recipe = read_recipe();"
        "table = read_data('a.csv', recipe); context = apply_scaling(table, fit_scaling(table, recipe));"
        f"print(len(context.objects), len(context.attributes), [name for name in {unwanted} if name in sys.modules])"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == f"{rows} 5 []\n", done.stderr
