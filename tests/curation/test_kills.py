"""A writer is killed at each step of a write in turn. The store then holds all of that write, or none of it."""

import os
import signal
import zipfile
from contextlib import contextmanager
from itertools import count

import pandas as pd
import pytest

import ontostore
from tests.curation.catalogue import exercises, learnt
from tests.store import test_format_2
from tests.store.faults import processes
from tests.store.test_format_1 import FIXTURES, assert_whole

WRITES = {
    "words": lambda store, name, folder: store.curate(name).edit("calves", label="Shins", synonyms="lower legs"),
    "import": lambda store, name, folder: store.curate(name).import_(folder / "edited.csv"),
    "update": lambda store, name, folder: store.update(name, exercises(90), relearn=True),
    "add": lambda store, name, folder: store.add(name, exercises(1)),
    "revert": lambda store, name, folder: store.revert(f"{name}@1"),
    "archive": lambda store, name, folder: store.archive(name),
    "first add": lambda store, name, folder: store.add(
        name, [dict.fromkeys(store.get(name).schema.kinds)], message="killed"
    ),
    "migrate": lambda store, name, folder: store.migrate(),
}


def _write_until(step, write, location, name, folder, environment):
    os.environ.update(environment)
    steps = count(1)

    def die_if_due():
        if next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def then_dying(call):
        return lambda *arguments: (call(*arguments), die_if_due())

    def dying_before_commit(editing):
        @contextmanager
        def dying(*arguments):
            with editing(*arguments) as catalogue:
                yield catalogue
                die_if_due()

        return dying

    with ontostore.connect(location) as store:
        engine = store._repository.engine
        engine.editing = dying_before_commit(engine.editing)
        engine.keep, engine.archive, engine.apply = map(then_dying, (engine.keep, engine.archive, engine.apply))
        if shared := store._repository.shared:
            shared.changing = dying_before_commit(shared.changing)
        WRITES[write](store, name, folder)


def survives(step, *arguments):
    environment = {key: value for key, value in os.environ.items() if key.startswith("NEO4J_")}
    process = processes.Process(target=_write_until, args=(step, *arguments, environment))
    process.start()
    process.join(120)
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode == 0


@pytest.mark.parametrize("write", list(WRITES)[:-2])
def test_a_write_is_whole_or_absent(store, location, name, tmp_path, write):
    store.save(name, learnt())
    store.curate(name).add("legs", "muscle=calves|quadriceps")
    pd.DataFrame(
        {"id": ["", store.get(name).concepts[1].id], "label": ["heavy", "Legs"], "rule": ["load>=99", "load<9"]}
    ).to_csv(tmp_path / "edited.csv", index=False)
    states = [store.get(name).concepts]
    for step in count(1):
        finished = survives(step, write, location, name, tmp_path)
        states.append(store.get(name).concepts)
        assert store.check(name).problems == []
        if finished or states[-1] != states[0]:
            break
    assert step > 1
    assert (states[-1] == states[0]) == (write == "archive")
    if write == "import":
        assert {"heavy", "Legs"} <= {each.label for each in states[-1]}
    assert store.get(f"{name}@1").classify({"muscle": "chest"}).concepts[0].label == "chest"


@pytest.mark.parametrize("step", [1, 2])
def test_a_killed_migration_loses_nothing(tmp_path, step):
    with zipfile.ZipFile(FIXTURES / "store.zip") as archive:
        archive.extractall(tmp_path / "old")
    assert not survives(step, "migrate", tmp_path / "old", "sample", tmp_path)
    with ontostore.connect(tmp_path / "old") as store:
        assert_whole(store, "sample")


def test_a_store_of_format_2_survives_a_kill_at_each_step_of_its_first_write(tmp_path):
    for step in count(1):
        with zipfile.ZipFile(test_format_2.FIXTURES / "store.zip") as archive:
            archive.extractall(folder := tmp_path / str(step))
        finished = survives(step, "first add", folder, "taxonomy", tmp_path)
        with ontostore.connect(folder) as store:
            if store.get("taxonomy").header.message == "killed":
                store.drop(store.get("taxonomy").reference)
                finished = True
            test_format_2.assert_whole(store, "taxonomy", "taxonomy")
        if finished:
            break
    assert step > 3
