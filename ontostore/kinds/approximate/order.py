"""The order of a family of pairs: its covers, and each object's most specific concepts."""

from dataclasses import replace

import numpy as np

from ontostore.kinds.approximate.matrices import (
    Family,
    family_of,
    fingerprints,
    product,
    sets_of,
    sizes,
    transposed,
    without,
)
from ontostore.kinds.approximate.model import ApproximateOntology, born_ids
from ontostore.kinds.approximate.pairs import Pairs, cores, spans
from ontostore.kinds.approximate.placing import least
from ontostore.model.sets import Array, Sets
from ontostore.model.space import Space
from ontostore.text.names import id_of, unused_id


def ordered(pairs: Pairs, space: Space, ranks: Array) -> tuple[ApproximateOntology, list[tuple[str, ...]]]:
    """The ontology of some distinct pairs, as yet without labels, and the given names of its concepts.

    Nested pairs were generated, so their names are the values of the label that they stand for.
    """
    pairs = general_first(pairs, ranks)
    model = with_members(pairs, space, covers(pairs))
    ids = born_ids(model.lower, model.upper, space.objects)
    if not pairs.nested:
        return replace(model, ids=ids), pairs.names
    values = {concept: tuple(sorted(set(names))) for concept, names in enumerate(pairs.names) if names and concept}
    taken: set[str] = set()
    for concept, id in enumerate(ids):
        ids[concept] = unused_id(id_of("\n".join(("values", *values[concept]))) if concept in values else id, taken)
        taken.add(ids[concept])
    return replace(model, ids=ids, values=values), [()] * len(ids)


def with_members(pairs: Pairs, space: Space, parents: Sets) -> ApproximateOntology:
    """The ontology of pairs that are in that order already, as yet without ids and labels."""
    neighbours = family_of(space.neighbours, len(space.objects))
    holders = (pairs.lower, pairs.upper, cores(pairs.lower, neighbours), spans(pairs.upper, neighbours))
    certain, possible, core, span = (most_specific(members, parents) for members in holders)
    lower, upper, base = map(sets_of, (pairs.lower, pairs.upper, pairs.base))
    return ApproximateOntology(space, lower, upper, base, parents, [], [], certain, possible, core, span, "", False)


def general_first(pairs: Pairs, ranks: Array) -> Pairs:
    """The pairs with parents before their children. Ties go by the members' ranks, never by their positions."""
    # Nested pairs may be equal but for their base sets. Of any others, the base set is one of several that would do.
    families = (pairs.base, pairs.lower, pairs.upper) if pairs.nested else (pairs.lower, pairs.upper)
    keys = [*(fingerprints(each, ranks) for each in families), *(-sizes(each) for each in families)]
    if pairs.stated:  # A path may have all the rows of the one above it, and sorts after it.
        keys.insert(-1, np.unique(["".join(names) for names in pairs.names], return_inverse=True)[1])
        keys[-1] = -sizes(pairs.base)
    return pairs.take(np.lexsort(keys))


def covers(pairs: Pairs) -> Sets:
    """Each pair's least proper generalisations. The pairs must be distinct, with the general ones first."""
    packed = np.packbits(pairs.inclusions(), axis=1, bitorder="little")
    above = [int.from_bytes(row, "little") for row in packed]
    return Sets.of(least(ancestors ^ 1 << concept, above) for concept, ancestors in enumerate(above))


def most_specific(members: Family, parents: Sets) -> Sets:
    """For each object, the least of the concepts that hold it. A parent must hold all that its children do."""
    holders = transposed(members)
    return sets_of(without(holders, product(holders, family_of(parents, len(parents)))))
