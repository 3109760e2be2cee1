"""What a diagram says, before it is laid out: its concepts with their labels and marks, its lines and its caption."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from ontostore.draw.concepts import Shown
from ontostore.text.formatting import counted

Mark = Literal["chosen", "lands", "holds", "possible", "added", "removed", "changed"]


@dataclass(frozen=True)
class Marking:
    """What to point out. Concepts go by their numbers."""

    marks: Mapping[int, Mark] = field(default_factory=dict)  # the most telling first
    note: str = ""
    newcomer: str | None = None  # the name of a new object, shown where it lands
    growth: Mapping[int, int] = field(default_factory=dict)  # members gained since the earlier version
    # Concepts of the earlier version, under negative numbers. Their parents are numbered as in this one.
    removed: Mapping[int, Shown] = field(default_factory=dict)


@dataclass(frozen=True)
class Label:
    role: Literal["name", "attributes", "objects", "examples", "newcomer"]
    names: list[str]
    more: int = 0  # names left out


@dataclass(frozen=True)
class Node:
    id: str
    title: str  # all of it in words, for a tooltip or a screen reader
    size: str
    above: list[Label]
    below: list[Label]
    mark: Mark | None
    majority: str | None
    continues: bool  # some of its children are left out


@dataclass(frozen=True)
class Line:
    upper: int  # positions among the nodes
    lower: int
    cover: bool  # otherwise, concepts between the two are left out


@dataclass(frozen=True)
class Diagram:
    title: str
    caption: list[str]
    nodes: list[Node]
    lines: list[Line]
    classes: Mapping[str, str]  # each value of the label column, and what the key calls it
    rough: bool  # sizes are certain and possible ones
    whole: bool
    is_tree: bool


def nodes_and_lines(
    entries: Mapping[int, Shown], marking: Marking, names: int, reduced: Mapping[int, Sequence[str]]
) -> tuple[list[Node], list[Line]]:
    """`reduced` gives the attributes to write at those concepts that have reduced labels. The others are named."""
    position = {number: index for index, number in enumerate(entries)}
    shown = list(entries.values())
    covers = [[position[parent] for parent in entry.parents if parent in position] for entry in shown]
    uppers = _nearest_above(shown, covers)
    lines = [Line(upper, lower, upper in covers[lower]) for lower in range(len(shown)) for upper in uppers[lower]]
    marks: list[Mark | None] = ["removed" if number < 0 else marking.marks.get(number) for number in entries]
    children = [0] * len(shown)
    for line in lines:
        children[line.upper] += line.cover and marks[line.lower] != "removed"

    nodes = []
    for (number, entry), mark, child_count in zip(entries.items(), marks, children, strict=True):
        concept = entry.concept
        is_named = number not in reduced or concept.label in (concept.names or {}).values()
        attributes = list(reduced.get(number, ()))
        heads = [
            Label("name", [concept.label] if is_named else []),
            Label("attributes", attributes[:names], max(0, len(attributes) - names)),
        ]
        feet = [
            Label("newcomer", [marking.newcomer] if marking.newcomer and mark == "lands" else []),
            Label("objects", list(entry.objects), entry.object_count - len(entry.objects)),
            Label("examples", list(entry.examples)),
        ]
        nodes.append(
            Node(
                concept.id,
                _title(entry, attributes),
                _size(entry, marking.growth.get(number, 0)),
                [label for label in heads if label.names],
                [label for label in feet if label.names],
                mark,
                entry.majority,
                child_count < entry.child_count and mark != "removed",
            )
        )
    if all(node.continues for node in nodes):
        nodes = [replace(node, continues=False) for node in nodes]  # The caption says as much.
    return nodes, lines


def _nearest_above(shown: list[Shown], covers: list[list[int]]) -> list[list[int]]:
    """For each concept, the shown ones that it gets a line to: its parents, and others across what is left out."""
    if shown[0].concept.intent is None or shown[0].concept.rule is not None:
        return [parents or ([0] if lower else []) for lower, parents in enumerate(covers)]
    intents = [frozenset(entry.concept.intent or ()) for entry in shown]
    ancestors = [{upper for upper, other in enumerate(intents) if other < intent} for intent in intents]
    return [
        sorted(uppers.difference(*(ancestors[upper] for upper in uppers)).union(parents))
        for uppers, parents in zip(ancestors, covers, strict=True)
    ]


def _size(entry: Shown, growth: int) -> str:
    certain, possible = entry.concept.size, entry.concept.possible_size
    size = f"{certain:,}" if possible is None else f"{certain:,} / {possible:,}"
    return f"{size} ({growth:+,})" if growth else size


def _title(entry: Shown, attributes: list[str]) -> str:
    concept = entry.concept
    if concept.possible_size is None:
        size = counted(concept.size, "object")
    else:
        size = f"{concept.size:,} certain, {concept.possible_size:,} possible"
    parts = [f"{concept.label} ({size})"]
    if concept.definition:
        parts.append(concept.definition)
    if attributes:
        parts.append(f"Adds: {'; '.join(attributes)}")
    if entry.objects:
        more = "; …" if entry.object_count > len(entry.objects) else ""
        parts.append(f"Most specific for: {'; '.join(entry.objects)}{more}")
    return "\n".join(parts)
