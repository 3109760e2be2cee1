"""Suggesting concepts where no rule settles it, each with a calibrated confidence and its evidence.

This is a crisp ontology with a tolerance (Doherty, Grabowski, Łukaszewicz and Szałas 2003, section 5.1): the evidence
for a concept is its filed objects that resemble the new one. Nothing of it is stored, so it follows every edit.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np

from ontostore.caching import once_for_each
from ontostore.classify.placements import Suggested
from ontostore.classify.suggesting.evidence import Evidence, Names, Weighed
from ontostore.classify.suggesting.judging import Judge
from ontostore.classify.suggesting.traits import VALUE, Traits, matrix_of, stem_of
from ontostore.hierarchy.capabilities import Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import EXAMPLES
from ontostore.model.concept_words import Field, all_texts
from ontostore.model.sets import Array, Sets, mixed
from ontostore.model.table import Table
from ontostore.progress import report
from ontostore.text.empty_words import empty_words
from ontostore.text.tokens import words_in

MOST_SUGGESTED = 5
_LEAST = 0.05  # confidence, for any suggestion but the first
_FOLDS = 5
_TRIALS = 2_000  # rows
_BLOCK = 512
_NAMING: tuple[Field, ...] = ("label", "synonyms", "hidden_labels")
# Children cannot be told apart if together they are this likely, and none has this share of that.
_TOGETHER, _LEADING = 0.7, 0.6
_MUCH_LIKELIER = 1.3
_ALIKE = 0.1  # the least likeness of an object that is shown as evidence


@once_for_each
def _last_made(model: Stating) -> dict[str, Any]:
    return {}


class Suggester:
    """It keeps no reference to its model, so that it can be remembered for as long as that lives."""

    def __init__(self, curated: Curated[Stating]) -> None:
        model, table = curated.model, curated.model.table
        assert table
        self._objects, self._parents = model.objects, model.parents
        by_hand = ~np.isin(
            np.arange(len(model.parents)), [each for each in model.ruled if model.is_just_its_rule(each)]
        )
        own = model.filings | model.homes.keeping(model.filings.sizes[model.homes.owners] == 0)
        self._homes = own.keeping(by_hand[own.members])
        self._above = self._homes | self._homes.reached(model.parents)
        words, ids = curated.all_words, model.ids
        names = [
            (concept, text, stems)
            for concept, label in enumerate(curated.labels)
            if by_hand[concept]
            for text in dict.fromkeys(
                [label, *(text for field in _NAMING for text in all_texts(words.get(ids[concept], {}), field))]
            )
            if (stems := list(map(stem_of, words_in(text))))
        ]
        self._traits = traits = Traits(table, (stem for *_, stems in names for stem in stems))
        numbered = Sets.of(map(traits.numbers.__getitem__, stems) for *_, stems in names)
        self._names = Names(
            [each[1] for each in names], np.array([each[0] for each in names], np.int64), numbered, traits.stored
        )
        # The folds go by the rows' content, so that their order has no effect.
        marks = traits.stored @ np.fromiter(
            map(crc32, map(str.encode, traits.numbers)), np.float64, len(traits.numbers)
        )
        filed = np.flatnonzero(self._homes.sizes)
        self._filed = filed[
            np.argsort(mixed(np.zeros(len(filed), np.uint64), marks[filed].astype(np.uint64)), kind="stable")
        ]

    @staticmethod
    def of(curated: Curated[Stating]) -> "Suggester":
        last = _last_made(curated.model)
        if last.get("words") != curated.reworded:
            last.update(suggester=Suggester(curated), words=curated.reworded)
        return last["suggester"]

    def _evidence_of(self, rows: Array) -> Evidence:
        return Evidence(self._traits.stored[rows], matrix_of(self._homes.take(rows), len(self._parents)), self._names)

    @cached_property
    def _evidence(self) -> Evidence:
        return self._evidence_of(self._filed)

    def _left_out(self, folds: int, most: int, with_own: bool) -> Iterator[tuple[Array, Weighed, Array]]:
        """Some filed rows at a time, weighed by the others, which come last."""
        turns = np.arange(len(self._filed)) % folds
        for fold in range(min(folds, len(turns), -(-most * folds // max(1, len(turns))))):
            others, own = self._filed[turns != fold], self._filed[turns == fold][:most]
            evidence = self._evidence_of(others)
            for rows in np.split(own, range(_BLOCK, len(own), _BLOCK)):
                yield (
                    rows,
                    evidence.weigh(self._traits.stored[rows], self._homes.take(rows) if with_own else None),
                    others,
                )

    @cached_property
    def _judge(self) -> Judge:
        trials = list(self._left_out(max(_FOLDS, len(self._filed) // _TRIALS), _TRIALS, with_own=False))
        if not trials:
            return Judge.untried()
        candidates = Sets.chained([weighed.candidates for _, weighed, _ in trials])
        right = np.isin(candidates.keys, self._above.take(np.concatenate([rows for rows, *_ in trials])).keys)
        return Judge.after(candidates, np.concatenate([weighed.signs for _, weighed, _ in trials]), right)

    def second_opinions(self) -> Iterator[tuple[Array, Suggested, Array]]:
        """Filed rows, each as judged by the others: its suggestions, and the score of its likeliest own concept."""
        done = 0
        for rows, weighed, others in self._left_out(2 * _FOLDS, len(self._filed), with_own=True):
            report("Looking for misfiled objects", done := done + len(rows), len(self._filed))
            candidates, scores = weighed.candidates, self._judge.scores(weighed.candidates, weighed.signs)
            own, is_own = np.zeros(len(rows)), np.isin(candidates.keys, self._homes.take(rows).keys)
            np.maximum.at(own, candidates.owners[is_own], scores[is_own])
            yield rows, self._suggested(self._traits.stored[rows], weighed, others), own

    def suggest(self, rows: Table, stored: int | None = None) -> Suggested:
        """A `stored` row is no evidence for itself."""
        traits, others = self._traits.of(rows), self._filed[self._filed != stored]
        evidence = self._evidence if stored is None else self._evidence_of(others)
        blocks = (traits[start : start + _BLOCK] for start in range(0, max(1, traits.shape[0]), _BLOCK))
        return Suggested.chained([self._suggested(block, evidence.weigh(block), others) for block in blocks])

    def _suggested(self, traits: Any, weighed: Weighed, filed: Array) -> Suggested:
        scores = self._judge.scores(weighed.candidates, weighed.signs)
        candidates, confidence = self._with_parents(weighed.candidates, self._judge.confidence(scores) + 1e-6 * scores)
        candidates, confidence = self._most_specific(candidates, confidence)
        order = np.lexsort((-confidence, candidates.owners))
        ranks = np.arange(len(order)) - candidates.offsets[candidates.owners]
        kept = (ranks == 0) | ((ranks < MOST_SUGGESTED) & (confidence[order] >= _LEAST))
        concepts = Sets(candidates.offsets, candidates.members[order]).keeping(kept)

        def explain(row: int, concept: int) -> tuple[list[str], list[str], str | None]:
            near, likeness = _entries(weighed.neighbours, row)
            near = filed[near[np.argsort(-likeness, kind="stable")][: np.count_nonzero(likeness >= _ALIKE)]]
            like = near[self._above.take(near).keeping(self._above.take(near).members == concept).sizes > 0][:EXAMPLES]
            names, shares = _entries(weighed.covered, row)
            named = [
                self._names.texts[each] for each in names[(shares > 0.99) & (self._names.owners[names] == concept)]
            ]
            return (
                list(self._objects.take(like)),
                self._shared(_entries(traits, row)[0], like),
                max(named, key=len, default=None),
            )

        return Suggested(concepts, confidence[order][kept].round(4), explain)

    def _shared(self, own: Array, rows: Array) -> list[str]:
        """The words and values that a row shares with some stored ones, the most telling first."""
        stored, words = self._traits.stored, self._words
        counts = sum((np.isin(own, _entries(stored, row)[0]) for row in rows.tolist()), np.zeros(len(own)))
        weights = counts * self._evidence.weights[own]
        stems = {words[each]: weight for each, weight in zip(own.tolist(), weights.tolist(), strict=True)}
        shown = {
            word.removeprefix(VALUE): weight or stems.get(stem_of(word), 0) * (word[0] != VALUE)
            for word, weight in stems.items()
            if word[0] == VALUE or (word[0].isalnum() and len(word) > 1 and word not in self._empty_words)
        }
        least = 0.2 * max(shown.values(), default=0)
        return sorted((word for word in shown if shown[word] > least), key=lambda word: -shown[word])[:4]

    @cached_property
    def _words(self) -> list[str]:
        return list(self._traits.numbers)

    @cached_property
    def _empty_words(self) -> frozenset[str]:
        numbers, uses = self._traits.numbers, self._traits.stored.sum(axis=0)
        return empty_words(lambda word: uses[numbers[word]] if word in numbers else 0)

    def _most_specific(self, candidates: Sets, confidence: Array) -> tuple[Sets, Array]:
        """A concept is worth suggesting beside one below it only if it is much likelier."""
        above = Sets.singles(candidates.members).reached(self._parents)
        keys = candidates.owners[above.owners].astype(np.int64) << 32 | above.members
        below, is_candidate = np.full(len(confidence), -1.0), np.isin(keys, candidates.keys)
        np.maximum.at(
            below, np.searchsorted(candidates.keys, keys[is_candidate]), confidence[above.owners[is_candidate]]
        )
        kept = confidence > below * _MUCH_LIKELIER
        return candidates.keeping(kept), confidence[kept]

    def _with_parents(self, candidates: Sets, confidence: Array) -> tuple[Sets, Array]:
        """Where the children of a concept cannot be told apart, it is itself the most specific answer."""
        above = self._parents.take(candidates.members)
        keys = candidates.owners[above.owners].astype(np.int64) << 32 | above.members
        distinct, places = np.unique(keys, return_inverse=True)
        together, leading = np.bincount(places, confidence[above.owners], len(distinct)), np.zeros(len(distinct))
        np.maximum.at(leading, places, confidence[above.owners])
        chosen = (
            (distinct.astype(np.int32) > 0) & (together >= _TOGETHER) & (leading < _LEADING * np.minimum(together, 1))
        )
        joined = Sets.from_keys(np.append(candidates.keys, distinct[chosen]), len(candidates))
        merged = np.zeros(len(joined.members))
        merged[np.searchsorted(joined.keys, candidates.keys)] = confidence
        np.maximum.at(merged, np.searchsorted(joined.keys, distinct[chosen]), 0.9 * together[chosen].clip(max=1))
        return joined, merged


def _entries(matrix: Any, row: int) -> tuple[Array, Array]:
    span = slice(*matrix.indptr[row : row + 2])
    return matrix.indices[span], matrix.data[span]
