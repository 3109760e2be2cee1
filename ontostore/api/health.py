"""For a service: whether its store answers, and giving up sooner than a script would."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Semaphore, Thread

from ontostore.api.store import Store
from ontostore.errors import OntostoreError
from ontostore.scoped import scoped
from ontostore.store.engines.base import patience

_MOST_WAITING = 8


@contextmanager
def waiting_at_most(seconds: float) -> Iterator[None]:
    """For a server that has gone away to come back."""
    with scoped(patience, seconds):
        yield


class Probe:
    """A server that has fallen silent holds a question for minutes, so each is asked by a thread of its own."""

    def __init__(self, store: Store) -> None:
        self._engine, self._free = store._repository.engine, Semaphore(_MOST_WAITING)

    def answers_within(self, seconds: float) -> bool:
        outcome = SimpleQueue[bool]()
        if self._free.acquire(timeout=seconds / 4):
            Thread(target=self._ask, args=[outcome], daemon=True).start()
            with suppress(Empty):
                return outcome.get(timeout=seconds * 3 / 4)
        return False

    def _ask(self, outcome: SimpleQueue[bool]) -> None:
        try:
            with waiting_at_most(0.1):
                self._engine.applied_migrations()
            outcome.put(True)
        except OntostoreError:
            outcome.put(False)
        finally:
            self._free.release()
