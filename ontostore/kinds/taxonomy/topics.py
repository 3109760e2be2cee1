"""Splits by what the rows' texts are about. Each topic is defined by a few words, of which a member has any."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ontostore.caching import kept
from ontostore.conditions.topic_names import are_forms
from ontostore.kinds.taxonomy.facets import Facet
from ontostore.kinds.taxonomy.named_kinds import named_kinds
from ontostore.kinds.taxonomy.sample import evenly
from ontostore.kinds.taxonomy.split import Definition, Split
from ontostore.kinds.taxonomy.texts import MOST_RULE_WORDS, Text
from ontostore.kinds.taxonomy.word_space import WordSpace, marks
from ontostore.model.sets import Array
from ontostore.text.tokens import STEP

_JUDGED = 4000  # rows
# Past the usual number, a topic must hold together so well that its rows have this mean cosine.
_USUAL_TOPICS, _MOST_TOPICS, _TIGHT = 24, 50, 0.75
_LEAST_ROWS, _LEAST_SHARE, _MOST_SHARE = 4, 0.006, 0.65  # for a topic
_LEAST_PARENT = 40  # rows, for kinds below it
# The agreement that a word needs, and what is taken off it for a word of few rows.
_AGREEMENT = 0.1
_DOUBT = 1
# To join a topic, a word must point its way, and bring rows that lie near it. Both are cosines.
_SAME_WAY = 0.7
_NEAR = 0.45
# Or it must keep just the company that the topic's first word keeps, with this share of that word's agreement.
_TWIN_WAY, _TWIN_AGREEMENT = 0.92, 0.75
_LEAST_GROWTH = 0.01
# The share of a word's new rows that may be in earlier topics.
_TAKEN = 0.5
# How much more a word counts if it always stands where these texts name their thing.
_NAMING = 1
# A column counts less by this power of the length of its texts.
_BREVITY = 0.4
_TITLE = 15  # words on average, at most


class _Topic(NamedTuple):
    words: list[str]
    gain: float
    tightness: float


class Topics:
    most_rows = 8000
    most_conditions, bulk, minor, same = 4, 0.8, 0.03, 0.6

    def __init__(self, facets: Sequence[Facet], levels: Sequence[Facet]) -> None:
        self._facets, self._levels = facets, levels
        # Titles are the shortest texts, and are short.
        texts = [each for each in facets if each.column.kind == "text"]
        self._titles = [each for each in texts if _length(each) <= min(_TITLE, 2 * min(map(_length, texts)))]
        self._count = len(facets[0].column.values)

    def split(self, rows: Array, room: int, longest: int) -> Split | None:
        """The whole table has topics. Fewer rows are too few to learn those from, and have the kinds that they name."""
        if len(rows) == self._count:
            facet, choices = self._topics
            choices = choices[:room]
        elif len(rows) >= _LEAST_PARENT and self._titles:
            variety, name = self._variety[rows], self._name_of(rows)
            found = {each: named_kinds(each.text, rows, variety, name) for each in self._titles}
            facet = max(found, key=lambda each: found[each].covered * _preference(each))
            choices = found[facet].words if len(found[facet].words) <= room else []
        else:
            return None
        if len(choices) < 2:
            return None
        children: list[Definition] = [(facet.option(facet.one_of(words), rows),) for words in choices]
        covered = np.any([child[0].members for child in children], axis=0).sum()
        return Split(children, float(covered), is_last=len(rows) < self._count)

    def _name_of(self, rows: Array) -> str:
        """The deepest value of the table's own levels that all these rows have."""
        columns = (each.column for each in self._levels)
        shared = (
            np.array(list(each.vocabulary))[each.word_counts(rows) == len(rows)] for each in columns if each.levels
        )
        return ["", *(str(value) for values in shared for value in values)][-1].rpartition(STEP)[2]

    @kept
    def _variety(self) -> Array:
        """Rows with the same longest text, such as the sizes of one shirt, have the same number."""
        values = max((each.column for each in self._facets), key=lambda each: each.level_sets.sizes.mean()).values
        return np.where(values >= 0, values, -1 - np.arange(len(values)))

    @kept
    def _topics(self) -> tuple[Facet, list[list[str]]]:
        """All columns of text say which rows are alike, but the topics are defined by one."""
        judged = evenly(np.sort(np.unique(self._variety, return_index=True)[1]), _JUDGED)
        if len(judged) < 3 * _LEAST_ROWS:
            return self._facets[0], []
        space, least = WordSpace([each.text for each in self._facets], judged), _LEAST_SHARE * len(judged)
        found = {each: _Candidates(each.text, space, judged).topics(max(_LEAST_ROWS, least)) for each in self._facets}
        best = max(found, key=lambda each: sum(topic.gain for topic in found[each]) * _preference(each))
        return best, [topic.words for topic in found[best]]


