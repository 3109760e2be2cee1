"""A taxonomy whose concepts are factors: as few as it takes to explain which object has which attribute."""

import math
import time
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from ontostore.classify.holding import sets_of_bits
from ontostore.conditions.rules import Rule, canonical
from ontostore.errors import TooLargeError, option
from ontostore.kinds.taxonomy.factors.covering import Budget, TooManyError, fewest, intents_of
from ontostore.kinds.taxonomy.members import members_of
from ontostore.kinds.taxonomy.model import attribute_name
from ontostore.model.condition import Condition
from ontostore.model.context import Context
from ontostore.model.recipe import MOST_CONCEPTS, Recipe
from ontostore.model.sets import Sets
from ontostore.model.table import Table
from ontostore.prepare import apply_scaling, fit_scaling
from ontostore.prepare.contexts import check_cells
from ontostore.text.formatting import counted

SECONDS = 30
_NAMED = 3  # attributes, in a label


class Factored(NamedTuple):
    rules: list[Rule]  # without the top's
    least: int  # no fewer would do

    @property
    def note(self) -> str:
        found = counted(len(self.rules), "factor")
        if len(self.rules) <= self.least:
            return f"{found}, and it is proved that no fewer would do."
        return f"{found}, the fewest that were found within the limits. It takes at least {self.least:,}."


def factored(table: Table, recipe: Recipe, kept: Collection[Rule] = (), banned: Collection[Rule] = ()) -> Factored:
    """What the `kept` rules cover needs no further factor, and neither does what the `banned` ones did."""
    deadline = time.monotonic() + (recipe.taxonomy.time_limit or SECONDS)
    context, conditions = _crosses(table, recipe)
    check_cells(len(context.objects), len(conditions))
    left = context.rows - _covered([*kept, *banned], table, conditions)
    spare = len(context.rows.members) - math.ceil(Fraction(str(recipe.taxonomy.cover)) * len(context.rows.members))
    if (needed := len(left.members) - spare) <= 0:
        return Factored([], 0)
    crosses, most = context.rows.to_dense(len(conditions)), MOST_CONCEPTS - 1 - len(kept)
    try:
        extents, least = fewest(crosses, left.to_dense(len(conditions)), needed, Budget(deadline, most))
    except TooManyError:
        raise TooLargeError(
            f"It found no {most:,} factors that would do, and a taxonomy holds no more. Explain a part of the crosses, "
            f"as with {option('cover', 0.8)}."
        ) from None
    rules = (
        canonical(conditions[each] for each in own) for own in Sets.from_dense(intents_of(extents, crosses)).lists()
    )
    return Factored([each for each in dict.fromkeys(rules) if each not in banned], least)


def _crosses(table: Table, recipe: Recipe) -> tuple[Context, list[Condition]]:
    scaling = fit_scaling(table, recipe)
    return apply_scaling(table, scaling), [each.condition for each in scaling.attributes]


def _covered(rules: Sequence[Rule], table: Table, conditions: Sequence[Condition]) -> Sets:
    """For each object, the attributes that follow from the rules that it meets."""
    by_column: dict[str, list[int]] = {}
    for number, condition in enumerate(conditions):
        by_column.setdefault(condition.column, []).append(number)
    asked = {each for rule in rules for each in rule}
    given = {each: [at for at in by_column.get(each.column, ()) if each.implies(conditions[at])] for each in asked}
    intents = Sets.of((at for each in rule for at in given[each]) for rule in rules)
    return sets_of_bits(members_of(rules, table), len(table.objects)).through(intents)


def left_over(rules: Sequence[Rule], table: Table, recipe: Recipe) -> tuple[Context, int]:
    """The crosses that no rule explains, and how many crosses there are in all."""
    context, conditions = _crosses(table, recipe)
    left = context.rows - _covered(rules, table, conditions)
    return Context(context.objects, context.attributes, left), len(context.rows.members)


def factor_labels(rules: Sequence[Rule], given: Mapping[Rule, str]) -> list[str]:
    """A factor goes by those of its attributes that the fewest others have."""
    uses, labels = Counter(each for rule in rules for each in rule), dict(given)
    taken = set(map(str.casefold, labels.values()))
    for rule in sorted((each for each in rules if each not in labels), key=len):
        names = [attribute_name(each) for each in sorted(rule, key=uses.__getitem__)]
        labels[rule] = next(each for each in _longer_and_longer(names) if each.casefold() not in taken)
        taken.add(labels[rule].casefold())
    return [labels[rule] for rule in rules]


def _longer_and_longer(names: list[str]) -> Iterable[str]:
    for count in range(_NAMED, len(names) - 1):
        yield f"{', '.join(names[:count])} and {len(names) - count:,} more"
    for stars in range(MOST_CONCEPTS):
        yield ", ".join(names) + " *" * stars
