"""The compose file, as Compose itself reads it. This needs no Docker engine."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

FILE = Path(__file__).parent.parent / "docker-compose.yml"


def config(**variables):
    plugin = (
        shutil.which("docker") and not subprocess.run(["docker", "compose", "version"], capture_output=True).returncode
    )
    if not plugin and not shutil.which("docker-compose"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Docker Compose is not installed")
    command = ["docker", "compose"] if plugin else ["docker-compose"]
    return subprocess.run([*command, "-f", FILE, "config"], env=os.environ | variables, capture_output=True, text=True)


def test_neo4j_listens_on_loopback_with_the_users_password():
    service = yaml.safe_load(config(NEO4J_PASSWORD="chosen-by-me").stdout)["services"]["neo4j"]
    assert service["environment"]["NEO4J_AUTH"] == "neo4j/chosen-by-me"
    assert ["127.0.0.1" in str(port) for port in service["ports"]] == [True, True]


def test_there_is_no_default_password():
    refused = config(NEO4J_PASSWORD="")
    assert refused.returncode != 0
    assert "Set NEO4J_PASSWORD" in refused.stderr
