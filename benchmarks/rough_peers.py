"""What `explaining.py` times of its peers. It runs in their own environment, on arrays in a file, and prints JSON."""

import json
import sys
import time

import numpy as np


def reduct(arrays) -> list[int]:
    from skrough.algorithms.reducts import get_approx_reduct_greedy_heuristic
    from skrough.disorder_measures import conflicts_count

    return list(
        map(int, get_approx_reduct_greedy_heuristic(arrays["x"], arrays["y"], conflicts_count, 0.0, seed=0)[0].attrs)
    )


def margins(arrays) -> list[int]:
    from caspailleur.indices import delta_stability_by_description

    return [delta_stability_by_description(each, arrays["columns"]) for each in arrays["intents"]]


def main() -> None:
    work, arrays = globals()[sys.argv[1]], dict(np.load(sys.argv[2]))
    if "intents" in arrays:
        from bitarray import frozenbitarray

        arrays = {name: [frozenbitarray(line.tolist()) for line in lines] for name, lines in arrays.items()}
    times = []
    for _ in range(3):
        start, found = time.perf_counter(), work(arrays)
        times.append(time.perf_counter() - start)
    print(json.dumps([min(times), found]))


if __name__ == "__main__":
    main()
