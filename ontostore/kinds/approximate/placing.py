"""The most specific concepts of a new object, in memory: what the store answers in Cypher.

The object is certainly in a concept when it has neighbours and all lie in the concept's core, and possibly in it
when one lies in its span.
"""

from collections.abc import Iterable, Iterator
from functools import cache, reduce
from operator import and_, or_

from ontostore.caching import once_for_each
from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.model.sets import Array, distinct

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


@once_for_each
def _stand_ins(model: ApproximateOntology) -> Array:
    """For each object, one for all that are in the same cores and spans."""
    chosen, places = distinct(len(model.objects), model.core.hashes, model.span.hashes)
    return chosen[places]


def place(model: ApproximateOntology, neighbourhoods: Iterable[list[int]]) -> list[Placement]:
    above, stand_in = _ancestors(model), _stand_ins(model).item

    @cache
    def placed(near: frozenset[int]) -> Placement:
        cores, spans = (
            [reduce(or_, (above[concept] for concept in homes[each].tolist()), 1) for each in near] or [1]
            for homes in (model.core, model.span)
        )
        return least(reduce(and_, cores), above), least(reduce(or_, spans), above)

    return [placed(frozenset(map(stand_in, near))) for near in neighbourhoods]
