"""From lines that have equally many cells to columns, by Arrow, a block of lines at a time."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from ontostore.model.sets import Array, offsets_of
from ontostore.read.packed import MANY, Packed

_VARIED_SHARE = 0.75


class Part(NamedTuple):
    """One block's share of a column."""

    texts: Any  # an array of Arrow's
    codes: Array | None  # for each row, the position of its cell among those; None if each row has its own

    @property
    def mostly_differs(self) -> bool:
        """Whether so few cells repeat that finding them costs more than it saves."""
        return self.codes is not None and len(self.texts) > max(MANY / 4, _VARIED_SHARE * len(self.codes))


def split_block(lines: bytes, delimiter: str, width: int, varied: Collection[int] | None) -> list[Part] | None:
    """None if a line has another number of cells. A long file says which of its columns are `varied`."""
    import pyarrow as pa
    import pyarrow.csv

    names = list(map(str, range(width)))
    # Arrow finds the different cells twice as fast after splitting as during it, but takes a while to set that up.
    kind = pa.dictionary(pa.int32(), pa.string()) if varied is None else pa.string()
    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(lines),
            pyarrow.csv.ReadOptions(column_names=names, block_size=len(lines), use_threads=False),
            pyarrow.csv.ParseOptions(delimiter=delimiter, quote_char=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, kind), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    if not len(table):
        return []
    chunks = (column.chunk(0) for column in table.columns)
    if varied is None:
        return list(map(_part, chunks))
    return [Part(chunk, None) if at in varied else _part(chunk.dictionary_encode()) for at, chunk in enumerate(chunks)]


def _part(encoded: Any) -> Part:
    return Part(encoded.dictionary, np.from_dlpack(encoded.indices).astype(np.min_scalar_type(len(encoded.dictionary))))


def joined(parts: Sequence[Part]) -> tuple[Packed, Array | None]:
    """The whole column, as a `Part` has it."""
    import pyarrow as pa

    if len(parts) == 1 or parts[0].codes is None:
        return Packed(pa.chunked_array([part.texts for part in parts])), parts[0].codes
    whole = _part(pa.concat_arrays([part.texts for part in parts]).dictionary_encode())
    places = np.split(np.asarray(whole.codes), offsets_of([len(part.texts) for part in parts])[1:-1])
    codes = np.concatenate([own[part.codes] for own, part in zip(places, parts, strict=True)])
    return Packed(pa.chunked_array([whole.texts])), codes
