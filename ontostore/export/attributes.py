"""The classes in OWL for what an object can have, and the objects that are said to be in them."""

from collections.abc import Iterator

import numpy as np

from ontostore.conditions.evaluation import meets
from ontostore.export.columns import DATATYPES
from ontostore.export.outline import Outline
from ontostore.hierarchy.capabilities import Defined
from ontostore.model.condition import Condition
from ontostore.model.sets import Sets
from ontostore.model.table import SET_KINDS
from ontostore.text.names import distinct_names
from ontostore.text.tokens import with_those_above


def attributes_of(outline: Outline) -> dict[str, Condition]:
    """An ontology's own attributes, and then each single cross, tag, word and path that they or its objects need."""
    model = outline.model
    own = {each.name: each.condition for each in model.meanings.attributes} if isinstance(model, Defined) else {}
    taken = set(own.values())
    more = [each for each in dict.fromkeys(_singles(outline, own)) if each not in taken]
    names = ("=".join((each.column, *each.values)) for each in more)
    return own | dict(zip(distinct_names(names, own), more, strict=True))


def _singles(outline: Outline, own: dict[str, Condition]) -> Iterator[Condition]:
    """Of a text, only the words that are asked for: all of them together would give the text away."""
    for asked in own.values():
        if asked.kind in SET_KINDS:
            values = with_those_above(asked.values) if asked.kind == "path" else asked.values
            yield from (Condition(asked.column, asked.kind, (value,)) for value in values)
    model = outline.model
    for column in model.table.columns if model.table else ():
        if not isinstance(model, Defined) or (column.kind == "path" and outline.publication.individuals):
            if column.kind == "cross" and (column.values > 0).any():
                yield Condition(column.name, "cross")
            elif column.kind in SET_KINDS:
                yield from (Condition(column.name, column.kind, (word,)) for word in column.words)


def stated(outline: Outline, tests: list[Condition]) -> Sets:
    """For each object, the tests that it meets, less those that follow from its values.

    A no does not follow, as what is not said is unknown in OWL.
    """
    model = outline.model
    if not (len(outline.objects) and tests):
        return Sets.empty(len(model.objects))
    if model.table is None:
        assert isinstance(model, Defined)
        return model.object_attributes
    columns, nobody = {column.name: column for column in model.table.columns}, np.zeros(0, np.int32)
    holders = [
        nobody if each.kind in DATATYPES else np.flatnonzero(meets(columns[each.column], each)) for each in tests
    ]
    return Sets.joined([*holders, nobody]).transposed(len(model.objects))
