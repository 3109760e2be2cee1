"""From bytes to text."""

import re
from typing import NamedTuple

import chardet

from ontostore.errors import InputError, option

WESTERN = "Windows-1252"
_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# Those of the modern web, less the Baltic and Vietnamese ones, for which short Western texts are often mistaken.
_REGIONAL = (
    *(WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874", "koi8-r", "koi8-u"),
    *("cp932", "euc-jp", "iso2022_jp_2", "gb18030", "big5", "cp949"),
)
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]")


class Decoded(NamedTuple):
    text: str  # with `\n` for every line end
    guess: str | None  # its encoding, unless that was named or is one of Unicode's


def decode(data: bytes, where: str, named: str | None = None, expected: str | None = WESTERN) -> Decoded:
    """In the `named` encoding, or else in Unicode or the `expected` one. If none is expected, in the likeliest."""
    try:
        encoding = (
            named
            or chardet.detect(
                data.removesuffix(b"\x1a"),  # DOS ends a file with Ctrl-Z.
                max_bytes=len(data) + 1,
                include_encodings=(*_UNICODE, *([expected] if expected else _REGIONAL)),
                no_match_encoding=expected or WESTERN,
            )["encoding"]
        )
        text = encoding and data.decode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding {named!r}. Name one such as utf-8, cp1250 or shift_jis.") from None
    except ValueError as error:
        way_out = f"Name it with {option('encoding')}."
        raise InputError(f"{where} is damaged or in another encoding: {error}. {way_out}") from None
    if text is None or "\0" in text:
        raise InputError(
            f"{where} is not text: it holds zero bytes or other control characters. If it is packed, unpack it. "
            f"If it is text, name its encoding, as in {option('encoding', 'utf-16-le')}. Otherwise save it as CSV."
        )
    for line_end in ("\r\n", "\r\n", "\r"):  # Twice, since some programs write CR CR LF.
        text = text.replace(line_end, "\n") if "\r" in text else text
    is_certain = named or text.isascii() or str(encoding).lower() in _UNICODE
    return Decoded(text.lstrip("\ufeff").removesuffix("\x1a"), None if is_certain else encoding)


def notes_on(decoded: Decoded) -> tuple[str, ...]:
    """A few letters can fit several encodings, so the user is shown a word by which to judge the guess."""
    if not decoded.guess or not (letter := _BEYOND_ASCII.search(decoded.text)):
        return ()
    around = decoded.text[max(0, letter.start() - 15) : letter.end() + 15]
    word = next(word for word in re.split(r'[ \t\n,;|"]', around) if letter[0] in word)
    others = "cp1252" if decoded.guess != WESTERN else "cp1250"
    return (
        f"The file is not UTF-8. It was read as {decoded.guess}, which gives {word!r}. "
        f"If that is wrong, name its encoding, as in {option('encoding', others)}.",
    )
