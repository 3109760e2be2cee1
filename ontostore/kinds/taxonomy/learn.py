"""The rules of a taxonomy: the table's own levels first, then learnt splits below them, and facets beside them."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from ontostore.conditions.rules import Rule, canonical
from ontostore.conditions.syntax import rule_text
from ontostore.errors import InputError, option
from ontostore.kinds.taxonomy.facets import Facet
from ontostore.kinds.taxonomy.factors import factored
from ontostore.kinds.taxonomy.growth import USUAL_MOST, Growth
from ontostore.kinds.taxonomy.label_splits import Telling
from ontostore.kinds.taxonomy.levels import add_levels
from ontostore.kinds.taxonomy.order import display_order, head_above
from ontostore.kinds.taxonomy.plan import Plan, names_makers, plan_for, side_values
from ontostore.kinds.taxonomy.sample import sample_rows, sample_table
from ontostore.kinds.taxonomy.similarity_splits import Likeness
from ontostore.kinds.taxonomy.split import Splitter, members_of
from ontostore.kinds.taxonomy.steering import columns_named, recipe_for
from ontostore.model.recipe import MOST_CONCEPTS, Recipe
from ontostore.model.table import Table

if TYPE_CHECKING:
    from ontostore.kinds.taxonomy.topics import Topics

_BESIDE = 22  # concepts, for all facets
_MOST_SIDES = 3
_LEAST_IN_TOPICS = 0.3  # of the rows


def check_max_concepts(asked: int | None) -> None:
    if asked is not None and asked not in range(1, MOST_CONCEPTS + 1):
        raise InputError(
            f"{option('max_concepts')} counts the top, and must be a whole number from 1 to {MOST_CONCEPTS:,}."
        )


def learn_rules(
    table: Table,
    recipe: Recipe,
    *,
    max_concepts: int | None = None,
    by: Sequence[str] = (),
    kept: Iterable[Rule] = (),
    banned: Iterable[Rule] = (),
    notes: list[str] | None = None,
) -> list[Rule]:
    """The rules of a taxonomy, the top's first and parents before children.

    `max_concepts` and `by` take the place of the recipe's. The `kept` rules are all in the result, even past
    `max_concepts`. The `banned` ones are not, though what would have been their children may be.
    """
    if recipe.taxonomy.cover:
        staying = [rule for rule in dict.fromkeys(map(canonical, kept)) if rule]
        found = factored(table, recipe, staying, set(map(canonical, banned)))
        if notes is not None:
            notes.append(found.note)
        return list(dict.fromkeys([(), *staying, *found.rules]))
    asked = recipe.taxonomy.max_concepts if max_concepts is None else max_concepts
    check_max_concepts(asked)
    learner = _Learner(table, recipe, [column.name for column in columns_named(by or recipe.taxonomy.by, table)], asked)
    given, retired = list(dict.fromkeys([(), *map(canonical, kept)])), sorted(map(canonical, banned), key=rule_text)
    growth = learner.grown(given, retired, [])
    while learner.sets_aside(growth.repeated):
        growth = learner.grown(given, retired, [])
    # A rule that the learner does not find may be a curator's correction of one that it does.
    if unfound := [rule for rule in [*given, *retired] if rule and rule not in growth.found]:
        growth = learner.grown(given, retired, unfound)
    if growth.is_cut_short and notes is not None:
        notes.append(
            f"The table's own levels go further than this. To get more of them, raise {option('max_concepts')}."
        )
    rules = list(growth.rules)
    return [rules[position] for position in display_order(rules)]


class _Learner:
    """What is settled before any concept is made: the part that each column plays, and how splits are found."""

    def __init__(self, table: Table, recipe: Recipe, by: list[str], asked: int | None) -> None:
        self._table, self._asked, self._is_steered = table, asked, bool(by)
        self._whole = {column.name: Facet(column, recipe_for(column, recipe)) for column in table.columns}
        self._is_labelled = table.label is not None and len(table.label.words) > 1
        self._samples: dict[int, tuple[Table, list[Facet]]] = {}
        sample, facets = self._sampled(Likeness.most_rows)
        has_names, is_told = table.schema.id is not None, self._is_labelled or self._is_steered
        plan = plan_for(facets, len(sample.objects), has_names=has_names, is_steered=is_told)
        # A weight says what to split by too, unless it is on a column that would come first anyway.
        if any(each.weight > 1 and each not in plan.levels for each in facets):
            plan = Plan([], [], plan.needless)
        asked_texts = [name for name in by if self._whole[name].column.kind == "text" and self._whole[name].weight]
        by = [name for name in by if self._whole[name].column.kind != "text"]
        self._levels = by or [each.column.name for each in plan.levels]
        self._topics = None if self._is_labelled else self._find_topics(asked_texts)
        self._sides = plan.sides[:_MOST_SIDES] if self._levels or self._topics else []
        self._needless = {each.column.name for each in plan.needless}
        self._sample, self._splitter = self._choose_splitter()

    def _sampled(self, most: int) -> tuple[Table, list[Facet]]:
        if (most := min(most, len(self._table.objects))) not in self._samples:
            sample = sample_table(self._table, sample_rows(self._table, most))
            facets = (Facet(column, self._whole[column.name].recipe) for column in sample.columns)
            self._samples[most] = sample, [each for each in facets if each.weight]
        return self._samples[most]

    def _choose_splitter(self) -> tuple[Table, Splitter | None]:
        """Text says what a thing is, so other columns split a concept only where there are no topics or own levels."""
        if self._topics:
            return self._sampled(self._topics.most_rows)[0], self._topics
        sample, facets = self._sampled((Telling if self._is_labelled else Likeness).most_rows)
        free = [each for each in facets if self._is_free(each)]
        if self._is_labelled and sample.label:
            return sample, Telling(free, sample.label)
        if self._levels and not (self._is_steered or self._asked):
            return sample, None
        free = [each for each in free if each.column.kind != "text"]
        return sample, Likeness(free, len(sample.objects), self._asked or USUAL_MOST)

    def _find_topics(self, asked_texts: list[str]) -> "Topics | None":
        if not (texts := asked_texts or self._texts()):
            return None
        from ontostore.kinds.taxonomy.topics import Topics

        sample, facets = self._sampled(Topics.most_rows)
        named = {each.column.name: each for each in facets}
        topics = Topics([named[name] for name in texts], [named[name] for name in self._levels if name in named])
        if self._levels or asked_texts:
            return topics
        first = topics.split(np.arange(len(sample.objects)), MOST_CONCEPTS, 1)
        is_enough = first and np.any(list(map(members_of, first.children)), axis=0).mean() >= _LEAST_IN_TOPICS
        return topics if is_enough else None

    def _texts(self) -> list[str]:
        """The columns that say what things are about, unless another was given more weight."""
        facets = [each for name, each in self._whole.items() if name not in self._levels and each.weight]
        subjects = [each for each in facets if each.weight > 1 or not names_makers(each)]
        texts = [each for each in subjects if each.column.kind == "text"]
        if not texts or max(each.weight for each in facets) > max(1, *(each.weight for each in texts)):
            return []
        # Keywords are a text that is already cut into its subjects.
        keywords = [each for each in subjects if not self._levels and each.has_keywords]
        return [each.column.name for each in texts + keywords]

    def _is_free(self, facet: Facet) -> bool:
        return facet.column.name not in self._needless.union(each.column.name for each in self._sides)

    def sets_aside(self, column: str | None) -> bool:
        """Whether a column that split several siblings alike now stands beside them instead."""
        if column is None or self._is_labelled:
            return False
        self._sides.append(next(each for each in self._sampled(Likeness.most_rows)[1] if each.column.name == column))
        self._sample, self._splitter = self._choose_splitter()
        return True

    def grown(self, kept: list[Rule], banned: list[Rule], stand_ins: list[Rule]) -> Growth:
        sides = [_side_rules(each, kept, banned) for each in self._sides]
        sides = sides if self._asked else _fitting(sides, _BESIDE)
        size = self._asked or USUAL_MOST - sum(map(len, sides))
        growth = Growth(self._sample, kept, banned, stand_ins, self._asked, size)
        levels = [self._whole[name] for name in self._levels]
        leaves = add_levels(levels, growth, self._asked, are_own=not self._is_steered)
        for facet in self._whole.values():
            for group in facet.recipe.groups.values() if facet not in levels else ():
                growth.add_all([canonical([facet.one_of(group)])])
        if self._splitter:
            growth.grow(self._splitter, leaves)
        for rules in sides:
            growth.add_all(rules, self._asked or MOST_CONCEPTS)
        return growth


def _side_rules(facet: Facet, kept: list[Rule], banned: list[Rule]) -> list[Rule]:
    """A concept for each value, and one for the facet as a whole, which keeps those apart from the main tree."""
    rules = [canonical([each.condition]) for each in side_values(facet)]
    words = {word for rule in rules for word in rule[0].values}
    curated = (rule[0] for rule in [*kept, *banned] if len(rule) == 1 and rule[0].column == facet.column.name)
    # A curator who has written or retired the head has done so for good, whichever values come and go.
    if any(2 * len(words.intersection(each.values)) > len(words) for each in curated):
        return rules
    head = head_above(facet.column.name, [*kept, *(rule for rule in rules if rule not in banned)])
    return [head] * bool(head) + rules


def _fitting(sides: list[list[Rule]], room: int) -> list[list[Rule]]:
    """Each facet takes all the room that it needs, or none."""
    taken: list[list[Rule]] = []
    for rules in sides:
        taken += [rules] * (sum(map(len, taken)) + len(rules) <= room)
    return taken
