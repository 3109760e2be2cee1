"""A real Neo4j server for the tests: in a container where Docker runs, else from Neo4j's own Maven jars."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from pathlib import Path

import neo4j
from filelock import FileLock

# Each release's main class and settings. The second needs Java 21 or later, and reads queries as Cypher 25.
RELEASES = {
    "5.26.30": ("CommunityEntryPoint", {"internal.dbms.bolt.netty_server_shutdown_quiet_period": "0"}),
    "2026.08.1": (
        "Neo4jCommunity",
        {
            "db.query.default_language": "CYPHER_25",
            "dbms.fleet_manager.enabled": "false",
            "server.fleet_discovery.enabled": "false",
        },
    ),
}
VERSION = os.environ.get("ONTOSTORE_TEST_NEO4J_VERSION") or "5.26.30"
MAIN_CLASS, RELEASE_SETTINGS = RELEASES[VERSION]

POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>ontostore.tests</groupId>
  <artifactId>server</artifactId>
  <version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId>
      <artifactId>neo4j</artifactId>
      <version>{VERSION}</version>
    </dependency>
  </dependencies>
</project>
"""


class NoServerError(Exception):
    pass


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, url, password):
        self.url, self.password = url, password

    def driver(self):
        return neo4j.GraphDatabase.driver(self.url, auth=("neo4j", self.password), notifications_min_severity="OFF")

    def cypher(self, query, **parameters):
        """Run a statement behind ontostore's back."""
        with self.driver() as driver, driver.session() as session:
            return session.run(query, parameters).data()

    def wait_until_ready(self):
        deadline = time.monotonic() + 180
        while True:
            try:
                self.cypher("MATCH (n) RETURN count(n)")
                return
            except (neo4j.exceptions.DriverError, neo4j.exceptions.Neo4jError) as error:
                if time.monotonic() > deadline or not self.is_running():
                    raise NoServerError(f"Neo4j did not start: {error}") from error
                time.sleep(0.5)

    def is_running(self):
        return True

    def stop(self):
        pass


class OwnServer(Server):
    """One that the tests started, and so may empty, kill and reconfigure."""

    for_short_runs = False

    def __init__(self):
        self.port, self.settings = free_port(), {}
        super().__init__(f"bolt://127.0.0.1:{self.port}", secrets.token_hex(12))

    def restart(self, **settings):
        """Start again on the same data, after a clean shutdown if it still runs."""
        self.shut_down()
        self.settings = settings
        self.start(settings)
        self.wait_until_ready()


class ContainerServer(OwnServer):
    def __init__(self, home):
        import docker

        super().__init__()
        self._volume = docker.from_env().volumes.create()
        self._container = None

    def start(self, settings):
        from testcontainers.community.neo4j import Neo4jContainer

        container = Neo4jContainer(f"neo4j:{VERSION}-community", password=self.password)
        # `with_bind_ports` takes no address, and would listen on every interface. Docker gets this mapping as it is.
        container.ports = {"7687/tcp": ("127.0.0.1", self.port)}
        container.with_volume_mapping(self._volume.name, "/data", "rw")
        settings = {"server.bolt.advertised_address": f"127.0.0.1:{self.port}", **RELEASE_SETTINGS, **settings}
        for key, value in settings.items():
            container.with_env("NEO4J_" + key.replace("_", "__").replace(".", "_"), str(value))
        self._container = container.start()

    def shut_down(self):
        if self._container:
            self._container.get_wrapped_container().stop(timeout=60)
        self.kill()

    def kill(self):
        if self._container:
            self._container.stop(delete_volume=False)
        self._container = None

    def stop(self):
        self.kill()
        self._volume.remove(force=True)


