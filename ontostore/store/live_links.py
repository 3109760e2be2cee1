"""Placing nodes again by the values that their links have kept."""

from contextlib import suppress

import numpy as np

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.kinds import kind_named
from ontostore.model.curation import Curation
from ontostore.model.objects import Objects
from ontostore.model.table import Column, ColumnKind, Spelling, Table, column_of, level_of
from ontostore.read.types.spellings import known_spellings
from ontostore.store.links import Kept


def concepts_for(model: Hierarchy | None, kept: list[Kept]) -> list[list[str]]:
    """A value is missing if this version has its column with another type."""
    if model is None or model.data is None or not kept:
        return [model.names_at([0])[0] if model and kept else []] * len(kept)
    rows = [{name: words for name, *words in (cell.split("\t") for cell in own)} for own in kept]
    schema = model.schema
    columns = (_column(name, kind, [row.get(name, []) for row in rows], model) for name, kind in schema.kinds.items())
    table = Table(Objects.counted(len(rows)), tuple(columns), schema)
    found = []
    for placed in kind_named(model.kind).classifier(Curated(model, Curation()), None, None).batches(table):
        used = np.unique(placed.certain.members)
        ids = dict(zip(used.tolist(), model.names_at(used)[0], strict=True))
        found += [list(map(ids.__getitem__, own)) for own in placed.certain.lists()]
    return found


def _column(name: str, kind: ColumnKind, cells: list[list[str]], model: Hierarchy) -> Column:
    if kind in ("number", "date"):
        return Column(name, kind, np.array(list(map(_number, cells))))
    if kind == "cross":
        return Column(name, kind, np.array([{"no": 0, "yes": 1}.get("".join(each), -1) for each in cells], np.int32))
    # A later version may have corrected a spelling.
    known = () if model.recipe.column(name).exact else model.schema.spellings.get(name, Spelling()).words
    respelt = known_spellings({word for each in cells for word in each}, known)
    joined = " ".join if kind == "text" else level_of
    texts = [joined(respelt.get(word, word) for word in each) for each in cells]
    return column_of(name, kind, texts, np.arange(len(cells)))


def _number(words: list[str]) -> float:
    with suppress(ValueError):
        return float(" ".join(words))
    return np.nan
