"""Durations and times of day, as numbers of hours or of another unit that suits them."""

import re
from collections.abc import Sequence

import numpy as np

from ontostore.model.sets import Array

SECONDS_IN = {"days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}

CLOCK = re.compile(
    r"(?i)(?:(?P<days>-?\d+) days?,? \+?)?(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?",
    re.ASCII,
)
# Without seconds or AM and PM, 3:45 may be the length of a song, and 1:10 a scale.
_PLAINLY_CLOCK = re.compile(r"(?i).*:.*:.*|([01]\d|2[0-4]):\d\d|.*m\.?")


def are_times(texts: Sequence[str]) -> bool:
    return bool(texts) and all(
        len(text) < 60 and CLOCK.fullmatch(text) and _PLAINLY_CLOCK.fullmatch(text) for text in texts
    )


def read_seconds(texts: Sequence[str]) -> Array:
    return np.array([_seconds(match) if (match := CLOCK.fullmatch(text[:60])) else np.nan for text in texts])


def _seconds(match: re.Match[str]) -> float:
    parts = {unit: float(match[unit] or 0) for unit in SECONDS_IN}
    if match["half"]:
        parts["hours"] = parts["hours"] % 12 + 12 * (match["half"] in "pP")
    return sum(parts[unit] * size for unit, size in SECONDS_IN.items())


def fitting_unit(seconds: Array) -> str:
    """The largest unit of which the longest time has three."""
    return next((unit for unit, size in SECONDS_IN.items() if np.abs(seconds).max() >= 3 * size), "seconds")
