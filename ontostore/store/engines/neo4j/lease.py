"""A writer's lease in Neo4j: a node that permits it to write, and an idle transaction as its sign of life.

The sign only spares a live writer's work. What keeps the store sound is the node: nobody touches a writer's work before
deleting it, and each batch needs it. So a writer that is wrongly taken for dead fails, and publishes no part.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import neo4j

from ontostore.errors import StoreError
from ontostore.store.engines.base import Row, lost_lease
from ontostore.store.engines.neo4j.server import Server

T = TypeVar("T")

# One user cannot see another's transactions, so such a writer counts as live until it is idle for this long.
_OTHER_USERS_IDLE_MILLISECONDS = 3_600_000
# Nor does one member of a cluster see another's. A live writer follows a new leader with its next batch.
_OTHER_MEMBERS_IDLE_MILLISECONDS = 300_000

_RUNNING = "SHOW TRANSACTIONS YIELD metaData, requestUri RETURN metaData.ontostore_lease AS token, requestUri AS member"

_MATCH = "MATCH (lease:OntostoreLease {token: $token}) "
_USE = "SET lease.used = timestamp(), lease.member = $member"


class Lease:
    def __init__(self, server: Server) -> None:
        self._server = server
        self.token = os.urandom(16).hex()
        self._batches = 0
        self._show_life()

    def _show_life(self) -> None:
        """The server ends this transaction when our connection drops."""

        def start(transaction: neo4j.Transaction) -> neo4j.Transaction:
            self._member = next(row["member"] for row in transaction.run(_RUNNING).data() if row["token"] == self.token)
            return transaction

        self._held, self._sign_of_life = self._server.begin(start, ontostore_lease=self.token)

    def _stay_alive(self) -> None:
        """After a reset, the next writer would otherwise take us for dead."""
        try:
            with self._server.explained(), self._held as held:
                self._sign_of_life.run("RETURN 1").consume()
                self._held = held.pop_all()
        except StoreError:
            self._show_life()

    def take(self) -> None:
        self._server.write(
            f"MERGE (lease:OntostoreLease {{token: $token}}) {_USE}, lease.user = $user",
            token=self.token,
            member=self._member,
            user=self._server.username,
        )

    def commit_once(self, version: str, work: Callable[[neo4j.Transaction], T]) -> T:
        """Commit a batch of work on a version exactly once, and only while the lease is held."""
        self._batches += 1
        results: list[T] = []

        def attempt(transaction: neo4j.Transaction) -> T:
            # The write takes the lock, and so waits for an earlier attempt whose commit is still on its way.
            transaction.run(_MATCH + _USE, token=self.token, member=self._member).consume()
            last = transaction.run(
                _MATCH + "WITH lease, lease.batch AS last SET lease.batch = $batch RETURN last",
                token=self.token,
                batch=self._batches,
            ).value()
            if not last:
                raise lost_lease(version)
            if last != [self._batches]:
                results.append(work(transaction))
            return results[-1]

        self._stay_alive()
        return self._server.commit(attempt)

    def give_back(self) -> None:
        # The work is done or has failed by now. A lease that cannot be given back is revoked by the next writer.
        with suppress(StoreError):
            self._held.close()
        with suppress(StoreError):
            _revoke(self._server, [self.token])


def _revoke(server: Server, tokens: list[str]) -> None:
    server.write("MATCH (lease:OntostoreLease) WHERE lease.token IN $tokens DELETE lease", tokens=tokens)


def live_leases(server: Server, own: set[str]) -> set[str]:
    """Our own are live even if a reset has just ended their signs of life."""
    # Both go to the cluster's leader, where the writers' transactions are.
    leases = server.write(
        "MATCH (lease:OntostoreLease) "
        "RETURN lease.token AS token, lease.user AS user, lease.member AS member, timestamp() - lease.used AS idle"
    )
    running = server.write(_RUNNING)
    here = {row["member"] for row in running} | {None}  # An older release's lease names no member.

    def is_hidden(lease: Row) -> bool:
        if lease["user"] != server.username:
            return bool(lease["idle"] < _OTHER_USERS_IDLE_MILLISECONDS)
        return lease["member"] not in here and lease["idle"] < _OTHER_MEMBERS_IDLE_MILLISECONDS

    live = own | {row["token"] for row in [*running, *filter(is_hidden, leases)]}
    if dead := [lease["token"] for lease in leases if lease["token"] not in live]:
        _revoke(server, dead)
    return live - {None}
