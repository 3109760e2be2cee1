"""A version's engine-neutral copy: a ZIP of JSON and NumPy files, and the segments of rows that this lists.

The graph can always be rebuilt from it. docs/format.md specifies the format. Copies of earlier formats are
 never rewritten, so a kind must go on reading them.
"""

import io
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import IO, Any

import msgspec
import numpy as np
import zstandard
from msgspec import Struct

from ontostore.conditions.evaluation import known_levels, meets
from ontostore.errors import InputError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Editable
from ontostore.kind import About
from ontostore.kinds import kind_named
from ontostore.model.condition import Condition
from ontostore.model.objects import NUMBERED, Objects
from ontostore.model.part import Part, digest_of
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.model.table import FILED, Column, Schema, Table
from ontostore.model.version import Header
from ontostore.store.segments import ColumnShape, Digest, Rows, rows_of, segments_of

# All that reading a broken archive can raise.
UNREADABLE = (
    zipfile.BadZipFile,
    KeyError,
    ValueError,
    TypeError,
    EOFError,
    RuntimeError,
    OverflowError,
    IndexError,
    AttributeError,
)


class _About(Struct, omit_defaults=True):
    """All that the kinds share and that is no array. A kind adds keys of its own to the same JSON object."""

    recipe: Recipe
    schema: Schema | None = None
    label: ColumnShape | None = None  # with all its levels, which a kind may refer to by their places
    segments: list[Digest] | None = None
    text_conditions: list[Condition] = []  # those whose rows are in the sets `text_rows`
    filed: bool = False  # whether the segments end with a column of the concepts that each row is filed in
    parts: dict[str, Digest] = {}  # of a kind's own, which are kept like segments
    # Before format 3, the rows were here and in arrays.
    objects: list[str] = []
    numbered: bool = False
    unnamed: list[str] = []
    columns: list[ColumnShape] = []


# Given some hashes, it returns what gives the bytes of each of those segments.
Fetch = Callable[[Sequence[str]], Callable[[str], bytes]]


@dataclass(frozen=True)
class Copy:
    main: bytes
    segments: Mapping[str, Callable[[], bytes]]  # by their hashes
    sound: frozenset[str] = frozenset()  # those that the store need not write if it has them

    def packed(self, digest: str) -> bytes:
        return zstandard.compress(self.segments[digest](), 1)


def unpacking(packed: Mapping[str, bytes]) -> Callable[[str], bytes]:
    def segment(digest: str) -> bytes:
        with suppress(KeyError, TypeError, MemoryError, zstandard.ZstdError):
            if digest_of(data := zstandard.decompress(packed[digest])) == digest:
                return data
        raise ValueError(f"the rows {digest[:8]} are {'damaged' if digest in packed else 'missing'}")

    return segment


def write_zip(stream: IO[bytes], members: Iterable[tuple[str, bytes]]) -> None:
    """An archive whose bytes depend on its members alone: no clock, no system, no compressor."""
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in members:
            info = zipfile.ZipInfo(name, date_time=(1980, 1, 1, 0, 0, 0))
            info.create_system, info.external_attr = 3, 0o644 << 16
            archive.writestr(info, data)


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(stream)
    if any(info.compress_type != zipfile.ZIP_STORED for info in archive.infolist()):
        raise InputError("its members are compressed, and ours never are")  # so nothing expands past the file's size
    return archive


def _rows_of(model: Hierarchy) -> Rows:
    table = model.table
    return Rows(model.objects, list(filter(None, (*table.with_label, table.filed))) if table else [])


def _text_rows(model: Hierarchy) -> dict[Condition, Array]:
    """The rows that meet each of the rules' conditions on a text, so that a small job need not search every text."""
    if not (isinstance(model, Editable) and model.table):
        return {}
    columns = {column.name: column for column in model.table.columns}
    asked = (model.meanings.attributes[each].condition for each in np.unique(model.intents.members).tolist())
    return {each: np.flatnonzero(meets(columns[each.column], each)) for each in asked if each.kind == "text"}


def encode(header: Header, model: Hierarchy, earlier: tuple[Hierarchy, Sequence[str]] | None = None) -> Copy:
    """An `earlier` model comes with the hashes of its segments, which are known to be whole."""
    own_about, own_arrays = kind_named(model.kind).pack(model)
    parts = {name: each for name, each in own_arrays.items() if isinstance(each, Part)}
    table, label = model.table, model.table.label if model.table else None
    segments = segments_of(_rows_of(model), *((_rows_of(earlier[0]), earlier[1]) if earlier else ()))
    shape = ColumnShape(label.name, label.kind, label.levels) if label else None
    found = _text_rows(model)
    about = _About(model.recipe, table.schema if table else None, shape, list(segments), list(found))
    about.filed, about.parts = bool(table and table.filed), {name: each.digest for name, each in parts.items()}
    arrays: dict[str, Array] = {}
    for name, part in {**own_arrays, "text_rows": Sets.joined([*found.values()]) if found else None}.items():
        if isinstance(part, Sets):
            arrays |= {f"{name}.sizes": part.sizes, f"{name}.members": part.members}
        elif isinstance(part, np.ndarray):
            arrays[name] = part

    keys = msgspec.to_builtins(about) | msgspec.to_builtins(own_about)
    stream = io.BytesIO()
    members = [("header.json", msgspec.json.encode(header)), ("about.json", msgspec.json.encode(keys))]
    write_zip(stream, members + [(f"{name}.npy", _packed(array)) for name, array in arrays.items()])
    sound = {
        *(earlier[1] if earlier else ()),
        *(each.digest for each in parts.values() if isinstance(each.read, _Kept)),
    }
    segments |= dict(parts.values())
    return Copy(stream.getvalue(), segments, frozenset(sound.intersection(segments)))


