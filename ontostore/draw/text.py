"""How much room text needs, without knowing which font the reader has."""

import re
import unicodedata

# In ems: the widest that each character is in DejaVu Sans, Arial and Roboto, rounded up.
_WIDTHS = {
    character: width
    for width, characters in (
        (0.29, "'ijlI"),
        (0.35, " ,.·:;|f"),
        (0.42, "/\\-()[]t!r"),
        (0.56, 'J"*_`sz?cL'),
        (0.61, "Fkvxyoa"),
        (0.64, "TehnubdgpqT0123456789${}"),
        (0.70, "PYESKAVXZB–"),
        (0.79, "RCUNHDG&OQ"),
        (0.87, "w#+<=>^~≥≤M"),
    )
    for character in characters
}
_WIDEST = 1.05
# Where a line may end, the best places first: after a clause, after a word, and around the sign of a condition.
_BREAKS = [re.compile(pattern) for pattern in (r"(?<=[,:;] )(?=.)", r"(?<= )(?=[^ ])", r"(?<=[^ ≤<≥>=0-9])(?=[=≤<≥>])")]


def width_of(text: str, size: float) -> float:
    return size * sum(_WIDTHS.get(character) or _unlisted_width(character) for character in text)


def _unlisted_width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.category(character) == "So":
        return 1.35  # emoji
    return _WIDTHS.get(unicodedata.normalize("NFD", character)[0], _WIDEST)


def wrapped(name: str, size: float, width: float, level: int = 0) -> list[str]:
    """Lines that join to the name itself. A word is never broken, however long it is."""
    if level == len(_BREAKS) or width_of(name.rstrip(), size) <= width:
        return [name]
    lines: list[str] = []
    is_open = False  # The end of a piece that had to be broken shares its line with nothing.
    for piece in _BREAKS[level].split(name):
        if is_open and width_of((lines[-1] + piece).rstrip(), size) <= width:
            lines[-1] += piece
        else:
            parts = wrapped(piece, size, width, level + 1)
            lines += parts
            is_open = len(parts) == 1
    return lines
