"""Runs one user's query, as a process of its own: a request on standard input, an answer on standard output.

ladybug does not look at its time limit inside every operator, and only a process can be stopped from outside.
"""

import json
import math
import os
import sys
from contextlib import suppress
from decimal import Decimal
from pathlib import Path
from typing import Any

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


def main() -> None:
    import ladybug

    request = json.load(sys.stdin.buffer)
    pool = max(_GIGABYTE, 4 * Path(request["path"]).stat().st_size)
    reserved = 1 << (pool - 1).bit_length()
    _limit_resources(pool + reserved + 3 * _GIGABYTE, request["seconds"])
    answer: dict[str, Any]
    try:
        database = ladybug.Database(request["path"], read_only=True, buffer_pool_size=pool, max_db_size=reserved)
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
