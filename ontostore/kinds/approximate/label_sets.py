"""The base sets of a table with a label: each value, groups of values above, and kinds of a value below.

They are nested or disjoint, as clusters are, so the ontology is strict. Only rows with several labels
make them overlap.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from ontostore.kinds.approximate.clusters import Tree, clusters_by_labels
from ontostore.kinds.approximate.matrices import Family, family_of, sizes
from ontostore.kinds.approximate.pairs import Pairs, approximations, lower_sets
from ontostore.model.sets import Array, Sets
from ontostore.similarity.labels import labels_of
from ontostore.similarity.neighbours import RowSpace
from ontostore.text.tokens import STEP

MOST_VALUES = 1_000
_MOST_CONCEPTS = 400  # unless the values alone are more
# Values are grouped when this share of their rows' neighbours are one another's: tightly, and around that loosely.
_CONFUSIONS = (0.06, 0.005)
_DOMINANT = 0.75  # the share of a cluster's rows that makes it a kind of their value
_LEAST_SHARE = 0.1  # of a value's rows, in one of its kinds
_LEAST_CERTAIN = 10  # members of a kind

Values = tuple[str, ...]


def label_pairs(rows: RowSpace, tree: Tree, neighbours: Family, most: int | None, kept: Sequence[Values]) -> Pairs:
    """A pair's names are the values that it stands for. The `kept` values and groups come before any others."""
    assert rows.points.table.label
    names, labels = labels_of(rows.points.table.label)
    codes = np.full(len(labels), -1)
    codes[labels.owners] = labels.members
    places = {name: place for place, name in enumerate(names)}
    value_of = _value_of(rows, codes)
    counts = np.bincount(value_of[value_of >= 0], minlength=len(names))
    staying = [frozenset(places[name] for name in each if name in places and counts[places[name]]) for each in kept]
    commonest = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_VALUES)].tolist()
    room = (most or max(min(len(codes) // 4, _MOST_CONCEPTS), 2 * len(commonest) + 2)) - 2  # for the top and the bottom

    members = family_of(Sets.from_pairs(value_of[value_of >= 0], np.flatnonzero(value_of >= 0), len(names)), len(codes))
    groups = [
        group
        for group in _confused(members[commonest], neighbours, commonest)
        if all(group.isdisjoint(other) or group <= other or other <= group for other in staying)
        # Among texts nearly every value is now and then taken for some other.
        and not (rows.points.mostly_words and 2 * len(group) > len(commonest) > 4)
    ]
    wanted = dict.fromkeys(filter(None, [*staying, *(frozenset([code]) for code in commonest), *groups]))
    chosen = [sorted(each) for each in wanted][: max(room, len(staying))]
    pairs = approximations(
        family_of(Sets.of(chosen), len(names)) @ members,
        neighbours,
        [tuple(names[code] for code in each) for each in chosen],
    )
    kinds = _kinds(clusters_by_labels(tree, codes, _MOST_CONCEPTS), value_of, counts, neighbours)
    return pairs.followed_by(approximations(kinds[: max(room - len(chosen), 0)], neighbours))


def listed_pairs(rows: RowSpace, neighbours: Family, most: int | None, kept: Sequence[Values]) -> Pairs:
    """Where the label lists tags or paths: a pair for each tag, or for each path and each of those above it."""
    label = rows.points.table.label
    assert label
    names = list(label.vocabulary)
    # A row that lacks most columns counts only for labels that no other row has.
    usable, filled = rows.points.point_of >= 0, _filled(rows, label.values)
    labels = Sets.chained([Sets.empty(1), label.level_sets]).take(filled + 1)
    labels = labels.keeping(usable[labels.owners] | ~np.isin(labels.members, labels.members[usable[labels.owners]]))
    members, staying = labels.transposed(len(names)), {name for each in kept for name in each}
    counts = members.sizes.tolist()
    ranked = sorted(
        np.flatnonzero(counts).tolist(),
        key=lambda code: (names[code] not in staying, label.kind == "path" and names[code].count(STEP), -counts[code]),
    )
    chosen = np.array(ranked[: max(min(most - 2, MOST_VALUES) if most else MOST_VALUES, len(staying))], np.int64)
    pairs = approximations(family_of(members.take(chosen), len(labels)), neighbours, [(names[at],) for at in chosen])
    return replace(pairs, stated=label.kind)


def _value_of(rows: RowSpace, codes: Array) -> Array:
    """Each row's label, or else that of the nearest labelled row. One that lacks most columns has none."""
    usable = rows.points.point_of >= 0
    # A value that only such rows have must still be a concept.
    return np.where(usable | ~np.isin(codes, codes[usable]), _filled(rows, codes), -1)


def _filled(rows: RowSpace, codes: Array) -> Array:
    points, value_of = rows.points, codes.copy()
    if len(unlabelled := np.flatnonzero((points.point_of >= 0) & (codes < 0))):
        of_point = codes[[points.in_line(point)[0] for point in range(len(points))]]
        own = points.point_of[unlabelled]
        around = of_point[np.column_stack((own, rows.near[own]))]
        value_of[unlabelled] = around[np.arange(len(own)), (around >= 0).argmax(axis=1)]
    return value_of


def _confused(members: Family, neighbours: Family, codes: list[int]) -> list[frozenset[int]]:
    """At most two levels of groups, so that no value lies more than three levels below the top."""
    links = (members @ neighbours @ members.T).toarray().astype(float)
    others = np.maximum(links.sum(axis=1) - sizes(members), 1)
    confusion = (links + links.T) / 2 / np.sqrt(np.outer(others, others))
    merges = linkage(squareform(1 - confusion.clip(max=1).round(9), checks=False), "average")
    cuts = (fcluster(merges, 1 - least, "distance") for least in _CONFUSIONS)
    groups = (frozenset(np.array(codes)[cut == each].tolist()) for cut in cuts for each in np.unique(cut))
    return [group for group in groups if 1 < len(group) < len(codes)]


def _kinds(clusters: Family, value_of: Array, counts: Array, neighbours: Family) -> Family:
    """The parts of a value that lie apart, with other values between: the widest clusters that it dominates."""
    found, taken = [], np.zeros(len(value_of), bool)
    for cluster in np.argsort(-sizes(clusters), kind="stable"):
        rows = np.sort(clusters[[cluster]].indices)
        tally = np.bincount(value_of[rows] + 1, minlength=2)[1:]
        own = rows[value_of[rows] == (value := tally.argmax())]
        if len(own) >= max(_DOMINANT * tally.sum(), _LEAST_SHARE * counts[value], 1) and not taken[own].any():
            found.append((value, own))
            taken[own] = True
    kinds = family_of(Sets.of(own.tolist() for _, own in found), len(value_of))
    values = np.array([value for value, _ in found], int)
    is_large = sizes(lower_sets(kinds, neighbours)) >= _LEAST_CERTAIN if found else values > 0
    # One kind alone would only repeat its value.
    return kinds[np.flatnonzero(is_large & (np.bincount(values, is_large)[values] > 1))]
