"""How much each column has to do with the others, beyond what chance gives."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np

from ontostore.kinds.taxonomy.facets import Facet
from ontostore.model.sets import Array, offsets_of

# The chance that some pair among unrelated columns passes for related.
_FALSE_ALARM = 0.1
_CLOSEST = 2


def caution_for(count: int) -> float:
    """How far to ask for proof, from 0 to 1. A few rows prove nothing, but then they are all there is to describe."""
    return min(1, count / 60) ** 2


def shared_out(members: Array) -> Array:
    """Groups by rows, where a row that is in several groups gives each an equal part of itself."""
    return members / np.maximum(members.sum(axis=0), 1)


def explained(members: Array, centred: Array) -> Array:
    """For each coordinate, the sum of squares that the groups' means account for."""
    parts = shared_out(members)
    return ((parts @ centred) ** 2 / np.maximum(parts.sum(axis=1), 1e-9)[:, None]).sum(axis=0)


def surprise(statistic: Array, freedom: Array) -> Array:
    """A chi-squared statistic in standard deviations of a normal one, after Wilson and Hilferty."""
    spread = 2 / (9 * freedom)
    return (np.cbrt(np.maximum(statistic, 0) / freedom) - 1 + spread) / np.sqrt(spread)


def convincing(tries: float) -> float:
    """The surprise that the best of so many tries seldom reaches by chance."""
    return NormalDist().inv_cdf(1 - _FALSE_ALARM / max(tries, 1))


def strengths(facets: Sequence[Facet], rows: Array, caution: float) -> Array:
    """For each column, the share of it that its closest columns explain among these rows, or 0 if none does.

    A `caution` of 1 asks for proof that a link is no accident, and one of 0 takes the rows at their word.
    """
    blocks = [facet.coordinates[rows] - facet.coordinates[rows].mean(axis=0) for facet in facets]
    centred, starts = np.hstack(blocks), offsets_of([block.shape[1] for block in blocks])[:-1]
    totals = np.add.reduceat((centred**2).sum(axis=0), starts)
    varies = totals > 1e-12
    totals = np.where(varies, totals, np.inf)
    dimensions = np.array([max(1, np.trace(gram := each.T @ each) ** 2 / ((gram**2).sum() or 1)) for each in blocks])
    shares, surprises = np.zeros((len(facets),) * 2), np.full((len(facets),) * 2, -np.inf)
    for position in np.flatnonzero(varies).tolist():
        groups = np.array([option.members for option in facets[position].bands(rows, 4 if len(rows) >= 40 else 2)])
        if len(groups) < 2:
            continue
        share = np.add.reduceat(explained(groups, centred), starts) / totals
        chance = min((len(groups) - 1) / (len(rows) - 1), 0.99) * caution
        shares[position] = np.maximum(share - chance, 0) / (1 - chance)
        surprises[position] = surprise(share * (len(rows) - 1) * dimensions, (len(groups) - 1) * dimensions)
    np.fill_diagonal(shares, 0)
    np.fill_diagonal(surprises, -np.inf)
    sure = (surprises > caution * convincing(varies.sum() ** 2 / 2)) & (shares > 0.01)
    for position, facet in enumerate(facets):
        if facet.column.kind == "tags" and varies[position]:
            shares[position, position] = _among_tags(facet, rows, caution)
            sure[position, position] = shares[position, position] > 0
    closest = np.sort(shares, axis=0)[-_CLOSEST:].mean(axis=0)
    return np.where(sure.any(axis=0) | sure.any(axis=1), np.maximum(closest, 0.01), 0)


def _among_tags(facet: Facet, rows: Array, caution: float) -> float:
    """Tags that go together are a link within one column: the mean over tags of the best squared correlation."""
    tagged = rows[~facet.column.missing[rows]]
    members = np.array([option.members for option in facet.values(tagged) if not option.members.all()], float)
    if len(members) < 2:
        return 0
    links = np.corrcoef(members) - np.eye(len(members))
    # Two rare tags correlate strongly by a single coincidence.
    is_sure = (links * np.sqrt(len(tagged)) > caution * convincing(links.size)) & (members @ members.T > 4 * caution)
    return float(np.mean((links * is_sure).max(axis=1) ** 2))
