"""Work on the columns or the batches of a long table, side by side."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_LONG = 100_000


def side_by_side(work: Callable[[Item], Result], items: Iterable[Item], rows: int) -> list[Result]:
    """The results in order. numpy and Arrow let threads run at once, which pays only for many rows."""
    if rows < _LONG:
        return list(map(work, items))
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
        return list(pool.map(work, items))


def ahead(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """The results in order, while other threads work on the next two.

    The first is made in this thread, which can report what it prepares for the others.
    """
    remaining = iter(items)
    yield from map(work, islice(remaining, 1))
    with ThreadPoolExecutor(2) as pool:
        started: deque[Future[Result]] = deque()
        for item in remaining:
            started.append(pool.submit(work, item))
            if len(started) > 2:
                yield started.popleft().result()
        yield from (each.result() for each in started)
