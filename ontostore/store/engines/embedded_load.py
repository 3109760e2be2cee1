"""The bulk load into ladybug."""

from typing import Any

import ladybug
import numpy as np

from ontostore.progress import report
from ontostore.store.graph import Graph, Lists, Property, values_between

# Below this many values, importing pyarrow costs more than it saves.
_ARROW_FROM = 20_000


def load_graph(connection: ladybug.Connection, version: str, graph: Graph) -> None:
    # A cached plan keeps pointing at an Arrow table that is gone.
    connection.execute("CALL enable_cached_prepared_statement='NONE'")
    copy = _copy_from_arrow if graph.weight >= _ARROW_FROM else _copy_from_lists
    total = sum(nodes.count for nodes in graph.nodes) + sum(edges.count for edges in graph.edges)
    done = 0
    for nodes in graph.nodes:
        report("Storing", done, total)
        columns = {"number": np.arange(nodes.count), "version": [version] * nodes.count, **nodes.properties}
        if nodes.count:
            copy(connection, f"{nodes.label} ({', '.join(columns)})", list(columns.values()), nodes.count)
        done += nodes.count
    for edges in graph.edges:
        report("Storing", done, total)
        if edges.count:
            ends = [edges.targets.owners, edges.targets.members]
            copy(connection, edges.type, [*ends, *edges.properties.values()], edges.count)
        done += edges.count


def _copy_from_lists(connection: ladybug.Connection, table: str, columns: list[Property], count: int) -> None:
    parameters: dict[str, Any] = {}
    fields = []
    for position, column in enumerate(columns):
        name = f"column{position}"
        if isinstance(column, Lists):
            # ladybug cannot type a parameter that holds an empty list, so each list travels behind a dummy item.
            dummy = 0 if column.names is None else ""
            parameters[name] = [[dummy, *items] for items in values_between(column, 0, count)]
            fields.append(f"list_slice(row.{name}, 2, size(row.{name}))")
        else:
            parameters[name] = values_between(column, 0, count)
            fields.append(f"row.{name}")
    rows = [dict(zip(parameters, values, strict=True)) for values in zip(*parameters.values(), strict=True)]
    connection.execute(f"COPY {table} FROM (UNWIND $rows AS row RETURN {', '.join(fields)})", {"rows": rows})


def _copy_from_arrow(connection: ladybug.Connection, table: str, columns: list[Property], count: int) -> None:
    import pyarrow as pa

    def arrow(column: Property) -> pa.Array:
        if isinstance(column, Lists):
            members = arrow(column.sets.members)
            items = members if column.names is None else arrow(column.names).take(members)
            return pa.LargeListArray.from_arrays(column.sets.offsets, items)
        return pa.array(column, pa.int64() if isinstance(column, np.ndarray) else pa.large_string())

    rows = pa.table({f"column{position}": arrow(column) for position, column in enumerate(columns)})
    connection.execute(f"COPY {table} FROM $rows", {"rows": rows})
