"""Nothing is overwritten, passed over or called sure that a user would not expect."""

import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pandas as pd
import pytest

import ontostore
from ontostore import InputError
from ontostore.hierarchy.search import locate
from tests.conftest import EXAMPLES
from tests.store.samples import ANIMALS, fruit


def test_no_output_replaces_an_input(tmp_path):
    mine, sets = shutil.copy(ANIMALS, tmp_path / "mine.csv"), {"sets": {"fliers": ["bat", "duck"]}}
    with ontostore.connect() as store:
        stored = store.save("mine", ontostore.build(mine))
        for write in (
            ontostore.build(mine).export,
            ontostore.approximate(sets, space=mine).export,
            stored.export,
            lambda path: store.dump("mine", path),
        ):
            with pytest.raises(InputError, match="made from"):
                write(mine)
    assert mine.read_bytes() == ANIMALS.read_bytes()


def test_a_terminated_export_leaves_nothing_behind(tmp_path):
    with ontostore.connect() as store:
        store.save("large", ontostore.build(np.random.default_rng(0).random((300, 20)) < 0.55))
    (folder := tmp_path / "out").mkdir()
    with subprocess.Popen([sys.executable, "-m", "ontostore", "export", "large", "-o", folder / "x.nt"]) as export:
        while not any(folder.iterdir()) and export.poll() is None:
            time.sleep(0.005)
        export.send_signal(signal.SIGTERM)
    assert (export.returncode, list(folder.iterdir())) == (143, [])


def test_a_crisp_ontology_stays_as_it_is(tmp_path):
    (path := tmp_path / "pets.ttl").write_text(
        "@prefix : <urn:x:> . :Bird a <http://www.w3.org/2002/07/owl#Class> . "
        ":Tame a <http://www.w3.org/2002/07/owl#Class> . :hen a :Bird, :Tame . :crow a :Bird . :dog a :Tame ."
    )
    members = {each.label: (each.lower, each.upper) for each in ontostore.approximate(path).concepts[1:-1]}
    assert members == {"Bird": (["crow", "hen"],) * 2, "Tame": (["dog", "hen"],) * 2}


def test_build_applies_a_recipes_filters_and_refuses_its_other_knowledge(store, name):
    knowledge = {"drop_rows": ["heavy"], "sets": {"heavy": {"weight_kg": {"min": 100}}}}
    lattice = store.save(name, ontostore.build(ANIMALS, recipe={"knowledge": knowledge}))
    rows = pd.read_csv(ANIMALS)
    assert lattice.concepts[0].extent == list(rows.name[rows.weight_kg < 100])
    added = store.add(name, [{"name": "whale", "weight_kg": 9000}, {"name": "wren", "weight_kg": 0.01}])
    assert lattice.diff(added).objects_added == ["wren"]
    with pytest.raises(InputError, match="`constraints` and `min_size`, which only `approximate`"):
        ontostore.build(EXAMPLES / "fruit.csv", recipe=EXAMPLES / "fruit.toml")


@pytest.mark.parametrize("make", [ontostore.build, ontostore.approximate])
def test_a_value_far_outside_is_never_sure(make):
    with ontostore.connect() as store:
        stored = store.save("fruit", make(fruit(150), id="name", label="kind"))
        usual, wild = stored.classify_all([{"grams": grams, "width": 16, "colour": "green"} for grams in (950, 90_000)])
    assert (usual.prediction, usual.sure, wild.sure) == ("melon", True, False)
    assert "grams is 90000, far outside" in wild.reason


def test_a_cross_leads_to_a_concept_whose_members_have_it():
    rows = pd.read_csv(ANIMALS)
    ontology = ontostore.approximate(ANIMALS)
    for cross in ("lays_eggs", "gives_milk"):
        members = ontology.concepts[locate(ontology.curated, cross)].lower
        assert (rows.set_index("name")[cross][members] == "yes").mean() > 0.5
