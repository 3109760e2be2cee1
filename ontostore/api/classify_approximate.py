"""Questions to an approximate ontology: where an object belongs, and which concepts bound a set."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Literal
from weakref import WeakKeyDictionary

import numpy as np
from msgspec import structs

from ontostore.api.ontology import Ontology
from ontostore.api.stored import StoredOntology
from ontostore.compute.approximate.bounds import approximation, msc_and_mgc
from ontostore.compute.approximate.placing import Placement, place
from ontostore.compute.approximate.prediction import Predictor
from ontostore.errors import InputError, not_found
from ontostore.model.answers import Classification, Concept, Neighbour
from ontostore.model.approximate import ApproximateOntology
from ontostore.model.bounds import Bounds
from ontostore.model.names import clean_name
from ontostore.model.scaling import Scaling
from ontostore.model.space import Nearby, Similarity
from ontostore.model.table import Table
from ontostore.prepare import unseen_values
from ontostore.prepare.similarity.finder import Finder
from ontostore.progress import report

_BATCH = 1_000
_SHOWN_NEIGHBOURS = 50  # a tolerance may give a row thousands

# The rows of a stored ontology are prepared for searching once, however many questions follow.
_finders: WeakKeyDictionary[ApproximateOntology, Finder] = WeakKeyDictionary()


def classify_rows(stored: StoredOntology, table: Table) -> list[Classification]:
    return Classifier(stored).rows(table)


def classify_neighbours(stored: StoredOntology, names: Iterable[str]) -> Classification:
    """A new object, by the stored objects that are like it."""
    return Classifier(stored).answers(["new object"], [Nearby.of(_numbers(stored.model.objects, names))])[0]


def classify_stored(stored: StoredOntology, name: str) -> Classification:
    """A stored object's own memberships. Its label is predicted from the other rows alone."""
    classifier = Classifier(stored)
    model = classifier.model
    [row] = _numbers(model.objects, [name])
    nearby = Nearby.of(sorted(model.space.neighbours[row].tolist(), key=lambda other: other != row))
    if model.table and model.similarity:
        nearby = _finder(model).around_stored(row, nearby.neighbours)
    return classifier.explained([model.objects[row]], [nearby], [stored.graph.memberships(row)], row)[0]


def bounds(ontology: Ontology, names: Iterable[str]) -> Bounds:
    """The MSC and MGC of the approximation of a set of objects, in an ontology of either kind."""
    model = ontology.model
    chosen = np.zeros(len(model.objects), bool)
    chosen[_numbers(model.objects, names)] = True
    masks = approximation(model, chosen)
    lower, upper = (ontology.object_names(np.flatnonzero(mask)) for mask in masks)
    msc, mgc = (list(ontology.concepts_at(concepts).values()) for concepts in msc_and_mgc(model, *masks))
    return Bounds(lower, upper, msc, mgc)


def _numbers(objects: Sequence[str], names: Iterable[str]) -> list[int]:
    numbers = {name: number for number, name in enumerate(objects)}
    cleaned = dict.fromkeys(clean_name(str(name)) for name in ([names] if isinstance(names, str) else names))
    if unknown := [name for name in cleaned if name not in numbers]:
        raise not_found("object", unknown[0], objects)
    return [numbers[name] for name in cleaned]


def _finder(model: ApproximateOntology) -> Finder:
    if model.table is None or model.similarity is None:
        raise InputError(
            "This ontology was made from a space, so it has no columns to compare a row by. "
            "Name the stored objects that the new one is like, with --neighbours."
        )
    if model not in _finders:
        _finders[model] = Finder(model.table, model.similarity)
    return _finders[model]


class Classifier:
    """Explains placements, which a store finds in Cypher. For an ontology in memory they are found there."""

    def __init__(self, ontology: Ontology) -> None:
        assert isinstance(ontology.model, ApproximateOntology)
        self.ontology, self.model = ontology, ontology.model
        self.place = ontology.graph.place if isinstance(ontology, StoredOntology) else partial(place, self.model)
        self.label = self.model.table.label if self.model.table else None
        self.predictor = Predictor(self.model, self.label) if self.label else None
        self.concepts: dict[int, Concept] = {}

    def rows(self, table: Table) -> list[Classification]:
        finder = _finder(self.model)
        stored, around = finder.points.table, finder.around(table)
        answers: list[Classification] = []
        for start in range(0, len(table.objects), _BATCH):
            report("Classifying", start, len(table.objects))
            answers += self.answers(table.objects[start : start + _BATCH], list(islice(around, _BATCH)))
        worded = replace(table, columns=tuple(column for column in table.columns if column.levels))
        unseen = unseen_values(worded, Scaling(()), stored)
        missing = {column.name: column.missing.tolist() for column in table.columns}
        names = [column.name for column in stored.columns]
        return [
            structs.replace(
                answer,
                unseen=unseen[row],
                left_out=[name for name in names if name not in missing or missing[name][row]],
            )
            for row, answer in enumerate(answers)
        ]

    def answers(self, names: Sequence[str], around: list[Nearby]) -> list[Classification]:
        placements = self.place([[] if nearby.far else nearby.neighbours for nearby in around])
        return self.explained(names, around, placements)

    def explained(
        self, names: Sequence[str], around: list[Nearby], placements: list[Placement], own_row: int = -1
    ) -> list[Classification]:
        needed = {0}.union(*(certain + possible for certain, possible in placements))
        self.concepts |= self.ontology.concepts_at(needed - self.concepts.keys())
        return list(map(partial(self._answer, own_row), names, around, placements))

    def _answer(self, own_row: int, name: str, nearby: Nearby, placement: Placement) -> Classification:
        certain, possible = placement
        verdict: Literal["certain", "possible", "unknown"] = "certain"
        reason = ""
        if not nearby.neighbours or nearby.far or (nearby.scant and own_row >= 0):
            verdict, certain, possible = "unknown", [0], []
            reason = "It lies far outside the distances among the stored rows." if nearby.far else ""
            reason = reason or ("It has too few values to compare." if nearby.scant else "No stored object is like it.")
        elif nearby.scant:
            verdict, certain, reason = "possible", [0], "It lacks most columns, so nothing about it is certain."
        evidence = self.predictor.evidence(nearby, certain, own_row) if self.predictor else None
        if evidence and not reason and not nearby.distances:
            reason = "Its neighbours were named, not measured, so how far to trust them is not known."
        if evidence and not reason:
            similarity = self.model.similarity or Similarity()
            reason = evidence.objection(similarity.assurance, nearby.partial)
            if nearby.repeats and not evidence.objection(similarity.repeat_assurance, nearby.partial):
                reason = ""
        sure = bool(evidence) and not reason
        if verdict == "certain" and certain == [0] != possible:
            verdict, reason = "possible", f"Its neighbours lie in no one concept below the top. {reason}".strip()
        return Classification(
            name,
            [self.concepts[concept] for concept in certain],
            [self.concepts[concept] for concept in possible],
            unknown=verdict == "unknown",
            prediction=evidence.label if evidence else None,
            sure=sure,
            verdict=verdict,
            reason=reason,
            neighbours=[
                self._neighbour(nearby, place) for place in range(min(len(nearby.neighbours), _SHOWN_NEIGHBOURS))
            ],
        )

    def _neighbour(self, nearby: Nearby, position: int) -> Neighbour:
        row, label = nearby.neighbours[position], self.label
        distance = float(f"{nearby.distances[position]:.4g}") if nearby.distances else None
        named = label.levels[label.values[row]] if label and label.values[row] >= 0 else None
        return Neighbour(self.model.objects[row], distance, named)
