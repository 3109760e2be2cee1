"""Text, paths and several labels in rules, lattices, stores and exports."""

import tomllib

import pandas as pd
import pytest
from rdflib import OWL, RDF, RDFS, Literal, URIRef

import ontostore
from ontostore import InputError
from ontostore.api.convert import draft_recipe
from ontostore.conditions.evaluation import known_levels
from ontostore.conditions.syntax import parse_rule, rule_text
from ontostore.model import table as tables
from ontostore.model.recipe import Recipe
from ontostore.store.soundness import flaws_of
from tests.export.reasoner import Derived, needs_java, profile_violations
from tests.export.test_proofs import ATTRIBUTE, BASE, iri, labelled
from tests.text import shop
from tests.text.shop import ASKED, RECIPE, SECRET


@pytest.fixture
def folder(tmp_path):
    with ontostore.connect(tmp_path / "store") as opened:
        yield opened


def labels(answer):
    return {concept.label for concept in answer.concepts}


def test_rules_ask_for_words_and_paths():
    table = shop.taxonomy().model.table
    for typed, meant in {
        "about=Steel|ÖL": "about=steel|öl",
        'path="Garden > Tools"': "path=Garden > Tools",
        "path=garden>tools & about=rake": "about=rake & path=Garden > Tools",
        "path=Garden/Tools|Garden / Tools / Spades": "path=Garden > Tools",
        "path=Home & Kitchen > Pans": 'path="Home & Kitchen > Pans"',
    }.items():
        assert rule_text(parse_rule(typed, table)) == rule_text(parse_rule(meant, table)) == meant
    for typed, complaint in {
        "about=stele": "no about word 'stele'. Did you mean 'steel'",
        "about=clay pot": "write about=clay & about=pot",
        "about=C++": "write about=c",
        "path=Garden > Tool": "Did you mean 'Garden > Tools'",
    }.items():
        with pytest.raises(InputError, match=complaint):
            parse_rule(typed, table)


def test_new_words_are_not_unseen_and_a_new_path_meets_its_known_part(folder):
    stored = shop.curated(folder, "shop")
    plain, wordy = (stored.classify({"about": text, "path": "Garden/Pots"}) for text in ("pot", "pot of marble"))
    assert (wordy.unseen, wordy.confidence) == ({}, plain.confidence)
    assert labels(stored.classify({"about": "x", "path": "garden/Hoses"})) == {"garden"}
    assert labels(stored.classify(["about=Rake", "about=steel", "path=Garden>Tools"])) == {"steel for soil", "garden"}
    assert len(stored.find(["about=Clay", "path=Garden"]).members) == 6


def test_a_lattice_takes_text_only_when_asked(folder):
    plain = folder.save("shop", shop.lattice(RECIPE))
    assert plain.schema.reasons == {"about": "text"}
    assert any('type = "text"' in note for note in shop.lattice(RECIPE).notes)
    assert [column.name for column in folder.add("shop", shop.rows(30, 32)).model.table.columns] == ["path"]
    assert {"path=Garden", "path=Garden > Tools", "path=Garden > Tools > Spades"} < set(plain.attributes)
    assert plain.classify(["path=garden/Tools"]).concepts == plain.classify({"path": "Garden/Tools"}).concepts

    asked = folder.save("words", shop.lattice())
    assert "about=steel" in asked.attributes and "about=for" not in asked.attributes
    assert len(asked.find(["about=Steel"]).members) == 18
    assert folder.add("words", shop.rows(30, 32).assign(about="marble")).attributes == asked.attributes


def test_a_printed_recipe_asks_a_lattice_for_nothing_more():
    table = shop.rows(0, 480).assign(maker=[f"maker {chr(97 + n % 120 // 10)}{chr(97 + n % 10)}x" for n in range(480)])
    recipe = tomllib.loads(draft_recipe(table, Recipe(), None))
    plain = ontostore.build(table)
    assert plain.schema.reasons == {"about": "text", "maker": "120 different values"}
    assert ontostore.build(table, recipe=recipe).concepts == plain.concepts
    assert ontostore.taxonomy(table, recipe=recipe).concepts == ontostore.taxonomy(table).concepts


def test_a_filter_on_words_and_paths_holds_for_later_rows(folder):
    knowledge = {"sets": {"wanted": {"about": ["Steel"], "path": "Garden/Tools"}}, "keep_rows": ["wanted"]}
    assert folder.save("shop", shop.lattice(RECIPE | {"knowledge": knowledge})).counts.objects == 12
    later = folder.add("shop", shop.rows(30, 35))
    assert later.counts.objects == 14
    assert not any(name.startswith("about=") for name in later.attributes)


def test_a_lattice_predicts_one_of_several_labels():
    lattice = shop.lattice()
    answer = lattice.classify({"about": "clay pot for herbs", "path": "Garden/Pots"})
    assert answer.prediction == "outdoor"
    assert lattice.model.label_counts(lattice.model.members(0)) == {"outdoor": 18, "metal": 18, "indoor": 12}
    assert "metal: about=steel" in lattice.labels
    score = lattice.holdout(0.3)
    assert (score.accuracy, {each.label for each in score.labels}) == (1, {"indoor", "metal", "outdoor"})
    assert {rule.conclusion[0] for rule in lattice.rules(then="use")} == {"use=indoor", "use=metal", "use=outdoor"}


def cells(ontology):
    table = ontology.model.table
    return {name: [each.text(each.values[row]) for each in table.with_label] for row, name in enumerate(table.objects)}


