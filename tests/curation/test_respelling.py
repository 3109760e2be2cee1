"""A word that is corrected throughout a table gets its new spelling, and its concepts keep their names."""

import numpy as np
import pandas as pd
import pytest

import ontostore
from tests.store.samples import by_label

SHOPS = pd.DataFrame(
    {
        "name": [f"shop {number}" for number in range(60)],
        "city": ["paris", "paris", "Lyon"] * 20,
        "sells": ["tea;wine", "wine", "tea;bread"] * 20,
        "staff": [number % 7 + 40 * (number % 3 == 2) for number in range(60)],
    }
)
CORRECTED = SHOPS.assign(city=SHOPS.city.str.title(), sells=SHOPS.sells.str.replace("wine", "Wine"))
MAKERS = {
    "lattice": ontostore.build,
    "taxonomy": lambda rows: ontostore.taxonomy(rows, by=["city"]),
    "clusters": ontostore.approximate,
    "labelled": lambda rows: ontostore.approximate(rows, label="city"),
}


@pytest.mark.parametrize("relearn", [False, True])
@pytest.mark.parametrize("dropped", [[], ["name"]], ids=["named", "numbered"])
@pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)
def test_a_correction_throughout_is_stored(make, dropped, relearn):
    with ontostore.connect() as store:
        first = store.save("shops", make(SHOPS.drop(columns=dropped)))
        paris = set(first.model.object_names(np.flatnonzero(SHOPS.city == "paris")))
        named = first.label(
            next(each.id for each in first.concepts if {*(each.extent or each.lower or ())} == paris), "Capital"
        )
        updated = store.update("shops", CORRECTED.drop(columns=dropped), relearn=relearn)
        assert "0 rows added, 40 corrected and 0 removed." in updated.notes
        assert "Paris" in updated.schema.spellings["city"].words
        assert not [label for label in updated.model.labels if "paris" in label or "wine" in label]
        capital = by_label(updated, "Capital")
        assert (capital.size, capital.id == named.id) == (40, first.kind != "lattice")
        assert not store.update("shops", CORRECTED.drop(columns=dropped)).changed
        assert by_label(store.revert("shops@1"), "Capital").id == named.id
        assert store.check().problems == []


def test_a_stray_spelling_is_still_the_stored_word(store, name):
    store.save(name, ontostore.build(SHOPS))
    assert not store.update(name, pd.concat([CORRECTED[:2], SHOPS[2:]])).changed
    assert "city=Paris" not in store.add(name, CORRECTED[:1].assign(name="new")).attributes


def test_a_name_for_an_earlier_version_follows_the_correction(store, name):
    first = store.save(name, ontostore.build(SHOPS))
    store.update(name, CORRECTED)
    first.label(first.find({"city=paris"}).concept.id, "Capital")
    assert by_label(store.get(name), "Capital").size == 40


def test_a_filter_follows_the_correction(store, name):
    knowledge = {"keep_rows": ["capital"], "sets": {"capital": {"city": "paris"}}}
    store.save(name, ontostore.build(SHOPS, recipe={"knowledge": knowledge}))
    updated = store.update(name, CORRECTED)
    assert (updated.changed, updated.counts.objects) == (True, 40)
