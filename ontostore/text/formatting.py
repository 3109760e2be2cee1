"""Values as text for people and for spreadsheets."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta

EPOCH = datetime(1970, 1, 1)
_LAST_SECOND = 253_402_300_799  # Databases write the end of 9999 for "never", and a float rounds it up.

_ACCENT = re.compile(r"[\u0300-\u036f]")
_LONGEST_CODE = 16
_DIGITS = re.compile(r"([0-9]+)")
# Where a spreadsheet may start a cell: one set to semicolons or tabs takes no notice of our commas and quotes.
_CELL_START = r"[;\t\r\n]"
FORMULA_SIGNS = r"=+\-@＝＋－＠"
_FORMULA = rf"""(?='*[\s"]*[{FORMULA_SIGNS}]|'*[\t\r])"""
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?")


def number_text(number: float) -> str:
    """The shortest text that reads back as exactly this number."""
    return repr(float(number) + 0.0).removesuffix(".0")


def date_text(seconds: float) -> str:
    """ISO 8601, without a time of midnight."""
    return (EPOCH + timedelta(seconds=min(seconds, _LAST_SECOND))).isoformat().removesuffix("T00:00:00")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def in_reading_order(words: Iterable[str]) -> list[str]:
    """Alphabetical whatever the case, with 2 before 10."""
    return sorted(words, key=lambda word: (reading_key(word), word))


def reading_key(word: str) -> str:
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), word.casefold())


def without_accents(text: str) -> str:
    return text if text.isascii() else _ACCENT.sub("", unicodedata.normalize("NFKD", text))


def code_beside(label: str, notations: Iterable[str]) -> str:
    """The notation to show before a label. A long one is no help there."""
    code = next((each for each in notations if len(each) <= _LONGEST_CODE), "")
    return "" if label.startswith(code) else code


def listing_key(code: str, label: str) -> str:
    """By which the concepts of a vocabulary are listed."""
    return reading_key(without_accents(f"{code} {label}".strip()))


def safe_cell(text: str) -> str:
    """A CSV cell that no spreadsheet runs: what could start a formula gets an apostrophe, as if typed as text."""
    return text if _NEGATIVE_NUMBER.fullmatch(text) else re.sub(_CELL_START + _FORMULA, r"\g<0>'", f";{text}")[1:]


def unguarded_cell(text: str) -> str:
    """The text that `safe_cell` was given."""
    return re.sub(f"({_CELL_START})'{_FORMULA}", r"\1", f";{text}")[1:] if "'" in text else text


def listed(names: Sequence[str], most: int = 12, total: int | None = None, separator: str = ", ") -> str:
    """The first few names, and how many more there are."""
    more = (len(names) if total is None else total) - len(names[:most])
    return separator.join(names[:most]) + (f" and {more:,} more" if more > 0 else "")
