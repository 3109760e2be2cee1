"""From a hierarchy and a wish to a diagram."""

from dataclasses import dataclass, field, replace
from statistics import fmean

import numpy as np

from ontostore.draw import excerpt
from ontostore.draw.concepts import Shown, shown_concepts
from ontostore.draw.diagram import Diagram, Mark, Marking, nodes_and_lines
from ontostore.draw.excerpt import EXCERPT_SIZE, Excerpt, introducers_of, whole_up_to
from ontostore.errors import InputError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed, Rough
from ontostore.hierarchy.curated import Curated
from ontostore.model.graph import ancestry
from ontostore.model.labels import labels_in
from ontostore.text.formatting import counted, listed

_STABLE = 20  # concepts
_SMALL = 12  # concepts
_FEW_OBJECTS = 100
_ROOM_FOR_EXAMPLES = 24  # concepts of a tree
_SHORT_NAME = 15  # characters
_NAMES = 8  # in one label
_REMOVED_IN_EXCERPT = 5
_OVERLAPS = 3  # that the caption names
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
    stable: bool = False  # the most stable concepts


def compose(curated: Curated[Hierarchy], view: View) -> Diagram:
    hierarchy = curated.model
    chosen = _choose(hierarchy, view)
    total, whole = len(hierarchy.parents), len(chosen.concepts) == len(hierarchy.parents)
    entries = shown_concepts(curated, chosen.concepts, view.max_names or _object_names(hierarchy, len(chosen.concepts)))
    extent = counted(total, "concept")
    if _hides_bottom(hierarchy, view):
        entries.pop(total - 1, None)
        leaves = entries.keys() & hierarchy.parents_of([total - 1])
        entries |= {leaf: replace(entries[leaf], child_count=0) for leaf in leaves}
    if whole:
        extent = f"It has {extent}{'; the empty bottom is left out' if len(entries) < total else ''}"
    else:
        extent = f"Of its {extent}, {total - len(entries):,} are left out and {len(entries):,} shown: {chosen.choice}"
    marks: dict[int, Mark] = {} if view.around is None else {view.around: "chosen"}
    marks |= view.marking.marks
    for source, inherited in _INHERITED:
        sources = [number for number, mark in view.marking.marks.items() if mark == source]
        marks |= dict.fromkeys(hierarchy.above(sources), inherited) | dict.fromkeys(sources, source)
    removed = view.marking.removed
    if not whole:
        near = [number for number, entry in removed.items() if not entries.keys().isdisjoint(entry.parents)]
        removed = {number: removed[number] for number in near[:_REMOVED_IN_EXCERPT]}
    reduced = _reduced_labels(hierarchy, entries, view.around, whole)
    marking = replace(view.marking, marks=marks)
    nodes, lines = nodes_and_lines({**entries, **removed}, marking, view.max_names or _NAMES, reduced)
    caption = [f"{hierarchy.summary}. {extent}.", *filter(None, [_overlaps(curated, entries), view.marking.note])]
    is_rough = isinstance(hierarchy, Rough)
    return Diagram(view.title, caption, nodes, lines, _classes(hierarchy), is_rough, whole, hierarchy.is_outline)


def _overlaps(curated: Curated[Hierarchy], entries: dict[int, Shown]) -> str:
    """The widest overlaps among the concepts that are shown."""
    found = curated.overlaps([concept for concept in curated.model.contrasted if concept in entries])
    clauses = [
        f"“{one.label}” and “{other.label}” on {counted(len(objects), 'object')} ({listed(objects, 3, separator='; ')})"
        for (one, other), objects in ((each.concepts, each.objects) for each in found[:_OVERLAPS])
    ]
    clauses += [f"and {counted(len(found) - _OVERLAPS, 'more pair')}"] if len(found) > _OVERLAPS else []
    return f"Overlapping: {', '.join(clauses)}." if clauses else ""


