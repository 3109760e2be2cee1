"""Replacing a site's folder. Only files that an earlier export wrote there are ever changed or deleted."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ontostore.errors import InputError, OntostoreError
from ontostore.files import locked, replacing

_MANIFEST = ".ontostore-site"  # lists those files
_DRAFT, _LOCK = f"{_MANIFEST}.new", f"{_MANIFEST}.lock"
_OURS = {_MANIFEST, _DRAFT, _LOCK}


@contextmanager
def replacing_site(path: Path) -> Iterator[Callable[[str, bytes], None]]:
    """A function that writes a file by its relative path. If anything fails, the earlier site stays as it was."""
    folder = path.resolve()
    _check(path, folder)
    was_there = folder.exists()
    try:
        folder.mkdir(exist_ok=True)
        with locked(folder / _LOCK, wait=False):
            draft = _Draft(folder / _DRAFT)
            try:
                yield draft.write
                _publish(path, folder, draft)
            finally:
                shutil.rmtree(draft.folder, ignore_errors=True)
                with suppress(OSError):  # Windows removes it on release.
                    (folder / _LOCK).unlink()
    except TimeoutError:
        raise OntostoreError(f"Another export is writing {path}. Wait for it to end.") from None
    except OSError as error:
        raise OntostoreError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        if not was_there:
            with suppress(OSError):  # unless the site is in it
                folder.rmdir()


def _check(path: Path, folder: Path) -> None:
    if not folder.parent.is_dir():
        raise InputError(f"Cannot write {path}: the folder that it is in does not exist. Create that first.")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"Cannot write a site to {path}: that is a file. Name a folder.")
    names = {each.name for each in folder.iterdir()} if folder.exists() else set()
    if any((folder / name).is_symlink() for name in _OURS) or (_MANIFEST not in names and names - _OURS - {".git"}):
        raise InputError(f"{path} is not empty, and is not a site that ontostore wrote. Name a new or an empty folder.")


class _Draft:
    """It lies within the site's folder, so that nothing outside is touched and its files can be renamed into place."""

    def __init__(self, folder: Path) -> None:
        shutil.rmtree(folder, ignore_errors=True)  # of an export that was killed
        self.folder, self.files, self.folders = folder, set[str](), set[str]()

    def write(self, path: str, data: bytes) -> None:
        self._make(path.rpartition("/")[0])
        with open(f"{self.folder}/{path}", "xb", buffering=len(data) + 2) as file:  # noqa: PTH123 (twice as fast)
            file.write(data)
        self.files.add(path)

    def _make(self, folder: str) -> None:
        if folder not in self.folders:
            if folder:
                self._make(folder.rpartition("/")[0])
            os.mkdir(f"{self.folder}/{folder}")  # noqa: PTH102
            self.folders.add(folder)


def _publish(path: Path, folder: Path, draft: _Draft) -> None:
    manifest = folder / _MANIFEST
    listed = set(manifest.read_text("utf-8", "replace").split("\n") if manifest.exists() else ())
    present = dict(_entries(str(folder), ""))
    own = {name for name, entry in present.items() if name in listed and entry.is_file(follow_symlinks=False)}
    for name in sorted(present.keys() - own):
        if name in draft.files or (name in draft.folders and not present[name].is_dir(follow_symlinks=False)):
            raise InputError(
                f"The site needs the place of {path / name}, which ontostore did not write. Move that away."
            )

    def record(files: set[str]) -> None:
        with replacing(manifest) as stream:
            stream.write("".join(f"{name}\n" for name in sorted(files)).encode())

    record(own | draft.files)  # so that the next export can finish, if this one is killed
    for name in own - draft.files:
        (folder / name).unlink()
        with suppress(OSError):  # It stops at the first folder that is not empty, and the site's own never is.
            os.removedirs((folder / name).parent)
    _move(str(draft.folder), str(folder))
    record(draft.files)


def _entries(folder: str, start: str) -> Iterator[tuple[str, os.DirEntry[str]]]:
    """Without following any link."""
    for entry in list(os.scandir(folder)):
        if start or entry.name not in (*_OURS, ".git"):
            yield start + entry.name, entry
            if entry.is_dir(follow_symlinks=False):
                yield from _entries(entry.path, f"{start}{entry.name}/")


def _move(source: str, target: str) -> None:
    """A file at a time where folders exist already, so that a site that is being served never lacks a page."""
    for entry in list(os.scandir(source)):
        place = f"{target}/{entry.name}"
        (_move if entry.is_dir() and os.path.lexists(place) else os.replace)(entry.path, place)
