"""What objects can be looked up by: an ontology's attributes, and the values in its columns."""

import numpy as np

from ontostore.caching import once_for_each
from ontostore.conditions.evaluation import meets
from ontostore.errors import not_found
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed, Defined
from ontostore.model.condition import Condition
from ontostore.model.sets import Array


@once_for_each
def values_of(model: Hierarchy) -> dict[str, int | Condition]:
    """By name: the number of an attribute, or the condition for a value that is none."""
    found: dict[str, int | Condition] = {}
    if isinstance(model, Defined):
        found |= {name: number for number, name in enumerate(model.attributes)}
    known = (
        {each.condition for each in model.meanings.attributes} if isinstance(model, Defined) and model.table else set()
    )
    is_context = bool(model.table and model.table.is_context)
    for column in model.table.with_label if model.table else ():
        own = {f"{column.name}={word}": Condition(column.name, column.kind, (word,)) for word in column.words}
        if column.kind == "cross":
            own = {column.name: Condition(column.name, "cross")}
            # In a context nearly every cell is a no, which says nothing.
            own |= {} if is_context else {f"{column.name}=no": Condition(column.name, "cross", yes=False)}
        found |= {name: each for name, each in own.items() if each not in known and name not in found}
    return found


def objects_with(model: Hierarchy, name: str) -> Array:
    values = values_of(model)
    if (value := values.get(name)) is None:
        raise not_found("attribute or value", name, values)
    if isinstance(value, int):
        if isinstance(model, Closed):
            return model.crosses.columns[value]
        assert isinstance(model, Defined)
        value = model.meanings.attributes[value].condition
    assert model.table
    return np.flatnonzero(meets(next(each for each in model.table.with_label if each.name == value.column), value))


def concept_of_just(model: Hierarchy, name: str, objects: Array) -> int:
    """The concept that stands for an attribute and holds its objects and no others, or -1."""
    value = values_of(model)[name]
    concept = model.concept_of_attribute(value) if isinstance(value, int) else -1
    return concept if concept >= 0 and model.sizes[concept] == len(objects) else -1
