"""A store in a folder, on the ladybug engine.

store.json                            the migrations applied
ontologies/NAME-HASH/catalogue.json   the versions and the curation log
ontologies/NAME-HASH/N/               version N: its neutral copy and its graph file, or only the compressed copy
ontologies/NAME-HASH/N/segments.txt   the segments that it has
ontologies/NAME-HASH/segments/        the rows of all versions
leases/                               one locked file for each live writer
"""

import gzip
import hashlib
import os
import re
import shutil
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import msgspec
import numpy as np

from ontostore.errors import InputError, StoreError
from ontostore.files import locked, replacing, sync, when_free
from ontostore.hierarchy.capabilities import rules_by_id
from ontostore.model.graph import Graph
from ontostore.model.vocabulary import Entry
from ontostore.store import neutral
from ontostore.store.catalogue import Address, Catalogue, decode_catalogue
from ontostore.store.engines.base import Engine, Reader, Row, WantedGraph
from ontostore.store.migrations import Applied, Migration
from ontostore.store.terms import ids_in_log, term_rows
from ontostore.threads import side_by_side


class _Record(msgspec.Struct):
    migrations: list[Applied]


class EmbeddedEngine(Engine):
    kind = "embedded"
    graphs_kept = 2  # so that those who still read the version before the latest do not wait

    def __init__(self, folder: Path) -> None:
        self.location = str(folder)
        self._root = folder.expanduser().absolute()
        self._last_read: dict[Path, tuple[bytes | None, Catalogue | None]] = {}
        if self._root.exists() and not self._root.is_dir():
            raise InputError(f"The store {folder} is a file. Give a folder, or a bolt:// or neo4j:// URL.")

    @property
    def exists(self) -> bool:
        return self._root.is_dir()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"Cannot use the store in {self.location}: {error.strerror or error}.") from error

    def _folder(self, name: str) -> Path:
        # The hash tells apart names that differ only in case or punctuation; no name can leave the store.
        readable = re.sub(r"[^a-z0-9]+", "_", name.lower())[:40]
        return self._root / "ontologies" / f"{readable}-{hashlib.sha256(name.encode()).hexdigest()[:16]}"

    def _version_folder(self, address: Address) -> Path:
        return self._folder(address.name) / str(address.number)

    def _read(self, path: Path) -> bytes | None:
        with self._explained():
            try:
                return when_free(path.read_bytes)
            except FileNotFoundError:
                return None

    def applied_migrations(self) -> list[Applied]:
        path = self._root / "store.json"
        data = self._read(path)
        try:
            return [] if data is None else msgspec.json.decode(data, type=_Record).migrations
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise StoreError(f"{path} is damaged, or is not ontostore's ({error}). Choose another store.") from None

    @contextmanager
    def lock(self) -> Iterator[None]:
        with self._explained(), locked(self._root / "store.lock"):
            yield

    def apply(self, migration: Migration) -> None:
        # The statements run in each new graph file. An older file is rebuilt from its copy when it is next read.
        record = _Record([*self.applied_migrations(), migration.record])
        with replacing(self._root / "store.json") as stream:
            stream.write(msgspec.json.encode(record))
        sync(self._root.parent)

    def catalogue_readers(self) -> list[Callable[[], Catalogue | None]]:
        return [partial(self._catalogue_in, folder) for folder in self._root.glob("ontologies/*-" + "[0-9a-f]" * 16)]

    def catalogue(self, name: str) -> Catalogue:
        folder = self._folder(name)
        data, known = self._last_read.get(folder, (None, None))
        if known and data == self._read(folder / "catalogue.json"):
            return known
        return self._catalogue_in(folder, remember=True) or Catalogue(name)

    def _catalogue_in(self, folder: Path, remember: bool = False) -> Catalogue | None:
        path = folder / "catalogue.json"
        # A writer that clears a folder meanwhile makes it look unlisted, so one look is not enough.
        for _ in range(3):
            numbers = {int(each.name) for each in folder.glob("[0-9]*") if each.name.isdecimal()}
            data = self._read(path)
            catalogue = None if data is None else decode_catalogue(data, str(path))
            unlisted = sorted(numbers.difference(catalogue.slots if catalogue else ()))
            if not unlisted:
                self._last_read |= {folder: (data, catalogue)} if remember else {}
                return catalogue
        # Going on would give those numbers to new versions, in the place of what is there.
        raise StoreError(
            f"The catalogue {path} is {'out of date' if catalogue else 'missing'}: it does not list the version in the "
            f"folder {unlisted[0]} beside it. Put a newer catalogue back, or move such folders out of the store."
        )

    @contextmanager
    def editing(self, name: str) -> Iterator[Catalogue]:
        folder = self._folder(name)
        with self.lock():
            catalogue = self._catalogue_in(folder) or Catalogue(name)
            yield catalogue
            if not folder.exists():
                folder.mkdir(parents=True)
                sync(folder.parent)
                sync(self._root)
            with replacing(folder / "catalogue.json") as stream:
                stream.write(catalogue.encode())

    @contextmanager
    def lease(self) -> Iterator[str]:
        token = os.urandom(16).hex()
        path = self._root / "leases" / f"{token}.lease"
        with ExitStack() as stack:
            stack.callback(path.unlink, missing_ok=True)
            # Under the store's lock, so that nobody finds the file before it is locked.
            with self.lock():
                stack.enter_context(locked(path))
            yield token

    def live_leases(self) -> set[str]:
        live = set()
        with self.lock():
            # Catalogues are written only under this lock, so a draft of one is a dead writer's.
            for draft in self._root.glob("ontologies/*/.ontostore-*.tmp"):
                draft.unlink()
            for path in self._root.glob("leases/*.lease"):
                try:
                    with locked(path, wait=False):
                        pass
                    path.unlink(missing_ok=True)
                except TimeoutError:
                    live.add(path.stem)
        return live

    def keep(self, address: Address, copy: neutral.Copy, lease: str) -> None:
        folder = self._version_folder(address)
        shared = folder.parent / "segments"

        def write(path: Path, data: bytes) -> None:
            with replacing(path) as stream:
                stream.write(data)

        with self._explained():
            # Once they are listed, no `delete` takes those segments for unused.
            with locked(folder.parent / "segments.lock"):
                folder.mkdir()
                shared.mkdir(exist_ok=True)
                write(folder / "segments.txt", "\n".join(copy.segments).encode())
                present = copy.sound.intersection(os.listdir(shared))  # noqa: PTH208
                lacking = [digest for digest in copy.segments if digest not in present]
                side_by_side(lambda each: write(shared / each, copy.packed(each)), lacking, 4_096 * len(lacking))
            write(folder / "copy.zip", copy.main)
            sync(folder.parent)

    def load(self, address: Address, graph: Graph, lease: str) -> None:
        from ontostore.store.engines.embedded.graph_file import (
            write_graph_file,  # A small change never loads the engine.
        )

        with self._explained():
            write_graph_file(self._version_folder(address), graph)

    def mend(self, address: Address, graph: Graph, lease: str) -> None:
        folder = self._version_folder(address)
        with self._explained(), locked(folder.parent / "rebuild.lock"):
            shutil.rmtree(folder / "draft", ignore_errors=True)
            for path in folder.glob("*.graph"):
                path.unlink()
            self.load(address, graph, lease)

    def delete(self, address: Address, graph: str, lease: str) -> None:
        folder = self._version_folder(address)
        with self._explained(), locked(folder.parent / "rebuild.lock"), locked(folder.parent / "segments.lock"):
            if folder.exists():
                shutil.rmtree(folder)
            used = {each for path in folder.parent.glob("*/segments.txt") for each in path.read_bytes().split()}
            for path in folder.parent.glob("segments/*"):
                if path.name.encode() not in used:
                    path.unlink()

    def archive(self, address: Address, graph: str, lease: str) -> None:
        folder = self._version_folder(address)
        with self._explained(), locked(folder.parent / "rebuild.lock"):
            if (copy := self._read(folder / "copy.zip")) is not None:
                with replacing(folder / "copy.zip.gz") as stream:
                    stream.write(gzip.compress(copy, compresslevel=3, mtime=0))
            for path in [*folder.glob("*.graph"), *folder.glob(".ontostore-*.tmp"), folder / "copy.zip"]:
                path.unlink(missing_ok=True)

    def read_copy(self, address: Address) -> bytes:
        folder = self._version_folder(address)
        with suppress(OSError, EOFError, zlib.error):  # The caller finds that the hash differs.
            return self._read(folder / "copy.zip") or gzip.decompress(self._read(folder / "copy.zip.gz") or b"")
        return b"damaged"

    def read_segments(self, name: str, digests: Sequence[str]) -> dict[str, bytes]:
        folder = self._folder(name) / "segments"
        return {digest: data for digest in digests if (data := self._read(folder / digest)) is not None}

    def reader(self, address: Address, wanted: WantedGraph) -> Reader:
        from ontostore.store.engines.embedded.graph_file import usable_graph_file
        from ontostore.store.engines.embedded.reader import EmbeddedReader

        with self._explained(), ExitStack() as stack:
            path = stack.enter_context(usable_graph_file(self._version_folder(address), wanted))
            return EmbeddedReader(path, wanted.name, stack.pop_all(), partial(self._terms, address.name))

    def _terms(self, name: str) -> tuple[str, list[Row]]:
        """The latest version, and the terms as they are there."""
        catalogue = self.catalogue(name)
        latest = Address(name, catalogue.published[-1])
        try:
            model = neutral.decode(
                self.read_copy(latest), lambda each: neutral.unpacking(self.read_segments(name, each))
            )[1]
        except neutral.UNREADABLE:
            raise StoreError(f"The terms are those of {latest}, which is damaged. Run `ontostore check`.") from None
        ids = model.ids if model.lasting else ids_in_log(catalogue).intersection(model.ids)
        labels = model.names_at(np.array([model.numbers[id] for id in ids], np.int64))[1]
        given = {id: Entry(model.own_iri(id), model.given_words.get(id, {})) for id in ids if model.given_words}
        return str(latest), list(
            term_rows(catalogue, dict(zip(ids, labels, strict=True)), given, rules_by_id(model)).values()
        )

    def close(self) -> None:
        """Only readers hold files open."""
