"""Storing an ontology as the next version of a name."""

from collections.abc import Callable, Container, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial

from msgspec import structs

from ontostore.api.linking import Linking
from ontostore.api.stored import StoredOntology
from ontostore.errors import ConflictError, StoreError
from ontostore.evolve.identity import inheriting
from ontostore.evolve.terms import has_concept
from ontostore.hierarchy.base import Hierarchy
from ontostore.model.answers import Drift
from ontostore.model.curation import Curation
from ontostore.model.history import Logged, checked_message
from ontostore.model.version import Origin, split_reference
from ontostore.store.catalogue import Catalogue
from ontostore.store.curating import Continuation, Editor, FrozenError
from ontostore.store.publishing import OvertakenError, next_header, publish_version
from ontostore.store.repository import Repository


@dataclass
class Draft:
    """A version that is yet to be stored. The fields from `brought` to `forgotten` are as in `Continuation`."""

    model: Hierarchy
    origin: Origin
    notes: list[str] = field(default_factory=list)
    brought: Curation = field(default_factory=Curation)
    exact: bool = False
    successors: Mapping[str, str] = field(default_factory=dict)
    editor: Editor | None = None
    forgotten: Container[str] = ()
    change: Logged | None = None  # as it is to be logged, if the origin does not say all
    drift: Drift | None = None
    linking: Linking | None = None
    terms_seen: frozenset[str] | None = None  # when it was begun. It must have a concept for each that came later


def latest_version(repository: Repository, name: str) -> StoredOntology | None:
    return StoredOntology(repository, version) if (version := repository.latest(name)) else None


def with_lasting_ids(model: Hierarchy, earlier: StoredOntology | None) -> tuple[Hierarchy, dict[str, str]]:
    with suppress(StoreError):
        if earlier and model.lasting:
            return inheriting(earlier.curated, model)
    return model, {}


def latest_among(repository: Repository, name: str, references: Iterable[str]) -> int | None:
    """The latest version, if any of the references is to this name. A change of an older one would skip later work."""
    own = [number for other, number in map(split_reference, references) if other == name and number]
    latest = max(repository.engine.catalogue(name).published, default=0)
    if own and latest not in own:
        raise ConflictError(
            f"{name}@{max(own)} is no longer the latest version, and a change of it would leave out what came since. "
            f"Make the change in {name}@{latest}, or go back first with `revert {name}@{max(own)}`."
        )
    return latest if own else None


def publish(
    repository: Repository, name: str, draft: Draft, message: str | None, follows: int | None = None
) -> StoredOntology:
    model = draft.model
    if follows is None and not draft.exact:
        follows = latest_among(repository, name, draft.origin.based_on)
    header = next_header(repository, name, model, draft.origin, checked_message(message))
    change = draft.change or Logged(command=draft.origin.command, file=draft.origin.file)
    change = structs.replace(change, time=header.created, message=header.message)
    continuation = Continuation(
        repository, model, change, draft.brought, draft.exact, draft.successors, draft.editor, draft.forgotten
    )
    linking = draft.linking or Linking(repository)
    linking.check(model)

    def record(catalogue: Catalogue, number: int) -> None:
        continuation(catalogue, number)
        if follows and draft.terms_seen is not None:
            late = (term for term in Curation.at(catalogue.log, follows).terms if term.key not in draft.terms_seen)
            if not all(has_concept(model, term) for term in late):
                raise OvertakenError(f"A concept of {name!r} got words meanwhile. Run it again.")
        linking.record(catalogue)

    settle = partial(linking.settle, name, model)
    version = publish_version(repository, name, header, model, record, follows=follows, settle=settle)
    learnt = [note for note in model.notes if note not in draft.notes]
    return StoredOntology(repository, version, draft.notes + learnt + continuation.notes + linking.notes, draft.drift)


def publish_after(
    repository: Repository,
    base: StoredOntology,
    make: Callable[[StoredOntology], Draft | StoredOntology],
    message: str | None,
    *,
    pinned: bool = False,
) -> StoredOntology:
    """Store what `make` makes of a version, unless it returns a stored one to say that nothing changes.

    If another writer comes first, with a version or with words for a concept that the draft lacks, `make` runs again,
    as that work would else be left out. A base that the user has `pinned` by its number must still be the latest.
    """
    while True:
        seen = frozenset(term.key for term in base.graph.curation.terms)
        try:
            if isinstance(draft := make(base), StoredOntology):
                return draft
            return publish(
                repository, base.name, replace(draft, terms_seen=seen), message, None if pinned else base.version
            )
        except (OvertakenError, FrozenError) as error:
            if pinned and isinstance(error, FrozenError):
                raise
            earlier, base = base, base if pinned else StoredOntology(repository, repository.get(base.name))
            if (base.schema.columns, base.model.recipe) != (earlier.schema.columns, earlier.model.recipe):
                raise
