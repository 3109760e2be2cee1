"""Curating in a spreadsheet."""

import pandas as pd
import pytest

import ontostore
from ontostore import InputError
from tests.curation.catalogue import learnt
from tests.store.samples import by_label

SAVED_AS = {
    "as exported": lambda frame, path: frame.to_csv(path, index=False, encoding="utf-8-sig"),
    "european": lambda frame, path: frame.to_csv(path, index=False, sep=";", encoding="cp1252", errors="replace"),
    "unicode text": lambda frame, path: frame.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "sorted, columns moved": lambda frame, path: frame.iloc[::-1, ::-1].to_csv(path, index=False),
    "workbook": lambda frame, path: frame.to_excel(path.with_suffix(".xlsx"), index=False),
}


@pytest.fixture
def store():
    with ontostore.connect() as opened:
        opened.save("gym", learnt())
        yield opened


@pytest.fixture
def sheet(store, tmp_path):
    """The export, indexed by the labels that it has."""
    store.get("gym").export(tmp_path / "export.csv")
    return pd.read_csv(tmp_path / "export.csv", dtype=str, keep_default_na=False).set_index("label", drop=False)


@pytest.fixture
def apply(store, tmp_path):
    def apply(frame, save=SAVED_AS["as exported"]):
        save(frame.fillna(""), tmp_path / "edited.csv")
        return store.curate("gym").import_(next(tmp_path.glob("edited.*")))

    return apply


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_words_rules_new_rows_and_retirements_apply_together(store, sheet, apply, save):
    sheet.loc["calves", ["label", "definition", "synonyms"]] = ["Wäden", "Below the knee; behind.", "shins | -legs"]
    sheet.loc["chest", ["rule", "exact match"]] = ["muscle=chest & load>=5", "https://example.org/chest"]
    sheet.loc["back", ["retired", "replaced by"]] = ["yes", "trunk"]
    sheet.loc["new", ["label", "rule"]] = ["trunk", "muscle=back|chest"]
    for _ in range(2):  # The second time there is nothing left to do.
        apply(sheet, save)
    gym = store.get("gym")
    calves, chest = by_label(gym, "Wäden"), next(each for each in gym.concepts if each.id == sheet.id["chest"])
    assert (gym.version, calves.id, calves.synonyms) == (2, sheet.id["calves"], ["shins", "-legs"])
    assert (len(chest.rule), chest.exact_match, chest.names) == (2, ["https://example.org/chest"], {"": "chest"})
    assert [(each.id, each.successor.label) for each in store.diff("gym@1", "gym").replaced] == [
        (sheet.id["back"], "trunk")
    ]
    assert len(gym.curated.curation.words) == 3


def test_every_error_is_named_by_its_line_and_nothing_is_changed(store, sheet, apply):
    sheet.loc["calves", "label"] = "Fine"
    sheet.loc["chest", "rule"] = "muscle=chets"
    sheet.loc["back", "exact match"] = "no iri"
    sheet.loc["quadriceps", "label"] = "fine"
    sheet.loc["new", "rule"] = "load<3"
    with pytest.raises(InputError) as refusal:
        apply(sheet)
    for label, words in {"chest": "Did you mean", "back": "IRI", "quadriceps": "already", "new": "a label"}.items():
        line = f"line {list(sheet.index).index(label) + 2}: "
        assert any(line in each and words in each for each in str(refusal.value).splitlines())
    assert (store.get("gym").version, store.get("gym").names) == (1, {})


def test_an_older_export_undoes_no_later_work(store, sheet, apply):
    curator = store.curate("gym")
    curator.edit("calves", label="Shins", synonyms="lower legs")
    curator.edit("chest", where=["muscle=chest", "load>=5"])
    curator.retire("back")
    later = store.get("gym").concepts
    apply(sheet)
    assert store.get("gym").concepts == later

    sheet.loc["calves", "definition"] = "Mine."
    apply(sheet)
    assert (by_label(store.get("gym"), "Shins").definition, store.get("gym").version) == ("Mine.", 3)
    for row, column, text in (("calves", "label", "Other"), ("chest", "rule", "load<9"), ("back", "note", "Late")):
        stale = sheet.copy()
        stale.loc[row, column] = text
        with pytest.raises(InputError, match="Export again"):
            apply(stale)


