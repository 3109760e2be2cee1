"""A live writer whose sign of life the next writer cannot see, as after a cluster has changed its leader."""

from itertools import count

import pytest

import ontostore
from ontostore import StoreError
from ontostore.store.engines.neo4j.lease import Lease
from tests.store.faults import remains
from tests.store.samples import random_lattice, shape


@pytest.fixture
def hide(neo4j_location, driver, name, monkeypatch):
    """After that batch of a write, end its sign of life, change its lease, and let another writer clear up."""
    commit = Lease.commit_once

    def hide(batch, change):
        batches, hidden = count(), []

        def commit_and_hide(lease, *arguments):
            result = commit(lease, *arguments)
            if next(batches) == batch:
                hidden.append(lease.token)
                lease._held.close()
                driver.execute_query(f"MATCH (lease:OntostoreLease {{token: $token}}) SET {change}", token=lease.token)
                with ontostore.connect(neo4j_location) as other, other._repository.writing():
                    pass
            return result

        monkeypatch.setattr(Lease, "commit_once", commit_and_hide)
        return hidden

    return hide


def test_neo4j_spares_a_writer_that_was_last_seen_on_another_member(neo4j_store, name, hide):
    hidden = hide(1, "lease.member = 'the old leader'")
    assert shape(neo4j_store.save(name, random_lattice(0))) == shape(random_lattice(0))
    assert hidden
    assert neo4j_store.check(name).problems == []


def test_neo4j_a_writer_that_is_taken_for_dead_stores_all_or_nothing(neo4j_store, neo4j_server, name, hide):
    lattice, failures = random_lattice(0), 0
    stored = [neo4j_store.save(name, lattice).reference]
    for batch in count():
        hidden = hide(batch, "lease.member = 'the old leader', lease.used = 0")
        try:
            stored.append(neo4j_store.save(name, lattice).reference)
        except StoreError as error:
            assert "Run it again" in str(error)
            failures += 1
        assert neo4j_store.references(name) == stored
        if not hidden:
            break
    assert failures > 5
    assert neo4j_store.check(name).problems == []
    assert remains(neo4j_store, name, neo4j_server) == []
