"""Running a kernel on several threads, while the calling thread reports progress and listens for Ctrl-C."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

import numpy as np

from ontostore.kernels import compiled
from ontostore.model.sets import Array, Sets
from ontostore.progress import report

# The counters that a kernel's threads share: its first argument. They lie in different cache lines.
STOP = 0  # not 0 once the kernel should return early
DONE = 8  # how far it is
NEXT = 16  # the next task to take
USED = 24  # how much of a shared output is taken


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def new_counters() -> Array:
    return np.zeros(32, np.int64)


def flat(sets: Sets) -> tuple[Array, Array]:
    """Offsets and members, of exactly the types that kernels are compiled for."""
    return np.require(sets.offsets, np.int64, ["C", "W"]), np.require(sets.members, np.int32, ["C", "W"])


def spans(length: int, parts: int) -> list[tuple[int, int]]:
    return list(pairwise(length * part // parts for part in range(parts + 1)))


class KernelPool:
    """The threads of one computation."""

    def __init__(self, threads: int | None = None) -> None:
        self.threads = min(threads or usable_cores(), 4 * usable_cores())
        self._executor = ThreadPoolExecutor(self.threads, "ontostore")

    def __enter__(self) -> "KernelPool":
        return self

    def __exit__(self, *exception: object) -> None:
        self._executor.shutdown()

    def run(
        self,
        step: str,
        function: Callable[..., Any],
        calls: Sequence[tuple[Any, ...]],
        total: int | None = None,
        *,
        brief: bool = False,
        interpret: bool = False,
        counters: Array | None = None,
    ) -> list[Any]:
        """The results of `function(counters, *call)` for all calls at once. Brief work stays in this thread."""
        counters = new_counters() if counters is None else counters
        machine_code: Any = function if interpret else compiled(function)
        if brief or machine_code is function:  # Threads of the interpreter cannot share the counters safely.
            return [machine_code(counters, *call) for call in calls]
        machine_code.prepare(counters, *calls[0])
        try:
            futures = [self._executor.submit(machine_code, counters, *call) for call in calls]
            while wait(futures, timeout=0.1).not_done:
                report(step, int(counters[DONE]), total)
        except BaseException:
            counters[STOP] = 1
            raise
        return [future.result() for future in futures]
