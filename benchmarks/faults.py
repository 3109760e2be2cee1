"""A hundred writers on each engine, each killed with SIGKILL at a random moment of a build, an add, a restore or a
drop. After each kill every earlier version must be unchanged and pass `check`, the write must have taken effect wholly
or not at all, and later writes must clear the remains. The run stops at the first loss.
"""

import os
import tempfile
from pathlib import Path

from benchmarks.measure import table
from tests.neo4j_server import start_server
from tests.store.faults import kill_run

KILLS = 100


def run(data: Path | None) -> str:
    rows = []
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        server = start_server(folder / "neo4j")
        os.environ["NEO4J_PASSWORD"] = server.password
        try:
            for engine, location in (("embedded", str(folder / "store")), ("Neo4j", server.url)):
                outcomes = kill_run(location, "faults", KILLS, folder, server)
                counts = [
                    sum(count for outcome, count in outcomes.items() if word in outcome)
                    for word in ("took effect", "no effect", "remains")
                ]
                rows.append([engine, outcomes.total(), *counts])
        finally:
            server.stop()
    return table(["engine", "kills with nothing lost", "took effect", "had no effect", "left remains to clear"], rows)
