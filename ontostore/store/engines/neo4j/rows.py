"""The result of a user's query as rows of plain values. The query only reads, and its rows come a few at a time."""

import hashlib
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any
from uuid import UUID

from neo4j.exceptions import ClientError
from neo4j.graph import Entity, Node, Path
from neo4j.spatial import Point
from neo4j.time import Date, DateTime, Duration, Time
from neo4j.vector import Vector

from ontostore.errors import InputError
from ontostore.read.formats.query_rows import Unusable
from ontostore.store.engines.neo4j.reader import check_plan
from ontostore.store.engines.neo4j.server import Server, readable
from ontostore.store.guard import read_only
from ontostore.store.links import FoundNode

_ROWS_AT_ONCE = 2_000
_NAMING_PROPERTIES = ("name", "title", "label", "id")
_SECONDS_PER_MONTH = 2_629_746  # as Neo4j reckons


def fingerprint(node: Node) -> bytes:
    """Four bytes for its labels, and eight for its properties."""
    labels, properties = (hashlib.sha256(repr(sorted(part)).encode()).digest() for part in (node.labels, node.items()))
    return labels[:4] + properties[:8]


def rows_of(server: Server, query: str) -> Iterator[tuple[dict[str, Any], FoundNode | None]]:
    """Each row, and the first node in it. A row about a node of ontostore's own is left out."""
    query = read_only(query)
    with server.session("READ", fetch_size=_ROWS_AT_ONCE) as session:
        try:
            check_plan(session.run(f"EXPLAIN {query}").consume())
            result = session.run(query)
            names = result.keys()
            for record in result:
                values = list(record)
                node = next((value for value in values if isinstance(value, Node)), None)
                if node is None:
                    yield _row(names, values, None), None
                elif not any(label.startswith("Ontostore") for label in node.labels):
                    yield _row(names, values, node), FoundNode(node.element_id, fingerprint(node))
        except ClientError as error:
            if ".Statement." in (error.code or ""):
                raise InputError(str(error.message).replace('"EXPLAIN ', '"        ')) from None
            raise


def _row(names: tuple[str, ...], values: list[Any], node: Node | None) -> dict[str, Any]:
    """The first node, or a map that stands alone, gives columns under its own keys. `n.age` is the column `age`."""
    row: dict[str, Any] = {}
    short = [_property_in(name) for name in names]
    for name, brief, value in zip(names, short, values, strict=True):
        if value is not None and (value is node or (len(values) == 1 and isinstance(value, Entity | dict))):
            row = _plain(value, name) | row
        else:
            is_free = short.count(brief) == 1 and (node is None or name == brief)
            row[brief if is_free else name] = _plain(value, name)
    return row


def _property_in(name: str) -> str:
    variable, _, key = name.partition(".")
    return key if variable.isidentifier() and key.isidentifier() else name


def _plain(value: Any, name: str) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Entity | dict):
        return {key: _plain(value[key], key) for key in sorted(value)}
    if isinstance(readable(value, name), Date | DateTime):
        return value.to_native()
    if isinstance(value, Time):
        return _time_in_utc(value)
    if isinstance(value, UUID):
        return str(value)
    if isinstance(value, Duration):
        return value.months * _SECONDS_PER_MONTH + value.days * 86_400 + value.seconds + value.nanoseconds / 1e9
    if isinstance(value, Point):
        return dict(zip("xyz", value, strict=False))
    if isinstance(value, list | Path):
        items = value.nodes if isinstance(value, Path) else value
        return [_plain(_name_of(item), name) for item in items if item is not None]
    if isinstance(value, bytes | bytearray | Vector):
        return Unusable("vectors" if isinstance(value, Vector) else "bytes")
    return Unusable("a type that needs a newer Neo4j driver")


def _time_in_utc(value: Time) -> time:
    """Nanoseconds are cut off, since rounding them up can pass midnight."""
    moment = datetime(2000, 1, 1, value.hour, value.minute, value.second, value.nanosecond // 1000)
    return (moment - (value.utcoffset() or timedelta())).time()


def _name_of(item: Any) -> Any:
    """In a list, a node stands for its name."""
    return next((item[key] for key in _NAMING_PROPERTIES if key in item), item) if isinstance(item, Node) else item
