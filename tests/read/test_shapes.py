"""Whether a cell is one value, a list, a path or text, and which cells say nothing."""

import csv
import io
import json
from itertools import cycle, product

import openpyxl
import pytest
from msgspec.structs import replace

import ontostore
from ontostore.model.table import Table
from tests.read.files import kinds, read, values

TITLES = [
    " ".join(words)
    for words in product(("Small", "Tall", "Folding"), ("oak", "steel", "cane", "glass"), ("chair", "table", "shelf"))
]
GIVEN, FAMILY = (
    ("Ida", "Jon", "Kim", "Lea", "Max", "Noa"),
    [a + b for a in "BDHKMRSW" for b in ("olt", "anner", "ight")],
)
PEOPLE = list(zip(cycle(GIVEN), FAMILY))
PATHS = ["Toys > Kites", "Toys > Balls", "Toys", "Books > Maps", "Books > Poems > Short", "Books > Poems"]


def as_csv(**columns):
    file = io.StringIO()
    csv.writer(file).writerows([list(columns), *zip(*columns.values(), strict=True)])
    return file.getvalue()


def table(cells, heading="x", **recipe):
    rows = range(len(cells))
    return read(
        as_csv(name=[f"r{row}" for row in rows], size=[row % 7 / 2 for row in rows], **{heading: cells}), **recipe
    )


def records(cells):
    return read(json.dumps([{"name": f"r{row}", "n": row / 2, "x": cell} for row, cell in enumerate(cells)]), "a.json")


def words(stored):
    return set(stored.columns[-1].words)


@pytest.mark.parametrize(
    ("cells", "tags"),
    [
        (["Tea\nMilk", "Tea", "Iced rum\nTea", "Milk"], {"Tea", "Milk", "Iced rum"}),
        (["red;big", "red;small", "blue;big", "blue;small"] * 2, {"red", "blue", "big", "small"}),
        (["Cap"] * 9 + ["Mug"] * 9 + ["new, felt, men", "new, silk, men", "new, felt, boys", "new, silk, boys"], None),
        (["Ash", "Elm, Ash, Oak", "Fir, Yew, Oak", "Box, Ash", "Bay, Fig, Oak", "Oak"], None),
        (["es", "es pt", "pt ca", "ca", "pt", "ca es pt"], {"es", "pt", "ca"}),
        (["124", "036,124", "036", "554,036", "554"], {"124", "036", "554"}),
        ([f"cut={cut},hue={hue}" for cut in "AB" for hue in "XY"], {"cut=A", "cut=B", "hue=X", "hue=Y"}),
        (["['Tea', \"Ada's, hot\"]", "['Tea']", "[]", '["Caf\\u00e9"]'], {"Tea", "Ada's, hot", "Café"}),
        (["War|Drama", "Drama|Crime", "Drama", "War|Crime", "Crime|War"] * 2, {"War", "Drama", "Crime"}),
    ],
)
def test_lists(cells, tags):
    stored = table(cells)
    assert kinds(stored)["x"] == "tags"
    assert words(stored) == (tags or {tag for cell in cells for tag in cell.split(", ")})
    assert values(read(as_csv(size=[1] * len(cells), x=cells), like=stored))["x"] == values(stored)["x"]


@pytest.mark.parametrize(
    "cells",
    [
        ["Graz, Austria", "Linz, Austria", "Gent, Belgium"],
        ["light blue", "dark blue", "blue", "light green", "dark green"],
        ["Black/White", "Black/Red", "White/Red", "White/Gold", "White", "Red"],
        ["km/h", "m/s", "km/s", "m/h", "kg"],
        ["2019/20", "2019/21", "2020/21", "2020/22"],
        ["<=50K", ">50K"],
        ["0,5 l", "1,5 l", "5 l", "0,5 kg", "1,5 kg", "5 kg"],
        ['{"a"=>"Red"}', '{"a"=>"Tan"}'],
        ["2 wheel drive", "4 wheel drive"],
        ["0.000-0.250", "0.250-0.500"],
        ["01012100", "01022900"],
        ["AB1001", "AB1002"],
        ["SR 1,295", "SR 1,495", "SR 2,295", "SR 2,495", "none at all"],
        ["Fit for use out of doors in all seasons", "To be kept indoors and away from any damp"],
    ],
)
def test_single_values(cells):
    stored = table(cells * 4)
    assert (kinds(stored)["x"], words(stored)) == ("category", set(cells))


