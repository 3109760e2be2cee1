"""Whether an ontology is consistent with itself: its counts, its arrays and its order."""

from collections.abc import Iterator

import numpy as np

from ontostore.conditions.evaluation import known_levels
from ontostore.hierarchy.base import Hierarchy
from ontostore.kinds import kind_named
from ontostore.model.sets import within
from ontostore.model.table import Column
from ontostore.model.version import Header


def flaws_of(header: Header, model: Hierarchy) -> Iterator[str]:
    kind, parents = kind_named(model.kind), model.parents
    if model.counts != header.counts:
        yield f"it holds {model.counts}, but its header says {header.counts}"
    elif misshapen := [name for name, sound in (*_shapes(model), *kind.shapes(model)) if not sound]:
        yield f"these arrays do not fit its counts: {', '.join(misshapen)}"
    elif (parents.members >= parents.owners).any() or not parents.sizes[1:].all():
        yield "its covers do not lead every concept up to the top"
    elif model.depth != header.depth:
        yield "its depth differs from its header's"
    elif not all(map(_has_the_listed_words, model.table.columns if model.table else ())):
        yield "the rows that it lists for some words are not those that have them"
    else:
        yield from kind.order_flaws(model)


def _has_the_listed_words(column: Column) -> bool:
    known = known_levels(column).items()
    return all(np.array_equal(levels, column.levels_with(condition.values)) for condition, levels in known)


def _shapes(model: Hierarchy) -> Iterator[tuple[str, bool]]:
    objects, concepts = len(model.objects), len(model.parents)
    numbers = model.objects.numbers
    yield "numbers", bool((np.diff(numbers, prepend=-1) > 0).all()) and within(model.objects.naming, objects, 0, 3)
    yield "names", model.objects.names is None or len(model.objects.names) == objects
    yield "parents", concepts > 0 and model.parents.fits(concepts, concepts)
    for column in filter(None, (*model.table.with_label, model.table.filed) if model.table else ()):
        if column.kind in ("number", "date"):
            yield column.name, column.values.shape == (objects,)
        else:
            yield column.name, within(column.values, objects, -1, 2 if column.kind == "cross" else len(column.levels))
