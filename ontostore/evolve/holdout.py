"""How well an ontology predicts: build it again without some rows, and classify those."""

import numpy as np

from ontostore.classify.confidence import calibration_error
from ontostore.classify.placements import UNKNOWN
from ontostore.errors import InputError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.kinds import kind_named
from ontostore.model.answers import Holdout, Recall
from ontostore.model.labels import labels_in
from ontostore.model.version import SizeOptions
from ontostore.prepare.rows import labelled_by_content, take_rows

MOST_TESTED = 5_000  # more would take longer, and tell no more


def check_share(share: float) -> None:
    if not 0 < share < 1:
        raise InputError(
            f"{option('holdout')} is the share of rows to test on, between 0 and 1, such as 0.3; not {share:g}."
        )


def holdout(model: Hierarchy, share: float, size: SizeOptions) -> Holdout:
    """How well the same recipe, given the other rows, predicts the label of a share of an ontology's rows.

    The split keeps each label's share, and goes by the rows' content, never by their order. A prediction is right
    if it is one of the row's labels.
    """
    check_share(share)
    table, kind = model.table, kind_named(model.kind)
    if not (table and table.label):
        raise InputError(
            f"{option('holdout')} tests how well a table's label is predicted. Give a table, and a {option('label')}."
        )
    labels = labels_in(table.label)
    rows = labelled_by_content(table, table.label)
    held = rows[np.diff(np.floor(np.arange(len(rows) + 1) * share + 0.5)) > 0]
    if len(held) == 0 or len(rows) - len(held) < 2:
        raise InputError(
            f"{option('holdout', share)} of {len(rows):,} labelled rows leaves too few to test on or to learn from. "
            "Choose another share, or give more rows."
        )
    kept = np.setdiff1d(np.arange(len(table.objects)), held)
    trained = kind.relearn(model, take_rows(table, kept), (), size)
    tested = held[:: -(-len(held) // MOST_TESTED)]
    batches = list(kind.classifier(Curated(trained)).batches(take_rows(table, tested)))
    predicted = [each.predictions for each in batches]
    own, named = labels.of_rows(tested), [np.array(each.labels.texts)[each.labels.codes] for each in predicted]
    hits = own.keeping(np.concatenate(named)[own.owners] == np.array(labels.names)[own.members])
    right, recalled = hits.sizes > 0, np.bincount(hits.members, minlength=len(labels.names))
    sure, confidence = (
        np.concatenate([each.sure for each in predicted]),
        np.concatenate([each.confidence for each in predicted]),
    )
    return Holdout(
        trained=len(kept),
        tested=len(tested),
        concepts=trained.counts.concepts,
        accuracy=float(right.mean()),
        baseline=float(labels.counts(tested)[labels.counts(kept).argmax()] / len(tested)),
        sure=float(sure.mean()),
        sure_accuracy=float(right[sure].mean()) if sure.any() else None,
        unknown=float(np.mean(np.concatenate([each.verdicts for each in batches]) == UNKNOWN)),
        calibration_error=calibration_error(confidence, right),
        labels=[
            Recall(name, count, found / count)
            for name, count, found in zip(labels.names, labels.counts(tested).tolist(), recalled.tolist(), strict=True)
            if count
        ],
    )
