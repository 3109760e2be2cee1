"""The query that links on write, through a bare driver, against `classify`."""

import datetime as dt
import random
import threading
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import pytest
import pytz
from neo4j.exceptions import ClientError
from neo4j.spatial import WGS84Point
from neo4j.time import Duration, Time

import ontostore
from ontostore import Cypher
from tests.store.samples import fruit
from tests.store.users_nodes import LEARNERS, Mine

CREATE = "UNWIND $rows AS each CREATE (node:Mine) SET node = each WITH $name AS name, node, {} AS row"
CHANGE = "UNWIND $rows AS each MATCH (node:Mine {name: each.name}) SET node += each WITH $name AS name, node, {} AS row"


class Writer(Mine):
    def text(self, first_line):
        rest = self.store.cypher(self.name, link=True).partition("\n")[2]
        return f"{first_line.replace(':Mine', f':{self.label}')}\n{rest}"

    def link(self, rows, first_line=CREATE):
        return self.driver.execute_query(self.text(first_line), rows=rows, name=self.name).records

    def live(self):
        return {row[0] for row in self.run("MATCH (n:Mine)-[e:IN_CONCEPT]->() WHERE e.kept IS NOT NULL RETURN n.name")}

    def assert_true_links(self, absent=()):
        """By the values that the nodes have now."""
        latest = self.store.get(self.name)
        rows = [dict(node) for (node,) in self.run("MATCH (n:Mine) RETURN n") if node["name"] not in absent]
        rows = [{key: row[key] for key in latest.schema.names if key in row} for row in rows]
        version = latest.reference if latest.kind == "lattice" else None
        live = self.live()
        answers = (
            new if new.object in live or latest.kind != "approximate" else latest.classify_object(new.object)
            for new in latest.classify_all(rows)
        )
        assert self.links() == sorted(
            (each.object, concept.id, version) for each in answers for concept in each.concepts
        )


@pytest.fixture
def mine(driver, neo4j_store, name):
    return Writer(driver, neo4j_store, name)


def new_fruit(number, start=100):
    return [row | {"name": f"fruit {start + n}"} for n, row in enumerate(fruit(number, seed=start).to_dict("records"))]


@pytest.mark.parametrize("kind", LEARNERS)
def test_links_last_until_an_update_takes_their_nodes_in(mine, neo4j_store, name, kind):
    mine.save(kind)
    unused = {"updatedAt": dt.datetime.now(dt.UTC), "embedding": [0.1, 0.2], "at": WGS84Point((1, 2)), "raw": b"x"}
    found = mine.link([row | unused for row in new_fruit(9)])
    assert sorted(id for each in found for id in each["concepts"]) == sorted(
        id for n, id, _ in mine.links() if len(n) > 8
    )
    mine.link([{"name": "fruit 0", "grams": 2000.0, "kind": "melon"}] * 2, CHANGE)
    mine.assert_true_links()
    assert not any("ontostore_lock" in node for (node,) in mine.run("MATCH (n:Mine) RETURN n"))

    neo4j_store.remove(name, ["fruit 5", "fruit 8"])
    mine.assert_true_links(absent=["fruit 5", "fruit 8"])
    neo4j_store.revert(f"{name}@1")
    mine.assert_true_links()
    assert (len(mine.live()), neo4j_store.users_edges(name)) == (10, 0)
    assert neo4j_store.update(name).counts.objects == 39
    assert mine.live() == set()
    mine.assert_true_links()
    assert neo4j_store.check(name).problems == []


def test_it_needs_no_stored_query_and_takes_element_ids(mine, neo4j_store, name, run):
    neo4j_store.save(name, ontostore.taxonomy(fruit(30).rename(columns={"grams": "Grams"})))
    query = run("cypher", name, "--link", "--store", neo4j_store.location).out
    mine.run(query, ids=[row[0] for row in mine.run("MATCH (n:Mine) RETURN elementId(n)")])
    mine.run("MATCH (n:Mine) SET n.Grams = n.grams")
    for change in (
        lambda: neo4j_store.curate(name).add("Heavy", "Grams>=160"),
        lambda: neo4j_store.save(name, ontostore.build(fruit(30).rename(columns={"grams": "Grams"}))),
        lambda: neo4j_store.drop(f"{name}@3"),
    ):
        change()
        mine.assert_true_links()
    neo4j_store.update(name, fruit(30), link=False)
    assert mine.links() == []
    mine.link(new_fruit(3))
    neo4j_store.drop(name)
    assert (mine.links(), mine.run("MATCH (n:OntostoreLock) WHERE n.name ENDS WITH $name RETURN n")) == ([], [])
    with pytest.raises(ClientError, match="there is no ontology"):
        mine.run(query, ids=[mine.run("MATCH (n:Mine) RETURN elementId(n)")[0][0]])


