from itertools import product
from random import Random

import msgspec
import pytest

from ontostore.conditions.evaluation import certain_members, possible_members
from ontostore.conditions.rules import ImpossibleRuleError, Rule, canonical, implies, rule_json
from ontostore.conditions.syntax import parse_rule, rule_text
from ontostore.errors import InputError
from ontostore.model.condition import Condition
from tests.taxonomy.tables import CELLS, KINDS, meets, random_condition, random_rule, table_of

EVERY_ROW = [dict(zip(CELLS, cells, strict=True)) for cells in product(*([*each, None] for each in CELLS.values()))]
TABLE = table_of(KINDS | {"born": "date"}, EVERY_ROW)


def extent(conditions):
    return [all(meets(row, condition) for condition in conditions) for row in EVERY_ROW]


def test_the_canonical_form_keeps_the_meaning_and_is_the_only_one():
    random, forms = Random(0), {}
    for _ in range(300):
        conditions = [random_condition(random) for _ in range(random.randint(0, 4))]
        members = extent(conditions)
        if not any(members):
            with pytest.raises(ImpossibleRuleError, match="Nothing can meet"):
                canonical(conditions)
            continue
        rule = canonical(conditions)
        assert certain_members(rule, TABLE).tolist() == members
        assert forms.setdefault(tuple(members), rule) == rule
        assert msgspec.json.decode(msgspec.json.encode(rule), type=Rule) == rule


def test_implication_is_inclusion_among_all_conceivable_rows():
    random = Random(1)
    rules = {rule: certain_members(rule, TABLE) for rule in (random_rule(random) for _ in range(80))}
    for rule, other in product(rules, repeat=2):
        assert implies(rule, other) == (rules[rule] <= rules[other]).all()


def test_only_missing_values_leave_a_row_possible():
    random = Random(2)
    for rule in (random_rule(random) for _ in range(40)):
        expected = [all(row[each.column] is None or meets(row, each) for each in rule) for row in EVERY_ROW]
        assert possible_members(rule, TABLE).tolist() == expected
    narrow, rule = (
        table_of({"gear": "category"}, [{"gear": "a"}, {"gear": "b"}]),
        parse_rule("gear=a & flies=no", TABLE),
    )
    assert certain_members(rule, narrow).tolist() == [False, False]
    assert possible_members(rule, narrow).tolist() == [True, False]


def test_json_form():
    rule = parse_rule(["gear=b|a", "flies=no", "weight>=2", "weight<2.5", "born>=2020-02-01"], TABLE)
    assert rule_json(rule) == [
        {"column": "born", "min": "2020-02-01"},
        {"column": "flies", "in": [False]},
        {"column": "gear", "in": ["a", "b"]},
        {"column": "weight", "min": 2, "below": 2.5},
    ]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("", ""),
        ("Gear = B | a", "gear=a|b"),
        ("genres=a & genres=b & genres=a|c", "genres=a & genres=b"),
        ("weight≥2 & weight<=7", "weight>=2 & weight<=7"),
        ("weight=0", "weight=0"),
        ("weight>0.1", "weight>0.1"),
        ("born=2020-02-29", "born>=2020-02-29 & born<2020-03-01"),
    ],
)
def test_text_form(typed, written):
    assert rule_text(parse_rule(typed, TABLE)) == written
    assert parse_rule(written, TABLE) == parse_rule(typed, TABLE)


def test_text_round_trips_whatever_names_hold():
    random = Random(3)

    def name():
        return " ".join("".join(random.choices('aA"=<>≥!|& \\', k=random.randint(1, 5))).split()) or "a"

    for _ in range(1500):
        kinds = {name(): random.choice(["category", "tags", "cross", "number"]) for _ in range(3)}
        words = [name() for _ in range(3)]
        cells = {"category": words, "tags": [{word} for word in words], "cross": [True] * 3, "number": [1.0] * 3}
        table = table_of(kinds, [{column: cells[kind][row] for column, kind in kinds.items()} for row in range(3)])
        tests = {"cross": {"yes": False}, "number": {"min": -random.random(), "below": 1e22}}
        rule = canonical(
            Condition(column, kind, **tests.get(kind, {"values": tuple(words[:2])})) for column, kind in kinds.items()
        )
        assert parse_rule(rule_text(rule), table) == rule


def test_signs_need_no_quotes_where_the_table_settles_them():
    table = table_of({"age<30": "cross", "genre": "category"}, [{"genre": "rock & roll"}, {"genre": '12"'}])
    assert rule_text(parse_rule(["age<30=yes", "genre=rock & roll"], table)) == '"age<30"=yes & genre="rock & roll"'
    assert parse_rule('genre=12" & age<30=no', table)[1].values == ('12"',)


def test_a_value_that_no_row_has_any_more_is_known_from_the_rules():
    rule = (Condition("gear", "category", ("gone",)),)
    assert parse_rule("gear=gone", TABLE, [rule]) == rule


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("gaer=a", "no column 'gaer'. Did you mean 'gear'"),
        ("gear=aa", "no gear value 'aa'. Did you mean 'a'"),
        ("gear", "not a condition"),
        ("gear>a", "neither numbers nor dates"),
        ("gear!=a", "List the others"),
        ("flies=maybe", "yes or no"),
        ("weight>=nan", "Give a number"),
        ("born<soon", "Give a date"),
        ("weight>=3 & weight<2", "cannot be at least 3 and below 2"),
        ("gear=a & gear=b", "cannot be 'a' and 'b' at once"),
    ],
)
def test_errors_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_rule(text, TABLE)
