"""An ontology as a DataFrame or a networkx graph."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ontostore.errors import import_extra
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed, Defined, Rough
from ontostore.hierarchy.curated import Curated

if TYPE_CHECKING:
    from networkx import DiGraph
    from pandas import DataFrame


def to_dataframe(curated: Curated[Hierarchy]) -> "DataFrame":
    pandas, model = import_extra("pandas", "notebook", "Making a DataFrame"), curated.model
    return pandas.DataFrame({**_columns(curated), "parents": model.parents.lists(model.ids)}).set_index("id")


def to_networkx(curated: Curated[Hierarchy], name: str) -> "DiGraph":
    graph = import_extra("networkx", "notebook", "Making a networkx graph").DiGraph(name=name)
    columns = _columns(curated)
    rows = (dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True))
    graph.add_nodes_from((row.pop("id"), row) for row in rows)
    graph.add_edges_from(curated.model.covers)
    return graph


def _columns(curated: Curated[Hierarchy]) -> dict[str, list[Any]]:
    """`objects` are those for which a concept is most specific: a large lattice's whole extents would not fit."""
    model, concepts = curated.model, range(len(curated.model.parents))
    columns: dict[str, list[Any]] = {"id": model.ids, "label": curated.labels, "size": model.sizes.tolist()}
    if isinstance(model, Defined):
        columns["intent"] = model.intents.lists(model.attributes)
    if isinstance(model, Closed):
        low, high, margins = model.stability(np.arange(len(concepts))).T
        columns |= {
            "stability": low.tolist(),
            "stability_at_most": high.tolist(),
            "stability_margin": margins.astype(int).tolist(),
        }
    if not isinstance(model, Rough):
        return columns | {"objects": model.homes.transposed(len(concepts)).lists(model.objects)}
    return columns | {
        "possible_size": model.possible_sizes.tolist(),
        "lower": [model.object_names(model.members(each)) for each in concepts],
        "upper": [model.object_names(model.possible_members(each)) for each in concepts],
    }
