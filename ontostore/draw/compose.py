"""From a hierarchy and a wish to a diagram."""

from dataclasses import dataclass, field, replace

from ontostore.draw import excerpt
from ontostore.draw.diagram import Diagram, Mark, Marking, nodes_and_lines
from ontostore.draw.excerpt import EXCERPT_SIZE, WHOLE_UP_TO, Excerpt
from ontostore.draw.hierarchy import Entry, Hierarchy
from ontostore.errors import InputError

_SMALL = 12  # concepts
# What holds an object, or may, passes that on to everything above it. The later of these prevails.
_INHERITED: list[tuple[Mark, Mark]] = [("possible", "possible"), ("lands", "holds")]


@dataclass(frozen=True)
class View:
    """What to draw. By default all of a small ontology, and the largest or the marked concepts of a large one."""

    title: str = ""
    around: int | None = None
    levels: int | None = None
    max_concepts: int | None = None
    max_names: int | None = None  # in one label
    marking: Marking = field(default_factory=Marking)


def compose(hierarchy: Hierarchy, view: View) -> Diagram:
    chosen = _choose(hierarchy, view)
    whole = len(chosen.concepts) == hierarchy.total
    entries = hierarchy.entries(chosen.concepts, view.max_names or (8 if whole else 3))
    rough = entries[0].concept.possible_size is not None
    caption = [f"{hierarchy.total:,} concept{'' if hierarchy.total == 1 else 's'}"]
    if not whole:
        caption = [f"{len(entries):,} of {caption[0]}: {chosen.choice}. {hierarchy.total - len(entries):,} left out."]
    if (bottom := entries.get(hierarchy.total - 1)) and bottom.concept.possible_size == 0 and len(entries) > _SMALL:
        # An approximate ontology is mostly a tree, and a line from every leaf would hide that.
        entries = _without(entries, hierarchy.total - 1) if view.around != hierarchy.total - 1 else entries
        caption[0] += "; the empty bottom is left out" if whole and len(entries) < hierarchy.total else ""
    if view.marking.note:
        caption.append(view.marking.note)
    marks: dict[int, Mark] = {} if view.around is None else {view.around: "chosen"}
    marks |= view.marking.marks
    for source, inherited in _INHERITED:
        sources = [number for number, mark in view.marking.marks.items() if mark == source]
        marks |= dict.fromkeys(_above(hierarchy, sources, entries), inherited)
        marks |= dict.fromkeys(sources, source)
    marking = replace(view.marking, marks=marks)
    nodes, lines = nodes_and_lines({**entries, **marking.removed}, marking, view.max_names or 8)
    return Diagram(view.title, caption, nodes, lines, hierarchy.classes, rough)


def _choose(hierarchy: Hierarchy, view: View) -> Excerpt:
    if view.around is not None and view.levels is not None:
        raise InputError("Draw either the top levels or around one concept, not both.")
    if any(count is not None and count < 1 for count in (view.levels, view.max_concepts, view.max_names)):
        raise InputError("The numbers of levels, concepts and names to draw must be at least 1.")
    if view.levels is not None:
        return excerpt.top_levels(hierarchy, view.levels, excerpt.checked_limit(view.max_concepts or WHOLE_UP_TO))
    if view.around is None and hierarchy.total <= (view.max_concepts or WHOLE_UP_TO):
        return Excerpt(list(range(excerpt.checked_limit(hierarchy.total))))
    limit = excerpt.checked_limit(view.max_concepts or EXCERPT_SIZE)
    if view.around is not None:
        return excerpt.around(hierarchy, view.around, limit)
    marked = [number for number in view.marking.marks if number]
    return excerpt.leading_to(hierarchy, marked, limit) if marked else excerpt.top(hierarchy, limit)


def _above(hierarchy: Hierarchy, concepts: list[int], shown: dict[int, Entry]) -> set[int]:
    """At least the shown concepts that are above any of the given ones, which need not be shown themselves."""
    if concepts and shown[0].concept.intent is not None:
        # A concept of a lattice may have thousands of ancestors, but intents tell which are.
        intents = [set(entry.concept.intent or ()) for entry in hierarchy.entries(concepts, 0).values()]
        return {
            number
            for number, entry in shown.items()
            if any(intent.issuperset(entry.concept.intent or ()) for intent in intents)
        }
    reached: set[int] = set()
    while concepts and (concepts := [parent for parent in hierarchy.parents(concepts) if parent not in reached]):
        reached.update(concepts)
    return reached


def _without(entries: dict[int, Entry], bottom: int) -> dict[int, Entry]:
    leaves = set(entries[bottom].parents)
    return {
        number: replace(entry, child_count=0) if number in leaves else entry
        for number, entry in entries.items()
        if number != bottom
    }
