"""The canonical basis, against its definition and against odis."""

import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest

import ontostore
from ontostore.errors import TooLargeError
from ontostore.implications import basis
from ontostore.implications.basis import canonical_basis
from ontostore.implications.limits import Limits
from ontostore.implications.pseudo_intents import search
from ontostore.kernels import compiled
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.sets import Sets
from ontostore.text.names import numbered_names
from tests import naive


def context_of(matrix) -> Context:
    return Context(Objects.counted(len(matrix)), numbered_names(matrix.shape[1], -1), Sets.from_dense(matrix))


def found(matrix, support=0) -> list:
    rules = canonical_basis(context_of(matrix), support)
    return sorted((sorted(map(int, rule.premise)), sorted(map(int, rule.conclusion)), rule.support) for rule in rules)


def by_definition(matrix) -> list:
    """A pseudo-intent is not closed, and holds the closure of every pseudo-intent strictly within it."""
    rows, width = naive.rows_of(context_of(matrix)), matrix.shape[1]
    closures = {}
    for size in range(width + 1):
        for members in map(frozenset, combinations(range(width), size)):
            closure = naive.intent(rows, naive.extent(rows, members), width)
            if closure != members and all(closures[inner] <= members for inner in closures if inner < members):
                closures[members] = closure
    return sorted((sorted(p), sorted(c - p), len(naive.extent(rows, p))) for p, c in closures.items())


@pytest.fixture(params=["interpreted", "compiled", "paused"])
def mode(request, monkeypatch):
    """The search in the interpreter, as machine code, or handed from one to the other and paused at every step."""
    monkeypatch.setattr(basis, "is_loaded", lambda _: request.param == "compiled")
    if request.param == "paused":
        monkeypatch.setattr(basis, "_INTERPRETED_STEPS", 100)
        monkeypatch.setattr(basis, "_STEPS", 1)


def test_small_contexts_agree_with_the_definition(mode):
    chance = np.random.default_rng(0)
    for _ in range(150):
        matrix = chance.random((chance.choice([0, 1, 2, 5, 9, 14, 70]), chance.integers(9))) < chance.random() * 1.1
        expected = by_definition(matrix)
        assert found(matrix) == expected
        support = int(chance.integers(1, 5))
        assert found(matrix, support) == [rule for rule in expected if rule[2] >= support]


@pytest.mark.parametrize(
    ("objects", "attributes", "density"), [(6, 64, 0.5), (8, 65, 0.3), (7, 130, 0.2), (64, 22, 0.35), (400, 70, 0.02)]
)
def test_wide_and_tall_contexts_agree_with_odis(objects, attributes, density, tmp_path):
    odis = pytest.importorskip("odis")
    matrix = np.random.default_rng(objects).random((objects, attributes)) < density
    context = context_of(matrix)
    crosses = ["".join(np.where(row, "X", ".")) for row in matrix]
    lines = ["B", "", str(objects), str(attributes), "", *context.objects, *context.attributes, *crosses, ""]
    (tmp_path / "context.cxt").write_text("\n".join(lines))
    theirs = odis.FormalContext.from_file(str(tmp_path / "context.cxt")).canonical_basis_optimised()
    compiled(search)
    ours = found(matrix)
    pairs = (implication.to_python() for implication in theirs)
    assert [rule[:2] for rule in ours] == sorted((sorted(map(int, p)), sorted(map(int, c - p))) for p, c in pairs)
    for support in (1, 2, 3):
        assert found(matrix, support) == [rule for rule in ours if rule[2] >= support]


def test_a_small_context_never_waits_for_the_compiler():
    check = """
import sys, numpy, ontostore
assert len(ontostore.build(numpy.random.default_rng(0).random((30, 14)) < 0.3).rules()) > 50
sys.exit("numba" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_too_many_rules_are_refused_with_a_support_that_works():
    lattice = ontostore.build(np.random.default_rng(0).random((200, 20)) < 0.4)
    with pytest.raises(TooLargeError, match=r"more than 100 implications.*min_support=\d+.*max_rules") as refusal:
        lattice.rules(max_rules=100)
    support = int(str(refusal.value).partition("min_support=")[2].partition("`")[0])
    assert len(lattice.rules(min_support=support, max_rules=100)) <= 100


def test_the_limit_on_rules_is_exact():
    context = context_of(np.eye(5, dtype=bool))
    assert len(canonical_basis(context, 0, Limits(max_rules=10))) == 10
    with pytest.raises(TooLargeError):
        canonical_basis(context, 0, Limits(max_rules=9))


def test_an_endless_search_is_refused():
    with pytest.raises(TooLargeError, match="unfinished after"):
        canonical_basis(context_of(~np.eye(60, dtype=bool)), 0, Limits(seconds=0.01))


def test_the_limit_on_steps_is_the_same_however_the_search_runs(mode):
    context = context_of(np.eye(5, dtype=bool))
    assert len(canonical_basis(context, 0, Limits(steps=1_000))) == 10
    with pytest.raises(TooLargeError, match="too long"):
        canonical_basis(context, 0, Limits(steps=300))


def test_a_wide_context_is_refused_before_its_conclusions_fill_the_memory():
    names = numbered_names(20_000)
    with pytest.raises(TooLargeError, match="attributes in all"):
        canonical_basis(Context(names[:2], names, Sets.of([[0], [1]])))


@pytest.mark.skipif(sys.platform == "win32", reason="sends itself SIGINT")
def test_ctrl_c_ends_a_search():
    script = """
import os, signal, sys, threading, numpy
from ontostore.implications.basis import canonical_basis
from ontostore.implications.limits import Limits
from ontostore.model.context import Context
from ontostore.model.sets import Sets
from ontostore.progress import listening
signal.signal(signal.SIGINT, signal.default_int_handler)
names, timer = list(map(str, range(80))), threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
try:
    with listening(lambda step, *_: step.startswith("Finding") and timer.ident is None and timer.start()):
        canonical_basis(Context(names, names, Sets.from_dense(~numpy.eye(80, dtype=bool))), 0, Limits(seconds=1e9))
except KeyboardInterrupt:
    sys.exit(130)"""
    assert subprocess.run([sys.executable, "-c", script], timeout=120).returncode == 130
