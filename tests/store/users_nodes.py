"""Nodes of a user's own, beside a store."""

import ontostore
from ontostore import Cypher
from tests.store.samples import fruit

LEARNERS = {"lattice": ontostore.build, "taxonomy": ontostore.taxonomy, "approximate": ontostore.approximate}


class Mine:
    """Thirty fruits under a label that no other test has."""

    def __init__(self, driver, store, name):
        self.driver, self.store, self.name, self.label = driver, store, name, name.replace("-", "")
        self.query = f"MATCH (n:{self.label}) RETURN n"
        self.create(fruit(30))

    def run(self, query, **parameters):
        return self.driver.execute_query(query.replace(":Mine", f":{self.label}"), parameters, name=self.name)[0]

    def create(self, frame):
        self.run("UNWIND $rows AS row CREATE (n:Mine) SET n = row", rows=frame.to_dict("records"))

    def save(self, kind="taxonomy", link=True, **options):
        return self.store.save(self.name, LEARNERS[kind](Cypher(self.query, self.store), **options), link=link)

    def links(self):
        rows = self.run("MATCH (n:Mine)-[:IN_CONCEPT {ontology: $name}]->(c) RETURN n.name, c.id, c.version")
        return sorted(map(tuple, rows))

    def assert_true_links(self, absent=()):
        latest = self.store.get(self.name)
        version = latest.reference if latest.kind == "lattice" else None
        names = {row[0] for row in self.run("MATCH (n:Mine) RETURN n.name")} - set(absent)
        assert self.links() == sorted(
            (name, concept.id, version) for name in names for concept in latest.classify_object(name).concepts
        )
