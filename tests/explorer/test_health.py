"""`/health`, and what a reader gets while the store is away."""

import threading

import httpx
import pytest

import ontostore
from ontostore.store.engines.neo4j import server
from tests.explorer.conftest import serving
from tests.store.relay import Relay
from tests.store.samples import ANIMALS


@pytest.fixture
def server_options():
    return {"secret": "sixteen-characters"}


def test_it_needs_no_secret_and_no_known_host(client):
    for headers in ({}, {"Host": "pod.invalid:8000"}):
        answer = client.get("/health", headers=headers)
        assert (answer.status_code, answer.json()) == (200, {"status": "ok"})
    assert client.get("/ontologies").status_code == 401


def test_a_damaged_folder_is_unavailable(tmp_path):
    with ontostore.connect(tmp_path / "it") as store, serving(store) as url:
        store.save("animals", ontostore.build(ANIMALS))
        (tmp_path / "it" / "store.json").write_text("{")
        assert httpx.get(f"{url}/health", trust_env=False).status_code == 503


def test_neo4j_goes_away_falls_silent_and_comes_back(neo4j_location, monkeypatch):
    monkeypatch.setattr(server, "PATIENCE_SECONDS", 600)  # so that whatever waits for it cannot pass
    heard = threading.Event()
    with (
        Relay(neo4j_location) as relay,
        ontostore.connect(relay.url) as store,
        serving(store) as url,
        httpx.Client(base_url=url, timeout=30, trust_env=False) as client,
    ):

        def statuses(*paths):
            return [client.get(path).status_code for path in ("/health", *paths)]

        assert statuses("/ontologies") == [200, 200]
        relay.down = True
        relay.cut_all()
        assert statuses("/ontologies") == [503, 503]
        assert client.get("/health").json() == {"status": "unavailable"}
        relay.down, relay.before_login = False, heard.wait
        assert statuses() == [503]
        heard.set()
        assert statuses("/ontologies") == [200, 200]
