import pytest

import ontostore
from ontostore.errors import InputError
from ontostore.prepare import apply_scaling, concat_tables, describe_columns, extend_scaling, fit_scaling
from ontostore.read import read_recipe, read_records
from tests.read.files import read


def scaled(cells, labels=None, **part):
    """A column x, and a function that gives the attributes of a new value."""
    lines = (f'"{cell}",{label}' for cell, label in zip(cells, labels or "k" * len(cells), strict=True))
    settings = {"id": "", "columns": {"x": part}, **({"label": "y"} if labels else {})}
    table, recipe = read("\n".join(["x,y", *lines]), **settings), read_recipe(settings)
    scaling = fit_scaling(table, recipe)

    def attributes_of(value):
        context = apply_scaling(read_records([{"x": value}], table.schema, recipe), scaling)
        return context.rows.lists(context.attributes)[0]

    return [attribute.name for attribute in scaling.attributes], attributes_of


def test_numbers_are_cut_into_round_thirds_with_open_ends():
    names, of = scaled([row * 1.003 for row in range(300)])
    assert names == ["x<100", "100≤x<200", "x≥200"]
    assert [of(value) for value in (-1e9, 100, 1e9, None)] == [["x<100"], ["100≤x<200"], ["x≥200"], []]


@pytest.mark.parametrize(
    ("cells", "part", "names"),
    [
        ([0, 2, 4, 4, 2, 0], {}, ["x<2", "x=2", "x≥4"]),
        ([0, 2, 4, 4, 2, 0], {"scale": "ordinal"}, ["x≥2", "x≥4"]),
        ([7, 7, 7], {}, []),
        (["red", "red"], {}, []),
        (["b10", "b9", "b9"], {}, ["x=b9", "x=b10"]),
        ([0] * 80 + list(range(1, 21)), {}, ["x<1", "1≤x<10", "x≥10"]),
        ([0, 1, 2, 3, 400], {"cuts": "width", "bins": 4}, ["x<100", "100≤x<200", "200≤x<300", "x≥300"]),
        ([0.1, 0.2, 0.1 + 0.2, 0.4], {"bins": 2}, ["x<0.3", "x≥0.3"]),
        ([1, 5], {"cuts": [2, 3.5], "scale": "interordinal"}, ["x<2", "x<3.5", "x≥2", "x≥3.5"]),
        ([1.5, 2, 3], {"scale": "nominal"}, ["x=1.5", "x=2", "x=3"]),
        (["2023-11-05", "2023-12-24", "2024-02-01", "2024-03-09"], {"bins": 2}, ["x<2024-01-01", "x≥2024-01-01"]),
        (["2023-11-05"], {"cuts": ["2023-11-05 12:00"]}, ["x<2023-11-05T12:00:00", "x≥2023-11-05T12:00:00"]),
        (["a;b", "b", "c;a"], {}, ["x=a", "x=b", "x=c"]),
    ],
)
def test_scales(cells, part, names):
    assert scaled(cells, **part)[0] == names


def test_ordered_words():
    order = ["low", "mid", "high"]
    names, of = scaled(["High", "low"], order=order, scale="interordinal")
    assert names == ["x≤low", "x≤mid", "x≥mid", "x≥high"]
    assert of("MID") == ["x≤mid", "x≥mid"]
    with pytest.raises(InputError, match="line 3: 'huge'"):
        scaled(["low", "huge"], order=order)


def test_cuts_follow_the_label():
    labels = ["a" if row < 17 or row >= 83 else "b" for row in range(100)]
    assert scaled(range(100), labels)[0] == ["x<17", "17≤x<83", "x≥83"]
    assert scaled(range(100), labels, cuts="quantiles", bins=2)[0] == ["x<50", "x≥50"]


@pytest.mark.parametrize(
    ("cells", "part", "message"),
    [
        (["a", "b"], {"scale": "ordinal"}, "order"),
        (["a", "b"], {"bins": 2}, "does not apply"),
        ([1, 2], {"cuts": "label"}, "there is none"),
        ([1, 2], {"cuts": [1], "scale": "nominal"}, "no cuts"),
    ],
)
def test_a_recipe_that_does_not_fit_its_column(cells, part, message):
    with pytest.raises(InputError, match=message):
        scaled(cells, **part)


def test_attribute_names_are_distinct():
    scaling = fit_scaling(read("a,a=b\nb,yes\nb,no\nc,no\nc,no\n"), read_recipe())
    assert [attribute.name for attribute in scaling.attributes] == ["a=b", "a=c", "a=b (2)"]


def test_unseen_values_and_the_description():
    table = read("name,legs,coat,diet,home,ok\na,2,fur,x;y,sea,1\nb,4,,y,sea,0\nc,2,down,x,sea,1\nd,4,fur,y,sea,1\n")
    scaling = fit_scaling(table, read_recipe())
    records = [{"legs": 6, "coat": "wool", "diet": "y;z", "home": "air"}, {"legs": 2, "coat": "fur", "home": "sea"}]
    unseen = [answer.unseen for answer in ontostore.build(table).classify_all(records)]
    assert unseen == [{"coat": "wool", "diet": "z", "home": "air"}, {}]
    assert describe_columns(table, scaling) == [
        "name       names the objects",
        "legs       numbers from 2 to 4, cut at 4",
        "coat       categories: down, fur (1 missing)",
        "diet       tags: x, y",
        "home       always sea, so no attribute",
        "yes or no  ok",
    ]


def test_a_few_numbers_have_open_ends():
    table, recipe = read("legs\n" + "0\n2\n4\n6\n" * 2), read_recipe()
    scaling, rows = fit_scaling(table, recipe), read("legs\n-1\n3\n4\n100\n", like=table)
    context = apply_scaling(rows, scaling)
    assert context.rows.lists(context.attributes) == [["legs<2"], [], ["legs=4"], ["legs≥6"]]
    assert [answer.unseen for answer in ontostore.build(table).classify_all(rows)] == [{}, {"legs": "3"}, {}, {}]
    extended = extend_scaling(scaling, concat_tables(table, rows), recipe)
    assert [each.name for each in extended.attributes] == ["legs<2", "legs=2", "legs=3", "legs=4", "legs≥6"]
