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
from ontostore.text.names import unused_id

_SUCCEEDS = 0.6  # the share of the objects in either concept that are in both


def _counterparts(
    earlier: Hierarchy, later: Hierarchy, ids: Container[str] | None = None
) -> tuple[dict[int, int], dict[int, int]]:
    """For earlier concepts: the later one that is plainly the same, and for the rest the one that takes its place.

    With `ids`, no other earlier concept competes with those.
    """
    if not (isinstance(earlier, Lasting) and isinstance(later, type(earlier))):
        return {}, {}
    keys = {later.essence(number): number for number in range(len(later.parents))}
    same = {old: keys[key] for old in range(len(earlier.parents)) if (key := earlier.essence(old)) in keys}
    taken = set(same.values())
    successors: dict[int, int] = {}
    objects = match_objects(earlier, later)
    for old, new, overlap in overlapping(earlier.recognised_by, later.recognised_by, objects, _SUCCEEDS):
        if old in same or (ids is not None and earlier.ids[old] not in ids):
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
    ids = settled_ids(earlier, later, {new: old_ids[old] for old, new in same.items()})
    return later.with_ids(ids), {old_ids[old]: ids[new] for old, new in successors.items()}


def settled_ids(earlier: Curated[Hierarchy], later: Hierarchy, inherited: Mapping[int, str]) -> list[str]:
    """The ids of the later concepts. A new one must not take an id that has ever meant something else.

    That could happen, as an id is the hash of a first rule, which a curator may have changed since.
    """
    gone, live = earlier.curation.gone, set(earlier.model.ids if earlier.model.lasting else ())
    returning = {each.rule: id for id, each in gone.items() if each.rule and id not in live}
    taken = live | {id for id, each in gone.items() if each.rule}
    return [
        inherited.get(number) or returning.get(typed_rule(later, number)) or unused_id(id, taken)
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
    return Curation(tuple(terms)), notes