def _preference(facet: Facet) -> float:
    """A word in a title says what a thing is, where one in a long description may only mention it."""
    return facet.weight * _length(facet) ** -_BREVITY


def _length(facet: Facet) -> float:
    """Any number of keywords say what a thing is about as plainly as a short title."""
    return max(float(facet.column.level_sets.sizes.mean()), 1) if facet.column.kind == "text" else 4


class _Candidates:
    """The words of one column that may define topics."""

    def __init__(self, text: Text, space: WordSpace, judged: Array) -> None:
        counts, self._points = text.column.word_counts(judged), space.points
        words = np.flatnonzero((counts >= 2) & (counts < _MOST_SHARE * len(judged)) & text.is_subject)
        self._names, self._counts, self._stems = [text.words[word] for word in words], counts[words], text.stems[words]
        agreement, self._directions = space.meanings(text, words)
        self._agreement = np.where(self._counts >= _LEAST_ROWS, agreement - _DOUBT / self._counts, 0)
        held = text.column.row_sets(judged)
        self._holders = marks(held.members, held.owners, (len(text.words), len(judged)))[words]
        # A title names its thing first or last, as its language has it. The better words show which.
        ends = text.heads(judged, np.flatnonzero(counts >= len(judged) / 2))
        heads = np.array(
            [np.bincount(end + 1, minlength=len(counts) + 1)[words + 1] for end in ends[list(text.naming_ends)]]
        )
        self._merits = 1 + _NAMING * heads[(heads @ self._agreement).argmax()] / self._counts
        self._free = np.ones(len(words), bool)

    def topics(self, least: float) -> list[_Topic]:
        """Each starts from the word that says most about the rows that have no topic yet."""
        tightness = ((self._holders @ self._points) ** 2).sum(axis=1) / self._counts**2
        worth = np.maximum(self._agreement, 0) * tightness * self._merits * (self._agreement >= _AGREEMENT)
        loose, found = np.ones(len(self._points), bool), []
        for _ in range(2 * _MOST_TOPICS):
            fresh = self._holders @ loose
            if not (scores := worth * fresh * self._free * (fresh >= (1 - _TAKEN) * self._counts)).any():
                break
            words, members = self._grown(int(scores.argmax()), loose)
            if least <= members.sum() < Topics.bulk * len(members):
                tight = float((self._points[members].mean(axis=0) ** 2).sum())
                found.append(_Topic([self._names[word] for word in words], (members & loose).mean() * tight, tight))
                loose &= ~members
        found.sort(key=lambda topic: -topic.gain)
        return [each for at, each in enumerate(found) if at < _USUAL_TOPICS or each.tightness >= _TIGHT][:_MOST_TOPICS]

    def _grown(self, first: int, loose: Array) -> tuple[list[int], Array]:
        words, members, word = [], np.zeros(len(loose), bool), first
        forms = np.zeros(len(self._names), bool)
        is_twin = self._directions @ self._directions[first] >= _TWIN_WAY
        is_twin &= self._agreement >= _TWIN_AGREEMENT * self._agreement[first]
        while True:
            words.append(word)
            self._free[word] = False
            members[self._holders.indices[self._holders.indptr[word] : self._holders.indptr[word + 1]]] = True
            centre = self._points[members].sum(axis=0)
            centre /= np.linalg.norm(centre) or 1
            new = self._holders @ ~members
            nearness = self._holders @ (~members * (self._points @ centre)) / np.maximum(new, 1)
            nearness[is_twin] = np.maximum(nearness[is_twin], _NEAR)
            related = is_twin | ((self._agreement >= _AGREEMENT) & (self._directions @ centre >= _SAME_WAY))
            related &= new >= max(2, _LEAST_GROWTH * members.sum())
            # Another form of a word needs no proof of its own.
            alike = np.flatnonzero(self._stems == self._stems[word]).tolist()
            forms[[each for each in alike if are_forms(self._names[each], self._names[word])]] = True
            is_open = self._free & (new > 0) & (self._holders @ (~members & loose) >= (1 - _TAKEN) * new)
            gains = ((related | forms) & is_open & (nearness >= _NEAR)) * (nearness - 0.8 * _NEAR) * new * self._merits
            if len(words) == MOST_RULE_WORDS or gains.max() <= 0:
                return words, members
            word = int(gains.argmax())
