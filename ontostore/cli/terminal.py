"""A file's or a database's text must neither drive the terminal nor turn the text around it backwards."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import IO, Any, cast

# Controls but tabs and the ends of lines, then Unicode's bidirectional controls and its own line separators.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069](?<!\r(?=\n))")


def visible(text: str) -> str:
    r"""Such characters become escapes, which mean the same in the strings of JSON, TOML, Turtle and Cypher.

    >>> print(visible("abc\u202e"))
    abc\u202e
    """
    return _UNSAFE.sub(lambda sign: f"\\u{ord(sign[0]):04x}", text)


class _Guarded:
    """A stream of text, or of UTF-8, that makes all that is written to it visible."""

    def __init__(self, stream: IO[Any]) -> None:
        self.unguarded = stream

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unguarded, name)

    def write(self, data: str | bytes) -> int:
        self.unguarded.write(visible(data) if isinstance(data, str) else visible(str(data, "utf-8")).encode())
        return len(data)

    def writelines(self, pieces: Iterable[str | bytes]) -> None:
        for piece in pieces:
            self.write(piece)

    @property
    def buffer(self) -> Any:
        """An export that goes to a file or a pipe keeps its exact bytes."""
        buffer = self.__getattr__("buffer")
        return _Guarded(buffer) if self.unguarded.isatty() else buffer


@contextmanager
def guarding_output() -> Iterator[None]:
    """Guards standard output and standard error, whoever writes to them."""
    with redirect_stdout(cast(IO[str], _Guarded(sys.stdout))), redirect_stderr(cast(IO[str], _Guarded(sys.stderr))):
        yield


def unguarded(stream: IO[str]) -> IO[str]:
    """For what we draw on the terminal ourselves."""
    return stream.unguarded if isinstance(stream, _Guarded) else stream
