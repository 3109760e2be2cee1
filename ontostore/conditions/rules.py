"""The rule that defines a concept of a taxonomy: conditions on columns that must all hold."""

import math
from collections.abc import Collection, Iterable
from typing import Any

from ontostore.errors import InputError
from ontostore.model.condition import Condition
from ontostore.model.table import SET_KINDS, ColumnKind
from ontostore.text.formatting import date_text, in_reading_order
from ontostore.text.tokens import with_those_above

# Whole, so with the conditions that it inherits, and as `canonical` returns it. The top's rule is empty.
Rule = tuple[Condition, ...]


class ImpossibleRuleError(InputError):
    """The conditions contradict each other."""


def canonical(conditions: Iterable[Condition]) -> Rule:
    """The one form that all rules with this meaning share: sorted, and with one condition for each column.

    Only a column of tags, text or paths may keep several, as a row can have both this tag and that one.
    """
    by_column: dict[str, list[Condition]] = {}
    for condition in conditions:
        by_column.setdefault(condition.column, []).append(condition)
    return tuple(merged for column in sorted(by_column) for merged in _merged(column, by_column[column]))


def _merged(column: str, conditions: list[Condition]) -> list[Condition]:
    kind = conditions[0].kind
    if any(condition.kind != kind for condition in conditions):
        raise InputError(f"The conditions disagree about the type of column {column!r}. Write the rule afresh.")
    sets = {frozenset(condition.values) for condition in conditions}
    if kind == "cross":
        if len({condition.yes for condition in conditions}) == 1:
            return [Condition(column, kind, yes=conditions[0].yes)]
        reason = "be both yes and no"
    elif kind in SET_KINDS:
        if all(sets):
            asked = {_shortest(column, kind, values) for values in sets}
            narrowest = (each for each, stricter in implied_by(asked).items() if len(stricter) == 1)
            return sorted(narrowest, key=lambda each: each.values)
        reason = "have a value from an empty list"
    elif kind == "category":
        if shared := frozenset.intersection(*sets):
            return [Condition(column, kind, tuple(in_reading_order(shared)))]
        choices = sorted("|".join(in_reading_order(values)) for values in sets)
        reason = f"be {' and '.join(map(repr, choices))} at once"
    else:
        low, high = max(each.ends[0] for each in conditions), min(each.ends[1] for each in conditions)
        if low < high:
            least, limit = (float(end) + 0.0 if math.isfinite(end) else None for end in (low, high))
            if least is None and limit is None:
                raise InputError(f"The condition on {column!r} has no bound. Give a lower or an upper one.")
            return [Condition(column, kind, min=least, below=limit)]
        start, stop = (date_text(end) if kind == "date" else f"{end:.15g}" for end in (low, high))
        reason = f"be at least {start} and below {stop}"
    raise ImpossibleRuleError(
        f"Nothing can meet this rule: {column!r} cannot {reason}. All conditions must hold, so remove or widen one."
    )


def _shortest(column: str, kind: ColumnKind, values: frozenset[str]) -> Condition:
    """A path says nothing beside one above it."""
    if kind == "path":
        values = frozenset(path for path in values if values.isdisjoint(with_those_above([path])[:-1]))
    return Condition(column, kind, tuple(in_reading_order(values)))


def implies(rule: Rule, other: Rule) -> bool:
    """Whether every row that could ever meet `rule` meets `other`."""
    return all(any(mine.implies(theirs) for mine in rule) for theirs in other)


def implied_by(conditions: Collection[Condition]) -> dict[Condition, list[Condition]]:
    """For each of one column's conditions, those that imply it, itself included. There may be thousands of tags."""
    by_value: dict[str, list[Condition]] = {}
    for each in conditions:
        for value in with_those_above(each.values[:1]) if each.kind == "path" else each.values[:1] or [""]:
            by_value.setdefault(value, []).append(each)
    return {
        each: [other for value in each.values or [""] for other in by_value.get(value, ()) if other.implies(each)]
        for each in conditions
    }


def beyond(rule: Rule, others: Iterable[Rule]) -> Rule:
    """The conditions of a rule that none of the others, such as its parents', has as they stand."""
    inherited = {condition for other in others for condition in other}
    return tuple(condition for condition in rule if condition not in inherited)


def rule_json(rule: Rule) -> list[dict[str, Any]]:
    """The form that users see, with dates in ISO 8601. To store a rule, encode it with msgspec."""
    return list(map(_condition_json, rule))


def _condition_json(condition: Condition) -> dict[str, Any]:
    if not condition.is_interval:
        return {"column": condition.column, "in": list(condition.values) or [condition.yes]}
    ends = {key: end for key, end in (("min", condition.min), ("below", condition.below)) if end is not None}
    return {"column": condition.column} | {
        key: date_text(end) if condition.kind == "date" else int(end) if end % 1 == 0 and abs(end) < 2**53 else end
        for key, end in ends.items()
    }
