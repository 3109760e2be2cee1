"""Contexts for the tests, and the check of a lattice against the definitions."""

import numpy as np

from ontostore.kinds.lattice.model import Lattice
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.order import Order
from ontostore.model.sets import Sets
from tests import naive


def context_of(matrix) -> Context:
    crosses = np.asarray(matrix, bool)
    return Context(Objects.counted(len(crosses)), [f"a{i}" for i in range(crosses.shape[1])], Sets.from_dense(crosses))


def random_context(objects: int, attributes: int, density: float, seed: int = 0) -> Context:
    return context_of(np.random.default_rng(seed).random((objects, attributes)) < density)


def tangled_context(objects: int, attributes: int, seed: int) -> Context:
    """Uneven columns, some repeated, some implied by others; and repeated rows."""
    random = np.random.default_rng(seed)
    base = random.random((objects, attributes)) < random.random(attributes) ** random.choice([0.5, 1, 3])
    first, second = random.integers(attributes, size=(2, attributes))
    mixed = np.choose(random.integers(4, size=attributes), [base, base[:, first], base & base[:, second], base])
    return context_of(mixed[random.integers(objects, size=objects)])


def same_order(first: Order, second: Order) -> bool:
    return first.intents == second.intents and first.parents == second.parents and (first.sizes == second.sizes).all()


def check(lattice: Lattice, support: int = 0, aoc: bool = False) -> None:
    rows, width, order = naive.rows_of(lattice.context), len(lattice.context.attributes), lattice.order
    family = naive.kept(rows, width, support, aoc)
    intents = [frozenset(members) for members in order.intents.lists()]
    assert len(intents) == len(family) and set(intents) == family
    extents = [naive.extent(rows, intent) for intent in intents]
    assert order.sizes.tolist() == [len(extent) for extent in extents] == sorted(order.sizes.tolist(), reverse=True)
    pairs = [(intents[child], intents[parent]) for child, above in enumerate(order.parents) for parent in above]
    assert set(pairs) == naive.covers(family)
    for sets in order.intents, order.parents, lattice.object_concepts, lattice.generators:
        assert sets == Sets.of(sets.lists()) and (sets.offsets.dtype, sets.members.dtype) == (np.int64, np.int32)

    for row, links in zip(rows, lattice.object_concepts, strict=True):
        assert {intents[concept] for concept in links} == naive.most_specific(family, row)
    columns = [naive.extent(rows, [attribute]) for attribute in range(width)]
    assert lattice.attribute_concepts.tolist() == [extents.index(c) if c in extents else -1 for c in columns]
    for name, extent in zip(lattice.generators.lists(), extents, strict=True):
        assert naive.extent(rows, name) == extent
        if extent in columns:
            assert name == [attribute for attribute in range(width) if columns[attribute] == extent][:3]
        else:
            assert all(naive.extent(rows, set(name) - {attribute}) != extent for attribute in name)