def test_text_and_paths_survive_every_change(store, name, tmp_path):
    first = shop.curated(store, name)
    store.add(name, shop.rows(30, 33))
    store.remove(name, ["item0"])
    table = shop.rows(1, 34)
    table.loc[0, "about"] = "A wooden broom"
    updated = store.update(name, table.iloc[::-1])
    assert "1 row added, 1 corrected and 0 removed." in updated.notes
    assert cells(updated) == cells(shop.taxonomy(table))
    assert first.diff(updated).added == []
    store.save(f"{name}-other", shop.taxonomy(shop.rows(32, 40)))
    merged = store.merge(name, f"{name}-other", name=name)
    assert cells(merged) == cells(shop.taxonomy(pd.concat([table, shop.rows(34, 40)])))
    assert len(merged.find(["for soil"]).members) == 22
    assert store.check(name).problems == []
    store.dump(name, tmp_path / "shop.dump")
    with ontostore.connect(tmp_path / "other") as other:
        other.restore(tmp_path / "shop.dump")
        assert (cells(other.get(name)), other.get(name).concepts) == (cells(merged), merged.concepts)


def test_small_jobs_search_no_stored_text(folder, monkeypatch):
    folder.save("shop", shop.taxonomy(shop.rows(0, 500)))
    folder.curate("shop").add("for soil", "about=spade|rake|pot")
    searched, words_in = [], tables.words_in
    monkeypatch.setattr(tables, "words_in", lambda text: searched.append(text) or words_in(text))
    with ontostore.connect(folder.location) as afresh:
        assert labels(afresh.get("shop").classify({"about": "a rake"})) == {"for soil"}
        assert searched == ["a rake"]
        stored = afresh.get("shop")
    (condition,) = known = known_levels(stored.model.table.columns[0])
    known[condition] = known[condition][1:]
    assert "rows that it lists" in next(flaws_of(stored.header, stored.model))


@pytest.mark.parametrize("kind", ["taxonomy", "lattice", "approximate"])
def test_text_leaves_only_when_asked(folder, run, tmp_path, kind):
    made = getattr(ontostore, "build" if kind == "lattice" else kind)(shop.rows(), id="name", recipe=ASKED)
    assert any("'about' is stored" in note for note in made.notes)
    folder.save("shop", made)
    for command, file in [
        (["export", "--as", "owl"], "a.ttl"),
        (["export", "--as", "skos"], "b.ttl"),
        (["convert", "--rows"], "c.csv"),
        (["export"], "d.csv"),
        (["draw"], "e.svg"),
    ]:
        run(*command, "shop", "-o", tmp_path / file)
        assert SECRET.lower() not in (tmp_path / file).read_text("utf-8").lower()
        if file < "d":
            run(*command, "shop", "--text", "-o", tmp_path / file)
            assert f"Ask {SECRET} 7 about" in (tmp_path / file).read_text("utf-8")


@needs_java
def test_a_reasoner_follows_rules_on_words_and_paths(folder, tmp_path):
    taxonomy = shop.curated(folder, "shop")
    taxonomy.export(tmp_path / "shop.owl", text=True)
    assert profile_violations(tmp_path / "shop.owl") == [[]]

    graph, classes = taxonomy.to_rdflib("owl", base_iri=BASE), set(map(iri, taxonomy.concepts))
    assert {*graph.objects(URIRef(f"{BASE}object/item0"), URIRef(f"{BASE}column/use"))} == {
        *map(Literal, ("metal", "outdoor"))
    }
    for concept in classes:
        graph.remove((concept, RDFS.subClassOf, None))
        graph.remove((None, RDF.type, concept))
    new = URIRef(f"{BASE}new")
    graph.add((new, RDF.type, OWL.NamedIndividual))
    for name in ("about=pot", "about=steel", "path=Garden > Tools"):
        graph.add((new, RDF.type, labelled(graph, name, *ATTRIBUTE)))
    answers = {URIRef(f"{BASE}object/{name}"): taxonomy.classify_object(name) for name in taxonomy.model.objects[:5]}
    answers[new] = taxonomy.classify({"about": "A steel pot", "path": "Garden/Tools/Cans"})
    derived = Derived(graph)
    assert derived.covers(classes) == {(URIRef(BASE + one), URIRef(BASE + other)) for one, other in taxonomy.covers}
    for individual, answer in answers.items():
        assert derived.most_specific(individual, classes) == set(map(iri, answer.concepts))


def test_neo4j_links_nodes_with_text_paths_and_several_labels(neo4j_store, driver, name):
    nodes = shop.rows().assign(use=lambda table: table["use"].str.split(";")).to_dict("records")
    driver.execute_query("UNWIND $rows AS row CREATE (n:Ware {shop: $name}) SET n += row", rows=nodes, name=name)
    query = ontostore.Cypher(f"MATCH (n:Ware {{shop: '{name}'}}) RETURN n", source=neo4j_store)
    made = ontostore.taxonomy(query, id="name", label="use", ignore=["shop"], recipe=ASKED, max_concepts=1)
    neo4j_store.save(name, made, link=True)
    neo4j_store.curate(name).add("steel tools", "about=steel & path=Garden/Tools")
    driver.execute_query("MATCH (n:Ware {shop: $name, name: 'item0'}) SET n.about = 'A wooden spade'", name=name)
    neo4j_store.update(name)
    linked = "MATCH (n:Ware {shop: $name})-[:IN_CONCEPT]->({label: 'steel tools'}) RETURN count(n)"
    assert driver.execute_query(linked, name=name).records[0][0] == 11
