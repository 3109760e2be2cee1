"""What sets some rows of a table apart from the others: a few conditions, in the words that a taxonomy would use."""

import math
from collections.abc import Callable, Iterator
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from functools import partial
from typing import NamedTuple

import numpy as np

from ontostore.conditions.evaluation import meets
from ontostore.conditions.phrasing import Wording
from ontostore.model.condition import Condition
from ontostore.model.sets import Array
from ontostore.model.table import Column, Table
from ontostore.similarity.keywords import Keywords
from ontostore.similarity.words import WORD_KINDS
from ontostore.text.formatting import in_reading_order

_MOST_PHRASES = 3
_MOST_WORDS = 3  # in "Biscoe or Dream"
_MOST_TAGS = 64
_KNOWN = 0.8  # the least share of the members that must have a value for its column to be named
_LEAST_GAIN = 0.04  # the share of the outsiders that a further phrase must rule out
_RARE = 0.1  # a word that fewer of the members have is not named
_EXCEPTIONS = 0.2  # the greatest share of the members that a phrase with "mostly" is not true of
_BY_CHANCE = 0.15
_MOSTLY = 0.85  # how well such a phrase reads
_ONE_SIDE = 0.1  # an end of a range is left open if it rules out less than this share of what the other does
_HEDGES = ("", "mostly ", "often ", "sometimes ")
_HEDGED_BELOW = np.array([1, 1 - _EXCEPTIONS, 0.25])  # shares of the members
# How well words read with each of those. The last serves only where nothing else does.
_BY_WORDS = (1.5, 1.5, 1.5, 0.15)
_DAY = 86_400


class _Candidates(NamedTuple):
    excludes: Array  # [candidate, sampled row]
    appeal: Array  # how well each reads
    conditions: list[Callable[[Array], Condition]]  # each from the weights of the sampled rows


class Describer:
    """A phrase is true of every member that has a value, or of four in five if it says "mostly".

    Texts on one topic share no few words, so a phrase about those may say "often" or "sometimes".
    """

    def __init__(self, table: Table, wording: Wording, sample: Array, ranks: Array) -> None:
        self.wording, self.sample = wording, sample
        self.categories = [column for column in table.columns if column.kind == "category"]
        self.ranks, self.worded = ranks, [Keywords(each, sample) for each in table.columns if each.kind in WORD_KINDS]
        parts = [part for each in table.columns if each.kind not in ("category", *WORD_KINDS) for part in _graded(each)]
        self.graded = [condition for condition, _ in parts]
        self.values = np.array([values for _, values in parts], float).reshape(len(parts), len(table.objects))
        self.sampled = self.values[:, sample]
        self.is_cross, self.is_tag = (
            np.array([each.kind == kind for each in self.graded], bool) for kind in ("cross", "tags")
        )

    def phrases(self, members: Array, weights: Array, most: int = _MOST_PHRASES) -> list[str]:
        """`weights` says, for each sampled row, how much it matters to rule it out. They add up to 1."""
        exact, usual = self._candidates(members, 0), self._candidates(members, _EXCEPTIONS)
        worded, covered = self._by_words(members)
        count, candidates = len(exact.conditions), (exact, usual, worded)
        excludes = np.vstack([each.excludes for each in candidates])
        appeal = np.concatenate((exact.appeal, _MOSTLY * usual.appeal, worded.appeal))
        conditions = [condition for each in candidates for condition in each.conditions]
        hedges = [0] * count + [1] * count + list(map(_hedge, covered))
        # A phrase with exceptions would rule out some outsiders even if they were just like the members.
        by_chance = np.append(np.repeat([0, _BY_CHANCE], count), 1 - np.array(covered))
        ruled_out, weights = excludes.astype(np.float32), weights.astype(np.float32)
        found: list[tuple[int, str]] = []
        while len(found) < most and len(conditions):
            gains = ((ruled_out @ weights - by_chance * weights.sum()) * appeal).round(5)
            best = int(gains.argmax())
            if gains[best] <= (_LEAST_GAIN if found else 0):
                break
            found.append((hedges[best], self.wording.phrase(conditions[best](weights))))
            weights[excludes[best]] = 0
            appeal[[best % count, best % count + count] if best < 2 * count else best] = 0
        # Those that are always true come first, so that no "mostly" seems to cover them.
        return [_HEDGES[hedge] + text for hedge, text in sorted(found, key=lambda each: each[0])]

    def _by_words(self, members: Array) -> tuple[_Candidates, list[float]]:
        """At most one condition on each column of text or paths, and the share of the members that meet each."""
        ordered = members[np.argsort(self.ranks[members], kind="stable")] if self.worded else members
        found = [own for each in self.worded if (own := each.of(ordered))]
        excludes = np.array([~each.in_sample for each in found], bool).reshape(len(found), len(self.sample))
        conditions: list[Callable[[Array], Condition]] = [partial(_always, each.condition) for each in found]
        appeal = np.array([_BY_WORDS[_hedge(each.share)] for each in found])
        return _Candidates(excludes, appeal, conditions), [each.share for each in found]

    def _candidates(self, members: Array, exceptions: float) -> _Candidates:
        """A condition on each column, which all but a share of the members meet."""
        values = np.sort(self.values[:, members], axis=1)
        known = np.count_nonzero(~np.isnan(values), axis=1)
        is_binary = self.is_cross | self.is_tag
        skipped, each = (np.where(is_binary, 1, 0.5) * exceptions * known).astype(int), np.arange(len(values))
        low, high = values[each, skipped], values[each, known - 1 - skipped]
        excludes = [(self.sampled < low[:, None]) | (self.sampled > high[:, None])]
        # No rule can say that a tag is lacking.
        appeal = np.where(is_binary, np.where(low == 1, 1.1, 0.8 * self.is_cross), 1.0) * (
            known >= _KNOWN * len(members)
        )
        conditions: list[Callable[[Array], Condition]] = [
            partial(self._range, place, *ends)
            for place, ends in enumerate(zip(low.tolist(), high.tolist(), strict=True))
        ]
        words = [_usual_words(column, members, exceptions) for column in self.categories]
        for column, codes in zip(self.categories, words, strict=True):
            excludes.append(~np.isin(column.values[self.sample], [*codes, -1])[None])
            conditions.append(partial(_one_of, column, codes))
        appeal = np.append(appeal, [1.2 - 0.1 * len(codes) if codes else 0 for codes in words])
        return _Candidates(np.vstack(excludes), appeal, conditions)

    def _range(self, place: int, low: float, high: float, weights: Array) -> Condition:
        plain, sampled = self.graded[place], self.sampled[place]
        if not plain.is_interval:
            return Condition(plain.column, plain.kind, plain.values, yes=bool(low))
        under, over = weights @ (sampled < low), weights @ (sampled > high)
        if plain.kind == "date":
            least, below = low // _DAY * _DAY, (high // _DAY + 1) * _DAY
        else:
            least = _rounded(low, float(np.max(sampled[sampled < low], initial=-np.inf)), ROUND_FLOOR)
            most = _rounded(high, float(np.min(sampled[sampled > high], initial=np.inf)), ROUND_CEILING)
            least, most = (low, high) if low == high and min(under, over) > 0 else (least, most)
            below = math.nextafter(most, math.inf)
        return Condition(
            plain.column,
            plain.kind,
            min=least if under >= _ONE_SIDE * over else None,
            below=below if over >= _ONE_SIDE * under else None,
        )


