"""Rows that are compared by their texts and paths, and labels that list tags or paths."""

import math
import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import ontostore
from ontostore.classify.confidence import calibration_error
from ontostore.kinds.approximate import lookup
from ontostore.kinds.approximate.clusters import Tree, clusters
from ontostore.kinds.approximate.matrices import sizes
from ontostore.model.sets import Sets
from ontostore.similarity.distance import points_of
from ontostore.similarity.points import Points
from ontostore.similarity.word_search import WordSearch
from ontostore.similarity.word_weights import told_by_words
from ontostore.text.tokens import with_those_above, words_in

TOPICS = {
    "Garden > Tools": ["spade", "rake", "hoe", "shears", "trowel", "Gießkanne"],
    "Garden > Seeds": ["tulip", "basil", "sunflower", "radish", "thyme", "семена"],
    "Kitchen > Pans": ["skillet", "wok", "saucepan", "griddle", "lid", "poêle"],
}
FILLERS = ["new", "the", "with", "for", "large", "small", "fine", "best", *(f"x{number}" for number in range(60))]
TYPES = {"title": "text", "notes": "text", "aisle": "path", "price": "number"}


def products(count, seed=0, gaps=0.0, strays=0.0):
    rng = random.Random(seed)

    def product(number):
        topic = rng.choice(list(TOPICS))
        row = {
            "title": " ".join(rng.sample(TOPICS[topic], 2) + rng.sample(FILLERS, rng.randint(1, 4))),
            "notes": ", ".join(rng.sample(FILLERS, 3)),
            "aisle": " > ".join(rng.choice(["North", "South"]) for _ in range(rng.randint(1, 3))),
            "price": rng.randrange(100) + 0.5,
        }
        row = {name: None if rng.random() < gaps else value for name, value in row.items()}
        return {
            "name": f"p{seed}-{number}",
            **row,
            "sort": rng.choice(list(TOPICS)) if rng.random() < strays else topic,
        }

    return pd.DataFrame(map(product, range(count)))


def learnt(frame, label="category", similarity=None, **options):
    types = {name: kind for name, kind in (TYPES | {"sort": label}).items() if name in frame and kind}
    recipe = {"columns": {name: {"type": kind} for name, kind in types.items()}, "similarity": similarity or {}}
    frame = frame if label else frame.drop(columns="sort")
    return ontostore.approximate(frame, id="name", label=label and "sort", recipe=recipe, **options)


def records(frame):
    return [{name: value for name, value in row.items() if pd.notna(value)} for row in frame.to_dict("records")]


def plain_distance(row, other, features):
    total = weight = 0
    for feature in (each for each in features if each.column in row):
        ours, theirs = row[feature.column], other.get(feature.column)
        if feature.of_words:
            split = words_in if TYPES[feature.column] == "text" else lambda path: with_those_above([path])
            ours, theirs = set(split(ours)), set(split(theirs)) if theirs else set()
            masses = dict(zip(feature.levels, feature.masses, strict=True))
            shared, first, second = (
                sum(masses.get(word, feature.rare_mass) for word in words) for words in (ours & theirs, ours, theirs)
            )
            term = 1 - (shared and shared / math.sqrt(first * second))
        else:
            term = feature.mean_distance if theirs is None else abs(ours - theirs) / np.ptp(feature.scale)
        total, weight = total + feature.weight * term, weight + feature.weight
    return total / weight


@pytest.mark.parametrize("seed", range(3))
def test_neighbours_are_the_nearest_by_the_plain_definition(seed):
    frame = products(60, seed, gaps=0.1 * seed)
    ontology = learnt(frame)
    features, usable = ontology.model.similarity.features, Points.of(ontology.model.table, ontology.model.similarity)
    stored = [row for row, point in zip(records(frame), usable.point_of, strict=True) if point >= 0]
    new = [row | {"price": 50} for row in records(products(20, seed + 10, gaps=0.2))]
    for row, answer in zip(new, ontology.classify_all(new), strict=True):
        expected = sorted(plain_distance(row, other, features) for other in stored)[:3]
        assert [each.distance for each in answer.neighbours] == pytest.approx(expected, rel=1e-3, abs=1e-6)


@pytest.mark.parametrize("columns", [["title"], list(TYPES)])
def test_the_shortlist_finds_nearly_all_that_the_exact_search_does(columns):
    model = learnt(products(700, gaps=0.05)[["name", *columns, "sort"]]).model
    points = Points.of(model.table, model.similarity)
    exact = WordSearch(points).nearest(None, 8)
    for rows in (None, points.encoded):
        found = WordSearch(points, exact_points=0).nearest(rows, 8)
        assert all(len(set(line)) == 8 for line in points_of(found).tolist())
        assert np.mean(np.abs((found >> 32) - (exact >> 32))[:, :4] < 8) > 0.95


