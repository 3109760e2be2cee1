"""The order of concepts, which follows from their rules alone."""

from collections.abc import Iterable, Sequence

import numpy as np

from ontostore.conditions.rules import Rule, beyond, canonical, implied_by
from ontostore.conditions.syntax import rule_text
from ontostore.model.condition import Condition
from ontostore.model.sets import Array, Sets
from ontostore.text.formatting import in_reading_order


def rules_implying(rules: Sequence[Rule]) -> dict[Condition, Array]:
    """For each condition of the rules, a boolean for each rule."""
    askers: dict[str, dict[Condition, list[int]]] = {}
    for position, rule in enumerate(rules):
        for condition in rule:
            askers.setdefault(condition.column, {}).setdefault(condition, []).append(position)
    implying = {}
    for of_column in askers.values():
        for condition, stricter in implied_by(list(of_column)).items():
            implying[condition] = np.zeros(len(rules), bool)
            implying[condition][[at for each in stricter for at in of_column[each]]] = True
    return implying


def ancestors_of(rules: Sequence[Rule]) -> Array:
    """A boolean matrix: at `[i, j]`, whether rule `i` implies rule `j` and is another. The rules must be distinct."""
    implying, below = rules_implying(rules), ~np.eye(len(rules), dtype=bool)
    for position, rule in enumerate(rules):
        for condition in rule:
            below[position] &= implying[condition]
    return np.ascontiguousarray(below.T)


def parents_of(rules: Sequence[Rule]) -> Sets:
    """For each rule, the positions of those that it implies with no rule in between."""
    above = ancestors_of(rules)
    steps = above.astype(np.float32)
    return Sets.from_dense(above & (steps @ steps == 0))


def display_order(rules: Sequence[Rule], sizes: Sequence[int] | None = None) -> list[int]:
    """Positions in the order of an outline: the top first, and each concept soon after the last of its parents.

    Siblings come by falling size, if sizes are given, and then by their rules, but intervals of one column stand in
    their own order, and facets last. The order of the list has no effect.
    """
    parents = parents_of(rules).lists()
    own = [beyond(rule, (rules[each] for each in above)) for rule, above in zip(rules, parents, strict=True)]
    texts = [f"{rule_text(part)} {rule_text(rule)}" for part, rule in zip(own, rules, strict=True)]
    ranks, heads = {text: rank for rank, text in enumerate(in_reading_order(texts))}, facet_heads(rules)
    last_first = sorted(
        range(len(rules)),
        key=lambda each: (rules[each] not in heads, 0 if sizes is None else sizes[each], -ranks[texts[each]]),
    )
    children: list[list[int]] = [[] for _ in rules]
    for position in last_first:
        for parent in parents[position]:
            children[parent].append(position)
    children = [_with_intervals_in_order(siblings, own) for siblings in children]
    waiting = list(map(len, parents))
    order, stack = [], [position for position in last_first if not parents[position]]
    while stack:
        order.append(stack.pop())
        for child in children[order[-1]]:
            waiting[child] -= 1
            if not waiting[child]:
                stack.append(child)
    return order


def _with_intervals_in_order(last_first: list[int], own: Sequence[Rule]) -> list[int]:
    """Those that add only an interval change places with the others that cut the same column."""
    by_column: dict[str, list[int]] = {}
    for each in last_first:
        if len(own[each]) == 1 and own[each][0].is_interval:
            by_column.setdefault(own[each][0].column, []).append(each)
    moved: dict[int, int] = {}
    for cut in by_column.values():
        moved |= zip(cut, sorted(cut, key=lambda each: own[each][0].ends, reverse=True), strict=True)
    return [moved.get(each, each) for each in last_first]


def facet_heads(rules: Sequence[Rule]) -> set[Rule]:
    """The rules that gather a column's values beside the main tree: all that have a concept, and few others."""
    alone = {rule for rule in rules if len(rule) == 1}
    choices = (rule for rule in alone if len(rule[0].values) > 1 and rule[0].kind != "text")
    return {rule for rule in choices if _is_head(rule[0], [each[0] for each in alone - {rule}])}


def _is_head(choice: Condition, others: list[Condition]) -> bool:
    below = [each for each in others if each.column == choice.column]
    singles = sum(len(each.values) == 1 for each in below)
    return 2 * singles > len(choice.values) and all(each.implies(choice) for each in below)


def head_above(column: str, rules: Iterable[Rule]) -> Rule:
    """The head that fits those of the rules that ask only for values of the column. It is empty if they are too few."""
    below = [rule[0] for rule in rules if len(rule) == 1 and rule[0].column == column]
    values = tuple({value for each in below for value in each.values})
    head = canonical([Condition(column, below[0].kind, values)]) if len(values) > 1 else ()
    return () if head and head[0] in below else head
