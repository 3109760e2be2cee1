"""Adding, comparing, merging and naming."""

import random

import pandas as pd
import pytest

import ontostore
from ontostore import InputError
from tests.store.samples import ANIMALS, by_label, fruit, rough_fruit, shape, write_context

CUTS = {"columns": {"weight_kg": {"cuts": [2, 100]}}}


def animals(frame):
    return ontostore.build(frame, id="name", recipe=CUTS)


def test_add_equals_a_build_of_all_rows_with_the_stored_cuts(store, name):
    whole = pd.read_csv(ANIMALS)
    first = store.save(name, ontostore.build(whole[:10], id="name"))
    cuts = [each.condition.min for each in first.model.scaling.by_column()["weight_kg"] if each.condition.min]
    added = store.add(name, whole[10:], message="cold-blooded")
    assert "covering=scales" in set(added.attributes) - set(first.attributes)
    assert shape(added) == shape(ontostore.build(whole, id="name", recipe={"columns": {"weight_kg": {"cuts": cuts}}}))
    assert (added.version, added.origin.based_on, added.header.message) == (2, (f"{name}@1",), "cold-blooded")
    assert shape(store.get(f"{name}@1")) == shape(first)


def test_add_to_a_context_continues_the_count_and_keeps_the_pruning(store, name, tmp_path):
    for file, text in {
        "first": "a b\na c\na\nb\n",
        "more": "b d\nd\nd\nc\n",
        "all": "a b\na c\na\nb\nb d\nd\nd\nc\n",
    }.items():
        (tmp_path / f"{file}.dat").write_text(text)
    store.save(name, ontostore.build(tmp_path / "first.dat", min_support="30%"))
    assert shape(store.add(name, tmp_path / "more.dat")) == shape(ontostore.build(tmp_path / "all.dat", min_support=3))


def test_add_keeps_a_repeated_name_apart(store, name):
    store.save(name, ontostore.build(ANIMALS))
    added = store.add(name, [{"name": "bat", "flies": True}])
    assert added.model.objects[-1] == "bat (2)"
    assert "bat (2)" in added.notes[-1]


def test_add_fills_a_column_that_was_empty(store, name):
    first = pd.DataFrame({"name": ["a", "b", "c"], "colour": ["red", "red", "blue"], "kind": [None] * 3})
    more = pd.DataFrame({"name": ["d", "e", "f"], "colour": ["red"] * 3, "Kind": ["B", "C", "B"]})
    store.save(name, ontostore.build(first, id="name"))
    added = store.add(name, more)
    assert added.find({"kind=B"}).members == ["d", "f"]
    assert "kind=C" in added.classify({"kind": "c"}).attributes


@pytest.mark.parametrize("start", ["first.cxt", "first.csv"])
def test_a_context_grows_by_attributes_but_not_by_misspellings(store, name, tmp_path, start):
    write_context(tmp_path / "first.cxt", {"x": {"swims"}, "y": {"flies"}})
    (tmp_path / "first.csv").write_text("name,flies,swims\nx,,X\ny,X,\n")
    (tmp_path / "more.dat").write_text("swims dives\n")
    store.save(name, ontostore.build(tmp_path / start))
    store.add(name, [{"name": "z", "flies": True, "digs": True}])
    rows = store.add(name, tmp_path / "more.dat").model.context
    assert list(map(set, rows.rows.lists(rows.attributes))) == [
        {"swims"},
        {"flies"},
        {"flies", "digs"},
        {"swims", "dives"},
    ]
    with pytest.raises(InputError, match="Did you mean 'swims'"):
        store.add(name, [{"swimms": True}])


def test_numbered_rows_among_named_ones_are_no_identities(store, name):
    store.save(name, ontostore.build(ANIMALS))
    one = store.add(name, [{"covering": "fur"}])
    other = store.add(store.revert(f"{name}@1").reference, [{"covering": "skin"}])
    assert (one.model.objects[-1], other.model.objects[-1]) == ("15", "16")
    diff = store.diff(one.reference, other.reference)
    assert (diff.objects_added, diff.objects_removed, diff.moved) == (["16"], ["15"], [])
    assert store.merge(one.reference, other.reference, name=name).counts.objects == 16


def test_merge_reads_words_units_and_ids_as_add_does(store, name):
    def saved(id, colours, unit):
        frame = pd.DataFrame({id: ["a", "b", unit], "colour": colours, "weight": [f"{n} {unit}" for n in (1, 2, 3)]})
        return store.save(name, ontostore.build(frame, id=id)).reference, frame

    first, _ = saved("name", ["red", "blue", "red"], "kg")
    second, frame = saved("animal", ["Red", "BLUE", "Red"], "kg")
    merged = store.merge(first, second, name=name)
    assert shape(merged) == shape(store.get(first))
    assert len(merged.classify_all(frame)) == 3
    with pytest.raises(InputError, match="in kg in one table and in g"):
        store.merge(first, saved("name", ["red", "blue", "red"], "g")[0], name=name)


