"""A taxonomy: a few concepts, each defined by a rule."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import msgspec
import numpy as np

from ontostore.classify.holding import Bits, counts_of, mask_of, sets_of_bits
from ontostore.conditions.evaluation import possible_members
from ontostore.conditions.phrasing import FACET_PREFIX, Wording
from ontostore.conditions.rules import Rule, rule_json
from ontostore.conditions.syntax import condition_texts, rule_text
from ontostore.hierarchy.base import derived
from ontostore.hierarchy.capabilities import Defined, Editable, Uncertain
from ontostore.kinds.taxonomy.members import meeting, members_of, memberships
from ontostore.kinds.taxonomy.order import facet_heads
from ontostore.kinds.taxonomy.typical import Typical
from ontostore.model.answers import Concept
from ontostore.model.calibration import Calibration
from ontostore.model.condition import Condition
from ontostore.model.objects import Objects
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Attribute, Scaling
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Table
from ontostore.prepare import take_rows


@dataclass(frozen=True, eq=False)
class Taxonomy(Editable, Uncertain):
    """Its attributes are the conditions of its rules. The concepts are in the order of an outline."""

    kind, noun, is_outline = "taxonomy", "a taxonomy", True

    table: Table
    recipe: Recipe
    rules: list[Rule]
    ids: list[str]
    labels: list[str]
    typical: list[Typical]
    parents: Sets
    sizes: Array
    own: tuple[Rule, ...] = ()  # those that a curator wrote
    retired: tuple[Rule, ...] = ()  # those that a curator took out, and that are never learnt again
    calibration: Calibration | None = None  # of its predictions, if it has a label
    changed: int = 0  # how many rows have come, gone or changed since the calibration and all traits were learnt

    @property
    def objects(self) -> Objects:
        return self.table.objects

    @property
    def data(self) -> Table:
        return self.table

    def with_objects(self, objects: Objects) -> Self:
        return replace(self, table=replace(self.table, objects=objects))

    @cached_property
    def holds(self) -> Bits:
        return members_of(self.rules, self.table)

    @cached_property
    def _memberships(self) -> tuple[Sets, Sets]:
        return memberships(self.rules, self.children, self.table)

    @derived
    def homes(self) -> Sets:
        return self._memberships[0]

    @derived
    def possible_homes(self) -> Sets:
        """Here they are those that only its missing values keep an object from."""
        return self._memberships[1]

    def homes_of(self, objects: Array) -> Sets:
        if 4 * len(objects) > len(self.objects):
            return self.homes.take(objects)
        return memberships(self.rules, self.children, take_rows(self.table, objects))[0]

    def members(self, concept: int) -> Array:
        return np.flatnonzero(mask_of(self.holds[concept], len(self.objects)))

    @cached_property
    def heads(self) -> set[Rule]:
        """Of its facets. A named group of values may have the same shape, but means just those."""
        named = {rule for rule, label in zip(self.rules, self.labels, strict=True) if label.startswith(FACET_PREFIX)}
        return facet_heads(self.rules) & named

    @property
    def outside(self) -> int:
        """How many objects are in none of the top's children, leaving facets aside."""
        main = [child for child in self.children[0].tolist() if self.rules[child] not in self.heads]
        return len(self.objects) - int(counts_of(np.bitwise_or.reduce(self.holds[main], keepdims=True))[0])

    def possible_members(self, concept: int) -> Array:
        return np.flatnonzero(possible_members(self.rules[concept], self.table))

    def member_bits(self, objects: Array) -> Callable[[int], list[int]]:
        holds = members_of(self.rules, take_rows(self.table, objects))
        return lambda concept: [int.from_bytes(holds[concept], "little")]

    def may_have_moved(self, later: Self, matches: Array, corrected: Array) -> Array:
        if not isinstance(later, Taxonomy):
            return super().may_have_moved(later, matches, corrected)
        ours, theirs = (list(zip(each.ids, each.rules, strict=True)) for each in (self, later))

        def in_other_concepts(model: Taxonomy, own: list[tuple[str, Rule]], others: list[tuple[str, Rule]]) -> Array:
            differing = set(own).difference(others)
            lines = members_of([rule for _, rule in differing], model.table)
            return mask_of(np.bitwise_or.reduce(lines), len(model.objects))

        reached = in_other_concepts(self, ours, theirs) | in_other_concepts(later, theirs, ours)[matches]
        return np.flatnonzero((matches >= 0) & (corrected | reached))

    def examples(self, concept: int, count: int) -> list[int]:
        return list(self.typical[concept].examples[:count])

    @cached_property
    def conditions(self) -> list[Condition]:
        """Every cross, and what the rules ask for. A choice of tags brings each tag too, as OWL defines it by them."""
        crosses = [Condition(column.name, "cross") for column in self.table.columns if column.kind == "cross"]
        asked = [condition for rule in self.rules for condition in rule]
        tags = [Condition(each.column, "tags", (tag,)) for each in asked if each.kind == "tags" for tag in each.values]
        return list(dict.fromkeys([*crosses, *asked, *tags]))

    @derived
    def attributes(self) -> Sequence[str]:
        return list(map(attribute_name, self.conditions))

    @derived
    def intents(self) -> Sets:
        numbers = {condition: number for number, condition in enumerate(self.conditions)}
        return Sets.of(map(numbers.__getitem__, rule) for rule in self.rules)

    @derived
    def meanings(self) -> Scaling:
        return Scaling(tuple(map(Attribute, self.attributes, self.conditions)))

    @derived
    def object_attributes(self) -> Sets:
        return sets_of_bits(meeting(self.conditions, self.table), len(self.objects))

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.recipe, self.table)

    def definition(self, concept: int, label: str, intent: list[str], english: bool) -> str:
        return self._wording.definition(self.rules[concept]) if english else " ∧ ".join(intent) or "⊤"

    @property
    def is_reshaped(self) -> bool:
        return bool(self.own or self.retired)

    def rule_text(self, concept: int) -> str:
        return rule_text(self.rules[concept])

    @derived
    def ruled(self) -> Sequence[int]:
        return range(len(self.rules))

    @derived
    def retired_rules(self) -> Sequence[str]:
        return list(map(rule_text, self.retired))

    @derived
    def own_rules(self) -> Sequence[str]:
        return list(map(rule_text, self.own))

    def ignoring(self, recipe: Recipe, columns: Collection[str]) -> Self:
        own, retired = (
            tuple(rule for rule in rules if all(each.column not in columns for each in rule))
            for rules in (self.own, self.retired)
        )
        return replace(self, recipe=recipe, own=own, retired=retired)

    def concepts_at(self, concepts: Array) -> list[Concept]:
        return [
            msgspec.structs.replace(
                concept,
                rule=rule_json(self.rules[number]),
                definition=self._wording.definition(self.rules[number]),
                typical=list(self.typical[number].traits),
            )
            for number, concept in zip(concepts.tolist(), super().concepts_at(concepts), strict=True)
        ]

    @property
    def empty_bottom(self) -> None:
        """A rule keeps its meaning without members."""

    def concept_of_attribute(self, attribute: int) -> int:
        """The largest concept that asks for it."""
        asking = [number for number, rule in enumerate(self.rules) if self.conditions[attribute] in rule]
        return max(asking, key=lambda number: (self.sizes[number], -number), default=-1)

    @cached_property
    def _essences(self) -> list[str]:
        texts = list(map(rule_text, self.rules))
        counts = Counter(map(str.casefold, texts))
        return [text.casefold() if counts[text.casefold()] == 1 else text for text in texts]

    def essence(self, concept: int) -> Hashable:
        """Its rule, in any case of letters unless that is all that tells it from another. A facet's is its column."""
        return ("facet", rule[0].column) if (rule := self.rules[concept]) in self.heads else self._essences[concept]

    def could_become(self, concept: int, later: Self, other: int) -> bool:
        """A cut may shift, but a rule about other columns means something else, whoever meets it today."""
        return tested(self, concept) == tested(later, other)

    def with_ids(self, ids: list[str]) -> Self:
        return replace(self, ids=ids)


def tested(model: Defined, concept: int) -> set[tuple[str, bool]]:
    conditions = (model.meanings.attributes[each].condition for each in model.intents[concept])
    return {(each.column, each.yes) for each in conditions}


def attribute_name(condition: Condition) -> str:
    """As it would be typed, but a cross goes by its column's name alone, as in a lattice."""
    text = " & ".join(condition_texts(condition))
    return condition.column if condition.kind == "cross" and text == f"{condition.column}=yes" else text
