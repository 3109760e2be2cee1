"""Which concepts of a hierarchy a drawing shows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ontostore.errors import TooLargeError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed

EXCERPT_SIZE = 30
MOST_CONCEPTS = 1_000  # no one can read more, and the layout would take minutes
_ROW = 8  # named concepts that fit side by side on a slide
_ROWS_ABOVE = 3
_CANDIDATES = 5_000


@dataclass(frozen=True)
class Excerpt:
    concepts: list[int]
    choice: str = ""  # how they were chosen, as in "the largest"


def whole_up_to(hierarchy: Hierarchy) -> int:
    """With more concepts, an ontology is drawn in part. Where each bears a name, fewer of them fit."""
    return 200 if isinstance(hierarchy, Closed) or hierarchy.is_outline else 50


def introducers_of(hierarchy: Hierarchy, concepts: Sequence[int]) -> set[int] | None:
    """The concepts that introduce an attribute of any of these, in a hierarchy that has such."""
    if not isinstance(hierarchy, Closed):
        return None
    return set(hierarchy.introducers[hierarchy.intents.take(np.array(concepts, np.int64)).members].tolist())


def top(hierarchy: Hierarchy, limit: int) -> Excerpt:
    """The largest concepts, less those that would make a level too wide to read, and what is below them."""
    row = _row(limit)
    levels: dict[int, int] = {}
    widths: Counter[int] = Counter()
    candidates = hierarchy.largest_first(np.arange(len(hierarchy.parents)))[:_CANDIDATES]
    for concept in candidates:
        parents = hierarchy.parents[concept].tolist()
        if all(parent in levels for parent in parents):
            level = max((levels[parent] + 1 for parent in parents), default=0)
            if widths[level] < row:
                levels[concept] = level
                widths[level] += 1
        if len(levels) == limit:
            break
    skipped = list(levels) != candidates[: len(levels)]
    return Excerpt(list(levels), "the largest that fit side by side" if skipped else "the largest")


def most_stable(hierarchy: Closed, limit: int) -> Excerpt:
    """The top, and those with the highest lower bounds. For many those are 1, and then the margin decides."""
    others = np.arange(1, hierarchy.empty_bottom or len(hierarchy.parents))
    low, _, margins = hierarchy.stability(others).T
    return Excerpt([0, *np.sort(others[np.lexsort((-margins, -low))[: limit - 1]]).tolist()], "the most stable")


def top_levels(hierarchy: Hierarchy, levels: int, limit: int) -> Excerpt:
    """The concepts within `levels` covers of the top."""
    shown, level = {0}, [0]
    for depth in range(1, levels + 1):
        level = [child for child in hierarchy.children_of(level) if child not in shown]
        if not level:
            break
        if len(shown) + len(level) > limit:
            shown.update(level[: limit - len(shown)])
            return Excerpt(sorted(shown), f"the top levels, as far as the largest of level {depth}")
        shown.update(level)
    return Excerpt(sorted(shown), "the top and the level below it" if levels == 1 else f"the top and {levels} levels")


def around(hierarchy: Hierarchy, centre: int, limit: int) -> Excerpt:
    """A concept, the top, the nearest rows above it, and its largest children and grandchildren."""
    row = _row(limit)
    children = hierarchy.children_of([centre])[: max(0, min(row, (limit - 2) // 2))]
    shown = _with_ancestors(hierarchy, centre, limit - len(children), row).union(children)
    shown.update(hierarchy.children_of(children)[: max(0, min(row, limit - len(shown)))])
    return Excerpt(sorted(shown), "those around the chosen one")


def leading_to(hierarchy: Hierarchy, marked: Sequence[int], limit: int) -> Excerpt:
    """The first marked concepts, with as telling a choice of those above them as there is room for."""
    row = _row(limit)
    first = marked[: min(row, limit // 2)]
    which = "the marked ones" if len(first) == len(marked) else f"{len(first)} of the marked ones"
    if len(shown := {0, *first, *hierarchy.above(first)}) <= limit:
        return Excerpt(sorted(shown), f"{which}, and all above them")
    introducers = introducers_of(hierarchy, first)
    if introducers is not None and len(introducers) <= 1.5 * row and len(shown := {0, *first, *introducers}) <= limit:
        return Excerpt(sorted(shown), f"{which}, and the concepts of their attributes")
    shown = _with_junctions(hierarchy, first) if len(first) > 1 else _with_ancestors(hierarchy, first[0], limit, row)
    return Excerpt(sorted(shown), f"{which}, and some above them")


def branches(hierarchy: Hierarchy, wanted: Sequence[int], limit: int, choice: str) -> Excerpt:
    """For a tree: the first wanted concepts, each with all that is above it."""
    shown = {0}
    for concept in wanted:
        if len(shown) < limit and len(more := {concept, *hierarchy.above([concept]), *shown}) <= limit:
            shown = more
    return Excerpt(sorted(shown), choice)


def branch_of(hierarchy: Hierarchy, centre: int, limit: int) -> Excerpt:
    """For a tree: a concept with all that is above and below it, and its siblings."""
    wanted, level = [centre], [centre]
    while level := hierarchy.children_of(level):
        wanted += level
    wanted += hierarchy.children_of(hierarchy.parents_of([centre]))
    least = len(hierarchy.above([centre])) + 1
    return branches(hierarchy, wanted, max(limit, least), "those around the chosen one")


def checked_limit(limit: int) -> int:
    if limit > MOST_CONCEPTS:
        raise TooLargeError(
            f"A drawing holds at most {MOST_CONCEPTS:,} concepts. Draw the top levels, or around one concept."
        )
    return limit


def _row(limit: int) -> int:
    return max(_ROW, limit // 4)


def _with_ancestors(hierarchy: Hierarchy, concept: int, limit: int, row: int) -> set[int]:
    shown, above = {0, concept}, [concept]
    for step in range(_ROWS_ABOVE):
        above = [parent for parent in hierarchy.parents_of(above) if parent not in shown]
        room = max(0, min(row, limit - len(shown)))
        above = above[:room] if step == 0 else above  # the largest parents, and further up whole rows only
        if not 0 < len(above) <= room:
            break
        shown.update(above)
    return shown


def _with_junctions(hierarchy: Hierarchy, concepts: Sequence[int]) -> set[int]:
    """The concepts, and those where their ways to the top meet, the nearest first."""
    shown = {0, *concepts}
    ways = {concept: {concept, *hierarchy.above([concept])} for concept in concepts}
    while len(ways) > 1:
        junction, one, other = max((max(ways[a] & ways[b]), a, b) for a, b in combinations(ways, 2))
        del ways[one], ways[other]
        ways[junction] = {junction, *hierarchy.above([junction])}
        shown.add(junction)
    return shown
