"""Runs one user's query, as a process of its own: a request on standard input, an answer on standard output.

ladybug does not look at its time limit inside every operator, and only a process can be stopped from outside.
"""

import json
import math
import os
import shutil
import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

import ladybug

_GIGABYTE = 1 << 30


def _plain(value: Any) -> Any:
    """Nodes and edges as their properties, and a path as the list of them, as on Neo4j."""
    if isinstance(value, dict):
        if "_NODES" in value:
            first, second = value["_NODES"], value["_RELS"]
            steps = [None] * (len(first) + len(second))
            if len(first) > len(second):
                steps[::2], steps[1::2] = first, second
                return _plain(steps)
            return _plain(second)
        if "_LABEL" in value:
            return {key: _plain(item) for key, item in value.items() if item is not None and not key.startswith("_")}
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    return value


def _limit_resources(memory: int, seconds: float) -> None:
    """Bounds that hold even if the asking process is killed."""
    with suppress(ImportError, ValueError, OSError):
        import resource

        processor_seconds = math.ceil((seconds + 5) * (os.cpu_count() or 1))
        resource.setrlimit(resource.RLIMIT_CPU, (processor_seconds, processor_seconds))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))


def _with_terms(request: dict[str, Any], pool: int, reserved: int) -> str:
    """The path of the graph with the current words in it. Those change, and a graph file never does."""
    if not request["terms"]:
        return str(request["path"])
    path = shutil.copyfile(request["path"], Path(request["scratch"]) / "graph")
    with (
        ladybug.Database(path, buffer_pool_size=pool, max_db_size=reserved) as database,
        ladybug.Connection(database) as writer,
    ):
        # ladybug cannot type an empty list or a null, so a list travels behind a dummy item, and a null as "".
        lists = [name for name, value in request["terms"][0].items() if isinstance(value, list)]
        rows = [
            {name: ["", *value] if name in lists else "" if value is None else value for name, value in term.items()}
            for term in request["terms"]
        ]
        fields = ", ".join(
            f"{name}: list_slice(row.{name}, 2, size(row.{name}))"
            if name in lists
            else f"{name}: row.{name}"
            if isinstance(rows[0][name], bool)
            else f"{name}: nullif(row.{name}, '')"
            for name in rows[0]
        )
        writer.execute(f"UNWIND $rows AS row CREATE (:Term {{{fields}}})", {"rows": rows})
        writer.execute(
            "MATCH (t:Term), (c:Concept {version: $latest}) WHERE c.id = t.id CREATE (t)-[:LATEST]->(c)",
            {"latest": request["latest"]},
        )
    return str(path)


def main() -> None:
    request = json.load(sys.stdin.buffer)
    pool = max(_GIGABYTE, 4 * Path(request["path"]).stat().st_size)
    reserved = 1 << (pool - 1).bit_length()
    _limit_resources(pool + reserved + 3 * _GIGABYTE, request["seconds"])
    answer: dict[str, Any]
    try:
        database = ladybug.Database(
            _with_terms(request, pool, reserved), read_only=True, buffer_pool_size=pool, max_db_size=reserved
        )
        connection = ladybug.Connection(database)
        # By default a variable-length pattern silently stops at 30 hops.
        connection.execute(f"CALL var_length_extend_max_depth={request['hops']}")
        connection.set_query_timeout(math.ceil(1000 * request["seconds"]))
        result = connection.execute(request["query"], request["parameters"])
        assert not isinstance(result, list)
        answer = {"names": result.get_column_names(), "rows": _plain(result.get_all())}
    except (RuntimeError, TypeError, ValueError) as error:
        answer = {"error": str(error)}
    print(json.dumps(answer, default=str))


if __name__ == "__main__":
    main()
