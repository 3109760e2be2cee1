"""Suggestions, learnt rules, the review and matches, on catalogues whose truth is known."""

import random

import numpy as np
import pandas as pd
import pytest

import ontostore
from ontostore import InputError
from ontostore.classify.confidence import calibration_error
from tests.conftest import EXAMPLES
from tests.vocabulary.samples import GARDEN, SHOP, members, shop

TOPICS = ["Aa > Ab", "Aa > Ac", "Ba", "Ca > Cb", "Ca > Cc", "Da"]


def catalogue(count, seed, noise=0.3):
    """Each topic has its own twelve words, and a title has some of those among others of any topic."""
    chance, rows = random.Random(seed), []
    for number in range(count):
        topic = chance.randrange(len(TOPICS))
        sources = [chance.randrange(len(TOPICS)) if chance.random() < noise else topic for _ in range(5)]
        title = " ".join(f"{'klmnop'[each]}{chance.choice('abcdefghijkl')}x" for each in sources)
        rows.append({"id": f"{seed}{number:05}", "title": f"The {title} for you", "topic": TOPICS[topic]})
    return pd.DataFrame(rows)


def imported(rows):
    return ontostore.import_(rows, filed_in="topic", id="id", recipe={"columns": {"title": {"type": "text"}}})


def test_suggestions_are_mostly_right_and_as_confident_as_that():
    ontology, new = imported(catalogue(900, 1, noise=0.5)), catalogue(900, 2, noise=0.5)
    answers = ontology.classify_all(new.drop(columns="topic"))
    right = np.array(
        [answer.suggestions[0].label in topic for answer, topic in zip(answers, new["topic"], strict=True)]
    )
    assert right.mean() > 0.75
    assert calibration_error(np.array([answer.suggestions[0].confidence for answer in answers]), right) < 0.06
    assert abs(ontology.holdout(0.3).accuracy - right.mean()) < 0.07
    for answer in answers[:50]:
        confidences, first = [each.confidence for each in answer.suggestions], answer.suggestions[0]
        assert confidences == sorted(confidences, reverse=True) and set(first.like) <= members(ontology)[first.label]
    table = ontology.classify_table(new).to_pydict()  # The column of concepts is no evidence.
    assert table["suggestion"] == [answer.suggestions[0].label for answer in answers]
    assert table["suggestion confidence"] == [answer.suggestions[0].confidence for answer in answers]


def test_the_order_of_the_rows_has_no_effect():
    rows, new = catalogue(300, 1), catalogue(20, 2)
    one, other = (
        imported(each).classify_table(new)["suggestion confidence"].to_pylist() for each in (rows, rows[::-1])
    )
    assert one == pytest.approx(other, abs=0.01)


def test_an_object_of_two_subjects_gets_both():
    one, other = catalogue(500, 1, noise=0), catalogue(500, 2, noise=0)
    rows = one.assign(title=one["title"] + " " + other["title"], topic=one["topic"] + "; " + other["topic"])
    suggested = imported(rows).classify({"title": "max mbx mcx mdx pax pbx pcx pdx"}).suggestions
    assert {each.label for each in suggested if each.confidence > 0.7} == {"Ba", "Da"}


def test_where_children_cannot_be_told_apart_their_parent_is_the_answer():
    rows = catalogue(600, 1, noise=0)
    rows.loc[rows["topic"] == "Ba", "topic"] = [f"Ba > B{n % 3}" for n in range((rows["topic"] == "Ba").sum())]
    answers = imported(rows).classify_all(catalogue(200, 2, noise=0).query("topic == 'Ba'"))
    assert np.mean([answer.suggestions[0].label == "Ba" for answer in answers]) > 0.8


def test_labels_and_synonyms_suggest_where_nothing_is_filed_and_follow_an_edit(run):
    run("import", GARDEN)
    first = [
        each["suggestions"][0] for each in run("classify", "garden", EXAMPLES / "more-shop.csv", "--json").json_lines
    ]
    assert [(each["label"], each["named"]) for each in first] == [
        ("Digging tools", "trowels"),
        ("Basil", "Basil"),
        ("Watering", "hoses"),
    ]
    asking = "classify", "garden", "--row", "title=a sharp sickle", "--json"
    assert run(*asking).json["suggestions"] == []
    run("curate", "edit", "garden", "Cutting tools", "--synonym", "sickles")
    assert run(*asking).json["suggestions"][0]["label"] == "Cutting tools"
    assert "too few" in run("classify", "garden", "--holdout", "0.3", status=2).err


def test_the_review_finds_planted_mistakes_first():
    rows = catalogue(1000, 1, noise=0.15)
    wrong = rows.index[::50]
    rows.loc[wrong, "topic"] = [TOPICS[TOPICS.index(each) - 3] for each in rows.loc[wrong, "topic"]]
    found = [each.object for each in imported(rows).review().misfiled]
    assert len(set(found[:25]) & set(rows.loc[wrong, "id"])) >= 17


