"""What a quotation mark in delimited text means. Usually it encloses a cell, and is doubled within one."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ontostore.errors import InputError, option
from ontostore.model.recipe import Quotes


def quoting_of(text: str, delimiter: str, where: str) -> Quotes:
    """The usual way, unless that breaks cells or joins lines which another way leaves whole."""
    if '"' not in text:
        return "doubled"
    if '\\"' in text and _breaks_cells(text, delimiter) and not _breaks_cells(doubled(text, delimiter), delimiter):
        return "backslash"
    counts = (line[0].count(delimiter) for line in re.finditer(".+", text))
    may_run_on = re.search(rf'"(?<![^{re.escape(delimiter)}\n]")(?:[^"\n]++|"")*+\n', text)  # Far quicker to ask.
    if delimiter not in text or not may_run_on or not all(a == b for a, b in pairwise(counts)):
        return "doubled"
    if not (runs_on := next((cell for cell in _quoted_cells(text, delimiter) if "\n" in cell[0]), None)):
        return "doubled"
    if delimiter == "\t":  # Hardly any text has tabs of its own, let alone as many as make up a row.
        return "none"
    line = text.count("\n", 0, runs_on.start()) + 1
    if text.strip().partition("\n")[0].count(delimiter) > 1 and not _breaks_cells(text, delimiter):
        raise InputError(
            f"{where}, line {line}: a quotation mark starts a cell of several lines, but each of them is a whole row. "
            f"If they are rows, give {option('quotes', 'none')}. For one cell, give {option('quotes', 'doubled')}."
        )
    return "doubled"


def doubled(text: str, delimiter: str) -> str:
    """Text that has a backslash before a quotation mark within a cell, written in the usual way."""

    def rewritten(cell: re.Match[str]) -> str:
        return re.sub(r'\\(["\\])', lambda escape: escape[1].replace('"', '""'), cell[0])

    return re.sub(rf'(?s)"(?<![^{re.escape(delimiter)}\n ]")(?:[^"\\]++|\\.|"")*+"', rewritten, text)


def _breaks_cells(text: str, delimiter: str) -> bool:
    return not all(cell[1] for cell in _quoted_cells(text, delimiter))


def _quoted_cells(text: str, delimiter: str) -> Iterator[re.Match[str]]:
    """The cells that start with a quotation mark. The group is the one that ends them, if any does."""
    ends = re.escape(delimiter) + r"\n"
    return re.finditer(rf'(?<![^{ends}]) *+"(?:[^"]++|"")*+(" *+(?![^{ends}]))?[^{ends}]*+', text)
