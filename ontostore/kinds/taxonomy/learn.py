"""Growing a taxonomy from the top, always by the split that says most."""

import heapq
from collections.abc import Iterable, Sequence
from itertools import count, zip_longest
from typing import NamedTuple

import numpy as np

from ontostore.conditions.evaluation import certain_members
from ontostore.conditions.rules import Rule, canonical, implies
from ontostore.conditions.syntax import rule_text
from ontostore.errors import InputError, TooLargeError, option
from ontostore.kinds.taxonomy.facets import Facet, Option
from ontostore.kinds.taxonomy.label_splits import Telling
from ontostore.kinds.taxonomy.order import display_order
from ontostore.kinds.taxonomy.sample import sample_rows, sample_table
from ontostore.kinds.taxonomy.similarity_splits import Likeness
from ontostore.kinds.taxonomy.split import Split, members_of
from ontostore.kinds.taxonomy.steering import columns_named, recipe_for
from ontostore.model.recipe import MOST_CONCEPTS, Recipe
from ontostore.model.sets import Array
from ontostore.model.table import Table
from ontostore.progress import report

USUAL_MOST = 60
# Two concepts that share this much of their members are one and the same to a curator.
_SAME = 0.9


def check_max_concepts(asked: int | None) -> None:
    if asked is not None and not 1 <= asked <= MOST_CONCEPTS:
        raise InputError(f"{option('max_concepts')} counts the top, and must be from 1 to {MOST_CONCEPTS:,}.")


def learn_rules(
    table: Table,
    recipe: Recipe,
    *,
    max_concepts: int | None = None,
    by: Sequence[str] = (),
    kept: Iterable[Rule] = (),
    banned: Iterable[Rule] = (),
) -> list[Rule]:
    """The rules of a taxonomy, the top's first and parents before children.

    `max_concepts` and `by` take the place of the recipe's. The `kept` rules are all in the result, even past
    `max_concepts`. The `banned` ones are not, though what would have been their children may be.
    """
    asked = recipe.taxonomy.max_concepts if max_concepts is None else max_concepts
    check_max_concepts(asked)
    whole = {column.name: Facet(column, recipe_for(column, recipe)) for column in table.columns}
    first = [whole[column.name] for column in columns_named(by or recipe.taxonomy.by, table)]
    given, retired = list(dict.fromkeys([(), *map(canonical, kept)])), sorted(map(canonical, banned), key=rule_text)

    def grown(stand_ins: list[Rule]) -> _Growth:
        growth = _Growth(table, whole, given, retired, stand_ins, asked)
        leaves = _split_by(first, table, growth)
        for facet in whole.values():
            for group in facet.recipe.groups.values() if facet not in first else ():
                growth.add(canonical([facet.one_of(group)]))
        growth.grow(leaves)
        return growth

    growth = grown([])
    # A rule that the learner does not find may be a curator's correction of one that it does.
    if unfound := [rule for rule in [*given, *retired] if rule and rule not in growth.found]:
        growth = grown(unfound)
    rules = list(growth.rules)
    return [rules[position] for position in display_order(rules)]


def _split_by(facets: Sequence[Facet], table: Table, growth: "_Growth") -> list[Rule]:
    """Add a concept for each value, level by level and the largest first, and return those with none below them.

    All rows are read, so that no rare value is missed.
    """
    leaves: dict[Rule, Array] = {(): np.arange(len(table.objects))}
    for facet in facets:
        # Numbers are cut alike under every parent.
        bands = facet.bands(np.arange(len(table.objects)), 3) if facet.is_interval else []
        level: dict[Rule, tuple[str, ...]] = dict.fromkeys(leaves, ())  # each with the group that is to be parted
        while level:
            children = []
            for parent, group in level.items():
                rows = leaves[parent]
                for condition in [band.condition for band in bands] or facet.side_by_side(rows, MOST_CONCEPTS, group):
                    members = rows[facet.option(condition, rows).members]
                    if len(members) and (rule := canonical([*parent, condition])) != parent:
                        children.append((rule, members, parent, condition.values))
                if growth.asked is None and len(growth.rules) + len(children) > MOST_CONCEPTS:
                    raise TooLargeError(
                        f"Splitting by {facet.column.name!r} gives over {MOST_CONCEPTS:,} concepts. "
                        f"Leave it out of {option('by')}, or keep the largest with {option('max_concepts', 100)}."
                    )
            level = {}
            for rule, rows, parent, values in sorted(children, key=lambda child: -len(child[1])):
                if growth.add(rule, growth.asked or MOST_CONCEPTS):
                    leaves.pop(parent, None)
                    leaves[rule] = rows
                    level |= {rule: values} if len(values) > 1 else {}
    return list(leaves)


