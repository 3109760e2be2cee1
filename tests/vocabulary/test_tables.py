"""Lists of paths, tables of concepts, and columns that say where rows are filed."""

import pandas as pd
import pytest

import ontostore
from ontostore import InputError
from tests.conftest import EXAMPLES
from tests.vocabulary.samples import GARDEN, SHOP, members, parents, shop, written

TREE = {
    "everything": set(),
    "Garden": {"everything"},
    "Tools": {"Garden"},
    "Saws, small": {"Tools"},
    "Café": {"everything"},
}


@pytest.mark.parametrize(
    ("name", "text", "options"),
    [
        ("a.txt", "Garden > Tools > Saws, small\nCafé\n", {}),
        (
            "a.txt",
            "\ufeff# Version 3\r\n1 - Garden\r\n7 - Garden > Tools\r\n9 - garden > Tools > Saws, small\r\n\r\n2 - Café",
            {},
        ),
        ("a.txt", "Garden/Tools\nGarden/Tools/Saws, small\nCafé\n", {}),
        ("a.txt", "Garden :: Tools :: Saws, small\nCafé\n", {"separator": "::"}),
        ("a.txt", "- Garden\n  - Tools\n    - Saws, small\n- Café\n", {}),
        ("a.csv", 'path\nGarden > Tools\n"Garden > Tools > Saws, small"\nCafé\n', {}),
        ("a.csv", 'id,name,parent\n1,Garden,0\n2,Tools,1\n3,"Saws, small",2\n4,Café,\n', {"parent": "parent"}),
        ("a.csv", "Broader;Term\nTools;Saws, small\nGarden;Tools\n;Café\n", {"parent": "broader"}),
        ("a.csv", 'a,b,c\nGarden,Tools,"Saws, small"\nCafé,,\n', {"levels": "a,b,c"}),
        ("a.csv", 'a,b,c\nGarden,,\n,Tools,\n,,"Saws, small"\nCafé,,\n', {"levels": ["a", "b", "c"]}),
    ],
)
def test_every_way_of_writing_a_tree_gives_that_tree(name, text, options, tmp_path):
    assert parents(ontostore.import_(written(tmp_path, name, text), **options)) == TREE


def test_nothing_of_a_table_of_concepts_is_lost(tmp_path):
    text = (
        "code,name,name_de,parent,synonyms,description,Owner\n01,Fruit,Obst,,,Sweet.,Ann\n02,Snack,,,,,\n"
        "011,Nut,Nuss,01|02,kernel; seed,,=Bo\n"
    )
    made = ontostore.import_(written(tmp_path, "a.csv", text), parent="parent")
    nut = made.concepts[-1]
    assert (parents(made)["Nut"], nut.notations, nut.synonyms, nut.names["de"]) == (
        {"Fruit", "Snack"},
        ["011"],
        ["kernel", "seed"],
        "Nuss",
    )
    made.export(tmp_path / "out.csv")
    sheet = pd.read_csv(tmp_path / "out.csv", dtype=str).set_index("label")
    assert (sheet.loc["Nut", "source Owner"], sheet.loc["Fruit", "definition"]) == ("'=Bo", "Sweet.")
    again = ontostore.import_(tmp_path / "out.csv")
    again.export(tmp_path / "again.csv")
    assert (tmp_path / "again.csv").read_bytes() == (tmp_path / "out.csv").read_bytes()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({}, "name their categories' column"),
        ({"parent": "up"}, "no column 'up'"),
        ({"parent": "a", "levels": "b"}, "Give one"),
    ],
)
def test_a_table_that_could_mean_several_things_is_refused(options, words):
    with pytest.raises(InputError, match=words):
        ontostore.import_(SHOP, **options)


def test_a_catalogue_gives_its_hierarchy_and_a_later_path_makes_a_concept(store, name, tmp_path):
    store.save(name, shop())
    store.curate(name).edit("Digging", label="Spades")
    store.curate(name).move("Watering", "Plants")
    store.curate(name).retire("Cutting", replaced_by="Spades")
    store.curate(name).file("Topiary shears", "Spades")
    assert not store.update(name, SHOP).changed  # The old paths still mean those concepts.
    more = "title,price,category\nOak bench,200,Furniture > Seats\nSeed drill,90,Seeds; Tools > Digging\nGnome,9,\n"
    added = store.add(name, written(tmp_path, "more.csv", more))
    assert "Made 2 concepts for new paths: 'Furniture', 'Furniture > Seats'." in added.notes
    held = members(added)
    assert held["Furniture"] == {"Oak bench"} and {"Seed drill", "Topiary shears", "Anvil secateurs"} <= held["Spades"]
    assert "Seed drill" in held["Seeds"] and "Soaker hose" in held["Plants"] - held["Tools"]
    moved = SHOP.read_text("utf-8").replace("Beetroot seeds,1.9,Seeds", "Beetroot seeds,1.9,Plants > Vegetables")
    updated = store.update(name, written(tmp_path, "all.csv", moved))
    assert "Beetroot seeds" in members(updated)["Vegetables"] - members(updated)["Seeds"]
    assert "Topiary shears" in members(updated)["Spades"] and store.check().problems == []
    with pytest.raises(InputError, match="lacks the stored column 'category'"):
        store.update(name, EXAMPLES / "more-shop.csv")


