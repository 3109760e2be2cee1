"""A dump: the neutral copies of an ontology's versions, and a manifest. docs/format.md specifies it."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ontostore.errors import InputError, option
from ontostore.files import replacing
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.curation import Curation, Described, Placed, Record, Worded
from ontostore.model.history import Logged, Release
from ontostore.model.objects import Used
from ontostore.model.version import Header, StoredQuery, checked_name, split_reference
from ontostore.store import neutral
from ontostore.store.catalogue import Catalogue, Format1Names, Slot, log_of_format_1, untraced
from ontostore.store.history import check_releasable
from ontostore.store.publishing import check_free, publish_version
from ontostore.store.repository import Repository
from ontostore.store.soundness import flaws_of
from ontostore.store.version import Version

FORMAT = 3

_MANIFEST = "manifest.json"


class _Format(Struct):
    ontostore_format: int


class _Listed(Struct, omit_defaults=True):
    sha256: str
    names: Format1Names = {}


class _Manifest(_Format):
    name: str
    versions: dict[int, _Listed]
    dropped: dict[int, str]  # numbers that must not be used again, with the hashes that they had
    log: list[Record] = []
    query: StoredQuery | None = None
    used: Used = Used()
    changes: list[Logged] = []
    releases: dict[int, Release] = {}


def write_dump(repository: Repository, reference: str, path: str | os.PathLike[str]) -> list[int]:
    catalogue, numbers = repository.resolve(reference)
    versions = [repository.version(catalogue, number) for number in numbers]
    whole = split_reference(reference)[1] is None
    log = [record for record in catalogue.log if record.since <= numbers[-1]]
    manifest = _Manifest(
        FORMAT,
        catalogue.name,
        {number: _Listed(each.digest) for number, each in zip(numbers, versions, strict=True)},
        {
            number: slot.digest
            for number, slot in catalogue.slots.items()
            if whole and slot.digest and number not in numbers
        },
        log if whole else _in_force(log, versions[0]),
        catalogue.query_at(numbers[-1]),
        catalogue.used if whole else versions[0].model.objects.used_after(catalogue.used),
        catalogue.changes if whole else _without_history(catalogue.changes, numbers[0]),
        {number: each for number, each in catalogue.releases.items() if whole or number in numbers},
    )

    def members() -> Iterator[tuple[str, bytes]]:
        yield (
            _MANIFEST,
            msgspec.json.format(msgspec.json.encode(msgspec.to_builtins(manifest, str_keys=True), order="sorted")),
        )
        written: set[str] = set()
        for version in versions:
            yield f"{version.address.number}.zip", (main := version.main_copy())
            read = version.segments(new := [each for each in neutral.segments_in(main) if each not in written])
            yield from ((f"segments/{digest}", read(digest)) for digest in new)
            written.update(new)

    with replacing(path) as stream:
        neutral.write_zip(stream, members())
    return numbers


def _without_history(changes: list[Logged], version: int) -> list[Logged]:
    """Those that made a version what it is, and so give it its IRI. They do not say what was replaced."""
    made = next((each.number for each in changes if each.made_version and each.version == version), 0)
    return [
        replace(each, edits=[], traced=False, message=each.message if each.made_version or each.tag else None)
        for each in changes
        if each.number >= made and each.version <= version
    ]


def _in_force(log: list[Record], version: Version) -> list[Record]:
    """A version's log without the texts that were replaced or erased. That they were erased stays on record."""
    curated = Curated(version.model, Curation.at(log, version.address.number))
    living = {term.key for term in curated.curation.terms}
    last: dict[object, Record] = {}
    for place, record in enumerate(sorted(log, key=lambda each: each.since)):
        if isinstance(record, Worded):
            last[record.term, record.field, record.lang] = record
        elif isinstance(record, Described):
            last[record.field] = record
        elif isinstance(record, Placed):
            last |= {place: record} if record.term in living else {}  # All stay, as they tell which term is older.
        elif record.label and (numbers := curated.starting_with(record.concept)):
            # The concept is back, and the label that it had then may have been erased.
            last[record.concept] = replace(record, label=curated.concept_at(numbers[0]).label)
        else:
            last[record.concept] = record
    return list(last.values())


