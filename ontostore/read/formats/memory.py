"""Data that is already in memory: arrays and records."""

from collections.abc import Mapping, Sequence

import numpy as np

from ontostore.errors import InputError
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.sets import Array, Sets
from ontostore.read import limits
from ontostore.read.names import ColumnFinder
from ontostore.read.sheet import Sheet, cells_of
from ontostore.text.names import numbered_names


def read_array(array: Array) -> Context:
    """Objects and attributes are both numbered from 1."""
    if array.ndim != 2 or array.dtype.kind not in "biuf" or (array.dtype != bool and not np.isin(array, (0, 1)).all()):
        raise InputError(
            "An array must have two dimensions and hold only True and False, or 1 and 0. "
            "Give other values as a DataFrame."
        )
    objects, attributes = Objects.counted(len(array)), numbered_names(array.shape[1])
    return Context(objects, attributes, Sets.from_dense(np.asarray(array)))


def records_sheet(records: Sequence[Mapping[str, object]], known: list[str]) -> Sheet:
    """Each record may spell a column's name in its own way."""
    find = ColumnFinder(known)
    values: dict[str, list[object]] = {}
    for row, record in enumerate(records):
        if not isinstance(record, Mapping):
            raise InputError(f"Row {row + 1} is not a mapping. Give each row as column names with their values.")
        names = [find.get(str(key)) or str(key) for key in record]
        if len(set(names)) < len(names):
            raise InputError(f"Row {row + 1} gives column {max(names, key=names.count)!r} twice. Give it once.")
        for name, value in zip(names, record.values(), strict=True):
            if name not in values:
                limits.check_shape(len(records), len(values) + 1, "The rows")
                values[name] = [None] * len(records)
            values[name][row] = value
    columns = {name: cells_of(column, "A row") for name, column in values.items()}
    return Sheet(
        "", columns, len(records), lambda row: f"Row {row + 1}" if len(records) > 1 else "The row", of_records=True
    )
