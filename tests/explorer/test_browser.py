"""The explorer in Chromium."""

import re
from itertools import combinations
from urllib.parse import quote

import pandas
import pytest
from playwright.sync_api import expect

import ontostore
from tests.draw.pictures import AWKWARD_NAMES, svg
from tests.explorer import examples
from tests.explorer.screen import (
    dot,
    download,
    embedded_only,
    expect_marked,
    heading,
    listed,
    open_tab,
    press,
    search,
    twig,
)


def test_walk_search_and_classify_a_lattice(store, page, name):
    stored = examples.animals(store, name)
    page.goto(f"/ontologies/{name}")
    expect(page.locator(".concept")).to_have_count(stored.counts.concepts)
    flying = stored.find({"flies"}).concept
    dot(page, flying.id).click()
    expect(listed(page, "Members")).to_have_text(["bat", "sparrow", "duck"])
    expect(listed(page, "Attributes")).to_have_text(flying.intent)
    listed(page, "More specific").first.click()
    expect(listed(page, "Members")).to_have_text(["sparrow", "duck"])
    listed(page, "More general").filter(has_text=re.compile(r"^flies\d")).click()
    expect(page).to_have_url(re.compile(f"{name}@1/concepts/{flying.id}$"))
    page.go_back()
    page.reload()
    expect(listed(page, "Members")).to_have_text(["sparrow", "duck"])

    search(page, "platy")
    expect(listed(page, "Members")).to_have_text(["platypus"])

    page.get_by_role("tab", name="Classify").click()
    page.get_by_label("covering", exact=True).fill("fur")
    for column in ("flies", "aquatic", "lays_eggs", "gives_milk"):
        page.get_by_label(column, exact=True).select_option(examples.ECHIDNA[column])
    page.get_by_label("weight_kg", exact=True).fill("4")
    page.get_by_label("Call it").fill("echidna")
    press(page, "Classify")
    answer = stored.classify(examples.ECHIDNA)
    expect_marked(page, "lands", answer.concepts)
    expect(page.locator(".lands .newcomer").first).to_have_text("echidna")
    expect(listed(page, "Read as having")).to_have_text(answer.attributes)
    page.get_by_role("button", name="Clear").click()
    expect_marked(page, "lands", [])


def test_walk_search_and_classify_an_approximate_ontology(store, page, name):
    stored = examples.iris(store, name)
    page.goto(f"/ontologies/{name}")
    concept = next(each for each in stored.concepts if each.size < each.possible_size)
    press(page, "Unfold all")
    twig(page, concept.label).first.click()
    expect(heading(page)).to_have_text(concept.label)
    expect(page.locator("#concept")).to_contain_text(f"and {concept.possible_size - concept.size} more that may")
    press(page, "Diagram")
    expect(listed(page, "Only possible members")).to_have_text([x for x in concept.upper if x not in concept.lower])
    listed(page, "More general").first.click()
    expect(listed(page, "More specific").filter(has_text=concept.label)).not_to_have_count(0)

    search(page, "setosa")
    expect(heading(page)).to_contain_text("setosa")

    page.get_by_role("tab", name="Classify").click()
    row = dict(zip((column.name for column in stored.schema.columns), (5.0, 3.4, 1.5, 0.2), strict=True))
    for column, value in row.items():
        page.get_by_label(column, exact=True).fill(str(value))
    press(page, "Classify")
    answer = stored.classify(row)
    expect_marked(page, "lands", answer.concepts)
    expect(page.locator(".verdict h2")).to_contain_text("setosa")
    expect(page.locator(".verdict h2")).to_contain_text(f"{int(100 * answer.confidence)}% confidence")
    expect(listed(page, "Nearest stored objects")).to_contain_text([each.name for each in answer.neighbours])


@embedded_only
def test_a_space_classifies_by_neighbours(store, page):
    stored = examples.space(store, "space")
    page.goto("/?view=diagram")
    page.get_by_role("tab", name="Classify").click()
    page.get_by_role("checkbox", name="x").check()
    press(page, "Classify")
    expect_marked(page, "lands", stored.classify_neighbours(["x"]).concepts)


