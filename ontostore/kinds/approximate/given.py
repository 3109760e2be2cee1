"""Sets that are given outright, as by a crisp ontology, and their move to other objects."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from ontostore.errors import InputError, TooLargeError, not_found, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Rough
from ontostore.kinds.approximate.matrices import MAX_CONCEPTS, MAX_MEMBERSHIPS
from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.model.concept_words import joined
from ontostore.model.curation import Curation, Term
from ontostore.model.rdf_source import Individual, RdfSource
from ontostore.model.sets import Array, Sets
from ontostore.model.space import Given


def extents(crisp: Hierarchy, labels: list[str]) -> Given:
    count, memberships = len(crisp.sizes), crisp.sizes.sum(dtype=np.int64)
    if isinstance(crisp, Rough):
        raise InputError("That ontology is approximate already. Give a crisp one, or the file that it was made from.")
    if count > MAX_CONCEPTS or memberships > MAX_MEMBERSHIPS:
        raise TooLargeError(
            f"It has {count:,} concepts with {memberships:,} memberships, and at most {MAX_CONCEPTS:,} with "
            f"{MAX_MEMBERSHIPS:,} can be approximated. Build it with a higher {option('min_support')}."
        )
    return Given(crisp.objects, None, labels, Sets.joined([crisp.members(concept) for concept in range(count)]))


def over(given: Given, objects: Sequence[str], neighbours: Sets | None) -> Given:
    """The same sets over a space's objects, which may be more."""
    numbers = {name: number for number, name in enumerate(objects)}
    places = []
    for position, name in enumerate(given.objects):
        known = [alias for alias in (name, *(given.aliases[position] if given.aliases else ())) if alias in numbers]
        if not known:
            raise InputError(
                f"The space lacks a member of the ontology. {not_found('object', name, objects)} "
                f"Add it to the space; in a table, {option('id')} says which column names the objects."
            )
        places.append(numbers[known[0]])
    if len(set(places)) < len(places):
        twice = objects[int(np.bincount(places).argmax())]
        raise InputError(f"Two members of the ontology are both {twice!r} in the space. Give them distinct labels.")
    sets, upper = (part and part.renumbered(np.array(places)) for part in (given.sets, given.upper))
    return Given(objects, neighbours, given.names, sets, upper)


def restricted(given: Given, kept: Array) -> Given:
    """What is given, for some of its objects."""
    numbers = np.full(len(given.objects), -1)
    numbers[kept] = np.arange(len(kept))

    def within(sets: Sets | None) -> Sets | None:
        if sets is None:
            return None
        stays = numbers[sets.members] >= 0
        return Sets.from_pairs(sets.owners[stays], numbers[sets.members[stays]], len(sets))

    return replace(
        given,
        objects=[given.objects[number] for number in kept],
        neighbours=within(given.neighbours and given.neighbours.take(kept)),
        sets=within(given.sets),
        upper=within(given.upper),
    )


def in_its_languages(model: ApproximateOntology, given: Given) -> tuple[ApproximateOntology, Curation]:
    """The model with the given labels of its objects, and the given words of its concepts."""
    objects, aliases = set(model.objects), given.aliases or [()] * len(given.objects)
    labelled = {
        next(filter(objects.__contains__, (name, *others)), ""): Individual(labels=labels)
        for name, others, labels in zip(given.objects, aliases, given.object_labels, strict=False)
        if any(labels)
    }
    called = dict(zip(given.names, given.words, strict=False))
    terms = (
        Term(id, id, 0, words=reduce(joined, words))
        for id, names in zip(model.ids, model.given_names, strict=True)
        if (words := [called[name] for name in sorted(names) if called.get(name)])
    )
    labelled.pop("", None)
    return replace(model, given_rdf=RdfSource(objects=labelled) if labelled else None), Curation(tuple(terms))
