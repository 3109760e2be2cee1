import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import ontostore
from ontostore import InputError, NotFoundError
from ontostore.kinds.approximate.placing import place
from tests.store.samples import ANIMALS, fruit, random_lattice, write_context


def most_specific(concepts, attributes):
    holding = [set(concept.intent) for concept in concepts if set(concept.intent) <= attributes]
    return sorted(sorted(intent) for intent in holding if not any(intent < other for other in holding))


def intents(answer):
    return sorted(sorted(concept.intent) for concept in answer.concepts)


@pytest.mark.parametrize("options", [{}, {"min_support": 4}, {"aoc": True}], ids=["whole", "support", "aoc"])
@pytest.mark.parametrize("seed", range(2))
def test_classification_agrees_with_the_definition(store, name, seed, options):
    stored = store.save(name, random_lattice(seed, **options))
    rng = random.Random(seed)
    rows = [{attribute: rng.random() < share for attribute in stored.attributes} for share in np.linspace(0, 1, 40)]
    concepts = stored.concepts
    for row, answer in zip(rows, stored.classify_all(rows), strict=True):
        assert intents(answer) == most_specific(concepts, {attribute for attribute, has in row.items() if has})


def test_a_lattice_deeper_than_thirty_levels(store, name):
    stored = store.save(name, ontostore.build(np.tri(80, dtype=bool)))
    assert intents(stored.classify(stored.attributes[:75])) == [sorted(stored.attributes[:75])]
    path = "MATCH (c:Concept {version: $version})-[:SUBCONCEPT_OF*]->(:Concept {number: 0}) RETURN count(c) AS below"
    assert stored.query(path) == [{"below": 79}]


def test_an_object_without_the_tops_attributes_is_unknown(store, name, tmp_path):
    stored = store.save(name, ontostore.build(write_context(tmp_path / "c.cxt", {"x": {"a", "b"}, "y": {"a", "c"}})))
    answer = stored.classify({"b"})
    assert (answer.unknown, answer.concepts, answer.lacks) == (True, [], ["a"])
    (bottom,) = stored.classify({"a", "b", "c"}).concepts
    assert (bottom.size, bottom.examples) == (0, [])


def test_unknown_names_are_errors_and_unseen_values_are_reported(store, name):
    stored = store.save(name, ontostore.build(ANIMALS))
    with pytest.raises(NotFoundError, match="Did you mean 'flies'"):
        stored.classify({"flys"})
    with pytest.raises(NotFoundError, match="Did you mean 'covering'"):
        stored.classify({"coverng": "fur"})
    answer = stored.classify({"covering": "shell", "lays_eggs": True})
    assert (answer.unseen, intents(answer)) == ({"covering": "shell"}, [["lays_eggs"]])
    assert answer.matching.size == 0


def test_a_partial_row_gets_the_stored_objects_that_match(store, name):
    answer = store.save(name, ontostore.build(ANIMALS)).classify({"covering": "feathers"})
    assert answer.left_out == ["flies", "aquatic", "lays_eggs", "gives_milk", "weight_kg"]
    assert (answer.matching.size, answer.matching.intent) == (4, ["covering=feathers", "lays_eggs"])


def test_stored_rows_land_in_their_own_concepts(store, name):
    stored = store.save(name, ontostore.build(ANIMALS))
    for answer in stored.classify_all(ANIMALS):
        assert [concept.intent for concept in answer.concepts] == [answer.attributes]
        assert answer == stored.classify_object(answer.object)


def test_a_label_is_predicted_from_whole_and_partial_rows(store, name):
    stored = store.save(name, ontostore.build(fruit(), id="name", label="kind"))
    new = fruit(15, seed=1)
    assert [answer.prediction for answer in stored.classify_all(new.drop(columns="kind"))] == list(new["kind"])
    partial = stored.classify({"grams": 1100})
    assert (partial.prediction, partial.sure) == ("melon", True)
    assert not stored.classify({"colour": "red"}).sure


@pytest.mark.parametrize("options", [{}, {"min_support": 6}], ids=["whole", "pruned"])
def test_find_agrees_with_the_rows(store, name, options):
    stored = store.save(name, random_lattice(3, **options))
    context = stored.model.context
    rows = dict(zip(context.objects, map(set, context.rows.lists(context.attributes)), strict=True))
    ids = {concept.id for concept in stored.concepts}
    rng = random.Random(0)
    for size in (0, 1, 2, 2, 3, 4, 10):
        wanted = set(rng.sample(context.attributes, size))
        members = [each for each, row in rows.items() if wanted <= row]
        counts = {each: sum(each in rows[member] for member in members) for each in context.attributes}
        found = stored.find(wanted)
        assert found.members == members
        assert set(found.concept.intent) == {each for each, count in counts.items() if count == len(members)}
        assert {(n.attribute, n.size) for n in found.narrow} == {p for p in counts.items() if 0 < p[1] < len(members)}
        assert found.stored == (found.concept.id in ids) == (len(members) >= options.get("min_support", 0))


@pytest.mark.parametrize("strict", [True, False])
@pytest.mark.parametrize("seed", range(2))
def test_cypher_places_new_objects_as_the_code_in_memory_does(store, name, seed, strict):
    rng = random.Random(seed)
    objects = [f"o{number}" for number in range(14)]
    space = {"neighbours": {each: [each, *rng.sample(objects, rng.randint(0, 1))] for each in objects}}
    stored = store.save(name, ontostore.approximate(space, strict=strict))
    neighbourhoods = [rng.sample(range(14), rng.randint(0, 3)) for _ in range(60)]
    assert stored._classifier(database=stored.graph).most_specific(neighbourhoods) == [
        tuple(each) for each in place(stored.model, neighbourhoods)
    ]


def test_threads_share_a_version(store, name):
    stored = store.save(name, random_lattice(5))
    questions = [set(random.Random(seed).sample(stored.attributes, 6)) for seed in range(48)]
    with ThreadPoolExecutor(16) as pool:
        answers = list(pool.map(lambda has: store.get(name).classify(has), questions))
    concepts = stored.concepts
    assert list(map(intents, answers)) == [most_specific(concepts, has) for has in questions]


def test_questions_of_the_other_kind_say_what_to_use(store, name):
    with pytest.raises(InputError, match=r"no neighbours.*`row`"):
        store.save(name, random_lattice(0)).classify_neighbours(["1"])
    with pytest.raises(InputError, match="`neighbours`"):
        store.save(name, ontostore.approximate({"neighbours": {"a": ["a"]}})).classify({"x": 1})