def test_a_bad_value_is_reported_for_its_node(mine):
    mine.run(
        "MATCH (n:Mine) SET n.picked = date('2024-01-01') + duration({days: toInteger(n.grams)}), n.ripe = n.grams > 99"
    )
    mine.save()
    wrong = [
        ("grams", each)
        for each in ("heavy", "1e999", [1], True, float("inf"), dt.date(2020, 1, 1), "1,234", WGS84Point((1, 2)))
    ]
    wrong += [("picked", each) for each in ("2024-02-30", "2024-13-01T25:00", "01/02/2024", 5, "31 Foo 2024", b"x")]
    wrong += [("ripe", "perhaps"), ("kind", 1.5), ("kind", Duration(days=1))]
    rows = [{"name": f"bad {n}", key: value} for n, (key, value) in enumerate(wrong)]
    found = mine.link([*rows, *new_fruit(2)])
    names = dict(map(tuple, mine.run("MATCH (n:Mine) RETURN elementId(n), n.name")))
    problems = {
        names[each["node"]]: each["problem"].split()[3] for each in found if each["problem"] and not each["concepts"]
    }
    assert problems == {f"bad {n}": key for n, (key, _) in enumerate(wrong)}
    assert mine.link([{"name": "fruit 1", "grams": "?!"}], CHANGE)[0]["problem"]
    mine.assert_true_links(absent=[*problems, "fruit 1"])


LEARNT = {
    "duration": [Duration(minutes=5), Duration(months=1, days=2), Duration(seconds=1.5)],
    "time": [dt.time(23, 30), Time(1, 15, 30, tzinfo=pytz.FixedOffset(120)), dt.time(12)],
    "clock": ["1:30:00 pm", "2 days, 04:00:00", "12:10:05 AM"],
    "point": [WGS84Point((1.5, 50)), WGS84Point((2.5, 40)), WGS84Point((-3, 45))],
    "digits": ["12", " 1e3", "-.5", "n.d."],
    "comma": ["1.234,5", "7,25", "1.000", "(3)"],
    "unit": ["5 kg", "1,200.5 kg", "<2 kg", "≥90 kg", "40 kg"],
    "price": ["$1,200", "$ 3.50", "−$4"],
    "day": ["03/04/2020", "13/04/2020 5:06 pm", "1.2.1999", "3-4-68"],
    "month": ["04/13/20", "03/04/2020 23:59:01.5"],
    "named": ["3 March 2020", "Tue, 1st of Dec 1998 at 08:00 GMT", "Mär 4, 2021", "juin 2019", "5jan2001"],
    "iso": ["2020-01-01T10:00:00+0530", "2020-03-01 23:00-08:00", "2020-05", "2021/7/9", "20220131"],
    "zoned": [dt.datetime(2020, 1, 1, 5, tzinfo=dt.UTC), dt.datetime(2021, 2, 3, 4, 5, 6, 7), dt.date(1969, 1, 1)],
    "tick": ["X", None, "x"],
    "one": [1, None],
    "word": ["ja", "Nein", "-", "k.a."],
    "mixed": [True, "maybe", 3],
    "printed": ["['a b', \"it's\"]", '["c","a b"]', "[]"],
    "codes": [[1, 2], [2, 30], []],
    "two  spaces": ["p", "q"],
}


