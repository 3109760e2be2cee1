"""Headers, pairs and blanks that mean "as above": read rightly, or asked about."""

import pytest

from ontostore.errors import InputError
from ontostore.model.table import ColumnType, Schema, Table
from tests.read.files import content, crosses, kinds, read, values

BOATS = "boat,hull,metres,sails\nAda,wood,7.5,yes\nBea,steel,12,no\nCyd,wood,9,yes\nDot,steel,21,no\n"
HEADER, BODY = BOATS.split("\n", 1)


@pytest.mark.parametrize(
    "text",
    [
        BODY,
        "K7,14,380,let,2\nK9,30,1200,own,1\nK7,8,950,own,1\n",
        "oak,tall,wet\noak,low,dry\nash,tall,dry\nash,low,wet\noak,tall,wet\n",
        "left,y,n\nright,n,?\nleft,y,y\n",
        "wren,X,\ncarp,,X\nduck,X,X\n",
        "Heat,1995\nAlien,1979\nUp,2009\n",
        "2024-01-05,dry\n2024-01-06,wet\n2024-01-07,wet\n",
        "red\nblue\nred\n",
        "?,4,a\n3,5,b\n2,9,a\n",
        "Ann,12 kg,$5\nBo,14 kg,$7\nCy,20 kg,$9\n",
        "Ann,09:30\nBo,10:15\nCy,11:00\n",
        "Ann,student,19\nBo,cook,40\nCy,cook,33\n",
    ],
)
def test_a_first_row_that_is_like_the_others_is_data(text):
    table = read(text)
    assert len(table.objects) == text.count("\n")
    assert "looks like data" in table.notes[0]
    assert content(read(text, like=table)) == content(table)


@pytest.mark.parametrize(
    "text",
    [
        "town,2021,2022\nAa,5,9\nBb,14,3\nCc,8,2\n",
        "town,2020-01-01,2020-01-02\nAa,5,9\nBb,14,3\n",
        "pupil,1,2,3\nAnn,0,1,1\nBo,1,0,0\n",
        "0,1,2\n5,9,4\n7,1,3\n",
        "probe,400,410,420,430\nAa,5,9,4,2\nBb,7,1,3,8\n",
        "bird,x,y\nwren,x,\ncarp,,x\n",
        "A,B,C\nA,p,u\nB,q,v\nA,p,v\n",
        "student,P,Q\nAnn,P,Q\nBo,Q,Q\nCy,P,P\n",
        "age,married\nyoung,married\nold,single\nold,married\n",
        "runner,100 m,200 m\nAnn,12 s,25 s\nBo,13 s,27 s\n",
        "Tea,Milk\nTea,\n,Milk\nTea,Milk\n",
        "coat,home\nfur,sea\ncoat,home\ndown,air\nfur,sea\n",
    ],
)
def test_a_first_row_that_is_unlike_the_others_is_the_header(text):
    assert read(text).schema.names[0] in text.partition("\n")[0].split(",")


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("p,S10,acgt\np,S11,ggta\nq,S12,ttac\n", {0: 3, 1: 2}),
        ("wren,1,2\ncarp,7,3\nduck,4,9\n", {0: 3, 1: 2}),
        ("shoe,38,40,41\nboot,3,0,1\nclog,0,5,2\n", {0: 3, 1: 2}),
        (f"Harbour list,May,North quay,Draft\n{BOATS}", {2: 4}),
    ],
)
def test_doubt_about_the_header_is_a_question(text, answers):
    with pytest.raises(InputError) as refusal:
        read(text)
    for header, count in answers.items():
        assert f"header={header}" in str(refusal.value)
        assert len(read(text, header=header).objects) == count


@pytest.mark.parametrize(
    "text",
    [
        f"Boats,,,\nkept,by,,us\n{BOATS}",
        f"{HEADER}\n,,-,\n{BODY}",
        f"{HEADER}\n,,length in metres overall,\n{BODY}",
        f"{HEADER}\n,Response,Open-Ended Response,Response\n{BODY}",
        f"{HEADER}\nWhich boat?,Made of?,How long?,Any sails?\n"
        + ",".join(['"{""ImportId"":""Q""}"'] * 4)
        + f"\n{BODY}",
        f"{HEADER}\n,Réponse,Réponse,Réponse\n{BODY}",
        f"{HEADER}\nstring,string,float,boolean\n{BODY}",
        f"boat,build,,sails\n,hull,metres,\n{BODY}",
        "".join(f"| {line.replace(',', ' | ')} |\n" for line in f"{HEADER}\n---,:---,---:,---\n{BODY}".splitlines()),
    ],
    ids=["notes", "dash", "description", "answers", "qualtrics", "french", "types", "groups", "markdown"],
)
def test_rows_around_the_header_are_no_objects(text):
    clean = read(BOATS)
    assert content(read(text)) == content(read(text, like=clean)) == content(clean)


