"""The order of each layer, for few crossings.

Barycentre sweeps (Sugiyama, Tagawa and Toda, 1981) find a rough order. Sifting (Matuszewski, Schönfeld and Molitor,
1999) then moves each node to its best place. Both can get stuck, so small diagrams get several seeded starts.
"""

import random
from itertools import pairwise

import numpy as np

from ontostore.model.sets import Array

Layers = list[list[int]]

_EFFORT = 1_000  # nodes times starts
_WIDEST_SIFTED = 400  # sifting is cubic in a layer's width


def untangled(layers: Layers, above: list[list[int]], below: list[list[int]]) -> Layers:
    """The layers reordered. `above` and `below` list each node's neighbours in the next layers."""
    best, fewest = layers, None
    shuffler = random.Random(0)
    for start in range(min(16, max(1, _EFFORT // len(above)))):
        order = [shuffler.sample(layer, len(layer)) if start else list(layer) for layer in layers]
        for _ in range(4):
            _sweep(order, above)
            _sweep(order[::-1], below)
        _sweep(order, above)
        count = _sift_until_stuck(order, above, below)
        if fewest is None or count < fewest:
            best, fewest = order, count
        if count == 0:
            break
    return best


def _sweep(layers: Layers, neighbours: list[list[int]]) -> None:
    for fixed, free in pairwise(layers):
        place = {node: index / len(fixed) for index, node in enumerate(fixed)}
        centre = {
            node: sum(place[other] for other in neighbours[node]) / len(neighbours[node])
            if neighbours[node]
            else index / len(free)
            for index, node in enumerate(free)
        }
        free.sort(key=centre.__getitem__)


def _sift_until_stuck(layers: Layers, above: list[list[int]], below: list[list[int]]) -> int:
    count = _crossings(layers, above)
    for _ in range(12):
        if count == 0:
            break
        for index, layer in enumerate(layers):
            if 1 < len(layer) <= _WIDEST_SIFTED:
                cost = _pair_costs(layer, layers[index - 1], above)
                cost += _pair_costs(layer, layers[(index + 1) % len(layers)], below)
                layer[:] = [layer[place] for place in _sifted(cost - cost.T)]
        count, before = _crossings(layers, above), count
        if count == before:
            break
    return count


def _incidence(layer: list[int], fixed: list[int], neighbours: list[list[int]]) -> Array:
    place = {node: index for index, node in enumerate(fixed)}
    matrix = np.zeros((len(layer), len(fixed)), np.int32)
    pairs = [(row, place[other]) for row, node in enumerate(layer) for other in neighbours[node]]
    if pairs:
        matrix[tuple(zip(*pairs, strict=True))] = 1
    return matrix


def _pair_costs(layer: list[int], fixed: list[int], neighbours: list[list[int]]) -> Array:
    """Entry (u, v) counts the crossings between the lines of u and of v, were u on the left."""
    lines = _incidence(layer, fixed, neighbours)
    return np.einsum("uk,vk->uv", lines, lines.cumsum(axis=1, dtype=np.int32) - lines)


def _crossings(layers: Layers, above: list[list[int]]) -> int:
    count = 0
    for fixed, layer in pairwise(layers):
        lines = _incidence(layer, fixed, above)
        up_and_right = lines[:, ::-1].cumsum(axis=1)[:, ::-1].cumsum(axis=0)
        count += int((lines[1:, :-1] * up_and_right[:-1, 1:]).sum())
    return count


def _sifted(saving: Array) -> list[int]:
    """Move each node to its best place. Entry (u, v) is what u saves by passing v from left to right."""
    order = list(range(len(saving)))
    for node in range(len(saving)):
        place = order.index(node)
        del order[place]
        saved = np.concatenate(([0], saving[node, order].cumsum()))
        best = int(saved.argmax())
        order.insert(best if saved[best] > saved[place] else place, node)
    return order
