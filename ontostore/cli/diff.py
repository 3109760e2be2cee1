"""`ontostore diff`."""

import re
from collections.abc import Callable, Iterator
from typing import Annotated

import ontostore
from ontostore.api.stored import StoredOntology
from ontostore.cli import options
from ontostore.cli.output import say, say_json
from ontostore.cli.parameters import Argument, Option
from ontostore.hierarchy.notes import Section, concept_sections, line_of, member_sections, object_lines
from ontostore.model.answers import Diff

_LINES_SHOWN = 15
_MARKUP = re.compile(r"[\\`*_\[\]<>&|~#$!]|@(?!\d+\b)|^[-+=]")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)])")


def diff(
    earlier: Annotated[
        str, Argument(metavar="NAME@1", help="The earlier version or, with a tag, the ontology's name.")
    ],
    later: Annotated[str | None, Argument(metavar="NAME@2", help="The later one.")] = None,
    from_tag: Annotated[
        str | None, Option(metavar="TAG", help="The earlier release. By default the one before --to-tag.")
    ] = None,
    to_tag: Annotated[
        str | None, Option(metavar="TAG", help="The later release. By default the latest version.")
    ] = None,
    markdown: Annotated[bool, Option(help="Write it in full, as release notes in Markdown.")] = False,
    store: options.StoreOption = None,
    as_json: options.Json = False,
) -> None:
    """Show the concepts added, removed and changed, the curators' edits, and the objects that moved."""
    with ontostore.connect(store) as opened:
        before, after = opened.compared(earlier, later, from_tag=from_tag, to_tag=to_tag)
        changes, (old, new), label_of = before.diff(after), map(_title, (before, after)), after.curated.label_of
        tag = after.tag if markdown else None
        said = [each.message for each in opened.log(after.name) if each.tag == tag and each.message] if tag else []
    same = f"{old} and {new} have the same concepts, words and objects."
    if as_json:
        say_json(changes)
    elif markdown:
        blocks = _markdown(changes, label_of) or [_plain(same)]
        say("\n\n".join([f"# {_plain(f'{new}: changes since {old}')}", *map(_plain, said), *blocks]))
    else:
        say("\n".join(diff_lines(changes)) or same)


def _title(stored: StoredOntology) -> str:
    return f"{stored.name} {tag}" if (tag := stored.tag) else stored.reference


def diff_lines(changes: Diff) -> Iterator[str]:
    yield from object_lines(changes, 12)
    for section in (*concept_sections(changes), *member_sections(changes)):
        yield from _first_lines(section)


def move_lines(changes: Diff) -> Iterator[str]:
    return _first_lines(member_sections(changes)[-1])


def _first_lines(section: Section) -> Iterator[str]:
    heading, things, remark = section
    if things:
        yield from [f"{heading}:", *(f"  {line_of(thing, remark)}" for thing in things[:_LINES_SHOWN])]
    if len(things) > _LINES_SHOWN:
        yield f"  and {len(things) - _LINES_SHOWN:,} more, which --json lists"


def _markdown(changes: Diff, label_of: Callable[[str], str]) -> list[str]:
    blocks = list(map(_plain, object_lines(changes)))
    for heading, things, remark in (*concept_sections(changes, label_of), *member_sections(changes)):
        lines = (f"- {_plain(line_of(thing, remark))}" for thing in things)
        blocks += [f"## {heading}", "\n".join(lines)] if things else []
    return blocks


def _plain(text: str) -> str:
    """Users' text stays text in Markdown."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", text))
