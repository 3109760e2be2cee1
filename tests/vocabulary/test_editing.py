"""Concepts without rules beside those with one, against a plain model of what each edit means."""

import random

import networkx as nx
import pandas as pd
import pytest
from rdflib import OWL, RDF, RDFS, Graph, Literal, URIRef

import ontostore
from ontostore import InputError
from ontostore.errors import ConfirmationError
from ontostore.model.rdf_terms import AUXILIARY
from tests.conftest import EXAMPLES
from tests.export.reasoner import Derived, needs_java, profile_violations
from tests.export.test_proofs import describe
from tests.vocabulary.samples import GARDEN, ONTOLOGY, SHOP, members, parents, shop, written

VALUES = {"colour": ["red", "green", "blue"], "shape": ["round", "flat"], "size": [1, 5, 9, 20, 40]}


def random_rows(chance, count):
    return [{"name": f"o{n}", **{column: chance.choice(own) for column, own in VALUES.items()}} for n in range(count)]


class Plain:
    """The definitions of the manual, by sets. A rule is a set of values, which all must be there."""

    def __init__(self, labels):
        self.stated, self.rules, self.filed = {label: set() for label in labels}, {}, {label: set() for label in labels}

    def order(self):
        links = nx.DiGraph([(low, high) for low, own in self.stated.items() for high in (*own, "everything")])
        links.add_edges_from(
            (low, high) for low in self.rules for high in self.rules if self.rules[high] < self.rules[low]
        )
        return links

    def holding(self, row):
        own = {label for label, rule in self.rules.items() if rule <= set(row.values())}
        own |= {label for label, names in self.filed.items() if row.get("name") in names}
        return own.union({"everything"}, *(nx.descendants(self.order(), each) for each in own))

    def most_specific(self, row):
        own = self.holding(row)
        return own.difference(*(nx.descendants(self.order(), each) for each in own))


def mixed(store, name, chance, source, steps):
    """A stored taxonomy after random edits, with its plain model and its rows."""
    rows, imported = random_rows(chance, 30), store.save(name, ontostore.import_(source))
    store.add(name, pd.DataFrame(rows))
    plain, curator = Plain(imported.labels[1:]), store.curate(name)
    plain.stated = {label: own - {"everything"} for label, own in parents(imported).items() if own}
    for step in range(steps):
        labels, before = sorted(plain.stated), (dict(plain.stated), dict(plain.rules))
        one, others, kind = chance.choice(labels), chance.sample(labels, chance.randint(1, 2)), chance.randrange(4)
        asked = {
            column: chance.choice(VALUES[column]) for column in chance.sample(["colour", "shape"], chance.randint(1, 2))
        }
        if kind == 0:
            plain.stated[f"c{step}"], plain.filed[f"c{step}"] = {one}, set()
            curator.add(f"c{step}", under=one)
        elif kind == 1:
            plain.filed[one].add(row := chance.choice(rows)["name"])
            curator.file([row], one)
        elif kind == 2 or set(asked.values()) not in plain.rules.values():
            if kind == 2:
                plain.stated[one] = set(others)
            else:
                plain.rules[one] = set(asked.values())
            where = [f"{column}={value}" for column, value in asked.items()]
            act, given = (curator.move, {"under": others}) if kind == 2 else (curator.edit, {"where": where})
            if nx.is_directed_acyclic_graph(plain.order()):
                act(one, **given)
            else:
                plain.stated, plain.rules = before
                with pytest.raises(InputError, match="circle"):
                    act(one, **given)
    return store.get(name), plain, rows


@pytest.mark.parametrize("seed", range(3))
def test_order_members_and_answers_follow_the_definitions(seed, store, name):
    stored, plain, rows = mixed(store, name, chance := random.Random(seed), GARDEN, 24)
    covers = nx.transitive_reduction(plain.order())
    assert parents(stored) == {label: set(covers[label]) for label in covers}
    assert members(stored) == {label: {row["name"] for row in rows if label in plain.holding(row)} for label in covers}
    new = [row | {"name": "new"} for row in random_rows(chance, 6)]
    for row, in_bulk in zip(new, stored.classify_all(new), strict=True):
        assert {each.label for each in stored.classify(row).concepts} == plain.most_specific(row)
        assert {each.label for each in in_bulk.concepts} == plain.most_specific(row)
    for row in rows[:6]:
        assert {each.label for each in stored.classify_object(row["name"]).concepts} == plain.most_specific(row)
    assert store.check().problems == []


