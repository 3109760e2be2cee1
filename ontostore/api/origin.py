"""Recording which files an ontology came from, and keeping them from being overwritten."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from ontostore.api.cypher import Result
from ontostore.errors import InputError
from ontostore.export.spreadsheet import is_export
from ontostore.model.version import Origin, SizeOptions
from ontostore.text.names import clean_name

_ANY_SIZE = SizeOptions()


def _fingerprint(source: object) -> tuple[str, str] | None:
    """A file is recorded by its name and its hash. Its folder is the user's own business."""
    if not isinstance(source, str | os.PathLike) or not Path(source).is_file():
        return None
    with Path(source).open("rb") as stream:
        return clean_name(Path(source).name), hashlib.file_digest(stream, "sha256").hexdigest()


def origin_of(
    command: str, source: object, *others: object, based_on: tuple[str, ...] = (), size: SizeOptions = _ANY_SIZE
) -> Origin:
    file, digest = _fingerprint(source) or (None, None)
    query = source.query if isinstance(source, Result) else None
    return Origin(command, file, digest, based_on, size, dict(filter(None, map(_fingerprint, others))), query)


def spare_inputs(path: str | os.PathLike[str], origins: Iterable[Origin]) -> None:
    """`export zoo -o zoo.csv` is an easy slip, and the table may have no other copy."""
    if target := _fingerprint(path):
        inputs = [pair for each in origins for pair in [(each.file, each.sha256), *each.other_files.items()]]
        # A table that has been edited since is known by its name alone.
        by_name = Path(path).suffix.lower() == ".csv" and not is_export(Path(path))
        if any(digest == target[1] or (by_name and name == target[0]) for name, digest in inputs):
            raise InputError(f"{path} is a file that the ontology was made from. Give the output another name.")


def spare_source(path: object, source: object) -> None:
    """Nor may an output take the place of the file that is being read."""
    files = [Path(each) for each in (path, source) if isinstance(each, str | os.PathLike) and Path(each).exists()]
    if len(files) == 2 and files[0].samefile(files[1]):
        raise InputError(f"{path} is the input itself, which would be lost. Give the output another name.")
