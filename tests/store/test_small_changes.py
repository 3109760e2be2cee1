"""A small change of a taxonomy writes little, and keeps every promise that a whole new version does."""

import random
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pandas as pd
import pytest

import ontostore
from ontostore import StoreError
from ontostore.kinds.taxonomy import assembling
from ontostore.store.engines.neo4j.server import Server
from tests.store.faults import remains
from tests.store.relay import Relay
from tests.store.samples import fruit

ROWS = fruit(400)
NAMES = "MATCH (o:Object {version: $version}) RETURN o.name AS name ORDER BY o.number"


def learnt(rows=ROWS):
    return ontostore.taxonomy(rows, id="name", label="kind", max_concepts=8)


def new_row(number):
    return ROWS.iloc[number].to_dict() | {"name": f"new {number}"}


def long_table(count=20_000):
    random = np.random.default_rng(0)
    return pd.DataFrame({"x": random.random(count), "y": random.random(count), "c": random.choice(list("abc"), count)})


def nodes(server):
    return server.cypher("MATCH (n) RETURN count(n) AS n")[0]["n"]


@pytest.mark.parametrize("seed", range(2))
def test_every_version_keeps_its_content(store, location, neo4j_server_if_used, name, seed):
    rng, rows = random.Random(seed), ROWS.copy()
    made = [store.save(name, learnt())]
    for step in range(7):
        curator, latest = store.curate(name), store.get(name)
        rows.loc[rng.randrange(len(rows)), "grams"] = rng.randrange(50, 3000)
        changes = [
            lambda: store.add(name, [new_row(step)]),  # noqa: B023
            lambda: store.remove(name, rng.sample(latest.model.objects[:], 2)),  # noqa: B023
            lambda: store.update(name, rows),
            lambda: curator.add(f"heavy {step}", f"grams>={2000 + 10 * step}"),  # noqa: B023
            lambda: curator.retire(min(latest.concepts[1:], key=lambda each: each.size).id),  # noqa: B023
            lambda: store.revert(f"{name}@{max(1, latest.version - 2)}"),  # noqa: B023
        ]
        changes[(step + seed) % len(changes)]()
        made.append(store.get(name))
        assert store.check(made[-1].reference).problems == []
    with ontostore.connect(location) as other:
        for stored in rng.sample(made, 3):
            again = other.get(stored.reference)
            assert again.concepts == stored.concepts
            assert [row["name"] for row in stored.query(NAMES)] == list(again.model.objects)
    store.drop(*(each.reference for each in rng.sample(made[:-1], 3)), made[-1].reference, yes=True)
    store.add(name, [new_row(99)])
    assert store.check(name).problems == []
    assert remains(store, name, neo4j_server_if_used) == []
    store.drop(name, yes=True)
    assert remains(store, name, neo4j_server_if_used) == []


@pytest.fixture
def neo4j_server_if_used(request, location):
    return request.getfixturevalue("neo4j_server") if "://" in location else None


def test_a_folder_and_a_dump_hardly_grow(tmp_path):
    def size(path):
        return sum(each.stat().st_size for each in path.rglob("*") if each.is_file())

    rows = long_table()
    with ontostore.connect(tmp_path / "store") as store:
        store.save("t", ontostore.taxonomy(rows, max_concepts=4))
        store.dump("t", tmp_path / "one.dump")
        before = size(tmp_path / "store")
        store.add("t", [{"x": 0.5, "y": 0.5, "c": "a new word"}])
        store.curate("t").add("low", "x<0.123")
        assert size(tmp_path / "store") < 1.05 * before
        store.remove("t", ["7"])
        assert size(tmp_path / "store") < 1.3 * before
        store.dump("t", tmp_path / "all.dump")
        assert (tmp_path / "all.dump").stat().st_size < 1.3 * (tmp_path / "one.dump").stat().st_size
        store.drop("t@1", "t@2", "t@3")
        assert size(tmp_path / "store") < 1.05 * before


