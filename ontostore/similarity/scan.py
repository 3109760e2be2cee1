"""The search for the nearest points as a kernel. It adds the terms as `Targets.sums` does, to the same bits."""

import numpy as np

from ontostore.kernels import lean_kernel
from ontostore.kernels.words import advanced, pointer
from ontostore.model.sets import Array

BLOCK = 512  # points, whose values stay in the processor's cache while every row meets them


@lean_kernel
def scan(
    counters: Array,
    crossed: Array,
    rows: Array,
    values: Array,
    places: Array,
    unequal: Array,
    if_missing: Array,
    numbers: Array,
    found: Array,
    sums: Array,
    bits: Array,
) -> None:
    """Fill each row of `found` with ascending keys. `bits` is the memory of `sums`, as integers.

    `crossed` has the sums over the crosses, if there are any, and `places` lists the other features. For each of those,
    `unequal` is what another category counts as, or 0 for a number.
    """
    total, last = pointer(sums), found.shape[1] - 1
    for start in range(0, values.shape[1], BLOCK):
        width = min(BLOCK, values.shape[1] - start)
        for row in range(len(found)):
            for point in range(width):
                total[point] = 0
            for point in range(width if len(crossed) else 0):
                total[point] = crossed[row, start + point]
            for feature, place in enumerate(places):
                own, weight, gap = rows[place, row], unequal[feature], if_missing[feature]
                others = advanced(pointer(values), place * values.shape[1] + start)
                if np.isnan(own):
                    continue
                if weight:
                    for point in range(width):
                        other = others[point]
                        total[point] += gap if other != other else weight if other != own else np.float32(0)
                else:
                    for point in range(width):
                        other = others[point]
                        total[point] += gap if other != other else abs(own - other)
            best = advanced(pointer(found), row * (last + 1))
            bar = best[last] >> 32
            for point in range(width):
                if bits[point] > bar:
                    continue
                key = np.int64(bits[point]) * (1 << 32) + numbers[start + point]
                if key < best[last]:
                    at = last
                    while at and best[at - 1] > key:
                        best[at] = best[at - 1]
                        at -= 1
                    best[at] = key
                    bar = best[last] >> 32
