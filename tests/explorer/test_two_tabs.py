"""Two curators who edit the same words, each in a tab of their own."""

import pytest
from playwright.sync_api import expect

from tests.curation.catalogue import learnt
from tests.explorer.screen import embedded_only, heading, press, twig
from tests.store.samples import by_label


@pytest.fixture
def server_options():
    return {"edit": True}


def save(tab, field, text):
    tab.get_by_label(field, exact=True).fill(text)
    press(tab, "Save")


@embedded_only
def test_the_second_tab_cannot_replace_a_definition_that_it_has_not_seen(store, name, page):
    store.save(name, learnt())
    tabs = first, second = page, page.context.new_page()
    for tab in tabs:
        tab.goto("/")
        twig(tab, "calves").click()
        expect(heading(tab)).to_have_text("calves")
        press(tab, "Edit")
    save(first, "Definition", "The first text.")
    expect(first.get_by_role("status")).to_contain_text("Saved.")
    save(second, "Definition", "The second text.")
    expect(second.get_by_role("alert")).to_contain_text("changed the definition to 'The first text.'")
    expect(second.get_by_label("Definition", exact=True)).to_have_value("The second text.")

    second.get_by_label("Definition", exact=True).fill("")
    save(second, "Note", "Another field is free.")
    expect(second.get_by_role("status")).to_contain_text("Saved.")
    calves = by_label(store.get(name), "calves")
    assert (calves.definition, calves.note) == ("The first text.", "Another field is free.")

    first.reload()
    press(first, "Edit")
    save(first, "Note", "Seen, and replaced.")
    expect(first.get_by_role("status")).to_contain_text("Saved.")
    assert by_label(store.get(name), "calves").note == "Seen, and replaced."


def test_a_client_may_leave_out_what_it_replaces(store, name, client):
    path = f"/ontologies/{name}/concepts/{by_label(store.save(name, learnt()), 'calves').id}"
    bodies = [{"note": "One."}, {"note": "Two.", "replaces": {"note": ""}}, {"note": "Three."}]
    assert [client.patch(path, json=body).status_code for body in bodies] == [200, 409, 200]
