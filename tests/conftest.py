import json
import os
import secrets
import signal
from dataclasses import dataclass
from pathlib import Path

import neo4j
import pytest

import ontostore
from ontostore.cli import main
from tests.neo4j_server import NoServerError, OwnServer, start_server

EXAMPLES = Path(__file__).parent.parent / "examples"

# A shell starts a job in the background with Ctrl-C ignored, and the tests that send it would then never end.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Neo4j takes about a minute to warm up, so one process runs all its tests, and those that chill it come last."""
    for item in items:
        if "neo4j_server" in item.fixturenames or "neo4j" in item.name:
            item.add_marker(pytest.mark.xdist_group("neo4j"))
    items.sort(key=lambda item: mark.args[0] if (mark := item.get_closest_marker("chills")) else 0)


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    try:
        server = start_server(tmp_path_factory.mktemp("neo4j"), for_short_runs=True)
    except NoServerError as reason:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"The Neo4j tests have no server: {reason}")
    yield server
    server.stop()


@pytest.fixture
def neo4j_location(neo4j_server, monkeypatch):
    """The URL of a database that is empty, if the server is the tests' own."""
    for variable in ("NEO4J_USERNAME", "NEO4J_DATABASE"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("NEO4J_PASSWORD", neo4j_server.password)
    if isinstance(neo4j_server, OwnServer):
        if neo4j_server.settings:
            neo4j_server.restart()
        neo4j_server.cypher(
            "MATCH (n) WHERE NOT (n:OntostoreMigration OR n:OntostoreLock) "
            "CALL (n) { DETACH DELETE n } IN TRANSACTIONS OF 5000 ROWS"
        )
    return neo4j_server.url


@pytest.fixture
def own_neo4j(neo4j_server, neo4j_location):
    if not isinstance(neo4j_server, OwnServer):
        pytest.skip("This test disturbs the whole server, and ONTOSTORE_TEST_NEO4J names one that is not ours")
    return neo4j_server


@pytest.fixture(params=["embedded", "neo4j"])
def location(request, tmp_path, monkeypatch):
    """A store's folder or URL, on each engine. The command line uses it too."""
    where = str(tmp_path / "store") if request.param == "embedded" else request.getfixturevalue("neo4j_location")
    monkeypatch.setenv("ONTOSTORE_STORE", where)
    return where


@pytest.fixture
def store(location):
    with ontostore.connect(location) as opened:
        yield opened


@pytest.fixture
def neo4j_store(neo4j_location):
    with ontostore.connect(neo4j_location) as opened:
        yield opened


@pytest.fixture
def driver(neo4j_server, neo4j_location):
    """The user's own connection."""
    with neo4j.GraphDatabase.driver(neo4j_location, auth=("neo4j", neo4j_server.password)) as opened:
        yield opened


@pytest.fixture
def name():
    """A name that no store has seen."""
    return f"test-{secrets.token_hex(4)}"


@pytest.fixture(autouse=True)
def _away_from_real_stores(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOSTORE_STORE", str(tmp_path / "store"))
    monkeypatch.setenv("ONTOSTORE_DEBUG", "1")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def run(capsys):
    """Run a command line in this process, and require its exit status. It is embedded unless `location` is used too."""

    def run(*words, status=0):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(word) for word in words])
        outcome = Outcome(stop.value.code or 0, *capsys.readouterr())
        assert outcome.status == status, outcome.err or outcome.out
        return outcome

    return run
