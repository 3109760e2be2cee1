"""Changing the latest graph in place, within the transaction that publishes the next version."""

from typing import Any

import neo4j

from ontostore.store.engines.base import UnfitGraphError
from ontostore.store.engines.neo4j.labels import has_bare_labels
from ontostore.store.engines.neo4j.load import IS_OUR_EDGE, properties_of
from ontostore.store.engines.neo4j.server import Server
from ontostore.store.graph_change import GraphChange


def _node(label: str, number: str, variable: str = "n") -> str:
    return f"({variable}:Ontostore{label} {{version: $version, number: {number}}})"


def _removable(label: str) -> str:
    """A node that the user has drawn an edge to must stay, and so must the graph that it is in."""
    return (
        f"UNWIND $rows AS row MATCH {_node(label, 'row')} "
        f"WHERE NOT EXISTS {{ (n)-[edge]-(other) WHERE NOT ({IS_OUR_EDGE}) }}"
    )


def spares_users_edges(change: GraphChange, server: Server) -> bool:
    return all(
        len(server.read(f"{_removable(each.nodes.label)} RETURN 1", version=change.name, rows=each.removed))
        == len(each.removed)
        for each in change.nodes
    )


def apply_change(change: GraphChange, transaction: neo4j.Transaction) -> None:
    def expect(count: int, query: str, rows: Any = None) -> None:
        if rows != [] and transaction.run(f"{query} RETURN count(*)", version=change.name, rows=rows).value() != [
            count
        ]:
            raise UnfitGraphError(f"The graph {change.name} cannot be changed in place.")

    for nodes, had, removed, altered, added in change.nodes:
        label, properties = nodes.label, properties_of(nodes)
        expect(had, f"MATCH (n:Ontostore{label} {{version: $version}}) WHERE n.number >= 0")
        expect(len(removed), f"{_removable(label)} DETACH DELETE n", removed)
        # The number comes last, and all nodes are found before any gets one that another still has.
        for name, values in altered.items():
            expect(
                len(values),
                f"UNWIND $rows AS row MATCH {_node(label, 'row[0]')} WITH collect({{node: n, value: row[1]}}) AS found "
                f"UNWIND found AS each WITH each.node AS n, each.value AS value SET n.{name} = value",
                values,
            )
        bare = f":{label}" if added and has_bare_labels(transaction) else ""
        expect(len(added), f"UNWIND $rows AS row CREATE (n{bare}:Ontostore{label} {properties})", added)
    for edges, sources, targets in change.edges:
        expect(
            sum(map(len, targets)),
            f"UNWIND $rows AS row MATCH {_node(edges.source, 'row[0]')} "
            f"CALL (n) {{ MATCH (n)-[old:{edges.type}]->(:Ontostore{edges.target}) DELETE old }} "
            f"UNWIND row[1] AS number MATCH {_node(edges.target, 'number', 'target')} "
            f"CREATE (n)-[:{edges.type}]->(target)",
            list(zip(sources, targets, strict=True)),
        )
