"""A Neo4j database as a release left it, with its user's own nodes and edges. The files are never regenerated."""

import base64
import gzip
import json
from itertools import count
from pathlib import Path

import pytest
from neo4j.exceptions import ClientError

import ontostore
from tests.curation.test_kills import survives
from tests.store.test_format_1 import assert_whole

NOTES = "MATCH (n:Note)-[:ABOUT]->(c) RETURN n.text AS text, c.id AS id ORDER BY text"
LINKS = """MATCH (p:Plant)-[edge:IN_CONCEPT]->(c)
    RETURN p.height AS height, edge.ontology AS ontology, c.id AS id ORDER BY height, ontology, id"""
ROW = {"light": "shade", "height": 120, "evergreen": True}


def load(server, driver, format):
    """Put the stored nodes and edges in the place of all others."""
    saved = json.loads(gzip.decompress((Path(__file__).parent / f"format-{format}" / "neo4j.json.gz").read_bytes()))
    server.cypher("MATCH (n) DETACH DELETE n")
    nodes, edges, ids = {}, {}, {}
    for place, (labels, values) in enumerate(saved["nodes"]):
        own = {
            key: base64.b64decode(each["base64"]) if isinstance(each, dict) else each for key, each in values.items()
        }
        nodes.setdefault(":".join(labels), []).append([place, own])
    for labels, rows in nodes.items():
        query = f"UNWIND $rows AS row CREATE (n:{labels}) SET n = row[1] RETURN row[0], elementId(n)"
        ids |= dict(map(tuple, driver.execute_query(query, rows=rows).records))
    for source, type, target, values in saved["edges"]:
        edges.setdefault(type, []).append([ids[source], ids[target], values])
    for type, rows in edges.items():
        driver.execute_query(
            "UNWIND $rows AS row MATCH (a) WHERE elementId(a) = row[0] MATCH (b) WHERE elementId(b) = row[1] "
            f"CREATE (a)-[edge:{type}]->(b) SET edge = row[2]",
            rows=rows,
        )
    return saved


def concepts(store):
    return {
        stored.reference: [[each.id, each.label, each.synonyms, each.extent] for each in stored.concepts]
        for name in ("plants", "lattice")
        for stored in store.versions(name)
    }


def test_neo4j_of_format_1_opens(own_neo4j, neo4j_location, driver):
    load(own_neo4j, driver, 1)
    notes = own_neo4j.cypher(NOTES)
    with ontostore.connect(neo4j_location) as store:
        assert_whole(store, "sample")
    assert own_neo4j.cypher(NOTES) == notes != []


def test_neo4j_of_format_2_opens_and_goes_on(own_neo4j, neo4j_location, driver):
    saved = load(own_neo4j, driver, 2)
    notes, links = own_neo4j.cypher(NOTES), own_neo4j.cypher(LINKS)

    def asked(query):
        return [each["label"] for each in driver.execute_query(query, name="plants", row=ROW).records]

    with ontostore.connect(neo4j_location) as store:
        for migrations in ([], ["0003_segments", "0004_term_index"]):
            assert not migrations or store.migrate() == migrations
            assert concepts(store) == saved["concepts"]
            assert store.check().problems == []
            assert [each.label for each in store.get("plants").classify(ROW).concepts] == ["Woodland plants"]
            assert asked(saved["printed query"]) == ["Woodland plants"]
            assert (own_neo4j.cypher(NOTES), own_neo4j.cypher(LINKS)) == (notes, links)
        for _ in range(2):
            store.add("plants", [ROW])
        assert (own_neo4j.cypher(NOTES), own_neo4j.cypher(LINKS)) == (notes, links)
        assert store.check().problems == []
        assert asked(store.cypher("plants")) == ["Woodland plants"]
        with pytest.raises(ClientError, match="print it again with `ontostore cypher`"):
            asked(saved["printed query"])


def test_neo4j_of_format_2_survives_a_kill_at_each_step_of_its_first_write(own_neo4j, neo4j_location, driver, tmp_path):
    for step in count(1):
        saved = load(own_neo4j, driver, 2)
        before = own_neo4j.cypher(NOTES), own_neo4j.cypher(LINKS)
        finished = survives(step, "first add", neo4j_location, "plants", tmp_path)
        with ontostore.connect(neo4j_location) as store:
            assert concepts(store).items() >= saved["concepts"].items()
            store.add("plants", [ROW])
            assert store.check().problems == []
        assert (own_neo4j.cypher(NOTES), own_neo4j.cypher(LINKS)) == before
        if finished:
            break
    assert step > 3
