"""Saying in a few lines how each column was read."""

from collections.abc import Sequence

import numpy as np

from ontostore.errors import option
from ontostore.model.labels import labels_in
from ontostore.model.scaling import Attribute, Scaling
from ontostore.model.table import Column, Table
from ontostore.prepare.scales import has_exact_values
from ontostore.text.formatting import counted, number_text
from ontostore.text.tokens import STEP

_MOST_LINES = 24


def describe_columns(table: Table, scaling: Scaling | None = None, *, stored: bool = True) -> list[str]:
    schema = table.schema
    by_column = scaling.by_column() if scaling else None
    lines = [(schema.id, "names the objects")] if schema.id and schema.id not in schema.kinds else []
    if label := table.label:
        several = ", of which a row may have several" * any(len(items) > 1 for items in label.level_items)
        lines.append((label.name, f"the label{several}: {listed(_items(label))}{_gaps(label)}"))
    if table.filed and schema.filed_in:
        lines.append((schema.filed_in, f"the concepts that the objects are filed in{_gaps(table.filed)}"))
    others = [column for column in table.columns if column.kind != "cross"]
    others.sort(key=lambda column: column.name != schema.id)
    for column in others[:_MOST_LINES]:
        text = describe_column(column, None if by_column is None else by_column.get(column.name, []))
        lines.append((column.name, "names the objects; " * (column.name == schema.id) + text))
    if rest := [column.name for column in others[_MOST_LINES:]]:
        lines.append(("…", f"and {listed(rest, 3)}; `ontostore recipe` shows them all"))
    if crosses := [column.name for column in table.columns if column.kind == "cross"]:
        lines.append(("yes or no", listed(crosses, 8)))
    if ignored := [f"{name} ({schema.reasons[name]})" if name in schema.reasons else name for name in schema.ignored]:
        lines.append(("ignored", listed(ignored, 12)))
    width = min(28, max((len(name) for name, _ in lines), default=0))
    return [f"{name:<{width}}  {text}" for name, text in lines] + (_on_stored_text(table) if stored else [])


def _on_stored_text(table: Table) -> list[str]:
    """Remarks may be private, and nobody should find out later that they were kept."""
    names = [column.name for column in table.columns if column.kind == "text" and column.name != table.schema.id]
    if not names:
        return []
    return [
        f"The text of {listed(list(map(repr, names)))} is stored, and exports leave it out. "
        f"If {'it' if len(names) == 1 else 'one'} is private, {'' if len(names) == 1 else 'an option such as '}"
        f"{option('ignore', names[0])} keeps it out of the store too."
    ]


def describe_column(column: Column, attributes: list[Attribute] | None) -> str:
    """What a column holds and, if it has been scaled, what it gives."""
    if column.kind == "cross":
        return f"yes or no{_gaps(column)}"
    if column.missing.all():
        return "has no values"
    if column.kind == "text":
        asked = [attribute.condition.values[0] for attribute in attributes or ()]
        return f"text{f', with the words {listed(asked)}' if asked else ''}{_gaps(column)}"
    if column.kind == "path":
        tops, depth = (
            [path for path in column.words if STEP not in path],
            max(path.count(STEP) for path in column.words),
        )
        return f"paths of up to {counted(depth + 1, 'level')}, from {listed(tops)}{_gaps(column)}"
    if column.kind in ("category", "tags"):
        words = column.words
        if column.kind == "category" and len(words) == 1 and not attributes:
            return f"always {listed(words)}{'' if attributes is None else ', so no attribute'}{_gaps(column)}"
        if column.kind == "tags" and attributes is not None and (rare := len(words) - len(attributes)):
            used = listed([attribute.condition.values[0] for attribute in attributes])
            return f"tags: {used}; {rare:,} rarer ones give no attribute{_gaps(column)}"
        if attributes and not attributes[0].name.startswith(f"{column.name}="):
            steps = [attribute.name.removeprefix(column.name) for attribute in attributes]
            return f"ordered: {listed(steps)}{_gaps(column)}"
        return f"{'tags' if column.kind == 'tags' else 'categories'}: {listed(words)}{_gaps(column)}"

    least, greatest = map(column.text, column.span)
    if least == greatest and not attributes:
        return f"always {least}{'' if attributes is None else ', so no attribute'}{_gaps(column)}"
    if attributes and has_exact_values(attributes):
        steps = [attribute.name.removeprefix(column.name).removeprefix("=") for attribute in attributes]
        return f"{column.kind}s, each its own attribute: {listed(steps, 6)}{_gaps(column)}"
    ends = [column.text(end) for end in cuts_of(attributes or [])]
    if column.kind == "number":
        least, greatest = (number_text(float(f"{float(end):.7g}")) if "." in end else end for end in (least, greatest))
    return f"{column.kind}s from {least} to {greatest}{f', cut at {listed(ends, 6)}' if ends else ''}{_gaps(column)}"


def cuts_of(attributes: list[Attribute]) -> list[float]:
    return sorted({end for each in attributes for end in each.condition.ends if np.isfinite(end)})


def listed(words: Sequence[str], most: int = 5) -> str:
    shown = ", ".join(word if len(word) <= 48 else f"{word[:47]}…" for word in words[:most])
    return f"{shown} and {len(words) - most:,} more" if len(words) > most else shown


def _items(column: Column) -> list[str]:
    """Its categories, tags or whole paths, without those that only lie above one."""
    whole = set(labels_in(column).names)
    return [word for word in column.words if word in whole]


def _gaps(column: Column) -> str:
    count = int(np.count_nonzero(column.missing))
    return f" ({count:,} missing)" if count else ""
