"""Questions to an approximate ontology: where an object belongs, and what its label is."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ontostore.caching import once_for_each
from ontostore.classify.classifier import Classifier
from ontostore.classify.confidence import FAR_OUTSIDE
from ontostore.classify.gaps import Gaps
from ontostore.classify.placements import CERTAIN, POSSIBLE, UNKNOWN, Placements, Predictions
from ontostore.classify.texts import Texts
from ontostore.errors import InputError, option
from ontostore.files import query_beside
from ontostore.kinds.approximate.calibration import calibrated
from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.kinds.approximate.placing import Placement, place
from ontostore.kinds.approximate.prediction import Ballots
from ontostore.model.answers import Classification, Neighbour, Voter
from ontostore.model.context import Context
from ontostore.model.objects import Objects
from ontostore.model.sets import Array, Sets
from ontostore.model.space import Similarity
from ontostore.model.table import Table
from ontostore.similarity.labels import labels_of
from ontostore.similarity.nearby import Nearby
from ontostore.similarity.new_neighbours import Finder
from ontostore.text.names import places_of

_SHOWN_NEIGHBOURS = 50  # a tolerance may give a row thousands

# The first that applies is given.
_DOUBTS = (
    "It lies far outside the distances among the stored rows.",
    "It has too few values to compare.",
    "No stored object is like it.",
    "It lacks most columns, so nothing about it is certain.",
)
_NOT_MEASURED = "Its neighbours were named, not measured, so how far to trust them is not known."
_SCATTERED = "Its neighbours lie in no one concept below the top."


@once_for_each
def _finder(model: ApproximateOntology) -> Finder:
    if model.table is None or model.similarity is None:
        raise InputError(
            "This ontology was made from a space, so it has no columns to compare a row by. "
            f"Name the stored objects that the new one is like, with {option('neighbours')}."
        )
    return Finder.of(model.table, model.similarity)


@once_for_each
def _voting(model: ApproximateOntology) -> tuple[list[str], Sets, Similarity]:
    """The labels, each row's places among them, and how to vote. Format 1 stored no calibration."""
    assert model.table and model.table.label and model.similarity
    similarity = model.similarity
    if similarity.calibration is None:
        similarity = calibrated(_finder(model), model.space.neighbours, choose_vote=False)
    return *labels_of(model.table.label), similarity


