"""Who a request's changes are logged under."""

from typing import Annotated

from fastapi import Query
from starlette.datastructures import QueryParams
from starlette.types import ASGIApp, Receive, Scope, Send

from ontostore.api.history import authoring
from ontostore.model.history import LONGEST_AUTHOR


async def takes_an_author(
    author: Annotated[
        str | None, Query(max_length=LONGEST_AUTHOR, description="For the log. By default whoever runs the server")
    ] = None,
) -> None:
    """Describes and checks the parameter. A dependency could not apply it, as it may end before a streamed answer."""


def authored(app: ASGIApp) -> ASGIApp:
    async def answer(scope: Scope, receive: Receive, send: Send) -> None:
        with authoring(QueryParams(scope.get("query_string", b"")).get("author")):
            await app(scope, receive, send)

    return answer
