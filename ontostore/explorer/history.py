"""Routes to an ontology's versions and its log and, with `serve --edit`, those that go back or make a release."""

from typing import Annotated

from fastapi import APIRouter, Query, Response
from msgspec import Struct

from ontostore.api.history import require_last_change
from ontostore.explorer.building import DryRun, Message, Saved, saved
from ontostore.explorer.pictures import comparison
from ontostore.explorer.routing import ONTOLOGY, Latest, OpenStore, Part, Reference, Stored, described, json_response
from ontostore.model.answers import Counts
from ontostore.model.history import Logged

After = Annotated[
    int | None, Query(description="The last change that you have seen. If there is a later one, it is 409")
]

router, writes = APIRouter(prefix=ONTOLOGY), APIRouter(prefix=ONTOLOGY)


class Made(Struct, frozen=True):
    """How a version came about. `tag` is that of its release."""

    version: int
    created: str
    command: str
    file: str | None
    message: str | None
    counts: Counts
    tag: str | None


@router.get("/versions", **described(list[Made]))
def list_versions(store: OpenStore, stored: Stored, part: Part) -> Response:
    """All versions of the ontology, the latest first."""
    made = []
    for each in map(store.get, store.references(stored.name)[::-1][part]):
        header, origin = each.header, each.origin
        made.append(
            Made(each.version, header.created, origin.command, origin.file, header.message, header.counts, each.tag)
        )
    return json_response(made)


@router.get("/log", **described(list[Logged]))
def list_changes(
    store: OpenStore,
    reference: Reference,
    part: Part,
    concept: Annotated[str | None, Query(description="Only the changes of this concept, which may be retired")] = None,
) -> Response:
    """The changes, the latest first. Without a concept, each has the first 40 of its edits."""
    return json_response(store.log(reference, concept)[part])


@writes.post("/undo", **described(Saved))
def take_back_a_change(
    store: OpenStore,
    latest: Latest,
    number: Annotated[int | None, Query(description="As the log gives it. By default the last")] = None,
    dry_run: DryRun = False,
    message: Message = None,
) -> Response:
    """Take back one change, by a new change. If later work depends on it, the answer is 409."""
    undone = store.undo(latest.name, number, message=message, dry_run=dry_run)
    changes = comparison(undone.changes) if undone.changes else None
    return json_response(Saved(f"{latest.name}@{undone.version}", undone.version, undone.notes, changes))


@writes.post("/revert", **described(Saved))
def go_back_to_a_version(
    store: OpenStore,
    reference: Reference,
    stored: Stored,
    after: After = None,
    message: Message = None,
    dry_run: DryRun = False,
) -> Response:
    """A new version with the rows, concepts and words of `NAME@N`. The notes list the later words that it drops."""
    require_last_change(stored.name, stored.last_change, after)
    return json_response(saved(store.revert(reference, message=message, dry_run=dry_run)))


@writes.post("/release", **described(Saved))
def make_a_release(
    store: OpenStore,
    latest: Latest,
    tag: str,
    after: After = None,
    dry_run: DryRun = False,
    message: Message = None,
    yes: Annotated[bool, Query(description="Confirms circles and clashing labels")] = False,
) -> Response:
    """Freeze the latest version under a tag. The notes say what deserves a look."""
    return json_response(
        saved(store.release(latest.reference, tag, after=after, yes=yes, message=message, dry_run=dry_run))
    )
