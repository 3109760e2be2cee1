"""No change undoes, skips or reveals work that its author has not seen."""

import zipfile

import pytest

import ontostore
from ontostore import InputError
from ontostore.api import store as store_module
from tests.curation.catalogue import exercises, learnt
from tests.store.samples import ANIMALS, by_label


def curation(store, reference):
    """All that the log says of a version."""
    found = store.get(reference).curated.curation
    return found.words, {id: (each.label, each.successor) for id, each in found.gone.items()}


@pytest.fixture
def gym(store, name):
    store.save(name, learnt())
    store.add(name, exercises(4, first=80))
    return store.curate(name)


@pytest.mark.parametrize("dumped", ["", "@3"])
def test_restoring_changes_no_other_version(store, name, gym, tmp_path, dumped):
    store.curate(f"{name}@1").edit("back", label="Spine", note="Long.")
    gym.add("Heavy", "load>=150")
    gym.edit("calves", label="Shins")
    gym.edit("Spine", label="Rear", note="")
    gym.retire("Heavy")
    expected = {number: curation(store, f"{name}@{number}") for number in (3, 4)}
    store.dump(name + dumped, tmp_path / "gym.dump")
    store.drop(f"{name}@3", f"{name}@4", yes=True)
    store.add(name, exercises(4, first=90))
    expected |= {number: curation(store, f"{name}@{number}") for number in (1, 2, 5)}

    store.restore(tmp_path / "gym.dump")
    for each in store.versions(name):
        assert curation(store, each.reference) == expected[each.version]
    assert "Shins" in store.get(f"{name}@3").labels
    assert "Shins" not in store.add(name, exercises(4, first=100)).labels


def test_restoring_does_not_move_a_name_in_a_later_lattice(store, name, tmp_path):
    bird = store.save(name, ontostore.build(ANIMALS)).label("covering=feathers", "Bird")
    moved = by_label(store.add(name, [{"name": "rooster", "covering": "feathers", "lays_eggs": "no"}]), "Bird")
    store.dump(name, tmp_path / "zoo.dump")
    store.drop(f"{name}@2")
    store.remove(name, ["bat"])
    store.restore(tmp_path / "zoo.dump")
    assert [by_label(each, "Bird").id for each in store.versions(name)] == [bird.id, moved.id, bird.id]


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_dump_of_one_version_holds_no_erased_words(store, name, gym, tmp_path, order):
    first = store.curate(f"{name}@1")
    first.edit("calves", label="secret label", note="secret note", synonyms=["secret synonym", "shins"])
    first.edit("back", definition="secret definition")
    gym.edit("calves", label="Calves", note="", remove="secret synonym")
    gym.edit("back", definition="")
    for reference in (name, f"{name}@1", f"{name}@2"):
        store.dump(reference, tmp_path / reference)
    assert b"secret" not in (tmp_path / f"{name}@2").read_bytes()
    whole = zipfile.ZipFile(tmp_path / name).read("manifest.json")
    assert all(b"secret %b" % each in whole for each in (b"label", b"note", b"synonym", b"definition"))
    for number in order:
        store.restore(tmp_path / f"{name}@{number}", name=f"{name}-copy")
    for number in order:
        assert curation(store, f"{name}-copy@{number}") == curation(store, f"{name}@{number}")


def test_a_dump_of_one_version_holds_no_erased_label_of_a_concept_that_came_back(store, name, gym, tmp_path):
    gym.add("secret", "load>=150")
    gym.retire("secret")
    gym.add("Heavy", "load>=150")
    store.dump(f"{name}@5", tmp_path / "one.dump")
    assert b"secret" not in (tmp_path / "one.dump").read_bytes()


def test_words_edited_since_a_dump_stay(store, name, gym, tmp_path):
    store.curate(f"{name}@1").edit("calves", label="Shins")
    store.dump(f"{name}@1", tmp_path / "one.dump")
    store.curate(f"{name}@1").edit("Shins", label="Lower legs")
    store.drop(f"{name}@1")
    store.restore(tmp_path / "one.dump")
    assert ["Lower legs" in each.labels for each in store.versions(name)] == [True, True]


def test_only_the_latest_version_can_be_changed(store, name, gym):
    old, other = f"{name}@1", store.save(f"{name}-b", learnt(exercises(20, first=200))).name
    for change in (
        lambda: store.curate(old).retire("calves"),
        lambda: store.curate(old).retire("calves", dry_run=True),
        lambda: store.curate(old).add("Heavy", "load>=150"),
        lambda: store.curate(old).edit("calves", where="load>=150"),
        lambda: store.remove(old, ["exercise 0"]),
        lambda: store.add(old, exercises(1, first=99)),
        lambda: store.update(old, relearn=True),
        lambda: store.merge(other, old, name=name),
    ):
        with pytest.raises(InputError, match=f"{old} is no longer the latest version"):
            change()
    assert store.remove(f"{name}@2", ["exercise 0"]).reference == f"{name}@3"
    assert store.revert(old).counts.objects == 80


@pytest.mark.parametrize("pin", ["", "@2"])
def test_a_name_given_while_relearning_keeps_its_concept(store, name, pin, monkeypatch):
    store.save(name, learnt())
    rows = exercises().replace({"back": "neck"})
    store.update(name, rows)
    with_rows, named = store_module.with_rows, []

    def overtaken(*arguments):
        draft = with_rows(*arguments)
        if not named:
            named.append(store.get(name).label("back", "Spine"))
            assert named[0].id not in draft.model.ids
        return draft

    monkeypatch.setattr(store_module, "with_rows", overtaken)
    assert by_label(store.update(name + pin, rows, relearn=True), "Spine").id == named[0].id


def test_an_edit_may_say_what_it_replaces(store, name, gym):
    gym.edit("calves", definition="First.", replaces={"definition": "", "note": "not edited, so not compared"})
    with pytest.raises(InputError, match=r"changed the definition to 'First\.'"):
        gym.edit("calves", label="Shins", definition="Second.", replaces={"definition": ""})
    gym.edit("calves", definition="Erstens.", lang="de", replaces={"definition": ""})
    assert by_label(store.get(name), "calves").words == {"definition": {"": ("First.",), "de": ("Erstens.",)}}
    assert gym.edit("calves", definition="Second.", replaces={"definition": "First."}).concept.definition == "Second."
