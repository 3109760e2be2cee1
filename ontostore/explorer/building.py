"""Routes that make a version from an uploaded table. They exist only with `serve --edit`."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct
from msgspec.structs import replace

import ontostore
from ontostore.api.reading import Reading, reading_of
from ontostore.errors import ConfirmationError, InputError, Option, option, options_in
from ontostore.explorer.pictures import Comparison, comparison
from ontostore.explorer.routing import ONTOLOGY, Latest, OpenStore, described
from ontostore.explorer.uploads import GivenOptions, GivenRecipe, Uploaded
from ontostore.explorer.work import LINES, worked
from ontostore.model.version import checked_name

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


@router.post("/readings", **described(Reading, LINES, request=bytes))
async def read_a_table(request: Request, upload: Uploaded, recipe: GivenRecipe, layout: GivenOptions) -> Response:
    """How each column of the file in the body would be read. Nothing is stored."""

    def work() -> Reading:
        with upload.as_file() as path:
            reading = reading_of(path, recipe, **layout)
        problem = reading.problem and upload.without_folder([reading.problem])[0]
        notes = upload.without_folder(reading.notes)
        return replace(reading, notes=notes, problem=problem, options=options_in(problem or "", *notes))

    return await worked(request, work)


@router.post("/ontologies", **described(Saved, LINES, request=bytes))
async def build_an_ontology(
    request: Request,
    store: OpenStore,
    upload: Uploaded,
    recipe: GivenRecipe,
    layout: GivenOptions,
    name: str,
    kind: Literal["taxonomy", "lattice", "approximate"] = "taxonomy",
    max_concepts: int | None = None,
    min_support: Annotated[int | None, Query(description="Of a lattice: the fewest objects in a concept")] = None,
    message: Message = None,
    yes: Annotated[bool, Query(description="Confirms that the name may have versions already")] = False,
) -> Response:
    """Make an ontology of the table in the body, and store it."""

    if min_support is not None and kind != "lattice":
        raise InputError(f"Only a lattice takes {option('min_support')}. Leave it out.")

    def work() -> Saved:
        if not yes and checked_name(name) in (each.name for each in store.list()):
            raise ConfirmationError(f"There is an ontology {name!r} already, and this would become its latest version.")
        with upload.as_file() as path:
            if kind == "taxonomy":
                ontology = ontostore.taxonomy(path, recipe=recipe, max_concepts=max_concepts, **layout)
            elif kind == "lattice":
                ontology = ontostore.build(
                    path, recipe=recipe, max_concepts=max_concepts, min_support=min_support, **layout
                )
            else:
                ontology = ontostore.approximate(path, recipe=recipe, max_concepts=max_concepts, **layout)
        stored = store.save(name, ontology, message=message)
        return Saved(stored.reference, stored.version, upload.without_folder(stored.notes))

    return await worked(request, work)


@router.post(f"{ONTOLOGY}/update", **described(Saved, LINES, request=bytes))
async def update_the_rows(
    request: Request,
    store: OpenStore,
    latest: Latest,
    upload: Uploaded,
    layout: GivenOptions,
    relearn: Annotated[bool, Query(description="Also look for new concepts")] = False,
    ignore: Annotated[list[str] | None, Query(description="With `relearn`, a column to drop for good")] = None,
    dry_run: DryRun = False,
    message: Message = None,
    yes: Annotated[bool, Query(description="Confirms the loss of most rows, or of curation")] = False,
) -> Response:
    """Make the stored rows equal to those of the table in the body. An unchanged table makes no version."""

    def work() -> Saved:
        with upload.as_file() as path:
            stored = store.update(
                latest.name, path, relearn=relearn, ignore=ignore, dry_run=dry_run, yes=yes, message=message, **layout
            )
        changes = None if stored.preview is None else comparison(stored.preview.for_reading())
        return Saved(stored.reference, stored.version, upload.without_folder(stored.notes), changes)

    return await worked(request, work)
