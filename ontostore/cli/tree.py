"""A hierarchy as indented lines: all of a taxonomy or of a tree that is not large, and the top of any other."""

from collections.abc import Iterator

import numpy as np

from ontostore.api.ontology import Ontology
from ontostore.hierarchy.notes import name_of
from ontostore.model.recipe import MOST_CONCEPTS
from ontostore.model.sets import Sets
from ontostore.text.formatting import counted, listed

# How many children are shown on each level below the top.
_WIDTHS = (8, 3)
_OUTLINE_WIDTHS = (20, 3)
_SMALL_TREE = 80  # concepts
_OVERLAPS_SHOWN = 10


def tree_lines(ontology: Ontology, top: int = 0, whole_up_to: int | None = None) -> list[str]:
    """A concept stands under each of its parents, and its own children under the first of those."""
    model = ontology.model
    children, opened = model.parents.transposed(len(model.parents)), set[int]()
    count = model.empty_bottom or len(model.parents)
    # In a tree, each concept below the top has one parent.
    is_tree = bool(model.contrasted) and model.parents.offsets[count] == count - 1
    below_top = len(Sets.singles(np.array([top])).reached(children).members) if top else count
    is_whole = (model.is_outline and below_top <= (whole_up_to or MOST_CONCEPTS)) or (is_tree and count <= _SMALL_TREE)
    widths = _OUTLINE_WIDTHS if model.is_outline else _WIDTHS
    leading = model.contrasted[:_SMALL_TREE] if is_tree and model.schema.label else []
    wanted = model.above(leading).union(leading)

    def walk(number: int, level: int) -> Iterator[tuple[int, int | None, str]]:
        below = [child for child in children[number].tolist() if child != model.empty_bottom]
        is_repeat = model.is_outline and number in opened
        yield level, number, "  (as above)" if is_repeat else ""
        opened.add(number)
        width = len(below) if is_whole else widths[level] if level < len(widths) else 0
        if not is_repeat and (shown := [child for at, child in enumerate(below) if at < width or child in wanted]):
            for child in shown:
                yield from walk(child, level + 1)
            if len(shown) < len(below):
                yield level + 1, None, f"and {len(below) - len(shown):,} more"

    lines = list(walk(top, 0))
    concepts = ontology.curated.concepts_at(number for _, number, _ in lines if number is not None)
    # A taxonomy's label says what defines a concept. The name of a label's value does not.
    traits = {
        number: f"  {', '.join(concept.typical)}"
        for number, concept in concepts.items()
        if concept.typical and not concept.rule and number in model.contrasted
    }
    return [
        "  " * level + ("" if number is None else name_of(concepts[number]) + traits.get(number, "")) + text
        for level, number, text in lines
    ]


def overlap_lines(ontology: Ontology) -> Iterator[str]:
    overlaps = ontology.overlaps()
    if overlaps:
        yield from ("", "Concepts that overlap, and the objects that may be in both:")
    for overlap in overlaps[:_OVERLAPS_SHOWN]:
        one, other = overlap.concepts
        objects = listed(overlap.objects, 5, separator="; ")
        yield f"  {one.label} | {other.label}  ({counted(len(overlap.objects), 'object')}): {objects}"
    if len(overlaps) > _OVERLAPS_SHOWN:
        yield f"  and {counted(len(overlaps) - _OVERLAPS_SHOWN, 'smaller overlap')}, which --json lists"