@pytest.mark.parametrize("step", [" > ", ">", " >> ", "/", " / ", " » ", "|", " :: ", " - ", "\\", " -> "])
def test_paths(step):
    stored = table([path.replace(" > ", step) for path in PATHS] * 2)
    assert (kinds(stored)["x"], values(stored)["x"]) == ("path", PATHS * 2)
    assert words(stored) == {*PATHS, "Books"}
    later = read(as_csv(x=[f"toys{step}KITES", "TOYS > Tops"]), like=stored)
    assert values(later)["x"] == ["Toys > Kites", "Toys > Tops"]


def test_lists_of_paths():
    stored = table([*PATHS, "Toys > Kites, Books > Maps", "Sale, Toys > Balls, Toys"])
    assert values(stored)["x"][-2:] == ["Books > Maps\nToys > Kites", "Sale\nToys\nToys > Balls"]
    listed = records([[path.replace(">", "-"), "Gifts"] for path in PATHS * 2])
    assert values(listed)["x"][0] == "Gifts\nToys > Kites"


def test_a_comma_within_a_level():
    cells = ["Food, Drink > Tea", "Food, Drink > Nuts, Seeds", "Toys > Kites", "Toys > Balls"]
    assert values(table(cells))["x"] == cells


def test_spellings_merge_level_by_level():
    assert values(table([*PATHS, "toys > Tops", "BOOKS > poems > Long"]))["x"][-2:] == [
        "Toys > Tops",
        "Books > Poems > Long",
    ]


def test_a_recipe_gives_the_step():
    stored = table(["a.b", "a.c; d"], columns={"x": {"type": "path", "separator": "."}})
    assert words(stored) >= {"a", "a > b"}


def test_hundreds_of_categories_are_kept_if_rows_share_them_or_they_nest():
    assert len(words(table([f"kind {row % 150}" for row in range(600)]))) == 150
    assert kinds(table([f"Part {row % 5} > Kind {row}" for row in range(300)]))["x"] == "path"
    trades = [row % 130 for row in range(300)]
    nested = read(as_csv(sector=[f"sector {n % 6}" for n in trades], trade=[f"trade {n}" for n in trades]))
    assert list(kinds(nested)) == ["sector", "trade"]


@pytest.mark.parametrize(
    ("cells", "kind", "first"),
    [
        (PATHS, "path", ["Toys > Kites"]),
        (["tea;milk", "tea", "milk"], "tags", ["milk", "tea"]),
        (["Graz, Austria", "Linz, Austria"], "category", ["Graz, Austria"]),
        (["1,5", "2,5", "1,25", "2,25"], "category", ["1,5"]),
    ],
)
def test_labels(cells, kind, first):
    stored = table(cells, label="x")
    assert (stored.schema.label_kind, stored.label.level_items[stored.label.values[0]]) == (kind, first)
    assert values(read(as_csv(size=[1], x=cells[:1]), like=stored))["x"] == ["\n".join(first)]


def test_a_label_that_was_stored_as_one_value_stays_so():
    stored = table(["tea;milk", "tea", "milk"], label="x", columns={"x": {"type": "category"}})
    assert values(read("size,x\n1,tea;milk\n", like=stored))["x"] == ["tea;milk"]


def test_titles_name_the_rows_and_are_text():
    text = as_csv(title=TITLES, price=[row % 9 for row in range(len(TITLES))])
    for stored in (read(text), read(text, id="title"), read(text, columns={"title": {"type": "text"}})):
        assert (stored.schema.id, kinds(stored)) == ("title", {"title": "text", "price": "number"})
    later = read("title,price\nLow oak bed,3\n", like=stored)
    assert (list(later.objects), values(later)["title"]) == (["Low oak bed"], ["Low oak bed"])


