"""Taking one change back, and going back to a version."""

import random

import pytest

import ontostore
from ontostore.errors import ConflictError
from tests.curation.catalogue import exercises, learnt
from tests.history.editing import SORTS, edit_at_random, statements
from tests.store.samples import by_label
from tests.vocabulary.samples import GARDEN, members, parents, shop


@pytest.fixture
def embedded():
    with ontostore.connect() as opened:
        yield opened


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.parametrize("seed", range(2))
def test_taking_all_back_in_turn_passes_through_the_same_states(embedded, sort, seed):
    chance, states = random.Random(seed), []
    embedded.save("it", SORTS[sort][0]())
    while len(states) < 10:
        before = statements(embedded.get("it"))
        if edit_at_random(embedded, "it", sort, chance):
            states.append((embedded.log("it")[0], before))
    for change, before in reversed(states):
        embedded.undo("it", change.number)
        assert statements(embedded.get("it")) == before, change
    assert embedded.check().problems == []


@pytest.mark.parametrize("sort", SORTS)
@pytest.mark.parametrize("seed", range(2))
def test_an_earlier_change_is_taken_back_reversibly_or_not_at_all(embedded, sort, seed):
    chance, undone = random.Random(seed), 0
    embedded.save("it", SORTS[sort][0]())
    for _ in range(10):
        edit_at_random(embedded, "it", sort, chance)
    now = statements(embedded.get("it"))
    for change in embedded.log("it")[:-1]:
        last = embedded.log("it")[0]
        try:
            embedded.undo("it", change.number)
        except ontostore.InputError:
            assert embedded.log("it")[0] == last
        else:
            undone += 1
            embedded.undo("it")
        assert statements(embedded.get("it")) == now, change
    assert undone >= 2


def test_a_whole_spreadsheet_is_taken_back_and_later_work_stays(store, name, run, tmp_path):
    before = store.save(name, ontostore.import_(GARDEN))
    before.export(sheet := tmp_path / "sheet.csv")
    text = sheet.read_text("utf-8").replace(",Mint,", ",Mints,").replace("Living plants", "Plants")
    sheet.write_text(f"{text.rstrip()}\n,Bulbs\n", "utf-8")
    run("curate", "import", name, sheet)
    store.curate(name).edit("Mints", synonyms=["Mentha"])
    store.curate(name).move("Seeds", "Plants")
    assert "Nothing was stored" in run("undo", name, 2, "--dry-run").err
    assert "Bulbs" in parents(store.get(name))
    run("undo", name, 2, "-m", "The wrong file")
    after = store.get(name)
    assert parents(after) == parents(before) | {"Seeds": {"Plants"}}
    assert by_label(after, "Plants").definition == by_label(before, "Plants").definition
    assert "Mentha" in by_label(after, "Mint").synonyms
    assert [(each.number, each.undoes, each.message) for each in store.log(name)[:1]] == [(5, 2, "The wrong file")]


@pytest.mark.parametrize(
    ("first", "later"),
    [
        (lambda it: it.edit("Herbs", definition="One"), lambda it: it.edit("Herbs", definition="Two")),
        (lambda it: it.scheme(title="One"), lambda it: it.scheme(title="Two")),
        (lambda it: it.add("Pots"), lambda it: it.add("Clay pots", under="Pots")),
        (lambda it: it.add("Pots"), lambda it: it.file("Soaker hose", "Pots")),
        (lambda it: it.add("Pots"), lambda it: it.edit("Pots", note="Written later")),
        (lambda it: it.move("Herbs", "Tools"), lambda it: it.move("Herbs", "Seeds")),
        (lambda it: it.move("Herbs", "Tools"), lambda it: it.move("Plants", "Herbs")),
    ],
)
def test_it_refuses_where_later_work_depends_on_it(embedded, first, later):
    before = statements(embedded.save("shop", shop()))
    first(embedded.curate("shop"))
    later(embedded.curate("shop"))
    with pytest.raises(ConflictError, match=r"later work depends on it: change 3 \(curate"):
        embedded.undo("shop", 2)
    embedded.undo("shop", 3)
    embedded.undo("shop", 2)
    assert statements(embedded.get("shop")) == before


def test_rows_are_taken_back_under_later_curation(store, name):
    before = store.save(name, learnt())
    store.update(name, exercises(90, seed=1))
    store.curate(name).add("heavy", "load>=150")
    store.undo(name, 2)
    after = members(store.get(name))
    assert after.pop("heavy") == set(exercises().query("load >= 150").name)
    assert after == members(before)


def test_what_cannot_be_taken_back_says_why(run):
    run("import", GARDEN)
    assert "first version" in run("undo", "garden", status=2).err
    run("release", "garden", "--tag", "1")
    assert "a release never changes" in run("undo", "garden", status=2).err
    assert "no change 9" in run("undo", "garden", 9, status=2).err
    run("label", "garden", "Mint", "Mints")
    run("undo", "garden")
    assert "Nothing of change 3 is left" in run("undo", "garden", 3, status=2).err


def test_revert_says_first_which_words_it_drops(store, name, run, monkeypatch):
    store.save(name, shop())
    store.curate(name).add("Pots")
    store.curate(name).edit("Herbs", definition="Written later")
    said = run("revert", f"{name}@1", "--dry-run").err
    assert ("Herbs: definition 'Written later'" in said, "takes out 1 concept: 'Pots'" in said) == (True, True)
    with monkeypatch.context() as terminal:
        terminal.setattr("sys.stdin.isatty", lambda: True)
        terminal.setattr("sys.stdin.readline", lambda: "n")
        assert "'Pots'. Go ahead?" in run("revert", f"{name}@1", status=1).err
    assert store.get(name).version == 2
    assert run("revert", f"{name}@1").err.count("Written later") == 1
    store.undo(name)
    assert by_label(store.get(name), "Herbs").definition == "Written later"
