"""Growing a taxonomy downwards, always by the split that says most."""

import heapq
from collections.abc import Sequence
from itertools import count, zip_longest
from typing import NamedTuple

import numpy as np

from ontostore.conditions.evaluation import certain_members
from ontostore.conditions.rules import Rule, canonical, implies
from ontostore.kinds.taxonomy.facets import Option
from ontostore.kinds.taxonomy.split import Split, Splitter, members_of
from ontostore.model.condition import Condition
from ontostore.model.sets import Array
from ontostore.model.table import Table
from ontostore.progress import report

USUAL_MOST = 60  # concepts


class _Node(NamedTuple):
    rule: Rule
    rows: Array  # of the sample
    implied: int = 0  # how many of its conditions go without saying


class Growth:
    """The rules so far, and the sample on which further splits are judged."""

    def __init__(
        self, sample: Table, kept: list[Rule], banned: list[Rule], stand_ins: list[Rule], asked: int | None, size: int
    ) -> None:
        self.rules = dict.fromkeys(kept)
        self.found: set[Rule] = set()  # by the learner, whether kept, banned or neither
        self.size = size  # the most rules that there may be
        self.is_cut_short = False  # some of the table's own levels found no room
        self.repeated: str | None = None  # the first column whose values have split two concepts alike
        self._sample, self._asked, self._kept, self._banned = sample, asked, set(kept), set(banned)
        self._stand_ins = {rule: certain_members(rule, sample) for rule in stand_ins}
        self._waiting: list[tuple[float, int, _Node, Split]] = []
        self._reached: set[Rule] = set()
        self._answers: list[set[Condition]] = []
        self._turns = count()

    def add_all(self, rules: Sequence[Rule], size: int | None = None) -> bool:
        """Whether there was room for all, without which none is added. A banned rule needs none."""
        self.found.update(rules)
        new = [rule for rule in dict.fromkeys(rules) if rule not in self._banned and rule not in self.rules]
        if fits := not new or len(self.rules) + len(new) <= (size or self.size):
            self.rules |= dict.fromkeys(new)
        return fits

    def grow(self, splitter: Splitter, leaves: list[Rule]) -> None:
        self._splitter = splitter
        # A rule may have one more condition for each doubling of a size that was asked for.
        self._longest = splitter.most_conditions + (self._asked.bit_length() - 2 if self._asked else 0)
        for rule in leaves:
            self._consider(self._node(rule))
        self._reached.update(leaves)
        best = 0.0
        while self._waiting:
            report("Learning concepts", len(self.rules), self.size)
            *_, node, split = heapq.heappop(self._waiting)
            best = max(best, split.worth)
            if self._asked is None and split.worth < best * self._splitter.minor:
                return
            self._make(node, split)

    def _make(self, node: _Node, split: Split) -> None:
        """Add a split's concepts and consider theirs, or look for a smaller split if there is no room any more."""
        families, children, left_over = [], [], []
        for added, family in zip_longest(split.children, split.families):
            if node.rule and members_of(added).mean() >= self._splitter.bulk:
                # Its children keep its condition, or they would overlap its siblings.
                left_over.append(self._below(node, added, implied=len(added)))
            elif family:
                families.append(self._below(node, [family], implied=1))
                children.append(self._below(families[-1], added))
            else:
                children.append(self._below(node, added))
        room = self.size - len(self.rules)
        if len({each.rule for each in families + children} - self.rules.keys() - self._banned) > max(room, 0):
            self._consider(node, room)
            return
        fresh = {child.rule: child for child in children if child.rule not in self._reached}
        self._reached |= fresh.keys()
        self.add_all([each.rule for each in families + children])
        self._note_answers(split)
        for child in () if split.is_last else fresh.values():
            self._consider(child)
        # No rule can say that a tag is lacking, so the rows without it are split from their parent again.
        if len(split.children) == 1:
            left_over.append(node._replace(rows=node.rows[~members_of(split.children[0])]))
        for rest in left_over:
            self._consider(rest)

    def _note_answers(self, split: Split) -> None:
        answers = {option.condition for child in split.children for option in child}
        is_worded = all(each.values and each.kind != "text" for each in answers)
        if is_worded and len(columns := {each.column for each in answers}) == 1:
            if any(len(answers & earlier) > 1 for earlier in self._answers):
                self.repeated = self.repeated or columns.pop()
            self._answers.append(answers)

    def _node(self, rule: Rule) -> _Node:
        return _Node(rule, np.flatnonzero(certain_members(rule, self._sample)))

    def _below(self, parent: _Node, added: Sequence[Option], implied: int = 0) -> _Node:
        rule = canonical([*parent.rule, *(each.condition for each in added)])
        return self._as_curated(self._node(rule), parent.rule)._replace(implied=parent.implied + implied)

    def _consider(self, node: _Node, room: int | None = None) -> None:
        # The split may well give kept or banned rules, and those need no new room.
        room = self.size - len(self.rules) + len(self._kept | self._banned) - 1 if room is None else room
        longest = self._longest - len(node.rule) + node.implied
        if room > 0 and longest > 0 and (split := self._splitter.split(node.rows, room, longest)):
            heapq.heappush(self._waiting, (-split.worth, next(self._turns), node, split))

    def _as_curated(self, node: _Node, parent: Rule) -> _Node:
        """The kept or banned concept that this one would nearly repeat, or else itself."""
        if node.rule in self._kept | self._banned:
            return node
        for rule, members in self._stand_ins.items():
            shared = members[node.rows].sum()
            if shared >= self._splitter.same * (members.sum() + len(node.rows) - shared) and not implies(parent, rule):
                return self._node(rule)
        return node
