"""Two curators who edit the same words, each in a tab of their own, and forms that outlast what happens meanwhile."""

import pytest
from playwright.sync_api import expect

import ontostore
from tests.curation.catalogue import learnt
from tests.explorer import examples
from tests.explorer.screen import (
    choose,
    embedded_only,
    expect_said,
    heading,
    listed,
    open_tab,
    pick,
    press,
    twig,
    write_in,
)
from tests.store.samples import by_label
from tests.vocabulary.samples import GARDEN


@pytest.fixture
def server_options():
    return {"edit": True}


def editing_in_two_tabs(page, address):
    tabs = page, page.context.new_page()
    for tab in tabs:
        tab.goto(address)
        press(tab, "Edit")
    return tabs


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "The second text."), ("Take theirs", "The first text.")])
def test_the_second_tab_chooses_between_two_texts_for_one_field(store, name, page, choice, kept):
    store.save(name, ontostore.import_(GARDEN))
    first, second = editing_in_two_tabs(page, f"/ontologies/{name}/concepts/Mint")
    for tab, text, synonyms in (
        (first, "first", "peppermint\nspearmint\nmentha"),
        (second, "second", "spearmint\ncatmint"),
    ):
        write_in(tab, "Definition (en)", f"The {text} text.")
        write_in(tab, "Synonyms (en)", synonyms)
    write_in(first, "Label (de)", "Minzen")
    press(first, "Save")
    expect_said(first, "Saved.")
    for _ in range(2):  # Pressing it again is no choice.
        press(second, "Save")
        expect(second.locator(".conflict")).to_contain_text("Someone else has saved: The first text.")
    expect(second.get_by_label("Definition (en)")).to_have_value("The second text.")
    press(second, choice)
    press(second, "Save")
    expect_said(second, "Saved.")
    mint = by_label(store.get(name), "Mint")
    assert (mint.definition, mint.names["de"]) == (kept, "Minzen")
    assert sorted(mint.synonyms) == ["catmint", "mentha", "spearmint"]


@embedded_only
def test_the_second_tab_cannot_replace_a_rule_that_it_has_not_seen(store, page):
    examples.taxonomy(store, "animals")
    first, second = editing_in_two_tabs(page, "/ontologies/animals/concepts/feathers")
    first.get_by_role("checkbox", name="fur").check()
    second.get_by_role("checkbox", name="scales").check()
    press(first, "Save")
    expect_said(first, "Saved in version 2")
    press(second, "Save")
    expect(second.locator(".conflict")).to_contain_text("covering: feathers or fur")
    press(second, "Keep mine")
    press(second, "Save")
    expect(listed(second, "Rule")).to_have_text(["covering: feathers or scales"])


@embedded_only
def test_what_is_typed_outlasts_a_new_version_and_a_look_at_other_things(store, page):
    store.save("garden", ontostore.import_(GARDEN))
    page.goto("/ontologies/garden/concepts/Mint")
    press(page, "Edit")
    write_in(page, "Label (en)", "Mints")
    store.curate("garden").add("Sage", under="Herbs")
    expect(twig(page, "Sage")).to_be_visible()
    expect(page.get_by_label("Label (en)")).to_have_value("Mints")

    unsaved = page.get_by_role("region", name="Not saved")
    for look in (
        lambda: choose(page, "Seeds"),
        lambda: open_tab(page, "History"),
        lambda: page.get_by_label("Version", exact=True).select_option("1"),
    ):
        expect(unsaved).to_be_hidden()
        look()
        expect(unsaved).to_contain_text("Edit “Mint”")
        press(page, "Return to it")
        expect(page.get_by_label("Label (en)")).to_be_visible()
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    press(page, "Save")
    expect(heading(page)).to_have_text("Mints")

    press(page, "Edit")
    write_in(page, "Definition (en)", "Typed for a concept that goes.")
    store.curate("garden").retire("Mints")
    press(page, "Return to it")
    expect(page.get_by_label("Definition (en)")).to_have_value("Typed for a concept that goes.")
    press(page, "Bring it back")
    expect_said(page, "Brought back")
    press(page, "Save")
    expect(page.locator(".definition")).to_have_text("Typed for a concept that goes.")


@embedded_only
def test_each_text_is_saved_in_the_language_that_it_stands_beside(store, page):
    examples.taxonomy(store, "animals")
    store.curate("animals").edit("feathers", synonyms="Federvieh", lang="de")
    page.goto("/ontologies/animals/concepts/feathers")
    press(page, "Edit")
    write_in(page, "Label", "<b>birds</b>")
    write_in(page, "Definition", "They have feathers.")
    write_in(page, "Another language", "FR")
    press(page, "Save")
    assert by_label(store.get("animals"), "feathers")  # A tag that is only typed stops the form.
    press(page, "Add a language")
    page.keyboard.type("oiseaux")
    write_in(page, "Label (de)", "Vögel")
    press(page, "Save")
    expect(heading(page)).to_have_text("<b>birds</b>")
    assert by_label(store.get("animals"), "<b>birds</b>").words == {
        "label": {"": ("<b>birds</b>",), "de": ("Vögel",), "fr": ("oiseaux",)},
        "definition": {"": ("They have feathers.",)},
        "synonyms": {"de": ("Federvieh",)},
    }
    assert len(store.log("animals")) == 3


@embedded_only
def test_a_move_does_not_undo_one_that_it_has_not_seen(store, page):
    store.save("garden", ontostore.import_(GARDEN))
    page.goto("/ontologies/garden/concepts/Mint")
    press(page, "Move")
    store.curate("garden").move("Mint", "Vegetables")
    pick(page, "Move it under", "Seeds")
    press(page, "Move the concept")
    expect(page.locator(".saving")).to_contain_text("Someone has moved it under 'Vegetables'")
    assert store.get("garden").version == 2


@embedded_only
def test_the_scheme_and_a_release_take_no_change_unseen(store, page):
    store.save("garden", ontostore.import_(GARDEN))
    page.goto("/")
    press(page, "Describe …")
    write_in(page.get_by_role("dialog"), "Title", "Mine")
    page.keyboard.press("Escape")
    store.curate("garden").scheme(title="Theirs")
    expect(page.get_by_role("region", name="Not saved")).to_contain_text("Describe garden")
    press(page, "Describe …")
    press(page, "Save")
    expect(page.locator(".conflict")).to_contain_text("Theirs")
    press(page, "Keep mine")
    press(page, "Save")
    expect(page.locator("#title")).to_have_text("Mine")

    press(page, "Release …")
    expect(page.get_by_role("dialog")).to_contain_text("Its version IRI")
    store.curate("garden").edit("Mint", label="Unfinished")
    press(page, "Release")
    expect(page.get_by_role("dialog")).to_contain_text(
        "Someone has changed garden since you looked. See what “History”"
    )
    assert store.get("garden").tag is None


def test_a_client_may_leave_out_what_it_replaces(store, name, client):
    path = f"/ontologies/{name}/concepts/{by_label(store.save(name, learnt()), 'calves').id}"
    bodies = [{"note": "One."}, {"note": "Two.", "replaces": {"note": ""}}, {"note": "Three."}]
    bodies += [{"words": {"note": {"": "Four."}}, "replaces": {"note": {"": [seen]}}} for seen in ("One.", "Three.")]
    assert [client.patch(path, json=body).status_code for body in bodies] == [200, 409, 200, 409, 200]
