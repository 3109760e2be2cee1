"""Applying a scaling: which attributes each row has."""

from itertools import pairwise

import numpy as np

from ontostore.model.context import Context
from ontostore.model.scaling import Attribute, Scaling
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.model.table import Column, Table
from ontostore.threads import side_by_side

_SLOTS_AT_ONCE = 1 << 20


def apply_scaling(table: Table, scaling: Scaling) -> Context:
    """The context with all of the scaling's attributes. A column that the table lacks gives a row none."""
    position = {attribute.name: index for index, attribute in enumerate(scaling.attributes)}
    by_column = scaling.by_column()
    # The narrower the numbers, the sooner they are moved.
    dtype = np.min_scalar_type(-len(position) - 1)

    def slots_of(column: Column) -> tuple[Array, Array]:
        """Each row's case, and for each case its attributes in slots padded with -1. The last case is a gap."""
        codes, passed = _cases(column, by_column[column.name])
        slots = np.full((max(map(len, passed), default=0), len(passed) + 1), -1, dtype)
        for code, names in enumerate(passed):
            slots[: len(names), code] = sorted(position[name] for name in names)
        return codes, slots

    count = len(table.objects)
    coded = side_by_side(slots_of, [column for column in table.columns if column.name in by_column], count)
    width = sum(len(slots) for _, slots in coded)
    step = max(1, _SLOTS_AT_ONCE // max(width, 1))
    used = [slots[slots >= 0] for _, slots in coded if slots.size]
    in_order = all(earlier.max() < later.min() for earlier, later in pairwise(used))

    def block_at(start: int) -> Array:
        block = np.concatenate([slots.take(codes[start : start + step], axis=1) for codes, slots in coded])
        sizes[start : start + step] = (block >= 0).sum(axis=0, dtype=np.int32)
        block = block.T.copy() if in_order else np.sort(block.T)
        return block[block >= 0]

    sizes, starts = np.zeros(count, np.int32), range(0, count if width else 0, step)
    blocks = dict(zip(starts, side_by_side(block_at, starts, count), strict=True))
    offsets = offsets_of(sizes)
    members = np.empty(offsets[-1], np.int32)
    side_by_side(lambda start: np.copyto(members[offsets[start] :][: len(blocks[start])], blocks[start]), starts, count)
    return Context(table.objects, list(position), Sets(offsets, members))


def _cases(column: Column, attributes: list[Attribute]) -> tuple[Array, list[list[str]]]:
    """Each row's case, or -1, and for each case the attributes whose test it passes."""
    if column.kind == "cross":
        return column.values, [[], [attribute.name for attribute in attributes]]
    if column.kind in ("category", "tags"):
        by_word: dict[str, list[str]] = {}
        for attribute in attributes:
            for word in attribute.values:
                by_word.setdefault(word, []).append(attribute.name)
        return column.values, [
            [name for word in words for name in by_word.get(word, ())] for words in column.level_words
        ]
    spans = np.array([_span(attribute) for attribute in attributes])
    edges = np.array(sorted({-np.inf, *spans.ravel().tolist()}))
    passed: list[list[str]] = [[] for _ in edges]
    for attribute, (first, stop) in zip(attributes, np.searchsorted(edges, spans).tolist(), strict=True):
        for case in range(first, stop):
            passed[case].append(attribute.name)
    if len(edges) > 16:
        codes = np.searchsorted(edges, column.values, "right").astype(np.int32) - 1
        return np.where(column.missing, -1, codes), passed
    codes = np.full(len(column.values), -1, np.int8)
    for edge in edges:  # Several times as fast as a search. NaN passes no edge.
        codes += column.values >= edge
    return codes, passed


def _span(attribute: Attribute) -> tuple[float, float]:
    low = -np.inf if attribute.low is None else attribute.low
    if attribute.test == "equals":
        return low, float(np.nextafter(low, np.inf))
    return low, np.inf if attribute.high is None else attribute.high


def in_no_attribute(column: Column, attributes: list[Attribute]) -> Array:
    """For each row, whether it has a number or a date that gives none of the attributes."""
    strange = ~column.missing
    for low, high in map(_span, attributes):
        strange &= (column.values < low) | (column.values >= high)
    return strange
