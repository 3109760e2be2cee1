"""Conceptual scaling: which attributes each column gives."""

from collections.abc import Sequence
from datetime import datetime
from itertools import chain, pairwise
from typing import Any

from msgspec.structs import replace

from ontostore.errors import InputError, option
from ontostore.model.condition import Condition
from ontostore.model.labels import labels_in
from ontostore.model.recipe import MOST_WORDS, ColumnRecipe, Recipe
from ontostore.model.scaling import Attribute, Scaling
from ontostore.model.table import SET_KINDS, Column, Spelling, Table
from ontostore.prepare.cuts import Distribution, label_cuts, quantile_cuts, width_cuts
from ontostore.prepare.left_out import is_in_a_set, why_left_out
from ontostore.prepare.telling_words import telling_words
from ontostore.text.formatting import EPOCH
from ontostore.text.names import distinct_names
from ontostore.threads import side_by_side

_BINS = 3
_LABEL_BINS = 4
_FEW_VALUES = 6

_KEYS = {
    "cross": (),
    "category": ("order",),
    "tags": ("separator",),
    "text": (),
    "path": ("separator",),
    "number": ("cuts", "bins", "decimal"),
    "date": ("cuts", "bins", "dates"),
}


def fit_scaling(table: Table, recipe: Recipe) -> Scaling:
    return extend_scaling(Scaling(()), table, recipe)


def extend_scaling(scaling: Scaling, table: Table, recipe: Recipe) -> Scaling:
    """The scaling for `table`, which holds all rows, old and new. Cuts and a text's words stay, and others grow."""
    earlier = scaling.by_column()

    def scaled(column: Column) -> list[Attribute]:
        part, had = recipe.column(column.name), earlier.get(column.name, [])
        _check(column, part, table.label)
        if are_ranges(had) or (had and column.kind == "text"):
            return had
        if not had and why_left_out(column, recipe) and (not earlier or is_in_a_set(column, recipe)):
            return []
        if column.kind in SET_KINDS:
            words = telling_words(column, table.label) if column.kind == "text" else column.words
            return [_attribute(f"{column.name}={word}", column, (word,)) for word in words]
        found = _attributes(column, replace(part, scale="nominal") if has_exact_values(had) else part, table)
        if any(each.condition.is_range for each in had):
            found = _between(had[0], found, had[-1])
        if len(found) > max(MOST_WORDS, len(had)) and part == ColumnRecipe():
            raise InputError(
                f"Column {column.name!r} would give {len(found):,} attributes. Build again from all the rows, "
                "and ignore the column or give it a type or a scale in a recipe."
            )
        return found

    attributes = list(chain.from_iterable(side_by_side(scaled, table.columns, len(table.objects))))
    return Scaling(tuple(_named_apart(attributes, scaling)))


def are_ranges(attributes: list[Attribute]) -> bool:
    return {each.condition.is_range for each in attributes} == {True}


def has_exact_values(attributes: list[Attribute]) -> bool:
    return any(each.condition.exactly is not None for each in attributes)


def _named_apart(attributes: list[Attribute], earlier: Scaling) -> list[Attribute]:
    """A column may be called `a=b`. An attribute that has a name keeps it, since ids are made of names."""
    kept = {attribute.condition: attribute.name for attribute in earlier.attributes}
    names = [kept.get(attribute.condition) for attribute in attributes]
    new = (attribute.name for attribute, name in zip(attributes, names, strict=True) if name is None)
    fresh = iter(distinct_names(new, kept.values()))
    return [replace(attribute, name=name or next(fresh)) for attribute, name in zip(attributes, names, strict=True)]


def _check(column: Column, part: ColumnRecipe, label: Column | None) -> None:
    def refuse(complaint: str) -> InputError:
        return InputError(f"The recipe, column {column.name!r}: {complaint}")

    for key in ("order", "separator", "cuts", "bins", "decimal", "dates"):
        if getattr(part, key) is not None and key not in _KEYS[column.kind]:
            raise refuse(f"{key} does not apply to the type {column.kind!r}. Remove it, or change the type.")
    if column.kind in ("number", "date"):
        if part.scale == "nominal" and (part.cuts or part.bins):
            raise refuse("a nominal scale gives one attribute to each value, and has no cuts. Remove either.")
        if isinstance(part.cuts, tuple) and isinstance(part.cuts[0], str) != (column.kind == "date"):
            raise refuse(f"its cuts must be {column.kind}s.")
        if part.cuts == "label" and label is None:
            raise refuse(f"its cuts follow the label, but there is none. Name one with {option('label')}.")
    elif part.scale not in (None, "nominal") and (part.scale == "intervals" or not part.order):
        raise refuse(f"the scale {part.scale!r} needs numbers, dates or, if ordinal, words with an order = […].")
    if part.order and (strays := [word for word in column.words if word not in part.order]):
        raise refuse(f"{strays[0]!r} is not in its order. Correct the value, or build again with it in the order.")


