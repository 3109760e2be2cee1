"""Reading an ontology's changes, and freezing its latest version as a release."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from ontostore.errors import InputError, NotFoundError, StoreError, not_found, option
from ontostore.evolve.edits import logged_edits
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Reworded
from ontostore.model.curation import Curation, Placed
from ontostore.model.history import Logged, Release, author, now, release_path
from ontostore.store.catalogue import Catalogue
from ontostore.store.publishing import OvertakenError
from ontostore.store.repository import Repository
from ontostore.store.version import Version
from ontostore.text.names import clean_name

State = Curated[Hierarchy]


def version_before(catalogue: Catalogue, change: Logged) -> int | None:
    """The one that a change found, which may have been dropped since."""
    if not change.made_version:
        return change.version
    earlier = (each for each in catalogue.changes if each.number < change.number and each.made_version)
    made = {each.version for each in earlier if each.version < change.version}
    gone = {number for each in catalogue.changes if each.number < change.number for number in each.dropped}
    return max(made - gone.difference(catalogue.published), default=None)


def states_around(repository: Repository, catalogue: Catalogue, change: Logged) -> tuple[State, State]:
    """The ontology just before a change, and just after."""

    def state(version: int | None, last_change: int) -> State:
        if version is None or version not in catalogue.published:
            raise NotFoundError(f"{catalogue.name}@{version} has been dropped.")
        curation = Curation.at((each for each in catalogue.log if each.change <= last_change), version)
        return Curated(repository.version(catalogue, version).model, curation, f"{catalogue.name}@{version}")

    return state(version_before(catalogue, change), change.number - 1), state(change.version, change.number)


def in_full(repository: Repository, catalogue: Catalogue, change: Logged) -> Logged:
    """With all its edits, if its versions are still there."""
    if len(change.edits) < change.edit_count and change.traced:
        with suppress(NotFoundError, StoreError):
            return replace(change, edits=logged_edits(*states_around(repository, catalogue, change)))
    return change


def changes_of(repository: Repository, catalogue: Catalogue, id: str) -> Iterator[Logged]:
    """Those that touched a concept, each with only its edits. In a lattice, its words may have been at other ids."""
    placed = [each for each in catalogue.log if isinstance(each, Placed)]
    keys = {each.term for each in placed if each.concept == id}
    ids = {id, *(each.concept for each in placed if each.term in keys)}
    for change in catalogue.changes:
        edits = [each for each in in_full(repository, catalogue, change).edits if each.id in ids]
        if change.made_version and change.version in catalogue.published and not version_before(catalogue, change):
            first = repository.version(catalogue, change.version).model
            if id in first.numbers:
                edits = [Reworded(id, label := first.labels[first.numbers[id]], "concept", "", [], [label])]
        if edits:
            yield replace(change, edits=edits, edit_count=len(edits))


def tagged(catalogue: Catalogue, tag: str) -> int:
    """The version that was released under a tag."""
    numbers = {each.tag: number for number, each in catalogue.released.items()}
    if not numbers:
        raise NotFoundError(f"{catalogue.name!r} has no release. Make one with `release`.")
    if (tag := clean_name(tag)) not in numbers:
        raise not_found("release", tag, numbers)
    return numbers[tag]


def check_releasable(catalogue: Catalogue, number: int, tag: str) -> None:
    if own := catalogue.releases.get(number):
        raise InputError(f"{catalogue.name}@{number} is the release {own.tag!r}, and nothing has changed since.")
    for version, other in catalogue.releases.items():
        # Many file systems do not tell cases apart, and a site has a folder for each release.
        if other.path.casefold() == release_path(tag).casefold():
            verb = "is" if version in catalogue.published else "was"
            raise InputError(
                f"{catalogue.name}@{version} {verb} the release {other.tag!r}, and a tag never stands for anything "
                f"else, nor does one that would have the same IRI. Give another {option('tag')}."
            )


def release(
    repository: Repository, version: Version, tag: str, iri: str, message: str | None, last_change: int
) -> None:
    """It raises `OvertakenError` unless the ontology is as it was after `last_change`."""
    name, number = version.address
    repository.migrate()
    with repository.engine.editing(name) as catalogue:
        if catalogue.last_change != last_change or catalogue.published[-1:] != [number]:
            raise OvertakenError(f"{name!r} was changed meanwhile. Run it again.")
        check_releasable(catalogue, number, tag)
        prior = next((each.iri for each in reversed(catalogue.released.values())), None)
        catalogue.releases[number] = made = Release(tag, now(), author(), message, iri, prior)
        catalogue.note(Logged(time=made.time, message=message, command="release", version=number, tag=tag))
