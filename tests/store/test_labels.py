"""Sharing a database with a user who has labels such as `Concept`."""

import pytest

import ontostore
from ontostore import StoreError
from tests.store.samples import ANIMALS, fruit
from tests.store.users_nodes import Mine

BARE = "MATCH (n:Concept|Object|Attribute|Term) RETURN count(n) AS n"
QUERIES = [
    "MATCH (c:Concept {version: $version}) RETURN count(c) AS Concept",
    "MATCH (:Attribute {version: $version, name: 'flies'})-[:INTRODUCED_AT]->(c:`Concept`) RETURN c.size",
    "MATCH (t:Term:OntostoreTerm {ontology: $ontology})-[:LATEST]->(c:Concept) RETURN t.label, c:Concept",
    "MATCH (c IS Concept {version: $version}) WHERE c.size IS :: INTEGER RETURN count(c)",
    "MATCH (n:Object|Attribute {version: $version}) WHERE NOT n:Attribute RETURN count(n), ':Concept' AS text",
    "MATCH (n:!(Concept|Object) {version: $version}) WITH count(n) AS Term RETURN {a: Term, b: Term} AS map",
    "MATCH (n {version: $version}) WHERE EXISTS { MATCH (n)-->(c:Concept) WHERE n:Object } RETURN count(n)",
]


@pytest.fixture
def constrain(own_neo4j):
    yield lambda label, key: own_neo4j.cypher(f"CREATE CONSTRAINT theirs FOR (n:{label}) REQUIRE n.{key} IS UNIQUE")
    own_neo4j.cypher("DROP CONSTRAINT theirs IF EXISTS")


@pytest.mark.parametrize("use", ["constraint", "node"])
@pytest.mark.chills(1)
def test_neo4j_leaves_labels_that_are_in_use_alone(own_neo4j, constrain, driver, neo4j_store, name, use):
    constrain("Concept", "id") if use == "constraint" else own_neo4j.cypher("CREATE (:Term {word: 'lease'})")
    before, mine = own_neo4j.cypher(BARE), Mine(driver, neo4j_store, name)
    assert "carry only OntostoreConcept" in mine.save().notes[-1]
    mine.create(fruit(2, first=30))
    assert neo4j_store.update(name).changed
    mine.assert_true_links()
    assert mine.run(neo4j_store.cypher(name), row={"grams": 9}) != []
    assert own_neo4j.cypher(BARE) == before
    assert neo4j_store.check().problems == []


@pytest.mark.parametrize(("label", "key"), [("Concept", "id"), ("Term", "id")])
@pytest.mark.chills(1)
def test_neo4j_a_later_collision_says_how_to_switch(own_neo4j, constrain, neo4j_store, run, label, key):
    neo4j_store.save("first", ontostore.taxonomy(ANIMALS))
    own_neo4j.cypher("MATCH (n:OntostoreSettings) DELETE n")  # as an older release left it
    constrain(label, key)
    with pytest.raises(StoreError, match=rf"on :{label} .* `ontostore migrate --no-bare-labels`"):
        neo4j_store.save("second", ontostore.taxonomy(ANIMALS))
    run("migrate", "--no-bare-labels", "--store", own_neo4j.url)
    neo4j_store.save("second", ontostore.taxonomy(ANIMALS))
    assert own_neo4j.cypher(BARE) == [{"n": 0}]
    assert neo4j_store.check().problems == []


def test_neo4j_queries_answer_alike_without_bare_labels(own_neo4j, neo4j_store, run):
    stored = neo4j_store.save("animals", ontostore.build(ANIMALS))
    stored.label("flies", "Fliers")
    answers, nodes = [stored.query(each) for each in QUERIES], own_neo4j.cypher(BARE)
    assert all(answers)
    neo4j_store.migrate(bare_labels=False)
    assert [stored.query(each) for each in QUERIES] == answers

    own_neo4j.cypher("MATCH (t:OntostoreTerm) CREATE (:Concept {name: 'theirs'})-[:LIKE]->(t)")
    theirs = "MATCH (c:Concept)-[:LIKE]->(:Term {ontology: $ontology}) RETURN c.name AS name"
    assert stored.query(theirs) == [{"name": "theirs"}]
    neo4j_store.migrate(bare_labels=True)
    assert own_neo4j.cypher(BARE) == [{"n": nodes[0]["n"] + 1}]
    assert "is for Neo4j" in run("migrate", "--no-bare-labels", status=2).err
