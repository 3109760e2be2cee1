"""An ontology's changes, with who made each and why, and its releases."""

import getpass
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from datetime import UTC, datetime

from msgspec import Struct

from ontostore.errors import InputError
from ontostore.model.answers import Reworded
from ontostore.scoped import scoped
from ontostore.text.names import clean_name

AUTHOR_VARIABLE = "ONTOSTORE_AUTHOR"
LONGEST_AUTHOR = 200
_LONGEST_TAG = 60

_author: ContextVar[str | None] = ContextVar("author", default=None)


class Logged(Struct, frozen=True, kw_only=True):
    """One change. The store fills in all but what was asked for."""

    number: int = 0
    author: str = ""  # empty for a change from before there was a log
    time: str = ""  # ISO 8601, UTC
    message: str | None = None
    command: str
    version: int = 0  # that it made, or whose words it changed
    made_version: bool = False
    file: str | None = None  # that it read
    tag: str | None = None  # of a release
    undoes: int | None = None
    dropped: list[int] = []
    edits: list[Reworded] = []  # the first ones
    edit_count: int = 0
    traced: bool = True  # the curation log says which of its records are this change's, so it can be taken back


class Release(Struct, frozen=True):
    tag: str
    time: str
    author: str
    message: str | None = None
    iri: str = ""  # its version IRI, by which later versions refer to it, whatever their base is
    prior_iri: str | None = None

    @property
    def path(self) -> str:
        return release_path(self.tag)


def release_path(tag: str) -> str:
    """Of its IRI and of its folder in a site, below the base."""
    return f"release/{_slug(tag)}"


def _slug(tag: str) -> str:
    return re.sub(r"[^\w.+-]+", "-", tag).strip(".-")


def checked_tag(tag: str) -> str:
    if not _slug(tag := clean_name(tag)) or len(tag) > _LONGEST_TAG:
        raise InputError(f"A tag needs a letter or a digit, and has at most {_LONGEST_TAG} characters. Try 1.0.")
    return tag


def checked_message(message: str | None) -> str | None:
    return clean_name(message or "") or None


def now() -> str:
    return datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def author() -> str:
    if name := clean_name(_author.get() or "") or clean_name(os.environ.get(AUTHOR_VARIABLE, "")):
        return name[:LONGEST_AUTHOR]
    with suppress(KeyError, OSError):  # A container may run as a user who has no name.
        return getpass.getuser()
    return "unknown"


@contextmanager
def authoring(name: str | None) -> Iterator[None]:
    """Within this block, and in this thread or task, changes are logged under `name`.

    Otherwise their author is ONTOSTORE_AUTHOR, or else the login name.

    >>> with ontostore.authoring("editorial team"):
    ...     _ = store.curate("instruments").edit("drumhead", label="drums")
    >>> store.log("instruments")[0].author
    'editorial team'
    """
    with scoped(_author, name):
        yield
