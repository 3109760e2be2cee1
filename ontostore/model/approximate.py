"""An approximate ontology: concepts that are pairs of a lower and an upper set."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar, Literal

from ontostore.model.counts import Counts
from ontostore.model.names import id_of, joined_names
from ontostore.model.recipe import Recipe
from ontostore.model.sets import Sets
from ontostore.model.space import Similarity, Space
from ontostore.model.table import Table


@dataclass(frozen=True, eq=False)
class ApproximateOntology:
    """The top is concept 0, parents precede their children, and the bottom is last."""

    kind: ClassVar[Literal["approximate"]] = "approximate"

    space: Space
    lower: Sets  # each concept's certain members
    upper: Sets  # each concept's possible members, the certain ones included
    parents: Sets  # each concept's upper covers
    labels: list[str]  # clean and distinct
    # For each object, the most specific concepts whose lower set, upper set, core and span hold it.
    certain: Sets
    possible: Sets
    core: Sets
    span: Sets
    method: str  # how the concepts were made
    strict: bool
    recipe: Recipe = field(default_factory=Recipe)
    table: Table | None = None  # the rows and their similarity, if the space came from a table
    similarity: Similarity | None = None
    notes: tuple[str, ...] = ()  # what the user should know about how it was made; not stored

    @property
    def counts(self) -> Counts:
        columns = len(self.table.columns) if self.table else 0
        return Counts(len(self.objects), columns, len(self.parents), len(self.parents.members))

    @property
    def objects(self) -> Sequence[str]:
        return self.space.objects

    @cached_property
    def ids(self) -> list[str]:
        pairs = zip(joined_names(self.lower, self.objects), joined_names(self.upper, self.objects), strict=True)
        return [id_of(f"{lower}\t{upper}") for lower, upper in pairs]