@embedded_only
def test_a_large_lattice_is_walked_a_part_at_a_time(store, page):
    stored = examples.large(store, "large")
    page.goto("/")
    expect(page.locator("#caption")).to_contain_text("are left out")
    page.get_by_role("region", name="Members").get_by_role("button").click()
    expect(listed(page, "Members")).to_have_count(60)
    search(page, "a159")
    expect_marked(page, "chosen", [stored.find({"a159"}).concept])
    page.get_by_role("tab", name="Classify").click()
    page.get_by_label("Find another attribute").fill("a158")
    page.get_by_role("button", name="a158").click()
    page.get_by_role("checkbox", name="a1", exact=True).check()
    press(page, "Classify")
    expect(listed(page, "Read as having")).to_have_text(["a1", "a158"])
    press(page, "Clear")
    expect(page.locator("#classify :checked")).to_have_count(0)

    press(page, "Tree")
    expect(page.get_by_role("treeitem", selected=True)).to_be_visible()
    below = page.locator('[role="treeitem"][aria-level="2"]:has(.label)')
    children = [child for child, parent in stored.covers if parent == stored.concepts[0].id]
    while (shown := below.count()) < len(children):
        page.get_by_role("treeitem", name="Show more").click()
        expect(below).not_to_have_count(shown)
    expect(page.get_by_role("treeitem", name="Show more")).to_have_count(0)
    below.first.locator(".fold").click()
    expect(page.locator('[aria-level="3"]').first).to_be_visible()

    page.get_by_role("combobox", name="Search").fill("a15")
    more = page.locator("#found").get_by_role("option", name="Show more")
    expect(more).to_be_visible()
    page.keyboard.press("ArrowUp")
    expect(more).to_have_attribute("aria-selected", "true")
    page.keyboard.press("Enter")
    expect(page.locator("#found").get_by_text("a159", exact=True)).to_be_visible()


@embedded_only
def test_pick_compare_and_download(store, page):
    examples.space(store, "a space")
    earlier = examples.animals(store, "animals")
    diff = earlier.diff(store.add("animals", [examples.ECHIDNA]))
    page.goto("/")
    page.get_by_label("Ontology", exact=True).select_option("animals")
    expect(page).to_have_url(re.compile("animals@2$"))
    page.get_by_role("tab", name="Compare").click()
    page.get_by_label("Compare with").select_option("1")
    expect_marked(page, "added", diff.added)
    expect(listed(page, "New objects")).to_have_text(["echidna"])
    expect(listed(page, "Changed concepts").first).to_contain_text("gained echidna")
    page.get_by_label("Version", exact=True).select_option("1")
    expect(page.locator(".concept")).to_have_count(earlier.counts.concepts)
    for link, file, start in (
        ("SKOS Turtle", "animals-1-skos.ttl", "@prefix"),
        ("This diagram", "animals-1.svg", "<svg"),
    ):
        name, text = download(page, link)
        assert (name, text[: len(start)]) == (file, start)
    page.locator("#download > summary").click()
    page.get_by_label("Base IRI").fill("not one")
    page.get_by_role("link", name="SKOS Turtle").click()
    expect(page.get_by_role("alert")).to_contain_text("The download failed. The base IRI")


@embedded_only
def test_by_keyboard_alone(store, page):
    examples.animals(store, "animals")
    page.goto("/")
    expect(heading(page)).to_have_text("everything")
    for _ in range(20):
        page.keyboard.press("Tab")
        if page.locator(".concept:focus").count():
            break
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(listed(page, "More general")).to_have_text([re.compile("everything")])
    expect(page.locator(".concept[aria-current]")).to_be_focused()
    for key in ("ArrowUp", "Enter"):
        page.keyboard.press(key)
    expect(heading(page)).to_have_text("everything")
    page.keyboard.type("/dolphin\n")
    expect(listed(page, "Members")).to_have_text(["dolphin"])
    page.get_by_role("tab", name="Concept").press("ArrowRight")
    page.keyboard.press("Tab")
    page.keyboard.type("skin")
    for key in [*["Tab"] * 6, "Enter"]:
        page.keyboard.press(key)
    expect(listed(page, "Read as having")).to_have_text(["covering=skin"])


