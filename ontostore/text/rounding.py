"""Round numbers and dates, for cuts that read well and are still exact."""

import math
from collections.abc import Iterator
from datetime import datetime, timedelta
from decimal import Decimal
from functools import cache

from ontostore.text.formatting import EPOCH

_MONTH_STEPS = (1200, 120, 60, 12, 6, 3, 1)
_SECOND_STEPS = (86_400, 21_600, 3600, 900, 60, 1)


def roundest(above: float, upto: float, near: float, dates: bool = False) -> float:
    """The roundest value with `above < value <= upto`. Among equally round ones, the nearest to `near`."""
    above, upto = float(above), float(upto)
    near = min(max(float(near), above), upto)
    for neighbours in _round_dates(near) if dates else _round_numbers(near, max(abs(above), abs(upto))):
        if fitting := [value for value in neighbours if above < value <= upto]:
            return min(fitting, key=lambda value: abs(value - near))
    return upto


def _round_numbers(near: float, size: float) -> Iterator[list[float]]:
    """The multiples around `near` of 1000, 500, 100, 50 and so on. Decimals keep 0.3 from being 0.30000000000000004."""
    top = math.floor(math.log10(size)) + 1 if size else 0
    exact = Decimal(repr(near))
    for step in _steps_from(top):
        below = step * math.floor(exact / step)
        yield [float(below - step), float(below), float(below + step)]


@cache
def _steps_from(top: int) -> list[Decimal]:
    return [step.scaleb(exponent) for exponent in range(top, top - 17, -1) for step in (Decimal(1), Decimal("0.5"))]


def _round_dates(near: float) -> Iterator[list[float]]:
    moment = EPOCH + timedelta(seconds=near)
    for step in _MONTH_STEPS:
        below = (moment.year * 12 + moment.month - 1) // step * step
        months = [divmod(month, 12) for month in (below, below + step) if 12 <= month < 120_000]
        yield [(datetime(year, month + 1, 1) - EPOCH).total_seconds() for year, month in months]
    for step in _SECOND_STEPS:
        yield [float((near // step + offset) * step) for offset in (0, 1)]
