"""A curator's changes to the shape of a taxonomy: new rules, changed ones and retired ones."""

from collections.abc import Iterable
from dataclasses import replace

from ontostore.conditions.rules import Rule, canonical
from ontostore.conditions.syntax import parse_rule, rule_text
from ontostore.errors import InputError, TooLargeError
from ontostore.hierarchy.curated import Curated
from ontostore.kinds.taxonomy.assembling import assembled
from ontostore.kinds.taxonomy.model import Taxonomy
from ontostore.kinds.taxonomy.order import head_above
from ontostore.model.recipe import MOST_CONCEPTS


class RuleChanges:
    """Changes that take effect together, so that two concepts can swap their rules."""

    def __init__(self, curated: Curated[Taxonomy]) -> None:
        self._model = curated.model
        # By concept, of which the new ones come last. None is for one that is retired.
        self.rules: list[Rule | None] = list(self._model.rules)
        self._names = list(curated.labels)

    @property
    def changes_anything(self) -> bool:
        return self.rules != self._model.rules

    def parsed(self, where: str | Iterable[str], under: int = 0) -> Rule:
        known = [*self._model.rules, *self._model.retired]
        added, above = parse_rule(where, self._model.table, known), self._model.rules[under]
        is_new_value = above in self._model.heads and [each.column for each in added] == [above[0].column]
        return added if is_new_value else canonical([*above, *added])

    def was_retired(self, rule: Rule) -> bool:
        return rule in self._model.retired

    def add(self, label: str, rule: Rule) -> int:
        self.rules.append(rule)
        self._names.append(label)
        return len(self.rules) - 1

    def change(self, concept: int, rule: Rule | None) -> None:
        if concept == 0 and rule != ():
            raise InputError("The top holds everything, so it has no rule to change, and cannot be retired.")
        self.rules[concept] = rule

    def check_distinct(self, concept: int) -> None:
        rule, ids = self.rules[concept], self._model.ids
        for other in (each for each, own in enumerate(self.rules) if own == rule is not None and each != concept):
            which = f"{self._names[other]!r}{f' (id {ids[other][:8]})' if other < len(ids) else ''}"
            what = f"the rule {rule_text(rule)}" if rule else "no condition"
            raise InputError(f"The concept {which} has {what} already. Edit that one, or give another rule.")

    def _with_fitting_heads(self) -> list[Rule | None]:
        """A facet's head takes in the values that were added, and lets go of those that were retired."""
        fitted, heads = list(self.rules), self._model.heads.difference(self._model.own)
        for concept, rule in enumerate(self._model.rules):
            if rule in heads and rule == self.rules[concept]:
                fitted[concept] = head_above(rule[0].column, filter(None, set(self.rules) - {rule})) or rule
        return fitted

    def result(self) -> tuple[Taxonomy, list[str | None]]:
        """The new taxonomy, and the id in it of each of `rules`."""
        model, fitted = self._model, self._with_fitting_heads()
        rules = [rule for rule in fitted if rule is not None]
        if len(rules) > MOST_CONCEPTS:
            raise TooLargeError(f"A taxonomy can have {MOST_CONCEPTS:,} concepts, and this would have {len(rules):,}.")
        ids, labels, retired = {}, {}, list(model.retired)
        for old, edited, new, id, label in zip(model.rules, self.rules, fitted, model.ids, model.labels, strict=False):
            if new is None:
                retired.append(old)
            else:
                ids[new] = id
                if edited == old:
                    labels[new] = label
        own = tuple(rule for rule in rules if rule not in labels or rule in model.own)
        result = assembled(
            model.table, model.recipe, rules, ids, labels, dict(zip(model.rules, model.typical, strict=True))
        )
        result = replace(result, own=own, retired=tuple(rule for rule in retired if rule not in rules))
        result = replace(result, calibration=model.calibration, changed=model.changed)
        by_rule = dict(zip(result.rules, result.ids, strict=True))
        return result, [None if rule is None else by_rule[rule] for rule in fitted]
