"""Taking one change back, and what going back to a version would lose."""

from dataclasses import replace
from functools import partial

from msgspec import structs

from ontostore.api.linking import Linking
from ontostore.api.publishing import Draft, latest_among, publish_after
from ontostore.api.stored import StoredOntology
from ontostore.errors import ConflictError, InputError, NotFoundError
from ontostore.evolve.diff import diff
from ontostore.evolve.edits import State, edits, logged_edits
from ontostore.evolve.undoing import words_back
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Editable
from ontostore.hierarchy.curated import Curated
from ontostore.hierarchy.notes import edit_text
from ontostore.kind import EntangledError
from ontostore.kinds import kind_named
from ontostore.model.answers import Undone
from ontostore.model.history import Logged, checked_message
from ontostore.model.version import Origin
from ontostore.store import history, neutral
from ontostore.store.catalogue import Catalogue
from ontostore.store.curating import edit_words
from ontostore.store.repository import Repository
from ontostore.text.formatting import counted, listed


def undo(repository: Repository, reference: str, number: int | None, message: str | None, dry_run: bool) -> Undone:
    catalogue, _ = repository.resolve(reference)
    latest_among(repository, catalogue.name, [reference])
    change = _undoable(catalogue, catalogue.last_change if number is None else number)
    try:
        before, after = history.states_around(repository, catalogue, change)
    except NotFoundError as error:
        raise InputError(f"Change {change.number} cannot be taken back, as {error}") from None
    asked = Logged(command="undo", message=checked_message(message), undoes=change.number)
    previews: list[tuple[State, State]] = []
    editor = partial(words_back, before, after)

    def make(base: StoredOntology) -> Draft | StoredOntology:
        now = base.curated
        model = _shape_back(repository, catalogue, change, before, after, base)
        # A concept that was only ever in a draft leaves no trace. One that was released is deprecated.
        going = [id for id in (now.model.ids if model.lasting else ()) if id not in model.numbers]
        is_released = any(version >= change.version for version in catalogue.releases)
        forgotten = set() if is_released else {*going, *now.reworded, *now.gone} - before.gone.keys()
        successors = {id: successor for id in going if (successor := before.successor(id))}
        if late := [id for id in going if now.words.get(id) != after.words.get(id) and id not in before.gone]:
            raise EntangledError(*late)
        previews.append((now, _with_edits(Curated(model, now.curation, now.reference), before, after)))
        if model is now.model and not edits(*previews[-1]):
            raise InputError(f"Nothing of change {change.number} is left to take back.")
        if dry_run:
            return base

        if model is now.model:
            return StoredOntology(repository, *edit_words(repository, base.graph, editor, asked))
        source = repository.version(catalogue, history.version_before(catalogue, change) or 0)
        is_whole = model is before.model
        size = (source.header if is_whole else base.header).origin.size_options
        draft = Draft(model, Origin("undo", based_on=(base.reference,), size_options=size), change=asked)
        draft.linking = Linking(repository, back_to=source.address.number) if is_whole else None
        return replace(draft, successors=successors, editor=editor, forgotten=forgotten)

    # An edit of an earlier version's words is taken back there.
    was_late = any(each.number < change.number and each.version > change.version for each in catalogue.changes)
    pinned = was_late and not (change.made_version or catalogue.is_frozen(change.version))
    base = repository.version(catalogue, change.version if pinned else catalogue.published[-1])
    try:
        stored = publish_after(repository, StoredOntology(repository, base), make, message, pinned=pinned)
    except EntangledError as error:
        raise ConflictError(_entangled(repository, catalogue.name, change, set(error.args))) from None
    earlier, preview = previews[-1]
    later = preview if dry_run else stored.curated
    changes = diff(earlier, later) if earlier.model.kind == later.model.kind else None
    return Undone(
        change.number, change.command, stored.version, stored.version != base.address.number, changes, stored.notes
    )


def _with_edits(now: State, before: State, after: State) -> State:
    return Curated(now.model, now.curation.edited(words_back(before, after, now)), now.reference)


