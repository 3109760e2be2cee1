"""Every change is on record, with who made it and why."""

import getpass
import zipfile
from datetime import UTC, datetime

import pytest

import ontostore
from tests.vocabulary.samples import GARDEN, shop


def test_each_change_has_a_number_an_author_a_time_and_a_message(store, name, run, monkeypatch):
    monkeypatch.delenv("ONTOSTORE_AUTHOR", raising=False)
    run("import", GARDEN, "--name", name, "-m", "As it came")
    monkeypatch.setenv("ONTOSTORE_AUTHOR", "the editors")
    run("curate", "edit", name, "Herbs", "--definition", "Green things.", "-m", "Shorter")
    run("curate", "edit", name, "Herbs", "--definition", "Green things.", "-m", "No change")
    run("curate", "edit", name, "Herbs", "--note", "Not stored", "--dry-run")
    with ontostore.authoring("a script"):
        store.curate(name).move("Mint", "Vegetables")
    log = run("log", name, "--json").json_lines
    assert [(each["number"], each["author"], each["message"], each["version"]) for each in log] == [
        (3, "a script", None, 2),
        (2, "the editors", "Shorter", 1),
        (1, getpass.getuser(), "As it came", 1),
    ]
    assert all(datetime.fromisoformat(each["time"]) <= datetime.now(UTC) for each in log)
    assert log[1]["edits"][0]["was"] == ["Plants whose leaves are used for flavour or scent."]
    assert "Mint: parents 'Vegetables', was 'Herbs'" in run("log", name).out
    assert [each["number"] for each in run("log", f"{name}@1", "--json").json_lines] == [2, 1]


def test_a_concepts_log_outlives_its_names_and_itself(store, name):
    store.save(name, shop())
    curator = store.curate(name)
    curator.edit("Herbs", label="Kitchen herbs")
    curator.edit("Seeds", note="Another concept")
    curator.file("Soaker hose", "Kitchen herbs")
    curator.retire("Kitchen herbs", replaced_by="Plants")
    found = [(each.number, [edit.field for edit in each.edits]) for each in store.log(name, "Kitchen herbs")]
    assert found == [(5, ["concept", "replaced_by"]), (4, ["objects"]), (2, ["label"]), (1, ["concept"])]
    with pytest.raises(ontostore.NotFoundError):
        store.log(name, "No such concept")


def test_a_long_change_is_there_in_full(run, tmp_path):
    (path := tmp_path / "paths.txt").write_text("\n".join(f"All > Part {each}" for each in range(60)))
    run("import", path, "--name", "parts")
    run("export", "parts", "-o", sheet := tmp_path / "parts.csv")
    sheet.write_text(sheet.read_text("utf-8").replace(",Part ", ",Piece "), "utf-8")
    run("curate", "import", "parts", sheet)
    assert "and 55 more, which --full lists" in run("log", "parts").out
    assert len(run("log", "parts", "--json").json_lines[0]["edits"]) == 60
    assert "label 'Piece 59', was 'Part 59'" in run("log", "parts", "Piece 59").out


def test_the_log_moves_with_a_dump_and_a_drop_takes_its_words(store, name, tmp_path):
    store.save(name, shop())
    store.curate(name).edit("Herbs", note="An early note", message="Why")
    store.curate(name).add("Private", definition="A private remark")
    store.dump(name, dump := tmp_path / "shop.dump")
    store.restore(dump, name=f"{name}-copy")
    assert store.log(f"{name}-copy") == store.log(name)
    assert store.undo(f"{name}-copy", 2).changes.curated[0].was == ["An early note"]

    store.drop(f"{name}@2", yes=True)
    assert [(each.number, each.command) for each in store.log(name)] == [(4, "drop"), (2, "curate edit"), (1, "import")]
    store.dump(name, dump)
    assert b"rivate" not in zipfile.ZipFile(dump).read("manifest.json")