def _classes(hierarchy: Hierarchy) -> dict[str, str]:
    """A value such as 1 or yes says nothing without its column."""
    if not (label := hierarchy.table and hierarchy.table.label):
        return {}
    names = labels_in(label).names
    is_bare = all(value.isdecimal() or value.lower() in ("yes", "no", "true", "false") for value in names)
    return {value: f"{label.name}={value}" if is_bare else value for value in names}


def _reduced_labels(
    hierarchy: Hierarchy, entries: dict[int, Shown], centre: int | None, whole: bool
) -> dict[int, list[str]]:
    """What each concept adds to the shown ones above it, where that says enough: under the centre, or everywhere.

    Among the largest concepts, one that adds nothing is named instead.
    """
    introducers = introducers_of(hierarchy, list(entries))
    if introducers is None or (centre is None and not introducers <= entries.keys()):
        return {}
    intents = {number: frozenset(entry.concept.intent or ()) for number, entry in entries.items()}
    labels = {}
    for number, intent in intents.items():
        if centre is None or intent > intents[centre]:
            added = intent.difference(*(other for other in intents.values() if other < intent))
            if added or whole or centre is not None or not intent:
                labels[number] = [name for name in entries[number].concept.intent or () if name in added]
    return labels


def _hides_bottom(hierarchy: Hierarchy, view: View) -> bool:
    """All but a lattice are mostly trees, and a line from every leaf to an empty bottom would hide that."""
    bottom = hierarchy.empty_bottom or 0
    return not isinstance(hierarchy, Closed) and bottom >= _SMALL and view.around != bottom


def _object_names(hierarchy: Hierarchy, concepts: int) -> int:
    """How many objects a label names. A few row numbers out of hundreds would tell nothing."""
    if hierarchy.is_outline:
        if hierarchy.objects.are_numbered or concepts > _ROOM_FOR_EXAMPLES:
            return 0
        return 3 if fmean(map(len, hierarchy.objects[:_FEW_OBJECTS] or [""])) <= _SHORT_NAME else 1
    if len(hierarchy.objects) <= _FEW_OBJECTS:
        return _NAMES
    return 0 if hierarchy.objects.are_numbered else 3


def _choose(hierarchy: Hierarchy, view: View) -> Excerpt:
    if view.around is not None and view.levels is not None:
        raise InputError("Draw either the top levels or around one concept, not both.")
    if any(count is not None and count < 1 for count in (view.levels, view.max_concepts, view.max_names)):
        raise InputError("The numbers of levels, concepts and names to draw must be at least 1.")
    if view.stable:
        if not isinstance(hierarchy, Closed) or view.around is not None or view.levels is not None:
            raise InputError(
                "Only a lattice can be drawn by stability, and then neither by levels nor around a concept."
            )
        return excerpt.most_stable(hierarchy, excerpt.checked_limit(view.max_concepts or _STABLE))
    most = view.max_concepts or whole_up_to(hierarchy)
    if view.levels is not None:
        return excerpt.top_levels(hierarchy, view.levels, excerpt.checked_limit(most))
    if view.around is None and len(hierarchy.parents) <= most:
        return Excerpt(list(range(excerpt.checked_limit(len(hierarchy.parents)))))
    marked = [number for number in view.marking.marks if number]
    if hierarchy.is_outline:
        if view.around is not None:
            return excerpt.branch_of(hierarchy, view.around, excerpt.checked_limit(most))
        # Of those with equally many members, which may be none, the ones with most concepts below come first.
        below = np.bincount(ancestry(hierarchy.parents).sets.members)
        main = hierarchy.children[0].tolist() if 4 * hierarchy.children.sizes[0] <= most else []
        wanted = [*marked, *main, *np.lexsort((-below, -hierarchy.sizes)).tolist()]
        choice = "the marked ones and the largest" if marked else "the largest"
        return excerpt.branches(hierarchy, wanted, excerpt.checked_limit(most), choice)
    limit = excerpt.checked_limit(view.max_concepts or EXCERPT_SIZE)
    if view.around is not None:
        return excerpt.around(hierarchy, view.around, limit)
    return excerpt.leading_to(hierarchy, marked, limit) if marked else excerpt.top(hierarchy, limit)
