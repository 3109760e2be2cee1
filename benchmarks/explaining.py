"""Factors, reducts and stability beside their peers, from data in memory, each at its best of three on warm code.

GreConD is written here from its paper, on Python's integers as sets of bits. scikit-rough's greedy heuristic gives one
reduct, so ours is asked for one too. caspailleur gives only the margin Δ, where ours gives the bounds as well. Those
two need scikit-learn 1.5, and `ONTOSTORE_BENCHMARK_PEERS` names the Python of an environment that has them. The
target is a ratio of at most 0.5.
"""

import json
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import ontostore
from benchmarks.measure import best_time, duration, run_process, table
from ontostore.implications.reducts import codes_of
from ontostore.kinds.taxonomy.factors.covering import Budget, fewest
from ontostore.model.context import bits_of, places_of_bits
from ontostore.model.recipe import Recipe
from ontostore.read import read_data


def grecond(matrix: np.ndarray) -> int:
    rows, columns = list(map(bits_of, matrix)), list(map(bits_of, matrix.T))
    left, count = columns.copy(), 0
    while any(left):
        extent, intent, covered = (1 << len(rows)) - 1, 0, 0
        while True:
            best = None
            for column in (each for each, own in enumerate(left) if own & extent and not intent >> each & 1):
                members, shared = extent & columns[column], -1
                for row in places_of_bits(members).tolist():
                    shared &= rows[row]
                if (
                    gain := sum((left[each] & members).bit_count() for each in places_of_bits(shared).tolist())
                ) > covered:
                    best, covered = (members, shared), gain
            if best is None:
                break
            extent, intent = best
        for each in places_of_bits(intent).tolist():
            left[each] &= ~extent
        count += 1
    return count


def _matrices(data: Path | None) -> dict[str, np.ndarray]:
    rng, found = np.random.default_rng(0), {}
    for path in sorted(data.glob("permissions/*.csv")) if data else ():
        context = read_data(path, Recipe(pairs=True))
        found[path.stem] = context.rows.to_dense(len(context.attributes))
    for name in ("zoo", "vote", "soybean") if data else ():
        context = ontostore.build(data / "tables" / f"{name}.csv", aoc=True).model.context
        found[name] = context.rows.to_dense(len(context.attributes))
    found["60 planted roles"] = (rng.random((2_000, 60)) < 0.05) @ (rng.random((60, 500)) < 0.03)
    return found | {"random, 40% crosses": rng.random((60, 30)) < 0.4}


def _factors(name: str, matrix: np.ndarray) -> list[object]:
    ours, found = best_time(lambda: fewest(matrix, matrix, int(matrix.sum()), Budget(time.monotonic() + 5, 2_000)))
    theirs, count = best_time(lambda: grecond(matrix), 1)
    shape = " × ".join(f"{each:,}" for each in matrix.shape)
    return [name, shape, len(found.extents), found.least, count, duration(ours), duration(theirs), ours / theirs]


def _peer(work: str, **arrays: np.ndarray) -> tuple[float, list[int]]:
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "arrays.npz"), **arrays)
        command = [
            os.environ["ONTOSTORE_BENCHMARK_PEERS"],
            "-I",
            Path(__file__).with_name("rough_peers.py"),
            work,
            path,
        ]
        return tuple(json.loads(run_process(command).output))


def _reducts(path: Path) -> list[object]:
    ontology = ontostore.build(path, label=pd.read_csv(path, nrows=0).columns[-1], min_support="90%")
    ours, found = best_time(lambda: ontology.reducts(max_reducts=1))
    rows = ontology.model.table
    theirs, reduct = _peer("reduct", x=np.array(list(codes_of(ontology.model)[0].values())).T, y=rows.label.values)
    size = f"{len(found.reducts[0])}{', proved' * found.smallest}"
    return [
        path.stem,
        f"{found.rows:,} × {len(found.losses)}",
        size,
        len(reduct),
        duration(ours),
        duration(theirs),
        ours / theirs,
    ]


def _stability(name: str, ontology: ontostore.Ontology) -> list[object]:
    model, width = ontology.model, len(ontology.attributes)
    concepts = np.arange(model.empty_bottom or len(model.parents))
    ours, (low, high, margins) = best_time(lambda: model.stability(concepts).T)
    columns = model.context.rows.to_dense(width).T
    theirs, deltas = _peer("margins", columns=columns, intents=model.intents.take(concepts).to_dense(width))
    exact, differing = f"{(low == high).mean():.1%}", int((margins != deltas).sum())
    return [
        name,
        len(concepts),
        exact,
        f"{(high - low).max():.3f}",
        differing,
        duration(ours),
        duration(theirs),
        ours / theirs,
    ]


def run(data: Path | None) -> str:
    header = ["factors of", "size", "ours", "at least", "GreConD's", "our time, up to 5 s", "its time", "ratio"]
    parts = [table(header, [_factors(*each) for each in _matrices(data).items()])]
    if data and os.environ.get("ONTOSTORE_BENCHMARK_PEERS"):
        tables = [data / "tables" / f"{name}.csv" for name in ("zoo", "vote", "wine", "soybean", "segment", "mushroom")]
        header = ["reduct of", "size", "our columns", "scikit-rough's", "our time", "its time", "ratio"]
        parts.append(table(header, map(_reducts, tables)))
        header = ["stability in", "concepts", "exact", "widest bounds", "other Δ", "our time", "caspailleur's", "ratio"]
        parts.append(table(header, [_stability(path.stem, ontostore.build(path)) for path in tables]))
    return "\n\n".join(parts)
