"""The compose file, as Compose itself reads it, and the tests' own container. This needs no Docker engine."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from unittest.mock import MagicMock

import pytest
import yaml
from docker.utils import convert_port_bindings

from tests.neo4j_server import ContainerServer, free_port

FILE = Path(__file__).parent.parent / "docker-compose.yml"


def config(*options, **variables):
    plugin = (
        shutil.which("docker") and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode
    )
    if not plugin and not shutil.which("docker-compose"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Docker Compose is not installed")
    command = ["docker", "compose"] if plugin else ["docker-compose"]
    return subprocess.run(
        [*command, "-f", FILE, *options, "config"], env=os.environ | variables, capture_output=True, text=True
    )


def test_neo4j_listens_on_loopback_with_the_users_password():
    service = yaml.safe_load(config(NEO4J_PASSWORD="chosen-by-me").stdout)["services"]["neo4j"]
    assert service["environment"]["INITIAL_PASSWORD"] == "chosen-by-me"
    assert ["127.0.0.1" in str(port) for port in service["ports"]] == [True, True]


@pytest.mark.parametrize("password", ["-starts-with-a-dash", "a/slash and $HOME 'quoted'"])
def test_any_password_reaches_neo4j_as_it_is(password, tmp_path):
    service = yaml.safe_load(config(NEO4J_PASSWORD=password).stdout)["services"]["neo4j"]
    for program in ("neo4j-admin", "neo4j"):
        (tmp_path / program).write_text('#!/bin/sh\nprintf "%s\\n" "$@"\n')
        (tmp_path / program).chmod(0o755)
    # `config` prints each dollar sign doubled.
    command = [word.replace("$$", "$") for word in service["command"]]
    environment = {key: value.replace("$$", "$") for key, value in service["environment"].items()}
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    heard = subprocess.run(command, env=environment | path, capture_output=True, text=True, check=True).stdout
    assert heard.splitlines() == ["dbms", "set-initial-password", "--", password, "console"]


def test_the_tests_container_is_bound_to_loopback(monkeypatch, tmp_path):
    client = MagicMock()
    monkeypatch.setattr("docker.from_env", MagicMock())
    monkeypatch.setattr("testcontainers.core.container.DockerClient", lambda **settings: client)
    monkeypatch.setattr("testcontainers.core.container.Reaper", MagicMock())
    monkeypatch.setattr("testcontainers.community.neo4j.Neo4jContainer._connect", lambda container: None)
    server = ContainerServer(tmp_path)
    server.start({})
    assert convert_port_bindings(client.create.call_args.kwargs["ports"]) == {
        "7687/tcp": [{"HostIp": "127.0.0.1", "HostPort": str(server.port)}]
    }


def test_there_is_no_default_password():
    refused = config(NEO4J_PASSWORD="")
    assert refused.returncode != 0
    assert "Set NEO4J_PASSWORD" in refused.stderr


def test_the_explorer_of_the_profile_starts_and_passes_the_images_check(tmp_path):
    """The image's own words, with loopback and a free port in the place of the container's."""
    secret = "sixteen-characters"
    found = yaml.safe_load(config("--profile", "explorer", NEO4J_PASSWORD="chosen", ONTOSTORE_SECRET=secret).stdout)
    service, image, port = found["services"]["explorer"], FILE.with_name("Dockerfile").read_text(), str(free_port())
    assert ["127.0.0.1" in str(each) for each in service["ports"]] == [True]
    assert service["environment"] == {
        "ONTOSTORE_STORE": "bolt://neo4j:7687",
        "NEO4J_PASSWORD": "chosen",
        "ONTOSTORE_SECRET": secret,
    }
    check, usual = (json.loads(each.replace("8000", port)) for each in re.findall(r"CMD (\[.*\])", image))
    words = [each.replace("8000", port).replace("0.0.0.0", "127.0.0.1") for each in service["command"]]
    assert words == [each.replace("0.0.0.0", "127.0.0.1") for each in (*usual, "--edit")]

    def status():
        return subprocess.run([sys.executable, *check[1:]], capture_output=True).returncode

    assert status() == 1
    command, environment = [sys.executable, "-m", "ontostore", *words], os.environ | {"ONTOSTORE_SECRET": secret}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE) as server:
        try:
            server.stderr.readline()
            assert status() == 0
        finally:
            server.terminate()
