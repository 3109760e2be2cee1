"""How well an approximate ontology predicts: build it again without some rows, and classify those."""

import numpy as np

from ontostore.api.approximate import rebuild
from ontostore.api.classify_approximate import Classifier
from ontostore.api.ontology import Ontology
from ontostore.compute.approximate.prediction import sorted_codes
from ontostore.errors import InputError
from ontostore.model.holdout import Holdout
from ontostore.model.lattice import Lattice
from ontostore.prepare import take_rows
from ontostore.prepare.similarity.points import Points

MOST_TESTED = 5_000  # more would take longer, and tell no more


def check_share(share: float) -> None:
    if not 0 < share < 1:
        raise InputError(f"--holdout is the share of rows to test on, between 0 and 1, such as 0.3; not {share:g}.")


def holdout(ontology: Ontology, share: float = 0.3) -> Holdout:
    """How well the same recipe, given the other rows, predicts the label of a share of an ontology's rows.

    The split keeps each label's share, and goes by the rows' content, never by their order.
    """
    check_share(share)
    model, table = ontology.model, ontology.model.table
    if (
        isinstance(model, Lattice)
        or not (table and table.label and model.similarity)
        or model.method in ("sets", "pairs")
    ):
        raise InputError("--holdout tests how well a table's label is predicted. Give a table, and --label COLUMN.")
    names, codes = sorted_codes(table.label)
    rows = np.array(Points.of(table, model.similarity).lined_up(codes >= 0), int)
    rows = rows[np.argsort(codes[rows], kind="stable")]
    held = rows[np.diff(np.floor(np.arange(len(rows) + 1) * share + 0.5)) > 0]
    if len(held) == 0 or len(rows) - len(held) < 2:
        raise InputError(
            f"--holdout {share:g} of {len(rows):,} labelled rows leaves too few to test on or to learn from. "
            "Choose another share, or give more rows."
        )
    kept = np.setdiff1d(np.arange(len(codes)), held)
    trained = rebuild(model, take_rows(table, kept))
    tested = held[:: -(-len(held) // MOST_TESTED)]
    answers = Classifier(Ontology(trained)).rows(take_rows(table, tested))
    right = np.array([answer.prediction == names[code] for answer, code in zip(answers, codes[tested], strict=True)])
    sure = np.array([answer.sure for answer in answers])
    return Holdout(
        trained=len(kept),
        tested=len(tested),
        concepts=trained.counts.concepts,
        accuracy=float(right.mean()),
        baseline=float((codes[tested] == np.bincount(codes[np.setdiff1d(rows, held)]).argmax()).mean()),
        sure=float(sure.mean()),
        sure_accuracy=float(right[sure].mean()) if sure.any() else None,
        unknown=float(np.mean([answer.unknown for answer in answers])),
    )
