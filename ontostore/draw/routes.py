"""The way that a line takes: straight if it can be, and never through a concept that it does not join."""

from collections.abc import Sequence
from itertools import pairwise

from ontostore.draw.geometry import DOT_RADIUS, Box, Point

Row = Sequence[tuple[Point, Box]]  # the concepts of one layer

_CLEARANCE = 5
_BAND = DOT_RADIUS + _CLEARANCE  # half the height of the strip that a layer's dots lie in


def route(stops: list[Point], rows: Sequence[Row], ends: tuple[Box, Box]) -> list[Point]:
    """`stops` are the two concepts and the room kept between them, one in each of `rows`."""
    (upper_x, upper_y), (lower_x, lower_y) = stops[0], stops[-1]
    # A line ends at a concept's labels, if it has any on that side, and so does not run behind them.
    start = (upper_x, upper_y + ends[0].below * (ends[0].below > _BAND + DOT_RADIUS))
    end = (lower_x, lower_y - ends[1].above * (ends[1].above > _BAND))
    points = [start, end]
    if any(_meets(centre, box.half_width, start, end) for row in rows[1:-1] for centre, box in row):
        points = [start, *stops[1:-1], end]
    else:
        rows = [rows[0], rows[-1]]
    way = [start]
    for (one, two), (upper_row, lower_row) in zip(pairwise(points), pairwise(rows), strict=True):
        leaving = _detour(one, two, upper_row, 1, one != start)
        arriving = _detour(two, leaving[0] if leaving else one, lower_row, -1, two != end)
        if arriving and not leaving:
            leaving = _detour(one, arriving[0], upper_row, 1, one != start)
        way += [*leaving, *arriving, two]
    return way


def _meets(centre: Point, half_width: float, start: Point, end: Point) -> bool:
    """Whether a line comes near the strip of that width around a dot."""
    slope = (end[0] - start[0]) / (end[1] - start[1])
    miss = start[0] + slope * (centre[1] - start[1]) - centre[0]
    return abs(miss) < half_width + _CLEARANCE + abs(slope) * DOT_RADIUS


def _detour(origin: Point, target: Point, row: Row, downwards: int, is_passing: bool) -> list[Point]:
    """The corner, if any, by which a line leaves a layer before the next dot. One passing by clears its labels too."""
    side = 1 if target[0] > origin[0] else -1
    beside = [(centre, box) for centre, box in row if (centre[0] - origin[0]) * side > 0]
    if not beside:
        return []
    (x, y), box = min(beside, key=lambda concept: concept[0][0] * side)
    height = (box.below if downwards > 0 else box.above) if is_passing else 0
    width = box.half_width if is_passing else box.radius - _CLEARANCE
    corner = (x - width * side, y + max(_BAND, height + _CLEARANCE) * downwards)
    run, reach = abs(target[0] - origin[0]), abs(corner[0] - origin[0])
    if run <= reach or (origin[1] + (target[1] - origin[1]) * reach / run - corner[1]) * downwards >= -2:
        return []
    return [corner]
