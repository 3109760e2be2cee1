"""`sql` on real databases, against `classify`."""

import os
import sqlite3

import duckdb
import numpy as np
import psycopg
import pyarrow as pa
import pytest
import sqlglot
from psycopg import sql
from sqlglot.dialects import DIALECTS

import ontostore
from ontostore.export.rules.sql import prediction
from tests.conftest import EXAMPLES
from tests.neo4j_server import NoServerError
from tests.postgres_server import postgres
from tests.printed.tables import answers_of, curated, new_rows
from tests.vocabulary.samples import GARDEN

TABLE = 'my "rows".x; --'
ARGUMENT = '"my ""rows"".x; --"'
ANSWERS = ["concept_ids", "concept_labels", "prediction"]
TYPES = {"string": "text", "double": "float8", "float": "real", "int64": "bigint", "int32": "int", "bool": "boolean"}
TYPES |= {"date32[day]": "date", "timestamp[us]": "timestamp", "timestamp[us, tz=UTC]": "timestamptz"}


@pytest.fixture(scope="session")
def postgres_address():
    try:
        with postgres() as address:
            yield address
    except NoServerError as reason:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(reason))


def in_duckdb(table, query):
    with duckdb.connect() as connection:
        connection.execute("SET TimeZone = 'Asia/Kolkata'")
        connection.register(TABLE, table)
        result = connection.sql(query)
        return result.columns, result.select(
            ", ".join(f"#{n + 1}" for n in range(table.num_columns, len(result.columns)))
        ).fetchall()


def in_postgres(address, table, query):
    with psycopg.connect(address) as connection:
        name = sql.Identifier(TABLE)
        columns = (
            sql.Identifier(each.name) + sql.SQL(f" {TYPES.get(str(each.type), 'text[]')}") for each in table.schema
        )
        connection.execute(sql.SQL("CREATE TEMPORARY TABLE {} ({})").format(name, sql.SQL(", ").join(columns)))
        with connection.cursor().copy(sql.SQL("COPY {} FROM STDIN").format(name)) as copy:
            for row in table.to_pylist():
                copy.write_row(list(row.values()))
        result = connection.execute(query)
        return [each.name for each in result.description], [row[table.num_columns :] for row in result]


@pytest.fixture(params=["duckdb", "postgres"])
def asked(request):
    """The names of the columns, and each row's answers."""
    if request.param == "duckdb":
        return lambda ontology, table: in_duckdb(table, ontology.sql(ARGUMENT))
    address = request.getfixturevalue("postgres_address")
    return lambda ontology, table: in_postgres(address, table, ontology.sql(ARGUMENT, "postgres"))


@pytest.fixture(scope="module", params=range(2))
def ontology(request, tmp_path_factory):
    with ontostore.connect(tmp_path_factory.mktemp("store")) as store:
        yield curated(store, "it", request.param)


@pytest.mark.parametrize("other_types", [False, True])
def test_it_gives_what_classify_gives(ontology, asked, other_types):
    table = new_rows(ontology.version, other_types)
    (columns, found), expected = asked(ontology, table), answers_of(ontology, table)
    assert columns == [*table.column_names, *ANSWERS]
    for row, ours, wanted in zip(table.to_pylist(), found, expected, strict=True):
        assert ours == wanted, row
    assert len({id for ids, _, _ in expected for id in ids}) > 15
    assert len({label for _, _, label in expected}) == 3


@pytest.mark.parametrize(
    ("columns", "recipe", "new"),
    [
        ({"x": ["X", None, None]}, {}, ["x", None, ""]),
        ({"x": ["ja", "nein", None]}, {}, ["JA", " nein", None, "NA"]),
        ({"x": ["01", "02", "10"]}, {"type": "category"}, [1.0, 10.0, 3.0, None]),
        ({"x": ["mW", "MW", "kW"]}, {}, ["mW", "MW ", "mw", "KW"]),
        ({"x": ["Straße", "ΟΔΟΣ", "etc."]}, {}, ["STRASSE", "οδος", "Etc", "=x"]),
        ({"x": ["Salt &amp; oil;Tea", "Tea", "Rice"]}, {"type": "tags"}, ["Salt &amp; oil|rice", "Salt & oil", "NA"]),
        ({"x": ["['a b', 'c']", "['c']", "['d']"]}, {}, ['["c", "d"]', "[]", "['A B']"]),
        ({"x": ["A/B", "A/C", "D/B"]}, {"type": "path", "separator": "/"}, ["a / b", "D > B/Z", "/A/C/", "N/A", "AB"]),
        ({"x": [["A", "B"], ["A", "C"], ["D", "B"]]}, {"type": "path"}, [["A", "B"], ["D"], []]),
        ({"x": [1, 5, -999]}, {"missing": ["-999"]}, [-999, -998, 5, None]),
    ],
)
def test_it_reads_a_column_as_the_stored_one_was_read(asked, columns, recipe, new):
    rows = pa.table({"x": columns["x"] * 8, "y": ["p", "q", "r"] * 8})
    ontology = ontostore.taxonomy(rows, id="", label="y", by=["x"], recipe={"columns": {"x": recipe}})
    table = pa.table({"n": range(len(new)), "x": new})
    # One at a time, since how a new spelling is read may depend on the others beside it.
    expected = [answers_of(ontology, table.slice(row, 1))[0] for row in range(len(new))]
    assert asked(ontology, table)[1] == expected
    assert len({str(each) for each in expected}) > 1


