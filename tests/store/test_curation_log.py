"""Names follow their meaning, ids last, and no IRI vanishes."""

from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from rdflib import DCTERMS, OWL, SKOS, Literal

import ontostore
from ontostore import InputError
from tests.store.samples import ANIMALS, by_label, fruit, rough_fruit

GYM = pd.DataFrame(
    {
        "name": ["swing", "snatch", "squat", "run", "row"],
        "gear": ["kettlebell", "kettlebell", "barbell", "none", "machine"],
        "kind": ["strength", "strength", "strength", "cardio", "cardio"],
        "indoors": [True] * 5,
    }
)
CARDIO_BELL = {"name": "juggle", "gear": "kettlebell", "kind": "cardio", "indoors": True}


@pytest.fixture
def gym(store, name):
    stored = store.save(name, ontostore.build(GYM, id="name"))
    stored.label("gear=kettlebell", "Bells")
    return stored


def deprecated(ontology, form="skos"):
    """Each deprecated id, with that of its successor."""
    graph = ontology.to_rdflib(form)
    gone = [iri for iri in graph.subjects(OWL.deprecated, Literal(True)) if "possibly/" not in iri]
    return {iri[-32:]: (graph.value(iri, DCTERMS.isReplacedBy) or "")[-32:] for iri in gone}


def test_a_name_goes_to_the_concept_of_what_was_shown(store, name, gym):
    before = by_label(gym, "Bells")
    added = store.add(name, [CARDIO_BELL])
    assert by_label(added, "Bells").extent == ["swing", "snatch", "juggle"]
    assert any("'Bells' follows its meaning" in note for note in added.notes)
    assert by_label(store.get(f"{name}@1"), "Bells") == before
    assert deprecated(added) == {}  # The strength exercises with a kettlebell are still a concept.
    assert added.label(before.id, "Heavy bells").size == 2
    assert by_label(added, "Bells").size == 3


def test_a_name_outlives_the_end_of_a_constant_column(store, name, gym):
    before = by_label(gym, "Bells")
    rows = pd.concat([GYM.assign(indoors=[False, *[True] * 4])])
    later = store.save(name, ontostore.build(rows.replace({"strength": "power"}), id="name"))
    assert by_label(later, "Bells").extent == before.extent
    assert deprecated(later) == deprecated(later, "owl") == {before.id: by_label(later, "Bells").id}


def test_a_name_given_to_an_old_version_follows_into_the_later_ones(store, name):
    first = store.save(name, ontostore.build(GYM, id="name"))
    store.add(name, [CARDIO_BELL])
    first.label("gear=kettlebell", "Bells")
    assert by_label(store.get(name), "Bells").size == 3
    assert any("follows its meaning" in note for note in first.notes)


def test_a_name_without_a_concept_is_reported_and_comes_back(store, name, gym):
    id = by_label(gym, "Bells").id
    without = store.save(name, ontostore.build(GYM[2:], id="name"))
    assert any("'Bells' has no concept" in note for note in without.notes)
    assert deprecated(without) == {id: ""}
    back = store.save(name, ontostore.build(GYM, id="name"))
    assert (by_label(back, "Bells").id, deprecated(back)) == (id, {})


def test_when_two_names_meet_the_older_wins(store, name, gym):
    gym.label("kind=strength", "Lifts")
    met = store.save(name, ontostore.build(GYM[GYM.name != "squat"], id="name"))
    assert by_label(met, "Bells").synonyms == ["Lifts"]
    assert any("'Lifts' now means the same as the older 'Bells'" in note for note in met.notes)
    assert Literal("Lifts", lang="en") in set(met.to_rdflib("skos").objects(None, SKOS.altLabel))
    store.curate(name).edit("Bells", synonyms="KB")
    apart = store.save(name, ontostore.build(GYM, id="name"))
    assert (by_label(apart, "Bells").synonyms, by_label(apart, "Lifts").size) == (["KB"], 3)