@embedded_only
def test_pan_zoom_and_a_narrow_window(store, page):
    top = dot(page, examples.animals(store, "animals").curated.concept_at(0).id)
    page.goto("/")
    before = top.bounding_box()
    page.mouse.move(before["x"] + 5, before["y"] + 10)
    page.mouse.down()
    page.mouse.move(before["x"] + 105, before["y"] + 60, steps=3)
    page.mouse.up()
    assert top.bounding_box()["x"] == pytest.approx(before["x"] + 100, abs=3)
    assert "/concepts/" not in page.url  # A drag is no click.
    page.get_by_role("button", name="Zoom in").click()
    assert top.bounding_box()["width"] > 1.2 * before["width"]
    page.get_by_role("button", name="Fit").click()
    assert top.bounding_box() == pytest.approx(before, abs=1)

    page.set_viewport_size({"width": 340, "height": 640})
    expect(top).to_be_in_viewport()
    search(page, "frog")
    expect(page.locator(".concept[aria-current]")).to_be_in_viewport()
    page.mouse.wheel(0, 2000)
    listed(page, "More general").first.click()
    expect(listed(page, "Members")).not_to_have_text(["frog"])
    expect(heading(page)).to_be_in_viewport()
    assert top.bounding_box()["height"] >= 20  # so its text has 10 pixels
    for tab in ("Classify", "Compare", "Concept"):
        page.get_by_role("tab", name=tab).click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340


@embedded_only
def test_names_stay_text(store, page):
    examples.awkward(store, AWKWARD_NAMES[0])
    page.goto(f"/ontologies/{quote(AWKWARD_NAMES[0], safe='')}@1")
    expect(page.locator("#title")).to_have_text(AWKWARD_NAMES[0])
    expect(listed(page, "Members")).to_have_text(AWKWARD_NAMES)
    search(page, "<img")
    page.get_by_role("tab", name="Classify").click()
    for checkbox in page.get_by_role("checkbox").all():
        checkbox.check()
    page.get_by_label("Call it").fill(AWKWARD_NAMES[1])
    press(page, "Classify")
    expect(page.locator(".newcomer")).to_have_text(AWKWARD_NAMES[1])
    expect(page.locator("main img, main script, header script")).to_have_count(0)


