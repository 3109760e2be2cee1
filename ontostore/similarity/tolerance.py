"""Tolerance on an information system (Definition 8.4): rows are alike when enough of their values are."""

from collections.abc import Iterator

import numpy as np

from ontostore.errors import TooLargeError
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.model.space import ROUNDING, ColumnTolerance, Tolerance
from ontostore.model.table import SET_KINDS, Column, Table
from ontostore.prepare.named_sets import order_of
from ontostore.progress import report
from ontostore.similarity.features import numbers_of

MAX_ROWS = 20_000
MAX_PAIRS = 20_000_000
_DEFAULT_THRESHOLD = 0.9
_BLOCK_CELLS = 1 << 17


def learn_tolerance(table: Table, rows: Array, recipe: Recipe) -> Tolerance | None:
    """The recipe's tolerance, with the spans that it leaves to the given rows; None if it asks for none."""
    asked = recipe.similarity
    thresholds = [asked.tolerance, asked.agreement, *(column.tolerance for column in recipe.columns.values())]
    if all(threshold is None for threshold in thresholds) and not asked.loosen:
        return None
    if len(table.objects) > MAX_ROWS:
        raise TooLargeError(
            f"A tolerance compares every row with every other, and takes at most {MAX_ROWS:,} rows, "
            f"not {len(table.objects):,}. Take `tolerance` and `agreement` out of the recipe to use the nearest rows."
        )
    columns = []
    weighed = [column for column in table.columns if asked.weights.get(column.name) != 0]
    # Hardly any two texts are as alike as two numbers must be, so a text would keep all rows apart.
    wanted = [each for each in weighed if each.kind != "text" or recipe.column(each.name).tolerance is not None]
    for column in wanted or weighed:
        given, order = recipe.column(column.name), order_of(column, recipe)
        values = numbers_of(column)[rows]
        values = values[~np.isnan(values)]
        span = len(order) - 1 if order else float(np.ptp(values)) if len(values) else 0
        threshold = next(value for value in (given.tolerance, asked.tolerance, _DEFAULT_THRESHOLD) if value is not None)
        columns.append(
            ColumnTolerance(column.name, threshold, given.range[1] - given.range[0] if given.range else span, order)
        )
    return Tolerance(tuple(columns), 1.0 if asked.agreement is None else asked.agreement)


def alike_rows(rows: Table, stored: Table, tolerance: Tolerance) -> Iterator[Array]:
    """Blocks of `[row, stored row]`: whether they are alike. A missing value is like no other."""
    ours, theirs = ({column.name: column for column in table.columns} for table in (rows, stored))
    compared = [
        _Comparison(ours[rule.column], theirs[rule.column], rule)
        for rule in tolerance.columns
        if rule.column in ours and rule.threshold > 0
    ]
    needed = tolerance.agreement * len(tolerance.columns) - ROUNDING
    needed -= sum(rule.threshold == 0 for rule in tolerance.columns)
    step = max(1, _BLOCK_CELLS // len(stored.objects))
    for start in range(0, len(rows.objects), step):
        block = slice(start, min(start + step, len(rows.objects)))
        agreeing = np.zeros((block.stop - start, len(stored.objects)), np.int32)
        for comparison in compared:
            agreeing += comparison.alike(block)
        yield agreeing >= needed


def tolerance_neighbours(table: Table, usable: Array, tolerance: Tolerance) -> Sets:
    """Each row's neighbourhood. A row that is not usable is alone in its own."""
    sizes, members, start, pairs = [], [], 0, 0
    for alike in alike_rows(table, table, tolerance):
        report("Comparing rows", start, len(usable))
        own = np.arange(start, start + len(alike))
        alike &= usable & usable[own, None]
        alike[own - start, own] = True
        block = Sets.from_dense(alike)
        sizes.append(block.sizes)
        members.append(block.members)
        start, pairs = start + len(alike), pairs + len(block.members)
        if pairs > MAX_PAIRS:
            raise TooLargeError(
                f"More than {MAX_PAIRS:,} pairs of rows are alike. Raise `tolerance` or `agreement` in the recipe."
            )
    return Sets(offsets_of(np.concatenate(sizes)), np.concatenate(members))


class _Comparison:
    """One column's tolerance function, between some rows and the stored ones."""

    def __init__(self, ours: Column, theirs: Column, rule: ColumnTolerance) -> None:
        self.ours, self.theirs, self.threshold = ours, theirs, rule.threshold - ROUNDING
        levels = rule.order or theirs.levels
        self.left, self.right = numbers_of(ours, levels), numbers_of(theirs, levels)
        if levels:
            self.left[self.left < 0] = np.nan
        graded = rule.order or theirs.kind in ("number", "date")
        self.limit = (1 - self.threshold) * rule.span if graded else 0

    def alike(self, block: slice) -> Array:
        if self.theirs.kind not in SET_KINDS:
            return np.abs(self.left[block, None] - self.right) <= self.limit
        return np.array([self._alike_sets(level) for level in self.ours.values[block]])

    def _alike_sets(self, level: int) -> Array:
        """By Jaccard's index: the share of their tags, words or levels that both have."""
        words, theirs = self.ours.words_of(self.ours.levels[level]) if level >= 0 else [], self.theirs
        known = np.array([theirs.vocabulary[word] for word in words if word in theirs.vocabulary], np.int64)
        shared = np.bincount(theirs.holders.take(known).members, minlength=len(theirs.levels))
        alike = shared >= self.threshold * (len(words) + theirs.level_sets.sizes - shared)
        return np.append(alike & (shared > 0), False)[theirs.values]
