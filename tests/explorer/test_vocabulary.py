"""Keeping a vocabulary in the browser, and by the HTTP API."""

import io
import zipfile

import pytest
from playwright.sync_api import expect
from rdflib import DCTERMS, SKOS, Graph, Literal, Namespace

import ontostore
from tests.conftest import EXAMPLES
from tests.explorer.screen import (
    choose,
    download,
    downloaded,
    drop,
    embedded_only,
    expect_said,
    listed,
    open_tab,
    pick,
    press,
    search,
    twig,
    write_in,
)
from tests.store.samples import by_label
from tests.vocabulary.samples import GARDEN, SHOP, shop

GARDENS = Namespace("https://example.org/garden/")
OBJECTS = "title,subject\nOld spade,Digging tools\nPruning shears,\nPeppermint in a pot,\nLead for the dog,\n"


@pytest.fixture
def server_options():
    return {"edit": True}


def members(store, name, label):
    return by_label(store.get(name), label).extent


def parents(store, name, label):
    stored = store.get(name)
    labels = {each.id: each.label for each in stored.concepts}
    return sorted(labels[parent] for child, parent in stored.covers if labels[child] == label)


def test_a_thesaurus_is_imported_edited_given_objects_released_and_downloaded(store, name, page):
    page.goto("/")
    drop(page, f"{name}.ttl", GARDEN.read_text("utf-8"))
    press(page, "Import")
    expect_said(page, f"Kept all 94 triples of {name}.ttl.")

    choose(page, "Herbs")
    press(page, "Add below")
    write_in(page, "Label (en)", "Sage")
    write_in(page, "Label (de)", "Salbei")
    press(page, "Add the concept")
    expect(listed(page, "More general")).to_contain_text(["Herbs"])
    twig(page, "Tomatoes").drag_to(twig(page, "Seeds"))
    expect(listed(page, "Edits")).to_contain_text(["“Seeds”, was “Vegetables”"])
    press(page, "Move the concept")
    expect_said(page, "Moved “Tomatoes”")

    drop(page, "stock.csv", OBJECTS)
    expect(page.get_by_label("Column with their concepts")).to_have_value("subject")
    expect(listed(page, "New objects")).to_have_count(4)
    press(page, "Add these objects")
    page.get_by_role("button", name="Accept Cutting tools for Pruning shears").dblclick()
    press(page, "Refuse Mint for Peppermint in a pot")
    press(page, "Another concept for Lead for the dog")
    pick(page, "File it in", "Equipment")
    press(page, "Save 3 decisions")
    expect_said(page, "Saved 3 decisions")
    expect(page.get_by_role("region", name="Objects in no concept").locator(".finding > b")).to_have_text(
        ["Peppermint in a pot"]
    )
    expect(page.get_by_role("button", name="Accept Mint for")).to_have_count(0)
    assert members(store, name, "Equipment") == ["Old spade", "Pruning shears", "Lead for the dog"]

    press(page, "Describe …")
    write_in(page.get_by_role("dialog"), "Title", "Our garden")
    press(page, "Save")
    expect(page.locator("#title")).to_have_text("Our garden")
    press(page, "Release …")
    expect(page.get_by_role("dialog")).to_contain_text("“Review” lists more")
    press(page, "Release")
    expect(page.locator("#title")).to_contain_text("release 1.0")

    with zipfile.ZipFile(downloaded(page, "Site of release 1.0").path()) as site:
        assert "Our garden" in site.read("index.html").decode()
        graph = Graph().parse(data=site.read("tomatoes/index.ttl"))
        assert list(graph.objects(GARDENS.tomatoes, SKOS.broader)) == [GARDENS.seeds]
        sage = by_label(store.get(name), "Sage").id
        assert "Salbei" in site.read(f"{sage}/index.de.html").decode()


@embedded_only
def test_a_concept_is_moved_by_keyboard_and_the_move_undone_from_its_history(store, page):
    store.save("garden", ontostore.import_(GARDEN))
    store.curate("garden").move("Mint", ["Herbs", "Seeds"])
    page.goto("/")
    twig(page, "Mint").first.focus()
    for key in ("Control+x", "Control+v", "ArrowDown", "Control+v"):  # The first paste would be below itself.
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Move the concept")).to_be_focused()
    page.keyboard.press("Enter")
    expect_said(page, "Moved “Mint”")
    assert parents(store, "garden", "Mint") == ["Seeds", "Vegetables"]

    choose(page, "Plants")
    press(page, "Move")
    page.keyboard.type("tomatos\n")
    expect(page.locator(".preview")).to_contain_text("would make a circle")
    press(page, "Cancel")
    choose(page, "Basil")
    press(page, "Move")
    pick(page, "Move it under", "Seeds")
    expect(listed(page, "Edits")).to_have_text(["Basil parents: “Seeds”, was “Herbs”"])
    page.get_by_role("checkbox", name="Herbs").check()
    expect(listed(page, "Edits")).to_have_text(["Basil parents: “Herbs”, “Seeds”, was “Herbs”"])
    press(page, "Cancel")

    choose(page, "Mint")
    page.get_by_text("Its history").click()
    press(page, "Undo change 3")
    expect(page.get_by_role("dialog")).to_contain_text("“Herbs”, “Seeds”, was")
    press(page, "Undo it")
    expect_said(page, "Undid change 3")
    expect(page.get_by_role("tabpanel")).to_be_focused()
    assert parents(store, "garden", "Mint") == ["Herbs", "Seeds"]
    open_tab(page, "History")
    expect(page.locator("#history .finding b")).to_have_text(
        ["Undid change 3", "Moved a concept", "Moved a concept", "Imported a hierarchy from garden.ttl"]
    )
    expect(page.locator("#history").get_by_role("button", name="Undo change")).to_have_count(3)


