"""Reading from the user's own nodes in Neo4j, linking them, and edges that last."""

import datetime as dt
import itertools
import zipfile

import pytest

import ontostore
from ontostore import Cypher, InputError
from ontostore.store.engines.neo4j import shared as neo4j_shared
from ontostore.store.engines.neo4j.lease import Lease
from tests.store.samples import ANIMALS, by_label, fruit
from tests.store.users_nodes import LEARNERS, Mine


@pytest.fixture
def mine(driver, neo4j_store, name):
    return Mine(driver, neo4j_store, name)


def test_neo4j_nodes_give_typed_columns(mine, neo4j_store):
    mine.run(
        "UNWIND range(1, 12) AS i CREATE (:Mine:Odd {name: 'n' + i, ripe: CASE WHEN i % 2 = 0 THEN true END, "
        "picked: date('2020-01-01') + duration({days: i}), at: point({x: i % 3, y: 2.5}), embedding: [0.5, 0.25 * i], "
        "keeps: duration({minutes: i * i}), uses: ['jam', 'pie'][..i % 3]})"
        "-[:FROM]->(:Farm {name: 'farm ' + i % 2, acres: 1.5 * i})"
    )
    query = f"MATCH (n:{mine.label}:Odd)-->(f) RETURN n, f.acres, collect(f) AS farms"
    table = ontostore.taxonomy(Cypher(query, neo4j_store)).model.table
    assert table.schema.kinds == {
        **dict.fromkeys(["at.x", "at.y", "keeps", "f.acres"], "number"),
        **{"picked": "date", "ripe": "cross", "uses": "tags", "farms": "tags"},
    }
    columns = {column.name: column for column in table.columns}
    assert (table.schema.id, table.schema.reasons) == ("name", {"embedding": "vectors"})
    assert (columns["farms"].words, columns["ripe"].missing.sum()) == (("farm 0", "farm 1"), 6)
    assert columns["picked"].values.min() == dt.datetime(2020, 1, 2, tzinfo=dt.UTC).timestamp()
    plain = ontostore.build(Cypher(f"MATCH (n:{mine.label}) WHERE NOT n:Odd RETURN n.name, n.grams", neo4j_store))
    assert plain.schema.names == ["grams", "name"]


@pytest.mark.parametrize(
    "query",
    [
        "MATCH (n:Mine) SET n.grams = 0 RETURN n",
        "LOAD CSV FROM 'file:///x.csv' AS line RETURN line",
        "CALL db.labels() YIELD label RETURN label",
        "MATCH (n:Mine) RETURN m",
        "MATCH (n:Mine) WHERE false RETURN n",
    ],
)
def test_neo4j_refuses_a_query_that_is_no_read_of_rows(neo4j_store, query):
    with pytest.raises(InputError, match=r"read-only|not defined|no rows"):
        ontostore.build(Cypher(query, neo4j_store))


@pytest.mark.parametrize("kind", LEARNERS)
def test_neo4j_links_stay_true_through_every_change(mine, neo4j_store, name, kind):
    before = mine.run("MATCH (n:Mine) RETURN labels(n), properties(n) ORDER BY n.name")
    mine.save(kind)
    mine.assert_true_links()
    assert mine.run("MATCH (n:Mine) RETURN labels(n), properties(n) ORDER BY n.name") == before

    # Other nodes with the same rows, which may get the old ones' element ids.
    mine.run("MATCH (n:Mine) DETACH DELETE n")
    mine.create(fruit(30)[::-1])
    assert not neo4j_store.update(name).changed
    mine.assert_true_links()

    mine.run("MATCH (n:Mine {name: 'fruit 0'}) SET n.grams = 950, n.width = 16, n.kind = 'melon'")
    mine.create(fruit(3, seed=1, first=30))
    assert neo4j_store.update(name).version == 2
    mine.assert_true_links()

    mine.create(fruit(1, seed=2, first=40))
    neo4j_store.add(name, Cypher(f"MATCH (n:{mine.label} {{name: 'fruit 40'}}) RETURN n"))
    neo4j_store.remove(name, ["fruit 1"])
    mine.assert_true_links(absent=["fruit 1"])
    neo4j_store.revert(f"{name}@3")
    mine.assert_true_links()
    neo4j_store.archive(name)
    neo4j_store.drop(f"{name}@5", f"{name}@4", f"{name}@1")
    mine.assert_true_links()
    assert neo4j_store.check(name).problems == []
    neo4j_store.update(name, link=False)
    assert mine.links() == []


