"""A version's graph file: written once under a draft name, checked, renamed, and from then on only read.

ladybug's bulk load is not atomic under a crash or a full disk, and its readers take no lock. This rule avoids both.
"""

import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib import import_module
from pathlib import Path

import ladybug

from ontostore.errors import StoreError
from ontostore.files import locked, sync
from ontostore.model.graph import Graph
from ontostore.progress import report
from ontostore.store.engines.base import WantedGraph
from ontostore.store.engines.embedded.bulk_load import load_graph
from ontostore.store.migrations import migrations_for

_MEGABYTE = 1 << 20
_OUTLINE = "-outline"  # in the name of a file without the objects


def open_database(path: Path, expected_bytes: int, read_only: bool) -> ladybug.Database:
    # Left alone, ladybug reserves 8 TiB of address space and 80% of the memory.
    pool = max(384 * _MEGABYTE, 4 * expected_bytes)
    # Each thread sets up large buffers, which for a small graph takes longer than the work.
    threads = 1 if expected_bytes < 2 * _MEGABYTE else 0
    return ladybug.Database(
        path,
        read_only=read_only,
        buffer_pool_size=pool,
        max_db_size=2 << pool.bit_length(),
        max_num_threads=threads,
        auto_checkpoint=False,  # one at the end is quicker than one after every table
    )


def _engine_release() -> str:
    """Loads the engine. ladybug would keep quiet about why it cannot."""
    try:
        return str(import_module("ladybug._lbug").Database.get_version())
    except ImportError as error:
        raise StoreError(
            f"The embedded engine, ladybug, does not load on this system: {error}. Reinstall it, or use a Neo4j store."
        ) from error


def _generation() -> str:
    """A file is of use only to the engine release and the schema that wrote it."""
    return f"ladybug-{_engine_release()}-schema-{sum(bool(each.statements) for each in migrations_for('embedded'))}"


def _proper_name(path: Path, is_outline: bool) -> str:
    """The name holds a checksum, because ladybug may crash on a damaged file, or answer wrongly from it."""
    checksum = 0
    with path.open("rb") as stream:
        while block := stream.read(_MEGABYTE):
            checksum = zlib.crc32(block, checksum)
    return f"{_generation()}-{checksum:08x}{_OUTLINE * is_outline}.graph"


def write_graph_file(folder: Path, graph: Graph) -> Path:
    _engine_release()
    scratch = folder / "draft"
    draft = scratch / "graph"
    expected_bytes = 12 * graph.weight
    scratch.mkdir()
    try:
        with open_database(draft, expected_bytes, read_only=False) as database, ladybug.Connection(database) as writer:
            load_graph(writer, graph, scratch)
            writer.execute("CHECKPOINT")
        with open_database(draft, expected_bytes, read_only=True) as database, ladybug.Connection(database) as reader:
            _compare_counts(reader, graph)
        sync(draft)
        path = draft.replace(folder / _proper_name(draft, all(nodes.label != "Object" for nodes in graph.nodes)))
    except RuntimeError as error:
        hint = " Is the disk full?" if str(error).startswith("IO exception") else ""
        raise StoreError(f"Cannot write the graph in {folder}: {error}.{hint}") from error
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
    sync(folder)
    return path


def _compare_counts(reader: ladybug.Connection, graph: Graph) -> None:
    expected = {f"(:{nodes.label})": nodes.count for nodes in graph.nodes}
    expected |= {f"()-[:{edges.type}]->()": edges.count for edges in graph.edges}
    for pattern, count in expected.items():
        result = reader.execute(f"MATCH {pattern} RETURN count(*)")
        if isinstance(result, list) or result.get_all() != [[count]]:
            raise RuntimeError(f"the file lacks some of its {count} {pattern}")


def _files(folder: Path, is_outline: bool, pattern: str = "*") -> list[Path]:
    """A whole graph serves for its outline too."""
    return [path for path in folder.glob(f"{pattern}.graph") if is_outline or _OUTLINE not in path.name]


def _sound_file(folder: Path, is_outline: bool) -> Path | None:
    with suppress(FileNotFoundError):  # archived meanwhile
        files = _files(folder, is_outline, f"{_generation()}-*")
        return next((path for path in files if path.name == _proper_name(path, _OUTLINE in path.name)), None)
    return None


@contextmanager
def usable_graph_file(folder: Path, wanted: WantedGraph) -> Iterator[Path]:
    """The version's graph file, rebuilt if it is missing, damaged or of another generation."""
    with ExitStack() as stack:
        path = _sound_file(folder, wanted.is_outline)
        if path is None:
            files = _files(folder, wanted.is_outline)
            rebuilt = wanted.make()
            report(f"Building the graph of {wanted.name}")
            try:
                path = _rebuild_in_place(folder, rebuilt, wanted.is_outline)
                outcome = "It has been rebuilt from the neutral copy."
            except (OSError, StoreError):
                # Not a TemporaryDirectory, which the exit of a forked child would remove.
                elsewhere = Path(tempfile.mkdtemp(prefix="ontostore-"))
                stack.callback(shutil.rmtree, elsewhere, ignore_errors=True)
                path = write_graph_file(elsewhere, rebuilt)
                outcome = "The store cannot be written, so each use rebuilds it from the neutral copy."
            if not (files or wanted.on_demand) or any(file.name.startswith(_generation()) for file in files):
                wanted.on_damage(f"The graph file was {'damaged' if files else 'missing'}. {outcome}")
        yield path


def _rebuild_in_place(folder: Path, graph: Graph, is_outline: bool) -> Path:
    # A lock inside the folder would bring it back if the version has just been dropped.
    with locked(folder.parent / "rebuild.lock"):
        if path := _sound_file(folder, is_outline):
            return path  # another reader was first
        shutil.rmtree(folder / "draft", ignore_errors=True)
        # Of the graphs that were rebuilt for archived versions, only the last stays beside the new one.
        rebuilt = [path for copy in folder.parent.glob("*/copy.zip.gz") for path in copy.parent.glob("*.graph")]
        for stale in {*folder.glob("*.graph"), *sorted(rebuilt, key=lambda path: path.stat().st_mtime_ns)[:-1]}:
            with suppress(PermissionError):  # on Windows, while someone reads it
                stale.unlink()
        return write_graph_file(folder, graph)
