"""The compiled path against the plain one, on contexts too large for the definitions."""

import doctest
from math import inf
from pathlib import Path

import numpy as np
import pytest

from ontostore import kernels
from ontostore.enumeration import fast
from ontostore.enumeration.dual import dual_order
from ontostore.enumeration.fast import concepts, fast_order
from ontostore.enumeration.plain import plain_order
from ontostore.kernels import words
from ontostore.kernels.thread_pool import KernelPool
from ontostore.kinds.lattice.algorithms.generators import generators_by_extents, generators_by_parents
from tests.lattice.contexts import context_of, random_context, same_order, tangled_context

LIMIT = 10**6


@pytest.fixture(autouse=True)
def threads_even_for_little_work(monkeypatch):
    monkeypatch.setattr(concepts, "_BRIEF_CROSSES", 0)
    monkeypatch.setattr(fast, "BRIEF_CONCEPTS", 0)


def agrees(context, support=0, threads=(1, 2, 5)):
    expected = plain_order(context, support, LIMIT, inf)
    for count in threads:
        with KernelPool(count) as pool:
            assert same_order(fast_order(context, support, LIMIT, pool), expected)
    with KernelPool() as pool:
        if len(context.objects) < 30:
            assert same_order(dual_order(context, support, LIMIT, pool), expected)
        assert generators_by_parents(context, expected, pool) == generators_by_extents(context, expected)


@pytest.mark.parametrize(
    ("objects", "attributes", "density", "support"),
    [
        (1000, 15, 0.6, 0),
        (3000, 13, 0.3, 0),
        (25, 26, 0.6, 0),
        (200, 63, 0.08, 0),
        (200, 64, 0.08, 1),
        (200, 65, 0.3, 12),
        (12, 400, 0.5, 0),
        (13, 300, 0.5, 3),
        (70, 200, 0.3, 9),
        (800, 500, 0.006, 0),
        (3000, 300, 0.02, 5),
        (400, 40, 0.85, 250),
    ],
)
def test_shapes(objects, attributes, density, support):
    agrees(random_context(objects, attributes, density), support)


@pytest.mark.parametrize("seed", range(24))
def test_tangled_contexts(seed):
    objects, attributes = [(20, 200), (40, 30), (600, 16), (24, 90)][seed % 4]
    agrees(tangled_context(objects, attributes, seed), seed % 3 * objects // 10)


def test_the_worked_example():
    failed, attempted = doctest.testfile(str(Path(fast.__file__).with_name("README.md")), False, encoding="utf-8")
    assert attempted and not failed


def test_a_deep_chain_of_wide_rows():
    agrees(context_of(np.tri(400)))


def test_memory_grows_when_it_runs_out(monkeypatch):
    for name in "_FIRST_NUMBERS", "_FIRST_RECORDS", "_FIRST_SCRATCH":
        monkeypatch.setattr(concepts, name, 1)
    monkeypatch.setattr(concepts, "_SCRATCH_PER_CELL", 0)
    monkeypatch.setattr(fast, "_FIRST_SCRATCH", 1)
    monkeypatch.setattr(fast, "_COVERS_PER_ATTRIBUTE", 0)
    agrees(random_context(500, 14, 0.5))
    agrees(random_context(12, 300, 0.5), 2)


def test_equal_keys_are_noticed_and_the_search_repeated(monkeypatch):
    seeds, root_of = [], concepts.root_of

    def unlucky_at_first(context, *arguments):
        root = root_of(context, *arguments)
        seeds.append(arguments[-1])
        if len(seeds) == 1:
            root.rows[root.places >> 32] = 1
        return root

    monkeypatch.setattr(concepts, "root_of", unlucky_at_first)
    agrees(random_context(60, 70, 0.1), threads=[2])
    assert seeds == [0, 1]


@kernels.lean_kernel
def _use_words(numbers, results):
    items, out = words.pointer(numbers), words.pointer(results)
    words.prefetch(items, 0)
    words.tally_lanes(items, 20, words.advanced(items, 40), out, words.advanced(out, 8))
    for index in range(48):
        word = -words.peek(items, index) if index % 2 else items[index]
        out[16 + index] = words.bit_count(word) + 64 * words.lowest_bit(word) + 4096 * words.bit_length(word)
        words.fetch_add(out, 16 + index, words.hashed(word, 20) << 20)


def test_words_mean_the_same_compiled_and_interpreted():
    numbers = np.random.default_rng(0).integers(1, 1 << 50, 48)
    numbers[40:] = 1 << np.arange(8) * 6
    interpreted, compiled = np.zeros((2, 64), np.int64)
    _use_words(numbers, interpreted)
    kernels.compiled(_use_words)(numbers, compiled)
    assert interpreted.all() and (interpreted == compiled).all()
