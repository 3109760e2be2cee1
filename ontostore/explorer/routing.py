"""What the routes share. Answers are msgspec structs, which FastAPI can neither encode nor describe by itself."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
from fastapi import Depends, Query, Request, Response
from fastapi import Path as InPath
from fastapi.responses import FileResponse
from starlette.convertors import StringConvertor, register_url_convertor

from ontostore.api.store import Store
from ontostore.api.stored import StoredOntology

STATIC = Path(__file__).with_name("static")
ONTOLOGY = "/ontologies/{reference:path}"
JSON, HTML = "application/json", "text/html"

_schemas: dict[str, Any] = {}


class _Segment(StringConvertor):
    """A part of a path that is not the end of a reference with slashes in it, such as `a/concepts/b@1`."""

    regex = "[^/@]+"


register_url_convertor("segment", _Segment())


class Refusal(msgspec.Struct):
    """The cause, and the way out."""

    error: str


async def _store(request: Request) -> Store:
    return request.app.state.store


OpenStore = Annotated[Store, Depends(_store)]
Reference = Annotated[str, InPath(description="`NAME` or `NAME@2`")]


def _stored(store: OpenStore, reference: Reference) -> StoredOntology:
    return store.get(reference)


def _part(
    offset: Annotated[int, Query(ge=0, le=2**31)] = 0, limit: Annotated[int, Query(ge=1, le=10_000)] = 40
) -> slice:
    return slice(offset, offset + limit)


Stored = Annotated[StoredOntology, Depends(_stored)]
Part = Annotated[slice, Depends(_part)]


def json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type=JSON)


def explorer_page() -> Response:
    return FileResponse(STATIC / "index.html")


def preferred(request: Request, offered: Sequence[str]) -> str:
    """The offered media type that the Accept header names with most weight, or else the first."""
    weights = {}
    for choice in request.headers.get("accept", "").lower().replace(" ", "").split(","):
        media_type, *parameters = choice.split(";")
        weight = next((each[2:] for each in parameters if each.startswith("q=")), "1")
        weights[media_type] = float(weight) if weight.replace(".", "", 1).isdecimal() else 0
    return max(offered, key=lambda media_type: weights.get(media_type, 0))


def described(answer: object = None, *others: str, request: object = None) -> dict[str, Any]:
    """A route's options for OpenAPI: the type of its JSON answer, its other media types, and its request's type."""
    content = (_content(answer) if answer else {}) | {other: {"schema": {"type": "string"}} for other in others}
    return {
        "response_class": Response,
        "responses": {200: {"content": content}, "default": {"description": "Refused", "content": _content(Refusal)}},
        "openapi_extra": {"requestBody": {"required": True, "content": _content(request)}} if request else None,
    }


def _content(kind: object) -> dict[str, Any]:
    (schema,), components = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    _schemas.update(components)
    return {JSON: {"schema": schema}}


def with_our_schemas(description: dict[str, Any]) -> dict[str, Any]:
    paths = dict(sorted(description["paths"].items()))
    for operation in (operation for methods in paths.values() for operation in methods.values()):
        operation["summary"] = operation["summary"].capitalize()
    return {**description, "paths": paths, "components": {"schemas": dict(sorted(_schemas.items()))}}
