import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest

import ontostore
from ontostore.conditions.evaluation import certain_members
from ontostore.conditions.rules import canonical, implies
from ontostore.conditions.syntax import parse_rule, rule_text
from ontostore.errors import InputError
from ontostore.kinds.taxonomy.learn import learn_rules
from ontostore.kinds.taxonomy.naming import labels_of
from ontostore.kinds.taxonomy.order import parents_of
from ontostore.kinds.taxonomy.prediction import evidence_of, shares_for
from ontostore.kinds.taxonomy.similarity_splits import Likeness
from ontostore.kinds.taxonomy.typical import typical_of
from ontostore.model.recipe import Recipe
from ontostore.read import read_data, read_recipe
from tests.conftest import EXAMPLES
from tests.taxonomy.tables import KINDS, random_rows, table_of

INSTRUMENTS = read_data(EXAMPLES / "instruments.csv", Recipe())
SIZES = {"length": "number", "mass": "number", "height": "number", "coat": "category", "year": "number"}


def three_kinds(count, seed=0):
    random = Random(seed)
    return [
        {
            "kind": f"kind {(kind := random.randrange(3))}",
            "length": round(random.gauss([120, 200, 310][kind], 8), 3),
            "mass": round(random.gauss([7, 2, 4.5][kind], 0.3), 3),
            "height": random.gauss([1, 1, 2][kind], 0.1),
            "coat": random.choice(["fur", "fur", "scales"] if kind else ["scales"]),
            "year": random.choice([2007, 2008, 2009]),
        }
        for _ in range(count)
    ]


def texts(rules):
    return list(map(rule_text, rules))


def below_top(rules):
    return [rule for rule, parents in zip(rules, parents_of(rules).lists(), strict=True) if parents == [0]]


def test_groups_are_found_with_short_rules_and_round_cuts():
    table = table_of(SIZES, three_kinds(400), "kind")
    rules = learn_rules(replace(table, label=None), Recipe())
    extents = [certain_members(rule, table).tolist() for rule in rules]
    for kind in range(3):
        assert (table.label.values == kind).tolist() in extents
    assert len(rules) <= 7 and max(map(len, rules)) <= 2
    for condition in (condition for rule in rules for condition in rule):
        assert condition.column != "year"
        assert all(end is None or end == float(f"{end:.2g}") for end in (condition.min, condition.below))


@pytest.mark.parametrize("label", [None, "coin"])
def test_unrelated_columns_give_the_top_alone(label):
    sizes = []
    for seed in range(10):
        random = Random(seed)
        rows = [row | {"coin": random.choice("ht"), "x": random.random()} for row in random_rows(random, 300)]
        sizes.append(len(learn_rules(table_of(KINDS | {"x": "number"}, rows, label), Recipe())))
    assert sizes.count(1) >= 8


@pytest.mark.parametrize("label", [None, "kind"])
@pytest.mark.parametrize("most_rows", [100, 3000])
def test_the_order_of_rows_has_no_effect(label, most_rows, monkeypatch):
    monkeypatch.setattr(Likeness, "most_rows", most_rows)
    rows = [
        first | second | {"name": str(number)}
        for number, (first, second) in enumerate(zip(three_kinds(300), random_rows(Random(1), 300), strict=True))
    ]
    results = []
    for _ in range(2):
        table = table_of(SIZES | KINDS, rows, label)
        rules = learn_rules(table, Recipe())
        typical = [
            (traits, [table.objects[row] for row in best]) for traits, best in typical_of(rules, table, Recipe())
        ]
        results.append((rules, labels_of(rules, table, Recipe()), typical))
        Random(2).shuffle(rows)
    assert results[0] == results[1] and len(results[0][0]) > 3


