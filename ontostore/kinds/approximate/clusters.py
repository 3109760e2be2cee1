"""Clusters as base sets (footnote 5): chosen nodes of a Ward hierarchy.

Sets that are nested or disjoint give a strict ontology by construction.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform
from scipy.special import gammaln

from ontostore.errors import TooLargeError
from ontostore.kinds.approximate.matrices import Family, family_of, sets_of
from ontostore.model.sets import Array, Sets
from ontostore.similarity.points import Points
from ontostore.similarity.topics import topic_axes

SAMPLE = 3_000  # Ward's method is quadratic, so further points join the nearest of these
_MAX_LEVELS = 32  # of a category, one-hot
_CATEGORY_GAP = 0.6  # between two categories, where a number's whole range is 1
_MAX_LABELS = 256
_READABLE_CONCEPTS = 24
_LEAST_GAIN = 0.01  # the share of all variance that a split without labels must explain
_SPLIT_COST = 1.0  # in nats
_PRIOR_STRENGTHS = (0.5, 3, 20, 150)  # in rows
_FLEETING = 0.9  # a node merged at this share of its parent's height is hardly a level of its own


@dataclass(frozen=True, eq=False)
class Tree:
    """Leaves come first, and each later node joins two earlier ones."""

    children: list[list[int]]  # of each node
    heights: Array
    leaf_of: Array  # for each object; -1 if it is in no cluster

    @property
    def root(self) -> int:
        return len(self.children) - 1

    def totals(self, columns: Array, width: int) -> Array:
        """`[node, value]`: how many of the node's objects have that value. Negative ones are not counted."""
        totals = np.zeros((len(self.children), width))
        counted = (self.leaf_of >= 0) & (columns >= 0)
        np.add.at(totals, (self.leaf_of[counted], columns[counted]), 1)
        for node, children in enumerate(self.children):
            if children:
                totals[node] = totals[children[0]] + totals[children[1]]
        return totals

    def members(self, nodes: list[int]) -> Family:
        chosen = {node: number for number, node in enumerate(nodes)}
        holders: list[list[int]] = [[] for _ in self.children]
        for node in reversed(range(len(self.children))):
            for child in self.children[node]:
                holders[child] = holders[node] + [chosen[child]] if child in chosen else holders[node]
        # The root is last and is never chosen, so an object in no cluster has no holder.
        return Family(family_of(Sets.of(holders).take(self.leaf_of % len(holders)), len(nodes)).T)


def coordinates(points: Points, near: Array) -> Array:
    """`[point, axis]` for Ward's method. A gap takes the mean of the point's nearest ones."""
    axes = [topic_axes(each, near) * np.float32(each.weight * _CATEGORY_GAP / 2**0.5) for each in points.words]
    for column, feature in zip(points.values, points.features, strict=True):
        gaps = np.isnan(column)
        spread = [column]
        if feature.nominal:
            commonest = np.argsort(-np.bincount(column[~gaps].astype(int)), kind="stable")[:_MAX_LEVELS]
            spread = [(column == level) * np.float32(feature.weight * _CATEGORY_GAP / 2**0.5) for level in commonest]
        for axis in spread if not gaps.all() else ():
            filled, known = np.where(gaps, 0, axis), ~gaps[near[gaps, :5]]
            mean = filled.sum() / (~gaps).sum()
            filled[gaps] = (filled[near[gaps, :5]].sum(axis=1) + 0.1 * mean) / (known.sum(axis=1) + 0.1)
            axes.append(filled)
    return np.column_stack(axes)


def ward_tree(points: Array, point_of: Array) -> Tree:
    """The hierarchy of the first points, which must be a fair sample."""
    sample = points[:SAMPLE].astype(np.float64)
    norms = (sample**2).sum(axis=1)
    leaves = [np.arange(len(sample))]
    for start in range(SAMPLE, len(points), 512):
        leaves.append((norms - 2 * points[start : start + 512] @ sample.T).argmin(axis=1))
    merges = np.empty((0, 4))
    if len(sample) > 1:
        # Rounding lets equal distances tie on every machine.
        squares = squareform(norms[:, None] + norms - 2 * sample @ sample.T, checks=False).round(10)
        merges = linkage(np.sqrt(squares.clip(0)), "ward")
    children = [[] for _ in sample] + merges[:, :2].astype(int).tolist()
    return Tree(children, np.append(np.zeros(len(sample)), merges[:, 2]), np.concatenate([*leaves, [-1]])[point_of])


def space_tree(neighbours: Family, ranks: Array) -> Tree:
    """The hierarchy of a space without columns: objects are near when short walks from them end in the same places."""
    if len(ranks) > SAMPLE:
        raise TooLargeError(
            f"Clusters of a space take at most {SAMPLE:,} objects, not {len(ranks):,}. "
            "Use the `components` method, or give the objects as a table."
        )
    order = np.argsort(ranks)
    links = (neighbours + neighbours.T)[order][:, order].toarray() > 0
    walks = links / links.sum(axis=1, keepdims=True, dtype=np.float32)
    for _ in range(2):
        walks = walks @ walks
    return ward_tree(np.sqrt(walks), ranks)


