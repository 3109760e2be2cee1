"""The five algorithms of this paper, one to a file:

    Simin Jabbari and Kilian Stoffel (Information Management Institute, University of Neuchâtel). "A Hybrid Algorithm
    for Generating Formal Concepts and Building Concept Lattice Using NextClosure and Nourine Algorithms".

It combines the methods of these two:

    Bernhard Ganter. "Two basic algorithms in concept analysis". 1984; reprinted by Springer, 2010.
    Lhouari Nourine and Olivier Raynaud. "A fast algorithm for building lattices". Information Processing Letters
    71(5):199–204, 1999.

They run on one thread, and keep every extent in memory. docs/lattices.md lists where we depart from the listings.
"""

import numpy as np

from ontostore.enumeration.auto import uses_machine_code
from ontostore.enumeration.bitsets import packed, unpacked, words_for
from ontostore.enumeration.ranking import canonical_order, supports_of
from ontostore.errors import TooLargeError, option
from ontostore.kernels.thread_pool import KernelPool
from ontostore.kinds.lattice.algorithms.paper.hybrid import hybrid, pure_next_closure, pure_nourine
from ontostore.kinds.lattice.algorithms.paper.problem import Problem
from ontostore.model.context import Context
from ontostore.model.order import Order
from ontostore.model.sets import Array, Sets

METHODS = {"hybrid": hybrid, "nextclosure": pure_next_closure, "nourine": pure_nourine}
MAX_BYTES = 1 << 30
# Concepts times attributes: what the interpreter does in the time of a first compilation.
_INTERPRETED_WORK = 600_000


def paper_order(context: Context, algorithm: str, support: int, sized: Order, pool: KernelPool) -> Order:
    """The order, computed anew. Of `sized`, the result of `auto`, only the counts are used: to reserve memory."""
    objects, count = len(context.objects), len(sized.sizes)
    attributes = np.flatnonzero(supports_of(context) >= min(max(support, 1), objects))
    if 8 * (count + len(attributes)) * (words_for(objects) + words_for(len(attributes))) > MAX_BYTES:
        raise TooLargeError(
            f"The algorithm {algorithm!r} keeps every extent in memory, and {count:,} concepts of {objects:,} objects "
            f"are past its limit of {MAX_BYTES >> 30} GiB. "
            f"Use {option('algorithm', 'auto')}, or a higher {option('min_support')}."
        )
    interpret = not uses_machine_code() and count * len(attributes) < _INTERPRETED_WORK
    concepts, covers = METHODS[algorithm](problem_of(context, attributes, support, sized, pool, interpret))
    intents, sizes = unpacked(concepts.intents), concepts.sizes
    intents = Sets(intents.offsets, attributes[intents.members].astype(np.int32))
    children, parents = covers.T
    if support == 0 and intents.sizes.max() < len(context.attributes):
        childless = np.flatnonzero(np.bincount(parents, minlength=len(sizes)) == 0)
        children, parents = np.append(children, np.full(len(childless), len(sizes))), np.append(parents, childless)
        members = np.append(intents.members, np.arange(len(context.attributes), dtype=np.int32))
        intents, sizes = Sets(np.append(intents.offsets, len(members)), members), np.append(sizes, 0)
    return canonical_order(context, intents, sizes, children, parents)


def problem_of(
    context: Context, attributes: Array, support: int, sized: Order, pool: KernelPool, interpret: bool
) -> Problem:
    objects = len(context.objects)
    columns = packed(context.columns.take(attributes), objects)
    everything = packed(Sets.of([range(objects)]), objects)[0]
    return Problem(columns, everything, max(support, 1), len(sized.sizes), len(sized.parents.members), pool, interpret)