def _graded(column: Column) -> Iterator[tuple[Condition, Array]]:
    """The column as numbers, or each of its commonest tags as 1 and 0, with a condition that is yet to get its ends."""
    if column.kind != "tags":
        yield Condition(column.name, column.kind), np.where(column.missing, np.nan, column.values)
        return
    counts, numbers = column.word_counts(), column.vocabulary
    for tag in sorted(filter(None, numbers), key=lambda tag: -counts[numbers[tag]])[:_MOST_TAGS]:
        condition = Condition(column.name, "tags", (tag,))
        yield condition, np.where(column.missing, np.nan, meets(column, condition))


def _usual_words(column: Column, members: Array, exceptions: float) -> list[int]:
    """The few common categories that all but a share of the members have, if there are such."""
    codes, counts = np.unique(column.values[members], return_counts=True)
    ranked = sorted(
        ((count, code) for count, code in zip(counts.tolist(), codes.tolist(), strict=True) if code >= 0),
        key=lambda pair: (-pair[0], column.levels[pair[1]]),
    )
    known = sum(count for count, _ in ranked)
    common = [(count, code) for count, code in ranked[:_MOST_WORDS] if count >= _RARE * known]
    for size in range(1, len(common) + 1) if known >= _KNOWN * len(members) else ():
        if sum(count for count, _ in common[:size]) >= (1 - exceptions) * known:
            return [code for _, code in common[:size]]
    return []


def _hedge(share: float) -> int:
    return int(np.count_nonzero(share < _HEDGED_BELOW))


def _always(condition: Condition, weights: Array) -> Condition:
    return condition


def _one_of(column: Column, codes: list[int], weights: Array) -> Condition:
    return Condition(column.name, "category", tuple(in_reading_order(column.levels[code] for code in codes)))


def _rounded(end: float, next_value: float, way: str) -> float:
    """Outwards to the fewest digits that keep the next value outside, or else to three or, for a year, to four."""
    exact = Decimal(repr(end))
    for digits in (1, 2, 3):
        rounded = float(exact.quantize(Decimal(1).scaleb(exact.adjusted() + 1 - digits), way))
        if abs(rounded - end) < min(abs(next_value - end), abs(end) / 20):
            return rounded
    return end if end.is_integer() or abs(end) >= 1_000 or not math.isfinite(rounded) else rounded
