"""The layout's promises, on random orders with boxes of random sizes."""

import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from ontostore.draw import layout as layouts
from ontostore.draw.geometry import Box
from ontostore.draw.text import width_of, wrapped

DOT = Box(13, 13, 13, 13)


def lay_out(boxes, edges):
    return layouts.lay_out(tuple(boxes), tuple(edges))


def random_order(seed):
    chance = random.Random(seed)
    count = chance.randint(1, 40)
    edges = sorted({(chance.randrange(lower), lower) for lower in range(1, count) for _ in range(chance.randint(1, 3))})
    boxes = [Box(chance.uniform(13, 120), chance.uniform(13, 90), chance.uniform(13, 90), 13) for _ in range(count)]
    return boxes, edges


def crossings(layout):
    def side(start, end, point):
        return (end[0] - start[0]) * (point[1] - start[1]) - (end[1] - start[1]) * (point[0] - start[0])

    segments = [(route[step], route[step + 1]) for route in layout.routes for step in range(len(route) - 1)]
    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in combinations(segments, 2)
    )


@pytest.mark.parametrize("seed", range(25))
def test_boxes_stay_apart_and_lines_run_downwards(seed):
    boxes, edges = random_order(seed)
    layout = lay_out(boxes, edges)
    rectangles = [
        (x - box.half_width, y - box.above, x + box.half_width, y + box.below)
        for (x, y), box in zip(layout.centres, boxes, strict=True)
    ]
    for one, two in combinations(rectangles, 2):
        assert one[2] < two[0] or two[2] < one[0] or one[3] < two[1] or two[3] < one[1]
    for left, top, right, bottom in rectangles:
        assert min(left, top, layout.width - right, layout.height - bottom) > -1e-6
    for (upper, lower), route in zip(edges, layout.routes, strict=True):
        for (x, y), node in ((route[0], upper), (route[-1], lower)):
            assert x == layout.centres[node][0]
            assert rectangles[node][1] - 1e-6 <= y <= rectangles[node][3] + 1e-6
        assert [y for _, y in route] == sorted({y for _, y in route})


@pytest.mark.parametrize("seed", range(10))
def test_a_tree_has_no_crossing(seed):
    chance = random.Random(seed)
    edges = [(chance.randrange(lower), lower) for lower in range(1, 60)]
    assert crossings(lay_out([DOT] * 60, edges)) == 0


def test_a_shuffled_grid_has_no_crossing():
    cells = [(row, column) for row in range(5) for column in range(5)]
    random.Random(1).shuffle(cells)
    edges = [
        (cells.index((row, column)), cells.index(lower))
        for row, column in cells
        for lower in ((row + 1, column), (row, column + 1))
        if lower in cells
    ]
    assert crossings(lay_out([DOT] * 25, edges)) == 0


def test_the_cube_has_its_two_unavoidable_crossings():
    edges = [(upper, upper | bit) for upper in range(8) for bit in (1, 2, 4) if not upper & bit]
    assert crossings(lay_out([DOT] * 8, edges)) == 2


@pytest.mark.parametrize("seed", range(25))
def test_no_line_touches_a_dot_that_it_does_not_join(seed):
    boxes, edges = random_order(seed)
    layout = lay_out(boxes if seed % 2 else [DOT] * len(boxes), edges)
    for edge, route in zip(edges, layout.routes, strict=True):
        along = np.concatenate([np.linspace(start, end, 300) for start, end in pairwise(route)])
        others = np.delete(np.array(layout.centres), edge, axis=0)
        assert np.linalg.norm(along[:, None] - others, axis=2).min(initial=99) > DOT.radius + 2


@pytest.mark.parametrize("name", ["", "x", "=", "a  b ", "flipper_length_mm=very long indeed", "W" * 60, "東京 " * 20])
def test_wrapped_lines_join_to_the_name(name):
    lines = wrapped(name, 13, 150)
    assert "".join(lines) == name
    assert all(width_of(line.rstrip(), 13) <= 150 or " " not in line.rstrip() for line in lines)
