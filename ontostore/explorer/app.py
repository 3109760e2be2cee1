"""The web application: its routes, its pages and its errors."""

import mimetypes
import shlex
from collections.abc import Collection
from contextlib import suppress

from fastapi import Depends, FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles
from msgspec import Struct
from starlette.types import ASGIApp

from ontostore import __version__
from ontostore.api.store import Store
from ontostore.explorer import (
    advising,
    building,
    classifying,
    concepts,
    curating,
    health,
    history,
    ontologies,
    pictures,
)
from ontostore.explorer.authors import authored, takes_an_author
from ontostore.explorer.checks import as_described, from_no_other_site, having
from ontostore.explorer.errors import EXPECTED, RefusedError, answer_to
from ontostore.explorer.guards import Guard
from ontostore.explorer.routing import (
    HTML,
    JSON,
    STATIC,
    described,
    json_response,
    page_of,
    preferred,
    with_our_schemas,
)
from ontostore.explorer.uploads import MOST_UPLOAD_BYTES
from ontostore.explorer.work import Watched

_ABOUT = (
    "Questions to a store of ontologies and, with `serve --edit`, changes to it. A `reference` is `NAME` for the "
    'latest version, or `NAME@2`. A refusal has a status of 400 or more, and the body `{"error": "…"}`. '
    "If the server has a secret, send it as `Authorization: Bearer SECRET`."
)


class About(Struct, frozen=True):
    """`edit` says that it takes changes. `store` is the store's location, as a shell needs it, while it is empty."""

    release: str
    edit: bool
    upload_bytes: int
    store: str | None


def make_app(
    store: Store, hosts: Collection[str] = (), *, edit: bool = False, secret: str | None = None, public: bool = False
) -> ASGIApp:
    """It answers to loopback names, and to `hosts`. Without `edit` it has no route that writes.

    A `secret` guards writing and, unless that is `public`, reading. The pages' own files hold nothing of the store's.
    """
    app = FastAPI(
        title="ontostore HTTP API",
        version=__version__,
        description=_ABOUT,
        servers=[{"url": "."}],
        redirect_slashes=False,  # A proxy's sub-path would be missing from the new address.
        docs_url=None,  # FastAPI's own pages load their scripts from the network.
        redoc_url=None,
    )
    app.state.store = store
    reading = [Depends(having(None if public else secret))]
    writing = [Depends(check) for check in (from_no_other_site, having(secret), as_described, takes_an_author)]

    @app.get("/about", dependencies=reading, **described(About))
    def describe_the_server() -> Response:
        """What this server allows."""
        location = None if store.list() else shlex.quote(store.location)
        return json_response(About(__version__, edit, MOST_UPLOAD_BYTES, location))

    @app.get("/", include_in_schema=False)
    def explorer_page(request: Request) -> Response:
        return page_of(request)

    @app.get("/docs", include_in_schema=False)
    def api_page(request: Request) -> Response:
        return page_of(request, "docs.html")

    app.include_router(health.router_for(store))
    for router in (building.router, curating.router, history.writes) if edit else ():
        app.include_router(router, dependencies=writing)
    # A name may hold slashes, so the route that is a bare reference comes last.
    for module in (concepts, classifying, advising, pictures, history, ontologies):
        app.include_router(module.router, dependencies=reading)
    mimetypes.add_type("text/javascript", ".js")  # Windows may have it as plain text, which no browser runs.
    app.mount("/static", StaticFiles(directory=STATIC))
    for kind in (*EXPECTED, Exception):
        app.add_exception_handler(kind, _answer_or_page)
    description = with_our_schemas(app.openapi())
    app.openapi = lambda: description  # type: ignore[method-assign]
    return Guard(Watched(authored(health.impatient(app))), hosts)


def _answer_or_page(request: Request, error: Exception) -> Response:
    """A browser that follows a link cannot send the secret, so it gets the explorer, which asks for that."""
    answer = answer_to(error)
    if answer.status_code == 401 and request.method == "GET":
        with suppress(RefusedError):
            if preferred(request, [JSON, HTML]) == HTML:
                challenge = {"WWW-Authenticate": answer.headers["WWW-Authenticate"]}
                return HTMLResponse(page_of(request).body, 401, challenge)
    return answer
