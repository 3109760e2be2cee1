"""A Cypher query in the place of a file."""

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Protocol, TypeVar
from urllib.parse import urlsplit

from ontostore.errors import InputError, option
from ontostore.model.version import StoredQuery
from ontostore.read.formats.query_rows import query_sheet
from ontostore.read.sheet import Sheet
from ontostore.store.engines import open_engine, shared_graph

if TYPE_CHECKING:
    from ontostore.store.engines.base import Engine
    from ontostore.store.engines.neo4j.server import Server
    from ontostore.store.links import FoundNode
    from ontostore.store.repository import Repository

Other = TypeVar("Other")

_BOLT_PORT = 7687


class _Store(Protocol):
    _repository: "Repository"


@dataclass(frozen=True)
class Cypher:
    """A read-only query whose rows stand for a table. A node that it returns gives its properties as columns.

    `source` is an open store or a URL, and by default the store. Another server than the store's is sent only the
    `username` and `password` given here, or else ONTOSTORE_SOURCE_USERNAME and ONTOSTORE_SOURCE_PASSWORD.
    For `update`, leave `query` out to run the stored one on that source.

    >>> films = ontostore.Cypher("MATCH (film:Film) RETURN film", source="neo4j://localhost")
    >>> store.save("films", ontostore.taxonomy(films))  # doctest: +SKIP
    """

    query: str | None = None
    source: "str | _Store | None" = field(default=None, repr=False)
    username: str | None = field(default=None, kw_only=True)
    password: str | None = field(default=None, kw_only=True, repr=False)
    database: str | None = field(default=None, kw_only=True)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Sheet):
    """What a query returned."""

    query: StoredQuery  # with the server that it ran on
    nodes: "Sequence[FoundNode]"  # of each row, or none unless every row has one
    turns: dict[str, int]  # as `FoundNodes` has them


def _own_server(engine: "Engine | None") -> "Server | None":
    return shared.server if engine and (shared := shared_graph(engine)) else None


def is_store(engine: "Engine", url: str | None, database: str | None) -> bool:
    server = _own_server(engine)
    return bool(server and url and _address(url) == _address(server.url) and database == server.database)


def _address(url: str) -> object:
    try:
        return urlsplit(url).hostname, urlsplit(url).port or _BOLT_PORT
    except ValueError:
        return url


def fetched(source: Cypher | Other, engine: "Engine | None" = None) -> Result | Other:
    """Run a query, by default on the `engine`. Any other source stays as it is."""
    if not isinstance(source, Cypher):
        return source
    if source.query is None:
        raise InputError(f"A {option('source')} needs a query to run there. Give one with {option('cypher')}.")
    from ontostore.store.engines.neo4j.links import last_turns
    from ontostore.store.engines.neo4j.rows import rows_of

    text, nodes = source.query, []

    def rows(server: "Server") -> Iterator[dict[str, Any]]:
        for row, node in rows_of(server, text):
            nodes.append(node)
            yield row

    with ExitStack() as opened:
        server = _server_for(source, engine, opened)
        turns = last_turns(server)
        sheet = query_sheet(rows(server))
    of_nodes = None not in nodes
    return Result(
        **vars(replace(sheet, of_objects=of_nodes)),
        query=StoredQuery(text, server.url, server.database),
        nodes=list(filter(None, nodes)) if of_nodes else [],
        turns=turns,
    )


def _server_for(cypher: Cypher, engine: "Engine | None", opened: ExitStack) -> "Server":
    from ontostore.store.engines.neo4j.server import SOURCE, Server

    if isinstance(cypher.source, str):
        database = cypher.database or os.environ.get(f"{SOURCE.variables}_DATABASE") or None
        of_store = own.database if (own := _own_server(engine)) else None
        if not engine or not is_store(engine, cypher.source, database or of_store):
            server = Server(cypher.source, cypher.username, cypher.password, database, SOURCE)
            opened.callback(server.close)
            return server
    elif cypher.source is not None:
        engine = cypher.source._repository.engine
    elif engine is None:
        engine = open_engine(None, cypher.username, cypher.password, cypher.database)
        opened.callback(engine.close)
    if (own := _own_server(engine)) is None:
        raise InputError(
            f"The store {engine.location} is a folder, which holds no graph of yours. "
            f"Name the Neo4j server to read from with {option('source')}."
        )
    return own
