"""Thesaurus tools find nothing wrong, and we read back what we wrote."""

import logging

import pytest
import skosify
from rdflib import DCTERMS, OWL, RDF, RDFS, SKOS, Graph, Literal, URIRef

import ontostore
from tests.export import samples

# The integrity conditions of the SKOS Reference, by their numbers there, then what a thesaurus should also keep to.
FAULTS = {
    "S9 scheme and concept": "?x a skos:ConceptScheme, skos:Concept",
    "S9 scheme with a match": "?x a skos:ConceptScheme; skos:exactMatch|skos:closeMatch|skos:broadMatch ?y",
    "S13 label in two roles": """?x ?role ?label; ?other ?label FILTER(?role != ?other)
        VALUES ?role {skos:prefLabel skos:altLabel} VALUES ?other {skos:altLabel skos:hiddenLabel}""",
    "S14 two preferred labels": "?x skos:prefLabel ?a, ?b FILTER(?a != ?b && lcase(lang(?a)) = lcase(lang(?b)))",
    "S27 related and broader": "?x skos:related ?y; skos:broader+ ?y",
    "S37 collection and concept": "?x a skos:Collection, ?kind VALUES ?kind {skos:Concept skos:ConceptScheme}",
    "S46 clashing matches": "?x skos:exactMatch ?y; skos:broadMatch|skos:relatedMatch ?y",
    "cycle": "?x skos:broader ?y . ?y skos:broader* ?x",
    "no inverse": """{?x skos:broader ?y FILTER NOT EXISTS {?y skos:narrower ?x}}
        UNION {?y skos:narrower ?x FILTER NOT EXISTS {?x skos:broader ?y}}""",
    "undescribed": """?x skos:broader|skos:narrower|skos:hasTopConcept ?y
        FILTER NOT EXISTS {?y a skos:Concept; skos:prefLabel ?l; skos:definition ?d; skos:inScheme ?s}""",
    "top with a parent": "?x skos:topConceptOf ?s; skos:broader ?y",
    "loose concept": "?x a skos:Concept FILTER NOT EXISTS {?x skos:broader|skos:topConceptOf ?y}",
    "untagged": "?x skos:prefLabel|skos:altLabel|skos:definition ?text FILTER(lang(?text) = '')",
    "shared label": "?x skos:prefLabel ?label . ?y skos:prefLabel ?label FILTER(?x != ?y)",
}


def faults(graph: Graph) -> set[str]:
    return {name for name, pattern in FAULTS.items() if graph.query(f"ASK {{{pattern}}}", initNs={"skos": SKOS})}


def skosify_findings(graph: Graph, caplog) -> tuple[list[str], set]:
    """What Skosify warns of, and the triples that it adds or removes."""
    caplog.clear()
    with caplog.at_level(logging.WARNING):
        repaired = skosify.skosify(graph + Graph(), break_cycles=True, eliminate_redundancy=True, narrower=True)
    return caplog.messages, set(repaired) ^ set(graph)


@pytest.mark.parametrize("sample", [samples.context, samples.mixed, samples.clusters, samples.space, samples.taxonomy])
def test_no_check_finds_anything(stored, sample, tmp_path, caplog):
    ontology = stored(sample)
    first = ontology.concepts[1]
    for text, lang in (("mine", None), ("my own", "en"), (first.label, "de")):
        ontology.label(first.id, text, lang=lang)
    ontology.export(tmp_path / "out.ttl", "skos")
    graph = Graph().parse(tmp_path / "out.ttl")
    assert faults(graph) == set()
    assert skosify_findings(graph, caplog) == ([], set())


def test_the_checks_do_find_faults(tmp_path, caplog):
    graph = samples.context(tmp_path).to_rdflib("skos")
    top = graph.value(None, SKOS.topConceptOf, URIRef("urn:ontostore:ontology"))
    graph.add((top, SKOS.prefLabel, Literal("all", lang="en")))
    graph.add((top, SKOS.broader, graph.value(top, SKOS.narrower)))
    assert faults(graph) == {"S14 two preferred labels", "cycle", "no inverse", "top with a parent"}
    assert all(skosify_findings(graph, caplog))


