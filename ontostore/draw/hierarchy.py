"""An ontology as a drawing sees it. Covers come from its arrays, and text is fetched only for what is shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ontostore.model.answers import Concept
from ontostore.model.lattice import Lattice
from ontostore.model.ontology import Model
from ontostore.model.sets import Array, Sets

_MOSTLY = 0.75  # the share of members from which a concept is coloured by their label


@dataclass(frozen=True)
class Entry:
    """A concept with all that a drawing shows of it."""

    concept: Concept
    parents: list[int]
    child_count: int = 0
    objects: Sequence[str] = ()  # the first of the objects whose most specific concept it is
    object_count: int = 0
    majority: str | None = None  # the label that most of its members have


class Hierarchy:
    """Concepts go by their numbers: the top is 0, and parents precede their children."""

    def __init__(self, model: Model, concepts_at: Callable[[Iterable[int]], dict[int, Concept]]) -> None:
        self.model, self.concepts_at = model, concepts_at
        self.total = len(model.parents)
        self._label = model.table.label if model.table else None
        self.classes: Sequence[str] = self._label.levels if self._label else ()
        self.homes = model.object_concepts if isinstance(model, Lattice) else model.certain

    def largest(self, count: int) -> list[int]:
        """The largest concepts. Each one's parents are among them."""
        return self._largest_first(np.arange(self.total))[:count].tolist()

    def parents(self, concepts: Sequence[int]) -> list[int]:
        """The parents of any of the concepts, largest first."""
        return self._largest_first(self.model.parents.take(np.array(concepts, np.int64)).members).tolist()

    def children(self, concepts: Sequence[int]) -> list[int]:
        """The children of any of the concepts, largest first."""
        return self._largest_first(self._links_to(concepts, self.model.parents)[0]).tolist()

    def above(self, concepts: Sequence[int]) -> set[int]:
        reached: set[int] = set()
        while concepts := [parent for parent in self.parents(concepts) if parent not in reached]:
            reached.update(concepts)
        return reached

    def introducers(self, concepts: Sequence[int]) -> set[int]:
        """In a lattice, the concepts that introduce an attribute of any of these."""
        assert isinstance(self.model, Lattice)
        attributes = self.model.order.intents.take(np.array(concepts, np.int64)).members
        return set(self.model.attribute_concepts[attributes].tolist())

    def members(self, concept: int) -> Array:
        """Of an approximate concept, the certain ones."""
        return self.model.extent(concept) if isinstance(self.model, Lattice) else self.model.lower[concept]

    def label_counts(self, members: Array) -> dict[str, int]:
        """How many of the objects have each label, commonest first."""
        if not self._label:
            return {}
        values = self._label.values[members]
        counts = np.bincount(values[values >= 0])
        return {self.classes[code]: int(counts[code]) for code in np.argsort(-counts, kind="stable") if counts[code]}

    def entries(self, concepts: Sequence[int], names: int) -> dict[int, Entry]:
        """The concepts in order, each with up to `names` of its own objects."""
        _, covered = self._links_to(concepts, self.model.parents)
        objects, homes = self._links_to(concepts, self.homes)
        entries = {}
        for number, concept in sorted(self.concepts_at(concepts).items()):
            own = objects[homes == number]
            labels = self.label_counts(self.members(number)) if self._label else {}
            entries[number] = Entry(
                concept,
                self.model.parents[number].tolist(),
                int(np.count_nonzero(covered == number)),
                [self.model.objects[index] for index in own[:names].tolist()],
                len(own),
                next((label for label, count in labels.items() if count >= _MOSTLY * concept.size), None),
            )
        return entries

    def _links_to(self, concepts: Sequence[int], links: Sets) -> tuple[Array, Array]:
        """Both ends of the links that lead to the concepts. One pass costs far less than turning all links round."""
        wanted = np.zeros(self.total, bool)
        wanted[list(concepts)] = True
        places = np.flatnonzero(wanted.take(links.members))
        return np.searchsorted(links.offsets, places, "right") - 1, links.members[places]

    def _largest_first(self, concepts: Array) -> Array:
        distinct = np.flatnonzero(np.bincount(concepts))
        if isinstance(self.model, Lattice):
            return distinct
        return distinct[np.lexsort((-self.model.lower.sizes[distinct], -self.model.upper.sizes[distinct]))]
