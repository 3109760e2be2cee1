"""The releases of a site, and its draft: their notes and their downloads."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec.structs import replace

from ontostore.errors import InputError
from ontostore.evolve.diff import diff
from ontostore.export.formats import source_form
from ontostore.export.outline import Outline
from ontostore.export.rdf import documents
from ontostore.hierarchy.notes import concept_sections
from ontostore.model.answers import Reworded
from ontostore.model.history import Logged, Release

_SYNTAXES = {"turtle": ("ttl", "Turtle"), "jsonld": ("jsonld", "JSON-LD"), "rdfxml": ("rdf", "RDF/XML")}


class Issue(NamedTuple):
    """A state of the ontology that a site offers. Without a release, it is a draft."""

    outline: Callable[[], Outline]
    release: Release | None


class Download(NamedTuple):
    file: str
    form: str
    syntax: str
    size: int


class Note(NamedTuple):
    id: str  # of a concept, or empty for the scheme
    label: str
    remark: str


class Listed(NamedTuple):
    """What the pages say of an issue."""

    title: str
    folder: str
    release: Release | None
    size: int  # in concepts
    downloads: list[Download]
    since: str | None  # the title of the one before, if the two can be compared
    notes: list[tuple[str, list[Note]]]
    authors: list[str]


def folder_of(outline: Outline) -> str:
    """That of its version IRI."""
    edition = outline.publication.edition
    return f"{edition.path if edition else 'version/draft'}/"


def downloads(outline: Outline) -> Iterator[tuple[Download, bytes]]:
    """The ontology's own form in each syntax, and the other in Turtle. They are what `export` writes."""
    own = source_form(outline.model) or "skos"
    for form, syntaxes in ((own, list(_SYNTAXES)), ("owl" if own == "skos" else "skos", ["turtle"])):
        for syntax, pieces in zip(syntaxes, documents(outline, form, syntaxes), strict=True):
            with suppress(InputError):  # RDF/XML cannot hold all that an imported file may.
                data, (extension, name) = "".join(pieces).encode(), _SYNTAXES[syntax]
                yield Download(f"{form}.{extension}", form.upper(), name, len(data)), data


def notes(earlier: Outline, later: Outline) -> list[tuple[str, list[Note]]]:
    """Every change to the concepts and to the scheme, under headings."""
    changes = diff(earlier.curated, later.curated)
    if not (_publishes_its_source(earlier) and _publishes_its_source(later)):
        changes = replace(changes, curated=list(map(_without_source_texts, changes.curated)))
    return [
        (heading, [Note(each.id, each.label, remark(each)) for each in things])
        for heading, things, remark in concept_sections(changes, later.curated.label_of)
        if things
    ]


def _publishes_its_source(outline: Outline) -> bool:
    """An imported table's further columns are in no export, and what a file says of objects may be left out."""
    own = outline.model.vocabulary
    return not own or (bool(own.triples) and (outline.publication.individuals or not own.objects))


def _without_source_texts(edit: Reworded) -> Reworded:
    return replace(edit, field="source", was=[], now=[]) if edit.field.startswith("source ") else edit


def authors_of(changes: Sequence[Logged], earlier: Release | None, release: Release | None) -> list[str]:
    """Of the changes after one release, up to the next or to the end."""
    start, stop = (
        next((each.number for each in changes if own and each.tag == own.tag), None) for own in (earlier, release)
    )
    between = (each for each in changes if each.number > (start or 0) and (stop is None or each.number <= stop))
    return sorted({each.author for each in between if each.author})
