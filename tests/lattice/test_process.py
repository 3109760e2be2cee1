"""What only a process of its own can show: imports, the disk cache and Ctrl-C."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import numba
import pytest

from ontostore.enumeration import bitsets
from ontostore.kernels import compiled, kernel
from ontostore.kernels.cache import source_files
from ontostore.kernels.compiler import Compiled
from ontostore.kinds.lattice.algorithms import build_lattice
from ontostore.kinds.lattice.algorithms.paper import nourine
from ontostore.progress import listening
from tests.lattice.contexts import random_context

ROOT = Path(__file__).parents[2]
SMALL = """
import sys
import numpy as np
from ontostore.kinds.lattice.algorithms import build_lattice
from ontostore.model.sets import Sets
from tests.lattice.contexts import context_of

values = np.random.default_rng(0).integers(3, size=(300, 6))
context = context_of((values[:, :, None] == np.arange(3)).reshape(300, -1))
for options in {}, {"aoc": True}, {"min_support": 5}, {"algorithm": "hybrid"}, {"algorithm": "nextclosure"}:
    print(build_lattice(context, fit=True, labels=Sets.singles(values[:, 0]), **options).counts.concepts)
assert "numba" not in sys.modules
"""
LARGE = """
from ontostore.kinds.lattice.algorithms import build_lattice
from tests.lattice.contexts import random_context

print(build_lattice(random_context(300, 15, 0.6), threads=2).counts)
"""
CACHED = """
import sys
from ontostore.kernels import compiled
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


def test_kernels_are_interpreted_where_numba_is_switched_off():
    assert python(LARGE, ROOT, NUMBA_DISABLE_JIT="1") == python(LARGE, ROOT)


@pytest.mark.skipif(sys.platform != "linux", reason="the user's cache folder is set by XDG_CACHE_HOME on Linux only")
def test_machine_code_is_cached_when_the_package_cannot_be_written(tmp_path):
    source = "from ontostore.kernels import kernel\n@kernel\ndef doubled(x):\n    return 2 * x\n"
    (tmp_path / "doubling.py").write_text(source)
    (tmp_path / "__pycache__").touch()  # not even root can write into a file
    cache = str(tmp_path / "cache")
    assert python(CACHED, tmp_path, XDG_CACHE_HOME=cache)[0].startswith("Compiling")
    assert python(CACHED, tmp_path, XDG_CACHE_HOME=cache) == ["42"]
    assert python(CACHED, tmp_path, XDG_CACHE_HOME=str(tmp_path / "doubling.py"))[-1] == "42"


def test_a_cache_file_that_cannot_be_used_means_compiling_again(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))

    def compiles() -> bool:
        steps = []
        with listening(lambda step, done, total: steps.append(step)):
            assert Compiled(_tripled, {"_nrt": False})(14) == 42
        return bool(steps)

    assert compiles() and not compiles()
    [entry] = tmp_path.rglob("*.nbc")
    sound = entry.read_bytes()
    middle = len(sound) // 2
    for damaged in b"", sound[:middle], sound[:middle] + bytes([sound[middle] ^ 1]) + sound[middle + 1 :]:
        entry.write_bytes(damaged)
        assert compiles() and not compiles()
    entry.unlink()
    entry.mkdir()  # not even root can read or replace it as a file
    assert compiles() and compiles()


def _tripled(number):
    return 3 * number


def test_a_change_to_a_constant_two_imports_away_is_compiled(tmp_path):
    files = {
        "doubling/__init__.py": "from doubling.code.kernel import doubled",
        "doubling/code/kernel.py": "from ontostore.kernels import kernel\nfrom . import middle\n"
        "@kernel\ndef doubled(x):\n    return middle.FACTOR * x",
        "doubling/code/middle.py": "from doubling.far.constants import FACTOR",
    }
    for factor in 2, 10:
        for name, source in (files | {"doubling/far/constants.py": f"FACTOR = {factor}"}).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(source)
        assert python(CACHED, tmp_path, PYTHONPATH=str(ROOT))[-1] == str(21 * factor)


def test_the_papers_kernels_depend_on_the_bit_sets():
    assert Path(bitsets.__file__) in source_files(nourine.nourine_generation).values()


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
