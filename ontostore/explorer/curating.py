"""Routes that change concepts and their words. They exist only with `serve --edit`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from msgspec import Struct
from msgspec.structs import asdict

from ontostore.api.curator import Curator
from ontostore.explorer.building import DryRun, Message, Saved
from ontostore.explorer.concepts import CONCEPT, Id
from ontostore.explorer.pictures import comparison
from ontostore.explorer.routing import ONTOLOGY, Body, Latest, OpenStore, Reference, decoded, described, json_response
from ontostore.explorer.uploads import GivenOptions, Uploaded
from ontostore.explorer.work import LINES, worked
from ontostore.model.answers import Concept, Edited

_MOST_NAMES = 1_000

router = APIRouter(prefix=ONTOLOGY)


class NewConcept(Struct, frozen=True, forbid_unknown_fields=True):
    """`where` holds any conditions, such as `gear=barbell`, and `under` is its parent. `match` holds IRIs."""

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


class SchemeEdit(Struct, frozen=True, forbid_unknown_fields=True):
    """An empty text takes a value away. `lang` is the language of the words that have none."""

    base_iri: str | None = None
    title: str | None = None
    description: str | None = None
    creator: str | None = None
    licence: str | None = None
    lang: str | None = None


class SavedEdit(Saved, kw_only=True):
    """`joined` and `left` name the first 1,000 of the objects that entered and left the concept."""

    concept: Concept | None
    joined: list[str]
    joined_count: int
    left: list[str]
    left_count: int


@dataclass
class _Change:
    """What every route here takes."""

    store: OpenStore
    reference: Reference
    latest: Latest
    dry_run: DryRun = False
    message: Message = None

    def by(self, method: Callable[..., Edited], *subject: object, **asked: object) -> SavedEdit:
        curator = self.store.curate(self.reference)
        edited = method(curator, *subject, **asked, dry_run=self.dry_run, message=self.message)
        return SavedEdit(
            f"{self.latest.name}@{edited.version}",
            edited.version,
            edited.notes,
            comparison(edited.changes),
            concept=edited.concept,
            joined=edited.joined[:_MOST_NAMES],
            joined_count=len(edited.joined),
            left=edited.left[:_MOST_NAMES],
            left_count=len(edited.left),
        )


Change = Annotated[_Change, Depends()]
Successor = Annotated[str | None, Query(description="The concept that takes its place")]


@router.post("/concepts", **described(SavedEdit, request=NewConcept))
def add_a_concept(change: Change, body: Body) -> Response:
    """Add a concept to a taxonomy. Its rule or its parent decides where it stands."""
    asked = asdict(decoded(body, NewConcept, '{"label": "heavy", "where": ["weight>=100"]}'))
    return json_response(change.by(Curator.add, **asked))


@router.patch(CONCEPT, **described(SavedEdit, request=ConceptEdit))
def edit_a_concept(change: Change, id: Id, body: Body) -> Response:
    """Change a concept's words, or its rule in a taxonomy. Words make a version only after a release."""
    return json_response(change.by(Curator.edit, id, **asdict(decoded(body, ConceptEdit, '{"label": "mammals"}'))))


@router.delete(CONCEPT, **described(SavedEdit))
def retire_a_concept(change: Change, id: Id, replaced_by: Successor = None) -> Response:
    """Take a concept out of a taxonomy. Its children move up, and exports keep it as deprecated."""
    return json_response(change.by(Curator.retire, id, replaced_by=replaced_by))


@router.patch("/scheme", **described(SavedEdit, request=SchemeEdit))
def describe_the_scheme(change: Change, body: Body) -> Response:
    """Store what describes the ontology, for its exports and its concepts' RDF."""
    return json_response(change.by(Curator.scheme, **asdict(decoded(body, SchemeEdit, '{"title": "Animals"}'))))


@router.post("/import", **described(SavedEdit, LINES, request=bytes))
async def import_a_spreadsheet(
    request: Request, change: Change, upload: Uploaded, layout: GivenOptions, lang: str | None = None
) -> Response:
    """Apply what was edited in the export `csv.csv`: all of it or, if any row is wrong, none."""

    def work() -> SavedEdit:
        with upload.as_file() as path:
            saved = change.by(Curator.import_, path, lang=lang, **layout)
        saved.notes = upload.without_folder(saved.notes)
        return saved

    return await worked(request, work)
