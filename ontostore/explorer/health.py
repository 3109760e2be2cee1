"""`/health`, and failing soon where someone waits for an answer."""

from typing import Literal

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Response
from msgspec import Struct
from starlette.types import ASGIApp, Receive, Scope, Send

from ontostore.api.health import Probe, waiting_at_most
from ontostore.api.store import Store
from ontostore.explorer.guards import HEALTH
from ontostore.explorer.routing import described, json_response

_SECONDS = 1.8
_READERS_SECONDS = 1


class Health(Struct, frozen=True):
    status: Literal["ok", "unavailable"]


def router_for(store: Store) -> APIRouter:
    router, probe = APIRouter(), Probe(store)

    @router.get(HEALTH, **described(Health))
    async def say_whether_the_store_answers() -> Response:
        """Within two seconds: 200 if it does, or else 503. It needs no secret, and tells nothing more."""
        # Requests that wait for a silent store may have taken all the usual threads.
        is_up = await to_thread.run_sync(probe.answers_within, _SECONDS, limiter=CapacityLimiter(1))
        response = json_response(Health("ok" if is_up else "unavailable"))
        response.status_code = 200 if is_up else 503
        return response

    return router


def impatient(app: ASGIApp) -> ASGIApp:
    """A question can be asked again. A change waits for the store as long as a command would."""

    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") == "GET" or scope["path"].endswith("/classify"):
            with waiting_at_most(_READERS_SECONDS):
                await app(scope, receive, send)
        else:
            await app(scope, receive, send)

    return answer
