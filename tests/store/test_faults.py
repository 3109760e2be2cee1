import shutil
import subprocess
import threading
from contextlib import contextmanager

import pytest

import ontostore
from ontostore import NotFoundError, OntostoreError
from ontostore.store.engines.neo4j import server as neo4j_server
from tests.store.faults import Writer, kill_run, remains, sample
from tests.store.samples import ANIMALS, rough_fruit, shape


@pytest.fixture
def server(request, location):
    return request.getfixturevalue("neo4j_server") if "://" in location else None


def test_killed_writers_lose_nothing(location, server, name, tmp_path):
    assert kill_run(location, name, 4, tmp_path, server, objects=25).total() == 4


def test_eight_writers_get_eight_versions(location, name):
    writers = [Writer(location, "save", name, seed) for seed in range(8)]
    assert [writer.outcome() for writer in writers] == ["done"] * 8
    with ontostore.connect(location) as store:
        versions = store.versions(name)
        assert [stored.version for stored in versions] == list(range(1, 9))
        assert {stored.counts for stored in versions} == {sample(seed).counts for seed in range(8)}
        assert store.check(name).problems == []


@pytest.mark.chills(1)
def test_eight_writers_migrate_an_empty_database_once(own_neo4j, name):
    own_neo4j.cypher("MATCH (n) DETACH DELETE n")
    for kind, plural in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")):
        for row in own_neo4j.cypher(f"SHOW {plural} YIELD name WHERE name STARTS WITH 'ontostore'"):
            own_neo4j.cypher(f"DROP {kind} {row['name']}")
    writers = [Writer(own_neo4j.url, "save", name, seed) for seed in range(8)]
    assert [writer.outcome() for writer in writers] == ["done"] * 8
    assert own_neo4j.cypher(
        "MATCH (m:OntostoreMigration) RETURN max(COUNT { (:OntostoreMigration {name: m.name}) }) AS n"
    ) == [{"n": 1}]


def test_adds_at_the_same_time_all_reach_the_latest_version(store, location, name):
    store.save(name, sample(0))
    writers = [Writer(location, "add", name, seed) for seed in range(3)]
    assert [writer.outcome() for writer in writers] == ["done"] * 3
    assert store.get(name).counts.objects == 73


def test_a_live_writer_is_left_alone_and_a_dead_one_is_cleared(store, location, server, name):
    store.save(name, sample(0))
    live, dead = Writer(location, "pause", name, 1), Writer(location, "pause", f"{name}-dead", 2)
    try:
        assert live.outcome() == dead.outcome() == "loading"
        dead.kill()
        assert [listing.versions for listing in store.list() if listing.name.startswith(name)] == [[1]]
        assert remains(store, name, server) != []
        assert store.save(name, sample(3)).version == 3
        live.resume()
        assert live.outcome() == "done"
    finally:
        live.kill()
    assert shape(store.get(f"{name}@2")) == shape(sample(1))
    assert store.save(f"{name}-dead", sample(0)).version == 1
    assert remains(store, name, server) == []
    assert store.check(name).problems == []


def test_readers_during_writes_and_drops_are_right_or_told_why_not(store, location, name):
    has = set(sample(0).attributes[:9])
    right = store.save(name, sample(0)).classify(has)
    outcomes, finished = [], threading.Event()

    def read():
        with ontostore.connect(location) as own:
            while not finished.is_set():
                try:
                    outcomes.append(own.get(name).classify(has))
                except Exception as error:
                    outcomes.append(error)

    reader = threading.Thread(target=read)
    reader.start()
    try:
        for _ in range(2):
            assert Writer(location, "drop", name).outcome() == Writer(location, "save", name).outcome() == "done"
    finally:
        finished.set()
        reader.join()
    assert right in outcomes
    assert [each for each in outcomes if each != right and not isinstance(each, NotFoundError)] == []