@pytest.mark.parametrize("sample", samples.ALL)
def test_the_scheme_has_the_covers_and_indexes_the_objects(sample, tmp_path):
    ontology = sample(tmp_path)
    graph = ontology.to_rdflib("skos")
    concepts = {concept.id: concept for concept in ontology.concepts if samples.members(concept)}
    if ontology.kind == "taxonomy":  # Its top is the scheme.
        del concepts[ontology.concepts[0].id]
    assert {iri[-32:] for iri in graph.subjects(RDF.type, SKOS.Concept)} == set(concepts)
    broader = {(child[-32:], parent[-32:]) for child, parent in graph.subject_objects(SKOS.broader)}
    assert broader == {cover for cover in ontology.covers if set(cover) <= concepts.keys()}
    for iri in graph.subjects(RDF.type, SKOS.Concept):
        below = graph.transitive_objects(iri, SKOS.narrower)
        indexed = {member for concept in below for member in graph.subjects(DCTERMS.subject, concept)}
        assert len(indexed) == concepts[iri[-32:]].size


@pytest.mark.parametrize("extension", samples.SYNTAXES)
@pytest.mark.parametrize("form", ["owl", "skos"])
@pytest.mark.parametrize("sample", [samples.context, samples.mixed, samples.clusters])
def test_an_export_reads_back_with_the_same_hierarchy(sample, form, extension, tmp_path):
    def hierarchy(ontology):
        sets = {c.id: frozenset(c.lower if c.extent is None else c.extent) for c in ontology.concepts}
        return set(sets.values()) - {frozenset()}, {(sets[a], sets[b]) for a, b in ontology.covers if sets[a]}

    ontology = sample(tmp_path)
    ontology.export(tmp_path / f"out.{extension}", form)
    again = ontostore.approximate(tmp_path / f"out.{extension}", strict=False)
    assert all(concept.lower == concept.upper for concept in again.concepts)
    assert hierarchy(again) == hierarchy(ontology)


def test_a_curated_taxonomy_has_its_top_concepts_and_nothing_to_repair(stored, store, caplog):
    curator = store.curate(name := stored(samples.taxonomy).name)
    curator.add("bright", "colours=red|green", synonyms="vivid", definition="Red or green.")
    curator.add("red", "colours=red")
    curator.retire("red", replaced_by="bright")
    taxonomy = store.get(name)
    graph, top = taxonomy.to_rdflib("skos"), taxonomy.concepts[0].id
    tops = {iri[-32:] for iri in graph.objects(None, SKOS.hasTopConcept)}
    assert tops == {child for child, parent in taxonomy.covers if parent == top}
    assert top not in graph.serialize()
    assert faults(graph) == set()
    assert skosify_findings(graph, caplog) == ([], set())


def test_the_top_may_have_matches(stored, store):
    taxonomy = stored(samples.taxonomy)
    curator, top = store.curate(taxonomy.name), taxonomy.concepts[0].id
    curator.edit(
        top, match="urn:example:a", close_match=["urn:example:a", "urn:example:b"], broad_match="urn:example:c"
    )
    graph = store.get(taxonomy.name).to_rdflib("skos")
    scheme = graph.value(None, RDF.type, SKOS.ConceptScheme)
    assert faults(graph) == set()
    assert set(graph.objects(scheme, RDFS.seeAlso)) == {URIRef(f"urn:example:{each}") for each in "abc"}


def test_retired_concepts_have_labels_of_their_own(stored, store):
    curator = store.curate(name := stored(samples.taxonomy).name)
    ids = []
    for label, where in (("x", "colours=red"), ("X", "legs=4"), ("y", "colours=green"), ("z", "can fly=no")):
        ids.append(curator.add(label, where).concept.id)
        curator.retire(label)
    curator.add("obsolete y", "colours=red|green")
    for form, label in (("skos", SKOS.prefLabel), ("owl", RDFS.label)):
        graph = store.get(name).to_rdflib(form)
        assert [str(graph.value(URIRef(f"urn:ontostore:{name}:{id}"), label)) for id in ids] == [
            *(f"obsolete {text} ({id[:8]})" for text, id in zip("xXy", ids, strict=False)),
            "obsolete z",
        ]


def test_both_classes_of_a_lost_approximate_concept_have_their_own_label(stored, tmp_path):
    stored(samples.clusters)
    graph = stored(samples.space).to_rdflib("owl")
    labels = [graph.value(each, RDFS.label) for each in graph.subjects(OWL.deprecated)]
    assert len(set(labels)) == len(labels) > 0
    assert sum(label.startswith("obsolete possibly ") for label in labels) * 2 == len(labels)