def test_a_title_as_wide_as_the_table_gives_way_to_a_header_that_starts_with_name():
    assert content(read(f"Harbour,May,North,Draft\n{BOATS.replace('boat', 'name')}")) == content(read(BOATS))


def test_the_answers_below_a_question_name_its_columns():
    text = "id,Early riser?,Drinks,,Size,,Price,\n,Response,Tea,Milk,min,max,min,max\n"
    table = read(f"{text}11,Yes,Tea,,1,4,2,7\n12,No,Tea,Milk,2,5,3,8\n13,No,,,3,9,5,6\n")
    assert list(kinds(table)) == ["Early riser?", "Tea", "Milk", "Size: min", "Size: max", "Price: min", "Price: max"]
    assert values(table)["Milk"] == [0, 1, 0]


def test_questions_below_the_header_are_no_object():
    body = "R_1,bus,red\nR_2,car,blue\nR_3,bus,red\n"
    asked = read(f"id,Q1,Q2\nResponse ID,How do you travel?,What colour is it?\n{body}")
    assert content(asked) == content(read(f"id,Q1,Q2\n{body}"))
    assert len(read("id,ask,tell\na,Is it wet?,Is it cold?\nb,Is it far?,Is it near?\nc,Why so?,Go\n").objects) == 3


def test_the_two_levels_of_a_header_that_pandas_wrote():
    text = ",height,height,weight\n,min,max,mean\nkind,,,\ncat,20,30,4\ndog,25,80,20\n"
    table = read(text)
    assert (table.schema.id, list(table.objects)) == ("kind", ["cat", "dog"])
    assert values(table) == {"height min": [20, 25], "height max": [30, 80], "weight mean": [4, 20]}
    assert content(read(text, like=table)) == content(table)


def test_new_rows_keep_the_upper_names_that_were_stored():
    stored = read(",height,height\ncat,20,30\ndog,25,80\n")
    rows = read(",height,height\n,min,max\nhen,30,40\nfox,35,50\n", like=stored)
    assert values(rows) == {"height": [30, 35], "height (2)": [40, 50]}


def test_units_above_a_single_new_row():
    assert values(read("boat,metres\n,m\nEve,4\n", like=read(BOATS))) == {"metres": [4]}


def test_new_rows_keep_a_header_that_was_taken_from_data():
    stored = read(BODY, header=1)
    assert content(read(BODY, like=stored)) == content(stored)


PAIRS = "tea,hot\ntea,bitter\nbeer,bitter\nbeer,cold\nmilk,cold\nmilk,hot\n"
DRINKS = {"tea": {"hot", "bitter"}, "beer": {"bitter", "cold"}, "milk": {"cold", "hot"}}


@pytest.mark.parametrize("header", ["", "drink,taste\n"])
@pytest.mark.parametrize("delimiter", ", \t")
def test_pairs_are_asked_about(header, delimiter):
    text = (header + PAIRS).replace(",", delimiter)
    with pytest.raises(InputError, match=r"pairs=True.*pairs=False"):
        read(text, "a.txt")
    assert crosses(read(text, "a.txt", pairs=True)) == DRINKS
    assert len(read(text, "a.txt", pairs=False).objects) == 6


def test_pairs_by_their_header_or_among_other_columns():
    assert crosses(read(f"Object,Attribute\n{PAIRS}tea,hot\nair,\n")) == DRINKS | {"air": set()}
    wide = "n,taste,drink\n" + "".join(f"1,{','.join(line.split(',')[::-1])}\n" for line in PAIRS.split())
    assert crosses(read(wide, pairs=True, id="drink", ignore=["n"])) == DRINKS
    with pytest.raises(InputError, match="has 3 columns"):
        read(wide, pairs=True)
    with pytest.raises(InputError, match="pairs=True"):
        read("user_id,film_id\n1,10\n1,20\n2,10\n2,30\n3,20\n")


