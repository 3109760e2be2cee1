"""Changing a catalogue in Neo4j, and finding out what became of a change whose commit got no answer.

Each change leaves a random receipt on the ontology's node. It is found there even after other writers' changes.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import neo4j

from ontostore.errors import StoreError
from ontostore.store.catalogue import Address, Catalogue, decode_catalogue
from ontostore.store.engines.base import UnfitGraphError, UnknownOutcomeError
from ontostore.store.engines.neo4j.change import apply_change
from ontostore.store.engines.neo4j.labels import CollisionError, explaining_collisions
from ontostore.store.engines.neo4j.links import close_gates
from ontostore.store.engines.neo4j.server import Server
from ontostore.store.engines.neo4j.terms import rules_in, save_terms
from ontostore.store.graph_change import GraphChange
from ontostore.store.terms import ids_in_log, reworded

_RECEIPTS_KEPT = 100

_MATCH = "MATCH (o:OntostoreOntology {name: $name}) "


class _Locked(NamedTuple):
    transaction: neo4j.Transaction
    catalogue: str
    receipts: list[str]


@contextmanager
def editing(server: Server, name: str, change: GraphChange | None = None) -> Iterator[Catalogue]:
    """A `change` of the graph is saved together with the catalogue."""
    held, before = server.begin(partial(lock, name))
    receipt, saving = os.urandom(8).hex(), False
    try:
        with explaining_collisions(), held:
            catalogue = decode_catalogue(before.catalogue, f"of {name!r}")
            yield catalogue
            saving = True
            _save(before, name, catalogue, receipt, change)
    except StoreError as error:
        if not saving or isinstance(error, CollisionError | UnfitGraphError):
            raise
        _settle(server, before, name, catalogue, receipt, change)


def lock(name: str, transaction: neo4j.Transaction) -> _Locked:
    # Isolation is read-committed: the write takes the lock, and only a later read is sure to be current.
    transaction.run(
        "MERGE (o:OntostoreOntology {name: $name}) ON CREATE SET o.catalogue = $empty SET o.edited = timestamp()",
        name=name,
        empty=Catalogue(name).encode().decode(),
    ).consume()
    catalogue, receipts = transaction.run(_MATCH + "RETURN o.catalogue, o.receipts", name=name).values()[0]
    return _Locked(transaction, catalogue, receipts or [])


def _save(locked: _Locked, name: str, catalogue: Catalogue, receipt: str, change: GraphChange | None) -> None:
    stored = decode_catalogue(locked.catalogue, f"of {name!r}")
    moved = stored.published[-1:] != catalogue.published[-1:]
    if moved or stored.log != catalogue.log:
        close_gates(locked.transaction, name)
    if change:
        apply_change(change, locked.transaction)
    locked.transaction.run(
        _MATCH + "SET o.catalogue = $catalogue, o.receipts = $receipts",
        name=name,
        catalogue=catalogue.encode().decode(),
        receipts=[*locked.receipts, receipt][-_RECEIPTS_KEPT:],
    ).consume()
    list_versions(locked.transaction, catalogue)
    if moved or stored.linked != catalogue.linked:
        locked.transaction.run(_MATCH + "REMOVE o.settled", name=name).consume()
    if moved and catalogue.published:
        locked.transaction.run(_MATCH + "SET o.terms_of = $number", name=name, number=catalogue.published[-1]).consume()
    if change and not stored.was_format_1:
        # A concept that comes or goes may be the successor of others.
        touched = change.concepts and change.concepts | ids_in_log(catalogue)
        was, now = (rules_in(locked.transaction, each).items() for each in (stored, catalogue))
        save_terms(locked.transaction, catalogue, touched | {id for id, _ in was ^ now} | reworded(stored, catalogue))
    elif moved or stored.was_format_1:
        save_terms(locked.transaction, catalogue)
    elif stored.log != catalogue.log:
        save_terms(locked.transaction, catalogue, reworded(stored, catalogue))


def list_versions(transaction: neo4j.Transaction, catalogue: Catalogue) -> None:
    """For users' queries, and the printed one."""
    transaction.run(
        _MATCH + "SET o.versions = $versions, o.latest = $latest",
        name=catalogue.name,
        versions=list(map(catalogue.graph_name, catalogue.published)),
        latest=str(Address(catalogue.name, catalogue.published[-1])) if catalogue.published else None,
    ).consume()


def _settle(
    server: Server, before: _Locked, name: str, catalogue: Catalogue, receipt: str, change: GraphChange | None
) -> None:
    """Return only if the change is saved, by its first commit or by another."""

    def is_saved(transaction: neo4j.Transaction) -> bool:
        # Once we have the lock, the first commit has either landed or never will.
        now = lock(name, transaction)
        if receipt in now.receipts:
            return True
        if len(now.receipts) == _RECEIPTS_KEPT and now.receipts[0] not in before.receipts:
            raise StoreError(f"The connection to Neo4j broke, and {name!r} has changed many times since.")
        if now.catalogue != before.catalogue:
            return False
        _save(now, name, catalogue, receipt, change)
        return True

    try:
        saved = server.commit(is_saved)
    except UnfitGraphError:
        raise
    except StoreError as error:
        raise UnknownOutcomeError(
            f"{error} The change to {name!r} may or may not have been saved. "
            "Look at its versions before you run this again."
        ) from error
    if not saved:
        raise StoreError(f"The connection to Neo4j broke, and another writer changed {name!r} first. Run it again.")
