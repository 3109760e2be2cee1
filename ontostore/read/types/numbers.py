"""Numbers as people write them: with either decimal mark, thousands marks, and a unit or a currency."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal
from typing import cast

import numpy as np

from ontostore.model.sets import Array
from ontostore.model.table import DecimalMark
from ontostore.read.packed import Packed, different_lines, floats_in
from ontostore.threads import side_by_side

DECIMAL_MARKS: tuple[DecimalMark, DecimalMark] = (".", ",")
_LONGEST = 60
_AT_ONCE = 50_000
CURRENCIES = ("US$", "R$", "$", "€", "£", "¥", "₹", "EUR", "USD", "GBP", "CHF")

_TYPOGRAPHY = str.maketrans("０１２３４５６７８９．，－＋−–’", "0123456789.,-+--'")
_TO_PLAIN = {".": (bytes.maketrans(b"(", b"-"), b",' )"), ",": (bytes.maketrans(b",(", b".-"), b".' )")}
# Any word is a unit after a space. Without one, only these are: 2D, 4G and 10A are names.
_UNIT = r"[^A-Za-z]*[0-9](?: ([^\s0-9.,)][^\s.,]{0,11})|([mµckd]?[gml]|m?s|h|min|kB|MB|GB|lbs?|oz|ft|°[CF]?|%))"


def _digits(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?P<mark>[{thousands}' ])[0-9]{{3}}(?:(?P=mark)[0-9]{{3}})*"
    indian = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    return rf"(?:(?:[0-9]+|{grouped}{indian})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"


DIGITS = {".": _digits(".", ","), ",": _digits(",", ".")}
_SPELLINGS = {
    mark: re.compile(rf"(?:(?P<accountants_minus>\()|[-+]?){digits} ?(?(accountants_minus)\))")
    for mark, digits in DIGITS.items()
}


def _bare(text: str, unit: str | None) -> str:
    """Lines of numbers in ASCII, without their unit."""
    if unit:
        text = re.sub(rf"{re.escape(unit)} ?" if unit in CURRENCIES else rf"(?m){re.escape(unit)}(?=\)?$)", "", text)
    return text if text.isascii() else text.translate(_TYPOGRAPHY)


def is_number(text: str, unit: str | None = None) -> bool:
    return len(text) <= _LONGEST and any(spelling.fullmatch(_bare(text, unit)) for spelling in _SPELLINGS.values())


def read_numbers(texts: Sequence[str] | Packed, unit: str | None = None) -> Array:
    """For each text of one line, its value with a decimal point and with a decimal comma, or else NaN.

    A million different numbers have only a few shapes, such as 11.11, so only the shapes are checked one by one.
    """
    values = np.full((2, len(texts)), np.nan)

    def read_block(start: int) -> None:
        stop = start + _AT_ONCE
        joined = texts.lines(start, stop) if isinstance(texts, Packed) else "\n".join(texts[start:stop])
        lines = _bare(joined, unit).encode("ascii", "replace")
        shapes, codes = different_lines(_shapes(lines))
        for way, (decimal, spelling) in enumerate(_SPELLINGS.items()):
            fits = np.array([len(shape) <= _LONGEST and bool(spelling.fullmatch(shape)) for shape in shapes])
            if fits.any():
                rows = np.flatnonzero(fits[codes])
                values[way, start:stop][rows] = floats_in(lines.translate(*_TO_PLAIN[decimal]), rows)

    side_by_side(read_block, range(0, len(texts), _AT_ONCE), len(texts))
    values[np.isinf(values)] = np.nan
    return values.T


def _shapes(lines: bytes) -> bytes:
    """Every digit becomes 1, but for a 0 that starts a run of them."""
    signs = np.frombuffer(lines, np.uint8)
    digits = signs - ord("0")  # Whatever comes before 0 wraps round.
    is_digit = digits < 10
    changes = is_digit & (digits > 0)
    changes[1:] |= is_digit[1:] & is_digit[:-1]
    return (signs - (digits - 1) * changes).tobytes()


def read_bounds(texts: Sequence[str], unit: str | None = None) -> Array:
    """As `read_numbers`, for the likes of `<5` and `≥100`. A bound that is not reached moves in its fifth digit."""
    matches = [re.fullmatch(r"(<=?|>=?|≤|≥) ?(.*)", text) for text in texts]
    limits = read_numbers([match[2] if match else "" for match in matches], unit)
    for row in np.flatnonzero(~np.isnan(np.fmax(*limits.T))).tolist():
        side = {"<": -1, ">": 1}.get(cast(re.Match[str], matches[row])[1], 0)
        for way, limit in enumerate(map(Decimal, map(repr, limits[row].tolist()))):
            limits[row, way] = float(limit + Decimal(side).scaleb(limit.adjusted() - 4))
    return limits


def unit_of(texts: Collection[str]) -> str | None:
    """The unit in which most of these cells are written. A cell in another one is then no number."""
    units: Counter[str] = Counter()
    for text in texts:
        if len(text) <= _LONGEST and not (text[:1].isdigit() and text[-1].isdigit()):
            match = re.fullmatch(_UNIT, text) if text[:1] in "0123456789-+−.," else None
            unit = next((sign for sign in CURRENCIES if sign in text), match and (match[1] or match[2]))
            if unit and is_number(text, unit):
                units[unit] += 1
    unit = max(sorted(units), key=units.__getitem__, default=None)
    return unit if unit and (unit in CURRENCIES or 2 * units[unit] > len(texts)) else None
