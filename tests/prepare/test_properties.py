"""Scaling against its plain definition, on random tables."""

from dataclasses import replace

import numpy as np
import pytest

from ontostore.errors import InputError
from ontostore.model.objects import Objects
from ontostore.model.recipe import ColumnRecipe, Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.table import Column, ColumnType, Schema, Table
from ontostore.prepare import apply_scaling, concat_tables, extend_scaling, fit_scaling, take_rows
from ontostore.text.rounding import roundest
from tests.read.files import content, read, values


def random_table(seed, rows=None):
    random = np.random.default_rng(seed)
    rows = rows or int(random.integers(2, 80))

    def codes(count):
        return random.integers(-1, count, rows).astype(np.int32)

    def with_gaps(numbers):
        return np.where(random.random(rows) < 0.1, np.nan, numbers)

    columns = (
        Column("cross", "cross", codes(2)),
        Column("word", "category", codes(4), ("a", "b", "c", "d")),
        Column("grade", "category", codes(3), ("high", "low", "mid")),
        Column("tags", "tags", codes(3), ("p", "p\nq", "q\nr")),
        Column("few", "number", with_gaps(random.integers(0, 3, rows))),
        Column("size", "number", with_gaps(random.normal(size=rows) * 10.0 ** random.integers(-8, 9))),
        Column("day", "date", with_gaps(random.integers(0, 10 ** random.integers(3, 10), rows))),
    )
    label = Column("label", "category", codes(2), ("no", "yes")) if seed % 2 else None
    schema = Schema(tuple(ColumnType(column.name, column.kind) for column in columns), label=label and "label")
    scale = random.choice(["intervals", "ordinal", "interordinal"]).item()
    parts = {
        "grade": ColumnRecipe(order=("low", "mid", "high"), scale="interordinal" if seed % 3 else None),
        "size": ColumnRecipe(scale=scale, bins=int(random.integers(2, 25)), cuts=None if seed % 5 else "width"),
    }
    return Table(Objects.counted(rows), columns, schema, label), Recipe(columns=parts)


def passes(condition, value):
    if value is None:
        return False
    if condition.kind == "cross":
        return value == 1
    if condition.values:
        return any(word in condition.values for word in value.split("\n"))
    if condition.exactly is not None:
        return value == condition.exactly
    return (condition.min is None or condition.min <= value) and (condition.below is None or value < condition.below)


@pytest.mark.parametrize("seed", range(40))
def test_rows_get_the_attributes_whose_tests_they_pass(seed):
    table, recipe = random_table(seed)
    attributes = fit_scaling(table, recipe).attributes
    if seed % 4 == 0:
        attributes, table = attributes[::-1], replace(table, columns=table.columns[1:-1])
    cells, conditions = values(table), [each.condition for each in attributes]
    assert apply_scaling(table, Scaling(attributes)).rows.lists() == [
        [at for at, each in enumerate(conditions) if each.column in cells and passes(each, cells[each.column][row])]
        for row in range(len(table.objects))
    ]


@pytest.mark.parametrize(("seed", "rows"), [*((seed, None) for seed in range(20)), (2, 150_000), (7, 150_000)])
def test_the_order_of_the_rows_changes_no_attribute(seed, rows):
    table, recipe = random_table(seed, rows)
    shuffled = take_rows(table, np.random.default_rng(0).permutation(len(table.objects)))
    assert fit_scaling(shuffled, recipe) == fit_scaling(table, recipe)


@pytest.mark.parametrize("seed", range(30))
def test_adding_rows_equals_building_from_all_with_those_cuts(seed):
    table, recipe = random_table(seed)
    rows = np.arange(len(table.objects))
    first, second = (take_rows(table, part) for part in np.split(rows, [1 + seed % (len(rows) - 1)]))
    joined = concat_tables(first, second)
    assert content(joined) == content(table)

    earlier = fit_scaling(first, recipe)
    pinned, mixed = dict(recipe.columns), {"day": None}
    for name, attributes in earlier.by_column().items():
        asked = [each.condition for each in attributes if each.condition.is_interval]
        ranges = {each.is_range for each in asked}
        if ranges == {False, True}:
            mixed[name] = None
        elif ranges == {False}:
            pinned[name] = ColumnRecipe(scale="nominal")
        elif ranges and name != "day":
            cuts = sorted({end for each in asked for end in (each.min, each.below) if end is not None})
            pinned[name] = ColumnRecipe(scale=recipe.column(name).scale, cuts=tuple(cuts))
    extended, rebuilt = extend_scaling(earlier, joined, recipe), fit_scaling(table, Recipe(columns=pinned))
    assert set(earlier.attributes) <= set(extended.attributes)
    assert extended.by_column() | mixed == rebuilt.by_column() | mixed


def test_joining_tables():
    first = read("name,coat,legs\ncat,fur,4\nemu,down,2\n")
    joined = concat_tables(first, read("NAME,coat\ncat,Bare\n", like=first))
    assert joined.objects == ["cat", "emu", "cat (2)"]
    assert values(joined) == {"coat": ["fur", "down", "Bare"], "legs": [4, 2, None]}
    assert values(read("coat\nBARE\n", like=joined)) == {"coat": ["Bare"]}


def test_added_rows_do_not_turn_a_column_into_hundreds_of_attributes():
    first = read("a\nred\nred\nblue\n")
    joined = concat_tables(first, read("a\n" + "".join(f"w{row}\n" for row in range(200)), like=first))
    with pytest.raises(InputError, match="202 attributes"):
        extend_scaling(fit_scaling(first, Recipe()), joined, Recipe())


def test_the_roundest_value_lies_in_its_gap():
    random = np.random.default_rng(0)
    for _ in range(300):
        low = random.normal() * 10.0 ** random.integers(-20, 20)
        high = max(np.nextafter(low, np.inf), low + abs(low) * 10.0 ** random.integers(-17, 2))
        assert low < roundest(low, high, low) <= high
    assert [roundest(*gap) for gap in ((0.26, 0.34, 0.27), (-3, 40, 39), (1234, 1567, 1300))] == [0.3, 0, 1500]
