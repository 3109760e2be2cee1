"""`serve --edit` in a browser."""

import pytest
from playwright.sync_api import expect
from rdflib import SKOS, Graph, Literal

import ontostore
from tests.conftest import EXAMPLES
from tests.explorer import examples
from tests.explorer.screen import download, drop, embedded_only, heading, listed, open_tab, pick, press, twig
from tests.text import shop

ANIMALS = (EXAMPLES / "animals.csv").read_text("utf-8")
SECRET = "a-secret-of-some-length"


@pytest.fixture
def server_options():
    return {"edit": True}


def test_from_a_table_to_curated_skos_with_no_terminal(page, name):
    page.goto("/")
    expect(
        page.get_by_role("button", name="New …").or_(page.get_by_text("Drop a file here")).filter(visible=True)
    ).to_be_visible()
    drop(page, f"{name}.csv", ANIMALS)
    expect(page.get_by_label("Read weight_kg as")).to_have_value("number")
    page.get_by_label("Read lays_eggs as").select_option("ignored")
    expect(page.get_by_role("row", name="lays_eggs")).to_contain_text("left out")
    page.get_by_label("Split first by").select_option("covering")
    press(page, "Build")

    twig(page, "fur").click()
    expect(page.get_by_role("columnheader", name="lays_eggs")).to_have_count(0)
    expect(heading(page)).to_have_text("fur")
    press(page, "Edit")
    page.get_by_label("Label", exact=True).fill("furry animals")
    page.get_by_label("Synonyms", exact=True).fill("beasts")
    press(page, "Save")
    expect(listed(page, "Words")).to_contain_text(["beasts"])

    press(page, "Add below")
    page.get_by_label("Label", exact=True).fill("tiny and furry")
    page.get_by_label("Column", exact=True).last.select_option("weight_kg")
    page.get_by_label("weight_kg below").fill("0.7")
    expect(listed(page, "Would join")).to_have_text(["bat"])
    press(page, "Add the concept")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("tiny and furry")

    drop(page, f"{name}.csv", ANIMALS.replace("bat,", "shrew,"))
    expect(listed(page, "New objects")).to_have_text(["shrew"])
    press(page, "Save these changes")
    expect(page.get_by_role("status")).to_contain_text("Saved as version 3")
    page.get_by_label("Version", exact=True).select_option("2")
    press(page, "Go back to this version")
    press(page, "Go back")
    expect(page.get_by_label("Version", exact=True)).to_have_value("4")

    file, text = download(page, "SKOS Turtle")
    graph = Graph().parse(data=text, format="turtle")
    tiny, furry = (
        graph.value(None, SKOS.prefLabel, Literal(each, "en")) for each in ("tiny and furry", "furry animals")
    )
    assert file == f"{name}-4-skos.ttl"
    assert furry in graph.transitive_objects(tiny, SKOS.broader)
    assert "beasts" in map(str, graph.objects(furry, SKOS.altLabel))
    assert "shrew" not in text


@embedded_only
def test_a_misread_column_is_corrected(store, page):
    page.goto("/")
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    drop(page, "parts.csv", "part,size,zone\nbolt,4,10\nnut,odd,20\nwasher,tiny,10\nscrew,7,20\n")
    page.get_by_label("Read zone as").select_option("category")
    page.get_by_label("Read size as").select_option("number")
    expect(page.get_by_role("alert")).to_contain_text("parts.csv, line 3")
    page.get_by_label("Words for no value").fill("odd, tiny")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="size")).to_contain_text("2 missing")
    page.get_by_role("radio", name="Lattice").check()
    press(page, "Build")
    expect(page.locator("#title")).to_have_text("parts")
    assert store.get("parts").schema.kinds == {"size": "number", "zone": "category"}


@embedded_only
def test_a_refusal_names_inputs_that_are_there(store, page):
    page.goto("/")
    expect(page.get_by_text("Drop a file here")).to_be_visible()
    drop(page, "days.csv", "name,`header` in a recipe\na,01/02/2020\nb,03/04/2020\n")
    expect(page.get_by_role("alert")).to_contain_text("'`header` in a recipe' may mean")
    expect(page.get_by_role("alert")).to_contain_text("Say which with “Order in dates: day first” or")
    expect(page.get_by_role("button", name="Build")).to_be_disabled()

    drop(page, "parts.csv", "part,size\n" + "".join(f"p{each},{3 * each}\n" for each in range(12)) + "odd,13O\n")
    expect(page.get_by_role("alert")).to_contain_text("give the column “Read as: categories” or “Words for no value”.")
    page.get_by_label("Read size as").select_option("category")
    expect(page.get_by_label("Read part as")).to_have_value("id")

    drop(page, "animals.csv", ANIMALS)
    expect(page.get_by_label("Read name as")).to_have_value("id")
    page.get_by_role("radio", name="Lattice").check()
    page.get_by_label("Most concepts").fill("10")
    press(page, "Build")
    expect(page.get_by_role("alert")).to_contain_text("“Fewest objects in a concept: ")
    page.get_by_label("Fewest objects in a concept").fill("8")
    press(page, "Build")
    expect(page.locator("#title")).to_have_text("animals")
    assert store.get("animals").counts.concepts <= 10


