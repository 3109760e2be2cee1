"""A column as the learner sees it: as coordinates to measure by, and as conditions to define by."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ontostore.caching import kept
from ontostore.conditions.evaluation import meets
from ontostore.conditions.phrasing import whole_steps
from ontostore.kinds.taxonomy.texts import Text
from ontostore.model.condition import Condition
from ontostore.model.context import bits_of
from ontostore.model.recipe import MOST_WORDS, ColumnRecipe
from ontostore.model.sets import Array
from ontostore.model.table import Column
from ontostore.text.formatting import EPOCH
from ontostore.text.rounding import roundest
from ontostore.text.tokens import STEP

_MOST_WORDS = 60
_SHORT_LIST = 30  # of tags
_MOST_CANDIDATES, _MOST_LEADERS = 10_000, 500  # among very many tags
_TOGETHER = 0.7  # of the cells with either of two tags, the share that has both
_CUTS = 32
# Between the least and the greatest number, where yes and no are 1 apart. Most numbers lie near their middle.
_SPAN = 2.5
_SKEWED = 0.2
# Clumsiness: a thing is best named by a word for what it has.
_DENIAL = 0.3
_STEP = 0.2
_DIGIT = 0.15


class Option(NamedTuple):
    """A condition that a rule might use."""

    condition: Condition
    members: Array  # for each of the rows in question
    clumsiness: float = 0  # of its wording: 0 for one word or a round number, and about 1 for a further condition


@dataclass(frozen=True, eq=False)
class Facet:
    column: Column
    recipe: ColumnRecipe

    @property
    def is_interval(self) -> bool:
        return self.column.kind in ("number", "date")

    @property
    def is_linking(self) -> bool:
        """Whether it links rows to things, such as films to actors, rather than describing them from a short list."""
        return self.column.kind == "tags" and len(self.column.vocabulary) > _SHORT_LIST

    @property
    def has_keywords(self) -> bool:
        """Whether its rows have several of many tags, most of which many other rows have too."""
        if not self.is_linking:
            return False
        counts = self.column.word_counts()
        usual = counts[counts >= 10]
        return len(usual) > _SHORT_LIST and bool(usual.sum() > max(counts.sum() / 2, 2 * len(self.column.values)))

    @property
    def weight(self) -> float:
        return 1 if self.recipe.weight is None else self.recipe.weight

    @kept
    def text(self) -> Text:
        return Text(self.column)

    def commonest(self, rows: Array, most: int, within: Sequence[str] = ()) -> list[str]:
        """The words that most of the rows have. Of paths, the first that part the rows, at or below some if given."""
        counts, words = self.column.word_counts(rows), list(self.column.vocabulary)
        if self.column.kind == "tags" and len(words) > MOST_WORDS:
            counts *= self._leaders
        elif self.column.kind == "path":
            counts *= self._parting(counts, int((~self.column.missing[rows]).sum()), within)
        # A link that only one row has groups nothing, unless it is all that the row has.
        least = 2 if self.is_linking and counts.sum() > 1.2 * len(rows) else 1
        return [words[at] for at in np.argsort(-counts, kind="stable")[:most] if counts[at] >= least]

    def _parting(self, counts: Array, known: int, within: Sequence[str]) -> Array:
        """A level that all the rows share, such as a shop's "Home", is passed over."""
        is_shared, above = np.append(counts == known, True), self._above
        inside = self.one_of(within)
        is_inside = [not within or inside.takes(path) for path in self.column.vocabulary]
        return ~is_shared[:-1] & is_shared[above] & is_inside

    @kept
    def _above(self) -> Array:
        """For each path, the number of the one that it continues, or -1."""
        numbers = self.column.vocabulary
        return np.array([numbers.get(path.rpartition(STEP)[0], -1) for path in numbers], np.int64)

    def has_parts(self, values: Sequence[str]) -> bool:
        """Whether a further split by this column can part the rows that have one of these values."""
        return len(values) > 1 or self.column.kind == "path"

    @kept
    def _leaders(self) -> Array:
        """Of tags that come together, the commonest alone. Else one bundle of many could take every place."""
        holders = self.column.holders
        leads, chosen = np.zeros(len(holders), bool), list[int]()
        for word in np.argsort(-holders.sizes, kind="stable")[:_MOST_CANDIDATES].tolist():
            own = bits_of(np.bincount(holders[word]) > 0)
            if all((own & other).bit_count() <= _TOGETHER * (own | other).bit_count() for other in chosen):
                leads[word] = True
                chosen.append(own)
            if len(chosen) == _MOST_LEADERS:
                break
        return leads

    @kept
    def steps(self) -> list[float]:
        return [] if self.given_cuts else whole_steps(self.column)

    @kept
    def coordinates(self) -> Array:
        """A row of numbers for each row, such that one column differs about as much as another."""
        column, known = self.column, ~self.column.missing
        if not known.any():
            return np.zeros((len(known), 1))
        if self.is_interval:
            values = column.values / (np.abs(column.values[known]).max() or 1)
            low, high = np.quantile(values[known], [0.01, 0.99])
            low, high = (low, high) if low < high else (values[known].min(), values[known].max())
            points = (np.clip(values, low, high)[:, None] - low) / (high - low or 1)
            # In a long tail, such as that of prices, a few rows would outweigh all other differences.
            if 0 < (middle := np.median(points[known])) < _SKEWED:
                points = np.arcsinh(points / middle) / np.arcsinh(1 / middle)
            points *= _SPAN
        elif column.kind == "cross":
            points = column.values[:, None].astype(float)
        else:
            rows = np.arange(len(known))
            words = self._spread(_MOST_WORDS) if column.kind == "path" else self.commonest(rows, _MOST_WORDS)
            options = [self.option(self.one_of([word]), rows) for word in words]
            points = np.column_stack([option.members for option in options] or [known]).astype(float)
            points /= np.sqrt(2 * np.maximum(points.sum(axis=1, keepdims=True), 1))
        points[~known] = points[known].mean(axis=0)
        return points

    def _spread(self, most: int) -> list[str]:
        """The commonest paths of all levels."""
        paths = list(self.column.vocabulary)
        return [paths[at] for at in np.argsort(-self.column.word_counts(), kind="stable")[:most]]

    def one_of(self, words: Sequence[str]) -> Condition:
        return Condition(self.column.name, self.column.kind, tuple(words))

    def between(self, low: float | None, high: float | None) -> Condition:
        return Condition(self.column.name, self.column.kind, min=low, below=high)

    def option(self, condition: Condition, rows: Array, clumsiness: float = 0) -> Option:
        return Option(condition, meets(self.column, condition, rows), clumsiness)

    def values(self, rows: Array) -> list[Option]:
        """The values that these rows have, side by side."""
        step = _STEP if self.steps else 0
        options = (self.option(each, rows, step if each.yes else _DENIAL) for each in self.side_by_side(rows))
        return [option for option in options if option.members.any()]

    def side_by_side(self, rows: Array, most: int = _MOST_WORDS, group: Sequence[str] = ()) -> list[Condition]:
        """A condition for each value, or none for many numbers. The recipe's groups and cuts stand in for values."""
        if self.column.kind == "cross":
            return [Condition(self.column.name, "cross", yes=yes) for yes in (True, False)]
        if self.given_cuts:
            return self._intervals(self.given_cuts)
        if self.is_interval:
            first, last = self.steps[:1], self.steps[-1:]
            ends = [(None if [step] == first else step, None if [step] == last else step + 1) for step in self.steps]
            return [self.between(*pair) for pair in ends if pair != (None, None)]
        if self.column.kind == "path" and len(group) < 2:
            return [self.one_of([path]) for path in self.commonest(rows, most, group)]
        # The rows of a group of tags have other tags too, which do not part it.
        held = (word for word in group if self.option(self.one_of([word]), rows).members.any())
        words = list(held) if group else self.commonest(rows, most)
        return list(map(self.one_of, _grouped(words, list(self.recipe.groups.values()))))

    def _intervals(self, cuts: Sequence[float]) -> list[Condition]:
        return [self.between(*pair) for pair in pairwise([None, *cuts, None])] if cuts else []

    @kept
    def given_cuts(self) -> list[float]:
        cuts = self.recipe.cuts if isinstance(self.recipe.cuts, tuple) else ()
        return [(datetime.fromisoformat(cut) - EPOCH).total_seconds() if isinstance(cut, str) else cut for cut in cuts]

    def bands(self, rows: Array, count: int) -> list[Option]:
        """The values side by side, or else up to `count` round intervals that hold about as many rows each."""
        values = self.column.values[rows]
        if not self.is_interval or self.steps or self.given_cuts or np.isnan(values).all():
            return self.values(rows)
        middles = np.arange(1, count) / count
        spans = np.nanquantile(values, [middles - 0.2 / count, middles + 0.2 / count], method="lower").T
        least = np.nanmin(values)
        second = values[values > least].min(initial=np.nanmax(values))
        spans[:, 1] = np.maximum(spans[:, 1], second)
        cuts = {roundest(low, high, low / 2 + high / 2, self.column.kind == "date") for low, high in spans}
        options = [self.option(each, rows) for each in self._intervals(sorted(cuts))]
        return [option for option in options if option.members.any()]

    def halves(self, rows: Array) -> list[tuple[Option, Option]]:
        """Below and from each round cut among these rows."""
        values = self.column.values[rows]
        return [
            (
                Option(self.between(None, cut), values < cut, clumsiness),
                Option(self.between(cut, None), values >= cut, clumsiness),
            )
            for cut, clumsiness in self._cuts(values).items()
        ]

    def _cuts(self, values: Array) -> dict[float, float]:
        """Cuts that part the values evenly, and those in the widest gaps, each with its clumsiness."""
        values = np.sort(values[~np.isnan(values)])
        if self.given_cuts or not len(values):
            return dict.fromkeys(self.given_cuts, 0)
        if self.steps:
            return dict.fromkeys((np.unique(values)[:-1] + 1).tolist(), _STEP)
        marks = np.unique(values[np.linspace(0, len(values) - 1, _CUTS + 1).astype(int)])
        spans = list(pairwise(marks.tolist()))
        widest = np.argsort(values[:-1] / 2 - values[1:] / 2, kind="stable")[:3]
        spans += [(values[at], values[at + 1]) for at in widest if values[at] < values[at + 1]]
        dates = self.column.kind == "date"
        cuts = sorted({roundest(low, high, low / 2 + high / 2, dates) for low, high in spans})
        return {cut: 0 if dates else _digits(cut) * _DIGIT for cut in cuts}


def _grouped(words: Sequence[str], groups: Sequence[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """The widest groups that hold some of the words but not all, and the other words one by one."""
    parting = [group for group in groups if set(words) & set(group) and set(words) - set(group)]
    widest = [group for group in parting if not any(set(group) < set(other) for other in parting)]
    return [*widest, *((word,) for word in words if not any(word in group for group in widest))]


def _digits(number: float) -> float:
    """How many digits count beyond the first; a final 5 counts half."""
    digits = f"{abs(number):.14e}".split("e")[0].replace(".", "").rstrip("0")
    return max(0, len(digits) - 1 - digits.endswith("5") / 2)
