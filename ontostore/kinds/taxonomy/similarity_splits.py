"""Splits whose children's members are alike: by one column's values, or by clusters that get a rule each."""

from collections.abc import Iterator, Sequence

import numpy as np

from ontostore.kinds.taxonomy.association import caution_for, explained, shared_out, strengths
from ontostore.kinds.taxonomy.clusters import clusterings, nearest_rows
from ontostore.kinds.taxonomy.defining import Definer
from ontostore.kinds.taxonomy.facets import Facet, Option
from ontostore.kinds.taxonomy.families import families_of
from ontostore.kinds.taxonomy.split import Definition, Split, largest, length_of, members_of
from ontostore.model.sets import Array
from ontostore.model.table import SET_KINDS

_MOST_COLUMNS = 150
_MOST_CLUSTERS = 6
_MOST_STEPS = 5
# A rule cannot help explaining the columns that it tests, so those count for less.
_OWN_COLUMNS = 0.7
# A split's gain is divided by these powers of its number of children and of their rules' length.
_CHILDREN = 0.375
_LENGTH = 0.3
# It loses this share for the rows that fit no child, or several.
_MISFITS = 0.1
# Below the top, it keeps this share if its children answer different questions.
_MIXED = 0.7
# A child may have this share of its members in larger siblings, or the second if it is defined by a tag.
_OVERLAP = (0.25, 0.6)
# Between concepts, the gain is divided by this power of the number of children.
_THRIFT = 0.6


