"""Space files and crisp ontologies."""

import json
import re

import pandas as pd
import pytest
from rdflib import Graph

import ontostore
from ontostore.read.vocabulary.rdf import RdfFile
from tests.approximate import definitions as plain
from tests.conftest import EXAMPLES

PREFIXES = """
@prefix : <urn:paint:> . @prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
"""
OWL = """:Red a owl:Class ; rdfs:subClassOf :Warm . :Warm owl:equivalentClass :Hot . :Unused a owl:Class .
:Gold a owl:Class ; rdfs:label "Golden"@en, "Doré"@fr . :r a :Red ; rdfs:label "pure red" . :dr a :Red . :or a :Hot .
:g a :Gold ."""
SKOS = """:Red a skos:Concept . :Warm skos:narrower :Red ; skos:broader :Hot . :Hot skos:broader :Warm .
:Gold a skos:Concept ; skos:prefLabel "Golden" . :r dct:subject :Red . :dr dct:subject :Red . :or dct:subject :Hot .
:g dct:subject :Gold ."""
XML = '<?xml version="1.0"?><!DOCTYPE r [{}]><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">{}</rdf:RDF>'


def read_rdf(path):
    return RdfFile(path, path.suffix).given()


@pytest.mark.parametrize("text", [OWL, SKOS])
@pytest.mark.parametrize("syntax", ["ttl turtle", "nt nt", "owl xml", "owl turtle", "rdf pretty-xml", "jsonld json-ld"])
def test_a_crisp_ontology_with_a_space(tmp_path, text, syntax):
    suffix, format = syntax.split()
    Graph().parse(data=PREFIXES + text).serialize(path := tmp_path / f"paint.{suffix}", format, encoding="utf-8")
    concepts = ontostore.approximate(path, space=EXAMPLES / "colours.json", strict=False).concepts
    assert {each.label: (len(each.lower), len(each.upper)) for each in concepts} == {
        "everything": (6, 6),
        "Hot / Warm": (3, 3),
        "Red": (1, 3),
        "Golden": (0, 3),
        "nothing": (0, 0),
    }


def test_a_table_as_the_space_lets_rows_be_classified(store, name):
    frame = pd.DataFrame({"name": list("abcdef"), "x": [1.1, 1.2, 1.3, 8.1, 8.2, 8.3]})
    ontology = ontostore.approximate({"sets": {"low": list("abc")}}, space=frame, id="name")
    assert [concept.label for concept in store.save(name, ontology).classify({"x": 1.25}).concepts] == ["low"]
    with pytest.raises(ontostore.InputError, match="lacks a member"):
        ontostore.approximate({"sets": {"low": ["z"]}}, space=frame, id="name")


def test_a_lattice_is_approximated_by_its_own_rows():
    lattice = ontostore.build(EXAMPLES / "animals.csv")
    model = ontostore.approximate(lattice, strict=False).model
    extents = [frozenset(concept.extent) for concept in lattice.concepts]
    assert set(plain.pairs_of(model)) == plain.ontology(plain.space_of(model), extents)


def test_reading_rdf_opens_no_other_file(tmp_path):
    (context := tmp_path / "context.jsonld").write_text('{"@context": {"@vocab": "urn:paint:"}}')
    (other := tmp_path / "other.ttl").write_text(PREFIXES + ":y a :Red .")
    uri = context.as_uri()
    documents = [{"@context": uri}, {"@graph": [{"@context": [{}, uri]}]}, {"@context": {"@import": uri}}]
    for document in [*documents, {"@context": {"x": {"@id": "urn:x", "@context": uri}}}]:
        (path := tmp_path / "a.jsonld").write_text(json.dumps(document))
        with pytest.raises(ontostore.InputError, match="nothing is ever fetched"):
            read_rdf(path)
    for entities in (f'<!ENTITY e SYSTEM "{other.as_uri()}">', '<!ENTITY a "x"><!ENTITY e "&a;&a;">'):
        (path := tmp_path / "a.rdf").write_text(XML.format(entities, "&e;"))
        with pytest.raises(ontostore.InputError, match="XML entity"):
            read_rdf(path)
    (path := tmp_path / "a.ttl").write_text(
        f"{PREFIXES} :o owl:imports <{other.as_uri()}> . :r a :Red . :Red a owl:Class ."
    )
    assert read_rdf(path).objects == ["r"]


def test_json_ld_in_a_named_graph(tmp_path):
    nodes = [{"@id": "urn:Red", "@type": "http://www.w3.org/2002/07/owl#Class"}, {"@id": "urn:r", "@type": "urn:Red"}]
    (path := tmp_path / "a.jsonld").write_text(json.dumps({"@id": "urn:paint", "@graph": nodes}))
    assert read_rdf(path).objects == ["r"]


def test_entities_may_abbreviate_namespaces(tmp_path):
    body = "".join(
        f'<rdf:Description rdf:about="#{node}"><rdf:type rdf:resource="{kind}"/></rdf:Description>'
        for node, kind in (("Red", "&owl;Class"), ("r", "#Red"))
    )
    (path := tmp_path / "a.owl").write_text(XML.format('<!ENTITY owl "http://www.w3.org/2002/07/owl#">', body))
    assert (read_rdf(path).names, read_rdf(path).objects) == (["Red"], ["r"])


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("a.json", "{", "not valid JSON"),
        ("a.json", "[" * 100_000, "not valid JSON"),
        ("a.json", "[1]", "A space file is"),
        ("a.json", "{}", "no objects"),
        ("a.json", '{"objects": ["a"]}', "says nothing"),
        ("a.json", '{"neighbors": {}}', "Did you mean 'neighbours'"),
        ("a.json", '{"neighbours": {"red": ["rde"]}}', "Did you mean 'red'"),
        ("a.json", '{"neighbours": {"a": [], "a": []}}', "'a' twice"),
        ("a.json", '{"neighbours": {"a": [], " a": []}}', "'a' twice"),
        ("a.json", '{"neighbours": {"a": "a"}}', "Expected `array`"),
        ("a.json", '{"neighbours": {"a": []}, "sets": {"s": ["b"]}}', "in the set 's'"),
        ("a.json", '{"objects": ["a"], "pairs": {"p": {"lower": ["a"], "upper": []}}}', "not in its upper set"),
        ("a.ttl", "not turtle", "not valid RDF"),
        ("a.rdf", "<?xml version='1.0'?><open>", "not valid RDF"),
        ("a.jsonld", "5", "a.jsonld"),
        ("a.ttl", PREFIXES + ":A a owl:Class .", "with members"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files(tmp_path, file, text, message):
    (tmp_path / file).write_text(text)
    with pytest.raises(ontostore.InputError, match=re.escape(message)):
        ontostore.approximate(tmp_path / file)


def test_a_source_without_objects_is_refused(tmp_path):
    path = tmp_path / "empty.cxt"
    path.write_text("B\n\n0\n2\n\nm\nn\n")
    for source in (path, ontostore.build(path)):
        with pytest.raises(ontostore.InputError, match="no objects to approximate"):
            ontostore.approximate(source)