def test_the_printed_query_places_a_row_as_classify_does(neo4j_store, driver, name):
    _, plain, _ = mixed(neo4j_store, name, chance := random.Random(5), GARDEN, 24)
    for row in (row | {"name": "new"} for row in random_rows(chance, 8)):
        found = driver.execute_query(neo4j_store.cypher(name), name=name, row=row).records
        assert {each["label"] for each in found} == plain.most_specific(row)


@needs_java
@pytest.mark.parametrize("source", ["skos", "owl"])
def test_a_reasoner_places_new_individuals_where_classify_does(source, tmp_path):
    plain_owl = ONTOLOGY.replace("owl:disjointWith :Cheese ;", "")  # Random edits may contradict that.
    path = GARDEN if source == "skos" else written(tmp_path, "x.ttl", plain_owl)
    with ontostore.connect(tmp_path / "store") as store:
        stored, _, rows = mixed(store, "x", chance := random.Random(1), path, 30)
        store.curate("x").add("big and round", ["size>=9", "shape=round"])
        (stored := store.get("x")).export(tmp_path / "out.owl", "owl")
        graph, new = Graph().parse(tmp_path / "out.owl"), random_rows(chance, 15)
        for number, row in enumerate(new):
            del row["name"]
            describe(graph, URIRef(f"urn:new:{number}"), row)
        derived, classes = Derived(graph), {URIRef(each.iri) for each in stored.concepts[1:]}
        answers = {URIRef(f"urn:new:{number}"): stored.classify(row) for number, row in enumerate(new)}
        answers |= {
            URIRef(f"urn:ontostore:x:object/{row['name']}"): stored.classify_object(row["name"]) for row in rows
        }
        for individual, answer in answers.items():
            assert derived.most_specific(individual, classes) == {
                URIRef(each.iri) for each in answer.concepts if each.iri
            }
        assert len({answer.concepts[0].id for answer in answers.values()}) > 3
        equivalent = {
            str(graph.value(each, RDFS.label)) for each in graph.subjects(OWL.equivalentClass) if each in classes
        }
        assert "big and round" in equivalent and not equivalent & set(ontostore.import_(path).labels)
        assert (None, URIRef(AUXILIARY), Literal("rule")) in graph and (None, RDF.type, OWL.NamedIndividual) in graph
    assert profile_violations(tmp_path / "out.owl") == [[]]


def test_every_command_works_on_a_vocabulary(location, run, name, tmp_path):
    run("import", GARDEN, "--name", name)
    (tmp_path / "rows.csv").write_text(
        "title,price,topic\nLemon basil in a pot,3,Basil\nSteel spade,30,2.1\nA gnome,12,\n"
    )
    for words in (["show"], ["review"], ["draw", "-o", tmp_path / "a.svg"], ["export", "--as", "owl"], ["check"]):
        run(words[0], name, *words[1:])
    assert (
        run("classify", name, "--row", "text=two trowels", "--json").json["suggestions"][0]["label"] == "Digging tools"
    )
    run("add", name, tmp_path / "rows.csv", "--filed-in", "topic")
    run("curate", "add", name, "Ornaments", "--under", "Equipment")
    run("curate", "file", name, "A gnome", "--in", "Ornaments")
    assert "was under 'Equipment'" in run("curate", "move", name, "Ornaments", "--under", "everything").out
    shown = {each["label"]: each for each in run("show", name, "--json").json["concepts"]}
    assert (shown["Ornaments"]["rule"], shown["Ornaments"]["extent"], shown["Basil"]["iri"]) == (
        None,
        ["A gnome"],
        "https://example.org/garden/basil",
    )
    assert run("find", name, "--has", "Plants", "--json").json["members"] == ["Lemon basil in a pot"]
    assert "Ornaments" in run("diff", f"{name}@1", name).out
    query = "MATCH (t:Term {ontology: $ontology})-[:LATEST]->(c:Concept) WHERE '1.1.1' IN t.notations "
    query += "RETURN t.label AS label, t.iri AS iri, t.labels AS labels, c.size AS size"
    run("curate", "edit", name, "Basil", "--label", "Königskraut", "--lang", "de")
    with ontostore.connect(location) as store:
        assert store.get(name).query(query) == [
            {"label": "Basil", "iri": "https://example.org/garden/basil", "labels": ["Königskraut", "Basil"], "size": 1}
        ]
    for words in (
        ["rules"],
        ["recipe"],
        ["bounds", "--set", "A gnome"],
        ["update", "--relearn"],
        ["draw", "-o", tmp_path / "a.svg"],
        ["archive"],
    ):
        run(words[0], name, *words[1:])
    run("approximate", name)
    run("merge", f"{name}@2", name, "--name", f"{name}-both")
    run("remove", name, "A gnome")
    run("revert", f"{name}@1")
    run("check")
    run("drop", name, "--yes")