@pytest.mark.parametrize("seed", range(5))
def test_the_diff_of_lattices_agrees_with_their_extents(tmp_path, seed):
    rng = random.Random(seed)
    rows = {f"o{number}": set(rng.sample("abcdefg", 3)) for number in range(12)}
    later = dict(list(rows.items())[2:]) | {each: set(rng.sample("abcdefh", 3)) for each in ("o5", "new")}
    old = ontostore.build(write_context(tmp_path / "old.cxt", rows))
    new = ontostore.build(write_context(tmp_path / "new.cxt", dict(reversed(later.items()))))
    before, after = ({concept.id: set(concept.extent) for concept in each.concepts} for each in (old, new))
    diff = old.diff(new)
    assert {concept.id for concept in diff.added} == after.keys() - before.keys()
    assert {concept.id for concept in diff.removed} == before.keys() - after.keys()
    assert {change.id: (change.gained, change.lost) for change in diff.changed} == {
        id: (len(after[id] - before[id]), len(before[id] - after[id]))
        for id in before.keys() & after.keys()
        if before[id] != after[id]
    }
    assert (diff.objects_added, diff.objects_removed) == (["new"], ["o0", "o1"])
    assert [move.object for move in diff.moved] == (["o5"] if later["o5"] != rows["o5"] else [])


def test_numbered_rows_are_not_matched_by_number():
    frame = pd.read_csv(ANIMALS).drop(columns="name")
    diff = ontostore.build(frame).diff(ontostore.build(frame[::-1].reset_index(drop=True)))
    assert (diff.added, diff.removed, diff.changed, diff.moved, diff.objects_added) == ([], [], [], [], [])


def test_approximate_concepts_are_matched_by_overlap():
    frames = fruit(), pd.concat([fruit(), fruit(3, seed=2, first=60)])
    earlier, later = (ontostore.approximate(frame, id="name") for frame in frames)
    diff = earlier.diff(later)
    melons = next(change for change in diff.changed if change.size == 21 and "melon" in change.label)
    assert (melons.was.size, melons.gained_examples, melons.lost) == (20, ["fruit 62"], 0)
    assert melons.id != melons.was.id
    assert len(diff.added) - len(diff.removed) == later.counts.concepts - earlier.counts.concepts
    with pytest.raises(InputError, match="one kind"):
        earlier.diff(ontostore.build(ANIMALS))


@pytest.mark.parametrize("split", ["rows", "columns"])
def test_merging_two_overlapping_parts_gives_the_whole(store, name, split):
    whole = pd.read_csv(ANIMALS)
    if split == "rows":
        first, second = animals(whole[:9]), animals(whole[6:])
    else:
        first = ontostore.build(whole[["name", "covering", "flies"]], id="name")
        second = animals(whole.drop(columns="covering")[::-1])
    store.save(f"{name}-a", first), store.save(f"{name}-b", second)
    merged = store.merge(f"{name}-a", f"{name}-b", name=name)
    assert shape(merged) == shape(animals(whole))
    assert merged.classify({"covering": "skin", "weight_kg": 500}).matching.examples == ["dolphin"]


def test_contexts_merge_unless_they_disagree(store, name, tmp_path):
    def saved(suffix, rows, attributes):
        return store.save(name + suffix, ontostore.build(write_context(tmp_path / "c.cxt", rows, attributes))).reference

    first = saved("a", {"x": {"a"}, "y": {"a", "b"}}, "ab")
    merged = store.merge(first, saved("b", {"y": {"b", "c"}, "z": {"c"}}, "bc"), name=name)
    assert shape(merged) == shape(store.get(saved("c", {"x": {"a"}, "y": set("abc"), "z": {"c"}}, "abc")))
    with pytest.raises(InputError, match=r"disagree about 'x', whose 'b' is no in .* and yes in"):
        store.merge(first, saved("d", {"x": {"b"}}, "b"), name=name)
    with pytest.raises(InputError, match="share no attributes"):
        store.merge(first, saved("e", {"q": {"r"}}, "r"), name=name)
    assert store.get(name).version == 1


def test_tables_that_disagree_name_the_object_and_both_values(store, name):
    whole = pd.read_csv(ANIMALS)
    store.save(name, animals(whole)), store.save(name, animals(whole.replace({"weight_kg": {650: 700}})))
    with pytest.raises(InputError, match=r"'cow', whose 'weight_kg' is 650 in .* and 700 in"):
        store.merge(f"{name}@1", f"{name}@2", name="never")


def test_approximate_ontologies_merge_by_their_rows(store, name):
    whole = fruit(90)
    store.save(name, rough_fruit(whole[:60])), store.save(name, rough_fruit(whole[45:]))
    merged, fresh = store.merge(f"{name}@1", f"{name}@2", name=f"{name}-both"), rough_fruit(whole)
    assert [(each.lower, each.upper) for each in merged.concepts] == [
        (each.lower, each.upper) for each in fresh.concepts
    ]
    store.save(name, rough_fruit(whole.drop(columns="width")))
    with pytest.raises(InputError, match=r"columns differ .*\(width\)"):
        store.merge(f"{name}@1", f"{name}@3", name="never")


def test_a_curators_name_carries_forward_and_not_back(store, name):
    for _ in range(3):
        stored = store.save(name, ontostore.build(ANIMALS))
    id = by_label(stored, "covering=feathers").id
    store.get(f"{name}@2").label(id[:8], "Birds")
    store.get(f"{name}@2").label(id, "Vögel", lang="de")
    added = store.add(name, [{"name": "wren", "covering": "feathers", "lays_eggs": True}])
    assert by_label(added, "Birds").names == {"": "Birds", "de": "Vögel"}
    assert added.classify({"covering=feathers", "lays_eggs"}).concepts[0].label == "Birds"
    assert store.get(f"{name}@1").names == {}
    assert by_label(store.merge(f"{name}@1", name, name=f"{name}-merged"), "Birds").id == id
    assert added.label(id, "").label == "covering=feathers"
    assert by_label(store.get(f"{name}@3"), "Birds").id == id