class _Dump:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._path = Path(path)
        data = self._member(_MANIFEST)
        try:
            number = msgspec.json.decode(data, type=_Format).ontostore_format
            if number > FORMAT:
                raise InputError(f"{path} has format {number}, from a newer release of ontostore. Upgrade ontostore.")
            self.manifest = msgspec.json.decode(data, type=_Manifest)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise self._damaged(str(error)) from None
        if not self.manifest.versions or min(self.manifest.versions.keys() | self.manifest.dropped.keys()) < 1:
            raise self._damaged("its manifest lists no proper versions")

    def _damaged(self, cause: str) -> InputError:
        return InputError(f"{self._path} is damaged, or is not a dump ({cause}). Make one with `ontostore dump`.")

    def _member(self, name: str) -> bytes:
        return self._members([name])[0]

    def _members(self, names: list[str]) -> list[bytes]:
        try:
            with self._path.open("rb") as stream:
                return list(map(neutral.open_zip(stream).read, names))
        except OSError as error:
            raise InputError(f"Cannot read {self._path}: {error.strerror or error}.") from None
        except neutral.UNREADABLE as error:
            raise self._damaged(str(error).strip('"')) from None

    def version(self, number: int) -> tuple[Header, Hierarchy, neutral.Copy]:
        def checked(data: bytes, digest: str) -> bytes:
            if neutral.digest_of(data) != digest:
                raise self._damaged(f"the hash of version {number} differs")
            return data

        main = checked(self._member(f"{number}.zip"), self.manifest.versions[number].sha256)
        try:
            digests = neutral.segments_in(main)
            segments = dict(
                zip(
                    digests, map(checked, self._members([f"segments/{each}" for each in digests]), digests), strict=True
                )
            )
            header, model = neutral.decode(main, lambda _: segments.__getitem__)
        except neutral.UNREADABLE as error:
            raise self._damaged(f"version {number}: {error}") from None
        if flaw := next(flaws_of(header, model), None):
            raise self._damaged(f"version {number}: {flaw}")
        return header, model, neutral.Copy(main, {each: partial(segments.__getitem__, each) for each in segments})


def _take_records(catalogue: Catalogue, number: int, records: list[Record], is_released: bool) -> None:
    """Give one version a dump's records, and leave every other version with the words that it has.

    Those that the log has already are not repeated, so words that were edited since the dump stay, unless it is
    released.
    """
    before, present, new = list(catalogue.log), Counter(replace(each, change=0) for each in catalogue.log), []
    for record in records:
        present[key := replace(record, change=0)] -= 1
        new += [record] if present[key] < 0 else []
    catalogue.log += new
    first = min((record.since for record in new), default=None)
    if reached := [each for each in catalogue.published if first is not None and each >= first]:
        for version in sorted([*reached, number]):
            wanted = Curation.at(before + new if version == number else before, version)
            catalogue.log += Curation.at(catalogue.log, version).records_to(wanted, version)
    if is_released:
        catalogue.log += Curation.at(catalogue.log, number).records_to(Curation.at(records, number), number)


def _take_changes(catalogue: Catalogue, number: int, header: Header, changes: list[Logged]) -> bool:
    """Whether they kept their numbers. If those mean something else here, one change stands for them all."""
    here = {each.number: each for each in catalogue.changes}
    known = ((here[each.number], each) for each in changes if each.number in here)
    fits = all(
        (one.time, one.command, one.version) == (other.time, other.command, other.version) for one, other in known
    )
    if fits:
        catalogue.changes = [each for _, each in sorted(({each.number: each for each in changes} | here).items())]
    if not any(each.made_version and each.version == number for each in catalogue.changes):
        catalogue.changes.append(untraced(catalogue.last_change + 1, number, header))
    return fits


def restore_dump(repository: Repository, path: str | os.PathLike[str], name: str | None) -> list[Version]:
    """Nothing is written until every version is known to be sound and its number free.

    Versions that are there already, unchanged, are passed over, so that an interrupted restore can be run again.
    """
    dump = _Dump(path)
    listed, releases = dump.manifest.versions, dump.manifest.releases
    name = checked_name(dump.manifest.name if name is None else name)
    catalogue = repository.engine.catalogue(name)
    present = {
        number
        for number in catalogue.published
        if number in listed and catalogue.slots[number].digest == listed[number].sha256
    }
    # With nothing left to restore, the check below refuses the first version as existing.
    missing = sorted(listed.keys() - present) or sorted(present)
    for number in missing:
        dump.version(number)
    with repository.writing(), repository.engine.editing(name) as catalogue:
        for number in missing:
            check_free(catalogue, number, listed[number].sha256)
            if (release := releases.get(number)) and catalogue.releases.get(number) != release:
                check_releasable(catalogue, number, release.tag)
            elif not release and number in catalogue.releases:
                raise InputError(
                    f"{name}@{number} was released as {catalogue.releases[number].tag!r} after this dump was made. "
                    f"Restore a later dump, or give another {option('name')}."
                )
        for number, digest in dump.manifest.dropped.items():
            if catalogue.slots.setdefault(number, Slot("dropped", digest=digest)).state == "dropped":
                catalogue.releases |= {number: releases[number]} if number in releases else {}
        # Claimed now, so that a build in between cannot take one of the numbers.
        catalogue.slots |= {number: Slot("dropped", digest=listed[number].sha256) for number in missing}
    log = dump.manifest.log or log_of_format_1({number: each.names for number, each in listed.items()})

    def add_records(header: Header, catalogue: Catalogue, number: int) -> None:
        changes = [each for each in dump.manifest.changes if each.version <= number]
        is_traced = _take_changes(catalogue, number, header, changes)
        records = [each if is_traced else replace(each, change=0) for each in log if each.since <= number]
        _take_records(catalogue, number, records, number in releases)
        catalogue.releases |= {number: releases[number]} if number in releases else {}
        catalogue.used |= dump.manifest.used
        if dump.manifest.query and catalogue.query is None:
            catalogue.query = replace(dump.manifest.query, from_dump=True)

    restored = []
    for number in missing:
        header, model, copy = dump.version(number)
        restored.append(
            publish_version(repository, name, header, model, partial(add_records, header), restored=(number, copy))
        )
    return restored