@embedded_only
def test_a_catalogue_is_reviewed_and_gets_a_rule_and_a_new_object(store, page):
    page.goto("/")
    drop(page, "shop.csv", SHOP.read_text("utf-8"))
    expect(page.get_by_label("Column with their concepts")).to_have_value("category")
    page.get_by_label("Read price as").select_option("ignored")
    expect(page.get_by_role("row", name="price")).to_contain_text("left out")
    press(page, "Import")
    open_tab(page, "Review")
    press(page, "Accept Watering for Copper watering can")
    choose(page, "Seeds")
    expect(page.get_by_role("region", name="Not saved")).to_contain_text("decisions in the review")
    press(page, "Propose a rule")
    expect(listed(page, "Proposed").first).to_contain_text("title: seeds")
    choose(page, "everything")
    press(page, "Propose rules")
    expect(page.get_by_role("checkbox", name="Herbs")).to_be_checked()
    for box in page.locator(".preview label").filter(has_not_text="Seeds").get_by_role("checkbox").all():
        box.uncheck()
    press(page, "Use these rules")
    expect_said(page, "Stored 1 rule")
    assert [each.label for each in store.get("shop").concepts if each.rule] == ["Seeds"]
    press(page, "Return to it")
    press(page, "Save 1 decision")
    expect_said(page, "Saved 1 decision")
    assert "Copper watering can" in set(members(store, "shop", "Watering")) - set(members(store, "shop", "Cutting"))

    open_tab(page, "Classify")
    write_in(page, "title", "Expanding garden hose")
    press(page, "Classify")
    press(page, "Add it here: Watering")
    expect_said(page, "Added “Expanding garden hose” to “Watering”")
    press(page, "File objects")
    pick(page, "Take out", "Expanding garden hose")
    pick(page, "Put in", "Cherry tomato seedling")
    press(page, "Save")
    expect_said(page, "Saved in version")
    assert {"Expanding garden hose", "Cherry tomato seedling"} & {*members(store, "shop", "Watering")} == {
        "Cherry tomato seedling"
    }


@embedded_only
def test_a_later_release_is_recognised_and_its_conflicts_are_listed(store, page):
    store.save("garden", ontostore.import_(GARDEN))
    store.curate("garden").edit("Mint", label="Mints")
    page.goto("/")
    drop(page, "edition-2.ttl", GARDEN.read_text("utf-8").replace('"Mint"@en', '"Garden mint"@en'))
    expect(page.get_by_label("Name", exact=True)).to_have_value("garden")
    press(page, "Import")
    expect(page.get_by_role("alert")).to_contain_text("The source now has 'Garden mint'")
    press(page, "Do it anyway")
    expect_said(page, "The source now has 'Garden mint'")


@embedded_only
def test_new_texts_get_a_language_tag_as_the_file_spells_it(store, client):
    british = GARDEN.read_text("utf-8").replace("@en", "@en-GB")
    client.post("/ontologies?name=garden&kind=import&filename=a.ttl", content=british).raise_for_status()
    client.patch("/ontologies/garden/concepts/Mint", json={"words": {"note": {"en-GB": "It spreads."}}})
    assert '"It spreads."@en-GB' in client.get("/ontologies/garden/exports/skos.ttl").text


@embedded_only
def test_a_large_vocabulary_is_fetched_as_it_is_unfolded(store, page, tmp_path):
    lines = (f"group {group:03} > part {group:03}-{part}" for group in range(230) for part in range(9))
    (tmp_path / "parts.txt").write_text("\n".join(lines))
    store.save("parts", ontostore.import_(tmp_path / "parts.txt"))
    page.goto("/")
    groups = page.locator('[role="treeitem"][aria-level="2"] .label')
    expect(groups).to_have_count(100)
    twig(page, "group 001").locator(".fold").click()
    search(page, "part 229-8")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("part 229-8")
    for count in (201, 230):
        page.get_by_role("treeitem", name="Show more").click()
        expect(groups).to_have_count(count)
    assert groups.all_inner_texts() == [f"group {group:03}" for group in range(230)]
    press(page, "Add below")
    write_in(page, "Label", "spare")
    press(page, "Add the concept")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text("spare")
    expect(twig(page, "part 001-8")).to_be_visible()


