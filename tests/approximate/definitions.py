"""The definitions of Doherty et al., written slowly and plainly. A space maps each object to its neighbourhood."""

import random
from itertools import combinations


def random_space(seed, most=9):
    """Symmetric for even seeds."""
    chance = random.Random(seed)
    objects = [f"o{number}" for number in range(chance.randint(1, most))]
    density = chance.choice([0.05, 0.12, 0.25])
    near = {item: {item} | {other for other in objects if chance.random() < density} for item in objects}
    if seed % 2 == 0:
        near = {item: near[item] | {other for other in objects if item in near[other]} for item in objects}
    return {item: frozenset(others) for item, others in near.items()}


def random_sets(seed, space, count=5):
    chance = random.Random(-seed)
    return [frozenset(chance.sample(sorted(space), chance.randint(0, len(space)))) for _ in range(count)]


def union(sets):
    return frozenset().union(*sets)


def approximation(space, members):
    lower = frozenset(item for item in space if space[item] <= members)
    return lower, frozenset(item for item in space if space[item] & members)


def ontology(space, sets):
    return {approximation(space, members) for members in (*sets, frozenset(), frozenset(space))}


def included(part, whole):
    return part[0] <= whole[0] and part[1] <= whole[1]


def comparable(first, second):
    return included(first, second) or included(second, first)


def minimal(pairs):
    return {pair for pair in pairs if not any(other != pair and included(other, pair) for other in pairs)}


def maximal(pairs):
    return {pair for pair in pairs if not any(other != pair and included(pair, other) for other in pairs)}


def covers(pairs):
    return {
        (child, parent)
        for child in pairs
        for parent in minimal({other for other in pairs if other != child and included(child, other)})
    }


def is_strict(pairs):
    return all(comparable(first, second) for first in pairs for second in pairs if first[0] & second[1])


def strict(pairs):
    while not is_strict(pairs):
        pairs = {
            (pair[0] - union(other[1] for other in pairs if not comparable(pair, other)), pair[1]) for pair in pairs
        }
    return pairs


def generated(space, base=None, power=None):
    """Algorithm 5.1. `flat` maps each set of the current level to its objects."""
    found = set(space.values() if base is None else base)
    flat = {members: members for members in found}

    def share(first, second):
        return sum(any(item in space[other] for other in second) for item in first) / len(first)

    while True:
        if power is None:
            space = {ours: frozenset(other for other in flat if flat[ours] & flat[other]) for ours in flat}
        else:
            space = {
                ours: frozenset(other for other in flat if min(share(ours, other), share(other, ours)) >= power)
                for ours in flat
            }
        flat = {near: union(flat[other] for other in near) for near in space.values()}
        if set(flat.values()) <= found:
            return found
        found |= set(flat.values())


def subsets(space):
    return [frozenset(chosen) for size in range(1, len(space) + 1) for chosen in combinations(space, size)]


def components(space):
    crisp = [members for members in subsets(space) if approximation(space, members) == (members, members)]
    return {members for members in crisp if not any(other < members for other in crisp)}


def cliques(space):
    linked = [s for s in subsets(space) if all(a in space[b] or b in space[a] for a, b in combinations(s, 2))]
    return {members for members in linked if not any(members < other for other in linked)}


def placement(space, pairs, neighbours):
    """The most specific certain and possible concepts of a new object."""
    certain = {pair for pair in pairs if neighbours <= union(space[item] for item in pair[0])}
    possible = {pair for pair in pairs if neighbours - union(space[item] for item in space if item not in pair[1])}
    return minimal(certain), minimal(possible)


def pairs_of(model):
    """A model's concepts in order, in the form used here."""
    lower, upper = (map(frozenset, sets.lists(model.objects)) for sets in (model.lower, model.upper))
    return list(zip(lower, upper, strict=True))


def space_of(model):
    return dict(zip(model.objects, map(frozenset, model.space.neighbours.lists(model.objects)), strict=True))


def as_file(space, **more):
    return {"neighbours": {item: sorted(others) for item, others in space.items()}, **more}
