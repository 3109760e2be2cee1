"""Dropping versions, and what of the user's would go with them. A drop hides a version first, and then clears it."""

from collections.abc import Callable
from contextlib import suppress

from msgspec import structs

from ontostore.errors import InputError, OntostoreError, StoreError, option
from ontostore.kinds import graph_of
from ontostore.model.concept_words import edits_between, name_of
from ontostore.model.history import Logged
from ontostore.store.catalogue import Address, Catalogue, Slot
from ontostore.store.engines.base import UnfitGraphError
from ontostore.store.graph_change import GraphChange, change_between
from ontostore.store.lookup import lookup_of
from ontostore.store.repository import Repository


def lost_words(repository: Repository, name: str, numbers: list[int]) -> list[str]:
    """The labels of the concepts that have words in the latest version which the one that remains lacks."""
    catalogue = repository.engine.catalogue(name)
    latest = max(catalogue.published, default=0)
    remaining = max((number for number in catalogue.published if number not in numbers), default=0)
    kept = {term.key: term.words for term in catalogue.curation(remaining).terms}
    lost = {
        term.concept: name_of(term.words)
        for term in catalogue.curation(latest).terms
        if any(edit.texts for edit in edits_between(term.concept, kept.get(term.key, {}), term.words))
    }
    with suppress(StoreError):  # A damaged version can be dropped too.
        if lost:
            version = repository.version(catalogue, latest)
            if remaining and version.header.origin.command == "curate":
                # Adding a concept is all that such a version did, so whoever drops it means that concept.
                added = set(version.model.ids).difference(repository.version(catalogue, remaining).model.ids)
                lost = {id: label for id, label in lost.items() if id not in added}
            present = [version.model.numbers[id] for id in lost if id in version.model.numbers]
            generated = dict(zip(*version.model.names_at(present), strict=True))
            lost = {id: label or generated.get(id) for id, label in lost.items()}
    return [label or id[:8] for id, label in lost.items()]


def lost_edges(repository: Repository, name: str, numbers: list[int]) -> int:
    """How many edges that the user drew would go with those versions."""
    catalogue = repository.engine.catalogue(name)
    whole = set(catalogue.published) <= set(numbers)
    going = (
        numbers if _change_back(repository, catalogue, numbers) is None else set(numbers) - {catalogue.published[-1]}
    )
    return repository.users_edges(name, going, whole)


def _change_back(repository: Repository, catalogue: Catalogue, dropped: list[int]) -> GraphChange | None:
    """What returns the latest graph to the last version that stays, if that has none and no edge is in the way."""
    kept = [number for number in catalogue.published if number not in dropped]
    if not (repository.shared and kept and (graph := catalogue.slots[catalogue.published[-1]].graph)):
        return None
    with suppress(OntostoreError):  # A damaged version must not keep another from being dropped.
        latest, earlier = (repository.version(catalogue, each) for each in (catalogue.published[-1], kept[-1]))
        if earlier.has_outline and catalogue.slots[kept[-1]].archived and not latest.slot_in(catalogue).archived:
            change = change_between(graph_of(latest.model, graph), graph_of(earlier.model))
            return change if change and repository.shared.spares_users_edges(change) else None
    return None


def refuse_releases(catalogue: Catalogue, numbers: list[int]) -> None:
    """A script that tidies old versions says yes to everything, so that is not enough."""
    for number, release in catalogue.released.items():
        if number in numbers:
            raise InputError(
                f"{catalogue.name}@{number} is the release {release.tag!r}, which others may rely on. Nothing was "
                f"dropped. To drop it all the same, add {option('releases', True)}."
            )


def drop_versions(repository: Repository, name: str, numbers: list[int], releases: bool) -> list[Address]:
    def hide(catalogue: Catalogue) -> list[Address]:
        refuse_releases(catalogue, [] if releases else numbers)
        return _hide(catalogue, numbers, lease)

    with repository.writing() as lease:
        before = repository.engine.catalogue(name)
        dropped = None
        if kept := [number for number in before.published if number not in numbers]:
            with suppress(UnfitGraphError):
                dropped = _drop_and_change_back(repository, before, numbers, kept[-1], lease, hide)
            with suppress(OntostoreError):  # A damaged version must not keep another from being dropped.
                repository.make_ready(repository.version(before, kept[-1]), lease)
        if dropped is None:
            with repository.engine.editing(name) as catalogue:
                dropped = hide(catalogue)
        try:
            repository.settle_all(lease)
            for address in dropped:
                repository.clear(address, lease)
        except StoreError as error:
            raise StoreError(f"{error} The drop took effect, and the next write removes what is left.") from error
    return dropped


def _drop_and_change_back(
    repository: Repository,
    before: Catalogue,
    numbers: list[int],
    kept: int,
    lease: str,
    hide: Callable[[Catalogue], list[Address]],
) -> list[Address]:
    if not (repository.shared and (change := _change_back(repository, before, numbers))):
        raise UnfitGraphError
    address, latest, free = Address(before.name, kept), before.published[-1], repository.free_leases(before.name)
    with repository.engine.editing(address.name) as catalogue:
        if not (slot := catalogue.slots[kept]).archived or slot.lease not in free:
            raise UnfitGraphError
        slot.lease = lease
    try:
        repository.engine.archive(address, catalogue.graph_name(kept), lease)  # A rebuild may have left a part.
        repository.shared.load_lookup(address, lookup_of(repository.version(before, kept).model, change.name), lease)
        with repository.shared.changing(address.name, change) as catalogue:
            if catalogue.published != before.published or catalogue.slots[latest] != before.slots[latest]:
                raise UnfitGraphError
            dropped = hide(catalogue)
            catalogue.slots[latest].graph = None
            catalogue.slots[kept] = structs.replace(
                slot, archived=False, lease=None, graph=change.name, rebuilds=slot.rebuilds + 1
            )
    except UnfitGraphError:
        with repository.engine.editing(address.name) as catalogue:
            catalogue.slots[kept].lease = None
        raise
    return dropped


def _without_objects(change: Logged) -> Logged:
    """Whoever drops a version may mean to be rid of its objects' names."""
    return structs.replace(change, edits=[each for each in change.edits if each.field != "objects"])


def _hide(catalogue: Catalogue, numbers: list[int], lease: str) -> list[Address]:
    dropped = [Address(catalogue.name, number) for number in catalogue.published if number in numbers]
    for _, number in dropped:
        slot = catalogue.slots[number]
        catalogue.slots[number] = Slot("busy", lease, slot.digest, graph=slot.graph)
    # What was written for the latest versions goes with them.
    latest = max(catalogue.published, default=0)
    catalogue.log = [each for each in catalogue.log if each.since <= latest]
    catalogue.note(Logged(command="drop", version=latest, dropped=[number for _, number in dropped]))
    catalogue.changes = [
        structs.replace(_without_objects(each) if each.version in numbers else each, version=min(each.version, latest))
        for each in catalogue.changes
        if each.version <= latest or each.dropped
    ]
    catalogue.forget_queries_after(latest)
    catalogue.linked &= bool(catalogue.published)
    return dropped
