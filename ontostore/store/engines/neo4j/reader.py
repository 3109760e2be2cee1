"""Queries on one version in Neo4j."""

import re
from collections.abc import Iterator
from typing import Any

import neo4j
from neo4j.exceptions import ClientError
from neo4j.graph import Entity, Path

from ontostore.errors import InputError
from ontostore.files import query_beside
from ontostore.store.engines.base import Parameters, Reader, Row, too_slow
from ontostore.store.engines.neo4j.labels import as_if_bare, as_written, has_bare_labels
from ontostore.store.engines.neo4j.server import Server, readable


class Neo4jReader(Reader):
    def __init__(self, server: Server, version: str) -> None:
        self._server, self._version = server, version

    def run(self, query: str, parameters: Parameters) -> list[Row]:
        # Our own labels are the indexed ones, and other people's nodes never have them.
        own = re.sub(r":(Concept|Object|Attribute)\b", r":Ontostore\1", query)
        return self._server.read(own, **parameters, version=self._version)

    def walk_down(self, has: list[int], depth: int) -> list[int]:
        return [row["number"] for row in self.run(query_beside(__file__, "walk_down"), {"has": has})]

    def run_users_query(self, query: str, parameters: Parameters, seconds: float) -> list[Row]:
        bound = {**parameters, "version": self._version}
        is_bare = has_bare_labels(self._server)
        with self._server.session("READ") as session:
            try:
                check_plan(session.run(neo4j.Query(f"EXPLAIN {query}", timeout=seconds), bound).consume())
                result = session.run(neo4j.Query(query if is_bare else as_if_bare(query), timeout=seconds), bound)
                names = [as_written(name) for name in result.keys()]  # noqa: SIM118, as a result is no mapping
                return [dict(zip(names, map(_plain, row, names), strict=True)) for row in result]
            except ClientError as error:
                if "TransactionTimedOut" in (error.code or ""):
                    raise too_slow(seconds) from None
                if ".Statement." in (error.code or ""):
                    raise InputError(str(error.message).replace('"EXPLAIN ', '"        ')) from None
                raise

    def close(self) -> None:
        """The server's connections belong to the engine."""


def check_plan(summary: neo4j.ResultSummary) -> None:
    """A read session refuses writes, but not files, procedures or commands."""
    operators = " ".join(_operators(summary.plan or {}))
    if summary.query_type != "r" or re.search("LoadCSV|ProcedureCall|Show|Terminate", operators):
        raise InputError("A query is read-only, and cannot load files, call procedures or run commands.")


def _operators(plan: dict[str, Any]) -> Iterator[str]:
    yield plan.get("operatorType", "")
    for child in plan.get("children", ()):
        yield from _operators(child)


def _plain(value: Any, name: str) -> Any:
    """Nodes and edges as their properties, and a path as the list of them."""
    if isinstance(value, Path):
        hops = zip(value.relationships, value.nodes[1:], strict=True)
        return _plain([value.start_node, *(step for hop in hops for step in hop)], name)
    if isinstance(value, Entity | dict):
        return {key: _plain(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, name) for item in value]
    return value if value is None or isinstance(value, str | int | float) else str(readable(value, name))
