"""From links between concepts, which may run in circles or skip a level, to covers in the order of an outline."""

import numpy as np

from ontostore.errors import TooLargeError
from ontostore.model.sets import Array, Sets, reversed_matches
from ontostore.model.vocabulary import MOST_LEVELS


def circles_in(parents: Sets) -> list[list[int]]:
    """The groups of concepts that each lie above all of their group, themselves included."""
    from scipy.sparse import csgraph

    count = len(parents)
    groups = csgraph.connected_components(parents.matrix(count), connection="strong")[1]
    inner = np.unique(parents.owners[groups[parents.owners] == groups[parents.members]])
    return sorted(each for each in Sets.from_pairs(groups[inner], inner, count).lists() if each)


def _broken(parents: Sets, circles: list[list[int]]) -> Sets:
    """A circle hangs from its members that have a parent outside it, or else from its first. No link leads down."""
    children, cut = parents.transposed(len(parents)), list[int]()
    for circle in map(set, circles):
        order = [each for each in sorted(circle) if not circle.issuperset(parents[each].tolist())] or [min(circle)]
        ranks = {each: rank for rank, each in enumerate(order)}
        for concept in order:
            new = [child for child in children[concept].tolist() if child in circle and child not in ranks]
            ranks |= {child: rank for rank, child in enumerate(new, len(order))}
            order += new
        cut += [each << 32 | up for each in circle for up in parents[each].tolist() if ranks.get(up, -1) >= ranks[each]]
    return parents.keeping(~np.isin(parents.keys, cut))


def _outline(parents: Sets, is_live: Array, top: int) -> tuple[Sets, list[int]]:
    """With the top above those that have no parent. Each concept follows its last parent, unless it is in a circle."""
    roots = np.flatnonzero(is_live & (parents.sizes == 0))
    parents |= Sets.from_keys(roots[roots != top] << 32 | top, len(parents))
    children = parents.transposed(len(parents))
    below, starts, waiting = children.members.tolist(), children.offsets.tolist(), parents.sizes.tolist()
    order, stack = [], [top]
    while stack:
        order.append(concept := stack.pop())
        if (first := starts[concept]) < (stop := starts[concept + 1]):
            for child in reversed(below[first:stop]):
                waiting[child] -= 1
                if not waiting[child]:
                    stack.append(child)
    return parents, order


def arranged(parents: Sets, is_live: Array, top: int) -> tuple[Array, Sets, list[list[int]]]:
    """The live concepts in order, and by their numbers in that: their covers, and the circles that were broken."""
    links, order = _outline(parents, is_live, top)
    if circles := circles_in(parents) if len(order) < is_live.sum() else []:
        links, order = _outline(_broken(parents, circles), is_live, top)
    places = np.array(order)
    numbers = reversed_matches(places, len(parents))
    links = links.take(places).renumbered(numbers)
    _check_depth(links)
    several = links.keeping(links.sizes[links.owners] > 1)
    covers = links - several.reached(links) if len(several.members) else links
    return places, covers, [sorted(numbers[each].tolist()) for each in circles]


def _check_depth(parents: Sets) -> None:
    has_more, owners = np.ones(len(parents), bool), parents.owners
    for _ in range(MOST_LEVELS + 1):
        if not (has_more := np.bincount(owners[has_more[parents.members]], minlength=len(parents)) > 0).any():
            return
    raise TooLargeError(f"A taxonomy can have {MOST_LEVELS} levels, and this would have more.")
