"""SKOS from a stored lattice: `ontostore export` against filling an rdflib `Graph` with the same triples and
serialising it as N-Triples, which is rdflib's fastest syntax. Each is a process of its own, timed once from start to
end, so both include reading the version from the embedded store.
"""

import sys
import tempfile
from pathlib import Path

import numpy as np

import ontostore
from benchmarks.measure import duration, run_process, table

_COMMAND = "from ontostore.cli import main; main()"
_GRAPH = """
import os, ontostore
graph = ontostore.connect().get("lattice").to_rdflib("skos")
graph.serialize("graph.nt", format="nt", encoding="utf-8")
print(len(graph), flush=True)
os._exit(0)  # Freeing the graph is not held against it.
"""


def run(data: Path | None) -> str:
    source = data / "transactions" / "mushroom.dat" if data else np.random.default_rng(0).random((400, 30)) < 0.35
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        place = {"cwd": folder, "env": {"ONTOSTORE_STORE": str(folder / "store")}}
        with ontostore.connect(folder / "store") as store:
            concepts = store.save("lattice", ontostore.build(source)).counts.concepts
        graph = run_process([sys.executable, "-c", _GRAPH], **place)
        timed = {"rdflib `Graph`, `.nt`": (graph, "graph.nt")}
        for extension in ("nt", "ttl", "rdf", "jsonld"):
            words = ["export", "lattice", "--as", "skos", "-o", f"out.{extension}"]
            timed[f"`export`, `.{extension}`"] = (
                run_process([sys.executable, "-c", _COMMAND, *words], **place),
                words[-1],
            )
        with (folder / "out.nt").open("rb") as lines:
            assert sum(1 for _ in lines) == int(graph.output)
        rows = [
            [
                way,
                duration(done.seconds),
                graph.seconds / done.seconds,
                round(done.peak_mb),
                round((folder / file).stat().st_size / 1e6),
            ]
            for way, (done, file) in timed.items()
        ]
    heading = f"{'Mushroom' if data else 'A random context'}: {concepts:,} concepts, {int(graph.output):,} triples."
    return f"{heading}\n\n{table(['way', 'time', 'times as fast', 'peak memory, MB', 'file, MB'], rows)}"
