"""What changed between two ontologies."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import asdict

from ontostore.errors import InputError
from ontostore.evolve.concept_matching import match_concepts
from ontostore.evolve.edits import edits, implied
from ontostore.evolve.row_matching import have_same_values, match_objects
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.capabilities import Stating
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import EXAMPLES, Change, Diff, Move, Replacement
from ontostore.model.context import places_of_bits
from ontostore.model.sets import Array, distinct, reversed_matches


def diff(earlier: Curated[Hierarchy], later: Curated[Hierarchy]) -> Diff:
    old, new = earlier.model, later.model
    if old.kind != new.kind:
        raise InputError(f"{old.noun.capitalize()} cannot be compared with {new.noun}. Name two of one kind.")
    if old is new:
        return Diff([], [], [], [], [], [], [], edits(earlier, later))
    objects = match_objects(old, new)
    back = reversed_matches(objects, len(new.objects))
    concepts = match_concepts(old, new, objects, later.gone)
    origins = reversed_matches(concepts, len(new.parents))

    same = (
        have_same_values(old.data, new.data, back) if old.data and new.data and old.data is not new.data else back >= 0
    )
    movable = old.may_have_moved(new, objects, ~np.append(same, True)[objects])
    compare = _comparison(old, new, movable, objects, back)
    changes: dict[int, dict[str, Any]] = {}
    held = origins >= 0
    if isinstance(old, Stating) or isinstance(new, Stating):  # Most concepts of a vocabulary may have no member.
        held &= new.sizes + old.sizes[origins] > 0
    for number, origin in zip(np.flatnonzero(held).tolist(), origins[held].tolist(), strict=True):
        if moved := compare(origin, number):
            gained, lost = moved
            changes[number] = {
                "gained": len(gained),
                "lost": len(lost),
                "gained_examples": new.object_names(gained[:EXAMPLES]),
                "lost_examples": old.object_names(lost[:EXAMPLES]),
            }
    added, removed = np.flatnonzero(origins < 0).tolist(), np.flatnonzero(concepts < 0).tolist()
    before = earlier.concepts_at([*removed, *origins[list(changes)].tolist()])
    after = later.concepts_at([*added, *changes])
    # Where the concepts follow the rows, a row can get other ones without changing.
    rehomed = movable if old.lasting else np.flatnonzero(objects >= 0)
    curated = edits(earlier, later, concepts)
    return Diff(
        [after[number] for number in added],
        [before[number] for number in removed],
        [Change(**asdict(after[number]), was=before[origins[number]], **change) for number, change in changes.items()],
        _moves(earlier, later, rehomed, objects[rehomed], concepts),
        new.object_names(np.flatnonzero(back < 0)),
        old.object_names(np.flatnonzero(objects < 0)),
        new.object_names(np.flatnonzero((back >= 0) & ~same)),
        curated,
        [
            Replacement(id, later.concept_at(new.numbers[successor]))
            for id in (before[number].id for number in removed)
            if (successor := later.successor(id))
        ],
        implied(earlier, later, concepts, curated),
    )


def _comparison(
    old: Hierarchy, new: Hierarchy, in_both: Array, objects: Array, back: Array
) -> Callable[[int, int], tuple[Array, Array] | None]:
    """For a pair of matched concepts: the later objects gained and the earlier ones lost, if there are any.

    An object that went from possible to certain is gained, and the other way round lost.
    """
    ours = np.concatenate([in_both, np.flatnonzero(objects < 0)])
    theirs = np.concatenate([objects[in_both], np.flatnonzero(back < 0)])
    before, after, shared = old.member_bits(ours), new.member_bits(theirs), (1 << len(in_both)) - 1

    def compare(old_concept: int, new_concept: int) -> tuple[Array, Array] | None:
        gained = lost = 0
        for had, has in zip(before(old_concept), after(new_concept), strict=True):
            stayed = had & has & shared
            gained, lost = gained | has ^ stayed, lost | had ^ stayed
        return (theirs[places_of_bits(gained)], ours[places_of_bits(lost)]) if gained or lost else None

    return compare


def _moves(
    earlier: Curated[Hierarchy], later: Curated[Hierarchy], rows: Array, matches: Array, concepts: Array
) -> list[Move]:
    """Of some objects, and their `matches`."""
    before, after = earlier.model.homes_of(rows), later.model.homes_of(matches)
    moved = np.flatnonzero(before.differs(after, concepts, np.arange(len(rows))))
    if not len(moved):
        return []
    before, after = before.take(moved), after.take(moved)
    first, cases = distinct(len(moved), before.hashes, after.hashes)
    old_labels, new_labels, successors = earlier.labels, later.labels, concepts.tolist()

    def left_and_entered(was: list[int], now: list[int]) -> tuple[list[str], list[str]]:
        stays = {successors[each] for each in was}.intersection(now)
        left = [old_labels[each] for each in was if successors[each] not in stays]
        return left, [new_labels[each] for each in now if each not in stays]

    ways = list(map(left_and_entered, before.take(first).lists(), after.take(first).lists()))
    names = later.model.objects.take(matches[moved])
    return [Move(name, *ways[case]) for name, case in zip(names, cases.tolist(), strict=True)]
