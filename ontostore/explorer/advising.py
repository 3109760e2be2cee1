"""Routes to what deserves a curator's look, and to matches with another ontology."""

import io
import threading
from functools import lru_cache
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct

from ontostore.api import browse
from ontostore.api.ontology import Ontology
from ontostore.explorer.pictures import paged
from ontostore.explorer.routing import ONTOLOGY, OpenStore, Part, Stored, described, download_headers
from ontostore.explorer.work import LINES, worked
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.findings import Review
from ontostore.model.version import Origin
from ontostore.text.names import places_of

_TSV = "text/tab-separated-values"

router = APIRouter(prefix=ONTOLOGY)

_reviewing = threading.Lock()


class Reviewed(Struct, frozen=True):
    """A page of each list of a review, and how long each list is. `objects` has the values of those that it names."""

    page: Review
    totals: dict[str, int]
    objects: browse.Members


@lru_cache(maxsize=2)
def _review(curated: Curated[Hierarchy]) -> Review:
    """It judges every filed object, which is too slow to do again for each page."""
    return Ontology(curated.model, Origin("review"), curation=curated.curation).review()


@router.get("/review", **described(Reviewed, LINES))
async def review_an_ontology(request: Request, stored: Stored, part: Part) -> Response:
    """Objects that seem `misfiled`, `unfiled` ones with suggestions, and faults of the concepts."""

    def work() -> Reviewed:
        with _reviewing:
            page, totals = paged(_review(stored.curated), part)
        names = [each.object for each in page.misfiled] + [each.object for each in page.unfiled]
        rows = np.array(places_of("object", names, stored.model.objects) if names else [], np.int64)
        return Reviewed(page, totals, browse.listing(stored.model, rows, rows[:0], slice(None)))

    return await worked(request, work)


@router.get("/matches.tsv", **described(None, _TSV))
def suggest_matches(
    store: OpenStore, stored: Stored, to: Annotated[str, Query(description="Another ontology in the store")]
) -> Response:
    """What `ontostore match` writes: an SSSOM table, to prune and to send back to `import`."""
    other, table = store.get(to), io.BytesIO()
    stored.match(other, table)
    return Response(
        table.getvalue(), media_type=_TSV, headers=download_headers(f"{stored.name}-{other.name}.sssom.tsv")
    )
