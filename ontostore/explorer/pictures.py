"""Routes to diagrams and comparisons."""

from typing import Annotated, TypeVar

import msgspec
from fastapi import APIRouter, Depends, Query, Response
from msgspec import Struct

from ontostore.api.pictures import Diagram, Picture, compared, diagram_of, picture_of, to_svg
from ontostore.explorer.routing import ONTOLOGY, OpenStore, Part, Stored, described, download_headers, json_response
from ontostore.model.answers import Diff
from ontostore.text.names import clean_name

_FIRST_PAGE = slice(200)
_SVG = "image/svg+xml"

Ids = Annotated[list[str] | None, Query(max_length=100, description="Ids from an answer of `classify`; repeatable")]
Since = Query(ge=1, lt=10**9, description="The number of another version of this ontology")

Lists = TypeVar("Lists", bound=Struct)

router = APIRouter(prefix=ONTOLOGY)


class Comparison(Struct, frozen=True):
    """A page of each list of a diff, and how long each list is."""

    page: Diff
    totals: dict[str, int]


def paged(lists: Lists, part: slice) -> tuple[Lists, dict[str, int]]:
    """A page of each list, and how long each is."""
    whole = msgspec.structs.asdict(lists)
    return type(lists)(**{name: items[part] for name, items in whole.items()}), {
        name: len(whole[name]) for name in whole
    }


def comparison(diff: Diff, part: slice = _FIRST_PAGE) -> Comparison:
    return Comparison(*paged(diff, part))


def _diagram(
    store: OpenStore,
    stored: Stored,
    around: Annotated[str | None, Query(description="The id of a concept to draw around")] = None,
    levels: Annotated[int | None, Query(description="How many levels below the top to draw")] = None,
    stable: Annotated[bool, Query(description="Draw a lattice's most stable concepts")] = False,
    lands: Ids = None,
    possible: Ids = None,
    newcomer: Annotated[str, Query(max_length=200, description="What to call the object that lands")] = "",
    since: Annotated[int | None, Since] = None,
) -> Diagram:
    curated, landing = stored.curated, (lands or (), possible or (), clean_name(newcomer))
    earlier = None if since is None else store.get(f"{stored.name}@{since}").curated
    centre = None if around is None else curated.number_of(around)
    return diagram_of(
        curated, centre, levels, mark=landing if lands or possible else None, since=earlier, stable=stable
    )


Drawn = Annotated[Diagram, Depends(_diagram)]


@router.get("/diagram", **described(Picture))
def get_a_diagram(diagram: Drawn) -> Response:
    """All of a small ontology, or the largest or the marked concepts of a large one, as `draw` lays it out."""
    return json_response(picture_of(diagram))


@router.get("/diagram.svg", **described(None, _SVG))
def download_a_diagram(stored: Stored, diagram: Drawn) -> Response:
    """The same diagram as a file, with its title, caption and key."""
    marks = {node.mark: node for node in diagram.nodes}
    about = [f"around-{marks['chosen'].id[:8]}"] if "chosen" in marks else []
    about += ["classified"] if marks.keys() & {"lands", "possible"} else []
    about += ["changes"] if marks.keys() & {"added", "removed", "changed"} else []
    headers = download_headers("-".join([stored.name, str(stored.version), *about]) + ".svg", "inline")
    return Response(to_svg(diagram), headers=headers, media_type=_SVG)


@router.get("/diff", **described(Comparison))
def compare_versions(store: OpenStore, stored: Stored, since: Annotated[int, Since], part: Part) -> Response:
    """The concepts that were added, removed and changed, and the objects that came, went and moved."""
    return json_response(comparison(compared(store.get(f"{stored.name}@{since}").curated, stored.curated), part))
