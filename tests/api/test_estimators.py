"""`OntologyClassifier`, by scikit-learn's own checks and against `classify`."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_dataframe_column_names_consistency, parametrize_with_checks

import ontostore
from ontostore.estimators import OntologyClassifier
from tests.conftest import EXAMPLES

KINDS = ["taxonomy", "lattice", "approximate"]


@pytest.fixture(scope="module")
def fruit():
    frame = pd.read_csv(EXAMPLES / "fruit.csv")
    return frame.drop(columns="kind"), frame["kind"]


@parametrize_with_checks([OntologyClassifier(kind) for kind in KINDS])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_it_checks_the_names_of_columns():
    check_dataframe_column_names_consistency("OntologyClassifier", OntologyClassifier())


@pytest.mark.parametrize("kind", KINDS)
def test_it_predicts_what_its_ontology_does(kind, fruit):
    rows, kinds = fruit
    model = OntologyClassifier(kind).fit(rows[::2], kinds[::2])
    new = rows[1::2].mask(np.random.default_rng(0).random(rows[1::2].shape) < 0.2)
    with ontostore.connect() as store:
        answers = store.save("fruit", model.ontology_).classify_all(new)
    predicted, chances = model.predict(new), model.predict_proba(new)
    said = [row for row, answer in enumerate(answers) if answer.prediction]
    assert (predicted[said].tolist(), len(said) > 70) == ([answers[row].prediction for row in said], True)
    assert (model.classes_[chances.argmax(axis=1)] == predicted).all()
    sure = [row for row in said if answers[row].confidence > 0.51]
    assert chances.max(axis=1)[sure].tolist() == [answers[row].confidence for row in sure] != []
    assert np.allclose(chances.sum(axis=1), 1) and chances.min() > 0
    assert (model.predict(pl.from_pandas(new)) == predicted).all()


@pytest.mark.parametrize(
    "classes",
    [
        [3, -1, 10],
        [True, False],
        ["NA", "", "a > b", "A > B", " a > b"],
        ["x", ""],
        ["1", "1.0", "'=1", "=1"],
        [1.0, 2.0],
    ],
)
def test_labels_come_back_as_they_were(classes):
    y = np.repeat(classes, 12)
    rows = np.repeat(np.arange(len(classes)), 12)[:, None]
    predicted = OntologyClassifier("approximate").fit(rows, y).predict(rows)
    assert (predicted.tolist(), predicted.dtype) == (y.tolist(), y.dtype)


def test_it_fits_a_pipeline_and_a_search(fruit):
    rows, kinds = fruit[0].select_dtypes("number"), fruit[1]
    grid = {"ontologyclassifier__max_concepts": [3, 12]}
    search = GridSearchCV(make_pipeline(StandardScaler(), OntologyClassifier()), grid, scoring="neg_log_loss", cv=2)
    assert search.fit(rows, kinds).best_params_ == {"ontologyclassifier__max_concepts": 12}
    with pytest.raises(ValueError, match="kind is one of"):
        OntologyClassifier("tree").fit(rows, kinds)


def test_a_grid_may_hold_numpys_integers():
    rows = np.arange(40.0)[:, None]
    assert OntologyClassifier(max_concepts=np.int64(4)).fit(rows, rows[:, 0] > 19).predict([[30]]).tolist() == [True]