@embedded_only
def test_a_rule_is_changed_and_a_concept_retired(store, page):
    examples.taxonomy(store, "animals")
    page.goto("/ontologies/animals/concepts/feathers")
    press(page, "Edit")
    page.get_by_role("checkbox", name="feathers").uncheck()
    page.get_by_role("checkbox", name="fur").check()
    expect(page.locator(".preview")).to_contain_text("already")
    page.get_by_role("checkbox", name="feathers").check()
    expect(listed(page, "Would join")).to_contain_text(["bat"])
    assert store.get("animals").version == 1
    press(page, "Save")
    expect(listed(page, "Rule")).to_have_text(["covering: feathers or fur"])
    press(page, "Retire")
    pick(page, "Replaced by", "fur")
    expect(listed(page, "Removed concepts")).to_contain_text(["feathers or fur"])
    press(page, "Retire the concept")
    expect(heading(page)).to_have_text("everything")
    assert store.get("animals").version == 3


@embedded_only
@pytest.mark.parametrize("server_options", [{"edit": True, "secret": SECRET, "public": True}])
def test_the_secret_is_asked_for_and_a_spreadsheet_imported(store, page):
    examples.taxonomy(store, "animals")
    page.goto("/")
    file, text = download(page, "Spreadsheet")
    drop(page, file, text.replace(",fur,", ",pelts,", 1))
    for secret in ("wrong", SECRET):
        page.get_by_label("Secret", exact=True).fill(secret)
        press(page, "Continue")
        expect(page.get_by_text("That was not the secret.")).to_have_count(int(secret != SECRET))
    expect(listed(page, "Edits")).to_contain_text(["pelts"])
    press(page, "Save these changes")
    expect(twig(page, "pelts")).to_be_visible()


@embedded_only
def test_a_rule_asks_for_words_and_paths(store, page):
    store.save("shop", shop.taxonomy())
    page.goto("/ontologies/shop")
    press(page, "Add below")
    page.get_by_label("Label", exact=True).fill("clay outside")
    page.get_by_label("Column", exact=True).last.select_option("about")
    page.get_by_label("Words in about").fill("Clay, rake")
    press(page, "Add a condition")
    page.get_by_label("Column", exact=True).last.select_option("path")
    page.get_by_label("Garden > Pots").check()
    expect(listed(page, "Would join")).to_have_count(6)
    press(page, "Add the concept")
    expect(heading(page)).to_have_text("clay outside")

    page.get_by_role("tab", name="Classify").click()
    page.get_by_label("about", exact=True).fill("A new\nCLAY urn")
    page.get_by_label("path", exact=True).fill("Garden/Pots/Urns")
    press(page, "Classify")
    expect(listed(page, "Lands in")).to_contain_text(["clay outside"])

    assert shop.SECRET not in download(page, "OWL Turtle")[1]
    page.get_by_text("Download", exact=True).click()
    page.get_by_label("Include the objects’ text").check()
    page.keyboard.press("Escape")
    assert shop.SECRET in download(page, "OWL Turtle")[1]


@embedded_only
def test_an_imported_concept_shows_what_is_kept_is_renamed_in_its_language_and_is_suggested(page, store, name):
    store.save(name, ontostore.import_(EXAMPLES / "garden.ttl"))
    page.goto(f"/ontologies/{name}/concepts/Basil")
    expect(listed(page, "Related")).to_contain_text(["Tomatoes"])
    expect(listed(page, "From its source").last).to_contain_text("tender")
    press(page, "Edit")
    page.get_by_label("Label (en)").fill("Sweet basil")
    press(page, "Save")
    expect(heading(page)).to_have_text("Sweet basil")
    assert {"en": "Sweet basil", "de": "Basilikum"} in store.get(name).names.values()
    open_tab(page, "Classify")
    page.get_by_label("text", exact=True).fill("a pair of shears")
    press(page, "Classify")
    expect(listed(page, "Suggestions").first).to_contain_text("Cutting tools")
