"""One published version, and the questions that its graph answers."""

import time
from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager
from typing import Any, TypeVar

from ontostore.errors import InputError, NotFoundError, OntostoreError, StoreError
from ontostore.hierarchy.base import Hierarchy
from ontostore.kinds import graph_of, kind_named
from ontostore.model.curation import Curation
from ontostore.model.graph import Graph
from ontostore.model.version import Header
from ontostore.store import neutral
from ontostore.store.catalogue import Address, Catalogue, Slot
from ontostore.store.engines.base import Engine, GraphFileGoneError, Parameters, Reader, Row, WantedGraph
from ontostore.store.guard import checked_parameters, guarded
from ontostore.store.open_readers import open_readers
from ontostore.store.process_lock import ProcessLock

Result = TypeVar("Result")

_ATTEMPTS = 5
_MAX_QUERY_SECONDS = 86_400
_COMMIT_SECONDS = 0.5  # within which all of a transaction shows, once a part does


class NoGraphError(StoreError):
    """The version's graph is archived or being changed. An object can be classified without it."""


class Version:
    """Threads may share it, and so may the processes that get a copy of it."""

    def __init__(
        self, engine: Engine, address: Address, slot: Slot, rebuild_graph: Callable[["Version"], None]
    ) -> None:
        if slot.header is None or slot.digest is None:
            raise StoreError(f"The catalogue's record of {address} is damaged. Drop it, and restore it from a dump.")
        self.address, self.header, self.digest = address, slot.header, slot.digest
        self.damage: list[str] = []  # what the engine found wrong with its files on opening them
        self._engine, self._rebuild_graph, self._last_seen = engine, rebuild_graph, slot
        self._lock = ProcessLock()
        self._readers: set[Hashable] = set()
        self._model: Hierarchy | None = None
        self._segments: list[str] = []

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_model": None, "_segments": [], "_readers": set()}  # large, and the store has it

    @property
    def has_lasting_ids(self) -> bool:
        return kind_named(self.header.kind).hierarchy.lasting

    @property
    def has_outline(self) -> bool:
        return kind_named(self.header.kind).outline is not None

    def slot_in(self, catalogue: Catalogue) -> Slot:
        slot = catalogue.slots.get(self.address.number)
        if slot is None or slot.state != "published" or slot.digest != self.digest:
            raise NotFoundError(f"{self.address} has been dropped. `ontostore list` shows what is there.")
        return slot

    def _slot(self) -> Slot:
        self._last_seen = slot = self.slot_in(self._engine.catalogue(self.address.name))
        return slot

    @property
    def curation(self) -> Curation:
        self.slot_in(catalogue := self._engine.catalogue(self.address.name))
        return catalogue.curation(self.address.number)

    def reading(self, slot: Slot, objects: bool) -> AbstractContextManager[Reader]:
        name, is_outline = slot.graph or str(self.address), self.has_outline and not objects

        def make() -> Graph:
            return graph_of(self.model, name, whole=not is_outline)

        def open_reader() -> Reader:
            self._slot()  # or an engine would rebuild what was dropped
            return self._engine.reader(
                self.address, WantedGraph(name, make, self.damage.append, is_outline, self.has_outline)
            )

        self._readers.add(owner := (self, name, is_outline))
        return open_readers.using(owner, self._engine, open_reader)

    def read(self, work: Callable[[Reader], Result], *, objects: bool = True, patiently: bool = True) -> Result:
        """Run queries on the graph, perhaps with no need of its `objects`. Only `patiently` is it rebuilt or awaited.

        A version is hidden, or marked as archived, before any of its graph is deleted, and in the transaction that
        changes it. So if the catalogue shows no such change after a read, the read saw the whole graph.
        """
        failures = 0
        while True:
            before = self._last_seen
            if before.archived and not patiently and self._slot().archived:
                raise NoGraphError(f"{self.address} is archived.")
            if before.archived and not self._engine.graphs_kept:
                if self._slot().archived:
                    self._rebuild()
                continue
            try:
                with self.reading(before, objects) as reader:
                    result = work(reader)
            except OntostoreError as error:
                if isinstance(error, GraphFileGoneError) and (failures := failures + 1) < _ATTEMPTS:
                    self.close()
                elif self._stayed_whole(before, patiently):
                    raise
            else:
                if self._stayed_whole(before, patiently):
                    return result

    def _rebuild(self) -> None:
        try:
            self._rebuild_graph(self)
        except StoreError as error:
            raise StoreError(
                f"The graph of {self.address} must be built again for a query, which is a write. {error}"
            ) from error
        self._slot()

    def _stayed_whole(self, before: Slot, patiently: bool) -> bool:
        self._last_seen = now = self.slot_in(catalogue := self._engine.catalogue(self.address.name))
        if now.graph and any(slot.state == "busy" for slot in catalogue.slots.values()):
            if not patiently:
                raise NoGraphError(f"The graph of {self.address} may be changing.")
            time.sleep(_COMMIT_SECONDS)
            now = self._slot()
        return bool(self._engine.graphs_kept) or (not now.archived and now.rebuilds == before.rebuilds)

    def _damaged(self, how: str) -> StoreError:
        self._slot()
        return StoreError(
            f"The neutral copy of {self.address} is {how}. Drop that version, and restore it from a dump."
        )

    def main_copy(self) -> bytes:
        try:
            main = self._engine.read_copy(self.address)
        finally:
            self._slot()
        if neutral.digest_of(main) != self.digest:
            raise self._damaged("damaged: its hash differs" if main else "missing")
        return main

    def segments(self, digests: Sequence[str]) -> Callable[[str], bytes]:
        unpack = neutral.unpacking(self._engine.read_segments(self.address.name, digests))

        def segment(digest: str) -> bytes:
            try:
                return unpack(digest)
            except ValueError as error:
                raise self._damaged(f"damaged: {error}") from None

        return segment

    def decoded(self) -> tuple[Header, Hierarchy]:
        """Read afresh."""
        self._segments = []
        decoded = neutral.decode(main := self.main_copy(), self.segments)
        self._segments = neutral.segments_in(main, with_parts=False)
        return decoded

    @property
    def as_read(self) -> tuple[Hierarchy, list[str]] | None:
        """If it has been read, and so found whole: its model and its segments."""
        return (self._model, self._segments) if self._model else None

    @property
    def model(self) -> Hierarchy:
        with self._lock:
            if self._model is None:
                self._model = self.decoded()[1]
            return self._model

    def ask(self, query: str, **parameters: Any) -> list[Row]:
        """Run one of our own queries."""
        return self.read(lambda reader: reader.run(query, parameters), objects=False, patiently=False)

    def query(self, text: str, parameters: Parameters, seconds: float) -> list[Row]:
        if not 0 < seconds <= _MAX_QUERY_SECONDS:
            raise InputError(f"The time limit must be above 0 and at most {_MAX_QUERY_SECONDS} seconds.")
        query = guarded(text)
        bound = {"ontology": self.address.name, **checked_parameters(parameters)}
        return self.read(lambda reader: reader.run_users_query(query, bound, seconds))

    def walk_down(self, has: list[int]) -> list[int]:
        return self.read(lambda reader: reader.walk_down(has, self.header.depth), objects=False, patiently=False)

    def close(self) -> None:
        open_readers.close(*list(self._readers))
