"""A layered layout in which no box covers another, and lines bend only to go round a concept."""

from dataclasses import dataclass
from functools import lru_cache
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise

from ontostore.draw.crossings import Layers, untangled
from ontostore.draw.geometry import BEND, BETWEEN_BOXES, Box, Edge, Point, neighbours
from ontostore.draw.routes import route

_BETWEEN_LAYERS = 40
_SHAPE = 2  # a flatter diagram is stretched towards this ratio of width to height
_MOST_STRETCH = 70
_ROOMY = 760  # a narrow diagram is spread towards this width


@dataclass(frozen=True)
class Layout:
    centres: list[Point]
    routes: list[list[Point]]  # for each edge, downwards
    width: float
    height: float


@lru_cache(maxsize=32)  # The explorer draws one diagram again and again, with other marks.
def lay_out(boxes: tuple[Box, ...], edges: tuple[Edge, ...]) -> Layout:
    depths = _depths(len(boxes), edges)
    # A line that passes a layer gets a node of its own there, so that it is ordered and given room like the others.
    chains = []
    for upper, lower in edges:
        passed = range(depths[upper] + 1, depths[lower])
        chains.append([upper, *range(len(depths), len(depths) + len(passed)), lower])
        depths.extend(passed)
    all_boxes = [*boxes, *[BEND] * (len(depths) - len(boxes))]
    above, below = neighbours(len(depths), [link for chain in chains for link in pairwise(chain)])
    layers: Layers = [[] for _ in range(max(depths) + 1)]
    for node, depth in enumerate(depths):
        layers[depth].append(node)

    layers = untangled(layers, above, below)
    xs = _across(layers, all_boxes, above, below)
    ys = _down(layers, all_boxes, above, xs)
    _tighten(layers, all_boxes, above, below, xs, ys)
    points = [(x, ys[depth]) for x, depth in zip(xs, depths, strict=True)]
    rows = [[(points[node], boxes[node]) for node in layer if node < len(boxes)] for layer in layers]
    routes = [
        route([points[node] for node in chain], rows[depths[upper] : depths[lower] + 1], (boxes[upper], boxes[lower]))
        for chain, (upper, lower) in zip(chains, edges, strict=True)
    ]
    return Layout(
        points[: len(boxes)],
        routes,
        max(x + box.half_width for x, box in zip(xs, all_boxes, strict=True)),
        ys[-1] + max(all_boxes[node].below for node in layers[-1]),
    )


def _depths(count: int, edges: tuple[Edge, ...]) -> list[int]:
    """Each node as high as it can be, then lowered wherever that shortens more lines than it lengthens."""
    above, below = neighbours(count, edges)
    order = list(TopologicalSorter(dict(enumerate(above))).static_order())
    depths = [0] * count
    for node in order:
        depths[node] = max((depths[upper] + 1 for upper in above[node]), default=0)
    for node in reversed(order):
        if len(below[node]) > len(above[node]):
            depths[node] = min(depths[lower] for lower in below[node]) - 1
    return depths


def _across(layers: Layers, boxes: list[Box], above: list[list[int]], below: list[list[int]]) -> list[float]:
    """Pull each node towards its neighbours, as springs would, while each layer keeps its order and its gaps."""
    offsets = [_least_offsets([boxes[node] for node in layer]) for layer in layers]
    xs = [0.0] * len(boxes)
    for layer, least in zip(layers, offsets, strict=True):
        for node, offset in zip(layer, least, strict=True):
            xs[node] = offset - least[-1] / 2
    # In a tree, a parent belongs over the middle of its children, wherever its own parent is.
    is_tree = all(len(uppers) <= 1 for uppers in above)
    both = [uppers + lowers or [node] for node, (uppers, lowers) in enumerate(zip(above, below, strict=True))]
    rows = list(zip(layers, offsets, strict=True))
    passes = [(rows, both), (rows[::-1], both)] * 15
    if is_tree:
        passes.append((rows[::-1], [lowers or [node] for node, lowers in enumerate(below)]))
    for ordered, pulls in passes:
        for layer, least in ordered:
            wanted = [sum(xs[other] for other in pulls[node]) / len(pulls[node]) for node in layer]
            weights = [len(pulls[node]) * (2 if boxes[node] is BEND else 1) for node in layer]
            shifts = _nearest_ascending([x - offset for x, offset in zip(wanted, least, strict=True)], weights)
            for node, shift, offset in zip(layer, shifts, least, strict=True):
                xs[node] = shift + offset
    left = min(x - box.half_width for x, box in zip(xs, boxes, strict=True))
    return [x - left for x in xs]


def _least_offsets(boxes: list[Box]) -> list[float]:
    comfortable = min(110, _ROOMY / len(boxes))
    gaps = (
        max(left.half_width + right.half_width + BETWEEN_BOXES, comfortable * (0.5 if BEND in (left, right) else 1))
        for left, right in pairwise(boxes)
    )
    return list(accumulate(gaps, initial=0.0))


def _nearest_ascending(values: list[float], weights: list[int]) -> list[float]:
    """Isotonic regression, by pooling adjacent violators. Importing scipy's takes longer than most layouts."""
    pools: list[tuple[float, int, int]] = []
    for value, weight in zip(values, weights, strict=True):
        count = 1
        while pools and pools[-1][0] > value:
            last_value, last_weight, last_count = pools.pop()
            value = (value * weight + last_value * last_weight) / (weight + last_weight)
            weight, count = weight + last_weight, count + last_count
        pools.append((value, weight, count))
    return [value for value, _, count in pools for _ in range(count)]


def _down(layers: Layers, boxes: list[Box], above: list[list[int]], xs: list[float]) -> list[float]:
    """Each layer's height: clear of the labels above, and far enough down that no line is nearly level."""
    ys = [max(boxes[node].above for node in layers[0])]
    for upper, lower in pairwise(layers):
        labels = max(boxes[node].below for node in upper) + max(boxes[node].above for node in lower)
        run = max(abs(xs[node] - xs[other]) for node in lower for other in above[node])
        ys.append(ys[-1] + max(labels + max(_BETWEEN_LAYERS, 0.1 * run), 76, 0.22 * run))
    stretch = max(0, min(_MOST_STRETCH, (max(xs) / _SHAPE - ys[-1]) / len(ys)))
    return [y + stretch * depth for depth, y in enumerate(ys)]


def _tighten(
    layers: Layers, boxes: list[Box], above: list[list[int]], below: list[list[int]], xs: list[float], ys: list[float]
) -> None:
    """Pull each long line taut, as far as its neighbours in each layer allow. That makes no new crossing."""
    for depth in [*range(1, len(layers) - 1)] * 10:
        layer, share = layers[depth], (ys[depth] - ys[depth - 1]) / (ys[depth + 1] - ys[depth - 1])
        for place, node in enumerate(layer):
            if boxes[node] is BEND:
                x = (1 - share) * xs[above[node][0]] + share * xs[below[node][0]]
                for left in layer[max(0, place - 1) : place]:
                    x = max(x, xs[left] + boxes[left].half_width + BETWEEN_BOXES)
                for right in layer[place + 1 : place + 2]:
                    x = min(x, xs[right] - boxes[right].half_width - BETWEEN_BOXES)
                xs[node] = x
