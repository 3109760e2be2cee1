"""Many short texts in Arrow's memory. A million of them as Python's strings take 60 MB and a tenth of a second.

Arrays are made from buffers and read through DLPack, since Arrow's other ways import pandas.
"""

from collections.abc import Collection
from typing import Any

import numpy as np

from ontostore.model.sets import Array

MANY = 10_000  # Fewer texts do not repay the call to Arrow.


class Packed:
    """Texts of one line each."""

    def __init__(self, array: Any) -> None:
        self._array = array

    def __len__(self) -> int:
        return len(self._array)

    def count_different(self) -> int:
        return len(self._array.unique())

    def among(self, words: Collection[str]) -> set[str]:
        """Those of the words that are here."""
        import pyarrow.compute as pc

        is_word = pc.is_in(self._array, value_set=_split("\n".join(words).encode(errors="replace")))
        return set(self._array.filter(is_word).unique().to_pylist()).intersection(words)

    def has(self, sign: bytes) -> bool:
        return any(sign in bytes(chunk.buffers()[2] or b"") for chunk in self._array.chunks)

    @property
    def most_bytes(self) -> int:
        import pyarrow.compute as pc

        return int(pc.max(pc.binary_length(self._array)).as_py())

    def take(self, positions: Array) -> "Packed":
        return Packed(self._array.take(_integers(positions)))

    def tolist(self) -> list[str]:
        return list(self._array.to_pylist())

    def lines(self, start: int, stop: int) -> str:
        """Those from `start` to `stop`, one to a line."""
        import pyarrow as pa
        import pyarrow.compute as pc

        texts = pa.concat_arrays(self._array[start:stop].chunks)
        together = pa.ListArray.from_arrays(_integers(np.array([0, len(texts)])), texts)
        return str(pc.binary_join(together, _one_text(b"\n"))[0].as_py())


def different_lines(lines: bytes) -> tuple[list[str], Array]:
    """Each different line once, and for every line its position among those."""
    if len(lines) < MANY:
        positions: dict[str, int] = {}
        codes = [positions.setdefault(line, len(positions)) for line in lines.decode().split("\n")]
        return list(positions), np.array(codes)
    encoded = _split(lines).dictionary_encode()
    return encoded.dictionary.to_pylist(), np.from_dlpack(encoded.indices)


def floats_in(lines: bytes, chosen: Array) -> Array:
    """The values of the lines at these positions, each of which is a number as a program writes it."""
    if len(lines) < MANY:
        texts = lines.split(b"\n")
        return np.array([float(texts[position]) for position in chosen.tolist()])
    texts = _split(lines)
    return np.from_dlpack((texts if len(chosen) == len(texts) else texts.take(_integers(chosen))).cast("float64"))


def _split(lines: bytes) -> Any:
    import pyarrow.compute as pc

    return pc.split_pattern(_one_text(lines), "\n").flatten()


def _one_text(text: bytes) -> Any:
    import pyarrow as pa

    ends = np.array([0, len(text)], np.int32)
    return pa.Array.from_buffers(pa.string(), 1, [None, pa.py_buffer(ends), pa.py_buffer(text)])


def _integers(values: Array) -> Any:
    import pyarrow as pa

    return pa.Array.from_buffers(pa.int32(), len(values), [None, pa.py_buffer(values.astype(np.int32))])
