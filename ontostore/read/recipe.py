"""A recipe from a TOML file or a mapping, with the options that override it."""

import os
import tomllib
from collections.abc import Iterable, Mapping
from datetime import date
from itertools import pairwise
from math import isfinite
from typing import Any, get_args

import msgspec
import msgspec.inspect
from msgspec.structs import replace

from ontostore.errors import InputError, not_found, option
from ontostore.model.recipe import ColumnRecipe, Quotes, Recipe
from ontostore.model.table import DateOrder, DecimalMark
from ontostore.read import limits
from ontostore.read.encodings import decode
from ontostore.read.text import name_of, read_bytes
from ontostore.read.types.dates import date_readings
from ontostore.text.formatting import date_text
from ontostore.text.names import clean_name

RecipeSource = str | os.PathLike[str] | Recipe | Mapping[str, Any] | None


def read_recipe(
    source: RecipeSource = None,
    *,
    id: str | None = None,
    label: str | None = None,
    ignore: Iterable[str] = (),
    **layout: Any,
) -> Recipe:
    """The options take the place of what the recipe says about the same columns, and about its `layout` keys."""
    recipe = Recipe() if source is None else _checked(source)
    ignore = (ignore,) if isinstance(ignore, str) else tuple(ignore)
    if (header := layout.get("header")) is not None and (not isinstance(header, int) or header < 0):
        raise InputError(f"{option('header')} is the row of the column names, counted from 1, or 0 if there is none.")
    for key, choices in {"quotes": Quotes, "decimal": DecimalMark, "dates": DateOrder}.items():
        if layout.get(key) not in (None, "", *get_args(choices)):
            raise InputError(f"{option(key)}: {not_found('choice', str(layout[key]), get_args(choices))}")
    if (delimiter := layout.get("delimiter")) and (len(delimiter) > 1 or delimiter in '"\r\n'):
        raise InputError(
            f"{option('delimiter')} is the one character between cells, such as ;. It is not {delimiter!r}."
        )
    if (missing := layout.get("missing")) is not None:
        layout["missing"] = (missing,) if isinstance(missing, str) else tuple(missing)
    return replace(
        recipe,
        id=id if id is not None else None if recipe.id in ignore else recipe.id,
        label=label if label is not None else None if recipe.label in ignore else recipe.label,
        ignore=tuple(dict.fromkeys((*(name for name in recipe.ignore if name not in (id, label)), *ignore))),
        **{key: value for key, value in layout.items() if value not in (None, None if key == "merge_by" else "")},
    )


def _checked(source: str | os.PathLike[str] | Recipe | Mapping[str, Any]) -> Recipe:
    where = "The recipe"
    if isinstance(source, Recipe):
        recipe = source
    else:
        if not isinstance(source, Mapping):
            where, source = name_of(source), _toml(source)
        try:
            data = _plain(source)
            _check_keys(data, msgspec.inspect.type_info(Recipe), where, "")
            if isinstance(data.get("columns"), dict):  # One by one, since msgspec does not say which key.
                for name, part in data["columns"].items():
                    _converted(part, ColumnRecipe, f"{where}, column {name!r}")
            recipe = _converted(data, Recipe, where)
        except RecursionError:
            raise InputError(f"{where} is nested too deeply to be a recipe.") from None
    parts = {clean_name(name): _column(part, f"{where}, column {name!r}") for name, part in recipe.columns.items()}
    return replace(recipe, columns=parts)


def _converted(data: Any, kind: Any, where: str) -> Any:
    try:
        return msgspec.convert(data, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{where}: {str(error).replace('$.', '')}. Correct that value.") from None


def _toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    text = decode(read_bytes(path, limits.RECIPE_BYTES), name_of(path)).text
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name_of(path)} is not valid TOML: {error}. `ontostore recipe FILE` writes one.") from None


def _plain(value: Any) -> Any:
    """TOML's own dates become text, as a stored recipe holds them."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return value.isoformat() if isinstance(value, date) else value


def _check_keys(value: Any, expected: Any, where: str, path: str) -> None:
    """Name a misspelt key or choice, with the nearest right one. Other mistakes are msgspec's to find."""
    types = msgspec.inspect
    for allowed in expected.types if isinstance(expected, types.UnionType) else [expected]:
        if isinstance(allowed, types.StructType) and isinstance(value, dict):
            fields = {field.encode_name: field.type for field in allowed.fields}
            for key, item in value.items():
                if key not in fields and key != allowed.tag_field:
                    raise InputError(f"{where}{path and f', [{path}]'}: {not_found('key', str(key), fields)}")
                _check_keys(item, fields.get(key), where, f"{path}.{key}".lstrip("."))
        elif isinstance(allowed, types.DictType) and isinstance(value, dict):
            for key, item in value.items():
                _check_keys(item, allowed.value_type, where, f"{path}.{key}")
        elif isinstance(allowed, types.CollectionType) and isinstance(value, list):
            for item in value:
                _check_keys(item, allowed.item_type, where, path)
        elif isinstance(allowed, types.LiteralType) and isinstance(value, str) and value not in allowed.values:
            raise InputError(f"{where}, {path}: {not_found('choice', value, map(str, allowed.values))}")


def _column(part: ColumnRecipe, where: str) -> ColumnRecipe:
    if part.order is not None:
        part = replace(part, order=tuple(map(clean_name, part.order)))
        if len(set(part.order or ())) < max(2, len(part.order or ())):
            raise InputError(f"{where}: an order lists two words or more, each once, from least to greatest.")
    if isinstance(part.cuts, tuple):
        dated = any(isinstance(cut, str) for cut in part.cuts)
        pairs = [date_readings(str(cut)) if dated else (cut, cut) for cut in part.cuts]
        cuts = [float(pair[0]) for pair in pairs if pair and pair[0] == pair[1] and isfinite(float(pair[0]))]
        if not cuts or len(cuts) < len(pairs) or any(low >= high for low, high in pairwise(cuts)):
            raise InputError(f"{where}: cuts are numbers, or dates such as 2024-01-31, in rising order.")
        if part.bins:
            raise InputError(f"{where}: it has both given cuts and bins. Remove one.")
        part = replace(part, cuts=tuple(map(date_text, cuts) if dated else cuts))
    if part.range and not (part.range[0] < part.range[1] and all(map(isfinite, part.range))):
        raise InputError(f"{where}: a range is [least, greatest].")
    return part
