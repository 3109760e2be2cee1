"""Checking what the caller asks for."""

import re
from fractions import Fraction
from math import ceil, isinf
from numbers import Integral

from ontostore.errors import InputError, option
from ontostore.model.version import Pruning

ALGORITHMS = ("auto", "hybrid", "nextclosure", "nourine")
_SUPPORT = re.compile(r"\s*(?:([0-9]{1,18})|([0-9]{1,3}(?:\.[0-9]{0,30})?|\.[0-9]{1,30})\s*%)\s*")


def check_algorithm(algorithm: str) -> None:
    if algorithm not in ALGORITHMS:
        raise InputError(f"There is no algorithm {algorithm!r}. Choose from {', '.join(ALGORITHMS)}.")


def check_positive(keyword: str, value: object) -> None:
    if value is not None and (isinstance(value, bool) or not isinstance(value, Integral) or int(value) < 1):
        raise InputError(f"{option(keyword)} must be a whole number of at least 1, not {value!r}.")


def check_time_limit(seconds: float | None, *, finite: bool = False) -> None:
    if seconds is not None and (not seconds > 0 or (finite and isinf(seconds))):
        raise InputError(f"{option('time_limit')} must be a number of seconds above 0, not {seconds:g}.")


def asked_pruning(min_support: int | str | None, objects: int, aoc: bool = False) -> Pruning:
    """A percentage becomes the least count that reaches it."""
    if min_support is None:
        return Pruning(aoc=aoc)
    match = _SUPPORT.fullmatch(str(min_support))
    if match and match[1]:
        return Pruning(int(match[1]), aoc=aoc)
    if match and (percent := Fraction(match[2])) <= 100:
        return Pruning(ceil(percent * objects / 100), float(percent), aoc=aoc)
    raise InputError(
        f"{option('min_support')} must be a number of objects, such as 20, or a share of them up to 100%, "
        f"such as 5%, not {min_support!r}."
    )
