"""`drop` says first which words it would discard."""

import pytest

import ontostore
from ontostore import InputError
from tests.store.samples import fruit


@pytest.mark.parametrize("learn", [ontostore.build, ontostore.taxonomy])
def test_words_for_the_latest_version_are_not_dropped_unasked(store, name, run, learn):
    first = store.save(name, learn(fruit()))
    first.label(first.model.ids[1], "Old")
    store.remove(name, ["fruit 0"])
    latest = store.remove(name, ["fruit 1"])
    latest.label(latest.model.ids[0], "New")
    assert store.drop(f"{name}@2") == [f"{name}@2"]

    assert "words written for 1 concept: 'New'." in run("drop", f"{name}@3", status=2).err
    with pytest.raises(InputError, match=r"'New'\..*yes=True"):
        store.drop(f"{name}@3")
    assert {"Old", "New"} <= set(store.get(name).labels)
    assert "'New'" in run("drop", f"{name}@3", "--yes").err
    assert "'Old'" in run("drop", name, status=2).err
    assert store.drop(name) == [f"{name}@1"]


def test_an_added_concept_goes_with_its_version(store, name):
    store.save(name, ontostore.taxonomy(fruit()))
    store.curate(name).add("Heavy", where=["grams>=850"])
    assert store.drop(f"{name}@2") == [f"{name}@2"]
