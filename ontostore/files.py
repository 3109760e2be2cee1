"""Files: writing one so that it appears whole or not at all, locking one, and reading a query from one."""

import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import BinaryIO, TypeVar

from ontostore.errors import InputError, OntostoreError

Result = TypeVar("Result")

# Windows denies replacing a file that someone reads, and reading one that someone replaces.
_PAUSES = [0.001 * 1.2**attempt for attempt in range(40)] if os.name == "nt" else []  # seven seconds in all


def when_free(use_file: Callable[[], Result]) -> Result:
    """Read or replace a file that another process may have open for a moment."""
    for pause in _PAUSES:
        try:
            return use_file()
        except PermissionError:
            time.sleep(pause)
    return use_file()


def sync(path: Path) -> None:
    """Flush a file, or a folder's list of entries, to the disk."""
    if os.name == "nt" and path.is_dir():
        return  # Windows cannot open a folder.
    descriptor = os.open(path, os.O_RDWR if os.name == "nt" else os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A stream that takes the place of `path` on success. On failure the earlier file stays as it was."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: its folder does not exist. Create the folder first.")
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {path}: it is not a regular file. Give a file name.")
    draft = target.with_name(f".ontostore-{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        sync(draft)
        when_free(lambda: draft.replace(target))
        sync(target.parent)
    except OSError as error:
        raise OntostoreError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if draft.exists():
            draft.unlink()


@contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[None]:
    """A lock that the system releases when its holder dies. Without `wait`, a held lock raises TimeoutError."""
    from filelock import FileLock

    with FileLock(path).acquire(blocking=wait, poll_interval=0.01):
        yield


@cache
def query_beside(module_file: str, name: str) -> str:
    """A query from the folder `cypher` beside a module."""
    return (Path(module_file).parent / "cypher" / f"{name}.cypher").read_text(encoding="utf-8")
