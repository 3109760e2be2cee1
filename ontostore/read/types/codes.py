"""Cells that are codes or identifiers, though they may look like numbers, crosses or gaps."""

import re
from collections.abc import Callable, Collection

import numpy as np

from ontostore.read.names import heading_words
from ontostore.read.sheet import Cells, Sheet
from ontostore.read.types.crosses import are_crosses
from ontostore.read.types.words import MISSING

# Cells cannot tell a class 3 from a count of 3, or Namibia from a gap, so there the heading does.
_CODE_WORD = re.compile(r".*code|[ck][oó]d(ice|igo)?")
_POSTCODE_WORD = re.compile(r"zip(code)?|post(al|code|alcode|leitzahl)|plz")
_CLASS_WORD = re.compile(
    r"(sub)?[ck]lass?e?|[ck]at[eé]gor(y|ie|[ií]a)|t[iy]p[eo]?|gro?upp?[eo]?|kind|cluster|label|fips"
)
_COUNT_WORD = re.compile(r"n|num(ber)?|count|total|size|anzahl|größe|p[aeo]r|pro|je|of|in|by|d[eu]l?")
_PLACE_WORD = re.compile(r"country|nation(ality)?|land|pa[yií]s|[ck]ontinent|r[eé]gion|market|iso")

_IDENTIFIERS = {
    "web addresses": r"(?:(?:https?|ftp)://|www\.)\S+",
    "e-mail addresses": r"[^\s@]+@[^\s@]+\.\w+",
    "file names": r".+\.(?:jpe?g|png|gif|webp|svg|tiff?|pdf)(?:\?\S*)?",
    "hashes": r"(?=.*[a-f])(?=.*\d)(?:0x)?[0-9a-f-]{20,}",
    "colour codes": r"#(?:[0-9a-f]{3}){1,2}|(?=.*(?:\d[a-f]|ff))[0-9a-f]{6}",
    "phone numbers": r"(?=(?:\D*\d){7})(?!.* - |0\.|\d+$)(?:[+(0][\d ()./-]+|\d+[ .-]\d{3}[ .-]\d{4})(?<![ .]000)",
}
_STREET = re.compile(
    r"(?i)\b(?:st(?:reet)?|r(?:oa)?d|av(?:e|enue|da|enida)?|lane|dr(?:ive)?|way|blvd|boulevard|ru[ae]|calle|via)\b"
    r"|(?:str|stra(?:ß|ss)e|straat|weg|platz|gatan|vej)\b"
)
# Months and hours are padded too, so a leading zero takes three digits to make a code.
_PADDED_OR_LONG = re.compile(r"0[0-9]{2,}|[0-9]{17,}")
_WHOLE = re.compile(r"-?[0-9]+(?:\.0)?")


def are_digit_codes(cells: Cells, missing: frozenset[str]) -> bool:
    """Postcodes and account numbers are written with digits, and measure nothing."""
    if not all(all(map(str.isdigit, part.text_set - missing)) for part in (cells.sample, cells)):
        return False
    return any(map(_PADDED_OR_LONG.fullmatch, cells.text_set))


def identifiers_in(texts: Collection[str]) -> str | None:
    """What the cells are, if most have the form of something that only points to a thing."""
    firsts = [re.split(r"[;|]|, ", text[:300])[0] for text in list(texts)[:100]]
    for what, form in _IDENTIFIERS.items():
        if sum(bool(re.fullmatch(form, text, re.IGNORECASE)) for text in firsts) > 0.7 * len(firsts):
            return what
    numbered = [text for text in texts if " " in text and len(text) < 120 and re.search(r"\d", text)]
    is_street = len(numbered) > 0.7 * len(texts) and 4 * sum(map(bool, map(_STREET.search, numbered))) > len(texts)
    return "street addresses" if is_street and re.search(r"\d\d", " ".join(numbered)) else None


def is_class_heading(name: str) -> bool:
    """`class`, `postcode` or `category_id`, but not `students per class`."""
    words = [word for word in heading_words(name) if word not in ("id", "no", "nr")]
    headed = words and any(form.fullmatch(words[-1]) for form in (_CODE_WORD, _POSTCODE_WORD, _CLASS_WORD))
    return bool(headed) and not any(map(_COUNT_WORD.fullmatch, words))


def is_postcode_heading(name: str) -> bool:
    return any(map(_POSTCODE_WORD.fullmatch, heading_words(name)))


def is_version_heading(name: str) -> bool:
    return heading_words(name)[-1] == "version"


def are_headed_as_codes(name: str, cells: Cells, missing: frozenset[str]) -> bool:
    """Whether the heading makes codes of a column of numbers."""
    words = heading_words(name)
    if is_version_heading(name) or (is_class_heading(name) and _CODE_WORD.fullmatch(words[-1])):
        return True
    headed = is_class_heading(name) or "id" in (words[0], words[-1])
    # `code_rayon` holds codes, which are equally long, and `code_lines` does not.
    headed = headed or bool(_CODE_WORD.fullmatch(words[0]) and len(set(map(len, cells.sample.text_set - missing))) == 1)
    return headed and all(map(_WHOLE.fullmatch, cells.text_set - missing))


def stand_for(numbers: Cells, names: Cells, missing: frozenset[str]) -> bool:
    """Whether whole numbers that recur go one to one with names, and so are their codes."""
    fits = 3 <= numbers.size == names.size <= len(numbers) / 3
    return fits and share_settled(numbers, names) == 1 and all(map(str.isdigit, numbers.text_set - missing))


def share_settled(cells: Cells, others: Cells) -> float:
    """In what share of the rows the first cell tells the other, as a town tells its country."""
    other_of = np.zeros(cells.size, others.codes.dtype)
    other_of[cells.codes] = others.codes
    return float((other_of[cells.codes] == others.codes).mean())


def is_place_heading(name: str) -> bool:
    return any(map(_PLACE_WORD.fullmatch, heading_words(name)))


def na_is_code(name: str, cells: Cells, gaps_are_na: Callable[[], bool]) -> bool:
    """Among capitals such as EU and AS, NA is North America or Namibia, unless the file writes its gaps so."""
    if is_place_heading(name):
        words = cells.sample.text_set.difference(MISSING)
        return 2 * sum(_are_capitals({word}) for word in words) > len(words)
    if not _are_capitals(cells.sample.text_set) or not _are_capitals(cells.text_set):
        return False
    others = cells.text_set.difference(MISSING)
    if len(others) < 2 or set(map(len, others)) != {2} or are_crosses(set(map(str.casefold, others))):
        return False
    return not gaps_are_na()


def writes_gaps_as_na(sheet: Sheet) -> bool:
    samples = (other.sample.text_set for other in sheet.columns.values())
    return any("NA" in texts and not _are_capitals(texts) for texts in samples)


def _are_capitals(texts: set[str]) -> bool:
    words = texts.difference(MISSING)
    return bool(words) and all(re.fullmatch("[A-Z]{2,5}", word) for word in words)
