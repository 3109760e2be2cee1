"""One set of defaults against 5 nearest neighbours, by the benchmark's own measurement."""

import pandas as pd
import pytest

import ontostore
from benchmarks.approximate import generated_tables, public_tables, score
from ontostore.read import read_rows


@pytest.mark.parametrize("table", ["iris", "wine", "breast cancer", "digits", "moons", "imbalanced", "categories"])
def test_predictions_are_good_and_mostly_sure(table):
    found = score((public_tables(None) | generated_tables())[table], splits=2 if table == "digits" else 5)
    assert found.right >= found.neighbours - 0.02
    assert found.sure >= 0.6
    assert found.calibration_error <= 0.05
    assert found.right_when_sure >= 0.97
    assert found.concepts <= found.rows / 4


@pytest.mark.parametrize("table", ["blobs, 20% noisy", "breast cancer, 10% noisy", "diabetes in halves (noisy)"])
def test_labels_that_are_noisy_throughout_give_no_sure_answer(table):
    found = score(generated_tables()[table], splits=5)
    assert found.right >= found.neighbours - 0.02
    assert found.sure == 0
    assert found.concepts <= found.rows / 4


def test_noise_in_one_group_of_three_leaves_the_others_sure_and_right():
    found = score(generated_tables()["one blob of three noisy"], splits=5)
    assert found.right >= found.neighbours - 0.02
    assert 0.6 <= found.sure <= 0.7
    assert found.right_when_sure >= 0.97
    assert found.concepts <= found.rows / 4


def test_copies_of_noisy_rows_do_not_vouch_for_new_ones():
    frame = generated_tables()["blobs, 20% noisy"]
    ontology = ontostore.approximate(pd.concat([frame[:300]] * 12), label="label")
    new = read_rows(frame[300:], ontology.schema, ontology.model.recipe)
    assert not any(answer.sure for answer in ontology.classify_all(new))


def test_a_table_of_few_distinct_rows_can_be_sure_of_them():
    frame = pd.DataFrame({"a": list("ppqq"), "b": list("rsrs"), "label": ["even", "odd", "odd", "even"]})
    found = ontostore.approximate(pd.concat([frame] * 30), label="label").holdout()
    assert (found.accuracy, found.sure) == (1, 1)


def test_very_many_copies_give_the_share_of_their_label():
    labels = ["usual"] * 2400 + ["odd"] * 600 + ["odd"] * 3000
    frame = pd.DataFrame({"a": ["p"] * 3000 + ["q"] * 3000, "label": labels})
    ontology = ontostore.approximate(frame, label="label")
    mixed, pure = ontology.classify_all(read_rows(frame[2999:3001], ontology.schema, ontology.model.recipe))
    assert (mixed.confidence, pure.confidence) == (pytest.approx(0.8, abs=0.02), pytest.approx(1, abs=0.01))


def test_holdout_hides_the_tested_labels_and_ignores_row_order():
    frame = generated_tables()["moons"]
    frame = frame.assign(label=frame.label.sample(frac=1, random_state=0).to_numpy())
    first, second = (ontostore.approximate(rows, label="label").holdout() for rows in (frame, frame[::-1]))
    assert first == second
    assert (first.tested, first.sure) == (0.3 * len(frame), 0)
    assert first.accuracy < 0.62
