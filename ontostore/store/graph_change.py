"""What turns one version's graph into the next one's, where that is little."""

from typing import Any, NamedTuple

import numpy as np

from ontostore.model.graph import Edges, Graph, Lists, Nodes, Property, Values, as_list, part_of, values_between
from ontostore.model.sets import Array, reversed_matches

# Of nodes and edges to write: one transaction must hold them, on a server with a heap of a few hundred megabytes.
_MOST_WRITES = 50_000


class NodeChange(NamedTuple):
    nodes: Nodes  # as they are to be
    had: int  # how many there are now
    removed: list[int]  # their present numbers
    # For the number and for each property, the nodes that get another: by their present numbers, and with the value.
    altered: dict[str, list[tuple[int, Any]]]
    added: list[tuple[Any, ...]]


class EdgeChange(NamedTuple):
    edges: Edges
    sources: list[int]  # the nodes whose edges of this type are all drawn again, by their new numbers
    targets: list[list[int]]


class GraphChange(NamedTuple):
    name: str  # of the graph, which keeps it
    nodes: list[NodeChange]
    edges: list[EdgeChange]
    concepts: set[str]  # the ids of those that come, go or have other words


def change_between(old: Graph, new: Graph) -> GraphChange | None:
    """None where a new graph is the better way. The two must be of one kind, whose edges have no properties."""
    pairs = list(zip(old.nodes, new.nodes, strict=True))
    if any(before.properties.keys() != after.properties.keys() for before, after in pairs):
        return None
    goes_to = {after.label: _matches(before, after) for before, after in pairs}
    came_from = {each.label: reversed_matches(goes_to[each.label], each.count) for each in new.nodes}
    redrawn = [
        np.flatnonzero(before.targets.differs(after.targets, goes_to[after.target], came_from[after.source]))
        for before, after in zip(old.edges, new.edges, strict=True)
    ]
    writes = sum(int((places < 0).sum()) for places in (*goes_to.values(), *came_from.values()))
    writes += sum(
        len(rows) + int(each.targets.sizes[rows].sum()) for each, rows in zip(new.edges, redrawn, strict=True)
    )
    if writes > min(_MOST_WRITES, new.size // 2):
        return None
    nodes = [_node_change(before, after, goes_to[after.label], came_from[after.label]) for before, after in pairs]
    if writes + sum(max(map(len, each.altered.values()), default=0) for each in nodes) > _MOST_WRITES:
        return None
    ids, concepts = _keys(old.nodes[0]), nodes[0]
    reworded = (number for name in ("label", "imported") for number, _ in concepts.altered.get(name, ()))
    return GraphChange(
        old.name,
        nodes,
        [
            EdgeChange(each, new.numbers(each.source)[rows].tolist(), each.targets.take(rows).lists())
            for each, rows in zip(new.edges, redrawn, strict=True)
        ],
        {*map(ids.__getitem__, [*concepts.removed, *reworded]), *(row[1] for row in concepts.added)},
    )


def _keys(nodes: Nodes) -> list[Any]:
    """A node is known by its first property, which is its id or its name."""
    return values_between(next(iter(nodes.properties.values())), 0, nodes.count)


def _matches(before: Nodes, after: Nodes) -> Array:
    """For each earlier node, its place among the later ones, or -1."""
    if before.lasting is None or not after.lasting:
        places = {key: place for place, key in enumerate(_keys(after))}
        return np.array([places.get(key, -1) for key in _keys(before)], np.int64)
    matches = np.searchsorted(after.numbers, before.numbers).clip(max=after.count - 1)
    same = after.numbers[matches] == before.numbers
    if before.lasting.names is not None or after.lasting.names is not None:
        same &= np.array(list(before.lasting), object) == np.array(list(after.lasting), object)[matches]
    return np.where(same, matches, -1)


def _node_change(before: Nodes, after: Nodes, goes_to: Array, came_from: Array) -> NodeChange:
    altered = {}
    if after.lasting is None:  # Otherwise a node has nothing but its number and its name.
        columns: dict[str, tuple[Property, Property]] = {
            name: (before.properties[name], own) for name, own in after.properties.items()
        }
        for name, (old, new) in (columns | {"number": (before.numbers, after.numbers)}).items():
            altered[name] = _altered(part_of(old, 0, before.count), part_of(new, 0, after.count), came_from)
    added = [row for place in np.flatnonzero(came_from < 0).tolist() for row in after.rows(place, place + 1)]
    return NodeChange(after, before.count, before.numbers[goes_to < 0].tolist(), altered, added)


def _altered(old: Values, new: Values, came_from: Array) -> list[tuple[int, Any]]:
    if isinstance(old, Lists) and isinstance(new, Lists) and old.names == new.names:
        places = np.flatnonzero((old.sets.hashes[came_from] != new.sets.hashes) & (came_from >= 0))
        return list(zip(came_from[places].tolist(), new.sets.take(places).lists(new.names), strict=True))
    was = as_list(old)
    return [
        (place, now)
        for place, now in zip(came_from.tolist(), as_list(new), strict=True)
        if place >= 0 and was[place] != now
    ]
