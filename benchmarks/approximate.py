"""`ontostore approximate` with its defaults. Predictions are over five stratified 70/30 splits, beside a random forest
of 100 trees and 5 nearest neighbours on the same splits. Those get categories and tags one-hot, gaps filled with the
mean, and columns scaled to their range. The large tables have 16 numbers and 4 categories in 12 overlapping groups, or
20 independent numbers, which is the hardest case for the approximate search. Their time and memory are those of the
whole command, embedded store included. Recall is the share of 500 stored rows' true neighbours that the search found.
"""

import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import MinMaxScaler

import ontostore
from benchmarks.measure import duration, run_process, table
from ontostore.classify.confidence import calibration_error
from ontostore.model.recipe import Recipe
from ontostore.prepare import take_rows
from ontostore.read import read_data

_LABELS = {"penguins": "species", "titanic": "survived", "exercises": "category"}
_LABELS |= dict.fromkeys(["zoo", "vote", "soybean", "segment", "mushroom"], "class")
_NAMES = ["name", "animal", "ticket", "cabin"]  # columns that tell who a row is, not what it is like


class Score(NamedTuple):
    rows: int  # learnt from
    concepts: int  # the most on any split
    right: float
    forest: float
    neighbours: float
    calibration_error: float
    sure: float
    right_when_sure: float


def _frame(values, labels) -> pd.DataFrame:
    return pd.DataFrame(values).add_prefix("c").assign(label=[f"class {label}" for label in labels])


@cache
def public_tables(data: Path | None) -> dict[str, pd.DataFrame]:
    names = ("iris", "wine", "breast cancer", "digits")
    tables = {name: _frame(*getattr(datasets, f"load_{name.replace(' ', '_')}")(return_X_y=True)) for name in names}
    for name, label in _LABELS.items() if data else ():
        frame = pd.read_csv(Path(data, "tables", f"{name}.csv"))
        tables[name] = frame.drop(columns=_NAMES, errors="ignore").rename(columns={label: "label"})
    return tables | tables_in(data, "tuning")


def tables_in(data: Path | None, folder: str) -> dict[str, pd.DataFrame]:
    return {path.stem: pd.read_csv(path) for path in sorted(Path(data, folder).glob("*.csv"))} if data else {}


@cache
def generated_tables() -> dict[str, pd.DataFrame]:
    chance = np.random.default_rng(0)
    clean = {"flip_y": 0, "n_informative": 5, "random_state": 0}
    blobs, blob = datasets.make_blobs(600, 5, centers=3, random_state=1)
    cancer, malignant = datasets.load_breast_cancer(return_X_y=True)
    diabetes, progress = datasets.load_diabetes(return_X_y=True)
    wine, grower = datasets.load_wine(return_X_y=True)
    answers = np.where(chance.random((600, 10)) < 0.6, blob[:, None], chance.integers(0, 4, (600, 10)))
    return {
        "moons": _frame(*datasets.make_moons(500, noise=0.2, random_state=0)),
        "imbalanced": _frame(*datasets.make_classification(1000, 8, weights=[0.93], class_sep=1.5, **clean)),
        "13 irrelevant columns": _frame(*datasets.make_classification(1000, 20, n_classes=3, class_sep=2, **clean)),
        "categories": _frame(np.array(["red", "green", "blue", "grey"])[answers], blob),
        "wine, 15% missing": _frame(np.where(chance.random(wine.shape) < 0.15, np.nan, wine), grower),
        "blobs, 20% noisy": _frame(blobs, (blob + (chance.random(600) < 0.2)) % 3),
        "one blob of three noisy": _frame(blobs, np.where((blob == 2) & (chance.random(600) < 0.3), 3, blob)),
        "breast cancer, 10% noisy": _frame(cancer, malignant ^ (chance.random(len(cancer)) < 0.1)),
        "diabetes in halves (noisy)": _frame(diabetes, progress > np.median(progress)),
    }


def _numbers(frame: pd.DataFrame) -> np.ndarray:
    parts = [
        column.astype(float)
        if pd.api.types.is_numeric_dtype(column)
        else column.astype("string").fillna("").str.get_dummies("; ")
        for _, column in frame.drop(columns="label").items()
    ]
    numbers = pd.concat(parts, axis=1, ignore_index=True)
    return numbers.fillna(numbers.mean()).to_numpy()


