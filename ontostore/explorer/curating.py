"""Routes that change concepts and their words. They exist only with `serve --edit`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct
from msgspec.structs import asdict

from ontostore.api.curator import Curator
from ontostore.api.store import Store
from ontostore.errors import ConflictError
from ontostore.explorer.building import DryRun, Message, Saved
from ontostore.explorer.concepts import CONCEPT, Id
from ontostore.explorer.errors import RefusedError
from ontostore.explorer.pictures import comparison
from ontostore.explorer.routing import ONTOLOGY, Body, Latest, OpenStore, Reference, decoded, described, json_response
from ontostore.explorer.uploads import Uploaded
from ontostore.explorer.work import LINES, worked
from ontostore.model.answers import Concept, Edited

_MOST_NAMES = 1_000

router = APIRouter(prefix=ONTOLOGY)


class NewConcept(Struct, frozen=True, forbid_unknown_fields=True):
    """`where` holds conditions such as `gear=barbell`, and `under` adds those of a concept. `match` holds IRIs."""

    label: str
    where: list[str] = []
    under: str | None = None
    definition: str | None = None
    synonyms: list[str] = []
    match: list[str] = []
    lang: str | None = None


class ConceptEdit(Struct, frozen=True, forbid_unknown_fields=True):
    """An empty text takes a word away. Synonyms and matches are added, or given in `remove`. `where` is a new rule.

    `replaces` may give the texts that the client has shown, in that language. If one has changed, the answer is 409.
    """

    label: str | None = None
    definition: str | None = None
    note: str | None = None
    synonyms: list[str] = []
    match: list[str] = []
    close_match: list[str] = []
    broad_match: list[str] = []
    remove: list[str] = []
    replaces: dict[Literal["label", "definition", "note"], str] = {}
    lang: str | None = None
    where: list[str] | None = None
    under: str | None = None


class SavedEdit(Saved, kw_only=True):
    """`joined` and `left` name the first 1,000 of the objects that entered and left the concept."""

    concept: Concept | None
    joined: list[str]
    joined_count: int
    left: list[str]
    left_count: int


@contextmanager
def _curator(store: Store, reference: str) -> Iterator[Curator]:
    try:
        yield store.curate(reference)
    except ConflictError as error:
        raise RefusedError(409, str(error)) from None


def _saved(name: str, edited: Edited) -> SavedEdit:
    return SavedEdit(
        f"{name}@{edited.version}",
        edited.version,
        edited.notes,
        comparison(edited.changes),
        concept=edited.concept,
        joined=edited.joined[:_MOST_NAMES],
        joined_count=len(edited.joined),
        left=edited.left[:_MOST_NAMES],
        left_count=len(edited.left),
    )


@router.post("/concepts", **described(SavedEdit, request=NewConcept))
def add_a_concept(
    store: OpenStore, reference: Reference, latest: Latest, body: Body, dry_run: DryRun = False, message: Message = None
) -> Response:
    """Add a concept to a taxonomy. Its rule decides where it stands."""
    asked = asdict(decoded(body, NewConcept, '{"label": "heavy", "where": ["weight>=100"]}'))
    with _curator(store, reference) as curator:
        edited = curator.add(**asked, dry_run=dry_run, message=message)
    return json_response(_saved(latest.name, edited))


@router.patch(CONCEPT, **described(SavedEdit, request=ConceptEdit))
def edit_a_concept(
    store: OpenStore,
    reference: Reference,
    latest: Latest,
    id: Id,
    body: Body,
    dry_run: DryRun = False,
    message: Message = None,
) -> Response:
    """Change a concept's words, which makes no version, or its rule in a taxonomy, which does."""
    asked = asdict(decoded(body, ConceptEdit, '{"label": "mammals"}'))
    with _curator(store, reference) as curator:
        edited = curator.edit(id, **asked, dry_run=dry_run, message=message)
    return json_response(_saved(latest.name, edited))


@router.delete(CONCEPT, **described(SavedEdit))
def retire_a_concept(
    store: OpenStore,
    reference: Reference,
    latest: Latest,
    id: Id,
    replaced_by: Annotated[str | None, Query(description="The concept that takes its place")] = None,
    dry_run: DryRun = False,
    message: Message = None,
) -> Response:
    """Take a concept out of a taxonomy. Its children move up, and exports keep it as deprecated."""
    with _curator(store, reference) as curator:
        edited = curator.retire(id, replaced_by=replaced_by, dry_run=dry_run, message=message)
    return json_response(_saved(latest.name, edited))


@router.post("/import", **described(SavedEdit, LINES, request=bytes))
async def import_a_spreadsheet(
    request: Request,
    store: OpenStore,
    reference: Reference,
    latest: Latest,
    upload: Uploaded,
    lang: str | None = None,
    dry_run: DryRun = False,
    message: Message = None,
) -> Response:
    """Apply what was edited in the export `csv.csv`: all of it or, if any row is wrong, none."""

    def work() -> SavedEdit:
        with upload.as_file() as path, _curator(store, reference) as curator:
            edited = curator.import_(path, lang=lang, dry_run=dry_run, message=message)
        edited.notes[:] = upload.without_folder(edited.notes)
        return _saved(latest.name, edited)

    return await worked(request, work)
