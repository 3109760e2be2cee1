"""The explorer's requests on a lattice of 41 concepts and on a large one, from a client on the same machine to
`ontostore serve` on the embedded engine. Opening is the requests of a first page, one after another. The first
opening of a version also reads its arrays and opens its graph; every other figure is the median of nine. Then 16
clients at once repeat all the requests, and each answer is compared with the one that a single client got.
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import httpx
import numpy as np

import ontostore
from benchmarks.measure import best_time, duration, table

ANIMALS = Path(__file__).parent.parent / "examples" / "animals.csv"
CLIENTS = 16
REPEATS = 9
_UNUSED_TLS = httpx.create_ssl_context()  # A client that made its own would spend longer on it than on its requests.

Request = tuple[str, dict | None]  # a path, and the body if it is a POST


@contextmanager
def serving(location: str, *options: str) -> Iterator[str]:
    command = [sys.executable, "-m", "ontostore", "serve", "--port", "0", "--store", location, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield re.findall(r"http://[\d.:]+", server.stderr.readline())[0]
        finally:
            server.terminate()


def ask(url: str, requests: list[Request]) -> list[bytes]:
    with httpx.Client(base_url=url, timeout=120, trust_env=False, verify=_UNUSED_TLS) as client:
        sent = (client.post(path, json=body) if body else client.get(path) for path, body in requests)
        return [response.raise_for_status().content for response in sent]


def timed(url: str, requests: list[Request]) -> float:
    return best_time(lambda: ask(url, requests), 1).seconds


def actions(stored) -> dict[str, list[list[Request]]]:
    """For each thing that a user does, nine instances of the requests that it takes."""
    path, rng = f"/ontologies/{stored.reference}", np.random.default_rng(0)
    top, *others = stored.curated.concepts_at(
        [0, *(1 + rng.permutation(stored.counts.concepts - 2)[:REPEATS])]
    ).values()

    def page(id: str, diagram: str) -> list[Request]:
        parts = ["", f"/concepts/{id}", f"/concepts/{id}/members", f"/tree?to={id}", f"/{diagram}"]
        return [("/about", None), ("/ontologies", None), *((path + part, None) for part in parts)]

    return {
        "open": [page(top.id, "diagram")] * REPEATS,
        "follow a link to a concept": [page(each.id, f"diagram?around={each.id}") for each in others],
        "search": [[(f"{path}/search?text={each.intent[-1]}", None)] for each in others],
        "classify": [[(f"{path}/classify", {"has": each.intent})] for each in others],
        "a concept as Turtle": [[(f"{path}/concepts/{each.id}?as=ttl", None)] for each in others],
    }


def measured(location: str, plans: dict[str, dict[str, list[list[Request]]]]) -> str:
    small, large = "animals", next(reversed(plans))
    with serving(location) as url:
        ask(url, [request for each in plans["warm-up"].values() for request in each[0]])
        times = {"open for the first time": [timed(url, plans[name]["open"][0]) for name in (small, large)]}
        for action in plans[small]:
            times[action] = [
                median(timed(url, requests) for requests in plans[name][action]) for name in (small, large)
            ]
        mixed = [
            request
            for name in (small, large)
            for each in plans[name].values()
            for requests in each[:2]
            for request in requests
        ]
        expected = ask(url, mixed)
        start = time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as clients:
            answers = list(clients.map(lambda first: ask(url, mixed[first:] + mixed[:first]), range(CLIENTS)))
        seconds = time.perf_counter() - start
    wrong = sum(
        got != wanted
        for first, own in enumerate(answers)
        for got, wanted in zip(own, expected[first:] + expected[:first], strict=True)
    )
    rows = [[action, duration(few), duration(many), many / few] for action, (few, many) in times.items()]
    return (
        f"{table(['action', small, large, 'ratio'], rows)}\n\n"
        f"{CLIENTS} clients made {CLIENTS * len(mixed):,} requests in {duration(seconds)}, "
        f"with no error and {wrong} wrong answers."
    )


def run(data: Path | None) -> str:
    sources = {"warm-up": np.eye(10, dtype=bool), "animals": ANIMALS}
    if data:
        sources["mushroom"] = data / "transactions" / "mushroom.dat"
    else:
        sources["random"] = np.random.default_rng(0).random((300, 30)) < 0.4
    with tempfile.TemporaryDirectory() as folder:
        with ontostore.connect(folder) as store:
            plans = {name: actions(store.save(name, ontostore.build(source))) for name, source in sources.items()}
        return measured(folder, plans)
