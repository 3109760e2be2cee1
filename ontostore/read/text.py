"""From a path or standard input to bytes, and from bytes to text."""

import os
import sys
from pathlib import Path

from ontostore.errors import InputError
from ontostore.read import limits


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if path == "-" else os.fspath(path)


def read_bytes(path: str | os.PathLike[str], limit: int | None = None) -> bytes:
    limit = limit or limits.FILE_BYTES
    try:
        if path == "-":
            data = sys.stdin.buffer.read(limit + 1)
        else:
            size = Path(path).stat().st_size
            limits.check(size, limit, name_of(path), "bytes", "Give a smaller file.")
            with Path(path).open("rb") as stream:
                data = stream.read(size or limit + 1)  # A pipe has no size.
    except FileNotFoundError:
        raise InputError(f"There is no file {name_of(path)}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"Cannot read {name_of(path)}: {error.strerror}. Give a file that you may read.") from None
    limits.check(len(data), limit, name_of(path), "bytes", "Give a smaller file.")
    return data


def decode(data: bytes, where: str, encoding: str | None = None) -> str:
    """The text, with `\\n` for every line end."""
    from bs4.dammit import UnicodeDammit

    try:
        if encoding:
            text = data.decode(encoding)
        else:
            text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    except LookupError:
        raise InputError(f"There is no encoding {encoding!r}. Name one such as utf-8, cp1250 or shift_jis.") from None
    except UnicodeError as error:
        raise InputError(f"{where} is not {encoding} text ({error}). Name its encoding with --encoding.") from None
    if "\0" in text:
        raise InputError(
            f"{where} is not text: it holds zero bytes. If it is UTF-16 without a byte-order mark, "
            "give --encoding utf-16-le. Otherwise save it as CSV."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.lstrip("\ufeff")
