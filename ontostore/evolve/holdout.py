"""How well an ontology predicts: build it again without some rows, and classify those."""

from collections.abc import Sequence

import numpy as np

from ontostore.classify.confidence import SURE_AT, calibration_error
from ontostore.classify.placements import UNKNOWN, Suggested
from ontostore.errors import InputError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Stating
from ontostore.hierarchy.curated import Curated
from ontostore.kinds import kind_named
from ontostore.model.answers import Holdout, Recall
from ontostore.model.curation import Curation
from ontostore.model.labels import labels_in
from ontostore.model.sets import Array
from ontostore.model.table import Column, Table
from ontostore.model.version import SizeOptions
from ontostore.prepare.rows import labelled_by_content, take_rows

MOST_TESTED = 5_000  # more would take longer, and tell no more


def check_share(share: float) -> None:
    if not 0 < share < 1:
        raise InputError(
            f"{option('holdout')} is the share of rows to test on, between 0 and 1, such as 0.3; not {share:g}."
        )


def holdout(curated: Curated[Hierarchy], share: float, size: SizeOptions) -> Holdout:
    """How well the same recipe, given the other rows, predicts the label of a share of an ontology's rows.

    The split keeps each label's share, and goes by the rows' content, never by their order. A prediction is right
    if it is one of the row's labels.
    """
    check_share(share)
    model, table, kind = curated.model, curated.model.table, kind_named(curated.model.kind)
    if (
        isinstance(model, Stating)
        and table
        and not (table.label and 2 * np.count_nonzero(model.filings.sizes) < len(table.objects))
    ):
        return _of_suggestions(model, curated.curation, table, share, size)
    if not (table and table.label):
        raise InputError(
            f"{option('holdout')} tests how well a table's label is predicted. Give a table, and a {option('label')}."
        )
    labels = labels_in(table.label)
    kept, tested = _split(table, table.label, share, "labelled")
    trained = kind.relearn(model, take_rows(table, kept), (), size)
    batches = list(kind.classifier(Curated(trained), None, None).batches(take_rows(table, tested)))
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
        labels=_recalls(labels.names, labels.counts(tested), recalled),
    )


def _split(table: Table, label: Column, share: float, adjective: str) -> tuple[Array, Array]:
    """The rows to learn from, and those to test on."""
    rows = labelled_by_content(table, label)
    held = rows[np.diff(np.floor(np.arange(len(rows) + 1) * share + 0.5)) > 0]
    if len(held) == 0 or len(rows) - len(held) < 2:
        raise InputError(
            f"{option('holdout', share)} of {len(rows):,} {adjective} rows leaves too few to test on or to learn from. "
            "Choose another share, or give more rows."
        )
    return np.setdiff1d(np.arange(len(table.objects)), held), held[:: -(-len(held) // MOST_TESTED)]


def _recalls(names: Sequence[str], counts: Array, recalled: Array) -> list[Recall]:
    found = zip(names, counts.tolist(), recalled.tolist(), strict=True)
    return [Recall(name, count, hits / count) for name, count, hits in found if count]


def _of_suggestions(model: Stating, curation: Curation, table: Table, share: float, size: SizeOptions) -> Holdout:
    """The first suggestion is right if the row is filed in that concept or below it."""
    kind, count = kind_named(model.kind), len(model.parents)
    kept, tested = _split(table, model.first_filings, share, "filed")
    trained = kind.refile(model, take_rows(table, kept), kept, size)
    batches = kind.classifier(Curated(trained, curation), None, None).batches(take_rows(table, tested))
    first, confidence = Suggested.chained([each.suggested for each in batches if each.suggested]).first
    concepts = first.renumbered(np.array([model.numbers[id] for id in trained.ids]))
    own, commonest = model.filings.take(tested), np.bincount(model.filings.take(kept).members).argmax()
    exact, right = own & concepts, own.with_reached(model.parents) & concepts
    is_right, sure, counts = right.sizes > 0, confidence >= SURE_AT, np.bincount(own.members, minlength=count)
    return Holdout(
        trained=len(kept),
        tested=len(tested),
        concepts=count,
        accuracy=float(is_right.mean()),
        baseline=float(counts[commonest] / len(tested)),
        sure=float(sure.mean()),
        sure_accuracy=float(is_right[sure].mean()) if sure.any() else None,
        unknown=float(np.mean(concepts.sizes == 0)),
        calibration_error=calibration_error(confidence, is_right),
        labels=_recalls(Curated(model, curation).labels, counts, np.bincount(exact.members, minlength=count)),
        broader=float(np.mean(is_right & (exact.sizes == 0))),
    )
