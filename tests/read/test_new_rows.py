from datetime import date

import pytest

from ontostore.errors import InputError, NotFoundError
from ontostore.model.recipe import Recipe
from ontostore.model.table import ColumnType, Schema, Table
from ontostore.read import read_records, read_rows
from tests.read.files import content, read, values

FIRST = """name,body_mass,zone,flies,seen,diet,kind,notes
a,3750,01,yes,25/12/2023,fish;krill,Adelie,x
b,4100.5,1A,no,01/02/2024,krill,Gentoo,y
c,1,7,no,,squid;fish,Adelie,z
"""
STORED = read(FIRST, label="kind", ignore=["notes"])
CONTEXT = Table([], (), Schema((ColumnType("lives", "cross"), ColumnType("flies", "cross"))))


def record(**cells):
    return {name: cells[0] for name, cells in values(read_records([cells], STORED.schema, Recipe())).items()}


def test_the_first_file_reads_the_same():
    assert content(read(FIRST, like=STORED)) == content(STORED)


def test_columns_in_another_order_case_and_spelling():
    rows = read("FLIES;Body Mass;Kind\n;3.750,5;ADELIE\nx;12;\n", like=STORED)
    assert values(rows) == {"body_mass": [3750.5, 12], "flies": [0, 1], "kind": ["Adelie", None]}
    assert rows.objects.are_numbered


def test_a_single_row_is_read_by_the_stored_types():
    assert record(body_mass="1", zone="01") == {"body_mass": 1, "zone": "01"}
    assert record(body_mass="3,750", zone="1a") == {"body_mass": 3750, "zone": "1A"}
    assert record(seen="01/02/2024") == record(seen=date(2024, 2, 1))
    assert record(diet="Krill; fish") == record(diet=["fish", "krill"]) == {"diet": "fish\nkrill"}
    assert record(body_mass=1.234, flies=True, zone=7) == {"body_mass": 1.234, "zone": "7", "flies": 1}


def test_what_a_record_leaves_out_is_missing():
    rows = read_records([{"flies": "no"}, {"Body_Mass": 2, "NAME": "z"}, {}], STORED.schema, Recipe())
    assert values(rows) == {"body_mass": [None, 2, None], "flies": [0, None, None]}
    assert rows.objects[1] == "z"


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"body_mas": 1}, "no column 'body_mas'. Did you mean 'body_mass'"),
        ({"body_mass": "heavy"}, "'heavy' in column 'body_mass' is not a number"),
        ({"body_mass": "4 kg"}, "unit"),
        ({"body_mass": float("inf")}, "not a number"),
        ({"flies": "perhaps"}, "neither yes nor no"),
        ({"flies": 1, "FLIES": 0}, "twice"),
    ],
)
def test_a_bad_record(cells, message):
    with pytest.raises(InputError, match=message):
        record(**cells)


@pytest.mark.parametrize("heading", ["", "name", "animal"])
def test_new_objects_of_a_context_may_have_names(heading):
    assert read(f"{heading},flies\nbat,X\n", like=CONTEXT).objects == ["bat"]


@pytest.mark.parametrize("text", ["flys,lives\nX,X\n", "can fly,lives,Flies at all\nX,X,X\n", "name,colour\nbat,red\n"])
def test_a_near_miss_or_a_file_without_a_stored_column_is_refused(text):
    with pytest.raises(NotFoundError):
        read(text, like=CONTEXT)


def test_the_first_files_layout_does_not_bind_later_ones():
    layout = {"encoding": "cp1250", "header": 2, "delimiter": ":"}
    first = "a:b\ntown:size\nŁódź:1\nŁódź:2\n".encode("cp1250")
    stored = read(first, **layout)
    assert content(read(first, like=stored, **layout)) == content(stored)
    later = read("town,size\nŁódź,3\n", like=stored, **layout | {"encoding": "utf-8"})
    assert values(later) == {"town": ["Łódź"], "size": [3]}


@pytest.mark.parametrize("cell", ["3,750", "3.750"])
def test_the_stored_values_settle_a_thousands_mark(cell):
    rows = read(f"grams;n\n{cell};2\n", like=read("grams,n\n2700,2\n6300,3\n"))
    assert (values(rows)["grams"], len(rows.notes)) == ([3750], 1)


def test_a_count_that_never_passed_one_is_not_stored_as_one():
    schema = read("age,children\n30,0\n41,1\n").schema
    assert values(read_records([{"children": 2}], schema, Recipe())) == {"children": [1]}
    for count, purpose in ((2, "add"), (0.2, "classify")):
        with pytest.raises(InputError, match='type = "number"'):
            read_records([{"children": count}], schema, Recipe(), purpose=purpose)


@pytest.mark.parametrize(
    ("stored", "later", "blank"),
    [("y n", "y", None), ("y n", "", None), ("y n", "X", 0), ("X X", "X", 0), ("X X", "no", None), ("X -", "X", None)],
)
def test_a_blank_is_missing_where_noes_are_written_out(stored, later, blank):
    first = read("name,a\np,{}\nq,{}\n".format(*stored.split()))
    assert values(read(f"name,a\nr,\ns,{later}\n", like=first))["a"][0] == blank


def test_a_blank_stays_a_no_for_a_schema_that_was_stored_without_its_marks():
    assert values(read("name,flies\nr,\ns,no\n", like=CONTEXT)) == {"flies": [0, 0]}


def test_a_further_column_is_left_out_with_a_note_unless_the_rows_are_to_be_stored(tmp_path):
    (path := tmp_path / "a.csv").write_text("name,flies,Recorded by\nd,yes,Ann\n")
    rows = read_rows(path, STORED.schema, Recipe())
    assert (values(rows), rows.notes) == ({"flies": [1]}, ("Left out 'Recorded by', which the stored rows lack.",))
    with pytest.raises(NotFoundError, match="Recorded by"):
        read_rows(path, STORED.schema, Recipe(), purpose="add")


@pytest.mark.parametrize("text", ["flies,lives\n", "flies,lives\n\n\n"])
def test_a_header_without_rows_is_refused(text):
    with pytest.raises(InputError, match="has no rows"):
        read(text, like=CONTEXT)
