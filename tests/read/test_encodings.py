import pandas as pd
import pytest

import ontostore
from ontostore.errors import InputError
from ontostore.read import read_data, read_recipe, read_rows
from tests.read.files import read, values

REGIONAL = {
    "cp1252": ["Köln", "Gießen", "Orléans", "Besançon"],
    "cp1250": ["Plzeň", "Třebíč", "Děčín", "Přerov"],
    "cp1251": ["Москва", "Самара", "Казань", "Тверь"],
    "cp1253": ["Αθήνα", "Πάτρα", "Λάρισα", "Βόλος"],
    "cp1254": ["Eskişehir", "Muğla", "Aydın", "Balıkesir"],
    "cp932": ["東京", "さいたま", "大阪", "つくば~"],
    "gbk": ["北京", "上海", "广州", "重庆"],
    "cp949": ["서울", "부산", "인천", "대구"],
}


def towns(*names: str) -> str:
    return "town,size\n" + "".join(f"{name},{size}\n" for size, name in enumerate(names * 2, 3))


def words(table) -> list[str]:
    return list(dict.fromkeys(values(table)["town"]))


@pytest.mark.parametrize("encoding", REGIONAL)
def test_a_regional_encoding_is_found_and_told(encoding):
    table = read(towns(*REGIONAL[encoding]).encode(encoding))
    assert words(table) == REGIONAL[encoding]
    [note] = table.notes
    assert "not UTF-8" in note
    assert repr(REGIONAL[encoding][0]) in note


@pytest.mark.parametrize("word", ["Köln", "café", "Besançon", "Málaga", "São Paulo", "Malmö", "Größe", "it’s"])
def test_a_western_file_with_hardly_any_accent(word):
    assert words(read(towns(word, "Rome").encode("cp1252"))) == [word, "Rome"]


@pytest.mark.parametrize("word", ["forêt", "Tromsø", "crème", "piña"])
def test_where_few_letters_fit_several_encodings_the_note_shows_the_guess(word):
    saved = towns(word, "Rome").encode("cp1252")
    guessed = read(saved)
    assert repr(words(guessed)[0]) in guessed.notes[0]
    named = read(saved, encoding="cp1252")
    assert (words(named), named.notes) == ([word, "Rome"], ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_needs_no_note(encoding):
    table = read(towns("Köln", "東京").encode(encoding))
    assert (words(table), table.notes) == (["Köln", "東京"], ())


def test_a_letter_far_down_a_file_counts():
    assert words(read(towns("Rome") + "Rome,1\n" * 50_000 + "Köln,2\n")) == ["Rome", "Köln"]


def test_a_short_file_from_dos():
    assert words(read(towns("Rome", "Pisa") + "\x1a")) == ["Rome", "Pisa"]


def test_a_context_tells_its_encoding_too(tmp_path):
    path = tmp_path / "towns.cxt"
    path.write_bytes("B\n\n2\n1\n\nМосква\nСамара\nстолица\nX\n.\n".encode("cp1251"))
    assert "Windows-1251, which gives 'Москва'" in " ".join(ontostore.build(path).notes)


def test_an_unknown_encoding():
    with pytest.raises(InputError, match="no encoding"):
        read(towns("Rome"), encoding="klingon")


@pytest.mark.parametrize("encoding", REGIONAL)
@pytest.mark.parametrize("is_named", [True, False])
def test_a_later_file_is_in_unicode_or_in_the_first_ones_encoding(encoding, is_named):
    recipe = {"encoding": encoding} if is_named else {}
    stored = read(towns(*REGIONAL[encoding]).encode(encoding), **recipe)
    for town in REGIONAL[encoding]:
        for later in (encoding, "utf-8", "utf-8-sig", "utf-16"):
            assert words(read(towns(town).encode(later), like=stored, **recipe)) == [town]


@pytest.mark.parametrize(("encoding", "word"), [("shift_jis", "東京~大阪"), ("mac_roman", "forêt"), ("cp850", "piña")])
def test_any_named_encoding_holds_for_later_files(encoding, word):
    saved = towns(word, "Rome").encode(encoding)
    assert words(read(saved, like=read(saved, encoding=encoding), encoding=encoding)) == [word, "Rome"]


def test_a_stored_ontology_keeps_the_encoding_that_was_found(store, tmp_path):
    first, later = tmp_path / "first.csv", tmp_path / "later.csv"
    first.write_bytes(towns(*REGIONAL["cp1252"]).encode("cp1252"))
    later.write_bytes(towns("Tromsø").encode("cp1252"))
    store.save("towns", ontostore.taxonomy(first))
    store.add("towns", later)
    assert words(store.get("towns").read(later)) == ["Tromsø"]


def test_an_encoding_named_for_this_file_is_never_second_guessed(tmp_path):
    stored = read(towns("男", "人").encode("gbk"), encoding="gbk")
    (also_valid_utf8 := tmp_path / "later.csv").write_bytes(towns("女").encode("gbk"))
    assert words(read_rows(also_valid_utf8, stored.schema, read_recipe(), encoding="gbk")) == ["女"]


def test_bytes_in_a_frame():
    frame = pd.DataFrame({"town": ["Köln".encode(), "Tromsø".encode("cp1252")] * 2, "size": [3, 5, 8, 9]})
    assert words(read_data(frame, read_recipe())) == ["Köln", "Tromsø"]
