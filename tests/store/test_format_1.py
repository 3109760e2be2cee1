"""What the first release stored must open, whole, in every later one. The files in format-1/ are never regenerated."""

import json
import zipfile
from pathlib import Path

import msgspec

import ontostore
from tests.store.test_archive import forbid_writes

FIXTURES = Path(__file__).parent / "format-1"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text("utf-8"))

LABELLED = [number for number, expected in EXPECTED.items() if expected["answer"][1]]
LATER = dict.fromkeys(["stability", "stability_bounds", "stability_margin"])  # Format 1 had none of these.


def seen_in(stored, question):
    """What a user can see of a version."""
    answer = stored.classify_neighbours(question) if isinstance(question, list) else stored.classify(question)
    return msgspec.json.decode(
        msgspec.json.encode(
            {
                "question": question,
                "answer": [[concept.id for concept in answer.concepts], answer.prediction],
                "header": stored.header,
                "recipe": stored.model.recipe,
                "concepts": [msgspec.structs.replace(each, **LATER) for each in stored.concepts],
                "covers": [[child[:6], parent[:6]] for child, parent in stored.covers],
            }
        )
    )


def assert_whole(store, name):
    versions = store.versions(name)
    assert [str(stored.version) for stored in versions] == list(EXPECTED)
    for stored, expected in zip(versions, EXPECTED.values(), strict=True):
        assert seen_in(stored, expected["question"]) == expected
    assert store.check(name).problems == []
    assert store.add(store.revert(f"{name}@1").name, [{"film": "New", "minutes": 95}]).version == 8


def test_a_store_of_format_1_opens(tmp_path):
    with zipfile.ZipFile(FIXTURES / "store.zip") as archive:
        archive.extractall(tmp_path / "store")
    with ontostore.connect(tmp_path / "store") as store:
        assert_whole(store, "sample")


def test_a_dump_of_format_1_restores(store, name):
    store.restore(FIXTURES / "sample.dump", name=name)
    assert_whole(store, name)


def test_predictions_of_format_1_get_a_confidence(store, name):
    store.restore(FIXTURES / "sample.dump", name=name)
    answers = [store.get(f"{name}@{number}").classify(EXPECTED[number]["question"]) for number in LABELLED]
    assert len({store.get(f"{name}@{number}").kind for number in LABELLED}) == 2
    assert all(0 < answer.confidence < 1 for answer in answers)
    assert answers[LABELLED.index("3")].sure and answers[LABELLED.index("3")].confidence > 0.95


def test_an_approximate_ontology_of_format_1_takes_more_rows(store, name):
    store.restore(FIXTURES / "sample.dump", name=name)
    old = store.get(f"{name}@3")
    added = store.add(
        store.revert(old.reference).name, [{"weight_g": 70, "length_mm": 51, "sugar_percent": 10, "skin": "smooth"}]
    )
    assert (added.model.ids, added.covers) == (old.model.ids, old.covers)
    assert [concept.id for concept in added.classify_object(161).concepts] == EXPECTED["3"]["answer"][0]


def test_a_store_of_format_1_opens_where_it_cannot_be_written(tmp_path, monkeypatch):
    with zipfile.ZipFile(FIXTURES / "store.zip") as archive:
        archive.extractall(tmp_path / "store")
    forbid_writes(tmp_path / "store", monkeypatch)
    with ontostore.connect(tmp_path / "store") as store:
        for stored, expected in zip(store.versions("sample"), EXPECTED.values(), strict=True):
            assert seen_in(stored, expected["question"]) == expected
