"""`ontostore.rough`."""

import csv
import json

import pandas as pd
import pytest

import ontostore
from ontostore import rough
from tests.approximate import definitions as plain
from tests.conftest import EXAMPLES


@pytest.mark.parametrize("own_function", [False, True])
def test_it_agrees_with_the_definitions(own_function):
    for seed in range(40):
        given = plain.random_space(seed, 7)
        inclusion = (lambda part, whole: rough.standard_inclusion(part, whole)) if own_function else None
        space = rough.ApproximationSpace(given, inclusion or rough.standard_inclusion)
        sets = space.generate()
        assert sets == plain.generated(given) | {frozenset(), frozenset(given)}
        assert space.components() == plain.components(given)
        assert space.cliques() == plain.cliques(given)
        ontology, pairs = rough.Ontology(space, sets), plain.ontology(given, sets)
        assert set(ontology) == pairs
        assert set(ontology.covers) == plain.covers(pairs)
        assert ontology.is_strict == plain.is_strict(pairs)
        assert set(ontology.strict()) == plain.strict(pairs)
        for chosen in filter(None, plain.random_sets(seed, given)):
            pair = plain.approximation(given, chosen)
            assert set(ontology.msc(chosen)) == plain.minimal([p for p in pairs if plain.included(pair, p)])
            assert set(ontology.mgc(chosen)) == plain.maximal([p for p in pairs if plain.included(p, pair)])
            assert tuple(map(set, ontology.classify_new(chosen))) == plain.placement(given, pairs, chosen)
        assert all(ontology.classify(item) == ontology.classify_new(given[item]) for item in given)


def test_the_colours_give_eight_sets():
    space = rough.ApproximationSpace(json.loads((EXAMPLES / "colours.json").read_text())["neighbours"])
    sets = {" ".join(sorted(members)) for members in space.generate()}
    assert sets == {"", "or r", "dr r", "dr or r", "g y", "g gr", "g gr y", "dr g gr or r y"}


def test_a_lenient_inclusion_function_widens_lower_sets():
    def mostly(part, whole):
        share = rough.standard_inclusion(part, whole)
        return 1.0 if share > 0.6 else share

    neighbours = {1: {2, 3}, 2: {1}, 3: {4}, 4: {3}}
    assert rough.ApproximationSpace(neighbours).lower({1, 2}) == {2}
    space = rough.ApproximationSpace(neighbours, mostly)
    assert space.approximate({1, 2}) == ({1, 2}, {1, 2})
    assert space.included(rough.ApproximateSet({1, 2, 3}, {1, 2, 3}), space.approximate({1, 2}))
    with pytest.raises(ontostore.InputError, match="holds no code"):
        ontostore.approximate(space)


def test_the_loans_as_an_information_system():
    with (EXAMPLES / "loans.csv").open() as stream:
        rows = {row.pop("client"): {key: int(value) for key, value in row.items()} for row in csv.DictReader(stream)}
    grades = rough.ToleranceSpace(range(1, 6), rough.within_range(1, 5), 0.7)
    space = rough.information_system(rows, dict.fromkeys(rows["o1"], grades), agreement=0.75)
    assert (space.neighbours["o1"], space.neighbours["o2"]) == ({"o1", "o3"}, {"o2", "o5"})
    ontology = rough.Ontology(space, space.generate(power=1))
    assert (len(ontology), len(ontology.strict()), ontology.is_strict) == (6, 5, False)
    from_files = ontostore.approximate(EXAMPLES / "loans.csv", recipe=EXAMPLES / "loans.toml")
    assert set(ontostore.approximate(ontology).model.ids) == set(from_files.model.ids)

    power = space.power_tolerance(space.neighbours.values(), 1)
    assert len(power.neighbours[frozenset({"o2", "o5"})]) == 3
    assert space.components(space.at(0.25)) == {frozenset({"o1", "o3"}), frozenset({"o2", "o4", "o5"}), space.objects}
    by_income = rough.information_system(rows, ignore=["history", "employment", "security"])
    assert by_income.neighbours["o2"] == {"o2", "o4", "o5"}


def test_a_theory_chooses_among_all_concepts():
    space = rough.ApproximationSpace({"a": ["b"], "b": ["a"], "c": [], "d": []})
    young, old = space.lower({"a", "b"}), space.lower({"d"})
    everything = rough.Ontology(space, space.subsets())
    kept = everything.where(lambda pair: not (pair.upper & young and pair.upper & old), lambda pair: pair.is_crisp)
    assert len(everything) == 12
    assert {"".join(sorted(pair.lower)) for pair in kept} == {"", "ab", "c", "d", "abc", "cd", "abcd"}


def test_names_last_through_strictness_and_into_the_store():
    space = rough.ApproximationSpace({number: [] for number in range(4)})
    ontology = rough.Ontology(space, {"low": {0, 1}, "high": {1, 2}}).strict()
    assert ontology["low"] == ({0}, {0, 1})
    assert set(ontostore.approximate(ontology).labels) == {"everything", "low", "high", "nothing"}


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: rough.ApproximationSpace({}), "at least one"),
        (lambda: rough.ApproximationSpace({"red": ["rde"]}), "Did you mean 'red'"),
        (lambda: rough.Ontology(rough.ApproximationSpace({1: []}), [({1}, {1})]), "pair as ApproximateSet"),
        (lambda: rough.information_system(pd.DataFrame({"x": [1, 2]})), "to_dict"),
        (lambda: rough.ApproximationSpace({1: []}, lambda *_: 2).lower({1}), "from 0 to 1"),
        (lambda: rough.ToleranceSpace([1, 2], lambda x, y: float(x <= y), 0.5), "same both ways"),
        (lambda: rough.ToleranceSpace([1], lambda x, y: 0.5, 0.5), "an object and itself"),
        (lambda: rough.ToleranceSpace(range(6000), min, 0.5), "At most"),
        (lambda: rough.ApproximationSpace({n: [] for n in range(30)}).subsets(), "at most 16"),
        (lambda: rough.ApproximationSpace({n: [] for n in range(5)}).cliques(limit=4), "more than 4 cliques"),
    ],
)
def test_wrong_use(make, message):
    with pytest.raises(ontostore.InputError, match=message):
        make()


def test_a_frames_gaps_are_like_no_other_value():
    rows = pd.DataFrame({"x": [1, 2, None, None]}).to_dict("index")
    space = rough.information_system(rows, {"x": (lambda x, y: min(x, y) / max(x, y), 0.5)})
    assert space.neighbours == {0: {0, 1}, 1: {0, 1}, 2: {2}, 3: {3}}
