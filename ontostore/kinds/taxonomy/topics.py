"""Splits by what the rows' texts are about. Each topic is defined by a few words, of which a member has any."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontostore.kinds.taxonomy.facets import MOST_RULE_WORDS, Facet, may_define
from ontostore.kinds.taxonomy.sample import evenly
from ontostore.kinds.taxonomy.split import Definition, Split
from ontostore.kinds.taxonomy.word_space import Text, WordSpace, marks
from ontostore.model.sets import Array, Sets

# Each pair is for the top, and for any concept below it.
_JUDGED = (4000, 1200)  # rows
_MOST_TOPICS = (24, 6)
_LEAST_SHARE = (0.006, 0.05)  # of the parent's members
_LEAST_ROWS = 4
_LEAST_PARENT = 60
# Of all rows with a word, this share must be in the concept. "Raw" and "frozen" are no kinds of vegetable.
_AT_HOME = 0.35
# The agreement that a word needs, and what is taken off it for a word of few rows.
_AGREEMENT = 0.1
_DOUBT = 1
# To join a topic, a word must point its way, and bring rows that lie near it. Both are cosines.
_SAME_WAY = 0.7
_NEAR = 0.45
_LEAST_GROWTH = 0.01
# The share of a word's new rows that may be in earlier topics.
_TAKEN = 0.5
# How much more a word counts if it always stands where these texts name their thing.
_NAMING = 2
_THRIFT = 0.6


class _Topic(NamedTuple):
    words: list[str]
    gain: float


class Topics:
    most_rows = 8000
    most_conditions, bulk, minor, same = 4, 0.8, 0.03, 0.6

    def __init__(self, facets: Sequence[Facet]) -> None:
        self._facets = {Text(facet.column): facet for facet in facets}
        self._found: dict[bytes, tuple[Facet, list[_Topic]]] = {}

    def split(self, rows: Array, room: int, longest: int) -> Split | None:
        count = len(next(iter(self._facets)).column.values)
        level = int(len(rows) < count)
        if len(rows) < (max(_LEAST_PARENT, count / 50) if level else 3 * _LEAST_ROWS):
            return None
        if (key := rows.tobytes()) not in self._found:
            self._found[key] = self._best_topics(rows, level)
        facet, topics = self._found[key]
        if len(topics := topics[:room]) < 2:
            return None
        children: list[Definition] = [(facet.option(facet.one_of(topic.words), rows),) for topic in topics]
        return Split(children, sum(topic.gain for topic in topics) * len(rows) / len(topics) ** _THRIFT)

    def _best_topics(self, rows: Array, level: int) -> tuple[Facet, list[_Topic]]:
        """All columns of text say which rows are alike, but the topics are defined by one."""
        judged = evenly(rows, _JUDGED[level])
        space, least = WordSpace(list(self._facets), judged), max(_LEAST_ROWS, _LEAST_SHARE[level] * len(judged))
        found = {
            text: _Candidates(text, space, rows, judged).topics(least, _MOST_TOPICS[level]) for text in self._facets
        }

        def merit(text: Text) -> float:
            """A word in a title says what a thing is, where one in a long description may only mention it."""
            brevity = max(text.column.level_sets.sizes.mean(), 1) ** -0.25
            return sum(topic.gain for topic in found[text]) * brevity * self._facets[text].weight

        best = max(found, key=merit)
        return self._facets[best], found[best]


class _Candidates:
    """The words of one column that may define topics among some rows."""

    def __init__(self, text: Text, space: WordSpace, rows: Array, judged: Array) -> None:
        column, self._points = text.column, space.points
        counts, names = column.word_counts(judged), list(column.vocabulary)
        at_home = column.word_counts(rows) >= _AT_HOME * column.word_counts()
        common = np.flatnonzero((counts >= 2) & (counts < Topics.bulk * len(judged)) & at_home).tolist()
        words = np.array([word for word in common if may_define(names[word])], np.int64)
        self._names, self._counts, self._stems = [names[word] for word in words], counts[words], text.stems[words]
        agreement, self._directions = space.meanings(text, words)
        self._agreement = np.where(self._counts >= _LEAST_ROWS, agreement - _DOUBT / self._counts, 0)
        held = column.row_sets(judged)
        self._holders = marks(held.members, held.owners, (len(names), len(judged)))[words]
        opening = text.openings.take(judged)
        self._merits = 1 + _NAMING * self._naming(
            opening.keeping(counts[opening.members] < len(judged) / 2), words, len(names)
        )
        self._free = np.ones(len(words), bool)

    def _naming(self, openings: Sets, words: Array, vocabulary: int) -> Array:
        """The share of each word's rows in which it is first, or else last, whichever place has the better words."""
        filled = openings.sizes > 0
        edges = (openings.offsets[:-1][filled], openings.offsets[1:][filled] - 1)
        counts = [np.bincount(openings.members[edge], minlength=vocabulary)[words] for edge in edges]
        return max(counts, key=lambda each: each @ self._agreement) / self._counts

    def topics(self, least: float, most: int) -> list[_Topic]:
        """Each starts from the word that says most about the rows that have no topic yet."""
        tightness = ((self._holders @ self._points) ** 2).sum(axis=1) / self._counts**2
        worth = np.sqrt(np.maximum(self._agreement, 0)) * tightness * self._merits * (self._agreement >= _AGREEMENT)
        loose, found = np.ones(len(self._points), bool), []
        for _ in range(2 * most):
            fresh = self._holders @ loose
            if not (scores := worth * fresh * self._free * (fresh >= (1 - _TAKEN) * self._counts)).any():
                break
            words, members = self._grown(int(scores.argmax()), loose)
            if least <= members.sum() < Topics.bulk * len(members):
                gain = (members & loose).mean() * (self._points[members].mean(axis=0) ** 2).sum()
                found.append(_Topic([self._names[word] for word in words], float(gain)))
                loose &= ~members
        return sorted(found, key=lambda topic: -topic.gain)[:most]

    def _grown(self, first: int, loose: Array) -> tuple[list[int], Array]:
        words, members, word = [], np.zeros(len(loose), bool), first
        while True:
            words.append(word)
            self._free[word] = False
            members[self._holders.indices[self._holders.indptr[word] : self._holders.indptr[word + 1]]] = True
            centre = self._points[members].sum(axis=0)
            centre /= np.linalg.norm(centre) or 1
            new = self._holders @ ~members
            nearness = self._holders @ (~members * (self._points @ centre)) / np.maximum(new, 1)
            related = (self._agreement >= _AGREEMENT) & (self._directions @ centre >= _SAME_WAY)
            related &= new >= max(2, _LEAST_GROWTH * members.sum())
            # Another form of a word needs no proof of its own.
            related |= np.isin(self._stems, self._stems[words])
            related &= self._free & (nearness >= _NEAR) & (self._holders @ (~members & loose) >= (1 - _TAKEN) * new)
            gains = related * (nearness - 0.8 * _NEAR) * new * self._merits
            if len(words) == MOST_RULE_WORDS or gains.max() <= 0:
                return words, members
            word = int(gains.argmax())
