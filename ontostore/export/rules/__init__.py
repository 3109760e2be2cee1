"""A taxonomy's rules as a query that needs no ontostore: a Cypher expression, or SQL."""

from typing import NamedTuple

import numpy as np

from ontostore.conditions.rules import Rule, beyond
from ontostore.errors import InputError
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Editable
from ontostore.hierarchy.curated import Curated
from ontostore.model.sets import Sets


class Home(NamedTuple):
    """A concept is a most specific one of the rows that meet its `rule`, and none of those `below`."""

    id: str
    label: str
    rule: Rule
    below: list[Rule]  # what the nearest concepts with rules under it ask for besides
    above: set[str]  # the ids of all that are more general


def homes_of(curated: Curated[Hierarchy]) -> list[Home]:
    """For each concept that has a rule, the smallest first, as `classify` lists them."""
    if not isinstance(model := curated.model, Editable):
        raise InputError(f"Only a taxonomy can be printed as rules, and this is {model.noun}. Use `classify`.")
    if len(model.ruled) == 1 < len(model.parents):
        raise InputError(f"No concept of {curated.reference or 'it'} has a rule. `curate define` learns some.")
    ruled = np.sort(model.ruled)
    conditions = [each.condition for each in model.meanings.attributes]
    rules = {each: tuple(conditions[at] for at in model.intents[each].tolist()) for each in ruled.tolist()}
    above = dict(zip(rules, map(set, Sets.singles(ruled).reached(model.parents).lists()), strict=True))
    below: dict[int, list[int]] = {each: [] for each in rules}
    for concept, own in above.items():
        higher = own & rules.keys()
        # A row that meets this rule meets that of any concept above it whose conditions it repeats.
        covered = {far for near in higher if not beyond(rules[near], [rules[concept]]) for far in above[near]}
        for each in sorted(higher - covered):
            below[each].append(concept)
    order = ruled[np.argsort(model.sizes[ruled], kind="stable")]
    return [
        Home(
            id,
            label,
            rules[concept],
            [beyond(rules[each], [rules[concept]]) for each in below[concept]],
            {model.ids[each] for each in above[concept]},
        )
        for concept, id, label in zip(order.tolist(), *curated.names_at(order), strict=True)
    ]