class ApproximateClassifier(Classifier[ApproximateOntology]):
    @property
    def batch_size(self) -> int:
        return _finder(self.model).batch_size

    def place(self, rows: Table, gaps: Gaps) -> Placements:
        return self._placed(rows.objects, _finder(self.model).around(rows), gaps.has_unseen)

    def attributes(self, names: list[str]) -> Classification:
        if not self.model.attributes:
            raise InputError(
                f"This ontology has no columns of crosses. Give a {option('row')}, or its {option('neighbours')}."
            )
        has = Sets.of([places_of("attribute", names, self.model.attributes)])
        return next(self.rows(Context(Objects.counted(1), self.model.attributes, has)))

    def neighbours(self, names: Iterable[str]) -> Classification:
        objects = self.model.objects
        nearby = Nearby.named(list(dict.fromkeys(places_of("object", names, objects))), len(objects))
        return next(self.answers(self._placed(["new object"], nearby, np.zeros(1, bool))))

    def stored_object(self, number: int) -> Classification:
        """Its own memberships. Its label is predicted from the other rows alone."""
        model = self.model
        neighbours = sorted(model.space.neighbours[number].tolist(), key=lambda other: other != number)
        nearby = Nearby.named(neighbours, len(model.objects), number)
        if model.similarity:
            nearby = _finder(model).around_stored(number, neighbours)
        certain, possible = model.certain[number].tolist(), model.possible[number].tolist()
        if self.database:
            links = self.database.ask(query_beside(__file__, "memberships"), object=number)
            certain, possible = ([each["number"] for each in links if each["certain"] == way] for way in (1, 0))
        return next(
            self.answers(self._placed([model.objects[number]], nearby, np.zeros(1, bool), [(certain, possible)]))
        )

    def most_specific(self, neighbourhoods: list[list[int]]) -> list[Placement]:
        """The most specific certain and possible concepts, for lists of neighbours. With none, it is the top."""
        if (database := self.database) is None:
            return place(self.model, neighbourhoods)

        def asked(query: str, neighbours: list[int]) -> list[int]:
            found = database.ask(query_beside(__file__, query), neighbours=neighbours) if neighbours else []
            return sorted(row["number"] for row in found) or [0]

        return [(asked("place_certain", each), asked("place_possible", each)) for each in neighbourhoods]

    def _placed(
        self, objects: Sequence[str], nearby: Nearby, has_unseen: Array, placements: list[Placement] | None = None
    ) -> Placements:
        alone = nearby.neighbours.sizes == 0
        unknown = alone | nearby.far
        reasons = Texts(
            np.select([nearby.far, alone & nearby.scant, alone, nearby.scant], [1, 2, 3, 4]), ("", *_DOUBTS)
        )
        found = placements or self.most_specific(nearby.neighbours.keeping(~unknown[nearby.neighbours.owners]).lists())
        unsure = (unknown | nearby.scant).tolist()
        certain = Sets.of([0] if doubted else own for doubted, (own, _) in zip(unsure, found, strict=True))
        possible = Sets.of(own for _, own in found)
        possible = possible.keeping(~unknown[possible.owners])

        predictions, ballots = Predictions.none(len(objects)), None
        if self.model.table and self.model.table.label:
            ballots = Ballots(nearby.candidates, _voting(self.model)[1])
            predictions, reasons = self._predicted(nearby, ballots, unknown, has_unseen, reasons)
        below_top = np.arange(len(self.model.parents)) > 0
        scattered = ~unknown & ~nearby.scant & (certain.count_in(below_top) == 0) & (possible.count_in(below_top) > 0)
        return Placements(
            objects,
            certain,
            possible,
            np.select([unknown, nearby.scant | scattered], [UNKNOWN, POSSIBLE], CERTAIN),
            Texts(scattered.astype(np.int32), ("", _SCATTERED)).followed_by(reasons),
            predictions,
            lambda row: self._details(nearby, ballots, row, int(predictions.labels.codes[row]) - 1),
        )

    def _predicted(
        self, nearby: Nearby, ballots: Ballots, unknown: Array, has_unseen: Array, reasons: Texts
    ) -> tuple[Predictions, Texts]:
        names, _, similarity = _voting(self.model)
        assert similarity.calibration
        votes, is_measured = ballots.votes(similarity.voters), nearby.distances is not None
        lacking = nearby.lacking if is_measured else np.ones(len(unknown))
        chances = np.where(
            nearby.repeats,
            votes.confidence(similarity.copy_calibration or similarity.calibration, lacking),
            votes.confidence(similarity.calibration, lacking),
        )
        labels = Texts(votes.winners + 1, ["", *names])
        predicted = self.predicting(
            labels,
            np.minimum(chances, np.where(unknown, FAR_OUTSIDE, 1)),
            has_unseen,
            lambda: np.pad(ballots.shares(len(names)), ((0, 0), (1, 0))),
        )
        sure = predicted.sure & ~reasons.filled & is_measured
        percents, lacks = (votes.majorities * 100 + 1e-9).astype(int), nearby.lacking > 0

        def why_not_sure(row: int) -> str:
            reason = f"The nearest rows give {labels[row]} {percents[row]}% of their vote"
            reason += ", and it lacks columns that they have" if lacks[row] else ""
            reason += "." if has_unseen[row] else ". Such a vote is too often wrong, or too seldom tried, to be sure."
            return reason if is_measured else _NOT_MEASURED

        unexplained = labels.filled & ~sure & ~reasons.filled
        doubts = Texts.where(unexplained, why_not_sure, votes.winners, percents, lacks, has_unseen)
        return replace(predicted, sure=sure), reasons.followed_by(doubts)

    def _details(self, nearby: Nearby, ballots: Ballots | None, position: int, winner: int) -> dict[str, Any]:
        objects, label = self.model.objects, self.model.table.label if self.model.table else None

        def label_of(row: int) -> Any:
            return label.text(label.values[row]) if label and label.values[row] >= 0 else None

        start = nearby.neighbours.offsets[position]
        neighbours = [
            Neighbour(
                objects[row], None if nearby.distances is None else float(f"{nearby.distances[at]:.4g}"), label_of(row)
            )
            for at, row in enumerate(nearby.neighbours[position][:_SHOWN_NEIGHBOURS].tolist(), start)
        ]
        details: dict[str, Any] = {"neighbours": neighbours}
        rows, shares = nearby.neighbours[position], np.ones(len(nearby.neighbours[position]))
        if ballots is not None:
            _, labels, similarity = _voting(self.model)
            rows, shares = ballots.voters_of(position, similarity.voters)
            shown = zip(rows[:_SHOWN_NEIGHBOURS].tolist(), shares[:_SHOWN_NEIGHBOURS].tolist(), strict=True)
            details["voters"] = [Voter(objects[row], label_of(row), round(share, 4)) for row, share in shown]
            if nearby.words:
                given = labels.take(rows)
                shares = shares * np.bincount(given.owners, given.members == winner, len(rows))
        if nearby.words:
            details["words"] = _finder(self.model).words_that_count(nearby, position, rows, shares)
        return details
