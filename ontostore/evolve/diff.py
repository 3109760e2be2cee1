"""What changed between two ontologies."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec.structs import asdict

from ontostore.errors import InputError
from ontostore.evolve.matching import have_same_values, match_concepts, match_objects, reversed_matches
from ontostore.model.answers import EXAMPLES, Change, Diff, Move, Replacement, Reworded
from ontostore.model.context import places_of_bits
from ontostore.model.curated import Curated
from ontostore.model.hierarchy import Hierarchy
from ontostore.model.sets import Array
from ontostore.model.words import edits_between, preferred


def diff(earlier: Curated[Hierarchy], later: Curated[Hierarchy]) -> Diff:
    old, new = earlier.model, later.model
    if type(old) is not type(new):
        raise InputError(f"{old.noun.capitalize()} cannot be compared with {new.noun}. Name two of one kind.")
    if old is new:
        return Diff([], [], [], [], [], [], [], _reworded(earlier, later, None))
    objects = match_objects(old.rows, new.rows, old.table, new.table)
    back = reversed_matches(objects, len(new.objects))
    concepts = match_concepts(old, new, objects, later.curation.gone)
    origins = reversed_matches(concepts, len(new.parents))

    same = have_same_values(old.data, new.data, back) if old.data and new.data else back >= 0
    compare = _comparison(old, new, objects, back)
    changes: dict[int, dict[str, Any]] = {}
    for number, origin in enumerate(origins.tolist()):
        if origin >= 0 and (moved := compare(origin, number)):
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
    return Diff(
        [after[number] for number in added],
        [before[number] for number in removed],
        [Change(**asdict(after[number]), was=before[origins[number]], **change) for number, change in changes.items()],
        _moves(earlier, later, objects, concepts),
        new.object_names(np.flatnonzero(back < 0)),
        old.object_names(np.flatnonzero(objects < 0)),
        new.object_names(np.flatnonzero((back >= 0) & ~same)),
        _reworded(earlier, later, concepts),
        [
            Replacement(id, later.concept_at(new.numbers[successor]))
            for id in (before[number].id for number in removed)
            if (successor := later.curation.successor(id, new.numbers))
        ],
    )


def _reworded(earlier: Curated[Hierarchy], later: Curated[Hierarchy], matches: Array | None) -> list[Reworded]:
    """Of the concepts that both have. Without `matches`, the two differ only in their words."""
    old, new, was, now = earlier.model, later.model, earlier.curation.words, later.curation.words
    if matches is None:
        pairs = [
            (number, number) for id in was | now if was.get(id) != now.get(id) for number in later.starting_with(id)
        ]
    else:
        pairs = [(one, other) for one, other in enumerate(matches.tolist()) if other >= 0]
        pairs = [(one, other) for one, other in pairs if old.lasting or old.ids[one] in was or new.ids[other] in now]
    found = []
    pairs.sort(key=lambda pair: pair[1])
    earlier_numbers, later_numbers = np.array(pairs, np.int64).reshape(-1, 2).T
    for (one, other), old_id, id, generated in zip(
        pairs, old.names_at(earlier_numbers)[0], *new.names_at(later_numbers), strict=True
    ):
        before, after = was.get(old_id, {}), now.get(id, {})
        changes = [
            (str(field), lang, before.get(field, {}).get(lang, ()), texts)
            for _, field, lang, texts in edits_between(id, before, after)
        ]
        if old.rule_text(one) != new.rule_text(other):
            changes.append(("rule", "", (old.rule_text(one),), (new.rule_text(other),)))
        label = preferred(after, "label") or generated
        found += [Reworded(id, label, field, lang, list(texts), list(others)) for field, lang, texts, others in changes]
    return found


def _comparison(
    old: Hierarchy, new: Hierarchy, objects: Array, back: Array
) -> Callable[[int, int], tuple[Array, Array] | None]:
    """For a pair of matched concepts: the later objects gained and the earlier ones lost, if there are any.

    An object that went from possible to certain is gained, and the other way round lost.
    """
    in_both = old.may_have_moved(new, objects)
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


def _moves(earlier: Curated[Hierarchy], later: Curated[Hierarchy], objects: Array, concepts: Array) -> list[Move]:
    old_labels, new_labels, matches = earlier.labels, later.labels, concepts.tolist()
    old_homes, new_homes = earlier.model.homes.lists(), later.model.homes.lists()
    moves = []
    for row, match in enumerate(objects.tolist()):
        if match >= 0:
            was, now = {each: matches[each] for each in old_homes[row]}, new_homes[match]
            before, after = set(was.values()), set(now)
            if before != after:
                left = [old_labels[each] for each, successor in was.items() if successor not in after]
                moves.append(
                    Move(later.model.objects[match], left, [new_labels[each] for each in now if each not in before])
                )
    return moves
