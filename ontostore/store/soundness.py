"""Whether an ontology is consistent with itself: its counts, its arrays and its order."""

from collections.abc import Iterator

import numpy as np

from ontostore.model.lattice import Lattice
from ontostore.model.ontology import Model
from ontostore.model.sets import Array, Sets
from ontostore.model.version import Header
from ontostore.store.graph import tree_depth

_COVERS_AT_ONCE = 1 << 16


def flaws_of(header: Header, model: Model) -> Iterator[str]:
    if model.counts != header.counts:
        yield f"it holds {model.counts}, but its header says {header.counts}"
    elif misshapen := [name for name, sound in _shapes(model) if not sound]:
        yield f"these arrays do not fit its counts: {', '.join(misshapen)}"
    else:
        yield from _order_flaws(header, model)


def _fits(sets: Sets, count: int, universe: int) -> bool:
    if len(sets) != count or sets.sizes.min(initial=0) < 0 or sets.members.shape != (sets.offsets[-1],):
        return False
    ascending = (np.diff(sets.members) > 0) | (np.diff(sets.owners) > 0)
    return _within(sets.members, len(sets.members), 0, universe) and bool(ascending.all())


def _within(values: Array, count: int, least: int, stop: float) -> bool:
    return values.shape == (count,) and bool(((values >= least) & (values < stop)).all())


def _shapes(model: Model) -> Iterator[tuple[str, bool]]:
    objects, attributes, concepts = model.counts.objects, model.counts.attributes, model.counts.concepts
    yield "parents", concepts > 0 and _fits(model.parents, concepts, concepts)
    if model.table:
        for column in filter(None, (*model.table.columns, model.table.label)):
            if column.kind in ("number", "date"):
                yield column.name, column.values.shape == (objects,)
            else:
                codes = 2 if column.kind == "cross" else len(column.levels)
                yield column.name, _within(column.values, objects, -1, codes)
    if isinstance(model, Lattice):
        yield "rows", _fits(model.context.rows, objects, attributes)
        yield "intents", _fits(model.order.intents, concepts, attributes)
        yield "generators", _fits(model.generators, concepts, attributes)
        yield "object_concepts", _fits(model.object_concepts, objects, concepts)
        yield "sizes", _within(model.order.sizes, concepts, 0, objects + 1)
        yield "attribute_concepts", _within(model.attribute_concepts, attributes, -1, concepts)
        if model.majority is not None and model.table and model.table.label:
            levels = len(model.table.label.levels)
            yield "majority", model.majority.shape[1:] == (2,) and _within(model.majority[:, 0], concepts, -1, levels)
    else:
        yield "labels", len(model.labels) == concepts
        yield "neighbours", _fits(model.space.neighbours, objects, objects)
        for name in ("lower", "upper"):
            yield name, _fits(getattr(model, name), concepts, objects)
        for name in ("certain", "possible", "core", "span"):
            yield name, _fits(getattr(model, name), objects, concepts)


def _all_within(sets: Sets, smaller: Array, larger: Array, step: int) -> bool:
    return not any(
        len(sets.take(smaller[start : start + step]).minus(sets, larger[start : start + step]).members)
        for start in range(0, len(smaller), step)
    )


def _order_flaws(header: Header, model: Model) -> Iterator[str]:
    children, parents = model.parents.owners, model.parents.members
    if (parents >= children).any() or not model.parents.sizes[1:].all():
        yield "its covers do not lead every concept up to the top"
    elif isinstance(model, Lattice):
        sizes = model.order.sizes
        if (sizes[children] >= sizes[parents]).any() or sizes[0] != len(model.objects):
            yield "its concepts do not shrink from the top down"
        if not _all_within(model.order.intents, parents, children, _COVERS_AT_ONCE):
            yield "a concept lacks an attribute of its parent"
        if tree_depth(model.parents) != header.depth:
            yield "its depth differs from its header's"
    else:
        step = max(1, 32 * _COVERS_AT_ONCE // max(1, len(model.objects)))
        if not all(_all_within(sets, children, parents, step) for sets in (model.lower, model.upper)):
            yield "a concept has a member that its parent lacks"
