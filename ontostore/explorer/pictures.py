"""Routes to diagrams and comparisons."""

import threading
from functools import lru_cache
from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Query, Response
from msgspec import Struct

from ontostore.api import marking
from ontostore.api.browse import Browser
from ontostore.api.store import Store
from ontostore.api.stored import StoredOntology
from ontostore.draw.compose import View, compose
from ontostore.draw.diagram import Diagram, Marking
from ontostore.draw.style import KeyItem, key_of
from ontostore.draw.svg import to_svg
from ontostore.errors import InputError
from ontostore.explorer.routing import ONTOLOGY, OpenStore, Part, Stored, described, json_response
from ontostore.model.answers import Diff
from ontostore.model.names import clean_name

_SVG = "image/svg+xml"

Ids = Annotated[list[str] | None, Query(max_length=100, description="Ids from an answer of `classify`; repeatable")]
Since = Query(ge=1, lt=10**9, description="The number of another version of this ontology")

router = APIRouter(prefix=ONTOLOGY)


class Picture(Struct, frozen=True):
    """A diagram without its frame. `whole` says that it is no excerpt."""

    svg: str
    caption: list[str]
    key: list[KeyItem]
    whole: bool


class Comparison(Struct, frozen=True):
    """A page of each list of a diff, and how long each list is."""

    page: Diff
    totals: dict[str, int]


class _Compared:
    """Two versions. Comparing large ones takes seconds, so the work is done once for all who ask."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._outcome: tuple[Diff, Marking] | None = None

    def outcome(self, earlier: StoredOntology, later: StoredOntology) -> tuple[Diff, Marking]:
        with self._lock:
            if self._outcome is None:
                diff = earlier.diff(later)
                self._outcome = diff, marking.changes(earlier, later, diff)
            return self._outcome


@lru_cache(maxsize=4)
def _compared(_identity: bytes) -> _Compared:
    return _Compared()


def _compare(store: Store, later: StoredOntology, since: int) -> tuple[Diff, Marking]:
    earlier = store.get(f"{later.name}@{since}")
    identity = msgspec.json.encode([(each.reference, each.graph.digest, each.names) for each in (earlier, later)])
    return _compared(identity).outcome(earlier, later)


def _diagram(
    store: OpenStore,
    stored: Stored,
    around: Annotated[str | None, Query(description="The id of a concept to draw around")] = None,
    levels: Annotated[int | None, Query(description="How many levels below the top to draw")] = None,
    lands: Ids = None,
    possible: Ids = None,
    newcomer: Annotated[str, Query(max_length=200, description="What to call the object that lands")] = "",
    since: Annotated[int | None, Since] = None,
) -> Diagram:
    if since is not None and (lands or possible):
        raise InputError("A diagram marks either where an object lands or what changed. Ask for two.")
    browser = Browser(stored)
    if since is None:
        marked = marking.landing(lands or (), possible or (), clean_name(newcomer), browser.numbers_of)
    else:
        marked = _compare(store, stored, since)[1]
    centre = None if around is None else browser.number_of(around)
    return compose(browser.hierarchy, View(stored.reference, centre, levels, marking=marked))


Drawn = Annotated[Diagram, Depends(_diagram)]


@router.get("/diagram", **described(Picture))
def get_a_diagram(diagram: Drawn) -> Response:
    """All of a small ontology, or the largest or the marked concepts of a large one, as `draw` lays it out."""
    return json_response(Picture(to_svg(diagram, framed=False), diagram.caption, key_of(diagram), diagram.whole))


@router.get("/diagram.svg", **described(None, _SVG))
def download_a_diagram(diagram: Drawn) -> Response:
    """The same diagram as a file, with its title, caption and key."""
    return Response(to_svg(diagram), media_type=_SVG)


@router.get("/diff", **described(Comparison))
def compare_versions(store: OpenStore, stored: Stored, since: Annotated[int, Since], part: Part) -> Response:
    """The concepts that were added, removed and changed, and the objects that came, went and moved."""
    lists = msgspec.structs.asdict(_compare(store, stored, since)[0])
    page = Diff(**{name: items[part] for name, items in lists.items()})
    return json_response(Comparison(page, {name: len(items) for name, items in lists.items()}))
