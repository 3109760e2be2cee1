"""A curator's changes to the shape of a taxonomy: its concepts, their rules and parents, and what is filed in them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ontostore.conditions.rules import Rule, canonical
from ontostore.conditions.syntax import parse_rule, rule_text
from ontostore.errors import InputError, TooLargeError
from ontostore.hierarchy.curated import Curated
from ontostore.kinds.taxonomy.assembling import assembled
from ontostore.kinds.taxonomy.made.model import AnyTaxonomy, MadeTaxonomy, combined, parts_of
from ontostore.kinds.taxonomy.made.stated import Made, Retired, Stated
from ontostore.kinds.taxonomy.model import Taxonomy
from ontostore.kinds.taxonomy.order import head_above
from ontostore.model.curation import Gone
from ontostore.model.recipe import MOST_CONCEPTS
from ontostore.text.formatting import listed
from ontostore.text.names import id_of, unused_id


def with_fitting_heads(earlier: Taxonomy, rules: dict[str, Rule]) -> dict[str, Rule]:
    """A facet's head takes in the values that were added, and lets go of those that were retired."""
    fitted, heads = dict(rules), earlier.heads.difference(earlier.own)
    for id, rule in zip(earlier.ids, earlier.rules, strict=True):
        if rule in heads and rule == rules.get(id):
            fitted[id] = head_above(rule[0].column, filter(None, set(rules.values()) - {rule})) or rule
    return fitted


