"""Diagrams, for `Ontology.draw` and for the explorer."""

import threading
from collections.abc import Sequence
from functools import lru_cache

from msgspec import Struct

from ontostore.draw import marks
from ontostore.draw.compose import View, compose
from ontostore.draw.diagram import Diagram, Marking
from ontostore.draw.excerpt import whole_up_to
from ontostore.draw.style import KeyItem, key_of
from ontostore.draw.svg import to_svg
from ontostore.errors import InputError
from ontostore.evolve.diff import diff
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.hierarchy.search import locate
from ontostore.model.answers import Classification, Diff
from ontostore.text.names import clean_name

__all__ = ["Diagram", "Picture", "compared", "diagram_of", "picture_of", "to_svg", "whole_up_to"]


class Picture(Struct, frozen=True):
    """A diagram without its frame. `whole` says that it is no excerpt."""

    svg: str
    caption: list[str]
    key: list[KeyItem]
    whole: bool


def picture_of(diagram: Diagram) -> Picture:
    return Picture(to_svg(diagram, framed=False), diagram.caption, key_of(diagram), diagram.whole)


def diagram_of(
    curated: Curated[Hierarchy],
    around: str | int | None = None,
    levels: int | None = None,
    max_concepts: int | None = None,
    max_names: int | None = None,
    mark: Classification | tuple[Sequence[str], Sequence[str], str] | None = None,
    since: Curated[Hierarchy] | None = None,
    title: str | None = None,
    stable: bool = False,
) -> Diagram:
    """`around` is a concept's number, or a name that leads to one. `mark` is an answer of `classify`, or the ids of
    an object's certain and possible concepts with its name."""
    if mark is not None and since is not None:
        raise InputError("A drawing marks either where an object lands or what changed. Draw two pictures.")
    marked = Marking()
    if mark is not None:
        marked = marks.answered(curated, mark) if isinstance(mark, Classification) else marks.landing(curated, *mark)
    elif since is not None:
        marked = marks.changes(since, curated, compared(since, curated))
    heading = curated.reference if title is None else clean_name(title)
    centre = locate(curated, around) if isinstance(around, str) else around
    return compose(curated, View(heading, centre, levels, max_concepts, max_names, marked, stable))


_comparing = threading.Lock()
_remembered_diff = lru_cache(maxsize=2)(diff)


def compared(earlier: Curated[Hierarchy], later: Curated[Hierarchy]) -> Diff:
    """Comparing large versions takes seconds, so the work is done once for all who ask."""
    with _comparing:
        return _remembered_diff(earlier, later).for_reading()
