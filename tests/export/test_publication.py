"""An export is fit to publish: its header, labels, IRIs and bytes."""

import difflib
import io
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef
from rdflib.compare import isomorphic
from rdflib.namespace import is_ncname

import ontostore
from ontostore.api.exports import describe_concept
from ontostore.errors import InputError
from ontostore.export.iris import Iris
from ontostore.model.publication import Publication, checked_scheme, is_iri
from tests.conftest import EXAMPLES
from tests.export import samples

FORMS = ["owl", "skos"]


def written(ontology, form: str, syntax: str, **options) -> bytes:
    stream = io.BytesIO()
    ontology.export(stream, form, format=syntax, **options)
    return stream.getvalue()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("sample", [samples.pruned, samples.clusters, samples.space])
def test_every_syntax_holds_the_same_graph(sample, form, tmp_path, monkeypatch):
    monkeypatch.setattr("rdflib.NORMALIZE_LITERALS", False)
    ontology = sample(tmp_path)
    options = {"base_iri": "https://example.org/é?a=1&b='2'#", "title": 'A "<title>"\nover\\two lines'}
    graph = ontology.to_rdflib(form, **options)
    for extension, syntax in samples.SYNTAXES.items():
        parsed = Graph().parse(data=written(ontology, form, extension, **options), format=syntax)
        assert isomorphic(parsed, graph), extension


@pytest.mark.parametrize("shape", [(0, 0), (0, 2), (2, 0), (1, 1)])
@pytest.mark.parametrize("form", FORMS)
def test_the_least_contexts_keep_their_top(shape, form):
    graph = Graph().parse(data=written(ontostore.build(np.ones(shape, bool)), form, "ttl"))
    assert len(list(graph.subjects(SKOS.definition))) == 1


@pytest.mark.parametrize("form", FORMS)
def test_the_header(store, name, form):
    for _ in range(2):
        saved = store.save(name, ontostore.build(EXAMPLES / "animals.csv"))
    licence = "https://creativecommons.org/licenses/by/4.0/"
    graph = saved.to_rdflib(
        form, base_iri="https://example.org/zoo#", title="Tiere", creator="Zoo", licence=licence, lang="de"
    )
    assert (
        dict(graph.predicate_objects(URIRef("https://example.org/zoo"))).items()
        >= {
            RDF.type: OWL.Ontology if form == "owl" else SKOS.ConceptScheme,
            DCTERMS.title: Literal("Tiere", lang="de"),
            DCTERMS.creator: Literal("Zoo"),
            DCTERMS.license: URIRef(licence),
            OWL.versionIRI: URIRef("https://example.org/zoo/version/2"),
            OWL.priorVersion: URIRef("https://example.org/zoo/version/1"),
        }.items()
    )
    assert Literal("covering=fur ∧ gives_milk", lang="de") in graph.objects(None, SKOS.definition)
    first = store.get(f"{name}@1").to_rdflib(form)
    assert first.value(URIRef(f"urn:ontostore:{name}"), OWL.versionIRI) == URIRef(f"urn:ontostore:{name}:version/1")
    assert (None, OWL.priorVersion, None) not in first


@pytest.mark.parametrize(
    ("lang", "curated", "expected"),
    [
        (None, {}, {("everything", "en")}),
        (None, {"de": "alles"}, {("everything", "en"), ("alles", "de")}),
        (None, {"": "all"}, {("all", "en")}),
        (None, {"": "all", "EN": "any"}, {("all", "en")}),
        ("pt-BR", {"pt-br": "tudo", "en": "all"}, {("tudo", "pt-BR"), ("all", "en")}),
    ],
)
def test_a_curated_name_takes_the_place_of_ours_in_its_language(tmp_path, lang, curated, expected):
    stored = ontostore.connect().save("x", samples.context(tmp_path))
    id = stored.concepts[0].id
    top = URIRef(f"urn:ontostore:x:{id}")
    for tag, text in curated.items():
        stored.label(id, text, lang=tag)
    for form, label in (("owl", RDFS.label), ("skos", SKOS.prefLabel)):
        graph = stored.to_rdflib(form, lang=lang)
        assert set(graph.objects(top, label)) == {Literal(text, lang=tag) for text, tag in expected}
        assert ((top, SKOS.altLabel, None) in graph) == (("everything", "en") not in expected)


@pytest.mark.parametrize(("form", "syntax"), [("owl", "nt"), ("skos", "nt"), ("csv", "csv")])
@pytest.mark.parametrize("sample", [samples.mixed, samples.clusters, samples.space])
def test_without_individuals_no_object_is_named(sample, form, syntax, tmp_path):
    ontology = sample(tmp_path)
    names = [name for name in ("O'Neil", "日本", "Zoë", "fay", "bo b", "gus") if name in str(ontology.model.objects)]
    whole, bare = (written(ontology, form, syntax, individuals=wanted).decode() for wanted in (True, False))
    assert names
    assert all(name in whole and name not in bare for name in names)
    assert "object/" not in bare


