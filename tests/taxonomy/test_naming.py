from random import Random

import pytest

from ontostore.conditions.evaluation import certain_members
from ontostore.conditions.phrasing import Wording
from ontostore.conditions.syntax import parse_rule
from ontostore.kinds.taxonomy.naming import labels_of
from ontostore.kinds.taxonomy.typical import typical_of
from ontostore.model.recipe import Recipe
from ontostore.read import read_data, read_recipe
from ontostore.text.grammar import denied
from tests.conftest import EXAMPLES
from tests.taxonomy.tables import KINDS, random_rows, random_rule, table_of

COLUMNS = {
    "gear": ("category", ["barbell", "other", "none"]),
    "grade": ("category", ["A", "high", "B"]),
    "mainMuscles": ("category", ["chest", "calves", "quadriceps"]),
    "other_muscles": ("tags", [{"chest"}, {"chest", "calves"}, None]),
    "gives_milk": ("cross", [True, False, True]),
    "backbone": ("cross", [True, False, True]),
    "is_aquatic": ("cross", [True, False, True]),
    "flipper_length_mm": ("number", [190.5, 207, 230]),
    "legs": ("number", [0, 2, 4]),
    "born": ("date", [0, 1e9, 2e9]),
}
TABLE = table_of(
    {name: kind for name, (kind, _) in COLUMNS.items()},
    [{name: cells[row] for name, (_, cells) in COLUMNS.items()} for row in range(3)],
)


@pytest.mark.parametrize(
    ("text", "phrase", "definition"),
    [
        ("gear=barbell", "barbell", "whose gear is barbell"),
        ("gear=other", "gear: other", "whose gear is other"),
        ("gear=none", "no gear", "whose gear is none"),
        ("grade=A|high", "grade: A or high", "whose grade is A or high"),
        ("mainMuscles=chest", "chest", "whose main muscles are chest"),
        ("other_muscles=chest", "other muscles: chest", "whose other muscles include chest"),
        ("gives_milk=yes", "gives milk", "that gives milk"),
        ("gives_milk=no", "does not give milk", "that does not give milk"),
        ("backbone=no", "no backbone", "that has no backbone"),
        ("backbone=yes & is_aquatic=no", "backbone, not aquatic", "that has a backbone and is not aquatic"),
        ("flipper_length_mm>=207", "flipper length ≥ 207 mm", "whose flipper length is at least 207 mm"),
        ("flipper_length_mm<=200", "flipper length ≤ 200 mm", "whose flipper length is at most 200 mm"),
        ("legs<1", "no legs", "whose number of legs is below 1"),
        ("legs>=2 & legs<3", "2 legs", "whose number of legs is 2"),
        ("legs=4", "4 legs", "whose number of legs is 4"),
        ("born<2000-01-01", "born before 2000", "whose born is before 2000"),
    ],
)
def test_wording(text, phrase, definition):
    wording, rule = Wording(Recipe(), TABLE), parse_rule(text, TABLE)
    assert (wording.phrases(rule), wording.definition(rule)) == (phrase, f"Anything {definition}.")


def test_denials():
    phrases = ["flies", "has a tail", "can swim", "venomous", "feathers", "survived", "predator", "lives in water"]
    assert "; ".join(map(denied, phrases)) == (
        "does not fly; no tail; cannot swim; not venomous; no feathers; did not survive; not a predator; "
        "does not live in water"
    )


def test_the_recipe_gives_better_names():
    columns = {
        "grade": {"names": {"A": "excellent"}},
        "backbone": {"names": {"yes": "vertebrate", "no": "invertebrate"}},
        "flipper_length_mm": {"name": "wing", "unit": "millimetres"},
        "legs": {"names": {"2": "biped"}},
    }
    rule = parse_rule("backbone=no & flipper_length_mm<200 & grade=A & legs=2", TABLE)
    phrases = Wording(read_recipe({"columns": columns}), TABLE).phrases(rule)
    assert phrases == "invertebrate, wing < 200 millimetres, excellent, biped"


def test_labels_are_unique_whatever_the_rules_and_their_order():
    random = Random(0)
    recipe = read_recipe({"columns": {"gear": {"names": {"a": "same", "b": "Same"}}, "flies": {"name": "same"}}})
    for _ in range(30):
        table = table_of(KINDS, random_rows(random, 12))
        rules = list(dict.fromkeys(random_rule(random) for _ in range(30)))
        given = {rules[0]: "SAME"}
        labels = dict(zip(rules, labels_of(rules, table, recipe, given), strict=True))
        assert len({label.casefold() for label in labels.values()}) == len(rules) and labels[rules[0]] == "SAME"
        random.shuffle(rules)
        assert dict(zip(rules, labels_of(rules, table, recipe, given), strict=True)) == labels


def test_a_label_leaves_out_only_what_goes_without_saying():
    table = read_data(EXAMPLES / "instruments.csv", Recipe())
    texts = ["", "sound_source=strings", "sound_source=strings & action=bowed", "sound_source=strings & action=struck"]
    rules = [parse_rule(text, table) for text in texts]
    assert labels_of(rules, table, Recipe()) == ["everything", "strings", "bowed", "strings, struck"]


def test_typical_traits_and_examples():
    table = read_data(EXAMPLES / "instruments.csv", Recipe())
    rules = [parse_rule(text, table) for text in ("valves=yes", "valves=yes & frets=yes")]
    valved, empty = typical_of(rules, table, Recipe())
    assert valved.traits == ("buzzing lips", "metal", "blown", "Europe (85%)")
    assert [table.objects[row] for row in valved.examples] == ["cornet", "euphonium", "flugelhorn"]
    assert certain_members(rules[0], table)[list(valved.examples)].all() and empty == ((), ())
