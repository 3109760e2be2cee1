"""The fewest formal concepts that cover the crosses of a boolean matrix.

That concepts are the best factors, and the greedy method GreConD, are from Belohlavek and Vychodil, "Discovery of
optimal factors in binary data via a novel method of matrix decomposition" (2010).
A concept is given by its rows, as a mask.
"""

import math
import time
from typing import Any, NamedTuple

import numpy as np

from ontostore.enumeration.auto import auto_order
from ontostore.kernels.thread_pool import KernelPool
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.sets import Array, Sets
from ontostore.progress import report

_MOST_CANDIDATES = 200_000
_MOST_CELLS = 300_000_000  # of the candidates by the crosses
_MOST_ENTRIES = 10_000_000  # for the solver
_MOST_COMPARED = 20_000  # rows or columns, each with each
_BLOCK = 2_000


class TooManyError(Exception):
    """Even the greedy method needs more factors than are allowed."""


class Cover(NamedTuple):
    extents: Array  # factors by rows
    least: int  # no cover has fewer


class Budget(NamedTuple):
    deadline: float  # by `time.monotonic`
    most: int  # factors


def fewest(crosses: Array, wanted: Array, needed: int, budget: Budget) -> Cover:
    """Of the crosses that are `wanted`, at least `needed` are to be covered."""
    rows, row_of = _distinct(np.hstack([crosses, wanted]))
    columns, column_of = _distinct(np.vstack([crosses[rows], wanted[rows]]).T)
    merged = np.ix_(rows, columns)
    weights = wanted[merged] * np.outer(np.bincount(row_of), np.bincount(column_of)).astype(np.float64)
    small = crosses[merged]
    found = _whole(small, weights > 0, budget) if needed >= weights.sum() else _partial(small, weights, needed, budget)
    return found._replace(extents=found.extents[:, row_of])


def _distinct(lines: Array) -> tuple[Array, Array]:
    packed = np.ascontiguousarray(np.packbits(lines, axis=1))
    return np.unique(packed.view(f"V{packed.shape[1]}").ravel(), return_index=True, return_inverse=True)[1:]


def _meet(first: Array, second: Array) -> Array:
    """The product of boolean matrices."""
    return first.astype(np.float32) @ second.astype(np.float32) > 0


def intents_of(extents: Array, crosses: Array) -> Array:
    return ~_meet(extents, ~crosses)


def _extents_of(intents: Array, crosses: Array) -> Array:
    return ~_meet(intents, ~crosses.T)


def _whole(crosses: Array, wanted: Array, budget: Budget) -> Cover:
    """Each round sets aside what is settled. What is found later is widened to a concept of each round's matrix."""
    rounds: list[tuple[Any, Array, Array]] = []
    while True:
        report("Setting aside the crosses that are settled")
        rows, columns = wanted.any(axis=1), wanted.any(axis=0)
        crosses, wanted = crosses[rows][:, columns], wanted[rows][:, columns]
        essential = _essential(crosses.T, _essential(crosses, wanted).T).T
        forced = _forced(crosses, essential)
        rounds.append((rows, crosses, forced))
        left = essential & ~_meet(forced.T, intents_of(forced, crosses))
        if (left == wanted).all() or not left.any():
            break
        wanted = left
    taken = sum(len(forced) for _, _, forced in rounds)
    extents, least = _searched(crosses, left, budget._replace(most=budget.most - taken))
    for rows, crosses, forced in reversed(rounds):
        closed = np.vstack([forced, _extents_of(intents_of(extents, crosses), crosses)])
        extents = np.zeros((len(closed), len(rows)), bool)
        extents[:, rows] = closed
    return Cover(extents, least + taken)


