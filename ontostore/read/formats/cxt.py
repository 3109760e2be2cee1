"""Burmeister's .cxt: B, a name, two counts, the objects, the attributes, and a row of marks for each object."""

import re

import numpy as np

from ontostore.errors import InputError, option
from ontostore.model.context import Context
from ontostore.model.sets import Sets
from ontostore.read import limits
from ontostore.read.names import given_names, given_objects
from ontostore.read.text import File
from ontostore.text.formatting import counted

START = r"\s*[Bb][ \t]*\n(?:[^\n]*\n)?\s*[0-9]+[ \t]*\n\s*[0-9]+[ \t]*(?:\n|$)"

_COUNT = re.compile(r"[0-9]{1,12}")
_NO_MARK = re.compile(r"[^Xx.]")


def read_cxt(file: File) -> Context:
    lines, where = [line.strip() for line in file.text.rstrip().split("\n")], file.where
    objects, attributes, start = _counts(lines, where)
    limits.check(objects * attributes, limits.CELLS, where, "cells", "Check its counts, or give it as a .dat file.")
    filled = [number for number in range(start, len(lines)) if lines[number]]
    row_count = objects if attributes else 0
    misfit = (
        f"{where} announces {counted(objects, 'object')} and {counted(attributes, 'attribute')} "
        f"on lines {start - 1} and {start}"
    )
    if len(filled) < row_count:
        raise InputError(f"{misfit}, but only {counted(len(filled), 'line')} follow. Correct the counts.")
    row_lines = filled[len(filled) - row_count :]
    names = _names(lines[start : row_lines[0] if row_lines else None], objects, attributes)
    rows = ["".join(lines[number].split()) for number in row_lines]
    if names is None:
        raise InputError(
            f"{misfit}, which takes {objects + attributes + row_count:,} more lines, but {len(filled):,} follow"
            " besides blank ones. Correct the counts, or give every object and attribute a name and every object a row."
        )
    for number, row in zip(row_lines, rows, strict=True):
        if stray := _NO_MARK.search(row):
            raise InputError(
                f"{where}, line {number + 1}: a row of crosses holds {stray[0]!r}. "
                "Write X for a cross and . for none, and check the counts at the top."
            )
        if len(row) != attributes:
            raise InputError(f"{misfit}, but line {number + 1} has {counted(len(row), 'mark')}. Correct either.")
    marks = np.frombuffer("".join(rows).encode(), np.uint8).reshape(objects, attributes)
    return Context(
        given_objects(names[:objects], "object"),
        given_names(names[objects:], "attribute"),
        Sets.from_dense(marks != ord(".")),
    )


def _counts(lines: list[str], where: str) -> tuple[int, int, int]:
    """The numbers of objects and attributes, and the line after them."""
    filled = [number for number, line in enumerate(lines[:100]) if line][:4]
    if not filled or lines[filled[0]].upper() != "B":
        raise InputError(f"{where} lacks the B that starts a .cxt. For a table, give {option('format', 'csv')}.")
    numeric = [bool(_COUNT.fullmatch(lines[number])) for number in filled[1:]]
    # A context may be called 2024, and so may its first object. Only a name can stand right below the B.
    named = numeric[:1] == [False] or (
        numeric == [True] * 3
        and filled[1] == filled[0] + 1
        and (filled[3] == filled[2] + 1 and len("".join(lines[-1].split())) == int(lines[filled[3]]))
        and sum(map(bool, lines[filled[3] + 1 :])) == 2 * int(lines[filled[2]]) + int(lines[filled[3]])
    )
    if numeric[named : named + 2] != [True, True]:
        raise InputError(
            f"{where}, line {filled[0] + 3}: the numbers of objects and of attributes should follow the B "
            "and the context's name, each on a line of its own."
        )
    first, second = filled[1 + named : 3 + named]
    return int(lines[first]), int(lines[second]), second + 1


def _names(lines: list[str], objects: int, attributes: int) -> list[str] | None:
    """The names among these lines, where a blank one is either spacing or a blank name."""
    wanted = objects + attributes
    filled = [line for line in lines if line]
    if len(filled) >= wanted:
        return filled if len(filled) == wanted else None
    # The format has one blank line before the names, which some writers leave out.
    if len(lines) == wanted + 1 and not lines[0]:
        return lines[1:]
    # With that line in place, a count that is one too high would pass for a blank first name.
    return lines if len(lines) == wanted and lines[0] else None
