"""The connection to a Neo4j server, and its failures as messages that hold no password."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal
from urllib.parse import urlsplit

import neo4j
from neo4j.exceptions import AuthError, DriverError, Neo4jError

from ontostore.errors import InputError, StoreError
from ontostore.store.engines.base import Row

_SCHEMES = [scheme + security for scheme in ("bolt", "neo4j") for security in ("", "+s", "+ssc")]

# A wrong address must fail within five seconds, start-up included.
_CONNECT_SECONDS = 2.5

# The driver would print its own line beside our message.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


def _check_url(url: str) -> None:
    if "@" in url:
        raise InputError("The store's URL holds a user or password. Give them in NEO4J_USERNAME and NEO4J_PASSWORD.")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in _SCHEMES and parts.hostname and parts.port != 0
        valid = valid and parts.path in ("", "/") and not parts.query and not parts.fragment
    except ValueError:
        valid = False
    if not valid:
        raise InputError(
            "The store must be a folder, or a URL such as bolt://localhost:7687 or neo4j+s://HOST with nothing after "
            "the port. Name a database in NEO4J_DATABASE."
        )


class Server:
    def __init__(self, url: str, username: str | None, password: str | None, database: str | None) -> None:
        _check_url(url)
        self.url = url
        self.username = username or os.environ.get("NEO4J_USERNAME") or "neo4j"
        self._database = database or os.environ.get("NEO4J_DATABASE") or None
        password = password or os.environ.get("NEO4J_PASSWORD")
        with self.explained():
            self._driver = neo4j.GraphDatabase.driver(
                url,
                auth=(self.username, password) if password else None,
                connection_timeout=_CONNECT_SECONDS,
                connection_acquisition_timeout=_CONNECT_SECONDS,
                max_transaction_retry_time=2,
                liveness_check_timeout=5,
                notifications_min_severity="OFF",
                telemetry_disabled=True,
            )
            try:
                self._driver.verify_connectivity()
            except BaseException:
                self._driver.close()
                raise

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except AuthError:
            raise StoreError(
                f"Neo4j at {self.url} refused the user {self.username!r}. Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from None
        except Neo4jError as error:
            hint = " Check NEO4J_DATABASE." if "DatabaseNotFound" in (error.code or "") else ""
            raise StoreError(f"Neo4j at {self.url} failed: {_first_line(error.message)}{hint}") from error
        except (DriverError, OSError) as error:
            raise StoreError(
                f"Cannot reach Neo4j at {self.url}: {_first_line(str(error))} Check the URL, and that the server runs."
            ) from error

    @contextmanager
    def session(self, mode: Literal["READ", "WRITE"]) -> Iterator[neo4j.Session]:
        """All sessions share bookmarks, so a read on any member of a cluster sees what we wrote."""
        bookmarks = self._driver.execute_query_bookmark_manager
        with (
            self.explained(),
            self._driver.session(
                database=self._database, default_access_mode=mode, bookmark_manager=bookmarks, fetch_size=-1
            ) as session,
        ):
            yield session

    @contextmanager
    def transaction(self, **metadata: str) -> Iterator[neo4j.Transaction]:
        """A write that is committed when the block ends, and is never repeated behind our back."""
        with self.session("WRITE") as session, session.begin_transaction(metadata=metadata) as transaction:
            yield transaction

    def read(self, query: str, **parameters: Any) -> list[Row]:
        with self.session("READ") as session:
            return session.execute_read(lambda transaction: [dict(row) for row in transaction.run(query, parameters)])

    def write(self, query: str, **parameters: Any) -> list[Row]:
        """A write that is safe to repeat."""
        with self.session("WRITE") as session:
            return session.execute_write(lambda transaction: transaction.run(query, parameters).data())

    def close(self) -> None:
        self._driver.close()


def _first_line(message: str | None) -> str:
    return (message or "no reason given").splitlines()[0].rstrip(".: ") + "."
