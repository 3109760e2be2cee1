"""The printed SQL on ten million rows in DuckDB, beside copying the columns that it uses. Both write a table, in a
database file and in memory. The rows are drawn from a small table, and the target is at most five times the copy.
Then the same check as the tests make on DuckDB and PostgreSQL, on a local Spark.
"""

import os
import sys
import tempfile
from functools import partial
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow.parquet as pq

import ontostore
from benchmarks.graph import customers
from benchmarks.measure import best_time, duration, table
from tests.printed.tables import answers_of, curated, new_rows

ROWS = 10_000_000


def _sources(data: Path | None) -> dict[str, tuple[pd.DataFrame, dict, int]]:
    """Each with its options, and how many rows it is repeated to."""
    made = pd.DataFrame(customers(20_000, 0))
    found = {"customers": (made, {}, ROWS), "customers, by region": (made, {"label": "region"}, ROWS)}
    for name, label in {"titanic": "survived", "segment": "class", "mushroom": "class", "penguins": "species"}.items():
        if data:
            frame = duckdb.read_csv(data / "tables" / f"{name}.csv", na_values=["", "NA", "?"]).df()
            label = next((each for each in frame if each.lower() == label), frame.columns[-1])
            found[name] = frame.drop(columns=label), {}, ROWS
            found[f"{name}, by {label}"] = frame, {"label": label}, ROWS
    if data:
        found["debian's summaries, as text"] = (
            pd.read_csv(data / "catalogues" / "debian.csv")[["summary"]],
            {},
            ROWS // 10,
        )
    return found


def _timed(connection: duckdb.DuckDBPyConnection, frame: pd.DataFrame, rows: int, query: str) -> tuple:
    """The seconds of the copy and of the query, and the answers for the frame's own rows."""
    connection.register("few", frame.assign(place=range(len(frame))))
    repeated = f"range({rows}) JOIN few ON place = hash(range) % {len(frame)}"
    connection.execute("SET enable_progress_bar = false")
    connection.execute(f"CREATE TABLE many AS SELECT few.* EXCLUDE (place) FROM {repeated}")
    times = [
        best_time(partial(connection.execute, f"CREATE OR REPLACE TABLE result AS {each}"), 2).seconds
        for each in ("SELECT * FROM many", query)
    ]
    connection.execute("CREATE OR REPLACE TABLE many AS SELECT * FROM few")
    return *times, connection.sql(query).order("place").df()


def _in_duckdb(name: str, frame: pd.DataFrame, options: dict, rows: int) -> list[object]:
    ontology = ontostore.taxonomy(frame, **options)
    query = ontology.sql("many")
    used = sorted({each["column"] for concept in ontology.concepts for each in concept.rule})
    figures = []
    with tempfile.TemporaryDirectory() as folder:
        for database in (f"{folder}/rows.duckdb", ":memory:"):
            with duckdb.connect(database) as connection:
                copying, ours, found = _timed(connection, frame[used], rows, query)
                figures += [duration(ours), ours / copying]
    expected = ontology.classify_table(frame).to_pandas()
    differs = found["concept_ids"].map(" | ".join) != expected["concept ids"]
    if "prediction" in expected:
        differs |= found["prediction"] != expected["prediction"]
    counts = [rows, len(used), ontology.counts.concepts]
    return [name, *counts, *figures, int(differs.sum())]


def _in_spark() -> str:
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    settings = {"driver.host": "127.0.0.1", "driver.bindAddress": "127.0.0.1", "ui.enabled": "false"}
    settings |= {"sql.session.timeZone": "Asia/Kolkata", "driver.memory": "3g", "ui.showConsoleProgress": "false"}
    rows = differing = 0
    with tempfile.TemporaryDirectory() as folder, ontostore.connect(folder) as store:
        builder = SparkSession.builder.master("local[2]").config("spark.sql.warehouse.dir", folder)
        with builder.config(map={f"spark.{key}": value for key, value in settings.items()}).getOrCreate() as spark:
            for seed in range(10, 14):
                ontology, new = curated(store, f"it{seed}", seed), new_rows(seed, seed % 4 > 1)
                pq.write_table(new, path := f"{folder}/{seed}.parquet")
                spark.read.parquet(path).createOrReplaceTempView("new")
                found = spark.sql(ontology.sql("new", "spark"))
                assert found.columns[:-3] == new.column_names
                answers = found.orderBy("n").select("concept_ids", "concept_labels", "prediction").collect()
                for row, ours, wanted in zip(new.to_pylist(), answers, answers_of(ontology, new), strict=True):
                    rows, differing = rows + 1, differing + (tuple(ours) != wanted)
                    if tuple(ours) != wanted:
                        print(row, ours, wanted, file=sys.stderr)
            return f"On Spark {spark.version}, {differing} of {rows:,} random rows differed from `classify`."


def run(data: Path | None) -> str:
    header = [
        "table",
        "rows",
        "columns used",
        "concepts",
        "in a file",
        "÷ copy",
        "in memory",
        "÷ copy",
        "answers that differ",
    ]
    lines = [_in_duckdb(name, *source) for name, source in _sources(data).items()]
    return f"{table(header, lines)}\n\nThat was DuckDB {duckdb.__version__}. {_in_spark()}"
