"""An ontology as a picture, a DataFrame or a networkx graph."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ontostore.api import marking
from ontostore.api.browse import Browser
from ontostore.api.ontology import Ontology
from ontostore.draw.compose import View, compose
from ontostore.draw.diagram import Diagram, Marking
from ontostore.draw.dot import to_dot
from ontostore.draw.png import to_png
from ontostore.draw.svg import to_svg
from ontostore.errors import InputError, import_extra
from ontostore.files import replacing
from ontostore.model.answers import Classification
from ontostore.model.lattice import Lattice
from ontostore.model.names import clean_name

if TYPE_CHECKING:
    from networkx import DiGraph
    from pandas import DataFrame

_WRITERS: dict[str, Callable[[Diagram], bytes]] = {
    ".svg": lambda diagram: to_svg(diagram).encode(),
    ".png": lambda diagram: to_png(to_svg(diagram)),
    ".dot": lambda diagram: to_dot(diagram).encode(),
    ".gv": lambda diagram: to_dot(diagram).encode(),
}


def draw(ontology: Ontology, path: str | os.PathLike[str], **options: Any) -> str:
    """Write the format that the extension names, and return the caption. The options are those of `diagram_of`."""
    write = _WRITERS.get(Path(path).suffix.lower())
    if write is None:
        raise InputError(f"Cannot tell the picture's format from {path}. End its name in .svg, .png or .dot.")
    diagram = diagram_of(ontology, **options)
    content = write(diagram)
    with replacing(path) as stream:
        stream.write(content)
    return " ".join(diagram.caption)


def svg(ontology: Ontology, **options: Any) -> str:
    return to_svg(diagram_of(ontology, **options))


def diagram_of(
    ontology: Ontology,
    *,
    around: str | None = None,
    levels: int | None = None,
    max_concepts: int | None = None,
    max_names: int | None = None,
    mark: Classification | None = None,
    since: Ontology | None = None,
    title: str | None = None,
) -> Diagram:
    """`around` is a concept's id, an attribute or an object. `mark` is an answer of `classify`."""
    if mark is not None and since is not None:
        raise InputError("A drawing marks either where an object lands or what changed. Draw two pictures.")
    browser, marked = Browser(ontology), Marking()
    if mark is not None:
        certain, possible = ([concept.id for concept in concepts] for concepts in (mark.concepts, mark.possible))
        name = f"object {mark.object}" if mark.object.isdecimal() else mark.object
        marked = replace(marking.landing(certain, possible, name, browser.numbers_of), note=marking.verdict_of(mark))
    elif since is not None:
        marked = marking.changes(since, ontology, since.diff(ontology))
    heading = marking.title_of(ontology) if title is None else clean_name(title)
    centre = None if around is None else browser.locate(around)
    return compose(browser.hierarchy, View(heading, centre, levels, max_concepts, max_names, marked))


def to_dataframe(ontology: Ontology) -> "DataFrame":
    """A row for each concept, from the top down, indexed by id."""
    pandas = import_extra("pandas", "notebook", "Making a DataFrame")
    model = ontology.model
    return pandas.DataFrame({**_columns(ontology), "parents": model.parents.lists(model.ids)}).set_index("id")


def to_networkx(ontology: Ontology) -> "DiGraph":
    """A DiGraph whose nodes are ids. Each edge is a cover, from child to parent."""
    graph = import_extra("networkx", "notebook", "Making a networkx graph").DiGraph(name=ontology.name)
    columns = _columns(ontology)
    rows = (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
    graph.add_nodes_from((row.pop("id"), row) for row in rows)
    graph.add_edges_from(ontology.covers)
    return graph


def _columns(ontology: Ontology) -> dict[str, list[Any]]:
    """`objects` are those for which a concept is most specific: a large lattice's whole extents would not fit."""
    model = ontology.model
    columns: dict[str, list[Any]] = {"id": model.ids, "label": ontology.labels}
    if isinstance(model, Lattice):
        return columns | {
            "size": model.order.sizes.tolist(),
            "intent": model.order.intents.lists(model.context.attributes),
            "objects": model.object_concepts.transposed(len(model.parents)).lists(model.objects),
        }
    return columns | {
        "size": model.lower.sizes.tolist(),
        "possible_size": model.upper.sizes.tolist(),
        "lower": model.lower.lists(model.objects),
        "upper": model.upper.lists(model.objects),
    }
