"""The hierarchy of an ontology that is in memory."""

from collections.abc import Callable, Sequence

import numpy as np

from ontostore.draw.hierarchy import Entry, commonest
from ontostore.model.answers import Concept
from ontostore.model.lattice import Lattice
from ontostore.model.ontology import Model
from ontostore.model.sets import Array, Sets


class ModelHierarchy:
    def __init__(self, model: Model, concept_at: Callable[[int], Concept]) -> None:
        self._model = model
        self._concept_at = concept_at
        self._label = model.table.label if model.table else None
        self.total = len(model.parents)
        self.classes: Sequence[str] = self._label.levels if self._label else ()
        self._children = model.parents.transposed(self.total)
        numbers = np.arange(self.total)
        if isinstance(model, Lattice):
            self._by_size = numbers
            self._own_objects = model.object_concepts.transposed(self.total)
        else:
            self._by_size = np.lexsort((numbers, -model.lower.sizes, -model.upper.sizes))
            self._own_objects = model.certain.transposed(self.total)
        self._rank = np.argsort(self._by_size)

    def largest(self, count: int) -> list[int]:
        return self._by_size[:count].tolist()

    def parents(self, concepts: Sequence[int]) -> list[int]:
        return self._related(self._model.parents, concepts).tolist()

    def children(self, concepts: Sequence[int], limit: int) -> list[int]:
        return self._related(self._children, concepts)[:limit].tolist()

    def entries(self, concepts: Sequence[int], names: int) -> dict[int, Entry]:
        return {number: self._entry(number, names) for number in concepts}

    def _related(self, relation: Sets, concepts: Sequence[int]) -> Array:
        return self._by_size[np.unique(self._rank[relation.take(np.array(concepts, np.int64)).members])]

    def _entry(self, number: int, names: int) -> Entry:
        model, own = self._model, self._own_objects[number]
        concept = self._concept_at(number)
        majority = None
        if self._label:
            values = self._label.values[model.extent(number) if isinstance(model, Lattice) else model.lower[number]]
            counts = np.bincount(values[values >= 0], minlength=1)
            if counts.any():
                majority = commonest(self.classes[int(counts.argmax())], int(counts.max()), len(values))
        return Entry(
            concept,
            model.parents[number].tolist(),
            len(self._children[number]),
            [model.objects[index] for index in own[:names].tolist()],
            len(own),
            majority,
            curated=concept.label != model.labels[number],
        )