def _essential(crosses: Array, wanted: Array) -> Array:
    """Less those that a smaller row has too: any concept that covers its cross covers theirs.

    Belohlavek and Trnecka, "From-below approximations in Boolean matrix factorization" (2015).
    """
    if len(crosses) > _MOST_COMPARED:
        return wanted
    ranks, parts = np.argsort(np.argsort(crosses.sum(axis=1), kind="stable")), [wanted[:0]]
    for start in range(0, len(crosses), _BLOCK):
        part = slice(start, start + _BLOCK)
        smaller = ~_meet(~crosses[part], crosses.T) & (ranks < ranks[part, None])
        parts.append(wanted[part] & ~_meet(smaller, wanted))
    return np.vstack(parts)


def _forced(crosses: Array, wanted: Array) -> Array:
    """The concepts that are the only one to cover some cross.

    Ene and others, "Fast exact and heuristic methods for role minimization problems" (2008).
    """
    ones = crosses.astype(np.float32)
    alone = wanted & (np.linalg.multi_dot([ones, 1 - ones.T, ones]) == 0)
    extents = crosses[:, alone.any(axis=0)].T
    return extents[_distinct(extents)[0]] if len(extents) else extents


def _searched(crosses: Array, wanted: Array, budget: Budget) -> Cover:
    greedy = _greedy(crosses, wanted * 1.0, int(wanted.sum()), budget.most)
    found = Cover(min(greedy, crosses.T, key=len), _apart(crosses, wanted))
    return _solved(crosses, wanted * 1.0, None, found, budget.deadline)


def _partial(crosses: Array, weights: Array, needed: int, budget: Budget) -> Cover:
    """Leaving the smallest factors out of a whole cover is often better than the greedy method."""
    choices, least = [_greedy(crosses, weights, needed, budget.most)], min(needed, 1)
    try:
        whole = _whole(crosses, weights > 0, budget._replace(deadline=(time.monotonic() + budget.deadline) / 2))
        choices.append(_largest_first(whole.extents, crosses, weights, needed))
        least = max(least, whole.least - int(weights.sum() - needed))  # One more factor would do for each cross left.
    except TooManyError:
        pass
    best = min(
        choices, key=lambda extents: (len(extents), -weights[_meet(extents.T, intents_of(extents, crosses))].sum())
    )
    return _solved(crosses, weights, needed, Cover(best, least), budget.deadline)


def _largest_first(extents: Array, crosses: Array, weights: Array, needed: float) -> Array:
    intents, weights, chosen = intents_of(extents, crosses), weights.copy(), []
    gains = (extents @ weights * intents).sum(axis=1)
    while needed > 0:
        chosen.append(best := int(gains.argmax()))
        block, needed = np.ix_(extents[best], intents[best]), needed - gains[best]
        gains -= (extents[:, extents[best]] @ weights[block] * intents[:, intents[best]]).sum(axis=1)
        weights[block] = 0
    return extents[chosen]


def _greedy(crosses: Array, weights: Array, needed: float, most: int) -> Array:
    """Each factor starts as the best concept of one column, and takes on further ones while it covers more."""
    weights, extents = weights.copy(), list[Array]()
    closures = intents_of(crosses.T, crosses)
    gains = (crosses.T @ weights * closures).sum(axis=1)
    while needed > 0 and len(extents) <= most:
        report("Choosing factors", len(extents))
        rows, gain = np.flatnonzero(crosses[:, gains.argmax()]), gains.max()
        while True:
            columns = np.flatnonzero(weights[rows].any(axis=0))
            part = crosses[np.ix_(rows, columns)]
            narrower = (part.T @ weights[np.ix_(rows, columns)] * intents_of(part.T, part)).sum(axis=1)
            if narrower.max() <= gain:
                break
            rows, gain = rows[part[:, narrower.argmax()]], narrower.max()
        intent = np.flatnonzero(crosses[rows].all(axis=0))
        block, needed = np.ix_(rows, intent), needed - gain
        gains -= (crosses[rows].T @ weights[block] * closures[:, intent]).sum(axis=1)
        weights[block] = 0
        extents.append(np.asarray(crosses[:, intent].all(axis=1)))
    if len(extents) > most:
        raise TooManyError
    return np.array(extents, bool).reshape(len(extents), len(crosses))


