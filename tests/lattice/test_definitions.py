"""Every algorithm, interpreted and compiled, against the definitions."""

import numpy as np
import pytest

from ontostore.kinds.lattice.algorithms import build_lattice
from ontostore.kinds.lattice.algorithms.options import ALGORITHMS
from ontostore.model.sets import Sets
from ontostore.text.names import id_of
from tests import naive
from tests.lattice.contexts import check, context_of, random_context, same_order, tangled_context

pytestmark = pytest.mark.usefixtures("either_path")

TABLE_1 = [[0, 1, 1, 0, 1], [1, 0, 0, 1, 0], [0, 1, 0, 1, 0], [0, 0, 0, 0, 1], [1, 0, 1, 0, 0]]
CORNERS = {
    "nothing": np.zeros((0, 0)),
    "no objects": np.zeros((0, 3)),
    "no attributes": np.zeros((3, 0)),
    "one blank": [[0]],
    "one cross": [[1]],
    "empty": np.zeros((4, 70)),
    "full": np.ones((70, 70)),
    "duplicates": np.kron(TABLE_1, np.ones((14, 14))),
    "chain": np.tri(70),
    "antichain": np.eye(70),
    "cube": 1 - np.eye(6),
}


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_the_papers_example(algorithm):
    lattice = build_lattice(context_of(TABLE_1), algorithm=algorithm)
    assert (lattice.counts.concepts, lattice.counts.covers) == (11, 18)
    assert lattice.order.intents[lattice.object_concepts[0][0]].tolist() == [1, 2, 4]


@pytest.mark.parametrize("support", [0, 1, 2, 1000])
@pytest.mark.parametrize("corner", CORNERS)
def test_corner_cases(corner, support):
    context = context_of(CORNERS[corner])
    lattice = build_lattice(context, min_support=support)
    check(lattice, support)
    check(build_lattice(context, min_support=support, aoc=True), support, aoc=True)
    for algorithm in ALGORITHMS[1:]:
        assert same_order(build_lattice(context, min_support=support, algorithm=algorithm).order, lattice.order)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("shape", [(12, 9), (140, 8), (9, 140)])
def test_random_contexts(shape, seed):
    context = tangled_context(*shape, seed)
    for support in 0, 2 + seed * shape[0] // 24:
        lattice = build_lattice(context, min_support=support, threads=1 + seed % 3)
        check(lattice, support)
        check(build_lattice(context, min_support=support, aoc=True), support, aoc=True)
        for algorithm in ALGORITHMS[1:]:
            assert same_order(build_lattice(context, min_support=support, algorithm=algorithm).order, lattice.order)


def test_links_of_objects_in_many_blocks():
    check(build_lattice(random_context(2500, 6, 0.4), min_support=150, threads=3), 150)


@pytest.mark.parametrize("levels", [0, 1, 3, 200])
def test_majority_labels(levels):
    context = tangled_context(200, 7, seed=levels)
    labels = np.random.default_rng(0).integers(-1, levels, 200)
    lattice = build_lattice(context, labels=Sets.of([each] if each >= 0 else [] for each in labels))
    rows = naive.rows_of(context)
    expected = [naive.majority(naive.extent(rows, intent), labels) for intent in lattice.order.intents.lists()]
    assert list(map(tuple, lattice.majority.tolist())) == expected


def test_the_order_of_rows_changes_nothing():
    crosses = np.random.default_rng(0).random((30, 12)) < 0.5
    first, second = build_lattice(context_of(crosses)), build_lattice(context_of(crosses[::-1]))
    assert same_order(first.order, second.order)
    assert (first.ids, first.labels) == (second.ids, second.labels)
    assert first.ids == [id_of("\n".join(sorted(names))) for names in first.intents.lists(first.attributes)]
    assert first.names_at(range(0, len(first.ids), 7)) == (first.ids[::7], first.labels[::7])
    assert len(set(first.ids)) == len(set(first.labels)) == first.counts.concepts
