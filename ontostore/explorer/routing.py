"""What the routes share. Answers are msgspec structs, which FastAPI can neither encode nor describe by itself."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, TypeVar
from urllib.parse import quote, unquote

import msgspec
from fastapi import Depends, Query, Request, Response
from fastapi import Path as InPath
from fastapi.responses import HTMLResponse
from starlette.convertors import StringConvertor, register_url_convertor

from ontostore.api.store import Store
from ontostore.api.stored import StoredOntology
from ontostore.errors import InputError, Option
from ontostore.explorer.errors import RefusedError
from ontostore.explorer.guards import MOST_BYTES, body_within

STATIC = Path(__file__).with_name("static")
ONTOLOGY = "/ontologies/{reference:reference}"
JSON, HTML = "application/json", "text/html"

_REFERRED = re.compile(r"#/components/schemas/(\w+)")

Asked = TypeVar("Asked")

_schemas: dict[str, Any] = {}


class _Reference(StringConvertor):
    """A name may hold slashes. The guard leaves the escaped ones escaped."""

    regex = ".*"

    def convert(self, value: str) -> str:
        return unquote(value)


class _Segment(_Reference):
    """A part of a path that is not the end of a reference with slashes in it, such as `a/concepts/b@1`."""

    regex = "[^/@]+"


register_url_convertor("reference", _Reference())
register_url_convertor("segment", _Segment())


class Refusal(msgspec.Struct):
    """The cause, and the way out."""

    error: str
    options: list[Option] = []


async def _store(request: Request) -> Store:
    return request.app.state.store


OpenStore = Annotated[Store, Depends(_store)]
Reference = Annotated[str, InPath(description="`NAME` or `NAME@2`")]


def _stored(store: OpenStore, reference: Reference) -> StoredOntology:
    return store.get(reference)


def _latest(store: OpenStore, reference: Reference) -> StoredOntology:
    """A change that names a version is meant for that one, and must not undo or skip a later one."""
    latest = store.get((stored := store.get(reference)).name)
    if latest.version != stored.version:
        raise RefusedError(
            409, f"{stored.reference} is no longer the latest version. Make the change in version {latest.version}."
        )
    return stored


async def _body(request: Request) -> bytes:
    return await body_within(request, MOST_BYTES, "Send the objects in several batches.")


def _part(
    offset: Annotated[int, Query(ge=0, le=2**31)] = 0, limit: Annotated[int, Query(ge=1, le=10_000)] = 40
) -> slice:
    return slice(offset, offset + limit)


Stored = Annotated[StoredOntology, Depends(_stored)]
Latest = Annotated[StoredOntology, Depends(_latest)]
Body = Annotated[bytes, Depends(_body)]
Part = Annotated[slice, Depends(_part)]


def json_response(value: object) -> Response:
    return Response(msgspec.json.encode(value), media_type=JSON)


def decoded(body: bytes, kind: type[Asked], example: str) -> Asked:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read the request: {error}. Send JSON such as {example}.") from None


def page_of(request: Request, name: str = "index.html") -> Response:
    """Its links are relative, so that it works under whatever path a proxy gives it."""
    root = "./" + "../" * (request.scope["path"].count("/") - 1)
    return HTMLResponse((STATIC / name).read_text("utf-8").replace("{root}", root))


def download_headers(name: str, disposition: str = "attachment") -> dict[str, str]:
    return {"Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(name, safe='')}"}


def preferred(request: Request, offered: Sequence[str]) -> str:
    """The offered media type to which the Accept header gives most weight, or else the first that it does not bar."""
    weights = {}
    for choice in "".join(",".join(request.headers.getlist("accept")).lower().split()).split(","):
        media_range, *parameters = choice.split(";")
        weight = next((each[2:] for each in parameters if each.startswith("q=")), "1")
        if weight.replace(".", "", 1).isdecimal():
            weights[media_range] = float(weight)

    ranks = {}
    for media_type in offered:
        # The narrowest range that holds a type gives its weight, and of equal weights the narrower wins.
        ranges = ("*/*", f"{media_type.partition('/')[0]}/*", media_type)
        holding = [(weights[each], narrowness) for narrowness, each in enumerate(ranges) if each in weights]
        if not holding or holding[-1][0] > 0:
            ranks[media_type] = holding[-1] if holding else (0, 0)
    if not ranks:
        raise RefusedError(406, f"The `Accept` header bars every form of this answer. Allow {' or '.join(offered)}.")
    return max(ranks, key=ranks.__getitem__)


def described(answer: object = None, *others: str, request: object = None) -> dict[str, Any]:
    """A route's options for OpenAPI: the type of its JSON answer, its other media types, and its request's type."""
    content = (_content(answer) if answer else {}) | {other: {"schema": {"type": "string"}} for other in others}
    return {
        "response_class": Response,
        "responses": {200: {"content": content}, "default": {"description": "Refused", "content": _content(Refusal)}},
        "openapi_extra": {"requestBody": {"required": True, "content": _content(request)}} if request else None,
    }


def _content(kind: object) -> dict[str, Any]:
    if kind is bytes:
        return {"application/octet-stream": {"schema": {"type": "string"}}}
    (schema,), components = msgspec.json.schema_components([kind], ref_template="#/components/schemas/{name}")
    _schemas.update(components)
    return {JSON: {"schema": schema}}


def with_our_schemas(description: dict[str, Any]) -> dict[str, Any]:
    paths = dict(sorted(description["paths"].items()))
    for operation in (operation for methods in paths.values() for operation in methods.values()):
        operation["summary"] = operation["summary"].capitalize()
    used: dict[str, Any] = {}
    while names := set(_REFERRED.findall(str([paths, used]))) - used.keys():
        used |= {name: _schemas[name] for name in names}
    return {**description, "paths": paths, "components": {"schemas": dict(sorted(used.items()))}}
