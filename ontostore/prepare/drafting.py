"""Writing down how a table was read and scaled, as a recipe to edit. Unedited, it gives the same attributes."""

import json
import re
from collections.abc import Iterator
from typing import Any

import msgspec

from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Attribute, Scaling
from ontostore.model.table import Column, Spelling, Table
from ontostore.model.writing import date_text, number_text
from ontostore.prepare.describing import cuts_of, describe_column

_GUIDE = """\
# Each column has a type: "cross", "category", "tags", "number" or "date".
#
# Numbers and dates:
#   cuts = [10, 20]            given cuts, or "quantiles", "width" or "label" with bins = 4
#   scale = "intervals"        x<10, 10≤x<20, x≥20
#           "ordinal"          x≥10, x≥20
#           "interordinal"     x<10, x<20, x≥10, x≥20
#           "nominal"          x=1, x=2, … without cuts
# Words that have an order:
#   order = ["low", "medium", "high"], and scale = "interordinal" for ≤ as well as ≥"""


def recipe_text(table: Table, scaling: Scaling, recipe: Recipe) -> str:
    return "\n".join(_lines(table, scaling, recipe)) + "\n"


def _lines(table: Table, scaling: Scaling, recipe: Recipe) -> Iterator[str]:
    schema = table.schema
    yield "# A recipe for ontostore. Edit it, and give it to `build` or `approximate` with --recipe.\n"
    id_name = schema.id or recipe.id
    yield f"{'# ' * (id_name is None)}id = {_value(id_name or '…')}  # the column that names the rows"
    yield f"{'# ' * (not schema.label)}label = {_value(schema.label or '…')}  # names concepts, and is predicted"
    if schema.ignored:
        yield "ignore = [  # to use one, take it out here and give it a type below"
        for name in schema.ignored:
            yield f"    {_value(name)},{f'  # {schema.reasons[name]}' if name in schema.reasons else ''}"
        yield "]"
    else:
        yield "ignore = []"
    given = {key: value for key, value in msgspec.to_builtins(recipe).items() if key not in ("id", "label", "ignore")}
    given.pop("columns", None)
    yield from _pairs({key: value for key, value in given.items() if not isinstance(value, dict)})
    yield f"\n{_GUIDE}"

    by_column = scaling.by_column()
    for column in table.columns:
        attributes = by_column.get(column.name, [])
        settings = msgspec.to_builtins(recipe.column(column.name))
        yield f"\n[columns.{_key(column.name)}]  # {describe_column(column, attributes)}"
        yield from _pairs(_settings(column, attributes, schema.spellings.get(column.name, Spelling()), settings))
    for name in filter(None, [schema.label]):
        if settings := msgspec.to_builtins(recipe.column(name)):
            yield from (f"\n[columns.{_key(name)}]", *_pairs(settings))
    for key, section in given.items():
        if isinstance(section, dict):
            yield from (f"\n[{key}]", *_pairs(section))


def _settings(column: Column, attributes: list[Attribute], spelling: Spelling, given: dict[str, Any]) -> dict[str, Any]:
    settings = {"type": column.kind, **given}
    if spelling.separator:
        settings["separator"] = spelling.separator
    if {attribute.test for attribute in attributes} == {"interval"}:
        cuts = cuts_of(attributes)
        settings.pop("bins", None)
        settings["cuts"] = list(map(date_text, cuts)) if column.kind == "date" else cuts
    return settings


def _pairs(settings: dict[str, Any]) -> Iterator[str]:
    return (f"{_key(key)} = {_value(value)}" for key, value in settings.items() if value is not None)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: Any) -> str:
    """In TOML, whose strings, integers and booleans are written as JSON's are."""
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value))} }}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_value, value))}]"
    return number_text(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)
