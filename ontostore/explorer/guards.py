"""What every request must pass, and what every answer carries."""

from collections.abc import Collection
from ipaddress import ip_address
from urllib.parse import unquote

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ontostore.errors import TooLargeError
from ontostore.explorer.errors import AbandonedError, refusal

HEALTH = "/health"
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

        app, path = self._app, _routed(scope["raw_path"])
        # An orchestrator asks about health by an address that nobody can know beforehand.
        if path != HEALTH and not self._is_ours(Headers(scope=scope).get("host", "")):
            app = refusal(400, "This server does not answer to that host name. Allow it with: serve --allow-host NAME")
        await app({**scope, "path": path}, receive, send_safely)

    def _is_ours(self, header: str) -> bool:
        name, _, port = header.lower().rpartition(":")
        name = (name if name and port.isdecimal() else header.lower()).strip("[]")
        return name in self._hosts or is_loopback(name)


def _routed(raw_path: bytes) -> str:
    """The path with each escaped slash still escaped, so that the name `a/diff` is not taken for a's diff."""
    parts = raw_path.partition(b"?")[0].split(b"/")
    return "/".join(unquote(part).replace("%", "%25").replace("/", "%2F") for part in parts)


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


async def body_within(request: Request, most: int, advice: str) -> bytes:
    """The request's body, refused as soon as it says, or shows, that it is too large."""
    too_large = TooLargeError(f"A request may hold {most >> 20} MiB at most. {advice}")
    if int(request.headers.get("content-length", 0)) > most:
        raise too_large
    body = bytearray()
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most:
                raise too_large
    except ClientDisconnect:
        raise AbandonedError from None
    return bytes(body)
