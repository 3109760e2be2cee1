"""What an open version holds, and what becomes of it among many versions, threads and processes."""

import gc
import multiprocessing
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import ontostore
from ontostore.store import open_readers, repository
from tests.store.samples import ANIMALS, random_lattice, reading

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="It forks, or looks into /proc")


@pytest.fixture
def folder(tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        yield store


@pytest.fixture
def six_versions(folder, monkeypatch):
    """Of which two may be open. Version N has N objects. No garbage collector helps."""
    for module in (open_readers, repository):
        monkeypatch.setattr(module, "MOST_OPEN", 2)
    gc.disable()
    yield [folder.save("many", ontostore.build(np.tri(size, dtype=bool))) for size in range(1, 7)]
    gc.enable()


def objects_in(stored):
    """By `read`, which asks again if another thread's rebuild has just removed an archived version's file."""
    return stored.graph.read(lambda reader: reader.run("MATCH (o:Object) RETURN count(o) AS n", {}))[0]["n"]


def open_graphs(store):
    files = [each.resolve() for each in Path("/proc/self/fd").iterdir()]
    # An archived version's file may be gone already, and is then shown with a remark after its name.
    return [file for file in files if ".graph" in file.name and file.is_relative_to(store.location)]


@on_linux
@pytest.mark.parametrize("kept", [False, True], ids=["as the explorer asks", "kept by a program"])
def test_few_versions_stay_open(folder, six_versions, kept):
    threads = []
    for number in [1, 2, 3, 4, 5, 6] * 3:
        assert objects_in(six_versions[number - 1] if kept else folder.get(f"many@{number}")) == number
        assert 1 <= len(open_graphs(folder)) <= 2
        threads.append(len(list(Path("/proc/self/task").iterdir())))
    assert threads[-1] <= threads[5] + 1  # one that has been joined may still show
    folder.close()
    assert open_graphs(folder) == []


@on_linux
def test_a_version_in_use_is_closed_by_its_last_user(folder, six_versions):
    with reading(six_versions[0]) as reader:
        assert list(map(objects_in, six_versions[1:])) == [2, 3, 4, 5, 6]
        folder.close()
        assert reader.run("MATCH (o:Object) RETURN count(o) AS objects", {}) == [{"objects": 1}]
    assert open_graphs(folder) == []


def test_threads_close_versions_under_each_other(six_versions):
    numbers = np.random.default_rng(0).integers(1, 7, 80).tolist()
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda number: objects_in(six_versions[number - 1]), numbers)) == numbers


def test_four_threads_classify_in_a_lattice_of_900_levels(folder):
    stored = folder.save("deep", ontostore.build(np.tri(900, dtype=bool)))
    questions = [stored.attributes[:size] for size in (900, 899, 800, 751, 2, 1)]
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(stored.classify, questions))
    assert [[set(each.intent) for each in answer.concepts] for answer in answers] == [[set(has)] for has in questions]


_inherited = []


def _use_inherited(seed):
    store, stored = _inherited
    with store:
        saved = store.save(f"child-{seed}", random_lattice(seed, objects=400, attributes=18))
        return stored.classify({"flies"}), stored.model.counts, len(saved.concepts)


@on_linux
def test_forked_children_read_compute_and_write(folder):
    stored = folder.save("animals", ontostore.build(ANIMALS))
    sizes = [random_lattice(seed, objects=400, attributes=18).counts.concepts for seed in range(2)]
    expected = [(stored.classify({"flies"}), stored.counts, size) for size in sizes]
    _inherited[:] = folder, stored
    holding, forked = threading.Event(), threading.Event()

    def hold_everything():
        with reading(stored), stored.graph._lock, folder._repository._lock:
            holding.set()
            forked.wait(60)

    threading.Thread(target=hold_everything).start()
    holding.wait(60)
    with multiprocessing.get_context("fork").Pool(2) as pool:
        forked.set()
        assert pool.map_async(_use_inherited, range(2)).get(120) == expected
    assert stored.classify({"flies"}) == expected[0][0]


def test_a_stored_ontology_can_be_sent_to_a_pool(folder):
    stored = folder.save("animals", ontostore.build(ANIMALS))
    questions = [{"flies"}, {"aquatic", "lays_eggs"}]
    expected = list(map(stored.classify, questions))
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.map_async(stored.classify, questions).get(120) == expected


@on_linux
def test_a_forked_child_exits_in_the_ordinary_way(folder):
    folder.save("animals", ontostore.build(ANIMALS))
    program = """
import os, signal, sys, ontostore
stored = ontostore.connect(sys.argv[1]).get("animals")
answer = stored.classify({"flies"})
if child := os.fork():
    assert os.waitpid(child, 0)[1] == 0
else:
    signal.alarm(60)
assert stored.classify({"flies"}) == answer
"""
    subprocess.run([sys.executable, "-c", program, folder.location], check=True, timeout=120)
