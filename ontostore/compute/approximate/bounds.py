"""The most specific concepts that include a set, and the most general ones within it (Definition 4.2).

In an ontology that is no lattice there may be several of each.
"""

import numpy as np

from ontostore.model.approximate import ApproximateOntology
from ontostore.model.lattice import Lattice
from ontostore.model.sets import Array, Sets


def approximation(model: ApproximateOntology | Lattice, chosen: Array) -> tuple[Array, Array]:
    """The lower and upper approximations of the objects in a mask, as masks. In a lattice every set is crisp."""
    if isinstance(model, Lattice):
        return chosen, chosen
    inside = _held(model.space.neighbours, chosen)
    return inside == model.space.neighbours.sizes, inside > 0


def msc_and_mgc(model: ApproximateOntology | Lattice, lower: Array, upper: Array) -> tuple[list[int], list[int]]:
    including, included = _in_lattice(model, lower) if isinstance(model, Lattice) else _in_pairs(model, lower, upper)
    parents = model.parents
    including[parents.members[including[parents.owners]]] = False
    included &= _held(parents, included) == 0
    return np.flatnonzero(including).tolist(), np.flatnonzero(included).tolist()


def _held(sets: Sets, mask: Array) -> Array:
    """How many of each set's members are in the mask."""
    return np.diff(np.concatenate(([0], np.cumsum(mask[sets.members])))[sets.offsets])


def _in_pairs(model: ApproximateOntology, lower: Array, upper: Array) -> tuple[Array, Array]:
    certain, possible = _held(model.lower, lower), _held(model.upper, upper)
    including = (certain == lower.sum()) & (possible == upper.sum())
    return including, (certain == model.lower.sizes) & (possible == model.upper.sizes)


def _in_lattice(model: Lattice, chosen: Array) -> tuple[Array, Array]:
    """Without extents, which a lattice does not keep."""
    shared = np.zeros(len(model.context.attributes), bool)
    shared[model.context.intent(np.flatnonzero(chosen))] = True
    including = _held(model.order.intents, shared) == model.order.intents.sizes
    included = np.ones(len(including), bool)
    reached = model.object_concepts.take(np.flatnonzero(~chosen)).members
    while len(reached := np.unique(reached[included[reached]])):
        included[reached] = False
        reached = model.parents.take(reached).members
    return including, included
