"""A file that comes as the body of a request. Nothing else in a request can name a file or a server to read."""

import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from inspect import Parameter, Signature
from pathlib import Path
from typing import Annotated, Any

import msgspec
from fastapi import Depends, Query, Request, Response

from ontostore.api.reading import FORMATS, VOCABULARY_EXTENSIONS, extension_of
from ontostore.api.sources import FileOptions
from ontostore.errors import InputError, not_found
from ontostore.explorer.guards import body_within
from ontostore.explorer.work import worked
from ontostore.text.names import clean_name

MOST_UPLOAD_BYTES = 100 * 1024 * 1024
EXTENSIONS = (*FORMATS, "txt", *VOCABULARY_EXTENSIONS)

# What a request may say of a recipe. The keys are listed, so that one that recipes gain is not open to the web unseen.
_RECIPE_KEYS = ("id", "label", "ignore", "columns", "taxonomy", "similarity", "knowledge")
# These say only how the uploaded file itself is written, so all of them are open.
_LAYOUT_KEYS = tuple(name.rstrip("_") for name in FileOptions.__annotations__ if name != "format")
_UNSAFE_IN_NAME = re.compile(r'[<>:"|?*]')
_LONGEST_NAME = 200  # bytes


@dataclass
class Upload:
    request: Request
    name: str
    data: bytes

    async def answered_by(self, work: Callable[[Path], object]) -> Response:
        """`work` gets it as a file. No message or line of progress says where that lies."""
        folder = Path(tempfile.gettempdir(), f"ontostore-{secrets.token_hex(8)}")

        def with_file() -> object:
            folder.mkdir(0o700)
            try:
                (folder / self.name).write_bytes(self.data)
                return work(folder / self.name)
            finally:
                shutil.rmtree(folder, ignore_errors=True)

        return await worked(self.request, with_file, f"{folder}{os.sep}")


async def _upload(
    request: Request,
    filename: Annotated[
        str, Query(description="What the file in the body is called. Its extension gives its format.")
    ] = "table.csv",
) -> Upload:
    name = _UNSAFE_IN_NAME.sub("_", re.split(r"[/\\]", clean_name(filename))[-1])
    if extension_of(name) not in EXTENSIONS or len(name.encode()) > _LONGEST_NAME:
        raise InputError(
            f"{name[:80]!r} is no name of a table or a vocabulary. "
            f"Give a short one that ends in .{', .'.join(EXTENSIONS)}."
        )
    advice = "A larger file needs the command line."
    return Upload(request, name, await body_within(request, MOST_UPLOAD_BYTES, advice))


def _recipe(
    recipe: Annotated[str, Query(description='A recipe as JSON, such as `{"id": "name", "ignore": ["notes"]}`')] = "{}",
) -> dict[str, Any]:
    try:
        given = msgspec.json.decode(recipe, type=dict[str, Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f'Cannot read the recipe: {error}. Send JSON such as {{"id": "name"}}.') from None
    for key in given.keys() - {*_RECIPE_KEYS, *_LAYOUT_KEYS}:
        raise InputError(f"The recipe: {not_found('key', key, _RECIPE_KEYS + _LAYOUT_KEYS)}")
    return given


def _file_options(**given: Any) -> dict[str, Any]:
    if given["format"] not in (None, *EXTENSIONS):
        raise InputError(str(not_found("format", given["format"], EXTENSIONS)))
    return given


# FastAPI reads the query's parameters from the signature.
_file_options.__signature__ = Signature(  # type: ignore[attr-defined]
    [
        Parameter(name, Parameter.KEYWORD_ONLY, default=Query(None, alias=name.rstrip("_")), annotation=kind)
        for name, kind in FileOptions.__annotations__.items()
    ]
)

GivenOptions = Annotated[FileOptions, Depends(_file_options)]
Uploaded = Annotated[Upload, Depends(_upload)]
GivenRecipe = Annotated[dict[str, Any], Depends(_recipe)]
