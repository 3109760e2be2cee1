"""Finding a precise rule for some rows: a choice of values in one column, perhaps within one or two other conditions.

Sets of rows are the bits of Python's integers.
"""

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import and_
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from ontostore.conditions.evaluation import meets
from ontostore.conditions.rules import Rule, canonical
from ontostore.model.condition import Condition
from ontostore.model.context import bits_of
from ontostore.model.sets import Array
from ontostore.model.table import Column, Table
from ontostore.text.empty_words import empty_words

_CUTS = 32  # for each column of numbers
_MOST_TESTS = 200  # that are tried in each column
_MOST_VALUES = 12  # in a choice, which people must be able to read
_ANCHORS = (6, 2)  # the first and second conditions that are tried
_WORTH_MORE = 1.3  # how many times as many members a longer rule must take in

# Among thousands of words or many cuts, some fit a few members by luck. Among a column's values that is rarer.
_LUCK = {"category": 0.25, "path": 0.25, "cross": 0.25}

Test = tuple[Condition, int]  # with the rows that meet it


class Found(NamedTuple):
    conditions: tuple[Condition, ...]
    worth: float

    @property
    def rule(self) -> Rule:
        return canonical(self.conditions)


class RuleSearch:
    def __init__(self, table: Table) -> None:
        self._columns = {each.name: each for each in table.columns if each.name != table.schema.filed_in}
        self._rows = cache(lambda condition: bits_of(meets(self._columns[condition.column], condition)))
        self._fixed = {name: list(_fixed_conditions(column)) for name, column in self._columns.items()}
        self._words = cache(self._usable_words)

    def _usable_words(self, name: str) -> tuple[list[str], Array]:
        """Its words, and a mask without those of a text that say nothing, such as "the" and "z"."""
        column = self._columns[name]
        counts = dict(zip(column.vocabulary, column.word_counts().tolist(), strict=True))
        empty = {"", *empty_words(lambda word: counts.get(word, 0))} if column.kind == "text" else ()
        return list(counts), np.array([word not in empty and (len(word) > 2 or not empty) for word in counts], bool)

    def rows_meeting(self, conditions: Iterable[Condition]) -> int:
        return reduce(and_, map(self._rows, conditions))

    def tests_for(self, members: Array) -> list[list[Test]]:
        """For each column, the conditions that may matter to those rows."""
        tests = []
        for name, column in self._columns.items():
            conditions = self._fixed[name]
            if column.levels:
                (words, usable), counts = self._words(name), column.word_counts(members)
                common = np.argsort(-counts * usable, kind="stable")[:_MOST_TESTS]
                conditions = [
                    Condition(name, column.kind, (words[each],)) for each in common if counts[each] * usable[each] > 1
                ]
            tests.append([(each, self._rows(each)) for each in conditions])
        return tests


def _fixed_conditions(column: Column) -> Iterator[Condition]:
    if column.kind == "cross":
        yield from (Condition(column.name, "cross", yes=way) for way in (True, False))
    elif column.kind in ("number", "date") and len(values := column.values[~column.missing]):
        for cut in np.unique(np.quantile(values, np.arange(1, _CUTS) / _CUTS, method="higher")).tolist():
            yield from (Condition(column.name, column.kind, min=cut), Condition(column.name, column.kind, below=cut))


def best_rule(tests: list[list[Test]], members: int, others: int, bar: float, doubt: float) -> Found | None:
    """Of the rules that are precise enough, that with most members. Each test must be so with `doubt` more mistakes."""

    def within(anchors: tuple[Condition, ...], rows: int) -> Iterator[Found]:
        own, wrong = members & rows, others & rows
        counted = [
            [(test, (test[1] & own).bit_count(), (test[1] & wrong).bit_count()) for test in each] for each in tests
        ]
        for column in counted:
            precise = [
                (test, hits)
                for test, hits, misses in column
                if hits > 1 and hits >= bar * (hits + misses + doubt * _LUCK.get(test[0].kind, 1))
            ]
            if choice := _choice([test for test, _ in sorted(precise, key=lambda each: -each[1])], own, wrong, bar):
                worth = (choice[1] & own).bit_count() / _WORTH_MORE ** len(anchors)
                yield Found((*anchors, choice[0]), worth)
        if len(anchors) < len(_ANCHORS):
            imprecise = [each for column in counted for each in column if 1 < each[1] < bar * (each[1] + each[2])]
            narrowing = [each for each in imprecise if each[2] < wrong.bit_count()]
            narrowing.sort(key=lambda each: -(each[1] ** 2) / (each[1] + each[2]))
            for (condition, meeting), *_ in narrowing[: _ANCHORS[len(anchors)]]:
                yield from within((*anchors, condition), rows & meeting)

    return max(within((), members | others), key=lambda found: found.worth, default=None)


def _choice(tests: list[Test], members: int, others: int, bar: float) -> Test | None:
    """The first test, with the values of each later one that brings further members and keeps it precise."""
    if not tests:
        return None
    (first, rows), values = tests[0], list(tests[0][0].values)
    for condition, more in tests[1:] if values else ():
        hits, misses = ((rows | more) & members).bit_count(), ((rows | more) & others).bit_count()
        is_worth_it = hits - (rows & members).bit_count() > (first.kind == "text")
        if is_worth_it and hits >= bar * (hits + misses) and len(values) < _MOST_VALUES:
            values, rows = [*values, *condition.values], rows | more
    return replace(first, values=tuple(values)), rows
