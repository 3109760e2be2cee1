"""What is asked of a request before its route runs: the secret and, of a write, its origin and its parameters."""

from collections.abc import Awaitable, Callable
from hmac import compare_digest

from fastapi import Request

from ontostore.errors import InputError, not_found
from ontostore.explorer.errors import RefusedError
from ontostore.explorer.guards import MOST_BYTES, body_within


def having(secret: str | None) -> Callable[[Request], Awaitable[None]]:
    """A check that a request has the secret, if there is one."""

    async def check(request: Request) -> None:
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if secret and not (
            scheme.lower() == "bearer" and compare_digest(given.strip().encode("latin-1"), secret.encode())
        ):
            raise RefusedError(401, "This needs the server's secret. Send it as `Authorization: Bearer SECRET`.")

    return check


async def from_no_other_site(request: Request) -> None:
    # A browser says in these two headers who is asking, and no page can change them.
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    is_same_host = origin is None or origin.partition("://")[2].lower() == request.headers["host"].lower()
    if not (site == "same-origin" if site else is_same_host):
        raise RefusedError(403, "A page of another site cannot change this store. Use the explorer's own pages.")


async def as_described(request: Request) -> None:
    """A write takes only what its OpenAPI description lists. What it passed over might have been meant to stop it."""
    operation = request.app.openapi()["paths"][request.scope["route"].path_format][request.method.lower()]
    known = {each["name"]: each["schema"] for each in operation.get("parameters", ()) if each["in"] == "query"}
    for name in request.query_params:
        if name not in known:
            raise InputError(f"This request was not carried out. {not_found('parameter', name, known)}")
        if len(request.query_params.getlist(name)) > 1 and not any(
            "items" in each for each in known[name].get("anyOf", ())
        ):
            raise InputError(f"The parameter {name!r} is given more than once. Give it once.")
    if request.headers.get("content-type", "").lower().startswith("multipart/"):
        raise InputError("The fields of a form are not read. Send a file as the whole body, and parameters in the URL.")
    advice = "This request takes no body. Put its parameters in the URL."
    if "requestBody" not in operation and (await body_within(request, MOST_BYTES, advice)).strip() not in (b"", b"{}"):
        raise InputError(advice)
