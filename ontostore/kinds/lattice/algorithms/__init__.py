"""The concept lattice of a context: whole, pruned by support, or reduced to its AOC poset."""

from ontostore.enumeration.auto import auto_order
from ontostore.enumeration.ranking import pruned
from ontostore.errors import InputError, TooLargeError, option
from ontostore.kernels.thread_pool import KernelPool
from ontostore.kinds.lattice.algorithms import fitting
from ontostore.kinds.lattice.algorithms.aoc import aoc_order
from ontostore.kinds.lattice.algorithms.fitting import Limits
from ontostore.kinds.lattice.algorithms.generators import generators_of
from ontostore.kinds.lattice.algorithms.links import attribute_links, object_links, own_concepts
from ontostore.kinds.lattice.algorithms.majority import majority_of
from ontostore.kinds.lattice.algorithms.options import asked_pruning, check_algorithm, check_positive
from ontostore.kinds.lattice.algorithms.paper import paper_order
from ontostore.kinds.lattice.model import Lattice
from ontostore.model.context import Context
from ontostore.model.order import Order
from ontostore.model.sets import Sets
from ontostore.model.version import Pruning


def build_lattice(
    context: Context,
    *,
    algorithm: str = "auto",
    min_support: int | str | None = None,
    max_concepts: int | None = None,
    threads: int | None = None,
    aoc: bool = False,
    fit: bool = False,
    labels: Sets | None = None,
) -> Lattice:
    """The same lattice, in the same order, whatever the `algorithm` and the number of `threads`.

    With `fit` and no size option, a large lattice is pruned instead of refused. `labels` holds each object's
    labels."""
    check_algorithm(algorithm)
    check_positive("max_concepts", max_concepts)
    check_positive("threads", threads)
    if aoc and algorithm != "auto":
        raise InputError(
            f"The algorithm {algorithm!r} builds lattices, not the AOC poset. Leave out {option('algorithm')}."
        )
    pruning = asked_pruning(min_support, len(context.objects), aoc)
    limits = Limits(int(max_concepts or fitting.MAX_CONCEPTS), fitting.MAX_LINKS)
    with KernelPool(threads) as pool:
        if aoc:
            order = _aoc_or_refusal(context, pruning.min_support, limits, pool)
        elif fit and min_support is None and max_concepts is None:
            order, pruning = _fitted(context, pool)
        else:
            order = _lattice_or_refusal(context, pruning.min_support, limits, max_concepts is not None, pool)
        if algorithm != "auto":
            order = paper_order(context, algorithm, pruning.min_support, order, pool)
        generators = generators_of(context, order, pool, all_parents=not aoc)
        links = _links_or_refusal(context, order, generators, pruning.min_support, limits, pool)
    majority = None if labels is None else majority_of(context, generators, labels)
    return Lattice(context, order, links, attribute_links(context, order), generators, pruning, majority=majority)


def _fitted(context: Context, pool: KernelPool) -> tuple[Order, Pruning]:
    limits = fitting.automatic_limits(context)
    if whole := auto_order(context, 0, limits.concepts, pool):
        return whole, Pruning()
    support, order = fitting.fitting_order(context, 0, limits, pool)
    return order, Pruning(support, automatic=True)


def _lattice_or_refusal(context: Context, support: int, limits: Limits, chosen: bool, pool: KernelPool) -> Order:
    if order := auto_order(context, support, limits.concepts, pool):
        return order
    # Nobody asked for a million concepts. A lattice of a table's size is far quicker to find, store and use.
    advised = limits if chosen else fitting.automatic_limits(context)
    support, order = fitting.fitting_order(context, support, advised, pool)
    raise _too_many_concepts(limits, support, order)


def _aoc_or_refusal(context: Context, support: int, limits: Limits, pool: KernelPool) -> Order:
    order = pruned(aoc_order(context, pool), support)
    if len(order.sizes) <= limits.concepts:
        return order
    support = fitting.support_for_count(order.sizes, limits.concepts)
    support = fitting.within_links(context, pruned(order, support), support, limits.links, pool, aoc=True)
    raise _too_many_concepts(limits, support, pruned(order, support))


def _links_or_refusal(
    context: Context, order: Order, generators: Sets, support: int, limits: Limits, pool: KernelPool
) -> Sets:
    if support <= 1:
        return own_concepts(context, order)
    links = object_links(context, order, generators, limits.links, pool)
    if links.sets is not None:
        return links.sets
    support = fitting.support_for_links(order, links.totals, limits.links)
    raise TooLargeError(
        f"At this support the objects need {links.totals[-1]:,} links to their most specific concepts, and the limit "
        f"is {limits.links:,}. {_advice(support, pruned(order, support))}."
    )


def _too_many_concepts(limits: Limits, support: int, order: Order) -> TooLargeError:
    return TooLargeError(
        f"The lattice is too large for the limit of {_concepts(limits.concepts)}. "
        f"{_advice(support, order)}, or raise {option('max_concepts')}."
    )


def _advice(support: int, order: Order) -> str:
    return f"Use {option('min_support', support)} to keep the largest {_concepts(len(order.sizes))}"


def _concepts(count: int) -> str:
    return f"{count:,} concept{'' if count == 1 else 's'}"
