"""Writing down how a table was read and scaled, as a recipe to edit. Unedited, it gives the same attributes."""

import json
from typing import Any

import msgspec
import tomlkit
from tomlkit.items import Item

from ontostore.model.recipe import ColumnRecipe, Recipe
from ontostore.model.scaling import Attribute, Scaling
from ontostore.model.table import Column, Spelling, Table
from ontostore.prepare.describing import cuts_of, describe_column
from ontostore.prepare.left_out import why_left_out
from ontostore.prepare.scales import are_ranges
from ontostore.text.formatting import date_text, number_text

_TITLE = "# A recipe for ontostore. Edit it, and give it to the command that reads the table."
_GUIDE = """\
# Each column has a type: "cross", "category", "tags", "path", "text", "number" or "date".
#
# Numbers and dates:
#   cuts = [10, 20]            given cuts, or "quantiles", "width" or "label" with bins = 4
#   scale = "intervals"        x<10, 10≤x<20, x≥20
#           "ordinal"          x≥10, x≥20
#           "interordinal"     x<10, x<20, x≥10, x≥20
#           "nominal"          x=1, x=2, … without cuts
# Words that have an order:
#   order = ["low", "medium", "high"], and scale = "interordinal" for ≤ as well as ≥"""


def recipe_text(table: Table, scaling: Scaling | None, recipe: Recipe) -> str:
    schema, given = table.schema, msgspec.to_builtins(recipe)
    document = tomlkit.document()
    roles = {"id": "the column that names the rows", "label": "names concepts, and is predicted"}
    for key, name in (("id", schema.id or recipe.id), ("label", schema.label or recipe.label)):
        if name is None:
            document.add(tomlkit.comment(f'{key} = "…"  # {roles[key]}'))
        else:
            document[key] = _commented(tomlkit.item(name), roles[key])
    ignore = document["ignore"] = tomlkit.array()
    for name in schema.ignored:
        ignore.add_line(name, comment=schema.reasons.get(name))
    if schema.ignored:
        ignore.add_line(indent="")
        _commented(ignore, "to use one, take it out here and give it a type below")
    rest = {key: value for key, value in given.items() if key not in (*roles, "ignore", "columns")}
    sections = {key: rest.pop(key) for key in list(rest) if isinstance(rest[key], dict)}
    sections = {key: section for key, section in sections.items() if section}
    document.update(rest)

    columns, by_column = tomlkit.table(is_super_table=True), scaling.by_column() if scaling else {}
    offers = list[str]()
    unasked = {column.name: why for column in table.columns if (why := why_left_out(column, recipe))}
    for column in table.columns:
        attributes, spelling = by_column.get(column.name, []), schema.spellings.get(column.name, Spelling())
        settings = _settings(column, attributes, spelling, msgspec.to_builtins(recipe.column(column.name)))
        if column.name in unasked:  # Its type would ask a lattice for it, and ignoring it would take it from the rest.
            about = f"{unasked[column.name]}; a lattice uses it only with these lines"
            block = tomlkit.dumps({"columns": {column.name: {"type": column.kind}}}).splitlines()
            offers += [f"# {block[0]}  # {about}", f"# {block[1]}", ""]
            del settings["type"]
        if settings and (column.name not in unasked or recipe.column(column.name) != ColumnRecipe()):
            columns[column.name] = _commented(
                tomlkit.item(settings), describe_column(column, attributes if scaling else None)
            )
    if schema.label and (settings := msgspec.to_builtins(recipe.column(schema.label))):
        columns[schema.label] = settings
    parts = [_TITLE, "", document.as_string(), _GUIDE, "", *offers, tomlkit.dumps({"columns": columns, **sections})]
    return "\n".join(parts)


def _commented(item: Item, comment: str) -> Item:
    item.comment(comment).trivia.comment_ws = "  "
    return item


def _settings(column: Column, attributes: list[Attribute], spelling: Spelling, given: dict[str, Any]) -> dict[str, Any]:
    settings = {"type": column.kind, **given}
    if separator := spelling.step if column.kind == "path" else spelling.separator:
        settings["separator"] = separator
    if are_ranges(attributes):
        cuts = cuts_of(attributes)
        settings.pop("bins", None)
        settings["cuts"] = [date_text(cut) if column.kind == "date" else json.loads(number_text(cut)) for cut in cuts]
    return settings
