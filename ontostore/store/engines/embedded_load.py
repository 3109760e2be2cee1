"""The bulk load into ladybug."""

import glob
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ladybug
import numpy as np

from ontostore.model.sets import offsets_of
from ontostore.progress import report
from ontostore.store.graph import Graph, Lists, Values, as_list, part_of

# Below this many values, importing pyarrow costs more than it saves.
_PARQUET_FROM = 20_000
_ROW_GROUP = 1 << 15
_NODES_PER_COPY = 1 << 16


@dataclass(frozen=True)
class _Table:
    target: str  # what follows COPY
    columns: list[Values]
    count: int


def _tables(version: str, graph: Graph) -> Iterator[_Table]:
    for nodes in graph.nodes:
        columns = {"number": np.arange(nodes.count), "version": [version] * nodes.count, **nodes.properties}
        for start in range(0, nodes.count, _NODES_PER_COPY):
            stop = min(start + _NODES_PER_COPY, nodes.count)
            parts = [part_of(column, start, stop) for column in columns.values()]
            yield _Table(f"{nodes.label} ({', '.join(columns)})", parts, stop - start)
    for edges in graph.edges:
        if edges.count:
            parts = [part_of(column, 0, edges.count) for column in edges.properties.values()]
            yield _Table(edges.type, [edges.targets.owners, edges.targets.members, *parts], edges.count)


def load_graph(connection: ladybug.Connection, version: str, graph: Graph, scratch: Path) -> None:
    """`scratch` is a folder for files that are needed only meanwhile."""
    if graph.weight >= _PARQUET_FROM:
        _copy_through_files(connection, _tables(version, graph), graph.size, scratch)
        return
    done = 0
    for table in _tables(version, graph):
        report("Storing", done, graph.size)
        _copy_from_parameter(connection, table)
        done += table.count


def _copy_from_parameter(connection: ladybug.Connection, table: _Table) -> None:
    values: dict[str, list[Any]] = {}
    fields = []
    for position, column in enumerate(table.columns):
        name = f"column{position}"
        values[name] = as_list(column)
        if isinstance(column, Lists):
            # ladybug cannot type a parameter that holds an empty list, so each list travels behind a dummy item.
            values[name] = [[0 if column.names is None else "", *items] for items in values[name]]
            fields.append(f"list_slice(row.{name}, 2, size(row.{name}))")
        else:
            fields.append(f"row.{name}")
    rows = [dict(zip(values, row, strict=True)) for row in zip(*values.values(), strict=True)]
    connection.execute(f"COPY {table.target} FROM (UNWIND $rows AS row RETURN {', '.join(fields)})", {"rows": rows})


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
                loads.append((loader.submit(connection.execute, f"COPY {table.target} FROM '{pattern}'"), table.count))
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

    # Arrays are made from their buffers, because `pyarrow.array` imports pandas.
    def numbers(values: Any) -> Any:
        return pa.Array.from_buffers(pa.int64(), len(values), [None, pa.py_buffer(values.astype(np.int64))])

    def texts(values: Sequence[str]) -> Any:
        # A clean name holds no line break.
        data = np.frombuffer("\n".join([*values, ""]).encode(), np.uint8)
        breaks = data == ord("\n")
        offsets = offsets_of(np.diff(np.flatnonzero(breaks), prepend=-1) - 1)
        return pa.LargeStringArray.from_buffers(len(values), pa.py_buffer(offsets), pa.py_buffer(data[~breaks]))

    def arrow(column: Values) -> Any:
        if isinstance(column, Lists):
            items = numbers(column.sets.members)
            if column.names is not None:
                items = pa.DictionaryArray.from_arrays(items, texts(column.names))
            return pa.LargeListArray.from_arrays(numbers(column.sets.offsets), items)
        return numbers(column) if isinstance(column, np.ndarray) else texts(column)

    names = [f"column{position}" for position in range(len(table.columns))]
    named_lists = [
        f"{name}.list.element"
        for name, column in zip(names, table.columns, strict=True)
        if isinstance(column, Lists) and column.names
    ]
    with path.open("wb") as stream:
        parquet.write_table(
            pa.Table.from_arrays(list(map(arrow, table.columns)), names),
            stream,
            row_group_size=_ROW_GROUP,
            compression="none",
            use_dictionary=named_lists,
            write_statistics=False,
        )
