import numpy as np
import pytest

import ontostore
from ontostore import InputError, StoreError
from ontostore.store.guard import guarded, read_only
from tests.store.samples import ANIMALS, random_lattice, reading

MATCH = "MATCH (c:Concept {version: $version}) "


@pytest.mark.parametrize(
    "query",
    [
        MATCH + "SET c.size = 0",
        MATCH + "DETACH DELETE c",
        MATCH + "CREATE (:Concept {version: $version})",
        MATCH + "RETURN c; MATCH (n) DELETE n",
        MATCH + "CALL db.labels() YIELD label RETURN label",
        MATCH + "CALL { CREATE (:X) } RETURN c",
        MATCH + "LOAD FROM 'rows.csv' RETURN *",
        MATCH + "load/* */csv FROM 'file:///rows.csv' AS row RETURN row",
        MATCH + "WHERE 1=1LOAD FROM 'rows.csv' RETURN *",
        MATCH + "WHERE c.size > 1. LOAD FROM 'rows.csv' RETURN *",
        MATCH + "RETURN apoc.cypher.runFirstColumnSingle('RETURN 1', {})",
        MATCH + "RETURN `apoc.version`()",
        MATCH + "RETURN '\\u0027'",
        f"COPY ({MATCH} RETURN c.id) TO 'out.csv'",
        "ATTACH 'other' AS other // $version",
        "USE system " + MATCH + "RETURN c",
        "SHOW USERS WHERE user = $version",
        "WITH $version AS v TERMINATE TRANSACTIONS 'neo4j-transaction-0' YIELD message RETURN message",
        MATCH + "show/* */settings YIELD name RETURN name",
        MATCH + "CALL () { SHOW TRANSACTIONS YIELD status RETURN status } RETURN status",
        MATCH + "RETURN vector.plugin.embed('text')",
        "",
        "CYPHER 25",
        "CYPHER 25 SHOW USERS WHERE user = $version",
        "CYPHER 25 GRANT ROLE admin TO $version",
        "CYPHER 25 { USE system " + MATCH + "RETURN c }",
        "CYPHER debug=tostring " + MATCH + "RETURN c",
        "LET v = $version CREATE (:Call)",
        "WHEN $version = '' THEN CALL db.labels() YIELD label RETURN label",
        MATCH + "RETURN c NEXT DELETE c",
        MATCH + "WHERE c:Call CALL db.labels() YIELD label RETURN label",
        MATCH + "WHERE c:% SET c:Set",
        MATCH + "WHERE c.size IS :: INTEGER! LOAD CSV FROM 'file:///rows.csv' AS row RETURN row",
        MATCH + "WITH 1 AS as LOAD FROM 'rows.csv' RETURN *",
        MATCH + "WITH c, c AS with WITH c, with CALL db.labels() YIELD label RETURN label",
        MATCH + "WHERE 1 = c.as LOAD FROM 'rows.csv' RETURN *",
        MATCH + "FOREACH (x IN [1] | SET c.size = x)",
        MATCH + "WHERE 1_000LOAD FROM 'rows.csv' RETURN *",
    ],
)
def test_the_guard_refuses_all_but_a_read(query):
    with pytest.raises(InputError):
        guarded(query)


@pytest.mark.parametrize(
    "query", ["MATCH (c) RETURN c", "MATCH (c) RETURN '$version'", "MATCH (c) RETURN c // $version"]
)
def test_a_query_without_the_version_is_shown_the_form(query):
    with pytest.raises(InputError, match=r"\{version: \$version\}"):
        guarded(query)


def test_a_column_may_be_called_like_a_command():
    query = MATCH + "RETURN c.show AS terminate, c.label AS show"
    assert guarded(query) == query


@pytest.mark.parametrize(
    "query",
    [
        "CYPHER 5 MATCH (n:Call) RETURN n",
        "cypher runtime = slotted MATCH (n:Call) RETURN n",
        "MATCH (:Call&Set)-[:USE|LOAD]->(n:Show&!(Copy|Drop)) WHERE n:!Merge RETURN n",
        "MATCH (n:Show WHERE n:Create OR n IS Delete) RETURN n",
        "MATCH (call:Call)-[use]->(copy) WHERE call IS NOT NULL RETURN call LIMIT 1_000",
        "MATCH (call:Call) RETURN call.length AS load ORDER BY load DESC",
        "MATCH (n:Call) WITH count(n) AS set RETURN $limit + size([set]), set",
        "CYPHER 25 LET kind = 'x' MATCH (n:Call) FILTER n.kind = kind RETURN n",
        "CYPHER 25 { MATCH (n:Call) RETURN n UNION MATCH (n:Set) RETURN n }",
        "CYPHER 25 WHEN true THEN MATCH (n:Call) RETURN n",
        "CYPHER 25 FILTER true MATCH (n:Call) RETURN n NEXT RETURN n",
    ],
)
def test_neo4j_runs_reads_whose_names_are_keywords(neo4j_store, driver, name, query):
    assert read_only(query) == query
    if query.startswith("CYPHER 25") and driver.get_server_info().agent.startswith("Neo4j/5."):
        return
    with reading(neo4j_store.save(name, random_lattice(0))) as reader:
        assert len(reader.run_users_query(query, {"limit": 1}, 30)) == ("count" in query)


