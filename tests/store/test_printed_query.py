"""The printed query, through a bare driver, against `classify`."""

import datetime as dt
import os
import random
import re
import shutil
import subprocess
import unicodedata
from pathlib import Path

import pandas as pd
import pytest
from neo4j.exceptions import ClientError

import ontostore
from ontostore import InputError
from ontostore.kinds.approximate import lookup
from ontostore.text.names import clean_name
from tests.conftest import EXAMPLES
from tests.export.reasoner import needs_java
from tests.neo4j_server import jars
from tests.store.samples import ANIMALS, write_context

TOLERANT = {"similarity": {"tolerance": 0.7, "agreement": 0.5}}
KINDS = {
    "lattice": lambda table, recipe: ontostore.build(table, id="name", label="sort", recipe=recipe, min_support=4),
    "taxonomy": lambda table, recipe: ontostore.taxonomy(table, id="name", label="sort", recipe=recipe),
    "approximate": lambda table, recipe: ontostore.approximate(table, id="name", label="sort", recipe=recipe),
    "tolerance": lambda table, recipe: ontostore.approximate(table, id="name", recipe=recipe | TOLERANT),
}


def random_row(rng, number, gaps):
    sort = rng.randrange(3)

    def leaning(values):
        return values[sort] if rng.random() < 0.7 else rng.choice(values)

    row = {
        "weight": round(rng.gauss(10 * sort, 4), 1),
        "legs": leaning([0, 2, 4]),
        "colour": leaning(["red", "dark green", "it's blue", "Ünï"]),
        "size": leaning(["small", "medium", "large"]),
        "flies": leaning([True, False, False]),
        "born": dt.date(2000 + 5 * sort, 1, 1) + dt.timedelta(days=rng.randrange(2500)),
        "seen at": dt.datetime(2024, 1 + sort, 1) + dt.timedelta(seconds=rng.randrange(3_000_000)),
        "eats": sorted({leaning(["fish", "seeds", "long grass", "bugs"]) for _ in range(rng.randrange(4))}),
        "about": f"{leaning(['Purrs', 'BARKS', 'sings'])} at {leaning(['night', 'dawn', 'Süden'])}, {number % 7}",
        "home": leaning(["Land>Wood", "Land>Field>Burrow", "Water>Sea"]),
    }
    row = {column: None if rng.random() < gaps else value for column, value in row.items()}
    return {"name": f"thing {number}", "sort": "abc"[sort], **row}


SPACES = [sign for sign in map(chr, range(0x10000)) if not clean_name(sign) and not "\ud800" <= sign <= "\udfff"]


def untidy(rng, value):
    """The same value, as text that was pasted from somewhere may have it."""
    if isinstance(value, dict):
        return {untidy(rng, key): untidy(rng, each) for key, each in value.items()}
    if isinstance(value, list):
        return [untidy(rng, each) for each in value]
    if not isinstance(value, str) or rng.random() < 0.5:
        return value
    spaced = "".join(word + "".join(rng.choices(SPACES, k=rng.randint(1, 3))) for word in ["", *value.split(" ")])
    return unicodedata.normalize("NFD", spaced.replace("  ", " "))


def variant(rng, row, cuts):
    """The row with a value on a cut, outside the stored range, unseen, or spelt another way."""
    odd = [
        *({"weight": cut} for cut in cuts),
        *({"weight": 1e4}, {"weight": float("nan")}, {"legs": 3}, {"legs": 4.0}, {"legs": -1}),
        *({"colour": "mauve"}, {"colour": " RED"}, {"colour": "NA"}, {"colour": ""}, {"size": "huge"}),
        *({"eats": ["Fish", "rocks", "fish"]}, {"eats": "seeds; bugs"}, {"flies": 1}, {"flies": "no"}),
        *({"born": "2007-03-01"}, {"seen at": "2024-02-01T00:30:00+01:00"}, {"seen at": dt.date(2024, 2, 1)}),
        {"seen at": dt.datetime(2024, 2, 1, 0, 30, tzinfo=dt.UTC)},
        *({"about": "<b>barks</b>&amp;purrs anew"}, {"about": ["sings", "at NIGHT"]}, {"about": "?!"}),
        *({"home": "land>WOOD>Nest"}, {"home": ["Water", "Land > Wood"]}, {"home": "Air"}),
    ]
    return {column: value for column, value in (row | rng.choice(odd)).items() if value is not None}


