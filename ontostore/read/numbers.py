"""Numbers as people write them: with either decimal mark, thousands marks, and a unit or a currency."""

import math
import re
from collections import Counter
from collections.abc import Collection

from ontostore.model.table import DecimalMark
from ontostore.read.sheet import Cell

# A number's value with a decimal point, and with a decimal comma. NaN where it cannot be read so.
Readings = tuple[float, float]

DECIMAL_MARKS: tuple[DecimalMark, DecimalMark] = (".", ",")
LONGEST_NUMBER = 60
CURRENCIES = ("US$", "R$", "$", "€", "£", "¥", "₹", "EUR", "USD", "GBP", "CHF")

_SIMPLE = re.compile(r"-?[0-9]+(?:\.(?:[0-9]{1,2}|[0-9]{4,}))?")
_NUMBER = re.compile(r"([-+]?)([0-9.,][0-9.,' ]*)([eE][-+]?[0-9]+)?")
_TYPOGRAPHY = str.maketrans("０１２３４５６７８９．，－＋−–’", "0123456789.,-+--'")
_WITHOUT_MARKS = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
# Any word is a unit after a space. Without one, only these are: 2D, 4G and 10A are names.
_UNIT = r"[^A-Za-z]*[0-9](?: ([^\s0-9.,)][^\s.,]{0,11})|([mµckd]?[gml]|m?s|h|min|kB|MB|GB|lbs?|oz|ft|°[CF]?|%))"


def _shape(decimal: str, thousands: str) -> str:
    grouped = rf"[1-9][0-9]{{0,2}}(?P<mark>[{thousands}' ])[0-9]{{3}}(?:(?P=mark)[0-9]{{3}})*"
    indian = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    return rf"(?:[0-9]+|{grouped}{indian})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+"


_SHAPES = {".": re.compile(_shape(".", ",")), ",": re.compile(_shape(",", "."))}


def number_readings(cell: Cell, unit: str | None = None) -> Readings | None:
    if not isinstance(cell, str):
        return (cell, cell) if math.isfinite(cell) else None
    if len(cell) > LONGEST_NUMBER:
        return None
    text = cell if cell.isascii() else cell.translate(_TYPOGRAPHY)
    if _SIMPLE.fullmatch(text):
        return float(text), math.nan if "." in text else float(text)
    if text.startswith("(") and text.endswith(")"):  # An accountant's minus.
        text = f"-{text[1:-1]}"
    if unit in CURRENCIES:
        text = text.replace(f"{unit} ", "", 1) if f"{unit} " in text else text.replace(unit, "", 1)
    match = _NUMBER.fullmatch(text.removesuffix(unit or "").rstrip())
    if not match:
        return None
    sign, digits, exponent = match.groups("")
    point, comma = (
        float(sign + digits.translate(_WITHOUT_MARKS[decimal]) + exponent) if shape.fullmatch(digits) else math.nan
        for decimal, shape in _SHAPES.items()
    )
    return (point, comma) if math.isfinite(point) or math.isfinite(comma) else None


def unit_of(texts: Collection[str]) -> str | None:
    """The unit in which most of these cells are written. A cell in another one is then no number."""
    units: Counter[str] = Counter()
    for text in texts:
        if len(text) <= LONGEST_NUMBER and not (text[:1].isdigit() and text[-1].isdigit()):
            match = re.fullmatch(_UNIT, text) if text[:1] in "0123456789-+−.," else None
            unit = next((sign for sign in CURRENCIES if sign in text), match and (match[1] or match[2]))
            if unit and number_readings(text, unit):
                units[unit] += 1
    unit = max(sorted(units), key=units.__getitem__, default=None)
    return unit if unit and (unit in CURRENCIES or 2 * units[unit] > len(texts)) else None
