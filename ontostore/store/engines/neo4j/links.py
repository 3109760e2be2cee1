"""The IN_CONCEPT edges from the user's nodes: finding which must change, and drawing them."""

from collections import defaultdict
from typing import Any, NamedTuple

import neo4j

from ontostore.store.catalogue import Address, Catalogue
from ontostore.store.engines.neo4j.rows import fingerprint
from ontostore.store.engines.neo4j.server import Server
from ontostore.store.links import (
    GATES,
    Claim,
    FoundNodes,
    Homes,
    Placing,
    RowKey,
    gate_name,
    is_our_link,
    rows_of_nodes,
)
from ontostore.store.terms import has_lasting_ids


class Change(NamedTuple):
    """All the links that one node is to have."""

    node: str
    links: list[tuple[dict[str, Any], str]]  # each edge's own properties, and the id of its concept
    turn: int | None  # of the live links that it has
    seen: bytes | None = None  # the fingerprint of a node that has no link yet


class _Drawn(NamedTuple):
    key: RowKey
    turn: int | None
    kept: list[str] | None
    had_row: bool | None
    id: str
    version: str | None


def gates_of(name: str) -> list[str]:
    return [gate_name(name, number) for number in range(GATES)]


def close_gates(transaction: neo4j.Transaction, name: str) -> None:
    """Wait for every transaction that is linking nodes, and keep later ones waiting until this one ends."""
    query = "UNWIND $gates AS name MERGE (gate:OntostoreLock {name: name}) SET gate.taken = true"
    transaction.run(query, gates=gates_of(name)).consume()


def last_turns(server: Server) -> dict[str, int]:
    return dict(server.stream("MATCH (gate:OntostoreLock) WHERE gate.turn IS NOT NULL RETURN gate.name, gate.turn"))


def planned(
    server: Server, catalogue: Catalogue, homes: Homes, placing: Placing, found: FoundNodes | None
) -> tuple[list[Change], int]:
    """The changes, and how many of the found nodes have links once they are made."""
    drawn: dict[str, list[_Drawn]] = defaultdict(list)
    for node, name, values, *rest in server.stream(
        f"MATCH (n)-[edge:IN_CONCEPT]->(c) WHERE {is_our_link('c')} "
        "RETURN elementId(n), edge.object, edge.values, edge.turn, edge.kept, edge['had_row'], c.id, c.version",
        name=catalogue.name,
    ):
        if name is not None or rest[1] is not None:  # Otherwise it was deleted while it was read.
            drawn[node].append(_Drawn(RowKey(name, values), *rest))
    seen, version = dict(found.nodes) if found else {}, _linked_version(catalogue)
    live = {node: edge for node, edges in drawn.items() for edge in edges if edge.turn is not None}
    # Live links give way to a row that was read after they were drawn, or to the loss of the row that the node had.
    staying = {
        node: edge
        for node, edge in live.items()
        if not (found and found.is_later_than(catalogue.name, edge.turn or 0))
        or not (node in seen or (edge.had_row and found.are_all))
    }
    changes = [
        Change(node, [({"turn": edge.turn, "kept": edge.kept, "had_row": edge.had_row}, id) for id in ids], edge.turn)
        for (node, edge), ids in zip(
            staying.items(), placing([tuple(each.kept or ()) for each in staying.values()]), strict=True
        )
        if sorted((each.id, each.version) for each in drawn[node]) != sorted((id, version) for id in ids)
    ]
    claims = dict.fromkeys(Claim(node, each.key) for node, edges in drawn.items() if node not in live for each in edges)
    wanted: dict[str, set[tuple[RowKey, str]]] = defaultdict(set)
    for node, rows in rows_of_nodes(claims, found, homes).items():
        wanted[node].update((row, id) for row in rows for id in homes[row])
    for node in (each for each in drawn | seen if each not in staying):
        edges, links = [(each.key, each.id, each.version) for each in drawn.get(node, ())], wanted[node]
        if len(edges) != len(links) or set(edges) != {(*link, version) for link in links}:
            own = [({"object": key.name, "values": key.values}, id) for key, id in links]
            changes.append(Change(node, own, live[node].turn if node in live else None, None if edges else seen[node]))
    return changes, sum(bool(wanted[node]) for node in seen)


def _linked_version(catalogue: Catalogue) -> str | None:
    """The version whose concepts the links lead to, or None if they lead to terms."""
    return None if has_lasting_ids(catalogue) else str(Address(catalogue.name, max(catalogue.published, default=0)))


def draw(changes: list[Change], catalogue: Catalogue, transaction: neo4j.Transaction) -> int:
    """Returns how many nodes were left out.

    An element id may have passed to another node since it was read. So a node must prove to be the one that was
    meant: by an edge of ours, or else by looking as it did, or by still holding its row's name. One that the printed
    query has linked meanwhile stays as it is.
    """
    new = [change.node for change in changes if change.seen]
    now = {
        node.element_id: node
        for (node,) in transaction.run("UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id RETURN n", ids=new)
    }
    rows = [
        [node, links, bool(seen), turn]
        for node, links, turn, seen in changes
        if not seen or _is_same(now.get(node), seen, links[0][0]["object"])
    ]
    version = _linked_version(catalogue)
    target = "OntostoreConcept {version: $version," if version else "OntostoreTerm {ontology: $name,"
    transaction.run(
        "UNWIND $rows AS row MATCH (n) WHERE elementId(n) = row[0] SET n.ontostore_lock = true REMOVE n.ontostore_lock "
        f"WITH n, row, [(n)-[edge:IN_CONCEPT]->(c) WHERE {is_our_link('c')} | edge] AS old "
        "WHERE (row[2] OR old <> []) AND all(edge IN old WHERE coalesce(edge.turn, -1) = coalesce(row[3], -1)) "
        "FOREACH (edge IN old | DELETE edge) "
        f"WITH n, row UNWIND row[1] AS link MATCH (c:{target} id: link[1]}}) "
        "CREATE (n)-[:IN_CONCEPT {ontology: $name, object: link[0].object, values: link[0].values, "
        "turn: link[0].turn, kept: link[0].kept, had_row: link[0].had_row}]->(c)",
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
