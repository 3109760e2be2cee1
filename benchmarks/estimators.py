"""`OntologyClassifier` beside scikit-learn's tree of 30 leaves and its forest, on that library's own tables, by
five-fold cross-validation. A cell has the accuracy, the log loss and the time of one fit.
"""

from pathlib import Path

from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.tree import DecisionTreeClassifier

from benchmarks.measure import duration, table
from ontostore.estimators import OntologyClassifier

_MODELS = {
    **{kind: OntologyClassifier(kind) for kind in ("taxonomy", "lattice", "approximate")},
    "tree": DecisionTreeClassifier(max_leaf_nodes=30, random_state=0),
    "forest": RandomForestClassifier(random_state=0),
}


def run(data: Path | None) -> str:
    lines, folds = [], StratifiedKFold(5, shuffle=True, random_state=0)
    for name in ("breast_cancer", "digits"):
        rows, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        lines.append([name])
        for model in _MODELS.values():
            found = cross_validate(model, rows, classes, cv=folds, scoring=["accuracy", "neg_log_loss"])
            right, loss = found["test_accuracy"].mean(), -found["test_neg_log_loss"].mean()
            lines[-1].append(f"{right:.1%}, {loss:.2f}, {duration(found['fit_time'].min())}")
    return table(["table", *_MODELS], lines)