def test_any_small_table_gives_sound_rules_within_the_size():
    random = Random(3)
    kinds = KINDS | {"born": "date", "huge": "number", "empty": "category"}
    for _ in range(120):
        rows = random_rows(random, random.choice([1, 2, 3, 8, 20]), random.choice([0, 0.3, 0.9]))
        for row in rows:
            row |= {"born": random.randrange(-(10**9), 10**9), "huge": random.choice([-1e300, 0, 1e-300, 1e300, None])}
            row["label"] = random.choice(["x", "y", "z", None])
        used = dict(random.sample(sorted(kinds.items()), random.randint(1, len(kinds))))
        table, size = table_of(used, rows, random.choice([None, "label"])), random.choice([None, 1, 2, 3, 9])
        rules = learn_rules(table, Recipe(), max_concepts=size, by=random.sample(sorted(used), random.randint(0, 1)))
        assert rules[0] == () and len(set(rules)) == len(rules) <= (size or 60)
        assert all(rule == canonical(rule) and certain_members(rule, table).any() for rule in rules)
        assert all(parse_rule(rule_text(rule), table) == rule for rule in rules)
        assert len(set(labels_of(rules, table, Recipe()))) == len(typical_of(rules, table, Recipe())) == len(rules)


def test_the_example_gives_the_families_of_instruments():
    rules = learn_rules(INSTRUMENTS, Recipe())
    assert {"strings", "drumhead", "buzzing lips", "bowed"} <= set(labels_of(rules, INSTRUMENTS, Recipe()))
    assert np.mean(np.any([certain_members(rule, INSTRUMENTS) for rule in rules[1:]], axis=0)) > 0.95


def test_by_gives_a_concept_for_each_value_level_by_level():
    rules = learn_rules(INSTRUMENTS, Recipe(), by=["Material", "keyboard"])
    materials = ["bamboo", "clay", "gourd", "metal", "wood"]
    assert texts(below_top(rules)) == [f"material={material}" for material in materials]
    assert {"keyboard=yes & material=metal", "keyboard=no & material=clay"} <= set(texts(rules))
    few = learn_rules(INSTRUMENTS, read_recipe({"taxonomy": {"by": ["material", "keyboard"], "max_concepts": 3}}))
    assert texts(few) == ["", "material=metal", "material=wood"]


def test_by_cuts_numbers_where_the_recipe_says():
    recipe = read_recipe({"columns": {"length": {"cuts": [150, 250]}}})
    rules = learn_rules(table_of(SIZES, three_kinds(90)), recipe, by=["length"])
    assert set(texts(below_top(rules))) == {"length<150", "length>=150 & length<250", "length>=250"}


@pytest.mark.parametrize("by", [[], ["sound_source"]])
def test_a_group_is_a_concept_under_its_own_name(by):
    recipe = read_recipe(
        {"columns": {"sound_source": {"groups": {"reeds": ["Single Reed", "double reed", "free reed"]}}}}
    )
    rules = learn_rules(INSTRUMENTS, recipe, by=by)
    reeds = rules[labels_of(rules, INSTRUMENTS, recipe).index("reeds")]
    assert rule_text(reeds) == "sound_source=double reed|free reed|single reed"
    assert not by or "sound_source=free reed" in texts(rules)


def test_weights_bring_a_column_forward_or_keep_it_out():
    def learnt(weights):
        return learn_rules(INSTRUMENTS, read_recipe({"columns": {name: {"weight": w} for name, w in weights.items()}}))

    assert all(rule[0].column == "origin" for rule in below_top(learnt({"origin": 10})))
    assert all(each.column != "sound_source" for rule in learnt({"sound_source": 0}) for each in rule)


def test_kept_rules_stay_and_banned_ones_give_way_to_their_children():
    first = learn_rules(INSTRUMENTS, Recipe())
    strings, own = (parse_rule(text, INSTRUMENTS) for text in ("sound_source=strings", "origin=Africa"))
    assert learn_rules(INSTRUMENTS, Recipe(), kept=first[1::2]) == first
    assert set(learn_rules(INSTRUMENTS, Recipe(), kept=[own], banned=[strings])) == {*first, own} - {strings}
    assert any(implies(rule, strings) for rule in first if rule != strings)
    assert learn_rules(INSTRUMENTS, Recipe(), kept=[own, strings], max_concepts=2) == [(), own, strings]


