"""Association rules read off the covers (Luxenburger, 1991).

A cover says that so many of the objects with the parent's attributes have the child's too. With the implications, these
give every other association: along a chain of covers the confidences multiply.
"""

import numpy as np

from ontostore.errors import TooLargeError, option
from ontostore.hierarchy.capabilities import Defined
from ontostore.implications.limits import Limits
from ontostore.model.answers import Implication


def cover_rules(lattice: Defined, min_confidence: float, min_support: int, limits: Limits) -> list[Implication]:
    """A rule for each cover that is sure and common enough. The lattice must hold every concept of that support."""
    intents, names = lattice.intents, lattice.attributes
    children, parents = lattice.parents.owners, lattice.parents.members
    supports = lattice.sizes[children]
    confidences = supports / lattice.sizes[parents]
    kept = np.flatnonzero((confidences >= min_confidence) & (supports >= max(min_support, 1)))
    if len(kept) > limits.max_rules:
        enough = np.sort(supports[kept])[-limits.max_rules - 1] + 1
        raise TooLargeError(
            f"There are {len(kept):,} association rules. Try {option('min_support', int(enough))} "
            f"or a higher {option('min_confidence')}, or raise {option('max_rules')} from {limits.max_rules:,}."
        )
    premises, wholes = (intents.take(concepts[kept]).lists(names) for concepts in (parents, children))
    rules = []
    for premise, whole, support, confidence in zip(
        premises, wholes, supports[kept].tolist(), confidences[kept].tolist(), strict=True
    ):
        given = set(premise)
        rules.append(Implication(premise, [name for name in whole if name not in given], support, confidence))
    return rules