class ShapeChanges:
    """Changes that take effect together, so that two concepts can swap their rules, or their places."""

    def __init__(self, curated: Curated[AnyTaxonomy]) -> None:
        self._curated, self._model = curated, curated.model
        self._ruled, self._vocabulary, self._before = parts_of(curated.model)
        self.ids = list(self._model.ids)  # by concept, of which the new ones come last
        self._rules_before = dict(zip(self._ruled.ids, self._ruled.rules, strict=True))
        self._rules = dict(self._rules_before)
        self._new: dict[str, str] = {}  # with their labels
        self._returning: dict[str, str] = {}  # the generated labels of those that come back
        self._leaving: dict[str, Rule] = {}
        self._moved: set[str] = set()
        before = self._before
        self._made, self._parents, self._retired = dict(before.made), dict(before.parents), dict(before.retired)
        self._revived, self._filings = set(before.revived), dict(before.filings)

    @property
    def _stated(self) -> Stated:
        revived = tuple(sorted(self._revived))
        return Stated(self._made, self._parents, self._retired, revived, self._filings, self._before.namespace)

    @property
    def changes_anything(self) -> bool:
        return self._changes_rules or self._stated != self._before

    @property
    def _changes_rules(self) -> bool:
        return self._rules != self._rules_before

    def rule_of(self, concept: int) -> Rule | None:
        return self._rules.get(self.ids[concept])

    def _label(self, concept: int) -> str:
        return self._new.get(self.ids[concept]) or self._curated.concept_at(concept).label

    def parsed(self, where: str | Iterable[str], under: int = 0, *, unseen: bool = False) -> Rule:
        ruled = self._ruled
        added = parse_rule(where, ruled.table, [*ruled.rules, *ruled.retired], unseen=unseen)
        above = self.rule_of(under) or ()
        is_new_value = above in ruled.heads and [each.column for each in added] == [above[0].column]
        return added if is_new_value else canonical([*above, *added])

    def was_retired(self, rule: Rule) -> bool:
        return rule in self._ruled.retired

    def _is_made(self, id: str) -> bool:
        return id in self._made or id in self._model.given_words

    def keep(self, concept: int) -> str:
        """Once a curator has stated something of a concept, it is theirs, and stays even without its rule."""
        if concept and not self._is_made(id := self.ids[concept]):
            self._made[id] = Made(self._new.get(id) or self._model.labels[concept])
        return self.ids[concept]

    def _appended(self, id: str, label: str) -> int:
        self.ids.append(id)
        self._new[id] = label
        return len(self.ids) - 1

    def add(self, label: str, rule: Rule | None, id: str | None = None) -> int:
        """`id` is one to wish for."""
        curated, text = self._curated, rule_text(rule or ())
        taken = self._model.numbers, self._new, self._made, self._model.given_words
        if rule is None:
            id = unused_id(id or id_of(f"made {label}"), *taken, curated.gone)
            self._made[id] = Made(label)
        else:
            self._rules[id := curated.curation.id_for(id_of(f"rule {text}"), text, *taken)] = rule
        return self._appended(id, label)

    def change(self, concept: int, rule: Rule) -> None:
        """Without its rule, a concept stays where it is."""
        if concept == 0 and rule:
            raise InputError("The top holds everything, so it has no rule to change, and cannot be retired.")
        if rule:
            self._rules[self.ids[concept]] = rule
        elif concept and self.rule_of(concept):
            self._state_children(concept)
            self._parents[self.keep(concept)] = self._above(concept)
            del self._rules[self.ids[concept]]

    def _stated_parents(self, id: str) -> tuple[str, ...]:
        return self._parents.get(id, self._vocabulary.parents_of(id) if self._vocabulary else ())

    def _above(self, concept: int) -> tuple[str, ...]:
        if (id := self.ids[concept]) in self._moved or id in self._new:
            return self._stated_parents(id)
        stated = self._model.stated_parents[concept].tolist() if isinstance(self._model, MadeTaxonomy) else []
        return tuple(self.keep(each) for each in sorted({*self._model.parents[concept].tolist(), *stated}) if each)

    def _state_children(self, concept: int) -> None:
        """Those that only their rules put below it."""
        id = self.ids[concept]
        for child in map(self.ids.__getitem__, self._model.children_of([concept]) if id in self._rules else ()):
            if child in self._rules and child not in self._moved and id not in (own := self._stated_parents(child)):
                self._parents[child] = (*own, id)

    def move(self, concept: int, parents: Sequence[int]) -> None:
        if concept == 0:
            raise InputError("The top holds everything, so it cannot be moved.")
        id, wanted = self.ids[concept], {self.ids[each] for each in parents if each}
        if wanted != set(self._stated_parents(id)):
            self._parents[self.keep(concept)] = tuple(self.keep(each) for each in dict.fromkeys(parents) if each)
            self._moved.add(id)

    def retire(self, concept: int, successor: int | None) -> None:
        if concept == 0:
            raise InputError("The top holds everything, so it has no rule to change, and cannot be retired.")
        if self._is_made(id := self.ids[concept]):
            self._state_children(concept)
            after = None if successor is None else self.keep(successor)
            self._retired[id] = Retired(self._above(concept), after, self._rules.get(id, ()))
        if id in self._rules:
            self._leaving[id] = self._rules.pop(id)

    def bring_back(self, gone: Gone) -> int:
        id, ruled = gone.concept, self._ruled
        retired = self._retired.pop(id, None)
        rule = retired.rule if retired else next((each for each in ruled.retired if rule_text(each) == gone.rule), ())
        if rule and all(each.column in ruled.schema.kinds for each in rule):
            self._rules[id], self._returning[id] = rule, gone.label
        if self._vocabulary and self._vocabulary.places.get(id) in self._vocabulary.deprecated:
            self._revived.add(id)
        return self._appended(id, gone.label)

    def file(self, objects: Iterable[int], concept: int, *, remove: bool) -> None:
        if concept == 0:
            raise InputError("The top holds everything already. Name a concept below it.")
        for name in map(self._model.objects.__getitem__, objects):
            self._filings[name] = self._filings.get(name, {}) | {self.keep(concept): not remove}

    def check_distinct(self, concept: int) -> None:
        id, rule = self.ids[concept], self.rule_of(concept)
        for other in (
            (each for each, own in self._rules.items() if own == rule and each != id) if rule is not None else ()
        ):
            which = f"{self._label(self.ids.index(other))!r}{'' if other in self._new else f' (id {other[:8]})'}"
            what = f"the rule {rule_text(rule)}" if rule else "no condition"
            raise InputError(f"The concept {which} has {what} already. Edit that one, or give another rule.")

    def _new_rules(self) -> Taxonomy:
        model, fitted = self._ruled, with_fitting_heads(self._ruled, self._rules)
        if len(fitted) > MOST_CONCEPTS:
            raise TooLargeError(f"A taxonomy can have {MOST_CONCEPTS:,} rules, and this would have {len(fitted):,}.")
        kept = zip(model.ids, model.rules, model.labels, strict=True)
        labels = {fitted[id]: label for id, rule, label in kept if self._rules.get(id) == rule}
        own = tuple(rule for id, rule in fitted.items() if rule not in labels or rule in model.own or self._is_made(id))
        if not self._changes_rules:
            return replace(model, own=own)
        labels |= {fitted[id]: label for id, label in self._returning.items() if id in fitted}
        labels |= {rule: id for id, rule in fitted.items() if self._is_made(id)}  # It has a name, which is shown.
        ids, typical = {rule: id for id, rule in fitted.items()}, dict(zip(model.rules, model.typical, strict=True))
        retired = tuple(rule for rule in (*model.retired, *self._leaving.values()) if rule not in ids)
        result = assembled(model.table, model.recipe, list(ids), ids, labels, typical)
        return replace(result, own=own, retired=retired, calibration=model.calibration, changed=model.changed)

    def result(self) -> AnyTaxonomy:
        later = combined(self._new_rules(), self._vocabulary, self._stated)
        known = [{self.ids[each] for each in circle} for circle in getattr(self._model, "circles", ())]
        for circle in getattr(later, "circles", ()):
            ids = {later.ids[each] for each in circle}
            if ids & self._moved or not any(map(ids.issubset, known)):
                labels = [repr(self._label(self.ids.index(later.ids[each]))) for each in circle[:12]]
                how = f"{labels[0]} would" if len(circle) == 1 else f"each of {listed(labels, total=len(circle))} would"
                raise InputError(f"That would make a circle: {how} lie below itself. Nothing was changed.")
        return later
