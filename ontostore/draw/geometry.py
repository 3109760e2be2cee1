"""The shapes that a layout is made of."""

from collections.abc import Iterable
from dataclasses import dataclass

Point = tuple[float, float]
Edge = tuple[int, int]  # upper, lower

DOT_RADIUS = 13
BETWEEN_BOXES = 10


@dataclass(frozen=True)
class Box:
    """The room that a concept and its labels need, measured from the middle of its dot."""

    half_width: float
    above: float
    below: float
    radius: float  # half the width of the dot itself


BEND = Box(3, 0, 0, 0)  # where a line passes a layer


def neighbours(count: int, edges: Iterable[Edge]) -> tuple[list[list[int]], list[list[int]]]:
    """For each node, those just above it and those just below it."""
    above: list[list[int]] = [[] for _ in range(count)]
    below: list[list[int]] = [[] for _ in range(count)]
    for upper, lower in edges:
        above[lower].append(upper)
        below[upper].append(lower)
    return above, below