def test_what_a_word_tells_is_the_plain_mean_over_pairs_of_rows():
    rng = random.Random(0)
    texts, labels = ([set(rng.sample(range(5), rng.randint(1, 2))) for _ in range(80)] for _ in range(2))
    labels = [{0} if 0 in text else own for text, own in zip(texts, labels, strict=True)]
    held = Sets.of(labels).to_dense(5).astype(float)
    apart, counts = held - held.mean(axis=0), np.bincount(Sets.of(texts).members)
    expected = []
    for word, count in enumerate(counts):
        rows = [row for row, text in enumerate(texts) if word in text]
        mean = np.mean([apart[one] @ apart[other] for one in rows for other in rows if one != other])
        expected.append(max(mean / held.var(axis=0).sum() * (count - 1) / count, 0) + 0.02)
    assert told_by_words(Sets.of(texts), Sets.of(labels), counts) == pytest.approx(expected)


def test_a_path_that_shares_more_levels_is_nearer():
    paths = ["A > B > C > X > Y > Z", "A > B", "A > Q", "R > B > C > D"]
    ontology = learnt(pd.DataFrame({"name": list("abcd"), "aisle": paths, "sort": "x"}), None, {"nearest": 4})
    assert [each.name for each in ontology.classify({"aisle": "A > B > C > D"}).neighbours] == list("abc")


