"""The commands that change an ontology's rows: `add`, `update`, `remove` and `merge`."""

from functools import partial
from typing import Annotated, Unpack

import ontostore
from ontostore.api.cypher import Cypher, Result
from ontostore.cli import options
from ontostore.cli.diff import diff_lines
from ontostore.cli.output import confirmed, note, say, say_json, say_saved
from ontostore.cli.parameters import Argument, Option


def add(
    reference: options.Reference,
    source: options.Rows = None,
    cypher: options.Cypher = None,
    server: options.Server = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
    **given: Unpack[options.Adding],
) -> None:
    """Make a new version with more objects, under the same recipe."""
    with ontostore.connect(store) as opened:
        say_saved(opened.add(reference, options.rows_from(opened, source, cypher, server), **given), as_json)


def update(
    reference: options.Reference,
    source: Annotated[
        str | None, Argument(metavar="FILE", help="All the rows as they should be, or - for standard input.")
    ] = None,
    relearn: Annotated[bool, Option(help="Learn the concepts afresh. Those that you have curated stay.")] = False,
    ignore: Annotated[
        list[str] | None, Option(metavar="COLUMN", help="With --relearn, a column to drop for good. Repeatable.")
    ] = None,
    dry_run: options.DryRun = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Go ahead even if most rows, or some curation, would go.")] = False,
    cypher: options.Cypher = None,
    server: options.Server = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
    **given: Unpack[options.Changing],
) -> None:
    """Make the stored rows equal to a file's, or the stored query's. Unchanged rows make no version."""
    with ontostore.connect(store) as opened:
        rows: str | Result | Cypher | None = None if server is None else ontostore.Cypher(source=server)
        if source is not None or cypher is not None:
            rows = options.rows_from(opened, source, cypher, server)
        run = partial(opened.update, reference, rows, relearn=relearn, ignore=ignore, dry_run=dry_run, **given)
        updated = confirmed(partial(run, yes=yes))
        if updated.preview is None and (updated.changed or as_json):
            say_saved(updated, as_json, {"changed": updated.changed})
            return
        for line in updated.notes:
            note(line)
        if as_json:
            say_json(updated.preview)
        else:
            lines = diff_lines(updated.preview) if updated.preview else ()
            say("\n".join(lines) or ("No concept would change." if relearn else f"{updated.reference} is up to date."))
        if dry_run:
            note("Nothing was stored.")


def remove(
    reference: options.Reference,
    objects: Annotated[list[str], Argument(metavar="OBJECT", help="The names of stored objects.")],
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Make a new version without some objects."""
    with ontostore.connect(store) as opened:
        say_saved(opened.remove(reference, objects, message=message), as_json)


def merge(
    first: Annotated[str, Argument(metavar="A", help="An ontology. Its cuts are kept for the columns that both have.")],
    second: Annotated[str, Argument(metavar="B", help="Another, of the same kind.")],
    name: Annotated[str, Option("--name", metavar="NAME", help="The name of the result.")],
    min_support: options.MinSupport = None,
    max_concepts: options.MaxConcepts = None,
    message: options.Message = None,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Join two ontologies over the objects or attributes that they share."""
    with ontostore.connect(store) as opened:
        stored = opened.merge(
            first, second, name=name, message=message, min_support=min_support, max_concepts=max_concepts
        )
        say_saved(stored, as_json)
