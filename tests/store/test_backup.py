"""Dumps, damage and migrations."""

import json
import zipfile
from dataclasses import replace

import pytest

import ontostore
from ontostore import InputError, StoreError
from ontostore.model.order import Order
from ontostore.store import migrations, neutral
from ontostore.store.engines.embedded import graph_file
from ontostore.store.soundness import flaws_of
from tests.store.samples import ANIMALS, random_lattice, rough_fruit, shape


def fill(store, name):
    lattice = store.save(name, ontostore.build(ANIMALS), message="animals")
    lattice.label(lattice.concepts[1].id, "Eierleger", lang="de")
    store.save(name, rough_fruit())
    store.save(name, random_lattice(0))
    store.drop(f"{name}@3")


def rewritten(path, member, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    with path.open("wb") as stream:
        neutral.write_zip(stream, (members | {member: change(members[member])}).items())


def test_a_repository_moves_to_neo4j_and_back_unchanged(tmp_path, neo4j_location, name):
    with ontostore.connect(tmp_path / "first") as first:
        fill(first, name)
        first.dump(name, tmp_path / "0.dump")
        expected = [(each.header, each.concepts, each.covers) for each in first.versions(name)]
    for step, location in enumerate([neo4j_location, tmp_path / "second"]):
        with ontostore.connect(location) as store:
            assert [each.version for each in store.restore(tmp_path / f"{step}.dump")] == [1, 2]
            assert [(each.header, each.concepts, each.covers) for each in store.versions(name)] == expected
            assert store.check(name).problems == []
            store.dump(name, tmp_path / f"{step + 1}.dump")
            assert store.save(name, random_lattice(1)).version == 4
    assert len({(tmp_path / f"{step}.dump").read_bytes() for step in range(3)}) == 1


def test_restore_never_overwrites_and_can_be_resumed(store, name, tmp_path):
    fill(store, name)
    store.dump(name, tmp_path / "all.dump")
    with pytest.raises(InputError, match="already exists"):
        store.restore(tmp_path / "all.dump")
    store.drop(f"{name}@2")
    assert [each.version for each in store.restore(tmp_path / "all.dump")] == [2]

    other = store.save(f"{name}-other", random_lattice(0)).name
    with pytest.raises(InputError, match="already exists"):
        store.restore(tmp_path / "all.dump", name=other)
    assert len(store.versions(other)) == 1
    store.drop(other)
    with pytest.raises(InputError, match="not reused"):
        store.restore(tmp_path / "all.dump", name=other)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-50]), "damaged"),
        (lambda path: path.write_text("name,legs\n"), "not a dump"),
        (lambda path: path.unlink(), "No such file"),
        (lambda path: rewritten(path, "2.zip", lambda data: data[:900] + b"?" + data[901:]), "hash of version 2"),
        (lambda path: rewritten(path, "manifest.json", lambda _: b'{"ontostore_format": 4}'), "newer release"),
    ],
)
def test_a_bad_dump_restores_nothing(tmp_path, damage, message):
    with ontostore.connect(tmp_path / "from") as store:
        fill(store, "zoo")
        store.dump("zoo", tmp_path / "zoo.dump")
    damage(tmp_path / "zoo.dump")
    with ontostore.connect(tmp_path / "to") as store, pytest.raises(InputError, match=message):
        store.restore(tmp_path / "zoo.dump")
    assert not (tmp_path / "to").exists()


def test_a_broken_order_is_found(tmp_path):
    with ontostore.connect(tmp_path) as store:
        stored = store.save("zoo", ontostore.build(ANIMALS))
        header, lattice = stored.header, stored.model
    assert list(flaws_of(header, lattice)) == []
    intents = lattice.order.intents
    shuffled = intents.take(intents.sizes.argsort()[::-1])
    broken = replace(lattice, order=Order(shuffled, lattice.order.sizes, lattice.parents))
    assert list(flaws_of(header, broken)) == ["a concept lacks an attribute of its parent"]
    outside = replace(lattice, attribute_concepts=lattice.attribute_concepts + 1000)
    assert "attribute_concepts" in next(flaws_of(header, outside))


@pytest.mark.parametrize(
    ("damage", "named"),
    [
        ("MATCH (c:Concept {version: $version, number: 3}) SET c.size = 99", "Concept number 3"),
        ("MATCH (o:Object {version: $version, number: 2}) DETACH DELETE o", "13 Object nodes where 14"),
        ("MATCH (:Concept {version: $version, number: 1})-[e:SUBCONCEPT_OF]->() DELETE e", "SUBCONCEPT_OF"),
        ("MATCH (c:Concept {version: $version, number: 0}) CREATE (c)-[:SUBCONCEPT_OF]->(c)", "Concept number 0"),
        ("MATCH (c:OntostoreCopy {of: $version}) DETACH DELETE c", "neutral copy"),
    ],
)
def test_check_names_damage_in_neo4j(neo4j_server, neo4j_location, name, damage, named):
    with ontostore.connect(neo4j_location) as store:
        for _ in range(2):
            store.save(name, ontostore.build(ANIMALS))
        neo4j_server.cypher(damage, version=f"{name}@1")
        problems = store.check(name).problems
        store.drop(name)
    assert {problem.where for problem in problems} == {f"{name}@1"}
    assert named in problems[0].what


