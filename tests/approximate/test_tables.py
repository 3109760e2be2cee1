"""The space, the clusters and the names that a table gets."""

import re
from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest

import ontostore
import ontostore.rough
from ontostore.model.recipe import Recipe
from ontostore.model.table import Table
from ontostore.read import read_data, read_recipe, read_rows
from ontostore.similarity.distance import points_of
from ontostore.similarity.points import Points
from ontostore.similarity.search import nearest_points
from tests.approximate import definitions as plain

COLUMNS = {"grade": {"order": ["low", "middle", "high"]}, "topics": {"type": "tags", "separator": ";"}}
RECIPE = {"id": "name", "label": "group", "columns": COLUMNS}


def mixed(count=120, seed=0, gaps=0.05):
    """Three groups, in every kind of column, with gaps and some equal rows."""
    chance = np.random.default_rng(seed)
    group = chance.integers(0, 3, count)
    frame = pd.DataFrame(
        {
            "size": (group * 3 + chance.normal(size=count)).round(2),
            "day": [(date(2024, 1, 1) + timedelta(int(days))).isoformat() for days in chance.integers(0, 99, count)],
            "shape": np.array(["round", "flat", "long", "odd"])[group + (chance.random(count) < 0.2)],
            "grade": np.array(COLUMNS["grade"]["order"])[group],
            "topics": [";".join(chance.choice(list("abcd"), 2, replace=False)) for _ in group],
        }
    ).mask(chance.random((count, 5)) < gaps)
    frame["wet"] = np.where(chance.random(count) < 0.3, "yes", "no")
    frame.iloc[:6] = frame.iloc[[6] * 6].to_numpy()
    return frame.assign(name=[f"row {number}" for number in range(count)], group=np.array(["x", "y", "z"])[group])


def answers(ontology, frame):
    model = ontology.model
    return ontology.classify_all(read_rows(frame, model.table.schema, model.recipe))


@pytest.mark.parametrize("method", ["clusters", "neighbourhoods", "components", "cliques"])
def test_the_order_of_rows_changes_nothing(method):
    frame = mixed()
    first, second = (
        ontostore.approximate(rows, recipe=RECIPE, method=method)
        for rows in (frame, frame.sample(frac=1, random_state=1))
    )
    assert (first.model.ids, first.labels, first.covers) == (second.model.ids, second.labels, second.covers)
    assert plain.space_of(first.model) == plain.space_of(second.model)
    assert first.model.similarity == second.model.similarity
    new = mixed(30, seed=1)
    assert [(a.prediction, a.sure, a.neighbours) for a in answers(first, new)] == [
        (a.prediction, a.sure, a.neighbours) for a in answers(second, new)
    ]
    assert plain.is_strict(plain.pairs_of(first.model))


def test_blank_rows_change_nothing_for_the_others():
    frame = mixed()
    blank = pd.DataFrame({"name": [f"blank {n}" for n in range(200)], "group": "x", "size": [1e6] + [None] * 199})
    first, second = (ontostore.approximate(rows, recipe=RECIPE) for rows in (frame, pd.concat([blank, frame])))
    assert (first.model.ids[1:], first.labels) == (second.model.ids[1:], second.labels)
    assert first.model.similarity == second.model.similarity
    assert plain.space_of(second.model) == plain.space_of(first.model) | {name: {name} for name in blank.name}


def gower(frame, weights):
    """`[row, other]`, by the definition."""
    total, known = np.zeros((len(frame),) * 2), frame.notna().to_numpy()
    for place, name in enumerate(frame):
        values = frame[name].to_numpy()
        if values.dtype == float:
            term = abs(values[:, None] - values) / (np.nanmax(values) - np.nanmin(values))
        else:
            term = (values[:, None] != values).astype(float)
        present = known[:, place]
        term[:, ~present] = term[np.ix_(present, present)].mean()
        total[present] += weights[name] * term[present]
    return total / (known @ [weights[name] for name in frame])[:, None]


def test_neighbours_are_the_nearest_by_gower_distance():
    frame = mixed()[["size", "shape", "wet"]].assign(other=np.random.default_rng(0).random(120), z=np.arange(120) % 2.0)
    ontology = ontostore.approximate(frame)
    distances = gower(frame, ontology.model.weights)
    for row, (near, answer) in enumerate(zip(ontology.model.space.neighbours, answers(ontology, frame), strict=True)):
        assert np.allclose(
            sorted(distances[row, near[near != row]]), np.sort(np.delete(distances[row], row))[:2], atol=1e-6
        )
        assert np.allclose([each.distance for each in answer.neighbours], np.sort(distances[row])[:3], atol=1e-3)


def test_the_search_through_cells_finds_nearly_all_neighbours():
    similarity = ontostore.approximate(mixed(), recipe=RECIPE).model.similarity
    points = Points.of(read_data(mixed(5000), read_recipe(RECIPE)), similarity)
    exact, found = (points_of(nearest_points(points, 13, limit)) for limit in (10_000, 0))
    assert (exact[:, :3] == found[:, :3]).mean() > 0.98
    assert (np.diff(np.sort(found), axis=1) > 0).all()


