from random import Random

import numpy as np
import pytest

from ontostore.conditions.rules import implies
from ontostore.conditions.syntax import parse_rule
from ontostore.kinds.taxonomy.prediction import evidence_of, shares_for
from tests.taxonomy.tables import KINDS, meets, random_rows, random_rule, table_of


def test_evidence_counts_members_and_shares_are_chances():
    random = Random(0)
    for _ in range(20):
        rows = [row | {"label": random.choice(["x", "y", None])} for row in random_rows(random, 40)]
        table = table_of(KINDS, rows, "label")
        rules = list(dict.fromkeys([*(random_rule(random) for _ in range(10)), ()]))
        evidence = evidence_of(rules, table, table.label)
        for position, rule in enumerate(rules):
            members = [row for row in rows if all(meets(row, each) for each in rule)]
            below = [other for other in rules if other != rule and implies(other, rule)]
            rest = [row for row in members if not any(all(meets(row, each) for each in other) for other in below)]
            for counts, some in ((evidence.members, members), (evidence.rest, rest)):
                assert counts[position].tolist() == [
                    sum((row["label"] or "?") in word for row in some) for word in ("x", "y", "xy")
                ]
        shares = shares_for(rules, evidence, table)
        assert shares.min() > 0 and np.allclose(shares.sum(axis=1), 1)


def test_a_gap_weighs_the_possible_concepts_and_a_misfit_follows_other_misfits():
    cells = [("a", True, "x")] * 60 + [("a", False, "y")] * 60 + [("b", True, "y")] * 40 + [("c", True, "z")] * 1
    table = table_of(KINDS, [dict(zip(["gear", "flies", "label"], row, strict=True)) for row in cells], "label")
    rules = [parse_rule(text, table) for text in ["", "gear=a", "gear=b", "gear=a & flies=yes", "gear=a & flies=no"]]
    evidence = evidence_of(rules, table, table.label)
    new = [{"gear": "a", "flies": True}, {"gear": "a"}, {"flies": True}, {"flies": False}, {"gear": "unseen"}]
    sure, half, flying, walking, misfit = shares_for(rules, evidence, table_of(KINDS, new))
    assert sure[0] > 0.98
    assert half == pytest.approx([0.5, 0.5, 0], abs=0.01)
    assert flying.argmax() == 0 and walking.argmax() == 1
    assert misfit.argmax() == 1 and misfit[2] > 0.15
