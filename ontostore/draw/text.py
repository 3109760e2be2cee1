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
# A line may end after a space, or after the = of `column=value`.
_PIECE = re.compile(r"[^ =]*=*[ ]*")


def width_of(text: str, size: float) -> float:
    return size * sum(_WIDTHS.get(character) or _unlisted_width(character) for character in text)


def _unlisted_width(character: str) -> float:
    if unicodedata.combining(character):
        return 0
    if unicodedata.category(character) == "So":
        return 1.35  # emoji
    return _WIDTHS.get(unicodedata.normalize("NFD", character)[0], _WIDEST)


def wrapped(name: str, size: float, width: float) -> list[str]:
    """Lines that join to the name itself, as even as they can be. A word is never broken."""
    pieces = [piece for piece in _PIECE.findall(name) if piece]
    lines = _filled(pieces, size, width)
    while len(lines) > 1 and width > size and len(narrower := _filled(pieces, size, width - size)) == len(lines):
        lines, width = narrower, width - size
    return lines


def _filled(pieces: list[str], size: float, width: float) -> list[str]:
    lines = pieces[:1] or [""]
    for piece in pieces[1:]:
        if width_of((lines[-1] + piece).rstrip(), size) <= width:
            lines[-1] += piece
        else:
            lines.append(piece)
    return lines
