"""Bytes that versions share, and that a store reads only when they are needed."""

import hashlib
from collections.abc import Callable
from typing import NamedTuple


def digest_of(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class Part(NamedTuple):
    digest: str
    read: Callable[[], bytes]

    @staticmethod
    def of(data: bytes) -> "Part":
        return Part(digest_of(data), data.__bytes__)
