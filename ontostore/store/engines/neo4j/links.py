"""The IN_CONCEPT edges from the user's nodes: finding which must change, and drawing them."""

from collections import defaultdict
from typing import NamedTuple

import neo4j

from ontostore.store.catalogue import Address, Catalogue
from ontostore.store.engines.neo4j.rows import fingerprint
from ontostore.store.engines.neo4j.server import Server
from ontostore.store.links import Claim, FoundNodes, Homes, RowKey, rows_of_nodes
from ontostore.store.terms import has_lasting_ids


class Change(NamedTuple):
    """All the links that one node is to have."""

    node: str
    links: list[tuple[RowKey, str]]  # each with the id of its concept
    seen: bytes | None  # the fingerprint of a node that has no link yet


def is_our_link(end: str) -> str:
    return f"edge.ontology = $name AND edge.object IS NOT NULL AND ({end}:OntostoreTerm OR {end}:OntostoreConcept)"


def planned(server: Server, catalogue: Catalogue, homes: Homes, found: FoundNodes | None) -> tuple[list[Change], int]:
    """The changes, and how many of the found nodes have links once they are made."""
    drawn: dict[str, list[tuple[RowKey, str, str | None]]] = defaultdict(list)
    for node, name, values, id, version in server.stream(
        f"MATCH (n)-[edge:IN_CONCEPT]->(c) WHERE {is_our_link('c')} "
        "RETURN elementId(n), edge.object, edge.values, c.id, c.version",
        name=catalogue.name,
    ):
        drawn[node].append((RowKey(name, values), id, version))
    seen = dict(found.nodes) if found else {}
    claims = dict.fromkeys(Claim(node, key) for node, edges in drawn.items() for key, _, _ in edges)
    wanted: dict[str, set[tuple[RowKey, str]]] = defaultdict(set)
    for node, rows in rows_of_nodes(claims, found, homes).items():
        wanted[node].update((row, id) for row in rows for id in homes[row])
    version, changes = _linked_version(catalogue), []
    for node in drawn | seen:
        edges, links = drawn.get(node, []), wanted[node]
        if len(edges) != len(links) or set(edges) != {(*link, version) for link in links}:
            changes.append(Change(node, list(links), None if edges else seen[node]))
    return changes, sum(bool(wanted[node]) for node in seen)


def _linked_version(catalogue: Catalogue) -> str | None:
    """The version whose concepts the links lead to, or None if they lead to terms."""
    return None if has_lasting_ids(catalogue) else str(Address(catalogue.name, max(catalogue.published, default=0)))


def draw(changes: list[Change], catalogue: Catalogue, transaction: neo4j.Transaction) -> int:
    """Returns how many nodes were left out.

    An element id may have passed to another node since it was read. So a node must prove to be the one that was
    meant: by an edge of ours, or else by looking as it did, or by still holding its row's name.
    """
    new = [change.node for change in changes if change.seen]
    now = {
        node.element_id: node
        for (node,) in transaction.run("UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id RETURN n", ids=new)
    }
    rows = [
        [node, [[*key, id] for key, id in links], bool(seen)]
        for node, links, seen in changes
        if not seen or _is_same(now.get(node), seen, links[0][0].name)
    ]
    version = _linked_version(catalogue)
    target = "OntostoreConcept {version: $version," if version else "OntostoreTerm {ontology: $name,"
    transaction.run(
        "UNWIND $rows AS row MATCH (n) WHERE elementId(n) = row[0] "
        f"WITH n, row, [(n)-[edge:IN_CONCEPT]->(c) WHERE {is_our_link('c')} | edge] AS old "
        "WHERE row[2] OR old <> [] "
        "FOREACH (edge IN old | DELETE edge) "
        f"WITH n, row UNWIND row[1] AS link MATCH (c:{target} id: link[2]}}) "
        "CREATE (n)-[:IN_CONCEPT {ontology: $name, object: link[0], values: link[1]}]->(c)",
        rows=rows,
        name=catalogue.name,
        version=version,
    ).consume()
    return len(changes) - len(rows)


def _is_same(node: neo4j.graph.Node | None, seen: bytes, name: str) -> bool:
    if node is None:
        return False
    now = fingerprint(node)
    return now == seen or (now[:4] == seen[:4] and name in map(str, node.values()))
