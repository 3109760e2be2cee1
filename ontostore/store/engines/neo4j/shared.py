"""Where a store meets the user's own graph: what the printed query looks up, and edges between their nodes and ours."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from functools import partial
from typing import TypeVar

import neo4j
import numpy as np

from ontostore.model.lookup import Lookup, Properties
from ontostore.progress import report
from ontostore.store.catalogue import Address, Catalogue, decode_catalogue
from ontostore.store.engines.neo4j.catalogue import editing, list_versions, lock
from ontostore.store.engines.neo4j.change import spares_users_edges
from ontostore.store.engines.neo4j.labels import (
    BARE_LABELS,
    decide_labels,
    explaining_collisions,
    has_bare_labels,
    switch_labels,
)
from ontostore.store.engines.neo4j.lease import Lease
from ontostore.store.engines.neo4j.links import draw, gates_of, planned
from ontostore.store.engines.neo4j.load import IS_OUR_EDGE, Writer, batches
from ontostore.store.engines.neo4j.server import Server
from ontostore.store.engines.neo4j.terms import save_terms, wrong_terms
from ontostore.store.graph_change import GraphChange
from ontostore.store.links import FoundNodes, Homes, Placing, Relinked, SupersededError, is_our_link
from ontostore.store.terms import has_lasting_ids

T = TypeVar("T")

_LINKS_PER_BATCH = 4_000
_KEY_LENGTH = 1_000  # An index takes no longer text. The printed query cuts a column's name alike.
_OUTDATED = "this query was printed by an earlier release, so print it again with `ontostore cypher`"
_TERMS = "MATCH (n:OntostoreTerm {ontology: $name}) WHERE n.id IS NOT NULL"


def _lookup_nodes(version: str, lookup: Lookup) -> Iterator[tuple[str, list[str], list[Properties]]]:
    """Each label, the properties that tell its nodes apart, and the nodes. The last shows that all are there.

    They have no `version` property, so users' queries never meet them.
    """
    columns = [{"of": version, "key": name[:_KEY_LENGTH], "name": name, **own} for name, own in lookup.columns.items()]
    yield "OntostoreColumn", ["of", "key", "name"], columns
    yield (
        "OntostorePoint",
        ["of", "number"],
        [{"of": version, "number": n, **own} for n, own in enumerate(lookup.points)],
    )
    # A query that an earlier release printed comes by the graph's name. It must not answer with no rows.
    refusing = {"of": lookup.whole["graph"], "kind": lookup.whole["kind"], "refusal": _OUTDATED}
    yield (
        "OntostoreLookup",
        ["of"],
        list({each["of"]: each for each in (refusing, {"of": version, **lookup.whole})}.values()),
    )


class SharedGraph:
    def __init__(self, server: Server, leases: Mapping[str, Lease]) -> None:
        self.server, self._leases = server, leases

    @property
    def has_bare_labels(self) -> bool:
        return has_bare_labels(self.server)

    def decide_labels(self) -> None:
        decide_labels(self.server)

    def switch_labels(self, bare: bool) -> None:
        switch_labels(self.server, bare)

    def mislabelled(self, graph: str) -> int:
        """How many of a graph's nodes have a bare label that they should lack, or the other way round."""
        counts = " + ".join(
            f"COUNT {{ (n:Ontostore{label} {{version: $version}}) WHERE n.number >= 0 AND (n:{label}) <> $bare }}"
            for label in BARE_LABELS
            if label != "Term"
        )
        return int(self.server.read(f"RETURN {counts} AS n", version=graph, bare=self.has_bare_labels)[0]["n"])

    def has_true_terms(self, catalogue: Catalogue) -> bool:
        return not wrong_terms(self.server, catalogue)[0]

    def mend(self, address: Address, lookup: Lookup, lease: str) -> None:
        """What a version has beside its graph: the lookup, and the terms of its ontology."""
        if not self.holds_lookup(address, lookup):
            Writer(str(address), self._leases[lease]).delete_lookup()
            self.load_lookup(address, lookup, lease)

        def mend_terms(transaction: neo4j.Transaction) -> None:
            save_terms(transaction, decode_catalogue(lock(address.name, transaction).catalogue, f"of {address.name!r}"))

        with explaining_collisions():
            self._leases[lease].commit_once(str(address), mend_terms)

    def changing(self, name: str, change: GraphChange) -> AbstractContextManager[Catalogue]:
        """As `Engine.editing`, with a change of the latest graph. It may raise `UnfitGraphError`."""
        return editing(self.server, name, change)

    def spares_users_edges(self, change: GraphChange) -> bool:
        return spares_users_edges(change, self.server)

    def has_lookup(self, address: Address, *, current: bool = True) -> bool:
        """One of format 2 is not `current`."""
        found = self.server.read("MATCH (n:OntostoreLookup {of: $of}) RETURN n.graph AS graph", of=str(address))
        return any(each["graph"] or not current for each in found)

    def refusal(self, address: Address) -> str | None:
        rows = self.server.read("MATCH (n:OntostoreLookup {of: $of}) RETURN n.refusal AS refusal", of=str(address))
        return rows[0]["refusal"] if rows else None

    def load_lookup(self, address: Address, lookup: Lookup, lease: str) -> None:
        """Safe to repeat, also for two writers at once."""

        def merge(pattern: str, rows: list[Properties], transaction: neo4j.Transaction) -> None:
            transaction.run(
                "MATCH (o:OntostoreOntology {name: $name}) SET o.edited = timestamp() "
                f"WITH o UNWIND $rows AS row MERGE {pattern} SET n = row",
                name=address.name,
                rows=rows,
            ).consume()

        for label, keys, rows in _lookup_nodes(str(address), lookup):
            pattern = f"(n:{label} {{{', '.join(f'{key}: row.{key}' for key in keys)}}})"
            weights = [sum(len(each) if isinstance(each, list) else 5 for each in row.values()) for row in rows]
            for start, stop in batches(np.array(weights, np.int64)):
                self._leases[lease].commit_once(str(address), partial(merge, pattern, rows[start:stop]))

    def holds_lookup(self, address: Address, lookup: Lookup) -> bool:
        for label, keys, rows in _lookup_nodes(str(address), lookup):
            query = f"MATCH (n:{label} {{of: of}}) WHERE n.{keys[:2][-1]} IS NOT NULL RETURN properties(n) AS node"
            owners = list({str(address), *(row["of"] for row in rows)})
            found = [row["node"] for row in self.server.read(f"UNWIND $all AS of {query}", all=owners)]
            # As text, in which NaN equals itself.
            if sorted(repr(sorted(each.items())) for each in found) != sorted(
                repr(sorted(each.items())) for each in rows
            ):
                return False
        return True

    def unsettled(self) -> list[str]:
        rows = self.server.read("MATCH (o:OntostoreOntology) WHERE o.settled IS NULL RETURN o.name AS name")
        return [row["name"] for row in rows]

    def settle(
        self, catalogue: Catalogue, homes: Homes, placing: Placing, found: FoundNodes | None, lease: str
    ) -> Relinked:
        """Link each node to the concepts of its row, or of the values that its live links have kept."""
        name = catalogue.name

        def commit(work: Callable[[Catalogue, neo4j.Transaction], T]) -> T:
            def while_current(transaction: neo4j.Transaction) -> T:
                now = decode_catalogue(lock(name, transaction).catalogue, f"of {name!r}")
                if (now.published[-1:], now.linked) != (catalogue.published[-1:], catalogue.linked):
                    raise SupersededError
                return work(now, transaction)

            with explaining_collisions():
                return self._leases[lease].commit_once(name, while_current)

        (changes, linked), changed = planned(self.server, catalogue, homes, placing, found), 0
        for start in range(0, len(changes), _LINKS_PER_BATCH):
            report("Linking", start, len(changes))
            changed += commit(partial(draw, changes[start : start + _LINKS_PER_BATCH]))
        while not catalogue.published and commit(_cut_terms_loose):
            pass
        commit(_finish)
        return Relinked(linked - changed, changed, sum(not change.links for change in changes))

    def users_edges(self, name: str, graphs: list[str], whole: bool) -> int:
        """Those that the user drew, so not our links. Terms go only with the `whole` ontology."""
        matches = [
            f"UNWIND $versions AS version MATCH (n:Ontostore{label} {{version: version}}) WHERE n.number >= 0"
            for label in ("Concept", "Object", "Attribute")
        ]
        link = f"type(edge) = 'IN_CONCEPT' AND coalesce({is_our_link('n')}, false)"
        edges = " UNION ".join(
            f"{match} MATCH (n)-[edge]-(other) WHERE NOT ({IS_OUR_EDGE}) AND NOT ({link}) RETURN edge"
            for match in ([*matches, _TERMS] if whole else matches)
        )
        query = f"CALL () {{ {edges} }} RETURN count(*) AS edges"
        return int(self.server.read(query, name=name, versions=graphs)[0]["edges"])