def test_the_spreadsheet_adds_moves_retires_and_brings_back(store, name, tmp_path):
    store.save(name, ontostore.import_(GARDEN)).export(path := tmp_path / "concepts.csv")
    assert store.curate(name).import_(path).changes.curated == []
    sheet = pd.read_csv(path, dtype=str, keep_default_na=False).set_index("label", drop=False)
    sheet.loc["Mint", ["parents", "related"]] = ["Teas | Herbs", "Teas"]
    sheet.loc["Watering", ["retired", "replaced by"]] = ["yes", "Equipment"]
    sheet.loc["Scythes", ["retired", "replaced by"]] = ""
    sheet.loc["Plants", "label"] = "Flora"
    sheet.loc["new"] = dict.fromkeys(sheet.columns, "") | {"label": "Teas", "parents": "Flora", "notations": "1.3"}
    sheet.to_csv(path, index=False)
    assert store.curate(name).import_(path).version == 2
    above, concepts = parents(stored := store.get(name)), {each.label: each for each in stored.concepts}
    assert (above["Mint"], above["Teas"], above["Scythes"]) == ({"Teas", "Herbs"}, {"Flora"}, {"everything"})
    assert "Watering" not in above and concepts["Teas"].related == [concepts["Mint"].id]
    assert concepts["Flora"].names == {"en": "Flora", "de": "Pflanzen"}
    assert store.curate(name).import_(path).version == 2  # The same file again changes nothing.


def test_a_rule_may_name_a_value_that_no_row_has_once_that_is_confirmed(run, tmp_path):
    run("taxonomy", EXAMPLES / "instruments.csv")
    adding = "curate", "add", "instruments", "electronic", "--where", "action=waved"
    assert "--yes" in run(*adding, status=2).err
    run(*adding, "--yes")
    assert (
        run("classify", "instruments", "--row", "action=waved", "--json").json["concepts"][0]["label"] == "electronic"
    )
    with ontostore.connect() as store, pytest.raises(ConfirmationError):
        store.curate("instruments").edit("electronic", where="action=wavd")


def test_a_learnt_concept_comes_back_with_its_rule_and_id(tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        first = store.save("i", ontostore.taxonomy(EXAMPLES / "instruments.csv"))
        store.curate("i").retire("bowed")
        store.curate("i").retire("bowed", undo=True)
        assert set(store.get("i").covers) == set(first.covers) and members(store.get("i")) == members(first)


def test_relearning_grows_concepts_below_made_ones_and_changes_none_of_those(tmp_path):
    rows = pd.read_csv(EXAMPLES / "instruments.csv")
    rows["shelf"] = ["Strings" if each == "strings" else "Others" for each in rows["sound_source"]]
    with ontostore.connect(tmp_path / "store") as store:
        store.save("i", ontostore.import_(rows, filed_in="shelf"))
        store.curate("i").add("Empty", under="Strings")
        before = members(store.get("i"))
        later = store.update("i", relearn=True)
        grown = {label: own for label, own in parents(later).items() if label not in before}
        assert len(grown) > 2 and "everything" not in set().union(*grown.values())
        assert {label: own for label, own in members(later).items() if label in before} == before
        assert set(store.update("i", relearn=True).covers) == set(later.covers) and store.check().problems == []


def test_only_siblings_need_different_labels_where_concepts_go_by_paths(tmp_path):
    with ontostore.connect(tmp_path / "store") as store:
        store.save("s", shop())
        store.curate("s").add("Herbs", under="Seeds")
        with pytest.raises(InputError, match="called 'Herbs' already"):
            store.curate("s").add("Herbs", under="Plants")
        with pytest.raises(InputError, match="Plants > Herbs"):
            store.curate("s").file("Sweet basil seeds", "Herbs")
        assert store.curate("s").file("Sweet basil seeds", "Seeds > Herbs").joined == ["Sweet basil seeds"]
        assert (
            "Sweet basil seeds"
            in store.save("s", ontostore.import_(SHOP, filed_in="category")).find(["Seeds > Herbs"]).members
        )
