"""From a path or standard input to a file's bytes and text."""

import gzip
import io
import os
import sys
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from ontostore.errors import InputError
from ontostore.model.recipe import Recipe
from ontostore.model.table import Schema
from ontostore.read import limits
from ontostore.read.encodings import Decoded, decode

ZIP_START = b"PK\x03\x04"
PARQUET_START = b"PAR1"
XLS_START = b"\xd0\xcf\x11\xe0"
_GZIP_START = b"\x1f\x8b"
_WITHOUT_LINES = (ZIP_START, PARQUET_START, XLS_START, _GZIP_START, b"[", b"{", b"<")


@dataclass(eq=False)
class File:
    """What a format's reader is given."""

    data: bytes
    where: str  # the file, as messages name it
    extension: str
    recipe: Recipe
    stored: Schema | None = None  # if the file holds new rows for a stored table

    def keep_only_text(self) -> Decoded:
        """Let go of the bytes, which take as much memory again."""
        decoded, self.data = self.decoded, b""
        return decoded

    @cached_property
    def decoded(self) -> Decoded:
        return decode(self.data, self.where, self.recipe.encoding, self.stored.encoding if self.stored else None)

    @cached_property
    def text(self) -> str:
        text = self.decoded.text
        if text.startswith("```"):  # Copied from Markdown, fence and all. The first line stays, to keep the numbering.
            text = "\n" + text.partition("\n")[2].rstrip().removesuffix("```")
        if not text or text.isspace():
            raise InputError(f"{self.where} is empty. Check that it was saved or sent whole.")
        return text


def name_of(path: str | os.PathLike[str]) -> str:
    return "standard input" if os.fspath(path) == "-" else os.fspath(path)


def extension_of(path: str | os.PathLike[str]) -> str:
    """In lower case and without its dot. That of `a.csv.gz` is `csv`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix.lstrip(".")


def read_bytes(path: str | os.PathLike[str], limit: int | None = None, *, in_lines: bool = False) -> bytes:
    """Unpacked, if they are gzip. With `in_lines`, text whose line never ends is refused as soon as that shows."""
    where, limit = name_of(path), limit or limits.FILE_BYTES
    try:
        if os.fspath(path) == "-":
            data = _read_stream(sys.stdin.buffer, where, limit, in_lines)
        else:
            limits.check(Path(path).stat().st_size, limit, where, "bytes", "Give a smaller file.")
            with Path(path).open("rb") as stream:
                data = _read_stream(stream, where, limit, in_lines)
        if data.startswith(_GZIP_START):
            return _read_stream(gzip.GzipFile(fileobj=io.BytesIO(data)), f"{where}, when unpacked,", limit, in_lines)
        return data
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{where} is not a whole gzip file: {error}. Fetch it or pack it again.") from None
    except FileNotFoundError:
        raise InputError(f"There is no file {where}. Check its name and folder.") from None
    except OSError as error:
        raise InputError(f"Cannot read {where}: {error.strerror}. Give a file that you may read.") from None


def _read_stream(stream: BinaryIO | gzip.GzipFile, where: str, limit: int, in_lines: bool) -> bytes:
    """A file is looked through first and then read in one piece, so that a refusal takes no memory."""
    origin = stream.tell() if stream.seekable() else None
    kept, size, line = io.BytesIO(), 0, 0
    while block := stream.read(2**18):
        in_lines = in_lines and (size > 0 or not block.startswith(_WITHOUT_LINES))
        size += len(block)
        limits.check(size, limit, where, "bytes", "Give a smaller file.")
        if in_lines:
            line = 0 if b"\n" in block or b"\r" in block else line + len(block)
            limits.check(line, limits.LINE_BYTES, where, "bytes in one line", "Give text with one row to a line.")
        if origin is None:
            kept.write(block)
    if origin is None:
        return kept.getvalue()
    stream.seek(origin)
    return stream.read(size)