def _cut_terms_loose(catalogue: Catalogue, transaction: neo4j.Transaction) -> bool:
    """Returns whether there may be more edges to delete."""
    query = f"{_TERMS} MATCH (n)-[edge]-() WITH edge LIMIT {_LINKS_PER_BATCH} DELETE edge RETURN count(*)"
    return bool(transaction.run(query, name=catalogue.name).value()[0] == _LINKS_PER_BATCH)


def _finish(catalogue: Catalogue, transaction: neo4j.Transaction) -> None:
    # An older release made no terms, and a lattice's may have been kept only for our links. Any others are true if
    # they were saved with the version that is now being settled.
    query = "MATCH (o:OntostoreOntology {name: $name}) RETURN o['terms_of']"
    if not (
        has_lasting_ids(catalogue) and transaction.run(query, name=catalogue.name).value() == catalogue.published[-1:]
    ):
        save_terms(transaction, catalogue)
    list_versions(transaction, catalogue)
    if not catalogue.published:
        transaction.run(
            "MATCH (gate:OntostoreLock) WHERE gate.name IN $gates DELETE gate", gates=gates_of(catalogue.name)
        )
    transaction.run(
        "MATCH (o:OntostoreOntology {name: $name}) SET o.settled = true REMOVE o.terms_of", name=catalogue.name
    ).consume()