@pytest.fixture
def ask(neo4j_store, driver, name):
    def ask(row, query=None, ontology=name):
        return [
            dict(each) for each in driver.execute_query(query or neo4j_store.cypher(name), name=ontology, row=row)[0]
        ]

    return ask


def labelled(concepts):
    return [(each["id"], each["label"]) if isinstance(each, dict) else (each.id, each.label) for each in concepts]


@pytest.mark.parametrize(("seed", "kind"), [(0, "approximate"), *((1, kind) for kind in KINDS)])
def test_neo4j_gives_what_classify_gives(neo4j_store, name, ask, kind, seed):
    rng = random.Random(seed)
    rows = [random_row(rng, number, 0.15 * seed) for number in range(90)]
    rows = [{column: untidy(rng, value) for column, value in row.items()} for row in rows]
    recipe = {"columns": {"size": {"order": ["small", "medium", "large"]}, "about": {"type": "text"}}} if seed else {}
    stored = neo4j_store.save(name, KINDS[kind](pd.DataFrame(rows), recipe))
    stored.label(stored.classify(rows[0]).concepts[0].id, "Our own")
    meanings = stored.model.meanings.attributes if hasattr(stored.model, "meanings") else ()
    lows = [each.condition.ends[0] for each in meanings if each.condition.column == "weight"]
    cuts = [low for low in lows if low > float("-inf")]
    new = [variant(rng, random_row(rng, number, rng.choice([0, 0.2, 0.7])), cuts) for number in range(60)]
    query, found = neo4j_store.cypher(name), set()
    asked = [*rows[:10], *(untidy(rng, row) for row in new), {"name": "blank"}]
    for row, answer in zip(asked, stored.classify_all(asked), strict=True):
        expected = labelled(answer.concepts)
        assert labelled(ask(row, query)) == expected, row
        found.update(label for _, label in expected)
    assert "Our own" in found
    assert len(found) > 2
    assert neo4j_store.check(name).problems == []


WORDS = ["two words", "Straße", "ΟΔΟΣ", "kırmızı", "café 😀", "=sum", "a;-b", "'tis", "ﬁne", "etc."]
SPELLINGS = [
    *WORDS,
    *(f"{space}two{space}{space}words{space}" for space in SPACES),
    *("two\r\nwords", "two \u200b words", "tw\u200bo words", "two\u200bwords", "twowords", "two\u2060 words"),
    *("STRASSE", "straẞe", "οδοσ", "Οδος", "KIRMIZI", "Kırmızı", "cafe\u0301\t😀", "cafe\u200b\u0301 😀", "FINE"),
    *("'=sum", "\t'=sum", "''=sum", "a;'-b", "tis", "'TIS", "etc", "ETC.", "ｔｗｏ\u3000ｗｏｒｄｓ"),
    *("\n", "\u200b", "\xa0NA\n", "N\u200bA"),
]


@pytest.mark.parametrize("kind", ["category", "tags"])
def test_neo4j_reads_text_as_classify_does(neo4j_store, name, ask, kind):
    table = pd.DataFrame({"the  word": [[word] if kind == "tags" else word for word in WORDS * 2]})
    stored = neo4j_store.save(name, ontostore.build(table, id="", recipe={"columns": {"the word": {"type": kind}}}))
    values = [*SPELLINGS, *([[each] for each in SPELLINGS] + ["etc. |\ttwo\nwords"] if kind == "tags" else [])]
    query, found = neo4j_store.cypher(name), set()
    for value in values:
        expected = labelled(stored.classify({"the  word": value}).concepts)
        assert labelled(ask({"the  word": value}, query)) == expected, value
        found.update(expected)
    assert len(found) > len(WORDS)


