"""How the time for concepts and covers changes with threads, with the lattice's size, and with the number of rows."""

from pathlib import Path

import numpy as np

from benchmarks.contexts import paper_context, transactions
from benchmarks.lattice import timed_order
from benchmarks.measure import duration, table
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from tests.lattice.contexts import random_context


def _threads(name: str, context: Context, support: int) -> list[object]:
    one, two = (timed_order(context, support, threads, repeats=11).seconds for threads in (1, 2))
    return [name, duration(one), duration(two), one / two]


def _growth(name: str, *cases: tuple[Context, int]) -> list[object]:
    sizes, times = [], []
    for context, support in cases:
        seconds, order = timed_order(context, support)
        sizes.append(len(order.sizes) + len(order.parents.members))
        times.append(seconds / sizes[-1])
    return [name, *sizes, *(f"{time * 1e9:.0f} ns" for time in times), times[1] / times[0]]


def _rows(name: str, context: Context, copies: int) -> list[object]:
    counts, times = [copies * len(context.objects), 10 * copies * len(context.objects)], []
    for count in counts:
        rows = context.rows.take(np.random.default_rng(0).permutation(count) % len(context.objects))
        times.append(timed_order(Context(Objects.counted(count), context.attributes, rows), repeats=3).seconds / count)
    return [name, *counts, *(f"{time * 1e9:,.0f} ns" for time in times), times[1] / times[0]]


def run(data: Path | None) -> str:
    threads = [_threads("random, 2,000 × 19, 60% crosses", random_context(2000, 19, 0.6), 0)]
    growth = [
        _growth("random, 1,000 × 15 and × 19", (paper_context("D5"), 0), (random_context(1000, 19, 0.6), 0)),
    ]
    rows = [_rows("D5", paper_context("D5"), 100)]
    if data:
        mushroom, chess, retail = (transactions(data, name) for name in ("mushroom", "chess", "retail"))
        threads += [_threads("mushroom", mushroom, 0), _threads("chess", chess, 1598), _threads("retail", retail, 9)]
        growth += [
            _growth("mushroom, support 200 and 0", (mushroom, 200), (mushroom, 0)),
            _growth("chess, support 2,070 and 1,598", (chess, 2070), (chess, 1598)),
            _growth("retail, support 45 and 9", (retail, 45), (retail, 9)),
        ]
        rows += [_rows("mushroom", mushroom, 1), _rows("mushroom", mushroom, 10)]
    return "\n\n".join(
        [
            table(["context", "one thread", "two threads", "speed-up"], threads),
            table(["a larger lattice", "concepts + covers", "grown to", "time for each", "then", "ratio"], growth),
            table(["repeated rows, the same lattice", "rows", "grown to", "time per row", "then", "ratio"], rows),
        ]
    )
