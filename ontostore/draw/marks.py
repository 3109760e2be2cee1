"""What a drawing points out: where an object lands, or what changed since an earlier version."""

from collections.abc import Sequence
from dataclasses import replace

from ontostore.draw.concepts import Shown
from ontostore.draw.diagram import Mark, Marking
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Classification, Diff

_MOST_REMOVED = 30  # concepts that are drawn


def landing(curated: Curated[Hierarchy], certain: Sequence[str], possible: Sequence[str], name: str) -> Marking:
    """The marks for the most specific concepts of an object, by their ids."""
    marks: dict[int, Mark] = {}
    for place, id in enumerate([*certain, *possible]):
        marks.setdefault(curated.number_of(id), "lands" if place < len(certain) else "possible")
    return Marking(marks, newcomer=name)


def answered(curated: Curated[Hierarchy], answer: Classification) -> Marking:
    certain, possible = ([concept.id for concept in concepts] for concepts in (answer.concepts, answer.possible))
    name = f"object {answer.object}" if answer.object.isdecimal() else answer.object
    return replace(landing(curated, certain, possible, name), note=_verdict_of(answer))


def _verdict_of(answer: Classification) -> str:
    if answer.unknown:
        return f"The object to mark is unknown. {answer.reason}".rstrip()
    count = len(answer.concepts)
    place = answer.concepts[0].label if count == 1 else f"{count} most specific concepts"
    chance = "" if answer.confidence is None else f", with a confidence of {int(100 * answer.confidence)}%"
    prediction = f" Prediction: {answer.prediction} ({'sure' if answer.sure else 'not sure'}{chance})."
    return f"The marked object lands in {place}.{'' if answer.prediction is None else prediction}"


def changes(earlier: Curated[Hierarchy], later: Curated[Hierarchy], diff: Diff) -> Marking:
    old, new = earlier.model.numbers, later.model.numbers
    marks: dict[int, Mark] = {new[concept.id]: "added" for concept in diff.added}
    marks |= {new[change.id]: "changed" for change in diff.changed}
    drawn = diff.removed[:_MOST_REMOVED]
    # Where each earlier concept is now: itself, its match, or a place among the removed.
    now = new | {change.was.id: new[change.id] for change in diff.changed}
    now |= {concept.id: -1 - place for place, concept in enumerate(drawn)}
    removed = {}
    for concept in drawn:
        parents = (earlier.model.ids[parent] for parent in earlier.model.parents[old[concept.id]].tolist())
        removed[now[concept.id]] = Shown(concept, [now[id] for id in parents if id in now])
    counts = f"{len(diff.added):,} added, {len(diff.removed):,} removed, {len(diff.changed):,} changed"
    part = f" At most the first {_MOST_REMOVED} removed ones are drawn." if len(drawn) < len(diff.removed) else ""
    return Marking(
        marks,
        f"Since {earlier.reference or 'the earlier one'}: {counts}.{part}",
        growth={new[change.id]: change.size - change.was.size for change in diff.changed},
        removed=removed,
    )