def _packed(array: Array) -> bytes:
    if array.dtype.kind != "f":
        array = array.astype(np.min_scalar_type(-1 - int(array.max(initial=0))))
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


@dataclass(frozen=True)
class _Kept:
    """Reads a part from where it is stored."""

    fetch: Fetch
    digest: str

    def __call__(self) -> bytes:
        return self.fetch([self.digest])(self.digest)


class _Opened:
    def __init__(self, main: bytes, fetch: Fetch) -> None:
        self._archive = open_zip(io.BytesIO(main))
        self.header = msgspec.json.decode(self._archive.read("header.json"), type=Header)
        about = self.about(_About)
        self.recipe, self.objects, columns = about.recipe, *self._rows(about, fetch)
        filed = columns.pop() if about.filed else None
        label = columns.pop() if about.label else None
        self.table = Table(self.objects, tuple(columns), about.schema, label, filed=filed) if about.schema else None
        self.parts = {name: Part(digest, _Kept(fetch, digest)) for name, digest in about.parts.items()}
        if about.text_conditions:
            by_name = {column.name: column for column in columns}
            for condition, rows in zip(about.text_conditions, self.sets("text_rows"), strict=True):
                column = by_name[condition.column]
                known_levels(column)[condition] = np.unique(column.values[rows])

    def _rows(self, about: _About, fetch: Fetch) -> tuple[Objects, list[Column]]:
        """The label and the filed concepts are the last columns."""
        if about.segments is None:
            named = {f"column-{place}": each for place, each in enumerate(about.columns)} | {"label": about.label}
            return _earlier_objects(about), [self._column(name, shape) for name, shape in named.items() if shape]
        types = [ColumnShape(each.name, each.kind) for each in about.schema.columns] if about.schema else []
        shapes = [*types, *filter(None, [about.label]), *[ColumnShape(FILED, "tags")] * about.filed]
        return rows_of(about.segments, fetch(about.segments), shapes, self.header.counts.objects)

    def about(self, shape: type[About]) -> About:
        return msgspec.json.decode(self._archive.read("about.json"), type=shape)

    def has(self, name: str) -> bool:
        return bool({f"{name}.npy", f"{name}.sizes.npy"}.intersection(self._archive.namelist()))

    def array(self, name: str, dtype: Any = np.int32) -> Array:
        return np.load(io.BytesIO(self._archive.read(f"{name}.npy")), allow_pickle=False).astype(dtype, copy=False)

    def sets(self, name: str) -> Sets:
        return Sets(offsets_of(self.array(f"{name}.sizes")), self.array(f"{name}.members"))

    def _column(self, name: str, shape: ColumnShape) -> Column:
        values = self.array(name, np.float64 if shape.kind in ("number", "date") else np.int32)
        return Column(shape.name, shape.kind, values, shape.levels)


def _earlier_objects(about: _About) -> Objects:
    """Before format 3, a row's number was its place."""
    if about.numbered:
        counted = Objects.counted(len(about.objects))
        return counted if counted == about.objects else replace(counted, names=about.objects)
    objects, unnamed = Objects.named(about.objects), set(about.unnamed)
    objects.naming[[row for row, name in enumerate(about.objects) if name in unnamed]] = NUMBERED
    return objects


def decode(main: bytes, fetch: Fetch) -> tuple[Header, Hierarchy]:
    opened = _Opened(main, fetch)
    return opened.header, kind_named(opened.header.kind).unpack(opened)


def content_of(main: bytes) -> list[bytes]:
    """What two copies agree in if they have the same rows and concepts."""
    archive = open_zip(io.BytesIO(main))
    return [archive.read(name) for name in archive.namelist() if name != "header.json"]


class _Listing(Struct):
    segments: list[Digest] = []
    parts: dict[str, Digest] = {}


def segments_in(main: bytes, *, with_parts: bool = True) -> list[str]:
    listing = msgspec.json.decode(open_zip(io.BytesIO(main)).read("about.json"), type=_Listing)
    return listing.segments + list(listing.parts.values()) * with_parts
