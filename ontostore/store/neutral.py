"""A version's engine-neutral copy: a ZIP of JSON and NumPy files, from which its graph can always be rebuilt.

docs/versions.md specifies the format. It is the released format 1, so a change here needs a new format number.
"""

import hashlib
import io
import zipfile
from collections.abc import Iterable
from typing import IO, Any

import msgspec
import numpy as np
from msgspec import Struct

from ontostore.errors import InputError
from ontostore.model.approximate import ApproximateOntology
from ontostore.model.context import Context
from ontostore.model.lattice import Lattice, Order, Pruning
from ontostore.model.ontology import Model, rows_of
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.model.space import Similarity, Space
from ontostore.model.table import Column, Kind, Schema, Table
from ontostore.model.version import Header

# All that reading a broken archive can raise.
UNREADABLE = (zipfile.BadZipFile, KeyError, ValueError, TypeError, EOFError, RuntimeError, OverflowError)

_APPROXIMATE_SETS = ("lower", "upper", "parents", "certain", "possible", "core", "span")


class _Column(Struct, omit_defaults=True):
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()


class _About(Struct, omit_defaults=True):
    """All of an ontology that is no array."""

    objects: list[str]
    numbered: bool
    recipe: Recipe
    unnamed: list[str] = []
    schema: Schema | None = None
    columns: list[_Column] = []
    label: _Column | None = None
    attributes: list[str] = []
    scaling: Scaling | None = None
    labels: list[str] = []
    method: str = ""
    strict: bool = False
    similarity: Similarity | None = None


def digest_of(copy: bytes) -> str:
    return hashlib.sha256(copy).hexdigest()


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


def encode(header: Header, model: Model) -> bytes:
    table = model.table
    rows = rows_of(model)
    about = _About(list(model.objects), rows.numbered, model.recipe, sorted(rows.unnamed))
    arrays: dict[str, Array] = {}
    if table:
        about.schema = table.schema
        about.columns = [_Column(column.name, column.kind, column.levels) for column in table.columns]
        arrays |= {f"column-{position}": column.values for position, column in enumerate(table.columns)}
        if table.label:
            about.label = _Column(table.label.name, table.label.kind, table.label.levels)
            arrays["label"] = table.label.values
    if isinstance(model, Lattice):
        about.attributes, about.scaling = list(model.context.attributes), model.scaling
        arrays |= {"sizes": model.order.sizes, "attribute_concepts": model.attribute_concepts}
        if model.majority is not None:
            arrays["majority"] = model.majority
        families = {
            "rows": model.context.rows,
            "intents": model.order.intents,
            "parents": model.parents,
            "object_concepts": model.object_concepts,
            "generators": model.generators,
        }
    else:
        about.labels, about.method, about.strict = model.labels, model.method, model.strict
        about.similarity = model.similarity
        families = {"neighbours": model.space.neighbours} | {name: getattr(model, name) for name in _APPROXIMATE_SETS}
    for name, sets in families.items():
        arrays |= {f"{name}.sizes": sets.sizes, f"{name}.members": sets.members}

    stream = io.BytesIO()
    members = [("header.json", msgspec.json.encode(header)), ("about.json", msgspec.json.encode(about))]
    write_zip(stream, members + [(f"{name}.npy", _packed(array)) for name, array in arrays.items()])
    return stream.getvalue()


def _packed(array: Array) -> bytes:
    if array.dtype.kind != "f":
        array = array.astype(np.min_scalar_type(-1 - int(array.max(initial=0))))
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def decode(copy: bytes) -> tuple[Header, Model]:
    archive = open_zip(io.BytesIO(copy))
    header = msgspec.json.decode(archive.read("header.json"), type=Header)
    about = msgspec.json.decode(archive.read("about.json"), type=_About)

    def array(name: str, dtype: Any = np.int32) -> Array:
        return np.load(io.BytesIO(archive.read(f"{name}.npy")), allow_pickle=False).astype(dtype, copy=False)

    def sets(name: str) -> Sets:
        return Sets(offsets_of(array(f"{name}.sizes")), array(f"{name}.members"))

    def column(name: str, shape: _Column) -> Column:
        values = array(name, np.float64 if shape.kind in ("number", "date") else np.int32)
        return Column(shape.name, shape.kind, values, shape.levels)

    table = None
    if about.schema:
        columns = tuple(column(f"column-{position}", shape) for position, shape in enumerate(about.columns))
        label = column("label", about.label) if about.label else None
        table = Table(about.objects, columns, about.schema, label, about.numbered, unnamed=frozenset(about.unnamed))
    if header.kind == "approximate":
        families: dict[str, Any] = {name: sets(name) for name in _APPROXIMATE_SETS}
        return header, ApproximateOntology(
            space=Space(about.objects, sets("neighbours")),
            labels=about.labels,
            method=about.method,
            strict=about.strict,
            recipe=about.recipe,
            table=table,
            similarity=about.similarity,
            **families,
        )
    return header, Lattice(
        context=Context(about.objects, about.attributes, sets("rows"), about.numbered, frozenset(about.unnamed)),
        order=Order(sets("intents"), array("sizes"), sets("parents")),
        object_concepts=sets("object_concepts"),
        attribute_concepts=array("attribute_concepts"),
        generators=sets("generators"),
        pruning=header.pruning or Pruning(),
        recipe=about.recipe,
        table=table,
        scaling=about.scaling,
        majority=array("majority") if "majority.npy" in archive.namelist() else None,
    )