def _undoable(catalogue: Catalogue, number: int) -> Logged:
    change = next((each for each in catalogue.changes if each.number == number), None)
    if change is None:
        raise NotFoundError(f"{catalogue.name!r} has no change {number}. `log` lists them.")
    reasons = {
        "is a release, and a release never changes. Name another change": change.tag,
        "dropped versions. Only `restore` brings those back": change.dropped,
        "made the first version. To remove the ontology, use `drop`": not history.version_before(catalogue, change),
        "is not on record in full. To go back to an earlier version, use `revert`": not change.traced,
    }
    for reason in filter(reasons.get, reasons):
        raise InputError(f"Change {number} {reason}.")
    return change


def _shape_back(
    repository: Repository, catalogue: Catalogue, change: Logged, before: State, after: State, base: StoredOntology
) -> Hierarchy:
    """The latest rows and concepts, without what a change did to them."""
    if not change.made_version:
        return base.model
    numbers = history.version_before(catalogue, change) or 0, change.version
    versions = [*(repository.version(catalogue, each) for each in numbers), base.graph]
    old, new, now = (neutral.content_of(each.main_copy()) for each in versions)
    if old in (new, now):
        return base.model
    if new == now:
        return before.model
    undone = kind_named(base.kind).undone
    if not (undone and before.model.kind == after.model.kind == base.kind):
        raise EntangledError
    return undone(before.model, after.model, base.model)


def _entangled(repository: Repository, name: str, change: Logged, ids: set[str]) -> str:
    catalogue = repository.engine.catalogue(name)
    found = [f"{each.number} ({each.command})" for each in _later_work(repository, catalogue, change, ids)]
    which = f": change{'s' * (len(found) > 1)} {listed(found, 6)}" if found else ""
    advice = (
        "Take that back first, or make the edit by hand"
        if ids
        else "Take that back first, or correct the rows by `update`"
    )
    return f"Change {change.number} cannot be taken back, since later work depends on it{which}. {advice}."


def _later_work(repository: Repository, catalogue: Catalogue, change: Logged, ids: set[str]) -> list[Logged]:
    """Those of the later changes that are about the concepts or, failing that, that changed the rows."""
    own, *later = (
        history.in_full(repository, catalogue, each) for each in catalogue.changes if each.number >= change.number
    )
    labels = {edit.label for edit in own.edits if edit.id in ids}
    about = [each for each in later if any(edit.id in ids or labels.intersection(edit.now) for edit in each.edits)]
    return about or [each for each in later if each.made_version and not each.command.startswith("curate")]


def lost_by_revert(repository: Repository, old: StoredOntology) -> list[str]:
    """A sentence on the later words that would go, and others on the curators' later changes of shape."""
    catalogue, latest = repository.engine.catalogue(old.name), StoredOntology(repository, repository.get(old.name))
    now, then = latest.curated, old.curated
    if latest.version == old.version or not (now.curation.terms or isinstance(now.model, Editable)):
        return []
    back = logged_edits(Curated(now.model, replace(now.curation, scheme=then.curation.scheme)), then)
    back = [each for each in back if not each.by_source]
    # Those leave out the words of the concepts that only the latest has.
    reworded = (each for each in catalogue.changes if each.version > old.version and each.command == "curate edit")
    later = {edit.id for each in reworded for edit in each.edits if edit.id and now.has(edit.id)}
    vanishing = sorted(now.label_of(id) for id in later if not then.has(id) and now.model.lasting)
    placing, filing = ("parents", "rule"), ("objects", "refused")
    words = [
        f"{now.label_of(each.id)}: {edit_text(structs.replace(each, was=[], now=each.was), 3)}"
        for each in back
        if each.was and each.field not in ("concept", *placing, *filing, "replaced_by")
    ] + [f"{label}: all its words" for label in vanishing]
    concepts = {
        "takes out": [each for each in back if each.field == "concept" and each.was],
        "brings back": [each for each in back if each.field == "concept" and each.now],
        "changes the place or the rule of": [each for each in back if each.field in placing and now.has(each.id)],
        "changes what is filed by hand in": [each for each in back if each.field in filing],
    }
    labels = {verb: list({each.id: repr(each.label) for each in own}.values()) for verb, own in concepts.items()}
    return [f"Going back to {old.reference} drops later words: {listed(words, separator='; ')}."] * bool(words) + [
        f"Going back {verb} {counted(len(own), 'concept')}: {listed(own)}." for verb, own in labels.items() if own
    ]
