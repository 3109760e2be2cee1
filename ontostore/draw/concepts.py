"""What a drawing shows of each concept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Concept

_MOSTLY = 0.75  # the share of members from which a concept is coloured by their label


@dataclass(frozen=True)
class Shown:
    concept: Concept
    parents: list[int]
    child_count: int = 0
    objects: Sequence[str] = ()  # the first of the objects whose most specific concept it is
    object_count: int = 0
    majority: str | None = None  # the label that most of its members have
    examples: Sequence[str] = ()  # typical members, which a tree names in place of `objects`


def shown_concepts(curated: Curated[Hierarchy], concepts: Sequence[int], names: int) -> dict[int, Shown]:
    """The concepts in order, each with up to `names` of its own objects, or at a tree's leaves of its typical ones."""
    model = curated.model
    _, covered = model.links_to(concepts, model.parents)
    objects, homes = model.links_to(concepts, model.homes)
    shown = {}
    for number, concept in sorted(curated.concepts_at(concepts).items()):
        own = objects[:0] if model.is_outline else objects[homes == number]
        child_count = int(np.count_nonzero(covered == number))
        labels = model.label_counts(model.members(number)) if model.schema.label else {}
        shown[number] = Shown(
            concept,
            model.parents[number].tolist(),
            child_count,
            model.object_names(own[:names]),
            len(own),
            next((label for label, count in labels.items() if count >= _MOSTLY * concept.size), None),
            [model.objects[each] for each in model.examples(number, names)]
            if model.is_outline and not child_count
            else (),
        )
    return shown
