"""Which rows meet a condition. Nothing else in Python tests one."""

from collections.abc import Sequence

import numpy as np

from ontostore.caching import once_for_each
from ontostore.conditions.rules import Rule
from ontostore.model.condition import Condition
from ontostore.model.sets import Array
from ontostore.model.table import Column, Table


@once_for_each
def known_levels(column: Column) -> dict[Condition, Array]:
    """The levels that are known to meet some conditions. A store keeps them, since many texts take long to search."""
    return {}


def levels_meeting(column: Column, condition: Condition) -> Array:
    known = known_levels(column).get(condition) if column.kind == "text" else None
    return column.levels_with(condition.values) if known is None else known


def meets(column: Column, condition: Condition, rows: Array | slice = slice(None)) -> Array:
    values = column.values[rows]
    if condition.is_interval:
        low, high = condition.ends
        return (values >= low) & (values < high)
    if condition.kind == "cross":
        return values == int(condition.yes)
    fits = np.zeros(len(column.levels) + 1, bool)
    fits[levels_meeting(column, condition)] = True
    return fits[values]


def cases(column: Column, conditions: Sequence[Condition]) -> tuple[Array, int, list[Array]]:
    """Many conditions in one pass: each row's case or -1, the number of cases, and those that meet each condition."""
    if column.kind == "cross":
        return column.values, 2, [np.array([int(each.yes)]) for each in conditions]
    if column.kind not in ("number", "date"):
        return column.values, len(column.levels), [levels_meeting(column, each) for each in conditions]
    ends = np.array([each.ends for each in conditions])
    edges = np.unique(np.append(ends, -np.inf))
    if len(edges) > 16:
        codes = np.where(column.missing, -1, np.searchsorted(edges, column.values, "right").astype(np.int32) - 1)
    else:
        codes = np.full(len(column.values), -1, np.int8)
        for edge in edges:  # Several times as fast as a search. NaN passes no edge.
            codes += column.values >= edge
    return codes, len(edges), [np.arange(*span) for span in np.searchsorted(edges, ends).tolist()]


def certain_members(rule: Rule, table: Table) -> Array:
    """For each row, whether it meets the rule."""
    members = np.ones(len(table.objects), bool)
    for condition in rule:
        column = _column_for(condition, table)
        members &= meets(column, condition) if column else False
    return members


def possible_members(rule: Rule, table: Table) -> Array:
    """For each row, whether nothing but missing values keeps it from meeting the rule. The certain ones count too."""
    members = np.ones(len(table.objects), bool)
    for condition in rule:
        if column := _column_for(condition, table):
            members &= meets(column, condition) | column.missing
    return members


def _column_for(condition: Condition, table: Table) -> Column | None:
    return table.by_name_and_kind.get((condition.column, condition.kind))
