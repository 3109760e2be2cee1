"""A damaged graph is noticed, and rebuilt in place."""

import pytest

import ontostore
from ontostore import StoreError
from ontostore.store import check
from ontostore.store.engines.embedded.graph_file import write_graph_file
from ontostore.store.engines.neo4j import load as neo4j_load
from tests.store.samples import ANIMALS, random_lattice
from tests.store.users_nodes import LEARNERS, Mine

CONCEPT = "MATCH (c:OntostoreConcept {version: $name + '@1+', number: 1}) "
DAMAGES = [
    CONCEPT + "SET c.size = 999",
    CONCEPT + "SET c.id = 7",
    CONCEPT + "SET c.number = 0",
    CONCEPT + "REMOVE c.number",
    CONCEPT + "REMOVE c:Concept",
    CONCEPT + "CREATE (copy:Concept:OntostoreConcept)-[:SUBCONCEPT_OF]->(c) SET copy = properties(c)",
    CONCEPT + "MATCH (c)-[:SUBCONCEPT_OF]->(top) CREATE (top)-[:SUBCONCEPT_OF]->(c)",
    CONCEPT + "MATCH (c)-[edge:SUBCONCEPT_OF]->() DELETE edge",
    "MATCH (o:OntostoreObject {version: $name + '@1+'}) DETACH DELETE o",
    "MATCH (t:OntostoreTerm {ontology: $name}) SET t.label = 'wrong'",
    "MATCH (t:OntostoreTerm {ontology: $name}) DETACH DELETE t",
    "MATCH (n:OntostoreLookup {of: $name + '@1'}) DELETE n",
]


@pytest.fixture
def mine(driver, neo4j_store, name):
    return Mine(driver, neo4j_store, name)


def test_neo4j_repair_keeps_the_users_edges_and_links(mine, neo4j_store, name):
    mine.save()
    mine.run(CONCEPT + "CREATE (:Note {about: $name})-[:SAW {day: 3}]->(c)")
    saw = "MATCH (:Note {about: $name})-[edge:SAW]->(c) RETURN edge.day, properties(c)"
    edges, links = mine.run(saw), mine.links()
    for damage in DAMAGES:
        mine.run(damage)
        with pytest.raises(StoreError, match="--repair"):
            neo4j_store.update(name)
        report = neo4j_store.check(name, repair=True)
        assert ({each.where for each in report.repaired}, report.problems) == ({f"{name}@1"}, []), damage
        assert (mine.run(saw), mine.links()) == (edges, links), damage
    assert not neo4j_store.update(name).changed


@pytest.mark.parametrize("kind", LEARNERS)
def test_neo4j_deleted_concepts_come_back(mine, neo4j_store, name, run, kind):
    stored, store = mine.save(kind), ("--store", neo4j_store.location)
    stored.label(stored.model.ids[1], "Ours")
    mine.run("MATCH (t:Term {ontology: $name, label: 'Ours'}) CREATE (:Note {about: $name})-[:ABOUT]->(t)")
    query, row = neo4j_store.cypher(name), {"grams": 9, "width": 2, "kind": "cherry"}
    answer = mine.run(query, row=row)
    mine.run("MATCH (c:Concept) WHERE c.version STARTS WITH $name + '@' DETACH DELETE c")
    assert "0 Concept nodes" in run("update", name, *store, status=1).err
    assert "--repair" in run("check", name, *store, status=1).err
    assert f"Repaired {name}@1." in run("check", name, "--repair", *store).out
    assert mine.run(query, row=row) == answer != []
    assert mine.run("MATCH (:Note {about: $name})-->()-[:LATEST]->(c) RETURN c.number")[0].values() == [1]
    mine.assert_true_links()
    assert "up to date" in run("update", name, *store).out


def test_neo4j_a_large_graph_is_counted_and_an_interrupted_repair_is_resumed(mine, neo4j_store, name, monkeypatch):
    mine.save(link=None)
    monkeypatch.setattr(check, "_NODES_AT_ONCE", 10)
    assert not neo4j_store.update(name).changed
    mine.run("MATCH (:Object {version: $name + '@1+', number: 29})-[edge]->() DELETE edge")
    with pytest.raises(StoreError, match="INSTANCE_OF edges where"):
        neo4j_store.update(name)

    def dying(*_):
        raise KeyboardInterrupt

    mine.run(CONCEPT + "DETACH DELETE c")
    with monkeypatch.context() as patch:
        patch.setattr(neo4j_load, "report", dying)
        with pytest.raises(KeyboardInterrupt):
            neo4j_store.check(name, repair=True)
    monkeypatch.setattr(neo4j_load, "_VALUES_PER_BATCH", 60)
    report = neo4j_store.check(name, repair=True)
    assert report.repaired != [] == report.problems


def test_a_sound_store_needs_no_repair(store, name, run):
    store.save(name, ontostore.build(ANIMALS))
    assert run("check", name, "--repair", "--json").json == {"checked": [f"{name}@1"], "problems": [], "repaired": []}


def test_a_folders_graph_is_repaired_but_not_its_copy(tmp_path, run):
    run("build", ANIMALS)
    next(tmp_path.rglob("*.graph")).write_bytes(b"")
    assert "was damaged. It has been rebuilt" in run("update", "animals", ANIMALS).err
    next(tmp_path.rglob("*.graph")).unlink()
    assert "Repaired animals@1." in run("check", "--repair").out
    next(tmp_path.rglob("copy.zip")).write_bytes(b"?")
    report = run("check", "--repair", "--json", status=1).json
    assert (report["repaired"], len(report["problems"])) == ([], 1)


def test_a_whole_file_with_another_graph_is_repaired(tmp_path, run):
    run("build", ANIMALS)
    graph = next(tmp_path.rglob("*.graph"))
    graph.unlink()
    write_graph_file(graph.parent, check.graph_of(random_lattice(0).model, "animals@1"))
    assert "--repair" in run("update", "animals", ANIMALS, status=1).err
    run("check", "--repair")
    assert "up to date" in run("update", "animals", ANIMALS).out
