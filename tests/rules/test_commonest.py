"""Data with too many rules gets all those of a support, and is told so."""

import numpy as np
import pandas as pd
import pytest

import ontostore
from ontostore import implications
from ontostore.implications import fitting
from tests.conftest import EXAMPLES
from tests.rules.test_basis import by_definition


@pytest.fixture
def small_limits(monkeypatch):
    monkeypatch.setattr(implications, "WHOLE_STEPS", 100)
    monkeypatch.setattr(fitting, "_ENOUGH", 5)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("steps", [1_500, 10**9])
def test_the_commonest_implications_are_all_those_of_the_support_named(small_limits, monkeypatch, seed, steps):
    monkeypatch.setattr(fitting, "_TRIAL_STEPS", steps)
    matrix = np.random.default_rng(seed).random((20, 9)) < 0.6
    lattice, expected = ontostore.build(matrix), by_definition(matrix)
    with pytest.warns(UserWarning, match="too many rules") as said:
        found = lattice.rules()
    assert f"at least {found.min_support} object" in str(said[0].message)
    number = list(lattice.attributes).index
    ours = sorted((list(map(number, r.premise)), list(map(number, r.conclusion)), r.support) for r in found)
    assert ours == [rule for rule in expected if rule[2] >= found.min_support]
    if steps > 1_500:
        assert found.min_support == sorted(rule[2] for rule in expected)[-5]


def test_the_command_says_so_and_a_limit_of_ones_own_is_kept(small_limits, run):
    run("build", EXAMPLES / "animals.csv")
    whole = run("rules", "animals", "--json", "--min-support", 0)
    assert "too many" not in whole.err
    chosen = run("rules", "animals", "--json")
    assert "at least 3 objects. Choose another with --min-support" in chosen.err
    assert chosen.json == [rule for rule in whole.json if rule["support"] >= 3]
    assert "at least 3 objects" in run("rules", "animals").err


@pytest.mark.parametrize("confidence", [None, 0.9])
def test_a_table_of_200_columns_has_rules(confidence):
    chance = np.random.default_rng(0)
    values = chance.normal(0, 1.5, (200, 6))[:, chance.integers(0, 6, 500)] + chance.normal(size=(200, 500))
    rows = pd.DataFrame(
        {f"c{n}": [each.round(2), np.where(each > 0, "hi", "lo"), each > 0][n % 3] for n, each in enumerate(values)}
    )
    lattice = ontostore.build(rows, min_support="60%")
    with pytest.warns(UserWarning, match="too many rules"):
        found = lattice.rules(min_confidence=confidence)
    assert found == lattice.rules(min_confidence=confidence, min_support=found.min_support)
    crosses = pd.DataFrame(lattice.model.context.rows.to_dense(len(lattice.attributes)), columns=lattice.attributes)
    assert len(found) > 100
    for rule in found[::20]:
        agreeing = crosses[crosses[rule.premise].all(axis=1)][rule.conclusion].all(axis=1)
        assert (rule.support, rule.confidence) == (agreeing.sum(), agreeing.mean())
