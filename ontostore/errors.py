"""The errors that users see. Each message names the cause and the way out."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType


class OntostoreError(Exception):
    """Anything that ontostore refuses or cannot do."""

    exit_status = 1


class InputError(OntostoreError, ValueError):
    """Wrong use or bad input."""

    exit_status = 2


class NotFoundError(InputError):
    """No ontology, version, concept, object, column or attribute has that name."""


class TooLargeError(InputError):
    """The input, or what it would produce, is past a stated limit."""


class ConfirmationError(InputError):
    """What was asked for would lose much, and was not confirmed. A front end may ask, and try again."""

    def __init__(self, consequence: str, advice: str) -> None:
        super().__init__(consequence, advice)
        self.consequence = consequence

    def __str__(self) -> str:
        return " ".join(self.args)


class ConflictError(InputError):
    """A change would undo or skip work that its author has not seen."""


class StoreError(OntostoreError):
    """The store cannot be reached, read or written."""


def _as_keyword(name: str, value: object) -> str:
    return f"`{name}`" if value is None else f"`{name}={value!r}`"


# Not a context variable, since worker threads raise errors too.
_option_spellings: list[Callable[[str, object], str]] = [_as_keyword]


def option(name: str, value: object = None) -> str:
    """An option in a message, as the user would type it. Give its Python keyword; a front end may spell it otherwise.

    >>> option("min_support", 60)
    '`min_support=60`'
    """
    return _option_spellings[-1](name, value)


@contextmanager
def spelling_options(spell: Callable[[str, object], str]) -> Iterator[None]:
    """Make `option` spell options in a front end's way, for the whole process."""
    _option_spellings.append(spell)
    try:
        yield
    finally:
        _option_spellings.pop()


def not_found(what: str, name: str, known: Iterable[str]) -> NotFoundError:
    """The error for an unknown name, with the nearest known one."""
    by_folded = {candidate.casefold(): candidate for candidate in known}
    message = f"There is no {what} {name!r}."
    if nearest := get_close_matches(name.casefold(), by_folded, n=1, cutoff=0.5):
        return NotFoundError(f"{message} Did you mean {by_folded[nearest[0]]!r}?")
    if by_folded:
        shown = ", ".join(repr(candidate) for candidate in list(by_folded.values())[:8])
        return NotFoundError(f"{message} Choose from {shown}{', …' if len(by_folded) > 8 else '.'}")
    return NotFoundError(message)


def import_extra(module: str, extra: str, purpose: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return import_module(module)
    except ImportError:
        raise OntostoreError(
            f"{purpose} needs the {extra!r} extra. In a checkout of ontostore, run: pip install '.[{extra}]'"
        ) from None
