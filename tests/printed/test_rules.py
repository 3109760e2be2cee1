"""What a person can review in Cypher: the rules as one expression, the terms, and the members of a concept."""

import random
import re

import pyarrow as pa

import ontostore
from tests.conftest import EXAMPLES
from tests.printed.tables import answers_of, curated, random_row
from tests.store.users_nodes import Mine

INSTRUMENTS = EXAMPLES / "instruments.csv"


def test_neo4j_the_expression_gives_what_classify_gives(driver, run):
    with ontostore.connect() as store:
        stored, rng = curated(store, "it", 1), random.Random(5)
        rows = [random_row(rng, 0.2) | {"n": 0} for _ in range(200)]
        expected = answers_of(stored, pa.Table.from_pylist(rows))
    found = driver.execute_query(f"UNWIND $rows AS node RETURN {run('cypher', 'it', '--rules').out}", rows=rows).records
    for row, (own,), (ids, labels, _) in zip(rows, found, expected, strict=True):
        assert ([each["id"] for each in own], [each["label"] for each in own]) == (ids, labels), row


def test_terms_carry_the_rule_and_its_definition(store, name):
    def term():
        query = "MATCH (t:Term {ontology: $ontology, label: 'Loud'}) RETURN t.rule AS rule, t.definition AS definition"
        return [tuple(row.values()) for row in store.get(name).query(query)]

    store.save(name, ontostore.taxonomy(INSTRUMENTS))
    store.curate(name).add("Loud", "keyboard=yes")
    first = [("keyboard=yes", store.get(name).find(["Loud"]).concept.definition)]
    assert term() == first
    store.curate(name).edit("Loud", where="action=struck|blown")
    assert term() == [("action=blown|struck", "Anything whose action is blown or struck.")]
    store.curate(name).edit("Loud", definition="Heard from afar.")
    assert term() == [("action=blown|struck", "Heard from afar.")]
    store.drop(f"{name}@3", yes=True)
    assert (term(), store.check(name).problems) == (first, [])


def test_neo4j_the_members_cost_the_same_beside_other_ontologies(driver, neo4j_store, name):
    tutorial = (EXAMPLES.parent / "docs/neo4j-tutorial.md").read_text("utf-8")
    (mine := Mine(driver, neo4j_store, name)).save()
    query = re.search(r"(?s)### The members of a concept.*?```cypher\n(.*?)```", tutorial)[1]
    query = query.replace("'plants'", "$name").replace("Woodland plants", "everything").replace("Plant", mine.label)

    def hits(plan):
        return plan["dbHits"] + sum(map(hits, plan.get("children", ())))

    costs = []
    for other in range(2):
        found = driver.execute_query(f"CYPHER replan=force PROFILE {query}", name=name)
        costs.append(hits(found.summary.profile))
        assert len(found.records) == 30
        neo4j_store.save(f"{name}-{other}", ontostore.taxonomy(INSTRUMENTS))
    assert costs[0] == costs[1]


def test_neo4j_the_general_query_keeps_its_comments(neo4j_store, name):
    neo4j_store.save(name, ontostore.taxonomy(INSTRUMENTS))
    first, *rest = neo4j_store.cypher(name).splitlines()
    assert (first, "$" in "".join(rest)) == ("WITH $name AS name, $row AS row", False)
    assert sum(line.strip().startswith("//") for line in rest) > 20
