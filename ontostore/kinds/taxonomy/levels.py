"""A concept for each value of some columns, level by level: the table's own levels, or those that the user names."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ontostore.conditions.evaluation import meets
from ontostore.conditions.rules import Rule, canonical
from ontostore.errors import TooLargeError, option
from ontostore.kinds.taxonomy.facets import Facet
from ontostore.kinds.taxonomy.growth import USUAL_MOST, Growth
from ontostore.model.condition import Condition
from ontostore.model.recipe import MOST_CONCEPTS
from ontostore.model.sets import Array

_OWN_MOST = 200  # concepts, up to which a further level of the table's own is taken whole


class _Branch(NamedTuple):
    rule: Rule
    rows: Array  # of the whole table, so that no rare value is missed
    values: tuple[str, ...] = ()  # a group or a path, which the same column may part further


def add_levels(facets: Sequence[Facet], growth: Growth, asked: int | None, *, are_own: bool) -> list[Rule]:
    """Add the concepts, the largest first, and return those with none below them.

    Below the first of the table's own levels, a concept gets all its children or none.
    """
    everyone = np.arange(len(facets[0].column.values) if facets else 0)
    leaves: dict[Rule, Array] = {(): everyone}
    is_deep = False
    for facet in facets:
        # Numbers are cut alike under every parent.
        bands = [band.condition for band in facet.bands(everyone, 3)] if facet.is_interval else []
        level = [_Branch(rule, rows) for rule, rows in leaves.items()]
        while level:
            families, size = [], len(growth.rules)
            for parent in sorted(level, key=lambda each: -len(each.rows)):
                if len(children := list(_children(parent, facet, bands, is_deep))) > is_deep:
                    families.append((parent, children))
                    size += len(children)
                if size > MOST_CONCEPTS and not are_own and not asked:
                    raise TooLargeError(
                        f"Splitting by {facet.column.name!r} gives over {MOST_CONCEPTS:,} concepts. "
                        f"Leave it out of {option('by')}, or keep the largest with {option('max_concepts', 100)}."
                    )
            if not is_deep:
                singles = [(parent, [child]) for parent, children in families for child in children]
                families = sorted(singles, key=lambda each: -len(each[1][0].rows))
            limit, level = asked or (USUAL_MOST if is_deep and size > _OWN_MOST else MOST_CONCEPTS), []
            for parent, children in families:
                if growth.add_all([child.rule for child in children], limit):
                    leaves.pop(parent.rule, None)
                    leaves |= {child.rule: child.rows for child in children}
                    level += [child for child in children if facet.has_parts(child.values)]
                else:
                    growth.is_cut_short = are_own
            is_deep = are_own
    return list(leaves)


def _children(parent: _Branch, facet: Facet, bands: list[Condition], is_deep: bool) -> Iterator[_Branch]:
    for condition in bands or facet.side_by_side(parent.rows, MOST_CONCEPTS, parent.values):
        rows, rule = parent.rows[facet.option(condition, parent.rows).members], canonical([*parent.rule, condition])
        # A site on a border does not put its second country into the first one's region.
        is_guest = is_deep and condition.kind == "tags" and 2 * len(rows) <= meets(facet.column, condition).sum()
        if len(rows) and rule != parent.rule and not is_guest:
            yield _Branch(rule, rows, condition.values)
