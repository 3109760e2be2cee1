import shutil

import pytest
from rdflib import DCTERMS, OWL, RDF, SKOS, Graph, Literal

from tests.conftest import EXAMPLES


@pytest.fixture(autouse=True)
def _animals(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLES / "animals.csv", tmp_path)
    run("build", "animals.csv")


def test_with_no_option_owl_goes_to_standard_output(run):
    outcome = run("export", "animals")
    assert (None, RDF.type, OWL.Ontology) in Graph().parse(data=outcome.out, format="turtle")
    assert outcome.err == ""
    assert run("export", "animals", "--format", "jsonld", "-o", "-").out.startswith('{"@context"')


@pytest.mark.parametrize("file", ["a.ttl", "a.nt", "a.owl", "a.rdf", "a.jsonld"])
def test_the_extension_names_the_syntax(run, file):
    options = ["--base-iri", "https://example.org/a", "--title", "Tiere", "--lang", "de", "--license", "CC0-1.0"]
    outcome = run("export", "animals", "--as", "skos", "-o", file, "--no-individuals", *options)
    graph = Graph().parse(file)
    assert f"{len(set(graph.subjects(RDF.type, SKOS.Concept)))} concepts, without the empty bottom" in outcome.err
    assert all(subject.startswith("https://example.org/a") for subject in graph.subjects())
    assert {Literal("Tiere", lang="de"), Literal("CC0-1.0")} <= set(graph.objects())
    assert (None, DCTERMS.subject, None) not in graph


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["-o", "out.txt"], "Use .ttl, .nt"),
        (["-o", "out"], "without an extension"),
        (["--as", "skos", "-o", "out.csv"], "or the form csv"),
        (["--as", "csv", "-o", "out.ttl"], "Use .csv"),
        (["--as", "obo", "-o", "out.ttl"], "Choose from owl, skos, csv"),
        (["--base-iri", "my zoo", "-o", "out.ttl"], "not an absolute IRI"),
        (["-o", "nowhere/out.ttl"], "folder does not exist"),
    ],
)
def test_wrong_use_writes_nothing(run, tmp_path, words, message):
    assert message in run("export", "animals", *words, status=2).err
    assert not list(tmp_path.glob("out*"))


def test_the_input_is_never_overwritten(run, tmp_path):
    table = tmp_path / "animals.csv"
    for content in (table.read_text(), table.read_text() + "fox,fur,no,no,no,yes,4\n"):
        table.write_text(content)
        assert "made from" in run("export", "animals", "-o", table, status=2).err
        assert table.read_text() == content
    (tmp_path / "site").mkdir()
    for _ in range(2):
        run("export", "animals", "-o", "site/animals.csv")