def test_many_paths_and_a_name_that_is_taken(asked):
    rows = pa.table(
        {"prediction": [f"Aisle {each // 33} > Shelf {each // 6}" for each in range(330)], "y": ["p", "p", "q"] * 110}
    )
    ontology = ontostore.taxonomy(rows, id="", label="y", by=["prediction"])
    table = rows.add_column(0, "n", [list(range(330))])
    columns, found = asked(ontology, table)
    assert (columns[-1], ontology.counts.concepts > 45) == ("prediction (2)", True)
    assert found == answers_of(ontology, table)


def test_a_database_without_arrays_or_patterns_gets_text(run):
    run("taxonomy", EXAMPLES / "fruit.csv", "--label", "kind")
    with ontostore.connect() as store, sqlite3.connect(":memory:") as connection:
        store.curate("fruit").add("heavy", "weight_g>=140")
        frame, fruit = duckdb.read_csv(EXAMPLES / "fruit.csv").df(), store.get("fruit")
        frame.to_sql("fruit", connection, index=False)
        found = connection.execute(run("sql", "fruit", "--table", "fruit", "--dialect", "sqlite").out).fetchall()
        expected = fruit.classify_table(frame).select(["concept ids", "concepts", "prediction"]).to_pylist()
    assert [row[-3:] for row in found] == [tuple(each.values()) for each in expected]


def test_every_dialect_reads_its_own_query_or_says_why_not():
    ontology, refused = ontostore.taxonomy(EXAMPLES / "fruit.csv", label="kind", max_concepts=4), set()
    for dialect in map(str.lower, DIALECTS):
        try:
            query = ontology.sql("shop.fruit", dialect)
        except ontostore.InputError:
            refused.add(dialect)
        else:
            assert sqlglot.parse_one(query, dialect).named_selects[-3:] == ANSWERS, dialect
    assert refused.isdisjoint({"bigquery", "clickhouse", "databricks", "mysql", "snowflake", "trino", "tsql"})


def test_what_has_no_sql_says_why(run, monkeypatch):
    run("build", EXAMPLES / "animals.csv")
    run("import", GARDEN)
    run("taxonomy", EXAMPLES / "fruit.csv", "--label", "kind")
    monkeypatch.setattr(prediction, "_MOST_LABELS", 2)
    for words, reason in {
        ("animals",): "Only a taxonomy",
        ("garden",): "curate define",
        ("fruit", "--dialect", "postgress"): "Did you mean 'postgres'",
        ("fruit",): "--no-prediction",
    }.items():
        assert reason in run("sql", *words, "--table", "t", status=2).err
    assert "shop.products" in run("sql", "fruit", "--table", "a..b", "--no-prediction", status=2).err
    assert "prediction" not in run("sql", "fruit", "--table", "t", "--no-prediction", "--json").json["query"]


@pytest.mark.parametrize("label", [None, "kind"])
def test_a_plain_tree_with_gaps(asked, label):
    rows = duckdb.read_csv(EXAMPLES / "fruit.csv").df()
    ontology = ontostore.taxonomy(rows, label=label)
    gappy = rows[list(ontology.schema.kinds)].mask(lambda each: np.random.default_rng(0).random(each.shape) < 0.2)
    table = pa.Table.from_pandas(gappy.assign(n=0))
    table = table.cast(
        pa.schema((each.name, pa.string() if "string" in str(each.type) else each.type) for each in table.schema)
    )
    assert asked(ontology, table)[1] == [each[: 3 if label else 2] for each in answers_of(ontology, table)]


def test_no_column_of_the_table_hides_an_answer():
    rows = duckdb.read_csv(EXAMPLES / "fruit.csv").df().rename(columns={"skin": "Prediction"})
    ontology = ontostore.taxonomy(rows, label="kind")
    expected = [(each.prediction,) for each in ontology.classify_all(rows)]
    earlier = rows.assign(**{"prediction (2)": "stale", "Concept_IDs": "stale"})
    found = duckdb.sql(ontology.sql("earlier"))
    assert (found["prediction (2)"].fetchall(), len(found.columns)) == (expected, len(earlier.columns) + 1)
