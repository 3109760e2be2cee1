"""A table's columns as the terms of Gower's distance: what is learnt from stored rows, and how any row is encoded."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ontostore.errors import InputError, not_found
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array
from ontostore.model.space import Feature
from ontostore.model.table import Column, Table
from ontostore.prepare.contexts import check_cells
from ontostore.prepare.named_sets import order_of
from ontostore.similarity.word_weights import word_feature
from ontostore.similarity.words import WORD_KINDS, has_value

_MAX_TAGS = 256  # the commonest of a column; rarer ones seldom make two rows alike
_FENCE = 2.0  # a value this many times the width of the central 90% beyond it does not stretch its column's scale


def known_columns(table: Table, names: set[str]) -> Array:
    """For each row, how many of the named columns have a value."""
    known = (has_value(column) for column in table.columns if column.name in names)
    return sum(known, np.zeros(len(table.objects), np.int32))


def learn_features(table: Table, rows: Array, recipe: Recipe) -> tuple[Feature, ...]:
    """The features of the given rows. A column that never varies has none."""
    names = [column.name for column in table.columns]
    for name in recipe.similarity.weights.keys() - set(names):
        raise not_found("column", name, names)
    features: list[Feature] = []
    for whole in table.columns:
        column = Column(whole.name, whole.kind, whole.values[rows & has_value(whole)], whole.levels)
        weight = recipe.similarity.weights.get(column.name, 1.0)
        if weight and len(column.values) and column.values.min() < column.values.max():
            is_worded = column.kind in WORD_KINDS
            features += [word_feature(whole, weight, rows)] if is_worded else _features_of(column, weight, recipe)
    if not features:
        raise InputError(
            "No column tells the rows apart, so none is more alike than another. "
            "Give a table with a column that varies, besides the id, the label and the ignored ones."
        )
    check_cells(len(table.objects), len(features))
    return tuple(features)


def widened(features: Sequence[Feature], table: Table) -> tuple[Feature, ...]:
    """The same terms of the distance, which now also know the table's further categories, paths and extremes."""
    columns = {column.name: column for column in table.columns}

    def knowing(feature: Feature, column: Column) -> Feature:
        if column.kind == "path" and column.words:
            return word_feature(column, feature.weight, ~column.missing)
        if feature.nominal:
            return replace(feature, levels=tuple(dict.fromkeys([*feature.levels, *sorted(column.words)])))
        if column.kind not in ("number", "date"):
            return feature
        values = np.append(column.values, feature.seen)
        return replace(feature, seen=(float(np.nanmin(values)), float(np.nanmax(values))))

    return tuple(knowing(feature, columns[feature.column]) for feature in features)


def _features_of(column: Column, weight: float, recipe: Recipe) -> list[Feature]:
    if column.kind == "tags":
        return _tag_features(column, weight)
    order = order_of(column, recipe)
    if column.kind == "category" and not order:
        present, counts = np.unique(column.values, return_counts=True)
        levels = tuple(sorted(column.levels[level] for level in present))
        differing = 1 - int((counts**2).sum()) / len(column.values) ** 2
        return [Feature(column.name, weight, differing, levels=levels, nominal=True)]
    values = np.sort(numbers_of(column, order))
    seen = (float(values[0]), float(values[-1]))
    scale = recipe.column(column.name).range or ((0, len(order) - 1) if order else _fenced(values))
    feature = Feature(column.name, weight, levels=order, scale=(float(scale[0]), float(scale[1])), seen=seen)
    # The mean difference over all pairs, from the sorted values.
    count = len(values)
    mean = 2 * float((_scaled(values, feature).clip(0, 1) * np.arange(1 - count, count, 2)).sum()) / count**2
    return [replace(feature, mean_distance=mean)]


def _fenced(ascending: Array) -> tuple[float, float]:
    """The range, unless a wild value would squeeze all the others together."""
    tail = max(1, len(ascending) // 20) if len(ascending) >= 20 else 0
    low, high = float(ascending[tail]), float(ascending[-1 - tail])
    reach = _FENCE * (high - low) or np.inf
    tame = ascending[(ascending >= low - reach) & (ascending <= high + reach)]
    return float(tame[0]), float(tame[-1])


def _tag_features(column: Column, weight: float) -> list[Feature]:
    counts = {
        tag: int(count) for tag, count in zip(column.vocabulary, column.word_counts(), strict=True) if tag and count
    }
    rows = len(column.values)
    varying = sorted((-count, tag) for tag, count in counts.items() if count < rows)[:_MAX_TAGS]
    shares = {tag: -count / rows for count, tag in varying}
    # Two usual cells without a tag in common are as far apart as two different categories.
    each = weight / max(1.0, 2 * sum(shares.values()))
    return [Feature(column.name, each, 2 * share * (1 - share), tag=tag) for tag, share in shares.items()]


def _scaled(values: Array, feature: Feature) -> Array:
    low, high = feature.scale
    # Halving first keeps the widest range of floats finite.
    with np.errstate(over="ignore"):
        return (values / 2 - low / 2) / max(high / 2 - low / 2, 5e-324)


def numbers_of(column: Column, levels: Sequence[str] = (), tag: str | None = None) -> Array:
    """A column as numbers, NaN where missing: a category by its place in `levels`, and -1 if it is not there."""
    if column.kind in ("number", "date", "cross"):
        return np.where(column.missing, np.nan, column.values)
    if tag is not None:
        by_level = [float(tag in words) for words in column.level_items]
    else:
        places = {level: float(place) for place, level in enumerate(levels)}
        by_level = [places.get(level, -1.0) for level in column.levels]
    return np.array([*by_level, np.nan])[column.values]


def encoded(table: Table, features: Sequence[Feature]) -> tuple[Array, Array]:
    """The rows as `[feature, row]`, NaN where missing; and how far each row lies beyond the stored ranges.

    Words are compared apart from these values, which only say whether a row has any.
    """
    columns = {column.name: column for column in table.columns}
    values = np.full((len(features), len(table.objects)), np.nan, np.float32)
    beyond = np.zeros(len(table.objects))
    for place, feature in enumerate(features):
        if feature.column not in columns:
            continue
        if feature.of_words:
            values[place, has_value(columns[feature.column])] = 0
            continue
        numbers = numbers_of(columns[feature.column], feature.levels, feature.tag)
        if feature.nominal:
            values[place] = numbers
            continue
        if feature.levels:
            numbers[numbers < 0] = np.nan
        scaled = _scaled(numbers, feature).clip(-1e30, 1e30)
        values[place] = scaled.clip(0, 1) * feature.weight
        least, most = _scaled(np.array(feature.seen), feature)
        beyond += feature.weight * np.nan_to_num(np.maximum(min(least, 0) - scaled, scaled - max(most, 1)).clip(0))
    return values, beyond