def test_neo4j_links_rows_without_names_by_their_values(mine, neo4j_store, name):
    mine.save(id="", ignore=["name"])
    neo4j_store.curate(name).add("Heavy", where=["grams>=850"])
    heavy = "MATCH (n:Mine)-[:IN_CONCEPT]->(:Term {label: 'Heavy'}) RETURN n.name ORDER BY n.name"
    assert mine.run(heavy) == mine.run("MATCH (n:Mine) WHERE n.grams >= 850 RETURN n.name ORDER BY n.name") != []
    neo4j_store.save(
        name, ontostore.taxonomy(fruit(30).assign(width=range(30, 0, -1), grams=0.5), id="", ignore=["name"])
    )
    assert mine.links() == []


def test_neo4j_links_no_node_that_took_anothers_place(mine, neo4j_store, name):
    learnt = ontostore.taxonomy(Cypher(mine.query, neo4j_store))
    mine.run("MATCH (n:Mine {name: 'fruit 0'}) SET n = {name: 'a stone'}")
    mine.run("MATCH (n:Mine {name: 'fruit 1'}) SET n.visits = 1")
    assert any("1 node changed" in note for note in neo4j_store.save(name, learnt, link=True).notes)
    mine.assert_true_links(absent=["a stone"])


def test_neo4j_links_only_when_asked_and_able(mine, neo4j_store, name, run):
    mine.save(link=None)
    assert mine.links() == []
    store = ("--store", neo4j_store.location)
    assert "--cypher" in run("build", ANIMALS, "--link", *store, status=2).err
    values = ("--cypher", f"MATCH (n:{mine.label}) RETURN n.name, n.grams", "--name", name)
    assert "node in every row" in run("taxonomy", *values, "--link", *store, status=2).err
    assert "up to date" in run("update", name, "--link", *store).out
    mine.assert_true_links()
    assert len(run("classify", name, "--cypher", mine.query, "--json", *store).json_lines) == 30


def test_neo4j_the_next_writer_finishes_interrupted_links(mine, neo4j_store, name, monkeypatch):
    mine.save("lattice")
    link, calls = neo4j_shared.draw, itertools.count()

    def dying(*arguments):
        if next(calls) == 1:
            raise KeyboardInterrupt
        return link(*arguments)

    monkeypatch.setattr(neo4j_shared, "_LINKS_PER_BATCH", 7)
    monkeypatch.setattr(neo4j_shared, "draw", dying)
    with pytest.raises(KeyboardInterrupt):
        neo4j_store.remove(name, ["fruit 2"])
    assert len({version for _, _, version in mine.links()}) == 2
    neo4j_store.drop(f"{name}@1")
    mine.assert_true_links(absent=["fruit 2"])


def test_neo4j_a_users_edge_outlives_versions(mine, neo4j_store, name, run):
    mine.save()
    curator = neo4j_store.curate(name)
    curator.add("Heavy", where=["grams>=850"])
    curator.add("Hefty", where=["grams>=800"])
    mine.run("MATCH (t:Term {ontology: $name, label: 'Heavy'}) CREATE (:Mine:Note)-[:ABOUT]->(t)")
    about = "MATCH (:Mine:Note)-[:ABOUT]->(t) RETURN t.label, t.deprecated, t.replaced_by, [(t)-->(c) | c.version]"
    neo4j_store.add(name, fruit(2, first=50))
    curator.edit("Heavy", label="Big")
    assert neo4j_store.drop(f"{name}@1", f"{name}@2") == [f"{name}@1", f"{name}@2"]
    assert list(mine.run(about)[0]) == ["Big", False, None, [f"{name}@1+"]]
    curator.retire("Big", replaced_by="Hefty")
    assert list(mine.run(about)[0]) == ["Big", True, by_label(neo4j_store.get(name), "Hefty").id, []]

    neo4j_store.get(f"{name}@3").query("RETURN $version")  # Rebuilds that version's own graph.
    mine.run("MATCH (c:Concept {version: $name + '@3', number: 0}) CREATE (:Mine:Note)-[:SAW]->(c)")
    store = ("--store", neo4j_store.location)
    assert "@3 was not archived" in run("archive", name, *store).err
    assert "1 edge of yours" in run("drop", f"{name}@3", *store, status=2).err
    with pytest.raises(InputError, match=r"deletes 2 edges of yours.*yes=True"):
        neo4j_store.drop(name)
    assert len(mine.run("MATCH (:Mine:Note)-[edge]->() RETURN edge")) == 2
    neo4j_store.drop(name, yes=True)
    assert mine.run("MATCH (t:Term {ontology: $name}) RETURN t") == []
    assert mine.run("MATCH (n:Mine) RETURN count(n), sum(COUNT { (n)--() })")[0].values() == [32, 0]


