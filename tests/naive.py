"""The definitions of formal concept analysis, written slowly and plainly. They judge the fast code."""

from collections import Counter
from collections.abc import Iterable, Sequence

from ontostore.model.context import Context

Members = frozenset[int]


def rows_of(context: Context) -> list[Members]:
    return [frozenset(row) for row in context.rows.lists()]


def extent(rows: Sequence[Members], attributes: Iterable[int]) -> Members:
    wanted = frozenset(attributes)
    return frozenset(number for number, row in enumerate(rows) if wanted <= row)


def intent(rows: Sequence[Members], objects: Iterable[int], width: int) -> Members:
    return frozenset(range(width)).intersection(*(rows[number] for number in objects))


def intents(rows: Sequence[Members], width: int) -> set[Members]:
    """Every intersection of rows. That of no rows is all attributes."""
    found = {frozenset(range(width))}
    for row in rows:
        found |= {known & row for known in found}
    return found


def aoc_intents(rows: Sequence[Members], width: int) -> set[Members]:
    """Those of the objects' and the attributes' concepts."""
    return {*rows, *(intent(rows, extent(rows, [attribute]), width) for attribute in range(width))}


def kept(rows: Sequence[Members], width: int, support: int = 0, aoc: bool = False) -> set[Members]:
    candidates = aoc_intents(rows, width) if aoc else intents(rows, width)
    top = intent(rows, range(len(rows)), width)
    return {top} | {candidate for candidate in candidates if len(extent(rows, candidate)) >= support}


def maximal(family: Iterable[Members]) -> set[Members]:
    sets = list(family)
    return {one for one in sets if not any(one < other for other in sets)}


def covers(family: set[Members]) -> set[tuple[Members, Members]]:
    """Pairs of intents: (child, parent)."""
    return {(child, parent) for child in family for parent in maximal(other for other in family if other < child)}


def most_specific(family: set[Members], attributes: Members) -> set[Members]:
    """The intents of the most specific concepts that hold an object with these attributes."""
    return maximal(candidate for candidate in family if candidate <= attributes)


def majority(objects: Members, labels: Sequence[int]) -> tuple[int, int]:
    counts = Counter(labels[number] for number in objects if labels[number] >= 0)
    return min(counts.items(), key=lambda item: (-item[1], item[0]), default=(-1, 0))
