"""Trees of catalogues: their own levels, facets beside them, topics, and kinds."""

from random import Random

import numpy as np
import pandas as pd
import pytest

import ontostore
from ontostore.text.empty_words import empty_words

SUBJECTS = {
    "garden": (["spade", "rake", "trowel"], ["soil", "weeds", "beds", "lawn", "compost", "roots", "seedlings"]),
    "kitchen": (["saucepan", "skillet", "ladle"], ["stew", "sauce", "frying", "stove", "soup", "simmer", "gravy"]),
    "office": (["stapler", "binder", "pencil"], ["paper", "desk", "letters", "filing", "notes", "invoices", "ink"]),
    "cycling": (["saddle", "pedal", "helmet"], ["road", "riding", "bicycle", "racing", "trail", "commute", "gravel"]),
}
FILLERS = ["sturdy", "classic", "plain", "compact", "bright", "handy", "solid", "neat"]


def products(count=400, seed=0):
    random, rows = Random(seed), []
    for number in range(count):
        subject = random.choice(list(SUBJECTS))
        things, uses = SUBJECTS[subject]
        first, second = random.sample(uses, 2)
        title = f"The {random.choice(FILLERS)} {random.choice(things)} for {first} and {second}"
        maker = random.choice(["Alder", "Birch", "Cedar", "Dogwood"])
        rows.append({"sku": f"P{number:04}", "title": title, "brand": maker, "price": random.randrange(900) / 10})
        rows[-1]["department"] = subject
    return pd.DataFrame(rows)


def nonsense(random):
    return ["".join(random.choices("abdefgiklmnoprstu", k=6)) for _ in range(60)]


def tree(ontology):
    """For each label, those of its children in their order."""
    model = ontology.model
    return {label: [model.labels[each] for each in sorted(model.children[at])] for at, label in enumerate(model.labels)}


def columns_asked(ontology):
    return {condition.column for rule in ontology.model.rules for condition in rule}


def test_topics_recover_the_hidden_departments_and_are_defined_by_words():
    frame = products()
    ontology = ontostore.taxonomy(frame, ignore=["department"])
    model = ontology.model
    for subject in SUBJECTS:
        wanted = set(np.flatnonzero(frame.department == subject))
        found = (set(model.members(concept)) for concept in range(len(model.rules)))
        assert max(len(wanted & each) / len(wanted | each) for each in found) > 0.9
    for concept, rule in enumerate(model.rules):
        if words := [set(each.values) for each in rule if each.kind == "text"]:
            assert words[0].isdisjoint(["the", "for", "and", *FILLERS])
            has_them = [all(each & set(title.lower().split()) for each in words) for title in frame.title]
            assert model.members(concept).tolist() == np.flatnonzero(has_them).tolist()
    assert columns_asked(ontology) == {"title", "brand"}
    assert set(tree(ontology)["by brand"]) == {"Alder", "Birch", "Cedar", "Dogwood"}


def test_the_order_of_rows_has_no_effect_on_topics():
    frame = products(200).drop(columns="department")
    first, second = (ontostore.taxonomy(each).model for each in (frame, frame.sample(frac=1, random_state=1)))
    assert (first.rules, first.labels) == (second.rules, second.labels) and len(first.rules) > 4


def test_words_at_random_give_no_topics():
    random = Random(1)
    words = nonsense(random)
    frame = pd.DataFrame({"remark": [" ".join(random.sample(words, 7)) for _ in range(600)]})
    assert len(ontostore.taxonomy(frame, id="", recipe={"columns": {"remark": {"type": "text"}}}).concepts) == 1


def test_keywords_give_topics_where_the_titles_give_none():
    random = Random(2)
    themes = [[f"{theme} {letter}" for letter in "abcdefghijkl"] for theme in ("sea", "music", "law", "stars")]
    words = nonsense(random)
    rows = [
        {"summary": " ".join(random.sample(words, 7)), "keywords": "; ".join(random.sample(themes[row % 4], 3))}
        for row in range(400)
    ]
    ontology = ontostore.taxonomy(pd.DataFrame(rows), id="", recipe={"columns": {"summary": {"type": "text"}}})
    first = [ontology.model.rules[each] for each in ontology.model.children[0]]
    assert [len({tag.split()[0] for tag in rule[0].values}) for rule in first] == [1] * 4
    assert all(len(label) < 40 for label in ontology.labels)


