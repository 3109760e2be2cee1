"""Suggesting concepts where no rule settles it, each with a calibrated confidence and its evidence.

This is a crisp ontology with a tolerance (Doherty, Grabowski, Łukaszewicz and Szałas 2003, section 5.1): the evidence
for a concept is its filed objects that resemble the new one. Nothing of it is stored, so it follows every edit.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np

from ontostore.caching import once_for_each
from ontostore.classify.placements import Suggested
from ontostore.classify.suggesting.choosing import SORTS, chosen
from ontostore.classify.suggesting.evidence import Evidence, Names, Weighed
from ontostore.classify.suggesting.judging import Judge, confidence_from
from ontostore.classify.suggesting.traits import VALUE, Traits, stem_of
from ontostore.hierarchy.capabilities import Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import EXAMPLES
from ontostore.model.concept_words import Field, all_texts
from ontostore.model.sets import Array, Sets, mixed
from ontostore.model.table import Table
from ontostore.progress import report
from ontostore.text.empty_words import empty_words
from ontostore.text.tokens import words_in

_FOLDS, _FEW_FOLDS = 10, 4
_TRIALS = 2_000  # rows
_BLOCK = 512
_NAMING: tuple[Field, ...] = ("label", "synonyms", "hidden_labels")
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
        self._above = self._homes.with_reached(model.parents)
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
        return Evidence(self._traits.stored[rows], self._homes.take(rows).matrix(len(self._parents)), self._names)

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
    def _trials(self) -> list[tuple[Sets, Array, Array]]:
        """The candidates of some filed rows, their signs, and the keys of those rows' true concepts."""
        folds = max(_FOLDS, len(self._filed) // _TRIALS)
        return [
            (*weighed[:2], self._above.take(rows).keys)
            for rows, weighed, _ in self._left_out(folds, _TRIALS, with_own=False)
        ]

    @cached_property
    def _judge(self) -> Judge:
        return Judge.after([(each, signs, np.isin(each.keys, true)) for each, signs, true in self._trials])

    @cached_property
    def _calibrations(self) -> list[Callable[[Array], Array]]:
        found = [
            (chosen(each, self._judge.scores(each, signs), self._parents), true) for each, signs, true in self._trials
        ]
        parts = [np.array([each.scores, each.sorts, np.isin(each.concepts.keys, true)]) for each, true in found]
        scores, sorts, right = np.hstack([np.zeros((3, 0)), *parts])
        return [confidence_from(scores[sorts == sort], right[sorts == sort]) for sort in SORTS]

    def second_opinions(self) -> Iterator[tuple[Array, Suggested, Array]]:
        """Filed rows, each as judged by the others: its suggestions, and the score of its likeliest own concept."""
        done, folds = 0, _FOLDS if len(self._filed) < _FOLDS * _TRIALS else _FEW_FOLDS
        for rows, weighed, others in self._left_out(folds, len(self._filed), with_own=True):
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
        concepts, scores, sorts = chosen(weighed.candidates, self._judge.scores(*weighed[:2]), self._parents)
        confidence = np.choose(sorts, [each(scores) for each in self._calibrations]) if len(scores) else scores
        # The calibrations differ, and must not turn the order round.
        for later in range(1, int(concepts.sizes.max(initial=0))):
            places = concepts.offsets[:-1][concepts.sizes > later] + later
            confidence[places] = np.minimum(confidence[places], confidence[places - 1])

        def explain(row: int, concept: int) -> tuple[list[str], list[str], str | None]:
            near, likeness = _entries(weighed.neighbours, row)
            near = filed[near[np.argsort(-likeness, kind="stable")][: np.count_nonzero(likeness >= _ALIKE)]]
            above = self._above.take(near)
            like = near[above.owners[above.members == concept]][:EXAMPLES]
            names, shares = _entries(weighed.covered, row)
            covered = zip(shares.round(2).tolist(), names.tolist(), strict=True)
            own = [(share, self._names.texts[each]) for share, each in covered if self._names.owners[each] == concept]
            named = max(own, key=lambda each: (each[0], len(each[1])), default=(0, None))[1]
            return (
                list(self._objects.take(like)),
                self._shared(_entries(traits, row)[0], like),
                named,
            )

        return Suggested(concepts, confidence.round(4), explain)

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


def _entries(matrix: Any, row: int) -> tuple[Array, Array]:
    span = slice(*matrix.indptr[row : row + 2])
    return matrix.indices[span], matrix.data[span]
