"""FIMI's .dat: one object to a line, its attributes separated by spaces."""

import re
from itertools import chain, pairwise

import numpy as np

from ontostore.errors import InputError, option
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.sets import Sets
from ontostore.read import limits
from ontostore.read.layout.looks import columns_of, value_looks, values_in
from ontostore.read.names import ColumnFinder, cleaned
from ontostore.read.text import File
from ontostore.text.formatting import in_reading_order

_LINES_AT_ONCE = 20_000


def holds_transactions(file: File) -> bool:
    """Whether text lists each object's attributes, or else is a table with spaces between its cells.

    A table has as many cells in each line, and something that a list of items would not: a header above numbers, a
    fraction, or the same cell twice in a line.
    """
    start, recipe, is_dat = file.text[:4000].lstrip(), file.recipe, file.extension == "dat"
    rows = [line.split() for line in start.split("\n")[: -1 if len(file.text) > 4000 and "\n" in start else None]]
    rows = [row for row in rows if row and not row[0].startswith(("#", "%"))]
    if is_dat and rows and re.search("[,;]", "".join(rows[0])):
        if file.stored and any(map(ColumnFinder(file.stored.names).get, re.split("[,;]", " ".join(rows[0])))):
            return False
        raise _doubt(file, "has commas or semicolons, whereas spaces separate the attributes in a .dat file")
    whole = all(item.isdecimal() and len(item) < 20 for row in rows for item in row)
    if not rows or recipe.pairs or recipe.delimiter or not (is_dat or (whole and max(map(len, rows)) > 1)):
        return False
    if file.stored and any(re.fullmatch(r"column \d+", name) for name in file.stored.kinds):
        return False
    if file.stored and not file.stored.spellings and set(file.stored.kinds.values()) <= {"cross"}:
        return True  # New objects for a context come as the stored ones did, whatever they look like.
    if recipe.header is not None:
        return False
    if len(rows) < 2 or len(set(map(len, rows[1:]))) > 1 or len(rows[1]) - len(rows[0]) not in (0, 1):
        return not _has_fractions(rows)
    headed = not values_in(rows[0]) and any(map(value_looks, columns_of(rows[1:])))
    if len(rows[0]) != len(rows[1]) and not (headed and len(rows) > 2):
        return True
    repeats = any(len(set(row)) < len(row) for row in rows) or {item for row in rows for item in row} == {"0", "1"}
    if headed or repeats or _has_fractions(rows):
        return False
    if whole and any(int(first) > int(second) for row in rows for first, second in pairwise(row)):
        raise _doubt(file, "has as many numbers in each line, so it may be a table or a list of items")
    return True


def _has_fractions(rows: list[list[str]]) -> bool:
    return any(re.fullmatch(r"-?\d*\.\d+(?:[eE][-+]?\d+)?|-\d+", item) for row in rows for item in row)


def _doubt(file: File, cause: str) -> InputError:
    table, items = option("format", "csv"), option("format", "dat")
    return InputError(f"{file.where} {cause}. Give {table} for a table, or {items} for each object's attributes.")


def read_dat(file: File) -> Context:
    """A blank line between others is an object without attributes."""
    text, where = file.text, file.where
    limits.check_shape(text.count("\n"), 1, where)
    lines = text.strip().split("\n")
    first_seen: dict[str, int] = {}
    sizes, parts = [], [np.empty(0, np.int32)]
    for start in range(0, len(lines), _LINES_AT_ONCE):
        rows = [line.split(file.recipe.delimiter) for line in lines[start : start + _LINES_AT_ONCE]]
        items = list(chain.from_iterable(rows))
        for item in dict.fromkeys(items):
            first_seen.setdefault(item, len(first_seen))
        sizes += list(map(len, rows))
        parts.append(np.fromiter(map(first_seen.__getitem__, items), np.int32, len(items)))
    limits.check_cell(max(map(len, first_seen), default=0), where)

    names = cleaned(list(first_seen))
    attributes = in_reading_order(set(names) - {""})
    position = {name: index for index, name in enumerate(attributes)}
    members = np.array([position.get(name, -1) for name in names], np.int64)[np.concatenate(parts)]
    pairs = np.sort((np.repeat(np.arange(len(lines)), np.array(sizes, np.int64)) << 32 | members)[members >= 0])
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]
    rows_of = Sets.from_pairs(pairs >> 32, pairs.astype(np.int32), len(lines))
    return Context(Objects.counted(len(lines)), attributes, rows_of)
