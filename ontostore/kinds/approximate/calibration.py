"""Learning how to vote, and how far to trust a vote, by predicting stored rows from the others."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from ontostore.classify.confidence import calibration_of
from ontostore.kinds.approximate.prediction import Ballots
from ontostore.model.calibration import Calibration
from ontostore.model.sets import Sets
from ontostore.model.space import Similarity
from ontostore.progress import report
from ontostore.similarity.labels import hold, labels_of
from ontostore.similarity.new_neighbours import Finder

_MOST_TRIALS = 2_000
_FEWEST_TRIALS = 500  # even where each takes long
_MOST_TERMS = 2 * 10**9  # of the distance, in all the trials
_REPEATS = 40  # from this many trials with copies, those get a calibration of their own
_VOTERS = {False: (12, 8, 5, 20, 32), True: (12, 8, 5)}  # by the plain distance, and by squares


def calibrated(finder: Finder, neighbours: Sets, *, choose_vote: bool = True) -> Similarity:
    """Copies of a row would vouch for its label however wrong, so they count only for new rows that are copies too."""
    similarity, points, label = finder.similarity, finder.points, finder.points.table.label
    if label is None:
        return similarity
    report("Learning how far to trust a prediction")
    labels, labelled = labels_of(label)[1], ~label.missing
    most = min(max(_MOST_TERMS // points.values.size, _FEWEST_TRIALS), _MOST_TRIALS)
    distinct = points.one_of_each(labelled, most)
    copies = np.array(points.lined_up(labelled & (points.counts[points.point_of] > 1)), int)
    copies = copies[:: max(1, -(-len(copies) // most))] if len(copies) >= _REPEATS else copies[:0]
    trials = [
        (labels.take(rows), [Ballots(each, labels) for each in finder.leaving_out(rows, neighbours, with_copies)])
        for rows, with_copies in ((distinct, False), (copies, True))
        if len(rows) or not with_copies
    ]
    if choose_vote and len(distinct) and not similarity.tolerance and not points.words:
        merits = {
            (voters, by_squares): round(sum(each[by_squares].merit(truth, voters) for truth, each in trials), 6)
            for by_squares, choices in _VOTERS.items()
            for voters in choices
        }
        voters, by_squares = max(merits, key=merits.__getitem__)
        similarity = replace(similarity, voters=voters, by_squares=by_squares)

    def learnt(truth: Sets, ballots: Sequence[Ballots]) -> Calibration:
        votes = ballots[similarity.by_squares].votes(similarity.voters)
        made = np.flatnonzero(votes.winners >= 0)
        return calibration_of(votes.scores[made], hold(truth, made, votes.winners[made]))

    calibration, *for_copies = (learnt(*each) for each in trials)
    return replace(similarity, calibration=calibration, copy_calibration=next(iter(for_copies), None))
