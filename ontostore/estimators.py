"""An ontology as a scikit-learn classifier."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, Self

import numpy as np

import ontostore
from ontostore.api.sources import RecipeSource, recipe_with
from ontostore.classify.placements import Predictions
from ontostore.errors import import_extra
from ontostore.kinds import kind_named
from ontostore.model.recipe import ColumnRecipe
from ontostore.model.sets import Array
from ontostore.read.formats.frames import read_frame
from ontostore.read.names import cleaned
from ontostore.read.sheet import Cells, Sheet
from ontostore.text.names import clean_name, distinct_names

for _module in ("sklearn", "pandas"):
    import_extra(_module, "sklearn", "OntologyClassifier")

import pandas as pd  # noqa: E402
from msgspec import structs  # noqa: E402
from sklearn.base import BaseEstimator, ClassifierMixin  # noqa: E402
from sklearn.utils import Tags, check_consistent_length, column_or_1d  # noqa: E402
from sklearn.utils.multiclass import check_classification_targets  # noqa: E402
from sklearn.utils.validation import check_is_fitted, validate_data  # noqa: E402

_LEARNERS = {"taxonomy": "taxonomy", "lattice": "build", "approximate": "approximate"}
_LEAD = 1e-6  # of the predicted class over the next, at the least


class OntologyClassifier(ClassifierMixin, BaseEstimator):
    """Learns an ontology from the rows of a frame or a numeric array, and predicts as its `classify` does.

    - `kind` is "taxonomy", "lattice" or "approximate".
    - `max_concepts` and `recipe` are those of `ontostore.taxonomy`, `build` and `approximate`.
    - `min_support` prunes a lattice.

    After `fit`, `ontology_` is the `Ontology`. An array's columns are called x0, x1 and so on in it.

    >>> import pandas as pd
    >>> from ontostore.estimators import OntologyClassifier
    >>> fruit = pd.read_csv("examples/fruit.csv")
    >>> model = OntologyClassifier().fit(fruit[["weight_g"]], fruit["kind"])
    >>> model.predict(pd.DataFrame({"weight_g": [50]})).tolist()
    ['plum']
    """

    def __init__(
        self,
        kind: str = "taxonomy",
        *,
        max_concepts: int | None = None,
        min_support: int | str | None = None,
        recipe: RecipeSource = None,
    ) -> None:
        self.kind, self.max_concepts, self.min_support, self.recipe = kind, max_concepts, min_support, recipe

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def fit(self, X: Any, y: Any) -> Self:
        """Learn from the rows `X` and their classes `y`. It raises `ValueError` for rows that cannot be read."""
        if self.kind not in _LEARNERS:
            raise ValueError(f"kind is one of {', '.join(_LEARNERS)}, not {self.kind!r}.")
        if self.min_support is not None and self.kind != "lattice":
            raise ValueError("Only a lattice takes min_support.")
        named = getattr(y, "name", None)
        y = validate_data(self, y=y)
        sheet, y = self._sheet(X, reset=True), column_or_1d(y, warn=True)
        check_consistent_length(np.empty(sheet.row_count), y)
        check_classification_targets(y)
        if len(y) < 2:
            raise ValueError("There is only one sample, and concepts need several.")
        self.classes_, codes = np.unique(y, return_inverse=True)
        self.class_prior_ = np.bincount(codes) / len(codes)

        (label,) = distinct_names([clean_name(str(named or "")) or "class"], sheet.columns)
        names = distinct_names(each or "blank" for each in cleaned(list(map(str, self.classes_)), from_cells=True))
        sheet = replace(sheet, columns=sheet.columns | {label: Cells(names, codes.astype(np.int32))})
        recipe = recipe_with(self.recipe, {}, id="", label=label)
        # A fold's column of a few whole numbers must not become codes or crosses, which a later value would not fit.
        typed = {name: ColumnRecipe(type="number") for name, cells in sheet.columns.items() if cells.only_numbers}
        own = {name: each for name, each in typed.items() if name not in sheet.declared.kinds} | recipe.columns
        recipe = structs.replace(recipe, columns=own | {label: ColumnRecipe(type="category", exact=True, missing=())})
        size = {"max_concepts": self.max_concepts} | (
            {"min_support": self.min_support} if self.kind == "lattice" else {}
        )
        self.ontology_ = getattr(ontostore, _LEARNERS[self.kind])(sheet, recipe=recipe, **size)

        read = self.ontology_.read(sheet).label
        self._classes = dict(zip(map(read.levels.__getitem__, read.values.tolist()), codes.tolist(), strict=True))
        return self

    def predict(self, X: Any) -> Array:
        """Each row's class, in the type that `y` had. A row of which nothing can be said gets the commonest."""
        found = [self._winners(each) for each in self._predictions(X)]
        return self.classes_[np.concatenate(found)]

    def predict_proba(self, X: Any) -> Array:
        """Rows by `classes_`. The predicted class has the ontology's confidence, and the others share the rest."""
        return np.vstack(list(map(self._chances, self._predictions(X))))

    def _sheet(self, X: Any, reset: bool) -> Sheet:
        is_frame = hasattr(X, "columns")
        checks = {"skip_check_array": True} if is_frame else {"ensure_all_finite": "allow-nan"}
        rows = validate_data(self, X, reset=reset, **checks)
        # The columns go by their places, as everywhere in scikit-learn.
        names = getattr(self, "feature_names_in_", [f"x{each}" for each in range(self.n_features_in_)])
        frame = rows.to_pandas() if hasattr(rows, "to_pandas") else pd.DataFrame(rows)
        if not frame.size:
            raise ValueError("X needs at least one row and one column.")
        sheet = read_frame(frame.set_axis(list(names), axis=1).reset_index(drop=True), None)
        return replace(sheet, of_objects=True)

    def _predictions(self, X: Any) -> Iterator[Predictions]:
        check_is_fitted(self)
        ontology = self.ontology_
        rows = ontology.read(self._sheet(X, reset=False))
        return (
            each.predictions
            for each in kind_named(ontology.kind).classifier(ontology.curated, None, None).batches(rows)
        )

    def _places(self, predictions: Predictions) -> Array:
        """Of its labels among the classes."""
        return np.array([self._classes.get(each, self.class_prior_.argmax()) for each in predictions.labels.texts])

    def _winners(self, predictions: Predictions) -> Array:
        return self._places(predictions)[predictions.labels.codes]

    def _chances(self, predictions: Predictions) -> Array:
        winners, is_known = self._winners(predictions), predictions.labels.filled
        rows, votes = np.arange(len(winners)), np.zeros((len(winners), len(self.classes_)))
        np.add.at(votes.T, self._places(predictions), predictions.shares().T if predictions.shares else 0)
        # No class is ruled out for having no vote.
        others = votes + 0.02 * self.class_prior_ * np.maximum(votes.sum(axis=1, keepdims=True), 1)
        others[rows, winners] = 0
        others /= np.maximum(others.sum(axis=1, keepdims=True), 1e-300)
        # However low its confidence, the predicted class stays the likeliest.
        second = others.max(axis=1)
        confidence = np.where(second > 0, np.maximum(predictions.confidence, second / (1 + second) + _LEAD), 1)
        chances = others * (1 - confidence[:, None])
        chances[rows, winners] = confidence
        return np.where(is_known[:, None], chances, self.class_prior_)