@pytest.mark.parametrize(
    "text",
    [
        "Tier;Merkmal\nEnte;fliegt\nEnte;schwimmt\nEule;jagt\nHecht;beißt\n",
        "order,product\n71,milk\n71,rye\n72,milk\n72,eggs\n73,rye\n",
        "who,what\n" + "".join(f"p{row % 4},w{row % 5}\n" for row in range(14)),
    ],
)
def test_pairs_show_by_a_heading_or_by_their_number(text):
    with pytest.raises(InputError, match="may list pairs"):
        read(text)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("colour,shape\nred,round\nred,long\ngreen,round\ngreen,long\n", None),
        ("name,team\nAnn,red\nBo,blue\nAnn,blue\nCy,red\nBo,red\n", "pairs=True"),
        ("country,city\nPeru,Lima\nPeru,Cusco\nItaly,Rome\nItaly,Pisa\n", "pairs=True"),
        ("name,nickname,age\nRobert,Bob,30\nAnn,,41\nWilliam,Bill,22\nEve,,35\n", "fill_down=True"),
    ],
)
def test_small_ordinary_tables_are_read_without_a_question(text, hint):
    table = read(text)
    assert len(table.objects) == text.count("\n") - 1
    assert hint in table.notes[-1] if hint else not table.notes


@pytest.mark.parametrize("text", ["apple,red,round\nleek,green,long\nplum,blue,oval\n", "apple\nleek\nplum\n"])
def test_a_first_row_of_words_is_never_dropped_in_silence(text):
    [note] = read(text).notes
    assert "row 1, which starts with 'apple'" in note
    assert "header=0" in note
    assert (len(read(text, header=0).objects), read(text, header=1).notes) == (3, ())


def test_the_first_of_some_pairs_is_never_dropped_in_silence():
    assert "header=0" in read("tea,hot\nbeer,cold\nwine,red\n", pairs=True).notes[0]


@pytest.mark.parametrize("text", ["name,coat\ncat,fur\nemu,down\n", "pet,coat\n" + "cat,fur\nemu,down\n" * 6])
def test_a_header_that_shows_needs_no_note(text):
    assert read(text).notes == ()


@pytest.mark.parametrize(("yes", "no"), [("J", "N"), ("sì", "no"), ("ja", "nee"), ("Ja", "Nicht gewählt")])
def test_crosses_and_codes_in_other_languages(yes, no):
    table = read(f"Name;a;catégorie;Klasse;Kinder pro Klasse\np;{yes};1;5;20\nq;{no};2;6;31\nr;{yes};4;7;25\n")
    assert list(kinds(table).values()) == ["cross", "category", "category", "number"]
    assert values(table)["a"] == [1, 0, 1]


def test_two_columns_whose_rows_repeat_are_a_table():
    assert len(read(f"drink,taste\n{PAIRS * 2}").objects) == 12


def test_new_objects_come_as_pairs_or_as_a_cross_table():
    stored = Table([], (), Schema(tuple(ColumnType(name, "cross") for name in ("hot", "cold", "bitter"))))
    assert crosses(read(PAIRS, like=stored, pairs=True)) == DRINKS
    assert crosses(read("soup,hot\n", like=stored, pairs=True)) == {"soup": {"hot"}}
    assert crosses(read("name,hot\nsoup,X\n", like=stored, pairs=True)) == {"soup": {"hot"}}


SHOP = "aisle,shelf,name,cold\nDairy,Cheese,brie,X\n,,feta,\n,Milk,whole,X\nBread,,bun,\n,Loaves,rye,\n"


def test_blanks_that_may_repeat_the_cell_above():
    with pytest.raises(InputError, match=r"line 3.*fill_down=True.*fill_down=False"):
        read(SHOP)
    assert values(read(SHOP, fill_down=False))["aisle"] == ["Dairy", None, None, "Bread", None]
    assert values(read(SHOP, fill_down=True)) == {
        "aisle": ["Dairy"] * 3 + ["Bread"] * 2,
        "shelf": ["Cheese", "Cheese", "Milk", None, "Loaves"],
        "cold": [1, 0, 1, 0, 0],
    }


def test_groups_after_the_names_are_asked_about_too():
    with pytest.raises(InputError, match="'aisle' may repeat"):
        read("id,aisle,price\n1,Dairy,4\n2,,5\n3,,4\n4,Bread,2\n5,,3\n")


def test_a_row_for_each_value_is_no_table_of_objects():
    with pytest.raises(InputError, match="Pivot"):
        read("object,attribute,value\nowl,legs,2\nowl,coat,down\n")


def test_baskets_with_commas():
    text = "oat milk,tea,figs\ntea\nfigs,oat milk\nrye,tea,figs,jam\n"
    with pytest.raises(InputError, match="`delimiter=','`"):
        read(text)
    assert crosses(read(text, format="dat", delimiter=","))["3"] == {"figs", "oat milk"}


def test_names_in_the_last_column():
    assert read("legs,coat,beast\n4,fur,cat\n2,down,emu\n4,fur,fox\n2,down,owl\n0,skin,eel\n").schema.id == "beast"
