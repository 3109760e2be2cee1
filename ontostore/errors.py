"""The errors that users see. Each message names the cause and the way out."""

import json
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from types import ModuleType
from typing import Any


@dataclass(frozen=True)
class Option:
    """An option or a recipe's key that a message advises, with the value if it gives one."""

    name: str
    value: Any
    text: str  # as the message spells it


# Messages are put together from plain strings, often in several steps, so what was spelt last is remembered here.
_advised: deque[Option] = deque(maxlen=256)


def options_in(*messages: str) -> list[Option]:
    """The options that messages which have just been made advise."""
    return list({each.text: each for each in _advised.copy() if any(each.text in text for text in messages)}.values())


class OntostoreError(Exception):
    """Anything that ontostore refuses or cannot do. Its `options` are those that may settle it."""

    exit_status = 1

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        self.options = options_in(*map(str, args))


class InputError(OntostoreError, ValueError):
    """Wrong use or bad input."""

    exit_status = 2


class NotFoundError(InputError):
    """No ontology, version, concept, object, column or attribute has that name."""


class TooLargeError(InputError):
    """The input, or what it would produce, is past a stated limit."""


class ConfirmationError(InputError):
    """What was asked for would lose much, and was not confirmed. A front end may ask, and try again."""

    def __init__(self, consequence: str, advice: str | None = None) -> None:
        super().__init__(consequence, f"If that is meant, add {option('yes', True)}." if advice is None else advice)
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
    _advised.append(advised := Option(name, value, _option_spellings[-1](name, value)))
    return advised.text


def recipe_key(name: str, value: object = None, shown: str = "", *, is_last: bool = True) -> str:
    """A recipe's key in a message, with its value or else with what is `shown` in place of one.

    The last of several says that they go in a recipe, which a form that puts its own input in their place does not.
    """
    text = f"{name} = {shown or json.dumps(value)}{' in a recipe' * is_last}"
    _advised.append(advised := Option(name, value, text))
    return advised.text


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