class _Node(NamedTuple):
    rule: Rule
    rows: Array  # of the sample
    implied: int = 0  # how many of its conditions go without saying


class _Growth:
    """The rules so far, and the sample on which further splits are judged."""

    def __init__(
        self,
        table: Table,
        whole: dict[str, Facet],
        kept: list[Rule],
        banned: list[Rule],
        stand_ins: list[Rule],
        asked: int | None,
    ) -> None:
        self.rules = dict.fromkeys(kept)
        self.found: set[Rule] = set()  # by the learner, whether kept, banned or neither
        self.asked, self._size = asked, asked or USUAL_MOST
        self._kept, self._banned = set(kept), set(banned)
        is_labelled = table.label is not None and len(table.label.words) > 1
        self._sample = sample_table(table, sample_rows(table, (Telling if is_labelled else Likeness).most_rows))
        facets = [Facet(column, whole[column.name].recipe) for column in self._sample.columns]
        facets = [facet for facet in facets if facet.weight]
        label, rows = self._sample.label, len(self._sample.objects)
        self._splitter = Telling(facets, label) if is_labelled and label else Likeness(facets, rows, self._size)
        # A rule may have one more condition for each doubling of a size that was asked for.
        self._longest = self._splitter.most_conditions + (asked.bit_length() - 2 if asked else 0)
        self._stand_ins = {rule: certain_members(rule, self._sample) for rule in stand_ins}
        self._waiting: list[tuple[float, int, _Node, Split]] = []
        self._reached: set[Rule] = set()
        self._turns = count()

    def add(self, rule: Rule, size: int | None = None) -> bool:
        """Whether there was room. A banned rule needs none."""
        self.found.add(rule)
        if rule not in self._banned and len(self.rules) < (size or self._size):
            self.rules[rule] = None
        return rule in self.rules or rule in self._banned

    def grow(self, leaves: list[Rule]) -> None:
        for rule in leaves:
            self._consider(self._node(rule))
        self._reached.update(leaves)
        best = 0.0
        while self._waiting:
            report("Learning concepts", len(self.rules), self._size)
            *_, node, split = heapq.heappop(self._waiting)
            best = max(best, split.worth)
            if self.asked is None and split.worth < best * self._splitter.minor:
                return
            self._make(node, split)

    def _make(self, node: _Node, split: Split) -> None:
        """Add a split's concepts and consider theirs, or look for a smaller split if there is no room any more."""
        families, children, left_over = [], [], []
        for added, family in zip_longest(split.children, split.families):
            if node.rule and members_of(added).mean() >= self._splitter.bulk:
                left_over.append(members_of(added))
            elif family:
                families.append(self._below(node, [family], implied=1))
                children.append(self._below(families[-1], added))
            else:
                children.append(self._below(node, added))
        room = self._size - len(self.rules)
        if len({each.rule for each in families + children} - self.rules.keys() - self._banned) > max(room, 0):
            self._consider(node, room)
            return
        fresh = {child.rule: child for child in children if child.rule not in self._reached}
        self._reached |= fresh.keys()
        for each in families + children:
            self.add(each.rule)
        for child in fresh.values():
            self._consider(child)
        # No rule can say that a tag is lacking, so the rows without it are split from their parent again.
        if len(split.children) == 1:
            left_over.append(~members_of(split.children[0]))
        for rest in left_over:
            self._consider(node._replace(rows=node.rows[rest]))

    def _node(self, rule: Rule) -> _Node:
        return _Node(rule, np.flatnonzero(certain_members(rule, self._sample)))

    def _below(self, parent: _Node, added: Sequence[Option], implied: int = 0) -> _Node:
        rule = canonical([*parent.rule, *(each.condition for each in added)])
        return self._as_curated(self._node(rule), parent.rule)._replace(implied=parent.implied + implied)

    def _consider(self, node: _Node, room: int | None = None) -> None:
        # The split may well give kept or banned rules, and those need no new room.
        room = self._size - len(self.rules) + len(self._kept | self._banned) - 1 if room is None else room
        longest = self._longest - len(node.rule) + node.implied
        if room > 0 and longest > 0 and (split := self._splitter.split(node.rows, room, longest)):
            heapq.heappush(self._waiting, (-split.worth, next(self._turns), node, split))

    def _as_curated(self, node: _Node, parent: Rule) -> _Node:
        """The kept or banned concept that this one would nearly repeat, or else itself."""
        if node.rule in self._kept | self._banned:
            return node
        for rule, members in self._stand_ins.items():
            shared = members[node.rows].sum()
            if shared >= _SAME * (members.sum() + len(node.rows) - shared) and not implies(parent, rule):
                return self._node(rule)
        return node
