"""What a new object of an ontology may be described by."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Closed
from ontostore.model.table import Column, ColumnKind
from ontostore.text.formatting import date_text
from ontostore.text.tokens import STEP

_MOST_CHOICES = 150


class InputField(Struct, frozen=True):
    """`complete` says that `choices` lists every stored value; a text has none.

    `hint` is the stored range of a number or a date.
    `shared` are the choices that every stored object has, without which a new one fits no concept.
    """

    name: str
    kind: ColumnKind
    choices: list[str]
    complete: bool
    hint: str = ""
    shared: list[str] = []


class InputForm(Struct, frozen=True):
    """`takes` is the key of a request to classify. A row has a field for each column, and the others have one."""

    takes: Literal["row", "has", "neighbours"]
    fields: list[InputField]


@lru_cache(maxsize=4)  # It takes a pass over the table, and the explorer asks at every step.
def form_of(model: Hierarchy) -> InputForm:
    shared = (model.concepts_at(np.array([0]))[0].intent or []) if isinstance(model, Closed) else []
    if isinstance(model, Closed) and (model.table is None or model.table.is_context):
        return InputForm("has", [replace(_choosing("has", "tags", model.attributes), shared=shared)])
    if model.table is None:
        return InputForm("neighbours", [_choosing("neighbours", "tags", model.objects)])
    if model.schema.is_open:
        return InputForm("row", [InputField("text", "text", [], False)])
    fields = map(_field, model.table.columns)
    return InputForm("row", [replace(each, shared=["yes"]) if each.name in shared else each for each in fields])


def _choosing(name: str, kind: ColumnKind, choices: Sequence[str]) -> InputField:
    return InputField(name, kind, list(choices[:_MOST_CHOICES]), len(choices) <= _MOST_CHOICES)


def _field(column: Column) -> InputField:
    if column.kind == "text":
        return InputField(column.name, column.kind, [], False)
    if column.kind not in ("number", "date"):
        choices = ("yes", "no") if column.kind == "cross" else column.words
        if column.kind == "path" and len(choices) > _MOST_CHOICES:  # The upper levels cover the most.
            choices = tuple(sorted(choices, key=lambda path: path.count(STEP)))
        return _choosing(column.name, column.kind, choices)
    values, text = column.values[~column.missing], date_text if column.kind == "date" else "{:.12g}".format
    hint = f"{text(values.min())} to {text(values.max())}" if len(values) else ""
    return InputField(column.name, column.kind, [], False, hint)
