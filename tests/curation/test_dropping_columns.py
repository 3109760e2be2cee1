"""`update` with `relearn` and `ignore`, and columns that must stay ignored."""

import random
from dataclasses import replace

import pandas as pd
import pytest
from msgspec import structs

import ontostore
from ontostore import InputError

ROWS = pd.DataFrame(
    {
        "name": [f"pot {number}" for number in range(24)],
        "use": ["cook", "store", "serve"] * 8,
        "glaze": ["ash"] * 12 + ["salt"] * 12,
        "litres": [1.5 + number % 3 * 4 + number % 2 for number in range(24)],
    }
)
REMARKS = [f"Its owner {number} told us in confidence that it was a gift from afar" for number in range(24)]
MAKERS = [ontostore.build, ontostore.taxonomy, ontostore.approximate]


@pytest.fixture
def folder(tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        yield store


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize("source", [None, ROWS, ROWS.drop(columns="glaze")[1:]], ids=["stored", "with", "without"])
def test_a_dropped_column_stays_away(folder, make, source):
    folder.save("pots", make(ROWS, recipe={"columns": {"glaze": {"name": "finish"}}}))
    with pytest.raises(InputError, match="relearn=True` and `ignore='glaze'"):
        folder.update("pots", ROWS.drop(columns="glaze"), relearn=True)
    dropped = folder.update("pots", source, relearn=True, ignore=["Glaze"])
    assert not any("corrected" in note and " 0 corrected" not in note for note in dropped.notes)
    for latest in (folder.get("pots"), folder.update("pots", ROWS, relearn=True)):
        assert list(latest.schema.kinds) == ["use", "litres"]
        assert "glaze" not in {*latest.schema.spellings, *latest.model.recipe.columns}
    assert folder.check().problems == []


def test_a_taxonomy_keeps_the_curation_that_does_not_use_the_column(store, name):
    store.save(name, ontostore.taxonomy(ROWS, by=["glaze"]))
    kept = store.curate(name).add("roomy", "litres>=6.2", definition="Holds a lot.").concept
    store.curate(name).add("salted cookers", ["glaze=salt", "use=cook", "litres<2"])
    with pytest.raises(InputError, match=r"also drops what you have curated for 'salted cookers'.*yes=True"):
        store.update(name, relearn=True, ignore="glaze")
    assert store.get(name).version == 3
    latest = store.update(name, relearn=True, ignore="glaze", yes=True)
    concepts = {each.label: each for each in latest.concepts}
    assert (concepts["roomy"].id, concepts["roomy"].definition) == (kept.id, "Holds a lot.")
    assert not any("glaze" in str(each.rule) for each in concepts.values())


def test_a_lattice_and_an_approximate_ontology_keep_their_words(folder):
    lattice = folder.save("lattice", ontostore.build(ROWS))
    for label, attribute in (("ashen", "glaze=ash"), ("servers", "use=serve")):
        folder.curate("lattice").edit(lattice.find([attribute]).concept.id, label=label)
    with pytest.raises(InputError, match=r"curated for 'ashen'\."):
        folder.update("lattice", relearn=True, ignore="glaze")
    assert {"ashen", "servers"} & set(folder.update("lattice", relearn=True, ignore="glaze", yes=True).labels) == {
        "servers"
    }
    rough = folder.save("rough", ontostore.approximate(ROWS))
    folder.curate("rough").edit(rough.concepts[1].id, label="mine")
    assert "mine" in folder.update("rough", relearn=True, ignore="glaze").labels


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"ignore": "glaze"}, "Add `relearn=True`"),
        ({"ignore": "glase", "relearn": True}, "glaze"),
        ({"ignore": "name", "relearn": True}, "names the objects"),
        ({"ignore": ["use", "glaze", "litres"], "relearn": True}, "no column"),
    ],
)
def test_what_cannot_be_dropped_is_refused(folder, given, message):
    folder.save("pots", ontostore.build(ROWS))
    with pytest.raises(InputError, match=message):
        folder.update("pots", ROWS, **given)


def test_private_remarks_leave_the_latest_version(folder):
    rows = ROWS.assign(remarks=REMARKS)
    folder.save("pots", ontostore.build(rows, recipe={"columns": {"remarks": {"type": "text"}}}))
    folder.save("bare", ontostore.build(rows, ignore=["remarks"]))
    for sides in (("pots", "bare"), ("bare", "pots")):
        with pytest.raises(InputError, match="bare@1 ignores the column 'remarks', whose text pots@1 stores"):
            folder.merge(*sides, name="both")
    folder.update("pots", relearn=True, ignore="remarks")
    for latest in (folder.get("pots"), folder.merge("pots", "bare", name="both")):
        assert not any("confidence" in level for column in latest.model.table.columns for level in column.levels)
        assert "remarks" in latest.schema.ignored


@pytest.mark.parametrize("make", MAKERS)
@pytest.mark.parametrize("reasons", [{}, {"remarks": "free text"}], ids=["by the user", "by an earlier release"])
def test_an_ignored_column_does_not_come_back(folder, make, reasons):
    rows = ROWS.assign(remarks=REMARKS)
    table = ontostore.build(rows, ignore=["remarks"]).model.table
    folder.save("pots", make(replace(table, schema=structs.replace(table.schema, reasons=reasons))))
    folder.update("pots", rows[1:])
    folder.add("pots", rows[:1])
    folder.update("pots", rows, relearn=True)
    assert "remarks" not in folder.merge("pots", "pots", name="both").schema.kinds


def test_new_text_is_stored_only_with_a_note_and_can_be_kept_out(folder):
    chance, phrase = random.Random(0), "the old lid was of red clay and a thin rim with two blue handles from town"
    rows = ROWS.assign(story=[" ".join(chance.sample(phrase.split(), 7)).capitalize() + "." for _ in ROWS.name])
    folder.save("pots", ontostore.build(ROWS))
    tried = folder.update("pots", rows, relearn=True, dry_run=True)
    assert any("'story'" in note and "text is stored" in note for note in tried.notes)
    folder.update("pots", rows, relearn=True, ignore="story")
    assert "story" in folder.update("pots", rows, relearn=True).schema.ignored
