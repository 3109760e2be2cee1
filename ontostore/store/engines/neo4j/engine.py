"""A store in a Neo4j database, as a guest: every node of ours has a label that starts with `Ontostore`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial

from ontostore.errors import StoreError
from ontostore.model.graph import Graph
from ontostore.store.catalogue import Address, Catalogue, decode_catalogue
from ontostore.store.engines.base import Engine, Reader, WantedGraph
from ontostore.store.engines.neo4j.catalogue import editing
from ontostore.store.engines.neo4j.copies import CopyWriter, read_copy, read_segments
from ontostore.store.engines.neo4j.lease import Lease, live_leases
from ontostore.store.engines.neo4j.load import Writer
from ontostore.store.engines.neo4j.reader import Neo4jReader
from ontostore.store.engines.neo4j.server import Server
from ontostore.store.engines.neo4j.shared import SharedGraph
from ontostore.store.migrations import Applied, Migration
from ontostore.store.neutral import Copy


class Neo4jEngine(Engine):
    kind = "neo4j"

    def __init__(self, server: Server) -> None:
        self._server = server
        self.location = server.url
        self._leases: dict[str, Lease] = {}
        self.shared = SharedGraph(server, self._leases)
        self._last_read: dict[str, tuple[str | None, Catalogue]] = {}

    def __reduce__(self) -> tuple[type, tuple[Server]]:
        return Neo4jEngine, (self._server,)  # Leases stay with the process that took them.

    def applied_migrations(self) -> list[Applied]:
        rows = self._server.read("MATCH (m:OntostoreMigration) RETURN m.name AS name, m.checksum AS checksum")
        return sorted((Applied(**row) for row in rows), key=lambda record: record.name)

    @contextmanager
    def lock(self) -> Iterator[None]:
        # The lock is a node that must be unique, so its constraint cannot wait for a migration.
        self._server.write(
            "CREATE CONSTRAINT ontostore_lock IF NOT EXISTS FOR (n:OntostoreLock) REQUIRE n.name IS UNIQUE"
        )
        self._server.write("MERGE (:OntostoreLock {name: 'store'})")
        held, _ = self._server.begin(
            lambda transaction: transaction.run(
                "MATCH (lock:OntostoreLock {name: 'store'}) SET lock.taken = timestamp()"
            ).consume()
        )
        try:
            yield
        finally:
            with suppress(StoreError):  # A lost connection frees the lock too.
                held.close()

    def apply(self, migration: Migration) -> None:
        for statement in migration.statements:
            self._server.write(statement)
        for index in self._server.write("SHOW INDEXES YIELD name WHERE name STARTS WITH 'ontostore_'"):
            self._server.write("CALL db.awaitIndex($name)", name=index["name"])
        self._server.write(
            "MERGE (:OntostoreMigration {name: $name, checksum: $checksum})",
            name=migration.record.name,
            checksum=migration.record.checksum,
        )

    def catalogue_readers(self) -> list[Callable[[], Catalogue | None]]:
        rows = self._server.read("MATCH (o:OntostoreOntology) RETURN o.name AS name, o.catalogue AS catalogue")
        return [partial(decode_catalogue, row["catalogue"], f"of {row['name']!r}") for row in rows]

    def catalogue(self, name: str) -> Catalogue:
        # Each change leaves a new receipt, so a long catalogue need not be sent while that is the same.
        receipt, known = self._last_read.get(name, (None, Catalogue(name)))
        rows = self._server.read(
            "MATCH (o:OntostoreOntology {name: $name}) WITH o, last(o.receipts) AS receipt "
            "RETURN receipt, CASE WHEN receipt = $receipt THEN null ELSE o.catalogue END AS catalogue",
            name=name,
            receipt=receipt,
        )
        if rows and rows[0]["catalogue"] is not None:
            known = decode_catalogue(rows[0]["catalogue"], f"of {name!r}")
            self._last_read[name] = rows[0]["receipt"], known
        return known if rows else Catalogue(name)

    def editing(self, name: str) -> AbstractContextManager[Catalogue]:
        return editing(self._server, name)

    @contextmanager
    def lease(self) -> Iterator[str]:
        lease = Lease(self._server)
        self._leases[lease.token] = lease
        try:
            lease.take()
            yield lease.token
        finally:
            self._leases.pop(lease.token).give_back()

    def live_leases(self) -> set[str]:
        return live_leases(self._server, set(self._leases))

    def keep(self, address: Address, copy: Copy, lease: str) -> None:
        CopyWriter(address, self._leases[lease]).keep(copy)

    def load(self, address: Address, graph: Graph, lease: str) -> None:
        Writer(graph.name, self._leases[lease]).load(graph)

    def mend(self, address: Address, graph: Graph, lease: str) -> None:
        Writer(graph.name, self._leases[lease]).mend(graph)

    def _delete_graph(self, address: Address, graph: str, lease: str) -> None:
        Writer(graph, self._leases[lease]).delete()
        for each in dict.fromkeys([str(address), graph]):
            Writer(each, self._leases[lease]).delete_lookup()

    def delete(self, address: Address, graph: str, lease: str) -> None:
        self._delete_graph(address, graph, lease)
        CopyWriter(address, self._leases[lease]).delete()

    def archive(self, address: Address, graph: str, lease: str) -> None:
        self._delete_graph(address, graph, lease)
        CopyWriter(address, self._leases[lease]).compress()

    def read_copy(self, address: Address) -> bytes:
        return read_copy(self._server, address)

    def read_segments(self, name: str, digests: Sequence[str]) -> dict[str, bytes]:
        return read_segments(self._server, name, digests)

    def reader(self, address: Address, wanted: WantedGraph) -> Reader:
        return Neo4jReader(self._server, wanted.name)

    def close(self) -> None:
        self._server.close()
