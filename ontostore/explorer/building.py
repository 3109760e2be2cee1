"""Routes that make a version from an uploaded file. They exist only with `serve --edit`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from msgspec import Struct
from msgspec.structs import replace

import ontostore
from ontostore.api.reading import Reading, reading_of
from ontostore.api.recognising import Recognised, recognised
from ontostore.api.stored import StoredOntology
from ontostore.api.updating import Updated
from ontostore.errors import ConfirmationError, InputError, Option, option, options_in
from ontostore.explorer.pictures import Comparison, comparison
from ontostore.explorer.routing import ONTOLOGY, Latest, OpenStore, Reference, described
from ontostore.explorer.uploads import GivenOptions, GivenRecipe, Uploaded
from ontostore.explorer.work import LINES
from ontostore.model.version import checked_name

# For each kind, the name of its function and the options that only some kinds take.
_MAKERS = {
    "taxonomy": ("taxonomy", {"max_concepts"}),
    "lattice": ("build", {"max_concepts", "min_support"}),
    "approximate": ("approximate", {"max_concepts"}),
    "factors": ("factors", set[str]()),
    "import": ("import_", {"parent", "levels", "filed_in", "separator", "as_", "base_iri"}),
}

FiledIn = Annotated[str | None, Query(description="The rows are objects, and this column has their concepts")]
Message = Annotated[str | None, Query(max_length=500, description="A note to keep with the change")]
DryRun = Annotated[bool, Query(description="Store nothing, and say what would change")]

router = APIRouter()


class Saved(Struct):
    """The latest version after a request. `changes` is the start of what it changed or, in a dry run, would."""

    reference: str
    version: int
    notes: list[str]
    changes: Comparison | None = None
    options: list[Option] = []  # those that the notes advise

    def __post_init__(self) -> None:
        self.options = options_in(*self.notes)


@router.post("/recognitions", **described(Recognised, LINES, request=bytes))
async def recognise_a_file(
    store: OpenStore,
    upload: Uploaded,
    layout: GivenOptions,
    beside: Annotated[str | None, Query(description="An ontology that it may be meant for")] = None,
) -> Response:
    """What the file in the body is likely to be for, by its columns, and which sheets it has. Nothing is stored."""
    return await upload.answered_by(lambda path: recognised(path, store.get(beside) if beside else None, **layout))


@router.post("/readings", **described(Reading, LINES, request=bytes))
async def read_a_table(
    upload: Uploaded, recipe: GivenRecipe, layout: GivenOptions, filed_in: FiledIn = None
) -> Response:
    """How each column of the file in the body would be read. Nothing is stored."""

    def work(path: Path) -> Reading:
        reading = reading_of(path, recipe, filed_in, **layout)
        return replace(reading, options=options_in(reading.problem or "", *reading.notes))

    return await upload.answered_by(work)


@router.post("/ontologies", **described(Saved, LINES, request=bytes))
async def build_an_ontology(
    store: OpenStore,
    upload: Uploaded,
    recipe: GivenRecipe,
    layout: GivenOptions,
    name: str,
    kind: Literal["taxonomy", "lattice", "approximate", "factors", "import"] = "taxonomy",
    max_concepts: int | None = None,
    min_support: Annotated[int | None, Query(description="Of a lattice: the fewest objects in a concept")] = None,
    parent: Annotated[str | None, Query(description="To import a table of concepts: their parents' column")] = None,
    levels: Annotated[list[str] | None, Query(description="Or a column for each level; repeatable")] = None,
    filed_in: FiledIn = None,
    separator: Annotated[str | None, Query(description="To import paths: what parts their levels")] = None,
    as_: Annotated[Literal["skos", "owl"] | None, Query(alias="as", description="To import RDF that has both")] = None,
    base_iri: Annotated[str | None, Query(description="To import RDF: the start of its relative IRIs")] = None,
    message: Message = None,
    yes: Annotated[bool, Query(description="Confirms that the name may have versions already")] = False,
) -> Response:
    """Make an ontology of the file in the body, and store it. `import` takes a hierarchy that people made as it is.

    If the name is taken, the answer is 409, and says what the new version would lose.
    """
    maker, takes = _MAKERS[kind]
    sizes = {"max_concepts": max_concepts, "min_support": min_support}
    ways = {
        "parent": parent,
        "levels": levels,
        "filed_in": filed_in,
        "separator": separator,
        "as_": as_,
        "base_iri": base_iri,
    }
    given = {key: value for key, value in (sizes | ways).items() if value is not None}
    for key in given.keys() - takes:
        raise InputError(f"The kind {kind} does not take {option(key)}. Leave it out.")
    name = checked_name(name)

    def work(path: Path) -> Saved:
        ontology = getattr(ontostore, maker)(path, recipe=recipe, **given, **layout)
        if not yes and name in (each.name for each in store.list()):
            taken = f"There is an ontology {name!r} already, and this would become its latest version."
            raise ConfirmationError("\n".join([taken, *store.losses_by_saving(name, ontology)]))
        return saved(store.save(name, ontology, message=message))

    return await upload.answered_by(work)


@router.post(f"{ONTOLOGY}/add", **described(Saved, LINES, request=bytes))
async def add_rows(
    store: OpenStore,
    reference: Reference,
    latest: Latest,
    upload: Uploaded,
    recipe: GivenRecipe,
    layout: GivenOptions,
    filed_in: FiledIn = None,
    dry_run: DryRun = False,
    message: Message = None,
) -> Response:
    """Add the rows of the table in the body. Only the first rows of an imported vocabulary take a `recipe`."""
    add = partial(store.add, reference, filed_in=filed_in, recipe=recipe or None, dry_run=dry_run, message=message)
    return await upload.answered_by(lambda path: saved(add(path, **layout)))


@router.post(f"{ONTOLOGY}/update", **described(Saved, LINES, request=bytes))
async def update_the_rows(
    store: OpenStore,
    reference: Reference,
    latest: Latest,
    upload: Uploaded,
    layout: GivenOptions,
    filed_in: FiledIn = None,
    relearn: Annotated[bool, Query(description="Also look for new concepts")] = False,
    ignore: Annotated[list[str] | None, Query(description="With `relearn`, a column to drop for good")] = None,
    dry_run: DryRun = False,
    message: Message = None,
    yes: Annotated[bool, Query(description="Confirms the loss of most rows, or of curation")] = False,
) -> Response:
    """Make the stored rows equal to those of the table in the body. If nothing would change, it makes no version."""
    update = partial(store.update, reference, filed_in=filed_in, relearn=relearn, ignore=ignore, dry_run=dry_run)
    return await upload.answered_by(lambda path: saved(update(path, yes=yes, message=message, **layout)))


def saved(stored: StoredOntology) -> Saved:
    preview = stored.preview if isinstance(stored, Updated) else None
    return Saved(stored.reference, stored.version, stored.notes, comparison(preview.for_reading()) if preview else None)
