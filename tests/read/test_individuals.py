"""Rows from RDF, what exports make of them, and lists of very many tags."""

import random

import pandas as pd
import pytest
from rdflib import OWL, RDF, RDFS, SKOS, Graph, Literal, Namespace, URIRef

import ontostore
from ontostore import InputError
from tests.export.reasoner import Derived, needs_java

EX = Namespace("http://example.org/zoo#")
PREFIXES = f"@prefix : <{EX}> . @prefix rdfs: <{RDFS}> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n"
TOOLS = f"""@prefix : <urn:example:l:> . @prefix skos: <{SKOS}> . @prefix dct: <http://purl.org/dc/terms/> .
:t a skos:Concept; skos:prefLabel "Werkzeug"@de, "tool"@en, "outil"@fr; skos:altLabel "Gerät"@de .
:s a skos:Concept; skos:broader :t; skos:prefLabel "Säge"@de, "saw"@en-GB, "scie"@fr .
:d a skos:Concept; skos:broader :t; skos:prefLabel "Bohrer"@de, "perceuse"@fr .
:p a skos:Concept; skos:prefLabel "Farbe"@de, "paint"@en .
:i1 dct:subject :s; skos:prefLabel "Fuchsschwanz"@de . :i2 dct:subject :d . :i3 dct:subject :p . :i4 dct:subject :t .
"""


def zoo(path, numbers=range(24), more=""):
    lines = [PREFIXES, ':Bird rdfs:subClassOf :Animal . :sea rdfs:label "Meer"@de . :rock :weight 3e0 .', more]
    for n in numbers:
        bird = n % 2 == 0
        lines.append(
            f':a{n} a {":Bird" if bird else ":Animal"}; rdfs:label "Tier {n}"@de, "beast {n // 2}"@en; '
            f":weight {1 + n / 8 if bird else 50 + n}e0; :legs {2 if bird else 4}; :flies {str(n % 4 == 0).lower()}; "
            f':born "20{10 + n}-03-01T00:00:00+00:00"^^xsd:dateTime; :coat "{"Federn" if bird else "Fell"}"@de; '
            f":livesIn {':sea' if bird else ':wood'}; :eats {':fish, :seeds' if n % 3 else ':grass'}; :nest [] ."
        )
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


@pytest.mark.parametrize("asked", [str(EX.Animal), ":Animal", "Animal"])
def test_individuals_are_rows(tmp_path, asked):
    table = ontostore.build(zoo(tmp_path / "zoo.ttl"), class_=asked).model.table
    assert table.schema.kinds == {
        **{"born": "date", "flies": "cross", "legs": "number", "weight": "number"},
        **{"coat": "category", "livesIn": "category", "eats": "tags", "type": "tags"},
    }
    assert (len(table.objects), table.objects[0]) == (24, "beast 0 (a0)")
    assert next(each.words for each in table.columns if each.name == "livesIn") == ("Meer", "wood")


@pytest.mark.parametrize("learn", [ontostore.build, ontostore.taxonomy, ontostore.approximate])
@pytest.mark.parametrize("syntax", ["ttl", "rdf", "jsonld"])
def test_an_export_adds_only_classes_to_its_source(tmp_path, learn, syntax):
    source = Graph().parse(zoo(tmp_path / "zoo.ttl"))
    learn(tmp_path / "zoo.ttl", class_="Animal").export(tmp_path / f"out.{syntax}", "owl")
    export = Graph().parse(tmp_path / f"out.{syntax}")
    about_theirs = {triple for triple in export if triple[0].startswith(EX)}
    assert {predicate for _, predicate, _ in about_theirs - set(source)} == {RDF.type}
    assert about_theirs >= {each for each in source.triples((EX.a4, None, None)) if each[1] != EX.nest}
    assert not {OWL.FunctionalProperty} & set(export.objects(EX.weight, RDF.type))
    if learn is ontostore.build:
        assert (None, OWL.hasValue, EX.fish) in export
        assert (None, OWL.equivalentClass, EX.Bird) in export
        assert set(export.objects(None, OWL.onProperty)) <= set(source.predicates())


@needs_java
def test_a_reasoner_places_the_sources_other_individuals(tmp_path):
    text = zoo(tmp_path / "zoo.ttl").read_text("utf-8")
    (path := tmp_path / "zoo.ttl").write_text(text.replace("; :nest []", ""), "utf-8")
    with ontostore.connect() as store:
        stored = store.save("zoo", ontostore.build(path, class_="Animal", min_support=6))
        (more := tmp_path / "more.ttl").write_text(
            f"{PREFIXES} :new a :Bird, :Animal; :weight 1.5e0; :eats :fish, :seeds; :livesIn :sea; :flies true .",
            "utf-8",
        )
        iris = {URIRef(f"urn:ontostore:zoo:{id}") for id in stored.model.ids[: stored.model.empty_bottom]}
        derived = Derived(stored.to_rdflib().parse(path).parse(more))
        expected = {URIRef(f"urn:ontostore:zoo:{each.id}") for each in stored.classify_all(more)[0].concepts}
    assert derived.most_specific(EX.new, iris) == expected
    assert not derived.classes_above(EX.rock) & iris


