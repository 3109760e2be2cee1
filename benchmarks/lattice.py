"""Our concepts and covers, against the concepts alone of the peers on PyPI."""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter

from benchmarks.contexts import afresh, categories, paper_context, transactions
from benchmarks.measure import Timed, best_time, duration, run_process, table
from benchmarks.peers import OTHERS, PYFIM, run_peer
from ontostore.enumeration.auto import auto_order
from ontostore.enumeration.fast.root import lay_out
from ontostore.kernels import compiled
from ontostore.kernels.thread_pool import KernelPool, usable_cores
from ontostore.model.context import Context
from ontostore.model.order import Order
from tests.lattice.contexts import random_context

Case = tuple[str, Context, int]
PATIENCE = 3
_WHOLE_RUN = """
import sys
from pathlib import Path
from benchmarks.contexts import categories, transactions
from ontostore.kinds.lattice.algorithms import build_lattice
lattice = build_lattice({})
lattice.ids, lattice.labels
"""


def timed_order(
    context: Context,
    support: int = 0,
    threads: int | None = None,
    repeats: int = 7,
    clock: Callable[[], float] = perf_counter,
) -> Timed:
    """From rows to concepts and covers, with warm kernels. Starting the threads is included."""

    def work() -> Order | None:
        with KernelPool(threads) as pool:
            return auto_order(afresh(context), support, 10_000_000, pool)

    compiled(lay_out)
    work()
    return best_time(work, repeats, clock)


def _main_cases(data: Path | None) -> Iterator[Case]:
    if data:
        yield "mushroom", transactions(data, "mushroom"), 0
        yield "chess", transactions(data, "chess"), 1598
        yield "retail", transactions(data, "retail"), 9
    yield "D5", paper_context("D5"), 0
    yield "D6", paper_context("D6"), 0


def _other_cases() -> Iterator[Case]:
    for name, objects, attributes, density, support in [
        ("tall", 200_000, 16, 0.3, 0),
        ("dense", 50, 36, 0.65, 0),
        ("dense, pruned", 1000, 40, 0.8, 400),
        ("square", 150, 150, 0.2, 0),
        ("wide", 24, 1000, 0.3, 0),
        ("wide, pruned", 50, 1000, 0.3, 8),
        ("sparse and square", 1000, 1000, 0.03, 0),
        ("sparse", 5000, 2000, 0.004, 0),
        ("sparse and tall", 100_000, 5000, 0.001, 2),
    ]:
        yield (
            f"{name}, {density:.1%} crosses".replace(".0%", "%"),
            random_context(objects, attributes, density),
            support,
        )
    yield "20 columns of 4 values", categories(5000, 20, 4), 50


def _compare(cases: Iterator[Case], peers: list[str]) -> str:
    rows, ratios = [], []
    for name, context, support in cases:
        seconds, order = timed_order(context, support)
        alone = timed_order(context, support, threads=1, repeats=3).seconds
        cells, times = [], []
        for peer in peers:
            if support and peer in OTHERS:
                cells.append("–")
            elif result := run_peer(peer, afresh(context), support, 60 if peer in PYFIM else PATIENCE):
                assert result.concepts == len(order.sizes), f"{peer} finds {result.concepts} concepts in {name}"
                cells.append(duration(result.seconds))
                times.append(result.seconds)
            else:
                cells.append(f"over {60 if peer in PYFIM else PATIENCE} s")
        ratios.append((seconds / min(times), alone / min(times)))
        shape = f"{len(context.objects):,} × {len(context.attributes):,}"
        counts = len(order.sizes), len(order.parents.members)
        rows.append([name, shape, support, *counts, duration(seconds), *cells, *ratios[-1]])
    rows.append(["**geometric mean**", *[""] * (5 + len(peers)), *map(geometric_mean, zip(*ratios, strict=True))])
    header = ["context", "size", "support", "concepts", "covers", "ontostore", *peers]
    return table([*header, "ours ÷ fastest peer", "the same on one thread"], rows)


def _first_runs(data: Path | None) -> str:
    builds = {"5,000 rows of 20 columns, pruned to fit": "categories(5000, 20, 4), fit=True"}
    if data:
        builds["mushroom"] = f"transactions(Path({os.fspath(data)!r}), 'mushroom')"
    rows = []
    for name, arguments in builds.items():
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, "-c", _WHOLE_RUN.format(arguments)]
            first, later = (
                run_process(command, cwd=Path(__file__).parents[1], env={"NUMBA_CACHE_DIR": cache}) for _ in range(2)
            )
        rows.append([name, duration(first.seconds), duration(later.seconds), f"{later.peak_mb:.0f} MB"])
    return table(["a new process, up to ids and labels", "first run ever", "later runs", "peak memory"], rows)


def run(data: Path | None) -> str:
    return "\n\n".join(
        [
            f"ontostore uses {usable_cores()} threads. The peers run with their defaults.",
            _compare(_main_cases(data), [*PYFIM, *OTHERS]),
            "Random contexts of other shapes:",
            _compare(_other_cases(), [*PYFIM]),
            _first_runs(data),
        ]
    )
