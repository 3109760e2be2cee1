"""Writing an ontology's curation log and its changes: when a version is published, and when words are edited."""

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from msgspec.structs import replace

from ontostore.errors import ConflictError, StoreError
from ontostore.evolve import terms
from ontostore.evolve.edits import logged_edits
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Reworded
from ontostore.model.concept_words import Edit, edits_between, joined
from ontostore.model.curation import Curation, Described, Gone, Placed, Record
from ontostore.model.history import Logged
from ontostore.model.version import Origin
from ontostore.store.catalogue import Catalogue
from ontostore.store.publishing import OvertakenError, next_header, publish_version
from ontostore.store.repository import Repository
from ontostore.store.version import Version

# Edits are found under the catalogue's lock, from the words as they are at that moment.
Editor = Callable[[Curated[Hierarchy]], Sequence[Edit | Described]]

_EDITS_KEPT = 40  # with each change. All of them follow from the versions and the curation log.


class FrozenError(ConflictError):
    """An edit would change what a release holds."""


@dataclass
class Continuation:
    """Brings the log up to a new version, at the moment of publishing. `notes` then says what became of the names."""

    repository: Repository
    model: Hierarchy
    change: Logged
    brought: Curation = field(default_factory=Curation)  # words from elsewhere, which yield to those of this name
    exact: bool = False  # the brought words replace those of this name instead
    successors: Mapping[str, str] = field(default_factory=dict)
    editor: Editor | None = None
    forgotten: Container[str] = ()  # concepts that go without being deprecated
    notes: list[str] = field(default_factory=list)

    def __call__(self, catalogue: Catalogue, number: int) -> None:
        if catalogue.is_frozen(number):
            raise OvertakenError(f"A later version of {catalogue.name!r} was released meanwhile. Run it again.")
        _recover_meanings(self.repository, catalogue)
        first_record = len(catalogue.log)
        curation = Curation.at(catalogue.log, number)
        earlier = max((each for each in catalogue.published if each < number), default=None)
        # A damaged version must not keep a sound one from replacing it.
        before = Curated(self.model, Curation(scheme=curation.scheme))
        records: list[Record] = []
        with suppress(StoreError):
            if earlier and (curation.terms or self.repository.version(catalogue, earlier).has_lasting_ids):
                before = _curated(self.repository.version(catalogue, earlier).model, catalogue, earlier)
                records += terms.deprecated(number, before, self.model, self.successors)
        records += terms.followed(number, curation, self.model, curation.terms, before.model)
        catalogue.log += [each for each in records if not (isinstance(each, Gone) and each.concept in self.forgotten)]

        curated = _curated(self.model, catalogue, number)
        other = Curated(self.model, self.brought)
        own, brought = curated.reworded, other.reworded
        from_source = _named_by_source(before) if self.model.has_given_labels else set()
        edits = [
            edit
            for id in (own | brought if self.exact else brought)
            if id in self.model.numbers
            for ours, theirs in [(curated.words.get(id, {}), other.words.get(id, {}))]
            for wanted in [
                theirs
                if self.exact or id not in own
                else joined(theirs, ours)
                if id in from_source
                else joined(ours, theirs)
            ]
            for edit in edits_between(id, ours, wanted)
        ]
        meanings = {term.concept: term.meaning for term in reversed(self.brought.terms) if term.meaning}
        catalogue.log += terms.recorded(catalogue.log, number, curated, edits, meanings)
        if self.editor:
            _apply(catalogue, number, self.model, self.editor)
        _follow_into_later(self.repository, catalogue, number, self.model)
        if (after := _curated(self.model, catalogue, number)).curation.terms and not self.exact:
            self.notes = terms.news(before, after)
        made = replace(self.change, version=number, made_version=True)
        catalogue.note(_with_edits(made, logged_edits(before, after) if earlier else []), first_record)


def _with_edits(change: Logged, edits: list[Reworded]) -> Logged:
    return replace(change, edits=edits[:_EDITS_KEPT], edit_count=len(edits))


