"""Real writer processes, and a run that kills them at random moments. benchmarks/faults.py makes the long run."""

import multiprocessing
import os
import random
import signal
import time
from collections import Counter
from pathlib import Path

import numpy as np

import ontostore
from ontostore.progress import listening
from ontostore.store.neutral import segments_in
from tests.store.samples import random_lattice

processes = multiprocessing.get_context("forkserver")
processes.set_forkserver_preload([__name__, "ontostore.api.store", "ladybug", "neo4j"])


def sample(seed, objects=70):
    return random_lattice(seed, objects=objects, attributes=14, density=0.5)


def _write(environment, location, action, name, dump, seed, objects, parent):
    os.environ.update(environment)
    with ontostore.connect(location) as store:
        lattice = sample(seed, objects)

        def stop_once_loading(step, done, total):
            if step == "Storing" and done and not stopped:
                stopped.append(True)
                parent.send("loading")
                os.kill(os.getpid(), signal.SIGSTOP)

        stopped = []
        parent.send("ready")
        try:
            if action == "add":
                store.add(name, np.random.default_rng(seed).random((1, 14)) < 0.5)
            elif action == "drop":
                store.drop(name)
            elif action == "restore":
                store.restore(dump, name=name)
            elif action == "pause":
                with listening(stop_once_loading):
                    store.save(name, lattice)
            else:
                store.save(name, lattice)
            parent.send("done")
        except ontostore.OntostoreError as error:
            parent.send(str(error))


class Writer:
    """A process that has connected and computed, and is now about to write."""

    def __init__(self, location, action, name, seed=0, dump=None, objects=70):
        self._child, parent = processes.Pipe()
        environment = {key: value for key, value in os.environ.items() if key.startswith("NEO4J_")}
        self.process = processes.Process(
            target=_write, args=(environment, location, action, name, dump, seed, objects, parent), daemon=True
        )
        self.process.start()
        parent.close()

    def hear(self):
        assert self._child.poll(120), "the writer hangs"
        return self._child.recv()

    def outcome(self):
        while (word := self.hear()) == "ready":
            pass
        return word

    def resume(self):
        # Until it has really stopped, a SIGCONT is lost.
        while not self._child.poll(0.2):
            os.kill(self.process.pid, signal.SIGCONT)

    def kill(self):
        self.process.kill()
        self.process.join()


def stored_versions(store, prefix):
    return {
        stored.reference: stored.graph.digest
        for listing in store.list()
        if listing.name.startswith(prefix)
        for stored in store.versions(listing.name)
    }


def remains(store, prefix, server):
    """Whatever lies in the store and belongs to no version."""
    names = [listing.name for listing in store.list() if listing.name.startswith(prefix)]
    versions = [stored.graph for name in names for stored in store.versions(name)]
    used = {(each.address.name, digest) for each in versions for digest in segments_in(each.main_copy())}
    if "://" in store.location:
        nodes = server.cypher(
            "MATCH (n) WITH coalesce(n.version, n.of) AS v WHERE v STARTS WITH $p RETURN DISTINCT v", p=prefix
        )
        segments = server.cypher(
            "MATCH (s:OntostoreSegment) WHERE s.ontology STARTS WITH $p RETURN s.ontology, s.hash", p=prefix
        )
        known = {own for each in versions for own in (str(each.address), store._repository.graph_name(each.address))}
        return sorted({row["v"] for row in nodes} - known) + sorted({tuple(row.values()) for row in segments} - used)
    kept = Counter(path.suffix for path in Path(store.location).rglob("*") if path.is_file())
    del kept[".json"], kept[".lock"]
    kept[".zip"] += kept.pop(".gz", 0)
    expected = Counter(dict.fromkeys((".zip", ".graph", ".txt"), len(versions)) | {"": len(used)})
    return sorted((kept - expected).elements())


def kill_run(location, name, kills, folder, server=None, seed=0, objects=70):
    """Kill `kills` writers before they finish, and count what each left. Raises AssertionError if anything is lost."""
    rng = random.Random(seed)
    outcomes = Counter()
    dump = Path(folder) / "sample.dump"
    with ontostore.connect(location) as store:
        store.save(name, sample(0, objects))
        store.dump(name, dump)
        seconds = {}
        round_number = 0
        while outcomes.total() < kills:
            round_number += 1
            action = ("save", "add", "restore", "drop")[round_number % 4]
            target = name if action in ("save", "add") else f"{name}-{round_number}"
            if action == "drop":
                store.save(target, sample(round_number, objects))
            before = stored_versions(store, name)

            writer = Writer(location, action, target, round_number, dump, objects)
            assert writer.hear() == "ready"
            started = time.monotonic()
            # Each action first runs to its end once, to learn how long it takes.
            finished = writer._child.poll(rng.uniform(0, seconds[action]) if action in seconds else 120)
            writer.kill()
            if finished:
                assert writer.hear() == "done"
                seconds[action] = time.monotonic() - started

            left = remains(store, name, server)
            assert store.check(name).problems == []
            # A commit that was on its way may still land, and the server takes a moment to see a writer gone.
            for _ in range(20):
                store.drop(store.save(f"{name}-next", random_lattice(0, objects=3)).reference)
                if not remains(store, name, server):
                    break
            assert not (uncleared := remains(store, name, server)), (action, uncleared)
            after = stored_versions(store, name)
            lost = before.items() - after.items()
            assert {reference for reference, _ in lost} <= ({f"{target}@1"} if action == "drop" else set())
            changed = before.keys() ^ after.keys()
            assert len(changed) == 1 or (not changed and not finished)
            for reference in after.keys() - {f"{name}@1"}:
                assert store.check(reference).problems == []
                store.drop(reference)
            if not finished:
                outcomes["took effect" if changed else "no effect", "remains" if left else "clean"] += 1
    return outcomes
