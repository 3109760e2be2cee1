"""Which concepts of a hierarchy a drawing shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from ontostore.draw.hierarchy import Hierarchy
from ontostore.errors import TooLargeError

WHOLE_UP_TO = 200  # concepts; a larger ontology is drawn in part unless more is asked for
EXCERPT_SIZE = 30
MOST_CONCEPTS = 1_000  # no one can read more, and the layout would take minutes
_ROW = 7  # named concepts that fit side by side on a slide


@dataclass(frozen=True)
class Excerpt:
    concepts: list[int]
    choice: str = ""  # how they were chosen, as in "the largest"


def top(hierarchy: Hierarchy, limit: int) -> Excerpt:
    return Excerpt(hierarchy.largest(limit), "the largest")


def top_levels(hierarchy: Hierarchy, levels: int, limit: int) -> Excerpt:
    """The concepts within `levels` covers of the top."""
    shown, level = {0}, [0]
    for depth in range(1, levels + 1):
        level = [child for child in hierarchy.children(level) if child not in shown]
        if not level:
            break
        if len(shown) + len(level) > limit:
            shown.update(level[: limit - len(shown)])
            return Excerpt(sorted(shown), f"the top levels, as far as the largest of level {depth}")
        shown.update(level)
    return Excerpt(sorted(shown), "the top and the level below it" if levels == 1 else f"the top and {levels} levels")


def around(hierarchy: Hierarchy, centre: int, limit: int) -> Excerpt:
    """A concept, the top, and the rows of concepts above and below it for as long as they fit."""
    row = max(_ROW, limit // 4)
    below = hierarchy.children([centre])[: max(0, min(row, (limit - 2) // 2))]
    shown = _with_ancestors(hierarchy, [centre], limit - len(below), row) | set(below)
    while below:
        below = [child for child in hierarchy.children(below) if child not in shown]
        if len(below) > row or len(shown) + len(below) > limit:
            break
        shown.update(below)
    return Excerpt(sorted(shown), "those around the chosen one")


def leading_to(hierarchy: Hierarchy, marked: Sequence[int], limit: int) -> Excerpt:
    """The first marked concepts, and the way to them from the top."""
    row = max(_ROW, limit // 4)
    first = marked[: min(2 * row, limit - 1)]
    return Excerpt(sorted(_with_ancestors(hierarchy, first, limit, row)), "marked ones and those above them")


def checked_limit(limit: int) -> int:
    if limit > MOST_CONCEPTS:
        raise TooLargeError(
            f"A drawing holds at most {MOST_CONCEPTS:,} concepts. Draw the top levels, or around one concept."
        )
    return limit


def _with_ancestors(hierarchy: Hierarchy, concepts: Sequence[int], limit: int, row: int) -> set[int]:
    shown, above, nearest = {0, *concepts}, list(concepts), True
    while above := [parent for parent in hierarchy.parents(above) if parent not in shown]:
        room = max(0, min(row, limit - len(shown)))
        if len(above) > room:
            # Part of the nearest row still says something; part of a farther one only misleads.
            return shown.union(above[:room]) if nearest and len(concepts) == 1 else shown
        shown.update(above)
        nearest = False
    return shown
