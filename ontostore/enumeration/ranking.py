"""The canonical order of concepts: larger ones first, and of two equally large, the one that has the rarest
attribute that tells them apart. It depends on neither the algorithm nor the order of the rows."""

from itertools import pairwise

import numpy as np

from ontostore.model.context import Context
from ontostore.model.order import Order
from ontostore.model.sets import Array, Sets


def supports_of(context: Context) -> Array:
    """How many objects have each attribute."""
    return np.bincount(context.rows.members, minlength=len(context.attributes))


def rarest_first(supports: Array) -> Array:
    """The attributes by ascending support, and then as the context lists them."""
    return np.argsort(supports, kind="stable").astype(np.int32)


def ranks_of(context: Context) -> Array:
    """Each attribute's place in `rarest_first`."""
    return np.argsort(rarest_first(supports_of(context))).astype(np.int32)


def as_bytes(sets: Sets) -> list[bytes]:
    """A key for each set, which sorts as its list of members does."""
    packed = sets.members.astype(">u4").tobytes()
    return [packed[start:stop] for start, stop in pairwise((4 * sets.offsets).tolist())]


def canonical_order(context: Context, intents: Sets, sizes: Array, children: Array, parents: Array) -> Order:
    """Concepts in any order, and their covers as pairs, put in the canonical order."""
    keys = as_bytes(intents.renumbered(ranks_of(context)))
    by_intent = np.array(sorted(range(len(keys)), key=keys.__getitem__))
    concepts = by_intent[np.argsort(-sizes[by_intent], kind="stable")]
    positions = np.argsort(concepts)
    covers = Sets.from_pairs(positions[children], positions[parents], len(concepts))
    return Order(intents.take(concepts), sizes[concepts].astype(np.int32), covers)


def pruned(order: Order, support: int) -> Order:
    """The top and the concepts of that support. They come first, and keep all their parents."""
    kept = max(1, int(np.count_nonzero(order.sizes >= support)))
    return Order(order.intents.block(0, kept), order.sizes[:kept], order.parents.block(0, kept))
