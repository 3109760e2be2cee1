"""What kind of values a column holds, when the recipe does not say."""

import re

import numpy as np

from ontostore.model.recipe import ColumnRecipe
from ontostore.model.table import Kind
from ontostore.read import words
from ontostore.read.columns import ColumnReader
from ontostore.read.quantities import Quantity
from ontostore.read.sheet import Cells

_QUANTITIES: tuple[Quantity, ...] = ("number", "date")
# Postcodes and account numbers are written with digits, and measure nothing.
_CODE = re.compile(r"0[0-9]+|[0-9]{17,}")


def stated_kind(part: ColumnRecipe) -> Kind | None:
    if part.type:
        return part.type
    if isinstance(part.cuts, tuple) and part.cuts:
        return "date" if isinstance(part.cuts[0], str) else "number"
    if part.order:
        return "category"
    if part.separator:
        return "tags"
    return "date" if part.dates else "number" if part.decimal else None


def guess_kind(reader: ColumnReader, name: str) -> Kind | None:
    """None for a column without values."""
    cells, part = reader.sheet.columns[name], reader.recipe.column(name)
    measured = bool(part.cuts or part.bins or part.range or part.scale not in (None, "nominal"))
    first = _texts(reader, name, cells.head)
    if len(first) > 20 and not any(map(_CODE.fullmatch, first)):
        for kind in _QUANTITIES:
            if reader.quantities.plain(name, kind):
                return kind
    texts = _texts(reader, name, cells)
    if not texts:
        return None
    if not measured and len(texts) < 100 and words.are_crosses({text.casefold() for text in texts}):
        return "cross"
    for kind in _QUANTITIES:
        if _holds(reader, name, kind, cells.head, 0.5) is not False and _holds(reader, name, kind, cells, 0.8):
            return "category" if kind == "number" and not measured and _are_codes(texts) else kind
    return "tags" if words.tag_separator(texts) else "category"


def _texts(reader: ColumnReader, name: str, cells: Cells) -> set[str]:
    return set(cells.texts) - reader.missing(name)


def _are_codes(texts: set[str]) -> bool:
    """Months and hours are padded too, so a leading zero takes three digits to make a code."""
    return all(map(str.isdigit, texts)) and any(len(text) > 2 and _CODE.fullmatch(text) for text in texts)


def _holds(reader: ColumnReader, name: str, kind: Quantity, cells: Cells, share: float) -> bool | None:
    """Whether a column is one of numbers or dates. A few strays among many are mistakes, which reading will name."""
    parsed = reader.quantities.parsed(name, kind, cells)
    read = ~np.isnan(parsed.values).all(axis=1)
    good, bad = cells.counts[read].sum(), cells.counts[parsed.strays].sum()
    if not bad:
        return True if good else None
    if share < 0.8:
        return bool(good >= share * (good + bad))
    # 2, 3, 4 and "more" are categories.
    varied = kind == "date" or read.sum() > 12 or read.sum() > 0.7 * good > 2 or (parsed.values[read] % 1 > 0).any()
    return bool(good >= share * (good + bad) and varied and len(parsed.strays) <= max(3, read.sum() // 20))
