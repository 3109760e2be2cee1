"""Long work for a request: it says how far it is, and stops when the client goes away."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontostore.explorer.errors import EXPECTED, AbandonedError, answer_to
from ontostore.explorer.routing import JSON, json_response, preferred
from ontostore.progress import listening

LINES = "application/x-ndjson"

_SECONDS_BETWEEN_LINES = 0.25


class _Watch:
    def __init__(self) -> None:
        self.progress: dict[str, object] = {"step": "Starting"}
        self.is_abandoned = False

    def __call__(self, step: str, done: int | None, total: int | None) -> None:
        if self.is_abandoned:
            raise AbandonedError
        self.progress = {"step": step, "done": done, "total": total}


class Watched:
    """Listens to each request's progress. The next report after its client has gone ends the work."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        watch, messages = _Watch(), asyncio.Queue[Message](maxsize=1)

        async def pass_on() -> None:
            # A closed connection shows only to someone who keeps asking for the next message.
            while not watch.is_abandoned:
                message = await receive()
                watch.is_abandoned = message["type"] == "http.disconnect"
                await messages.put(message)

        passing = asyncio.create_task(pass_on())
        try:
            with listening(watch):
                await self._app({**scope, "watch": watch}, messages.get, send)
        finally:
            watch.is_abandoned = True
            passing.cancel()


async def worked(request: Request, work: Callable[[], object], hidden: str = "") -> Response:
    """What `work` gives, as JSON. A client that accepts lines of JSON gets the progress first.

    The text that is `hidden` is taken out of all that is sent.
    """

    def without_hidden(json: bytes) -> bytes:
        return json.replace(msgspec.json.encode(hidden)[1:-1], b"")

    def outcome() -> tuple[int, bytes]:
        try:
            response = json_response(work())
        except Exception as error:  # The status may have been sent, so that the failure must go in a line.
            if not isinstance(error, EXPECTED):
                logging.getLogger("uvicorn.error").exception("A fault in ontostore")
            response = answer_to(error)
        return response.status_code, without_hidden(bytes(response.body))

    if preferred(request, [JSON, LINES]) == JSON:
        status, body = await run_in_threadpool(outcome)
        return Response(body, status, media_type=JSON)

    async def lines() -> AsyncIterator[bytes]:
        task = asyncio.create_task(run_in_threadpool(outcome))
        while not (await asyncio.wait([task], timeout=_SECONDS_BETWEEN_LINES))[0]:
            yield without_hidden(msgspec.json.encode(request.scope["watch"].progress)) + b"\n"
        yield b'{"status":%d,"answer":%b}\n' % task.result()

    return StreamingResponse(lines(), media_type=LINES, headers={"X-Accel-Buffering": "no"})
