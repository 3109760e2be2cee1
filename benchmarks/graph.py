"""The printed query through a bare driver, and the user's own nodes as a source. Neo4j is 5.26 Community on the same
machine, with a heap of 512 MB. A query's time is the median of calls that alternate with its baseline's, on a warm
server. The user's nodes have eight properties, among them a date and a list.
"""

import datetime as dt
import os
import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import neo4j
import pandas as pd

import ontostore
from benchmarks.measure import duration, run_process, table
from benchmarks.store import new_mushrooms
from ontostore.files import query_beside
from ontostore.kinds.approximate.lookup import MOST_VALUES
from ontostore.store.engines.neo4j import reader
from tests.neo4j_server import JarServer

NODES, BATCH = 100_000, 10_000
Row = dict[str, Any]


def customers(count: int, seed: int) -> list[Row]:
    rng = random.Random(seed)
    return [
        {
            "name": f"customer {number}",
            "age": round(rng.gauss(25 + 8 * group, 5)),
            "spent": round(rng.lognormvariate(3 + group % 3, 0.4), 2),
            "visits": rng.randrange(5 + 10 * (group % 2)),
            "region": "NESW"[group % 4] if rng.random() < 0.8 else rng.choice("NESW"),
            "member": rng.random() < 0.15 * group,
            "joined": dt.date(2010 + 2 * group, 1, 1) + dt.timedelta(rng.randrange(900)),
            "buys": sorted({f"line {(3 * group + rng.randrange(4)) % 18}" for _ in range(3)}),
        }
        for number in range(count)
        for group in [rng.randrange(6)]
    ]


def medians(rows: Sequence[Row], *ways: Callable[[Row], object]) -> list[float]:
    """The first half of the rows warms the server."""
    times: list[list[float]] = [[] for _ in ways]
    for row in rows:
        for way, own in zip(ways, times, strict=True):
            start = time.perf_counter()
            way(row)
            own.append(time.perf_counter() - start)
    return [statistics.median(own[len(rows) // 2 :]) for own in times]


def printed(store: ontostore.Store, session: neo4j.Session, name: str) -> Callable[[Row], object]:
    query = store.cypher(name)
    return lambda row: session.run(query, name=name, row=row).data()


def queries(store: ontostore.Store, session: neo4j.Session, data: Path | None) -> list[list[object]]:
    def line(what: str, ours: float, baseline: float, target: str) -> list[object]:
        return [what, duration(ours), duration(baseline), ours / baseline, target]

    def against_nothing(name: str, rows: list[Row]) -> list[float]:
        return medians(rows, printed(store, session, name), lambda row: session.run("RETURN 1").data())

    new = customers(6_000, 1)
    count = store.save("taxonomy", ontostore.taxonomy(pd.DataFrame(customers(5_000, 0)))).counts.concepts
    lines = [line(f"a taxonomy of {count} concepts ÷ `RETURN 1`", *against_nothing("taxonomy", new), "at most 5")]
    for count, asked in ((500, 400), (MOST_VALUES // 24, 30)):  # Each tag is a value of its own.
        store.save("approximate", ontostore.approximate(pd.DataFrame(customers(count, 0))))
        what = f"an approximate ontology of {count:,} rows, {24 * count:,} values ÷ `RETURN 1`"
        lines.append(line(what, *against_nothing("approximate", new[:asked]), "none"))
    if data:
        source = data / "transactions" / "mushroom.dat"
        numbers = {name: at for at, name in enumerate(store.save("mushroom", ontostore.build(source)).attributes)}
        ours = query_beside(reader.__file__, "walk_down").replace(":Concept", ":OntostoreConcept")
        times = medians(
            [dict.fromkeys(row, True) for row in new_mushrooms(source, 600)],
            printed(store, session, "mushroom"),
            lambda row: session.run(ours, version="mushroom@1", has=[numbers[each] for each in row]).data(),
        )
        lines.append(line("mushroom's lattice ÷ the query that `classify` runs", *times, "at most 1.5"))
    return lines


def on_write(store: ontostore.Store, session: neo4j.Session) -> list[list[object]]:
    """One transaction creates the nodes, and the other also links them and returns their concepts."""
    rows, lines = customers(BATCH, 3), []
    create = "UNWIND $rows AS each CREATE (node:Written) SET node = each"
    for what, options in {"a taxonomy": {}, "a taxonomy with a label": {"label": "region"}}.items():
        stored = store.save("written", ontostore.taxonomy(pd.DataFrame(customers(5_000, 0)), **options))
        rest = store.cypher("written", link=True).partition("\n")[2]
        queries = create, f"{create} WITH 'written' AS name, node, {{}} AS row\n{rest}"
        ways = (lambda _, query=query: session.run(query, rows=rows).values() for query in queries)
        creating, ours = medians([{}] * 16, *ways)
        lines.append([what, stored.counts.concepts, duration(creating), duration(ours), ours / creating, "at most 5"])
        session.run("MATCH (n:Written) CALL (n) { DETACH DELETE n } IN TRANSACTIONS").consume()
    return lines


def linking(url: str, session: neo4j.Session) -> list[list[object]]:
    rows = customers(NODES, 2)
    for start in range(0, NODES, 5_000):
        session.run("UNWIND $rows AS row CREATE (c:Customer) SET c = row", rows=rows[start : start + 5_000]).consume()
    commands = {
        "`taxonomy --cypher … --link`": [
            "taxonomy",
            "--cypher",
            "MATCH (c:Customer) RETURN c",
            "--name",
            "c",
            "--link",
        ],
        "`update`, with no row changed": ["update", "c"],
        "`curate add`, which moves links": ["curate", "add", "c", "Young", "--where", "age<30"],
    }
    lines: list[list[object]] = []
    for what, words in commands.items():
        done = run_process([sys.executable, "-m", "ontostore", *words, "--store", url])
        linked = session.run("MATCH (c:Customer) WHERE EXISTS { (c)-[:IN_CONCEPT]->() } RETURN count(c)").value()[0]
        lines.append([what, duration(done.seconds), f"{done.peak_mb:.0f} MB", linked])
    return lines


def run(data: Path | None) -> str:
    with tempfile.TemporaryDirectory() as folder:
        server = JarServer(folder)
        server.heap, os.environ["NEO4J_PASSWORD"] = "512m", server.password
        server.start({})
        try:
            server.wait_until_ready()
            with (
                ontostore.connect(server.url) as store,
                neo4j.GraphDatabase.driver(server.url, auth=("neo4j", server.password)) as driver,
                driver.session(database="neo4j") as session,
            ):
                written = on_write(store, session)
                linked, asked = linking(server.url, session), queries(store, session, data)
        finally:
            server.stop()
    return "\n\n".join(
        [
            table(["the printed query for", "ours", "baseline", "ratio", "target"], asked),
            table([f"{BATCH:,} new nodes in", "concepts", "creating", "and linking", "ratio", "target"], written),
            table([f"on {NODES:,} of the user's nodes", "time", "our memory", "nodes linked"], linked),
        ]
    )
