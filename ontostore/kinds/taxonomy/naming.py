"""Short labels for rules, each unique and clear when read alone."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from itertools import combinations
from operator import and_

from ontostore.conditions.evaluation import certain_members
from ontostore.conditions.phrasing import Wording
from ontostore.conditions.rules import Rule, beyond
from ontostore.conditions.syntax import rule_text
from ontostore.kinds.taxonomy.factors import factor_labels
from ontostore.kinds.taxonomy.order import display_order, facet_heads, parents_of, rules_implying
from ontostore.kinds.taxonomy.sample import sample_rows, sample_table
from ontostore.model.condition import Condition
from ontostore.model.context import bits_of
from ontostore.model.recipe import Recipe
from ontostore.model.table import Table

TOP_LABEL = "everything"
_SAMPLE = 20_000
# A label may leave conditions out if this share of the rows that it describes are members all the same.
_FAITHFUL = 0.95
_MOST_PHRASES = 4
_A_LIST = 4  # values


def labels_of(
    rules: Sequence[Rule], table: Table, recipe: Recipe, given: Mapping[Rule, str] | None = None
) -> list[str]:
    """A label for each of some distinct rules. Those that are `given` stay, and no other repeats one, in any case."""
    labels = {(): TOP_LABEL, **(given or {})}
    if labels.keys() >= set(rules):
        return [labels[rule] for rule in rules]
    if recipe.taxonomy.cover:
        return factor_labels(rules, labels)
    parents, heads = parents_of(rules).lists(), facet_heads(rules)
    first = (rule for rule, above in zip(rules, parents, strict=True) if [rules[at] for at in above] == [()])
    columns = Counter(rule[0].column for rule in first if len(rule) == 1 and rule not in heads)
    leading = next((name for name, count in columns.most_common(1) if count >= _A_LIST), None)
    wording, sample = Wording(recipe, table, leading), sample_table(table, sample_rows(table, _SAMPLE))
    implying = {condition: bits_of(chosen) for condition, chosen in rules_implying(rules).items()}
    members = {condition: bits_of(certain_members((condition,), sample)) for condition in implying}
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
    turns = [(len(rule), all(each.column != leading for each in rule), rule_text(rule)) for rule in rules]
    for position in sorted(range(len(rules)), key=turns.__getitem__):
        if (rule := rules[position]) not in labels:
            own = beyond(rule, (rules[parent] for parent in parents[position]))
            choices = [wording.facet(rule[0])] if rule in heads else []
            if len(rule) == 1 and any(rules[parent] in heads for parent in parents[position]):
                choices.append(wording.facet_value(rule[0]))
            choices += _choices(spoken[position], own, members, implying, wording)
            label = next((each for each in choices if each.casefold() not in used), None)
            while label is None or label.casefold() in used:
                label = f"{label or choices[-1]} *"
            labels[rule] = label
            used.add(label.casefold())
    return [labels[rule] for rule in rules]


def _choices(
    conditions: list[Condition],
    own: Rule,
    members: Mapping[Condition, int],
    implying: Mapping[Condition, int],
    wording: Wording,
) -> Iterator[str]:
    """Labels from the best to the longest. Each says something that sets the concept apart from its parents.

    `members` and `implying` hold, as bits, the rows that meet each condition and the rules that imply it.
    """

    def common(bits: Mapping[Condition, int], part: Sequence[Condition]) -> int:
        return reduce(and_, (bits[each] for each in part)).bit_count()

    size, below = common(members, conditions), common(implying, conditions)
    ranked = []
    for length in range(1, min(len(conditions), _MOST_PHRASES + 1)):
        for part in combinations(conditions, length):
            if not size or (own and set(own).isdisjoint(part)):
                continue
            # A topic's words name it, though other concepts may mention them too.
            share = 1 if any(each.kind == "text" for each in part) else size / common(members, part)
            # "chest" cannot name one concept while another that is not below it is about the chest too.
            is_ambiguous = common(implying, part) > below
            if not is_ambiguous and (share >= _FAITHFUL or length == _MOST_PHRASES):
                text = wording.phrases(part, within=tuple(conditions))
                ranked.append((share < _FAITHFUL, length, -share, len(text), text))
    yield from (text for *_, text in sorted(ranked))
    yield wording.phrases(conditions, within=tuple(conditions))
    yield wording.phrases(conditions, in_full=True)
    yield rule_text(tuple(conditions))
