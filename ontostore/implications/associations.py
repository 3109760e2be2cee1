"""Association rules read off the covers (Luxenburger, 1991).

A cover says that so many of the objects with the parent's attributes have the child's too. With the implications, these
give every other association: along a chain of covers the confidences multiply.
"""

import numpy as np

from ontostore.enumeration.auto import auto_order
from ontostore.implications.limits import Limits, PastLimitError
from ontostore.kernels.thread_pool import KernelPool
from ontostore.model.answers import Implication
from ontostore.model.context import Context


def cover_rules(context: Context, min_confidence: float, min_support: int, limits: Limits) -> list[Implication]:
    """A rule for each cover that is sure and common enough. The support must be at least 1."""
    if min_confidence == 1:
        return []
    with KernelPool(None) as pool:
        order = auto_order(context, min_support, limits.concepts, pool)
    if order is None:
        raise PastLimitError(f"These rules are read off a lattice of more than {limits.concepts:,} concepts")
    children, parents = order.parents.owners, order.parents.members
    supports = order.sizes[children]
    confidences = supports / order.sizes[parents]
    kept = np.flatnonzero((confidences >= min_confidence) & (supports >= min_support))
    if len(kept) > limits.max_rules:
        raise PastLimitError(f"There are {len(kept):,} association rules, more than {limits.max_rules:,}", "max_rules")
    premises = order.intents.take(parents[kept])
    conclusions = order.intents.take(children[kept]).minus(order.intents, parents[kept])
    sides = (side.lists(context.attributes) for side in (premises, conclusions))
    return list(map(Implication, *sides, supports[kept].tolist(), confidences[kept].tolist()))
