from itertools import product
from random import Random

from ontostore.conditions.rules import implies
from ontostore.kinds.taxonomy.order import display_order, parents_of
from tests.taxonomy.tables import random_rule


def test_parents_are_the_covers_of_implication_and_come_first():
    random = Random(0)
    for _ in range(20):
        rules = list(dict.fromkeys([*(random_rule(random) for _ in range(25)), ()]))
        below = {pair for pair in product(rules, repeat=2) if pair[0] != pair[1] and implies(*pair)}
        covers = {(a, b) for a, b in below if not any((a, c) in below and (c, b) in below for c in rules)}
        assert {(rules[child], rules[each]) for child, some in enumerate(parents_of(rules)) for each in some} == covers

        ordered = [rules[position] for position in display_order(rules)]
        assert len(set(ordered)) == len(rules) and ordered[0] == ()
        assert all(ordered.index(child) > ordered.index(parent) for child, parent in covers)
        random.shuffle(rules)
        assert [rules[position] for position in display_order(rules)] == ordered
