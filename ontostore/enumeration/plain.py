"""The path of `auto` for small contexts: extents are Python integers, and nothing is compiled."""

from collections import Counter

import numpy as np

from ontostore.enumeration.ranking import canonical_order, supports_of
from ontostore.model.context import Context
from ontostore.model.order import Order
from ontostore.model.sets import Sets

# Intersections of short extents. This many take about as long as importing numba and loading the kernels.
BUDGET = 1_500_000
_OBJECTS_PER_UNIT = 4000


class NotSmall(Exception):
    """Compiled code would be done sooner."""


def plain_order(context: Context, support: int, limit: int, budget: float = BUDGET) -> Order | None:
    """The concepts and covers, or None if there are more concepts than the limit.

    Breadth first, concepts are met much faster than they are worked off, so a large lattice is given up early."""
    objects, supports = len(context.objects), supports_of(context)
    attributes = np.flatnonzero(supports >= min(support, objects)).tolist()
    affordable = budget / (len(attributes) + 1) / (1 + objects / _OBJECTS_PER_UNIT)
    if len(set(supports[attributes].tolist())) > affordable:
        raise NotSmall
    columns = [context.extent_bits([attribute]) for attribute in attributes]
    extents = [context.extent_bits([])]
    numbers = {extents[0]: 0}
    intents = []
    steps: list[int] = []  # a child, its parent, and how many attributes lead there; and so on
    for parent, extent in enumerate(extents):
        meets = [extent & column for column in columns]
        intents.append([attribute for attribute, meet in zip(attributes, meets, strict=True) if meet == extent])
        for meet, ways in Counter(meets).items():
            if meet.bit_count() >= support and meet != extent:
                child = numbers.setdefault(meet, len(extents))
                if child == len(extents):
                    extents.append(meet)
                steps += child, parent, ways
        if len(extents) > limit:
            return None
        if len(extents) > affordable:
            raise NotSmall
    family = Sets.of(intents)
    children, parents, counts = np.array(steps, np.int64).reshape(-1, 3).T
    # A concept is a cover when every attribute that it adds leads to it.
    covers = family.sizes[children] - family.sizes[parents] == counts
    sizes = np.array([extent.bit_count() for extent in extents])
    return canonical_order(context, family, sizes, children[covers], parents[covers])
