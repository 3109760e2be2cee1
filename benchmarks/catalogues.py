"""Tables of titles and descriptions, with the defaults. The score of a taxonomy is that of the section above, with the
class hidden; beside it stand the 23 topics of scikit-learn's NMF, which have no rules. The predictions of an
approximate ontology are over three random 70/30 splits, beside TF-IDF and a linear SVM on the text alone. The products
are generated, with a title of 5 words and a description of 60 from a vocabulary of 50,000. Their time and memory are
those of the whole command, embedded store included. The targets for 100,000 are 2 GB, and 12 times the time of 10,000.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import train_test_split
from sklearn.svm import LinearSVC

import ontostore
from benchmarks.approximate import percents, tables_in
from benchmarks.measure import duration, run_process, table
from benchmarks.taxonomy import f_measure, our_score
from ontostore.classify.confidence import calibration_error
from ontostore.read import read_data, read_recipe

_CATALOGUES = {
    "debian": ("summary", "section"),
    "software": ("description", "subject"),
    "foods": ("Descrip", "FoodGroup"),
}
_KINDS_OF_PRODUCT, _VOCABULARY = 40, 50_000


def _joined(frame: pd.DataFrame, texts: list[str]) -> np.ndarray:
    return frame[texts].fillna("").agg(" ".join, axis=1).to_numpy()


def _scores(frame: pd.DataFrame, texts: list[str], recipe: dict) -> list[float]:
    rows = read_data(frame, read_recipe(recipe))
    vectors = TfidfVectorizer(sublinear_tf=True, min_df=2).fit_transform(_joined(frame, texts))
    topics = NMF(23, init="nndsvd", max_iter=400, random_state=0).fit_transform(vectors).argmax(axis=1)
    return [our_score(rows), f_measure([topics >= 0, *(topics == each for each in np.unique(topics))], rows)]


def _predictions(frame: pd.DataFrame, texts: list[str], recipe: dict) -> list[float]:
    joined, labels = _joined(frame, texts), frame[recipe["label"]].astype(str).to_numpy()
    answers, truth, by_svm = [], [], []
    for seed in range(3):
        known, new = train_test_split(np.arange(len(frame)), test_size=0.3, random_state=seed)
        ontology = ontostore.approximate(frame.iloc[known], recipe=recipe)
        answers += ontology.classify_all(frame.iloc[new].drop(columns=recipe["label"]))
        truth += labels[new].tolist()
        words = TfidfVectorizer(sublinear_tf=True)
        svm = LinearSVC(random_state=0).fit(words.fit_transform(joined[known]), labels[known])
        by_svm.append(svm.score(words.transform(joined[new]), labels[new]))
    right = np.array([(each.prediction or "").casefold() for each in answers]) == np.char.lower(truth)
    sure, confidence = np.array([each.sure for each in answers]), np.array([each.confidence or 0 for each in answers])
    when_sure = right[sure].mean() if sure.any() else np.nan
    return [right.mean(), np.mean(by_svm), calibration_error(confidence, right), sure.mean(), when_sure]


def _text_alone(frame: pd.DataFrame, texts: list[str], label: str) -> tuple[pd.DataFrame, list[str], dict]:
    columns = {name: {"type": "text"} for name in texts} | {label: {"type": "category"}}
    return frame[[*texts, label]].dropna(subset=label), texts, {"id": "", "label": label, "columns": columns}


def _quality(data: Path) -> list[str]:
    """A table in `texts/` has a column `label`, and all its others are text."""
    named = [(name, pd.read_csv(data / "catalogues" / f"{name}.csv"), *each) for name, each in _CATALOGUES.items()]
    groups = {
        "text kept aside": {
            name: _text_alone(frame, list(frame.columns.drop("label")), "label")
            for name, frame in tables_in(data, "texts").items()
        },
        "whole table, used in tuning": {name: (frame, [text], {"label": label}) for name, frame, text, label in named},
        "its text alone": {name: _text_alone(frame, [text], label) for name, frame, text, label in named},
    }
    header = [
        "taxonomy's score",
        "NMF",
        "right",
        "TF-IDF and a linear SVM",
        "calibration error",
        "`sure`",
        "right when `sure`",
    ]
    parts = []
    for title, tables in groups.items():
        if results := {name: _scores(*each) + _predictions(*each) for name, each in tables.items()}:
            results["**mean**"] = np.nanmean([*results.values()], axis=0)
            lines = [
                (name, f"{ours:.3f}", f"{nmf:.3f}", *percents(rest)) for name, (ours, nmf, *rest) in results.items()
            ]
            parts.append(table([title, *header], lines))
    return parts


def products(count: int) -> pd.DataFrame:
    """A third of a text's words belong to its kind of product, and the others follow Zipf's law."""
    random = np.random.default_rng(0)
    syllables = np.array([consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"])
    words = np.array(list(map("".join, random.choice(syllables, (_VOCABULARY, 4)))), object)
    kinds = random.integers(_KINDS_OF_PRODUCT, size=count)

    def texts(length: int) -> list[str]:
        ranks = random.zipf(1.2, (count, length))
        own = _VOCABULARY // 2 + 100 * kinds[:, None] + ranks % 100
        return list(map(" ".join, words[np.where(random.random(ranks.shape) < 1 / 3, own, ranks % _VOCABULARY)]))

    skus, prices = [f"P{row:06}" for row in range(count)], random.lognormal(3, 1, count).round(2)
    return pd.DataFrame({"sku": skus, "title": texts(5), "description": texts(60), "price": prices})


def _scaling() -> str:
    lines, first = [], {}
    with tempfile.TemporaryDirectory() as folder:
        for count in (10_000, 100_000):
            products(count).to_csv(path := Path(folder, "products.csv"), index=False)
            for command in ("taxonomy", "approximate"):
                options = ["--json", "--store", Path(folder, f"{command} {count}")]
                done = run_process([sys.executable, "-m", "ontostore", command, path, *options])
                ratio = done.seconds / first.setdefault(command, done.seconds)
                concepts = json.loads(done.output)["counts"]["concepts"]
                lines.append([f"`{command}`", count, concepts, duration(done.seconds), ratio, round(done.peak_mb)])
    return table(
        ["command", "products", "concepts", "time", "÷ 10,000", "peak MB"], sorted(lines, key=lambda each: each[0])
    )


def run(data: Path | None) -> str:
    return "\n\n".join([*(_quality(data) if data else []), _scaling()])
