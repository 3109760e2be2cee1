"""`ontostore diff`."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Annotated, Any

import ontostore
from ontostore.cli import options
from ontostore.cli.output import concept_line, say, say_json
from ontostore.cli.parameters import Argument, Option
from ontostore.model.answers import Change, Concept, Diff, Move, Reworded
from ontostore.text.formatting import counted, listed

_LINES_SHOWN = 15
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$!]|@(?!\d+\b)|^[-+=]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)])")

# A heading, the things under it, and the line for one of them.
_Section = tuple[str, Sequence[Any], Callable[[Any], str]]


def diff(
    earlier: Annotated[str, Argument(metavar="NAME@1", help="The earlier version.")],
    later: Annotated[str, Argument(metavar="NAME@2", help="The later one.")],
    markdown: Annotated[bool, Option(help="Write it in full, as release notes in Markdown.")] = False,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Show the concepts added, removed and changed, the curators' edits, and the objects that moved."""
    with ontostore.connect(store) as opened:
        before, after = opened.get(earlier), opened.get(later)
        changes = before.diff(after)
    same = f"{earlier} and {later} have the same concepts, words and objects."
    if as_json:
        say_json(changes)
    elif markdown:
        say(
            "\n\n".join(
                [f"# {_plain(f'{after.reference}: changes since {before.reference}')}", *_markdown(changes, same)]
            )
        )
    else:
        say("\n".join(diff_lines(changes)) or same)


def diff_lines(changes: Diff) -> Iterator[str]:
    yield from _object_lines(changes, 12)
    for section in _sections(changes):
        yield from _first_lines(section)


def move_lines(changes: Diff) -> Iterator[str]:
    return _first_lines(_sections(changes)[-1])


def _first_lines(section: _Section) -> Iterator[str]:
    heading, things, line = section
    if things:
        yield from [f"{heading}:", *(f"  {line(thing)}" for thing in things[:_LINES_SHOWN])]
    if len(things) > _LINES_SHOWN:
        yield f"  and {len(things) - _LINES_SHOWN:,} more, which --json lists"


def _markdown(changes: Diff, otherwise: str) -> list[str]:
    blocks = [_plain(line) for line in _object_lines(changes, 100)]
    for heading, things, line in _sections(changes):
        blocks += [f"## {heading}", "\n".join(f"- {_plain(line(thing))}" for thing in things)] if things else []
    return blocks or [_plain(otherwise)]


def _plain(text: str) -> str:
    """Users' text stays text in Markdown."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", text))


def _object_lines(changes: Diff, most: int) -> Iterator[str]:
    for verb in ("added", "corrected", "removed"):
        if names := getattr(changes, f"objects_{verb}"):
            yield f"{counted(len(names), 'object')} {verb}: {listed(names, most)}"


def _sections(changes: Diff) -> list[_Section]:
    changes, successors = changes.for_reading(), {each.id: each.successor.label for each in changes.replaced}

    def removed_line(concept: Concept) -> str:
        return concept_line(concept) + (f": replaced by {successors[concept.id]!r}" if concept.id in successors else "")

    return [
        (f"{counted(len(things), noun)} {verb}", things, line)
        for noun, verb, things, line in (
            ("concept", "added", changes.added, _added_line),
            ("concept", "removed", changes.removed, removed_line),
            ("edit", "by curators", changes.curated, _edit_line),
            ("concept", "changed", changes.changed, _change_line),
            ("object", "moved", changes.moved, _move_line),
        )
    ]


def _added_line(concept: Concept) -> str:
    return concept_line(concept) + (f": {concept.definition}" if concept.definition else "")


def _edit_line(edit: Reworded) -> str:
    was, now = (listed(list(map(repr, texts))) for texts in (edit.was, edit.now))
    what = f"{edit.label}: {edit.field.replace('_', ' ')}{f' ({edit.lang})' if edit.lang else ''}"
    return f"{what} {now}, was {was}" if was and now else f"{what} {now}" if now else f"{what} {was} taken away"


def _change_line(change: Change) -> str:
    parts = [f"was {change.was.label!r}"] if change.was.label != change.label else []
    if change.gained:
        parts.append(f"gained {listed(change.gained_examples, total=change.gained)}")
    if change.lost:
        parts.append(f"lost {listed(change.lost_examples, total=change.lost)}")
    return f"{concept_line(change)}: {'; '.join(parts)}"


def _move_line(move: Move) -> str:
    sides = (("from", move.left), ("to", move.entered))
    return f"{move.object}: " + " ".join(
        f"{word} {listed(list(map(repr, labels)), 3)}" for word, labels in sides if labels
    )