def test_a_context_with_titles_stays_a_context():
    assert kinds(read(as_csv(title=TITLES, sold=["x", ""] * 18))) == {"sold": "cross"}


def test_titles_with_commas_or_dashes_are_text():
    kinds_of_food = product(("Pork", "Trout", "Leek", "Pear"), ("raw", "dried", "boiled with salt"))
    assert (
        kinds(table([f"{food}, cut {row}, {state}" for row, (food, state) in enumerate(kinds_of_food)]))["x"] == "text"
    )
    assert kinds(table([" - ".join(title.rsplit(" ", 1)) for title in TITLES]))["x"] == "text"


def test_markup_and_addresses_are_no_words():
    stored = table([f'<p class="a">A {title} for tea &amp; cake.</p> See https://example.org/b' for title in TITLES])
    assert values(stored)["x"][0] == "A Small oak chair for tea & cake. See"


def test_lists_of_sentences_are_text():
    stored = records([[f"Take the {title} out of its box.", "Keep it out of the rain."] for title in TITLES[:6]])
    assert kinds(stored)["x"] == "text"


@pytest.mark.parametrize("form", ["{1}, {0}", "{0} {1}", "{0} T. {1}", "{1}, Dr. {0} {0}"])
def test_people_are_names(form):
    stored = read(as_csv(name=[form.format(*person) for person in PEOPLE], age=[row % 9 for row in range(24)]))
    assert (stored.schema.id, kinds(stored)) == ("name", {"age": "number"})


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        (lambda n: f"Order {FAMILY[n]} today and get it in {n} days.", "boilerplate"),
        (lambda n: ("We send it within three working days.", "Ask at the desk for this item.")[n % 2], "boilerplate"),
        (lambda n: f"{TITLES[n]} by {FAMILY[n]}, CC BY 4.0", "boilerplate"),
        (
            lambda n: f"この椅子は{'赤青白黒'[n % 4]}くて{'一二三四五六'[n // 4]}人で使えます",
            "text without spaces between words",
        ),
        (lambda n: f"https://example.org/a/{n % 3}", "web addresses"),
        (lambda n: f"img/{n % 2}/{n % 4}.jpg", "file names"),
        (lambda n: f"+44 20 7946 000{n % 3}", "phone numbers"),
        (lambda n: f"#ff00a{n % 3}", "colour codes"),
        (lambda n: f"{n % 3}e4d909c290d0fb1ca068ffaddf22cbd", "hashes"),
        (lambda n: ("4 Mill Lane", "Hofstr. 12", "9, rue Haute")[n % 3], "street addresses"),
    ],
)
def test_cells_that_say_nothing(cell, reason):
    stored = table(list(map(cell, range(24))))
    assert stored.schema.reasons == {"x": reason}
    assert any("without spaces" in note for note in stored.notes) == ("spaces" in reason)


def test_coordinates_are_no_tags():
    assert records([[row + 0.5, 50.25 - row, 0] for row in range(6)]).schema.reasons == {"x": "vectors"}


def test_a_name_in_several_languages():
    rows = [{"id": row, "name": {"de": f"{title} neu", "en": title}, "n": row % 5} for row, title in enumerate(TITLES)]
    schema = read(json.dumps(rows), "a.json").schema
    assert (schema.id, schema.reasons["name.de"]) == ("name.en", "translation")


def test_rows_that_share_no_tags_make_a_taxonomy(tmp_path):
    rows = [{"name": f"a{n}", "kind": "a", "grip": "c", "marks": [f"m{n // 2}", f"k{n // 2}"]} for n in range(24)]
    rows += [{"name": f"b{n}", "kind": "b", "grip": "d", "marks": [f"m{n}"][: n < 3]} for n in range(6)]
    (path := tmp_path / "a.json").write_text(json.dumps(rows))
    assert ontostore.taxonomy(path).counts.objects == 30


def test_a_one_or_a_blank_is_a_cross():
    assert values(table(["1", "", "", "1"]))["x"] == [1, 0, 0, 1]