def test_without_individuals_a_given_name_does_not_tell_a_members():
    table = pd.DataFrame({"name": ["Zoë", "Gus", "Fay"], "age": [5.5, 6.5, 70.5]})
    sets = {"sets": {"Zoë and friends": ["Zoë", "Gus"], "elders": ["Fay"]}}
    ontology = ontostore.approximate(sets, space=table, id="name", recipe={"similarity": {"nearest": 1}})
    bare = written(ontology, "skos", "nt", individuals=False).decode()
    assert "elders" in bare
    assert "Zoë" not in bare


@settings(derandomize=True, max_examples=60)
@given(st.sets(st.text(" ._-/%20é\"'#=1a日", min_size=1, max_size=4), max_size=30))
def test_distinct_names_give_distinct_valid_iris(names):
    iris = Iris(ontostore.build(np.eye(2, dtype=bool)).outline(Publication("zoo")))
    made = [make(name) for name in names for make in (iris.object, iris.attribute, iris.column)]
    assert len(set(made)) == len(made)
    assert all(is_iri(iri) and iri.count("/") == 1 and not iri.endswith(("/.", "/..")) for iri in made)
    assert all(is_ncname(iris.column(name).partition("/")[2]) for name in names)


@pytest.mark.parametrize(
    "options",
    [{"base_iri": iri} for iri in ("zoo", "http://a b/", "http://a/> <b", "http://a/[b]/", "http://a:b/", "a:b#c#")]
    + [{"lang": tag} for tag in ('en"', "en-x", "en-a", "de-toolongsubtag", "en-US-GB")],
)
def test_what_would_break_the_syntax_is_refused(options):
    with pytest.raises(InputError, match="such as"):
        checked_scheme(options)


_EXPORT_ALL = """
import hashlib, io, sys, ontostore
with ontostore.connect() as store:
    for stored in store.versions(sys.argv[1]):
        for form, syntax in [("csv", "csv"), *((f, s) for f in ("owl", "skos") for s in sys.argv[2:])]:
            stream = io.BytesIO()
            stored.export(stream, form, format=syntax)
            print(hashlib.sha256(stream.getvalue()).hexdigest())
"""


def test_a_version_gives_the_same_bytes_in_any_store_and_process(store, name, tmp_path):
    """Each engine is compared with an embedded store of its own, and so with the other."""
    digests = []
    with ontostore.connect(tmp_path / "other") as other:
        for sample in samples.ALL:
            store.save(name, sample(tmp_path))
            other.save(name, sample(tmp_path))
    for seed, where in enumerate((os.environ["ONTOSTORE_STORE"], str(tmp_path / "other"))):
        environment = {**os.environ, "PYTHONHASHSEED": str(seed), "ONTOSTORE_STORE": where}
        command = [sys.executable, "-c", _EXPORT_ALL, name, *samples.SYNTAXES]
        digests.append(subprocess.run(command, env=environment, capture_output=True, check=True).stdout.split())
    assert digests[0] == digests[1]
    assert len(set(digests[0])) == 9 * len(samples.ALL)


@pytest.mark.parametrize("syntax", samples.SYNTAXES)
@pytest.mark.parametrize("form", FORMS)
def test_a_small_change_gives_a_small_diff(form, syntax, tmp_path):
    """Rows in another order change nothing, and a row like an earlier one changes only its own lines."""
    header, *rows = (EXAMPLES / "animals.csv").read_text().splitlines()
    texts = []
    for lines in (rows, rows[::-1], [*rows, "fox,fur,no,no,no,yes,4"]):
        (tmp_path / "animals.csv").write_text("\n".join([header, *lines]))
        lattice = ontostore.build(tmp_path / "animals.csv", recipe={"columns": {"weight_kg": {"cuts": [2, 100]}}})
        texts.append(written(lattice, form, syntax).decode().splitlines())
    assert texts[0] == texts[1]
    changes = [line for line in difflib.unified_diff(texts[0], texts[2], n=0) if line[0] in "+-"][2:]
    assert 0 < len(changes) <= 8
    assert all(line.startswith("+") for line in changes)


@pytest.mark.parametrize("syntax", ["turtle", "json-ld"])
@pytest.mark.parametrize("sample", [samples.context, samples.space])
def test_one_concept_is_described_as_in_the_whole(sample, syntax, tmp_path):
    ontology = sample(tmp_path)
    whole = ontology.to_rdflib("skos")
    for concept in ontology.concepts:
        part = Graph().parse(data=describe_concept(ontology, concept.id, syntax.replace("-", "")), format=syntax)
        (subject,) = set(part.subjects())
        assert subject.endswith(concept.id)
        if samples.members(concept):
            assert set(part) == set(whole.triples((subject, None, None)))


def test_a_publication_and_a_spreadsheet_need_no_rdflib():
    check = "import sys, ontostore.export.spreadsheet; sys.exit('rdflib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_a_licence_that_is_no_proper_iri_is_text(tmp_path):
    graph = samples.context(tmp_path).to_rdflib(
        "skos", licence="https://example.org/[1]", base_iri="http://[::1]:80/é/"
    )
    assert list(graph.objects(None, DCTERMS.license)) == [Literal("https://example.org/[1]")]


def test_the_last_moment_of_9999_is_exported():
    frame = pd.DataFrame({"until": ["2020-01-01 10:00:00", "2021-01-01 10:00:00", "9999-12-31 23:59:59.999999"]})
    assert b"9999-12-31T23:59:59.999+00:00" in written(ontostore.build(frame, id=""), "owl", "ttl")