@pytest.fixture
def folder(tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        store.save("zoo", ontostore.build(ANIMALS))
    return tmp_path / "store"


def flip_a_byte(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 2] ^= 1
    path.write_bytes(data)


@pytest.mark.parametrize("damage", [flip_a_byte, lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_a_graph_file_is_rebuilt_from_its_copy(folder, damage):
    damage(next(folder.rglob("*.graph")))
    with ontostore.connect(folder) as store:
        assert store.get("zoo").classify({"aquatic"}).concepts[0].size == 8
    damage(next(folder.rglob("*.graph")))
    with ontostore.connect(folder) as store:
        assert "rebuilt" in store.check().problems[0].what
        assert store.check().problems == []


def test_a_graph_file_of_another_engine_release_is_replaced_quietly(folder):
    graph = next(folder.rglob("*.graph"))
    graph.rename(graph.with_name("ladybug-0.1.0-schema-1-00000000.graph"))
    with ontostore.connect(folder) as store:
        assert store.check().problems == []
    assert [path.name.startswith(graph_file._generation()) for path in folder.rglob("*.graph")] == [True]


@pytest.mark.parametrize(
    ("file", "damage", "named"),
    [
        ("copy.zip", flip_a_byte, "neutral copy of zoo@1 is damaged"),
        ("catalogue.json", lambda path: path.write_text("{"), "catalogue.json is damaged"),
        ("catalogue.json", lambda path: path.unlink(), "catalogue.json is missing"),
    ],
)
def test_damage_in_a_folder_is_named_and_spreads_no_further(folder, file, damage, named):
    damage(next(folder.rglob(file)))
    with ontostore.connect(folder) as store:
        assert named in store.check().problems[0].what
        assert store.save("other", random_lattice(0)).version == 1
        with pytest.raises(StoreError):
            store.dump("zoo", folder / "zoo.dump")
    assert len(list(folder.rglob("*.graph"))) == 2


def test_an_old_catalogue_never_costs_a_version(folder):
    catalogue = next(folder.rglob("catalogue.json"))
    old = catalogue.read_bytes()
    with ontostore.connect(folder) as store:
        store.save("zoo", random_lattice(0))
        catalogue.write_bytes(old)
        assert "out of date" in store.check().problems[0].what
        with pytest.raises(StoreError, match="out of date"):
            store.save("zoo", random_lattice(1))
    assert len(list(folder.rglob("copy.zip"))) == 2


def test_a_reader_does_not_bring_a_dropped_version_back(folder):
    with ontostore.connect(folder) as reader, ontostore.connect(folder) as writer:
        zoo = reader.get("zoo")
        assert "flies" in zoo.attributes
        writer.drop("zoo")
        with pytest.raises(InputError, match="dropped"):
            zoo.find({"flies"})
    assert list(folder.rglob("*.graph")) == []


def test_a_version_whose_record_is_damaged_can_be_dropped(folder, run):
    catalogue = next(folder.rglob("catalogue.json"))
    catalogue.write_text(catalogue.read_text().replace('"header"', '"lost"'))
    assert "Drop it" in run("check", status=1).out
    run("drop", "zoo", "--yes")
    assert run("check", "--json").json == {"checked": [], "problems": []}
    assert "no store" in run("check", "--store", folder / "mistyped", status=2).err


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda applied: applied.append({"name": "9999_future", "checksum": "0"}), "newer release"),
        (lambda applied: applied[0].update(checksum="0"), "another checksum"),
    ],
)
def test_a_folder_of_another_release_is_refused_untouched(folder, change, message):
    record = json.loads((folder / "store.json").read_text())
    change(record["migrations"])
    (folder / "store.json").write_text(json.dumps(record))
    before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
    with pytest.raises(StoreError, match=message):
        ontostore.connect(folder)
    assert {path: path.stat().st_mtime_ns for path in folder.rglob("*")} == before


def test_a_database_of_a_newer_release_is_refused(own_neo4j):
    with ontostore.connect(own_neo4j.url) as store:
        store.migrate()
    own_neo4j.cypher("CREATE (:OntostoreMigration {name: '9999_future', checksum: '0'})")
    try:
        with pytest.raises(StoreError, match="newer release"):
            ontostore.connect(own_neo4j.url)
    finally:
        own_neo4j.cypher("MATCH (m:OntostoreMigration {name: '9999_future'}) DELETE m")


@pytest.mark.chills(1)
def test_a_migration_that_stopped_halfway_resumes(own_neo4j):
    with ontostore.connect(own_neo4j.url) as store:
        store.migrate()
        own_neo4j.cypher("MATCH (m:OntostoreMigration) DELETE m")
        own_neo4j.cypher("DROP INDEX ontostore_copy_number")
        assert store.migrate() == [each.record.name for each in migrations.migrations_for("neo4j")]
        assert store.migrate() == []
    assert (
        own_neo4j.cypher("SHOW INDEXES YIELD name, state WHERE name = 'ontostore_copy_number'")[0]["state"] == "ONLINE"
    )


def test_a_later_migration_reaches_versions_stored_before_it(folder, monkeypatch):
    later = migrations.Migration(migrations.Applied("9999_notes", "0"), ("ALTER TABLE Concept ADD note STRING",))
    known = (*migrations.migrations_for("embedded"), later)
    for module in ("repository", "engines.embedded.graph_file", "engines.embedded.bulk_load"):
        monkeypatch.setattr(f"ontostore.store.{module}.migrations_for", lambda engine: known)
    with ontostore.connect(folder) as store:
        assert store.migrate() == ["9999_notes"]
        assert store.check().problems == []
        assert shape(store.get("zoo")) == shape(ontostore.build(ANIMALS))
        assert store.get("zoo").query("MATCH (c:Concept {version: $version}) RETURN count(c.note) AS n") == [{"n": 0}]
