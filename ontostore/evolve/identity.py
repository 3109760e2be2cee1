"""Carrying lasting ids from an ontology to one that was learnt afresh."""

from collections.abc import Container, Mapping
from dataclasses import replace

from ontostore.evolve.concept_matching import overlapping
from ontostore.evolve.row_matching import match_objects
from ontostore.evolve.terms import spelt_for
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Lasting, concept_meaning, typed_rule
from ontostore.hierarchy.curated import Curated
from ontostore.model.concept_words import name_of
from ontostore.model.curation import Curation, Term
from ontostore.model.objects import PLAINLY_THE_SAME

_SUCCEEDS = 0.6  # the share of the objects in either concept that are in both


def _counterparts(
    earlier: Hierarchy, later: Hierarchy, ids: Container[str] | None = None
) -> tuple[dict[int, int], dict[int, int]]:
    """For earlier concepts: the later one that is plainly the same, and for the rest the one that takes its place.

    With `ids`, no other earlier concept competes with those.
    """
    if not (isinstance(earlier, Lasting) and isinstance(later, Lasting) and earlier.kind == later.kind):
        return {}, {}
    keys = {later.essence(number): number for number in range(len(later.parents))}
    same = {old: keys[key] for old in range(len(earlier.parents)) if (key := earlier.essence(old)) in keys}
    taken = set(same.values())
    successors: dict[int, int] = {}
    objects = match_objects(earlier, later)
    for old, new, overlap in overlapping(earlier.recognised_by, later.recognised_by, objects, _SUCCEEDS):
        is_made = earlier.is_made(earlier.ids[old]) or later.is_made(later.ids[new])
        if old in same or is_made or (ids is not None and earlier.ids[old] not in ids):
            continue
        if overlap >= PLAINLY_THE_SAME and new not in taken and earlier.could_become(old, later, new):
            same[old] = new
            taken.add(new)
        else:
            successors.setdefault(old, new)
    return same, {old: new for old, new in successors.items() if old not in same and new}


def inheriting(earlier: Curated[Hierarchy], later: Hierarchy) -> tuple[Hierarchy, dict[str, str]]:
    """The later ontology with the earlier one's ids where a concept is plainly the same, and the others' successors."""
    if not isinstance(later, Lasting):
        return later, {}
    (same, successors), old_ids = (
        _counterparts(earlier.model, later),
        earlier.model.ids if earlier.model.lasting else [],
    )
    ids = _settled_ids(earlier, later, {new: old_ids[old] for old, new in same.items()})
    return later.with_ids(ids), {old_ids[old]: ids[new] for old, new in successors.items()}


def _settled_ids(earlier: Curated[Hierarchy], later: Lasting, inherited: Mapping[int, str]) -> list[str]:
    """The ids of the later concepts. One that people made keeps its own, and no other takes that."""
    made = set(filter(later.is_made, later.ids))
    taken = made.union(earlier.model.ids if earlier.model.lasting else ())
    inherited = {number: id for number, id in inherited.items() if id not in made}
    return [
        id if id in made else inherited.get(number) or earlier.curation.id_for(id, typed_rule(later, number), taken)
        for number, id in enumerate(later.ids)
    ]


def carried(earlier: Curated[Hierarchy], later: Hierarchy) -> tuple[Curation, list[str]]:
    """The terms of one ontology at the concepts of another, and a note for each that has none there."""
    counterparts = _counterparts(earlier.model, later, earlier.curation.words)[0]
    same = {earlier.model.ids[old]: new for old, new in counterparts.items()}
    terms: list[Term] = []
    notes = []
    for term in spelt_for(later, earlier.model, earlier.curation.terms):
        number = same.get(term.concept) if term.meaning is None else concept_meaning(later, term.meaning)
        if number is None and not later.lasting:
            number = later.numbers.get(term.concept)
        if number is not None:
            terms.append(replace(term, concept=later.id_at(number)))
        elif term.concept in earlier.model.numbers:
            name = name_of(term.words) or term.concept[:8]
            notes.append(f"{name!r} of {earlier.reference or 'the other ontology'} has no concept here.")
    erased = {id: own for id, own in earlier.curation.erased.items() if id in later.given_words}
    return Curation(tuple(terms), erased=erased), notes
