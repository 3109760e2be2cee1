"""Dates in the usual spellings, as seconds since 1970. A time without a zone counts as UTC."""

import math
import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache

from ontostore.model.table import DateOrder
from ontostore.text.formatting import EPOCH

DATE_ORDERS: tuple[DateOrder, DateOrder] = ("day-first", "month-first")

_MONTH_NAMES = (
    "january february march april may june july august september october november december",
    "januar februar märz april mai juni juli august september oktober november dezember",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
)
MONTHS = {
    name[:length]: number
    for names in _MONTH_NAMES
    for number, name in enumerate(names.split(), 1)
    for length in (3, 4, None)
    if name[:length] != "jui"
} | {"mrz": 3}

_TIME = (
    r"(?:(?:t|,? |,? at )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d{1,9})?))?"
    r"(?: ?(?P<half>[ap])\.?m\.?)?(?: ?(?:z|utc|gmt))?(?: ?(?P<zone>[+-]\d\d?+)(?::?(?P<zone_minutes>\d\d))?)?)?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
_NAME = r"(?P<month>[a-zäéû]{3,10})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?"
_YEAR = r"(?P<year>\d{4}|\d\d)"
_SPELLINGS = (
    r"(?P<year>\d{4})(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
    r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?(?P<year>\d{4})",
    r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",  # 1.2.10 is a version.
    rf"(?P<day>\d\d?)(?P<either>[-/])(?P<month>\d\d?)(?P=either){_YEAR}",
    rf"{_WEEKDAY}{_DAY}(?:[-/ ]| de | of )?{_NAME}(?:[-/ ]|, | de )?{_YEAR}",
    rf"{_WEEKDAY}{_NAME}[- ]{_DAY}(?:[- ]|, ?){_YEAR}",
    r"(?P<year>[12]\d{3})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<year>[12]\d{3})-(?P<month>0[1-9]|1[0-2])",
    rf"{_NAME}[- ](?P<year>\d{{4}})",
)
SHAPES = [spelling + _TIME for spelling in _SPELLINGS]
# A spreadsheet's count of days, from 1927 to 2091. Nothing is taken for one unless its column is known to hold dates.
_SERIAL = re.compile(r"[1-6][0-9]{4}(?:[.,][0-9]+)?")
_SERIAL_OF_EPOCH = 25_569
_HAS_TWO_DIGITS = re.compile(r"[0-9]{2}")


@cache
def _patterns() -> list[re.Pattern[str]]:
    """Compiled on first use, since most tables have no dates."""
    return [re.compile(shape, re.ASCII) for shape in SHAPES]


def date_readings(text: str) -> tuple[float, float] | None:
    """The date with its day first, and with its month first. They differ only for the likes of 01/02/2024."""
    if text[4:8:3] == "--" and (len(text) == 10 or text[10:14:3] in ("T:", " :")):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(text)
            seconds = (moment.replace(tzinfo=None) - (moment.utcoffset() or timedelta()) - EPOCH).total_seconds()
            return seconds, seconds
    text = text.lower()
    if not 5 <= len(text) <= 60 or not _HAS_TWO_DIGITS.search(text):
        return None
    if _SERIAL.fullmatch(text):
        seconds = float(round((float(text.replace(",", ".")) - _SERIAL_OF_EPOCH) * 86_400))
        return seconds, seconds
    for pattern in _patterns():
        if match := pattern.fullmatch(text):
            parts = match.groupdict()
            month = int(parts["month"]) if parts["month"].isdigit() else MONTHS.get(parts["month"], 0)
            day = int(parts.get("day") or 1)
            first = _seconds(parts, month, day)
            second = _seconds(parts, day, month) if parts.get("either") else first
            return None if math.isnan(first) and math.isnan(second) else (first, second)
    return None


def _seconds(parts: dict[str, str], month: int, day: int) -> float:
    year, hour = int(parts["year"]), int(parts["hour"] or 0)
    if len(parts["year"]) == 2:
        year += 1900 if year >= 69 else 2000  # As POSIX has it.
    if parts["half"]:
        hour = hour % 12 + (12 if parts["half"] == "p" else 0)
    whole, _, fraction = (parts["second"] or "0").replace(",", ".").partition(".")
    zone = parts["zone"] or "+0"
    east = int(zone) * 3600 + int(zone[0] + (parts["zone_minutes"] or "0")) * 60
    try:
        moment = datetime(
            year, month, day, hour, int(parts["minute"] or 0), int(whole), int(fraction[:6].ljust(6, "0"))
        )
        return (moment - timedelta(seconds=east) - EPOCH).total_seconds()
    except (ValueError, OverflowError):
        return math.nan
