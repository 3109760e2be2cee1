"""The limits on a lattice's size, and the smallest support that keeps within them.

Concepts only become more as the support falls, but links do not. They rise while each object has many short, frequent
parts of its row, and fall again once whole rows are frequent. So the concepts set the lowest support that is
possible, and the links are then counted for every support from there upward.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ontostore.enumeration.auto import auto_order
from ontostore.enumeration.ranking import pruned
from ontostore.kernels.thread_pool import KernelPool
from ontostore.kinds.lattice.algorithms.generators import generators_of
from ontostore.kinds.lattice.algorithms.links import object_links
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.order import Order
from ontostore.model.sets import Array
from ontostore.progress import report

MAX_CONCEPTS = 1_000_000
MAX_LINKS = 50_000_000
# What a table is pruned to when no size is asked for. It may always have as many links as it has crosses, since
# even the concepts of single attributes need those.
AUTOMATIC_CONCEPTS = 50_000
AUTOMATIC_LINKS = 10_000_000
# A sample of the rows tells whether a deep search of a tall context is worth its time. It starts at this size, and
# grows while the supports in question are too low in it to be more than chance.
SAMPLE_ROWS = 2_000
_SAMPLE_GROWTH = 4
_LEAST_SAMPLE_SUPPORT = 8
_SAMPLE_TOLERANCE = 1.15  # how far past the limits a sample may be and still count as promising
_HASHED_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class Limits:
    concepts: int
    links: int  # from objects to their most specific concepts


def automatic_limits(context: Context) -> Limits:
    return Limits(AUTOMATIC_CONCEPTS, min(max(AUTOMATIC_LINKS, len(context.rows.members)), MAX_LINKS))


def support_for_count(sizes: Array, limit: int) -> int:
    """The smallest support that keeps at most `limit` of these descending sizes, of which there are more."""
    return int(sizes[limit]) + 1


def support_for_links(order: Order, totals: Array, limit: int) -> int:
    """The smallest support at which an order with too many links has few enough. The top alone always counts so."""
    ends = np.flatnonzero((np.diff(order.sizes) < 0) & (totals[:-1] <= limit))
    return support_for_count(order.sizes, int(ends[-1]) + 1 if len(ends) else 1)


def within_links(context: Context, order: Order, support: int, limit: int, pool: KernelPool, aoc: bool = False) -> int:
    """The support of this order if its links fit, or else a higher one."""
    if len(order.sizes) == 1 or order.sizes.sum(dtype=np.int64) <= limit:
        return support
    generators = generators_of(context, order, pool, all_parents=not aoc)
    totals = object_links(context, order, generators, 0, pool).totals
    return support if totals[-1] <= limit else support_for_links(order, totals, limit)


def fitting_order(context: Context, too_low: int, limits: Limits, pool: KernelPool) -> tuple[int, Order]:
    """The smallest support that fits, and its order, given a support that has too many concepts.

    The result always fits. A smaller support can be missed only if a sample of the rows puts it past the limits."""
    promising = None
    for fits, order in _descent(context, too_low, limits.concepts, pool):
        # With many objects, links run out long before concepts do. Lower trials are slow, and mostly for nothing.
        if promising is None and len(order.sizes) < limits.concepts // 10:
            support = within_links(context, order, fits, limits.links, pool)
            if support > fits and (promising := _lowest_promising_support(context, limits, pool)) >= fits:
                return support, pruned(order, support)
        if promising is not None and fits <= promising:
            break
    fits = max(fits, promising or 0)
    fits = within_links(context, pruned(order, fits), fits, limits.links, pool)
    return fits, pruned(order, fits)


def _descent(context: Context, too_low: int, concepts: int, pool: KernelPool) -> Iterator[tuple[int, Order]]:
    """Ever lower supports with their orders, down to the lowest that has at most so many concepts.

    It is a bisection that starts from above, where trials are cheap. A trial may overshoot the limit a little,
    and then its sizes tell the answer."""
    fits = len(context.objects) + 1
    top = auto_order(context, fits, 1, pool)
    assert top is not None
    yield fits, top
    while fits - too_low > 1:
        support = (fits + too_low) // 2
        report(f"Trying a support of {support:,}")
        order = auto_order(context, support, concepts * 5 // 4, pool)
        if order is None:
            too_low = support
        elif len(order.sizes) <= concepts:
            fits = support
            yield fits, order
        else:
            fits = support_for_count(order.sizes, concepts)
            yield fits, pruned(order, fits)
            return


def _lowest_promising_support(context: Context, limits: Limits, pool: KernelPool) -> int:
    """The support below which a sample of the rows is always past the limits, or 0 if no sample can tell."""
    objects, rows = len(context.objects), SAMPLE_ROWS
    while 2 * rows <= objects:
        sample = _sample(context, rows)
        trials = _descent(sample, _LEAST_SAMPLE_SUPPORT - 1, int(_SAMPLE_TOLERANCE * limits.concepts), pool)
        support, order = min(trials, key=lambda trial: trial[0])
        if support > _LEAST_SAMPLE_SUPPORT:
            links = int(_SAMPLE_TOLERANCE * limits.links * rows / objects)
            return (within_links(sample, order, support, links, pool) - 1) * objects // rows
        rows *= _SAMPLE_GROWTH
    return 0


def _sample(context: Context, count: int) -> Context:
    """Rows at even distances in the order of their hashes, so that the order of the input does not matter."""
    weights = np.random.default_rng(0).integers(1 << 64, size=len(context.attributes), dtype=np.uint64)
    hashes = []
    for first in range(0, len(context.objects), _HASHED_AT_ONCE):
        rows = context.rows.block(first, first + _HASHED_AT_ONCE)
        sums = np.zeros(len(rows.members) + 1, np.uint64)
        np.cumsum(weights[rows.members], out=sums[1:])
        hashes.append(np.diff(sums[rows.offsets]))
    chosen = np.argsort(np.concatenate(hashes))[np.arange(count) * len(context.objects) // count]
    return Context(Objects.counted(count), context.attributes, context.rows.take(chosen))
