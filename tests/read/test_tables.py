import pytest

from ontostore.errors import InputError
from tests.read.files import content, crosses, kinds, read, values

CLEAN = """name,habitat,flies,weight,seen
mésange,forêt,yes,0.02,2024-01-31
heron,marsh,yes,1.5,2024-02-01
otter,marsh,no,9,2023-12-13
boar,forêt,no,1250.5,
"""
HEADER, BODY = CLEAN.split("\n", 1)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
VARIATIONS = {
    "utf-8 with a mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "utf-16, big end first": f"\ufeff{CLEAN}".encode("utf-16-be"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "windows line ends": CLEAN.replace("\n", "\r\n"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "decomposed once": CLEAN.replace("ê", "e\u0302", 1),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1250", "1.250"),
    "thousands spaces": EUROPEAN.replace("1250", "1\u202f250"),
    "thousands commas": CLEAN.replace("1250.5", '"1,250.5"'),
    "sep line": f"sep=;\n{EUROPEAN}",
    "bars": CLEAN.replace(",", "|"),
    "title": f"Animals seen, by Ann\n\n{CLEAN}",
    "padded title": f"Animals,,,,\nExported,2024-03-01,,,\n,,,,\n{CLEAN}",
    "group names": f"what,,,measured,\n{CLEAN}",
    "units": f"{HEADER}\n,,,kg,\n{BODY}",
    "empty rows": CLEAN.replace("\notter", "\n\n,,,,\n  \notter") + ",,,,\n\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "spaces": CLEAN.replace(",", " , "),
    "spaced quotes": CLEAN.replace(",marsh,", ', "marsh" ,'),
    "short row": CLEAN.removesuffix(",\n"),
    "header again": CLEAN.replace("otter", f"{HEADER}\notter"),
    "totals and a source": f"{CLEAN}Total,,,1261.02,\n\nSource: our own count\n",
    "fence": f"```csv\n{CLEAN}```\n",
    "case": CLEAN.replace("otter,marsh,no", "otter,MARSH,No"),
    "NA": CLEAN.replace("1250.5,", "1250.5,NA"),
    "no corner": CLEAN.removeprefix("name,"),
}


@pytest.mark.parametrize("saved", VARIATIONS.values(), ids=VARIATIONS)
def test_a_table_as_people_save_it(saved):
    assert content(read(saved, "any.txt")) == content(read(CLEAN))


def test_the_clean_table():
    table = read(CLEAN)
    assert table.objects == ["mésange", "heron", "otter", "boar"]
    assert kinds(table) == {"habitat": "category", "flies": "cross", "weight": "number", "seen": "date"}
    assert values(table)["seen"] == [1706659200, 1706745600, 1702425600, None]
    assert table.notes == ()


@pytest.mark.parametrize("name", ["title", "units", "header again", "totals and a source", "case", "short row"])
def test_what_was_skipped_or_changed_is_told(name):
    assert len(read(VARIATIONS[name]).notes) == 1


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (CLEAN.replace("heron,", "heron,grey,"), "line 3: there are 6 cells"),
        (CLEAN.replace("heron", '"heron'), "line 3: a quotation mark"),
        (CLEAN.replace("heron", '"heron').replace("otter", '"otter'), "line 3: a quotation mark"),
        (f"Title\n\n{CLEAN}fox,marsh,no,abot 7,\n", "line 8: 'abot 7' in column 'weight' is not a number"),
        (HEADER, "no rows"),
        (" \n", "empty"),
        (b"\0\1\2\3" * 20, "not text"),
        ("<!DOCTYPE html><html>", "web page"),
        (b"\xd0\xcf\x11\xe0", "not a whole workbook"),
    ],
)
def test_a_fault_is_named(saved, message):
    with pytest.raises(InputError, match=message):
        read(saved)


def test_a_file_without_a_header_loses_no_row():
    assert values(read("5.1,3.5,a\n4.9,3.0,a\n6.1,2.2,b\n"))["column 1"] == [5.1, 4.9, 6.1]
    assert len(read("a,b\na,c\nd,b\n", header=0).objects) == 3


def test_years_may_name_columns():
    assert list(values(read("land,2019,2020\nPeru,1.5,2\nChad,3,4\n"))) == ["2019", "2020"]


def test_one_column_is_not_split():
    assert values(read("weight\n1,5\n2,25\n3,5\n")) == {"weight": [1.5, 2.25, 3.5]}
    assert kinds(read("genres\ncomedy;drama\ndrama\ncomedy\nhorror;comedy\n")) == {"genres": "tags"}


def test_a_company_called_total_is_no_total():
    assert read("name,sales\nShell,380\nBP,240\nTotal,260\n").objects[-1] == "Total"


def test_two_rows_with_one_name_stay_two_objects():
    assert crosses(read("name,a,b\nk,X,\nk,,X\n,X,X\n")) == {"k": {"a"}, "k (2)": {"b"}, "row 3": {"a", "b"}}


def test_a_title_as_wide_as_the_table():
    assert values(read("Seen by Ann, in May\n\ncoat,legs\nfur,4\nfur,2\n"))["legs"] == [4, 2]
    assert len(read("coat,legs\n\nfur,NA\nfur,4\nfur,2\n").objects) == 3


@pytest.mark.parametrize("start", ["# by Ann, Bo, Cy\n# 2024\nname,a,b\n", "# name,a,b\n"])
def test_comments_above_the_header(start):
    assert values(read(f"{start}p,5,2\nq,3,4\n")) == {"a": [5, 3], "b": [2, 4]}


@pytest.mark.parametrize("title", ["Animals, 2024", "Cats, dogs, and more", "Pets\nCats, dogs, mice, and more\n"])
@pytest.mark.parametrize("corner", ["", "name"])
def test_a_title_with_commas_of_its_own(title, corner):
    table = read(f"{title}\n{corner},a,b\np,x,\nq,,x\n")
    assert (table.objects, values(table)) == (["p", "q"], {"a": [1, 0], "b": [0, 1]})


@pytest.mark.parametrize("first", ["p,NA", "p,3", "p,-"])
def test_a_header_with_spaces_is_no_title(first):
    assert read(f"name, a\n{first}\nq,4\nr,5\n").objects == ["p", "q", "r"]
