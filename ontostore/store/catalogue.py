"""The record of an ontology's versions and curation. It is a store's only mutable state: changing it publishes."""

from collections.abc import Mapping
from functools import cached_property
from typing import Literal, NamedTuple

import msgspec
from msgspec import Struct

from ontostore.errors import StoreError
from ontostore.model.concept_words import Words, edits_between, name_of
from ontostore.model.curation import Curation, Gone, Id, Record, Worded
from ontostore.model.objects import Used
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
    return catalogue
