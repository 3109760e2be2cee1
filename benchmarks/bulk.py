"""Whole commands on a generated table of 12 numbers, 6 categories and a label, in a taxonomy unless another kind is
named. A peer reads the file with pandas, predicts with scikit-learn and writes a file; its start-up and fitting are
left out, and ours are not. Each time is the best of three, and a build is timed once. On Neo4j, a change's time is the
median: of the first 90 in one Python process, and of the last ten as commands.
"""

import os
import shutil
import sys
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import ontostore
from benchmarks.history import megabytes
from benchmarks.measure import Finished, best_time, duration, run_process, table
from tests.neo4j_server import start_server

NUMBERS, CATEGORIES = [f"x{each}" for each in range(12)], [f"c{each}" for each in range(6)]


def rows(count: int, seed: int) -> pd.DataFrame:
    """Ten overlapping groups, which five labels share. Every seed draws from the same groups."""
    shape, chance = np.random.default_rng(7), np.random.default_rng(seed)
    groups, words = chance.integers(10, size=count), np.array([f"sort {letter}" for letter in "abcdefg"])
    columns = {name: chance.normal(shape.normal(20, 3, 10)[groups], 2).round(3) for name in NUMBERS}
    for name in CATEGORIES:
        usual = shape.integers(len(words), size=10)[groups]
        columns[name] = words[np.where(chance.random(count) < 0.5, usual, chance.integers(len(words), size=count))]
    return pd.DataFrame(columns | {"label": np.array([f"class {letter}" for letter in "vwxyz"])[groups % 5]})


class Bench:
    def __init__(self, folder: Path, store: str) -> None:
        self.folder, self.store = folder, store

    def file(self, name: str, frame: pd.DataFrame) -> Path:
        frame.to_csv(path := self.folder / f"{name}.csv", index=False)
        return path

    def command(self, *words: str | Path) -> Finished:
        return run_process([sys.executable, "-m", "ontostore", *words], env={"ONTOSTORE_STORE": self.store})

    def classified(self, name: str, path: Path) -> Finished:
        output, runs = self.folder / "answers.csv", []
        for _ in range(3):
            output.unlink(missing_ok=True)
            runs.append(self.command("classify", name, path, "-o", output))
        return min(runs)

    def changed(self, *words: str | Path) -> tuple[float, float]:
        """The time of a change to the store as it is now, and by what share that grows."""
        shutil.copytree(self.store, before := self.folder / "before")
        times = []
        for _ in range(3):
            times.append(self.command(*words).seconds)
            growth = megabytes(Path(self.store)) / megabytes(before) - 1
            shutil.rmtree(self.store)
            shutil.copytree(before, self.store)
        shutil.rmtree(before)
        return min(times), growth

    def peer(self, predictor: DecisionTreeClassifier | KNeighborsClassifier, known: pd.DataFrame, path: Path) -> float:
        # Categories are read as such and encoded by pandas, which is faster than by scikit-learn.
        types = {name: known[name].astype("category").dtype for name in CATEGORIES}
        low, high = known[NUMBERS].min(), known[NUMBERS].max()

        def encoded(frame: pd.DataFrame) -> np.ndarray:
            scaled = (frame[NUMBERS] - low) / (high - low)
            return np.hstack((scaled, pd.get_dummies(frame[CATEGORIES])), dtype=np.float32)

        predictor.fit(encoded(known.astype(types)), known["label"])

        def file_to_file() -> None:
            chances = predictor.predict_proba(encoded(pd.read_csv(path, dtype=types)))
            answers = {"prediction": predictor.classes_[chances.argmax(axis=1)], "confidence": chances.max(axis=1)}
            pd.DataFrame(answers).round(4).to_csv(self.folder / "theirs.csv")

        return best_time(file_to_file).seconds


def line(what: str, ours: float, baseline: float, target: str) -> list[object]:
    return [what, duration(ours), duration(baseline), ours / baseline, target]


def of_a_million(bench: Bench) -> list[list[object]]:
    frame = rows(1_000_000, 0)
    path = bench.file("long", frame)
    build = bench.command("taxonomy", path, "--label", "label").seconds
    ours = bench.classified("long", path)
    tree = bench.peer(DecisionTreeClassifier(max_leaf_nodes=30), frame[:50_000], path)
    added, growth = bench.changed("add", "long", bench.file("one", rows(1, 1)))
    curated, _ = bench.changed("curate", "add", "long", "large", "--where", "x0>=25")
    reading = min(bench.command("recipe", path).seconds for _ in range(3))
    frame.loc[500_000, "x0"] += 1
    updated, _ = bench.changed("update", "long", bench.file("long", frame))
    return [
        line(f"`classify -o` of a million rows, in {ours.peak_mb:.0f} MB ÷ a tree", ours.seconds, tree, "1.5, 800 MB"),
        line(f"`add` of a row to a million, with {growth:.2%} more space ÷ building", added, build, "0.15, 1%"),
        line("`curate add` at a million rows ÷ building", curated, build, "0.2"),
        line("`update` of one corrected row in a million ÷ `recipe`, which reads the file", updated, reading, "1.5"),
    ]


def of_ten_thousand(bench: Bench) -> list[list[object]]:
    known = rows(10_000, 0)
    path, new = bench.file("known", known), bench.file("new", rows(10_000, 1))
    bench.command("build", path, "--name", "compiling", "--min-support", "3%", "--label", "label")
    build = bench.command("build", path, "--name", "lattice", "--label", "label").seconds
    lattice = bench.classified("lattice", new)
    bench.command("approximate", path, "--name", "approximate", "--label", "label")
    ours = bench.classified("approximate", new).seconds
    return [
        line(f"10,000 rows in a lattice, in {lattice.peak_mb:.0f} MB ÷ building it", lattice.seconds, build, "1"),
        *(
            line(
                f"10,000 rows in an approximate ontology of 10,000 ÷ neighbours by {metric} distance",
                ours,
                bench.peer(KNeighborsClassifier(12, metric=metric), known, new),
                "2",
            )
            for metric in ("manhattan", "euclidean")
        ),
    ]


def on_neo4j(folder: Path) -> list[list[object]]:
    server = start_server(folder / "neo4j")
    os.environ["NEO4J_PASSWORD"] = server.password
    bench, new = Bench(folder, server.url), rows(100, 1)

    def nodes() -> int:
        return server.cypher("MATCH (n) RETURN count(n) AS n")[0]["n"]

    try:
        build = bench.command("taxonomy", bench.file("long", rows(100_000, 0)), "--label", "label").seconds
        before = nodes()
        with ontostore.connect(server.url) as store:
            in_python = [
                best_time(lambda row=row: store.add("long", [row]), 1).seconds for row in new[:90].to_dict("records")
            ]
        in_shell = [
            bench.command("add", "long", bench.file("one", new[row : row + 1])).seconds for row in range(90, 100)
        ]
        growth = nodes() / before - 1
    finally:
        server.stop()
    what = f"Neo4j, 100,000 rows: a one-row `add`, of 100 that bring {growth:.1%} more nodes ÷ building"
    return [
        line(what, median(in_shell), build, "0.1, 10%"),
        line("the same from Python", median(in_python), build, "0.1"),
    ]


def run(data: Path | None) -> str:
    with tempfile.TemporaryDirectory() as name:
        bench = Bench(folder := Path(name), str(Path(name, "store")))
        lines = of_a_million(bench) + of_ten_thousand(bench) + on_neo4j(folder)
    return table(["measure", "ours", "baseline", "ratio", "target, at most"], lines)
