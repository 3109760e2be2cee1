"""`ontostore show` and `ontostore list`."""

import sys
from collections.abc import Iterator
from typing import Annotated

from msgspec.structs import replace

import ontostore
from ontostore.api import browse
from ontostore.api.stored import StoredOntology
from ontostore.cli import options
from ontostore.cli.output import (
    concept_details,
    json_text,
    note,
    say,
    say_json,
    say_table,
    summary_lines,
    summary_of,
    weight_lines,
)
from ontostore.cli.parameters import Argument
from ontostore.cli.tree import overlap_lines, tree_lines
from ontostore.model.publication import SCHEME_NAMES
from ontostore.text.formatting import counted


def show(
    reference: options.Reference,
    concept: Annotated[str | None, Argument(metavar="CONCEPT", help="Show all about this concept instead.")] = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Show a summary and the hierarchy as a tree. Of a large one it shows the top; --json gives everything."""
    with ontostore.connect(store) as opened:
        stored = opened.get(reference)
        if concept is not None:
            _show_concept(stored, stored.curated.number_of(concept), as_json)
        elif as_json:
            _stream_everything(stored)
        else:
            about = [*summary_lines(stored), *_history(stored), *weight_lines(stored)]
            say("\n".join([*about, "", *tree_lines(stored), *overlap_lines(stored)]))


def _show_concept(stored: StoredOntology, number: int, as_json: bool) -> None:
    page, curated = browse.page(stored, number, len(stored.model.parents)), stored.curated
    if as_json:
        say_json(page)
        return
    lines = concept_details(page.concept, curated)
    lines += [f"  under: {curated.path_to(parent)}" for parent in stored.model.parents[number].tolist() if parent]
    if bounds := page.concept.stability_bounds:
        shares = " to ".join(dict.fromkeys(f"{each:.4f}" for each in bounds))
        lines.append(f"  stability: {shares}, with a margin of {counted(page.concept.stability_margin or 0, 'member')}")
    lines += [f"  {name}: {text}" for name, text in page.kept]
    lines += [f"  for example: {', '.join(page.concept.examples)}"] if page.concept.examples else []
    branch = tree_lines(stored, number)
    say("\n".join([*lines, "", *branch] if len(branch) > 1 else lines))


def _stream_everything(stored: StoredOntology) -> None:
    """A concept at a time: whole extents can be far larger than the memory."""
    model = stored.model
    overlaps = [{"concepts": [each.id for each in one.concepts], "objects": one.objects} for one in stored.overlaps()]
    more: dict[str, object] = {"recipe": model.recipe, "scheme": stored.scheme}
    more |= {"weights": model.weights} if model.weights else {}
    more |= {"overlaps": overlaps} if model.contrasted else {}
    opening = json_text(summary_of(stored) | more)
    curated = stored.curated
    for place, listed in enumerate(stored.iter_concepts()):
        concept = replace(listed, iri=curated.iri(listed.id))
        text = json_text(concept) if concept.rule is not None else f'{json_text(concept)[:-1]},"rule":null}}'
        sys.stdout.write(("," if place else f'{opening[:-1]},"concepts":[') + text)
    say(f'],"covers":{json_text(stored.covers)}}}')


def _made_from(stored: StoredOntology) -> str:
    origin = stored.origin
    return " ".join([origin.command, *origin.based_on, origin.file or ""]).strip()


def _history(stored: StoredOntology) -> Iterator[str]:
    header = stored.header
    digest = f" (SHA-256 {header.origin.sha256[:12]})" if header.origin.sha256 else ""
    yield f"Made {header.created} by ontostore {header.release}: {_made_from(stored)}{digest}"
    if query := header.origin.query:
        yield f"Query{f' on {query.source}' if query.source else ''}: {' '.join(query.text.split())}"
    if header.message:
        yield f"Message: {header.message}"
    if tag := stored.tag:
        yield f"Release: {tag}"
    yield from (f"{SCHEME_NAMES[key]}: {text}" for key, text in stored.scheme.items())


def list_(store: options.StoreOption = None, as_json: options.Json = False) -> None:
    """List the ontologies and their versions."""
    with ontostore.connect(store) as opened:
        listings = opened.list()
        if as_json:
            say_json(listings)
        elif not listings:
            note(f"The store {opened.location} is empty. Start with: ontostore taxonomy FILE")
        else:
            rows = [
                [
                    stored.reference,
                    stored.kind,
                    f"{stored.counts.objects:,}",
                    f"{stored.counts.concepts:,}",
                    stored.header.created,
                    _made_from(stored),
                    stored.tag or "",
                    stored.header.message or "",
                ]
                for listing in listings
                for stored in opened.versions(listing.name)
            ]
            say_table(["version", "kind", "objects", "concepts", "made", "by", "release", "message"], rows)
