"""Approximate ontologies (section 4)."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ontostore.errors import InputError, not_found
from ontostore.kinds.approximate.framework.spaces import ApproximateSet, ApproximationSpace, check_compared
from ontostore.kinds.approximate.matrices import check_size, from_dense, product, sets_of, without
from ontostore.kinds.approximate.pairs import Pairs
from ontostore.kinds.approximate.strict import conflicts, made_strict
from ontostore.model.sets import Array
from ontostore.model.space import Given
from ontostore.text.names import clean_name, distinct_names

SetOrPair = ApproximateSet | Iterable[Hashable]


class Membership(NamedTuple):
    """What `Ontology.classify` gives: the most specific concepts that are `certain` and `possible` for an object."""

    certain: list[ApproximateSet]  # the most specific concepts that certainly hold the object
    possible: list[ApproximateSet]  # and that may


class RoughOntology:
    """Approximate sets over one space, ordered by inclusion (Definition 4.1).

    A plain set stands for its approximation (section 5.1). The top and the bottom are added.

    >>> space = ontostore.rough.ApproximationSpace({"red": ["orange"], "orange": ["red"], "blue": []})
    >>> colours = ontostore.rough.Ontology(space, {"warm": {"red", "orange"}})
    >>> colours.msc({"red"}) == [colours["warm"]]
    True
    """

    def __init__(self, space: ApproximationSpace, concepts: Iterable[SetOrPair] | Mapping[str, SetOrPair] = ()) -> None:
        self.space = space
        self.top = ApproximateSet(space.lower(space.objects), space.objects)
        self.bottom = ApproximateSet(frozenset(), frozenset())
        self.names = (
            {name: self._pair(given) for name, given in concepts.items()} if isinstance(concepts, Mapping) else {}
        )
        pairs = {self.top, self.bottom, *(self.names.values() if self.names else map(self._pair, concepts))}
        check_size(len(pairs))
        self.concepts = sorted(pairs, key=lambda pair: [(-len(part), sorted(map(str, part))) for part in pair[::-1]])

    def __len__(self) -> int:
        return len(self.concepts)

    def __iter__(self) -> Iterator[ApproximateSet]:
        return iter(self.concepts)

    def __getitem__(self, name: str) -> ApproximateSet:
        if name not in self.names:
            raise not_found("concept", name, self.names)
        return self.names[name]

    def _pair(self, given: SetOrPair) -> ApproximateSet:
        if not isinstance(given, ApproximateSet):
            return self.space.approximate(given)
        pair = ApproximateSet(*map(self.space.subset, given))
        if not pair.lower <= pair.upper:
            raise InputError(f"{min(map(str, pair.lower - pair.upper))!r} is in a lower set and not in its upper set.")
        return pair

    @cached_property
    def _pairs(self) -> Pairs:
        names: dict[ApproximateSet, tuple[str, ...]] = dict.fromkeys(self.concepts, ())
        for name, pair in self.names.items():
            names[pair] += (name,)
        lower, upper = map(self.space.family, zip(*self.concepts, strict=True))
        return Pairs(lower, upper, list(names.values()), lower)

    def _concepts_of(self, pairs: Pairs) -> list[ApproximateSet]:
        return list(map(ApproximateSet, self.space.sets_of(pairs.lower), self.space.sets_of(pairs.upper)))

    def _inclusions(self, pairs: Pairs) -> Array:
        if self.space.is_standard:
            return pairs.inclusions()
        check_compared(len(pairs))
        concepts = self._concepts_of(pairs)
        return np.array(
            [[part == whole or self.space.included(part, whole) for whole in concepts] for part in concepts]
        )

    @cached_property
    def _below(self) -> Array:
        """`[i, j]`: concept `i` is properly more specific than `j`."""
        within = self._inclusions(self._pairs)
        return within & ~within.T

    def _extremes(self, test: Callable[[ApproximateSet], object], *, least: bool = True) -> list[ApproximateSet]:
        chosen = [number for number, concept in enumerate(self.concepts) if test(concept)]
        beaten = self._below[np.ix_(chosen, chosen)].sum(axis=0 if least else 1)
        return [self.concepts[chosen[place]] for place in np.flatnonzero(beaten == 0)]

    @property
    def covers(self) -> list[tuple[ApproximateSet, ApproximateSet]]:
        """Each concept with each of its least generalisations."""
        below = from_dense(self._below)
        parents = sets_of(without(below, product(below, below))).lists()
        return [
            (child, self.concepts[parent]) for child, own in zip(self.concepts, parents, strict=True) for parent in own
        ]

    def msc(self, given: SetOrPair) -> list[ApproximateSet]:
        """Definition 4.2: the most specific concepts that include it. There may be several."""
        pair = self._pair(given)
        return self._extremes(lambda concept: self.space.included(pair, concept))

    def mgc(self, given: SetOrPair) -> list[ApproximateSet]:
        """The most general concepts that it includes."""
        pair = self._pair(given)
        return self._extremes(lambda concept: self.space.included(concept, pair), least=False)

    @property
    def is_strict(self) -> bool:
        """Definition 4.3: whatever one concept certainly holds, only the concepts above and below it may hold."""
        return not conflicts(self._pairs, self._inclusions).any()

    def strict(self) -> "RoughOntology":
        """Algorithm 4.1. Named concepts keep their names."""
        pairs = made_strict(self._pairs, self._inclusions)
        concepts = self._concepts_of(pairs)
        strict = RoughOntology(self.space, concepts)
        strict.names = {name: pair for pair, names in zip(concepts, pairs.names, strict=True) for name in names}
        return strict

    def where(self, *theory: Callable[[ApproximateSet], object]) -> "RoughOntology":
        """Example 4.1 and Remark 4.1: the concepts that pass every test, with the top and the bottom."""
        kept = RoughOntology(
            self.space, (concept for concept in self.concepts if all(test(concept) for test in theory))
        )
        concepts = set(kept.concepts)
        kept.names = {name: pair for name, pair in self.names.items() if pair in concepts}
        return kept

    def classify(self, item: Hashable) -> Membership:
        """The most specific concepts of one of the space's objects."""
        self.space.subset([item])
        return Membership(
            self._extremes(lambda pair: item in pair.lower), self._extremes(lambda pair: item in pair.upper)
        )

    def classify_new(self, neighbours: Iterable[Hashable]) -> Membership:
        """The most specific concepts of a new object that is like those objects. With none, only the top is certain."""
        near, around = self.space.subset(neighbours), self.space.neighbours
        if not near:
            return Membership([self.top], [])
        # For each neighbour, the objects that have it as one of theirs.
        likers = [{item for item, others in around.items() if neighbour in others} for neighbour in near]
        return Membership(
            self._extremes(lambda pair: all(own & pair.lower for own in likers)),
            self._extremes(lambda pair: any(own <= pair.upper for own in likers)),
        )

    def given(self) -> Given:
        """The form in which `ontostore.approximate` takes it, so that it can be stored, drawn and exported."""
        if not self.space.is_standard:
            raise InputError("A store holds no code, so an ontology with its own inclusion function cannot go there.")
        pairs, objects = self._pairs, [clean_name(str(item)) or "unnamed" for item in self.space.order]
        names = [clean_name(" / ".join(map(str, own))) for own in pairs.names]
        return Given(
            distinct_names(objects), sets_of(self.space.links), names, sets_of(pairs.lower), sets_of(pairs.upper)
        )
