"""What the page shows agrees with the store and with its own forms, whatever happens meanwhile."""

import pandas
import pytest
from playwright.sync_api import expect

import ontostore
from tests.explorer import examples
from tests.explorer.screen import choose, embedded_only, heading, listed, open_tab, press, search, twig, write_in

pytestmark = embedded_only


def gym():
    gear = ["dumbbell", "barbell", "cable", "dumbbell"] * 15
    muscles = [muscle for muscle in ("arms", "legs", "back") for _ in range(20)]
    names = ["Éclair curl", *(f"move {number}" for number in range(59))]
    frame = pandas.DataFrame({"name": names, "muscle": muscles, "gear": gear, "gym": ["Dream", "Other"] * 30})
    return ontostore.taxonomy(frame.assign(sets=[number % 30 + 0.5 for number in range(60)]), by=["muscle", "gear"])


def test_a_value_finds_all_its_rows_however_it_is_typed(store, page, client):
    store.save("gym", gym())
    store.curate("gym").add("middling", ["sets>=10", "sets<20"])
    for text, name, size in [
        ("gear=dumbbell", "gear=dumbbell", 30),
        ("gear: Dumbbell", "gear=dumbbell", 30),
        ("dream", "gym=Dream", 30),
        ("10 ≤ sets < 20", "sets>=10 & sets<20", 20),
        ("eclair", "Éclair curl", None),
    ]:
        first = client.get("/ontologies/gym/search", params={"text": text}).json()[0]
        assert (first["name"], first["size"]) == (name, size)
    page.goto("/")
    search(page, "gear: dumbbell")
    page.reload()
    expect(listed(page, "Objects")).to_have_count(30)
    expect(listed(page, "Their most specific concepts").first).to_contain_text("10 of them")


def test_a_comparison_runs_forwards_marks_every_change_and_ends_with_its_version(store, page):
    rows = [{"name": f"row {number}", "kind": f"kind {number // 2}"} for number in range(100)]
    store.save("kinds", ontostore.import_(rows[::2], filed_in="kind", id="name"))
    page.goto("/?tab=compare")
    expect(page.locator("#title")).to_have_text("kinds")
    store.add("kinds", rows[1::2])
    page.get_by_label("Compare with").select_option("2")
    expect(page.locator("#differences h2")).to_have_text("From version 1 to version 2")
    expect(page.locator("#tree .changed")).to_have_count(51)

    store.drop("kinds@1", yes=True)
    expect(page.locator("#tree .changed, #differences h2")).to_have_count(0)
    choose(page, "kind 7")


def test_the_classify_form_and_its_answer_agree(store, page):
    frame = pandas.DataFrame({"alive": [True] * 4, "flies": [True, False] * 2, "kind": list("aabb")})
    store.save("birds", ontostore.build(frame))
    page.goto("/?tab=classify")
    alive = page.get_by_label("alive", exact=True)
    expect(alive).to_have_value("yes")
    alive.select_option("")
    write_in(page, "kind", "a")
    press(page, "Classify")
    expect(listed(page, "Read as having")).to_have_text(["kind=a"])
    expect(alive).to_have_value("")

    write_in(page, "kind", "b")
    expect(page.locator(".verdict")).to_have_count(0)
    page.route("**/classify", lambda route: route.abort(), times=1)
    press(page, "Classify")
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.get_by_role("alert")).to_be_hidden()  # by itself, since the server does answer
    expect(page.locator(".verdict, .newcomer:visible")).to_have_count(0)
    expect(page.get_by_label("kind", exact=True)).to_have_value("b")
    press(page, "Classify")
    expect(listed(page, "Read as having")).to_have_text(["kind=b"])


def test_an_attribute_that_is_only_typed_counts(store, page):
    examples.large(store, "large")
    page.goto("/?tab=classify")
    write_in(page, "Find another attribute", "a158")
    press(page, "Classify")
    expect(listed(page, "Read as having")).to_have_text(["a158"])
    expect(page.get_by_role("checkbox", name="a158")).to_be_checked()


@pytest.mark.parametrize("server_options", [{"edit": True}])
def test_on_a_phone_the_focus_and_a_tables_headings_stay_in_sight(store, page):
    store.save("gym", gym())
    page.set_viewport_size({"width": 390, "height": 700})
    page.goto("/")
    twig(page, "arms").focus()
    page.keyboard.press("Enter")
    expect(heading(page)).to_have_text("arms")
    for step in ("Edit", "Cancel", None):
        expect(page.locator(":focus")).to_be_in_viewport()
        if step:
            press(page, step)
    search(page, "everything")
    expect(heading(page)).to_have_text("everything")
    sheet = page.locator("#concept .sheet")
    sheet.scroll_into_view_if_needed()
    sheet.evaluate("(sheet) => sheet.scrollTo(1000, 10000)")
    expect(page.get_by_role("columnheader", name="sets")).to_be_in_viewport()
    expect(listed(page, "Members").last).to_be_in_viewport(ratio=0.9)
    for tab in ("Review", "History"):
        open_tab(page, tab)
        expect(page.get_by_role("tabpanel")).not_to_be_empty()
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
