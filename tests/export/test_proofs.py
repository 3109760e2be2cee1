"""A reasoner agrees with what is stored, from both engines."""

import random
from datetime import datetime
from decimal import Decimal

import pytest
from rdflib import OWL, RDF, RDFS, Graph, Literal, URIRef

from ontostore.model import rdf_terms
from tests.export import samples
from tests.export.reasoner import Derived, needs_java, profile_violations
from tests.export.samples import KIND, SIZE

pytestmark = needs_java

BASE = "https://example.org/sample/"
ATTRIBUTE = (URIRef(rdf_terms.AUXILIARY), Literal("attribute"))

# On each cut, just beside it, and far outside all that was seen. None is a missing value.
VALUES = {
    SIZE: [-100, Decimal("0.09999"), Decimal("0.1"), Decimal("11.999"), 12, 10**15, None],
    KIND: ["a b", "a_b", "a/b", "<&>\\", "never seen", None],
    "grade": ["low", "fair", "high", "top", None],
    "colours": [["red"], ["bleu é"], ["red", "green"], ["red", "green", "bleu é"], None],
    "seen": [datetime(1900, 1, 1), datetime(2021, 2, 28, 23, 59, 59), datetime(2021, 3, 1), None],
    "legs": [0, 2, Decimal("4.00"), 3, None],
    "can fly": [True, False, None],
}


def iri(concept) -> URIRef:
    return URIRef(BASE + concept.id)


def labelled(graph: Graph, text: str, *kind) -> URIRef:
    (found,) = (subject for subject in graph.subjects(*kind) if str(graph.value(subject, RDFS.label)) == text)
    return found


def describe(graph: Graph, individual: URIRef, row: dict) -> None:
    """Assert a row's values and nothing else, as the manual tells a user to."""
    graph.add((individual, RDF.type, OWL.NamedIndividual))
    for column, value in row.items():
        if isinstance(value, bool | list):
            for attribute in [f"{column}={tag}" for tag in value] if isinstance(value, list) else [column] * value:
                graph.add((individual, RDF.type, labelled(graph, attribute, *ATTRIBUTE)))
        else:
            literal = Literal(datetime.fromisoformat(f"{value}Z") if isinstance(value, datetime) else value)
            graph.add((individual, labelled(graph, column, RDF.type, OWL.DatatypeProperty), literal))


def new_rows(lattice) -> list[dict]:
    chance = random.Random(0)
    values = VALUES if lattice.model.table else dict.fromkeys(lattice.attributes, (True, False))
    rows = [{column: chance.choice(choices) for column, choices in values.items()} for _ in range(40)]
    return [row for row in ({c: value for c, value in row.items() if value is not None} for row in rows) if row]


@pytest.mark.parametrize("sample", [samples.context, samples.mixed, samples.pruned])
def test_the_definitions_alone_give_the_hierarchy_and_place_every_individual(stored, sample):
    lattice = stored(sample)
    concepts = [concept for concept in lattice.concepts if concept.size]
    classes = set(map(iri, concepts))
    graph = lattice.to_rdflib("owl", base_iri=BASE)
    covers = {(URIRef(BASE + child), URIRef(BASE + parent)) for child, parent in lattice.covers}
    covers = {cover for cover in covers if cover[0] in classes}
    assert set(graph.subject_objects(RDFS.subClassOf)) == covers

    objects = {name: labelled(graph, name, RDF.type, OWL.NamedIndividual) for name in lattice.model.objects}
    asserted = {name: set(graph.objects(member, RDF.type)) & classes for name, member in objects.items()}
    graph.remove((None, RDFS.subClassOf, None))
    for concept in classes:
        graph.remove((None, RDF.type, concept))
    rows = {URIRef(f"{BASE}new/{number}"): row for number, row in enumerate(new_rows(lattice))}
    for individual, row in rows.items():
        describe(graph, individual, row)

    # Most of the new rows are combinations that no stored row has, and the reasoner raises if one is inconsistent.
    derived = Derived(graph)
    assert derived.covers(classes) == covers
    for name, member in objects.items():
        assert derived.classes_above(member) & classes == {iri(c) for c in concepts if name in c.extent}
        assert derived.most_specific(member, classes) == asserted[name]
    records = [{c: ";".join(v) if isinstance(v, list) else v for c, v in row.items()} for row in rows.values()]
    answers = lattice.classify_all(records)
    for individual, answer in zip(rows, answers, strict=True):
        if all(concept.size for concept in answer.concepts):
            assert derived.most_specific(individual, classes) == set(map(iri, answer.concepts)), rows[individual]
        else:
            assert derived.classes_above(individual) >= classes  # It is in the empty bottom, which is not exported.
    assert len({frozenset(map(iri, answer.concepts)) for answer in answers}) > 5


