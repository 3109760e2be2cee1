"""Small tables and rules for the tests, and plain definitions to judge by."""

import numpy as np

from ontostore.conditions.rules import ImpossibleRuleError, canonical
from ontostore.model.condition import Condition
from ontostore.model.objects import Objects
from ontostore.model.table import Column, ColumnType, Schema, Table

WORDS = ("a", "b", "c")


def column_of(name, kind, cells):
    if kind in ("number", "date"):
        return Column(name, kind, np.array([np.nan if cell is None else cell for cell in cells], float))
    if kind == "cross":
        return Column(name, kind, np.array([-1 if cell is None else cell for cell in cells], np.int32))
    texts = ["\n".join(sorted(cell)) if kind == "tags" and cell else cell for cell in cells]
    levels = tuple(dict.fromkeys(text for text in texts if text))
    return Column(name, kind, np.array([levels.index(text) if text else -1 for text in texts], np.int32), levels)


def table_of(kinds, rows, label=None):
    columns = tuple(column_of(name, kind, [row.get(name) for row in rows]) for name, kind in kinds.items())
    schema = Schema(tuple(ColumnType(name, kind) for name, kind in kinds.items()), label=label)
    labels = column_of(label, "category", [row.get(label) for row in rows]) if label else None
    return Table(
        Objects.named([row.get("name", str(number)) for number, row in enumerate(rows)]), columns, schema, labels
    )


KINDS = {"flies": "cross", "gear": "category", "genres": "tags", "weight": "number"}
CELLS = {
    "flies": [True, False],
    "gear": list(WORDS),
    "genres": [{word for bit, word in enumerate(WORDS) if bits >> bit & 1} for bits in range(1, 8)] + [{"d"}],
    "weight": [0.0, 1.0, 2.0, 3.0],
}


def random_rows(random, count, gaps=0.15):
    return [
        {name: None if random.random() < gaps else random.choice(cells) for name, cells in CELLS.items()}
        for _ in range(count)
    ]


def random_condition(random):
    name, kind = random.choice(list(KINDS.items()))
    if kind == "cross":
        return Condition(name, kind, yes=random.random() < 0.5)
    if kind == "number":
        return Condition(name, kind, **{random.choice(["min", "below"]): random.choice([1.0, 2.0, 3.0])})
    return Condition(name, kind, tuple(random.sample(WORDS, random.randint(1, 2))))


def random_rule(random):
    while True:
        try:
            return canonical(random_condition(random) for _ in range(random.randint(0, 3)))
        except ImpossibleRuleError:
            pass


def meets(row, condition):
    cell = row.get(condition.column)
    if cell is None:
        return False
    if condition.kind == "cross":
        return cell == condition.yes
    if condition.kind == "category":
        return cell in condition.values
    if condition.kind == "tags":
        return any(tag in cell for tag in condition.values)
    return (condition.min is None or cell >= condition.min) and (condition.below is None or cell < condition.below)
