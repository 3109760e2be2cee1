"""The stored rows and their similarity, for the printed query. It must find the neighbours that `Finder` does."""

from collections import defaultdict

import numpy as np

from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.model.lookup import Lookup, Properties
from ontostore.model.space import ROUNDING, Similarity, Tolerance
from ontostore.model.table import SET_KINDS, Table
from ontostore.similarity.distance import UNLIKE, plain_crosses
from ontostore.similarity.features import numbers_of
from ontostore.similarity.points import Points
from ontostore.similarity.word_search import EXACT_WITH_WORDS

# The query compares a row with every stored one.
MOST_VALUES = 500_000


def lookup(model: ApproximateOntology) -> Lookup:
    table, similarity = model.table, model.similarity
    if table is None or similarity is None:
        return Lookup({"refusal": "it was not made from a table, so it has no columns to compare a row by"})
    points, tolerance = Points.of(table, similarity), similarity.tolerance
    if points.words and not tolerance and len(points) > EXACT_WITH_WORDS:
        limit = f"with text or paths the limit is {EXACT_WITH_WORDS:,}"
        return Lookup({"refusal": f"it has {len(points):,} distinct rows to compare a row with, and {limit}"})
    values = len(table.objects) * len(tolerance.columns) if tolerance else points.values.size
    values += sum(len(each.sets.members) for each in points.words)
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
        if feature.of_words:
            continue
        (low, high), column = feature.scale, columns[feature.column]
        half_span = max(high / 2 - low / 2, 5e-324)
        least, most = ((end / 2 - low / 2) / half_span for end in feature.seen)
        column["places"].append(place)
        column["weights"].append(float(feature.weight))
        column["if_missing"].append(float(np.float32(feature.weight * feature.mean_distance)))
        column["tags"] += [] if feature.tag is None else [feature.tag]
        column |= {"levels": list(feature.levels), "nominal": feature.nominal, "low": float(low)}
        column |= {"half_span": half_span, "least": min(least, 0.0), "most": max(most, 1.0)}
    whole: Properties = {"nearest": similarity.nearest, "reach": float(similarity.reach)}
    stored: list[Properties] = [
        {"values": values, "rows": points.in_line(point)[: similarity.nearest]}
        for point, values in enumerate(points.values[order].T.tolist())
    ]
    # After a point's values come the masses of its texts and paths. Its `tags` are their words, one to a line.
    for turn, each in enumerate(points.words):
        feature = each.lexicon.feature
        whole |= {"with_words": len(points.words), "unlike": UNLIKE, "enough": points.weight / 2}
        columns[feature.column] = {"turn": turn, "total_at": len(order) + turn, "weight": float(feature.weight)}
        columns[feature.column] |= {"weighed": list(feature.levels), "masses": [*feature.masses, feature.rare_mass]}
        for point, total, words in zip(stored, each.totals.tolist(), each.sets.lists(each.lexicon.words), strict=True):
            point["values"].append(float(total))
            point.setdefault("tags", []).append("\n".join(["", *words, ""]))
    return Lookup(whole, {name: dict(column) for name, column in columns.items()}, stored)


def _by_tolerance(table: Table, points: Points, tolerance: Tolerance) -> Lookup:
    stored = {column.name: column for column in table.columns}
    rules, rows = [rule for rule in tolerance.columns if rule.threshold > 0], np.flatnonzero(points.point_of >= 0)
    columns, values, tags = {}, np.zeros((len(rules), len(rows))), np.full((len(rules), len(rows)), "", object)
    for place, rule in enumerate(rules):
        column, threshold = stored[rule.column], rule.threshold - ROUNDING
        levels = () if column.kind in SET_KINDS else rule.order or column.levels
        graded = rule.order or column.kind in ("number", "date")
        limit = threshold if column.kind in SET_KINDS else (1 - threshold) * rule.span if graded else 0.0
        columns[column.name] = {"place": place, "levels": list(levels), "limit": limit}
        values[place] = numbers_of(column, levels)[rows]
        if column.kind in SET_KINDS:
            tags[place] = ["\n".join(words) for words in column.row_sets(rows).lists(list(column.vocabulary))]
    needed = tolerance.agreement * len(tolerance.columns) - ROUNDING - (len(tolerance.columns) - len(rules))
    each_row = zip(rows.tolist(), values.T.tolist(), tags.T.tolist(), strict=True)
    return Lookup(
        {"needed": needed}, columns, [{"rows": [row], "values": own, "tags": listed} for row, own, listed in each_row]
    )
