"""The stored rows and their similarity, for the printed query. It must find the neighbours that `Finder` does."""

from collections import defaultdict

import numpy as np

from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.model.lookup import Lookup, Properties
from ontostore.model.space import ROUNDING, Similarity, Tolerance
from ontostore.model.table import Table
from ontostore.similarity.distance import plain_crosses
from ontostore.similarity.features import numbers_of
from ontostore.similarity.points import Points

# The query compares a row with every stored one.
MOST_VALUES = 500_000


def lookup(model: ApproximateOntology) -> Lookup:
    table, similarity = model.table, model.similarity
    if table is None or similarity is None:
        return Lookup({"refusal": "it was not made from a table, so it has no columns to compare a row by"})
    points, tolerance = Points.of(table, similarity), similarity.tolerance
    values = len(table.objects) * len(tolerance.columns) if tolerance else points.values.size
    if values > MOST_VALUES:
        return Lookup({"refusal": f"it has {values:,} values to compare a row with, and the limit is {MOST_VALUES:,}"})
    found = _by_tolerance(table, points, tolerance) if tolerance else _by_distance(points, similarity)
    found.whole["least_known"] = similarity.least_known
    for feature in similarity.features:
        found.columns.setdefault(feature.column, {})["varies"] = True
    return found


def _by_distance(points: Points, similarity: Similarity) -> Lookup:
    # The order in which `Targets` adds the terms, since rounding decides between rows that are equally near.
    order = np.argsort(~plain_crosses(points.values, points.features), kind="stable")
    columns: dict[str, Properties] = defaultdict(lambda: defaultdict(list))
    for place, feature in enumerate(points.features[each] for each in order):
        (low, high), column = feature.scale, columns[feature.column]
        half_span = max(high / 2 - low / 2, 5e-324)
        least, most = ((end / 2 - low / 2) / half_span for end in feature.seen)
        column["places"].append(place)
        column["weights"].append(float(feature.weight))
        column["if_missing"].append(float(np.float32(feature.weight * feature.mean_distance)))
        column["tags"] += [] if feature.tag is None else [feature.tag]
        column |= {"levels": list(feature.levels), "nominal": feature.nominal, "low": float(low)}
        column |= {"half_span": half_span, "least": min(least, 0.0), "most": max(most, 1.0)}
    return Lookup(
        {"nearest": similarity.nearest, "reach": float(similarity.reach)},
        {name: dict(column) for name, column in columns.items()},
        [
            {"values": values, "rows": points.in_line(point)[: similarity.nearest]}
            for point, values in enumerate(points.values[order].T.tolist())
        ],
    )


def _by_tolerance(table: Table, points: Points, tolerance: Tolerance) -> Lookup:
    stored = {column.name: column for column in table.columns}
    rules, rows = [rule for rule in tolerance.columns if rule.threshold > 0], np.flatnonzero(points.point_of >= 0)
    columns, values, tags = {}, np.zeros((len(rules), len(rows))), np.full((len(rules), len(rows)), "", object)
    for place, rule in enumerate(rules):
        column, threshold = stored[rule.column], rule.threshold - ROUNDING
        levels = () if column.kind == "tags" else rule.order or column.levels
        graded = rule.order or column.kind in ("number", "date")
        limit = threshold if column.kind == "tags" else (1 - threshold) * rule.span if graded else 0.0
        columns[column.name] = {"place": place, "levels": list(levels), "limit": limit}
        values[place] = numbers_of(column, levels)[rows]
        if column.kind == "tags":
            tags[place] = np.array([*column.levels, ""], object)[column.values[rows]]
    needed = tolerance.agreement * len(tolerance.columns) - ROUNDING - (len(tolerance.columns) - len(rules))
    each_row = zip(rows.tolist(), values.T.tolist(), tags.T.tolist(), strict=True)
    return Lookup(
        {"needed": needed}, columns, [{"rows": [row], "values": own, "tags": listed} for row, own, listed in each_row]
    )
