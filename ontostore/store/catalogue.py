"""An ontology's versions, curation and changes. It is a store's only mutable state: changing it publishes."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ontostore.errors import StoreError
from ontostore.model.concept_words import Words, edits_between, name_of
from ontostore.model.curation import Curation, Gone, Id, Record, Worded
from ontostore.model.history import Logged, Release, author, now
from ontostore.model.objects import Used
from ontostore.model.publication import Edition
from ontostore.model.version import Header, StoredQuery

# How format 1 kept curators' names, once for each version: concept id → language tag → text.
Format1Names = dict[Id, dict[str, str]]


class Address(NamedTuple):
    name: str
    number: int

    def __str__(self) -> str:
        return f"{self.name}@{self.number}"


class Slot(Struct, omit_defaults=True):
    """One version number. It is `busy` while a writer loads or deletes its nodes, and is then invisible."""

    state: Literal["busy", "published", "dropped"]
    lease: str | None = None  # of the writer that has it busy, or that is removing or rebuilding its graph
    digest: str | None = None  # SHA-256 of the neutral copy; it outlives a drop, so the number keeps its meaning
    header: Header | None = None
    archived: bool = False  # only its compressed copy is kept
    rebuilds: int = 0  # how often its graph has been brought back, so that a reader can tell if that overlapped
    # The name of a graph that may be changed in place, and so pass to a later version. It is that of no version.
    graph: str | None = None
    names: Format1Names = {}  # emptied on reading


class Catalogue(Struct, dict=True):
    name: str
    slots: dict[int, Slot] = {}
    log: list[Record] = []
    query: StoredQuery | None = None  # which gives its rows
    earlier_queries: dict[int, StoredQuery | None] = {}  # each under the last version for which it held
    linked: bool = False  # the user's nodes have IN_CONCEPT edges, which each new version must keep true
    used: Used = Used()
    changes: list[Logged] = []  # in the order of their numbers
    releases: dict[int, Release] = {}  # by version. One outlives a drop, so that its tag keeps its meaning

    @property
    def published(self) -> list[int]:
        return sorted(number for number, slot in self.slots.items() if slot.state == "published")

    def graph_name(self, number: int) -> str:
        """The `version` property of a version's nodes."""
        slot = self.slots.get(number)
        return (slot and slot.graph) or str(Address(self.name, number))

    @property
    def was_format_1(self) -> bool:
        """Whether its log was made while reading, and is yet to be written."""
        return "_format_1" in vars(self)

    @cached_property
    def _curations(self) -> dict[int, Curation]:
        return {}

    def curation(self, number: int) -> Curation:
        """For readers: the answer is remembered, so it does not show later changes to this object's log."""
        if (curation := self._curations.get(number)) is None:
            curation = self._curations[number] = Curation.at(self.log, number)
        return curation

    @property
    def released(self) -> dict[int, Release]:
        return {number: self.releases[number] for number in self.published if number in self.releases}

    def is_frozen(self, number: int) -> bool:
        """Words hold from their version onwards, so a release freezes those before it too."""
        return any(each >= number for each in self.released)

    @property
    def last_change(self) -> int:
        return self.changes[-1].number if self.changes else 0

    def note(self, change: Logged, first_record: int | None = None) -> Logged:
        """Add a change, as the one that wrote the records of the log from `first_record` on."""
        number = self.last_change + 1
        self.changes.append(replace(change, number=number, author=author(), time=change.time or now()))
        if first_record is not None:
            self.log[first_record:] = [replace(each, change=number) for each in self.log[first_record:]]
        return self.changes[-1]

    def path_of(self, number: int) -> str:
        """What ends a version's IRI. A draft's has the last change of its words, so it too stands for one content."""
        if number in self.releases:
            return self.releases[number].path
        for each in reversed(self.changes):
            if each.made_version and each.version == number:
                break
            if each.version <= number and not (each.made_version or each.tag or each.dropped):
                return f"version/{number}-{each.number}"
        return f"version/{number}"

    def edition(self, number: int, header: Header) -> Edition:
        if release := self.releases.get(number):
            return Edition(release.path, release.tag, release.prior_iri, release.time)
        prior = header.prior_path or (f"version/{header.previous}" if header.previous else None)
        prior = next((each.iri for each in self.releases.values() if each.path == prior), prior)
        return Edition(self.path_of(number), str(number), prior)

    def query_at(self, number: int) -> StoredQuery | None:
        until = min((each for each in self.earlier_queries if each >= number), default=None)
        return self.query if until is None else self.earlier_queries[until]

    def set_query(self, query: StoredQuery | None, after: int) -> None:
        """The versions up to `after` keep the query that they had."""
        if query != self.query and after:
            self.earlier_queries = {after: self.query} | self.earlier_queries
        self.query = query

    def forget_queries_after(self, number: int) -> None:
        self.query = self.query_at(number) if number else None
        self.earlier_queries = {until: query for until, query in self.earlier_queries.items() if until < number}

    def encode(self) -> bytes:
        return msgspec.json.encode(self)


def log_of_format_1(names: Mapping[int, Format1Names]) -> list[Record]:
    """The log under which each version has the names that it had."""
    log: list[Record] = []
    before: dict[str, Words] = {}
    for number in sorted(names):
        now: dict[str, Words] = {
            id: {"label": {tag: (text,) for tag, text in own.items()}} for id, own in names[number].items()
        }
        for id in before | now:
            log += [Worded(number, *edit) for edit in edits_between(id, before.get(id, {}), now.get(id, {}))]
        # Format 1 gave an approximate concept a new id with every version, and moved its names there.
        moved = {str(words): id for id, words in now.items() if id not in before}
        log += [
            Gone(number, id, name_of(words) or id[:8], moved[str(words)])
            for id, words in before.items()
            if id not in now and str(words) in moved
        ]
        before = now
    return log


def untraced(number: int, version: int, header: Header) -> Logged:
    """The change that made a version, as far as its header tells."""
    origin = header.origin
    asked = Logged(number=number, time=header.created, message=header.message, command=origin.command, file=origin.file)
    return replace(asked, version=version, made_version=True, traced=False)


def decode_catalogue(data: bytes | str, where: str) -> Catalogue:
    try:
        catalogue = msgspec.json.decode(data, type=Catalogue)
    except (msgspec.DecodeError, UnicodeDecodeError, TypeError) as error:
        raise StoreError(
            f"The catalogue {where} is damaged ({error}). Put it back, or restore a dump into a new store."
        ) from None
    if any(slot.names for slot in catalogue.slots.values()):
        catalogue.log = log_of_format_1({number: catalogue.slots[number].names for number in catalogue.published})
        vars(catalogue)["_format_1"] = True
        for slot in catalogue.slots.values():
            slot.names = {}
    if not catalogue.changes:  # Before format 3, none were logged.
        headers = [(version, header) for version in catalogue.published if (header := catalogue.slots[version].header)]
        catalogue.changes = [untraced(number, *each) for number, each in enumerate(headers, 1)]
    return catalogue