def test_later_rows_keep_their_iris_and_names(tmp_path, run):
    run("taxonomy", zoo(tmp_path / "zoo.ttl"), "--class", EX.Animal)
    run("add", "zoo", zoo(tmp_path / "more.ttl", [30], ":a30 :eats :kelp ."))
    changed = zoo(tmp_path / "all.ttl", [*range(1, 24), 30, 31], ':a30 :eats :kelp . :wood rdfs:label "Wald" .')
    assert "1 row added, 0 corrected and 1 removed" in run("update", "zoo", changed).err
    with ontostore.connect() as store:
        store.add("zoo", [{"individual": "typed", "livesIn": "cave", "weight": 2}])
        owl, skos = (store.get("zoo").to_rdflib(form) for form in ("owl", "skos"))
    assert {(EX.a30, EX.eats, EX.kelp), (EX.a31, EX.livesIn, EX.wood)} <= set(owl)
    assert (EX.a0, None, None) not in owl
    assert "urn:ontostore:zoo:value/livesIn/cave" in map(str, owl.objects(None, EX.livesIn))
    assert (EX.a31, RDFS.label, Literal("Tier 31", lang="de")) in skos


def test_a_class_must_be_named_and_exist(tmp_path):
    path = zoo(tmp_path / "zoo.ttl")
    for options, message in [
        ({}, "class_"),
        ({"class_": f"{EX}Animl"}, "Did you mean"),
        ({"class_": "Bird", "id": ""}, "never"),
    ]:
        with pytest.raises(InputError, match=message):
            ontostore.build(path, **options)
    with pytest.raises(InputError, match="for RDF files"):
        ontostore.build(pd.DataFrame({"a": [1, 2]}), class_="Animal")
    (tmp_path / "remote.jsonld").write_text('{"@context": "http://example.invalid/context"}')
    with pytest.raises(InputError, match="nothing is ever fetched"):
        ontostore.build(tmp_path / "remote.jsonld", class_="Animal")


@pytest.mark.parametrize(("form", "label"), [("skos", SKOS.prefLabel), ("owl", RDFS.label)])
@pytest.mark.parametrize("lang", [None, "de"])
def test_labels_keep_their_languages(tmp_path, form, label, lang):
    (path := tmp_path / "tools.ttl").write_text(TOOLS, encoding="utf-8")
    given = {each for each in Graph().parse(path).objects() if isinstance(each, Literal)}
    with ontostore.connect() as store:
        export = store.save("tools", ontostore.approximate(path)).to_rdflib(form, lang=lang)
    written = {each for name in (label, RDFS.label, SKOS.altLabel) for each in export.objects(None, name)}
    assert {each for each in written if str(each) in map(str, given)} == given


def test_a_source_may_change_its_labels_but_not_a_curators(tmp_path):
    (path := tmp_path / "tools.ttl").write_text(TOOLS, encoding="utf-8")
    with ontostore.connect() as store:
        store.save("tools", ontostore.approximate(path)).label("tool", "Hardware")
        path.write_text(TOOLS.replace('"paint"', '"lacquer"'), encoding="utf-8")
        assert {"lacquer", "Hardware"} <= set(store.save("tools", ontostore.approximate(path)).labels)


def test_thousands_of_tags_each_give_an_attribute():
    rng = random.Random(0)
    roles = [[f"a rather long permission {role}.{n}" for n in range(size)] for role, size in enumerate([5000, 60, 60])]
    rows = [
        {"user": f"u{n}", "may": [*roles[n % 3], f"own {n}"], "keys": [rng.getrandbits(60) for _ in range(4)]}
        for n in range(30)
    ]
    with ontostore.connect() as store:
        lattice = store.save("users", ontostore.build(pd.DataFrame(rows)))
        assert (len(lattice.attributes), lattice.schema.ignored) == (5150, ("keys",))
        added = store.add("users", [{"user": "new", "may": ["own 3", "own 99"]}])
    assert set(added.attributes) - set(lattice.attributes) == {"may=own 99"}
    assert sorted(ontostore.taxonomy(pd.DataFrame(rows)).model.sizes)[-4:] == [10, 10, 10, 30]
