"""The few words of a text, or the path, that set some rows apart from the others."""

from typing import NamedTuple

import numpy as np

from ontostore.model.condition import Condition
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Column

_MOST_WORDS = 3
_MOST_ROWS = 500  # stand for all the members
_RIVALS = 50  # words
_FEWEST = 3  # different texts. A rarer word describes no group, and might give one text away.
_LIFT = 3  # how many times as common a word must be among the members as among the others
_LEAST_SHARES = {"text": 0.05, "path": 0.8}  # of the members
_LEAST_GAIN = 0.05  # in F1


class Found(NamedTuple):
    condition: Condition
    share: float  # of the members, that meet it
    in_sample: Array  # which rows do


class Keywords:
    def __init__(self, column: Column, sample: Array) -> None:
        self.column, self.words, self.sample = column, list(column.vocabulary), column.row_sets(sample)
        self.counts, self.filled = column.word_counts(), int(np.count_nonzero(~column.missing))

    def of(self, members: Array, most: int = _MOST_WORDS) -> Found | None:
        """Words are added while the F1 of having any of them rises. Any regular pick of the members must be fair."""
        column, members = self.column, members[~self.column.missing[members]]
        if not len(members):
            return None
        picked = members[:: -(-len(members) // _MOST_ROWS)]
        own = column.level_sets.take(column.values[picked])
        words, counts = np.unique(own.members, return_counts=True)
        shares = counts / len(picked)
        outside = (self.counts[words] - shares * len(members)).clip(0)
        if column.kind == "text":
            texts = np.unique(column.level_sets.take(np.unique(column.values[picked])).members, return_counts=True)[1]
            fit = (texts >= _FEWEST) & (shares >= _LIFT * outside / max(self.filled - len(members), 1))
        else:
            fit = shares >= _LEAST_SHARES["path"] / _MOST_WORDS
        rivals = np.flatnonzero(fit)[np.argsort(-(shares / (1 + shares + outside / len(members)))[fit], kind="stable")]
        words, outside = words[rivals[:_RIVALS]], outside[rivals[:_RIVALS]] / len(members)
        held, covered, best = _held(own, words), np.zeros(len(picked), bool), 0.0
        chosen: list[int] = []
        while len(chosen) < min(most, len(words)):
            recall = (held | covered).mean(axis=1)
            scores = 2 * recall / (1 + recall + outside + outside[chosen].sum())
            if chosen and scores.max() < best + _LEAST_GAIN:
                break
            chosen.append(place := int(scores.argmax()))
            best, covered = scores[place], covered | held[place]
        named = tuple(self.words[word] for word in words[chosen].tolist())
        share = float(np.isin(column.values[members], column.levels_with(named)).mean())
        if share < _LEAST_SHARES[column.kind]:
            return None
        return Found(
            Condition(column.name, column.kind, named), share, _held(self.sample, words[chosen]).sum(axis=0) > 0
        )


def _held(sets: Sets, words: Array) -> Array:
    """`[word, set]`."""
    sets = sets.keeping(np.isin(sets.members, words))
    order, held = np.argsort(words), np.zeros((len(words), len(sets)), bool)
    held[order[words[order].searchsorted(sets.members)], sets.owners] = True
    return held