def test_a_curators_cut_takes_the_place_of_a_learnt_one():
    table = table_of(SIZES, three_kinds(300))
    first = learn_rules(table, Recipe())
    learnt = next(rule for rule in first if len(rule) == 1 and rule[0].min and not rule[0].below)
    moved = parse_rule(f"{learnt[0].column}>={learnt[0].min + 0.001}", table)
    again = learn_rules(table, Recipe(), kept=[moved])
    assert moved in again and learnt not in again and len(again) == len(first)


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ({"taxonomy": {"by": ["materal"]}}, "Did you mean 'material'"),
        ({"taxonomy": {"by": ["instrument"]}}, "no rule can test the id"),
        ({"columns": {"material": {"groups": {"plant": ["wood", "bambo"]}}}}, "Did you mean 'bamboo'"),
        ({"columns": {"material": {"names": {"wod": "wooden"}}}}, "Did you mean 'wood'"),
        ({"columns": {"frets": {"groups": {"any": ["yes"]}}}}, "neither categories nor tags"),
    ],
)
def test_a_slip_in_the_recipe_is_named(recipe, message):
    with pytest.raises(InputError, match=message):
        learn_rules(INSTRUMENTS, read_recipe(recipe))


def test_a_label_is_told_apart_on_new_rows():
    table, new = (table_of(SIZES, three_kinds(200, seed), "kind") for seed in (0, 1))
    rules = learn_rules(table, Recipe())
    evidence = evidence_of(rules, table, table.label)
    predicted = np.array(evidence.labels)[shares_for(rules, evidence, new).argmax(axis=1)]
    assert len(rules) <= 5 and np.mean(predicted == np.array(new.label.levels)[new.label.values]) > 0.98


def test_tags_are_never_denied_yet_tell_labels_apart():
    rows = random_rows(Random(4), 300, gaps=0)
    for row in rows:
        row["label"] = "first" if "a" in row["genres"] else "second" if row["flies"] else "third"
    table = table_of(KINDS, rows, "label")
    rules = learn_rules(table, Recipe())
    evidence = evidence_of(rules, table, table.label)
    assert [evidence.labels[at] for at in shares_for(rules, evidence, table).argmax(axis=1)] == [
        row["label"] for row in rows
    ]


def test_keeping_any_one_concept_changes_nothing():
    random = Random(5)
    rows = [
        {"x": x, "label": "odd" if x > 94 or (x > 88 and random.random() < 0.5) else "usual"} for x in [*range(100)] * 4
    ]
    for row in rows[:200:20]:
        row["x"], row["label"] = -1, "odd"
    for table in (table_of({"x": "number"}, rows, "label"), INSTRUMENTS):
        first = learn_rules(table, Recipe())
        assert len(first) > 4 and all(learn_rules(table, Recipe(), kept=[rule]) == first for rule in first[:7])


def test_siblings_that_have_something_in_common_get_a_parent():
    rules = texts(learn_rules(INSTRUMENTS, Recipe()))
    assert {"action=blown", "action=blown & sound_source=air jet", "action=blown & sound_source=free reed"} <= set(
        rules
    )


def test_tags_that_go_together_are_enough_to_split_by():
    random = Random(6)
    themes = [["space", "robots", "aliens"], ["love", "weddings", "letters"]]
    rows = [{"tags": set(random.sample(random.choice(themes), 2)), "x": random.random()} for _ in range(120)]
    rules = learn_rules(table_of({"tags": "tags", "x": "number"}, rows), Recipe())
    assert all({f"tags={tag}" for tag in theme} & set(texts(rules)) for theme in themes)
    assert all(condition.column == "tags" for rule in rules for condition in rule)


def test_a_group_that_spans_two_values_stays_whole():
    random = Random(7)
    # With a dozen columns or fewer, one column's four values side by side win.
    sides = [["north", "east"], ["south", "west"]]
    kinds = dict.fromkeys("abcdefghijklmnopqrstuvwx", "category")
    rows = [{name: random.choice(sides[row % 2]) for name in kinds} for row in range(200)]
    table = table_of(kinds, rows)
    assert [certain_members(rule, table).sum() for rule in learn_rules(table, Recipe())] == [200, 100, 100]


def test_rows_that_differ_only_in_tags_which_none_of_them_share(tmp_path):
    twins = [("a", "p", [f"t{row % 12}-{at}" for at in range(3)]) for row in range(24)]
    others = [("b", "q", [f"t{row}-0"] if row < 3 else []) for row in range(6)]
    records = [dict(zip(("sort", "make", "tags"), row, strict=True)) for row in twins + others]
    (path := tmp_path / "things.json").write_text(json.dumps(records))
    assert {6, 24} <= {concept.size for concept in ontostore.taxonomy(path).concepts}
