"""Arrow arrays made from their buffers, because `pyarrow.array` and `pyarrow.scalar` import pandas."""

from collections.abc import Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray


def _bitmap(mask: NDArray[np.bool_]) -> pa.Buffer:
    return pa.py_buffer(np.packbits(mask, bitorder="little"))


def numbers(values: NDArray[np.generic], present: NDArray[np.bool_] | None = None) -> pa.Array:
    """Integers, floats or booleans, which are null where they are not `present`."""
    data = _bitmap(values) if values.dtype == bool else pa.py_buffer(np.ascontiguousarray(values))  # type: ignore[arg-type]
    validity = None if present is None else _bitmap(present)
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [validity, data])


def texts(values: Iterable[str]) -> pa.LargeStringArray:
    """Clean names, or other texts without a line break."""
    data = np.frombuffer("\n".join([*values, ""]).encode(), np.uint8)
    breaks = data == ord("\n")
    ends = np.flatnonzero(breaks)
    offsets = np.concatenate(([0], ends - np.arange(len(ends))))
    return pa.LargeStringArray.from_buffers(len(ends), pa.py_buffer(offsets), pa.py_buffer(data[~breaks]))


def text(value: str) -> pa.Scalar:
    data = value.encode()
    return pa.LargeStringArray.from_buffers(1, pa.py_buffer(np.array([0, len(data)])), pa.py_buffer(data))[0]
