"""Which columns are the table's own hierarchy, and which are independent facets that stand beside it."""

import re
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from ontostore.caching import kept
from ontostore.conditions.phrasing import speaks
from ontostore.kinds.taxonomy.facets import Facet, Option
from ontostore.model.sets import Array, Sets
from ontostore.similarity.word_vectors import rarities, unit_vectors

# Brands and categories can have cells of just the same shape. Then only the heading tells which one classifies.
_CLASSIFYING = re.compile(
    r"[ck]at[eé]gor|g[eé]n(re|ero)|t[yi]p(e|o|\b)|[ck]lass|gro?up|se[ck]t(ion|or)|depart|subject|famil|kind|topic|theme"
    r"|rubri|taxonom|категор|жанр|тип|групп|раздел|类|類|カテゴリ|ジャンル"
)
_MAKING = re.compile(
    r"brand|mar(ca|que|ke)\b|manufact|herstell|vendor|seller|supplier|publisher|[eé]diteur|verlag|producer|designer"
    r"|authors?\b|auteur|artist|бренд"
)
_SLOT = re.compile(r"^(?!.*(le?ve?l|niv|ebene|tier|rank|adm)).*[^\W\d]{4}[ _(]*\d\d?(?!\d)")
# A column's merit is multiplied for either heading, for being a path, and for having another column nested in it.
_HEADED, _MAKER, _PATH, _NESTING = 4, 0.3, 8, 2
_LEAST_MERIT = 0.7
# How far a column's values must settle those of another, to be the same, to prove a hierarchy, and to continue one.
_SAME, _NESTED, _CONTINUED = 0.99, 0.97, 0.8
_USUAL_VALUES = 60
_MOST_VALUES = 400  # on a first level, unless it is of paths
_MOST_COLUMNS = 60
# A facet gives concepts to values with this share of the rows. Together they must hold most, and none nearly all.
_MATTERS, _MOST_ROWS, _NEARLY_ALL = 0.02, 0.6, 0.85
_MOST_SIDE_VALUES = 14
_LEAST_VARIETY = 2.3
_SEVERAL = 0.05
_FILLED = 0.3  # of the rows, that a level must have a value for


class Plan(NamedTuple):
    levels: list[Facet]  # the table's own hierarchy from its first level on, if it has one
    sides: list[Facet]  # the better first
    needless: list[Facet]  # they only repeat a column with better names


def plan_for(facets: Sequence[Facet], count: int, *, has_names: bool, is_steered: bool) -> Plan:
    """One column alone is a hierarchy only in a catalogue, which has names or text, and not among measurements.

    Where the user says what to split by, only the needless columns are sought.
    """
    worded = [_Worded(each, count) for each in facets if each.column.kind in ("category", "tags", "path")]
    recurring = [each for each in worded if 1 < len(each.sizes) <= each.known.sum() / 2 or each.is_path]
    columns = sorted(recurring, key=lambda each: (-each.facet.weight, -each.naming, -each.polish))[:_MOST_COLUMNS]
    twins = [each for at, each in enumerate(columns) if any(map(each.is_code_for, columns[:at]))]
    columns = [each for each in columns if each not in twins]
    needless = [each.facet for each in twins]
    if is_steered:
        return Plan([], [], needless)
    has_text = any(each.column.kind == "text" for each in facets)
    named = [each for each in columns if (each.naming > 0.5 or each.is_path) and each.known.mean() > _FILLED]
    nesting = [each for each in named if any(each.is_parted_by(other, _NESTED) for other in named)]
    is_catalogue = has_text or any(each.is_path or each in nesting or (has_names and each.is_headed) for each in named)
    if not is_catalogue:
        return Plan([], [], needless)
    rest = _words_of_rows([each for each in facets if each not in needless], count)

    @cache
    def merit(column: _Worded) -> float:
        signs = _HEADED**column.is_headed * _PATH**column.is_path * _NESTING ** (column in nesting)
        signs *= _MAKER if names_makers(column.facet) else 1
        return column.shape * (0.2 + column.evidence(rest)) * signs * column.facet.weight

    heads = [each for each in named if (each.is_path or each.is_short) and each.known.mean() > 0.5]
    head = max(heads, key=merit, default=None)
    levels = _levels_around(head, named) if head and merit(head) >= _LEAST_MERIT else []
    beside = [each for each in columns if each.is_facet and not any(map(each.overlaps, levels))]
    sides: list[_Worded] = []
    for column in sorted(beside, key=lambda each: -merit(each)):
        if side_values(column.facet) and not any(map(column.overlaps, sides)):
            sides.append(column)
    return Plan([each.facet for each in levels], [each.facet for each in sides] if levels or has_text else [], needless)


