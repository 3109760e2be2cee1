"""Layouts that shops, museums and offices publish."""

import json

import pytest

import ontostore
from ontostore import InputError
from tests.read.files import content, read, values

SHOP = """handle,title,maker,live,size,price
mug,Tall Mug,Kiln,true,S,8
mug,,,,L,8
jug,Milk Jug,Slip,true,S,14
bowl,Deep Bowl,Kiln,false,M,11
bowl,,,,L,11
bowl,,,,,
"""
CHEESES = ["1,brie,28", "2,feta,21", "3,gouda,27", "4,comte,34", "5,edam,25", "6,ricotta,13"]
SECTIONS = "\n".join(["no,cheese,fat", *CHEESES[:2], "Hard,,", *CHEESES[2:5], "Fresh,,", CHEESES[5]])
BIRDS = "bird,span,sings\nwren,15,yes\nrook,90,no\nlark,33,yes\nkite,160,no\nswift,42,no\n"


def test_rows_that_continue_a_product_are_one_object():
    table = read(SHOP, id="handle")
    assert list(table.objects) == ["mug", "jug", "bowl"]
    assert values(table)["live"] == [1, 1, 0]
    assert values(table)["size"] == ["L\nS", "S", "L\nM"]
    assert values(table)["price"] == [8, 14, 11]
    assert table.notes[0].startswith("Merged 6 rows into 3 objects by 'handle',")
    assert [len(read(SHOP, **given).objects) for given in ({"id": "title"}, {"merge_by": ""}, {"id": "size"})] == [
        3,
        6,
        6,
    ]


def test_a_column_of_numbers_takes_the_first_of_an_objects_values():
    table = read(text := SHOP.replace("L,8", "L,9.5"))
    assert values(read(text, columns={"price": {"type": "tags"}}))["price"] == ["8\n9.5", "14", "11"]
    assert values(table)["price"] == [8, 14, 11]
    assert "Of 'price', only an object's first value" in table.notes[0]


def test_rows_that_may_be_visits_of_one_patient_lead_to_a_question():
    visits = "who,sex,age,pulse\np1,f,40,70\np1,,,72\np2,m,51,80\np2,,,84\np3,f,40,66\n"
    with pytest.raises(InputError, match=r"line 3.*merge_by='who'.*fill_down=True.*merge_by=''"):
        read(visits)
    assert [len(read(visits, **given).objects) for given in ({"merge_by": "who"}, {"fill_down": True})] == [3, 5]


def test_headings_among_numbered_rows_are_left_out_and_named():
    table = read(SECTIONS)
    assert values(table)["fat"] == [28, 21, 27, 34, 25, 13]
    assert table.notes[0] == "Skipped 2 rows not shaped like the others, first at line 4: 'Hard', 'Fresh'."
    assert len(read(SECTIONS, skip_remarks=False, id="cheese", ignore=["no"]).objects) == 8


@pytest.mark.parametrize(
    "text",
    [
        BIRDS + "Seen from,,\nthe hide,at dawn,\n",
        BIRDS.replace("wren", "Small,,\nwren").replace("kite", "Large,,\nkite"),
    ],
)
def test_rows_that_may_be_remarks_lead_to_a_question(text):
    with pytest.raises(InputError, match=r"2 rows not shaped like the others.*skip_remarks=True"):
        read(text)
    assert content(read(text, skip_remarks=True)) == content(read(BIRDS))


def test_a_sentence_below_the_table_is_a_remark_but_a_bare_name_is_an_object():
    assert content(read(BIRDS + "All spans were measured in centimetres,,\n")) == content(read(BIRDS))
    assert list(read(BIRDS + "dodo,,\n").objects)[-1] == "dodo"


def test_a_quotation_mark_may_be_plain_text():
    lines = ["name,model,kind", 'a,"Old,saw', "b,new,saw", 'c,new 9",axe', "d,new,axe"]
    expected = ['"Old', "new", 'new 9"', "new"]
    assert values(read("\n".join(lines).replace(",", "\t")))["model"] == expected
    with pytest.raises(InputError, match=r"line 2.*quotes='none'.*quotes='doubled'"):
        read("\n".join(lines))
    assert values(read("\n".join(lines), quotes="none"))["model"] == expected
    assert len(read("\n".join(lines), quotes="doubled").objects) == 2


def test_a_backslash_escapes_a_quotation_mark_only_where_nothing_else_fits():
    assert values(read('name,size\na,"3\\" nail, flat"\nb,"4\\""\n'))["size"] == ['3" nail, flat', '4"']
    assert values(read('name,drive\na,"C:\\"\nb,"D:\\"\n'))["drive"] == ["C:\\", "D:\\"]


@pytest.mark.parametrize(
    ("first", "later", "count"),
    [
        (SHOP, "size,handle\nS,cup\nM,cup\n", 1),
        (SECTIONS, "no,cheese,fat\n7,a,1\n8,b,2\nBlue,,\n9,c,3\n10,d,4\n", 4),
    ],
)
@pytest.mark.parametrize("make", [ontostore.build, ontostore.taxonomy, ontostore.approximate])
def test_what_the_first_file_settles_holds_for_later_ones(tmp_path, make, first, later, count):
    (tmp_path / "first.csv").write_text(first)
    (tmp_path / "later.csv").write_text(later)
    assert len(make(tmp_path / "first.csv").read(tmp_path / "later.csv").objects) == count