def test_a_class_column_comes_first_with_the_kinds_that_its_titles_name():
    found = tree(ontostore.taxonomy(products()))
    assert set(found["everything"]) == {*SUBJECTS, "by brand"} and found["everything"][-1] == "by brand"
    assert {subject: set(found[subject]) for subject in SUBJECTS} == {
        subject: set(things) for subject, (things, _) in SUBJECTS.items()
    }


def test_kinds_are_found_where_a_title_names_its_thing_first():
    random = Random(3)
    kinds = {"Lácteos": ["Leche", "Queso", "Yogur"], "Panadería": ["Barra", "Bollo", "Torta"]}
    kinds |= {"Bebidas": ["Zumo", "Agua", "Refresco"], "Limpieza": ["Jabón", "Lejía", "Bayeta"]}
    traits = [f"{first}{second}" for first in ("mar", "sol", "val", "rio") for second in ("ano", "ero", "ino", "oso")]
    rows = [
        {"nombre": f"{random.choice(own)} {' '.join(random.sample(traits, 2))} de la casa", "categoría": name}
        for name, own in kinds.items()
        for _ in range(70)
    ]
    found = tree(ontostore.taxonomy(pd.DataFrame(rows), id=""))
    assert all(set(found[name]) == set(own) for name, own in kinds.items())


def test_the_sizes_of_one_product_are_no_kind():
    random, uses = Random(4), [word for _, own in SUBJECTS.values() for word in own]
    rows = [
        {"title": f"The {model} in size {size}", "about": about, "department": subject}
        for subject, (models, _) in SUBJECTS.items()
        for model in models
        for about in [" ".join(random.sample(uses, 14)) + "."]
        for size in range(20)
    ]
    recipe = {"columns": {"title": {"type": "text"}, "about": {"type": "text"}}}
    assert set(ontostore.taxonomy(pd.DataFrame(rows), id="", recipe=recipe).labels) == {"everything", *SUBJECTS}


def test_a_label_gets_one_concept_of_words_for_each_value():
    ontology = ontostore.taxonomy(products(), label="department")
    new = products(80, seed=1)
    assert len(ontology.concepts) == 5 and columns_asked(ontology) == {"title"}
    answers = ontology.classify_all(new.drop(columns="department"))
    assert np.mean([each.prediction for each in answers] == new.department) > 0.95


def test_a_label_of_several_tags_is_predicted_one_at_a_time():
    frame = products()
    frame["department"] += np.where(frame.index % 3, "", "; sale")
    answers = ontostore.taxonomy(frame, label="department").classify_all(products(40, 1).drop(columns="department"))
    assert {each.prediction for each in answers} == set(SUBJECTS)


def name_of(number):
    return f"{FILLERS[number % 8]}{FILLERS[number // 8 % 8]}{FILLERS[number // 64]}".capitalize()


def shelved(aisles, shelves):
    paths = [
        f"Home > {name_of(aisle)} > Shelf {name_of(aisle * shelves + shelf)}"
        for aisle in range(aisles)
        for shelf in range(shelves)
    ]
    return pd.DataFrame({"path": paths * 2, "price": np.arange(2 * len(paths)) % 17 + 0.5})


def test_paths_give_their_levels_without_one_that_all_share():
    ontology = ontostore.taxonomy(shelved(20, 4), id="")
    found = tree(ontology)
    assert set(found["everything"]) == set(map(name_of, range(20))) and len(found) == 101
    assert columns_asked(ontology) == {"path"} and not any("max_concepts" in note for note in ontology.notes)


@pytest.mark.parametrize(("aisles", "shelves", "size"), [(70, 3, 71), (10, 24, 59)])
def test_the_first_level_is_whole_and_a_long_second_one_is_cut_short(aisles, shelves, size):
    ontology = ontostore.taxonomy(shelved(aisles, shelves), id="")
    found = tree(ontology)
    assert len(found["everything"]) == aisles and len(found) == size
    assert {len(found[aisle]) for aisle in found["everything"]} <= {0, shelves}
    assert any("max_concepts" in note for note in ontology.notes)


