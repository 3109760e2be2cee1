"""The concept lattice of a context."""

from heapq import heappop, heappush
from math import ceil

import numpy as np

from ontostore.errors import TooLargeError
from ontostore.model.context import Context
from ontostore.model.lattice import Lattice, Order, Pruning
from ontostore.model.sets import Array, Sets


def build_lattice(
    context: Context,
    *,
    algorithm: str = "auto",
    min_support: int | str | None = None,
    max_concepts: int | None = None,
    threads: int | None = None,
    aoc: bool = False,
    fit: bool = False,
    labels: Array | None = None,
) -> Lattice:
    count = len(context.objects)
    percent = float(min_support[:-1]) if isinstance(min_support, str) and min_support.endswith("%") else None
    support = int(min_support or 0) if percent is None else ceil(percent * count / 100)
    automatic = fit and min_support is None and max_concepts is None
    limit = max_concepts or (50_000 if automatic else 1_000_000)
    columns = [context.extent_bits([a]) for a in range(len(context.attributes))]
    top = context.extent_bits([])
    heap, above = [(-count, top)], {top: []}
    found: list[tuple[int, list[int]]] = []
    raised = False
    while heap:
        extent = heappop(heap)[1]
        if len(found) == limit:
            support, raised = extent.bit_count() + 1, True
            if not automatic:
                raise TooLargeError(f"The lattice has more than {limit:,} concepts. Try --min-support {support}.")
            found = [concept for concept in found if concept[0].bit_count() >= support]
            break
        meets = [extent & column for column in columns]
        found.append((extent, [a for a, meet in enumerate(meets) if meet == extent]))
        for meet in set(meets) - {extent}:
            if meet.bit_count() >= support:
                if meet not in above:
                    above[meet] = []
                    heappush(heap, (-meet.bit_count(), meet))
                above[meet].append(extent)
    found.sort(key=lambda concept: (-concept[0].bit_count(), concept[1]))
    number = {extent: index for index, (extent, _) in enumerate(found)}
    parents, generators = [], []
    own = [extent for extent, _ in found]
    for extent, intent in found:
        covers = [e for e in above[extent] if not any(e != other and e & other == other for other in above[extent])]
        parents.append([number[e] for e in covers])
        for cover in covers:
            own[number[cover]] &= ~extent
        name = [a for a in intent if columns[a] == extent][:3]
        if not name:
            name = sorted(intent, key=lambda a: -columns[a].bit_count())
            for attribute in list(name):
                if context.extent_bits(a for a in name if a != attribute) == extent:
                    name.remove(attribute)
        generators.append(name)
    links: list[list[int]] = [[] for _ in range(count)]
    for concept, bits in enumerate(own):
        while bits:
            links[bits.bit_length() - 1].append(concept)
            bits ^= 1 << bits.bit_length() - 1
    majority = None
    if labels is not None:
        tallies = [np.bincount(labels[context.extent(intent)] + 1, minlength=2)[1:] for _, intent in found]
        majority = np.array([(t.argmax() if t.any() else -1, t.max()) for t in tallies], np.int32)
    sizes = np.array([extent.bit_count() for extent, _ in found], np.int32)
    return Lattice(
        context,
        Order(Sets.of(intent for _, intent in found), sizes, Sets.of(parents)),
        Sets.of(links),
        np.array([number.get(column, -1) for column in columns], np.int32),
        Sets.of(generators),
        Pruning(support, percent, raised),
        majority=majority,
    )
