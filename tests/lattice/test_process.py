"""What only a process of its own can show: imports, the disk cache and Ctrl-C."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from ontostore.compute.kernels import compiled, kernel
from ontostore.compute.lattice import build_lattice
from ontostore.progress import listening
from tests.lattice.contexts import random_context

ROOT = Path(__file__).parents[2]
SMALL = """
import sys
import numpy as np
from ontostore.compute.lattice import build_lattice
from tests.lattice.contexts import context_of

values = np.random.default_rng(0).integers(3, size=(300, 6))
context = context_of((values[:, :, None] == np.arange(3)).reshape(300, -1))
for options in {}, {"aoc": True}, {"min_support": 5}, {"algorithm": "hybrid"}, {"algorithm": "nextclosure"}:
    print(build_lattice(context, fit=True, labels=values[:, 0], **options).counts.concepts)
assert "numba" not in sys.modules
"""
CACHED = """
import sys
from ontostore.compute.kernels import compiled
from ontostore.progress import listening
from doubling import doubled

with listening(lambda step, done, total: print(step)):
    print(compiled(doubled)(21))
"""


def python(code: str, folder: Path, **environment: str) -> list[str]:
    inherited = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, cwd=folder, env=inherited | environment, text=True).splitlines()


def test_a_few_thousand_concepts_need_no_compiler():
    assert int(python(SMALL, ROOT)[0]) > 1500


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is set by XDG_CACHE_HOME on Linux only")
def test_machine_code_is_cached_when_the_package_cannot_be_written(tmp_path):
    source = "from ontostore.compute.kernels import kernel\n@kernel\ndef doubled(x):\n    return 2 * x\n"
    (tmp_path / "doubling.py").write_text(source)
    (tmp_path / "__pycache__").touch()  # not even root can write into a file
    cache = str(tmp_path / "cache")
    assert python(CACHED, tmp_path, XDG_CACHE_HOME=cache)[0].startswith("Compiling")
    assert python(CACHED, tmp_path, XDG_CACHE_HOME=cache) == ["42"]
    assert python(CACHED, tmp_path, XDG_CACHE_HOME=str(tmp_path / "doubling.py"))[-1] == "42"


@pytest.mark.usefixtures("machine_code")
def test_ctrl_c_stops_a_kernel_that_would_run_for_minutes():
    def interrupt(step, done, total):
        if step == "Comparing intents" and done:
            signal.raise_signal(signal.SIGINT)

    with listening(interrupt), pytest.raises(KeyboardInterrupt):
        build_lattice(random_context(60, 38, 0.65), algorithm="nextclosure")


def test_ctrl_c_in_a_callback_of_the_compiler_is_not_lost():
    class InterruptedWhileFreed:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    never_cached = kernel(eval("lambda x: x + 1"))
    with listening(lambda *progress: InterruptedWhileFreed()), pytest.raises(KeyboardInterrupt):
        compiled(never_cached)(1)
