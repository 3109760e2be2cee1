"""A diff and the log's edits in words: for the terminal, for release notes and for a site."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ontostore.model.answers import Change, Concept, Diff, Move, Reworded
from ontostore.model.concept_words import Words, edits_between
from ontostore.text.formatting import counted, listed

SHORT_ID = 8
_ALL = 10**9


class Section(NamedTuple):
    heading: str
    things: Sequence[Any]
    remark: Callable[[Any], str]  # what is said of one, after its name


def name_of(thing: Concept | Reworded | Move) -> str:
    if not isinstance(thing, Concept):
        return thing.object if isinstance(thing, Move) else thing.label
    size = counted(thing.size, "object")
    if thing.possible_size is not None:
        size = f"{thing.size:,} certain, {thing.possible_size:,} possible"
    return f"{thing.label}  ({size}; id {thing.id[:SHORT_ID]})"


def line_of(thing: Any, remark: Callable[[Any], str]) -> str:
    return ": ".join(filter(None, [name_of(thing), remark(thing)]))


def object_lines(changes: Diff, most: int = _ALL) -> Iterator[str]:
    for verb in ("added", "corrected", "removed"):
        if names := getattr(changes, f"objects_{verb}"):
            yield f"{counted(len(names), 'object')} {verb}: {listed(names, most)}"


def concept_sections(changes: Diff, label_of: Callable[[str], str] | None = None) -> list[Section]:
    """They name no object. With `label_of`, which names a related concept by its id, they leave nothing out."""
    changes, successors = changes.for_reading(), {each.id: each.successor for each in changes.replaced}
    placed = {each.id: each for each in changes.implied if each.field == "parents" and not each.was}

    def added(concept: Concept) -> str:
        if not label_of:
            return concept.definition or ""
        words: Words = concept.words or {"label": {tag: (text,) for tag, text in (concept.names or {}).items()}}
        own = [
            Reworded("", "", field, lang, [], list(map(label_of, texts) if field == "related" else texts))
            for _, field, lang, texts in edits_between("", {}, words)
            if texts not in ((concept.label,), (concept.definition,))
        ]
        facts = "; ".join([*iri_of(concept), *map(edit_text, filter(None, [placed.get(concept.id), *own]))])
        return " ".join(filter(None, [concept.definition, facts and f"[{facts}]" if concept.definition else facts]))

    def removed(concept: Concept) -> str:
        successor = successors.get(concept.id)
        facts = [(f"replaced by {successor.label!r}", iri_of(successor))] if successor else []
        return "; ".join([*iri_of(concept), *(", ".join([text, *iri]) for text, iri in facts)])

    def iri_of(concept: Concept) -> list[str]:
        """Labels may repeat."""
        return [f"IRI {concept.iri}"] if concept.iri and label_of else []

    def edited(edit: Reworded) -> str:
        return edit_text(edit) if label_of else edit_text(edit, 12)

    return _sections(
        ("concept", "added", changes.added, added),
        ("concept", "removed", changes.removed, removed),
        ("edit", "by curators", [each for each in changes.curated if not each.by_source], edited),
        ("edit", "in the source", [each for each in changes.curated if each.by_source], edited),
        (
            "consequence",
            "for other concepts",
            [each for each in changes.implied if each is not placed.get(each.id)],
            edited,
        ),
    )


def member_sections(changes: Diff) -> list[Section]:
    return _sections(("concept", "changed", changes.changed, _members), ("object", "moved", changes.moved, _way))


def _sections(*parts: tuple[str, str, Sequence[Any], Callable[[Any], str]]) -> list[Section]:
    return [Section(f"{counted(len(things), noun)} {verb}", things, remark) for noun, verb, things, remark in parts]


def edit_text(edit: Reworded, most: int = _ALL) -> str:
    was, now = (listed(list(map(repr, texts)), most) for texts in (edit.was, edit.now))
    if edit.field == "concept":
        return "added" if now else "taken out"
    if edit.field == "objects":
        return "; ".join([f"filed {now}"] * bool(now) + [f"took out {was}"] * bool(was))
    if not (was or now):
        return f"{edit.field} changed"
    what = f"{edit.field.replace('_', ' ')}{f' ({edit.lang})' if edit.lang else ''}"
    return f"{what} {now}, was {was}" if was and now else f"{what} {now}" if now else f"{what} {was} taken away"


def _members(change: Change) -> str:
    parts = [f"was {change.was.label!r}"] if change.was.label != change.label else []
    if change.gained:
        parts.append(f"gained {listed(change.gained_examples, total=change.gained)}")
    if change.lost:
        parts.append(f"lost {listed(change.lost_examples, total=change.lost)}")
    return "; ".join(parts)


def _way(move: Move) -> str:
    sides = (("from", move.left), ("to", move.entered))
    return " ".join(f"{word} {listed(list(map(repr, labels)))}" for word, labels in sides if labels)
