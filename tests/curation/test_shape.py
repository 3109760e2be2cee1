"""Adding, changing and retiring a taxonomy's concepts, and keeping it true as its rows change."""

import random
from concurrent.futures import ThreadPoolExecutor

import pandas as pd
import pytest
from rdflib import DCTERMS, OWL

import ontostore
from ontostore import InputError
from tests.curation.catalogue import GEAR, assert_members_meet_rules, exercises, learnt, meets
from tests.store.samples import ANIMALS, by_label


@pytest.fixture
def folder():
    with ontostore.connect() as store:
        store.save("gym", learnt())
        yield store


def parents(taxonomy, label):
    labels = {each.id: each.label for each in taxonomy.concepts}
    return {labels[parent] for child, parent in taxonomy.covers if labels[child] == label}


def test_classification_follows_the_rules(store, name):
    store.save(name, learnt())
    store.curate(name).add("heavy legs", ["muscle=calves|quadriceps", "load>=100"])
    store.curate(name).add("standing power", ["seated=no", "aims=power"])
    taxonomy, rows = store.get(name), exercises(60, seed=1).mask(lambda frame: frame == "calves").to_dict("records")
    for row, answer in zip(rows, taxonomy.classify_all(rows), strict=True):
        certain, possible = (
            {each.id for each in taxonomy.concepts if meets(row, each.rule, way)} for way in (False, True)
        )
        least = [ids - {parent for child, parent in taxonomy.covers if child in ids} for ids in (certain, possible)]
        assert {each.id for each in answer.concepts} == least[0]
        assert {each.id for each in answer.possible} == least[1] - certain
    assert "heavy legs" in [each.label for each in taxonomy.classify({"muscle=calves", "load>=150"}).concepts]
    assert taxonomy.find(["heavy legs"]).members == by_label(taxonomy, "heavy legs").extent


def test_the_order_follows_from_the_rules(folder, run):
    legs = run("curate", "add", "gym", "legs", "--where", "muscle=calves|quadriceps", "--json").json
    assert (legs["label"], legs["size"], legs["version"], len(legs["joined"])) == ("legs", 40, 2, 40)
    assert parents(folder.get("gym"), "calves") == parents(folder.get("gym"), "quadriceps") == {"legs"}
    run("curate", "add", "gym", "barbell work", "--where", "gear=barbell")
    run("curate", "add", "gym", "squats", "--under", "legs", "--where", "gear=barbell", "--where", "load>=1")
    assert parents(folder.get("gym"), "squats") == {"legs", "barbell work"}
    assert run("show", "gym").out.count("  squats  (") == 2

    rules = {each.id: each.rule for each in folder.get("gym").concepts if each.label != "legs"}
    assert "20 objects left it" in run("curate", "edit", "gym", "legs", "--where", "muscle=calves|back").out
    assert {each.id: each.rule for each in folder.get("gym").concepts if each.id != legs["id"]} == rules
    run("curate", "retire", "gym", "legs", "--replaced-by", "calves")
    assert parents(folder.get("gym"), "calves") == {"everything"}
    graph = folder.get("gym").to_rdflib("owl", base_iri="urn:x:")
    assert [(gone[6:], new[6:]) for gone, new in graph.subject_objects(DCTERMS.isReplacedBy)] == [
        (legs["id"], by_label(folder.get("gym"), "calves").id)
    ]
    notes = run("diff", "gym@4", "gym", "--markdown").out
    assert "## 1 concept removed" in notes
    assert "replaced by 'calves'" in notes
    assert "rule 'muscle=back|calves', was 'muscle=calves|quadriceps'" in run("diff", "gym@4", "gym@5").out

    run("revert", "gym@4")
    assert by_label(folder.get("gym"), "legs").id == legs["id"]
    assert list(folder.get("gym").to_rdflib("owl").subjects(OWL.deprecated)) == []


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["add", "gym", "shins", "--where", "muscle=calves"], "'calves' (id "),
        (["add", "gym", "x", "--where", "musle=calves"], "Did you mean 'muscle'"),
        (["add", "gym", "x", "--where", "muscle=calfs"], "Did you mean 'calves'"),
        (["add", "gym", "x", "--under", "calves", "--where", "muscle=back"], "Nothing can meet"),
        (["add", "gym", "Chest", "--where", "load<3"], "is called 'Chest' already"),
        (["edit", "gym", "calves", "--under", "back"], "curate move"),
        (["edit", "gym", "calves", "--where", "muscle=back"], "'back' (id "),
        (["edit", "gym", "calvs", "--label", "x"], "Did you mean 'calves'"),
        (["edit", "gym", "calves", "--match", "not an iri"], "no absolute IRI"),
        (["edit", "gym", "calves", "--match", "urn:x:a", "--broad-match", "urn:x:a"], "cannot be both"),
        (["edit", "gym", "calves"], "Say what to change"),
        (["retire", "gym", "everything"], "The top"),
        (["retire", "gym", "calves", "--replaced-by", "calves"], "retired too"),
    ],
)
def test_a_wrong_change_is_refused_and_stores_nothing(folder, run, words, message):
    assert message in run("curate", *words, status=2).err
    assert (folder.get("gym").version, folder.get("gym").curated.curation.words) == (1, {})


def test_only_a_taxonomy_has_rules(folder):
    folder.save("animals", ontostore.build(ANIMALS))
    with pytest.raises(InputError, match="Only a taxonomy"):
        folder.curate("animals").retire("flies")


def test_synonyms_are_added_and_removed_one_by_one(folder):
    curator = folder.curate("gym")
    curator.edit("calves", synonyms=["shins", "lower legs"])
    assert curator.edit("calves", synonyms="soleus", remove="shins").concept.synonyms == ["lower legs", "soleus"]
    assert curator.edit("calves", synonyms="x", dry_run=True).changes.curated[0].now == ["lower legs", "soleus", "x"]
    assert by_label(folder.get("gym"), "calves").synonyms == ["lower legs", "soleus"]


