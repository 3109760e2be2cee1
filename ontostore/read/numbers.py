"""Numbers as people write them: with either decimal mark, thousands marks, and a currency or per cent sign."""

import math
import re

from ontostore.model.table import DecimalMark
from ontostore.read.sheet import Cell

# A number's value with a decimal point, and with a decimal comma. NaN where it cannot be read so.
Readings = tuple[float, float]

LONGEST_NUMBER = 60

_PLAIN = re.compile(r"-?[0-9]+")
_SIGN = r"[$€£¥₹%]|US\$|R\$|EUR|USD|GBP|CHF"
_DRESSED = re.compile(
    rf"(?P<sign>[-+−–]?)(?:(?:{_SIGN}) ?)?(?P<inner>[-−]?)(?P<digits>[0-9.,][0-9.,'’ ]*?)"
    rf"(?P<exponent>[eE][-+]?[0-9]+)?(?: ?(?:{_SIGN}))?"
)


def _shape(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}(?P<mark>[{thousands}'’ ])[0-9]{{3}}(?:(?P=mark)[0-9]{{3}})*"
    indian = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if thousands == "," else ""
    return re.compile(rf"(?:[0-9]+|{grouped}{indian})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+")


_SHAPES = ((".", _shape(".", ",")), (",", _shape(",", ".")))
_WITHOUT_MARKS = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}


def number_readings(cell: Cell) -> Readings | None:
    if not isinstance(cell, str):
        return (cell, cell) if math.isfinite(cell) else None
    if len(cell) > LONGEST_NUMBER:
        return None
    if _PLAIN.fullmatch(cell):
        return float(cell), float(cell)
    if cell.startswith("(") and cell.endswith(")"):  # An accountant's minus.
        cell = f"-{cell[1:-1]}"
    match = _DRESSED.fullmatch(cell)
    if not match or (match["sign"] and match["inner"]):
        return None
    sign = "-" if (match["sign"] or match["inner"]) not in ("", "+") else ""
    point, comma = (
        float(sign + match["digits"].translate(_WITHOUT_MARKS[decimal]) + (match["exponent"] or ""))
        if shape.fullmatch(match["digits"])
        else math.nan
        for decimal, shape in _SHAPES
    )
    return (point, comma) if math.isfinite(point) or math.isfinite(comma) else None


DECIMAL_MARKS: tuple[DecimalMark, DecimalMark] = (".", ",")
