"""Loading, mending and deleting a graph in Neo4j, in batches that each prove that the writer still holds its lease.

Labels and property names in these queries come from the kinds' graphs. Users' text travels only as parameters.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import neo4j
import numpy as np

from ontostore.errors import StoreError
from ontostore.model.graph import Edges, Graph, Nodes, values_between
from ontostore.model.sets import Array
from ontostore.progress import report
from ontostore.store.engines.neo4j.labels import explaining_collisions, has_bare_labels, labelling
from ontostore.store.engines.neo4j.lease import Lease

# Sized for a server with a heap of a few hundred megabytes.
_VALUES_PER_BATCH = 100_000
_VALUES_PER_EDGE = 5
_NODES_PER_DELETE = 2_000

_OUR_TYPES = [
    *("SUBCONCEPT_OF", "NARROWS", "INSTANCE_OF", "INTRODUCED_AT", "LATEST"),
    *("CERTAINLY_IN", "POSSIBLY_IN", "IN_CORE_OF", "IN_SPAN_OF", "HAS_NEIGHBOUR"),
]
# Of an `edge` between a node of ours and an `other`.
IS_OUR_EDGE = f"type(edge) IN {_OUR_TYPES} AND any(label IN labels(other) WHERE label STARTS WITH 'Ontostore')"


def batches(weights: Array) -> Iterator[tuple[int, int]]:
    starts = np.flatnonzero(np.diff(np.cumsum(weights) // _VALUES_PER_BATCH, prepend=-1))
    return pairwise([*starts.tolist(), len(weights)])


def properties_of(nodes: Nodes) -> str:
    """The map that one of their `rows` stands for."""
    own = ", ".join(f"{name}: row[{place}]" for place, name in enumerate(["number", *nodes.properties]))
    return f"{{version: $version, {own}}}"


class Writer:
    def __init__(self, version: str, lease: Lease) -> None:
        self._version, self._lease = version, lease
        # Edges find their ends by element id, which is quicker than by any index. Neo4j reuses such an id only
        # after its node is deleted, and nobody deletes ours without revoking the lease first.
        self._element_ids: dict[str, list[str]] = {}

    def _run(self, query: str, **parameters: Any) -> Any:
        return self._commit(lambda _: query, parameters)

    def _commit(self, query: Callable[[neo4j.Transaction], str], parameters: dict[str, Any]) -> Any:
        with explaining_collisions():
            return self._lease.commit_once(
                self._version, lambda begun: begun.run(query(begun), parameters, version=self._version).value()[0]
            )

    def load(self, graph: Graph) -> None:
        done, total = 0, graph.size
        for steps in [*map(self._create_nodes, graph.nodes), *map(self._create_edges, graph.edges)]:
            for created in steps:
                done += created
                report("Storing", done, total)
        if done != total:
            raise StoreError(f"Neo4j stored {done} of the {total} nodes and edges of {self._version}. Run it again.")

    def mend(self, graph: Graph) -> None:
        """Make whatever is there equal to the graph. A node that belongs stays, and so do the user's edges to it."""
        done = 0
        for steps in [*map(self._mend_nodes, graph.nodes), *(self._create_edges(each, True) for each in graph.edges)]:
            for written in steps:
                done += written
                report(f"Repairing {self._version}", done, graph.size)

    def _create_nodes(self, nodes: Nodes) -> Iterator[int]:
        ids = self._element_ids[nodes.label] = []
        for start, stop in batches(nodes.weights):
            created = self._create(nodes, nodes.rows(start, stop))
            ids += created
            yield len(created)

    def _create(self, nodes: Nodes, rows: Sequence[tuple[Any, ...]]) -> Any:
        def query(transaction: neo4j.Transaction) -> str:
            # Asked in each batch, so that a long load follows a switch.
            labels = f":{nodes.label}" * has_bare_labels(transaction) + f":Ontostore{nodes.label}"
            return f"UNWIND $rows AS row CREATE (n{labels} {properties_of(nodes)}) RETURN collect(elementId(n))"

        return self._commit(query, {"rows": rows})

    def _mend_nodes(self, nodes: Nodes) -> Iterator[int]:
        ids = self._element_ids[nodes.label] = self._recognise(nodes)

        def update(transaction: neo4j.Transaction) -> str:
            return (
                "UNWIND $rows AS row MATCH (n) WHERE elementId(n) = row[-1] AND n.version = $version "
                f"SET n += {properties_of(nodes)} {labelling('n', nodes.label, has_bare_labels(transaction))} "
                "RETURN count(*)"
            )

        for start, stop in batches(nodes.weights):
            rows = dict(enumerate(nodes.rows(start, stop), start))
            self._commit(update, {"rows": [(*row, ids[place]) for place, row in rows.items() if ids[place]]})
            missing = {place: row for place, row in rows.items() if not ids[place]}
            for place, created in zip(missing, self._create(nodes, list(missing.values())), strict=True):
                ids[place] = created
            yield stop - start

    def _recognise(self, nodes: Nodes) -> list[str]:
        """The element id of each node, or "" if it is missing. Any other that passes for one of them is disowned.

        A node is known by its first property, which is its id or its name, and failing that by its number.
        """
        key, column = next(iter(nodes.properties.items()))
        by_key = {value: place for place, value in enumerate(values_between(column, 0, nodes.count))}
        by_number = {number: place for place, number in enumerate(nodes.numbers.tolist())}
        present = self._run(
            f"MATCH (n:Ontostore{nodes.label} {{version: $version}}) WITH n ORDER BY COUNT {{ (n)--() }} DESC "
            f"RETURN collect([elementId(n), toStringOrNull(n.{key}), toIntegerOrNull(toStringOrNull(n.number))])"
        )
        ids, surplus = [""] * nodes.count, []
        for id, value, number in sorted(present, key=lambda node: node[1] not in by_key):
            if (place := by_key.get(value, by_number.get(number))) is not None and not ids[place]:
                ids[place] = id
            else:
                surplus.append(id)
        for start in range(0, len(surplus), _NODES_PER_DELETE):
            self._run(
                "UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id AND n.version = $version "
                f"CALL (n) {{ MATCH (n)-[edge]-(other) WHERE {IS_OUR_EDGE} DELETE edge }} "
                f"REMOVE n:{nodes.label}:Ontostore{nodes.label}, n.version "
                "WITH n WHERE NOT EXISTS { (n)--() } DELETE n RETURN count(*)",
                ids=surplus[start : start + _NODES_PER_DELETE],
            )
        return ids

    def _create_edges(self, edges: Edges, replacing: bool = False) -> Iterator[int]:
        properties = ", ".join(f"{name}: $columns[{place}][edge]" for place, name in enumerate(edges.properties))
        # A published version can be dropped while it is mended, and its element ids may then pass to other nodes.
        clear = (
            "AND source.version = $version "
            f"CALL (source) {{ MATCH (source)-[old:{edges.type}]->(:Ontostore{edges.target}) DELETE old }} "
        )
        query = (
            "UNWIND range(0, size($sources) - 1) AS place "
            f"MATCH (source) WHERE elementId(source) = $sources[place] {clear * replacing}"
            "UNWIND range($offsets[place], $offsets[place + 1] - 1) AS edge "
            f"MATCH (target) WHERE elementId(target) = $targets[edge] {'AND target.version = $version ' * replacing}"
            f"CREATE (source)-[:{edges.type} {{{properties}}}]->(target) RETURN count(*)"
        )
        sources, targets = self._element_ids[edges.source], np.array(self._element_ids[edges.target], object)
        for start, stop in batches(_VALUES_PER_EDGE * edges.targets.sizes + 1):
            block = edges.targets.block(start, stop)
            first, last = edges.targets.offsets[[start, stop]].tolist()
            if last > first or replacing:
                yield self._run(
                    query,
                    sources=sources[start:stop],
                    offsets=block.offsets.tolist(),
                    targets=targets[block.members].tolist(),
                    columns=[values_between(column, first, last) for column in edges.properties.values()],
                )

    def delete(self) -> None:
        # Edges go first, so that a concept with a million members never has to fit in one batch.
        for step in ("MATCH (n)-[edge]->() DELETE edge", "DETACH DELETE n"):
            for label in ("Object", "Attribute", "Concept"):
                self._delete_in_ranges(f"MATCH (n:Ontostore{label} {{version: $version}})", step)

    def delete_lookup(self) -> None:
        for label, indexed in (("Lookup", "of"), ("Column", "key"), ("Point", "number")):
            match = f"MATCH (n:Ontostore{label} {{of: $version}}) WHERE n.{indexed} IS NOT NULL"
            while (
                self._run(f"{match} WITH n LIMIT {_NODES_PER_DELETE} DETACH DELETE n RETURN count(*)")
                == _NODES_PER_DELETE
            ):
                pass

    def _delete_in_ranges(self, match: str, step: str) -> None:
        nodes = self._run(f"{match} WHERE n.number >= 0 RETURN collect([n.number, COUNT {{ (n)-->() }}])")
        numbers, degrees = np.array(sorted(nodes), np.int64).reshape(-1, 2).T
        for start, stop in batches(_VALUES_PER_EDGE * (degrees + 2)):
            report(f"Removing {self._version}", start, len(numbers))
            self._run(
                f"{match} WHERE $first <= n.number <= $last {step} RETURN count(*)",
                first=int(numbers[start]),
                last=int(numbers[stop - 1]),
            )
