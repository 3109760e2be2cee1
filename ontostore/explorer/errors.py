"""How a refusal or a fault is answered."""

from fastapi.exceptions import RequestValidationError
from msgspec import to_builtins
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse

from ontostore.errors import ConfirmationError, ConflictError, InputError, NotFoundError, OntostoreError, TooLargeError


class RefusedError(InputError):
    """A refusal that has a status of its own."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


class AbandonedError(Exception):
    """Nobody waits for the answer any more. It is no `OntostoreError`, so that no stage tries to recover from it."""


_STATUSES = {
    NotFoundError: 404,
    TooLargeError: 413,
    ConflictError: 409,
    InputError: 400,
    OntostoreError: 503,
    AbandonedError: 499,
}
EXPECTED = (*_STATUSES, HTTPException, RequestValidationError)


def refusal(status: int, message: str, **more: object) -> JSONResponse:
    challenge = {"WWW-Authenticate": 'Bearer realm="ontostore"'} if status == 401 else None
    return JSONResponse({"error": message, **to_builtins(more)}, status, challenge)


def answer_to(error: Exception) -> JSONResponse:
    if isinstance(error, ConfirmationError):
        return refusal(409, str(error), confirm=error.consequence, options=error.options)
    if isinstance(error, RefusedError):
        return refusal(error.status, str(error))
    if isinstance(error, OntostoreError | AbandonedError):
        status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
        return refusal(status, str(error), options=getattr(error, "options", []))
    if isinstance(error, RequestValidationError):
        return refusal(400, " ".join(f"{each['loc'][-1]}: {each['msg']}." for each in error.errors()))
    if isinstance(error, HTTPException):
        response = refusal(error.status_code, f"{error.detail}. /docs lists what can be asked.")
        response.headers.update(error.headers or {})
        return response
    return refusal(500, "A fault in ontostore. The server's terminal has the details; please report them.")
