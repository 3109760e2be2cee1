"""Which rows of a table meet which rules."""

from collections.abc import Sequence

import numpy as np

from ontostore.caching import once_for_each
from ontostore.classify.holding import Bits, holding, in_no_child, packed, sets_of_bits
from ontostore.conditions.evaluation import certain_members, possible_members
from ontostore.conditions.rules import Rule
from ontostore.model.condition import Condition
from ontostore.model.sets import Sets
from ontostore.model.table import Table
from ontostore.threads import side_by_side


@once_for_each
def _tested(table: Table) -> dict[tuple[Condition, bool], Bits]:
    """Each condition is tested once on a table, however many rules and versions have it."""
    return {}


def meeting(conditions: Sequence[Condition], table: Table, *, possibly: bool = False) -> Bits:
    """For each condition, the rows that meet it or, `possibly`, have no value that fails it."""
    test, tested, count = possible_members if possibly else certain_members, _tested(table), len(table.objects)
    new = [condition for condition in conditions if (condition, possibly) not in tested]
    found = side_by_side(lambda condition: packed([test((condition,), table)], count)[0], new, count)
    tested |= {(condition, possibly): bits for condition, bits in zip(new, found, strict=True)}
    return np.array([tested[each, possibly] for each in conditions], np.uint64).reshape(
        len(conditions), -(-count // 64)
    )


def members_of(rules: Sequence[Rule], table: Table, *, possibly: bool = False) -> Bits:
    numbers = {each: number for number, each in enumerate(dict.fromkeys(each for rule in rules for each in rule))}
    intents = Sets.of(map(numbers.__getitem__, rule) for rule in rules)
    return holding(intents, meeting(list(numbers), table, possibly=possibly), len(table.objects))


def homes_of(certain: Bits, possible: Bits, children: Sets, count: int) -> tuple[Sets, Sets]:
    """For each row, the most specific concepts that it is in, and those that only missing values keep it from."""
    own, at_most = (in_no_child(each, children) for each in (certain, possible))
    return sets_of_bits(own, count), sets_of_bits(at_most & ~certain, count)


def memberships(rules: Sequence[Rule], children: Sets, table: Table) -> tuple[Sets, Sets]:
    return homes_of(members_of(rules, table), members_of(rules, table, possibly=True), children, len(table.objects))
