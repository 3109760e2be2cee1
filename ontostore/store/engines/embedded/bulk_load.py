"""The bulk load into ladybug."""

import glob
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ladybug
import numpy as np

from ontostore.model.graph import Edges, Graph, Lists, Nodes, Values, as_list, part_of
from ontostore.progress import report
from ontostore.store.migrations import migrations_for

# Below this many values, setting up pyarrow and COPY costs more than it saves.
_COPY_FROM = 20_000
_ROW_GROUP = 1 << 13
# ladybug's own block of nodes. Smaller loads rewrite a block, and larger ones wait longer for their ids.
_NODES_PER_COPY = 1 << 17


@dataclass(frozen=True)
class _Table:
    """Some nodes, or all edges of a type with their `source` and `target`."""

    of: Nodes | Edges
    columns: dict[str, Values]
    count: int


def _tables(graph: Graph) -> Iterator[_Table]:
    # Objects and attributes go first: they are ready, and load while the concepts' ids are made.
    for nodes in reversed(graph.nodes):
        columns = {"number": nodes.numbers, "version": [graph.name] * nodes.count, **nodes.properties}
        for start in range(0, nodes.count, _NODES_PER_COPY):
            stop = min(start + _NODES_PER_COPY, nodes.count)
            yield _Table(nodes, {name: part_of(column, start, stop) for name, column in columns.items()}, stop - start)
    for edges in graph.edges:
        if edges.count:
            sources = graph.numbers(edges.source)[edges.targets.owners]
            columns = {"source": sources, "target": edges.targets.members, **edges.properties}
            yield _Table(edges, {name: part_of(each, 0, edges.count) for name, each in columns.items()}, edges.count)


def load_graph(connection: ladybug.Connection, graph: Graph, scratch: Path) -> None:
    """Create the tables and fill them. `scratch` is a folder for files that are needed only meanwhile."""
    schema = ";".join(statement for migration in migrations_for("embedded") for statement in migration.statements)
    if graph.weight >= _COPY_FROM:
        connection.execute(schema)
        _copy_through_files(connection, _tables(graph), graph.size, scratch)
        return
    connection.execute(f"BEGIN TRANSACTION; {schema}")
    done = 0
    for table in _tables(graph):
        report("Storing", done, graph.size)
        _create(connection, table)
        done += table.count
    connection.execute("COMMIT")


def _create(connection: ladybug.Connection, table: _Table) -> None:
    values, fields = {}, {}
    for name, column in table.columns.items():
        values[name], fields[name] = as_list(column), f"row.{name}"
        if isinstance(column, Lists):
            # ladybug cannot type a parameter that holds an empty list, so each list travels behind a dummy item.
            values[name] = [[0 if column.names is None else "", *items] for items in values[name]]
            fields[name] = f"list_slice(row.{name}, 2, size(row.{name}))"
    properties = ", ".join(f"{name}: {field}" for name, field in fields.items() if name not in ("source", "target"))
    if isinstance(table.of, Nodes):
        creation = f"CREATE (:{table.of.label} {{{properties}}})"
    else:
        creation = (
            f"MATCH (source:{table.of.source} {{number: row.source}}) "
            f"MATCH (target:{table.of.target} {{number: row.target}}) "
            f"CREATE (source)-[:{table.of.type} {{{properties}}}]->(target)"
        )
    rows = [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]
    connection.execute(f"UNWIND $rows AS row {creation}", {"rows": rows})


def _copy_through_files(connection: ladybug.Connection, tables: Iterator[_Table], total: int, scratch: Path) -> None:
    """One table is loaded while the next is written, and this thread stays free to hear Ctrl-C.

    ladybug would take Arrow tables directly, but imports pandas and polars to look at them.
    """
    with ThreadPoolExecutor(1) as loader:
        try:
            loads: list[tuple[Future[Any], int]] = []
            for position, table in enumerate(tables):
                report("Storing", sum(count for load, count in loads if load.done()), total)
                path = scratch / f"{position}.parquet"
                _write_parquet(table, path)
                # COPY takes no parameter for its file, and reads the name as a pattern.
                pattern = glob.escape(path.as_posix()).replace("\\", "\\\\").replace("'", "\\'")
                of = table.of
                target = f"{of.label} ({', '.join(table.columns)})" if isinstance(of, Nodes) else of.type
                loads.append((loader.submit(connection.execute, f"COPY {target} FROM '{pattern}'"), table.count))
            done = 0
            for load, count in loads:
                report("Storing", done, total)
                load.result()
                done += count
        except BaseException:
            loader.shutdown(wait=False, cancel_futures=True)
            connection.interrupt()
            raise


def _write_parquet(table: _Table, path: Path) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    from ontostore.arrow import numbers as typed_numbers
    from ontostore.arrow import texts

    def numbers(values: Any) -> Any:
        return typed_numbers(values.astype(np.int64))

    def arrow(column: Values) -> Any:
        if isinstance(column, Lists):
            items = numbers(column.sets.members)
            if column.names is not None:
                items = pa.DictionaryArray.from_arrays(items, texts(column.names))
            return pa.LargeListArray.from_arrays(numbers(column.sets.offsets), items)
        return numbers(column) if isinstance(column, np.ndarray) else texts(column)

    named_lists = [
        f"{name}.list.element" for name, column in table.columns.items() if isinstance(column, Lists) and column.names
    ]
    with path.open("wb") as stream:
        parquet.write_table(
            pa.Table.from_arrays(list(map(arrow, table.columns.values())), list(table.columns)),
            stream,
            row_group_size=_ROW_GROUP,
            compression="none",
            use_dictionary=named_lists,
            write_statistics=False,
        )