@pytest.mark.parametrize("kind", ["taxonomy", "approximate"])
def test_every_lasting_concept_has_a_term(store, name, kind):
    first = store.save(name, LEARNERS[kind](fruit()))
    first.label(first.model.ids[1], "Ours")
    latest = store.save(name, LEARNERS[kind](fruit(40, seed=3), ignore=["kind", "width"]))
    terms = latest.query(
        "MATCH (t:Term {ontology: $ontology}) OPTIONAL MATCH (t)-[:LATEST]->(c:Concept) "
        "RETURN t.id AS id, t.label AS label, t.deprecated AS deprecated, c.id AS concept"
    )
    now, gone = (dict(zip(each.model.ids, each.labels, strict=True)) for each in (latest, first))
    assert gone.keys() - now.keys()
    assert {term["id"]: (term["label"], term["deprecated"], term["concept"]) for term in terms} == {
        id: (label, id not in now, id if id in now else None) for id, label in (gone | now).items()
    }


def test_neo4j_as_a_source_has_its_own_password(mine, neo4j_server, name, run, monkeypatch, tmp_path):
    url, read = neo4j_server.url, ("--cypher", mine.query, "--name", name)
    assert "--source" in run("taxonomy", *read, status=2).err
    assert "ONTOSTORE_SOURCE_PASSWORD" in run("taxonomy", *read, "--source", url, status=1).err
    monkeypatch.setenv("ONTOSTORE_SOURCE_PASSWORD", neo4j_server.password)
    assert "must be the source" in run("taxonomy", *read, "--source", url, "--link", status=2).err
    run("taxonomy", *read, "--source", url)
    mine.create(fruit(1, first=30))
    assert run("update", name, "--json").json["counts"]["objects"] == 31

    run("dump", name, "-o", tmp_path / "a.dump")
    with zipfile.ZipFile(tmp_path / "a.dump") as dump:
        assert url.encode() in dump.read("manifest.json")
    assert not any(
        neo4j_server.password.encode() in each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()
    )
    run("restore", tmp_path / "a.dump", "--name", "copy")
    assert "Nothing was sent" in run("update", "copy", status=2).err
    assert "up to date" in run("update", "copy", "--source", url).out
    assert "up to date" in run("update", "copy").out


@pytest.mark.parametrize("killed_at", [0, 1, 3])
def test_neo4j_migration_completes_what_format_1_stored(mine, neo4j_store, name, monkeypatch, killed_at):
    stored = mine.save("approximate", link=None)
    query, row = neo4j_store.cypher(name), {"grams": 9, "width": 2, "kind": "cherry"}
    mine.run("MATCH (c:Concept {version: $name + '@1', number: 1}) CREATE (:Mine:Note)-[:SAW]->(c)")
    mine.run(
        "MATCH (n:OntostoreTerm|OntostoreLookup|OntostoreColumn|OntostorePoint|OntostoreMigration) "
        "WHERE n.ontology = $name OR n.of = $name + '@1' "
        "OR n.name IN ['0002_terms', '0003_segments', '0004_term_index'] DETACH DELETE n"
    )
    mine.run("MATCH (o:OntostoreOntology {name: $name}) REMOVE o.settled")
    assert neo4j_store.check(name).problems == []
    with pytest.raises(InputError, match="migrate"):
        neo4j_store.cypher(name)

    commit, calls = Lease.commit_once, itertools.count()

    def dying(*arguments):
        if next(calls) == killed_at:
            raise KeyboardInterrupt
        return commit(*arguments)

    monkeypatch.setattr(Lease, "commit_once", dying)
    with pytest.raises(KeyboardInterrupt):
        neo4j_store.migrate()
    neo4j_store.migrate()
    assert [each["id"] for each in mine.run(query, row=row)] == [each.id for each in stored.classify(row).concepts]
    assert len(mine.run("MATCH (:Term {ontology: $name})-[:LATEST]->(c) RETURN c")) == stored.counts.concepts
    assert len(mine.run("MATCH (:Mine:Note)-[:SAW]->(c:Concept) RETURN c")) == 1
    assert neo4j_store.check(name).problems == []
