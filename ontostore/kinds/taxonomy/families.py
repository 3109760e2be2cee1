"""A concept between a parent and some of its children, for what those share: "blown" above reeds and flutes."""

from collections.abc import Sequence

import numpy as np

from ontostore.kinds.taxonomy.association import explained
from ontostore.kinds.taxonomy.facets import Facet, Option
from ontostore.kinds.taxonomy.split import Definition, members_of
from ontostore.model.sets import Array

_CROWD = 5
# These shares of each child must be in the family, of the family in its children, and of their differences its own.
_CHILD_INSIDE = 0.98
_FAMILY_FILLED = 0.85
_TELLING = 0.2


def families_of(children: list[Definition], facets: Sequence[Facet], rows: Array, points: Array) -> list[Option | None]:
    """For each child, the condition that it shares with some siblings, if one is worth a concept."""
    families: list[Option | None] = [None] * len(children)
    if len(children) < _CROWD:
        return families
    members = np.array(list(map(members_of, children)))
    tested = {option.condition.column for child in children for option in child}
    least = _TELLING * explained(members, points).sum()
    # A family is named for what its members are, so never by a cut or a denial.
    worded = [each for each in facets if not each.is_interval and each.column.name not in tested]
    found = []
    for option in (option for each in worded for option in each.values(rows) if option.condition.yes):
        inside = members[:, option.members].sum(axis=1) >= _CHILD_INSIDE * members.sum(axis=1)
        if 1 < inside.sum() < len(children) and members[inside].any(axis=0)[option.members].mean() >= _FAMILY_FILLED:
            gain = explained(np.array([option.members, ~option.members]), points).sum()
            found += [(gain, option, np.flatnonzero(inside))] if gain >= least else []
    for _, option, inside in sorted(found, key=lambda each: -each[0]):
        if not any(families[child] for child in inside):
            for child in inside:
                families[child] = option
    return families
