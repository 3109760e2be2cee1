"""The approximation space of a table's rows."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, Sets
from ontostore.model.space import Similarity, Space
from ontostore.model.table import Table
from ontostore.progress import report
from ontostore.similarity.distance import UNLIKE, distances_of, points_of
from ontostore.similarity.features import known_columns, learn_features
from ontostore.similarity.points import Points
from ontostore.similarity.search import EXACT_POINTS, nearest_points
from ontostore.similarity.tolerance import learn_tolerance, tolerance_neighbours
from ontostore.similarity.weights import SAMPLE, learn_weights, weighted
from ontostore.similarity.word_search import EXACT_WITH_WORDS, WordSearch
from ontostore.similarity.word_weights import telling

_LEAST_REACH = 0.05
_SEARCHED = 16  # nearest points: the search through cells needs more than a neighbourhood to find the true ones


@dataclass(frozen=True, eq=False)
class RowSpace:
    space: Space
    similarity: Similarity
    points: Points
    near: Array  # for each point, the nearest others

    @property
    def exact_points(self) -> int:
        return EXACT_WITH_WORDS if self.points.words else EXACT_POINTS


def row_space(table: Table, similarity: Similarity) -> RowSpace:
    points = Points.of(table, similarity)
    count = max(_SEARCHED, similarity.nearest) + 1
    keys = WordSearch(points).nearest(None, count) if points.words else nearest_points(points, count)
    # A point with gaps need not be nearest to itself.
    others = np.argsort(points_of(keys) == np.arange(len(keys))[:, None], axis=1, kind="stable")[:, :-1]
    keys = np.take_along_axis(keys, others, axis=1)
    near, distances = points_of(keys), distances_of(keys, points.values, points.features)
    usual = float(np.quantile(distances[:, 0], 0.99)) if distances.size else 0
    similarity = replace(similarity, reach=min(max(2 * usual, _LEAST_REACH), UNLIKE if points.words else np.inf))
    if similarity.tolerance:
        neighbours = tolerance_neighbours(table, points.point_of >= 0, similarity.tolerance)
    else:
        usable, everyone = np.flatnonzero(points.point_of >= 0), np.arange(len(points.point_of))
        lines = np.column_stack((np.arange(len(points)), near[:, : similarity.nearest - 1]))[points.point_of[usable]]
        found, places = points.first_rows(lines, similarity.nearest - 1, usable)
        if points.words:
            away = np.column_stack((np.zeros(len(points)), distances))
            found = found.keeping(away[points.point_of[usable[found.owners]], places] <= UNLIKE)
        pairs = np.append(usable[found.owners], everyone), np.append(found.members, everyone)
        neighbours = Sets.from_pairs(*pairs, len(everyone))
    return RowSpace(Space(table.objects, neighbours), similarity, points, near)


def _usual_for_each_label(table: Table, known: Array) -> list[int]:
    """How many columns its rows have. Where gaps come with a label, leaving such rows out would lose the label."""
    if table.label is None:
        return []
    rows = np.flatnonzero((known > 0) & ~table.label.missing)
    groups = Sets.from_pairs(table.label.values[rows], rows, len(table.label.levels))
    return [int(np.median(known[group])) for group in groups if len(group) > 2]


def learn_similarity(table: Table, recipe: Recipe) -> Similarity:
    """What is learnt comes from the rows that have at least half of the columns that a well-filled row has."""
    usable = np.ones(len(table.objects), bool)
    for _ in range(2):  # the second time, without what only the rows left out brought
        features = learn_features(table, usable, recipe)
        known = known_columns(table, {feature.column for feature in features})
        least_known = (int(np.quantile(known[known > 0], 0.75, method="higher")) + 1) // 2
        least_known = min([least_known, *_usual_for_each_label(table, known)])
        if (usable == (known >= least_known)).all():
            break
        usable = known >= least_known
    similarity = Similarity(
        features,
        least_known=least_known,
        usual_known=int(np.quantile(known[usable], 0.1, method="lower")),
        nearest=recipe.similarity.nearest or 3,
        tolerance=learn_tolerance(table, usable, recipe),
    )
    if similarity.tolerance:  # which says by itself what is alike
        return similarity
    report("Weighing the columns")
    points, given = Points.of(table, similarity), recipe.similarity.weights
    labelled = ~table.label.missing if table.label and len(table.label.words) > 1 else usable
    learnt = learn_weights(points, points.one_of_each(labelled, SAMPLE), given)
    if label := table.label:  # only now, since words would flatter their column on the rows that weighed them
        columns = {column.name: column for column in table.columns}
        features = tuple(
            telling(each, columns[each.column], label, usable) if each.of_words else each for each in features
        )
    return replace(similarity, features=weighted(features, learnt), weights=learnt | given)
