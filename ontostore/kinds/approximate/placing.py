"""The most specific concepts of a new object, in memory: what the store answers in Cypher.

The object is certainly in a concept when it has neighbours and all lie in the concept's core, and possibly in it
when one lies in its span.
"""

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import and_, or_

from ontostore.caching import once_for_each
from ontostore.kinds.approximate.model import ApproximateOntology

Placement = tuple[list[int], list[int]]  # the most specific certain concepts, and possible ones


def bits(mask: int) -> Iterator[int]:
    """The positions of the set bits, highest first."""
    while mask:
        bit = mask.bit_length() - 1
        yield bit
        mask ^= 1 << bit


def least(concepts: int, above: list[int]) -> list[int]:
    """The minimal ones among some concepts, given as bits. `above` holds each concept and its ancestors."""
    found = []
    while concepts:
        found.append(concepts.bit_length() - 1)  # parents precede their children
        concepts &= ~above[found[-1]]
    return found[::-1]


@once_for_each
def _ancestors(model: ApproximateOntology) -> list[int]:
    above: list[int] = []
    for concept, parents in enumerate(model.parents.lists()):
        above.append(reduce(or_, (above[parent] for parent in parents), 1 << concept))
    return above


def place(model: ApproximateOntology, neighbourhoods: Iterable[list[int]]) -> list[Placement]:
    above = _ancestors(model)

    @cache
    def cores(neighbour: int) -> int:
        return reduce(or_, (above[concept] for concept in model.core[neighbour].tolist()), 1)

    @cache
    def spans(neighbour: int) -> int:
        return reduce(or_, (above[concept] for concept in model.span[neighbour].tolist()), 1)

    return [
        (least(reduce(and_, map(cores, near)), above), least(reduce(or_, map(spans, near)), above))
        if near
        else ([0], [0])
        for near in neighbourhoods
    ]
