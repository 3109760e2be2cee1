"""Whatever terms an RDF source uses, its export is OWL 2 DL."""

import pytest
from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, XSD, Graph, Literal, Namespace, URIRef

import ontostore
from ontostore.model import rdf_terms
from tests.export import samples
from tests.export.reasoner import Derived, needs_java, profile_violations

EX = Namespace("http://example.org/shelf#")
PREFIXES = {"": EX, "dct": DCTERMS, "owl": OWL, "rdf": RDF, "rdfs": RDFS, "skos": SKOS, "xsd": XSD}
# What is said of each individual, with # for a digit that varies.
ANNOTATIONS = 'dct:creator :p#; dct:license :l#; dct:title "t#"; skos:note "n#"; skos:exactMatch :m#'
DATES = ':bought "202#-03-01"^^xsd:date'
OTHERS = [
    ':year "199#"^^xsd:gYear; :lasts "P#D"^^xsd:duration; :opens "0#:00:00"^^xsd:time; :code "c#"^^:Code',
    ':pages "many#"^^xsd:integer; :range xsd:t#; :sign "a\\u0001#"',
]


def shelf(tmp_path, said, kind=":Book"):
    lines = [f"@prefix {prefix}: <{iri}> ." for prefix, iri in PREFIXES.items()]
    lines += [f":b{n} a {kind}; :genre :g{n % 2}; {said.replace('#', str(n % 3 + 1))} ." for n in range(18)]
    (path := tmp_path / "shelf.ttl").write_text("\n".join(lines), "utf-8")
    return path


@needs_java
def test_the_files_are_owl_2_dl(tmp_path):
    files = []
    sources = [*((said, ":Book") for said in (ANNOTATIONS, DATES, *OTHERS)), (":size :s#", "rdf:Property")]
    with ontostore.connect() as store:
        for said, kind in sources:
            for learn in (ontostore.build, ontostore.taxonomy, ontostore.approximate):
                stored = store.save(name := f"s{len(files)}", learn(shelf(tmp_path, said, kind), class_=kind))
                store.curate(name).edit(stored.concepts[0].id, note="Mine", match="urn:example:same")
                files.append(tmp_path / f"{name}.owl")
                store.get(name).export(files[-1], creator="Ann", licence="https://example.org/licence")
                datatypes = {getattr(each, "datatype", None) for each in Graph().parse(files[-1]).objects()}
                assert datatypes <= {None, XSD.decimal, XSD.dateTime}, said
    assert profile_violations(*files) == [[]] * len(files)


def test_our_annotations_give_way_to_the_sources_data(tmp_path):
    graph = ontostore.build(shelf(tmp_path, ANNOTATIONS), class_="Book").to_rdflib(creator="Ann")
    assert list(graph.objects(DCTERMS.creator, RDF.type)) == [OWL.ObjectProperty]
    assert (EX.b0, DCTERMS.creator, EX.p1) in graph
    header = graph.value(None, RDF.type, OWL.Ontology)
    assert graph.value(header, URIRef(f"{rdf_terms.NAMESPACE}creator")) == Literal("Ann")


@needs_java
def test_a_reasoner_places_individuals_by_their_dates(tmp_path):
    recipe = {"columns": {"bought": {"cuts": ["2022-03-01"]}}}
    lattice = ontostore.build(shelf(tmp_path, DATES), class_="Book", recipe=recipe)
    graph = lattice.to_rdflib(base_iri="urn:example:")
    extents = {URIRef(f"urn:example:{each.id}"): set(each.extent) for each in lattice.concepts if each.size}
    assert len(extents) == 9
    for concept in extents:
        graph.remove((None, RDF.type, concept))
    derived = Derived(graph)
    for concept, extent in extents.items():
        assert {name for name in lattice.model.objects if concept in derived.classes_above(EX[name])} == extent


@pytest.mark.parametrize("extension", samples.SYNTAXES)
def test_a_line_break_in_a_sources_value_is_kept(tmp_path, extension):
    ontostore.build(shelf(tmp_path, ':place "row\\r\\n#"'), class_="Book").export(out := tmp_path / f"out.{extension}")
    assert Graph().parse(out, format=samples.SYNTAXES[extension]).value(EX.b0, EX.place) == Literal("row\r\n1")