def edit_words(repository: Repository, version: Version, editor: Editor, change: Logged) -> tuple[Version, list[str]]:
    """Change words from a version on, all or none. If that is released and the latest, they go to a new one.

    Returns the version that has them, and what the curator should know about later ones.
    """
    model, (name, number) = version.model, version.address
    repository.migrate()
    with repository.engine.editing(name) as catalogue:
        version.slot_in(catalogue)
        before, first_record = _curated(model, catalogue, number), len(catalogue.log)
        edited = _apply(catalogue, number, model, editor)
        if len(catalogue.log) == first_record:
            return version, []
        if not catalogue.is_frozen(number):
            notes = _carry_forward(repository, catalogue, number, model, edited)
            edits = logged_edits(before, _curated(model, catalogue, number))
            catalogue.note(_with_edits(replace(change, version=number), edits), first_record)
            return version, notes
        del catalogue.log[first_record:]
    if catalogue.published[-1] != number:
        tag = next(each.tag for released, each in catalogue.released.items() if released >= number)
        raise FrozenError(f"The words of {version.address} are part of the release {tag!r}. Make the edit in {name}.")
    origin = Origin("curate", based_on=(str(version.address),), size_options=version.header.origin.size_options)
    header = next_header(repository, name, model, origin, change.message)
    continuation = Continuation(repository, model, replace(change, time=header.created), editor=editor)
    return publish_version(repository, name, header, model, continuation, follows=number), []


def _carry_forward(
    repository: Repository, catalogue: Catalogue, number: int, model: Hierarchy, edited: set[str]
) -> list[str]:
    keys = {term.key for term in Curation.at(catalogue.log, number).terms if term.concept in edited}
    _follow_into_later(repository, catalogue, number, model, keys)
    if (latest := catalogue.published[-1]) == number:
        return []
    later = _curated(repository.version(catalogue, latest).model, catalogue, latest)
    held = (term for term in later.curation.terms if term.key in keys and term.concept in later.model.numbers)
    terms.check_distinct(later, [edit for term in held for edit in edits_between(term.concept, {}, term.words)])
    own = Curation(tuple(term for term in Curation.at(catalogue.log, number).terms if term.key in keys))
    return [f"In {catalogue.name}@{latest}: {note}" for note in terms.news(Curated(model, own), later)]


def _named_by_source(version: Curated[Hierarchy]) -> set[str]:
    """The concepts whose labels are still those of their source, which may therefore change them."""
    model, words = version.model, version.curation.words
    pairs = zip(model.ids, model.labels, version.labels, strict=True)
    return {id for id, given, shown in pairs if id in words and shown in given} if model.has_given_labels else set()


def _curated(model: Hierarchy, catalogue: Catalogue, number: int) -> Curated[Hierarchy]:
    return Curated(model, Curation.at(catalogue.log, number), f"{catalogue.name}@{number}")


def _apply(catalogue: Catalogue, number: int, model: Hierarchy, editor: Editor) -> set[str]:
    before = _curated(model, catalogue, number)
    asked = editor(before)
    edits, scheme = [each for each in asked if isinstance(each, Edit)], before.curation.scheme
    described = (each for each in asked if isinstance(each, Described))
    catalogue.log += [replace(each, since=number) for each in described if scheme.get(each.field, "") != each.text]
    catalogue.log += terms.recorded(catalogue.log, number, before, edits, {})
    terms.check_distinct(_curated(model, catalogue, number), edits)
    return {edit.concept for edit in edits}


def _follow_into_later(
    repository: Repository, catalogue: Catalogue, number: int, model: Hierarchy, keys: Iterable[str] | None = None
) -> None:
    for later in (each for each in catalogue.published if each > number):
        curation = Curation.at(catalogue.log, later)
        if moving := [
            term for term in curation.terms if term.meaning is not None and (keys is None or term.key in keys)
        ]:
            earlier, model = model, repository.version(catalogue, later).model
            catalogue.log += terms.followed(later, curation, model, moving, earlier)


def _recover_meanings(repository: Repository, catalogue: Catalogue) -> None:
    """A name from format 1 has no meaning on record. It is what the concept was shown as when it got the name."""
    latest = max(catalogue.published, default=0)
    for term in Curation.at(catalogue.log, latest).terms:
        named_in = next((each for each in catalogue.published if each >= term.since), latest)
        with suppress(StoreError):
            version = repository.version(catalogue, named_in)
            if term.meaning is None and isinstance(version.model, Closed) and term.concept in version.model.numbers:
                meaning = version.model.meaning(version.model.numbers[term.concept])
                catalogue.log += [] if meaning is None else [Placed(latest, term.key, term.concept, meaning)]
