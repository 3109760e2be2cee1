"""A store in a Neo4j database, as a guest: every node of ours has a label that starts with `Ontostore`."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from ontostore.errors import StoreError
from ontostore.store.catalogue import Address, Entry, decode_entry
from ontostore.store.engines.base import Engine, Reader
from ontostore.store.engines.neo4j_load import Writer
from ontostore.store.engines.neo4j_reader import Neo4jReader
from ontostore.store.engines.neo4j_server import Server
from ontostore.store.graph import Graph
from ontostore.store.migrations import Applied, Migration

# One user cannot see another's transactions, so such a writer counts as live until it is idle for this long.
_OTHER_USERS_IDLE_MILLISECONDS = 3_600_000


class Neo4jEngine(Engine):
    kind = "neo4j"

    def __init__(self, server: Server) -> None:
        self._server = server
        self.location = server.url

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
        with self._server.transaction() as transaction:
            transaction.run("MATCH (lock:OntostoreLock) SET lock.taken = timestamp()").consume()
            yield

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

    def entry_readers(self) -> list[Callable[[], Entry | None]]:
        rows = self._server.read("MATCH (o:OntostoreOntology) RETURN o.name AS name, o.catalogue AS catalogue")
        return [partial(decode_entry, row["catalogue"], f"of {row['name']!r}") for row in rows]

    def entry(self, name: str) -> Entry:
        rows = self._server.read("MATCH (o:OntostoreOntology {name: $name}) RETURN o.catalogue AS catalogue", name=name)
        return decode_entry(rows[0]["catalogue"], f"of {name!r}") if rows else Entry(name)

    @contextmanager
    def editing(self, name: str) -> Iterator[Entry]:
        with self._server.transaction() as transaction:
            # Isolation is read-committed: the write takes the lock, and only a later read is sure to be current.
            transaction.run(
                "MERGE (o:OntostoreOntology {name: $name}) ON CREATE SET o.catalogue = $empty "
                "SET o.edited = timestamp()",
                name=name,
                empty=Entry(name).encode().decode(),
            ).consume()
            match = "MATCH (o:OntostoreOntology {name: $name}) "
            entry = decode_entry(transaction.run(match + "RETURN o.catalogue", name=name).value()[0], f"of {name!r}")
            yield entry
            transaction.run(
                match + "SET o.catalogue = $catalogue, o.versions = $versions",
                name=name,
                catalogue=entry.encode().decode(),
                versions=[str(Address(name, number)) for number in entry.published],
            ).consume()

    @contextmanager
    def lease(self) -> Iterator[str]:
        token = os.urandom(16).hex()
        # An idle transaction is the sign of life: the server ends it when our connection drops.
        sign_of_life = ExitStack()
        try:
            sign_of_life.enter_context(self._server.transaction(ontostore_lease=token)).run("RETURN 1").consume()
            self._server.write(
                "MERGE (lease:OntostoreLease {token: $token}) SET lease.user = $user, lease.used = timestamp()",
                token=token,
                user=self._server.username,
            )
            yield token
        finally:
            # The work is done or has failed by now. A lease that cannot be given back is revoked by the next writer.
            with suppress(StoreError):
                sign_of_life.close()
                self._revoke([token])

    def _revoke(self, tokens: list[str]) -> None:
        self._server.write("MATCH (lease:OntostoreLease) WHERE lease.token IN $tokens DELETE lease", tokens=tokens)

    def live_leases(self) -> set[str]:
        # Both go to the cluster's leader, where the writers' transactions are.
        leases = self._server.write(
            "MATCH (lease:OntostoreLease) RETURN lease.token AS token, "
            "lease.user <> $user AND timestamp() - lease.used < $idle AS hidden",
            user=self._server.username,
            idle=_OTHER_USERS_IDLE_MILLISECONDS,
        )
        running = self._server.write("SHOW TRANSACTIONS YIELD metaData RETURN metaData.ontostore_lease AS token")
        live = {row["token"] for row in running} | {lease["token"] for lease in leases if lease["hidden"]}
        if dead := [lease["token"] for lease in leases if lease["token"] not in live]:
            self._revoke(dead)
        return live - {None}

    def load(self, address: Address, graph: Graph, copy: bytes, lease: str) -> None:
        Writer(self._server, str(address), lease).load(graph, copy)

    def delete(self, address: Address, lease: str) -> None:
        Writer(self._server, str(address), lease).delete()

    def read_copy(self, address: Address) -> bytes:
        chunks = self._server.read(
            "MATCH (c:OntostoreCopy {of: $version}) WHERE c.number >= 0 RETURN c.bytes AS bytes ORDER BY c.number",
            version=str(address),
        )
        return b"".join(chunk["bytes"] for chunk in chunks if isinstance(chunk["bytes"], bytes | bytearray))

    def reader(self, address: Address, graph: Callable[[], Graph], on_damage: Callable[[str], None]) -> Reader:
        return Neo4jReader(self._server, str(address))

    def close(self) -> None:
        self._server.close()
