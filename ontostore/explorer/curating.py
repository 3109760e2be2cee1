"""Routes that change concepts and their words. They exist only with `serve --edit`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal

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
from ontostore.model.concept_words import Field
from ontostore.model.findings import Defined

_MOST_NAMES = 1_000

ByLanguage = dict[Field, dict[str, list[str] | str]]

router = APIRouter(prefix=ONTOLOGY)


class NewConcept(Struct, frozen=True, forbid_unknown_fields=True):
    """`where` holds any conditions, such as `gear=barbell`, and `under` is its parent. `match` holds IRIs.

    `words` gives texts by field and language, as a concept's `words` does.
    """

    label: str
    where: list[str] = []
    under: str | None = None
    definition: str | None = None
    synonyms: list[str] = []
    match: list[str] = []
    words: ByLanguage = {}
    lang: str | None = None


class ConceptEdit(Struct, frozen=True, forbid_unknown_fields=True):
    """An empty text takes a word away. Synonyms and matches are added, or given in `remove`. `where` is a new rule.

    `words` sets texts by field and language, as in `{"label": {"de": ["Säugetiere"], "fr": ["mammifères"]}}`.
    `replaces` may give what the client has shown: a field's text or its texts by language, and the `rule`.
    If one of those that the edit changes has changed since, the answer is 409.
    """

    label: str | None = None
    definition: str | None = None
    note: str | None = None
    synonyms: list[str] = []
    match: list[str] = []
    close_match: list[str] = []
    broad_match: list[str] = []
    remove: list[str] = []
    words: ByLanguage = {}
    replaces: dict[Field | Literal["rule"], str | dict[str, list[str]] | list[dict[str, Any]] | None] = {}
    lang: str | None = None
    where: list[str] | None = None
    under: str | None = None


class NewParents(Struct, frozen=True, forbid_unknown_fields=True):
    """`under` takes the place of all its stated parents. If those are not the ones that it `replaces`, it gets 409."""

    under: list[str]
    replaces: list[str] | None = None


class RulesWanted(Struct, frozen=True, forbid_unknown_fields=True):
    """By default for all `concepts` that have members and no rule."""

    concepts: list[str] = []
    min_precision: float = 0.95


class SchemeEdit(Struct, frozen=True, forbid_unknown_fields=True):
    """An empty text takes a value away. `lang` is the language of the words that have none.

    `replaces` may give the texts that the client has shown. If one has changed since, the answer is 409.
    """

    base_iri: str | None = None
    title: str | None = None
    description: str | None = None
    creator: str | None = None
    licence: str | None = None
    lang: str | None = None
    replaces: dict[str, str] = {}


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
Yes = Annotated[bool, Query(description="Confirms a rule with a value that no row has yet")]
Successor = Annotated[str | None, Query(description="The concept that takes its place")]


@router.post("/concepts", **described(SavedEdit, request=NewConcept))
def add_a_concept(change: Change, body: Body, yes: Yes = False) -> Response:
    """Add a concept to a taxonomy. Its rule or its parent decides where it stands."""
    asked = asdict(decoded(body, NewConcept, '{"label": "heavy", "where": ["weight>=100"]}'))
    return json_response(change.by(Curator.add, yes=yes, **asked))


@router.patch(CONCEPT, **described(SavedEdit, request=ConceptEdit))
def edit_a_concept(change: Change, id: Id, body: Body, yes: Yes = False) -> Response:
    """Change a concept's words, or its rule in a taxonomy. Words make a version only after a release."""
    asked = asdict(decoded(body, ConceptEdit, '{"label": "mammals"}'))
    return json_response(change.by(Curator.edit, id, yes=yes, **asked))


@router.delete(CONCEPT, **described(SavedEdit))
def retire_a_concept(change: Change, id: Id, replaced_by: Successor = None) -> Response:
    """Take a concept out of a taxonomy. Its children move up, and exports keep it as deprecated."""
    return json_response(change.by(Curator.retire, id, replaced_by=replaced_by))


@router.post(f"{CONCEPT}/restore", **described(SavedEdit))
def bring_a_concept_back(change: Change, id: Id) -> Response:
    """Bring back a retired or deprecated concept, with its children and its objects."""
    return json_response(change.by(Curator.retire, id, undo=True))


@router.post(f"{CONCEPT}/move", **described(SavedEdit, request=NewParents))
def move_a_concept(change: Change, id: Id, body: Body) -> Response:
    """Give a taxonomy's concept other parents. A circle is refused."""
    return json_response(change.by(Curator.move, id, **asdict(decoded(body, NewParents, '{"under": ["Herbs"]}'))))


@router.patch("/filings", **described(SavedEdit, request=dict[str, dict[str, bool]]))
def file_objects(change: Change, body: Body) -> Response:
    """By object and concept: true files it there. False takes it out, and `review` no longer suggests that concept."""
    filings = decoded(body, dict[str, dict[str, bool]], '{"trowel": {"Digging": true, "Cutting": false}}')
    return json_response(change.by(Curator.decide, filings))


@router.post("/define", **described(Defined, LINES, request=RulesWanted))
async def learn_rules(request: Request, change: Change, body: Body) -> Response:
    """Learn rules from the filed objects, and store those that hold up. A dry run only proposes them."""
    asked = asdict(decoded(body, RulesWanted, '{"concepts": ["Seeds"]}'))
    define = change.store.curate(change.reference).define
    return await worked(request, lambda: define(**asked, dry_run=change.dry_run, message=change.message))


@router.patch("/scheme", **described(SavedEdit, request=SchemeEdit))
def describe_the_scheme(change: Change, body: Body) -> Response:
    """Store what describes the ontology, for its exports and its concepts' RDF."""
    return json_response(change.by(Curator.scheme, **asdict(decoded(body, SchemeEdit, '{"title": "Animals"}'))))


@router.post("/import", **described(SavedEdit, LINES, request=bytes))
async def import_a_spreadsheet(
    change: Change, upload: Uploaded, layout: GivenOptions, lang: str | None = None, yes: Yes = False
) -> Response:
    """Apply what was edited in the export `csv.csv`, or an SSSOM table: all of it or, if any row is wrong, none."""
    return await upload.answered_by(lambda path: change.by(Curator.import_, path, lang=lang, yes=yes, **layout))