def names_makers(facet: Facet) -> bool:
    return bool(_MAKING.search(facet.column.name.casefold()))


def side_values(facet: Facet) -> list[Option]:
    """The values that get a concept where this column stands beside the main tree, or none if it cannot."""
    rows = np.arange(len(facet.column.values))
    values = [each for each in facet.values(rows) if each.members.sum() >= max(3, _MATTERS * len(rows))]
    if not 1 < len(values) <= _MOST_SIDE_VALUES or max(each.members.mean() for each in values) > _NEARLY_ALL:
        return []
    return values if np.any([each.members for each in values], axis=0).mean() >= _MOST_ROWS else []


class _Worded:
    """A column of categories, tags or paths. Of paths, only the first level that parts the rows counts here."""

    def __init__(self, facet: Facet, count: int) -> None:
        self.facet, column = facet, facet.column
        self.is_path = column.kind == "path"
        self.is_headed = bool(_CLASSIFYING.search(column.name.casefold()))
        # Unlike `level 1`, a heading such as `option 1` holds one thing in this row and another in that.
        self._is_slot = not self.is_headed and bool(_SLOT.search(column.name.casefold()))
        self._words = facet.commonest(np.arange(count), count)
        places = np.full(len(column.vocabulary), -1)
        places[[column.vocabulary[word] for word in self._words]] = np.arange(len(self._words))
        held = column.row_sets()
        self.held = held.keeping(places[held.members] >= 0).renumbered(places)
        self.known, self.sizes = self.held.sizes > 0, np.bincount(self.held.members)
        self.is_short = len(self.sizes) <= (_MOST_VALUES if self.is_headed else 2 * _USUAL_VALUES)

    @kept
    def naming(self) -> float:
        """The share of the rows whose value is a name, and no code, degree or sentence."""
        if self._is_slot:
            return 0
        return self._share(
            lambda word: speaks(word) and word.count(" ") < 8 and not (len(word) <= 3 and word.isupper())
        )

    @kept
    def polish(self) -> float:
        """The share whose value is written for people: "Wondrous Items", and not "wondrous-items"."""
        return self._share(lambda word: not word.islower() or " " in word)

    def _share(self, holds: Callable[[str], bool]) -> float:
        return float(np.average(list(map(holds, self._words)), weights=self.sizes)) if self._words else 0

    @kept
    def is_facet(self) -> bool:
        """Whether it offers a real choice among names, or abbreviations such as GPL-3.0."""
        is_readable = self._share(lambda word: sum(map(str.isalpha, word)) > 2 and "/" not in word[:1]) > 0.5
        is_varied = _variety(self.sizes[self.sizes >= _MATTERS * len(self.known)]) >= _LEAST_VARIETY or (
            self.is_headed and len(self.sizes) > 2
        )
        return is_readable and is_varied and not self._is_slot

    @kept
    def is_single(self) -> bool:
        """Whether hardly any row has several values."""
        return not self.is_path and (self.held.sizes > 1).sum() <= _SEVERAL * self.known.sum()

    @kept
    def shape(self) -> float:
        """1 if it has one value for every row, and as many values as make a good list, of which none has most rows."""
        variety = _variety(self.sizes)
        is_list = min(1, np.log(variety) / np.log(5), np.sqrt(_USUAL_VALUES / variety))
        return float(
            self.known.mean() ** 2 * is_list / (1 if self.is_path else np.sqrt(self.held.sizes[self.known].mean()))
        )

    @kept
    def _codes(self) -> Array:
        """Each row's commonest value, or -1."""
        return np.where(self.known, np.append(self.held.members, -1)[self.held.offsets[:-1]], -1)

    def settles(self, other: "_Worded") -> float:
        """The share of the errors in guessing the other's value that knowing this one saves (Goodman and Kruskal)."""
        both = self.known & other.known
        ours, theirs = self._codes[both], other._codes[both]
        pairs, counts = np.unique(ours * len(other.sizes) + theirs, return_counts=True)
        best = np.zeros(len(self.sizes))
        np.maximum.at(best, pairs // len(other.sizes), counts)
        # A value's first row proves nothing, as any value of the other would do there.
        trials = both.sum() - np.count_nonzero(best)
        by_chance = trials * (1 - np.bincount(theirs, minlength=1).max() / max(both.sum(), 1))
        return float(1 - (both.sum() - best.sum()) / by_chance) if by_chance >= 3 else 0

    def is_code_for(self, other: "_Worded") -> bool:
        is_alike = self.facet.column.kind == other.facet.column.kind != "path" and len(self.sizes) > 2
        is_covered = not (self.known & ~other.known).any()
        return is_alike and is_covered and min(self.settles(other), other.settles(self)) >= _SAME

    def is_parted_by(self, other: "_Worded", least: float) -> bool:
        """Whether each of the other's values lies within one of these, and several of these have more than one."""
        if not self.is_single or not other.is_single or other.settles(self) < least:
            return False
        both = self.known & other.known
        parents = np.unique(np.stack([self._codes[both], other._codes[both]]), axis=1)[0]
        return (np.bincount(parents) > 1).sum() >= 2 and self.settles(other) < _CONTINUED

    def overlaps(self, other: "_Worded") -> bool:
        return self is other or max(self.settles(other), other.settles(self)) >= _CONTINUED

    def evidence(self, words: dict[Facet, Sets]) -> float:
        """How much better than chance a row's text tells its value, or else its other columns do.

        Two texts share little, so beside a column of few values their say would be lost.
        """
        others = [facet for facet in words if facet is not self.facet]
        sorts = (
            [words[each] for each in others if (each.column.kind == "text") == is_text] for is_text in (True, False)
        )
        return max((self._told_by(sort) for sort in sorts if sort and self.known.any()), default=0)

    def _told_by(self, columns: list[Sets]) -> float:
        """Each row's value is guessed by its likeness to the other rows of each value."""
        rows = np.flatnonzero(self.known)
        members = self.held.take(rows).to_dense(len(self.sizes))[:, :_MOST_VALUES].astype(np.float32)
        likeness = np.zeros_like(members)
        for held in columns:
            vectors = unit_vectors(held.take(rows), rarities(np.bincount(held.members, minlength=1), len(held)))
            likeness += vectors @ (vectors.T @ members) - members * (vectors * vectors).sum(axis=1)[:, None]
        guesses = (likeness / (members.sum(axis=0) - members + 2)).argmax(axis=1)
        by_chance = min(members.mean(axis=0)[guesses].mean(), 0.99)
        return max(0, float((members[np.arange(len(rows)), guesses].mean() - by_chance) / (1 - by_chance)))


def _variety(sizes: Array) -> float:
    """How many equally common values would say as much."""
    shares = sizes / sizes.sum()
    return float(np.exp(-shares @ np.log(shares)))


def _words_of_rows(facets: Sequence[Facet], count: int) -> dict[Facet, Sets]:
    """Any column as a set of words for each row. A number's word is its quarter of the rows."""
    words = {}
    for facet in facets:
        if facet.column.levels:
            words[facet] = facet.column.row_sets()
        elif bands := facet.bands(np.arange(count), 4):
            words[facet] = Sets.from_dense(np.array([band.members for band in bands]).T)
    return words


def _levels_around(head: _Worded, named: list[_Worded]) -> list[_Worded]:
    """The columns in which this one nests, itself, and those that nest in it, the coarsest first."""
    levels = [head]
    while above := [each for each in named if each not in levels and _is_level_above(each, levels[0])]:
        levels.insert(0, max(above, key=lambda each: len(each.sizes)))
    while below := [each for each in named if each not in levels and levels[-1].is_parted_by(each, _CONTINUED)]:
        levels.append(max(below, key=lambda each: (each.is_headed, each.known.mean() > 0.5, -len(each.sizes))))
    return levels


def _is_level_above(column: _Worded, level: _Worded) -> bool:
    return column.shape > 0.6 and column.is_parted_by(level, _CONTINUED if column.is_headed else _NESTED)
