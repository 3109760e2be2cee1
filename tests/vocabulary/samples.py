"""Small files with the oddities of real ones, and comparing what comes back."""

import logging
import warnings

from rdflib import BNode, Graph, Namespace
from rdflib.compare import to_canonical_graph

import ontostore
from tests.conftest import EXAMPLES

GARDEN, SHOP = EXAMPLES / "garden.ttl", EXAMPLES / "shop.csv"
G, X = Namespace("https://example.org/garden/"), Namespace("http://example.org/x/")

PREFIXES = """
@prefix : <http://example.org/x/> . @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> . @prefix dct: <http://purl.org/dc/terms/> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
"""

THESAURUS = r"""
:one a skos:ConceptScheme ; dct:title "One"@en ; skos:hasTopConcept :animals ; owl:imports <http://example.invalid/o> .
:two a skos:ConceptScheme ; skos:hasTopConcept :pets .
:animals a skos:Concept ; skos:prefLabel "Animals"@en, "Tiere"@de ; skos:topConceptOf :one ; skos:inScheme :one ;
  skos:narrower :cats, :birds .
:pets a skos:Concept ; skos:prefLabel "Pets"@en, "Haustiere"@de ; skos:topConceptOf :two ; skos:narrower :cats .
:cats a skos:Concept ; skos:prefLabel "Cats"@en-GB, "Cats"@en, "Katzen"@de ; skos:broader :animals, :pets ;
  skos:inScheme :one ; skos:notation "007"^^:code ; skos:hiddenLabel "katz"@de ; skos:related :birds ;
  skos:scopeNote "Two\nlines, \"quoted\" \\ <b> \U0001F408"@en ; :legs "04"^^xsd:integer, "four"^^xsd:integer ;
  dct:source [ dct:title "A book" ; :pages ( 1 2 ) ], <http://example.org/a%20b?c=d&e>, "text" ;
  skos:exactMatch <http://www.wikidata.org/entity/Q146> .
:birds a skos:Concept ; skos:broader :animals ; skos:inScheme :one ; skos:related :cats ; skos:narrower :hens ;
  xl:prefLabel :birds-en, [ xl:literalForm "Vögel"@de ] .
:birds-en xl:literalForm "Birds"@en ; dct:created "2020-01-01"^^xsd:date .
:hens a skos:Concept ; skos:prefLabel "Hens"@en ; skos:broader :birds ; skos:broaderTransitive :birds, :animals .
:egg a skos:Concept ; skos:prefLabel "Egg"@en ; skos:broader :chick .
:chick a skos:Concept ; skos:prefLabel "Chick"@en ; skos:broader :egg, :hens .
:stray a skos:Concept ; skos:prefLabel "Cats" , "Katzen"@de .
:nameless a skos:Concept ; skos:broader :pets .
:felines a skos:Concept ; skos:prefLabel "Felines"@en ; skos:broader :animals ; owl:deprecated true ;
  dct:isReplacedBy :cats .
:group a skos:Collection ; skos:prefLabel "Furry"@en ; skos:member :cats .
:doc1 dct:title "Purring explained" ; dct:description "Why they purr." ; dct:subject :cats .
:doc2 dct:title "Lions" ; dct:subject :felines .
:doc3 dct:title "Nests" ; dct:subject :birds .
"""

ONTOLOGY = """
<http://example.org/x> a owl:Ontology .
:topping a owl:ObjectProperty .
:Food a owl:Class ; rdfs:label "Food"@en .
:Cheese a owl:Class ; rdfs:label "Cheese"@en ; rdfs:subClassOf :Food .
:Bread a owl:Class ; rdfs:label "Bread"@en ; rdfs:subClassOf :Food .
:Pizza a owl:Class ; rdfs:label "Pizza"@en ; rdfs:comment "Flat."@en ; owl:disjointWith :Cheese ;
  rdfs:subClassOf :Food, [ a owl:Restriction ; owl:onProperty :topping ; owl:someValuesFrom :Cheese ] .
[] a owl:Axiom ; owl:annotatedSource :Pizza ; owl:annotatedProperty rdfs:label ; owl:annotatedTarget "Pizza"@en ;
  rdfs:comment "From a menu." .
:brie a owl:NamedIndividual, :Cheese ; rdfs:label "brie" .
"""


def written(folder, name, text):
    (path := folder / name).write_text(PREFIXES * name.endswith(".ttl") + text, "utf-8")
    return path


def graph_of(path):
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            return Graph().parse(path)
    finally:
        logging.disable(logging.NOTSET)


def triples(graph):
    return set(to_canonical_graph(graph))


def exported(ontology, folder, suffix="ttl", form=None, **options):
    ontology.export(path := folder / f"out.{suffix}", form, **options)
    return graph_of(path)


def changes(before, after):
    """The triples without blank nodes that have gone and come, by the ends of their terms."""

    def short(triple):
        return " ".join(str(term).rpartition("/")[2].rpartition("#")[2] for term in triple)

    old, new = (
        {each for each in graph if not any(isinstance(term, BNode) for term in each)} for graph in (before, after)
    )
    return set(map(short, old - new)), set(map(short, new - old))


def parents(ontology):
    labels = {each.id: each.label for each in ontology.concepts}
    found = {label: set() for label in labels.values()}
    for child, parent in ontology.covers:
        found[labels[child]].add(labels[parent])
    return found


def members(ontology):
    return {each.label: set(each.extent) for each in ontology.concepts}


def shop():
    return ontostore.import_(SHOP, filed_in="category")