@pytest.fixture
def german(store, tmp_path):
    store.curate("gym").edit("calves", label="Calf", definition="Below the knee.", synonyms="shin", note="Small.")
    store.curate("gym").edit("back", label="Rücken", lang="de")
    store.get("gym").export(tmp_path / "de.csv", lang="de")
    return pd.read_csv(tmp_path / "de.csv", dtype=str, keep_default_na=False).set_index("default label", drop=False)


def test_a_sheet_for_translating_holds_only_its_language_beside_the_default_words(german, apply):
    assert set(german.filter(like="@de").to_numpy().ravel()) == {"", "Rücken"}
    assert list(german.filter(like="default ").loc["Calf"]) == ["Calf", "Below the knee.", "shin", "Small."]
    edited = apply(german)
    assert (edited.changes.curated, edited.notes) == ([], [])


@pytest.mark.parametrize(
    "kept",
    [lambda sheet: sheet, lambda sheet: sheet.drop(columns="stamp"), lambda sheet: sheet[["id", "label@de"]]],
    ids=["all", "no stamp", "ids and labels"],
)
def test_a_translation_is_stored_in_its_language_even_if_it_equals_the_default(store, german, apply, kept):
    german.loc[["Calf", "quadriceps"], "label@de"] = ["Wade", "quadriceps"]
    assert len(apply(kept(german)).changes.curated) == 2
    gym = store.get("gym")
    assert by_label(gym, "Calf").names == {"": "Calf", "de": "Wade"}
    assert by_label(gym, "quadriceps").names == {"de": "quadriceps"}


def test_a_sheet_is_in_one_language(store, german, apply, tmp_path):
    with pytest.raises(InputError, match="one language at a time"):
        apply(german.assign(note="Mine."))
    with pytest.raises(InputError, match="not in fr"):
        store.curate("gym").import_(tmp_path / "de.csv", lang="fr")


@pytest.mark.parametrize(
    ("change", "label"),
    [
        (lambda sheet: sheet, "calves"),
        (lambda sheet: sheet.drop(columns="stamp"), "calves"),
        (lambda sheet: sheet[["id", "rule"]], "calves"),
        (lambda sheet: sheet.replace({"label": {"calves": "legs"}}), "legs"),
        (lambda sheet: sheet.replace({"label": {"calves": ""}}), "calves or quadriceps"),
    ],
)
def test_a_changed_rule_renames_a_concept_only_if_its_label_is_changed_too(store, sheet, apply, change, label):
    sheet.loc["calves", "rule"] = "muscle=calves|quadriceps"
    apply(change(sheet))
    widened = by_label(store.get("gym"), label)
    assert (widened.id, widened.size) == (sheet.id["calves"], 40)


def test_a_sheet_of_ids_and_labels_is_enough(store, sheet, apply):
    edited = apply(pd.DataFrame({"ID": [sheet.id["back"]], "Label": ["Spine"], "owner": ["me"]}))
    assert (by_label(store.get("gym"), "Spine").id, "'owner'" in edited.notes[0]) == (sheet.id["back"], True)


def test_an_older_file_neither_rewrites_nor_revives_nor_retires(store, sheet, apply):
    sheet.loc["new", ["label", "rule", "definition"]] = ["heavy", "load>=150", "First."]
    apply(sheet)
    store.curate("gym").edit("heavy", definition="Second.")
    with pytest.raises(InputError, match="with another definition"):
        apply(sheet)
    store.curate("gym").retire("heavy")
    with pytest.raises(InputError, match="has been retired"):
        apply(sheet)
    store.curate("gym").edit("back", label="Spine")
    sheet.loc["back", "retired"] = "yes"
    with pytest.raises(InputError, match="Export again to retire it"):
        apply(sheet.drop("new"))