def test_the_answer_names_the_words_that_counted(run, tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        store.save("shop", learnt(products(150)))
        assert store.check("shop").problems == []
    asked = ("classify", "shop", "--row", "title=The new WOK, never seen", "--store", tmp_path / "store")
    answer = run(*asked, "--json").json
    assert (answer["prediction"], answer["verdict"]) == ("Kitchen > Pans", "certain")
    assert answer["words"][0] == {"word": "wok", "column": "title", "share": pytest.approx(1, abs=0.1)}
    assert sum(each["share"] for each in answer["voters"]) == pytest.approx(1, abs=0.01)
    assert "The words that counted: wok" in run(*asked).out
    code = "import sys, ontostore; ontostore.connect(sys.argv[1]).get('shop').classify({'title': 'wok'})"
    subprocess.run([sys.executable, "-c", f"{code}; assert 'scipy' not in sys.modules", asked[-1]], check=True)


@pytest.mark.parametrize("title", ["nothing known here", "-- !? --"])
def test_a_row_without_a_known_word_is_unknown(title):
    answer = learnt(products(40)[["name", "title", "sort"]]).classify({"title": title})
    assert (answer.verdict, answer.neighbours, answer.words, answer.prediction) == ("unknown", [], [], None)


def test_confidence_is_calibrated_though_rare_words_fit_any_label():
    ontology, new = learnt(products(600, strays=0.4)), products(800, 1, strays=0.4)
    answers = ontology.classify_all(new)
    right = np.array([each.prediction for each in answers]) == new["sort"].to_numpy()
    assert right.mean() > 0.66
    assert calibration_error(np.array([each.confidence for each in answers]), right) < 0.06
    assert not any(each.sure for each in answers)


def test_clusters_are_named_by_their_words_whatever_the_order_of_the_rows():
    frame = products(150)[["name", "title", "sort"]].replace(r" x\d+", "", regex=True)
    first, second = (learnt(rows, None, max_concepts=5) for rows in (frame, frame[::-1]))
    assert (first.model.labels, first.model.ids) == (second.model.labels, second.model.ids)
    named = [
        topic
        for concept in first.concepts
        for topic, words in TOPICS.items()
        if set(words_in(concept.label)) & set(words_in(" ".join(words)))
    ]
    assert sorted(named) == sorted(TOPICS)


@pytest.mark.parametrize("form", ["owl", "skos"])
def test_an_export_has_no_text(form, tmp_path):
    frame = products(40)
    frame["notes"] = [f"ring secret{row}" for row in range(40)]
    frame.loc[:1, "notes"] = ["secretly ill", "secretly away"]
    learnt(frame, None, {"weights": {"notes": 9}}).export(tmp_path / "shop.ttl", form)
    assert "p0-1" in (written := (tmp_path / "shop.ttl").read_text("utf-8"))
    assert "secret" not in written


def test_a_cluster_that_sheds_a_stray_and_then_splits_must_hold_together():
    # Leaves 0 to 3 have four objects each, and leaf 4 has one.
    children = [[], [], [], [], [], [0, 1], [5, 4], [2, 3], [6, 7]]
    tree = Tree(children, np.array([0, 0, 0, 0, 0, 5, 6, 5, 9.0]), np.array([*np.repeat(range(4), 4), 4]))
    assert sizes(clusters(tree, 12, lambda members: False)).tolist() == [4] * 4
    assert sorted(sizes(clusters(tree, 12, lambda members: 0 in members))) == [4, 4, 4, 4, 9]


def test_a_tolerance_compares_words_only_where_it_is_asked_to():
    titles = ["red clay pot", "red clay jug", "blue iron pan"]
    frame = pd.DataFrame({"name": list("abc"), "title": titles, "price": [1.5, 1.5, 1.5], "sort": "x"})
    alone = learnt(frame.drop(columns="price"), None, {"tolerance": 0.5})
    assert alone.model.space.neighbours.lists() == [[0, 1], [0, 1], [2]]
    assert learnt(frame, None, {"tolerance": 0.5}).model.space.neighbours.lists() == [[0, 1, 2]] * 3


def parents(ontology):
    model = ontology.model
    names = {number: values[0] for number, values in model.values.items()}
    return {name: [names.get(each) for each in model.parents[number]] for number, name in names.items()}


def test_the_levels_of_a_path_nest_even_where_they_have_the_same_rows():
    ontology = learnt(products(90), "path")
    assert parents(ontology) == {"Garden": [None], "Kitchen": [None]} | {path: [path.split()[0]] for path in TOPICS}
    assert ontology.model.strict
    assert sorted(ontology.model.values[each][0] for each in ontology.model.contrasted) == sorted(TOPICS)
    assert ontology.classify({"title": "basil and thyme"}).prediction == "Garden > Seeds"


def test_each_tag_of_a_label_is_a_concept_and_the_likeliest_is_predicted():
    frame = products(120)
    frame["sort"] = [[path.split()[-1], *["sale"] * (row % 2)] for row, path in enumerate(frame["sort"])]
    ontology = learnt(frame, "tags")
    assert parents(ontology) == {tag: [None] for tag in ("Pans", "Seeds", "Tools", "sale")}
    assert not ontology.model.strict
    answer = ontology.classify({"title": "spade and rake"})
    assert answer.prediction == "Tools"
    assert answer.confidence > 0.85


def test_added_rows_bring_their_words_and_join_only_their_own_path(tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        before = store.save("shop", learnt(products(60), "path"))
        new = [
            {"name": "sieve", "title": "sieve colander", "aisle": "West", "price": 3, "sort": "Kitchen > Pans"},
            {"name": "apron", "title": "wok apron", "aisle": "North", "price": 3, "sort": "Kitchen"},
        ]
        store.add("shop", new)
        after = store.get("shop")
        assert after.model.ids == before.model.ids
        assert store.check("shop").problems == []
        holders = [values for number, values in after.model.values.items() if 61 in after.model.base[number]]
        assert holders == [("Kitchen",)]
        answer = after.classify({"title": "a colander"})
        assert (answer.prediction, answer.words[0].word) == ("Kitchen > Pans", "colander")


def test_the_printed_query_refuses_where_the_search_is_not_exact(monkeypatch):
    monkeypatch.setattr(lookup, "EXACT_WITH_WORDS", 20)
    assert "with text or paths the limit is 20" in lookup.lookup(learnt(products(30)).model).whole["refusal"]


@pytest.mark.parametrize("similarity", [{}, {"tolerance": 0.35}])
def test_the_printed_query_gives_what_classify_gives(neo4j_store, driver, name, similarity):
    frame = products(70)[["name", "title", "sort"]] if similarity else products(70, gaps=0.15, strays=0.3)
    stored = neo4j_store.save(name, learnt(frame, "path", similarity))
    odd = [
        {"title": "wok"},
        {"title": "unheard of"},
        {"title": "?!"},
        {"title": "GIEßKANNE; hoe, hoe"},
        {"aisle": "North > Up"},
    ]
    rows = [*records(frame[:5]), *records(products(30, 1, gaps=0.3)), *odd]
    rows = [{key: value for key, value in row.items() if key in stored.schema.names} for row in rows]
    query, found = neo4j_store.cypher(name), set()
    for row, answer in zip(rows, stored.classify_all(rows), strict=True):
        ids = [each["id"] for each in driver.execute_query(query, name=name, row=row)[0]]
        assert ids == [each.id for each in answer.concepts], row
        found.update(ids)
    assert len(found) > 2
    assert neo4j_store.check(name).problems == []