PIECES = [
    *(
        "Mail",
        "e-mail",
        "it's",
        "İstanbul",
        "ISPARTA",
        "ırmak",
        "Straße",
        "ǅak",
        "हिन्दी",
        "cafe\u0301",
        "\u0301",
        "日本語",
    ),
    *("ΟΔΟΣ", "Σ", "ΣΣ", "Α1Σ", "ΑΣ1Α", "ΑΣ\u0301Α", "ʰΣ", "ΑʰΣ", "😀", "❤️", "𐐀𐐁", "x²", "٣4", "a_b", "NA", "'=1"),
    *("<b>", "</p>", '<a href="x">', "<style>p", "a<3", "<", ">", "&amp;", "&eacute;", "&#65;", "&#xE9;", "&lt;i&gt;"),
    *("R&D;", "&nbsp;", "&#128512;", "https://example.org/a", "www.", *" .,;\n\xa0\u200b", *[" "] * 8),
]
LEVELS = ["Garden", "garden", "GARDEN", "Tools", "Pots, large", "Küche", "küche", "New", " ", "Tools "]


@pytest.mark.parametrize(("step", "separator"), [(">", ";"), ("/", "\n")])
def test_neo4j_finds_the_words_and_paths_that_python_finds(neo4j_store, name, driver, step, separator):
    paths = ["Garden > Tools", "Garden > Pots, large", f"Küche > Tools{separator}Garden > Tools", "Küche"]
    table = pd.DataFrame({"about": ["a b", "b c", "a c", "c"], "path": [each.replace(">", step) for each in paths]})
    columns = {"about": {"type": "text"}, "path": {"type": "path", "separator": step}}
    stored = neo4j_store.save(name, ontostore.build(table, id="", recipe={"columns": columns}))
    rng = random.Random(step)

    def cell(make, between):
        items = [make() for _ in range(rng.randint(1, 3))]
        return rng.choice([items, between.join(items), between.join(items), items[0], None, "NA"])

    rows = [
        {
            "about": cell(lambda: "".join(rng.choices(PIECES, k=rng.randrange(9))), " "),
            "path": cell(lambda: rng.choice([step, " > "]).join(rng.choices(LEVELS, k=rng.randint(1, 3))), separator),
        }
        for _ in range(150)
    ]
    start = neo4j_store.cypher(name).partition("\n")[2].partition("WITH name, version, lookup, cells, unseen,\n")[0]
    query = (
        f"UNWIND $rows AS row WITH $name AS name, row {start} RETURN [cell IN cells | [cell.column.name, cell.words]]"
    )
    found = driver.execute_query(query, name=name, rows=rows).records
    read, known = stored.read(rows), set(stored.schema.spellings["path"].words)
    for number, (cells,) in enumerate(found):
        words = dict(cells)
        for column in read.columns:
            value = column.values[number]
            differing = set(words[column.name]) ^ set(column.words_of(column.levels[value]) if value >= 0 else ())
            # How a new level is spelt depends on the other rows that are read with it.
            assert not (differing & known if column.kind == "path" else differing), rows[number]
    assert len(found) == len(rows)


def test_neo4j_takes_a_recipes_number_for_a_gap(neo4j_store, name, ask):
    table = pd.DataFrame({"depth": [-999, *range(20)], "even": [each % 2 == 0 for each in range(21)]})
    stored = neo4j_store.save(name, ontostore.build(table, id="", recipe={"missing": ["-999"]}))
    for depth in (-999, -999.0, -998):
        assert labelled(ask({"depth": depth})) == labelled(stored.classify({"depth": depth}).concepts)
    assert ask({"depth": -999}) == ask({}) != ask({"depth": -998})