def test_a_cell_names_concepts_by_iri_notation_label_or_path(store, name, tmp_path):
    store.save(name, ontostore.import_(GARDEN))
    cells = [
        "https://example.org/garden/basil",
        "1.1.2",
        "minze",
        "Plants > Herbs > Basil",
        "Seeds, Mint",
        "",
        "Scythes",
        "2.1|3",
    ]
    rows = pd.DataFrame({"name": list("abcdefgh"), "note": "some words of a note", "topic": cells})
    with pytest.raises(InputError, match=r"topic of 'a': There is no concept 'Basel'. Did you mean 'Basil'"):
        store.add(name, rows.replace(cells[0], "Basel"), filed_in="topic")
    held = members(store.add(name, rows, filed_in="topic"))
    wanted = {
        "Basil": "ad",
        "Mint": "bce",
        "Seeds": "eh",
        "Cutting tools": "g",
        "Digging tools": "h",
        "everything": "abcdefgh",
    }
    assert {label: "".join(sorted(held[label])) for label in wanted} == wanted
    assert "i" in members(store.add(name, [{"name": "i", "topic": "Tomatoes"}]))["Vegetables"]  # It is remembered.
    with pytest.raises(InputError, match="no concept 'Plants > Trees'"):
        store.add(name, [{"name": "j", "topic": "Plants > Trees"}])


def test_rows_are_filed_in_a_learnt_taxonomy_too(tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        store.save("i", ontostore.taxonomy(EXAMPLES / "instruments.csv"))
        store.curate("i").add("toys")
        rows = pd.read_csv(EXAMPLES / "more-instruments.csv").assign(shelf=["toys", "", "bowed"])
        held = members(store.add("i", rows, filed_in="shelf"))
        assert held["toys"] == {"melodica"} and "theremin" in held["bowed"] & held["strings"]
        store.save("a", ontostore.build(EXAMPLES / "animals.csv"))
        with pytest.raises(InputError, match="Only a taxonomy"):
            store.add("a", EXAMPLES / "more-animals.csv", filed_in="covering")


def test_rows_that_share_a_code_by_mistake_stay_apart(tmp_path):
    made = ontostore.import_(
        written(tmp_path, "a.csv", "id,name,up\n1,Cars,1\n2,Arts,\n5,Coupe,1\n5,Tickets,2\n"), parent="up"
    )
    assert (parents(made)["Coupe"], parents(made)["Tickets"]) == ({"Cars"}, {"Arts"})
    assert "share a code: 5." in made.notes[0] and "its own parent" in made.notes[1]


def test_breadcrumbs_are_paths_and_short_titles_are_evidence():
    kinds = [(top, f"{top} {n}" if n else "Other") for top in ("Home", "Toys") for n in range(5)]
    rows = [
        {"id": 1000 + 7 * n, "title": f"{kind.lower()} x{n}", "crumbs": f'["{top}","{kind}"]'}
        for n, (top, kind) in enumerate(kinds * 4)
    ]
    made = ontostore.import_(pd.DataFrame(rows), filed_in="crumbs", id="id")
    assert made.labels.count("Other") == 2 and made.schema.kinds == {"title": "text"}


def test_a_code_is_not_taken_for_an_id_nor_changed_by_a_spreadsheet_nor_given_twice(run, tmp_path):
    run("import", path := written(tmp_path, "a.csv", "code,name,up\n01,Fruit,\n010,Nut,01\n"), "--parent", "up")
    assert "`import` it with --name a" in run("update", "a", path, status=2).err
    start = run("show", "a", "--json").json["concepts"][1]["id"][:3]
    assert "no concept" in run("curate", "retire", "a", start, status=2).err
    assert "has the notation '01' already" in run("curate", "edit", "a", "Nut", "--notation", "01", status=2).err
    run("export", "a", "-o", sheet := tmp_path / "out.csv")
    sheet.write_text(sheet.read_text("utf-8").replace(",010,", ",10,"), "utf-8")
    assert "changes nothing" in run("curate", "import", "a", sheet).out


def test_the_rows_come_out_with_where_they_are_filed_now(run, tmp_path):
    run("import", SHOP, "--filed-in", "category")
    run("curate", "file", "shop", "Beetroot seeds", "Topiary shears", "--in", "Cutting")
    run("convert", "shop", "--rows", "-o", tmp_path / "rows.csv")
    with ontostore.connect() as store:
        assert members(ontostore.import_(tmp_path / "rows.csv", filed_in="category")) == members(store.get("shop"))