def test_a_tolerance_follows_its_definition():
    frame = mixed(40).drop(columns=["day", "group"]).set_index("name")
    recipe = {"id": "name", "columns": COLUMNS, "similarity": {"tolerance": 0.5, "agreement": 0.6}}
    rows = {name: row.dropna().to_dict() for name, row in frame.iterrows()}
    order = COLUMNS["grade"]["order"]
    rules = {
        "size": ontostore.rough.within_range(frame["size"].min(), frame["size"].max()),
        "grade": lambda x, y: 1 - abs(order.index(x) - order.index(y)) / 2,
        "topics": lambda x, y: len(set(x[::2]) & set(y[::2])) / len(set(x[::2]) | set(y[::2])),
    }
    expected = ontostore.rough.information_system(rows, {name: (rule, 0.5) for name, rule in rules.items()}, 0.6)
    assert plain.space_of(ontostore.approximate(frame.reset_index(), recipe=recipe).model) == expected.neighbours


def test_components_nest_as_the_agreement_loosens():
    frame = pd.DataFrame({"a": list("ppqr"), "b": list("ssst")})
    recipe = {"similarity": {"method": "components", "agreement": 1, "loosen": [0.5]}}
    extents = {"".join(concept.lower) for concept in ontostore.approximate(frame, recipe=recipe).concepts}
    assert extents == {"1234", "123", "12", "3", "4", ""}


def test_a_name_is_true_of_every_certain_member_or_says_mostly():
    frame = mixed(300, gaps=0)[["name", "size", "shape"]]
    ontology, phrases = ontostore.approximate(frame, id="name"), 0
    assert 4 < ontology.counts.concepts <= 24
    for concept in ontology.concepts[1:-1]:
        members = frame[frame.name.isin(concept.lower)]
        for phrase in re.split(r", (?=size|mostly)|(?<=\d), ", concept.label):
            phrases += 1
            least, phrase = 0.8 if phrase.startswith("mostly ") else 1, phrase.removeprefix("mostly ")
            if ends := re.fullmatch(r"size (?:(\S+) to (\S+)|≥ (\S+)|≤ (\S+))", phrase):
                meeting = members["size"].between(
                    float(ends[1] or ends[3] or "-inf"), float(ends[2] or ends[4] or "inf")
                )
            else:
                words = re.split(", | or ", phrase.removeprefix("shape: "))
                meeting = members["shape"].isin(words)
                assert all((members["shape"] == word).mean() >= 0.1 for word in words)
            assert meeting.mean() >= least
    assert phrases > 5


def test_a_wild_value_does_not_silence_its_column():
    frame = pd.DataFrame({"x": [*np.linspace(0, 1, 30), *np.linspace(5, 6, 30), 1e12], "y": np.arange(61) % 7 / 7})
    extents = [set(map(int, concept.lower)) for concept in ontostore.approximate(frame).concepts]
    assert set(range(1, 31)) in extents


def test_a_context_and_a_limit_on_concepts():
    crosses = np.repeat(np.eye(6, dtype=bool), 10, axis=0)
    assert [concept.size for concept in ontostore.approximate(crosses).concepts].count(10) == 6
    for most in (4, 7, 30):
        assert (
            most // 2
            < ontostore.approximate(mixed(), recipe=RECIPE | {"label": None}, max_concepts=most).counts.concepts
            <= most
        )


@pytest.mark.parametrize("method", ["clusters", "neighbourhoods", "components", "cliques"])
@pytest.mark.parametrize(
    "columns",
    [
        {"x": [1.5, 2.5]},
        {"x": [-1.7e308, 1.7e308, 0, 1e-300]},
        {"x": [1.5, 2.5, None, None], "y": [None, None, 1.5, 2.5]},
        {"x": [1.5, None, None], "y": [1.5, 2.5, None], "z": [1.5, 1.5, 9.5]},
    ],
)
def test_odd_tables(columns, method):
    frame = pd.DataFrame(columns).assign(kind=lambda rows: ["a", "b", "a", None][: len(rows)])
    ontology = ontostore.approximate(frame, label="kind", method=method)
    assert ontology.concepts[0].size == len(frame)
    assert not any(answer.sure for answer in answers(ontology, frame))


def test_rows_that_are_all_the_same_are_refused():
    with pytest.raises(ontostore.InputError, match="No column tells the rows apart"):
        ontostore.approximate(pd.DataFrame({"x": [1.5, 1.5, 1.5]}))


def test_the_literal_methods_refuse_what_they_cannot_hold():
    table = read_data(pd.DataFrame({"x": np.arange(30_000) / 7}), Recipe())
    assert isinstance(table, Table)
    for options in (
        {"method": "neighbourhoods"},
        {"method": "cliques"},
        {"recipe": {"similarity": {"tolerance": 0.9}}},
    ):
        with pytest.raises(ontostore.TooLargeError, match="at most"):
            ontostore.approximate(table, **options)
    chain = {number: [max(number - 1, 0), min(number + 1, 2999)] for number in range(3000)}
    with pytest.raises(ontostore.TooLargeError, match="more than 10,000 concepts"):
        ontostore.approximate({"neighbours": chain})


def test_a_column_of_weight_zero_is_no_part_of_a_tolerance():
    frame = pd.DataFrame({"site": ["north", "south"] * 2, "x": [0.5, 0.75, 9.5, 9.75]})
    ontology = ontostore.approximate(frame, recipe={"similarity": {"tolerance": 0.9, "weights": {"site": 0}}})
    assert ontology.model.space.neighbours.lists() == [[0, 1], [0, 1], [2, 3], [2, 3]]
    [answer] = ontology.classify_all(read_rows(frame[["x"]][:1], ontology.schema, ontology.model.recipe))
    assert [neighbour.name for neighbour in answer.neighbours] == ["1", "2"]
