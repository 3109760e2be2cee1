"""Lower and upper approximations in a standard space (Definition 2.2), and families of such pairs."""

from dataclasses import dataclass, replace

import numpy as np

from ontostore.kinds.approximate.matrices import (
    MAX_MEMBERSHIPS,
    Family,
    check_size,
    distinct_rows,
    product,
    sizes,
    stacked,
    subsets,
    transposed,
)
from ontostore.model.sets import Array
from ontostore.model.table import ColumnKind
from ontostore.text.tokens import with_those_above


@dataclass(frozen=True, eq=False)
class Pairs:
    lower: Family
    upper: Family
    names: list[tuple[str, ...]]  # the given names of each pair: several, once equal pairs have merged
    base: Family  # the set that each approximates. For a pair that was given as such, its lower set
    # The base sets are nested or disjoint, and they give the order. By its two sets alone, a concept without a
    # certain member would fall under any other that may hold the same objects.
    nested: bool = False
    # The names are tags or paths of the label. They give the order, whichever rows happen to have them.
    stated: ColumnKind | None = None

    def __len__(self) -> int:
        return len(self.names)

    def take(self, positions: Array) -> "Pairs":
        names = [self.names[at] for at in positions]
        return Pairs(
            self.lower[positions], self.upper[positions], names, self.base[positions], self.nested, self.stated
        )

    def merged(self) -> "Pairs":
        """Each distinct pair once, with the names of all that equal it."""
        first, group = distinct_rows(self.base) if self.nested else distinct_rows(self.lower, self.upper)
        if self.stated:
            keys = np.array([f"{at} {names}" for at, names in zip(group.ravel().tolist(), self.names, strict=True)])
            first, group = np.unique(keys, return_index=True, return_inverse=True)[1:]
        names: list[tuple[str, ...]] = [() for _ in first]
        for position, given in zip(group, self.names, strict=True):
            names[position] += given
        return replace(self.take(first), names=names)

    def bounded(self) -> "Pairs":
        """These pairs with the top and the bottom, merged."""
        ends = Family(np.repeat(np.array([[1], [0]], np.int32), self.lower.shape[1], axis=1))
        return Pairs(ends, ends, [(), ()], ends, self.nested, self.stated).followed_by(self).merged()

    def followed_by(self, others: "Pairs") -> "Pairs":
        lower, upper = stacked(self.lower, others.lower), stacked(self.upper, others.upper)
        names, base = [*self.names, *others.names], stacked(self.base, others.base)
        return Pairs(lower, upper, names, base, self.nested, self.stated)

    def resolved(self) -> "Pairs":
        """Without what is finer than the similarity can show: pairs that hold nothing for certain, or no more than
        a tighter pair does."""
        tightest_first = self.take(np.argsort(sizes(self.upper), kind="stable"))
        first = distinct_rows(tightest_first.lower)[0]
        return tightest_first.take(first[sizes(tightest_first.lower)[first] > 0])

    def inclusions(self) -> Array:
        """`[i, j]`: pair `i` is included in pair `j` (Proposition 2.1)."""
        included = subsets(self.base) if self.nested else subsets(self.lower) & subsets(self.upper)
        if self.stated:
            places = {names[0]: place for place, names in enumerate(self.names) if names}
            unnamed, filled = np.array([not names for names in self.names]), sizes(self.base) > 0
            included &= unnamed | ~filled[:, None]
            for name, place in places.items():
                above = with_those_above([name]) if self.stated == "path" else [name]
                included[place, [places[each] for each in above if each in places]] = True
        return included


def lower_sets(sets: Family, neighbours: Family) -> Family:
    """For each set, the objects whose neighbours all lie in it."""
    return transposed(product(neighbours, transposed(sets), sizes(neighbours)))


def upper_sets(sets: Family, neighbours: Family) -> Family:
    """For each set, the objects that have a neighbour in it."""
    return product(sets, transposed(neighbours), limit=max(MAX_MEMBERSHIPS, 3 * sets.nnz))


def approximations(sets: Family, neighbours: Family, names: list[tuple[str, ...]] | None = None) -> Pairs:
    check_size(sets.shape[0])
    upper = upper_sets(sets, neighbours)
    return Pairs(lower_sets(sets, neighbours), upper, names or [()] * sets.shape[0], sets)


def cores(lower: Family, neighbours: Family) -> Family:
    """For each concept, the union of its certain members' neighbourhoods."""
    return upper_sets(lower, transposed(neighbours))


def spans(upper: Family, neighbours: Family) -> Family:
    """For each concept, the objects that are no neighbour of anything outside its upper set."""
    return lower_sets(upper, transposed(neighbours))
