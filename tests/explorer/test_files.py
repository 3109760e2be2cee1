"""What a dropped file is taken for, how it is read, and what is said before it is stored."""

import io
import json
import tempfile

import openpyxl
import pytest
from playwright.sync_api import expect

import ontostore
from ontostore.explorer import work
from tests.conftest import EXAMPLES
from tests.explorer import examples
from tests.explorer.screen import drop, embedded_only, expect_said, listed, press, twig
from tests.vocabulary.samples import GARDEN, SHOP, shop

pytestmark = embedded_only

ANIMALS = (EXAMPLES / "animals.csv").read_text("utf-8")


@pytest.fixture
def server_options():
    return {"edit": True}


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line.split(","))
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_file_is_recognised_by_its_columns_whatever_its_name(store, client):
    store.save("shop", shop())
    store.save("garden", ontostore.import_(GARDEN))
    sheet, matches = (
        client.get(f"/ontologies/shop/{part}").text for part in ("exports/csv.csv", "matches.tsv?to=garden")
    )
    for beside, filename, text, expected in [
        ("shop", "shop-1.csv", SHOP.read_text("utf-8"), {"purpose": "update"}),
        ("shop", "shop.csv", sheet, {"purpose": "curate"}),
        ("shop", "shop.csv", "id,label\n,Bulbs\n", {"purpose": "curate"}),
        ("shop", "a.tsv", matches, {"purpose": "curate"}),
        ("shop", "shop.csv", (EXAMPLES / "more-shop.csv").read_text("utf-8"), {"purpose": "add"}),
        ("shop", "shop.csv", ANIMALS, {"purpose": "build"}),
        ("garden", "a.csv", sheet, {"purpose": "import"}),
        ("garden", "a.csv", "name,about\na,Mint\nb,1.2; Seeds\n", {"purpose": "add", "filed_in": "about"}),
        ("garden", "a.csv", "code,term,Parent code\n1,a,\n2,b,1\n", {"purpose": "import", "parent": "Parent code"}),
        ("", "a.csv", "Level 1,Level 2\na,b\na,c\n", {"purpose": "import", "levels": ["Level 1", "Level 2"]}),
        ("", "a.csv", SHOP.read_text("utf-8"), {"purpose": "import", "filed_in": "category"}),
        ("", "a.txt", "Home\nHome > Pots, pans\nHome > Beds, cots\n", {"purpose": "import", "form": "paths"}),
        ("", "a.txt", ANIMALS.replace(",", "\t"), {"purpose": "build", "form": "table"}),
        ("shop", "a.ttl", GARDEN.read_text("utf-8"), {"purpose": "import", "form": "rdf"}),
    ]:
        found = client.post("/recognitions", params={"filename": filename, "beside": beside}, content=text).json()
        assert found.items() >= expected.items(), text


def test_an_update_offers_the_sheets_and_the_order_of_dates(store, page):
    rows = ["item,kind,sold", "a,x,2025-01-05", "b,y,2025-02-06", "c,x,2025-03-07"]
    page.goto("/")
    drop(page, "sales.xlsx", workbook(Notes=["See the next sheet"], Sales=rows))
    expect(page.get_by_label("Sheet", exact=True).locator(":checked")).to_have_text("Sales, by a guess")
    page.get_by_label("Sheet", exact=True).select_option("Sales")
    press(page, "Build")
    expect_said(page, "Built “sales”")

    later = ["item,kind,sold", "a,x,01/05/2025", "b,y,02/06/2025", "c,x,03/07/2025", "d,y,04/08/2026"]
    drop(page, "book.xlsx", workbook(Old=rows, New=later))
    save = page.get_by_role("button", name="Save these changes")
    expect(page.get_by_role("alert")).to_contain_text("several sheets: 'Old', 'New'. Say which to read with “Sheet”.")
    expect(save).to_be_disabled()
    expect(page.get_by_label("Sheet", exact=True).locator(":checked")).to_have_text("choose one …")
    page.get_by_label("Sheet", exact=True).select_option("New")
    expect(page.get_by_role("alert")).to_contain_text("“Order in dates: month first”")
    expect(page.get_by_label("Order in dates")).to_be_in_viewport()
    page.get_by_label("Order in dates").select_option("month-first")
    expect(listed(page, "New objects")).to_have_text(["d"])
    expect(listed(page, "Corrected objects")).to_have_count(0)
    save.click()
    expect_said(page, "Saved as version 2")


