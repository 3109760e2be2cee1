"""Storing one version.

A writer marks a number busy under its lease, writes the copy and the graph, and publishes them with one change of the
catalogue. If it dies, its number stays busy, and the next writer deletes what it left.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec import structs

from ontostore._version import __version__
from ontostore.errors import InputError, OntostoreError, StoreError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed
from ontostore.kinds import graph_of, kind_named
from ontostore.model.history import now
from ontostore.model.objects import Used
from ontostore.model.version import Header, Origin
from ontostore.progress import report
from ontostore.store import neutral
from ontostore.store.catalogue import Address, Catalogue, Slot
from ontostore.store.engines.base import UnfitGraphError, UnknownOutcomeError, lost_lease
from ontostore.store.graph_change import change_between
from ontostore.store.lookup import lookup_of
from ontostore.store.repository import Repository
from ontostore.store.version import Version


class OvertakenError(StoreError):
    """Another writer published the next version first."""


def next_header(repository: Repository, name: str, model: Hierarchy, origin: Origin, message: str | None) -> Header:
    catalogue, pruning = repository.engine.catalogue(name), model.pruned if isinstance(model, Closed) else None
    previous = max(catalogue.published, default=None)
    prior = catalogue.path_of(previous) if previous else None
    return Header(model.kind, model.counts, now(), __version__, origin, message, previous, pruning, model.depth, prior)


def publish_version(
    repository: Repository,
    name: str,
    header: Header,
    model: Hierarchy,
    curate: Callable[[Catalogue, int], None],
    *,
    follows: int | None = None,
    restored: tuple[int, neutral.Copy] | None = None,
    settle: Callable[[str], None] | None = None,
) -> Version:
    """Store a version under the next number, or a `restored` copy under its own.

    `curate` writes to the log at the moment of publishing, and is given the version's number.
    With `follows`, it is published only if that is still the latest version.
    `settle` takes the place of the repository's method of that name, and is given the lease.
    """
    engine, shared, base = repository.engine, repository.shared, repository.latest(name)
    read = base.as_read if base else None
    copy = restored[1] if restored else neutral.encode(header, model, read)
    digest, has_outline = neutral.digest_of(copy.main), kind_named(model.kind).outline is not None

    def check_wanted(catalogue: Catalogue) -> None:
        slot = catalogue.slots.get(address.number)
        if slot is None or slot.lease != lease:
            raise lost_lease(address)
        if follows is not None and catalogue.published[-1:] != [follows]:
            raise OvertakenError(f"{name!r} got a new version meanwhile. Run it again.")

    def make_public(catalogue: Catalogue, graph: str | None) -> None:
        check_wanted(catalogue)
        curate(catalogue, address.number)
        catalogue.slots[address.number] = Slot("published", None, digest, header, graph=graph)
        catalogue.used = model.objects.used_after(catalogue.used | (read[0].objects.used if read else Used()))

    def with_new_graph() -> Catalogue:
        check_wanted(engine.catalogue(name))  # before the work that would be in vain
        if shared or not has_outline:
            engine.load(address, graph_of(model, own or str(address)), lease)
        if shared:
            shared.load_lookup(address, lookup_of(model, own or str(address)), lease)
        with engine.editing(name) as catalogue:
            make_public(catalogue, own)
        return catalogue

    report("Storing")
    with repository.writing() as lease:
        with engine.editing(name) as catalogue:
            address = Address(name, restored[0] if restored else max(catalogue.slots, default=0) + 1)
            own = _claim(catalogue, address, digest, lease, may_change=bool(shared) and has_outline)
        try:
            engine.keep(address, copy, lease)
            changed = (
                _with_changed_graph(repository, base, address, model, make_public, lease) if own and base else None
            )
            catalogue = changed or with_new_graph()
        except UnknownOutcomeError:
            raise  # The version may yet be published, so its nodes must stay. If not, the next writer clears them.
        except (OntostoreError, MemoryError):
            # What cannot be cleared now, as after Ctrl-C, is left for the next writer.
            with suppress(OntostoreError):
                if (slot := engine.catalogue(name).slots.get(address.number)) and slot.lease == lease:
                    repository.clear(address, lease)
            raise
        try:
            settle(lease) if settle else repository.settle(name, lease)
        except OntostoreError as error:
            if catalogue.linked:
                raise StoreError(
                    f"{error} {address} is stored, but not all your nodes are linked to it. Run `update`."
                ) from error
        with suppress(OntostoreError):  # The version is published. The next write tries again.
            repository.archive_unasked(catalogue, lease)
    return repository.version(catalogue, address.number)


def check_free(catalogue: Catalogue, number: int, digest: str) -> None:
    """A number is free if it was never used, or was dropped while it meant this same version."""
    slot = catalogue.slots.get(number)
    if slot and (slot.state != "dropped" or slot.digest != digest):
        state = "once held another version, and numbers are not reused" if slot.state == "dropped" else "already exists"
        raise InputError(
            f"{Address(catalogue.name, number)} {state}. Nothing is ever overwritten: "
            f"restore with another {option('name')}, or into another store."
        )


def _claim(catalogue: Catalogue, address: Address, digest: str, lease: str, may_change: bool) -> str | None:
    """Mark a number busy. Returns the name for a graph of its own, if later versions may change that."""
    check_free(catalogue, address.number, digest)
    # A graph of that name may have outlived a version of this number.
    is_taken = any(slot.graph == f"{address}+" for slot in catalogue.slots.values())
    graph = f"{address}+" if may_change and not is_taken else None
    was_dropped = address.number in catalogue.slots
    catalogue.slots[address.number] = Slot("busy", lease, digest if was_dropped else None, graph=graph)
    return graph


def _with_changed_graph(
    repository: Repository,
    base: Version,
    address: Address,
    model: Hierarchy,
    make_public: Callable[[Catalogue, str], None],
    lease: str,
) -> Catalogue | None:
    """Publish a version by a small change of the latest one's graph, which passes to it. None if that cannot be."""
    shared, number = repository.shared, base.address.number
    before = repository.engine.catalogue(address.name).slots[number]
    if not (shared and before.graph) or before.archived or before.lease or number > address.number:
        return None
    change = None
    with suppress(OntostoreError):  # A damaged version must not keep a sound one from replacing it.
        change = change_between(graph_of(base.model, before.graph), graph_of(model))
    if change is None:
        return None
    shared.load_lookup(address, lookup_of(model, change.name), lease)
    with suppress(UnfitGraphError):
        with shared.changing(address.name, change) as catalogue:
            is_as_it_was = catalogue.published[-1:] == [number] and catalogue.slots[number] == before
            make_public(catalogue, change.name)
            if not is_as_it_was:
                raise UnfitGraphError
            # The lease marks it as archived only in part, so that a later write removes the rest.
            catalogue.slots[number] = structs.replace(before, archived=True, graph=None, lease=lease)
        return catalogue
    return None
