import pytest

from ontostore.errors import InputError, NotFoundError
from tests.read.files import kinds, read

ROWS = 300


def table(columns, /, **recipe):
    columns = {**columns, "size": lambda row: row * 7 % 31, "colour": lambda row: ("red", "blue")[row % 2]}
    lines = [",".join(columns), *(",".join(str(cell(row)) for cell in columns.values()) for row in range(ROWS))]
    return read("\n".join(lines), **recipe)


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("animal", "beast {}".format),
        ("PassengerId", lambda row: row * 13 % 301),
        ("Unnamed: 0", str),
        ("n", lambda row: row + 1),
        ("Individual ID", lambda row: f"N{row % 200}A"),
    ],
)
def test_a_column_that_names_the_rows(heading, cell):
    assert table({heading: cell}).schema.id == heading


@pytest.mark.parametrize(
    ("heading", "cell", "reason"),
    [
        ("email", "p{}@example.org".format, "e-mail addresses"),
        ("town", lambda row: f"town {row % 120}", "120 different values"),
        ("Sample Number", lambda row: row % 150, "ids"),
        ("customer_id", lambda row: 5000 + row % 40, "ids"),
        ("Comments", lambda row: "The nest was never seen again" if row % 9 else "No blood was taken", "free text"),
        ("spare", lambda row: "", "empty"),
    ],
)
def test_a_column_that_is_left_out_unless_the_recipe_types_it(heading, cell, reason):
    columns = {"name": "x{}".format, heading: cell}
    assert table(columns).schema.reasons == {heading: reason}
    assert heading in kinds(table(columns, columns={heading: {"type": "category"}}))


@pytest.mark.parametrize(
    ("heading", "cell"),
    [
        ("salary", lambda row: 30_000 + 17 * row),
        ("year", lambda row: 1700 + row),
        ("number of legs", lambda row: row % 40),
        ("lipid", lambda row: row * 3),
        ("state", lambda row: f"state {row % 50}"),
        ("group_id", lambda row: row % 4),
        ("first name", lambda row: ("Ann", "Bo", "Cy")[row % 3]),
    ],
)
def test_a_column_that_is_data(heading, cell):
    assert heading in kinds(table({heading: cell}))


def test_options_decide():
    columns = {"name": "x{}".format, "code": "c{}".format}
    assert table(columns, id="CODE").objects[0] == "c0"
    assert table(columns, id="").objects[:2] == ["1", "2"]
    assert list(kinds(table(columns, ignore=["size"]))) == ["colour"]
    with pytest.raises(NotFoundError, match="Did you mean 'colour'"):
        table(columns, label="color")
    with pytest.raises(InputError, match="no column to make attributes from"):
        table(columns, ignore=["size", "colour"])


def test_a_first_column_called_name_names_the_rows_however_often_it_repeats():
    assert read("name,size\n" + "Ann,3\nBo,4\n" * 3).objects[:3] == ["Ann", "Bo", "Ann (2)"]
