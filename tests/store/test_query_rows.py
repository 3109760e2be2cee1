"""Each type of Neo4j value, as a cell of a table."""

import datetime as dt

import pytest

import ontostore
from ontostore import Cypher, InputError
from tests.store.samples import ANIMALS

LAST_SECOND = dt.datetime(9999, 12, 31, 23, 59, 59, tzinfo=dt.UTC).timestamp()


@pytest.fixture
def table_of(neo4j_store, driver):
    def table_of(value, **options):
        if ("uuid(" in value or "vector(" in value) and driver.get_server_info().agent.startswith("Neo4j/5."):
            pytest.skip("Neo4j 5 lacks this type")
        query = f"UNWIND range(0, 5) AS i RETURN 'n' + i AS name, i % 2 = 0 AS even, {value} AS x"
        return ontostore.build(Cypher(query, neo4j_store), id="name", **options).model.table

    return table_of


@pytest.mark.parametrize(
    ("value", "kind", "first"),
    [
        ("localtime('23:59:59.999999999')", "number", 24),
        ("time('23:59:59.999999999Z')", "number", 24),
        ("time('00:30+01:00')", "number", 23.5),
        ("date('9999-12-31')", "date", LAST_SECOND - 86_399),
        ("date('0001-01-01')", "date", -62_135_596_800),
        ("localdatetime('9999-12-31T23:59:59.999999999')", "date", LAST_SECOND + 1),
        ("datetime('9999-12-31T23:59:59+01:00')", "date", LAST_SECOND - 3600),
        ("datetime('1970-01-01T09:00[Asia/Tokyo]')", "date", 0),
        ("duration({seconds: -1.5})", "number", -1.5),
        ("duration({days: 2, hours: 1})", "number", 49 * 3600),
        ("9223372036854775807 / 2 ^ 60", "number", 8),
    ],
)
def test_neo4j_times_are_read_to_their_ends(table_of, value, kind, first):
    column = table_of(value).columns[-1]
    assert (column.name, column.kind, column.values[0]) == ("x", kind, pytest.approx(first, abs=1e-3, rel=0))


UUIDS = ("00000000-0000-4000-8000-00000000000a", "00000000-0000-4000-8000-00000000000b")


@pytest.mark.parametrize(("form", "kind"), [("{}", "category"), ("[{}]", "tags")])
def test_neo4j_uuids_are_left_out_unless_a_recipe_asks_for_them(table_of, form, kind):
    value = form.format(f"uuid({list(UUIDS)}[i % 2])")
    assert "x" in table_of(value).schema.ignored
    assert table_of(value, recipe={"columns": {"x": {"type": kind}}}).columns[-1].words == UUIDS


@pytest.mark.parametrize(
    ("value", "words"),
    [
        ("[['a', 'b'][..i], ['c'], null]", ("a", "b", "c")),
        ("[{tag: 'a'}, null, {tag: 'b'}][..i]", ("a", "b")),
        ("[date('2020-01-01'), localtime('23:59:59.999999999')][..i]", ("23:59:59.999999", "2020-01-01")),
    ],
)
def test_neo4j_lists_are_read_as_words(table_of, value, words):
    assert table_of(value).columns[-1].words == words


@pytest.mark.parametrize("value", ["vector([1, i], 2, INTEGER)", "[[0.5, i]]", "[vector([1, i], 2, INTEGER)]"])
def test_neo4j_vectors_are_ignored_by_name(table_of, value):
    assert table_of(value).schema.reasons == {"x": "vectors"}


def test_neo4j_bytes_are_ignored_by_name(neo4j_store, driver, name):
    driver.execute_query("UNWIND range(0, 5) AS i CREATE (:Photo {album: $name, i: i, x: $x})", name=name, x=b"\xff")
    photos = Cypher(f"MATCH (n:Photo {{album: '{name}'}}) RETURN n.i % 2 AS odd, n.x", neo4j_store)
    assert ontostore.build(photos).schema.reasons == {"x": "bytes"}


@pytest.mark.parametrize(
    "value",
    ["date('+10000-01-01')", "[localdatetime('-0044-03-15T12:00')]", "date('0000-12-31')", "{x: date('+10000-01-01')}"],
)
def test_neo4j_a_date_out_of_range_is_bad_input(table_of, value):
    with pytest.raises(InputError, match=r"'x' holds .* years 1 to 9999"):
        table_of(value)


def test_neo4j_a_date_out_of_range_is_named_in_a_node_and_in_an_answer(neo4j_store, driver, name):
    driver.execute_query("CREATE (:Contract {name: $name, ends: date('+10000-01-01')})", name=name)
    with pytest.raises(InputError, match="years 1 to 9999"):
        ontostore.build(Cypher(f"MATCH (n:Contract {{name: '{name}'}}) RETURN n", neo4j_store))
    with pytest.raises(InputError, match="'ends' holds"):
        neo4j_store.save(name, ontostore.build(ANIMALS)).query("RETURN $version, [date('+10000-01-01')] AS ends")


def test_neo4j_a_lattice_keeps_the_tags_that_one_row_has(neo4j_store, name):
    query = "UNWIND range(0, 149) AS i RETURN 'user ' + i AS name, ['team ' + i % 5, 'own ' + i] AS grants"
    stored = neo4j_store.save(name, ontostore.build(Cypher(query, neo4j_store)))
    assert len(stored.attributes) == 155
    assert stored.find({"grants=own 7"}).members == ["user 7"]
