"""The questions that every kind answers about objects, and the limits on confidence that all share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from ontostore.classify.confidence import FAR_OUTSIDE, SURE_AT, WITH_UNSEEN_VALUE
from ontostore.classify.gaps import Gaps
from ontostore.classify.placements import Placements, Predictions
from ontostore.classify.texts import Texts
from ontostore.errors import InputError, option
from ontostore.hierarchy.base import Hierarchy
from ontostore.hierarchy.curated import Curated
from ontostore.model.answers import Classification, Concept, Found
from ontostore.model.context import Context
from ontostore.model.sets import Array
from ontostore.model.table import Table
from ontostore.prepare.contexts import as_table, take
from ontostore.progress import report
from ontostore.threads import ahead

Model = TypeVar("Model", bound=Hierarchy)


class Database(Protocol):
    """The graph of one stored version."""

    def ask(self, query: str, **parameters: Any) -> list[dict[str, Any]]:
        """Run a query that both engines understand, with `$version` bound."""

    def walk_down(self, has: list[int]) -> list[int]:
        """For some attribute numbers, the most specific concepts that the NARROWS tree leads to."""


class Classifier(ABC, Generic[Model]):
    """With a database, Cypher finds each object's concepts. Without one they are found on arrays, in bulk."""

    def __init__(self, curated: Curated[Model], database: Database | None = None, sure_at: float | None = None) -> None:
        if sure_at is not None and not 0 < sure_at <= 1:
            raise InputError(f"{option('sure_at')} is a confidence above 0 and up to 1, such as 0.9; not {sure_at:g}.")
        self.curated, self.model, self.database, self.sure_at = curated, curated.model, database, sure_at or SURE_AT
        self._shown: dict[int, Concept] = {}

    @property
    @abstractmethod
    def batch_size(self) -> int:
        """How many rows are placed at a time."""

    @abstractmethod
    def place(self, rows: Table, gaps: Gaps) -> Placements: ...

    @abstractmethod
    def stored_object(self, number: int) -> Classification: ...

    @abstractmethod
    def attributes(self, names: list[str]) -> Classification: ...

    def neighbours(self, names: Iterable[str]) -> Classification:
        raise InputError(f"The objects of {self.model.noun} have no neighbours. Give a {option('row')} instead.")

    def find(self, names: list[str]) -> Found:
        raise InputError(f"`find` needs a lattice or a taxonomy, and this is {self.model.noun}. Use `classify`.")

    def gaps(self, rows: Table) -> Gaps:
        return Gaps(rows, self.model.table, self.model.schema.kinds)

    def batches(self, rows: Context | Table) -> Iterator[Placements]:
        count, step = len(rows.objects), self.batch_size
        parts = (take(rows, slice(start, start + step)) for start in range(0, count, step))
        for done, placed in enumerate(ahead(self.place_batch, parts), 1):
            if count > step:
                report("Classifying", min(done * step, count), count)
            yield placed

    def place_batch(self, rows: Context | Table) -> Placements:
        gaps = self.gaps(table := as_table(rows, self.model.schema))
        placed = self.place(table, gaps)
        # Nothing is known about such a value, however well the stored rows nearest to it agree.
        far, predicted = gaps.far.filled, placed.predictions
        confidence = np.minimum(predicted.confidence, np.where(far, FAR_OUTSIDE, 1))
        return replace(
            placed,
            reasons=gaps.far.followed_by(placed.reasons),
            predictions=replace(predicted, confidence=confidence, sure=predicted.sure & ~far),
            details=lambda row: placed.details(row) | {"unseen": gaps.unseen(row), "left_out": gaps.left_out(row)},
        )

    def predicting(self, labels: Texts, chances: Array, has_unseen: Array, shares: Callable[[], Array]) -> Predictions:
        """A value that no stored row has keeps a prediction from being sure."""
        confidence = np.minimum(chances, np.where(has_unseen, WITH_UNSEEN_VALUE, 1)).round(4) * labels.filled
        return Predictions(labels, confidence, (confidence >= self.sure_at) & ~has_unseen, shares)

    def answers(self, placed: Placements) -> Iterator[Classification]:
        used = np.flatnonzero(np.bincount(np.concatenate([placed.certain.members, placed.possible.members])))
        self._shown |= self.curated.concepts_at(set(used.tolist()) - self._shown.keys())
        return placed.answers(self._shown)

    def rows(self, rows: Context | Table) -> Iterator[Classification]:
        return (answer for placed in self.batches(rows) for answer in self.answers(placed))
