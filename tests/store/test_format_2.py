"""What a release of format 2 stored must open, whole, in every later one. The files in format-2/ are never regenerated.

They hold a curated taxonomy, a lattice with a name that has moved, and an approximate ontology that has had rows added.
"""

import json
import zipfile
from pathlib import Path

import msgspec
import pytest
from rdflib import DCTERMS, OWL

import ontostore

FIXTURES = Path(__file__).parent / "format-2"
ROWS = {
    "taxonomy": {"action": "blown", "sound_source": "single reed"},
    "lattice": {"covering": "feathers", "lays_eggs": True},
    "approximate": {"weight_g": 70, "length_mm": 51, "sugar_percent": 10, "skin": "smooth"},
}


def seen_in(stored):
    """What a user can see of a version."""
    answer, graph = stored.classify(ROWS[stored.kind]), stored.to_rdflib("skos", base_iri="urn:x:")
    seen = {
        "answer": [[concept.id for concept in answer.concepts], answer.prediction],
        "message": stored.header.message,
        "concepts": [
            [each.id, each.label, each.rule, each.words, each.extent or each.lower, each.upper]
            for each in stored.concepts
        ],
        "covers": sorted(f"{child[:6]} {parent[:6]}" for child, parent in stored.covers),
        "gone": {str(each): graph.value(each, DCTERMS.isReplacedBy) for each in graph.subjects(OWL.deprecated)},
    }
    return msgspec.json.decode(msgspec.json.encode(seen, enc_hook=str))


def assert_whole(store, name, kind):
    assert [seen_in(stored) for stored in store.versions(name)] == json.loads(
        (FIXTURES / "expected.json").read_text("utf-8")
    )[kind]
    assert store.check(name).problems == []
    latest = store.get(name)
    assert store.add(name, [ROWS[kind]]).version > latest.version


@pytest.mark.parametrize("kind", ROWS)
def test_a_store_of_format_2_opens(tmp_path, kind):
    with zipfile.ZipFile(FIXTURES / "store.zip") as archive:
        archive.extractall(tmp_path / "store")
    with ontostore.connect(tmp_path / "store") as store:
        assert_whole(store, kind, kind)


@pytest.mark.parametrize("kind", ROWS)
def test_a_dump_of_format_2_restores(store, name, kind):
    store.restore(FIXTURES / f"{kind}.dump", name=name)
    assert_whole(store, name, kind)
