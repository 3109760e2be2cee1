"""A stored row keeps its name, and so its IRI, whatever becomes of the others."""

import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import ontostore
from tests.store.samples import fruit

UNNAMED = fruit(160).drop(columns="name")
NAMESAKES = fruit(60).assign(name="twin")


@pytest.fixture
def folder(tmp_path):
    with ontostore.connect(tmp_path / "store") as opened:
        yield opened


def rows_by_name(stored):
    table = stored.model.table
    columns = [
        [each.levels[value] for value in each.values] if each.levels else each.values.tolist()
        for each in (*table.columns, table.label)
    ]
    return dict(zip(table.objects, zip(*columns, strict=True), strict=True))


@pytest.mark.parametrize("make", [ontostore.taxonomy, ontostore.build, ontostore.approximate])
@pytest.mark.parametrize(("rows", "id", "first"), [(UNNAMED, "", "1"), (NAMESAKES, "name", "twin")], ids=["1", "twin"])
def test_removing_the_first_row_changes_no_other(store, name, make, rows, id, first):
    before = rows_by_name(store.save(name, make(rows, id=id, label="kind")))
    after = store.update(name, rows[1:])
    assert after.notes[0] == "0 rows added, 0 corrected and 1 removed."
    del before[first]
    assert rows_by_name(store.get(name)) == before
    changes = store.diff(f"{name}@1", f"{name}@2")
    assert (changes.objects_added, changes.objects_corrected, changes.objects_removed) == ([], [], [first])
    assert not store.update(name, rows[1:].sort_values("grams")).changed
    assert rows_by_name(store.save(name, make(rows[:0:-1], id=id, label="kind"))) == before
    assert store.check(name).problems == []


def test_rows_that_differ_only_in_their_label_may_be_sorted(folder):
    rows = pd.DataFrame({"size": [1, 1, 2, 2] * 5, "shade": list("abab") * 5, "kind": list("xyz") * 6 + ["x", "y"]})
    before = rows_by_name(folder.save("t", ontostore.taxonomy(rows, label="kind")))
    assert not folder.update("t", rows.sort_values("kind")).changed
    rows.loc[7, "kind"] = "z"
    assert folder.update("t", rows).notes[0] == "0 rows added, 1 corrected and 0 removed."
    assert rows_by_name(folder.get("t")) == before | {"8": (2.0, "b", "z")}


def test_a_number_is_never_given_twice(folder):
    folder.save("t", ontostore.taxonomy(UNNAMED, label="kind"))
    folder.remove("t", ["160"])
    assert folder.add("t", UNNAMED[:1]).model.objects[-2:] == ["159", "161"]
    folder.revert("t@1")
    assert folder.add("t", UNNAMED[:1]).model.objects[-2:] == ["160", "162"]
    folder.save("twins", ontostore.taxonomy(NAMESAKES, id="name", label="kind"))
    folder.remove("twins", ["twin (5)"])
    assert folder.add("twins", NAMESAKES[:1]).model.objects[-1] == "twin (61)"


def test_a_name_that_ends_in_a_number_is_a_name(folder):
    rows = pd.DataFrame({"title": ["Dune (1984)", "Dune (2021)", "Alien"], "minutes": [137, 155, 117]})
    folder.save("t", ontostore.build(rows, id="title"))
    assert list(folder.update("t", rows.replace("Dune (1984)", "Dune")).model.objects) == [
        "Dune (2021)",
        "Alien",
        "Dune",
    ]


def test_the_rows_of_a_context_last_too(folder):
    crosses = np.unique(np.random.default_rng(0).random((40, 9)) < 0.5, axis=0)
    folder.save("t", ontostore.build(crosses))
    assert folder.update("t", crosses[:0:-1]).model.objects == list(map(str, range(2, len(crosses) + 1)))


@pytest.mark.parametrize("id", ["", "name"])
@pytest.mark.parametrize("seed", range(4))
def test_any_file_keeps_as_many_rows_as_it_can(folder, id, seed):
    rng = random.Random(seed)

    def random_row():
        return rng.choice(["ann", "bob", f"own {rng.randrange(30)}"]), float(rng.randrange(5)), *rng.choices("xyz", k=2)

    def frame(rows):
        return pd.DataFrame(rows, columns=["name", "size", "shade", "kind"]).drop(columns=[] if id else ["name"])

    rows = [random_row() for _ in range(50)]
    before = rows_by_name(folder.save("t", ontostore.taxonomy(frame(rows), id=id, label="kind")))
    for _ in range(8):
        earlier, rows = rows, [row for row in rows if rng.random() > 0.1]
        for _ in range(rng.randrange(6)):
            rows.insert(rng.randrange(len(rows)), random_row())
        rows = rng.sample(rows, len(rows)) if rng.random() < 0.5 else rows
        folder.update("t", frame(rows))
        after = rows_by_name(folder.get("t"))
        assert Counter(after.values()) == Counter(row[1:] for row in rows)
        assert not id or Counter(own.split(" (")[0] for own in after) == Counter(row[0] for row in rows)
        staying = Counter(row[not id :] for row in earlier) & Counter(row[not id :] for row in rows)
        assert len(before.items() & after.items()) == staying.total()
        before = after


def test_rows_with_a_blank_name_last_among_named_ones(folder):
    rows = fruit(20)
    rows.loc[[2, 3], "name"] = None
    before = rows_by_name(folder.save("t", ontostore.taxonomy(rows, id="name", label="kind")))
    assert not folder.update("t", rows[::-1]).changed
    assert folder.update("t", rows[1:]).notes[0] == "0 rows added, 0 corrected and 1 removed."
    assert rows_by_name(folder.get("t")).items() < before.items()


@pytest.mark.parametrize("reference", ["t", "t@2"])
@pytest.mark.parametrize(
    ("rows", "id", "last", "next"), [(UNNAMED, "", "160", "161"), (NAMESAKES, "name", "twin (60)", "twin (61)")]
)
def test_the_name_of_a_removed_row_stays_unused_after_a_restore(folder, tmp_path, reference, rows, id, last, next):
    folder.save("t", ontostore.taxonomy(rows, id=id, label="kind"))
    folder.remove("t", [last])
    folder.dump(reference, tmp_path / "t.dump")
    folder.restore(tmp_path / "t.dump", name="copy")
    assert [folder.add(name, rows[:1]).model.objects[-1] for name in ("t", "copy")] == [next, next]