def _attribute(name: str, column: Column, values: tuple[str, ...] = (), **ends: Any) -> Attribute:
    return Attribute(name, Condition(column.name, column.kind, values, **ends))


def _attributes(column: Column, part: ColumnRecipe, table: Table) -> list[Attribute]:
    name = column.name
    if column.kind == "cross":
        return [_attribute(name, column)]
    if column.kind == "category":
        if part.order and part.scale != "nominal":
            return _ordered_words(column, part.order, part.scale == "interordinal")
        words = column.words
        varies = len(words) > 1 or table.schema.spellings.get(name, Spelling()).word_or_gap
        return [_attribute(f"{name}={word}", column, (word,)) for word in words if varies]

    if isinstance(part.cuts, tuple):
        return _intervals(column, list(map(_value_of_cut, part.cuts)), part)
    label = table.label if table.label and 1 < len(labels_in(table.label).names) <= MOST_WORDS else None
    distribution = Distribution.of(column.values)
    if len(distribution.values) < 2:
        return []
    few = len(distribution.values) <= min(_FEW_VALUES, distribution.sizes.sum() / 2) and not (part.cuts or part.bins)
    if part.scale == "nominal":
        return _each_value(column, distribution)
    cuts = distribution.values[1:].tolist() if few else _cuts(distribution, column, part, label)
    intervals = _intervals(column, cuts, part)
    if few and part.scale is None and column.kind == "number":
        return _between(intervals[0], _each_value(column, distribution), intervals[-1])
    return intervals


def _each_value(column: Column, distribution: Distribution) -> list[Attribute]:
    return [
        _attribute(f"{column.name}={column.text(value)}", column, exactly=value)
        for value in distribution.values.tolist()
    ]


def _between(lowest: Attribute, values: list[Attribute], highest: Attribute) -> list[Attribute]:
    """`legs=4` says more than an interval would, but the ends stay open for values beyond the stored range."""
    low, high = lowest.condition.ends[1], highest.condition.ends[0]
    return [lowest, *(value for value in values if low <= value.condition.ends[0] < high), highest]


def _value_of_cut(cut: float | str) -> float:
    return (datetime.fromisoformat(cut) - EPOCH).total_seconds() if isinstance(cut, str) else float(cut)


def _cuts(distribution: Distribution, column: Column, part: ColumnRecipe, label: Column | None) -> list[float]:
    dates = column.kind == "date"
    if part.cuts == "width":
        return width_cuts(distribution, part.bins or _BINS, dates)
    labels = labels_in(label).commonest if label and part.cuts != "quantiles" else None
    bins = part.bins or _LABEL_BINS
    if labels is not None and (cuts := label_cuts(distribution, column.values, labels, bins, dates)):
        return cuts
    return quantile_cuts(distribution, part.bins or _BINS, dates)


def _intervals(column: Column, cuts: list[float], part: ColumnRecipe) -> list[Attribute]:
    name, text = column.name, column.text
    below = [_attribute(f"{name}<{text(cut)}", column, below=cut) for cut in cuts]
    from_on = [_attribute(f"{name}≥{text(cut)}", column, min=cut) for cut in cuts]
    if part.scale == "ordinal":
        return from_on
    if part.scale == "interordinal":
        return below + from_on
    between = [
        _attribute(f"{text(low)}≤{name}<{text(high)}", column, min=low, below=high) for low, high in pairwise(cuts)
    ]
    return below[:1] + between + from_on[-1:]


def _ordered_words(column: Column, order: Sequence[str], both_ways: bool) -> list[Attribute]:
    name, steps = column.name, range(1, len(order))
    at_most = [_attribute(f"{name}≤{order[step - 1]}", column, tuple(order[:step])) for step in steps]
    at_least = [_attribute(f"{name}≥{order[step]}", column, tuple(order[step:])) for step in steps]
    return at_most + at_least if both_ways else at_least