def test_the_review_lists_unfiled_objects_and_concepts_that_overlap_or_are_large():
    rows = catalogue(200, 1)
    rows["topic"] = [
        "Big" if n < 150 else "" if n < 152 else "Left; Right" if n < 170 else f"Small {n % 5}" for n in range(200)
    ]
    found = imported(rows).review()
    assert [each.object for each in found.unfiled] == ["100150", "100151"] and found.unfiled[0].suggestions
    assert [({one.label for one in each.concepts}, each.shared) for each in found.overlaps] == [({"Left", "Right"}, 18)]
    assert [(each.label, each.size) for each in found.large] == [("Big", 150)]


def test_define_stores_only_precise_rules_and_lists_who_joins(store, name):
    rows = catalogue(600, 1, noise=0.9).assign(
        aisle=lambda each: each["topic"].map({"Ba": "north", "Da": "east"}).fillna("south")
    )
    rows.loc[rows.index[rows["topic"] == "Ca > Cb"][:15], "aisle"] = "east"
    loose = rows.index[rows["topic"] == "Ba"][0]
    rows.loc[loose, "topic"] = ""
    store.save(name, imported(rows))
    tried = {each.label: each for each in store.curate(name).define(dry_run=True).concepts}
    assert [label for label in tried if tried[label].accepted] == ["Ba"] and store.get(name).version == 1
    assert (tried["Ba"].where, tried["Ba"].precision, tried["Ba"].joining) == (
        "aisle=north",
        1,
        [rows.loc[loose, "id"]],
    )
    assert store.curate(name).define().stored
    assert [each.label for each in store.get(name).classify({"aisle": "north"}).concepts] == ["Ba"]
    assert store.get(name).classify({"aisle": "east"}).concepts[0].label == "everything"
    (lenient,) = store.curate(name).define("Da", min_precision=0.8).concepts
    assert (
        lenient.accepted and 0.8 <= lenient.precision < 0.95 and set(lenient.joining) <= members(store.get(name))["Da"]
    )


def test_define_needs_filed_objects(run):
    run("import", GARDEN)
    assert "No object is filed" in run("curate", "define", "garden", status=2).err


@pytest.mark.parametrize("saved", ["as it is", "without its header", "by a spreadsheet"])
def test_a_pruned_table_of_matches_is_imported_on_either_side(saved, run, tmp_path):
    run("import", SHOP, "--filed-in", "category")
    run("import", GARDEN)
    run("match", "shop", "garden", "-o", path := tmp_path / "m.tsv")
    lines = [line for line in path.read_text("utf-8").splitlines() if "\tSeeds\t" not in line]
    lines = [
        line.replace("closeMatch", "broadMatch") for line in lines if saved != "without its header" or line[0] != "#"
    ]
    if saved == "by a spreadsheet":
        lines = ['"' + line.replace('"', '""') + '"' + "\t" * 7 if line[0] == "#" else line for line in lines]
    path.write_bytes("\r\n".join(lines).encode("utf-16" if saved == "by a spreadsheet" else "utf-8"))
    for side in ("shop", "garden"):
        run("curate", "import", side, path)
    ours, theirs = (
        {each["label"]: each for each in run("show", side, "--json").json["concepts"]} for side in ("shop", "garden")
    )
    assert ours["Herbs"]["exact_match"] == [theirs["Herbs"]["iri"]] and "exact_match" not in ours["Seeds"]
    assert theirs["Cutting tools"]["narrow_match"] == [ours["Cutting"]["iri"]]
    assert [each["subject_label"] for each in run("match", "shop", "garden", "--json").json["matches"]] == ["Seeds"]


def test_a_wrong_match_is_named_by_its_line(tmp_path):
    (path := tmp_path / "m.tsv").write_text(
        "# mapping_set_id: urn:a\nsubject_id\tpredicate_id\tobject_id\nzz:a\tskos:exactMatch\twd:Q1\n"
    )
    with ontostore.connect(tmp_path / "store") as store:
        store.save("s", shop())
        with pytest.raises(InputError, match="line 3: The prefix of 'zz:a'"):
            store.curate("s").import_(path)


def test_shared_members_match_concepts_of_different_kinds_whatever_they_are_called():
    rows = pd.read_csv(EXAMPLES / "instruments.csv")
    filed = ontostore.import_(
        rows.assign(shelf=rows["action"].map({"bowed": "Fiddles", "blown": "Winds"})), filed_in="shelf"
    )
    found = {each.subject_label: each for each in filed.match(ontostore.build(EXAMPLES / "instruments.csv"))}
    assert "action=bowed" in found["Fiddles"].object_label and found["Fiddles"].predicate_id == "skos:closeMatch"
    assert found["Winds"].mapping_justification == "semapv:InstanceBasedMatching"
