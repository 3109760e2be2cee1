"""The numbered schema files, and how a store's record of them is compared with this release."""

import hashlib
import re
from functools import cache
from pathlib import Path

from msgspec import Struct

from ontostore.errors import StoreError


class Applied(Struct, frozen=True):
    """A store's record of one migration."""

    name: str
    checksum: str


class Migration(Struct, frozen=True):
    record: Applied
    statements: tuple[str, ...]


@cache
def migrations_for(engine: str) -> tuple[Migration, ...]:
    package = Path(__file__).parent.parent
    # A wheel has the folder inside the package; a checkout has it beside.
    folder = package / "migrations" if (package / "migrations").is_dir() else package.parent / "migrations"
    return tuple(_read(path) for path in sorted((folder / engine).glob("*.cypher")))


def _read(path: Path) -> Migration:
    text = re.sub(r"(?m)^\s*//.*$", "", path.read_text(encoding="utf-8"))
    statements = tuple(" ".join(part.split()) for part in text.split(";") if part.strip())
    # Comments and line ends stay out of the checksum, so a checkout on Windows agrees.
    return Migration(Applied(path.stem, hashlib.sha256(";".join(statements).encode()).hexdigest()), statements)


def pending(known: tuple[Migration, ...], applied: list[Applied]) -> tuple[Migration, ...]:
    """The migrations that a store still needs. A store that this release cannot understand is refused."""
    if len(applied) > len(known):
        raise StoreError(
            f"This store was written by a newer release of ontostore (it has migration {applied[-1].name}), "
            "and was left untouched. Upgrade ontostore."
        )
    for migration, record in zip(known, applied, strict=False):
        if migration.record != record:
            raise StoreError(
                f"The store's migration {record.name} has another checksum than this release's, so the store was "
                "left untouched. Use the release that wrote it, or restore a dump into a new store."
            )
    return known[len(applied) :]