class JarServer(OwnServer):
    heap = "2g"

    def __init__(self, home):
        super().__init__()
        self._home, self._process = Path(home), None
        java = shutil.which("java", path=os.environ.get("JAVA_HOME") and Path(os.environ["JAVA_HOME"], "bin"))
        if not java:
            raise NoServerError("no Docker engine runs, and Java is not installed")
        self._java = [java, "-cp", str(jars() / "*")]
        self._configure({})
        subprocess.run(
            [*self._java, "org.neo4j.cli.AdminTool", "dbms", "set-initial-password", self.password],
            env=os.environ | {"NEO4J_HOME": str(home)},
            check=True,
            capture_output=True,
        )

    def _configure(self, settings):
        settings = {
            "server.bolt.enabled": "true",
            "server.bolt.listen_address": f"127.0.0.1:{self.port}",
            "server.bolt.advertised_address": f"127.0.0.1:{self.port}",
            "server.http.enabled": "false",
            "server.memory.pagecache.size": "1g",
            "dbms.security.auth_enabled": "true",
            "dbms.usage_report.enabled": "false",
            "db.tx_log.preallocate": "false",
            # Each test empties the database, and the changed counts would have every query planned again.
            **({"dbms.cypher.min_replan_interval": "1h"} if self.for_short_runs else {}),
            **RELEASE_SETTINGS,
            **settings,
        }
        (self._home / "conf").mkdir(parents=True, exist_ok=True)
        (self._home / "conf/neo4j.conf").write_text("".join(f"{key}={value}\n" for key, value in settings.items()))

    def start(self, settings):
        self._configure(settings)
        opens = [f"--add-opens=java.base/{package}=ALL-UNNAMED" for package in ("java.nio", "java.io", "sun.nio.ch")]
        # In a short run, Java's optimising compiler takes as much processor time as the server's own work.
        # Without it, Java keeps only 48 MB for compiled code, which is too little for Neo4j.
        quick = ["-XX:TieredStopAtLevel=1", "-XX:ReservedCodeCacheSize=256m", "-XX:+UseSerialGC", "-Xms1g"]
        quick += ["-XX:+UnlockDiagnosticVMOptions", "-XX:-BytecodeVerificationRemote"]  # of 20,000 classes
        java = [*self._java, f"-Xmx{self.heap}", *quick * self.for_short_runs, *opens]
        folders = [f"--home-dir={self._home}", f"--config-dir={self._home / 'conf'}"]
        with (self._home / "output.log").open("ab") as log:
            self._process = subprocess.Popen(
                [*java, f"org.neo4j.server.{MAIN_CLASS}", *folders, "--console-mode"],
                stdout=log,
                stderr=log,
            )

    def is_running(self):
        return self._process.poll() is None

    def shut_down(self):
        self._process.terminate()
        self._process.wait()

    def kill(self):
        if self._process:
            self._process.kill()
            self._process.wait()

    stop = kill


def jars():
    cache = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache"), "ontostore-tests", f"neo4j-{VERSION}")
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / "lock"):  # Several test processes may start at once.
        if not (cache / "jars").is_dir():
            maven = shutil.which("mvn")
            if not maven:
                raise NoServerError("no Docker engine runs, and Maven is not installed")
            (cache / "pom.xml").write_text(POM)
            command = [
                maven,
                "--batch-mode",
                "--quiet",
                "dependency:copy-dependencies",
                "-DoutputDirectory=downloading",
            ]
            fetched = subprocess.run(command, cwd=cache, capture_output=True, text=True)
            if fetched.returncode:
                raise NoServerError(f"Maven could not fetch Neo4j: {fetched.stdout[-500:]}")
            (cache / "downloading").rename(cache / "jars")
    return cache / "jars"


def _docker_runs():
    import docker

    try:
        return docker.from_env(timeout=5).ping()
    except docker.errors.DockerException:
        return False


def start_server(home, for_short_runs=False):
    """ONTOSTORE_TEST_NEO4J names a running server to use instead. The tests that would disturb it are then skipped."""
    if url := os.environ.get("ONTOSTORE_TEST_NEO4J"):
        return Server(url, os.environ["NEO4J_PASSWORD"])
    server = (ContainerServer if _docker_runs() else JarServer)(home)
    server.for_short_runs = for_short_runs
    try:
        server.start({})
        server.wait_until_ready()
    except BaseException:
        server.stop()
        raise
    return server