@pytest.mark.parametrize("kind", KINDS)
def test_neo4j_has_nothing_to_warn_of(neo4j_store, name, driver, kind):
    rng = random.Random(0)
    table = pd.DataFrame([random_row(rng, number, 0) for number in range(40)])
    neo4j_store.save(name, KINDS[kind](table[["name", "sort", "weight", "legs"]], {}))
    held = driver.execute_query(
        "MATCH (n) WHERE $name IN [n.name, n.ontology] OR $name + '@1' IN [n.of, n.version] "
        "UNWIND [n] + [(n)-[edge]->() | edge] AS each UNWIND keys(each) AS key RETURN collect(DISTINCT key)",
        name=name,
    ).records[0][0]
    # A server remembers the properties of other tests, so those that this version lacks get names that are new to it.
    query = re.sub(
        r"(?<=[a-z]\.)[a-z_]+\b", lambda key: key[0] + "_new" * (key[0] not in held), neo4j_store.cypher(name)
    )
    summary = driver.execute_query(f"EXPLAIN {query}", name=name, row={}).summary
    assert [each.status_description for each in summary.gql_status_objects if each.is_notification] == []


@pytest.mark.parametrize("kind", ["lattice", "taxonomy", "approximate"])
@pytest.mark.parametrize("which", ["true", "c.number = 0", "c.number = 1", "c.number > 1"])
def test_neo4j_notices_deleted_concepts(neo4j_store, name, ask, driver, kind, which):
    rng = random.Random(0)
    rows = [random_row(rng, number, 0) for number in range(40)]
    neo4j_store.save(name, KINDS[kind](pd.DataFrame(rows), {}))
    query = neo4j_store.cypher(name)
    assert ask(rows[0], query)
    driver.execute_query(
        f"MATCH (c:OntostoreConcept) WHERE c.version STARTS WITH $of AND {which} DETACH DELETE c", of=f"{name}@1"
    )
    with pytest.raises(ClientError, match="ontostore check --repair"):
        ask(rows[0], query)


def test_neo4j_takes_a_context_as_crosses(neo4j_store, name, ask, tmp_path):
    rows = {"a": {"all", "x"}, "b": {"all", "y"}, "c": {"all", "x", "y" * 3_000}}
    stored = neo4j_store.save(name, ontostore.build(write_context(tmp_path / "a.cxt", rows)))
    for has in [*rows.values(), {"all", "x", "y"}, {"x"}]:
        assert labelled(ask({"y": False} | dict.fromkeys(has, True))) == labelled(stored.classify(has).concepts)


def test_neo4j_never_gives_a_quiet_wrong_answer(neo4j_store, name, ask):
    rng = random.Random(0)
    table = pd.DataFrame([random_row(rng, number, 0) for number in range(40)])
    neo4j_store.save(name, KINDS["taxonomy"](table, {}))
    query = neo4j_store.cypher(name)
    wrong = {
        "weight": ["heavy", "12 kg", True, [1], float("inf"), dt.date(2020, 1, 1)],
        "colour": [5, True, [["red"]], {"a": 1}],
        "flies": ["perhaps", 2, [True]],
        "born": [2020, "2020", "soon", True, dt.time(1, 2)],
        "eats": [3, [["fish"]], [True]],
        "wieght": [1, None],
    }
    for column, values in wrong.items():
        for value in values:
            with pytest.raises(ClientError, match=f"(value of|no column) {column}"):
                ask({column: value}, query)
    assert ask({"colour": "mauve", "eats": ["fish"]}, query)[0]["unseen"] == ["colour"]
    with pytest.raises(ClientError, match="no ontology nothing"):
        ask({}, query, "nothing")
    with pytest.raises(ClientError, match="a column twice"):
        ask({"colour": "red", "colour ": "dark green"}, query)
    with pytest.raises(ClientError, match="row is null"):
        ask(None, query)
    neo4j_store.save(name, KINDS["lattice"](table, {}))
    with pytest.raises(ClientError, match="another kind"):
        ask({}, query)


