"""Which concepts the user's nodes are to be linked to.

An edge records the key of its node's row. So a later version finds the node by its edges, and never by an element id,
which Neo4j gives to another node after a delete. An edge that the printed query drew is *live*: its node has no row
yet, and it keeps the values that placed it instead.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ontostore.errors import StoreError
from ontostore.hierarchy.base import Hierarchy
from ontostore.model.context import Context
from ontostore.model.objects import NUMBERED
from ontostore.model.table import Column, Table
from ontostore.text.names import id_of

GATES = 8  # How many transactions can link to one ontology at once, at best. `cypher/link.cypher` explains them.

_REPEATS = re.compile(r"( \(\d+\))+$")


class RowKey(NamedTuple):
    name: str  # a hash of its columns if it has only a number, which the next version may give to another row
    values: str | None  # a hash that tells namesakes apart. Without it the name decides, as on an older release's edges


class Claim(NamedTuple):
    """A node, by its element id, and the row that it was read as."""

    node: str
    key: RowKey


Homes = dict[RowKey, list[str]]  # for each row, the ids of its most specific concepts


Kept = tuple[str, ...]  # for each column that has a value: its name, and its number or its words, between tabs
Placing = Callable[[list[Kept]], list[list[str]]]  # for each, the ids of its most specific concepts


def is_our_link(end: str, name: str = "$name") -> str:
    marked = "coalesce(edge['object'], edge['turn']) IS NOT NULL"
    return f"edge['ontology'] = {name} AND {marked} AND ({end}:OntostoreTerm OR {end}:OntostoreConcept)"


def gate_name(ontology: str, turn: int) -> str:
    return f"gate {turn % GATES} of {ontology}"


class FoundNode(NamedTuple):
    element_id: str
    fingerprint: bytes  # of its labels and properties, by which it is known to be still the same node


class FoundNodes(NamedTuple):
    """The node of each row that a query has just returned."""

    nodes: Sequence[FoundNode]
    keys: Sequence[RowKey]
    are_all: bool  # so any other node loses its edges
    turns: Mapping[str, int]  # of each gate, the last that had been committed when the query began
    only_unlinked: bool = False  # a node that has links gets no other row

    def is_later_than(self, ontology: str, turn: int) -> bool:
        return not self.only_unlinked and turn <= self.turns.get(gate_name(ontology, turn), -1)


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


def rows_of_nodes(
    drawn: Collection[Claim], found: FoundNodes | None, rows: Collection[RowKey]
) -> dict[str, list[RowKey]]:
    """The rows that each node stands for, from the edges that it has and from what a query has just returned.

    An edge has its row's lasting name. In a query's result, which of several namesakes is `x` and which `x (2)` depends
    on their order, so there only the values count, and a name is enough only where it leaves no doubt.
    """
    claims = [Claim(node[0], key) for node, key in zip(found.nodes, found.keys, strict=True)] if found else []
    if found and found.are_all:  # Of equal namesakes, each node keeps the row that it has.
        still = {(node, _unnumbered(key)) for node, key in claims}
        drawn = [claim for claim in drawn if claim.key in rows and (claim.node, _unnumbered(claim.key)) in still]
    by_name, taken = {row.name: row for row in rows}, set[RowKey]()
    alike: dict[RowKey, deque[RowKey]] = defaultdict(deque)
    for row in rows:
        alike[_unnumbered(row)].append(row)
    meant: dict[str, list[RowKey]] = defaultdict(list)

    def settled(unsettled: Iterable[Claim], row_for: Callable[[RowKey], RowKey | None]) -> list[Claim]:
        """Returns those that are left."""
        left = []
        for claim in unsettled:
            if (row := row_for(claim.key)) is None:
                left.append(claim)
            elif row not in meant[claim.node]:
                meant[claim.node].append(row)
                taken.add(row)
        return left

    def itself(key: RowKey) -> RowKey | None:
        return key if key in rows else None

    def named(key: RowKey) -> RowKey | None:
        return by_name.get(key.name)

    def free_and_alike(key: RowKey) -> RowKey | None:
        queue = alike[_unnumbered(key)]
        while queue and queue[0] in taken:
            queue.popleft()
        return queue[0] if queue else None

    settled(settled(settled(drawn, itself), named), free_and_alike)
    held = {(node, _unnumbered(row)) for node, own in meant.items() for row in own}
    claims = [
        claim
        for claim in dict.fromkeys(claims)
        if (claim.node, _unnumbered(claim.key)) not in held
        and not (found and found.only_unlinked and meant.get(claim.node))
    ]
    left = settled(settled(settled(claims, lambda key: None if key in taken else itself(key)), free_and_alike), itself)
    stems = Counter(_unnumbered(row).name for row in rows) if left else {}
    asking = Counter(_unnumbered(claim.key).name for claim in claims) if left else {}

    def beyond_doubt(key: RowKey) -> bool:
        """`Dune (1984)` is a name of its own, unless there is a plain `Dune`."""
        stem = _unnumbered(key).name
        return key.values is None or stem not in by_name or stems[stem] == asking[stem] == 1

    settled(left, lambda key: named(key) if beyond_doubt(key) else None)
    return meant


def _unnumbered(key: RowKey) -> RowKey:
    return RowKey(_REPEATS.sub("", key.name), key.values)