def test_drift_is_reported(folder):
    rows = exercises()
    rows.loc[rows.muscle == "back", "muscle"] = "neck"
    drift = folder.update("gym", rows).drift
    assert "back" in [each.label for each in drift.emptied]
    assert (drift.uncovered, len(drift.unplaced["everything"])) == ({"muscle": ["neck"]}, 20)
    preview = folder.update("gym", relearn=True, dry_run=True)
    assert "neck" in [each.label for each in preview.preview.added]
    assert folder.get("gym").version == 2


def test_two_curators_at_once_both_get_their_edits(store, name):
    store.save(name, learnt())
    with ThreadPoolExecutor(4) as pool:
        edits = [pool.submit(store.curate(name).add, f"{gear} work", f"gear={gear}") for gear in GEAR[:2]]
        edits += [pool.submit(store.curate(name).edit, "calves", synonyms=word) for word in ("shins", "soleus")]
    assert [edit.exception() for edit in edits] == [None] * 4
    assert {"barbell work", "cable work"} <= set(store.get(name).labels)
    assert set(by_label(store.get(name), "calves").synonyms) == {"shins", "soleus"}


@pytest.mark.parametrize("rounds", [4, pytest.param(10, marks=pytest.mark.long)])
def test_many_rounds_lose_no_id_word_or_mapping(store, name, tmp_path, rounds):
    chance, rows, curator = random.Random(0), exercises(), store.curate(name)
    ids, words, retired = set(store.save(name, learnt(rows)).model.ids), {}, []
    for number in range(rounds):
        added = curator.add(f"own {number}", [f"load>={11 + 7 * number}", f"gear={chance.choice(GEAR)}"])
        chosen = chance.choice(store.get(name).concepts[1:])
        named = curator.edit(chosen.id, label=f"name {number}", synonyms=f"also {number}", match=f"urn:x:{number}")
        words |= {each.id: each for each in (added.concept, named.concept)}
        if number % 3 == 1:
            words[added.concept.id] = curator.edit(added.concept.id, where=f"load<{50 + number}").concept
        if number % 4 == 2:
            retired.append(chance.choice([each for each in store.get(name).concepts[1:] if each.id not in words]))
            curator.retire(retired[-1].id, replaced_by=added.concept.id)
        ids |= set(store.get(name).model.ids)
        rows = pd.concat([rows[3:], exercises(5, seed=number + 1, first=100 + 5 * number)], ignore_index=True)
        rows.loc[number, "gear"] = chance.choice(GEAR)
        ids |= set(store.update(name, rows, relearn=number % 2 == 1).model.ids)
        assert_members_meet_rules(store.get(name), rows)

    store.dump(name, tmp_path / "gym.dump")
    store.drop(name)
    latest = store.restore(tmp_path / "gym.dump")[-1]
    concepts = {each.id: each for each in latest.concepts}
    for id, was in words.items():
        assert (concepts[id].label, concepts[id].words, concepts[id].rule) == (was.label, was.words, was.rule)
    assert not any(each.rule == gone.rule for each in concepts.values() for gone in retired)
    assert ids == {*concepts, *(iri[-32:] for iri in latest.to_rdflib("skos").subjects(OWL.deprecated))}
    assert_members_meet_rules(latest, rows)
    assert store.check(latest.reference).problems == []


def test_an_id_never_comes_to_mean_something_else(folder):
    curator, id = folder.curate("gym"), by_label(folder.get("gym"), "calves").id
    curator.edit(id, where="load>=150", label="Heavy")
    assert id not in folder.save("gym", learnt()).model.ids
    folder.revert("gym@2")
    curator.retire(id)
    assert id not in folder.update("gym", relearn=True).model.ids
    assert curator.add("Heavy again", "load>=150").concept.id == id


def test_no_edit_gives_two_concepts_one_label(folder):
    curator = folder.curate("gym")
    curator.edit("calves", label="barbell")
    with pytest.raises(InputError, match="called 'barbell' already"):
        curator.edit("back", where="gear=barbell")
    curator.add("Heavy", "load>=150")
    with pytest.raises(InputError, match="called 'Heavy' already"):
        folder.curate("gym@1").edit("chest", label="Heavy")


def test_rules_follow_the_spelling_of_merged_rows(folder):
    other = exercises(40, first=80)
    folder.save("other", learnt(other.assign(muscle=other.muscle.str.title())))
    folder.curate("other").edit("Calves", label="Waden", definition="Theirs.")
    folder.curate("gym").edit("calves", definition="Ours.")
    calves = by_label(folder.merge("gym", "other", name="both"), "Waden")
    assert (calves.size, calves.definition, calves.note) == (30, "Ours.", "Theirs.")


def test_relearning_the_stored_rows_leaves_them_as_they_are(folder):
    knowledge = {"drop_rows": ["bad"], "sets": {"bad": ["1", "2"]}}
    first = folder.save(
        "numbered", ontostore.taxonomy(exercises().drop(columns="name"), recipe={"knowledge": knowledge})
    )
    assert folder.update("numbered", relearn=True).concepts == first.concepts


def test_rows_of_one_name_match_in_any_order(folder):
    rows = exercises().replace({"exercise 1": "exercise 0", "exercise 2": "exercise 0"})
    folder.save("twins", learnt(rows))
    assert not folder.update("twins", rows[::-1]).changed
    rows.loc[0, "load"] = 0.5
    assert folder.update("twins", rows[::-1], dry_run=True).preview.objects_corrected == ["exercise 0"]
