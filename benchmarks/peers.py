"""Other programs that find concepts. Each runs in a process of its own, which is ended if it takes too long.

A peer is given its input in its own form before the clock starts, and returns the concepts as it likes.
"""

import multiprocessing
import time
from collections.abc import Callable, Sized
from functools import partial
from multiprocessing.connection import Connection
from typing import NamedTuple

from benchmarks.measure import best_time
from ontostore.model.context import Context

_PREPARATION_SECONDS = 30
_WORTH_REPEATING_SECONDS = 1.5


class Result(NamedTuple):
    seconds: float
    concepts: int


def _pyfim(method: str, context: Context, support: int) -> tuple[Callable[[], Sized], int]:
    import fim

    # pyfim lists neither the top, nor a bottom without objects.
    missing = 1 + (support == 0 and context.rows.sizes.max() < len(context.attributes))
    return partial(getattr(fim, method), context.rows.lists(), target="c", supp=-max(support, 1), zmin=1), int(missing)


def _odis(context: Context, support: int) -> tuple[Callable[[], Sized], int]:
    import odis

    rows = map(set, context.rows.lists(context.attributes))
    return odis.FormalContext.from_dict(dict(zip(context.objects, rows, strict=True))).concepts, 0


def _mondher(context: Context, support: int) -> tuple[Callable[[], Sized], int]:
    import mondher

    crosses = ["".join(".X"[cell] for cell in row) for row in context.rows.to_dense(len(context.attributes)).tolist()]
    lines = ["B", "", len(context.objects), len(context.attributes), "", *context.objects, *context.attributes]
    parsed = mondher.parse_context("\n".join(map(str, [*lines, *crosses, ""])).encode(), "context.cxt")
    return partial(mondher.compute_concepts, parsed, "in-close-5"), 0


def _concepts(context: Context, support: int) -> tuple[Callable[[], Sized], int]:
    import concepts

    crosses = context.rows.to_dense(len(context.attributes)).tolist()
    objects = [f"object {name}" for name in context.objects]
    # It keeps its lattice, so each run needs a new context. It has no way to leave out the covers.
    return lambda: concepts.Context(objects, context.attributes, crosses).lattice, 0


PYFIM = {"pyfim fpgrowth": partial(_pyfim, "fpgrowth"), "pyfim eclat": partial(_pyfim, "eclat")}
# These know no minimum support.
OTHERS = {"odis-python": _odis, "mondher": _mondher, "concepts": _concepts}


def _work(peer: str, context: Context, support: int, pipe: Connection) -> None:
    work, missing = (PYFIM | OTHERS)[peer](context, support)
    pipe.send(None)
    start = time.perf_counter()
    count = len(work()) + missing
    seconds = time.perf_counter() - start
    pipe.send(None)
    if seconds < _WORTH_REPEATING_SECONDS:
        seconds = min(seconds, best_time(work, 2 if seconds > 0.1 else 9).seconds)
    pipe.send(Result(seconds, count))


def run_peer(peer: str, context: Context, support: int, patience: float) -> Result | None:
    """The peer's best time, or None if one run takes longer than `patience`."""
    processes = multiprocessing.get_context("spawn")
    ours, theirs = processes.Pipe()
    process = processes.Process(target=_work, args=(peer, context, support, theirs))
    process.start()
    theirs.close()
    try:
        for seconds in _PREPARATION_SECONDS, patience:
            if not ours.poll(seconds):
                return None
            ours.recv()
        return ours.recv()
    finally:
        process.kill()
        process.join()
