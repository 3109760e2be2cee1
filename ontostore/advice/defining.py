"""A rule for each concept from its filed objects, if rules learnt that way hold up on objects that were left out."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from msgspec.structs import replace

from ontostore.advice.rule_search import RuleSearch, Test, best_rule
from ontostore.conditions.evaluation import certain_members
from ontostore.conditions.rules import Rule, implies, rule_json
from ontostore.conditions.syntax import rule_text
from ontostore.errors import InputError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.context import bits_of
from ontostore.model.findings import Definition
from ontostore.model.recipe import MOST_CONCEPTS
from ontostore.model.sets import Array
from ontostore.prepare.rows import labelled_by_content, take_rows
from ontostore.progress import report

_FOLDS = 5
_LEAST_TESTED = 10
_MOST_ROWS = 20_000
_DOUBTS = (1.0, 0.4)  # from the most cautious


class Definer:
    """Only filed objects count, as members of a concept or as counterexamples. The others may join."""

    def __init__(self, curated: Curated[Hierarchy], rule_of: Callable[[int], Rule | None], bar: float) -> None:
        if not 0 < bar <= 1:
            raise InputError(f"{option('min_precision')} is a share above 0 and up to 1, such as 0.9; not {bar:g}.")
        model = curated.model
        if not (isinstance(model, Stating) and model.table and len(model.filings.members)):
            raise InputError(
                f"No object is filed in {curated.reference}. File some with {option('filed_in')} or `curate file`."
            )
        self._curated, self._model, self._bar = curated, model, bar
        self._table, self._is_filed = model.table, model.filings.sizes > 0
        self._sample = labelled_by_content(model.table, model.first_filings, _MOST_ROWS)
        self._search = RuleSearch(take_rows(model.table, self._sample))
        self._folds = [bits_of(np.arange(len(self._sample)) % _FOLDS == fold) for fold in range(_FOLDS)]
        self._taken = {concept: rule for concept in model.ruled if (rule := rule_of(concept))}
        self.rules: dict[int, Rule] = {}  # those that are accepted

    def definitions(self, concepts: Sequence[int]) -> list[Definition]:
        """By default for all that have members and no rule. Children choose first, as their rules say more."""
        model = self._model
        chosen = concepts or [each for each in np.flatnonzero(model.sizes).tolist() if each and each not in self._taken]
        found = {}
        for done, concept in enumerate(sorted(set(chosen), reverse=True)):
            report("Learning rules", done, len(chosen))
            found[concept] = self._defined(concept)
        return [found[concept] for concept in sorted(found)]

    def _defined(self, concept: int) -> Definition:
        if concept == 0:
            raise InputError("The top holds everything, so it needs no rule.")
        (id,), (label,) = self._curated.names_at(np.array([concept]))
        is_member = np.bincount(self._model.members(concept), minlength=len(self._is_filed)) > 0
        blank, own = Definition(id, label, int(is_member.sum())), is_member[self._sample]
        if own.sum() < _LEAST_TESTED or own.all():
            return replace(
                blank,
                reason="no object is filed elsewhere" if own.all() else "there are too few members to test one on",
            )
        tests = self._search.tests_for(np.flatnonzero(own))
        trials = [each for doubt in _DOUBTS for each in self._tried(blank, tests, own, is_member, doubt)]
        if not trials:
            return replace(blank, reason="nothing sets its members apart")
        rule, best = max(
            trials, key=lambda each: (not each[1].reason, each[1].precision if each[1].reason else each[1].recall)
        )
        if reason := best.reason or self._obstacle(concept, rule):
            return replace(best, reason=reason)
        self._taken[concept] = self.rules[concept] = rule
        return replace(best, accepted=True)

    def _tried(
        self, blank: Definition, tests: list[list[Test]], own: Array, is_member: Array, doubt: float
    ) -> Iterator[tuple[Rule, Definition]]:
        members, others, bar = bits_of(own), bits_of(~own), self._bar
        if not (found := best_rule(tests, members, others, bar, doubt)):
            return
        met = 0
        for fold in self._folds:
            if trial := best_rule(tests, members & ~fold, others & ~fold, bar, doubt):
                met |= self._search.rows_meeting(trial.conditions) & fold
        hits, tested, meeting = (met & members).bit_count(), met.bit_count(), certain_members(found.rule, self._table)
        reason = "too few of the objects left out met it" if tested < _LEAST_TESTED else ""
        if hits < bar * tested or is_member[meeting & self._is_filed].mean() < bar:
            reason = f"it was less than {100 * bar:g}% precise"
        yield (
            found.rule,
            replace(
                blank,
                reason=reason,
                rule=rule_json(found.rule),
                where=rule_text(found.rule),
                tested=tested,
                precision=round(hits / tested, 4) if tested else 0.0,
                recall=round(hits / int(own.sum()), 4),
                joining=self._model.object_names(np.flatnonzero(meeting & ~is_member)),
            ),
        )

    def _obstacle(self, concept: int, rule: Rule) -> str:
        """A rule must not change the order that people have stated."""
        if len(self._taken) >= MOST_CONCEPTS - 1:
            return f"a taxonomy can have {MOST_CONCEPTS:,} rules"
        for other, theirs in self._taken.items():
            for lower, upper, follows in (
                (concept, other, implies(rule, theirs)),
                (other, concept, implies(theirs, rule)),
            ):
                if follows and other != concept and upper not in self._model.above([lower]):
                    low, high = self._curated.names_at(np.array([lower, upper]))[1]
                    return f"it would put {low!r} below {high!r}"
        return ""