def test_nothing_is_guessed_for_a_later_file():
    assert len(read(SHOP, like=read(SHOP, merge_by="")).objects) == 6


ROWS = [["oak", "tree", 30], ["ivy", "vine", 9], ["yew", "tree", 15]]
NAMES = ["key", "form", "height"]
RECORDS = [dict(zip(NAMES, row, strict=True)) for row in ROWS]


@pytest.mark.parametrize(
    "document",
    [
        {name: {"form": form, "height": height} for name, form, height in ROWS},
        {"form": {row[0]: row[1] for row in ROWS}, "height": {row[0]: row[2] for row in ROWS}},
        {name: {str(at): row[name] for at, row in enumerate(RECORDS)} for name in NAMES},
        {name: [row[name] for row in RECORDS] for name in NAMES},
        {"columns": NAMES, "index": [0, 1, 2], "data": ROWS},
        {"columns": NAMES[1:], "index": [row[0] for row in ROWS], "data": [row[1:] for row in ROWS]},
        {"meta": {"view": {"columns": [{"name": name} for name in NAMES]}}, "data": ROWS},
        {"ok": True, "result": {"fields": [{"id": name} for name in NAMES], "records": RECORDS}},
        [NAMES, *ROWS],
    ],
)
def test_json_holds_a_table_in_many_ways(document):
    assert content(read(json.dumps(document), "plants.json")) == content(read(json.dumps(RECORDS), "plants.json"))


def test_a_recipe_chooses_among_the_tables_of_a_json_file():
    text = json.dumps({"wild": RECORDS, "planted": RECORDS[:2]})
    with pytest.raises(InputError, match=r"'wild', 'planted'. Name one, as in `sheet="):
        read(text, "plants.json")
    assert list(read(text, "plants.json", sheet="planted").objects) == ["oak", "ivy"]


def test_arff_may_have_remarks_tabs_and_weights():
    head = "@relation r\n@attribute n real\n@attribute s string\n@data\n"
    table = read(head + "1,'5 % off' % cheap\n2\t'a\tb'\n3,\tc,{0.5}\n{0 4, 1 c}, {2}\n", "a.arff", id="")
    assert values(table) == {"n": [1, 2, 3, 4], "s": ["5 % off", "a b", "c", "c"]}
    assert table.notes == ("Left out the weights of 2 rows: each row counts once.",)


def test_owl_xml_is_refused_by_its_name():
    with pytest.raises(InputError, match="is OWL/XML"):
        read('<?xml version="1.0"?><Ontology xmlns="http://www.w3.org/2002/07/owl#"/>', "a.owl", **{"class": "A"})


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("sep=;\nid;label;rule\n;big;span>=50\n", []),
        ("My edits,,\n\nrule,label,id\nspan>=50,big,\n", []),
        ('id,label,rule\n,"big",span>=50\n', ["--header", 1, "--format", "csv", "--quotes", "backslash"]),
    ],
)
def test_edits_are_read_like_any_table(run, tmp_path, text, options):
    (tmp_path / "birds.csv").write_text(BIRDS)
    (tmp_path / "edits.csv").write_text(text)
    run("taxonomy", tmp_path / "birds.csv")
    assert (
        "1 concept added:\n  big  (2 objects" in run("curate", "import", "birds", tmp_path / "edits.csv", *options).out
    )


def test_any_sign_that_makes_even_rows_is_the_delimiter(tmp_path):
    (tmp_path / "birds.csv").write_text(BIRDS.replace(",", "~").replace("wren", "wren, winter"))
    birds = ontostore.build(tmp_path / "birds.csv")
    assert values(birds.read(tmp_path / "birds.csv")) == values(birds.model.table) == values(read(BIRDS))


def test_a_comma_before_a_space_explains_a_long_row():
    table = read(BIRDS.replace("lark", "lark, crested"))
    assert (table.objects[2], values(table)) == ("lark, crested", values(read(BIRDS)))
    assert "1 long row, first on line 4" in table.notes[0]
    with pytest.raises(InputError, match="there are 4 cells"):
        read(BIRDS.replace("lark", "lark,crested"))


def test_headings_may_stand_in_any_column():
    text = SECTIONS.replace("Hard,,", ",Hard,").replace("Fresh,,\n", "").replace("1,brie", ",Soft,\n1,brie")
    with pytest.raises(InputError, match="first at line 2: 'Soft', 'Hard'"):
        read(text)
    assert content(read(text, skip_remarks=True)) == content(read(SECTIONS))


def test_rows_that_a_spreadsheet_saved_as_one_cell_are_rows_again():
    clean = 'bird,food,span\nwren,"ants, flies",15\nrook,grain,90\nlark,"seeds, ants",33\nkite,mice,160\n'
    lines = ['"' + line.replace('"', '""') + '"' if '"' in line else line for line in clean.splitlines()]
    assert content(read("\n".join(lines))) == content(read(clean))