def test_building_under_a_name_that_is_taken_says_first_what_would_go(store, page):
    examples.taxonomy(store, "animals")
    store.curate("animals").add("tiny", ["weight_kg<0.7"])
    page.goto("/")
    drop(page, "animals.csv", ANIMALS.replace("bat,", "shrew,"))
    page.get_by_role("radio", name="Find a hierarchy").check()
    press(page, "Build")
    for loss in ("Split first by: covering,aquatic", "curated for 1 concept: 'tiny'", "remove 1 object: 'bat'"):
        expect(page.get_by_role("alert")).to_contain_text(loss)
    assert store.get("animals").version == 2
    page.get_by_label("Most concepts").fill("9")
    expect(page.get_by_role("alert")).to_have_count(0)
    press(page, "Build")
    press(page, "Do it anyway")
    expect_said(page, "Built “animals”")
    assert store.get("animals").version == 3


@pytest.mark.parametrize("first", ["taxonomy", "lattice", "approximate", "factors", "import&filed_in=covering"])
def test_any_kind_can_follow_any_other_and_a_relearn_that_finds_the_same_makes_no_version(store, client, first):
    assert client.post(f"/ontologies?name=a&kind={first}", content=ANIMALS).status_code == 200
    assert client.post("/ontologies/a/update?relearn=true", content=ANIMALS).json()["version"] == 1
    store.curate("a").edit(store.get("a").concepts[1].id, note="Mine")
    for second in ("taxonomy", "lattice", "approximate", "import&filed_in=covering"):
        assert "already" in client.post(f"/ontologies?name=a&kind={second}", content=ANIMALS).json()["confirm"]


def test_a_table_of_concepts_is_imported(store, page):
    page.goto("/")
    drop(page, "terms.csv", "code,term,parent\n1,Plants,\n2,Herbs,1\n3,Mint,2\n")
    expect(page.get_by_label("Column with their parents")).to_have_value("parent")
    press(page, "Import")
    expect(twig(page, "Mint")).to_have_attribute("aria-level", "4")


def test_a_column_that_is_left_out_stays_so_under_another_purpose(store, page):
    page.goto("/")
    drop(page, "animals.csv", ANIMALS)
    page.get_by_label("Read weight_kg as").select_option("ignored")
    page.get_by_role("radio", name="Your own hierarchy").check()
    page.get_by_label("Column with their concepts").select_option("covering")
    expect(page.get_by_role("row", name="covering")).to_contain_text("their concepts")
    press(page, "Import")
    expect_said(page, "Imported")
    assert "weight_kg" in store.get("animals").schema.ignored


def test_a_refused_import_is_off_until_something_is_changed(page):
    page.goto("/")
    drop(page, "cut.ttl", "@prefix x: <http://example.org/> .\nx:a x:b")
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("it ends within a statement")
    expect(page.get_by_role("button", name="Import")).to_be_disabled()
    page.get_by_label("Name", exact=True).fill("other")
    expect(page.get_by_role("button", name="Import")).to_be_enabled()


def test_no_answer_names_the_servers_folder_and_a_vocabulary_names_no_other_file(client, monkeypatch, tmp_path):
    monkeypatch.setattr(work, "_SECONDS_BETWEEN_LINES", 0.001)
    rows = "name,size\n" + "".join(f"n{each},{each % 7}\n" for each in range(30_000))
    lines = client.post("/readings?filename=long.csv", content=rows, headers={"Accept": "application/x-ndjson"}).text
    assert '"Reading long.csv"' in lines
    assert tempfile.gettempdir() not in lines + client.post("/readings", content=" ").text

    (context := tmp_path / "context.jsonld").write_text("{}")
    for filename, text, cause in [
        ("a.jsonld", json.dumps({"@context": context.as_uri()}), "nothing is ever fetched"),
        ("a.rdf", f'<!DOCTYPE a [<!ENTITY e SYSTEM "{context.as_uri()}">]><a>&e;</a>', "XML entity"),
    ]:
        assert cause in client.post(f"/ontologies?name=a&kind=import&filename={filename}", content=text).json()["error"]
