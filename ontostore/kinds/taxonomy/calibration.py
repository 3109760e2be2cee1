"""How far to trust a taxonomy's predictions: learn its rules again without some rows, and predict those."""

from collections.abc import Sequence

import numpy as np

from ontostore.classify.confidence import calibration_of
from ontostore.classify.forecast import winners
from ontostore.conditions.rules import Rule
from ontostore.kinds.taxonomy.learn import learn_rules
from ontostore.kinds.taxonomy.prediction import evidence_of, shares_for
from ontostore.model.calibration import Calibration
from ontostore.model.recipe import Recipe
from ontostore.model.table import Table
from ontostore.prepare.rows import labelled_by_content, take_rows
from ontostore.progress import report

_FOLDS = 4
_ENOUGH_TRIALS = 600  # A large table gives these in one fold.
_MOST_ROWS = 8_000


def calibration_for(table: Table, recipe: Recipe, kept: Sequence[Rule], banned: Sequence[Rule]) -> Calibration | None:
    if table.label is None:
        return None
    rows = labelled_by_content(table, table.label, _MOST_ROWS)
    scores: list[float] = []
    right: list[bool] = []
    for fold in range(_FOLDS if len(rows) >= _FOLDS else 0):
        if len(scores) >= _ENOUGH_TRIALS:
            break
        known, new = take_rows(table, np.delete(rows, np.s_[fold::_FOLDS])), take_rows(table, rows[fold::_FOLDS])
        assert known.label and new.label
        rules = learn_rules(known, recipe, kept=kept, banned=banned)
        report("Learning how far to trust a prediction", fold, _FOLDS)
        evidence = evidence_of(rules, known, known.label)
        shares = shares_for(rules, evidence, new)
        scores += shares.max(axis=1).tolist()
        predicted = zip(winners(shares), new.label.values, strict=True)
        right += [evidence.labels[winner] in new.label.level_items[code] for winner, code in predicted]
    return calibration_of(scores, right)
