"""The two graph engines. Each is imported only when a store uses it."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from ontostore.store.engines.base import Engine

if TYPE_CHECKING:
    from ontostore.store.engines.neo4j.shared import SharedGraph

DEFAULT_FOLDER = ".ontostore"


def open_engine(
    location: str | os.PathLike[str] | None,
    username: str | None = None,
    password: str | None = None,
    database: str | None = None,
) -> Engine:
    location = location or os.environ.get("ONTOSTORE_STORE") or DEFAULT_FOLDER
    # A mistyped URL must not become a folder, least of all one with a password in its name.
    if re.search(r"://|^(bolt|neo4j)[+\w]*:|^[\w.-]+:\d+/?$|^[^/\\]{2,}:[^/\\]*@", os.fspath(location), re.IGNORECASE):
        from ontostore.store.engines.neo4j.engine import Neo4jEngine
        from ontostore.store.engines.neo4j.server import Server

        return Neo4jEngine(Server(os.fspath(location), username, password, database))

    from ontostore.store.engines.embedded.engine import EmbeddedEngine

    return EmbeddedEngine(Path(location))


def shared_graph(engine: Engine) -> "SharedGraph | None":
    """What an engine can do beyond the others if its graph is the user's too."""
    return getattr(engine, "shared", None)