def clusters(
    tree: Tree, max_concepts: int | None = None, holds_together: Callable[[Array], bool] | None = None
) -> Family:
    """The clusters that are worth a concept by their size and height.

    Unrelated topics are all equally far apart, so Ward's method joins them by chance. Where there are topics, most of
    the room goes to the smallest clusters, and one above them stays only if its members pass `holds_together`.
    """
    sizes = tree.totals(np.zeros(len(tree.leaf_of), int), 1)[:, 0]
    room = (max_concepts or min(max(int(sizes[-1]) // 4, 6), _READABLE_CONCEPTS)) - 2  # for the top and the bottom
    if holds_together is None:
        return tree.members(_flattened(tree, _cut_by_height(tree, sizes, room, max_concepts is not None), room))
    split = _cut_by_height(tree, sizes, 2 * (room - room // 8 - 1), max_concepts is not None)
    nodes = [child for node in split for child in tree.children[node]]
    divided = set(split)  # A node may also shed a few strays, and be split lower down.
    for node, children in enumerate(tree.children):
        if not divided.isdisjoint(children):
            divided.add(node)
    leaves, inner = ([node for node in reversed(nodes) if (node in divided) == is_inner] for is_inner in (False, True))
    members = sets_of(tree.members(inner)) if inner else Sets.empty(0)
    return tree.members(
        [*leaves, *(node for node, own in zip(inner, members, strict=True) if holds_together(own))][:room]
    )


def clusters_by_labels(tree: Tree, labels: Array, most: int) -> Family:
    """The clusters that tell labels apart."""
    return tree.members(_cut_by_labels(tree, labels, most))


def _cut_by_height(tree: Tree, sizes: Array, room: int, fill: bool) -> list[int]:
    least_size = 2 if fill or sizes[-1] < 30 else max(5, sizes[-1] / 100)
    least_gain = 0 if fill else _LEAST_GAIN * (tree.heights**2).sum()
    split: list[int] = []
    waiting = [(0.0, tree.root)]
    while waiting:
        node = heapq.heappop(waiting)[1]
        large = [child for child in tree.children[node] if sizes[child] >= least_size]
        if len(large) == 2:
            if 2 * len(split) + 2 > room or (split and tree.heights[node] ** 2 < least_gain):
                break
            split.append(node)
        for child in large:  # a few stray objects are no concept: they stay in the one above
            heapq.heappush(waiting, (-tree.heights[child], child))
    return split


def _cut_by_labels(tree: Tree, labels: Array, room: int) -> list[int]:
    """Split where the labels are then better predicted, each from those before it, by more than a split costs."""
    counts = np.bincount(labels[(labels >= 0) & (tree.leaf_of >= 0)], minlength=1)
    if np.count_nonzero(counts) < 2:
        return []
    rank = np.argsort(np.argsort(-counts, kind="stable")).clip(max=_MAX_LABELS - 1)
    width = min(int(np.count_nonzero(counts)), _MAX_LABELS)
    totals = tree.totals(np.where(labels >= 0, rank[labels.clip(max=len(rank) - 1)], -1), width)
    # Labels that the clusters hardly explain are predicted best by a strong prior, which then allows few splits.
    losses = min((_losses(totals, strength) for strength in _PRIOR_STRENGTHS), key=lambda each: _cut(tree, each)[0])
    cost = _SPLIT_COST
    while len(split := _cut(tree, losses, cost)[1]) + 1 > 0.75 * room and len(split) > 1:
        cost *= 1.15
    return _flattened(tree, split, room)


def _losses(totals: Array, strength: float) -> Array:
    """For each node, the log loss of predicting each label from the earlier ones, which is the same in any order."""
    prior = strength * totals[-1] / totals[-1].sum()
    whole = gammaln(totals.sum(axis=1) + strength) - gammaln(strength)
    return whole - (gammaln(totals + prior) - gammaln(prior)).sum(axis=1)


def _cut(tree: Tree, node_losses: Array, cost: float = _SPLIT_COST) -> tuple[float, list[int]]:
    """The least total loss, and the nodes that are split to reach it."""
    losses, worth = node_losses.tolist(), [False] * len(node_losses)
    for node, children in enumerate(tree.children):
        if children and (apart := losses[children[0]] + losses[children[1]] + cost) < losses[node]:
            losses[node], worth[node] = apart, True
    split = [tree.root] if worth[tree.root] else []
    for node in split:
        split += [child for child in tree.children[node] if worth[child]]
    return losses[tree.root], split


def _flattened(tree: Tree, split: list[int], room: int) -> list[int]:
    """The children of the split nodes, less the inner ones that stand out least from their parents."""
    parent = {child: node for node in split for child in tree.children[node]}
    inner = sorted((-tree.heights[node] / (tree.heights[parent[node]] or 1), node) for node in split if node in parent)
    dropped = {node for place, (ratio, node) in enumerate(inner) if -ratio > _FLEETING or place < len(parent) - room}
    return [node for node in parent if node not in dropped]
