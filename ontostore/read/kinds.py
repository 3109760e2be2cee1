"""What kind of values a column holds, when the recipe does not say."""

import re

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
    for kind in _QUANTITIES:
        if reader.quantities.plain(name, kind, None):
            return kind
    missing = reader.missing(name)
    if cells.text_set <= missing:
        return None
    if not measured and len(cells.text_set) < 100 and words.are_crosses({*map(str.casefold, cells.text_set - missing)}):
        return "cross"
    for kind in _QUANTITIES:
        good, bad = _tally(reader, name, kind, cells.sample)
        if good >= bad and _holds(reader, name, kind):
            return "category" if kind == "number" and not measured and _are_codes(cells.text_set - missing) else kind
    return "tags" if words.tag_separator(cells) else "category"


def _are_codes(texts: set[str]) -> bool:
    """Months and hours are padded too, so a leading zero takes three digits to make a code."""
    return all(map(str.isdigit, texts)) and any(len(text) > 2 and _CODE.fullmatch(text) for text in texts)


def _tally(reader: ColumnReader, name: str, kind: Quantity, cells: Cells) -> tuple[int, int]:
    """How many rows hold a value of that kind, and how many something else."""
    parsed = reader.quantities.parsed(name, kind, cells)
    return int(cells.counts[parsed.read].sum()), int(cells.counts[parsed.strays].sum())


def _holds(reader: ColumnReader, name: str, kind: Quantity) -> bool:
    """Whether a column is one of numbers or dates. A few strays among many are mistakes, which reading will name."""
    cells = reader.sheet.columns[name]
    parsed = reader.quantities.parsed(name, kind, cells)
    good, bad = _tally(reader, name, kind, cells)
    if not good or not bad:
        return good > 0
    # 2, 3, 4 and "more" are categories.
    different = int(parsed.read.sum())
    varied = kind == "date" or different > 12 or different > 0.7 * good > 2 or (parsed.values % 1 > 0).any()
    return bool(good >= 4 * bad and varied and len(parsed.strays) <= max(3, different // 20))
