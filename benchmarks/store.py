"""Whole commands against bare loads of the same nodes and edges, and classification against a plain scan. The bare
embedded load is `COPY` from Arrow tables that are already in memory. The plain Neo4j load is `UNWIND` in batches of
10,000, with edges that find their ends by a unique key. A new mushroom is a stored row with two values changed.
Neo4j is 5.26 Community on the same machine, warmed by one load before any is timed.
"""

import os
import random
import shutil
import sys
import tempfile
from pathlib import Path

import ontostore
from benchmarks.baselines import bare_embedded_load, plain_neo4j_load
from benchmarks.measure import best_time, duration, run_process, table
from ontostore.kinds import graph_of
from tests.neo4j_server import start_server

ANIMALS = Path(__file__).parent.parent / "examples" / "animals.csv"
ONTOSTORE = [sys.executable, "-m", "ontostore"]

PLAIN_SCAN = """
WITH $B AS B
MATCH (c:Concept) WHERE all(x IN c.intent WHERE x IN B)
  AND NOT EXISTS { MATCH (d:Concept)-[:SUBCONCEPT_OF]->(c) WHERE all(x IN d.intent WHERE x IN B) }
RETURN c.id AS id
"""


def new_mushrooms(source: Path, count: int) -> list[list[str]]:
    rng = random.Random(0)
    stored = [line.split() for line in source.read_text().splitlines()]
    values = [sorted(set(column)) for column in zip(*stored, strict=True)]
    varying = [place for place, choices in enumerate(values) if len(choices) > 1]
    rows = [list(rng.choice(stored)) for _ in range(count)]
    for row in rows:
        for place in rng.sample(varying, 2):
            row[place] = rng.choice([value for value in values[place] if value != row[place]])
    return rows


def line(what: str, ours: float, baseline: float, target: str, speed_up: bool = False) -> list[object]:
    ratio = f"{baseline / ours:.0f} times as fast" if speed_up else ours / baseline
    return [what, duration(ours), duration(baseline), ratio, target]


def classifying(location: str, source: Path) -> tuple[float, float]:
    """Seconds per object: ours, with whole answers, and the scan's."""
    rows = new_mushrooms(source, 200)
    with ontostore.connect(location) as store:
        ours, answers = best_time(lambda: list(map(store.get("mushroom").classify, rows)), 2)
        graph = store.get("mushroom").graph
        scan, found = best_time(lambda: [graph.ask(PLAIN_SCAN, B=row) for row in rows[:20]], 1)
    for answer, expected in zip(answers, found, strict=False):
        assert {concept.id for concept in answer.concepts} == {row["id"] for row in expected}
    return ours / 200, scan / 20


def start_up(folder: Path) -> list[list[object]]:
    store = ["--store", folder / "tiny"]
    commands = {
        "import": [sys.executable, "-c", "import numpy, ladybug"],
        "build": [*ONTOSTORE, "build", ANIMALS, *store],
        "classify": [*ONTOSTORE, "classify", "animals", "--row", "covering=fur", "--row", "weight_kg=3", *store],
    }
    rounds = [{name: run_process(command).seconds for name, command in commands.items()} for _ in range(9)]
    best = {name: min(each[name] for each in rounds) for name in commands}
    return [
        line(f"`{name}` of a tiny file ÷ `import numpy, ladybug`", best[name], best["import"], "at most 4")
        for name in ("build", "classify")
    ]


def embedded(source: Path, folder: Path) -> list[list[object]]:
    graph = graph_of(ontostore.build(source).model)
    location = folder / "store"
    builds, loads = [], []
    for _ in range(7):
        shutil.rmtree(location, ignore_errors=True)
        builds.append(run_process([*ONTOSTORE, "build", source, "--store", location]))
        loads.append(bare_embedded_load(graph, folder))
    seconds, peak = min(each.seconds for each in builds), max(each.peak_mb for each in builds)
    return [
        line(f"embedded: `build mushroom.dat`, in {peak:.0f} MB ÷ bare load", seconds, min(loads), "at most 1.5, 1 GB"),
        line("embedded: a new mushroom, against the scan", *classifying(str(location), source), "25", True),
    ]


def on_neo4j(source: Path, folder: Path) -> list[list[object]]:
    graph = graph_of(ontostore.build(source).model)
    server = start_server(folder / "neo4j")
    os.environ["NEO4J_PASSWORD"] = server.password
    try:
        with ontostore.connect(server.url) as store:
            store.save("warming", ontostore.build(source, min_support=10))
            store.drop("warming")
            small = store.save("animals", ontostore.build(ANIMALS))

            def ask_small() -> float:
                return best_time(lambda: [small.classify({"flies", "aquatic"}) for _ in range(100)], 10).seconds / 100

            alone = min(ask_small(), ask_small())
            build = run_process([*ONTOSTORE, "build", source, "--store", server.url]).seconds
            beside = ask_small()
            store.drop("animals")
        ours, scan = classifying(server.url, source)
        plain = plain_neo4j_load(graph, server)
    finally:
        server.stop()
    return [
        line("Neo4j: `build mushroom.dat` ÷ plain load", build, plain, "at most 1.0"),
        line("Neo4j: a new mushroom, against the scan", ours, scan, "100", True),
        line("Neo4j: a small lattice beside mushroom ÷ alone", beside, alone, "at most 1.5"),
    ]


def run(data: Path | None) -> str:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows = start_up(folder)
        if data:
            source = data / "transactions" / "mushroom.dat"
            rows += embedded(source, folder) + on_neo4j(source, folder)
    return table(["measure", "ours", "baseline", "ratio", "target"], rows)