def _apart(crosses: Array, wanted: Array) -> int:
    """How many crosses it finds of which no two lie in one concept."""
    rows, columns = np.nonzero(wanted)
    order = np.argsort(crosses.sum(axis=1)[rows] * crosses.sum(axis=0)[columns], kind="stable")
    rows, columns, count = rows[order], columns[order], 0
    while len(rows):
        others = ~(crosses[rows, columns[0]] & crosses[rows[0], columns])
        rows, columns, count = rows[others], columns[others], count + 1
    return count


def _solved(crosses: Array, weights: Array, needed: int | None, found: Cover, deadline: float) -> Cover:
    """A set cover by concepts, of every cross that has a weight or of that much weight. It may give up."""
    rows, columns = np.nonzero(weights)
    if len(found.extents) <= found.least or time.monotonic() >= deadline:
        return found
    most = min(_MOST_CANDIDATES, _MOST_CELLS // len(rows))
    intents, ones = _all_intents(crosses, most), (weights > 0).astype(np.float32)

    def fit_the_solver(candidates: Array) -> bool:
        return bool(_areas(candidates, crosses, ones).sum() <= _MOST_ENTRIES)

    if intents is not None and needed:
        areas = np.sort(_areas(intents, crosses, weights))[::-1]
        found = found._replace(least=max(found.least, int(np.searchsorted(areas.cumsum(), needed)) + 1))
    if len(found.extents) <= found.least:
        return found
    is_all = intents is not None and fit_the_solver(intents)
    if intents is None or not is_all:  # The likely ones may give a better cover, but no bound.
        intents = np.vstack([intents_of(np.vstack([found.extents, crosses.T]), crosses), crosses])[:most]
        if not fit_the_solver(intents):
            return found
    extents = _extents_of(intents, crosses)
    covering = extents.T[rows] & intents.T[columns]
    chosen, bound = _set_cover(covering, weights[rows, columns], needed, deadline - time.monotonic())
    best = extents[chosen] if chosen is not None and chosen.sum() < len(found.extents) else found.extents
    return Cover(best, max(found.least, bound if is_all else 0))


def _all_intents(crosses: Array, most: int) -> Array | None:
    context = Context(Objects.counted(len(crosses)), list(map(str, range(crosses.shape[1]))), Sets.from_dense(crosses))
    with KernelPool() as pool:
        order = auto_order(context, 1, most, pool)
    return None if order is None else order.intents.to_dense(crosses.shape[1])


def _areas(intents: Array, crosses: Array, weights: Array) -> Array:
    return (_extents_of(intents, crosses) @ weights * intents).sum(axis=1)


def _set_cover(covering: Array, weights: Array, needed: int | None, seconds: float) -> tuple[Array | None, int]:
    """The chosen candidates if it has found any, and a number that no choice is below."""
    from scipy import sparse
    from scipy.optimize import Bounds, LinearConstraint, milp

    report("Looking for fewer factors")
    count = covering.shape[1]
    matrix, costs = Sets.from_dense(covering).matrix(count, np.float64), np.ones(count)
    constraints = [LinearConstraint(matrix, lb=1)]
    if needed:  # A further variable for each cross says that it is left over.
        costs, spare = np.append(costs, np.zeros(len(weights))), weights.sum() - needed
        constraints = [
            LinearConstraint(sparse.hstack([matrix, sparse.eye(len(weights))]).tocsr(), lb=1),
            LinearConstraint(np.append(np.zeros(count), weights), ub=spare + 0.25),
        ]
    options = {"time_limit": max(seconds, 0.01), "mip_rel_gap": 0}
    result = milp(costs, constraints=constraints, integrality=costs, bounds=Bounds(0, 1), options=options)
    chosen = None if result.x is None else result.x[:count] > 0.5
    # The solver allows itself a little slack, which many heavy crosses could add up.
    if chosen is not None and weights[covering[:, chosen].any(axis=1)].sum() < (needed or weights.sum()):
        chosen = None
    return chosen, math.ceil(max(result.mip_dual_bound or 0, 0) - 1e-6)
