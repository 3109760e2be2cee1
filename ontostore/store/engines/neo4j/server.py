"""The connection to a Neo4j server, and its failures as messages that hold no password."""

import ctypes
import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import count
from typing import Any, Literal, NamedTuple, TypeVar
from urllib.parse import urlsplit
from weakref import WeakSet

import neo4j
from neo4j.auth_management import AuthManagers
from neo4j.exceptions import (
    AuthError,
    BrokenRecordError,
    ConnectionAcquisitionTimeoutError,
    DriverError,
    IncompleteCommit,
    Neo4jError,
)

from ontostore.errors import InputError, StoreError
from ontostore.store.engines.base import PATIENCE_SECONDS, Row, patience

T = TypeVar("T")

_SCHEMES = [scheme + security for scheme in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]

# A wrong address must fail within five seconds, start-up included.
_HANDSHAKE_SECONDS = 3.5

# The driver would print its own line beside our message.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


class Role(NamedTuple):
    """What a server is to us. Each has variables of its own, so that no server is ever sent another's password."""

    noun: str
    forms: str
    variables: str


STORE = Role("store", "a folder, or a URL", "NEO4J")
SOURCE = Role("source", "a URL", "ONTOSTORE_SOURCE")


def _check_url(url: str, role: Role) -> None:
    if "@" in url:
        raise InputError(
            f"The {role.noun}'s URL holds a user or password. "
            f"Give them in {role.variables}_USERNAME and {role.variables}_PASSWORD."
        )
    try:
        parts = urlsplit(url)
        valid = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0
        valid = valid and parts.path in ("", "/") and not parts.query and not parts.fragment
    except ValueError:
        valid = False
    if not valid:
        raise InputError(
            f"The {role.noun} must be {role.forms} such as bolt://localhost:7687 or neo4j+s://HOST with nothing after "
            f"the port. Name a database in {role.variables}_DATABASE."
        )


class OutageError(StoreError):
    """A failure that may pass, such as a lost connection. A commit that it interrupted may still land."""


