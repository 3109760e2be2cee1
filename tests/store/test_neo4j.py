"""Being a guest in someone's database, and failing to reach it."""

import socket

import pytest

import ontostore
from ontostore import InputError, StoreError
from tests.neo4j_server import free_port
from tests.store.samples import ANIMALS, rough_fruit

THEIRS = "MATCH (n {theirs: $name}) OPTIONAL MATCH (n)-[e]->() RETURN labels(n), properties(n), type(e) ORDER BY n.k"


def test_other_peoples_nodes_are_neither_touched_nor_read(neo4j_server, neo4j_location, name):
    with ontostore.connect(neo4j_location) as store:
        store.migrate()
        # Twins of our own nodes, which a constraint on a public label would refuse.
        neo4j_server.cypher(
            "UNWIND [1, 2] AS k "
            "CREATE (:Object {theirs: $name, k: k, version: $version, number: 0, name: 'x', attributes: ['flies']})"
            "-[:INSTANCE_OF]->(:Concept {theirs: $name, k: k + 2, version: $version, number: 0, id: 'e3', intent: []})",
            name=name,
            version=f"{name}@1",
        )
        before = neo4j_server.cypher(THEIRS, name=name)
        stored = store.save(name, ontostore.build(ANIMALS))
        assert stored.find({"flies"}).members == ["bat", "sparrow", "duck"]
        assert [concept.size for concept in stored.classify(set()).concepts] == [14]
        assert store.check(name).problems == []
        store.drop(name)
    assert neo4j_server.cypher(THEIRS, name=name) == before
    assert neo4j_server.cypher("MATCH (n {version: $v}) RETURN count(n) AS left", v=f"{name}@1") == [{"left": 4}]
    for schema in neo4j_server.cypher("SHOW INDEXES YIELD name, labelsOrTypes WHERE name STARTS WITH 'ontostore'"):
        assert all(label.startswith("Ontostore") for label in schema["labelsOrTypes"])


def test_a_routed_connection_reads_its_own_writes(neo4j_location, name):
    with ontostore.connect(neo4j_location.replace("bolt://", "neo4j://")) as store:
        assert store.save(name, rough_fruit()).classify({"grams": 900, "width": 16}).prediction == "melon"


def test_a_wrong_password_is_named_but_not_shown(neo4j_location, run, monkeypatch):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    error = run("list", "--store", neo4j_location, status=1).err
    assert "NEO4J_PASSWORD" in error
    assert "not-the-password" not in error
    assert len(error.splitlines()) == 1


def test_an_unknown_database_is_named(neo4j_location):
    with pytest.raises(StoreError, match="NEO4J_DATABASE"):
        ontostore.connect(neo4j_location, database="elsewhere")


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_a_closed_port_and_a_silent_one_are_errors(scheme):
    with pytest.raises(StoreError, match="Cannot reach Neo4j"):
        ontostore.connect(f"{scheme}://127.0.0.1:{free_port()}")
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(StoreError, match="Cannot reach Neo4j"):
        ontostore.connect(f"{scheme}://127.0.0.1:{silent.getsockname()[1]}")


@pytest.mark.parametrize(
    "url",
    [
        "bolt://neo4j:secret@127.0.0.1",
        "neo4j:secret@127.0.0.1:7687",
        "bolt://127.0.0.1/?password=secret",
        "http://127.0.0.1:7474",
        "bolt:/127.0.0.1",
        "127.0.0.1:7687",
        "bolt://127.0.0.1:secret",
    ],
)
def test_a_malformed_url_is_refused_without_repeating_it(url):
    with pytest.raises(InputError) as refusal:
        ontostore.connect(url)
    assert "secret" not in str(refusal.value)