@embedded_only
def test_what_was_typed_for_one_download_stays_out_of_the_next_ontologys(store, page):
    for name in ("first", "second"):
        store.save(name, shop())
    page.goto("/")
    page.locator("#download > summary").click()
    write_in(page, "Title", "Typed for the first")
    page.keyboard.press("Escape")
    for name, title in (("first", "Typed for the first"), ("second", "second")):
        page.get_by_label("Ontology", exact=True).select_option(name)
        expect(page.locator("#title")).to_have_text(name)
        graph = Graph().parse(data=download(page, "SKOS Turtle")[1])
        assert list(graph.objects(None, DCTERMS.title)) == [Literal(title, "en")]


def test_the_same_work_by_http(store, name, client):
    def sent(method, address, **given):
        response = client.request(method, address, **given)
        assert response.status_code == 200, response.text
        return response.json()

    path = f"/ontologies/{name}"
    sent("POST", f"/ontologies?name={name}&kind=import&filed_in=category", content=SHOP.read_bytes())
    words = {"label": {"de": "Salbei"}, "related": {"": ["Seeds"]}}
    sage = sent("POST", f"{path}/concepts", json={"label": "Sage", "under": "Seeds", "words": words})["concept"]
    assert (sage["names"]["de"], by_label(store.get(name), "Seeds").related) == ("Salbei", [sage["id"]])
    sent("POST", f"{path}/concepts/Sage/move", json={"under": ["Herbs", "Vegetables"]})
    assert {each["label"] for each in sent("GET", f"{path}/concepts/Sage")["stated"]} == {"Herbs", "Vegetables"}
    sent("DELETE", f"{path}/concepts/Sage")
    sent("POST", f"{path}/concepts/Sage/restore")
    assert parents(store, name, "Sage") == ["Herbs", "Vegetables"]

    more = (EXAMPLES / "more-shop.csv").read_bytes()
    assert sent("POST", f"{path}/add?dry_run=true", content=more)["changes"]["totals"]["objects_added"] == 3
    sent("POST", f"{path}/add", content=more)
    review = sent("GET", f"{path}/review?limit=1")
    (unfiled,), (misfiled,) = review["page"]["unfiled"], review["page"]["misfiled"]
    assert (review["totals"]["unfiled"], review["objects"]["values"][unfiled["object"]]) == (5, ["31"])
    decisions = {
        unfiled["object"]: {unfiled["suggestions"][0]["id"]: True},
        misfiled["object"]: {misfiled["suggestion"]["id"]: False},
    }
    sent("PATCH", f"{path}/filings", json=decisions)
    after = sent("GET", f"{path}/review")
    assert (after["totals"]["unfiled"], misfiled["object"] in str(after["page"]["misfiled"])) == (4, False)
    assert [(each.field, each.now) for each in store.log(name)[0].edits] == [
        ("objects", [unfiled["object"]]),
        ("refused", [misfiled["object"]]),
    ]
    reversal = sent("PATCH", f"{path}/filings?dry_run=true", json={misfiled["object"]: {"Watering": True}})
    assert reversal["notes"] == ["'Copper watering can' had been refused for 'Watering', and this reverses that."]
    sent("POST", f"{path}/undo")
    assert sent("GET", f"{path}/review")["totals"] == review["totals"]

    proposed = sent("POST", f"{path}/define?dry_run=true", json={"concepts": ["Seeds"]})
    assert (proposed["stored"], proposed["concepts"][0]["where"]) == (False, "title=seeds")
    assert sent("POST", f"{path}/define", json={})["stored"]
    assert (
        "Herbs\tskos:exactMatch"
        in client.get(f"{path}/matches.tsv?to={store.save(f'{name}-garden', ontostore.import_(GARDEN)).name}").text
    )


@embedded_only
def test_a_sites_archive_has_the_files_of_its_folder(store, client, tmp_path):
    store.save("garden", ontostore.import_(GARDEN))
    store.release("garden", "1.0").export(tmp_path / "site", "site")
    store.curate("garden").edit("Mint", label="Mints")
    files = (each for each in (tmp_path / "site").rglob("*") if each.is_file() and each.name != ".ontostore-site")
    released, draft = (
        zipfile.ZipFile(io.BytesIO(client.get(f"/ontologies/garden/exports/site.zip{query}").content))
        for query in ("", "?draft=true")
    )
    assert {name: released.read(name) for name in released.namelist()} == {
        each.relative_to(tmp_path / "site").as_posix(): each.read_bytes() for each in files
    }
    assert b"Mints" in draft.read("mint/index.html")