def test_classify_says_when_only_shared_attributes_are_lacking(gym, name, run):
    (miss,) = gym.classify(CARDIO_BELL).near_misses
    assert (miss.concept.label, miss.lacks) == ("Bells", ["kind=strength"])
    assert gym.classify(CARDIO_BELL | {"kind": "strength"}).near_misses == []
    assert "what 'Bells' is named for" in run("classify", name, "--has", "gear=kettlebell").out


def test_words_are_kept_once_and_make_no_version(store, name, gym):
    for number in range(3):
        store.add(name, [{**CARDIO_BELL, "name": f"lift {number}", "kind": "strength"}])
    catalogue = store._repository.engine.catalogue(name)
    assert (catalogue.published, repr(catalogue.log).count("Bells")) == ([1, 2, 3, 4], 1)


def test_cypher_reads_the_current_words(store, name, gym):
    query = (
        "MATCH (t:Term {ontology: $ontology}), (c:Concept {version: $version}) WHERE c.id = t.id "
        "RETURN t.label AS label, t.languages AS languages, t.labels AS labels, t.synonyms AS synonyms, "
        "t.definition AS definition, c.size AS size"
    )
    gym.label("Bells", "it's \\ ,Glocken", lang="de")
    words = {"label": "Bells", "languages": ["", "de"], "labels": ["Bells", "it's \\ ,Glocken"]}
    assert store.add(name, [CARDIO_BELL]).query(query) == [words | {"synonyms": [], "definition": None, "size": 3}]
    store.drop(name)
    assert store.save(name, ontostore.build(GYM, id="name")).query(query) == []


def test_two_concepts_cannot_get_one_label(gym):
    for text in ("bells", "kind=cardio"):
        with pytest.raises(InputError, match="already"):
            gym.label("kind=strength", text)
    assert gym.label("kind=strength", "Bells", lang="de").names == {"de": "Bells"}
    assert gym.curated.concept_at(gym.curated.number_of("Bells")).size == 2


def test_merge_takes_translations_from_both_sides(store, name, gym):
    other = store.save(f"{name}-b", ontostore.build(GYM, id="name"))
    other.label("gear=kettlebell", "Glocken", lang="de")
    other.label("gear=kettlebell", "Girya")
    for target in (f"{name}-c", name):
        bells = by_label(store.merge(name, other.name, name=target), "Bells")
        assert (bells.names, bells.synonyms) == ({"": "Bells", "de": "Glocken"}, ["Girya"])


def test_a_merge_beside_an_add_loses_no_rows(store, name):
    animals = pd.read_csv(ANIMALS)
    store.save(name, ontostore.build(animals[:9], id="name"))
    store.save(f"{name}-b", ontostore.build(animals[9:], id="name"))
    with ThreadPoolExecutor(4) as pool:
        writes = [pool.submit(store.add, name, [{"name": f"new {number}"}]) for number in range(3)]
        writes.append(pool.submit(store.merge, name, f"{name}-b", name=name))
    assert [write.exception() for write in writes] == [None] * 4
    assert store.get(name).counts.objects == 17


def test_learning_afresh_keeps_the_ids_of_the_same_concepts_and_deprecates_the_rest(store, name):
    first = store.save(name, rough_fruit())
    melons = next(each for each in first.concepts if each.size == 20 and "melon" in each.label)
    first.label(melons.id, "Melons")
    more = pd.concat([fruit(), fruit(3, seed=2, first=60)])
    later = store.save(name, rough_fruit(more[more.kind != "cherry"]))
    assert by_label(later, "Melons").id == melons.id
    assert set(by_label(later, "Melons").lower) == {*melons.lower, "fruit 62"}
    lost = {each.id for each in first.concepts} - {each.id for each in later.concepts}
    assert set(deprecated(later)) == set(deprecated(later, "owl")) == lost != set()
    assert set(deprecated(store.add(name, fruit(1, first=99)))) == lost
