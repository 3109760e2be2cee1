"""What every request must pass, and what every answer carries."""

from collections.abc import Collection
from ipaddress import ip_address

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontostore.errors import TooLargeError

MOST_BYTES = 4 * 1024 * 1024

_SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # One address gives a page or data, and a bare name means whichever version is the latest.
    "Vary": "Accept",
    "Cache-Control": "no-cache",
}


def refusal(status: int, message: str) -> JSONResponse:
    return JSONResponse({"error": message}, status)


class Guard:
    """Refuses a Host that is not ours: a page elsewhere could point its own name at this machine and read the store."""

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = {"localhost", *(host.lower().strip("[]") for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_SAFETY_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and not self._is_ours(Headers(scope=scope).get("host", "")):
            app = refusal(400, "This server does not answer to that host name. Allow it with: serve --allow-host NAME")
        await app(scope, receive, send_safely)

    def _is_ours(self, header: str) -> bool:
        name, _, port = header.lower().rpartition(":")
        name = (name if name and port.isdecimal() else header.lower()).strip("[]")
        return name in self._hosts or is_loopback(name)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


async def limited_body(request: Request) -> bytes:
    """The request's body, refused as soon as it says, or shows, that it is too large."""
    too_large = TooLargeError(
        f"A request may hold {MOST_BYTES >> 20} MiB at most. Send the objects in several batches."
    )
    if int(request.headers.get("content-length", 0)) > MOST_BYTES:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BYTES:
            raise too_large
    return bytes(body)
