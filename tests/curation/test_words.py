"""Synonyms in several languages, and matches."""

import pytest
from rdflib import SKOS, URIRef

from ontostore import InputError
from ontostore.model.curation import Worded
from tests.curation.catalogue import learnt
from tests.store.samples import by_label

EARTH = "http://www.wikidata.org/entity/Q2"


@pytest.fixture
def gym(store, name):
    store.save(name, learnt())
    return store.curate(name)


def test_a_synonym_is_removed_in_one_language(gym):
    for lang in (None, "de", "fr", "it"):
        gym.edit("calves", synonyms="soleus", lang=lang)
    assert list(gym.edit("calves", remove="soleus", lang="DE").concept.words["synonyms"]) == ["", "fr", "it"]
    assert list(gym.edit("calves", remove="soleus").concept.words["synonyms"]) == ["fr", "it"]
    for lang in (None, "de"):
        with pytest.raises(InputError, match="only in fr and it"):
            gym.edit("calves", remove="soleus", lang=lang)
    gym.edit("calves", remove="soleus", lang="fr")
    assert gym.edit("calves", remove="soleus").concept.synonyms is None


def test_the_prefix_of_a_match_is_written_out_or_refused(store, name, gym):
    assert gym.edit("calves", match=["wd:Q2", EARTH, "urn:isbn:1"]).concept.exact_match == [EARTH, "urn:isbn:1"]
    assert URIRef(EARTH) in set(store.get(name).to_rdflib("skos").objects(None, SKOS.exactMatch))
    assert gym.edit("calves", remove="wd:Q2").concept.exact_match == ["urn:isbn:1"]
    for match in ("ex:calf", "http:calf", "wd:"):
        with pytest.raises(InputError, match=r"unknown prefix|no absolute IRI"):
            gym.edit("calves", close_match=match)


def test_matches_that_an_earlier_release_stored_with_a_prefix(store, name, gym):
    id = by_label(store.get(name), "calves").id
    with store._repository.engine.editing(name) as catalogue:
        catalogue.log.append(Worded(1, id, "exact_match", "", ("wd:Q2", "ex:calf")))
    assert by_label(store.get(name), "calves").exact_match == [EARTH, "ex:calf"]
    assert gym.edit("calves", match="urn:x:1").concept.exact_match == [EARTH, "ex:calf", "urn:x:1"]
    assert gym.edit("calves", remove=["ex:calf", "wd:Q2"]).concept.exact_match == ["urn:x:1"]
