"""Old versions are kept as compressed copies, and their graphs come back when they are asked for."""

import os
from pathlib import Path

import pytest

import ontostore
from tests.store.samples import ANIMALS, shape

COUNT = "MATCH (o:Object {version: $version}) RETURN count(o) AS n"


def grow(store, name, versions):
    store.save(name, ontostore.build(ANIMALS))
    for number in range(versions - 1):
        store.add(name, [{"name": f"bird {number}", "covering": "feathers", "lays_eggs": True}])


def test_an_archived_version_answers_as_before(store, name, tmp_path, run):
    grow(store, name, 3)
    held = store.get(f"{name}@1")
    before = shape(held), held.classify({"aquatic"})
    store.dump(name, tmp_path / "before.dump")
    assert 2 in run("archive", name, "--keep", 1, "--json").json["archived"]
    assert store.archive(name) == []
    assert store.check(name).problems == []
    store.dump(name, tmp_path / "after.dump")
    assert (tmp_path / "before.dump").read_bytes() == (tmp_path / "after.dump").read_bytes()
    assert (shape(held), held.classify({"aquatic"})) == before
    assert [each.query(COUNT) for each in store.versions(name)] == [[{"n": count}] for count in (14, 15, 16)]
    assert store.check(name).problems == []


def test_neo4j_archives_only_when_asked(neo4j_server, neo4j_location, name):
    def with_graphs():
        rows = neo4j_server.cypher("MATCH (c:Concept {number: 0}) RETURN c.version AS version ORDER BY version")
        return [row["version"] for row in rows if row["version"].startswith(name)]

    with ontostore.connect(neo4j_location) as store:
        grow(store, name, 4)
        assert len(with_graphs()) == 4
        assert store.archive(name, keep=2) == [f"{name}@1", f"{name}@2"]
        assert store.diff(f"{name}@1", f"{name}@2").objects_added == ["bird 0"]
        assert with_graphs() == [f"{name}@3", f"{name}@4"]
        store.get(f"{name}@1").classify({"flies"})
        assert with_graphs() == [f"{name}@3", f"{name}@4"]
        store.get(f"{name}@1").query(COUNT)
        assert with_graphs() == [f"{name}@1", f"{name}@3", f"{name}@4"]


def test_a_folder_keeps_few_graphs_however_many_are_asked_for(tmp_path):
    with ontostore.connect(tmp_path) as store:
        grow(store, "zoo", 7)
        assert [len(list(tmp_path.rglob(name))) for name in ("*.graph", "copy.zip", "copy.zip.gz")] == [2, 2, 5]
        versions = store.versions("zoo")
        for _ in range(2):  # The second time, the files that the readers opened have gone again.
            assert [each.query(COUNT)[0]["n"] for each in versions[:3]] == [14, 15, 16]
        assert len(list(tmp_path.rglob("*.graph"))) == 4


def test_a_folder_that_cannot_be_written_rebuilds_elsewhere(tmp_path, monkeypatch):
    with ontostore.connect(tmp_path / "store") as store:
        grow(store, "zoo", 3)
    forbid_writes(tmp_path / "store", monkeypatch)
    with ontostore.connect(tmp_path / "store") as store:
        assert store.get("zoo@1").query(COUNT) == [{"n": 14}]


def forbid_writes(folder, monkeypatch):
    """Modes do not bind root, so for root the system calls refuse."""
    for path in [folder, *folder.rglob("*")]:
        path.chmod(0o555 if path.is_dir() else 0o444)

    def refusing(call, writes):
        def guarded(path, *rest, **options):
            if isinstance(path, str | Path) and Path(path).is_relative_to(folder) and writes(*rest):
                raise PermissionError(13, "Permission denied", str(path))
            return call(path, *rest, **options)

        return guarded

    monkeypatch.setattr(os, "open", refusing(os.open, lambda flags, *_: flags & (os.O_WRONLY | os.O_RDWR)))
    monkeypatch.setattr(os, "mkdir", refusing(os.mkdir, lambda *_: True))


def test_at_least_the_latest_graph_stays(tmp_path):
    with ontostore.connect(tmp_path) as store, pytest.raises(ontostore.InputError, match="at least"):
        store.archive("zoo", keep=0)
