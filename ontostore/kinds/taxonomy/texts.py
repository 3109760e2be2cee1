"""A column of text as the learner reads it: which words can name a subject, and where they stand."""

import re
from dataclasses import dataclass

import numpy as np

from ontostore.caching import kept
from ontostore.conditions.topic_names import empty_words_of
from ontostore.model.sets import Array, Sets, offsets_of
from ontostore.model.table import Column
from ontostore.text.tokens import spaced

MOST_RULE_WORDS = 20  # in one condition
FIRST, LAST = 0, 1  # the ends of a phrase
_OPENING = 30  # words, which say what a longer text is about
_STEM = 5  # letters that the forms of a word mostly share, in any language
_PAUSE = re.compile(r"[,;:()\[\]|–—]|\s[-/]\s|[.!?]\s")
_FIRST_PHRASES = 3


@dataclass(frozen=True, eq=False)
class Text:
    column: Column

    @kept
    def words(self) -> list[str]:
        return list(self.column.vocabulary)

    @kept
    def _empty(self) -> frozenset[str]:
        return empty_words_of(self.column)

    @kept
    def is_subject(self) -> Array:
        """For each word, whether a rule may ask for it. A measure or a letter is no subject, but a Chinese sign is."""
        long_enough = (len(word) > 1 or len(word.encode()) > 2 for word in self.words)
        named = (word[0].isalpha() and word not in self._empty for word in self.words)
        return np.fromiter(long_enough, bool) & np.fromiter(named, bool)

    @kept
    def stems(self) -> Array:
        """A keyword has no other forms."""
        return np.array([word[:_STEM] if self.column.kind == "text" else word[:40] for word in self.words], str)

    @kept
    def openings(self) -> Sets:
        """For each row, its first words but the empty ones."""
        numbers = self.column.vocabulary
        full = (
            [numbers[w] for w in self.column.words_of(level) if w not in self._empty] for level in self.column.levels
        )
        lists = [[], *(words[:_OPENING] for words in full)]
        members = np.array([word for words in lists for word in words], np.int32)
        return Sets(offsets_of(list(map(len, lists))), members).take(self.column.values + 1)

    @kept
    def _phrases(self) -> list[list[list[int]]]:
        """For each text, the subjects of its first phrases. A phrase ends at a pause or at a word such as "for"."""
        numbers, is_subject, found = self.column.vocabulary, self.is_subject.tolist(), []
        for level in self.column.levels:
            phrases: list[list[int]] = []
            for part in _PAUSE.split(level[: 10 * _OPENING]):
                phrases.append([])
                for written in spaced(part).split():
                    is_brand = len(written) > 2 and written.isupper() and not level.isupper()
                    if (word := written.lower()) in self._empty:
                        phrases.append([])
                    elif word in numbers and is_subject[numbers[word]] and not is_brand:
                        phrases[-1].append(numbers[word])
            found.append(list(filter(None, phrases))[:_FIRST_PHRASES])
        return found

    @kept
    def naming_ends(self) -> tuple[int, ...]:
        """English names a thing last, and Romance languages first. Others, and lists in capitals, may do either."""
        is_english = "the" in self._empty and 2 * sum(map(str.isupper, self.column.levels)) < len(self.column.levels)
        is_romance = not self._empty.isdisjoint(["avec", "con", "com"])
        return (LAST, FIRST) if is_english == is_romance else (LAST,) if is_english else (FIRST,)

    def heads(self, rows: Array, passed: Array) -> Array:
        """`[end, row]`: the first and the last word of each row's first phrase, or -1. One of them names its thing.

        That is the last in "wall cabinet with doors", and the first in "leche entera". `passed` words do not count.
        """
        levels, places = np.unique(self.column.values[rows], return_inverse=True)
        skipped, ends = set(passed.tolist()), np.full((len(levels), 2), -1)
        for at, level in enumerate(levels.tolist()):
            for phrase in self._phrases[level] if level >= 0 else ():
                if words := [word for word in phrase if word not in skipped]:
                    ends[at] = words[0], words[-1]
                    break
        return ends[places].T
