"""Queries on one graph file."""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from queue import LifoQueue

import ladybug

from ontostore.errors import InputError, StoreError
from ontostore.files import query_beside
from ontostore.store.engines.base import GraphFileGoneError, Parameters, Reader, Row, too_slow
from ontostore.store.engines.embedded.graph_file import open_database
from ontostore.store.guard import column_names

# ladybug counts hops in 16 bits, and silently stops at 30 unless told otherwise.
_MAX_HOPS = 65_000
# The buffer pool is of a fixed size, and more queries at once could fill it.
_CONNECTIONS = 4


class EmbeddedReader(Reader):
    def __init__(
        self, path: Path, version: str, cleanup: ExitStack, terms: Callable[[], tuple[str, list[Row]]]
    ) -> None:
        self._path, self._version, self._cleanup, self._terms = path, version, cleanup, terms
        self._idle: LifoQueue[ladybug.Connection | None] = LifoQueue()
        for _ in range(_CONNECTIONS):
            self._idle.put(None)  # opened when first needed
        try:
            self._database = cleanup.enter_context(open_database(path, path.stat().st_size, read_only=True))
        except (RuntimeError, FileNotFoundError) as error:
            self._check_present()
            raise StoreError(f"Cannot open the graph of {version}: {error}") from error

    def _check_present(self) -> None:
        if not self._path.exists():
            raise GraphFileGoneError(f"The graph of {self._version} was archived meanwhile. Ask again.")

    @contextmanager
    def _connection(self) -> Iterator[ladybug.Connection]:
        connection = self._idle.get()
        try:
            if connection is None:
                connection = ladybug.Connection(self._database)
                connection.execute(f"CALL var_length_extend_max_depth={_MAX_HOPS}")
            yield connection
        except RuntimeError as error:
            if connection is not None:
                connection.close()
            connection = None
            raise StoreError(f"A query on {self._version} failed: {error}") from error
        finally:
            self._idle.put(connection)

    def run(self, query: str, parameters: Parameters) -> list[Row]:
        bound = {**parameters, "version": self._version} if "$version" in query else dict(parameters)
        with self._connection() as connection:
            result = connection.execute(query, bound)
            assert not isinstance(result, list)
            with result:
                names = result.get_column_names()
                return [dict(zip(names, row, strict=True)) for row in result.get_all()]

    def walk_down(self, has: list[int], depth: int) -> list[int]:
        # The bound cannot be a parameter, and a loose one makes the planner scan every cover.
        query = query_beside(__file__, "walk_down").replace("$depth", str(max(depth, 1)))
        # An empty list has no type, so it gets a number that no attribute has.
        return [found["number"] for found in self.run(query, {"has": [-1, *has]})] or [0]

    def run_users_query(self, query: str, parameters: Parameters, seconds: float) -> list[Row]:
        latest, terms = self._terms() if re.search("(?i)term|latest", query) else ("", [])
        request = {
            "path": str(self._path),
            "query": query,
            "parameters": {**parameters, "version": self._version},
            "seconds": seconds,
            "hops": min(_MAX_HOPS, max(30, self._longest_chain())),
            "terms": terms,
            "latest": latest,
        }
        worker = Path(__file__).with_name("query_process.py")
        try:
            with tempfile.TemporaryDirectory(prefix="ontostore-") as scratch:
                done = subprocess.run(
                    [sys.executable, "-P", str(worker)],
                    input=json.dumps(request | {"scratch": scratch}).encode(),
                    capture_output=True,
                    timeout=seconds + 2,  # the worker needs a moment to start, and most queries stop by themselves
                    check=False,
                )
        except subprocess.TimeoutExpired:
            raise too_slow(seconds) from None
        if done.returncode or done.stdout.startswith(b'{"error"'):
            self._check_present()
        if done.returncode:
            raise StoreError("The embedded engine stopped on this query, perhaps out of memory. Ask for less.")
        answer = json.loads(done.stdout)
        if "error" in answer:
            raise too_slow(seconds) if "Interrupted" in answer["error"] else InputError(answer["error"])
        # ladybug respells an expression, as in COUNT(c._ID), where Neo4j keeps it.
        written = column_names(query)
        names = written if len(written) == len(answer["names"]) and "*" not in written else answer["names"]
        return [dict(zip(names, row, strict=True)) for row in answer["rows"]]

    def _longest_chain(self) -> int:
        """A bound on the hops of any path without a repeated node along one kind of edge."""
        (lattice,) = self.run("MATCH (c:Concept) RETURN max(size(c.intent)) AS longest", {})
        if lattice["longest"] is not None:
            return int(lattice["longest"]) + 2
        return int(self.run("MATCH (n) RETURN count(n) AS nodes", {})[0]["nodes"])

    def close(self) -> None:
        # ladybug wants its connections closed before their database.
        for connection in filter(None, self._idle.queue):
            connection.close()
        self._cleanup.close()
