"""What an engine must do: keep the catalogue, load and delete a version, and run a query."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any, NamedTuple

from ontostore.errors import StoreError, option
from ontostore.model.graph import Graph
from ontostore.store.catalogue import Address, Catalogue
from ontostore.store.migrations import Applied, Migration
from ontostore.store.neutral import Copy

Row = dict[str, Any]
Parameters = Mapping[str, Any]

# For a server that has answered once. A cluster can take over 20 seconds to replace its leader.
PATIENCE_SECONDS = 30
patience: ContextVar[float | None] = ContextVar("patience", default=None)  # in its place, in this thread or task


class UnknownOutcomeError(StoreError):
    """A change of the catalogue was sent, and there is no telling whether it was saved, or still will be."""


class UnfitGraphError(StoreError):
    """The latest graph is not as a change in place needs it. Nothing was saved."""


class GraphFileGoneError(StoreError):
    """The file that a reader was opened on has been archived. A new reader builds it again."""


class WantedGraph(NamedTuple):
    """Beside its name, this serves an engine that has to write a graph before it can read it."""

    name: str
    make: Callable[[], Graph]
    on_damage: Callable[[str], None]
    is_outline: bool  # the objects are not needed
    on_demand: bool  # it is not written until it is asked for, so its absence is no damage


class Reader(ABC):
    """Read-only access to one version's graph. Threads may share it."""

    @abstractmethod
    def run(self, query: str, parameters: Parameters) -> list[Row]:
        """Run one of our own queries, with `$version` bound."""

    @abstractmethod
    def walk_down(self, has: list[int], depth: int) -> list[int]:
        """The most specific concepts for some attribute numbers. The engines walk a tree differently."""

    @abstractmethod
    def run_users_query(self, query: str, parameters: Parameters, seconds: float) -> list[Row]:
        """Run a query that has passed the guard, under a time limit."""

    @abstractmethod
    def close(self) -> None: ...


class Engine(ABC):
    kind: str  # names its folder of migrations
    location: str  # for messages, so never with a password
    # How many of the latest versions keep their graphs, in an engine that archives the others unasked. Its readers
    # rebuild a graph by themselves, even where the store cannot be written.
    graphs_kept: int | None = None

    @property
    def exists(self) -> bool:
        return True

    @abstractmethod
    def applied_migrations(self) -> list[Applied]:
        """Reads only, and creates nothing."""

    @abstractmethod
    def lock(self) -> AbstractContextManager[object]:
        """The lock on the whole store, under which migrations run."""

    @abstractmethod
    def apply(self, migration: Migration) -> None:
        """Run a migration, then record it."""

    @abstractmethod
    def catalogue_readers(self) -> list[Callable[[], Catalogue | None]]:
        """One for each ontology, so that a damaged catalogue does not hide the others."""

    def catalogues(self, on_damage: Callable[[str], object] | None = None) -> list[Catalogue]:
        """Every catalogue, by name. A damaged one raises, or is described to `on_damage` and left out."""
        catalogues = []
        for read in self.catalogue_readers():
            try:
                catalogues.append(read())
            except StoreError as error:
                if on_damage is None:
                    raise
                on_damage(str(error))
        return sorted(filter(None, catalogues), key=lambda catalogue: catalogue.name)

    @abstractmethod
    def catalogue(self, name: str) -> Catalogue:
        """As it is now. While it does not change, all callers get one object, which they must not alter."""

    @abstractmethod
    def editing(self, name: str) -> AbstractContextManager[Catalogue]:
        """A catalogue under a lock. Changes are saved together, unless the block raises.

        An engine that cannot tell whether they were saved raises `UnknownOutcomeError`.
        """

    @abstractmethod
    def lease(self) -> AbstractContextManager[str]:
        """A token that is live until the block ends or the process dies."""

    @abstractmethod
    def live_leases(self) -> set[str]:
        """The tokens of live writers. Any other lease is revoked, so that it can never write again."""

    @abstractmethod
    def keep(self, address: Address, copy: Copy, lease: str) -> None: ...

    @abstractmethod
    def load(self, address: Address, graph: Graph, lease: str) -> None: ...

    @abstractmethod
    def mend(self, address: Address, graph: Graph, lease: str) -> None:
        """Make a version's graph equal to this one again, whatever has become of it."""

    @abstractmethod
    def delete(self, address: Address, graph: str, lease: str) -> None:
        """Remove all that `keep` and `load` wrote, however far they came, but for segments that others have too."""

    @abstractmethod
    def archive(self, address: Address, graph: str, lease: str) -> None:
        """Compress the copy and remove the graph, however far an earlier attempt came."""

    @abstractmethod
    def read_copy(self, address: Address) -> bytes:
        """The neutral copy's main part, or what is left of it."""

    @abstractmethod
    def read_segments(self, name: str, digests: Sequence[str]) -> dict[str, bytes]:
        """Those that are there, as they were packed."""

    @abstractmethod
    def reader(self, address: Address, wanted: WantedGraph) -> Reader: ...

    @abstractmethod
    def close(self) -> None: ...


def too_slow(seconds: float) -> StoreError:
    return StoreError(f"The query passed its time limit of {seconds:g} s. Narrow it, or raise {option('timeout')}.")


def lost_lease(version: object) -> StoreError:
    return StoreError(f"The write of {version} lost its connection and was cleared. Run it again.")
