"""Versions by name and number: finding, archiving and rebuilding them, and the lease under which all writing is done.

A number that a dead writer left busy is cleared by the next one.
"""

import time
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING

from ontostore.errors import NotFoundError, OntostoreError, StoreError, not_found
from ontostore.kinds import graph_of
from ontostore.model.version import split_reference
from ontostore.progress import report
from ontostore.store.catalogue import Address, Catalogue, Slot
from ontostore.store.engines import shared_graph
from ontostore.store.engines.base import Engine
from ontostore.store.links import FoundNodes, Relinked, SupersededError, homes_by_key
from ontostore.store.live_links import concepts_for
from ontostore.store.lookup import lookup_of
from ontostore.store.migrations import migrations_for, pending
from ontostore.store.open_readers import MOST_OPEN, open_readers
from ontostore.store.process_lock import ProcessLock
from ontostore.store.version import Version

if TYPE_CHECKING:
    from ontostore.store.engines.neo4j.shared import SharedGraph

_PAUSE_SECONDS = 0.5


def _pass_over(damage: str) -> None:
    """One ontology's damage must not stop work on another. `check` names it."""


class Repository:
    def __init__(self, engine: Engine) -> None:
        self.engine = engine
        self._open: dict[tuple[Address, str | None], Version] = {}
        self._lock = ProcessLock()
        # A newer store is refused here. Any other stays untouched until the first write.
        pending(migrations_for(engine.kind), engine.applied_migrations())

    @property
    def shared(self) -> "SharedGraph | None":
        return shared_graph(self.engine)

    @property
    def is_behind(self) -> bool:
        return bool(pending(migrations_for(self.engine.kind), self.engine.applied_migrations()))

    def migrate(self) -> list[str]:
        """Apply the migrations that the store lacks, and return their names."""
        known = migrations_for(self.engine.kind)
        if not self.is_behind:
            return []
        with self.engine.lock():
            missing = pending(known, self.engine.applied_migrations())
            for migration in missing:
                self.engine.apply(migration)
        self.catch_up()
        return [migration.record.name for migration in missing]

    def catch_up(self) -> None:
        """Write what an older release did not: the logs that reading has made of its names, and what `settle` adds."""
        for catalogue in self.engine.catalogues(on_damage=_pass_over):
            if catalogue.was_format_1:
                with self.engine.editing(catalogue.name):
                    pass
        if self.shared and self.shared.unsettled():
            with self.engine.lease() as lease:
                self.settle_all(lease)

    def resolve(self, reference: str) -> tuple[Catalogue, list[int]]:
        """`NAME@N` is that version, and a bare name is all of them."""
        name, number = split_reference(reference)
        catalogue = self.engine.catalogue(name)
        if not catalogue.published:
            if known := [other.name for other in self.engine.catalogues(on_damage=_pass_over) if other.published]:
                raise not_found("ontology", name, known)
            raise NotFoundError(
                f"There is no ontology {name!r}: the store {self.engine.location} is empty. "
                "Build one, or choose another store."
            )
        if number is not None and number not in catalogue.published:
            raise NotFoundError(f"{name!r} has no version {number}. It has {', '.join(map(str, catalogue.published))}.")
        return catalogue, catalogue.published if number is None else [number]

    def version(self, catalogue: Catalogue, number: int) -> Version:
        key = (Address(catalogue.name, number), catalogue.slots[number].digest)
        with self._lock:
            version = self._open.pop(key, None) or Version(
                self.engine, key[0], catalogue.slots[number], self.rebuild_graph
            )
            self._open[key] = version
            if len(self._open) > MOST_OPEN:
                del self._open[next(iter(self._open))]
        return version

    def latest(self, name: str) -> Version | None:
        """None also if it is damaged, which must not keep a sound version from replacing it."""
        catalogue = self.engine.catalogue(name)
        with suppress(StoreError, IndexError):
            return self.version(catalogue, catalogue.published[-1])
        return None

    def get(self, reference: str) -> Version:
        catalogue, numbers = self.resolve(reference)
        return self.version(catalogue, numbers[-1])

    @contextmanager
    def writing(self) -> Iterator[str]:
        """A lease, on a store that is migrated and clear of remains."""
        self.migrate()
        if self.shared:
            self.shared.decide_labels()
        with self.engine.lease() as lease:
            self.settle_all(lease)  # first, as the user's nodes may still be linked to what is to be cleared
            self._clear_remains(lease)
            yield lease

    def settle_all(self, lease: str) -> None:
        for name in self.shared.unsettled() if self.shared else ():
            with suppress(OntostoreError):  # One ontology's damage must not stop work on another.
                self.settle(name, lease)

    def settle(self, name: str, lease: str, found: FoundNodes | None = None, unlink: bool = False) -> Relinked:
        """Bring what the user's graph sees up to the latest version.

        A change of the latest version leaves its ontology unsettled until this is done, so the next writer finishes
        what a killed one began. Live links stay, whether or not the rows are linked, unless `unlink` says otherwise.
        """
        while shared := self.shared:
            catalogue = self.engine.catalogue(name)
            latest = self.version(catalogue, catalogue.published[-1]) if catalogue.published else None
            if latest:
                self.make_ready(latest, lease)
            homes = homes_by_key(latest.model) if latest and catalogue.linked else {}
            placing = partial(concepts_for, latest.model if latest and not unlink else None)
            with suppress(SupersededError):
                return shared.settle(catalogue, homes, placing, found, lease)
        return Relinked()

    def make_ready(self, version: Version, lease: str) -> None:
        """Give a version all that the latest must have in a shared graph."""
        if shared := self.shared:
            while version.slot_in(self.engine.catalogue(version.address.name)).archived:
                self._rebuild_graph(version, lease)
            if not shared.has_lookup(version.address):
                shared.load_lookup(version.address, lookup_of(version.model, self.graph_name(version.address)), lease)

    def graph_name(self, address: Address) -> str:
        return self.engine.catalogue(address.name).graph_name(address.number)

    def free_leases(self, name: str) -> set[str | None]:
        """What a slot may have for its lease, if it is to be taken over. The order is as in `_clear_remains`."""
        seen = {slot.lease for slot in self.engine.catalogue(name).slots.values()}
        return seen - self.engine.live_leases() | {None}

    def _clear_remains(self, lease: str) -> None:
        # Slots are read before leases: a writer has its lease before its slot, so none is taken for dead too early.
        busy = [
            (Address(catalogue.name, number), slot.lease)
            for catalogue in self.engine.catalogues(on_damage=_pass_over)
            for number, slot in catalogue.slots.items()
            if slot.state == "busy"
        ]
        live = self.engine.live_leases()
        for address, owner in busy:
            if owner not in live:
                with self.engine.editing(address.name) as catalogue:
                    slot = catalogue.slots.get(address.number)
                    if slot is None or slot.lease != owner:
                        continue
                    slot.lease = lease
                self.clear(address, lease)

    def clear(self, address: Address, lease: str) -> None:
        """Delete a busy version's nodes, then free its number unless it was ever published."""
        self.engine.delete(address, self.graph_name(address), lease)
        with self.engine.editing(address.name) as catalogue:
            slot = catalogue.slots.get(address.number)
            if slot and slot.lease == lease:
                del catalogue.slots[address.number]
                if slot.digest:
                    catalogue.slots[address.number] = Slot("dropped", digest=slot.digest)

    def users_edges(self, name: str, numbers: Iterable[int], whole: bool = False) -> int:
        """How many edges the user has drawn to those versions' graphs and, for the `whole` ontology, to its terms."""
        if not (shared := self.shared):
            return 0
        return shared.users_edges(name, list(map(self.engine.catalogue(name).graph_name, numbers)), whole)

    def archive(self, name: str, keep: int) -> tuple[list[Address], list[Address]]:
        """Remove the graphs of all but the latest versions, and compress their copies.

        Returns those versions, and the ones that were spared because the user has drawn edges to them.
        """
        with self.writing() as lease:
            spared = [each for each in _to_archive(self.engine.catalogue(name), keep) if self.users_edges(name, [each])]
            return self._archive(name, keep, lease, spared), [Address(name, number) for number in spared]

    def archive_unasked(self, catalogue: Catalogue, lease: str) -> None:
        """Neo4j keeps every graph. What is left of a version whose graph has passed on goes one version later, since a
        printed query may still be looking it up."""
        keep = self.engine.graphs_kept or 2
        if any(catalogue.slots[each].archived or not self.shared for each in _to_archive(catalogue, keep)):
            self._archive(catalogue.name, keep, lease, only_remains=bool(self.shared))

    def _archive(
        self, name: str, keep: int, lease: str, spared: Container[int] = (), only_remains: bool = False
    ) -> list[Address]:
        free = self.free_leases(name)
        with self.engine.editing(name) as catalogue:
            numbers = [
                each
                for each in _to_archive(catalogue, keep)
                if each not in spared and catalogue.slots[each].lease in free
                if catalogue.slots[each].archived or not only_remains
            ]
            for number in numbers:
                catalogue.slots[number].archived, catalogue.slots[number].lease = True, lease
        for number in numbers:
            self.engine.archive(Address(name, number), catalogue.graph_name(number), lease)
        with self.engine.editing(name) as catalogue:
            for slot in map(catalogue.slots.__getitem__, numbers):
                slot.lease = None if slot.lease == lease else slot.lease
        return [Address(name, number) for number in numbers]

    def rebuild_graph(self, version: Version) -> None:
        """Bring an archived version's graph back, or wait a moment for the writer that is at work on it."""
        with self.writing() as lease:
            self._rebuild_graph(version, lease)

    def _rebuild_graph(self, version: Version, lease: str) -> None:
        address = version.address
        with self._working_on(version, lease, archived=True) as ours:
            if ours:
                report(f"Rebuilding the graph of {address}")
                graph = self.graph_name(address)
                self.engine.archive(address, graph, lease)  # An earlier attempt may have left a part.
                self.engine.load(address, graph_of(version.model, graph), lease)

    def repair(self, version: Version) -> None:
        """Make a version's graph agree with its copy again, in place."""
        with self.writing() as lease, self._working_on(version, lease, archived=False) as ours:
            if not ours:
                raise StoreError(f"Another writer is at work on the graph of {version.address}. Run it again.")
            graph = self.graph_name(version.address)
            self.engine.mend(version.address, graph_of(version.model, graph), lease)
            if self.shared:
                self.shared.mend(version.address, lookup_of(version.model, graph), lease)

    @contextmanager
    def _working_on(self, version: Version, lease: str, archived: bool) -> Iterator[bool]:
        """Whether the graph is in that state and ours to write. If so, it counts as whole after the block."""
        address = version.address
        free = self.free_leases(address.name)
        with self.engine.editing(address.name) as catalogue:
            slot = version.slot_in(catalogue)
            if ours := slot.archived == archived and slot.lease in free:
                slot.lease = lease
        graph = catalogue.graph_name(address.number)
        yield ours
        if not ours:
            time.sleep(_PAUSE_SECONDS * slot.archived)
            return
        with self.engine.editing(address.name) as catalogue:
            slot = catalogue.slots[address.number]
            if slot.lease == lease:
                slot.archived, slot.lease, slot.rebuilds = False, None, slot.rebuilds + 1
        if slot.state != "published":
            self.engine.delete(address, graph, lease)

    def close(self) -> None:
        open_readers.close_all(self.engine)
        self.engine.close()


def _to_archive(catalogue: Catalogue, keep: int) -> list[int]:
    """A slot that still has a lease was left half done."""
    slots = catalogue.slots
    return [number for number in catalogue.published[:-keep] if not slots[number].archived or slots[number].lease]