def test_rows_that_are_damaged_are_named_and_can_be_replaced(tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        store.save("t", learnt())
        store.add("t", [new_row(0)])
        store.dump("t@2", tmp_path / "t.dump")
    max((tmp_path / "store").rglob("segments/*"), key=lambda path: path.stat().st_size).write_bytes(b"?")
    with ontostore.connect(tmp_path / "store") as store:
        assert [problem.where for problem in store.check().problems] == ["t@1", "t@2"]
        with pytest.raises(StoreError, match="t@2 is damaged"):
            store.add("t", [new_row(1)])
        store.drop("t@2")
        store.restore(tmp_path / "t.dump")
        assert store.check().problems == []


def test_what_was_learnt_stays_until_many_rows_have_changed(tmp_path, monkeypatch):
    with ontostore.connect(tmp_path / "store") as store:
        first = store.save("t", learnt())
        learnt_again, calibration_for = [], assembling.calibration_for
        monkeypatch.setattr(assembling, "calibration_for", lambda *all: learnt_again.append(1) or calibration_for(*all))
        for number in range(3):
            store.add("t", [new_row(number)])
        example = first.concepts[1].examples or first.curated.concept_at(1).examples
        latest = store.remove("t", example[:1])
        assert not learnt_again
        for number in range(len(latest.concepts)):
            assert set(latest.curated.concept_at(number).examples) <= set(latest.concepts[number].extent)
        store.add("t", [new_row(4)])
        assert learnt_again == [1]


def test_neo4j_keeps_one_graph(neo4j_store, own_neo4j, name, driver):
    neo4j_store.save(name, learnt())
    query, row = neo4j_store.cypher(name), new_row(0)
    for number in range(3):
        neo4j_store.add(name, [new_row(number)])
    before = nodes(own_neo4j)
    for number in range(3, 13):
        neo4j_store.add(name, [new_row(number)])
    assert nodes(own_neo4j) <= before + 3 * 10
    (answer,) = driver.execute_query(query, name=name, row=row).records
    (concept,) = neo4j_store.get(name).classify(row).concepts
    assert (answer["id"], answer["size"], answer["version"]) == (concept.id, concept.size, f"{name}@14")
    counting = "MATCH (o:Object {version: $version}) RETURN count(o) AS n"
    assert own_neo4j.cypher(counting, version=f"{name}@1") == [{"n": 0}]
    assert (
        neo4j_store.get(f"{name}@1").query(counting) == own_neo4j.cypher(counting, version=f"{name}@1") == [{"n": 400}]
    )
    (graph,) = own_neo4j.cypher("MATCH (o:OntostoreOntology {name: $name}) RETURN last(o.versions) AS v", name=name)
    assert own_neo4j.cypher(counting, version=graph["v"]) == [{"n": 413}]


def test_neo4j_answers_in_older_versions_without_a_write(neo4j_store, neo4j_location, name, monkeypatch):
    row = new_row(0)
    expected = neo4j_store.save(name, learnt()).classify(row)
    neo4j_store.add(name, [row])

    def refuse(*_, **__):
        raise StoreError("This user may only read.")

    monkeypatch.setattr(Server, "_transaction", refuse)
    with ontostore.connect(neo4j_location) as reader:
        assert reader.get(f"{name}@1").classify(row) == expected
        assert reader.get(f"{name}@1").find(["colour=green"]).members
        assert len(reader.get(name).query(NAMES)) == 401
        with pytest.raises(StoreError, match=f"graph of {name}@1 must be built again"):
            reader.get(f"{name}@1").query(NAMES)


def test_neo4j_keeps_a_node_that_the_user_has_drawn_an_edge_to(neo4j_store, neo4j_server, name):
    neo4j_store.save(name, learnt())
    mine = f"MATCH (:Note {{of_test: '{name}'}})-[:ABOUT]->(o) RETURN o.name AS name"
    neo4j_server.cypher(
        "MATCH (o:Object {name: $own}) WHERE o.version STARTS WITH $name CREATE (:Note {of_test: $name})-[:ABOUT]->(o)",
        own=(own := ROWS.name[0]),
        name=name,
    )
    neo4j_store.remove(name, [ROWS.name[1]])
    neo4j_store.remove(name, [own])
    neo4j_store.add(name, [new_row(0)])
    assert neo4j_server.cypher(mine) == [{"name": own}]
    assert neo4j_store.check(name).problems == []
    assert neo4j_store.users_edges(f"{name}@2") == 1
    neo4j_store.drop(f"{name}@2", f"{name}@3", f"{name}@4", yes=True)
    assert (neo4j_server.cypher(mine), neo4j_store.check(name).problems) == ([], [])


def test_neo4j_undoing_a_small_change_keeps_the_users_edges(neo4j_store, neo4j_server, name):
    neo4j_store.save(name, learnt())
    note = "MATCH (o:Object {number: $number}) WHERE o.version STARTS WITH $name CREATE (:Note)-[:ABOUT]->(o)"
    neo4j_server.cypher(note, number=5, name=name)
    for number in range(3):
        neo4j_store.add(name, [new_row(number)])
    neo4j_store.drop(f"{name}@3", f"{name}@4")
    assert neo4j_store.check(name).problems == []
    assert neo4j_store.get(name).query("MATCH (:Note)-->(o {version: $version}) RETURN o.number AS n") == [{"n": 5}]
    assert remains(neo4j_store, name, neo4j_server) == []
    neo4j_server.cypher(note, number=400, name=name)
    assert neo4j_store.users_edges(f"{name}@2") == 2


def test_neo4j_does_not_build_on_a_graph_that_lacks_nodes(neo4j_store, neo4j_server, name):
    neo4j_store.save(name, learnt())
    neo4j_server.cypher("MATCH (o:Object {number: 7}) WHERE o.version STARTS WITH $name DETACH DELETE o", name=name)
    assert neo4j_store.check(neo4j_store.add(name, [new_row(0)]).reference).problems == []


def test_neo4j_readers_get_right_answers_while_the_graph_changes(neo4j_store, name, driver):
    first, row = neo4j_store.save(name, learnt()), new_row(0)
    query, seen = neo4j_store.cypher(name), []

    def write():
        for number in range(4):
            neo4j_store.add(name, [new_row(number)])
            neo4j_store.curate(name).add(f"light {number}", f"grams<{40 + number}")

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        while not writing.done():
            seen += [
                (each["version"], each["id"], each["size"])
                for each in driver.execute_query(query, name=name, row=row).records
            ]
            for stored in (first, neo4j_store.get(name)):
                seen += [(stored.reference, each.id, each.size) for each in stored.classify(row).concepts]
        writing.result()
    right = {
        (stored.reference, each.id, each.size)
        for stored in neo4j_store.versions(name)
        for each in stored.classify_all([row])[0].concepts
    }
    assert len(set(seen)) > 3
    assert set(seen) <= right


def test_neo4j_changes_the_graph_once_whichever_commit_is_cut(neo4j_store, neo4j_location, neo4j_server, name):
    fates = ["at once", "late", "never"]
    neo4j_store.save(name, learnt(ROWS[:120]))
    with Relay(neo4j_location) as relay, ontostore.connect(relay.url) as store:
        for number in count(1):
            if number <= len(fates):
                relay.cut_at(
                    1, fates[number - 1], after=b'"%d":{"state":"published"' % (number + 1)
                )  # It changes the graph.
            else:
                relay.cut_at(number - len(fates), fates[number % 3])
            store.add(name, [new_row(number)])
            latest = neo4j_store.get(name)
            assert (latest.version, latest.counts.objects) == (1 + number, 120 + number)
            assert neo4j_store.check(latest.reference).problems == []
            if not relay.has_cut:
                break
    assert number > 10
    assert latest.query("MATCH (c:Concept {version: $version, number: 0}) RETURN c.version AS v") == [
        {"v": f"{name}@1+"}
    ]
    assert remains(neo4j_store, name, neo4j_server) == []
