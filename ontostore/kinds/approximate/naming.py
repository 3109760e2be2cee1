"""Readable labels: a concept's given name or label values, what sets its rows apart, or else a few of its members."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ontostore.conditions.phrasing import Wording
from ontostore.kinds.approximate.describing import Describer
from ontostore.kinds.approximate.model import ApproximateOntology
from ontostore.model.sets import Array, Sets
from ontostore.model.table import Table
from ontostore.progress import report
from ontostore.text.names import distinct_names

_SAMPLE = 1_500  # rows that stand for all those outside a concept
_MOSTLY = 0.75
_LISTED = 4
_FEWEST = 5


def named(model: ApproximateOntology, given: Sequence[tuple[str, ...]], ranks: Array) -> ApproximateOntology:
    """With its labels and traits. `ranks` orders the objects by content; it is negative where most columns lack."""
    namer = _RowNamer(model, model.table, ranks) if model.table and not all(given[1:-1]) else None
    labels = []
    for concept, names in enumerate(given):
        report("Naming concepts", concept, len(given))
        if concept == len(given) - 1:
            labels.append("nothing")
        elif names or concept == 0:
            labels.append(_listed(names, " / ") or "everything")
        else:
            labels.append(namer.name(concept) if namer else _by_members(model, concept))
    namesakes = defaultdict(list)
    for concept, label in enumerate(labels):
        namesakes[label].append(concept)
    for concepts in namesakes.values():
        if namer and len(concepts) > 1:
            for concept, phrase in zip(concepts, namer.distinctions(concepts), strict=True):
                if phrase not in labels[concept] and not given[concept] and concept not in model.values:
                    labels[concept] += f", {phrase}"
    traits = {concept: namer.traits(concept) for concept in model.values} if namer else {}
    return replace(model, labels=distinct_names(labels), traits={key: found for key, found in traits.items() if found})


def _listed(names: Sequence[str], separator: str = ", ") -> str:
    if len(names) <= _LISTED + 1:
        return separator.join(sorted(names))
    return f"{separator.join(heapq.nsmallest(_LISTED - 1, names))} and {len(names) - _LISTED + 1:,} more"


def _by_members(model: ApproximateOntology, concept: int) -> str:
    lower = model.lower[concept]
    certain, boundary = (
        _listed([model.objects[member] for member in members.tolist()])
        for members in (lower, np.setdiff1d(model.upper[concept], lower, assume_unique=True))
    )
    return "; ".join(filter(None, (certain, boundary and f"possibly {boundary}")))


class _RowNamer:
    def __init__(self, model: ApproximateOntology, table: Table, ranks: Array) -> None:
        self.model, usable = model, np.flatnonzero(ranks >= 0)
        ordered = usable[np.argsort(ranks[usable], kind="stable")]
        self.sample = ordered[:: -(-len(ordered) // _SAMPLE)]
        self.wording = Wording(model.recipe, table)
        self.describer = Describer(table, self.wording, self.sample, ranks)
        self.label = table.label

    def name(self, concept: int) -> str:
        if self.label and (values := self.model.values.get(concept)):
            return self.wording.label_values(self.label, values)
        members = self._members(concept)
        text = ", ".join(self._phrases(concept, members, self.model.upper)) or "no telling column"
        return f"{'' if self.model.sizes[concept] else 'possibly '}{self._prefix(members)}{text}"

    def traits(self, concept: int) -> list[str]:
        """Of its certain members or, if those are few, of all the rows with its value. Fewer still have none."""
        enough = (rows for rows in (self.model.lower[concept], self.model.base[concept]) if len(rows) >= _FEWEST)
        return next((self._phrases(concept, rows, self.model.base) for rows in enough), [])

    def _phrases(self, concept: int, members: Array, extents: Sets) -> list[str]:
        # A name should tell a concept from all other rows, and above all from its siblings.
        outside = ~self._holds(extents[concept])
        if not outside.any():
            outside = ~self._holds(members)
        siblings = outside & self._holds(extents[self.model.parents[concept][-1]])
        rivals = siblings if siblings.any() else outside
        weights = (outside / max(1, outside.sum()) + rivals / max(1, rivals.sum())) / 2
        return self.describer.phrases(members, weights)

    def distinctions(self, concepts: list[int]) -> list[str]:
        """For each of some concepts that have one name, what tells it from the others."""
        members = [self._members(concept) for concept in concepts]
        anywhere = np.any([self._holds(own) for own in members], axis=0)
        return [
            "".join(
                self.describer.phrases(own, (anywhere & ~self._holds(own)) / len(self.sample), 1) if len(own) else ()
            )
            for own in members
        ]

    def _members(self, concept: int) -> Array:
        return self.model.lower[concept] if len(self.model.lower[concept]) else self.model.upper[concept]

    def _holds(self, members: Array) -> Array:
        if not len(members):
            return np.zeros(len(self.sample), bool)
        return members[members.searchsorted(self.sample).clip(max=len(members) - 1)] == self.sample

    def _prefix(self, members: Array) -> str:
        if self.label is None:
            return ""
        counts = self.model.label_counts(members)
        value, total = max(counts, key=counts.__getitem__, default=None), sum(counts.values())
        if value is None or counts[value] < _MOSTLY * total:
            return ""
        return f"{'mostly ' if counts[value] < total else ''}{self.wording.label_values(self.label, [value])}: "
