"""Rules of ontologies, in Python and on the command line."""

import numpy as np
import pytest

import ontostore
from ontostore.errors import InputError, TooLargeError
from tests import naive
from tests.conftest import EXAMPLES

ANIMALS = EXAMPLES / "animals.csv"


@pytest.mark.parametrize("seed", range(12))
def test_associations_are_the_covers_that_are_sure_and_common_enough(seed):
    matrix = np.random.default_rng(seed).random((12, 6)) < 0.6
    lattice, confidence, support = ontostore.build(matrix), [0, 0.5, 0.6, 0.8][seed % 4], seed % 3
    rows, names = naive.rows_of(lattice.model.context), lattice.attributes
    expected = []
    for child, parent in naive.covers(naive.intents(rows, 6)):
        both, given = len(naive.extent(rows, child)), len(naive.extent(rows, parent))
        if both >= max(support, 1) and both / given >= confidence:
            expected.append(
                ([names[a] for a in sorted(parent)], [names[a] for a in sorted(child - parent)], both, both / given)
            )
    found = [rule for rule in lattice.rules(min_confidence=confidence, min_support=support) if rule.confidence < 1]
    assert sorted((r.premise, r.conclusion, r.support, r.confidence) for r in found) == sorted(expected)
    assert [rule.confidence for rule in found] == sorted((rule.confidence for rule in found), reverse=True)


@pytest.mark.parametrize("pruning", [{"min_support": 4}, {"aoc": True}])
@pytest.mark.parametrize("asked", [{}, {"min_confidence": 0.5}, {"min_confidence": 0.5, "min_support": 4}])
def test_pruning_changes_no_rule(pruning, asked):
    whole = ontostore.build(ANIMALS).rules(**asked)
    assert whole
    assert ontostore.build(ANIMALS, **pruning).rules(**asked) == whole


def test_an_approximate_ontology_has_the_rules_of_its_rows():
    assert ontostore.approximate(ANIMALS).rules(min_confidence=0.7) == ontostore.build(ANIMALS).rules(
        min_confidence=0.7
    )
    with pytest.raises(InputError, match="only objects and their neighbours"):
        ontostore.approximate({"neighbours": {"a": ["a", "b"], "b": ["b"]}}).rules()


def test_too_many_associations_are_refused_with_a_support_that_works():
    lattice = ontostore.build(ANIMALS)
    with pytest.raises(TooLargeError, match="Try `min_support=4`"):
        lattice.rules(min_confidence=0, max_rules=12)
    assert 0 < sum(rule.confidence < 1 for rule in lattice.rules(min_confidence=0, min_support=4, max_rules=12)) <= 12


def test_the_command(location, name, run):
    run("build", ANIMALS, "--name", name, "--min-support", 3)
    found = run("rules", name, "--json").json
    assert found[0] == {"if": ["covering=fur"], "then": ["gives_milk"], "support": 5, "confidence": 1}
    assert len(found) == len(ontostore.build(ANIMALS).rules())
    assert found[-1]["support"] == 0
    assert run("rules", name, "--json", "--min-support", "25%").json == [rule for rule in found if rule["support"] >= 4]
    assert "(never)" not in run("rules", name, "--min-support", 1).out
    assert run("rules", name).out.endswith("→ (never)\n")
    assert "5       83.3%  gives_milk → covering=fur\n" in run("rules", name, "--min-confidence", "80%").out


@pytest.mark.parametrize(
    "words",
    [
        ["--min-confidence", "90"],
        ["--min-confidence", "often"],
        ["--min-confidence", "nan"],
        ["--min-support", "-1"],
        ["--max-rules", "0"],
        ["--max-rules", "3"],
        ["--time-limit", "0"],
    ],
)
def test_wrong_use_names_the_option(run, words):
    run("build", ANIMALS)
    assert words[0] in run("rules", "animals", *words, status=2).err
