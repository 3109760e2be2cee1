"""Timing, peak memory and Markdown tables, for every benchmark."""

import gc
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

# A child starts with its parent's peak memory, so the command is started by a small process of its own.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[2:])
seconds = time.perf_counter() - start
print(seconds, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=open(sys.argv[1], "w"), flush=True)
sys.exit(status)
"""


class Timed(NamedTuple):
    seconds: float
    result: Any


class Finished(NamedTuple):
    seconds: float
    peak_mb: float
    output: str


def best_time(work: Callable[[], Any], repeats: int = 3, clock: Callable[[], float] = time.perf_counter) -> Timed:
    """The shortest time of some calls, by default on the wall clock, and what the last one returned."""
    times = []
    for _ in range(repeats):
        result = None
        gc.collect()
        start = clock()
        result = work()
        times.append(clock() - start)
    return Timed(min(times), result)


def run_process(
    command: Sequence[str | Path], *, cwd: Path | None = None, env: Mapping[str, str] | None = None
) -> Finished:
    """The wall time, peak resident memory and standard output of a command, which must succeed."""
    with tempfile.TemporaryDirectory() as folder:
        figures = Path(folder, "figures")
        launch = [sys.executable, "-S", "-c", _LAUNCHER, figures, *command]
        done = subprocess.run(launch, cwd=cwd, env={**os.environ, **(env or {})}, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")
        seconds, peak = map(float, figures.read_text().split())
    return Finished(seconds, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), done.stdout)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s" if seconds >= 10 else f"{seconds:.2f} s"
    return f"{seconds * 1000:.0f} ms" if seconds >= 0.01 else f"{seconds * 1000:.1f} ms"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table. Integers get thousands separators, and floats two decimals."""

    def cell(value: object) -> str:
        return f"{value:,.2f}" if isinstance(value, float) else f"{value:,}" if type(value) is int else str(value)

    return "\n".join(f"| {' | '.join(map(cell, row))} |" for row in [header, ["---"] * len(header), *rows])