class Likeness:
    most_rows = 3000
    most_conditions, bulk, minor, same = 3, 0.8, 0.03, 0.9

    def __init__(self, facets: Sequence[Facet], count: int, size: int) -> None:
        self._least = 1 if count < 8 else 2 if count < 30 else max(3, round(count / max(100, size)))
        self._least_parent = self._least * (2 if count < 60 else 4)
        self._caution = caution_for(count)
        spreads = [each.coordinates.var(axis=0).sum() * each.weight for each in facets]
        widest = sorted(np.argsort(np.negative(spreads), kind="stable")[:_MOST_COLUMNS])
        self._facets = [facets[at] for at in widest if spreads[at] > 1e-12]
        if self._facets:
            linked, given = self._linked(np.arange(count)), list(map(_say_of, self._facets))
            # A column that has little to do with the others has some say in how to split, and less in whether to.
            self._weights = np.sqrt(linked) * given
            self._points = _centred(self._facets, linked * given, np.arange(count))

    def _linked(self, rows: Array) -> Array:
        """How much each column has to do with the others. One that stands alone, or was given weight, needs no link."""
        is_wanted = [len(self._facets) == 1 or _say_of(each) > 1 for each in self._facets]
        found = strengths(self._facets, rows, self._caution)
        varies = [np.ptp(each.coordinates[rows], axis=0).any() for each in self._facets]
        return np.where(np.logical_and(is_wanted, varies), found.max() or 1, found)

    def split(self, rows: Array, room: int, longest: int) -> Split | None:
        if len(rows) < self._least_parent or not self._facets:
            return None
        live = np.flatnonzero(self._linked(rows) * self._weights)
        if not len(live):
            return None
        facets = [self._facets[at] for at in live]
        points = _centred(facets, self._weights[live], rows)
        points /= np.sqrt((points**2).sum())
        judge = _Judge(facets, points, self._caution)
        # A column's words side by side are as easy to take in as yes and no, however many they are.
        ways = [(way, way[0][0].condition.is_interval) for way in self._by_column(facets, rows, room)]
        ways += [(way, True) for way in self._by_cluster(facets, rows, points, room, longest)]
        if not ways:
            return None
        scores = [judge.score(way) / (len(way) / 2) ** (_CHILDREN if counts else 0) for way, counts in ways]
        plainness = [1 if len(rows) == len(self._points) or _is_one_question(way) else _MIXED for way, _ in ways]
        children = ways[np.argmax(np.multiply(scores, plainness))][0]
        whole = self._points[rows] - self._points[rows].mean(axis=0)
        gain = explained(np.array(list(map(members_of, children))), whole).sum()
        families = families_of(children, facets, rows, points)
        fits = len(children) + len({each.condition for each in families if each}) <= room
        return Split(children, gain / len(children) ** _THRIFT, families if fits else ())

    def _by_column(self, facets: Sequence[Facet], rows: Array, room: int) -> Iterator[list[Definition]]:
        for facet in facets:
            # A reader misses a value that is left out of a list, sooner than minding a small concept.
            least = max(self._least, 3) if facet.is_linking else max(-(-self._least // 2), min(self._least, 2))
            values: list[Definition] = [(option,) for option in facet.values(rows) if not _is_leftover(option)]
            ways = [_distinct(largest(values, least, room))] if len(facet.steps) <= _MOST_STEPS else []
            if facet.is_interval:
                ways += [largest([(low,), (high,)], self._least, room) for low, high in facet.halves(rows)]
            yield from (way for way in ways if len(way) > 1 and members_of(way[1]).sum() >= self._least)

    def _by_cluster(
        self, facets: Sequence[Facet], rows: Array, points: Array, room: int, longest: int
    ) -> Iterator[list[Definition]]:
        definer = Definer(facets, rows, longest)

        def tidied(children: list[Definition]) -> list[Definition]:
            return _distinct(largest(_sharing_cuts(largest(children, 1, room), facets, rows), self._least, room))

        for clusters in clusterings(points, min(_MOST_CLUSTERS, room, len(rows) // self._least)):
            way = tidied([definer.define(clusters == cluster) for cluster in np.unique(clusters)])
            if way and (rest := ~np.any(list(map(members_of, way)), axis=0)).sum() >= self._least:
                way = tidied([*way, definer.define(rest)])
            if len(way) > 1:
                yield way


class _Judge:
    """Scores the ways to split one concept."""

    def __init__(self, facets: Sequence[Facet], points: Array, caution: float) -> None:
        self._points, self._caution, self._neighbours = points, caution, nearest_rows(points)
        owners = np.repeat(np.arange(len(facets)), [each.coordinates.shape[1] for each in facets])
        self._discounts = {each.column.name: np.where(owners == at, _OWN_COLUMNS, 1) for at, each in enumerate(facets)}

    def score(self, children: list[Definition]) -> float:
        """The share of the variation that the children explain, less for long rules and for cutting through a crowd."""
        members = np.array(list(map(members_of, children)))
        parts = shared_out(members)
        gains = (parts @ self._points) ** 2 / parts.sum(axis=1)[:, None]
        news = [np.min([self._discounts[option.condition.column] for option in child], axis=0) for child in children]
        gain = max((gains * news).sum() - self._caution * (len(children) - 1) / len(self._points), 1e-6)
        gain *= np.sqrt(self._cohesion(members)) * (1 - _MISFITS * np.mean(members.sum(axis=0) != 1))
        return gain / np.mean(list(map(length_of, children))) ** _LENGTH

    def _cohesion(self, members: Array) -> float:
        """1 if no row is parted from its neighbours, and near 0 if as many are as by chance."""
        sides = np.where(members.any(axis=0), members.argmax(axis=0), len(members))
        by_chance = 1 - ((np.bincount(sides) / len(sides)) ** 2).sum()
        return max(1 - np.mean(sides[self._neighbours] != sides[:, None]) / by_chance, 0.05)


def _say_of(facet: Facet) -> float:
    """Links hold several facts about each row, and group rows even where they have nothing to do with other columns."""
    return 2 if facet.is_linking and facet.recipe.weight is None else facet.weight


def _is_one_question(children: list[Definition]) -> bool:
    """Whether all test the same columns, or each is named by one condition."""
    columns = {frozenset(option.condition.column for option in child) for child in children}
    return len(columns) == 1 or max(map(len, children)) == 1


def _is_leftover(option: Option) -> bool:
    return any(value.casefold() in ("other", "others", "misc", "unknown") for value in option.condition.values)


def _centred(facets: Sequence[Facet], weights: Array, rows: Array) -> Array:
    points = np.hstack([each.coordinates[rows] * weight**0.5 for each, weight in zip(facets, weights, strict=True)])
    return points - points.mean(axis=0)


def _distinct(children: list[Definition]) -> list[Definition]:
    """Without those that lie mostly within larger siblings, as the rarer of many tags do."""
    distinct, covered = [], None
    for child, members in zip(children, map(members_of, children), strict=True):
        is_tagged = all(option.condition.kind in SET_KINDS for option in child)
        if covered is None or covered[members].mean() <= _OVERLAP[is_tagged]:
            distinct.append(child)
            covered = members if covered is None else covered | members
    return distinct


def _sharing_cuts(children: list[Definition], facets: Sequence[Facet], rows: Array) -> list[Definition]:
    """Siblings that cut a column at nearly the same place get the same cut, so that no row falls between them."""
    by_name = {facet.column.name: facet for facet in facets}
    cuts: dict[str, list[float]] = {}

    def shared(option: Option) -> Option:
        condition, facet = option.condition, by_name[option.condition.column]
        if (condition.min is None) == (condition.below is None):
            return option
        for cut in cuts.setdefault(condition.column, []):
            moved = facet.between(None, cut) if condition.min is None else facet.between(cut, None)
            other = facet.option(moved, rows, option.clumsiness)
            if np.mean(other.members != option.members) <= 0.1:
                return other
        cuts[condition.column].append(condition.ends[condition.min is None])
        return option

    return [tuple(map(shared, child)) for child in children]