@pytest.mark.parametrize("sample", [samples.clusters, samples.space])
def test_all_certain_and_possible_members_follow(stored, sample):
    ontology = stored(sample)
    concepts = [concept for concept in ontology.concepts if concept.upper]
    graph = ontology.to_rdflib("owl", base_iri=BASE)
    uppers = dict(graph.subject_objects(URIRef(rdf_terms.UPPER)))
    assert set(uppers) == set(map(iri, concepts))
    assert any(concept.lower != concept.upper for concept in concepts)

    derived = Derived(graph)
    for name in ontology.model.objects:
        classes = derived.classes_above(labelled(graph, name, RDF.type, OWL.NamedIndividual))
        assert classes & set(uppers) == {iri(c) for c in concepts if name in c.lower}
        assert classes & set(uppers.values()) == {uppers[iri(c)] for c in concepts if name in c.upper}
    covers = {(URIRef(BASE + child), URIRef(BASE + parent)) for child, parent in ontology.covers}
    assert derived.covers(set(uppers)) == {cover for cover in covers if cover[0] in uppers}


def test_the_whole_export_is_consistent_and_two_values_in_one_column_are_not(tmp_path):
    from owlready2 import OwlReadyInconsistentOntologyError

    graph = samples.mixed(tmp_path).to_rdflib("owl", base_iri=BASE)
    member = labelled(graph, "Zoë", RDF.type, OWL.NamedIndividual)
    assert labelled(graph, "grade≥high", *ATTRIBUTE) in Derived(graph).classes_above(member)
    describe(graph, member, {"grade": "low"})
    with pytest.raises(OwlReadyInconsistentOntologyError):
        Derived(graph)


def test_the_files_are_owl_2_dl(stored, tmp_path):
    files = []
    for sample in (samples.context, samples.mixed, samples.clusters, samples.space):
        ontology = stored(sample)
        ontology.label(ontology.concepts[1].id, "Käse", lang="de")
        files.append(tmp_path / f"{sample.__name__}.owl")
        ontology.export(files[-1], "owl", creator="The zoo", licence="https://example.org/licence", title="All")
    # The check must be able to fail: here one class is a datatype too.
    broken = Graph().parse(files[1])
    broken.add((broken.value(None, *ATTRIBUTE), RDF.type, RDFS.Datatype))
    broken.serialize(tmp_path / "broken.owl", format="xml")
    *ours, others = profile_violations(*files, tmp_path / "broken.owl")
    assert ours == [[]] * len(files)
    assert others


def test_a_taxonomys_rules_alone_give_its_hierarchy_and_place_new_individuals(stored, store, tmp_path):
    curator = store.curate(name := stored(samples.taxonomy).name)
    for label, where in {
        "grounded": "can fly=no",
        "small and grounded": ["can fly=no", f"{SIZE}<12"],
        "flier": "can fly=yes",
        "warm": "colours=red|green",
        "both": ["colours=red", "colours=green"],
        "recent and good": ["seen>=2021-03-01", "grade=high|top"],
        "to retire": "legs=4",
    }.items():
        curator.add(label, where, match="https://example.org/elsewhere")
    curator.retire("to retire", replaced_by="flier")
    taxonomy = store.get(name)
    taxonomy.export(tmp_path / "taxonomy.owl")
    assert profile_violations(tmp_path / "taxonomy.owl") == [[]]

    graph, classes = taxonomy.to_rdflib("owl", base_iri=BASE, individuals=False), set(map(iri, taxonomy.concepts))
    graph.remove((None, RDFS.subClassOf, None))
    rows = {URIRef(f"{BASE}new/{number}"): row for number, row in enumerate(new_rows(taxonomy))}
    for individual, row in rows.items():
        tags = [tag for tag in row.get("colours", ()) if f"colours={tag}" in taxonomy.attributes]
        describe(graph, individual, row | {"colours": tags})
        if row.get("can fly") is False:
            graph.add((individual, RDF.type, labelled(graph, "can fly=no", *ATTRIBUTE)))
    derived = Derived(graph)
    assert derived.covers(classes) == {
        (URIRef(BASE + child), URIRef(BASE + parent)) for child, parent in taxonomy.covers
    }
    answers = taxonomy.classify_all([row | {"colours": ";".join(row.get("colours", ()))} for row in rows.values()])
    assert [derived.most_specific(each, classes) for each in rows] == [set(map(iri, each.concepts)) for each in answers]
    assert {"grounded", "small and grounded", "both"} <= {each.label for one in answers for each in one.concepts}
