"""Stability in the browser."""

from playwright.sync_api import expect

import ontostore
from tests.explorer.screen import embedded_only, press
from tests.store.samples import ANIMALS


@embedded_only
def test_a_concept_shows_it_and_the_diagram_chooses_by_it(store, page):
    birds = store.save("animals", ontostore.build(ANIMALS)).find(["covering=feathers"]).concept
    page.goto(f"/ontologies/animals/concepts/{birds.id}")
    expect(page.locator("#concept")).to_contain_text("of the subsets of its members")
    press(page, "Most stable")
    expect(page.locator("#caption")).to_contain_text("20 shown: the most stable")
