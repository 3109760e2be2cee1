"""Connections to Neo4j that break, are slow, or are inherited by a forked process."""

import subprocess
import sys
from itertools import count

import pytest

import ontostore
from ontostore import StoreError
from ontostore.progress import listening
from ontostore.store.engines.neo4j import server as connection
from tests.store.faults import remains
from tests.store.relay import Relay
from tests.store.samples import ANIMALS, random_lattice, shape, write_context

FATES = ["at once", "late", "never", "hangs"]
PUBLISHING = b'"state":"published","digest"'


@pytest.fixture
def relay(neo4j_location):
    with Relay(neo4j_location) as opened:
        yield opened


@pytest.fixture
def direct(neo4j_location):
    with ontostore.connect(neo4j_location) as store:
        store.migrate()
        yield store


@pytest.mark.parametrize("turn", [0, *(pytest.param(turn, marks=pytest.mark.long) for turn in (1, 2, 3))])
def test_an_add_is_stored_once_whichever_commit_is_cut(relay, direct, neo4j_server, run, name, tmp_path, turn):
    """The four turns together give each commit each fate. In each, the commit that publishes has all four."""
    direct.save(name, ontostore.build(write_context(tmp_path / "first.cxt", {"a": "x", "b": "y"})))
    more = write_context(tmp_path / "more.cxt", {"c": "xy"})
    for number in count(1):
        fate, publishing = FATES[(number + turn) % 4], b'"%d":{"state":"published"' % (number + 1)
        relay.cut_at(max(1, number - 4), fate, after=publishing if number <= 4 else b"")
        run("add", name, more, "--store", relay.url)
        latest = direct.get(name)
        assert (latest.version, latest.counts.objects) == (1 + number, 2 + number)
        assert direct.check(latest.reference).problems == []
        if not relay.has_cut:
            break
    assert number > 14
    assert remains(direct, name, neo4j_server) == []


def test_a_drop_is_completed_whichever_commit_is_cut(relay, direct, neo4j_server, name):
    with ontostore.connect(relay.url) as store:
        for number in count(1):
            direct.save(name, random_lattice(0, objects=2, attributes=2))
            relay.cut_at(number, FATES[number % 3])
            store.drop(name)
            assert name not in [listing.name for listing in direct.list()]
            assert remains(direct, name, neo4j_server) == []
            if not relay.has_cut:
                break
    assert number > 10


@pytest.mark.parametrize("fate", FATES[:3])
def test_a_server_that_stays_away_leaves_the_outcome_open(relay, direct, neo4j_server, name, monkeypatch, fate):
    lattice = random_lattice(0)
    with ontostore.connect(relay.url) as store:
        monkeypatch.setattr(connection, "PATIENCE_SECONDS", 0)
        relay.cut_at(1, fate, after=PUBLISHING, meanwhile=lambda: setattr(relay, "down", True))
        with pytest.raises(StoreError, match="may or may not have been saved"):
            store.save(name, lattice)
    direct.save(name, lattice)
    assert [shape(stored) for stored in direct.versions(name)] == [shape(lattice)] * (1 if fate == "never" else 2)
    assert direct.check(name).problems == []
    assert remains(direct, name, neo4j_server) == []


def test_an_add_succeeds_if_the_server_goes_away_after_publishing(relay, direct, run, name, monkeypatch):
    def go_away():
        relay.down = True
        monkeypatch.setattr(connection, "PATIENCE_SECONDS", 0)

    direct.save(name, ontostore.build(ANIMALS))
    relay.cut_at(2, after=b'"2":{"state":"published"', meanwhile=go_away)
    run("add", name, ANIMALS, "--store", relay.url)
    assert relay.has_cut
    assert direct.get(name).counts.objects == 28


def test_a_commit_that_landed_is_recognised_after_another_writers_change(relay, direct, name):
    relay.cut_at(1, "at once", after=PUBLISHING, meanwhile=lambda: direct.save(name, random_lattice(1)))
    with ontostore.connect(relay.url) as store:
        assert store.save(name, random_lattice(0)).version == 1
    assert direct.references(name) == [f"{name}@1", f"{name}@2"]
    assert direct.check(name).problems == []


def test_a_commit_that_was_lost_does_not_undo_another_writers_change(relay, direct, neo4j_server, name):
    relay.cut_at(1, "never", after=PUBLISHING, meanwhile=lambda: direct.save(name, random_lattice(1)))
    with ontostore.connect(relay.url) as store, pytest.raises(StoreError, match="Run it again"):
        store.save(name, random_lattice(0))
    assert direct.references(name) == [f"{name}@2"]
    assert remains(direct, name, neo4j_server) == []


def test_a_writer_is_not_taken_for_dead_once_it_has_reconnected(relay, direct, name):
    steps_since_cut = []

    def write_beside_it(step, done, total):
        if relay.has_cut and done:
            steps_since_cut.append(done)
            if len(steps_since_cut) == 2:
                direct.save(f"{name}-other", random_lattice(1))

    relay.cut_at(1, after=b"CREATE (n:")
    with ontostore.connect(relay.url) as store, listening(write_beside_it):
        store.save(name, random_lattice(0))
    assert direct.check(name).problems == direct.check(f"{name}-other").problems == []


def test_a_server_that_is_slow_to_log_in_gets_time(neo4j_location, monkeypatch):
    monkeypatch.setattr(connection, "_HANDSHAKE_SECONDS", 1)
    for scheme in ("bolt", "neo4j"):
        with (
            Relay(neo4j_location, login_seconds=1.2) as slow,
            ontostore.connect(slow.url.replace("bolt", scheme)) as store,
        ):
            assert isinstance(store.list(), list)


FORKING = """
import gc, multiprocessing, os, pickle, sys
import ontostore

password = os.environ.pop("NEO4J_PASSWORD")
store = ontostore.connect(sys.argv[1], password=password)
stored = store.save(sys.argv[2], ontostore.build(sys.argv[3]))
CONNECTION = "SHOW TRANSACTIONS YIELD connectionId, currentQuery WHERE currentQuery CONTAINS $mark RETURN connectionId"

def connection():
    return store._repository.engine._server.read(CONNECTION, mark="CONTAINS $mark")

def members(attribute):
    return stored.find({attribute}).members

attributes = list(stored.attributes) * 3
expected, before = [members(each) for each in attributes], connection()
with multiprocessing.get_context("fork").Pool(3) as pool:
    assert pool.map(members, attributes, chunksize=1) == expected
    assert pool.apply(stored.classify, [{"flies"}]) == stored.classify({"flies"})
for leave in (gc.collect, store.close, lambda: members("flies")):
    if not os.fork():
        leave()
        sys.exit()
    assert os.wait()[1] == 0
assert [members(each) for each in attributes] == expected
assert connection() == before != []

copy = pickle.dumps(stored)
assert password.encode() not in copy
store.close()
os.environ["NEO4J_PASSWORD"] = password
assert pickle.loads(copy).find({attributes[0]}).members == expected[0]
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no fork")
def test_forked_children_get_answers_and_leave_the_parents_connection_alone(neo4j_location, name):
    script = [sys.executable, "-c", FORKING, neo4j_location, name, ANIMALS]
    outcome = subprocess.run(script, capture_output=True, text=True, timeout=120)
    assert outcome.returncode == 0, outcome.stderr
