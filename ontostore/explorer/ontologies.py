"""Routes to whole ontologies: the list, one's overview, and its exports."""

import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from functools import partial
from typing import Annotated, BinaryIO, Literal

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from fastapi.responses import StreamingResponse
from msgspec import Struct

from ontostore.api import browse
from ontostore.api.exports import MEDIA_TYPES, Form, checked_syntax
from ontostore.api.pictures import whole_up_to
from ontostore.api.tree import has_whole_tree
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
from ontostore.hierarchy.capabilities import Editable, Stating
from ontostore.model.answers import Counts, Listing
from ontostore.model.publication import About, Scheme

_ZIP = "application/zip"

Extension = Literal["ttl", "nt", "owl", "rdf", "jsonld", "csv"]

router = APIRouter()


class Overview(Struct, frozen=True):
    """One version. `top` is its top concept's id, and `label` its label column.

    `revision` changes whenever a curator's words do. `releases` has the tags of all its ontology's, by version.
    `languages` are those of its labels, the one that it is shown in first.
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
    last_change: int  # its number in the log
    tag: str | None  # of its release
    releases: dict[int, str]
    scheme: Scheme
    languages: list[str]
    filed_in: str | None  # the column that has the objects' concepts
    is_filed: bool  # people state its concepts' parents, or file its objects
    awaits_rows: bool  # so that the first ones bring their own columns
    whole_tree: bool


@router.get("/ontologies", **described(list[Listing]))
def list_ontologies(store: OpenStore) -> Response:
    """The names in the store, and their versions."""
    return json_response(store.list())


def _about(
    base_iri: str | None = None,
    title: str | None = None,
    description: str | None = None,
    creator: str | None = None,
    licence: str | None = None,
    lang: str | None = None,
) -> About:
    return About(base_iri=base_iri, title=title, description=description, creator=creator, licence=licence, lang=lang)


GivenAbout = Annotated[About, Depends(_about)]


@router.get(ONTOLOGY + "/exports/site.zip", **described(None, _ZIP))
def download_a_site(
    stored: Stored, about: GivenAbout, draft: bool = False, individuals: bool = False, authors: bool = False
) -> Response:
    """What `export --as site` writes, as one archive: the latest release up to this version, or its `draft`."""
    write = partial(stored.export, form="site", draft=draft, individuals=individuals, authors=authors, **about)
    return _download(write, f"{stored.name}-site{'-draft' * draft}.zip", _ZIP)


@router.get(ONTOLOGY + "/exports/{form:segment}.{extension:segment}", **described(None, *MEDIA_TYPES.values()))
def download_an_export(
    stored: Stored, form: Form, extension: Extension, about: GivenAbout, individuals: bool = True, text: bool = False
) -> Response:
    """What `ontostore export` writes, such as `owl.ttl`, `skos.jsonld` or `csv.csv`."""
    syntax = checked_syntax(form, extension)
    write = partial(stored.export, form=form, format=syntax, individuals=individuals, text=text, **about)
    name = f"{stored.name}-{stored.version}{'' if form == 'csv' else f'-{form}'}.{extension}"
    return _download(write, name, MEDIA_TYPES[syntax])


def _download(write: Callable[[BinaryIO], object], name: str, media_type: str) -> Response:
    """It is written out first, so that a failure is an error and not a download that looks whole."""
    with ExitStack() as cleanup:
        write(file := cleanup.enter_context(tempfile.TemporaryFile()))
        cleanup.pop_all()

    def chunks() -> Iterator[bytes]:
        with file:
            file.seek(0)
            yield from iter(lambda: file.read(1 << 20), b"")

    headers = download_headers(name) | {"Content-Length": str(file.tell())}
    return StreamingResponse(chunks(), headers=headers, media_type=media_type)


@router.get(ONTOLOGY, **described(Overview, HTML))
def get_an_ontology(request: Request, store: OpenStore, reference: Reference) -> Response:
    """A version's size, its top concept, and what a new object may be described by. A browser gets the explorer."""
    if preferred(request, [JSON, HTML]) == HTML:
        return page_of(request)
    stored = store.get(reference)
    header, table, curated, tags = stored.header, stored.model.table, stored.curated, stored.tags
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
            top=curated.concept_at(0).id,
            label=table.label.name if table and table.label else None,
            drawn_whole=header.counts.concepts <= whole_up_to(stored.model),
            form=form_of(stored.model),
            id=table.schema.id if table else None,
            file=header.origin.file,
            has_rules=isinstance(stored.model, Editable),
            revision=zlib.crc32(msgspec.json.encode(curated.reworded)),
            last_change=stored.last_change,
            tag=tags.get(stored.version),
            releases=tags,
            scheme=stored.scheme,
            languages=browse.languages(curated),
            filed_in=table.schema.filed_in if table else None,
            is_filed=isinstance(stored.model, Stating),
            awaits_rows=table is not None and table.schema.is_open,
            whole_tree=has_whole_tree(stored.model),
        )
    )
