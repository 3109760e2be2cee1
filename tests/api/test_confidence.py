"""Every kind says how likely its prediction is right, and can be tested on rows that it has not seen."""

import csv

import numpy as np
import pandas as pd
import pytest

import ontostore
from ontostore.classify.confidence import calibration_error, calibration_of
from ontostore.kinds.lattice.algorithms import build_lattice
from ontostore.kinds.lattice.placing import most_specific
from ontostore.model.context import Context
from ontostore.read import read_rows
from tests.store.samples import fruit, random_lattice

KINDS = [ontostore.build, ontostore.taxonomy, ontostore.approximate]
CHANCES = {"first": 0.995, "second": 0.85, "third": 0.35}


def passengers(count, seed):
    chance = np.random.default_rng(seed)
    deck = chance.choice(list(CHANCES), count)
    saved = chance.random(count) < [CHANCES[each] for each in deck]
    columns = {
        "deck": deck,
        "age": chance.uniform(1, 80, count).round(1),
        "port": chance.choice(["Hull", "Cork"], count),
    }
    return pd.DataFrame(columns).assign(fate=np.where(saved, "saved", "lost"))


@pytest.mark.parametrize("make", KINDS)
def test_confidence_is_the_chance_of_being_right(make):
    ontology, new = make(passengers(900, 0), label="fate"), passengers(1500, 1)
    answers = ontology.classify_all(read_rows(new, ontology.schema, ontology.model.recipe))
    right = np.array([answer.prediction for answer in answers]) == new.fate.to_numpy()
    confidence, sure = (np.array([getattr(answer, key) for answer in answers]) for key in ("confidence", "sure"))
    assert calibration_error(confidence, right) <= 0.05
    assert confidence[new.deck == "first"].mean() > 0.95 > 0.75 > confidence[new.deck == "third"].mean()
    assert sure.mean() > 0.15 and right[sure].mean() >= 0.97
    assert (sure == (confidence >= 0.97)).all()


def test_a_few_lucky_trials_prove_nothing():
    right = [*[True, False] * 100, *[True] * 10]
    calibration = calibration_of(np.linspace(0.5, 1, len(right)), right)
    assert calibration.confidence(0.6) == pytest.approx(0.5, abs=0.05)
    assert calibration.confidence(1) < 0.85
    assert calibration_of([1.0] * 5, [True] * 5).confidence(1) < 0.95


@pytest.mark.parametrize("make", KINDS)
def test_the_bar_can_be_set_but_a_far_value_is_never_sure(make, tmp_path):
    row = {"deck": "second", "age": 30, "port": "Hull"}
    with ontostore.connect(tmp_path) as store:
        store.save("rows", make(passengers(300, 0), label="fate"))
    with ontostore.connect(tmp_path) as store:
        stored = store.get("rows")
        answer = stored.classify(row)
        assert not answer.sure and stored.classify(row, sure_at=answer.confidence).sure
        wild = stored.classify(row | {"deck": "first", "age": 5000}, sure_at=0.1)
        assert not wild.sure and wild.confidence <= 0.5
        with pytest.raises(ontostore.InputError, match="sure_at"):
            stored.classify(row, sure_at=90)


def test_the_voters_that_are_shown_give_the_prediction():
    ontology = ontostore.approximate(passengers(300, 0), label="fate")
    for answer in ontology.classify_all(read_rows(passengers(100, 1), ontology.schema, ontology.model.recipe)):
        votes = pd.DataFrame([(each.label, each.share) for each in answer.voters]).groupby(0)[1].sum()
        assert votes.sum() == pytest.approx(1, abs=0.01) and votes[answer.prediction] >= votes.max() - 0.001


@pytest.mark.parametrize("support", [0, 4])
def test_a_row_that_is_left_out_lands_as_in_the_lattice_of_the_others(support):
    lattice = random_lattice(1, objects=70, attributes=8, min_support=support).model
    rows = lattice.context.rows
    assert most_specific(lattice, rows).lists() == lattice.homes.lists()
    for row, concepts in enumerate(most_specific(lattice, rows, left_out=True)):
        others = Context(lattice.objects[1:], lattice.attributes, rows.take(np.delete(np.arange(len(rows)), row)))
        without = build_lattice(others, min_support=support)
        inside = [set(intent) for intent in without.intents.lists() if set(intent) <= set(rows[row].tolist())]
        expected = [sorted(intent) for intent in inside if not any(intent < other for other in inside)]
        assert sorted(lattice.intents.take(np.array(concepts)).lists()) == sorted(expected)


@pytest.mark.parametrize("command", ["build", "taxonomy", "approximate"])
def test_holdout_and_a_table_of_answers(run, tmp_path, command):
    known, new, out = (tmp_path / f"{name}.csv" for name in ("known", "new", "out"))
    fruit(90).to_csv(known, index=False)
    fruit(3, seed=1).assign(name=["=1+1", "Zoë, the second", "007"]).to_csv(new, index=False)
    store = "--store", tmp_path / "store"
    tested = run(command, known, "--id=name", "--label=kind", "--holdout=0.3", "--json", *store).json["holdout"]
    assert tested["labels"] == [{"label": each, "tested": 9, "recall": 1} for each in ("apple", "cherry", "melon")]
    assert tested["baseline"] == pytest.approx(1 / 3)

    run("classify", "known", new, "-o", out, "--sure-at", "80%", *store)
    with out.open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert [(row["name"], row["prediction"], row["sure"]) for row in rows] == [
        ("'=1+1", "cherry", "true"),
        ("Zoë, the second", "apple", "true"),
        ("007", "melon", "true"),
    ]
    assert all(0.8 <= float(row["confidence"]) < 1 for row in rows)
    for target, message in ((new, "would be lost"), (known, "was made from"), (out.with_suffix(".xlsx"), ".csv or")):
        assert message in run("classify", "known", new, "-o", target, *store, status=2).err


def test_a_narrow_vote_is_not_trusted_like_the_wide_ones_of_its_step():
    scores = np.r_[0.52, np.linspace(0.9, 1, 99)]
    curve = calibration_of(scores, np.arange(100) != 98)
    assert curve.confidence(0.53) < 0.65 < 0.9 < curve.confidence(0.95)
