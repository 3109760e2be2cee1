"""`ontostore diff`."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import ontostore
from ontostore.cli import options
from ontostore.cli.output import concept_line, listed, say, say_json
from ontostore.cli.parameters import Argument
from ontostore.model.writing import counted

if TYPE_CHECKING:
    from ontostore.model.answers import Change, Diff, Move

_LINES_SHOWN = 15


def diff(
    earlier: Annotated[str, Argument(metavar="NAME@1", help="The earlier version.")],
    later: Annotated[str, Argument(metavar="NAME@2", help="The later one.")],
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Show the concepts added, removed and changed, and the objects that moved."""
    with ontostore.connect(store) as opened:
        changes = opened.diff(earlier, later)
    if as_json:
        say_json(changes)
    else:
        say("\n".join(_lines(changes)) or f"{earlier} and {later} have the same concepts and objects.")


def _change_line(change: "Change") -> str:
    parts = [f"was {change.was.label!r}"] if change.was.label != change.label else []
    if change.gained:
        parts.append(f"gained {listed(change.gained_examples, total=change.gained)}")
    if change.lost:
        parts.append(f"lost {listed(change.lost_examples, total=change.lost)}")
    return f"{concept_line(change)}: {'; '.join(parts)}"


def _move_line(move: "Move") -> str:
    sides = (("from", move.left), ("to", move.entered))
    return f"{move.object}: " + " ".join(
        f"{word} {listed(list(map(repr, labels)), 3)}" for word, labels in sides if labels
    )


def _lines(changes: "Diff") -> Iterator[str]:
    for verb, names in (("added", changes.objects_added), ("removed", changes.objects_removed)):
        if names:
            yield f"{counted(len(names), 'object')} {verb}: {listed(names)}"
    added, removed = changes.added, changes.removed
    if added and removed and added[-1].size == removed[-1].size == 0 and added[-1].intent:
        # The empty bottom holds every attribute, so any new one gives it another id. That tells a curator nothing.
        added, removed = added[:-1], removed[:-1]
    for noun, verb, count, lines in (
        ("concept", "added", len(added), map(concept_line, added)),
        ("concept", "removed", len(removed), map(concept_line, removed)),
        ("concept", "changed", len(changes.changed), map(_change_line, changes.changed)),
        ("object", "moved", len(changes.moved), map(_move_line, changes.moved)),
    ):
        if count:
            yield f"{counted(count, noun)} {verb}:"
            yield from (f"  {line}" for _, line in zip(range(_LINES_SHOWN), lines, strict=False))
        if count > _LINES_SHOWN:
            yield f"  and {count - _LINES_SHOWN:,} more, which --json lists"