def test_numbers_that_are_codes():
    crowded = [row * 3 + row // 7 for row in range(60)]
    for heading in ("binid", "UN49"):
        assert table(crowded, heading).schema.reasons == {heading: "ids"}
    assert kinds(table(crowded, "weight"))["weight"] == "number"
    assert kinds(table(["01", "02", "03"] * 4, "codigo_seccion"))["codigo_seccion"] == "category"
    assert kinds(table([5, 120, 33] * 4, "code_lines"))["code_lines"] == "number"
    named = read(as_csv(a=[4, 9, 17] * 4, b=["north", "east", "south"] * 4, c=[1, 2, 2, 3] * 3))
    assert kinds(named) == {"a": "category", "b": "category", "c": "number"}


def test_codes_with_a_point():
    assert kinds(table(["41.1", "41.2", "7"] * 3, "item_code"))["item_code"] == "category"


def test_keys_and_postcodes_that_repeat():
    assert table([f"{FAMILY[row % 24].upper()}" for row in range(96)], "buyerID").schema.reasons == {"buyerID": "ids"}
    assert table([f"N{row % 24} 4AB" for row in range(96)], "postcode").schema.reasons == {"postcode": "postcodes"}


def test_zeros_that_a_workbook_shows():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["id", "area"], [7, 420], [8, 420], [9, 3100]):
        book.active.append(row)
    for cell in (*book.active["A"], *book.active["B"]):
        cell.number_format = "0000"
    book.save(file)
    stored = read(file.getvalue(), "a.xlsx")
    assert (stored.objects[0], values(stored)) == ("0007", {"area": ["0420", "0420", "3100"]})
    assert read(file.getvalue(), "a.xlsx", like=stored).objects[0] == "0007"
    earlier = Table(stored.objects, stored.columns, replace(stored.schema, padded=False))
    assert read(file.getvalue(), "a.xlsx", like=earlier).objects[0] == "7"


def test_notations_and_units_in_rdf():
    def turtle(*prices):
        notation = "<http://www.w3.org/2004/02/skos/core#notation>"
        rows = (f':t{n} a :T ; {notation} "{n % 2}1" ; :cost {price} .' for n, price in enumerate(prices))
        return "@prefix : <http://example.org/> .\n" + "\n".join(rows)

    stored = read(turtle('"5"^^:EUR', '"700"^^:JPY', '"8"^^:EUR', '"90"^^:JPY'), "a.ttl", **{"class": "T"})
    assert kinds(stored) == {"cost (EUR)": "number", "cost (JPY)": "number", "notation": "category"}
    assert values(stored)["cost (EUR)"] == [5, None, 8, None]
    assert values(read(turtle('"60"^^:JPY'), "a.ttl", like=stored, **{"class": "T"}))["cost (JPY)"] == [60]


ESCAPED = ["Pots &amp; Pans > Lids", "Pots &amp; Pans > Woks, Toys > Kites", "Toys > Balls", "Toys, Pots &amp; Pans"]
LEVELS = [path.split(" > ") for path in PATHS] * 2
SLUGS = [title.lower().replace(" ", "-") for title in TITLES]


def test_an_entity_is_its_sign_and_parts_nothing():
    stored = table(ESCAPED)
    assert values(stored)["x"][1] == "Pots & Pans > Woks\nToys > Kites"
    assert values(read(as_csv(x=ESCAPED), like=stored))["x"] == values(stored)["x"]
    assert words(table(["Salt &amp; oil", "Ada&#8217;s"] * 4)) == {"Salt & oil", "Ada’s"}
    assert words(table(["R&D;Sales", "Sales", "R&D", "Law;R&D"])) == {"R&D", "Sales", "Law"}


def test_a_column_that_was_stored_with_its_entities_keeps_them():
    stored = table(["Salt &amp; oil", "Tea"] * 4)
    earlier = replace(stored.schema.spellings["x"], entities=(), words=("Salt &amp; oil", "Tea"))
    stored = Table(stored.objects, stored.columns, replace(stored.schema, spellings={"x": earlier}))
    assert values(read("size,x\n1,Salt &amp; oil\n", like=stored))["x"] == ["Salt &amp; oil"]


