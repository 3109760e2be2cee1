"""A real PostgreSQL server for the tests, on loopback."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.neo4j_server import NoServerError, free_port


@contextmanager
def postgres():
    """Its connection string. The locale knows only ASCII, and the time zone is not UTC: the SQL must need neither."""
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        raise NoServerError("PostgreSQL is not installed")
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # It refuses to run as root.
    port, password = free_port(), secrets.token_hex(12)
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, *options, **more):
            command = [Path(initdb).resolve().with_name(program), "-D", f"{folder}/data", *options]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL, **more)

        Path(folder, "password").write_text(password)
        run(
            "initdb", "-U", "tests", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8", "--locale=C", "--no-sync"
        )
        settings = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off -c jit=off -c timezone=Asia/Kolkata"
        run("pg_ctl", "start", "--wait", "-l", f"{folder}/log", "-o", settings)
        try:
            yield f"host=127.0.0.1 port={port} user=tests password={password} dbname=postgres"
        finally:
            run("pg_ctl", "stop", "--mode=immediate")
