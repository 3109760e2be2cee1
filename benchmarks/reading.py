"""Generated CSV files of a million rows and 20 columns are read, typed, cut and turned into a context, beside
`pandas.read_csv`, which only reads them. pandas has its defaults, but for the last file's delimiter and decimal
mark; with them, pandas 3.1 reads a long file on several threads. Each time is the best of three.
The mixed table has eight columns of measurements, three of counts, five of categories, three of crosses and one of
dates, with one measurement in fifty missing. The others replace one of its columns, or change its spelling.

The second table is for 12 numbers, 6 categories and a label. It times the whole `recipe` command beside that of release
0.1.0, which needs a git clone and `pip install ftfy`; and reading the file as new rows, with the process's peak memory.
"""

import io
import shutil
import subprocess
import sys
import tarfile
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from benchmarks.measure import best_time, duration, run_process, table
from ontostore.model.context import Context
from ontostore.model.recipe import Recipe
from ontostore.model.table import Table
from ontostore.prepare import apply_scaling, fit_scaling
from ontostore.read import read_data

ROWS = 1_000_000
FIRST_RELEASE = "0a16c17"
NEW_ROWS = """
import sys, time
from ontostore.read import read_data, read_recipe, read_rows
recipe = read_recipe(label="label")
schema = read_data(sys.argv[1], recipe).schema
start = time.perf_counter()
read_rows(sys.argv[2], schema, recipe)
print(time.perf_counter() - start)
"""


def mixed_columns(rows: int) -> dict[str, pa.Array]:
    random = np.random.default_rng(0)

    def words(choices: list[str]) -> pa.Array:
        return pa.array(choices).take(random.integers(len(choices), size=rows))

    columns = {}
    for index in range(8):
        values = random.normal(100, 30, rows).round(1 + index % 4)
        columns[f"measure_{index}"] = pa.array(values, mask=random.random(rows) < 0.02)
    for index in range(3):
        columns[f"count_{index}"] = pa.array(random.integers(5 * 100**index, size=rows))
    for index in range(5):
        columns[f"kind_{index}"] = words([f"sort {letter}" for letter in "abcdefghijkl"[: 4 + 2 * index]])
    for index in range(3):
        columns[f"flag_{index}"] = words(["yes", "no"])
    columns["seen"] = pa.array(np.datetime64("2015-01-01") + random.integers(3650, size=rows))
    return columns


def read_and_scale(path: Path, recipe: Recipe) -> Context:
    rows = read_data(path, recipe)
    assert isinstance(rows, Table)
    return apply_scaling(rows, fit_scaling(rows, recipe))


def labelled_columns(rows: int, decimals: int) -> dict[str, np.ndarray]:
    random = np.random.default_rng(0)
    groups = random.integers(8, size=rows)
    columns = {}
    for index in range(12):
        columns[f"x{index}"] = random.normal(random.normal(20, 3, 8)[groups], 2).round(decimals)
    for index in range(6):
        columns[f"c{index}"] = np.array([f"v{value}" for value in range(8)])[random.integers(8, size=rows)]
    return columns | {"label": np.array([f"class{group}" for group in range(8)])[groups]}


def first_release(folder: Path) -> Path | None:
    """Its source, if it can be had and run here."""
    if not (shutil.which("git") and find_spec("ftfy")):
        return None
    archive = subprocess.run(["git", "archive", FIRST_RELEASE], cwd=Path(__file__).parents[1], capture_output=True)
    if archive.returncode:
        return None
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder


def recipe_seconds(path: Path, source: Path) -> float:
    return min(run_process([sys.executable, "-m", "ontostore", "recipe", path], cwd=source).seconds for _ in range(5))


def whole_commands() -> str:
    names = {"name": np.array([f"item{row}" for row in range(ROWS)])}
    results = []
    with tempfile.TemporaryDirectory() as folder:
        path, start, release = Path(folder, "table.csv"), Path(folder, "start.csv"), first_release(Path(folder, "0.1"))
        for title, first, decimals in ("3 decimals", {}, 3), ("3 decimals, names", names, 3), ("6 decimals", {}, 6):
            frame = pd.DataFrame(first | labelled_columns(ROWS, decimals))
            frame.to_csv(path, index=False)
            frame.head(10_000).to_csv(start, index=False)
            ours, theirs = recipe_seconds(path, Path(__file__).parents[1]), release and recipe_seconds(path, release)
            runs = [run_process([sys.executable, "-c", NEW_ROWS, start, path]) for _ in range(3)]
            new_rows = [duration(min(float(each.output) for each in runs)), round(max(each.peak_mb for each in runs))]
            compared = [duration(theirs), ours / theirs] if theirs else ["–", "–"]
            results.append([title, duration(ours), *compared, *new_rows])
    return table(["a million rows", "`recipe`", "in 0.1.0", "ratio (target: 1.5)", "as new rows", "peak MB"], results)


def run(data: Path | None) -> str:
    return f"{beside_pandas()}\n\n{whole_commands()}"


def beside_pandas() -> str:
    mixed = mixed_columns(ROWS)
    names = pa.array([f"item-{row:07}" for row in range(ROWS)])
    named = {"name": names} | {name: values for name, values in mixed.items() if name != "kind_4"}
    commas = {name: pc.replace_substring(values.cast(pa.string()), ".", ",") for name, values in mixed.items()}
    cases = [
        ("mixed", mixed, ",", Recipe()),
        ("mixed, with a label", mixed, ",", Recipe(label="kind_0")),
        ("with a million names", named, ",", Recipe()),
        ("semicolons and decimal commas", commas, ";", Recipe()),
    ]
    results = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        for title, columns, delimiter, recipe in cases:
            options = pyarrow.csv.WriteOptions(delimiter=delimiter, quoting_style="none")
            pyarrow.csv.write_csv(pa.table(columns), path, options)
            decimal = "," if delimiter == ";" else "."
            theirs = best_time(partial(pd.read_csv, path, sep=delimiter, decimal=decimal)).seconds
            ours, context = best_time(partial(read_and_scale, path, recipe))
            assert len(context.objects) == ROWS
            size = f"{path.stat().st_size / 1e6:.0f} MB"
            times = [duration(ours), duration(theirs), ours / theirs]
            results.append([title, size, len(context.attributes), *times])
    headings = ["read and scaled", "pandas.read_csv", "ratio (target: 6)"]
    return table(["table", "size", "attributes", *headings], results)
