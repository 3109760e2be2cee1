"""What a concept's members are like, beyond what its rule says."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import NamedTuple

import numpy as np

from ontostore.classify.holding import mask_of
from ontostore.conditions.phrasing import Wording
from ontostore.conditions.rules import Rule
from ontostore.kinds.taxonomy.facets import Facet
from ontostore.kinds.taxonomy.members import members_of
from ontostore.kinds.taxonomy.sample import evenly, sample_rows, sample_table
from ontostore.model.answers import EXAMPLES
from ontostore.model.recipe import ColumnRecipe, Recipe
from ontostore.model.sets import Array
from ontostore.model.table import Table
from ontostore.text.formatting import date_text

_SAMPLE = 30_000
_TRAITS = 4
_MOSTLY = 0.75
# By how much the share among the members must pass the share in the whole table.
_NOTABLE = 0.15


class Typical(NamedTuple):
    traits: tuple[str, ...]  # such as "lays eggs" and "aquatic (85%)", the most telling first
    examples: tuple[int, ...]  # rows of the table, the nearest to the members' average first


def sample_size(concepts: int) -> int:
    """A larger concept is judged by a sample of its members."""
    return max(100, _SAMPLE // (concepts + 1))


def typical_of(
    rules: Sequence[Rule], table: Table, recipe: Recipe, given: Mapping[Rule, Typical] | None = None
) -> list[Typical]:
    """Those that are `given` stay."""
    known = dict(given or {})
    if lacking := [rule for rule in rules if rule not in known]:
        known |= zip(lacking, _found(lacking, table, recipe, sample_size(len(rules))), strict=True)
    return [known[rule] for rule in rules]


def _found(rules: Sequence[Rule], table: Table, recipe: Recipe, most: int) -> list[Typical]:
    order = sample_rows(table, count := len(table.objects))
    if recipe.taxonomy.cover:  # A factor's rule says all that its members share, and the columns may be thousands.
        lines = members_of(rules, table)
        return [Typical((), tuple(order[mask_of(line, count)[order]][:EXAMPLES].tolist())) for line in lines]
    chosen = [evenly(order[mask_of(line, count)[order]], most) for line in members_of([(), *rules], table)]
    rows = np.unique(np.concatenate(chosen))
    everyone, *groups = (np.searchsorted(rows, each) for each in chosen)
    sample, wording = sample_table(table, rows), Wording(recipe, table)
    # Traits are published, and a text may be private.
    facets = [Facet(column, ColumnRecipe()) for column in sample.with_label if column.kind != "text"]
    found = []
    for rule, members in zip(rules, groups, strict=True):
        if not len(members):
            found.append(Typical((), ()))
            continue
        tested = {condition.column for condition in rule}
        untested = [each for each in facets if each.column.name not in tested and len(members) > 1]
        best = [max(_traits(each, members, everyone, wording), default=(0, "")) for each in untested]
        phrases = [phrase for gain, phrase in sorted(best, key=lambda each: -each[0]) if gain >= _NOTABLE]
        distances = np.round(sum((_distances(facet, members) for facet in facets), np.zeros(len(members))), 9)
        near = np.flatnonzero(distances <= np.sort(distances)[:EXAMPLES][-1])
        nearest = sorted(near, key=lambda at: (distances[at], table.objects[int(rows[members[at]])]))[:EXAMPLES]
        found.append(Typical(tuple(phrases[:_TRAITS]), tuple(rows[members[nearest]].tolist())))
    return found


def _distances(facet: Facet, members: Array) -> Array:
    """From the members' average. A row with gaps makes a poor example."""
    points = facet.coordinates[members]
    return ((points - points.mean(axis=0)) ** 2).sum(axis=1) + facet.column.missing[members] / 2


def _traits(facet: Facet, members: Array, everyone: Array, wording: Wording) -> Iterator[tuple[float, str]]:
    column = facet.column
    if facet.is_interval and not facet.steps:
        values, others = column.values[members], column.values[everyone]
        if np.mean(~np.isnan(values)) >= _MOSTLY:
            low, high = np.nanquantile(values, 0.1, method="lower"), np.nanquantile(values, 0.9, method="higher")
            if column.kind == "number":
                low, high = _outwards(low, ROUND_FLOOR), _outwards(high, ROUND_CEILING)
                span = wording.amount(column.name, *sorted({low, high}))
            else:
                span = " to ".join(dict.fromkeys(date_text(end)[:10] for end in (low, high)))
            gain = np.mean((values >= low) & (values <= high)) - np.mean((others >= low) & (others <= high))
            # Any narrow band is rarer in the whole table, so it takes more to be worth saying.
            yield gain - _NOTABLE, f"{wording.column(column.name)} mostly {span}"
        return
    for option in facet.values(members):
        if (share := option.members.mean()) >= _MOSTLY:
            gain = share - facet.option(option.condition, everyone).members.mean()
            phrase = wording.phrase(option.condition)
            yield (
                gain * (1 if option.condition.yes else 0.7),
                phrase if share == 1 else f"{phrase} ({int(share * 100)}%)",
            )


def _outwards(number: float, direction: str) -> float:
    """Rounded to four digits, which keeps a year whole."""
    return float(Context(prec=4, rounding=direction).create_decimal(repr(float(number))))