def score(frame: pd.DataFrame, splits: int, *, forest: bool = False) -> Score:
    rows, numbers = read_data(frame, Recipe(id="", label="label")), _numbers(frame)
    labels = np.array(rows.label.levels)[rows.label.values]
    right, sure, confidence, by_forest, by_neighbours, concepts = [], [], [], [], [], []
    for seed in range(splits):
        known, new = train_test_split(np.arange(len(frame)), test_size=0.3, stratify=labels, random_state=seed)
        ontology = ontostore.approximate(take_rows(rows, known))
        answers = ontology.classify_all(take_rows(rows, new))
        right += [answer.prediction == label for answer, label in zip(answers, labels[new], strict=True)]
        sure += [answer.sure for answer in answers]
        confidence += [answer.confidence or 0 for answer in answers]
        concepts.append(ontology.counts.concepts)
        scaled = MinMaxScaler().fit(numbers[known]).transform(numbers)
        rivals = [(KNeighborsClassifier(5), by_neighbours), (RandomForestClassifier(random_state=0), by_forest)]
        for rival, scores in rivals[: 1 + forest]:
            scores.append(rival.fit(scaled[known], labels[known]).score(scaled[new], labels[new]))
    return Score(
        len(known),
        max(concepts),
        np.mean(right),
        np.mean(by_forest) if forest else np.nan,
        np.mean(by_neighbours),
        calibration_error(np.array(confidence), np.array(right)),
        np.mean(sure),
        np.array(right)[sure].mean() if any(sure) else np.nan,
    )


def percents(shares) -> list[str]:
    return ["–" if np.isnan(share) else f"{share:.1%}" for share in shares]


def _large(shape: str, count: int) -> pd.DataFrame:
    if shape == "independent":
        values = np.random.default_rng(0).random((count, 20))
        return _frame(values.round(4), values[:, 0] > 0.5)
    frame = _frame(*datasets.make_blobs(count, 20, centers=12, cluster_std=4, random_state=0)).round(3)
    for name in frame.columns[16:20]:
        frame[name] = pd.qcut(frame[name], 4, labels=["north", "east", "south", "west"])
    return frame


def _recall(stored: ontostore.StoredOntology) -> float:
    model = stored.model
    exact = stored.classify_all(take_rows(model.table, np.arange(500)))
    found = (set(model.object_names(model.space.neighbours[row])) for row in range(500))
    hits = [each.name in ours for answer, ours in zip(exact, found, strict=True) for each in answer.neighbours[1:]]
    return float(np.mean(hits))


def _scaling() -> str:
    lines, command = [], Path(sys.executable).with_name("ontostore")
    with tempfile.TemporaryDirectory() as folder:
        path, store = Path(folder, "rows.csv"), Path(folder, "store")
        for shape in ("groups", "independent"):
            first = 0.0
            for count in (10_000, 100_000):
                _large(shape, count).to_csv(path, index=False)
                built = run_process([command, "approximate", path, "--label=label", "--store", store])
                asked = run_process([command, "classify", "rows", "--row=c0=0.5", "--store", store])
                first = first or built.seconds
                with ontostore.connect(store) as opened:
                    stored = opened.get("rows")
                    costs = duration(built.seconds), built.seconds / first, f"{built.peak_mb:,.0f} MB"
                    recall = f"{_recall(stored):.1%}"
                    lines.append((shape, count, stored.counts.concepts, *costs, recall, duration(asked.seconds)))
    return table(["table", "rows", "concepts", "time", "÷ 10,000 rows", "memory", "recall", "`classify` a row"], lines)


def _predictions(title: str, tables: dict[str, pd.DataFrame]) -> str:
    scores = {name: score(frame, splits=5, forest=True) for name, frame in tables.items()}
    means = np.nanmean([found[2:] for found in scores.values()], axis=0)
    lines = [
        (name, *counts, *percents(shares))
        for name, counts, shares in [
            *((name, each[:2], each[2:]) for name, each in scores.items()),
            ("mean", ("", ""), means),
        ]
    ]
    header = ["right", "random forest", "5 nearest neighbours", "calibration error", "`sure`", "right when `sure`"]
    return table([title, "rows learnt", "concepts, at most", *header], lines)


def run(data: Path | None) -> str:
    groups = {
        "table used in tuning": public_tables(data),
        "table kept aside": tables_in(data, "aside"),
        "generated table": generated_tables(),
    }
    parts = [_predictions(title, tables) for title, tables in groups.items() if tables]
    return "\n\n".join([*parts, _scaling()])