def test_columns_that_nest_give_levels_by_their_names_and_not_their_codes():
    places = {"North": ["Fells", "Lakes"], "South": ["Downs", "Weald", "Coast"], "West": ["Moors", "Vales"]}
    pairs = [(region, district) for region, districts in places.items() for district in districts]
    rows = [
        {"area code": f"A{at}", "area": district, "land code": f"L{len(places[region])}{region[0]}", "land": region}
        for at, (region, district) in enumerate(pairs)
    ]
    frame = pd.DataFrame(rows * 6).assign(height=np.arange(42) * 7 % 40 + 0.5)
    ontology = ontostore.taxonomy(frame, id="")
    assert {region: set(tree(ontology)[region]) for region in places} == {k: set(v) for k, v in places.items()}
    assert columns_asked(ontology) == {"area", "land"}


def test_the_rows_outside_the_main_tree_are_counted():
    frame = products().drop(columns="title")
    frame.loc[:6, "department"] = None
    assert any(note.startswith("7 of the 400 objects are in no") for note in ontostore.taxonomy(frame).notes)


def test_a_split_that_would_repeat_under_each_sibling_stands_beside_them():
    random = Random(5)
    rows = [
        {
            "breed": breed,
            "sex": sex,
            "mass": random.gauss(mass + 14 * male, 0.3),
            "span": random.gauss(span + 9 * male, 0.2),
        }
        | {"tail": random.gauss(mass * span, 1)}
        for breed, mass, span in [("Dale", 10, 20), ("Fen", 25, 9), ("Moor", 40, 30)]
        for male, sex in enumerate(["hen", "cock"])
        for _ in range(50)
    ]
    ontology = ontostore.taxonomy(pd.DataFrame(rows))
    assert all(len(rule) == 1 for rule in ontology.model.rules if any(each.column == "sex" for each in rule))
    assert set(tree(ontology)["by sex"]) == {"hen", "cock"}


def test_intervals_stand_in_their_order_whatever_their_sizes():
    frame = pd.DataFrame({"age": [1] * 5 + [*range(20, 40)] * 2 + [*range(70, 90)]})
    ontology = ontostore.taxonomy(frame, id="", by=["age"], recipe={"columns": {"age": {"cuts": [10, 50]}}})
    assert tree(ontology)["everything"][:3] == ["age < 10", "age 10 to 49", "age ≥ 50"]


def test_a_name_in_two_roles_always_says_which_is_meant():
    random, people = Random(6), list(map(name_of, range(40)))
    casts = [[people[row % 3], *random.sample(people[3:], 2)] for row in range(60)]
    frame = pd.DataFrame({"cast": casts, "crew": [[people[20 + row % 20]] for row in range(60)]})
    labels = ontostore.taxonomy(frame, id="").labels
    assert f"cast: {people[0]}" in labels and all(label.startswith(("cast: ", "crew: ", "by ")) for label in labels[1:])


def test_empty_words_are_those_of_the_texts_own_language():
    english = empty_words(lambda word: {"the": 90, "with": 40, "die": 8}.get(word, 0))
    german = empty_words(lambda word: {"die": 90, "mit": 40, "the": 2}.get(word, 0))
    assert ("die" in english, "the" in english, "die" in german, "the" in german) == (False, True, True, False)
    assert not empty_words(lambda word: 0)


def test_by_a_text_gives_its_topics_and_not_its_words():
    ontology = ontostore.taxonomy(products(), by=["title"])
    assert len(tree(ontology)["everything"]) == len(SUBJECTS) and columns_asked(ontology) == {"title"}


def test_a_row_of_two_regions_puts_no_district_into_the_wrong_one():
    places = {"North": ["Fells", "Lakes"], "South": ["Downs", "Weald"], "West": ["Moors", "Vales"]}
    rows = [{"land": [land], "area": [area]} for land, areas in places.items() for area in areas] * 12
    rows.append({"land": ["North", "West"], "area": ["Lakes", "Moors"]})
    found = tree(ontostore.taxonomy(pd.DataFrame(rows), id=""))
    assert {land: sorted(found[land]) for land in places} == places
