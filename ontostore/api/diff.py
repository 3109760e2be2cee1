"""What changed between two ontologies."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import asdict

from ontostore.api.matching import match_concepts, match_objects
from ontostore.api.ontology import EXAMPLES, Ontology
from ontostore.errors import InputError
from ontostore.model.answers import Change, Diff, Move
from ontostore.model.approximate import ApproximateOntology
from ontostore.model.context import Context
from ontostore.model.lattice import Lattice
from ontostore.model.ontology import Model
from ontostore.model.sets import Array, Sets

# For a pair of matched concepts: the later objects gained, and the earlier objects lost.
Comparison = Callable[[int, int], tuple[Array, Array]]


def diff(earlier: Ontology, later: Ontology) -> Diff:
    old, new = earlier.model, later.model
    objects = match_objects(old, new)
    back = _reversed(objects, len(new.objects))
    if isinstance(old, Lattice) and isinstance(new, Lattice):
        compare = _lattice_comparison(old, new, objects, back)
    elif isinstance(old, ApproximateOntology) and isinstance(new, ApproximateOntology):
        compare = _approximate_comparison(old, new, objects, back)
    else:
        raise InputError("A lattice cannot be compared with an approximate ontology. Name two of one kind.")
    concepts = match_concepts(old, new, objects)
    origins = _reversed(concepts, len(new.parents))

    changes: dict[int, dict[str, Any]] = {}
    for number, origin in enumerate(origins.tolist()):
        if origin >= 0:
            gained, lost = compare(origin, number)
            if len(gained) or len(lost):
                changes[number] = {
                    "gained": len(gained),
                    "lost": len(lost),
                    "gained_examples": later.object_names(gained[:EXAMPLES]),
                    "lost_examples": earlier.object_names(lost[:EXAMPLES]),
                }
    added, removed = np.flatnonzero(origins < 0).tolist(), np.flatnonzero(concepts < 0).tolist()
    before = earlier.concepts_at([*removed, *origins[list(changes)].tolist()])
    after = later.concepts_at([*added, *changes])
    return Diff(
        [after[number] for number in added],
        [before[number] for number in removed],
        [Change(**asdict(after[number]), was=before[origins[number]], **change) for number, change in changes.items()],
        _moves(earlier, later, objects, concepts),
        later.object_names(np.flatnonzero(back < 0)),
        earlier.object_names(np.flatnonzero(objects < 0)),
    )


def _reversed(matches: Array, count: int) -> Array:
    back = np.full(count, -1, np.int64)
    back[matches[matches >= 0]] = np.flatnonzero(matches >= 0)
    return back


def _lattice_comparison(old: Lattice, new: Lattice, objects: Array, back: Array) -> Comparison:
    # Only an object that came, went or has other attributes can change an extent, so the rest are left out.
    old_rows, new_rows = (list(map(frozenset, each.rows.lists(each.attributes))) for each in (old.context, new.context))
    edited = [row for row, match in enumerate(objects.tolist()) if match >= 0 and old_rows[row] != new_rows[match]]
    ours = np.array([*edited, *np.flatnonzero(objects < 0)], np.int64)
    theirs = np.array([*objects[edited], *np.flatnonzero(back < 0)], np.int64)
    before, after = (
        Context([""] * len(rows), lattice.context.attributes, lattice.context.rows.take(rows))
        for lattice, rows in ((old, ours), (new, theirs))
    )
    in_both = (1 << len(edited)) - 1

    def compare(old_concept: int, new_concept: int) -> tuple[Array, Array]:
        had = before.extent_bits(old.order.intents[old_concept].tolist())
        has = after.extent_bits(new.order.intents[new_concept].tolist())
        stayed = had & has & in_both
        return theirs[after.objects_of(has ^ stayed)], ours[before.objects_of(had ^ stayed)]

    return compare


def _approximate_comparison(
    old: ApproximateOntology, new: ApproximateOntology, objects: Array, back: Array
) -> Comparison:
    def compare(old_concept: int, new_concept: int) -> tuple[Array, Array]:
        """An object that went from possible to certain is gained, and the other way round lost."""
        gained, lost = [], []
        for had, has in (
            (old.lower[old_concept], new.lower[new_concept]),
            (old.upper[old_concept], new.upper[new_concept]),
        ):
            gained.append(has[~np.isin(back[has], had)])
            lost.append(had[~np.isin(objects[had], has)])
        return np.union1d(*gained), np.union1d(*lost)

    return compare


def _homes(model: Model) -> Sets:
    return model.object_concepts if isinstance(model, Lattice) else model.certain


def _moves(earlier: Ontology, later: Ontology, objects: Array, concepts: Array) -> list[Move]:
    old_labels, new_labels, matches = earlier.labels, later.labels, concepts.tolist()
    old_homes, new_homes = _homes(earlier.model), _homes(later.model)
    moves = []
    for row, match in enumerate(objects.tolist()):
        if match >= 0:
            was, now = {each: matches[each] for each in old_homes[row].tolist()}, new_homes[match].tolist()
            before, after = set(was.values()), set(now)
            if before != after:
                left = [old_labels[each] for each, successor in was.items() if successor not in after]
                moves.append(
                    Move(later.model.objects[match], left, [new_labels[each] for each in now if each not in before])
                )
    return moves
