"""Routes to concepts: one at a time, and by search."""

from typing import Annotated, Literal, get_args

from fastapi import APIRouter, Path, Query, Request, Response

from ontostore.api import browse, tree
from ontostore.api.browse import ConceptPage, Having, Members, Retired
from ontostore.api.exports import MEDIA_TYPES, checked_syntax, describe_concept
from ontostore.api.pictures import compared
from ontostore.api.tree import Twig
from ontostore.explorer.pictures import Since
from ontostore.explorer.routing import (
    HTML,
    JSON,
    ONTOLOGY,
    OpenStore,
    Part,
    Reference,
    Stored,
    described,
    json_response,
    page_of,
    preferred,
)
from ontostore.hierarchy.search import Hit, HitKind, search
from ontostore.model.answers import Concept

CONCEPT = "/concepts/{id:segment}"
_FIRST_CHILDREN = 12
_RDF = {media_type: syntax for syntax, media_type in MEDIA_TYPES.items() if syntax != "csv"}

Id = Annotated[str, Path(description="A concept's id, enough of its start, or its label")]

router = APIRouter(prefix=ONTOLOGY)


@router.get(CONCEPT, **described(ConceptPage | Retired, *_RDF, HTML))
def get_a_concept(
    request: Request,
    store: OpenStore,
    reference: Reference,
    id: Id,
    syntax: Annotated[
        Literal["ttl", "nt", "rdf", "jsonld"] | None, Query(alias="as", description="Overrides `Accept`")
    ] = None,
) -> Response:
    """A concept's own URL. By the `Accept` header it gives JSON, any RDF syntax, or the explorer's page.

    The RDF is what an export says of it. Of a retired concept, the JSON is `Retired`.
    """
    media_type = MEDIA_TYPES[checked_syntax("skos", syntax)] if syntax else preferred(request, [JSON, *_RDF, HTML])
    if media_type == HTML:
        return page_of(request)
    stored = store.get(reference)
    curated = stored.curated
    id = curated.id_of(id)
    if media_type != JSON:
        return Response(describe_concept(stored, id, _RDF[media_type]), media_type=media_type)
    if found := curated.starting_with(id):
        return json_response(browse.page(stored, found[0], _FIRST_CHILDREN))
    return json_response(browse.retired(curated, id))


@router.get(f"{CONCEPT}/children", **described(list[Concept]))
def list_children(stored: Stored, id: Id, part: Part) -> Response:
    """The concepts just below one: the largest first or, in an imported vocabulary, by notation and label."""
    curated = stored.curated
    return json_response(browse.concepts_in_order(curated, tree.children_of(curated, curated.number_of(id))[part]))


@router.get(f"{CONCEPT}/members", **described(Members))
def list_members(stored: Stored, id: Id, part: Part) -> Response:
    """A concept's objects, in the order of the input."""
    return json_response(browse.members(stored, stored.curated.number_of(id), part))


@router.get("/objects", **described(Having))
def list_objects_with_a_value(
    stored: Stored, part: Part, having: Annotated[str, Query(description="An attribute, as `search` names it")]
) -> Response:
    """The objects that have an attribute or a value, such as `island=Dream`, and the concepts that they are in."""
    return json_response(browse.having(stored, having, part))


@router.get("/tree", **described(list[Twig]))
def get_the_tree(
    store: OpenStore,
    stored: Stored,
    part: Part,
    to: Annotated[str | None, Query(description="A concept's id")] = None,
    unfolded: Annotated[list[str] | None, Query(max_length=100, description="Further ids; repeatable")] = None,
    since: Annotated[int | None, Since] = None,
) -> Response:
    """All of a small ontology. Of a large one, a way down to the concept `to`, and a page of children at each step.

    With `since`, each concept that was added or changed since that version has a `mark`.
    """
    curated = stored.curated
    marks = tree.marks_in(compared(store.get(f"{stored.name}@{since}").curated, curated)) if since else {}
    others = [number for id in unfolded or () for number in curated.starting_with(id)[:1]]
    return json_response(tree.twigs(stored, curated.number_of(to) if to else 0, part, others, marks))


@router.get("/search", **described(list[Hit]))
def search_names(
    stored: Stored,
    text: Annotated[str, Query(max_length=200)],
    kind: HitKind | None = None,
    limit: Annotated[int, Query(ge=1, le=1_000, description="Of each kind")] = 8,
) -> Response:
    """The concepts, objects and values that hold every word of `text`. The header `X-Left-Out` counts the rest."""
    hits, left_out = search(stored.curated, text, [kind] if kind else get_args(HitKind), limit)
    response = json_response(hits)
    response.headers["X-Left-Out"] = str(left_out)
    return response