def test_neo4j_takes_every_value_that_learning_took(mine, neo4j_store, name):
    mine.run("MATCH (n:Mine) DELETE n")
    rows = [{key: own[n % len(own)] for key, own in LEARNT.items()} | {"name": f"thing {n}"} for n in range(60)]
    mine.run(
        "UNWIND $rows AS row CREATE (n:Mine) SET n = row CREATE (n)-[:OF]->(:Maker {name: 'm' + size(row.name)})",
        rows=rows,
    )
    more = "{makers: [(node)-[:OF]->(m) | m], size: {width: size(node.name)}}"
    source = Cypher(
        f"MATCH (node:{mine.label}) WITH node, {more} AS more RETURN node, more.makers AS makers, more.size AS size"
    )
    stored = neo4j_store.save(name, ontostore.taxonomy(neo4j_store.rows(source), id="name", max_concepts=3))
    found = mine.link([], f"MATCH (node:Mine) WITH $name AS name, node, {more} AS row")
    assert {each["problem"] for each in found} == {None}
    table, kept = (
        stored.model.table,
        dict(map(tuple, mine.run("MATCH (n:Mine)-[e:IN_CONCEPT]->() RETURN n.name, e.kept"))),
    )
    assert len(table.columns) == len(LEARNT) + 3
    for row, object in enumerate(table.objects):
        cells = {key: words for key, *words in (cell.split("\t") for cell in kept[object])}
        for column in table.columns:
            value, words = column.values[row], cells.get(column.name)
            if column.missing[row]:
                assert words is None, column.name
            elif column.kind in ("number", "date"):
                assert float(words[0]) == pytest.approx(value, rel=1e-14), (column.name, row)
            else:
                assert sorted(words) == sorted(column.text(value, "\n").split("\n")), (column.name, row)


def test_curation_waits_for_a_writer_that_has_not_committed(mine, neo4j_store, name, driver):
    mine.save()
    with driver.session() as session, session.begin_transaction() as transaction, ThreadPoolExecutor() as pool:
        transaction.run(mine.text(CREATE), rows=new_fruit(6), name=name).consume()
        adding = pool.submit(neo4j_store.curate(name).add, "Heavy", "grams>=160")
        try:
            with pytest.raises(TimeoutError):
                adding.result(timeout=3)
        finally:
            transaction.commit()
        adding.result()
    mine.assert_true_links()


def test_a_link_that_is_newer_than_an_updates_rows_stays(mine, neo4j_store, name):
    mine.save()
    mine.link(new_fruit(2))
    rows = neo4j_store.rows(Cypher(mine.query))
    mine.link([{"name": each, "grams": 5000.0, "kind": "melon"} for each in ("fruit 0", "fruit 100")], CHANGE)
    mine.link(new_fruit(1, 200))
    neo4j_store.update(name, rows)
    assert mine.live() == {"fruit 0", "fruit 100", "fruit 200"}
    mine.assert_true_links()


@pytest.mark.parametrize("rounds", [3, pytest.param(40, marks=pytest.mark.long)])
@pytest.mark.parametrize("kind", ["taxonomy", "lattice"])
def test_writers_link_while_curation_and_updates_run(mine, neo4j_store, name, driver, kind, rounds):
    mine.save(kind)
    creating, changing, done = mine.text(CREATE), mine.text(CHANGE), threading.Event()

    def write(seed):
        chance = random.Random(seed)
        for turn in count():
            rows = new_fruit(3, 10_000 * seed + 3 * turn)
            driver.execute_query(creating, rows=rows, name=name)
            rows = [row | {"name": f"fruit {chance.randrange(30)}"} for row in rows[:2]]
            driver.execute_query(changing, rows=rows, name=name)
            if done.wait(chance.random() / 20):
                return turn

    for round in range(rounds):
        done.clear()
        with ThreadPoolExecutor() as pool:
            writers = [pool.submit(write, 1 + 3 * round + each) for each in range(3)]
            try:
                for step in range(2):
                    if kind == "taxonomy" and (round + step) % 2:
                        neo4j_store.curate(name).add(f"Over {round}", f"grams>={151 + round}")
                    else:
                        neo4j_store.update(name, relearn=round % 3 == 2)
            finally:
                done.set()
            assert all(each.result() >= 0 for each in writers)
        mine.assert_true_links()
    assert neo4j_store.check(name).problems == []


def test_a_node_that_had_a_row_loses_its_live_links_with_it(mine, neo4j_store, name):
    mine.save("taxonomy")
    for _ in range(2):
        mine.link([{"name": "fruit 0", "grams": 2000.0}], CHANGE)
    neo4j_store.curate(name).add("Heavy", "grams>=1000")
    ((node,),) = mine.run("MATCH (n:Mine {name: 'fruit 0'}) REMOVE n:Mine RETURN elementId(n)")
    links = "MATCH (n)-[edge:IN_CONCEPT]->() WHERE elementId(n) = $node RETURN edge"
    assert mine.run(links, node=node)
    neo4j_store.update(name)
    assert not mine.run(links, node=node)
    mine.run("MATCH (n) WHERE elementId(n) = $node DELETE n", node=node)