@pytest.mark.parametrize("item", [str, lambda name: {"name": name, "url": f"https://example.org/{name}"}])
def test_lists_that_form_a_tree_are_paths(item):
    cells = [json.dumps(list(map(item, levels))) for levels in LEVELS]
    stored = table(cells)
    assert (kinds(stored)["x"], values(stored)["x"]) == ("path", PATHS * 2)
    assert values(read(as_csv(x=[cells[0], "Toys > Tops"]), like=stored))["x"] == ["Toys > Kites", "Toys > Tops"]


def test_lists_in_json_are_paths_only_if_they_form_a_tree():
    assert values(records(LEVELS))["x"] == PATHS * 2
    assert kinds(records(list(product(("red", "tan"), ("big", "low", "thin"))) * 2))["x"] == "tags"
    assert "Kites" in words(table(list(map(json.dumps, LEVELS)), columns={"x": {"type": "tags"}}))


@pytest.mark.parametrize(
    ("cell", "reason"),
    [
        (lambda n: json.dumps([{"key": "Use", "value": TITLES[n]}]), "records"),
        (lambda n: json.dumps({"about": TITLES[n]}), "records"),
        (lambda n: f"/api/kinds/{FAMILY[n % 3]}", "web addresses"),
        (lambda n: f"0x{n % 2}E4D909C290D0FB1CA068FFADDF22", "hashes"),
        (lambda n: f"{n}.95||{n + 30}.5" if n % 3 == 0 else f"{n}.25", "vectors"),
    ],
)
def test_what_programs_print_says_nothing(cell, reason):
    assert table(list(map(cell, range(36)))).schema.reasons == {"x": reason}


def test_settings_are_tags_though_they_seldom_recur():
    assert "fit=slim" in words(table([f"fit=slim,use={title}|gift" for title in TITLES]))


def test_slugs_are_text_only_for_want_of_other_words():
    prices = [row % 9 for row in range(len(SLUGS))]
    stored = read(as_csv(index=SLUGS, name=TITLES, price=prices))
    assert (stored.schema.id, stored.schema.reasons) == ("name", {"index": "slugs"})
    assert list(kinds(read(as_csv(index=SLUGS, name=TITLES, price=prices), id="index"))) == ["name", "price"]
    assert kinds(read(as_csv(page=SLUGS, price=prices)))["page"] == "text"


def test_proper_names_come_before_capitals():
    stored = read(as_csv(n=[1.5, 2] * 12, bank_name=list(map(str.upper, FAMILY)), shown_name=FAMILY))
    assert stored.schema.id == "shown_name"


def test_a_few_names_with_commas_make_no_tags():
    nails = [f"{nail}, {size}, zinc" for nail in ("Nail", "Tack") for size in ("short", "long")]
    assert kinds(table([*TITLES, *(f"Old {title}" for title in TITLES), *nails]))["x"] == "text"


@pytest.mark.parametrize("cell", ["Books >\nPoems > Short", "Books\n> Poems > Short"])
def test_a_line_break_within_a_path(cell):
    assert values(table([*PATHS, cell]))["x"][-1] == "Books > Poems > Short"


@pytest.mark.parametrize("mark", ";|,")
def test_a_later_file_of_one_column_keeps_its_marks(mark):
    stored = table(["tea;milk", "tea", "milk"])
    assert values(read(f"x\ntea{mark}milk\nmilk{mark}tea\n", like=stored))["x"] == ["milk\ntea"] * 2
    assert values(read(f"x\nsize{mark}x\n1{mark}tea\n", like=stored))["x"] == ["tea"]


def test_the_advice_on_slips_among_numbers_covers_them_all():
    cells = [*map(str, range(100, 900, 20)), "20/10", "NA", "21/11"]
    with pytest.raises(ontostore.InputError, match=r'missing = \["20/10", "21/11", "NA"\]'):
        table(cells)
    assert kinds(table(cells, columns={"x": {"missing": ["20/10", "21/11", "NA"]}}))["x"] == "number"
