"""`ontostore log`."""

from collections.abc import Iterator
from typing import Annotated

import ontostore
from ontostore.cli import options
from ontostore.cli.output import say, say_json
from ontostore.cli.parameters import Argument, Option
from ontostore.hierarchy.notes import edit_text
from ontostore.model.history import Logged
from ontostore.model.version import split_reference
from ontostore.text.formatting import counted, listed

_EDITS_SHOWN = 5


def log(
    reference: options.Reference,
    concept: Annotated[
        str | None, Argument(metavar="CONCEPT", help="Only the changes of this concept, which may be retired.")
    ] = None,
    full: Annotated[bool, Option(help="Show every edit of each change, and not only the first few.")] = False,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """List every change with its number, time, author and message; the latest first."""
    with ontostore.connect(store) as opened:
        changes = opened.log(reference, concept, full=full or as_json)
    for change in changes:
        if as_json:
            say_json(change)
        else:
            say("\n".join(_lines(change, split_reference(reference)[0], full or concept is not None)))


def _lines(change: Logged, name: str, full: bool) -> Iterator[str]:
    subject = change.tag or change.file or (change.undoes and f"of change {change.undoes}") or ""
    versions = listed([f"{name}@{each}" for each in change.dropped or [change.version]])
    what = f"{change.command} {subject}".strip() + f" ({'made ' * change.made_version}{versions})"
    yield "  ".join(filter(None, [str(change.number), change.time, change.author, what]))
    if change.message:
        yield f"    Message: {change.message}"
    shown = change.edits if full else change.edits[:_EDITS_SHOWN]
    yield from (f"    {each.label}: {edit_text(each) if full else edit_text(each, 6)}" for each in shown)
    if more := change.edit_count - len(shown):
        yield (
            f"    {counted(more, 'edit')} no longer on record" if full else f"    and {more:,} more, which --full lists"
        )
