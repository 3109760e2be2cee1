"""Where some rows belong, as arrays. The answer for one of them is made only when it is asked for."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from ontostore.classify.texts import Texts
from ontostore.model.answers import Classification, Concept, Suggestion, Verdict
from ontostore.model.sets import Array, Sets

VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
CERTAIN, POSSIBLE, UNKNOWN = range(3)


@dataclass(frozen=True, eq=False)
class Predictions:
    labels: Texts  # blank where there is no prediction
    confidence: Array  # 0 there
    sure: Array
    # Rows by the texts of `labels`: how the vote fell, up to a factor for each row. It may be large, so it is not kept.
    shares: Callable[[], Array] | None = None

    @staticmethod
    def none(count: int) -> "Predictions":
        return Predictions(Texts.blank(count), np.zeros(count), np.zeros(count, bool))


@dataclass(frozen=True, eq=False)
class Suggested:
    concepts: Sets  # for each row, the likeliest first
    confidence: Array  # of each of those
    # For a row and one of its concepts: the objects like it, the words that they share, and a name that it mentions.
    explain: Callable[[int, int], tuple[list[str], list[str], str | None]]

    @staticmethod
    def chained(parts: Sequence["Suggested"]) -> "Suggested":
        """All parts but the last are of one length."""
        step = max(1, len(parts[0].concepts))
        return Suggested(
            Sets.chained([each.concepts for each in parts]),
            np.concatenate([each.confidence for each in parts]),
            lambda row, concept: parts[row // step].explain(row % step, concept),
        )

    @property
    def first(self) -> tuple[Sets, Array]:
        """For each row: its likeliest concept if it has any, and the confidence in that, or else 0."""
        is_first = np.arange(len(self.confidence)) == self.concepts.offsets[self.concepts.owners]
        concepts, confidence = self.concepts.keeping(is_first), np.zeros(len(self.concepts))
        confidence[concepts.owners] = self.confidence[is_first]
        return concepts, confidence

    def of_row(self, row: int, names: Callable[[Array], tuple[list[str], list[str]]]) -> list[Suggestion]:
        own, start = self.concepts[row], self.concepts.offsets[row]
        return [
            Suggestion(id, label, float(self.confidence[start + place]), *self.explain(row, int(own[place])))
            for place, (id, label) in enumerate(zip(*names(own), strict=True))
        ]


@dataclass(frozen=True, eq=False)
class Placements:
    objects: Sequence[str]
    certain: Sets  # each row's most specific concepts, in the order in which its answer lists them
    possible: Sets
    verdicts: Array  # places in VERDICTS
    reasons: Texts
    predictions: Predictions
    details: Callable[[int], dict[str, Any]]  # the further fields of one row's answer
    suggested: Suggested | None = None

    def answers(self, concepts: Mapping[int, Concept]) -> Iterator[Classification]:
        predictions = self.predictions
        for row, (name, certain, possible) in enumerate(zip(self.objects, self.certain, self.possible, strict=True)):
            verdict, label = VERDICTS[self.verdicts[row]], predictions.labels[row]
            yield Classification(
                name,
                list(map(concepts.__getitem__, certain.tolist())),
                list(map(concepts.__getitem__, possible.tolist())),
                unknown=verdict == "unknown",
                verdict=verdict,
                reason=self.reasons[row],
                prediction=label or None,
                confidence=float(predictions.confidence[row]) if label else None,
                sure=bool(predictions.sure[row]),
                **self.details(row),
            )
