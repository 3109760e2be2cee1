"""Recording where an ontology came from."""

import hashlib
import os
from pathlib import Path
from typing import Any

from ontostore.model.names import clean_name
from ontostore.model.version import Origin


def origin_of(source: Any, **fields: Any) -> Origin:
    """A file is recorded by its hash and its name. Its folder is the user's own business."""
    if not isinstance(source, str | os.PathLike) or not Path(source).is_file():
        return Origin(**fields)
    with Path(source).open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    return Origin(file=clean_name(Path(source).name), sha256=digest, **fields)