class Server:
    def __init__(
        self, url: str, username: str | None, password: str | None, database: str | None, role: Role = STORE
    ) -> None:
        _check_url(url, role)
        self.url, self._role = url, role
        self.username = username or os.environ.get(f"{role.variables}_USERNAME") or "neo4j"
        self._password = password or os.environ.get(f"{role.variables}_PASSWORD")
        self.database = database or os.environ.get(f"{role.variables}_DATABASE") or None
        self._has_answered = False
        self._failing_since: float | None = None
        self._latest_bookmarks = neo4j.Bookmarks()
        self._new_driver()
        _open_servers.add(self)
        try:
            self._greet()
        except BaseException:
            self.close()
            raise

    def _new_driver(self) -> None:
        self._abandoned: set[str] = set()
        # All sessions share bookmarks, so a read on any member of a cluster sees what we wrote.
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager(
            self._latest_bookmarks, bookmarks_consumer=lambda latest: setattr(self, "_latest_bookmarks", latest)
        )
        with self.explained():
            self._driver = neo4j.GraphDatabase.driver(
                self.url,
                auth=AuthManagers.basic(self._credentials),
                connection_acquisition_timeout=PATIENCE_SECONDS,
                liveness_check_timeout=5,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )

    def _credentials(self) -> tuple[str, str] | None:
        # The driver asks for them as soon as the other end has proved to be a Neo4j server.
        self._has_answered = True
        return (self.username, self._password) if self._password else None

    def _greet(self) -> None:
        """Give up soon on a port that is closed or silent, but give a live server time for login and routing."""
        try:
            with self.session("READ", connection_acquisition_timeout=_HANDSHAKE_SECONDS) as session:
                session.run("RETURN 1").consume()
        except OutageError:
            if not self._has_answered:
                raise
            self.read("RETURN 1")

    def __reduce__(self) -> tuple[Any, ...]:
        # A pickle may end up in a file, so it holds no password.
        return Server._find_or_connect, (self.url, self.username, self.database)

    @staticmethod
    def _find_or_connect(url: str, username: str, database: str | None) -> "Server":
        """A forked process has its parent's connection settings. Any other takes the password from its environment."""
        for server in list(_open_servers):
            if (server.url, server.username, server.database, server._role) == (url, username, database, STORE):
                return server
        return Server(url, username, None, database)

    def leave_connections_to_parent(self) -> None:
        """In a forked child, whose inherited sockets are still the parent's."""
        # A connection says goodbye to the server when it is collected, even at exit. So the old driver never is.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(self._driver))
        self._new_driver()

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise StoreError(
                f"Neo4j at {self.url} refused the user {self.username!r}. "
                f"Check {self._role.variables}_USERNAME and {self._role.variables}_PASSWORD."
            ) from None
        except Neo4jError as error:
            hint = f" Check {self._role.variables}_DATABASE." if "DatabaseNotFound" in (error.code or "") else ""
            raise _kind_of(error)(f"Neo4j at {self.url} failed: {_first_line(error.message)}{hint}") from error
        except BrokenRecordError as error:
            # The driver names the column, as in: … at 0 ('born')
            raise _unreadable(str(error).partition("('")[2].removesuffix("')"), error.__cause__) from error
        except (DriverError, OSError) as error:
            raise _kind_of(error)(
                f"Cannot reach Neo4j at {self.url}: {_first_line(str(error))} Check the URL, and that the server runs."
            ) from error

    def _patiently(self, attempt: Callable[[], T]) -> T:
        """Try until an outage has passed. All calls share one wait, so cleaning up after a failure adds none."""
        for failures in count():
            try:
                result = attempt()
                break
            except OutageError:
                self._failing_since = since = self._failing_since or time.monotonic()
                if failures and time.monotonic() - since > (patience.get() or PATIENCE_SECONDS):
                    raise
                time.sleep(min(failures / 4, 2))
        self._failing_since = None
        return result

    @contextmanager
    def session(self, mode: Literal["READ", "WRITE"], **settings: Any) -> Iterator[neo4j.Session]:
        with (
            self.explained(),
            self._driver.session(
                database=self.database,
                default_access_mode=mode,
                bookmark_manager=self._bookmarks,
                **{"fetch_size": -1, **settings},
            ) as session,
        ):
            yield session

    @contextmanager
    def _transaction(self, **metadata: str) -> Iterator[neo4j.Transaction]:
        self._end_abandoned()
        token = metadata["ontostore_transaction"] = os.urandom(16).hex()
        try:
            with self.session("WRITE") as session, session.begin_transaction(metadata=metadata) as transaction:
                yield transaction
        except OutageError:
            self._abandoned.add(token)
            raise

    def _end_abandoned(self) -> None:
        """A server that has not noticed the loss of a connection would keep its transaction's locks."""
        if tokens := list(self._abandoned):
            with self.session("WRITE") as session:
                ids = session.run(
                    "SHOW TRANSACTIONS YIELD transactionId, metaData "
                    "WHERE metaData.ontostore_transaction IN $tokens RETURN transactionId",
                    tokens=tokens,
                ).value()
                if ids:
                    session.run("TERMINATE TRANSACTIONS $ids", ids=ids).consume()
            self._abandoned.difference_update(tokens)

    def begin(self, start: Callable[[neo4j.Transaction], T], **metadata: str) -> tuple[ExitStack, T]:
        """A write transaction that has run `start`, and what that returned. Closing the stack commits, once."""

        def attempt() -> tuple[ExitStack, T]:
            with ExitStack() as stack:
                started = start(stack.enter_context(self._transaction(**metadata)))
                return stack.pop_all(), started

        return self._patiently(attempt)

    def commit(self, work: Callable[[neo4j.Transaction], T]) -> T:
        """Run and commit `work`. It is repeated after an outage, even if its commit has landed."""

        def attempt() -> T:
            with self._transaction() as transaction:
                return work(transaction)

        return self._patiently(attempt)

    def read(self, query: str, **parameters: Any) -> list[Row]:
        def attempt() -> list[Row]:
            with self.session("READ") as session:
                return [dict(row) for row in session.run(query, parameters)]

        return self._patiently(attempt)

    def stream(self, query: str, **parameters: Any) -> list[tuple[Any, ...]]:
        """As `read`, for very many rows."""

        def attempt() -> list[tuple[Any, ...]]:
            with self.session("READ", fetch_size=10_000) as session:
                return list(map(tuple, session.run(query, parameters)))

        return self._patiently(attempt)

    def write(self, query: str, **parameters: Any) -> list[Row]:
        """A write that is safe to repeat."""
        return self.commit(lambda transaction: transaction.run(query, parameters).data())

    def close(self) -> None:
        _open_servers.discard(self)
        self._driver.close()


_open_servers: WeakSet[Server] = WeakSet()


def _after_fork() -> None:
    for server in _open_servers:
        server.leave_connections_to_parent()


if hasattr(os, "register_at_fork"):  # Windows has no fork.
    os.register_at_fork(after_in_child=_after_fork)


def readable(value: T, name: str) -> T:
    """Within a node, map or list, the driver leaves a stand-in for a value that it cannot read, and raises nothing."""
    if type(value).__name__ == "BrokenHydrationObject" or getattr(value, "year", None) == 0:
        raise _unreadable(name, getattr(value, "error", "year 0"))
    return value


def _unreadable(name: str, cause: object) -> InputError:
    return InputError(
        f"In the query's result, {name!r} holds a value that Python cannot, such as a date outside the years 1 to "
        f"9999: {_first_line(str(cause))} Have the query return null for it, or text by toString()."
    )


def _kind_of(error: Neo4jError | DriverError | OSError) -> type[StoreError]:
    passing = isinstance(error, IncompleteCommit | ConnectionAcquisitionTimeoutError | OSError) or error.is_retryable()
    return OutageError if passing else StoreError


def _first_line(message: str | None) -> str:
    return (message or "no reason given").splitlines()[0].rstrip(".: ") + "."