@contextmanager
def mounted(folder, *arguments):
    folder.mkdir(exist_ok=True)
    if not shutil.which("mount") or subprocess.run(["mount", *arguments, folder], capture_output=True).returncode:
        pytest.skip("This test mounts a file system, which needs root")
    try:
        yield
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_costs_only_the_write_that_met_it(tmp_path):
    disk = tmp_path / "disk"
    with mounted(disk, "-t", "tmpfs", "-o", "size=8m", "tmpfs"), ontostore.connect(disk / "store") as store:
        zoo = store.save("zoo", ontostore.build(ANIMALS))
        zoo.export(disk / "zoo.ttl")
        exported = (disk / "zoo.ttl").read_bytes()
        for spare in (0, 4, 8, 16, 32, 64, 128, 256):
            (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - spare * 1024))
            with pytest.raises(OntostoreError, match=r"space|full"):
                store.save("zoo", sample(0))
            with pytest.raises(OntostoreError, match="space"):
                sample(0).export(disk / "zoo.ttl")
            assert (disk / "zoo.ttl").read_bytes() == exported
            assert store.check().checked == ["zoo@1"]
            assert store.check().problems == []
            (disk / "filler").unlink()
        assert store.save("zoo", sample(0)).version == 2
        assert remains(store, "zoo", None) == []


def read_in_every_way(run, folder):
    commands = [
        ["list"],
        ["show", "zoo"],
        ["classify", "zoo", ANIMALS],
        ["classify", "fruit", "--row", "grams=9"],
        ["bounds", "fruit", "--set", "fruit 1"],
        ["find", "zoo", "--has", "flies"],
        ["query", "zoo", "MATCH (c:Concept {version: $version}) RETURN count(c)"],
        ["diff", "zoo@1", "zoo"],
        ["rules", "zoo"],
        ["export", "zoo", "--as", "skos", "-o", folder / "zoo.ttl"],
        ["draw", "zoo", "-o", folder / "zoo.svg"],
        ["dump", "zoo", "-o", folder / "zoo.dump"],
        ["check"],
    ]
    return [run(*command).out for command in commands]


def fill(location):
    with ontostore.connect(location) as store:
        store.save("zoo", ontostore.build(ANIMALS))
        store.save("fruit", rough_fruit())


def test_a_read_only_folder_can_be_read_in_every_way(run, tmp_path):
    fill(tmp_path / "store")
    expected = read_in_every_way(run, tmp_path)
    with mounted(tmp_path / "store", "--bind", "-o", "ro", tmp_path / "store"):
        assert read_in_every_way(run, tmp_path) == expected
        assert "Read-only file system" in run("build", ANIMALS, status=1).err


@pytest.mark.chills(3)
def test_a_read_only_database_can_be_read_in_every_way(own_neo4j, run, tmp_path, monkeypatch):
    location = own_neo4j.url.replace("bolt://", "neo4j://")
    monkeypatch.setenv("ONTOSTORE_STORE", location)
    monkeypatch.setattr(neo4j_server, "PATIENCE_SECONDS", 4)
    fill(location)
    expected = read_in_every_way(run, tmp_path)
    own_neo4j.restart(**{"server.databases.default_to_read_only": "true"})
    assert read_in_every_way(run, tmp_path) == expected
    assert "read" in run("build", ANIMALS, status=1).err.lower()


@pytest.mark.chills(2)
def test_a_load_outlasts_a_crash_of_neo4j(own_neo4j):
    fill(own_neo4j.url)
    writer = Writer(own_neo4j.url, "pause", "zoo")
    try:
        assert writer.outcome() == "loading"
        own_neo4j.kill()
        own_neo4j.restart()
        writer.resume()
        assert writer.outcome() == "done"
    finally:
        writer.kill()
    with ontostore.connect(own_neo4j.url) as store:
        assert store.references("zoo") == ["zoo@1", "zoo@2"]
        assert shape(store.get("zoo")) == shape(sample(0))
        assert remains(store, "zoo", own_neo4j) == []
        assert store.check().problems == []
