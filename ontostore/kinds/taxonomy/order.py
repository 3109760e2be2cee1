"""The order of concepts, which follows from their rules alone."""

from collections.abc import Sequence

import numpy as np

from ontostore.conditions.rules import Rule, beyond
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
        for condition in of_column:
            implying[condition] = np.zeros(len(rules), bool)
            implying[condition][[at for each, own in of_column.items() if each.implies(condition) for at in own]] = True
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

    Siblings come by falling size, if sizes are given, and then by their rules. The order of the list has no effect.
    """
    parents = parents_of(rules).lists()
    texts = [
        f"{rule_text(beyond(rule, (rules[each] for each in above)))} {rule_text(rule)}"
        for rule, above in zip(rules, parents, strict=True)
    ]
    ranks = {text: rank for rank, text in enumerate(in_reading_order(texts))}
    last_first = sorted(range(len(rules)), key=lambda each: (0 if sizes is None else sizes[each], -ranks[texts[each]]))
    children: list[list[int]] = [[] for _ in rules]
    for position in last_first:
        for parent in parents[position]:
            children[parent].append(position)
    waiting = list(map(len, parents))
    order, stack = [], [position for position in last_first if not parents[position]]
    while stack:
        order.append(stack.pop())
        for child in children[order[-1]]:
            waiting[child] -= 1
            if not waiting[child]:
                stack.append(child)
    return order
