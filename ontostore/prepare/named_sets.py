"""The sets that a recipe's background knowledge names, and its filters on rows."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from math import inf, nextafter

import numpy as np
from msgspec.structs import asdict

from ontostore.conditions.evaluation import meets
from ontostore.conditions.syntax import as_held, value_meant
from ontostore.errors import InputError, not_found
from ontostore.model.condition import Condition
from ontostore.model.context import Context
from ontostore.model.knowledge import Interval, Knowledge, Where
from ontostore.model.recipe import Recipe, loosely
from ontostore.model.sets import Array
from ontostore.model.table import SET_KINDS, Column, Table
from ontostore.prepare.contexts import as_table, take
from ontostore.text.formatting import counted, number_text
from ontostore.text.names import clean_name
from ontostore.text.spellings import new_spellings


def named_sets(objects: Sequence[str], table: Table | None, recipe: Recipe, *, checked: bool) -> dict[str, Array]:
    """Each set as a mask. If `checked`, an object or a category that is not there is taken for a misspelling."""
    numbers = {name: number for number, name in enumerate(objects)} if recipe.knowledge.sets else {}
    masks = {}
    for name, definition in recipe.knowledge.sets.items():
        try:
            if isinstance(definition, dict):
                masks[clean_name(name)] = _meeting(definition, table, recipe, checked)
                continue
            members = [clean_name(str(member)) for member in definition]
            if checked and (unknown := [member for member in members if member not in numbers]):
                raise not_found("object", unknown[0], objects)
            masks[clean_name(name)] = mask = np.zeros(len(objects), bool)
            mask[[numbers[member] for member in members if member in numbers]] = True
        except InputError as error:
            raise InputError(f"The recipe's set {name!r}: {error}") from None
    return masks


def filtered(data: Context | Table, recipe: Recipe, *, checked: bool) -> tuple[Context | Table, list[str]]:
    """The rows that `keep_rows` and `drop_rows` leave, and a note if any went."""
    if not recipe.knowledge.sets and not (recipe.knowledge.keep_rows or recipe.knowledge.drop_rows):
        return data, []
    sets = named_sets(data.objects, as_table(data), recipe, checked=checked)
    kept = kept_rows(len(data.objects), sets, recipe.knowledge)
    gone = len(data.objects) - len(kept)
    return take(data, kept), [f"The recipe's filters left out {counted(gone, 'object')}."] if gone else []


def kept_rows(count: int, sets: Mapping[str, Array], knowledge: Knowledge) -> Array:
    kept = np.ones(count, bool)
    for names, wanted in ((knowledge.keep_rows, True), (knowledge.drop_rows, False)):
        for name in map(clean_name, names):
            if name not in sets:
                raise not_found("named set", name, sets)
            kept &= sets[name] == wanted
    if not kept.any():
        raise InputError("The recipe's `keep_rows` and `drop_rows` leave no object. Loosen them.")
    return np.flatnonzero(kept)


def order_of(column: Column, recipe: Recipe) -> tuple[str, ...]:
    return (recipe.column(column.name).order or ()) if column.kind == "category" else ()


def _meeting(where: Where, table: Table | None, recipe: Recipe, checked: bool) -> Array:
    if table is None:
        raise InputError("A condition on columns needs a table. List the set's objects instead.")
    columns = {column.name: column for column in table.with_label}
    mask = np.ones(len(table.objects), bool)
    for name, test in where.items():
        if loosely(name) in map(loosely, table.schema.ignored):
            raise InputError(
                f"Column {name!r} is ignored, so its values are not kept. To use it here and not in the "
                "similarity, give it the weight 0 under [similarity.weights] instead."
            )
        column = columns.get(name) or next((columns[key] for key in columns if loosely(key) == loosely(name)), None)
        if column is None:
            raise not_found("column", name, columns)
        if isinstance(test, Interval):
            either = [_within(column, test, order_of(column, recipe))]
        else:
            step = table.schema.step_of(column.name)
            either = _among(column, test if isinstance(test, tuple) else (test,), step, recipe, checked)
        mask &= np.any([meets(column, condition) for condition in either], axis=0)
    return mask


def _among(column: Column, values: Sequence[object], step: str, recipe: Recipe, checked: bool) -> list[Condition]:
    """Conditions of which a row must meet one."""
    if column.kind not in ("category", *SET_KINDS):
        numbers = [_number(value, column, ()) for value in values]
        if column.kind == "cross":
            return [Condition(column.name, "cross", yes=yes) for yes in (False, True) if yes in numbers]
        return [Condition(column.name, column.kind, exactly=number) for number in numbers]
    words = {number_text(value) if isinstance(value, float) else clean_name(str(value)) for value in values}
    if column.kind in ("text", "path"):
        words = {(value_meant if checked else as_held)(word, column, step) for word in sorted(words)}
    elif checked and (unknown := words.difference(column.words)):
        raise not_found(f"{column.name} value", min(unknown), column.words)
    if not recipe.column(column.name).exact:  # The rows' spelling may have been corrected since the recipe was written.
        words |= set(new_spellings(words, column.words).values())
    return [Condition(column.name, column.kind, tuple(words))]


def _within(column: Column, interval: Interval, order: tuple[str, ...]) -> Condition:
    if column.kind not in ("number", "date") and not order:
        raise InputError(f"Column {column.name!r} has no order. List its values, or give it an `order`.")
    ends = {key: _number(end, column, order) for key, end in asdict(interval).items() if end is not None}
    low = max(ends.get("min", -inf), nextafter(ends.get("above", -inf), inf))
    high = min(ends.get("below", inf), nextafter(ends.get("max", inf), inf))
    if order:
        return Condition(column.name, "category", tuple(word for at, word in enumerate(order) if low <= at < high))
    return Condition(column.name, column.kind, min=low, below=high)


def _number(value: object, column: Column, order: tuple[str, ...]) -> float:
    if order:
        if (word := clean_name(str(value))) not in order:
            raise not_found(f"{column.name} value", word, order)
        return order.index(word)
    try:
        if column.kind != "date":
            return float(value)  # type: ignore[arg-type]
        moment = datetime.fromisoformat(str(value))
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (TypeError, ValueError, OverflowError):
        wanted = {"date": "a date such as 2024-01-31", "cross": "true or false"}.get(column.kind, "a number")
        raise InputError(f"Column {column.name!r} cannot be compared with {value!r}. Give {wanted}.") from None
