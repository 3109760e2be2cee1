"""How long work says where it is. Nothing is shown unless a caller listens."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from ontostore.scoped import scoped

Listener = Callable[[str, int | None, int | None], None]

_listener: ContextVar[Listener | None] = ContextVar("progress_listener", default=None)


def report(step: str, done: int | None = None, total: int | None = None) -> None:
    """Tell the listener, if any, what is being done. Call it from the thread that began the work."""
    if listener := _listener.get():
        listener(step, done, total)


@contextmanager
def listening(listener: Listener) -> Iterator[None]:
    with scoped(_listener, listener):
        yield