@embedded_only
def test_an_empty_store_a_dead_link_and_the_api_page(store, page):
    page.goto("/")
    expect(page.get_by_text("This store is empty")).to_be_visible()
    expect(page.locator("#how")).to_contain_text(f"--store {store.location}")
    examples.animals(store, "animals")
    expect(page.locator("#title")).to_have_text("animals")  # with no reload
    page.goto("/ontologies/animals@7/concepts/ffffffff?since=3")
    expect(page.get_by_role("alert")).to_contain_text("animals@7 is not in the store")
    expect(heading(page)).to_have_text("everything")
    search(page, "frog")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("POST /ontologies/{reference}/classify")).to_be_visible()
    page.set_viewport_size({"width": 390, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


@embedded_only
@pytest.mark.parametrize("make", [examples.animals, examples.iris, examples.awkward, examples.taxonomy])
def test_no_text_of_a_drawing_covers_another(store, browser, make):
    markup = svg(make(store, "drawn"))
    with browser.new_page() as page:
        for font in ("sans-serif", "DejaVu Sans"):
            page.set_content(f"<style>text {{ font-family: {font} }}</style>{markup}")
            boxes = page.locator("text").evaluate_all("texts => texts.map((text) => text.getBoundingClientRect())")
            for one, two in combinations(boxes, 2):
                across = min(one["right"], two["right"]) - max(one["left"], two["left"])
                assert min(across, min(one["bottom"], two["bottom"]) - max(one["top"], two["top"])) <= 0
        assert make is not examples.awkward or page.evaluate("(name) => find(name)", AWKWARD_NAMES[-1])


@embedded_only
def test_the_tree_folds_and_follows_the_selection(store, page):
    stored = examples.taxonomy(store, "animals")
    leaf = stored.classify_object("otter").concepts[0]
    store.curate("animals").edit(leaf.id, synonyms="swimmers", match="https://example.org/swim")
    page.goto("/")
    expect(page.get_by_role("treeitem")).to_have_count(stored.counts.covers + 1)
    press(page, "Fold all")
    expect(twig(page, leaf.label)).to_have_count(0)
    search(page, "swimmers")
    expect(page.get_by_role("treeitem", selected=True)).to_contain_text(leaf.label)
    expect(listed(page, "Rule")).to_have_text(["aquatic: yes", "covering: fur"])
    expect(listed(page, "Mappings")).to_contain_text(["https://example.org/swim"])
    expect(page.get_by_role("row", name="otter").get_by_role("cell").first).to_have_text("fur")
    expect(page.get_by_role("button", name="Edit")).to_have_count(0)
    page.get_by_role("treeitem", selected=True).focus()
    for key in ("ArrowLeft", "ArrowLeft", "Home", "Enter"):
        page.keyboard.press(key)
    expect(heading(page)).to_have_text("everything")
    expect(twig(page, leaf.label)).to_have_count(0)


@embedded_only
def test_the_tree_shows_what_was_chosen_in_the_diagram(store, page):
    examples.animals(store, "animals")
    page.set_viewport_size({"width": 1280, "height": 400})
    page.goto("/ontologies/animals/concepts/flies")
    press(page, "Tree")
    expect(page.get_by_role("treeitem", selected=True).first).to_be_in_viewport()


@embedded_only
def test_what_is_typed_is_read_as_on_the_command_line(store, page):
    days = [f"2024-01-0{day}" for day in range(1, 7)]
    frame = pandas.DataFrame({"price": [10.5, 20, 300, 410, 420, 900], "day": days, "shop": ["a", "b"] * 3})
    stored = store.save("sales", ontostore.build(frame))
    page.goto("/?tab=classify")
    row = {"price": "410,50", "day": "2024-01-05 13:30", "shop": "new"}
    for column, text in row.items():
        page.get_by_label(column, exact=True).fill(text)
    press(page, "Classify")
    expect(listed(page, "Read as having")).to_have_text(stored.classify(row).attributes)
    expect(listed(page, "Never seen before")).to_have_text(["shop=new"])
    page.get_by_label("price", exact=True).fill("13O")
    press(page, "Classify")
    expect(page.locator("#answer")).to_contain_text("13O")
    expect(page.locator(".lands, .verdict")).to_have_count(0)


@embedded_only
def test_a_context_starts_with_what_all_objects_have_and_shows_near_misses(store, page):
    frame = pandas.DataFrame({"alive": [True] * 3, "flies": [True, False, False], "light": [True, True, False]})
    stored = store.save("birds", ontostore.build(frame))
    stored.label(stored.find({"flies"}).concept.id, "fliers")
    page.goto("/?tab=classify")
    page.get_by_role("checkbox", name="flies").check()
    press(page, "Classify")
    expect(listed(page, "Lands in")).to_have_count(1)
    expect(listed(page, "Nearly in")).to_contain_text(["It lacks light."])


@embedded_only
def test_the_address_holds_what_is_shown(store, page):
    flying = examples.animals(store, "animals").find({"flies"}).concept
    store.add("animals", [examples.ECHIDNA])
    page.goto(f"/ontologies/animals/concepts/{flying.id[:8]}")
    expect(page.locator(".concept[aria-current]")).to_have_attribute("data-id", flying.id)
    open_tab(page, "Classify")
    page.get_by_label("weight_kg", exact=True).fill("3")
    page.get_by_label("Version", exact=True).select_option("1")
    expect(page).to_have_url(re.compile(f"animals@1/concepts/{flying.id}"))
    expect(page.get_by_label("weight_kg", exact=True)).to_have_value("3")
    press(page, "Nearby only")
    press(page, "Classify")
    page.reload()
    expect(page.get_by_role("button", name="Nearby only")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_label("weight_kg", exact=True)).to_have_value("3")
    expect(page.locator(".lands .newcomer")).to_have_text("new object")
    expect(page.get_by_role("button", name="Nearby only")).to_be_disabled()


@embedded_only
def test_after_a_failure_the_pickers_name_what_is_shown(store, page):
    for name in ("..", "a/diff"):
        examples.taxonomy(store, name)
    page.goto("/")
    expect(page.locator("#title")).to_have_text("..")
    page.route("**/members", lambda route: route.abort(), times=1)
    page.get_by_label("Ontology", exact=True).select_option("a/diff")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.get_by_label("Ontology", exact=True)).to_have_value("..")
    page.get_by_label("Ontology", exact=True).select_option("a/diff")
    expect(page.locator("#title")).to_have_text("a/diff")
    expect(page.get_by_role("alert")).to_be_hidden()


@embedded_only
def test_it_works_under_a_proxys_path(store, page, url):
    concept = examples.taxonomy(store, "animals").concepts[1]
    strays = []

    def proxy(route):
        if not route.request.url.startswith(f"{url}/tools/terms/"):
            strays.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace("/tools/terms", "")))

    page.route("**/*", proxy)
    page.goto("/tools/terms/")
    twig(page, concept.label).first.click()
    expect(page).to_have_url(f"{url}/tools/terms/ontologies/animals@1/concepts/{concept.id}")
    page.reload()
    expect(heading(page)).to_have_text(concept.label)
    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("GET /ontologies/{reference}/tree")).to_be_visible()
    page.unroute_all(behavior="ignoreErrors")
    assert strays == []
