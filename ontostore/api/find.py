"""Searching a lattice: which stored objects have all of these attributes?"""

from typing import TYPE_CHECKING

from ontostore.api.classify_lattice import attribute_numbers, lattice_in
from ontostore.api.ontology import EXAMPLES
from ontostore.model.answers import Concept, Found, Narrowing
from ontostore.model.names import id_of

if TYPE_CHECKING:
    from ontostore.api.stored import StoredOntology


def find(stored: "StoredOntology", names: list[str]) -> Found:
    known = lattice_in(stored, "`find`").context.attributes
    wanted = [known[number] for number in sorted(set(attribute_numbers(known, names)))]
    has = ["", *wanted]
    members = [row["name"] for row in stored.graph.ask("find_members", has=has)]
    counts = {row["name"]: row["objects"] for row in stored.graph.ask("find_attributes", has=has)}
    intent = [name for name in known if counts.get(name, 0) == len(members)]
    narrow = [Narrowing(name, counts[name]) for name in known if 0 < counts.get(name, 0) < len(members)]
    narrow.sort(key=lambda each: -each.size)

    id = id_of("\n".join(sorted(intent)))
    if found := stored.graph.ask("concept_by_id", prefix=id):
        return Found(stored.concept_at(found[0]["number"]), members, narrow, stored=True)
    concept = Concept(id, ", ".join(wanted), len(members), intent=intent, examples=members[:EXAMPLES])
    return Found(concept, members, narrow, stored=False)
