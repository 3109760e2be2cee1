"""A link follows its own node, and going back brings back the links and the query."""

import pytest

import ontostore
from ontostore import Cypher
from tests.store.samples import ANIMALS, fruit
from tests.store.users_nodes import LEARNERS, Mine


@pytest.fixture
def mine(driver, neo4j_store, name):
    return Mine(driver, neo4j_store, name)


@pytest.fixture
def twins(mine):
    """A cherry, an apple and a melon of one name. The query returns them in that order."""
    mine.run("MATCH (n:Mine) WHERE n.name IN ['fruit 0', 'fruit 1', 'fruit 2'] SET n.name = 'twin'")
    mine.query = f"MATCH (n:{mine.label}) RETURN n ORDER BY n.grams"
    return mine


def concepts_of_twins(mine):
    rows = mine.run("MATCH (n:Mine {name: 'twin'})-[:IN_CONCEPT]->(c) RETURN n.kind, collect(c.id)")
    return {kind: sorted(ids) for kind, ids in rows}


def assert_twins_linked(mine, *kinds):
    """Each edge names the stored row that has its node's weight, and leads to that row's concepts."""
    latest = mine.store.get(mine.name)
    table = latest.model.table
    grams = dict(zip(table.objects, next(each for each in table.columns if each.name == "grams").values, strict=True))
    rows = mine.run("MATCH (n:Mine {name: 'twin'})-[e:IN_CONCEPT]->(c) RETURN n.kind, n.grams, e.object, collect(c.id)")
    assert sorted(row[0] for row in rows) == sorted(kinds)
    for _, weight, row, ids in rows:
        assert grams[row] == weight
        assert sorted(ids) == sorted(concept.id for concept in latest.classify_object(row).concepts)


@pytest.mark.parametrize("kind", LEARNERS)
def test_neo4j_namesakes_keep_their_own_concepts(twins, neo4j_store, name, kind):
    twins.save(kind, id="name")
    first = concepts_of_twins(twins)
    assert len(set(map(tuple, first.values()))) == 3
    assert not neo4j_store.update(name, Cypher(f"{twins.query} DESC")).changed
    assert concepts_of_twins(twins) == first

    twins.run("MATCH (n:Mine {name: 'twin', kind: 'melon'}) DETACH DELETE n")
    neo4j_store.update(name)
    assert_twins_linked(twins, "cherry", "apple")
    twins.run("MATCH (n:Mine {name: 'twin', kind: 'cherry'}) DETACH DELETE n")
    neo4j_store.update(name)
    assert_twins_linked(twins, "apple")
    neo4j_store.revert(f"{name}@1")
    assert concepts_of_twins(twins) == {"apple": first["apple"]}
    neo4j_store.drop(f"{name}@4", f"{name}@3")
    assert_twins_linked(twins, "apple")


def test_neo4j_namesakes_stay_apart_when_rows_come_and_go(twins, neo4j_store, name):
    twins.save(id="name")
    twins.run("CREATE (:Mine {name: 'twin', kind: 'pear', grams: 170.0})")
    neo4j_store.add(name, Cypher(f"MATCH (n:{twins.label} {{kind: 'pear'}}) RETURN n"))
    assert_twins_linked(twins, "cherry", "apple", "melon", "pear")
    neo4j_store.remove(name, ["twin", "twin (4)"])
    assert_twins_linked(twins, "apple", "melon")
    from_a_file = fruit(30).replace({"name": {f"fruit {number}": "twin" for number in range(3)}})[:0:-1]
    neo4j_store.save(name, ontostore.taxonomy(from_a_file, id="name"))
    assert_twins_linked(twins, "apple", "melon")


def test_neo4j_of_two_equal_namesakes_only_the_removed_one_loses_its_links(mine, neo4j_store, name):
    mine.create(fruit(30)[:1])
    mine.save(id="name")
    neo4j_store.remove(name, ["fruit 0 (2)"])
    assert len(mine.run("MATCH (n:Mine {name: 'fruit 0'})-[:IN_CONCEPT]->() RETURN DISTINCT n")) == 1


def test_neo4j_a_row_that_a_file_corrects_keeps_its_node(mine, neo4j_store, name):
    names = {"fruit 0": "plum (1)", "fruit 1": "plum (2)"}
    mine.run("MATCH (n:Mine) SET n.name = coalesce($names[n.name], n.name)", names=names)
    mine.save(id="name")
    neo4j_store.update(name, fruit(30, seed=5).replace({"name": names}))
    mine.assert_true_links()


def test_neo4j_links_of_an_older_release_go_by_name(twins, neo4j_store, name):
    twins.save(id="name")
    twins.run("MATCH (:Mine)-[edge:IN_CONCEPT]->() REMOVE edge.values")
    neo4j_store.remove(name, ["fruit 9"])
    assert_twins_linked(twins, "cherry", "apple", "melon")


@pytest.mark.parametrize("go_back", ["revert", "drop"])
def test_neo4j_going_back_from_a_file_brings_back_links_and_query(mine, neo4j_store, name, go_back):
    mine.save()
    notes = " ".join(neo4j_store.save(name, ontostore.taxonomy(ANIMALS)).notes)
    assert f"`revert {name}@1` brings it back" in notes
    assert "Removed the links of 30 nodes" in notes
    neo4j_store.revert(f"{name}@1") if go_back == "revert" else neo4j_store.drop(f"{name}@2")
    mine.assert_true_links()
    assert not neo4j_store.update(name).changed


def test_neo4j_revert_brings_back_an_earlier_query(mine, neo4j_store, name):
    mine.save()
    neo4j_store.remove(name, ["fruit 1"])
    neo4j_store.update(name, Cypher(f"MATCH (n:{mine.label}) WHERE n.kind <> 'melon' RETURN n"))
    neo4j_store.revert(f"{name}@2")
    mine.assert_true_links(absent=["fruit 1"])
    assert neo4j_store.update(name).counts.objects == 30
    neo4j_store.revert(f"{name}@3")
    assert (neo4j_store.update(name).changed, neo4j_store.get(name).counts.objects) == (False, 20)


def test_neo4j_our_links_are_no_edges_of_the_users(mine, neo4j_store, name):
    mine.save()
    assert neo4j_store.users_edges(name) == 0
    neo4j_store.drop(name)
    assert mine.links() == []


def test_neo4j_a_corrected_namesake_keeps_its_row_there_and_back(twins, neo4j_store, name):
    def rows_of_twins():
        return sorted(
            map(
                tuple,
                twins.run("MATCH (n:Mine {name: 'twin'})-[e:IN_CONCEPT]->() RETURN DISTINCT elementId(n), e.object"),
            )
        )

    twins.save(id="name")
    first = rows_of_twins()
    # It becomes equal to another in every value.
    twins.run(
        "MATCH (n:Mine {name: 'twin', kind: 'cherry'}), (m:Mine {name: 'twin', kind: 'apple'}) SET n = properties(m)"
    )
    assert neo4j_store.update(name).notes[0] == "0 rows added, 1 corrected and 0 removed."
    assert rows_of_twins() == first
    neo4j_store.revert(f"{name}@1")
    assert rows_of_twins() == first