def test_a_parameter_or_a_column_may_be_called_like_a_clause(store, name):
    query = MATCH + "WHERE c.number < $load RETURN count(c) AS copy"
    assert store.save(name, ontostore.build(ANIMALS)).query(query, {"load": 2}) == [{"copy": 2}]


def test_neo4js_built_in_functions_are_allowed(neo4j_server, neo4j_location, name):
    # The `graph` functions name other databases.
    for function in neo4j_server.cypher("SHOW BUILT IN FUNCTIONS YIELD name WHERE NOT name STARTS WITH 'graph.'"):
        assert guarded(f"RETURN {function['name']}($version)")
    with ontostore.connect(neo4j_location) as store:
        query = "RETURN vector.similarity.cosine([1, 0], [0, 1]) AS similarity, $version AS version"
        assert store.save(name, random_lattice(0)).query(query) == [{"similarity": 0.5, "version": f"{name}@1"}]


@pytest.mark.parametrize("before", ["", "WITH $version AS v "])
@pytest.mark.parametrize(
    "command",
    [
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0' YIELD message AS x RETURN x",
        "SHOW SETTINGS YIELD name RETURN name",
    ],
)
def test_neo4j_runs_no_command_even_without_the_guard(neo4j_location, name, before, command):
    with ontostore.connect(neo4j_location) as store:
        stored = store.save(name, random_lattice(0))
        with reading(stored) as reader, pytest.raises(InputError, match=r"read-only|Invalid input"):
            reader.run_users_query(before + command, {}, 10)


def test_keywords_in_text_are_only_text(store, name):
    stored = store.save(name, ontostore.build(ANIMALS))
    query = MATCH + "WHERE c.label <> 'DELETE; // LOAD FROM' /* SET */ AND c.size >= $least RETURN count(c) AS `set`;"
    assert stored.query(query, {"least": 9}) == [{"set": 2}]


def test_a_query_sees_only_its_version(store, name):
    first, second = store.save(name, random_lattice(0)), store.save(name, random_lattice(1))
    for stored in (first, second):
        assert stored.query(MATCH + "RETURN count(c) AS n") == [{"n": stored.counts.concepts}]


def test_sums_and_paths_look_the_same_on_both_engines(store, name):
    stored = store.save(name, ontostore.build(ANIMALS))
    assert stored.query(MATCH + "WHERE c.number < 2 RETURN sum(c.size) AS total") == [{"total": 23}]
    (row,) = stored.query("MATCH p = (:Concept {version: $version, number: 1})-[:SUBCONCEPT_OF]->(:Concept) RETURN p")
    assert [step.get("label") for step in row["p"]] == ["lays_eggs", None, "everything"]


def test_columns_are_named_as_they_were_written(store, name):
    stored = store.save(name, ontostore.build(ANIMALS))
    query = MATCH + "RETURN DISTINCT count(c), max(c.size) AS `the top`, min(coalesce(c.size,  1)) LIMIT 1"
    assert stored.query(query) == [{"count(c)": 41, "the top": 14, "min(coalesce(c.size,  1))": 0}]
    assert stored.query(r"MATCH (n {version: $version}) RETURN count(n), 'C:\\u0027' AS path") == [
        {"count(n)": 41 + 14 + 11, "path": r"C:\u0027"}
    ]


def test_parameters_are_taken_or_refused_alike(store, name):
    stored = store.save(name, ontostore.build(ANIMALS))
    query = MATCH + "WHERE c.size IN $sizes RETURN count(c) AS n"
    assert stored.query(query, {"sizes": {np.int64(9), 14}}) == [{"n": 2}]
    for bad in ([1, "a"], [10**30], object()):
        with pytest.raises(InputError, match="'sizes'"):
            stored.query(query, {"sizes": bad})


def test_a_mistake_in_a_query_is_bad_input(store, name):
    with pytest.raises(InputError, match=r"(?i)nobody"):
        store.save(name, random_lattice(0)).query(MATCH + "RETURN nobody")


def test_an_endless_query_is_stopped(store, name):
    stored = store.save(name, random_lattice(0))
    nodes = ", ".join(f"({letter}:Concept {{version: $version}})" for letter in "abcdef")
    with pytest.raises(StoreError, match="time limit"):
        stored.query(f"MATCH {nodes} WHERE a.size + b.size + c.size + d.size + e.size + f.size < 0 RETURN 1", timeout=1)
    assert stored.query(MATCH + "RETURN count(c) > 0 AS alive") == [{"alive": True}]


def test_the_engines_refuse_a_write_even_without_the_guard(store, name):
    stored = store.save(name, random_lattice(0))
    with reading(stored) as reader, pytest.raises(InputError, match="read-only"):
        reader.run_users_query(MATCH + "SET c.size = 0", {}, 10)
    assert store.check(name).problems == []