def test_neo4j_follows_the_latest_version_under_one_text(neo4j_store, name, ask, run):
    neo4j_store.save(name, ontostore.taxonomy(ANIMALS))
    query, row = run("cypher", name, "--store", neo4j_store.location).out, {"covering": "fur", "weight_kg": 5000}
    before = labelled(ask(row, query))
    neo4j_store.curate(name).add("Giants", where=["weight_kg>=4000"])
    assert "Giants" in [each["label"] for each in ask(row, query)]
    assert neo4j_store.cypher(name).strip() == query.strip()
    neo4j_store.archive(name, keep=1)
    neo4j_store.drop(f"{name}@2")
    assert labelled(ask(row, query)) == before


def test_neo4j_says_what_it_cannot_serve(neo4j_store, name, ask, monkeypatch, run):
    neo4j_store.save(name, ontostore.approximate(ANIMALS))
    query = neo4j_store.cypher(name)
    monkeypatch.setattr(lookup, "MOST_VALUES", 20)
    for source, reason in ((ANIMALS, "the limit is 20"), (EXAMPLES / "colours.json", "not made from a table")):
        neo4j_store.save(name, ontostore.approximate(source))
        with pytest.raises(InputError, match=reason):
            neo4j_store.cypher(name)
        with pytest.raises(ClientError, match=reason):
            ask({}, query)
    run("build", ANIMALS)
    assert "is for Neo4j" in run("cypher", "animals", status=2).err


def test_neo4j_check_finds_a_wrong_cut(neo4j_store, name, driver):
    neo4j_store.save(name, ontostore.build(ANIMALS))
    assert neo4j_store.check(name).problems == []
    driver.execute_query("MATCH (c:OntostoreColumn {of: $of, key: 'weight_kg'}) SET c.lows = [0.0]", of=f"{name}@1")
    assert "printed query" in neo4j_store.check(name).problems[0].what
    neo4j_store.drop(name)
    assert driver.execute_query("MATCH (n {of: $of}) RETURN n", of=f"{name}@1")[0] == []


@needs_java
def test_neo4j_answers_the_manuals_java_program(neo4j_store, name, tmp_path):
    stored = neo4j_store.save(name, ontostore.build(ANIMALS))
    program = re.search(r"(?s)```java\n(.*?)```", (EXAMPLES.parent / "docs/graph.md").read_text("utf-8"))[1]
    (tmp_path / "Classify.java").write_text(program.replace('"animals"', f'"{name}"'), "utf-8")
    (tmp_path / "classify.cypher").write_text(neo4j_store.cypher(name), "utf-8")
    java = shutil.which("java", path=os.environ.get("JAVA_HOME") and Path(os.environ["JAVA_HOME"], "bin"))
    done = subprocess.run(
        [java, "-cp", jars() / "*", "Classify.java"],
        cwd=tmp_path,
        env=os.environ | {"ONTOSTORE_STORE": neo4j_store.location},
        capture_output=True,
        text=True,
    )
    expected = stored.classify({"covering": "fur", "weight_kg": 3.5, "lays_eggs": True}).concepts
    assert done.stdout.split() == [concept.id for concept in expected] != [], done.stderr


def test_neo4j_reads_lists_of_levels_and_entities_as_classify_does(neo4j_store, name, ask):
    levels = [["Toys", "Kites"], ["Toys", "Tops"], ["Books", "Poems", "Short"], ["Books", "Tales"], ["Books", "Poems"]]
    uses = ["Salt &amp; oil, Tea", "Tea", "Salt &amp; oil", "Rice, Tea", "Rice"]
    frame = pd.DataFrame({"shelf": levels * 4, "uses": uses * 4})
    stored = neo4j_store.save(name, ontostore.taxonomy(frame, id="", by=["shelf", "uses"]))
    for shelf in (*levels, ["Books", "Short"], ["Maps", "Kites"], "Toys > Tops", []):
        for row in ({"shelf": shelf, "uses": each} for each in uses[:2]):
            assert labelled(ask(row)) == labelled(stored.classify(row).concepts)
    assert ask({"shelf": '["Toys", "Kites"]'}) == ask({"shelf": levels[0]})
    with pytest.raises(Exception, match="the value of shelf does not fit"):
        ask({"shelf": '[{"name": "Toys"}]'})
