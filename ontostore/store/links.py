"""Which concepts the user's nodes are to be linked to.

An edge records the key of its node's row. So a later version finds the node by its edges, and never by an element id,
which Neo4j gives to another node after a delete.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from ontostore.errors import StoreError
from ontostore.hierarchy.base import Hierarchy
from ontostore.model.context import Context
from ontostore.model.objects import NUMBERED
from ontostore.model.table import Column, Table
from ontostore.text.names import id_of

_REPEATS = re.compile(r"( \(\d+\))+$")


class RowKey(NamedTuple):
    name: str  # a hash of its columns if it has only a number, which the next version may give to another row
    values: str | None  # a hash that tells namesakes apart. Without it the name decides, as on an older release's edges


class Claim(NamedTuple):
    """A node, by its element id, and the row that it was read as."""

    node: str
    key: RowKey


Homes = dict[RowKey, list[str]]  # for each row, the ids of its most specific concepts


class FoundNode(NamedTuple):
    element_id: str
    fingerprint: bytes  # of its labels and properties, by which it is known to be still the same node


class FoundNodes(NamedTuple):
    """The node of each row that a query has just returned."""

    nodes: Sequence[FoundNode]
    keys: Sequence[RowKey]
    are_all: bool  # so any other node loses its edges


class Relinked(NamedTuple):
    """How many nodes were found and linked, were left out because they had changed since, and lost their links."""

    linked: int = 0
    changed: int = 0
    unlinked: int = 0


class SupersededError(StoreError):
    """Another writer has changed which version is the latest."""


def row_keys(rows: Context | Table) -> list[RowKey]:
    labels = [""] * len(rows.objects)
    if isinstance(rows, Context):
        cells: Sequence[Sequence[str]] = rows.rows.lists(rows.attributes)
    else:
        cells = list(zip(*map(_cells, rows.columns), strict=True)) or [()] * len(rows.objects)
        labels = _cells(rows.label) if rows.label else labels
    texts = ("\t".join(sorted(filter(None, own))) for own in cells)
    return [
        RowKey("#" + id_of(text) if naming == NUMBERED else name, id_of(f"{text}\n{label}")[:16])
        for name, naming, text, label in zip(rows.objects, rows.objects.naming.tolist(), texts, labels, strict=True)
    ]


def _cells(column: Column) -> list[str]:
    return [
        "" if missing else f"{column.name}={column.levels[value] if column.levels else value + 0}"
        for value, missing in zip(column.values.tolist(), column.missing.tolist(), strict=True)
    ]


def homes_by_key(model: Hierarchy) -> Homes:
    used = model.largest_first(model.homes.members)
    ids = dict(zip(used, model.names_at(np.array(used, np.int64))[0], strict=True))
    keys = row_keys(model.data) if model.data else [RowKey(name, "") for name in model.objects]
    return {key: [ids[each] for each in homes] for key, homes in zip(keys, model.homes.lists(), strict=True)}


def rows_claimed(claims: Collection[Claim], rows: Collection[RowKey]) -> dict[Claim, RowKey]:
    """The row that each claim means, if it is still there.

    Which of several namesakes is `x` and which `x (2)` depends on their order, so among those only the values count.
    A name is enough only where it leaves no doubt, and then the row may have been corrected.
    """
    meant = {claim: claim.key for claim in claims if claim.key in rows}
    if len(meant) == len(claims):
        return meant
    taken, by_name = set(meant.values()), {row.name: row for row in rows}
    free: dict[RowKey, deque[RowKey]] = defaultdict(deque)
    for row in rows:
        if row not in taken:
            free[_unnumbered(row)].append(row)
    held = {(claim.node, _unnumbered(row)): row for claim, row in meant.items()}
    names = by_name.keys() | {claim.key.name for claim in claims}

    def family(key: RowKey) -> str:
        """`Dune (1984)` is a name of its own, unless there is a plain `Dune`."""
        return stem if (stem := _unnumbered(key).name) in names else key.name

    rows_called = Counter(map(family, rows))
    nodes_called = Counter(name for _, name in {(claim.node, family(claim.key)) for claim in claims})
    for claim in [each for each in claims if each not in meant]:
        node, key, alike = *claim, _unnumbered(claim.key)
        if (node, alike) in held or free.get(alike):
            meant[claim] = held[node, alike] = held.get((node, alike)) or free[alike].popleft()
        elif key.name in by_name and (key.values is None or rows_called[family(key)] == nodes_called[family(key)] == 1):
            meant[claim] = by_name[key.name]
    return meant


def _unnumbered(key: RowKey) -> RowKey:
    return RowKey(_REPEATS.sub("", key.name), key.values)
