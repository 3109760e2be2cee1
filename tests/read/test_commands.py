"""`convert` and `recipe`, and that what they write reads back the same."""

import csv
import gzip
import io
import random
import re

import numpy as np
import pytest

from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.sets import Sets
from ontostore.read import read_recipe
from ontostore.read.writers import context_as_csv, context_as_cxt
from ontostore.text.names import clean_name, distinct_names
from tests.read.files import content, crosses, read
from tests.read.test_layout import PAIRS, SHOP

TABLE = """name,"coat ""kind"" ",flies,weight,legs,seen,diet,size,Comments
=cmd|x,fur,yes,-0.5,2,2024-01-31,fish;-krill,small,One was seen near the old mill
cat,@fur,no,4.125,4,2024-02-01 12:30,fish,large,It was not there the next day
emu,,NA,,2,,seed;fish,small,
owl,fur,yes,1,4,2023-05-05,seed,small,
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text(TABLE, "utf-8")


def runs_as_formula(text):
    cells = (cell for mark in ",;\t" for row in csv.reader(io.StringIO(text), delimiter=mark) for cell in row)
    # Split at another delimiter, a line that starts with a negative number is one cell, and still no formula.
    return any(re.match(r"[\ufeff ]*(?!-0\.5(,|$))[-=+@]", cell) for cell in cells)


@pytest.mark.parametrize("extension", ["cxt", "csv"])
def test_converting_a_file_and_a_stored_ontology(run, tmp_path, extension):
    run("build", "pets.csv")
    run("convert", "pets.csv", "-o", f"file.{extension}")
    run("convert", "pets@1", "-o", f"stored.{extension}")
    written = (tmp_path / f"file.{extension}").read_bytes()
    assert written == (tmp_path / f"stored.{extension}").read_bytes()
    assert crosses(read(written, f"a.{extension}")) == crosses(read(TABLE))


def test_converting_rows(run, tmp_path):
    run("convert", "pets.csv", "--rows", "--text", "-o", "rows.csv")
    written = (tmp_path / "rows.csv").read_text("utf-8")
    assert not runs_as_formula(written)
    assert content(read(written)) == content(read(TABLE))


def test_any_names_read_back_and_none_runs_as_a_formula():
    chance = random.Random(0)
    pieces = [*"=+-@';,|\" xX1é", "NA", "0.5", "Total", "yes", "2024-01-01", "B", "Source: ", "sep="]

    def names():
        made = (
            clean_name("".join(chance.choices(pieces, k=chance.randint(1, 3)))) for _ in range(chance.randint(1, 4))
        )
        return distinct_names(name if name and not name.lstrip("-").isdigit() else "7" for name in made)

    for _ in range(400):
        objects, attributes = names(), names()
        marks = np.array([[chance.random() < 0.5 for _ in attributes] for _ in objects])
        context = Context(Objects.named(objects), attributes, Sets.from_dense(marks))
        as_csv = "".join(context_as_csv(context))
        assert not runs_as_formula(as_csv), as_csv
        assert crosses(read(as_csv)) == crosses(context), as_csv
        assert crosses(read("".join(context_as_cxt(context)), "a.cxt")) == crosses(context)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["pets.csv", "-o", "pets.csv"], "the input itself"),
        (["pets.csv", "-o", "a.txt"], "ends in .csv or .cxt"),
        (["pest.csv", "-o", "a.csv"], "no file pest.csv"),
    ],
)
def test_convert_refuses(run, tmp_path, words, message):
    assert message in run("convert", *words, status=2).err
    assert (tmp_path / "pets.csv").read_text("utf-8") == TABLE


def test_a_written_recipe_builds_the_same_and_keeps_what_was_given(run, tmp_path):
    (tmp_path / "given.toml").write_text(
        'decimal = "."\n[similarity]\ntolerance = 0.7\n[columns]\nsize.order = ["small", "large"]\nweight.bins = 2\n'
    )
    options = ["--recipe", "given.toml", "--label", "flies"]
    run("recipe", "pets.csv", *options, "-o", "pets.toml")
    assert "# text; a lattice uses it only" in (tmp_path / "pets.toml").read_text("utf-8")
    assert read_recipe(tmp_path / "pets.toml").similarity.tolerance == 0.7
    run("convert", "pets.csv", *options, "-o", "a.cxt")
    run("convert", "pets.csv", "--recipe", "pets.toml", "-o", "b.cxt")
    assert (tmp_path / "a.cxt").read_bytes() == (tmp_path / "b.cxt").read_bytes()
    assert "may hold your edits" in run("recipe", "pets.csv", "-o", "pets.toml", status=2).err


@pytest.mark.parametrize("command", [["build"], ["approximate"], ["convert", "-o", "out.csv"], ["recipe"]])
def test_a_question_names_the_flags_that_answer_it(run, tmp_path, command):
    (tmp_path / "shop.csv").write_text(SHOP)
    words = [command[0], "shop.csv", *command[1:]]
    assert "--fill-down. If they are missing, give --no-fill-down" in run(*words, status=2).err
    assert "missing" in repr(run(*words, "--no-fill-down", "--ignore", "shelf"))
    assert "missing" not in repr(run(*words, "--fill-down", "--ignore", "shelf"))


def test_pairs_and_header_for_first_and_later_files(run, tmp_path):
    (tmp_path / "drinks.csv.gz").write_bytes(gzip.compress(PAIRS.encode()))
    (tmp_path / "more.csv").write_text("soup,salty\nice,cold\n")
    assert "8 concepts, 12 covers, 3 objects and 3 attributes" in run("build", "drinks.csv.gz", "--pairs").out
    assert "5 objects and 4 attributes" in run("add", "drinks", "more.csv", "--header", "0").out
    assert "Object soup" in run("classify", "drinks", "more.csv", "--header", "0").out


def test_approximate_reads_json_records_and_tells_of_a_link_to_text(run, tmp_path):
    (tmp_path / "a.json").write_text('[{"name": "a", "coat": "fur"}, {"name": "b", "coat": "down"}]')
    assert "categories: down, fur" in run("approximate", "a.json").err
    (tmp_path / "b.ttl").write_text(
        "@prefix : <urn:x:> . @prefix s: <http://www.w3.org/2004/02/skos/core#> . :hat a s:Concept; s:member :i .\n"
        ':cap a s:Concept; s:broader "hat"; s:member :j .'
    )
    assert 'broader "hat"' in run("approximate", "b.ttl").err


def test_a_row_of_noes_is_predicted_by_the_rows_that_say_no_too(run, tmp_path):
    rows = ["yes,yes,rust", "yes,no,rust", "no,yes,rust", ",no,rust", "no,no,sound"]
    (tmp_path / "pipes.csv").write_text("\n".join(["wet,old,state", *rows]))
    run("build", "pipes.csv", "--label", "state")
    assert run("classify", "pipes", "--row", "wet=no", "--row", "old=no", "--json").json["prediction"] == "sound"
    assert run("classify", "pipes", "--object", "5", "--json").json["prediction"] == "sound"
    assert run("classify", "pipes", "--row", "old=no", "--json").json["prediction"] == "rust"


def test_the_options_for_a_later_file_prevail_over_how_the_first_was_written(run, tmp_path):
    (tmp_path / "sales.csv").write_text("name,day,sum\na,25/01/2024,1.5\nb,03/02/2024,2.5\n")
    (tmp_path / "sales.toml").write_text('[columns.day]\ndates = "day-first"')
    (tmp_path / "later.csv").write_text("name!day!sum\nc!03/04/2024!1.250\nd!none!7\n")
    run("taxonomy", "sales.csv", "--recipe", "sales.toml")
    assert "'day-first'" in run("add", "sales", "later.csv", "--dates", "dayfirst", status=2).err
    run(
        "add", "sales", "later.csv", "--delimiter", "!", "--dates", "month-first", "--decimal", ",", "--missing", "none"
    )
    run("convert", "sales", "--rows", "-o", "rows.csv")
    rows = (tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()
    assert rows[2:] == ["b,2024-02-03,2.5", "c,2024-03-04,1250", "d,NA,7"]
