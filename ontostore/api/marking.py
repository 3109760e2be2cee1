"""What a drawing points out: where an object lands, or what changed since an earlier version."""

from collections.abc import Callable, Sequence

from ontostore.api.ontology import Ontology
from ontostore.draw.diagram import Mark, Marking
from ontostore.draw.hierarchy import Entry
from ontostore.model.answers import Classification, Diff

_MOST_REMOVED = 30  # concepts that are drawn


def title_of(ontology: Ontology) -> str:
    return getattr(ontology, "reference", "")


def landing(
    certain: Sequence[str], possible: Sequence[str], name: str, numbers_of: Callable[[Sequence[str]], list[int]]
) -> Marking:
    """The marks for the most specific concepts of an object, by their ids."""
    numbers = numbers_of([*certain, *possible])
    marks: dict[int, Mark] = {}
    for place, number in enumerate(numbers):
        marks.setdefault(number, "lands" if place < len(certain) else "possible")
    return Marking(marks, newcomer=name)


def verdict_of(answer: Classification) -> str:
    if answer.unknown:
        return f"The object to mark is unknown. {answer.reason}".rstrip()
    count = len(answer.concepts)
    place = answer.concepts[0].label if count == 1 else f"{count} most specific concepts"
    prediction = f" Prediction: {answer.prediction} ({'sure' if answer.sure else 'not sure'})."
    return f"The marked object lands in {place}.{'' if answer.prediction is None else prediction}"


def changes(earlier: Ontology, later: Ontology, diff: Diff) -> Marking:
    old, new = ({id: number for number, id in enumerate(each.model.ids)} for each in (earlier, later))
    marks: dict[int, Mark] = {new[concept.id]: "added" for concept in diff.added}
    marks |= {new[change.id]: "changed" for change in diff.changed}
    drawn = diff.removed[:_MOST_REMOVED]
    # Where each earlier concept is now: itself, its match, or a place among the removed.
    now = new | {change.was.id: new[change.id] for change in diff.changed}
    now |= {concept.id: -1 - place for place, concept in enumerate(drawn)}
    removed = {}
    for concept in drawn:
        parents = (earlier.model.ids[parent] for parent in earlier.model.parents[old[concept.id]].tolist())
        removed[now[concept.id]] = Entry(concept, [now[id] for id in parents if id in now])
    counts = f"{len(diff.added):,} added, {len(diff.removed):,} removed, {len(diff.changed):,} changed"
    part = f" At most the first {_MOST_REMOVED} removed ones are drawn." if len(drawn) < len(diff.removed) else ""
    return Marking(
        marks,
        f"Since {title_of(earlier) or 'the earlier one'}: {counts}.{part}",
        growth={new[change.id]: change.size - change.was.size for change in diff.changed},
        removed=removed,
    )
