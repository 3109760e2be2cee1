"""Short labels for rules, each unique and clear when read alone."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

import numpy as np

from ontostore.conditions.evaluation import certain_members
from ontostore.conditions.phrasing import Wording
from ontostore.conditions.rules import Rule, beyond, implies
from ontostore.conditions.syntax import rule_text
from ontostore.kinds.taxonomy.order import display_order, parents_of
from ontostore.kinds.taxonomy.sample import sample_rows, sample_table
from ontostore.model.condition import Condition
from ontostore.model.recipe import Recipe
from ontostore.model.table import Table

TOP_LABEL = "everything"
_SAMPLE = 20_000
# A label may leave conditions out if this share of the rows that it describes are members all the same.
_FAITHFUL = 0.95
_MOST_PHRASES = 4


def labels_of(
    rules: Sequence[Rule], table: Table, recipe: Recipe, given: Mapping[Rule, str] | None = None
) -> list[str]:
    """A label for each of some distinct rules. Those that are `given` stay, and no other repeats one, in any case."""
    labels = {(): TOP_LABEL, **(given or {})}
    if labels.keys() >= set(rules):
        return [labels[rule] for rule in rules]
    wording, sample = Wording(recipe, table), sample_table(table, sample_rows(table, _SAMPLE))
    parents = parents_of(rules).lists()
    used = {label.casefold() for label in labels.values()}
    spoken: dict[int, list[Condition]] = {}
    for position in display_order(rules):
        inherited = [
            each.column
            for parent in sorted(parents[position], key=lambda at: rule_text(rules[at]))
            for each in spoken[parent]
        ]
        ranks = {
            name: rank for rank, name in enumerate(dict.fromkeys([*inherited, *(each.name for each in table.columns)]))
        }
        spoken[position] = sorted(rules[position], key=lambda each: ranks.get(each.column, len(ranks)))
    # Short rules choose first, as they have least to choose from.
    for position in sorted(range(len(rules)), key=lambda at: (len(rules[at]), rule_text(rules[at]))):
        if (rule := rules[position]) not in labels:
            own = beyond(rule, (rules[parent] for parent in parents[position]))
            choices = list(_choices(spoken[position], own, rules, sample, wording))
            label = next((each for each in choices if each.casefold() not in used), None)
            while label is None or label.casefold() in used:
                label = f"{label or choices[-1]} *"
            labels[rule] = label
            used.add(label.casefold())
    return [labels[rule] for rule in rules]


def _choices(
    conditions: list[Condition], own: Rule, rules: Sequence[Rule], sample: Table, wording: Wording
) -> Iterator[str]:
    """Labels from the best to the longest. Each says something that sets the concept apart from its parents."""
    members = {each: certain_members((each,), sample) for each in conditions}
    size = np.logical_and.reduce(list(members.values())).sum()
    ranked = []
    for length in range(1, min(len(conditions), _MOST_PHRASES + 1)):
        for part in combinations(conditions, length):
            if not size or (own and set(own).isdisjoint(part)):
                continue
            share = size / np.logical_and.reduce([members[each] for each in part]).sum()
            # "chest" cannot name one concept while another that is not below it is about the chest too.
            is_ambiguous = any(implies(other, part) and not implies(other, tuple(conditions)) for other in rules)
            text = wording.phrases(part)
            if share >= _FAITHFUL and not is_ambiguous:
                ranked.append((0, length, -share, len(text), text))
            elif length == _MOST_PHRASES:
                ranked.append((1 + is_ambiguous, length, -share, len(text), text))
    yield from (text for rank, *_, text in sorted(ranked) if rank < 2)
    yield wording.phrases(conditions)
    yield wording.phrases(conditions, in_full=True)
    yield rule_text(tuple(conditions))
