"""Routes to whole ontologies: the list, one's overview, and its exports."""

import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Literal

import msgspec
from fastapi import APIRouter, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import Struct

from ontostore.api.exports import MEDIA_TYPES, Form, checked_syntax
from ontostore.api.pictures import whole_up_to
from ontostore.explorer.form import InputForm, form_of
from ontostore.explorer.routing import (
    HTML,
    JSON,
    ONTOLOGY,
    OpenStore,
    Reference,
    Stored,
    described,
    download_headers,
    json_response,
    page_of,
    preferred,
)
from ontostore.hierarchy.capabilities import Editable
from ontostore.model.answers import Counts, Listing
from ontostore.model.publication import Scheme

Extension = Literal["ttl", "nt", "owl", "rdf", "jsonld", "csv"]

router = APIRouter()


class Overview(Struct, frozen=True):
    """One version. `top` is its top concept's id, and `label` its label column.

    `revision` changes whenever a curator's words do.
    """

    name: str
    version: int
    reference: str
    versions: list[int]
    kind: str
    counts: Counts
    created: str
    message: str | None
    top: str
    label: str | None
    drawn_whole: bool
    form: InputForm
    id: str | None  # the column that names the objects
    file: str | None
    has_rules: bool
    revision: int
    tag: str | None  # of its release
    scheme: Scheme


@router.get("/ontologies", **described(list[Listing]))
def list_ontologies(store: OpenStore) -> Response:
    """The names in the store, and their versions."""
    return json_response(store.list())


@router.get(ONTOLOGY + "/exports/{form:segment}.{extension:segment}", **described(None, *MEDIA_TYPES.values()))
def download_an_export(
    stored: Stored,
    form: Form,
    extension: Extension,
    base_iri: str | None = None,
    title: str | None = None,
    description: str | None = None,
    creator: str | None = None,
    licence: str | None = None,
    lang: str | None = None,
    individuals: bool = True,
    text: bool = False,
) -> Response:
    """What `ontostore export` writes, such as `owl.ttl`, `skos.jsonld` or `csv.csv`."""
    syntax = checked_syntax(form, extension)
    # It is written out first, so that a failure is an error and not a download that looks whole.
    with ExitStack() as cleanup:
        file = cleanup.enter_context(tempfile.TemporaryFile())
        stored.export(
            file,
            form,
            format=syntax,
            base_iri=base_iri,
            title=title,
            description=description,
            creator=creator,
            licence=licence,
            lang=lang,
            individuals=individuals,
            text=text,
        )
        cleanup.pop_all()

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(1 << 20), b"")

    name = f"{stored.name}-{stored.version}{'' if form == 'csv' else f'-{form}'}.{extension}"
    headers = download_headers(name) | {"Content-Length": str(file.tell())}
    return StreamingResponse(chunks(), headers=headers, media_type=MEDIA_TYPES[syntax])


@router.get(ONTOLOGY, **described(Overview, HTML))
def get_an_ontology(request: Request, store: OpenStore, reference: Reference) -> Response:
    """A version's size, its top concept, and what a new object may be described by. A browser gets the explorer."""
    if preferred(request, [JSON, HTML]) == HTML:
        return page_of(request)
    stored = store.get(reference)
    header, table = stored.header, stored.model.table
    return json_response(
        Overview(
            name=stored.name,
            version=stored.version,
            reference=stored.reference,
            versions=[number for each in store.list() if each.name == stored.name for number in each.versions],
            kind=header.kind,
            counts=header.counts,
            created=header.created,
            message=header.message,
            top=stored.curated.concept_at(0).id,
            label=table.label.name if table and table.label else None,
            drawn_whole=header.counts.concepts <= whole_up_to(stored.model),
            form=form_of(stored.model),
            id=table.schema.id if table else None,
            file=header.origin.file,
            has_rules=isinstance(stored.model, Editable),
            revision=zlib.crc32(msgspec.json.encode(stored.curated.reworded)),
            tag=stored.tag,
            scheme=stored.scheme,
        )
    )
