"""The web application: its routes, its pages and its errors."""

import mimetypes
from collections.abc import Collection

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.types import ASGIApp

from ontostore import __version__
from ontostore.api.store import Store
from ontostore.errors import InputError, NotFoundError, OntostoreError, TooLargeError
from ontostore.explorer import classifying, concepts, ontologies, pictures
from ontostore.explorer.guards import Guard, refusal
from ontostore.explorer.routing import STATIC, explorer_page, with_our_schemas

_ABOUT = (
    "Read-only questions to a store of ontologies. A `reference` is `NAME` for the latest version, or `NAME@2`. "
    'A refusal has a status of 400 or more, and the body `{"error": "…"}`.'
)
_STATUSES = {NotFoundError: 404, TooLargeError: 413, InputError: 400, OntostoreError: 503}


def make_app(store: Store, hosts: Collection[str] = ()) -> ASGIApp:
    """It answers to loopback names, and to `hosts`."""
    # FastAPI's own documentation pages load their scripts from the network.
    app = FastAPI(title="ontostore HTTP API", version=__version__, description=_ABOUT, docs_url=None, redoc_url=None)
    app.state.store = store
    # A name may hold slashes, so the route that is a bare reference comes last.
    for module in (concepts, classifying, pictures, ontologies):
        app.include_router(module.router)
    app.add_api_route("/", explorer_page, include_in_schema=False)
    app.add_api_route("/docs", lambda: FileResponse(STATIC / "docs.html"), include_in_schema=False)
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text, which no browser runs.
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (OntostoreError, HTTPException, RequestValidationError, Exception):
        app.add_exception_handler(kind, _refuse)
    description = with_our_schemas(app.openapi())
    app.openapi = lambda: description  # type: ignore[method-assign]
    return Guard(app, hosts)


def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, OntostoreError):
        return refusal(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))
    if isinstance(error, RequestValidationError):
        return refusal(400, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors()))
    if isinstance(error, HTTPException):
        response = refusal(error.status_code, f"{error.detail}. /docs lists what can be asked.")
        response.headers.update(error.headers or {})
        return response
    return refusal(500, "A fault in ontostore. The server's terminal has the details; please report them.")
