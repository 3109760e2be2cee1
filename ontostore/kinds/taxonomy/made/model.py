"""A taxonomy whose concepts may be imported or made by hand. Its `rules` are a taxonomy of those that have one."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np
from msgspec import structs

from ontostore.conditions.syntax import rule_text
from ontostore.hierarchy.base import derived
from ontostore.hierarchy.capabilities import Stating, Uncertain
from ontostore.kinds.taxonomy.made.arranging import arranged
from ontostore.kinds.taxonomy.made.register import Register
from ontostore.kinds.taxonomy.made.stated import Stated
from ontostore.kinds.taxonomy.model import Taxonomy, tested
from ontostore.model.answers import Concept
from ontostore.model.context import bits_of
from ontostore.model.curation import Gone
from ontostore.model.objects import Objects
from ontostore.model.recipe import Recipe
from ontostore.model.scaling import Scaling
from ontostore.model.sets import Array, Sets, distinct, reversed_matches
from ontostore.model.table import Table
from ontostore.model.vocabulary import Vocabulary
from ontostore.text.names import label_key


@dataclass(frozen=True, eq=False)
class MadeTaxonomy(Stating, Uncertain):
    """The concepts are in the order of an outline."""

    kind, noun, is_outline = "taxonomy", "a taxonomy", True

    rules: Taxonomy
    vocabulary: Vocabulary | None = field()  # without the default that it would inherit
    stated: Stated
    known: Register
    places: Array  # of its concepts in the register
    parents: Sets
    circles: list[list[int]]
    stored_sizes: Array | None = None

    @derived
    def table(self) -> Table:
        return self.rules.table

    @derived
    def recipe(self) -> Recipe:
        return self.rules.recipe

    @property
    def objects(self) -> Objects:
        return self.rules.objects

    @property
    def data(self) -> Table:
        return self.rules.table

    @derived
    def ids(self) -> list[str]:
        return list(map(self.known.ids.__getitem__, self.places.tolist()))

    @derived
    def labels(self) -> list[str]:
        return list(map(self.known.labels.__getitem__, self.places.tolist()))

    @cached_property
    def at_place(self) -> Array:
        """The number of each concept of the register, or -1 if that is retired."""
        return reversed_matches(self.places, len(self.known.ids))

    @derived
    def ruled(self) -> Sequence[int]:
        return list(self.at_place[self.known.of_rules].tolist())

    @cached_property
    def among_rules(self) -> dict[int, int]:
        """For the concepts that have a rule, their numbers in `rules`."""
        return {concept: number for number, concept in enumerate(self.ruled)}

    @derived
    def stated_parents(self) -> Sets:
        return self.known.stated_parents.take(self.places).renumbered(self.at_place)

    @derived
    def filings(self) -> Sets:
        return self.known.filings.renumbered(self.at_place)

    @derived
    def by_hand(self) -> Mapping[str, Mapping[str, bool]]:
        return self.stated.filings

    @derived
    def gone(self) -> Mapping[str, Gone]:
        ids, labels, own = self.known.ids, self.known.labels, self.stated.retired
        return {
            id: Gone(0, id, labels[place], None if to is None else ids[to], False, rule, self.own_iri(id))
            for place, to in self.known.retired.items()
            for id in [ids[place]]
            for rule in [rule_text(own[id].rule) if id in own else ""]
        }

    def is_made(self, id: str) -> bool:
        return id in self.stated.made or id in self.given_words

    def own_iri(self, id: str) -> str:
        vocabulary, made = self.vocabulary, self.stated.made.get(id)
        if vocabulary and id in vocabulary:
            given = vocabulary.entry(id).iri
        elif id == self.rules.ids[0]:
            return vocabulary.top if vocabulary else ""
        else:
            given = made.iri if made else ""
        return given or (self.stated.namespace and self.stated.namespace + id)

    def called(self, name: str) -> list[int]:
        register, imported = self.known, self.vocabulary.called(name) if self.vocabulary else []
        numbers = self.at_place[imported + self._own_names.get(label_key(name), [])]
        if self.stated.namespace and (place := register.place(name.removeprefix(self.stated.namespace))) is not None:
            numbers = np.append(numbers, self.at_place[place])
        return list(numbers[numbers >= 0].tolist())

    @cached_property
    def _own_names(self) -> dict[str, list[int]]:
        places: dict[str, list[int]] = {}
        for place in range(self.known.top, len(self.known.ids)):
            for name in (self.known.labels[place], self.own_iri(self.known.ids[place])):
                places.setdefault(label_key(name), []).extend([place] * bool(name))
        return places

    def placed(self, certain: Sets, possible: Sets) -> tuple[Sets, Sets]:
        """Of the concepts that some objects are in, and those that they may be in, the most specific ones."""
        first, cases = distinct(len(certain), certain.hashes, possible.hashes)
        certain, possible = certain.take(first), possible.take(first)
        above = certain.reached(self.parents)
        return (certain - above).take(cases), (possible - (certain | above | possible.reached(self.parents))).take(
            cases
        )

    @cached_property
    def _memberships(self) -> tuple[Sets, Sets]:
        rules, numbers = self.rules, np.array(self.ruled)
        return self.placed(rules.homes.renumbered(numbers) | self.filings, rules.possible_homes.renumbered(numbers))

    @derived
    def homes(self) -> Sets:
        return self._memberships[0]

    @derived
    def possible_homes(self) -> Sets:
        return self._memberships[1]

    def _extents(self, homes: Sets) -> Sets:
        first, cases = distinct(len(homes), homes.hashes)
        return homes.take(first).with_reached(self.parents).take(cases).transposed(len(self.parents))

    @derived
    def extents(self) -> Sets:
        return self._extents(self.homes)

    @cached_property
    def _possible_extents(self) -> Sets:
        return self._extents(self.possible_homes)

    @derived
    def sizes(self) -> Array:
        return self.extents.sizes.astype(np.int32) if self.stored_sizes is None else self.stored_sizes

    @property
    def recognised_by(self) -> Sets:
        return self.extents

    def members(self, concept: int) -> Array:
        return self.extents[concept]

    def possible_members(self, concept: int) -> Array:
        return np.union1d(self.extents[concept], self._possible_extents[concept])

    def member_bits(self, objects: Array) -> Callable[[int], list[int]]:
        places = reversed_matches(objects, len(self.objects))

        def bits(concept: int) -> list[int]:
            own = places[self.extents[concept]]
            return [bits_of(np.bincount(own[own >= 0]) > 0)]

        return bits

    def including(self, chosen: Array) -> Array:
        return self.extents.count_in(chosen) == chosen.sum()

    def examples(self, concept: int, count: int) -> list[int]:
        if self.is_just_its_rule(concept):
            return self.rules.examples(self.among_rules[concept], count)
        return super().examples(concept, count)

    @cached_property
    def _just_rules(self) -> set[int]:
        if len(self.ruled) == 1:
            return {0}
        links = self.stated_parents
        implied = Sets.singles(np.arange(len(self.ruled))).reached(self.rules.parents)
        numbers = np.array(self.ruled)
        stated = links.members[~np.isin(links.keys, numbers[implied.owners] << 32 | numbers[implied.members])]
        imported = np.flatnonzero(self.places < self.known.top)
        wider = Sets.from_keys(np.concatenate([stated, self.filings.members, imported]).astype(np.int64), 1)
        return {0, *np.setdiff1d(numbers, wider.with_reached(self.parents).members).tolist()}

    def is_just_its_rule(self, concept: int) -> bool:
        return concept in self._just_rules

    @derived
    def attributes(self) -> Sequence[str]:
        return self.rules.attributes

    @derived
    def meanings(self) -> Scaling:
        return self.rules.meanings

    @derived
    def object_attributes(self) -> Sets:
        return self.rules.object_attributes

    @derived
    def intents(self) -> Sets:
        own = self.rules.intents
        return Sets.from_pairs(np.array(self.ruled)[own.owners], own.members, len(self.parents))

    def definition(self, concept: int, label: str, intent: list[str], english: bool) -> str:
        """A rule defines no concept that has other members too."""
        if not self.is_just_its_rule(concept):
            return ""
        return self.rules.definition(self.among_rules[concept], label, intent, english)

    def concepts_at(self, concepts: Array) -> list[Concept]:
        ruled = [each for each in concepts.tolist() if each in self.among_rules]
        by_rule = self.rules.concepts_at(np.array([self.among_rules[each] for each in ruled], np.int64))
        shown, found = dict(zip(ruled, by_rule, strict=True)), []
        for number, id, label in zip(concepts.tolist(), *self.names_at(concepts), strict=True):
            concept = shown.get(number) or Concept(id, label, 0)
            if concept.definition and not self.is_just_its_rule(number):
                included = f"It includes {concept.definition[0].lower()}{concept.definition[1:]}"
                concept = structs.replace(concept, definition=included, typical=[])
            size, iri = int(self.sizes[number]), self.own_iri(id) or None
            found.append(structs.replace(concept, label=label, size=size, iri=iri))
        return found

    @property
    def empty_bottom(self) -> None:
        """A concept keeps its meaning without members."""

    def concept_of_attribute(self, attribute: int) -> int:
        number = self.rules.concept_of_attribute(attribute)
        return number if number < 0 else self.ruled[number]

    @property
    def is_reshaped(self) -> bool:
        return True

    def rule_text(self, concept: int) -> str:
        return self.rules.rule_text(self.among_rules[concept]) if concept in self.among_rules else ""

    @derived
    def retired_rules(self) -> Sequence[str]:
        return self.rules.retired_rules

    @derived
    def own_rules(self) -> Sequence[str]:
        return self.rules.own_rules

    def essence(self, concept: int) -> Hashable:
        is_ruled = concept in self.among_rules and self.ids[concept] not in self.given_words
        return self.rules.essence(self.among_rules[concept]) if is_ruled else self.ids[concept]

    def could_become(self, concept: int, later: Self, other: int) -> bool:
        return tested(self, concept) == tested(later, other)

    def _with(self, rules: Taxonomy, stated: Stated) -> Self:
        """For a change that leaves the order as it is."""
        return replace(self, rules=rules, stated=stated, known=Register(rules, self.vocabulary, stated))

    def with_ids(self, ids: list[str]) -> Self:
        new = {self.ids[each]: ids[each] for each in self.ruled}
        parents = {id: above for id, above in self.stated.parents.items() if id not in new}
        parents |= {new[id]: above for id, above in self.stated.parents.items() if id in new}
        return self._with(self.rules.with_ids(list(new.values())), structs.replace(self.stated, parents=parents))

    def with_objects(self, objects: Objects) -> Self:
        return self._with(self.rules.with_objects(objects), self.stated)

    def ignoring(self, recipe: Recipe, columns: Collection[str]) -> Self:
        return self._with(self.rules.ignoring(recipe, columns), self.stated)

    def as_imported(self) -> Self:
        rules = self.rules
        alone = replace(rules, table=replace(rules.table, filed=None), rules=[()], parents=Sets.empty(1))
        return self.of(replace(alone, ids=rules.ids[:1], labels=rules.labels[:1]), self.vocabulary, Stated())

    @classmethod
    def of(cls, rules: Taxonomy, vocabulary: Vocabulary | None, stated: Stated) -> Self:
        register = Register(rules, vocabulary, stated)
        return cls(rules, vocabulary, stated, register, *arranged(register.all_parents, register.is_live, register.top))


AnyTaxonomy = Taxonomy | MadeTaxonomy


def parts_of(model: AnyTaxonomy) -> tuple[Taxonomy, Vocabulary | None, Stated]:
    return (model, None, Stated()) if isinstance(model, Taxonomy) else (model.rules, model.vocabulary, model.stated)


def combined(rules: Taxonomy, vocabulary: Vocabulary | None, stated: Stated) -> AnyTaxonomy:
    return MadeTaxonomy.of(rules, vocabulary, stated) if vocabulary or stated != Stated() else rules
